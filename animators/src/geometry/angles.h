#pragma once

#include "geometry/transform.h"

namespace irranim::detail {

/// A direction in degrees: yaw 90 is +X, and pitch 90 is down.
struct Angles {
    double yaw = 0;
    double pitch = 0;

    bool operator==(const Angles& other) const { return yaw == other.yaw && pitch == other.pitch; }
};

/// Into [-180, 180].
inline double wrap180(double degrees) {
    if (std::abs(degrees) <= 180) {
        return degrees;
    }
    return std::abs(degrees) <= 540 ? degrees - std::copysign(360.0, degrees) : std::remainder(degrees, 360.0);
}

/// Into [0, 360), the range of getHorizontalAngle.
inline float wrap360(double degrees) {
    const double centred = wrap180(degrees);
    const auto result = static_cast<float>(centred + (centred < 0 ? 360.0 : 0.0));
    return result < 360 ? result : 0;
}

/// atan2 in degrees to within 1e-5, which is finer than a node's float angles, and several times quicker.
inline double atan2Degrees(double y, double x) {
    const double absX = std::abs(x);
    const double absY = std::abs(y);
    const double small = std::min(absX, absY);
    const double large = std::max(std::max(absX, absY), std::numeric_limits<double>::min());
    // The odd polynomial through atan at eight Chebyshev nodes, the last at t = 1; then unfolded without branches.
    const double t = small / large;
    const double s = t * t;
    const double s2 = s * s;
    const double low = (57.295728473613 - 19.096119992143 * s) + (11.423299283740 - 7.943936067408 * s) * s2;
    const double high = (5.462639946621 - 3.121671198026 * s) + (1.197495105926 - 0.217435552322 * s) * s2;
    const double octant = t * (low + high * (s2 * s2));
    const double quadrant = 45 - std::copysign(45 - octant, absX - absY);
    return std::copysign(90 - std::copysign(90 - quadrant, x + 0.0), y);
}

/// Keeps the yaw of `fallback` straight up or down, and all of it for a direction shorter than `noise`.
inline Angles anglesOf(const Vec3& direction, const Angles& fallback, double noise = 0) {
    const double onMap = std::sqrt(square(direction.X) + square(direction.Z));
    if (onMap <= noise + 1e-7 * std::abs(direction.Y)) {
        return {fallback.yaw, std::abs(direction.Y) <= noise ? fallback.pitch : std::copysign(90.0, -direction.Y)};
    }
    return {atan2Degrees(direction.X, direction.Z), direction.Y == 0 ? 0 : atan2Degrees(-direction.Y, onMap)};
}

/// The rotation that aims +Z this way, without roll.
Transform rotationOf(const Angles& angles);
/// From and to the engine's Euler angles in degrees.
Transform rotationOf(const Vec3f& euler);
Vec3f eulerOf(const Transform& rotation);
/// The rotation that takes +Z along `forward` and +Y as near to `up` as it can.
Transform rotationAlong(const Vec3& forward, const Vec3& up);
/// About the vector, by its length in radians.
Transform rotationAbout(const Vec3& turn);
Transform transposed(const Transform& rotation);

/// Which way a model faces in its own space. It converts between headings and node rotations.
class ModelAxis {
public:
    ModelAxis() = default;
    explicit ModelAxis(const Vec3f& forward);

    /// The node rotation that points the model this way.
    [[nodiscard]] Vec3f eulerFor(const Angles& heading) const {
        if (pitch_ == 0 && (yaw_ == 0 || heading.pitch == 0)) {
            return {wrap360(heading.pitch), wrap360(heading.yaw - yaw_), 0};
        }
        return eulerFor(rotationOf(heading));
    }
    [[nodiscard]] Vec3f eulerFor(const Transform& heading) const { return eulerOf(rotationFor(heading)); }
    [[nodiscard]] Transform rotationFor(const Transform& heading) const;
    /// Where a model points whose node has these axes.
    [[nodiscard]] Angles headingOf(const Transform& node) const;

private:
    float yaw_ = 0;
    float pitch_ = 0;
};

} // namespace irranim::detail
