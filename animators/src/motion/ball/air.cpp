#include "motion/ball/air.h"

namespace irranim::detail {
namespace {

/// The share by which the speed through the air may change in one arc. The path's error is about a tenth of its square.
constexpr double speedChange = 0.015;
/// Of a trial shot.
constexpr int maxArcs = 100'000;

/// Gravity's own, and the line to a target.
struct Bearing {
    Vec3 up, ahead;
    double distance, height;
};

std::optional<Vec3> launchInVacuum(const Bearing& aim, double gravity, double speed, bool isHigh) {
    // The squared time of flight is a root of a quadratic.
    const double half = square(speed) - gravity * aim.height;
    const double way2 = square(aim.distance) + square(aim.height);
    const double discriminant = square(half) - square(gravity) * way2;
    if (discriminant < 0 || half <= 0) {
        return std::nullopt;
    }
    const double sum = half + std::sqrt(discriminant);
    const double seconds = std::sqrt(isHigh && gravity > 0 ? 2 * sum / square(gravity) : 2 * way2 / sum);
    return seconds > 0 ? (aim.ahead * aim.distance + aim.up * aim.height) / seconds + aim.up * (0.5 * gravity * seconds)
                       : aim.up * speed;
}

/// From the target to where a shot first comes nearest to it, or else to where it comes down to the target's height.
Vec3 missOf(const BallSettings& ball, const Vec3& way, const Vec3& velocity, const Vec3& up, bool afterTop) {
    Trajectory arc{-way, velocity, {}};
    for (int arcs = 0; arcs < maxArcs; ++arcs) {
        const Pull pull = pullOn(ball, arc.velocity);
        arc.acceleration = pull.acceleration;
        const auto recedesAt = [&](double time) {
            return afterTop ? dot(arc.velocityAt(time), up) <= 0 && dot(arc.at(time), up) <= 0
                            : dot(arc.at(time), arc.velocityAt(time)) >= 0;
        };
        if (pull.seconds == infinity) {
            break;
        }
        if (recedesAt(pull.seconds)) {
            double low = 0;
            double high = pull.seconds;
            for (int halving = 0; halving < 40; ++halving) {
                (recedesAt(0.5 * (low + high)) ? high : low) = 0.5 * (low + high);
            }
            return arc.at(high);
        }
        arc = {arc.at(pull.seconds), arc.velocityAt(pull.seconds), {}};
    }
    return arc.origin;
}

/// Newton's method on the direction, by least squares, with steps that are halved until they help.
std::optional<Vec3> homeIn(const BallSettings& ball, const Vec3& way, Vec3 velocity, const Vec3& up, bool afterTop) {
    const double speed = length(velocity);
    const auto missFor = [&](const Vec3& shot) { return missOf(ball, way, shot, up, afterTop); };
    Vec3 miss = missFor(velocity);
    for (int round = 0; round < 40 && length(miss) > 1e-5 * length(way); ++round) {
        constexpr double nudge = 1e-5;
        const Vec3 first = perpendicular(velocity / speed) * speed;
        const Vec3 second = cross(velocity / speed, first);
        const Vec3 a = (missFor(velocity + first * nudge) - miss) / nudge;
        const Vec3 b = (missFor(velocity + second * nudge) - miss) / nudge;
        const double damping = 1e-9 * (dot(a, a) + dot(b, b));
        const double determinant = (dot(a, a) + damping) * (dot(b, b) + damping) - square(dot(a, b));
        Vec3 turn = first * (dot(a, b) * dot(b, miss) - (dot(b, b) + damping) * dot(a, miss)) +
                    second * (dot(a, b) * dot(a, miss) - (dot(a, a) + damping) * dot(b, miss));
        turn = limitLength(inPlaneOf(ball, turn) / determinant, 0.2 * speed);
        for (int halving = 0;; ++halving, turn /= 2) {
            if (halving == 12 || !isFinite(turn)) {
                return std::nullopt;
            }
            const Vec3 next = unit(velocity + turn) * speed;
            if (const Vec3 nextMiss = missFor(next); length(nextMiss) < length(miss)) {
                velocity = next;
                miss = nextMiss;
                break;
            }
        }
    }
    return length(miss) <= 1e-5 * length(way) ? std::optional(velocity) : std::nullopt;
}

} // namespace

/// By the midpoint rule.
Pull pullInAir(const BallSettings& ball, const Vec3& velocity) {
    const Vec3 gravity = widen(ball.gravity);
    const auto accelerationAt = [&](const Vec3& own) {
        const Vec3 air = widen(ball.wind) - own;
        return inPlaneOf(ball, gravity + air * (ball.drag * length(air)));
    };
    const Vec3 now = accelerationAt(velocity);
    // At the top of a throw the air does little, so a part of the terminal speed stands in.
    const double speed = std::max(length(widen(ball.wind) - velocity), 0.3 * std::sqrt(length(gravity) / ball.drag));
    if (speed == 0) {
        return {};
    }
    // No longer than one search along an arc reaches.
    const double pull = std::max(length(now), 1e-30);
    const double seconds =
        std::min({speedChange * speed / pull, 0.06 / (ball.drag * speed), std::sqrt(3.9 * ball.radius / pull), 1.0});
    return {accelerationAt(velocity + now * (0.5 * seconds)), seconds};
}

std::optional<Vec3> launchVelocityFor(const BallSettings& ball, const Vec3& way, double speed, bool isHigh) {
    const Vec3 gravity = inPlaneOf(ball, widen(ball.gravity));
    const Vec3 inPlane = inPlaneOf(ball, way);
    const Vec3 up = isZero(gravity) ? (isZero(inPlane) ? upward(1) : unit(inPlane)) : -unit(gravity);
    const Bearing aim{up, unit(across(inPlane, up)), length(across(inPlane, up)), dot(inPlane, up)};
    auto plain = launchInVacuum(aim, length(gravity), speed, isHigh);
    if (ball.drag == 0 || isZero(inPlane)) {
        return plain;
    }
    // Drag brings the two arcs closer together, so each is approached from its own side.
    const Vec3 outermost = (isHigh && !isZero(gravity) ? unit(up + aim.ahead * 0.05) : unit(inPlane)) * speed;
    const bool afterTop = isHigh && !isZero(gravity);
    auto found = homeIn(ball, inPlane, plain.value_or(outermost), up, afterTop);
    found = found || !plain ? found : homeIn(ball, inPlane, outermost, up, afterTop);
    // Near the end of its range, the high arc too may get there on its way up.
    return found || !afterTop ? found : homeIn(ball, inPlane, plain.value_or(outermost), up, false);
}

} // namespace irranim::detail
