#include "runtime/animator_core.h"

#include "engine/anchor.h"
#include "engine/host.h"
#include "settings/text.h"

namespace irranim::detail {
namespace {

bool hasMoverBefore(const ISceneNode& node, const ISceneNodeAnimator* stop) {
    for (ISceneNodeAnimator* animator : node.getAnimators()) {
        if (animator == stop) {
            break;
        }
        if (const AnimatorCore* core = AnimatorCore::of(animator);
            core && core->kind().role == AnimatorCore::Role::Mover) {
            return true;
        }
    }
    return false;
}

/// Why a node cannot have an animator of this kind; null if it can.
const char* objection(const AnimatorCore::Kind& kind, ISceneNode& node, const ISceneNodeAnimator* animator) {
    if (kind.needsCamera && !asCamera(node)) {
        return "it needs a camera";
    }
    if (kind.role != AnimatorCore::Role::Input &&
        (node.getType() == irr::scene::ESNT_DUMMY_TRANSFORMATION || node.getType() == irr::scene::ESNT_SCENE_MANAGER)) {
        return "the root and dummy transformation nodes cannot be animated; use an empty node";
    }
    return kind.role == AnimatorCore::Role::Mover && hasMoverBefore(node, animator)
               ? "the node already has an animator that moves it; detach that first"
               : nullptr;
}

} // namespace

AnimatorCore* AnimatorCore::of(ISceneNodeAnimator* animator) {
    const auto type = animator->getType();
    const auto withoutLetter = static_cast<std::uint32_t>(type) & 0xFFFFFFU;
    if (withoutLetter != static_cast<std::uint32_t>(animatorType(0)) || type == Anchor::typeId) {
        return nullptr;
    }
    AnimatorCore& core = static_cast<Animator*>(animator)->core();
    return core.detached_ ? nullptr : &core;
}

bool AnimatorCore::canAttach(const Kind& kind, ISceneNode* node) {
    const char* reason = node ? objection(kind, *node, nullptr) : "the node is null";
    if (reason) {
        report(std::string(kind.name) + (node ? " on " + describeNode(node) : "") + ": " + reason);
    }
    return reason == nullptr;
}

std::string AnimatorCore::subjectFor(const ISceneNode* node) const {
    return kind().name + (node ? " on " + describeNode(node) : "");
}

void AnimatorCore::reportOnce(Fault fault, const ISceneNode& node, const std::string& message) {
    const unsigned before = reported_;
    silence(fault);
    if (reported_ != before) {
        report(subjectFor(&node) + ": " + message);
    }
}

bool AnimatorCore::hasLostWorld(const ISceneNode& node) {
    if (!world_.isLost()) {
        reported_ &= ~(1U << static_cast<unsigned>(Fault::LostWorld));
        return false;
    }
    reportOnce(Fault::LostWorld, node, "its World is gone, so it holds still");
    return true;
}

void AnimatorCore::reportDroppedTime(const ISceneNode& node) {
    reportOnce(Fault::DroppedTime, node,
               "more than " + numberText(limits::maxEventsPerFrame) +
                   " events in one frame; the rest of the step is dropped");
}

void AnimatorCore::adopt(ISceneNode& node) {
    owner_ = &node;
    if (const auto parent = ParentSpace::of(node); parent && !restored_) {
        read(node, *parent);
    }
}

void AnimatorCore::joinFrameOf(const ISceneNode& node) {
    if (!frame_ || frame_->scene() != node.getSceneManager()) {
        frame_ = Frame::of(node.getSceneManager());
    }
}

void AnimatorCore::awaitSlot(ISceneNode* node, std::uint32_t timeMs) {
    if (!node || (!detached_ && belongsElsewhere(*node) && !leaveOwnerFor(*node, timeMs))) {
        return;
    }
    joinFrameOf(*node);
    // A world in another scene has that scene's stages.
    if (const ISceneNode* world = world_.livingNode(); world && world->getSceneManager() != frame_->scene()) {
        std::uint32_t noPass = 0;
        Frame::of(world->getSceneManager())->animate(*world, timeMs, noPass);
    }
    const auto held = grab(&animator());
    const bool leaves = detached_;
    frame_->animate(*this, *node, timeMs);
    if (leaves) {
        leaveNode(*node, animator());
    }
}

bool AnimatorCore::waitsOnItsNode(const ISceneNode& node) const {
    const auto goesFirst = [&](ISceneNodeAnimator* animator) {
        const AnimatorCore* other = of(animator);
        return other && other->slot.pass != frame_->pass() && other->kind().role < kind().role;
    };
    return kind().role != Role::Mover && findAnimator(node, goesFirst);
}

/// It has been moved, rather than shared, if nothing else holds it or its node has stopped calling.
bool AnimatorCore::leaveOwnerFor(const ISceneNode& node, std::uint32_t timeMs) {
    const bool sameTime = timeMs == clock_.timeMs();
    atHome_ = false;
    if (animator().getReferenceCount() > 1 && !(ownerIdle_ && !sameTime)) {
        if (sameTime) {
            reportOnce(Fault::SharedAnimator, node,
                       "this animator already belongs to another node; create one for each");
        }
        ownerIdle_ = !sameTime;
        return false;
    }
    bound_ = started_ = quiet_ = false;
    clock_ = {};
    return true;
}

bool AnimatorCore::bind(ISceneNode& node) {
    if (const char* reason = objection(kind(), node, &animator())) {
        reportOnce(Fault::WrongNode, node, reason);
        return false;
    }
    owner_ = &node;
    bound_ = true;
    for (Reference* reference : {&world_, &target_}) {
        if (reference->isUncloned()) {
            report(subjectFor(&node) + ": its " + (reference == &world_ ? "world" : "target") +
                   " is an unresolved reference: the engine did not clone that node");
            reference->lose();
        }
    }
    return true;
}

Clock& AnimatorCore::resumedClock() {
    if (resumesAt_ && *resumesAt_) {
        clock_.advanceTo(**std::exchange(resumesAt_, nullptr) - loadedBehind_);
    }
    return clock_;
}

void AnimatorCore::advance(ISceneNode& node, Frame& frame) {
    if (detached_ || belongsElsewhere(node) || (!bound_ && !bind(node))) {
        return;
    }
    joinFrameOf(node);
    ownerIdle_ = false;
    atHome_ = true;
    quiet_ = quiet_ && hasPlannedReferences(frame.pass());
    slot.jumped = std::exchange(jumpedEarly_, false) || isNew();
    const std::uint32_t milliseconds = resumedClock().advanceTo(frame.timeMs());
    resumesAt_.reset();
    stepUnderParent(node, frame, milliseconds);
}

void AnimatorCore::stepUnderParent(ISceneNode& node, Frame& frame, std::uint32_t milliseconds) {
    if (isInWorldSpace(node)) {
        stepIn(node, ParentSpace::world, milliseconds);
    } else if (const auto& parent = frame.spaceOf(node)) {
        stepIn(node, *parent, milliseconds);
    } else {
        reportOnce(Fault::FlatParent, node, "its parent has a scale of 0, so it holds still");
    }
}

void AnimatorCore::stepEarly(ISceneNode& node, std::uint32_t timeMs,
                             FunctionRef<void(const ParentSpace&, std::uint32_t)> step) {
    if (!atHome_ || (clock_.behind(timeMs) == 0 && clock_.timeMs() != timeMs)) {
        return;
    }
    slot.jumped = false;
    const auto held = grab<ISceneNodeAnimator>(&animator());
    const auto heldNode = grab(&node);
    if (isInWorldSpace(node)) {
        step(ParentSpace::world, clock_.behind(timeMs));
    } else if (const auto parent = ParentSpace::of(node)) {
        step(*parent, clock_.behind(timeMs));
    }
    jumpedEarly_ = jumpedEarly_ || slot.jumped;
}

Grabbed<ISceneNodeAnimator> AnimatorCore::beginFullStep(ISceneNode& node, const ParentSpace& parent) {
    quiet_ = false;
    read(node, parent);
    restored_ = false;
    started_ = true;
    return grab<ISceneNodeAnimator>(&animator());
}

void AnimatorCore::setPaused(bool paused) {
    if (std::exchange(paused_, paused) == paused) {
        return;
    }
    // A pause menu may not draw the scene, so no frame has used up that time.
    const Host* host = !paused && frame_ && clock_.isRunning() ? Host::of(frame_->scene()) : nullptr;
    if (irr::IrrlichtDevice* device = host ? host->device() : nullptr;
        device && clock_.behind(device->getTimer()->getTime()) > 0) {
        clock_.advanceTo(device->getTimer()->getTime());
    }
    noteOrder();
    pauseChanged();
}

std::uint32_t AnimatorCore::sinceShown(std::uint32_t milliseconds) {
    if (!std::exchange(awaitsShowing_, false) && !slot.jumped) {
        return milliseconds;
    }
    const auto step = frame_->passes.stepTo(frame_->timeMs());
    return step ? std::min(milliseconds, *step - std::min(*step, clock_.behind(frame_->timeMs()))) : milliseconds;
}

std::optional<Vec3> AnimatorCore::takeMove(const ISceneNode& node, const ParentSpace& parent, const Vec3& shown) {
    if (restored_) {
        placement_.expect(node, parent, shown);
    } else if (!started_) {
        placement_.forgetPosition();
    }
    auto place = placement_.takeMove(node, parent);
    slot.jumped = slot.jumped || place;
    return place;
}

std::optional<Transform> AnimatorCore::takeRotation(const ISceneNode& node, const ParentSpace& parent) {
    if (isNew()) {
        placement_.forgetRotation();
    }
    return placement_.takeTurn(node, parent);
}

bool AnimatorCore::isStillOn(const ISceneNode& node) {
    frame_->forgetSpace();
    return !detached_ && hasAnimator(node, &animator());
}

bool AnimatorCore::hasOverrider(const ISceneNode& node) {
    return findAnimator(node, [](ISceneNodeAnimator* animator) {
               return of(animator) && of(animator)->overridesFacing();
           }) != nullptr;
}

bool hasJumped(const ISceneNode* node, std::uint32_t pass) {
    const auto jumped = [&](ISceneNodeAnimator* animator) {
        const AnimatorCore* core = AnimatorCore::of(animator);
        if (!core || core->kind().role != AnimatorCore::Role::Mover) {
            return false;
        }
        const bool moved = core->placement().wasMoved(*node);
        return core->slot.pass == pass ? core->slot.jumped || (moved && core->placement().hasPosition()) : moved;
    };
    while (node && !findAnimator(*node, jumped)) {
        node = node->getParent();
    }
    return node != nullptr;
}

} // namespace irranim::detail
