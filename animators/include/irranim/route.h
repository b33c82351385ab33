#pragma once

#include <vector3d.h>

#include <cstdint>

namespace irranim {

/// Over the waypoints; the starting place is not revisited.
enum class Repeat : std::uint8_t { Once, Loop, PingPong };

enum class Corners : std::uint8_t {
    Sharp,
    Rounded, ///< Circular arcs that cut inside the waypoints.
    Smooth   ///< A curve through the waypoints.
};

enum class WalkState : std::uint8_t { Idle, Moving, Waiting, Paused, Blocked };

struct Waypoint {
    Waypoint(const irr::core::vector3df& place) : position(place) {}
    Waypoint(float x, float y, float z) : position(x, y, z) {}

    irr::core::vector3df position; ///< World space.
    float wait = 0;                ///< Seconds to stand here.
    float speed = 0;               ///< Units/s on the way here. 0: the walker's own.
};

/// How a walker or a character follows its route or its chase.
struct RouteSettings {
    float cornerRadius = 1;    ///< For Corners::Rounded; less where the legs are too short.
    float stopDistance = 1.5F; ///< How near a chase comes.
    int priority = 0;          ///< In a crowd, the lower gives way.
    Repeat repeat = Repeat::Once;
    Corners corners = Corners::Sharp;
    bool findWay = true;     ///< With navigation and a world: goes round what is in its way. False walks straight.
    bool avoidOthers = true; ///< With navigation and a world. False goes through others, and they through it.
};

/// How a walker goes, wherever it goes.
struct GaitSettings : RouteSettings {
    float speed = 1.4F;          ///< Units/s; measured on the map when there is a world.
    float turnRate = 360;        ///< Degrees/s. 0 turns at once.
    float startDistance = 0;     ///< Units of the route to skip at its start.
    float footOffset = 0;        ///< With a world: the model's origin above its feet.
    float stepHeight = 0.4F;     ///< With a world: the highest ledge that counts as the same floor.
    float radius = 0.3F;         ///< With a world: the distance kept from walls.
    float height = 1.8F;         ///< With a world: the headroom that it needs. Never less than twice the radius.
    float maxSlope = 60;         ///< With a world: degrees of the steepest ground that it walks on.
    bool faceTravel = true;      ///< False leaves the rotation alone.
    bool stopToTurn = false;     ///< Stands at sharp corners until it faces the new way.
    bool pitchWithRoute = false; ///< For things that fly.
    bool tiltWithGround = false; ///< With a world.
    bool stopAtObstacles = true; ///< With a world: waits, Blocked, at what it cannot pass. False is for ghosts.
};

} // namespace irranim
