#include "world/world_stages.h"

#include "engine/host.h"
#include "runtime/animator_core.h"

namespace irranim::detail {
namespace {

/// Whether the node is hidden, and its body has been carried off without it.
bool isDeserted(const ISceneNode& node) {
    const auto hasLeft = [](ISceneNodeAnimator* animator) {
        const AnimatorCore* core = AnimatorCore::of(animator);
        return core && core->kind().stage == Stage::Bodies && core->placement().isLeftBehind();
    };
    return findAnimator(node, hasLeft) != nullptr;
}

} // namespace

void WorldStages::add(std::unique_ptr<NodePart> part, const Transform& pose) {
    NodePart& added = list.add(std::move(part));
    ISceneNode* node = added.node.livingNode();
    added.hasOwner = added.node.isSet();
    set.place(added, node ? added.poseOf(*node) : pose);
    if (added.hasOwner) {
        added.followerIndex = static_cast<std::uint32_t>(followers_.size());
        followers_.emplace_back().part = &added;
    }
    if (added.isCapsule()) {
        triggers.addCapsule(added);
    }
    travellers.note(added);
}

void WorldStages::noteAltered(NodePart& part) {
    set.noteAltered(part);
    travellers.note(part);
}

void WorldStages::remove(NodePart& part) {
    set.remove(part);
    list.remove(part);
    if (part.isCapsule()) {
        triggers.removeCapsule(part);
    }
    travellers.scenery().noteRemoved(part);
    if (part.hasOwner) {
        followers_.back().part->followerIndex = part.followerIndex;
        std::swap(followers_[part.followerIndex], followers_.back());
        followers_.pop_back();
    }
}

void WorldStages::snap(const NodePart& part) {
    if (part.hasOwner) {
        followerOf(part).snapped = true;
        followerOf(part).still.forget();
    }
}

bool WorldStages::beginFrame(std::uint32_t timeMs, FramePlan& plan, const ISceneNode& current) {
    milliseconds_ = clock_.advanceTo(timeMs);
    occupants.beginFrame(timeMs, milliseconds_ > 0);
    set.beginFrame(milliseconds_ * 1e-3);
    triggers.beginFrame(milliseconds_ * 1e-3);
    list.purge();
    bodies_.clear();
    active_.clear();
    std::for_each(staged_.begin(), staged_.end(), [](auto& parts) { parts.clear(); });
    if (!isInScene(world_)) {
        return false;
    }
    for (const Follower& follower : followers_) {
        const ISceneNode* node = follower.link ? follower.link->node : nullptr;
        if (!node || !follower.still.matches(*node)) {
            active_.push_back(follower.part);
        }
    }
    for (NodePart*& part : active_) {
        if (ISceneNode* node = part->node.node(); !node) {
            dropIfGone(*std::exchange(part, nullptr));
        } else if (part->isCapsule() && offerCapsule(*part, *node, plan) && isInWorldSpace(*node)) {
            // Nothing can come before a body under the root, so a crowd need not be visited again.
            planCollider(*std::exchange(part, nullptr), plan, current);
        }
    }
    return true;
}

/// A node that is only out of the scene may come back.
void WorldStages::dropIfGone(NodePart& part) {
    set.remove(part);
    travellers.note(part);
    followerOf(part).still.forget();
    if (!part.node.livingNode()) {
        if (part.node.isUncloned()) {
            report("CollisionWorld: Collider" + std::to_string(static_cast<std::uint32_t>(part.key.id)) +
                   " is an unresolved reference: the engine did not clone its node");
        }
        remove(part);
    }
}

bool WorldStages::offerCapsule(NodePart& part, ISceneNode& node, FramePlan& plan) const {
    bool taken = false;
    for (ISceneNodeAnimator* animator : node.getAnimators()) {
        if (AnimatorCore* core = AnimatorCore::of(animator);
            core && core->world().livingNode() == &world_ && core->kind().stage == Stage::Bodies) {
            // Of several capsules, the first that is switched on.
            const auto rank = [](const ColliderPart& each) { return std::pair(!each.enabled, each.key); };
            ColliderPart*& capsule = plan.slotOf(*core).capsule;
            capsule = !capsule || rank(part) < rank(*capsule) ? &part : capsule;
            taken = true;
        }
    }
    return taken;
}

void WorldStages::planColliders(FramePlan& plan, const ISceneNode& current) {
    // Meshes first: a walker that has one may carry a walker that has only a capsule.
    for (const bool capsules : {false, true}) {
        for (NodePart* part : active_) {
            if (part && part->isCapsule() == capsules) {
                planCollider(*part, plan, current);
            }
        }
    }
}

void WorldStages::planCollider(NodePart& part, FramePlan& plan, const ISceneNode& current) {
    const FramePlan::Movers movers =
        plan.addCollider(*part.node.livingNode(), part.isCapsule() ? Follows::Position : Follows::Pose, current);
    Follower& follower = followerOf(part);
    follower.snapped = follower.snapped || (follower.dormant && !movers.dormant);
    follower.dormant = movers.dormant;
    follower.animated = movers.animated;
    follower.onTick = false;
    staged_[static_cast<std::size_t>(movers.stage)].push_back(&part);
    // Before the tick, so that the others do not look for it there.
    if (movers.stage != Stage::Bodies) {
        set.leaveGroup(part);
    }
}

bool WorldStages::joinTick(BodyDriver& driver, ColliderPart& capsule, std::uint32_t milliseconds) {
    if (milliseconds != milliseconds_ || static_cast<NodePart&>(capsule).removed) {
        return false;
    }
    Follower& follower = followerOf(capsule);
    if (std::exchange(follower.snapped, false) || follower.fresh || !capsule.isPresent()) {
        set.place(capsule, Transform::translation(driver.origin()));
    }
    if (std::exchange(follower.fresh, false) || !static_cast<NodePart&>(capsule).carriedAbout) {
        travellers.note(static_cast<NodePart&>(capsule));
    }
    follower.onTick = true;
    driver.capsule = &capsule;
    bodies_.add(driver);
    return true;
}

void WorldStages::finishStage(Stage stage, std::uint32_t pass) {
    std::vector<NodePart*>& parts = staged_[static_cast<std::size_t>(stage)];
    const auto held = grab(&world_);
    const auto isDone = [&](const NodePart* part) { return part->removed || followerOf(*part).onTick; };
    parts.erase(std::remove_if(parts.begin(), parts.end(), isDone), parts.end());
    if (stage == Stage::Bodies && milliseconds_ > 0) {
        std::for_each(parts.begin(), parts.end(), [&](NodePart* part) { set.leaveGroup(*part); });
        bodies_.advance(set, milliseconds_);
    }
    for (NodePart* part : parts) {
        if (!part->removed) {
            takePose(*part, pass);
            travellers.note(*part);
        }
    }
    if (!set.isCalm() || set.hasJumps()) {
        occupants.noteMovement();
    }
    if (stage == Stage::Carriers) {
        travellers.advance(clock_.timeMs(), milliseconds_);
    } else if (stage == Stage::Bodies) {
        balls.advance(clock_.timeMs(), milliseconds_);
    }
}

void WorldStages::finishPass(std::uint32_t pass) {
    const auto held = grab(&world_);
    triggers.finishFrame(pass);
}

void WorldStages::takePose(NodePart& part, std::uint32_t pass) {
    ISceneNode* node = part.node.node();
    if (!node) { // A callback has removed it.
        set.remove(part);
        return;
    }
    Follower& follower = followerOf(part);
    if (follower.dormant && part.isCapsule() && isDeserted(*node)) {
        set.remove(part);
    } else if (std::exchange(follower.fresh, false)) {
        set.place(part, part.poseOf(*node));
    } else if (follower.snapped || (follower.animated && hasJumped(node, pass))) {
        set.jump(part, part.poseOf(*node));
    } else if (!part.isInGroup()) {
        set.move(part, part.poseOf(*node));
    }
    follower.snapped = false;
    if (follower.animated || part.isMoving() || part.jumpedFrom()) {
        follower.still.forget();
    } else {
        follower.link = handleTo(part.node.link());
        follower.still.take(*node);
    }
}

} // namespace irranim::detail
