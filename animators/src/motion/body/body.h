#pragma once

#include "motion/archive.h"
#include "motion/body/capsule_moves.h"

namespace irranim::detail {

/// What a body is asked to do in one tick.
struct Intent {
    Vec3 direction; ///< Up to unit length.
    bool run = false;
    bool crouch = false;
    bool fly = false;
};

/// The body of the character and of the FPS camera: an upright capsule with gravity.
///
/// Its own motion is worked out a fixed tick ahead, against the world as it stands at the tick's start, and
/// shown part-way. Being carried and pushed is applied as time passes, so it needs no guess about the future.
class Body {
public:
    /// Time in thirds of a millisecond, of which a tick is a whole number.
    static constexpr int unitsPerMs = 3;
    static constexpr int unitsPerTick = 50;
    static constexpr double secondsPerUnit = BodyAnimator::tick / unitsPerTick;

    struct Events {
        std::optional<Collision> landing, hit;
    };

    /// Puts the feet here, at rest. The next settle() finds the ground.
    void teleport(const Vec3& feet);
    /// After a change of settings or of world.
    void wake();
    /// Reacts to changes in the world and to a teleport, without time passing. The point `heldAt` above the feet
    /// is the one that was put in place: a floor below it is under the body, however deep the feet are.
    void settle(const BodySettings& settings, const Surroundings& surroundings, bool flying, double heldAt);

    [[nodiscard]] int unitsToTick() const { return unitsToTick_; }
    /// Due when unitsToTick() is 0. `ago` is the seconds from now to the frame's time.
    Events tick(const Intent& intent, const BodySettings& settings, const Surroundings& surroundings, double ago);
    /// Lets time pass within a tick, from `ago` to `ago - worldSeconds`. Returns the degrees that the ground turned it.
    double ride(int units, const BodySettings& settings, const Surroundings& surroundings, double ago,
                double worldSeconds) {
        unitsToTick_ = static_cast<std::uint8_t>(unitsToTick_ - units);
        const bool carried = !surroundings.isCalm() || !isZero(inherited_);
        return carried ? carry(settings, surroundings, ago, worldSeconds, units * secondsPerUnit) : 0;
    }
    /// Moves it from outside, as far as still obstacles let it.
    void shift(const Vec3& move, const BodySettings& settings, const Surroundings& surroundings);
    /// The free height above the head at the tick's end, up to `most`.
    double headroom(double most, const BodySettings& settings, const Surroundings& surroundings);

    void jump() { jumpWanted_ = 0; }
    void setVelocity(const Vec3& velocity);

    /// The share of the current tick that has passed.
    [[nodiscard]] double progress() const { return 1 - unitsToTick_ * (1.0 / unitsPerTick); }
    [[nodiscard]] Vec3 feet() const { return feet_ - stride() * (1 - progress()); }
    /// What it moves by itself in the current tick.
    [[nodiscard]] Vec3 stride() const { return widen(stride_); }
    [[nodiscard]] Vec3 velocity() const { return stride() / BodyAnimator::tick + widen(inherited_); }
    [[nodiscard]] bool isCarried() const { return !isZero(inherited_); }
    [[nodiscard]] bool isGrounded() const { return grounded_; }
    [[nodiscard]] bool isCrouching() const { return crouching_; }
    /// Whether the current tick's change of height is a step's, rather than a slope's or a fall's.
    [[nodiscard]] bool isStepping() const { return stepping_; }
    /// Ticks since it last stood on something.
    [[nodiscard]] int ticksInAir() const { return ticksInAir_; }
    [[nodiscard]] Vec3 groundNormal() const { return grounded_ ? widen(supportNormal_) : upward(1); }
    static CapsuleSize sizeOf(const BodySettings& settings, bool crouching);
    [[nodiscard]] CapsuleSize size(const BodySettings& settings) const { return sizeOf(settings, crouching_); }

    void exchange(Archive& archive);

private:
    static constexpr std::uint16_t longAgo = 0xFFFF;

    CapsuleSpace space(const BodySettings& settings, const Surroundings& surroundings, std::optional<double> ago);
    double carry(const BodySettings& settings, const Surroundings& surroundings, double ago, double worldSeconds,
                 double seconds);
    Vec3 steer(const Intent& intent, const BodySettings& settings, bool hasGrip);
    void takeJump(const BodySettings& settings);
    void crouch(bool wanted, const BodySettings& settings, CapsuleSpace& space);
    void stand(const std::optional<Support>& support);

    Vec3 feet_;     ///< At the end of the current tick.
    Vec3 velocity_; ///< Its own. On the ground this is what it tries for, even against a wall.
    double supportHeight_ = 0;
    Vec3f supportNormal_;
    Vec3f stride_;
    Vec3f inherited_;  ///< The velocity of what it stands on, or last stood on.
    Vec3f wallNormal_; ///< Of what it pressed against in the last tick; zero for nothing.
    ObstacleCache cache_;
    std::uint32_t revision_ = 0;
    std::uint16_t ticksInAir_ = longAgo;
    std::uint16_t jumpWanted_ = longAgo; ///< Ticks since jump().
    std::uint8_t unitsToTick_ = 0;
    bool grounded_ = false;
    bool onFace_ = true;
    bool crouching_ = false;
    bool stepping_ = false;
    bool jumped_ = false;      ///< It left the ground on purpose, so a late jump is not allowed.
    bool velocitySet_ = false; ///< Since the last tick.
    bool skidding_ = false;    ///< It has yet to get back from that velocity to its own.
    bool placed_ = false;      ///< It has looked for the ground since its last teleport.
    bool disturbed_ = true;    ///< It may overlap something, or have lost its ground.
};

} // namespace irranim::detail
