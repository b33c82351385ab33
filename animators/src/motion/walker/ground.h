#pragma once

#include "collision/caster.h"
#include "collision/surroundings.h"

#include <irranim/route.h>

namespace irranim::detail {

/// A walker's questions about the ground. Places are feet positions: the height says which floor is meant.
class Ground {
public:
    Ground(const Caster& world, const GaitSettings& gait, double speed);

    /// The distance on the map between looks at the ground, over which a slope of 63 degrees stays in reach.
    [[nodiscard]] double stride() const { return 0.5 * reach_; }

    /// The floor under a node that was just put here, or else the nearest above it.
    [[nodiscard]] std::optional<double> heightAt(const Vec3& place) const;
    /// The floor at the map position `to`, having walked there from `from`, which is within a stride.
    [[nodiscard]] std::optional<double> heightAfter(const Vec3& from, const Vec3& to) const;
    /// Where the floor that was here has gone in the latest frame. Without a world in `surroundings`, only one that
    /// is still within reach is found.
    [[nodiscard]] double heightAfterMoving(Vec3 place, const Surroundings& surroundings) const;
    /// The last height on the way to a place that has no ground.
    [[nodiscard]] double heightAtEdge(const Vec3& from, const Vec3& to) const;
    /// Averaged over the walker's radius, so that it does not jump from triangle to triangle.
    [[nodiscard]] Vec3 normalAt(const Vec3& place) const;
    /// The share of the way to the map position `to` that is free of walls and cliffs.
    [[nodiscard]] double clearShare(const Vec3& from, const Vec3& to) const;

private:
    [[nodiscard]] std::optional<Caster::Hit> cast(const Vec3& from, double rise) const;
    [[nodiscard]] std::optional<Caster::Hit> nearFloor(const Vec3& place) const;

    const Caster& world_;
    double reach_; ///< How far above its feet a surface still counts as its floor.
    double radius_;
};

} // namespace irranim::detail
