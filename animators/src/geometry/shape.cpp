#include "geometry/shape.h"

#include "geometry/sweep.h"

#include <array>

namespace irranim::detail {
namespace {

/// The normal on the side that `height` is on; the upper side for a point in the face.
Vec3 sideOf(const Shape& shape, double height) {
    return shape.normal * std::copysign(1.0, height != 0 ? height : shape.normal.Y);
}

/// The nearest of the pairs of points offered to it, one on an edge and one on the other thing.
class NearestEdge {
public:
    void offer(const Vec3& start, const Vec3& edge, double share, const Vec3& other) {
        const Vec3 point = start + edge * share;
        const Vec3 gap = other - point;
        if (dot(gap, gap) < result_.distance) {
            result_ = {dot(gap, gap), point, gap, edge, share > 0 && share < 1 ? Feature::Edge : Feature::Corner};
        }
    }

    void offerPoint(const Vec3& start, const Vec3& end, const Vec3& point) {
        const Vec3 edge = end - start;
        offer(start, edge, shareNearest(start, edge, point), point);
    }

    void offerUpright(const Vec3& start, const Vec3& end, const Vec3& low, double rise) {
        // Nearest on the map first; if that is above or below the segment, nearest to that end.
        const Vec3 edge = end - start;
        const double share = shareNearest(level(start), level(edge), level(low));
        const double height = start.Y + edge.Y * share;
        const Vec3 onSegment(low.X, std::clamp(height, low.Y, low.Y + rise), low.Z);
        offer(start, edge, onSegment.Y == height ? share : shareNearest(start, edge, onSegment), onSegment);
    }

    /// `fallback` is the normal if the two touch.
    Separation finish(const Vec3& fallback) {
        result_.distance = std::sqrt(result_.distance);
        result_.normal = result_.distance > 0 ? result_.normal * (1 / result_.distance) : fallback;
        return result_;
    }

private:
    static double shareNearest(const Vec3& start, const Vec3& edge, const Vec3& point) {
        return std::min(std::max(0.0, dot(point - start, edge) / std::max(dot(edge, edge), 1e-300)), 1.0);
    }

    Separation result_;
};

Separation fromCapsule(const Shape& capsule, const Vec3& low, double rise) {
    NearestEdge nearest;
    nearest.offerUpright(capsule.a, capsule.b, low, rise);
    Separation result = nearest.finish({1, 0, 0});
    result.distance -= capsule.radius;
    result.point += result.normal * capsule.radius;
    return result;
}

std::optional<RayHit> castAtCapsule(const Shape& capsule, const Vec3& from, const Vec3& delta, double limit) {
    const auto measure = [&](const Vec3& point) { return capsule.separation(point); };
    const Separation start = measure(from);
    if (start.distance < 0) {
        return std::nullopt;
    }
    const auto touch = firstTouch(measure, start, {from, delta, {}}, 0, limit, 1e-7 * capsule.radius);
    return touch ? std::optional(RayHit{touch->time, touch->separation.normal}) : std::nullopt;
}

} // namespace

Box Shape::bounds() const {
    if (kind == Kind::Plane) {
        return Box::everywhere();
    }
    Box box = Box::around(a, b, radius);
    box.add(c);
    return box;
}

Separation Shape::separation(const Vec3& point) const {
    if (kind == Kind::Capsule) {
        return fromCapsule(*this, point, 0);
    }
    const double height = dot(normal, point - a);
    const unsigned outside = edgesFacing(point);
    if (outside == 0) {
        return {std::abs(height), point - normal * height, sideOf(*this, height), {}, Feature::Face};
    }
    NearestEdge nearest;
    if (outside & 1U) {
        nearest.offerPoint(a, b, point);
    }
    if (outside & 2U) {
        nearest.offerPoint(b, c, point);
    }
    if (outside & 4U) {
        nearest.offerPoint(c, a, point);
    }
    return nearest.finish(sideOf(*this, height));
}

Separation Shape::separation(const Vec3& low, double rise) const {
    if (kind == Kind::Capsule) {
        return fromCapsule(*this, low, rise);
    }
    const double lowHeight = dot(normal, low - a);
    const double highHeight = lowHeight + normal.Y * rise;
    const Vec3 side = sideOf(*this, lowHeight + highHeight);
    const Vec3 nearEnd = side.Y >= 0 ? low : low + upward(rise);
    const double distance = dot(side, nearEnd - a);
    const Vec3 inPlane = lowHeight * highHeight < 0 ? low + upward(-lowHeight / normal.Y) : nearEnd - side * distance;
    if (edgesFacing(inPlane) == 0) {
        return {distance, inPlane, side, {}, Feature::Face};
    }
    NearestEdge nearest;
    nearest.offerUpright(a, b, low, rise);
    nearest.offerUpright(b, c, low, rise);
    nearest.offerUpright(c, a, low, rise);
    Separation result = nearest.finish(side);
    if (lowHeight * highHeight < 0) {
        // The segment crosses the plane beside the triangle, but one of its ends may still hang over the face.
        for (const Vec3& end : {low, low + upward(rise)}) {
            const Separation fromEnd = separation(end);
            result = fromEnd.distance < result.distance ? fromEnd : result;
        }
    }
    return result;
}

std::optional<RayHit> Shape::castRay(const Vec3& from, const Vec3& delta, double limit) const {
    if (kind == Kind::Capsule) {
        return castAtCapsule(*this, from, delta, limit);
    }
    const double rate = dot(normal, delta);
    const double fraction = dot(normal, a - from) / rate;
    if (!(fraction >= -1e-9 && fraction <= limit + 1e-9)) {
        return std::nullopt;
    }
    // Cracks at T-junctions are as wide as the corners' rounding.
    const Vec3 point = from + delta * fraction;
    if (edgesFacing(point) != 0 &&
        separation(point).distance > floatNoise * std::max({maxAbs(a), maxAbs(b), maxAbs(c)})) {
        return std::nullopt;
    }
    return RayHit{std::clamp(fraction, 0.0, limit), normal * std::copysign(1.0, -rate)};
}

} // namespace irranim::detail
