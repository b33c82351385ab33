#include "motion/capsule_space.h"

namespace irranim::detail {

ObstacleCache::ObstacleCache() {
    entries_.reserve(32);
}

CapsuleSpace::CapsuleSpace(ObstacleCache& cache, const Surroundings& surroundings, const CapsuleSize& capsule,
                           double slack, const Vec3& margin, std::optional<double> ago)
    : size(capsule), slack(slack), cache_(cache), surroundings_(surroundings), margin_(margin), ago_(ago) {
    cache_.entries_.erase(cache_.entries_.begin() + static_cast<std::ptrdiff_t>(cache_.stillCount_),
                          cache_.entries_.end());
    if (!cache_.region_.isEmpty()) {
        collect(Search::Among::Moving);
    }
}

void CapsuleSpace::cover(const Box& box) {
    Box& region = cache_.region_;
    if (region.contains(box)) {
        return;
    }
    region = {box.low - margin_, box.high + margin_};
    cache_.entries_.clear();
    collect(Search::Among::Still);
    cache_.stillCount_ = cache_.entries_.size();
    collect(Search::Among::Moving);
}

void CapsuleSpace::collect(Search::Among among) {
    const Box& region = cache_.region_;
    if (among == Search::Among::Moving && !(ago_ && surroundings_.hasMovement(region))) {
        return;
    }
    const Vec3 centre = region.centre();
    const Vec3 half = region.high - centre;
    const FloatBox wanted = FloatBox::covering(region);
    surroundings_.search(
        {centre - upward(half.Y), centre + upward(half.Y), length(level(half)), among, ago_.value_or(0)},
        [&](const Obstacle& obstacle) {
            const FloatBox box = FloatBox::covering(obstacle.shape.bounds());
            if (box.overlaps(wanted)) {
                cache_.entries_.push_back({box, obstacle.shape, obstacle.solid});
            }
            return 1.0;
        });
}

std::optional<CapsuleSpace::Blocker> CapsuleSpace::sweep(const Vec3& feet, const Vec3& move) {
    const Box bounds = size.bounds(feet, move, 0);
    cover(bounds);
    const FloatBox swept = FloatBox::covering(bounds);
    const double halfRise = 0.5 * size.height - size.radius;
    const Vec3 middle = feet + upward(0.5 * size.height);

    const ObstacleCache::Entry* first = nullptr;
    Touch earliest{1, {}};
    for (const auto& entry : cache_.entries_) {
        if (!entry.box.overlaps(swept)) {
            continue;
        }
        // The triangle's plane alone rules out most: the capsule stays clear of it, or gets no nearer.
        const Vec3& normal = entry.shape.normal;
        const double offset = dot(normal, middle - entry.shape.a);
        const double clearance = std::abs(offset) - std::abs(normal.Y) * halfRise - size.radius;
        const double closing = std::max(-std::copysign(1.0, offset) * dot(normal, move), 0.0);
        if (clearance - closing > std::min(-slack, std::max(clearance, -3 * slack) - 1e-6 * slack) ||
            clearance > closing * earliest.time + slack) {
            continue;
        }
        const auto touch = size.sweep(entry.shape, feet, move, slack);
        // At a seam, the face speaks for its neighbour's edge.
        if (touch && (!first || touch->time < earliest.time ||
                      (touch->time == earliest.time && touch->separation.distance < earliest.separation.distance))) {
            earliest = *touch;
            first = &entry;
        }
    }
    return first ? std::optional(Blocker{earliest, first->shape, first->solid}) : std::nullopt;
}

std::optional<CapsuleSpace::Floor> CapsuleSpace::floorBelow(const Vec3& from, double depth) {
    const Box bounds = Box::around(from, from - upward(depth), 0);
    cover(bounds);
    const FloatBox column = FloatBox::covering(bounds);
    std::optional<Floor> floor;
    double limit = 1;
    for (const auto& entry : cache_.entries_) {
        if (entry.box.overlaps(column)) {
            if (const auto hit = entry.shape.castRay(from, upward(-depth), limit)) {
                limit = hit->fraction;
                floor = Floor{from.Y - depth * limit, hit->normal};
            }
        }
    }
    return floor;
}

void CapsuleSpace::forEachTouching(const Vec3& feet, FunctionRef<void(const Separation&)> visit) {
    const Box bounds = size.bounds(feet, {}, slack);
    cover(bounds);
    const FloatBox around = FloatBox::covering(bounds);
    for (const auto& entry : cache_.entries_) {
        if (entry.box.overlaps(around)) {
            const Separation separation = size.separation(entry.shape, feet);
            if (separation.distance < size.radius + slack) {
                visit(separation);
            }
        }
    }
}

} // namespace irranim::detail
