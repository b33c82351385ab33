#pragma once

#include "geometry/vector.h"

#include <cstdint>
#include <optional>

namespace irranim::detail {

enum class Feature : std::uint8_t { Face, Edge, Corner };

/// The shortest way from a shape to something else.
struct Separation {
    double distance = infinity; ///< Negative inside a capsule, or where a segment pierces a face.
    Vec3 point;                 ///< On the shape.
    Vec3 normal;                ///< Unit length, away from the shape.
    Vec3 edge;                  ///< For Feature::Edge: along it, of any length.
    Feature feature = Feature::Face;
};

struct RayHit {
    double fraction;
    Vec3 normal;
};

/// A convex, two-sided obstacle.
struct Shape {
    enum class Kind : std::uint8_t { Triangle, Plane, Capsule };

    static Shape triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
        return {a, b, c, unit(cross(b - a, c - a)), 0, Kind::Triangle};
    }
    static Shape plane(const Vec3& point, const Vec3& normal) { return {point, point, point, normal, 0, Kind::Plane}; }
    /// Around the segment from `low` up by `rise`.
    static Shape capsule(const Vec3& low, double rise, double radius) {
        return {low, low + upward(rise), low, {}, radius, Kind::Capsule};
    }

    [[nodiscard]] Box bounds() const;
    [[nodiscard]] Separation separation(const Vec3& point) const;
    /// The same, or that from its plane, which is quicker and no further, if that is beyond `enough`.
    [[nodiscard]] Separation atLeast(const Vec3& point, double enough) const {
        const double height = dot(normal, point - a);
        if (std::abs(height) <= enough) {
            return separation(point);
        }
        return {std::abs(height), point - normal * height, normal * std::copysign(1.0, height), {}, Feature::Face};
    }
    /// Bit i is set if the point lies outside edge i, seen along the normal. Not for capsules.
    [[nodiscard]] unsigned edgesFacing(const Vec3& point) const {
        if (kind == Kind::Plane) {
            return 0;
        }
        const Vec3 toA = a - point;
        const Vec3 toB = b - point;
        const Vec3 toC = c - point;
        return (dot(cross(toA, toB), normal) < 0 ? 1U : 0U) | (dot(cross(toB, toC), normal) < 0 ? 2U : 0U) |
               (dot(cross(toC, toA), normal) < 0 ? 4U : 0U);
    }
    /// From the segment that goes straight up from `low` by `rise`.
    [[nodiscard]] Separation separation(const Vec3& low, double rise) const;
    /// Ends and outlines count, so no ray slips through a seam. A capsule is not hit from inside.
    [[nodiscard]] std::optional<RayHit> castRay(const Vec3& from, const Vec3& delta, double limit) const;

    Vec3 a, b, c;
    Vec3 normal;
    double radius = 0;
    Kind kind = Kind::Triangle;
};

} // namespace irranim::detail
