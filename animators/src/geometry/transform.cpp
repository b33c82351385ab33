#include "geometry/transform.h"

namespace irranim::detail {

Box Transform::box(const Box& local) const {
    const auto absolute = [](const Vec3& v) { return Vec3(std::abs(v.X), std::abs(v.Y), std::abs(v.Z)); };
    const Vec3 half = (local.high - local.low) * 0.5;
    const Vec3 reach = absolute(x) * half.X + absolute(y) * half.Y + absolute(z) * half.Z;
    const Vec3 centre = point(local.centre());
    return {centre - reach, centre + reach};
}

std::optional<Transform> Transform::inverse() const {
    const Vec3 row0 = cross(y, z);
    const Vec3 row1 = cross(z, x);
    const Vec3 row2 = cross(x, y);
    const double determinant = dot(x, row0);
    if (!(square(determinant) > 1e-18 * dot(x, x) * dot(y, y) * dot(z, z)) || !isFinite()) {
        return std::nullopt;
    }
    Transform result =
        Transform{{row0.X, row1.X, row2.X}, {row0.Y, row1.Y, row2.Y}, {row0.Z, row1.Z, row2.Z}, {}} * (1 / determinant);
    result.origin = -result.direction(origin);
    return result;
}

double Transform::maxStretch() const {
    // Gershgorin's bound on the largest eigenvalue of the Gram matrix: exact for axes at right angles.
    const double xy = std::abs(dot(x, y));
    const double yz = std::abs(dot(y, z));
    const double zx = std::abs(dot(z, x));
    return std::sqrt(std::max({dot(x, x) + xy + zx, dot(y, y) + xy + yz, dot(z, z) + yz + zx}));
}

} // namespace irranim::detail
