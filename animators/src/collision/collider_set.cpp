// Keeping the parts' poses. collider_search.cpp has the questions about them.

#include "collision/collider_set.h"

namespace irranim::detail {
namespace {

/// Seconds for which a part that has stopped still counts as moving. A slow one far from the origin only changes
/// its floats every few frames, and must not stop and start at each.
constexpr double stopTime = 0.1;
/// Seconds of its present motion that the broad phase makes room for.
constexpr double leadTime = 0.25;

bool isUsable(const PartPose& pose, const ColliderPart& part) {
    const Box box = pose.toWorld.box(part.localBounds());
    return std::max(maxAbs(box.low), maxAbs(box.high)) < BroadPhase<ColliderPart>::maxCoordinate;
}

} // namespace

void ColliderSet::beginFrame(double seconds) {
    timePassed_ = seconds > 0;
    frameSeconds_ = timePassed_ ? seconds : frameSeconds_;
}

PartMotion& ColliderSet::ensureMotion(ColliderPart& part) {
    if (!part.motion_) {
        part.motion_ = std::make_unique<PartMotion>();
    }
    return *part.motion_;
}

void ColliderSet::noteChange(const ColliderPart& part, const Box& box) {
    watches_.noteChange(box);
    if (!part.inGroup_) {
        groupWatches_.noteChange(box);
    }
}

void ColliderSet::noteAltered(const ColliderPart& part) {
    if (part.present_) {
        noteChange(part, part.moving_ ? part.motion_->swept : part.bounds());
    }
}

void ColliderSet::setMoving(ColliderPart& part, bool moving) {
    if (part.moving_ != moving) {
        part.moving_ = moving;
        moving ? ++movingCount_ : --movingCount_;
        if (part.inGroup_) {
            moving ? ++movingInGroup_ : --movingInGroup_;
        }
        noteChange(part, part.motion_->swept);
    }
}

void ColliderSet::setInGroup(ColliderPart& part, bool inGroup) {
    if (part.inGroup_ != inGroup) {
        part.inGroup_ = false; // So that the group hears of it too.
        noteAltered(part);
        part.inGroup_ = inGroup;
        if (part.moving_) {
            inGroup ? ++movingInGroup_ : --movingInGroup_;
        }
    }
}

void ColliderSet::forgetJump(ColliderPart& part) {
    if (part.jumpedFrom()) {
        part.motion_->jumpedFrom.reset();
        --jumpCount_;
        parts_.update(part.proxy_, part.bounds(), {});
    }
}

void ColliderSet::remove(ColliderPart& part) {
    if (!part.present_) {
        return;
    }
    forgetJump(part);
    noteAltered(part);
    setMoving(part, false);
    part.present_ = part.inGroup_ = false;
    if (part.isPlane()) {
        planes_.erase(std::find(planes_.begin(), planes_.end(), &part));
    } else {
        parts_.remove(part.proxy_);
    }
}

void ColliderSet::place(ColliderPart& part, const Transform& pose) {
    if (part.present_ && !part.moving_ && !part.jumpedFrom() && pose == part.pose_.toWorld) {
        return;
    }
    remove(part);
    part.present_ = part.isPlane() || (part.pose_.set(pose) && isUsable(part.pose_, part));
    if (part.isPlane()) {
        planes_.push_back(&part);
    } else if (part.present_) {
        part.proxy_ = parts_.add(part, part.bounds());
    }
    noteAltered(part);
}

void ColliderSet::jump(ColliderPart& part, const Transform& pose) {
    const bool wasSeen = part.present_ && part.mesh && !(pose == part.pose_.toWorld);
    const Transform from = part.pose_.toWorld;
    Box both = part.bounds();
    place(part, pose);
    if (wasSeen && part.present_) {
        ensureMotion(part).jumpedFrom = from;
        ++jumpCount_;
        both.add(part.bounds());
        parts_.update(part.proxy_, both, {});
    }
}

void ColliderSet::move(ColliderPart& part, const Transform& pose) {
    if (timePassed_) {
        forgetJump(part);
    }
    if (part.present_ && pose == part.pose_.toWorld && !(part.moving_ && timePassed_)) {
        return;
    }
    PartPose latest;
    // No way leads to a mirror image without being flat.
    if (!part.present_ || !latest.set(pose) || !isUsable(latest, part) ||
        pose.isMirrored() != part.pose_.toWorld.isMirrored()) {
        place(part, pose);
        return;
    }
    PartMotion& motion = ensureMotion(part);
    const Transform from = part.moving_ ? motion.end() : part.pose_.toWorld;
    if (timePassed_ || !part.moving_) {
        motion.set(from, timePassed_ ? pose : from, part.localBounds());
    }
    part.pose_ = latest;
    motion.swept.add(part.bounds());
    finishMove(part, pose.origin - from.origin);
}

void ColliderSet::finishMove(ColliderPart& part, const Vec3& way) {
    PartMotion& motion = *part.motion_;
    motion.stillFor = motion.topSpeed() > 0 || !timePassed_ ? 0 : motion.stillFor + frameSeconds_;
    parts_.update(part.proxy_, motion.swept, timePassed_ ? way * std::min(leadTime / frameSeconds_, 64.0) : Vec3());
    setMoving(part, motion.stillFor < stopTime);
    if (part.moving_) {
        watches_.noteMovement(part, motion.swept);
        if (!part.inGroup_) {
            groupWatches_.noteMovement(part, motion.swept);
        }
    }
}

void ColliderSet::moveAlong(ColliderPart& part, const PartMotion::Track& track) {
    PartMotion& motion = ensureMotion(part);
    motion.follow(track, part.localBounds());
    if (!part.moving_ && motion.topSpeed() == 0) {
        return;
    }
    const Transform end = motion.end();
    const Vec3 way = end.origin - part.pose_.toWorld.origin;
    if (part.pose_.set(end)) {
        finishMove(part, way);
    } else {
        remove(part);
    }
}

} // namespace irranim::detail
