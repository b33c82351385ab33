#pragma once

#include "collision/crush.h"
#include "motion/body/capsule_moves.h"
#include "motion/progress.h"

namespace irranim::detail {

/// What a body is asked to do in one tick.
struct Intent {
    enum class Pace : std::uint8_t {
        Own,    ///< It steers, at its settings' speeds.
        Given,  ///< It tries to move by `direction`, on the map.
        Through ///< It moves by `direction` whatever is there, as up a ladder.
    };

    Vec3 direction; ///< At its own pace, up to unit length.
    bool run = false;
    bool crouch = false;
    bool fly = false;
    Pace pace = Pace::Own;
};

/// The other bodies of a shared tick, as one of them has to take them.
struct Neighbours {
    Obstacles obstacles;
    Vec3 depenetration;   ///< Its part of the way out of those that it overlaps.
    bool stacked = false; ///< One is over or under it.
};

/// The body of the character and of the FPS camera: an upright capsule with gravity.
///
/// Its own motion is worked out a fixed tick ahead, against the world as it stands at the tick's start, and
/// shown part-way. Being carried and pushed is applied as time passes, so it needs no guess about the future.
/// `ago` is the seconds from the body's present to the frame's time.
class Body {
public:
    static constexpr double tickSeconds = 1.0 / 60;
    /// Time in thirds of a millisecond, of which a tick is a whole number.
    static constexpr int unitsPerMs = 3;
    static constexpr int unitsPerTick = 50;
    static constexpr double secondsPerUnit = tickSeconds / unitsPerTick;

    struct Events {
        std::optional<Collision> landing, hit;
    };

    /// Puts the feet here, at rest. The next settle() finds the ground.
    void teleport(const Vec3& feet);
    /// Whether settle() would do nothing.
    [[nodiscard]] bool isSettled(const Surroundings& surroundings) const {
        return placed_ && !disturbed_ && !teleported_ && !(surroundings.watch && surroundings.watch->changed);
    }
    /// Whether it has been teleported since this was last asked.
    bool takeTeleport() { return std::exchange(teleported_, false); }
    /// After a change of settings or of world.
    void wake();
    /// Reacts to changes in the world and to a teleport, without time passing. The point `heldAt` above the feet
    /// is the one that was put in place: a floor below it is under the body, however deep the feet are.
    void settle(const BodySettings& settings, const Surroundings& surroundings, bool flying, double heldAt, double ago);

    [[nodiscard]] int unitsToTick() const { return unitsToTick_; }
    /// Falls in with others' tick, which shifts it in time by less than one.
    void setUnitsToTick(int units) { unitsToTick_ = units; }
    /// Due when unitsToTick() is 0. The first half decides on wantedMove(), and the second tries it.
    void beginTick(const Intent& intent, const BodySettings& settings, const Surroundings& surroundings, double ago);
    Events finishTick(const BodySettings& settings, const Surroundings& surroundings, double ago,
                      const Neighbours& neighbours);
    [[nodiscard]] const Vec3& wantedMove() const { return wantedMove_; }
    /// Lets time pass within a tick, and a span in the world. Returns the degrees that the ground turned it.
    double ride(int units, const BodySettings& settings, const Surroundings& surroundings, const Span& span) {
        unitsToTick_ -= units;
        const bool carried = !surroundings.isCalm() || !isZero(inherited_);
        return carried ? carry(settings, surroundings, span, units * secondsPerUnit) : 0;
    }
    /// The same while its own time stands still.
    double rideOnly(const BodySettings& settings, const Surroundings& surroundings, double seconds) {
        return carry(settings, surroundings, {seconds, seconds}, seconds);
    }
    /// At the frame's time: feels again what has passed through it.
    void finishFrame(const BodySettings& settings, const Surroundings& surroundings);
    /// Moves it from outside, as far as still obstacles let it.
    void shift(const Vec3& move, const BodySettings& settings, const Surroundings& surroundings);
    /// Goes along with a floor that has jumped from under it.
    void followJump(const BodySettings& settings, const Surroundings& surroundings);
    /// Whether it would stay as it is if it wanted nothing and gravity were off.
    [[nodiscard]] bool isLeftAlone(const BodySettings& settings, const Surroundings& surroundings) const;
    /// The free height above the head at the tick's end, up to `most`.
    double headroom(double most, const BodySettings& settings, const Surroundings& surroundings);

    void jump() { jumpWanted_ = 0; }
    void setVelocity(const Vec3& velocity);

    /// The share of the current tick that has passed.
    [[nodiscard]] double tickShare() const { return 1 - unitsToTick_ * (1.0 / unitsPerTick); }
    [[nodiscard]] Vec3 feet() const { return feet_ - stride_ * (1 - tickShare()); }
    /// What it moves by itself in the current tick.
    [[nodiscard]] const Vec3& stride() const { return stride_; }
    [[nodiscard]] Vec3 velocity() const { return (velocitySet_ ? velocity_ : stride_ / tickSeconds) + inherited_; }
    /// Since its last tick.
    [[nodiscard]] bool hasSetVelocity() const { return velocitySet_; }
    [[nodiscard]] bool isCarried() const { return !isZero(inherited_); }
    [[nodiscard]] bool isGrounded() const { return grounded_; }
    [[nodiscard]] bool isCrouching() const { return crouching_; }
    /// Whether the current tick's change of height is a step's, rather than a slope's or a fall's.
    [[nodiscard]] bool isStepping() const { return stepping_; }
    /// Ticks since it last stood on something.
    [[nodiscard]] int ticksInAir() const { return ticksInAir_; }
    [[nodiscard]] Vec3 groundNormal() const { return grounded_ ? support_.normal : upward(1); }
    static CapsuleSize sizeOf(const BodySettings& settings, bool crouching);
    [[nodiscard]] CapsuleSize size(const BodySettings& settings) const { return sizeOf(settings, crouching_); }
    /// A capsule's sweeps are coarser than a sphere's.
    [[nodiscard]] double slack(const BodySettings& settings) const { return 4 * slackFor(settings.radius, feet_); }
    [[nodiscard]] const Passing& passing() const { return passing_; }

    void exchange(Progress& progress);

private:
    static constexpr int longAgo = 0xFFFF;

    CapsuleSpace space(const BodySettings& settings, const Surroundings& surroundings, std::optional<double> ago,
                       const Obstacles* others = nullptr);
    void noticeChange(const Surroundings& surroundings);
    Vec3 steer(const Intent& intent, const BodySettings& settings, bool hasGrip);
    void takeJump(const BodySettings& settings);
    void crouch(bool wanted, const BodySettings& settings, const Surroundings& surroundings, double ago);
    void stand(const std::optional<Support>& support);

    // In body_carrying.cpp.
    double carry(const BodySettings& settings, const Surroundings& surroundings, const Span& span, double seconds);
    /// The move that all near it allow or force, from `carried`. Nothing if it is crushed, by some of `blockers`.
    std::optional<Vec3> pushedMove(const Vec3& carried, const BodySettings& settings, const Surroundings& surroundings,
                                   const Span& span, PartList& blockers);
    void moveBy(const Vec3& move);
    [[nodiscard]] Search searchAround(const BodySettings& settings, double margin, Search::Among among,
                                      const Span& span) const;

    Vec3 feet_;     ///< At the end of the current tick.
    Vec3 velocity_; ///< Its own. On the ground this is what it tries for, even against a wall.
    Vec3 stride_;
    Vec3 wantedMove_; ///< Between the halves of a tick.
    Vec3 inherited_;  ///< The velocity of what it stands on, or last stood on.
    Vec3 wallNormal_; ///< Of what it pressed against in the last tick; zero for nothing.
    Support support_; ///< The latest.
    ObstacleCache cache_;
    Passing passing_;
    int ticksInAir_ = longAgo;
    int jumpWanted_ = longAgo; ///< Ticks since jump().
    int unitsToTick_ = 0;
    bool grounded_ = false;
    bool crouching_ = false;
    bool stepping_ = false;
    bool flying_ = false;      ///< In the current tick.
    bool through_ = false;     ///< Between the halves of a tick.
    bool jumped_ = false;      ///< It left the ground on purpose, so a late jump is not allowed.
    bool velocitySet_ = false; ///< Since the last tick.
    bool skidding_ = false;    ///< It has yet to get back from that velocity to its own.
    bool placed_ = false;      ///< It has looked for the ground since its last teleport.
    bool stacked_ = false;     ///< In its last tick, on or under a neighbour, which may have gone since.
    bool teleported_ = false;
    bool disturbed_ = true; ///< It may overlap something, or have lost its ground.
};

} // namespace irranim::detail
