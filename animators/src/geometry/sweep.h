#pragma once

#include "geometry/shape.h"

namespace irranim::detail {

/// Motion at constant acceleration.
struct Trajectory {
    Vec3 origin, velocity, acceleration;

    [[nodiscard]] Vec3 at(double time) const { return origin + (velocity + acceleration * (0.5 * time)) * time; }
    [[nodiscard]] Vec3 velocityAt(double time) const { return velocity + acceleration * time; }
    /// The most by which a stretch of so many seconds strays from its chord, along any axis.
    [[nodiscard]] double sagOver(double seconds) const { return maxAbs(acceleration) * square(seconds) / 8; }
};

/// When a gap of at least 0 that changes at `rate` and `acceleration` first closes; infinity for never.
inline double timeToClose(double gap, double rate, double acceleration) {
    const double discriminant = rate * rate - 2 * acceleration * gap;
    if (discriminant < 0) {
        return infinity;
    }
    if (rate < 0) {
        return 2 * gap / (std::sqrt(discriminant) - rate);
    }
    return acceleration < 0 ? (rate + std::sqrt(discriminant)) / -acceleration : infinity;
}

/// Whether the path comes within `distance` of the plane of a separation by `limit`, found without a square root.
inline bool mayTouch(const Separation& start, const Trajectory& path, double distance, double limit) {
    const double gap = start.distance - distance;
    const double rate = dot(start.normal, path.velocity);
    const double acceleration = dot(start.normal, path.acceleration);
    const bool dips = rate < 0 && rate + acceleration * limit > 0 && rate * rate >= 2 * acceleration * gap;
    return dips || std::min(gap, gap + (rate + 0.5 * acceleration * limit) * limit) <= 1e-6 * distance;
}

struct Touch {
    double time = 0;
    Separation separation;
};

/// Moves `touch` along the path until the shape is within `precision` of `distance`; false if not by `limit`.
/// A convex shape lies wholly behind the plane at its nearest point, so going on to that plane skips
/// nothing. That is exact at once for a face, and converges quadratically at edges and corners.
template <class Measure>
bool closeIn(const Measure& measure, const Trajectory& path, double distance, double limit, double precision,
             Touch& touch) {
    for (int step = 0; step < 64 && touch.separation.distance > distance + precision; ++step) {
        const Vec3& normal = touch.separation.normal;
        touch.time += timeToClose(touch.separation.distance - distance, dot(normal, path.velocityAt(touch.time)),
                                  dot(normal, path.acceleration));
        if (!(touch.time <= limit)) {
            return false;
        }
        touch.separation = measure(path.at(touch.time));
    }
    return true;
}

/// The first time that the path comes within `radius` of a shape while moving into it.
/// measure(position) gives the Separation from that shape, and `start` is that, or a bound on it, at time 0.
template <class Measure>
std::optional<Touch> firstTouch(const Measure& measure, const Separation& start, const Trajectory& path, double radius,
                                double limit, double precision) {
    Touch touch{0, start};
    if (!closeIn(measure, path, radius, limit, precision, touch) ||
        dot(touch.separation.normal, path.velocity) >= -1e-7 * maxAbs(path.velocity)) {
        return std::nullopt;
    }
    return touch;
}

/// How far a body may graze or sink into a surface unnoticed: more than the rounding between two
/// triangles that are meant to be flush, so that seams are never felt.
inline double slackFor(double radius, const Vec3& position) {
    return std::min(1e-4 * radius + floatNoise * maxAbs(position), 0.02 * radius);
}

/// As firstTouch, but only if the path would go on to sink in by `slack`. A body that already touches
/// and approaches gets time 0 if `atOnce` allows; otherwise it is let sink a little, which ensures progress.
template <class Measure>
std::optional<Touch> firstBlock(const Measure& measure, const Separation& atStart, const Trajectory& path,
                                double radius, double slack, double limit, bool atOnce) {
    const Touch start{0, atStart};
    const double depthLimit = std::min(radius - slack, start.separation.distance - 0.01 * slack);
    Touch deep = start;
    if (!closeIn(measure, path, depthLimit, limit, 1e-3 * slack, deep)) {
        return std::nullopt;
    }
    // A body that hops from within the slack lands at the depth that it left: sinking would feed it energy.
    const double level = std::min(radius, start.separation.distance);
    const double precision = 1e-5 * slack;
    const Vec3& normal = deep.separation.normal;
    const double earlier =
        deep.time - timeToClose(std::max(level - deep.separation.distance, 0.0),
                                dot(normal, path.velocityAt(deep.time)), -dot(normal, path.acceleration));
    Touch touch = earlier > 0 ? Touch{earlier, measure(path.at(earlier))} : start;
    if (!closeIn(measure, path, level, deep.time, precision, touch)) {
        return deep;
    }
    const bool approaches = dot(touch.separation.normal, path.velocityAt(touch.time)) < 0;
    const bool startsTouching = start.separation.distance <= radius + precision &&
                                maxAbs(path.at(touch.time) - path.origin) < precision &&
                                dot(start.separation.normal, path.velocity) <= 0;
    return approaches && (atOnce || !startsTouching) ? touch : deep;
}

} // namespace irranim::detail
