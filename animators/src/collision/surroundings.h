#pragma once

#include "collision/collider_set.h"

#include <utility>

namespace irranim::detail {

/// One moving thing's view of a world, or of empty space.
struct Surroundings {
    const ColliderSet* world = nullptr;
    PartFilter filter;
    Watch* watch = nullptr; ///< Without one it hears of no changes, and always has to search for movement.
    bool frozen = false;    ///< Takes what moves as standing where it is now, for predictions.

    void search(Search search, ColliderSet::Visitor visit) const {
        if (world) {
            search.among = frozen ? Search::Among::AllAsStill : search.among;
            world->search(search, filter, visit);
        }
    }
    [[nodiscard]] bool isCalm() const { return !world || frozen || world->isCalm(filter.inGroup); }
    [[nodiscard]] bool hasMovement(const Box& box) const {
        return !isCalm() && (!watch || watch->stirred || !watch->region().contains(box)) &&
               world->hasMovement(box, filter);
    }
    /// Whether anything has changed in the watched region since this was last asked.
    [[nodiscard]] bool takeChange() const { return watch && std::exchange(watch->changed, false); }
    /// Watches another region for the rest of this frame and those to come.
    void keepWatchOn(const Box& region) const {
        if (watch) {
            watch->setRegion(region);
            watch->stirred = !isCalm() && world->hasMovement(region, filter);
        }
    }
};

/// A meeting with a surface that is worth an event.
struct Collision {
    Vec3 point, normal;
    double speed = 0; ///< Into the surface.
    const ColliderPart* part = nullptr;
};

} // namespace irranim::detail
