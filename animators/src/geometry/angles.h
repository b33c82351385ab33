#pragma once

#include "geometry/lanes.h"
#include "geometry/transform.h"

namespace irranim::detail {

/// A direction in degrees: yaw 90 is +X, and pitch 90 is down.
struct Angles {
    double yaw = 0;
    double pitch = 0;

    bool operator==(const Angles& other) const { return yaw == other.yaw && pitch == other.pitch; }
};

/// Into [-180, 180]. Whether an angle needs it is a toss-up, so up to a turn comes off without a branch.
inline double wrap180(double degrees) {
    const double size = std::abs(degrees);
    return size <= 540 ? degrees - whereLess(Double2(180), size, std::copysign(360.0, degrees))[0]
                       : std::remainder(degrees, 360.0);
}

/// Two of atan2 in degrees, to within 1e-5, from the sides' squares and signs. The engine waits for the result,
/// so the steps are arranged to run side by side: no branch, and the root beside the polynomial.
inline Double2 atan2Degrees(const Double2& y2, const Double2& ySign, const Double2& x2, const Double2& xSign) {
    // The odd polynomial through atan at eight Chebyshev nodes, the last at a tangent of 1.
    const Double2 s = least(x2, y2) / most(x2, most(y2, std::numeric_limits<double>::min()));
    const Double2 s2 = s * s;
    const Double2 low = (57.295728473613 - 19.096119992143 * s) + (11.423299283740 - 7.943936067408 * s) * s2;
    const Double2 high = (5.462639946621 - 3.121671198026 * s) + (1.197495105926 - 0.217435552322 * s) * s2;
    const Double2 flat = copySign(45.0, x2 - y2);
    const Double2 nearestAxis = copySign(90.0 - copySign(45.0 + flat, xSign), ySign);
    return nearestAxis + copySign(squareRoot(s), flat * xSign * ySign) * (low + high * (s2 * s2));
}

inline Double2 atan2Degrees(const Double2& y, const Double2& x) {
    return atan2Degrees(y * y, y, x * x, x + 0.0);
}

/// Two angles of no more than a turn either way, as floats in [0, 360): the range of getHorizontalAngle.
inline std::array<float, 2> wrap360(const Double2& degrees) {
    // An angle that would round up to 360 becomes 0.
    const Double2 wrapped = least(most(degrees + whereLess(degrees, -1.5e-5, 360.0), 0.0), 359.99997);
    return {static_cast<float>(wrapped[0]), static_cast<float>(wrapped[1])};
}

/// The same for one angle of any size.
inline float wrap360(double degrees) {
    return wrap360(Double2(wrap180(degrees)))[0];
}

/// Keeps the yaw of `fallback` straight up or down, and all of it for a direction shorter than `noise`.
inline Angles anglesOf(const Vec3& direction, const Angles& fallback, double noise = 0) {
    const double onMap2 = square(direction.X) + square(direction.Z);
    if (onMap2 <= square(noise + 1e-7 * std::abs(direction.Y))) {
        return {fallback.yaw, std::abs(direction.Y) <= noise ? fallback.pitch : std::copysign(90.0, -direction.Y)};
    }
    const Double2 y(direction.X, 0 - direction.Y);
    const Double2 angles = atan2Degrees(y * y, y, {square(direction.Z), onMap2}, {direction.Z + 0.0, 1});
    return {angles[0], angles[1]};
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
        if (pitch_ == 0 && (yaw_ == 0 || heading.pitch == 0) && std::abs(heading.yaw) <= 180) {
            const auto [yaw, pitch] = wrap360(Double2(heading.yaw, heading.pitch) - Double2(yaw_, 0));
            return {pitch, yaw, 0};
        }
        return eulerForAny(heading);
    }
    [[nodiscard]] Vec3f eulerFor(const Transform& heading) const { return eulerOf(rotationFor(heading)); }
    [[nodiscard]] Transform rotationFor(const Transform& heading) const;
    /// Where a model points whose node has these axes.
    [[nodiscard]] Angles headingOf(const Transform& node) const;

private:
    [[nodiscard]] Vec3f eulerForAny(Angles heading) const;

    float yaw_ = 0;
    float pitch_ = 0;
};

} // namespace irranim::detail
