#pragma once

#include <irranim/animator.h>
#include <irranim/ball_settings.h>
#include <irranim/collision_world.h>

#include <functional>

namespace irranim {

/// In world space.
struct Impact {
    double time = 0; ///< Seconds since the ball's first frame.
    irr::core::vector3df point;
    irr::core::vector3df normal;
    float speed = 0;                        ///< Units/s into the surface, before the bounce.
    ColliderId collider{};                  ///< 0 for another ball.
    irr::scene::ISceneNode* node = nullptr; ///< The collider's or the other ball's. Borrowed; may be null.
};

struct BounceSettings : BallSettings {
    explicit BounceSettings(float unitsPerMetre = 1);

    CollisionWorld* world = nullptr; ///< Without one it flies freely.
    std::uint32_t layers = allLayers;
    irr::core::vector3df initialVelocity;  ///< Until the first frame; then use setVelocity().
    irr::core::vector3df forward{0, 0, 1}; ///< With faceTravel: the way the model faces.
    bool spin = true;                      ///< False leaves the node's rotation alone.
};

struct Prediction {
    std::vector<irr::core::vector3df> points; ///< The centre's path, for drawing; it includes every impact.
    std::vector<Impact> impacts;
};

/// Flies, bounces, slides and rolls a node. Set the node's position to teleport it.
class BounceAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('B');
    /// Null for bad settings. The caller drops the result.
    static BounceAnimator* create(const BounceSettings& settings);

    [[nodiscard]] virtual BounceSettings getSettings() const = 0;
    virtual bool setSettings(const BounceSettings& settings) = 0;

    [[nodiscard]] virtual irr::core::vector3df getVelocity() const = 0;
    virtual bool setVelocity(const irr::core::vector3df& velocity) = 0;
    /// Adds to the velocity: an impulse per unit of mass.
    virtual bool applyImpulse(const irr::core::vector3df& impulse) = 0;
    /// Degrees/s about the vector.
    [[nodiscard]] virtual irr::core::vector3df getAngularVelocity() const = 0;
    virtual bool setAngularVelocity(const irr::core::vector3df& degreesPerSecond) = 0;
    [[nodiscard]] virtual bool isResting() const = 0;
    [[nodiscard]] virtual bool isStuck() const = 0;

    /// What the next seconds hold if no collider moves. With hitsBalls it ends at the first other ball, as those lie
    /// now.
    [[nodiscard]] virtual Prediction predict(float seconds) const = 0;

    /// After the bounce, with the node at the place of impact.
    virtual void onBounce(std::function<void(const Impact&)> callback) = 0;
};

/// The node owns the result. Null, with a message, for bad settings or a node that already has a mover.
BounceAnimator* attach(irr::scene::ISceneNode* node, const BounceSettings& settings);

/// The path of a ball that is yet to be thrown from `start`. Empty, with a message, for bad input.
Prediction predict(const BounceSettings& settings, const irr::core::vector3df& start, float seconds);

enum class Arc : std::uint8_t { Low, High };

/// The velocity of this speed with which such a ball gets from one point to another, through its air but whatever is
/// in the way. Nothing if that is out of range; with a message, for bad input.
std::optional<irr::core::vector3df> launchVelocity(const BounceSettings& settings, const irr::core::vector3df& from,
                                                   const irr::core::vector3df& to, float speed, Arc arc = Arc::Low);

} // namespace irranim
