#include "motion/aim.h"

namespace irranim::detail {

Angles Aim::goalFor(const Vec3& direction, double noise, const Rules& rules) const {
    Angles goal = anglesOf(direction, heading_, noise);
    if (rules.axes == LookAxes::Pitch) {
        goal.yaw = heading_.yaw;
    } else if (rules.yawLimit < 180) {
        goal.yaw =
            wrap180(rest_.yaw + std::clamp<double>(wrap180(goal.yaw - rest_.yaw), -rules.yawLimit, rules.yawLimit));
    }
    goal.pitch = rules.axes == LookAxes::Yaw
                     ? heading_.pitch
                     : std::clamp(goal.pitch, rest_.pitch - rules.pitchUpLimit, rest_.pitch + rules.pitchDownLimit);
    return goal;
}

void Aim::turn(const Angles& goal, double seconds, const Rules& rules) {
    const auto fromRest = [&](const Angles& angles) { return Angles{wrap180(angles.yaw - rest_.yaw), angles.pitch}; };
    const Angles next =
        turnTowards(fromRest(heading_), fromRest(goal), turnAllowed(rules.turnRate, seconds), rules.yawLimit >= 180);
    heading_ = next == fromRest(goal) ? goal : Angles{wrap180(next.yaw + rest_.yaw), next.pitch};
}

void Aim::follow(const Vec3& direction, double noise, double seconds, const Rules& rules) {
    const Vec3 after = widen(narrow(direction));
    const Vec3 before = isZero(direction_) ? after : widen(direction_);
    direction_ = narrow(direction);
    const Angles goal = goalFor(after, noise, rules);
    if (rules.turnRate == 0 || same(before, after)) {
        turn(goal, seconds, rules);
        return;
    }

    // If it was on target, and the direction cannot have outrun it at any moment, it still is.
    const double moved = length(after - before);
    const double allowed = rules.turnRate * seconds;
    if (moved * (std::sqrt(2.0) / radiansPerDegree) <= allowed * (length(level(before)) - moved) &&
        turnBetween(heading_, goal) <= allowed && turnBetween(heading_, goalFor(before, noise, rules)) < 1e-9) {
        heading_ = goal;
        return;
    }
    // Frames are whole milliseconds, so steps of one give the same pursuit at any frame rate.
    const auto steps = static_cast<int>(std::min(std::round(seconds * 1000), 4096.0));
    for (int step = 1; step <= steps; ++step) {
        turn(step == steps ? goal : goalFor(mix(before, after, static_cast<double>(step) / steps), noise, rules),
             seconds / steps, rules);
    }
}

void Aim::returnToRest(double seconds, const Rules& rules) {
    forgetTarget();
    turn(rest_, seconds, rules);
}

double Aim::error(const Rules& rules) const {
    if (isZero(direction_)) {
        return infinity;
    }
    Rules unlimited;
    unlimited.axes = rules.axes;
    return turnBetween(heading_, goalFor(widen(direction_), 0, unlimited));
}

} // namespace irranim::detail
