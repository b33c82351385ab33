#pragma once

#include <irranim/pathfinder.h>
#include <irranim/route.h>

#include <irrlicht.h>

#include <functional>
#include <vector>

namespace irranim {

/// The calls by which a walker or a character is sent somewhere.
class RouteFollower {
public:
    /// These two replace the route or the chase, from where the node stands. goTo() may be called in every frame.
    virtual bool goTo(const irr::core::vector3df& point) = 0;
    virtual bool setRoute(const std::vector<Waypoint>& waypoints) = 0;
    virtual bool append(const Waypoint& waypoint) = 0;
    /// Null ends the chase and takes up the route again.
    virtual bool chase(irr::scene::ISceneNode* target, float stopDistance) = 0;

    [[nodiscard]] virtual WalkState getState() const = 0;
    [[nodiscard]] virtual bool isTurning() const = 0;
    /// To the end of the route, of this pass of a repeating one, or of the chase.
    [[nodiscard]] virtual float getDistanceLeft() const = 0;
    /// The index of the waypoint that it goes to or waits at.
    [[nodiscard]] virtual std::size_t getWaypointIndex() const = 0;

    /// During the call the node stands at the waypoint, or in the middle of its rounded corner.
    virtual void onWaypoint(std::function<void(std::size_t index)> callback) = 0;
    /// At the end of a route, and when a chase comes into range.
    virtual void onFinish(std::function<void()> callback) = 0;
    /// When it can get no further: once, until it has got on again or is given another order.
    virtual void onBlocked(std::function<void()> callback) = 0;
    /// As it starts across a link.
    virtual void onLink(std::function<void(LinkId link)> callback) = 0;

protected:
    ~RouteFollower() = default;
};

/// The node's walker or character, or null.
RouteFollower* findRouteFollower(irr::scene::ISceneNode* node);

} // namespace irranim
