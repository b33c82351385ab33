#pragma once

#include <matrix4.h>
#include <triangle3d.h>
#include <vector3d.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace irranim::detail {

/// Motion is worked out in double precision and rounded to the engine's floats only for display.
using Vec3 = irr::core::vector3d<double>;
using Vec3f = irr::core::vector3df;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = 3.14159265358979323846;
inline constexpr double radiansPerDegree = pi / 180;
/// The relative error that a few operations on floats can leave in a coordinate.
inline constexpr double floatNoise = 4e-7;

inline Vec3 widen(const Vec3f& v) {
    return {v.X, v.Y, v.Z};
}
inline Vec3f narrow(const Vec3& v) {
    return {static_cast<float>(v.X), static_cast<float>(v.Y), static_cast<float>(v.Z)};
}

inline double dot(const Vec3& a, const Vec3& b) {
    return a.dotProduct(b);
}
inline Vec3 cross(const Vec3& a, const Vec3& b) {
    return a.crossProduct(b);
}
inline double square(double x) {
    return x * x;
}
inline double length(const Vec3& v) {
    return std::sqrt(dot(v, v));
}
inline double maxAbs(const Vec3& v) {
    return std::max(std::max(std::abs(v.X), std::abs(v.Y)), std::abs(v.Z));
}
inline Vec3 upward(double distance) {
    return {0, distance, 0};
}
/// The part on the map.
inline Vec3 level(const Vec3& v) {
    return {v.X, 0, v.Z};
}
/// The part at right angles to a unit vector.
inline Vec3 across(const Vec3& v, const Vec3& axis) {
    return v - axis * dot(v, axis);
}
template <class T> T mix(const T& from, const T& to, double share) {
    return from + (to - from) * share;
}

/// Exact, unlike the engine's ==, whose fixed tolerance would hide motion in small scenes.
template <class T> bool same(const irr::core::vector3d<T>& a, const irr::core::vector3d<T>& b) {
    return a.X == b.X && a.Y == b.Y && a.Z == b.Z;
}
/// Bit for bit, which is quicker than comparing floats.
template <class Floats, class Others> bool sameBits(const Floats& a, const Others& b) {
    static_assert(sizeof a == sizeof b);
    return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof a) == 0;
}
template <class T> bool isZero(const irr::core::vector3d<T>& v) {
    return v.X == 0 && v.Y == 0 && v.Z == 0;
}
inline bool isFinite(const Vec3& v) {
    return std::isfinite(v.X + v.Y + v.Z);
}

/// Zero stays zero.
inline Vec3 unit(const Vec3& v) {
    const double size = length(v);
    return size > 0 ? v * (1 / size) : Vec3();
}

inline Vec3 limitLength(const Vec3& v, double most) {
    const double squared = dot(v, v);
    return squared > most * most ? v * (most / std::sqrt(squared)) : v;
}

/// Any unit vector at right angles to this one.
inline Vec3 perpendicular(const Vec3& axis) {
    return unit(cross(axis, std::abs(axis.Y) < 0.9 ? upward(1) : Vec3(1, 0, 0)));
}

struct Box {
    Vec3 low{infinity, infinity, infinity};
    Vec3 high{-infinity, -infinity, -infinity};

    static Box around(const Vec3& a, const Vec3& b, double margin) {
        Box box{a, a};
        box.add(b);
        return box.grown(margin);
    }
    static Box everywhere() { return {Vec3(-infinity), Vec3(infinity)}; }

    void add(const Vec3& point) { add(Box{point, point}); }
    void add(const Box& other) {
        low = {std::min(low.X, other.low.X), std::min(low.Y, other.low.Y), std::min(low.Z, other.low.Z)};
        high = {std::max(high.X, other.high.X), std::max(high.Y, other.high.Y), std::max(high.Z, other.high.Z)};
    }
    [[nodiscard]] Box grown(double margin) const { return {low - Vec3(margin), high + Vec3(margin)}; }
    [[nodiscard]] bool isEmpty() const { return low.X > high.X; }
    [[nodiscard]] Vec3 centre() const { return (low + high) * 0.5; }
    [[nodiscard]] bool contains(const Box& other) const {
        return low.X <= other.low.X && high.X >= other.high.X && low.Y <= other.low.Y && high.Y >= other.high.Y &&
               low.Z <= other.low.Z && high.Z >= other.high.Z;
    }
    [[nodiscard]] bool overlaps(const Box& other) const {
        return low.X <= other.high.X && high.X >= other.low.X && low.Y <= other.high.Y && high.Y >= other.low.Y &&
               low.Z <= other.high.Z && high.Z >= other.low.Z;
    }
};

} // namespace irranim::detail
