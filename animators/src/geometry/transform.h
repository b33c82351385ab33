#pragma once

#include "geometry/vector.h"

#include <optional>

namespace irranim::detail {

/// An affine map, as the images of the three axes and of the origin.
struct Transform {
    Vec3 x{1, 0, 0};
    Vec3 y{0, 1, 0};
    Vec3 z{0, 0, 1};
    Vec3 origin;

    static Transform from(const irr::core::matrix4& m) {
        return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    }

    static Transform translation(const Vec3& origin) { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, origin}; }

    [[nodiscard]] Vec3 direction(const Vec3& v) const { return x * v.X + y * v.Y + z * v.Z; }
    [[nodiscard]] Vec3 point(const Vec3& v) const { return direction(v) + origin; }
    [[nodiscard]] Box box(const Box& local) const;
    [[nodiscard]] Transform linear() const { return {x, y, z, {}}; }
    [[nodiscard]] bool hasSameAxes(const Transform& other) const {
        return same(x, other.x) && same(y, other.y) && same(z, other.z);
    }
    [[nodiscard]] bool isFinite() const { return detail::isFinite(x + y + z + origin); }
    [[nodiscard]] bool isMirrored() const { return dot(x, cross(y, z)) < 0; }
    /// Nothing if it flattens space.
    [[nodiscard]] std::optional<Transform> inverse() const;
    /// No length grows by more than this factor.
    [[nodiscard]] double maxStretch() const;

    /// Applies `inner` first.
    Transform operator*(const Transform& inner) const {
        return {direction(inner.x), direction(inner.y), direction(inner.z), point(inner.origin)};
    }
    Transform operator*(double factor) const { return {x * factor, y * factor, z * factor, origin * factor}; }
    Transform operator+(const Transform& b) const { return {x + b.x, y + b.y, z + b.z, origin + b.origin}; }
    Transform operator-(const Transform& b) const { return {x - b.x, y - b.y, z - b.z, origin - b.origin}; }
    bool operator==(const Transform& other) const { return same(origin, other.origin) && hasSameAxes(other); }
};

} // namespace irranim::detail
