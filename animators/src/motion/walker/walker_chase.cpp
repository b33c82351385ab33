#include "motion/walker/walker.h"

#include <utility>

namespace irranim::detail {

/// Aims a walker at each tick of a chase. While it finishes every turn within its tick, its heading depends only
/// on the last two directions, so no angle is worked out until the end.
class Walker::ChaseFacing {
public:
    ChaseFacing(Walker& walker, const Step& step) : walker_(walker), step_(step) {}
    ChaseFacing(const ChaseFacing&) = delete;
    ChaseFacing& operator=(const ChaseFacing&) = delete;
    ~ChaseFacing() { settle(); }

    void aim(const Vec3& direction) {
        if (!step_.gait.pitchWithRoute && hasFinishedTurn()) {
            deferred_ = true;
            walker_.turnSeconds_ = 0;
        } else {
            settle();
            walker_.aim(step_, direction, direction);
        }
        earlier_ = std::exchange(latest_, direction);
    }

private:
    [[nodiscard]] bool hasFinishedTurn() const {
        if (!deferred_) {
            return !isZero(latest_) && walker_.heading(step_.gait) == walker_.goal_;
        }
        // An angle is no more than its tangent.
        const double cosine = earlier_.X * latest_.X + earlier_.Z * latest_.Z;
        const double sine = earlier_.X * latest_.Z - earlier_.Z * latest_.X;
        return cosine > 1e-6 * (square(earlier_.Y) + square(latest_.Y)) &&
               std::abs(sine) <= cosine * turnAllowed(step_.gait.turnRate, walker_.turnSeconds_) * radiansPerDegree;
    }

    void settle() {
        if (std::exchange(deferred_, false)) {
            const double seconds = walker_.turnSeconds_;
            walker_.aim(step_, earlier_, earlier_);
            walker_.startHeading_ = walker_.goal_;
            walker_.aim(step_, latest_, latest_);
            walker_.turnSeconds_ = seconds;
        }
    }

    Walker& walker_;
    const Step& step_;
    Vec3 earlier_, latest_;
    bool deferred_ = false;
};

/// The quarry's origin may be at its feet or at its eyes, so it counts from anywhere on the walker's own height.
bool Walker::isOnFloorOf(const Vec3& quarry, const Step& step) const {
    const GaitSettings& gait = step.gait;
    const double height = std::max(gait.height, gait.footOffset);
    const double beyond =
        std::max(quarry.Y - lastLook_.Y - height, lastLook_.Y + std::min(gait.footOffset, 0.0F) - quarry.Y);
    if (!step.world || std::abs(quarry.Y - lastLook_.Y) <= gait.stepHeight) {
        return true;
    }
    return beyond <= gait.stepHeight + gait.stopDistance && seesQuarry(lastLook_, quarry, step);
}

/// A body's cast, as the quarry's own colliders do not hide it.
bool Walker::seesQuarry(const Vec3& feet, const Vec3& quarry, const Step& step) {
    const GaitSettings& gait = step.gait;
    return !step.world->castCapsule(feet + upward(0.9 * std::max(gait.height, gait.footOffset)),
                                    quarry + upward(0.1 * gait.radius), 0.01 * gait.radius, 0, Caster::Among::All);
}

bool Walker::touchesQuarry(const Vec3& feet, const Step& step) {
    const GaitSettings& gait = step.gait;
    const Vec3& quarry = step.quarry->after;
    const Vec3 knee = feet + upward(gait.stepHeight);
    const auto hit = step.world->castRay(knee, {quarry.X, std::max(quarry.Y, knee.Y), quarry.Z});
    return hit && length(hit->point - knee) < 2.5 * gait.radius &&
           !step.world->castCapsule(knee, hit->point + unit(hit->point - knee) * (0.1 * gait.radius),
                                    0.01 * gait.radius, 0, Caster::Among::All);
}

/// Frames are whole milliseconds, so steps of one give the same pursuit at any frame rate.
Walker::Event Walker::chase(Step& step) {
    const GaitSettings& gait = step.gait;
    const Quarry& quarry = *step.quarry;
    if (!isChasing() && phase_ != Phase::Blocked) {
        phase_ = Phase::Chasing;
    }
    const bool standsStill = same(quarry.before, quarry.after);
    const double tick = standsStill ? step.seconds : std::max(1e-3, step.seconds / 4096);
    ChaseFacing facing(*this, step);
    std::optional<bool> sharesFloor; // Looked up once for all these steps.
    while (step.secondsLeft > timePrecision && step.workLeft > 0) {
        if (phase_ == Phase::Blocked && !blockedAt_) { // That is news.
            return Event::None;
        }
        if (phase_ == Phase::Blocked && !waitOut(step)) {
            break;
        }
        double seconds = std::min(tick, step.secondsLeft);
        const Vec3 place = mix(quarry.after, quarry.before, (step.secondsLeft - seconds) / step.seconds);
        const Vec3 toQuarry = place - position();
        const Vec3 offset = step.world ? level(toQuarry) : toQuarry;
        const double distance = length(offset);
        const double gap = distance - gait.stopDistance;
        const bool wasNear = phase_ == Phase::InRange || phase_ == Phase::OutOfReach;
        const auto nearPhase = [&] {
            sharesFloor = sharesFloor ? *sharesFloor : isOnFloorOf(place, step);
            return *sharesFloor ? Phase::InRange : Phase::OutOfReach;
        };
        // Keeping up with a slower quarry is one catch, though the gap opens a little between steps.
        caught_ = caught_ && gap <= 0.1 * std::max(gait.stopDistance, gait.radius) && phase_ != Phase::OutOfReach;
        if (gait.faceTravel) {
            facing.aim(offset);
        }
        origin_ = position();
        travelled_ = length_ = speed_ = 0;
        if (gap <= 1e-9 * distance) {
            phase_ = nearPhase();
            spend(step, wasNear ? seconds : 0);
        } else {
            phase_ = Phase::Chasing;
            untilLook_ = gait.stopAtObstacles && dot(direction_, offset) < 0.99 * distance ? 0 : untilLook_;
            direction_ = offset / distance;
            if (step.world && untilLook_ <= 0 && !lookAhead(step, infinity)) {
                continue;
            }
            const double wanted = std::min(gap, gait.speed * seconds);
            travelled_ = step.world ? std::min(wanted, untilLook_) : wanted;
            untilLook_ -= travelled_;
            const bool closes = gap - travelled_ <= 1e-9 * distance;
            if (travelled_ < wanted || (closes && standsStill)) {
                seconds = travelled_ / gait.speed;
            }
            speed_ = seconds > 0 ? travelled_ / seconds : 0;
            phase_ = closes ? nearPhase() : Phase::Chasing;
            spend(step, seconds);
        }
        if (phase_ == Phase::InRange && !std::exchange(caught_, true)) {
            blockedAt_.reset();
            return Event::Finish;
        }
    }
    step.secondsLeft = step.workLeft > 0 ? 0 : step.secondsLeft;
    return Event::None;
}

} // namespace irranim::detail
