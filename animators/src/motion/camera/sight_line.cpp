#include "motion/camera/sight_line.h"

#include <array>

namespace irranim::detail {
namespace {

double shareOf(const std::optional<Caster::Hit>& hit) {
    return hit ? hit->fraction : 1;
}

} // namespace

double SightLine::visibleShare() const {
    const double first = shareOf(world_.castRay(from_, at(1)));
    if (first == 1) {
        return 1;
    }
    // Rays go past both sides of what was hit, a radius off it, but no more than 20 degrees off the line.
    const double spread = std::min(radius_ / std::max(first, 1e-9), 0.36 * length(way_));
    const Vec3 side = perpendicular(unit(way_));
    double visible = first;
    for (const Vec3& axis : {side, cross(side, unit(way_))}) {
        visible = std::max(visible, std::min(shareOf(world_.castRay(from_, at(1) + axis * spread)),
                                             shareOf(world_.castRay(from_, at(1) - axis * spread))));
    }
    return visible;
}

bool SightLine::isClearAt(double share, const Vec3& likely) const {
    const Vec3 place = at(share);
    if (world_.castRay(place + likely * (0.01 * radius_), place - likely * radius_)) {
        return false;
    }
    // A sphere that starts in a surface hits it if it moves deeper, as one of these four ways must.
    const double step = std::max(0.002 * radius_, 4 * floatNoise * maxAbs(place));
    const std::array<Vec3, 4> ways{{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
    return std::none_of(ways.begin(), ways.end(), [&](const Vec3& way) {
        return world_.castSphere(place, place + way * step, radius_).has_value();
    });
}

double SightLine::clearShare(double most) const {
    const auto brushed = world_.castSphere(from_, at(most), radius_);
    if (!brushed) {
        return most;
    }
    // What it has brushed on the way may be well in front of the camera, so it comes in from as far out as it can see.
    constexpr double maxSteps = 24;
    const double surelyClear = most * brushed->fraction;
    const double furthest = std::min(most, visibleShare());
    const double step = std::max(radius_ / length(way_), (furthest - surelyClear) / maxSteps);
    double blocked = furthest;
    for (int steps = 0; furthest - steps * step > surelyClear; ++steps) {
        const double share = furthest - steps * step;
        if (isClearAt(share, brushed->normal)) {
            return steps == 0 ? share
                              : mix(share, blocked, shareOf(world_.castSphere(at(share), at(blocked), radius_)));
        }
        blocked = share;
    }
    return surelyClear;
}

bool SightLine::meetsGround() const {
    // Just before the hit there is ground within a stair's height, which there is not before a wall.
    const auto hit = world_.castRay(from_, at(1));
    const Vec3 before = hit ? hit->point - unit(way_) * (0.1 * radius_) : Vec3();
    return hit && world_.castRay(before, before - upward(2.5 * radius_));
}

} // namespace irranim::detail
