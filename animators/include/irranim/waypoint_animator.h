#pragma once

#include <irranim/animator.h>
#include <irranim/clips.h>
#include <irranim/collision_query.h>
#include <irranim/route.h>

#include <functional>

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
class WaypointAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('W');
    /// Null for bad settings. The caller drops the result.
    static WaypointAnimator* create(const WaypointSettings& settings);

    [[nodiscard]] virtual WaypointSettings getSettings() const = 0;
    /// Progress survives unless the waypoints change.
    virtual bool setSettings(const WaypointSettings& settings) = 0;

    /// These two replace the route or the chase, from where the node stands.
    virtual bool goTo(const irr::core::vector3df& point) = 0;
    virtual bool setRoute(const std::vector<Waypoint>& waypoints) = 0;
    virtual bool append(const Waypoint& waypoint) = 0;
    /// Null ends the chase and takes up the route again.
    virtual bool chase(irr::scene::ISceneNode* target, float stopDistance) = 0;

    [[nodiscard]] virtual WalkState getState() const = 0;
    [[nodiscard]] virtual bool isTurning() const = 0;
    [[nodiscard]] virtual irr::core::vector3df getVelocity() const = 0;
    /// To the end of the route, of this pass of a repeating one, or of the chase.
    [[nodiscard]] virtual float getDistanceLeft() const = 0;
    /// The index of the waypoint that it goes to or waits at.
    [[nodiscard]] virtual std::size_t getWaypointIndex() const = 0;

    /// During the call the node stands at the waypoint, or in the middle of its rounded corner.
    virtual void onWaypoint(std::function<void(std::size_t index)> callback) = 0;
    /// At the end of a route, and when a chase comes into range.
    virtual void onFinish(std::function<void()> callback) = 0;
};

/// The node owns the result. Null, with a message, for bad settings or a node that already has a mover.
WaypointAnimator* attach(irr::scene::ISceneNode* node, const WaypointSettings& settings);

} // namespace irranim
