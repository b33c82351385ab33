#include "motion/body/capsule_space.h"

namespace irranim::detail {

ObstacleCache::ObstacleCache() {
    entries_.reserve(32);
}

CapsuleSpace::CapsuleSpace(ObstacleCache& cache, const Surroundings& surroundings, const CapsuleSize& capsule,
                           double slack, const Vec3& margin, std::optional<double> ago, const Obstacles* others)
    : size(capsule), slack(slack), cache_(cache), surroundings_(surroundings), margin_(margin), ago_(ago),
      others_(others) {
    cache_.entries_.erase(cache_.entries_.begin() + static_cast<std::ptrdiff_t>(cache_.stillCount_),
                          cache_.entries_.end());
    if (!cache_.region_.isEmpty()) {
        collectMoving();
    }
}

void CapsuleSpace::cover(const Box& box) {
    Box& region = cache_.region_;
    if (region.contains(box)) {
        return;
    }
    region = {box.low - margin_, box.high + margin_};
    surroundings_.keepWatchOn(region);
    cache_.entries_.clear();
    collect(Search::Among::Still);
    cache_.stillCount_ = cache_.entries_.size();
    collectMoving();
}

void CapsuleSpace::collectMoving() {
    if (ago_ && surroundings_.hasMovement(cache_.region_)) {
        collect(Search::Among::Moving);
    }
    for (std::size_t i = 0; others_ && i < others_->size(); ++i) {
        const Obstacle& other = (*others_)[i];
        cache_.entries_.push_back({FloatBox::covering(other.shape.bounds()), other.shape, other.part});
    }
}

void CapsuleSpace::collect(Search::Among among) {
    const Box& region = cache_.region_;
    const Vec3 centre = region.centre();
    const Vec3 half = region.high - centre;
    const FloatBox wanted = FloatBox::covering(region);
    surroundings_.search(
        {centre - upward(half.Y), centre + upward(half.Y), length(level(half)), among, {ago_.value_or(0)}},
        [&](const Obstacle& obstacle) {
            const FloatBox box = FloatBox::covering(obstacle.shape.bounds());
            if (box.overlaps(wanted)) {
                cache_.entries_.push_back({box, obstacle.shape, obstacle.part});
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
    const auto tryEdges = [&](const ObstacleCache::Entry& entry, double planeTime) {
        // At a seam, the face speaks for its neighbour's edge.
        if (!first || planeTime < earliest.time - 1e-9) {
            if (const auto touch = size.sweep(entry.shape, feet, move, slack);
                touch && (!first || touch->time < earliest.time)) {
                earliest = *touch;
                first = &entry;
            }
        }
    };
    // Faces first: they are quick, and spare most of the edges.
    std::array<std::pair<const ObstacleCache::Entry*, double>, 16> beside;
    std::size_t besideCount = 0;
    for (const auto& entry : cache_.entries_) {
        if (!entry.box.overlaps(swept)) {
            continue;
        }
        const double offset = dot(entry.shape.normal, middle - entry.shape.a);
        const Vec3 side = entry.shape.normal * std::copysign(1.0, offset);
        const double clearance = std::abs(offset) - std::abs(side.Y) * halfRise - size.radius;
        const double closing = std::max(-dot(side, move), 0.0);
        if (clearance - closing > std::min(-slack, std::max(clearance, -3 * slack) - 1e-6 * slack)) {
            continue; // It stays clear of the plane, or gets no deeper.
        }
        const double time = clearance > 0 ? clearance / closing : 0;
        if (first && time >= earliest.time) {
            continue;
        }
        const double distance = size.radius + std::min(clearance, 0.0);
        const Vec3 point = middle + move * time - upward(side.Y < -1e-6 ? -halfRise : halfRise) - side * distance;
        if (clearance > -3 * slack && entry.shape.edgesFacing(point) == 0) {
            earliest = {time, {distance, point, side, {}, Feature::Face}};
            first = &entry;
            if (time == 0) {
                break;
            }
        } else if (besideCount < beside.size()) {
            beside[besideCount++] = {&entry, time};
        } else {
            tryEdges(entry, time);
        }
    }
    std::for_each(beside.begin(), beside.begin() + besideCount,
                  [&](const auto& other) { tryEdges(*other.first, other.second); });
    return first ? std::optional(Blocker{earliest, first->shape, first->part}) : std::nullopt;
}

std::optional<RayHit> CapsuleSpace::castRay(const Vec3& from, const Vec3& to) {
    const Box bounds = Box::around(from, to, 0);
    cover(bounds);
    const FloatBox around = FloatBox::covering(bounds);
    std::optional<RayHit> first;
    for (const auto& entry : cache_.entries_) {
        if (entry.box.overlaps(around)) {
            const auto hit = entry.shape.castRay(from, to - from, first ? first->fraction : 1);
            first = hit ? hit : first;
        }
    }
    return first;
}

std::optional<CapsuleSpace::Floor> CapsuleSpace::floorBelow(const Vec3& from, double depth) {
    const auto hit = castRay(from, from - upward(depth));
    return hit ? std::optional(Floor{from.Y - depth * hit->fraction, hit->normal}) : std::nullopt;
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
