#include "motion/walker/ground.h"

namespace irranim::detail {
namespace {

/// In step heights: how far off a floor can be and still be found.
constexpr double farReach = 1e5;

Vec3 atHeight(const Vec3& place, double height) {
    return {place.X, height, place.Z};
}

std::optional<double> heightOf(const std::optional<Caster::Hit>& hit) {
    return hit ? std::optional<double>(hit->point.Y) : std::nullopt;
}

} // namespace

// The reach grows with the speed, which bounds the casts that a second of walking takes.
Ground::Ground(const Caster& world, const GaitSettings& gait, double speed)
    : world_(world), reach_(1.001 * std::max({static_cast<double>(gait.stepHeight), 0.25 * gait.radius, speed / 120})),
      radius_(gait.radius) {}

std::optional<Caster::Hit> Ground::cast(const Vec3& from, double rise) const {
    return world_.castRay(from, from + upward(rise));
}

std::optional<Caster::Hit> Ground::nearFloor(const Vec3& place) const {
    return cast(place + upward(reach_), -2 * reach_);
}

std::optional<double> Ground::heightAt(const Vec3& place) const {
    if (const auto floor = nearFloor(place)) {
        return floor->point.Y;
    }
    const auto below = cast(place, -farReach * reach_);
    return heightOf(below ? below : cast(place, farReach * reach_));
}

std::optional<double> Ground::heightAfter(const Vec3& from, const Vec3& to) const {
    const Vec3 place = atHeight(to, from.Y);
    if (const auto floor = nearFloor(place)) {
        return floor->point.Y;
    }
    // It may have walked into a hill too steep for its reach, rather than off an edge.
    const Vec3 head = place + upward(reach_);
    const auto slope = world_.castRay(from + upward(reach_), head);
    const auto above = slope && slope->normal.Y > 0.02 ? cast(head, 100 * reach_) : std::nullopt;
    return heightOf(above ? above : cast(place, -farReach * reach_));
}

double Ground::heightAfterMoving(Vec3 place, const Surroundings& surroundings) const {
    if (surroundings.world) {
        if (!surroundings.hasMovement(Box::around(place, place, reach_))) {
            return place.Y;
        }
        const double seconds = surroundings.world->frameSeconds();
        const Vec3 from = place + upward(0.1 * reach_);
        const Vec3 down = upward(-0.2 * reach_);
        double rise = 0;
        surroundings.search(
            {from, from + down, 0, Search::Among::Moving, {seconds, seconds}, true}, [&](const Obstacle& obstacle) {
                rise = obstacle.shape.castRay(from, down, 1) ? obstacle.velocityAt(place).Y * seconds : rise;
                return 1.0;
            });
        place.Y += rise;
    }
    return heightOf(nearFloor(place)).value_or(place.Y);
}

double Ground::heightAtEdge(const Vec3& from, const Vec3& to) const {
    Vec3 inside = from;
    Vec3 outside = to;
    for (int halving = 0; halving < 12; ++halving) {
        const Vec3 middle = atHeight(mix(inside, outside, 0.5), inside.Y);
        if (const auto floor = nearFloor(middle)) {
            inside = atHeight(middle, floor->point.Y);
        } else {
            outside = middle;
        }
    }
    return inside.Y;
}

Vec3 Ground::normalAt(const Vec3& place) const {
    const double span = std::min(radius_, stride());
    const auto slope = [&](const Vec3& step) {
        const auto ahead = heightOf(nearFloor(place + step));
        const auto behind = heightOf(nearFloor(place - step));
        return (ahead.value_or(place.Y) - behind.value_or(place.Y)) / (ahead && behind ? 2 * span : span);
    };
    return unit({-slope({span, 0, 0}), 1, -slope({0, 0, span})});
}

double Ground::clearShare(const Vec3& from, const Vec3& to) const {
    const auto floor = nearFloor(atHeight(to, from.Y));
    if (!floor) {
        return 0;
    }
    const Vec3 lift = upward(reach_ + radius_);
    const Vec3 end = atHeight(to, floor->point.Y);
    const auto wall = world_.castSphere(from + lift, end + lift, radius_);
    return wall ? wall->fraction : 1;
}

} // namespace irranim::detail
