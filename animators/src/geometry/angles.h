#pragma once

#include "geometry/float4.h"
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

/// Four of atan2, in degrees, to within the rounding of a node's float angles.
inline Float4 atan2Degrees(const Float4& y, const Float4& x) {
    const Float4 absX = copySign(x, 1.0F);
    const Float4 absY = copySign(y, 1.0F);
    // The odd polynomial through atan at eight Chebyshev nodes, the last at t = 1; then unfolded without branches.
    const Float4 t = least(absX, absY) / most(most(absX, absY), std::numeric_limits<float>::min());
    const Float4 s = t * t;
    const Float4 s2 = s * s;
    const Float4 low = (57.29572847F + -19.09611999F * s) + (11.42329928F + -7.94393606F * s) * s2;
    const Float4 high = (5.46263994F + -3.12167119F * s) + (1.19749510F + -0.21743555F * s) * s2;
    const Float4 octant = t * (low + high * (s2 * s2));
    const Float4 quadrant = 45.0F - copySign(45.0F - octant, absX - absY);
    return copySign(90.0F - copySign(90.0F - quadrant, x + 0.0F), y);
}

/// Four angles in [-180, 180], brought into [0, 360).
inline Float4 wrap360(const Float4& degrees) {
    // Lifted a little first, so that one just below 0 does not round up to 360.
    return most(degrees + (180.0F - copySign(180.0F, degrees + 2e-5F)), 0.0F);
}

/// Into [0, 360), the range of getHorizontalAngle.
inline float wrap360(double degrees) {
    return wrap360(Float4(static_cast<float>(wrap180(degrees))))[0];
}

/// Keeps the yaw of `fallback` straight up or down, and all of it for a direction shorter than `noise`.
inline Angles anglesOf(const Vec3& direction, const Angles& fallback, double noise = 0) {
    const double onMap = std::sqrt(square(direction.X) + square(direction.Z));
    if (onMap <= noise + 1e-7 * std::abs(direction.Y)) {
        return {fallback.yaw, std::abs(direction.Y) <= noise ? fallback.pitch : std::copysign(90.0, -direction.Y)};
    }
    const Vec3f d = narrow(direction);
    const Float4 angles = atan2Degrees({d.X, 0 - d.Y, 0, 0}, {d.Z, static_cast<float>(onMap), 0, 0});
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
        if (pitch_ == 0 && (yaw_ == 0 || heading.pitch == 0)) {
            const Float4 euler =
                wrap360({static_cast<float>(heading.pitch), static_cast<float>(wrap180(heading.yaw - yaw_)), 0, 0});
            return {euler[0], euler[1], 0};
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
