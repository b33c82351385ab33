#include "runtime/clip_player.h"

#include "settings/text.h"

#include <utility>

namespace irranim::detail {
namespace {

constexpr std::array<Clip Clips::*, 4> clipMembers{&Clips::idle, &Clips::walk, &Clips::run, &Clips::jump};
constexpr std::array<const char*, 4> clipNames{"IdleClip", "WalkClip", "RunClip", "JumpClip"};

/// As the engine leaves a node whose mesh has been set.
bool playsEverything(IAnimatedMeshSceneNode& node) {
    return node.getStartFrame() == 0 &&
           static_cast<irr::u32>(node.getEndFrame()) + 1 == node.getMesh()->getFrameCount();
}

const Clip& clipFor(const Clips& clips, ClipPlayer::Activity activity) {
    return clips.*clipMembers[static_cast<std::size_t>(activity)];
}

} // namespace

void addFields(Fields& fields, Clips& clips, bool forCharacter) {
    for (std::size_t i = 0; i < (forCharacter ? 4U : 2U); ++i) {
        fields.push_back({clipNames[i], &(clips.*clipMembers[i])});
    }
    fields.push_back({"FadeTime", &clips.fadeTime, Unit::Seconds, {0, 60}});
}

bool hasAnyClip(const Clips& clips) {
    return std::any_of(clipMembers.begin(), clipMembers.end(), [&](auto member) { return (clips.*member).isSet(); });
}

void ClipPlayer::noteChange(const Clips& before, const Clips& after) {
    inUse_ = inUse_ || hasAnyClip(after);
    if (wanted_ != Activity::None) {
        const Clip& was = clipFor(before, wanted_);
        const Clip& is = clipFor(after, wanted_);
        if (was.name != is.name || was.firstFrame != is.firstFrame || was.lastFrame != is.lastFrame) {
            wanted_ = Activity::None;
        }
    }
}

std::optional<std::string> ClipPlayer::start(ISceneNode& node, const Clips& clips, Activity activity) {
    const Clip& clip = clipFor(clips, activity);
    const char* name = clipNames[static_cast<std::size_t>(activity)];
    const bool resuming = std::exchange(resuming_, false) && wanted_ == activity;
    const bool wasPlaying = std::exchange(playing_, Activity::None) != Activity::None;
    wanted_ = activity;
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    if (!animated) {
        return std::string(name) + " needs an animated mesh node that has a mesh";
    }
    irr::scene::IAnimatedMesh& mesh = *animated->getMesh();
    irr::s32 first = clip.firstFrame;
    irr::s32 last = clip.lastFrame;
    irr::s32 md2Rate = 0;
    if (!clip.name.empty()) {
        if (mesh.getMeshType() != irr::scene::EAMT_MD2 ||
            !static_cast<irr::scene::IAnimatedMeshMD2&>(mesh).getFrameLoop(clip.name.c_str(), first, last, md2Rate)) {
            return std::string(name) + " is " + quoted(clip.name) +
                   ", but the mesh is not an MD2 with a clip of that name";
        }
    } else if (static_cast<irr::u32>(last) > mesh.getFrameCount()) {
        return std::string(name) + " ends at frame " + numberText(last) + ", but the mesh has " +
               numberText(mesh.getFrameCount()) + " frames";
    }
    meshRate_ = clip.name.empty() ? mesh.getAnimationSpeed() : static_cast<float>(md2Rate);
    playing_ = activity;

    if (skinnedMeshOf(node) && (clips.fadeTime > 0 || joints_.isActive())) {
        joints_.take(*animated);
        animated->setTransitionTime(wasPlaying ? clips.fadeTime : 0); // The first clip has nothing to fade from.
    }
    animated->setLoopMode(activity != Activity::Jump);
    animated->setAnimationSpeed(meshRate_);
    animated->setFrameLoop(first, last);
    if (resuming) {
        animated->setCurrentFrame(frame_);
    }
    return std::nullopt;
}

std::optional<std::string> ClipPlayer::play(ISceneNode& node, const Clips& clips, Activity activity, double speed) {
    if (activity == Activity::Jump && !clips.jump.isSet()) {
        activity = speed > 0 ? Activity::Walk : Activity::Idle;
    }
    if (activity == Activity::Run && !clips.run.isSet()) {
        activity = Activity::Walk;
    }
    const Clip& wanted = clipFor(clips, activity);
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    if (animated && playing_ == activity && playsEverything(*animated) &&
        (!wanted.name.empty() || wanted.firstFrame > 0 || wanted.lastFrame < animated->getEndFrame())) {
        resuming_ = true;
    }
    std::optional<std::string> missing;
    if (wanted.isSet() && (activity != wanted_ || resuming_)) {
        missing = start(node, clips, activity);
    }
    if (!animated) {
        playing_ = Activity::None;
    } else if (playing_ != Activity::None) {
        const Clip& clip = clipFor(clips, playing_);
        const double rate = clip.framesPerSecond > 0 ? clip.framesPerSecond : meshRate_;
        const double matched =
            clip.speed > 0 && activity != Activity::Idle ? std::min(rate * speed / clip.speed, 1e6) : rate;
        animated->setAnimationSpeed(
            static_cast<float>(playing_ == activity || playing_ == Activity::Idle ? matched : 0));
        frame_ = animated->getFrameNr();
    }
    if (animated && joints_.isActive()) {
        JointControl::pose(*animated);
    }
    return missing;
}

void ClipPlayer::exchange(Progress& progress) {
    static constexpr std::array<const char*, 5> activities{"Idle", "Walk", "Run", "Jump", "None"};
    if (inUse_ || progress.isReading()) {
        progress.choice("Clip", wanted_, activities);
        progress("ClipFrame", frame_);
    }
    resuming_ = progress.isReading() ? wanted_ != Activity::None : resuming_;
}

} // namespace irranim::detail
