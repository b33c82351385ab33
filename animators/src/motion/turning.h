#pragma once

#include "geometry/angles.h"

namespace irranim::detail {

/// The degrees that a turn rate allows in this time; a rate of 0 allows any.
inline double turnAllowed(double rate, double seconds) {
    return rate > 0 ? rate * seconds : infinity;
}

/// Degrees between two headings, with yaw and pitch counted together.
inline double turnBetween(const Angles& from, const Angles& to) {
    return std::sqrt(square(wrap180(to.yaw - from.yaw)) + square(to.pitch - from.pitch));
}

/// Turns by at most `allowed` degrees. The yaw goes the shorter way, or, without `throughBack`, the way
/// that does not pass 180.
inline Angles turnTowards(const Angles& from, const Angles& to, double allowed, bool throughBack = true) {
    const double yaw = throughBack ? wrap180(to.yaw - from.yaw) : to.yaw - from.yaw;
    const double pitch = to.pitch - from.pitch;
    const double squared = yaw * yaw + pitch * pitch;
    if (squared <= square(allowed + 1e-9)) {
        return to;
    }
    if (pitch == 0) {
        return {wrap180(from.yaw + std::copysign(allowed, yaw)), from.pitch};
    }
    const double share = allowed / std::sqrt(squared);
    return {wrap180(from.yaw + yaw * share), from.pitch + pitch * share};
}

} // namespace irranim::detail
