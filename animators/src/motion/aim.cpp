#include "motion/aim.h"

namespace irranim::detail {

inline Angles Aim::goalFor(const Vec3& direction, double noise, const Rules& rules) const {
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

template <class GoalAt> void Aim::turn(int steps, const GoalAt& goalAt, double seconds, const Rules& rules) {
    // With a limit it goes around by the rest pose, so yaws count from there.
    const bool throughBack = rules.yawLimit >= 180;
    const double origin = throughBack ? 0 : rest_.yaw;
    const double allowed = turnAllowed(rules.turnRate, seconds / steps);
    Angles now{wrap180(heading_.yaw - origin), heading_.pitch};
    for (int step = 1; step <= steps; ++step) {
        const Angles goal = goalAt(step);
        const Angles fromOrigin{wrap180(goal.yaw - origin), goal.pitch};
        now = turnTowards(now, fromOrigin, allowed, throughBack);
        heading_ = now == fromOrigin ? goal : Angles{wrap180(now.yaw + origin), now.pitch};
    }
}

void Aim::turn(const Angles& goal, double seconds, const Rules& rules) {
    const auto goalAt = [&](int /*step*/) { return goal; };
    turn(1, goalAt, seconds, rules);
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

    // If it was on target, and the direction cannot have outrun it at any moment, it still is. The direction
    // sweeps area at a steady rate, and turns by that over its length and its length on the map.
    const double moved = length(after - before);
    const double nearest = length(level(before)) - moved;
    const double allowed = rules.turnRate * seconds;
    // Behind it, a limited goal leaps from one end of its range to the other.
    const bool mayLeap = rules.yawLimit < 180 && wrap180(heading_.yaw - rest_.yaw) * wrap180(goal.yaw - rest_.yaw) < 0;
    if (!mayLeap && nearest > 0 &&
        length(cross(before, after)) <= allowed * radiansPerDegree * nearest * (length(before) - moved) &&
        turnBetween(heading_, goal) <= allowed && turnBetween(heading_, goalFor(before, noise, rules)) < 1e-9) {
        heading_ = goal;
        return;
    }
    // Frames are whole milliseconds, so steps of one give the same pursuit at any frame rate.
    const auto steps = static_cast<int>(std::min(std::round(seconds * 1000), 4096.0));
    const auto goalAt = [&](int step) {
        return step == steps ? goal : goalFor(mix(before, after, static_cast<double>(step) / steps), noise, rules);
    };
    turn(steps, goalAt, seconds, rules);
}

void Aim::returnToRest(double seconds, const Rules& rules) {
    forgetTarget();
    turn(rest_, seconds, rules);
}

double Aim::error(const Angles& heading, const Vec3& direction, LookAxes axes) {
    if (isZero(direction) || !isFinite(direction)) {
        return infinity;
    }
    const Angles goal = anglesOf(direction, heading);
    return turnBetween(heading, {axes == LookAxes::Pitch ? heading.yaw : goal.yaw,
                                 axes == LookAxes::Yaw ? heading.pitch : goal.pitch});
}

} // namespace irranim::detail
