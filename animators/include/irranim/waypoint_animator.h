#pragma once

#include <irranim/animator.h>
#include <irranim/clips.h>
#include <irranim/collision_query.h>
#include <irranim/route_follower.h>

namespace irranim {

struct WaypointSettings : GaitSettings {
    explicit WaypointSettings(float unitsPerMetre = 1);

    std::vector<Waypoint> waypoints;         ///< The walk starts from where the node stands.
    irr::scene::ISceneNode* chase = nullptr; ///< If set, goes after this node instead.
    irr::core::vector3df forward{0, 0, 1};   ///< The way the model faces.
    CollisionQuery* world = nullptr;         ///< If set, keeps the feet on its ground, and stops at its walls.
    std::uint32_t layers = allLayers;
    Clips clips;
};

/// Walks a node along a route at constant speed.
class WaypointAnimator : public Animator, public RouteFollower {
public:
    static constexpr auto typeId = detail::animatorType('W');
    /// Null for bad settings. The caller drops the result.
    static WaypointAnimator* create(const WaypointSettings& settings);

    [[nodiscard]] virtual WaypointSettings getSettings() const = 0;
    /// Progress survives unless the waypoints change.
    virtual bool setSettings(const WaypointSettings& settings) = 0;

    [[nodiscard]] virtual irr::core::vector3df getVelocity() const = 0;
};

/// The node owns the result. Null, with a message, for bad settings or a node that already has a mover.
WaypointAnimator* attach(irr::scene::ISceneNode* node, const WaypointSettings& settings);

} // namespace irranim
