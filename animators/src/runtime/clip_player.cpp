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

std::uint8_t slotsFor(bool forCharacter) {
    return forCharacter ? 4 : 2;
}

} // namespace

void addFields(Fields& fields, Clips& clips, bool forCharacter) {
    for (std::size_t i = 0; i < slotsFor(forCharacter); ++i) {
        fields.push_back({clipNames[i], &(clips.*clipMembers[i])});
    }
    fields.push_back({"FadeTime", &clips.fadeTime, Unit::Seconds, {0, 60}});
}

Clips ClipPlayer::clips() const {
    Clips result;
    for (std::size_t i = 0; state_ && i < state_->slotCount; ++i) {
        const Slot& slot = state_->slots[i];
        Clip& clip = result.*clipMembers[i] = Clip(slot.firstFrame, slot.lastFrame, slot.speed);
        clip.name = slot.name ? *slot.name : "";
        clip.framesPerSecond = slot.framesPerSecond;
        result.fadeTime = state_->fadeTime;
    }
    return result;
}

void ClipPlayer::setClips(const Clips& clips, bool forCharacter) {
    if (!state_) {
        if (clips.fadeTime == Clips().fadeTime && std::none_of(clipMembers.begin(), clipMembers.end(),
                                                               [&](auto member) { return (clips.*member).isSet(); })) {
            return;
        }
        state_ = std::make_unique<State>();
        state_->slotCount = slotsFor(forCharacter);
        state_->slots = std::make_unique<Slot[]>(state_->slotCount); // NOLINT(modernize-avoid-c-arrays)
    }
    state_->fadeTime = clips.fadeTime;
    for (std::size_t i = 0; i < state_->slotCount; ++i) {
        const Clip& clip = clips.*clipMembers[i];
        Slot& slot = state_->slots[i];
        if (state_->wanted == i && (clip.name != (slot.name ? *slot.name : "") || clip.firstFrame != slot.firstFrame ||
                                    clip.lastFrame != slot.lastFrame)) {
            state_->wanted = none;
        }
        slot = {clip.name.empty() ? nullptr : std::make_unique<const std::string>(clip.name), clip.firstFrame,
                clip.lastFrame, clip.framesPerSecond, clip.speed};
    }
}

std::optional<std::string> ClipPlayer::start(ISceneNode& node, std::uint8_t index) {
    State& state = *state_;
    const Slot& slot = state.slots[index];
    const bool resuming = std::exchange(state.resuming, false) && state.wanted == index;
    const bool wasPlaying = state.playing != none;
    state.wanted = index;
    state.playing = none;
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    if (!animated) {
        return std::string(clipNames[index]) + " needs an animated mesh node that has a mesh";
    }
    irr::scene::IAnimatedMesh& mesh = *animated->getMesh();
    irr::s32 first = slot.firstFrame;
    irr::s32 last = slot.lastFrame;
    irr::s32 md2Rate = 0;
    if (slot.name) {
        if (mesh.getMeshType() != irr::scene::EAMT_MD2 ||
            !static_cast<irr::scene::IAnimatedMeshMD2&>(mesh).getFrameLoop(slot.name->c_str(), first, last, md2Rate)) {
            return std::string(clipNames[index]) + " is " + quoted(*slot.name) +
                   ", but the mesh is not an MD2 with a clip of that name";
        }
    } else if (static_cast<irr::u32>(last) > mesh.getFrameCount()) {
        return std::string(clipNames[index]) + " ends at frame " + numberText(last) + ", but the mesh has " +
               numberText(mesh.getFrameCount()) + " frames";
    }
    state.meshRate = slot.name ? static_cast<float>(md2Rate) : mesh.getAnimationSpeed();
    state.playing = index;

    if (skinnedMeshOf(node) && (state.fadeTime > 0 || state.joints.isActive())) {
        state.joints.take(*animated);
        animated->setTransitionTime(wasPlaying ? state.fadeTime : 0); // The first clip has nothing to fade from.
    }
    animated->setLoopMode(index != static_cast<std::uint8_t>(Activity::Jump));
    animated->setAnimationSpeed(state.meshRate);
    animated->setFrameLoop(first, last);
    if (resuming) {
        animated->setCurrentFrame(state.frame);
    }
    return std::nullopt;
}

std::optional<std::string> ClipPlayer::play(ISceneNode& node, Activity activity, double speed) {
    if (!state_) {
        return std::nullopt;
    }
    State& state = *state_;
    auto index = static_cast<std::uint8_t>(activity);
    if (activity == Activity::Jump && !state.slots[index].isSet()) {
        index = static_cast<std::uint8_t>(speed > 0 ? Activity::Walk : Activity::Idle);
    }
    if (index == static_cast<std::uint8_t>(Activity::Run) && !state.slots[index].isSet()) {
        index = static_cast<std::uint8_t>(Activity::Walk);
    }
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    if (animated && state.playing == index && playsEverything(*animated) &&
        (state.slots[index].name || state.slots[index].firstFrame > 0 ||
         state.slots[index].lastFrame < animated->getEndFrame())) {
        state.resuming = true;
    }
    std::optional<std::string> missing;
    if (state.slots[index].isSet() && (index != state.wanted || state.resuming)) {
        missing = start(node, index);
    }
    if (!animated) {
        state.playing = none;
    } else if (state.playing != none) {
        const Slot& slot = state.slots[state.playing];
        const double rate = slot.framesPerSecond > 0 ? slot.framesPerSecond : state.meshRate;
        const double matched = slot.speed > 0 && index != 0 ? std::min(rate * speed / slot.speed, 1e6) : rate;
        animated->setAnimationSpeed(static_cast<float>(state.playing == index || state.playing == 0 ? matched : 0));
        state.frame = animated->getFrameNr();
    }
    if (animated && state.joints.isActive()) {
        JointControl::pose(*animated);
    }
    return missing;
}

void ClipPlayer::exchange(Archive& archive) {
    std::uint8_t wanted = state_ ? state_->wanted : none;
    float frame = state_ ? state_->frame : 0;
    archive(wanted, frame);
    if (archive.isReading() && state_ && wanted < state_->slotCount) {
        state_->wanted = wanted;
        state_->frame = frame;
        state_->resuming = true;
    }
}

} // namespace irranim::detail
