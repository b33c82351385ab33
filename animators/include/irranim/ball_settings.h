#pragma once

#include <vector3d.h>

#include <optional>

namespace irranim {

/// A solid sphere centred on the node.
struct BallSettings {
    float radius = 0.11F;
    float restitution = 0.7F;        ///< The share of its speed into a surface that it gets back.
    float friction = 0.5F;           ///< Coulomb's coefficient. 0 slides for ever and never spins.
    float rollingResistance = 0.05F; ///< The gradient on which it just stays put. Never more than the friction.
    irr::core::vector3df gravity{0, -9.81F, 0};
    float drag = 0;            ///< Per unit: the air slows it by this times its squared speed through the air.
    irr::core::vector3df wind; ///< Units/s. It acts through the drag.
    float maxSpeed = 0;        ///< Units/s that no bounce off the world speeds it up beyond. 0: none.
    std::optional<irr::core::vector3df> planeNormal; ///< If set, it keeps to the plane across this.
    float mass = 1;                                  ///< It counts only between balls.
    bool hitsBalls = false;                          ///< Two balls of one world meet if both have this.
    bool faceTravel = false;                         ///< It points the way that it flies, as an arrow does.
    bool sticks = false;                             ///< It stays where it first hits a collider.
};

} // namespace irranim
