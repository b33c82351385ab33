#include "runtime/clip_player.h"

#include "runtime/frame.h"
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

/// In frames/s. The engine leaves an MD3's uninitialised, so that has the rate of a new node.
float ownRateOf(const irr::scene::IAnimatedMesh& mesh) {
    return mesh.getMeshType() == irr::scene::EAMT_MD3 ? 25 : mesh.getAnimationSpeed();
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
    if (node_.isSet() && !hasAnyClip(after)) {
        handBack(node_.livingNode());
    }
    if (wanted_ != Activity::None) {
        const Clip& was = clipFor(before, wanted_);
        const Clip& is = clipFor(after, wanted_);
        if (was.name != is.name || was.firstFrame != is.firstFrame || was.lastFrame != is.lastFrame) {
            wanted_ = Activity::None;
        }
    }
}

void ClipPlayer::handBack(ISceneNode* node) {
    if (IAnimatedMeshSceneNode* animated = node ? asAnimated(*node) : nullptr) {
        animated->setAnimationSpeed(playing_ == Activity::None ? ownRateOf(*animated->getMesh()) : meshRate_);
        animated->setLoopMode(true);
    }
    node_.clear();
    joints_.release();
    wanted_ = playing_ = Activity::None;
    resuming_ = inUse_ = false;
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
            return std::string(name) + " is " + inQuotes(clip.name) +
                   ", but the mesh is not an MD2 with a clip of that name";
        }
    } else if (static_cast<irr::u32>(last) > mesh.getFrameCount()) {
        return std::string(name) + " ends at frame " + numberText(last) + ", but the mesh has " +
               numberText(mesh.getFrameCount()) + " frames";
    }
    meshRate_ = clip.name.empty() ? ownRateOf(mesh) : static_cast<float>(md2Rate);
    playing_ = activity;
    node_.set(&node);

    const bool posesBones = skinnedMeshOf(node) && (clips.fadeTime > 0 || joints_.isActive());
    const std::uint32_t timeMs = Frame::of(node.getSceneManager())->timeMs();
    const Fade restored = std::exchange(restoredFade_, {});
    if (posesBones) {
        joints_.take(*animated);
        // The first clip has nothing to fade from.
        joints_.beginFade(resuming ? restored : Fade{animated->getFrameNr(), 0, wasPlaying ? clips.fadeTime : 0},
                          timeMs);
    }
    animated->setLoopMode(activity != Activity::Jump);
    animated->setAnimationSpeed(meshRate_);
    animated->setFrameLoop(first, last);
    if (resuming) {
        animated->setCurrentFrame(frame_);
    }
    if (posesBones) {
        joints_.showChange(timeMs);
    }
    return std::nullopt;
}

std::optional<std::string> ClipPlayer::play(ISceneNode& node, const Clips& clips, Activity activity, double speed) {
    if (!hasAnyClip(clips)) {
        // They were cleared before it knew its node, which a file or a clone may have brought frozen.
        const IAnimatedMeshSceneNode* animated = asAnimated(node);
        handBack(resuming_ && animated && animated->getAnimationSpeed() == 0 ? &node : nullptr);
        return std::nullopt;
    }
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
    return missing;
}

void ClipPlayer::exchange(Progress& progress) {
    static constexpr std::array<const char*, 5> activities{"Idle", "Walk", "Run", "Jump", "None"};
    if (inUse_ || progress.isReading()) {
        progress.choice("Clip", wanted_, activities);
        progress("ClipFrame", frame_);
        Fade fade = joints_.isActive() && !progress.isReading() ? joints_.fade() : restoredFade_;
        bool fades = !fade.isOver();
        progress.ifPresent("ClipFade", fades, fade.fromFrame, fade.elapsed, fade.duration);
        progress.require(fade.elapsed >= 0);
        if (progress.isReading()) {
            restoredFade_ = fades && progress.isValid() ? fade : Fade();
        }
    }
    resuming_ = progress.isReading() ? wanted_ != Activity::None : resuming_;
}

} // namespace irranim::detail
