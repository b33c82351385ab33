#include "navigation/reachability.h"

#include <algorithm>

namespace irranim::detail::nav {
namespace {

/// Cells by which the mesh may favour one side of a thing over another that is really as near.
constexpr double tieBetweenSides = 1.25;

double distanceTo(const Box& box, const Vec3& place) {
    return detail::length(place - Vec3(std::clamp(place.X, box.low.X, box.high.X),
                                       std::clamp(place.Y, box.low.Y, box.high.Y),
                                       std::clamp(place.Z, box.low.Z, box.high.Z)));
}

/// Union-find, with path halving.
Patch* islandOf(Patch* patch) {
    while (patch->joined != patch) {
        patch = patch->joined = patch->joined->joined;
    }
    return patch;
}

} // namespace

const std::vector<Patch*>& Reachability::neighboursOf(Patch& patch, Way way) {
    if (patch.neighbours[way]) {
        return *patch.neighbours[way];
    }
    std::vector<Patch*> found;
    const auto add = [&](const Polygon* polygon) {
        if (polygon && std::find(found.begin(), found.end(), polygon->patch) == found.end()) {
            found.push_back(polygon->patch);
        }
    };
    for (const Polygon* polygon : patch.polygons) {
        for (std::size_t i = 0; i < polygon->count; ++i) {
            if (!polygon->edges[i].across) {
                mesh_.forEachWayOut(*polygon, i, [&](const Polygon& other, const Point&, const Point&) {
                    add(&other);
                    islandOf(other.patch)->joined = islandOf(&patch);
                });
            }
        }
        for (std::size_t i = 0; way == Backwards && i < polygon->leapsIn.size(); ++i) {
            add(mesh_.polygonOf(polygon->leapsIn[i]->from, polygon->leapsIn[i]->fromPolygon));
        }
    }
    for (Leap* leap : patch.tile->leapsOut) {
        if (way == Forwards && leap->fromPolygon->patch == &patch) {
            add(mesh_.polygonOf(leap->to, leap->toPolygon));
        }
    }
    return patch.neighbours[way].emplace(std::move(found));
}

void Reachability::startFrom(Patch& start, const TileRange& area) {
    area_ = area;
    start_ = &start;
    start.reachedIn[Forwards] = ++floods_[Forwards];
    frontiers_[Forwards].assign(1, {0, &start});
    firstFailed_ = floods_[Backwards] + 1;
}

bool Reachability::spread(Way way, const Vec3& towards) {
    std::vector<Entry>& frontier = frontiers_[way];
    std::pop_heap(frontier.begin(), frontier.end());
    Patch& patch = *frontier.back().patch;
    frontier.pop_back();
    const Way otherWay = way == Forwards ? Backwards : Forwards;
    bool met = false;
    for (Patch* next : neighboursOf(patch, way)) {
        if (next->reachedIn[way] != floods_[way] && area_.contains(next->tile->key)) {
            next->reachedIn[way] = floods_[way];
            met = met || next->reachedIn[otherWay] == floods_[otherWay];
            frontier.push_back({(next->bounds.centre() - towards).getLengthSQ(), next});
            std::push_heap(frontier.begin(), frontier.end());
        }
    }
    return met;
}

bool Reachability::reaches(Patch& goal) {
    if (goal.reachedIn[Forwards] == floods_[Forwards] || islandOf(&goal) == islandOf(start_)) {
        return true;
    }
    if (goal.reachedIn[Backwards] >= firstFailed_) { // It leads to something that cannot be reached.
        return false;
    }
    goal.reachedIn[Backwards] = ++floods_[Backwards];
    frontiers_[Backwards].assign(1, {0, &goal});
    while (!frontiers_[Forwards].empty() && !frontiers_[Backwards].empty()) {
        if (spread(Backwards, start_->bounds.centre()) || spread(Forwards, goal.bounds.centre())) {
            firstFailed_ = floods_[Backwards] + 1;
            return true;
        }
    }
    return false;
}

Spot Reachability::onSideOf(const Spot& start, const Spot& best, const Vec3& place) {
    const Point point = onMap(place);
    const double most = detail::length(best.place() - place) + tieBetweenSides;
    const double mostOnMap = length(best.point - point) + tieBetweenSides;
    const auto isFurther = [&](const auto& near) {
        return near.first > most || length(near.second.point - point) > mostOnMap;
    };
    nearSpots_.erase(std::remove_if(nearSpots_.begin(), nearSpots_.end(), isFurther), nearSpots_.end());
    Spot chosen = best;
    for (const auto& near : nearSpots_) {
        // A side is stood for by its nearest spot.
        const Point way = near.second.point - point;
        const auto isNearerOnItsSide = [&](const auto& other) {
            const Point otherWay = other.second.point - point;
            return other.first < near.first && dot(way, otherWay) >= 0.5 * length(way) * length(otherWay);
        };
        if (detail::length(near.second.place() - start.place()) < detail::length(chosen.place() - start.place()) &&
            std::none_of(nearSpots_.begin(), nearSpots_.end(), isNearerOnItsSide)) {
            chosen = near.second;
        }
    }
    return chosen;
}

Spot Reachability::nearestTo(const Vec3& place, const Spot& start) {
    const Point point = onMap(place);
    Spot best = start;
    double least = detail::length(start.place() - place);
    nearSpots_.clear();
    const auto tryTile = [&](const TileKey& key) {
        if (!area_.contains(key) || key.distanceTo(point) >= least + tieBetweenSides) {
            return false;
        }
        for (Patch& patch : mesh_.tileAt(key).patches) {
            if (distanceTo(patch.bounds.grown(0.5 * mesh_.sameFloor()), place) >= least + tieBetweenSides ||
                !reaches(patch)) {
                continue;
            }
            for (Polygon* polygon : patch.polygons) {
                const Spot spot{polygon, polygon->nearestTo(point)};
                if (length(spot.point - point) >= least + tieBetweenSides) {
                    continue;
                }
                const double distance = detail::length(spot.place() - place);
                nearSpots_.emplace_back(distance, spot);
                if (distance < least) {
                    least = distance;
                    best = spot;
                }
            }
        }
        return true;
    };
    // Rings of tiles round the area's nearest, while any is near enough.
    const TileKey own = TileKey::of(point);
    const TileKey middle{std::clamp(own.x, area_.low.x, area_.high.x), std::clamp(own.z, area_.low.z, area_.high.z)};
    bool isNear = tryTile(middle);
    for (int ring = 1; std::exchange(isNear, false); ++ring) {
        for (int along = -ring; along < ring; ++along) {
            for (const TileKey step : {TileKey{along, -ring}, {ring, along}, {-along, ring}, {-ring, -along}}) {
                isNear = tryTile({middle.x + step.x, middle.z + step.z}) || isNear;
            }
        }
    }
    return onSideOf(start, best, place);
}

} // namespace irranim::detail::nav
