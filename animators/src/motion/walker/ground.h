#pragma once

#include "collision/caster.h"
#include "collision/surroundings.h"

#include <irranim/route.h>

namespace irranim::detail {

/// A walker's questions about the ground. Places are feet positions: the height says which floor is meant.
class Ground {
public:
    /// One who is `onMesh` trusts that, and minds only what is not on it.
    Ground(const Caster& world, const GaitSettings& gait, double speed, bool onMesh = false);

    /// The distance on the map between looks at the ground, over which a slope of 63 degrees stays in reach. For one
    /// who minds obstacles it is also less than a stair's tread, as far as the bound on casts allows.
    [[nodiscard]] double stride() const {
        return gait_.stopAtObstacles && !onMesh_ ? std::clamp(0.49 * gait_.radius, reach_ / 3, reach_ / 2) : reach_ / 2;
    }

    /// The floor within a step of a place, or else across a crack there.
    [[nodiscard]] std::optional<Caster::Hit> nearFloor(const Vec3& place) const;
    /// The first that the middle of its body would meet.
    [[nodiscard]] std::optional<Caster::Hit> uprightWall(const Vec3& from, const Vec3& move) const;
    /// The floor under a node that was just put here, or else the nearest above it.
    [[nodiscard]] std::optional<double> heightAt(const Vec3& place) const;
    /// The floor at the map position `to`, having walked there from `from`, which is within a stride.
    [[nodiscard]] std::optional<double> heightAfter(const Vec3& from, const Vec3& to) const;
    /// How the floor that was here has moved in the latest frame.
    struct Drift {
        Vec3 way;
        double yaw = 0; ///< Degrees.
    };
    /// Nothing if all is still there. Without a world in `surroundings` it is not known, and given as zero.
    [[nodiscard]] std::optional<Drift> driftAt(const Vec3& place, const Surroundings& surroundings) const;
    /// The floor that is within a step, or else the place's own height.
    [[nodiscard]] double heightNear(const Vec3& place) const;
    /// The last height on the way to a place that has no ground.
    [[nodiscard]] double heightAtEdge(const Vec3& from, const Vec3& to) const;
    /// Averaged over the walker's radius, so that it does not jump from triangle to triangle.
    [[nodiscard]] Vec3 normalAt(const Vec3& place) const;
    /// Of the floor here: its rise for each unit that is walked this way on the map.
    [[nodiscard]] double gradientAt(const Vec3& place, const Vec3& direction) const;
    /// The share of the way to the map position `to` that a body can go. One that is not `onGround` minds only walls.
    [[nodiscard]] double clearShare(const Vec3& from, const Vec3& to, bool onGround) const;

private:
    [[nodiscard]] std::optional<Caster::Hit> cast(const Vec3& from, double rise) const;
    [[nodiscard]] std::optional<Caster::Hit> floorAt(const Vec3& place) const;
    [[nodiscard]] bool isWalkable(const Caster::Hit& floor) const;
    [[nodiscard]] bool mayCrossSteep(const Vec3& from, const Vec3& to) const;
    /// If what the body has met is a slope or a stair: the height of that step.
    [[nodiscard]] std::optional<double> stepAt(const Caster::Hit& contact) const;

    const Caster& world_;
    const GaitSettings& gait_;
    double reach_; ///< How far above its feet a surface still counts as its floor.
    bool onMesh_;
};

} // namespace irranim::detail
