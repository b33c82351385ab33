#pragma once

#include "geometry/sweep.h"

#include <irranim/ball_settings.h>

#include <optional>

namespace irranim::detail {

/// The part of a vector that a ball's plane allows.
inline Vec3 inPlaneOf(const BallSettings& ball, const Vec3& vector) {
    return ball.planeNormal ? across(vector, unit(widen(*ball.planeNormal))) : vector;
}

/// What gravity and the air do to a ball, as a constant for a while.
struct Pull {
    Vec3 acceleration;
    double seconds = infinity;
};
Pull pullInAir(const BallSettings& ball, const Vec3& velocity);
inline Pull pullOn(const BallSettings& ball, const Vec3& velocity) {
    return ball.drag > 0 ? pullInAir(ball, velocity) : Pull{inPlaneOf(ball, widen(ball.gravity))};
}

/// With which a ball gets this far in open air, by the flatter or the steeper of two arcs. Nothing if out of range.
std::optional<Vec3> launchVelocityFor(const BallSettings& ball, const Vec3& way, double speed, bool isHigh);

} // namespace irranim::detail
