#include "runtime/frame_plan.h"

#include "engine/anchor.h"
#include "runtime/animator_core.h"

namespace irranim::detail {
namespace {

using Role = AnimatorCore::Role;

bool movesNothing(const ISceneNodeAnimator& animator) {
    const auto type = animator.getType();
    return type == Anchor::typeId || type == irr::scene::ESNAT_TEXTURE || type == irr::scene::ESNAT_DELETION;
}

/// The node, or the ancestor above the highest one that is hidden.
ISceneNode* deepestShown(ISceneNode& node) {
    ISceneNode* shown = &node;
    for (const ISceneNode* each = &node; each->getParent(); each = each->getParent()) {
        shown = each->isVisible() ? shown : each->getParent();
    }
    return shown;
}

} // namespace

void FramePlan::begin(std::uint32_t pass, std::uint32_t timeMs, bool repeated) {
    pass_ = pass;
    timeMs_ = timeMs;
    repeated_ = repeated;
}

Slot& FramePlan::slotOf(AnimatorCore& core) const {
    if (core.slot.pass != pass_) {
        core.slot = {pass_};
    }
    return core.slot;
}

FramePlan::Movers FramePlan::addCollider(ISceneNode& node, Follows follows, const ISceneNode& current) {
    current_ = &current;
    inStages_ = true;
    groundStage_ = follows == Follows::Pose ? Stage::Vehicles : Stage::Walkers;
    Needs needs;
    needNode(node, follows, needs);
    if (!stack_.empty()) {
        planStack();
        needNode(node, follows, needs);
    }
    // On the shared tick a capsule goes by its body, whatever else is done to the node.
    if (needs.awaited && needs.stage != Stage::Bodies) {
        colliderWaits_.emplace_back(needs.stage, handleTo(needs.awaited));
    }
    return needs;
}

void FramePlan::finishStages() {
    // Last in their stages, so that they hold up nothing else there.
    for (auto& [stage, link] : colliderWaits_) {
        stages[static_cast<std::size_t>(stage)].emplace_back().awaited = std::move(link);
    }
    colliderWaits_.clear();
}

void FramePlan::addCalled(AnimatorCore& core, ISceneNode& node, bool stagesDone) {
    current_ = &node;
    inStages_ = false;
    stagesDone_ = stagesDone;
    stack_.push_back({&core, &node});
    planStack();
}

void FramePlan::need(AnimatorCore& core, ISceneNode& node, Needs& needs) {
    if (core.belongsElsewhere(node)) {
        return;
    }
    const Slot& slot = slotOf(core);
    if (slot.state == Slot::State::Unplanned) {
        stack_.push_back({&core, &node});
    } else if (slot.state == Slot::State::Queued) {
        needs.stage = std::max(needs.stage, slot.stage);
        needs.queued = true;
    }
}

// The root's own animators run before all others, so they are never waited for.
ISceneNode* FramePlan::needChain(ISceneNode& node, Follows follows, Needs& needs) {
    const ISceneNode* shown = deepestShown(node);
    ISceneNode* foreign = nullptr;
    bool runs = false;
    for (ISceneNode* each = &node; each->getParent(); each = each->getParent()) {
        runs = runs || each == shown;
        for (ISceneNodeAnimator* animator : each->getAnimators()) {
            if (movesNothing(*animator)) {
                continue;
            }
            needs.animated = true;
            needs.dormant = needs.dormant || !runs;
            AnimatorCore* core = runs ? AnimatorCore::of(animator) : nullptr;
            if (runs && !core) {
                foreign = foreign ? foreign : each;
            } else if (core && (core->kind().role == Role::Mover ||
                                (core->kind().role == Role::LookAt && (each != &node || follows == Follows::Pose)))) {
                need(*core, *each, needs);
            }
        }
    }
    return foreign;
}

void FramePlan::needNode(ISceneNode& node, Follows follows, Needs& needs) {
    ISceneNode* foreign = needChain(node, follows, needs);
    if (!foreign || repeated_ || node.getSceneManager() != current_->getSceneManager()) {
        return;
    }
    // The node's own anchor comes after all above it, but not if it is hidden.
    ISceneNode& last = deepestShown(node) == &node ? node : *foreign;
    const bool hadAnchor = Anchor::find(last) != nullptr;
    Link& link = Anchor::linkOf(last);
    link.needed = true;
    if (!link.passedAt && (&last == current_ ? !hadAnchor : comesBefore(last, *current_))) {
        link.passedAt = timeMs_; // The anchor is new, and the engine will not come to it in this pass.
    }
    if (link.passedAt != timeMs_ && !link.skipped) {
        needs.awaited = &link;
    }
}

FramePlan::Needs FramePlan::needsOf(const Entry& entry) {
    AnimatorCore& core = *entry.core;
    ISceneNode& node = *entry.node;
    const AnimatorCore::Kind& kind = core.kind();
    Needs needs;

    // Its place in the engine's order counts if others' animators move it or its parent before that.
    bool afterForeign = node.getParent() && needChain(*node.getParent(), Follows::Pose, needs);
    bool earlier = true;
    for (ISceneNodeAnimator* animator : node.getAnimators()) {
        AnimatorCore* other = AnimatorCore::of(animator);
        earlier = earlier && other != &core;
        if (!other) {
            afterForeign = afterForeign || (earlier && !movesNothing(*animator));
        } else if (other->kind().role < kind.role || (earlier && other->kind().role == kind.role)) {
            need(*other, node, needs);
        }
    }
    // The engine holds its place in the current node's list, from which a callback may remove it.
    needs.awaitsCall = !core.slot.called && !core.skipped &&
                       (&node == current_ || (afterForeign && node.getSceneManager() == current_->getSceneManager()));

    if (Link* link = core.target().link(); link && (!link->node || isInScene(*link->node))) {
        link->plannedIn = pass_;
        // A body stays on the shared tick, whatever it chases.
        if (link->node && kind.follows != Follows::Nothing && !(kind.stage == Stage::Bodies && core.slot.capsule)) {
            needNode(*link->node, kind.follows, needs);
        }
    }
    // What follows a body on the shared tick comes after all of them.
    needs.stage = needs.stage == Stage::Bodies ? Stage::Riders : needs.stage;
    if (Link* link = core.world().link(); link && (!link->node || isInScene(*link->node))) {
        link->plannedIn = pass_;
        if (link->node) {
            const bool isAlone = kind.stage == Stage::Bodies && !core.slot.capsule;
            const Stage own = kind.stage == Stage::Walkers ? groundStage_ : (isAlone ? Stage::Riders : kind.stage);
            needs.stage = std::max(needs.stage, own);
            needs.queued = needs.queued || !stagesDone_;
        }
    }
    return needs;
}

void FramePlan::planStack() {
    while (!stack_.empty()) {
        const Entry entry = stack_.back();
        Slot& slot = slotOf(*entry.core);
        if (!entry.opened && slot.state != Slot::State::Unplanned) {
            stack_.pop_back();
            continue;
        }
        slot.state = Slot::State::Planning;
        stack_.back().opened = true;
        const std::size_t size = stack_.size();
        const Needs needs = needsOf(entry);
        if (stack_.size() == size) { // Otherwise it is asked again, when all that it has pushed is planned.
            stack_.pop_back();
            emit(entry, needs);
        }
    }
}

void FramePlan::emit(const Entry& entry, const Needs& needs) {
    Slot& slot = entry.core->slot;
    const bool queued = inStages_ || needs.queued || needs.awaitsCall || needs.awaited;
    slot.state = queued ? Slot::State::Queued : Slot::State::Ready;
    slot.stage = inStages_ ? needs.stage : Stage::Rest;
    std::vector<Job>& jobs = queued ? stages[static_cast<std::size_t>(slot.stage)] : ready;
    if (needs.awaited) {
        jobs.emplace_back().awaited = handleTo(needs.awaited);
    }
    jobs.push_back(
        {entry.core, grab<ISceneNodeAnimator>(&entry.core->animator()), grab(entry.node), needs.awaitsCall, {}});
}

} // namespace irranim::detail
