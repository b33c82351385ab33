#include "motion/walker/ground.h"

#include "motion/tread.h"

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
Ground::Ground(const Caster& world, const GaitSettings& gait, double speed, bool onMesh)
    : world_(world), gait_(gait),
      reach_((onMesh ? 1.1 : 1.001) *
             std::max({static_cast<double>(gait.stepHeight), 0.25 * gait.radius, speed / 120})),
      onMesh_(onMesh) {}

std::optional<Caster::Hit> Ground::cast(const Vec3& from, double rise) const {
    return world_.castRay(from, from + upward(rise));
}

std::optional<Caster::Hit> Ground::floorAt(const Vec3& place) const {
    return cast(place + upward(reach_), -2 * reach_);
}

std::optional<Caster::Hit> Ground::nearFloor(const Vec3& place) const {
    if (auto floor = floorAt(place)) {
        return floor;
    }
    // Between planks, one of these two spans lands on both.
    for (const double span : {0.2 * gait_.radius, 0.53 * gait_.radius}) {
        for (const Vec3& side : {Vec3(span, 0, 0), Vec3(0, 0, span)}) {
            auto one = floorAt(place + side);
            if (const auto other = one ? floorAt(place - side) : std::nullopt) {
                one->point = mix(one->point, other->point, 0.5);
                return one;
            }
        }
    }
    return std::nullopt;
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

std::optional<Ground::Drift> Ground::driftAt(const Vec3& place, const Surroundings& surroundings) const {
    if (!surroundings.world) {
        return Drift();
    }
    if (!surroundings.hasMovement(Box::around(place, place, reach_))) {
        return std::nullopt;
    }
    const double seconds = surroundings.world->frameSeconds();
    const Vec3 from = place + upward(0.1 * reach_);
    const Vec3 down = upward(-0.2 * reach_);
    Drift drift;
    surroundings.search(
        {from, from + down, 0, Search::Among::Moving, {seconds, seconds}, true}, [&](const Obstacle& obstacle) {
            // Not the underside of a door that has shut on it.
            if (!obstacle.part->isCapsule() && obstacle.shape.castRay(from, down, 1) &&
                !(obstacle.part->mesh && world_.meetsABack(from, from + down) &&
                  world_.meetsABack(from, from + upward(farReach * reach_)))) {
                drift = {obstacle.velocityAt(place) * seconds, obstacle.motion->spin.Y * seconds / radiansPerDegree};
            }
            return 1.0;
        });
    return drift;
}

double Ground::heightNear(const Vec3& place) const {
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
    const double span = std::min<double>(gait_.radius, stride());
    const auto slope = [&](const Vec3& step) {
        const auto ahead = heightOf(nearFloor(place + step));
        const auto behind = heightOf(nearFloor(place - step));
        return (ahead.value_or(place.Y) - behind.value_or(place.Y)) / (ahead && behind ? 2 * span : span);
    };
    return unit({-slope({span, 0, 0}), 1, -slope({0, 0, span})});
}

double Ground::gradientAt(const Vec3& place, const Vec3& direction) const {
    const auto floor = nearFloor(place);
    return floor && floor->normal.Y > 1e-3 ? -dot(level(floor->normal), direction) / floor->normal.Y : 0;
}

std::optional<Caster::Hit> Ground::uprightWall(const Vec3& from, const Vec3& move) const {
    const Vec3 middle = from + upward(std::max(0.6 * gait_.height, reach_ + gait_.radius));
    const auto hit = world_.castCapsule(middle, middle + move, gait_.radius, 0, Caster::Among::Walls);
    return hit && std::abs(hit->normal.Y) < 0.5 ? hit : std::nullopt;
}

bool Ground::isWalkable(const Caster::Hit& floor) const {
    return floor.normal.Y > 0.999 || floor.normal.Y >= std::cos(gait_.maxSlope * radiansPerDegree) - 1e-5;
}

/// Only where that is no higher than a step, like a bevelled kerb, or down from where it has been put.
bool Ground::mayCrossSteep(const Vec3& from, const Vec3& to) const {
    if (const auto here = nearFloor(from); here && !isWalkable(*here) && to.Y < from.Y) {
        return true;
    }
    constexpr int looks = 4;
    const Vec3 onward = unit(level(to - from)) * (reach_ / looks);
    for (int look = 1; look <= looks; ++look) {
        if (const auto floor = nearFloor(atHeight(to, from.Y) + onward * look);
            floor && isWalkable(*floor) &&
            !world_.castRay(from + upward(reach_), floor->point + upward(0.1 * reach_))) {
            return true;
        }
    }
    return false;
}

std::optional<double> Ground::stepAt(const Caster::Hit& contact) const {
    const Vec3 inward = -unit(level(contact.normal));
    const Vec3 beside = inward * (0.02 * gait_.radius);
    const auto top = contact.normal.Y > -0.01 ? floorAt(contact.point + beside) : std::nullopt;
    if (!top || top->point.Y < contact.point.Y - 0.02 * gait_.radius) {
        return std::nullopt;
    }
    const Vec3 before = atHeight(contact.point - beside, top->point.Y);
    const auto below = cast(before + upward(0.02 * gait_.radius), -reach_ - 0.02 * gait_.radius);
    const auto [from, to] = wayOverTread(before + beside, inward, gait_.radius, gait_.maxSlope);
    const bool isOnTread = below && std::abs(below->point.Y - before.Y) < 1e-3 * gait_.radius;
    return isOnTread || (below && !world_.castRay(from, to)) ? heightOf(top) : std::nullopt;
}

double Ground::clearShare(const Vec3& from, const Vec3& to, bool onGround) const {
    const auto floor = nearFloor(atHeight(to, from.Y));
    const Vec3 end = atHeight(to, floor ? floor->point.Y : from.Y);
    if (floor ? !onMesh_ && !isWalkable(*floor) && !mayCrossSteep(from, end) : onGround) {
        return 0;
    }
    // The body's lower end is a step above its feet, and goes over each higher step of stairs that it meets.
    constexpr int maxStairs = 4;
    const double radius = gait_.radius;
    double low = std::clamp(gait_.height - 2 * radius, 0.01 * radius, reach_) + radius;
    for (int stairs = 0;; ++stairs) {
        const double rise = std::max(gait_.height - radius - low, 0.0);
        const auto contact = world_.castCapsule(from + upward(low), end + upward(low), radius, rise,
                                                onMesh_ ? Caster::Among::Unsettled : Caster::Among::All);
        const auto step = contact && stairs < maxStairs ? stepAt(*contact) : std::nullopt;
        if (!contact) {
            return 1;
        }
        if (!step) { // On a step it would stand higher than it was cast, with its head in what it met.
            const Vec3 stop = mix(from, end, contact->fraction);
            return heightNear(stop) > stop.Y + 0.01 * radius ? 0 : contact->fraction;
        }
        low = std::max(*step - std::min(from.Y, end.Y) + 1.01 * radius, low + 0.1 * radius);
    }
}

} // namespace irranim::detail
