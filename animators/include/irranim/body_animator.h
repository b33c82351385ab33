#pragma once

#include <irranim/animator.h>
#include <irranim/body_settings.h>
#include <irranim/collision_query.h>

#include <functional>

namespace irranim {

/// A body's meeting with a surface, in world space.
struct BodyContact {
    irr::core::vector3df point;
    irr::core::vector3df normal;
    float speed = 0; ///< Units/s into the surface.
    ColliderId collider{};
    irr::scene::ISceneNode* node = nullptr; ///< Borrowed; may be null.
};

/// The calls that the character and the FPS camera share. Set the node's position to teleport.
class BodyAnimator : public Animator {
public:
    /// Seconds. Input takes effect at the next tick.
    static constexpr double tick = 1.0 / 60;

    /// World space; held until changed. A length up to 1 scales the speed.
    virtual bool setMoveDirection(const irr::core::vector3df& direction) = 0;
    virtual void setRunning(bool running) = 0;
    /// It stands up again as soon as there is room.
    virtual void setCrouching(bool crouching) = 0;
    virtual void jump() = 0;
    /// For knock-backs and jump pads: an upward part lifts the body off the ground.
    virtual bool setVelocity(const irr::core::vector3df& velocity) = 0;

    [[nodiscard]] virtual bool isGrounded() const = 0;
    [[nodiscard]] virtual bool isCrouching() const = 0;
    /// How it really moves, with what carries it.
    [[nodiscard]] virtual irr::core::vector3df getVelocity() const = 0;
    /// Straight up while in the air.
    [[nodiscard]] virtual irr::core::vector3df getGroundNormal() const = 0;

    virtual void onLand(std::function<void(const BodyContact&)> callback) = 0;
    /// When it first meets a wall or a ceiling, not while it slides along one.
    virtual void onHit(std::function<void(const BodyContact&)> callback) = 0;
};

} // namespace irranim
