#pragma once

#include <cstddef>
#include <cstdint>

namespace irranim::detail {

class ColliderPart;

/// The stages of a frame, in order. After each, the colliders that it has moved take their new poses. An animator
/// runs in its own stage, or in that of what it follows or rides on if that is later.
enum class Stage : std::uint8_t {
    Carriers,  ///< What moves colliders and needs no world: lifts, doors, turntables, turrets.
    Vehicles,  ///< Walkers that keep to the ground and move a mesh, which others may stand on.
    Walkers,   ///< Walkers that keep to the ground and have a capsule.
    Bodies,    ///< Characters that have a capsule, together on one tick.
    Riders,    ///< Balls and other bodies that move a collider.
    Followers, ///< Cameras that move a collider.
    Rest       ///< What moves no collider, each as the engine comes to it: movers, then aims, then input.
};
inline constexpr std::size_t stageCount = 7;

/// Where an animator stands in a frame.
struct Slot {
    enum class State : std::uint8_t {
        Unplanned,
        Planning, ///< What it needs is being planned. To meet it now is to have gone round a circle.
        Ready,    ///< It runs before the engine goes on.
        Queued,
        Done
    };

    std::uint32_t pass = 0; ///< The rest is only true of this pass.
    State state = State::Unplanned;
    Stage stage = Stage::Carriers;
    bool called = false;             ///< The engine has come to it.
    bool jumped = false;             ///< Its node got to its place with no way between.
    ColliderPart* capsule = nullptr; ///< With which a body may join the shared tick.
};

} // namespace irranim::detail
