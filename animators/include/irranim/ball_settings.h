#pragma once

#include <vector3d.h>

namespace irranim {

/// A solid sphere centred on the node.
struct BallSettings {
    float radius = 0.11F;
    float restitution = 0.7F;        ///< The share of its speed into a surface that it gets back.
    float friction = 0.5F;           ///< Coulomb's coefficient. 0 slides for ever and never spins.
    float rollingResistance = 0.05F; ///< The gradient on which it just stays put. Never more than the friction.
    irr::core::vector3df gravity{0, -9.81F, 0};
};

} // namespace irranim
