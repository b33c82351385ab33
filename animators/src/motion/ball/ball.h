#pragma once

#include "motion/ball/ball_contacts.h"
#include "motion/progress.h"
#include "motion/track.h"

namespace irranim::detail {

/// A sphere's motion as a chain of arcs of constant acceleration, in flight or along surfaces. Each arc is
/// planned when it starts, so a frame only evaluates it and frames have no say in where the ball goes.
class Ball {
public:
    /// One call's worth of time, which ends at the frame's time.
    struct Step {
        const BallSettings& settings;
        Surroundings surroundings;
        double secondsLeft = 0;
        int eventsLeft = 0;
        bool nearMovement = false;
        Track* track = nullptr;
    };

    /// All from which an arc is planned.
    struct ArcStart {
        Vec3 origin, velocity, spin;
        double glideSeconds = 0; ///< If it was given rather than planned.
        int emptySearches = 0;
        int bouncesHere = 0;
        int inOpenAir = 0;
    };
    /// Seconds.
    static constexpr double forever = 1e17;
    /// Hops lower than this many radii are not impacts, and end a ball's bouncing.
    static constexpr double leastHop = 0.01;
    /// The squared speed off a surface that gives a hop of this many radii.
    static double hopSpeed2(const BallSettings& ball, const Vec3& normal, double radii);

    /// The short cut, while its watch is undisturbed: moves on if the current arc lasts that long. Otherwise it
    /// does nothing.
    bool coast(double seconds) {
        const bool lasts = fits(seconds);
        elapsed_ += lasts ? seconds : 0;
        return lasts;
    }
    /// Writes down the last `seconds` of its current arc, which ended this long before the frame's time.
    void trace(Track* track, double seconds, double endedAgo = 0) const {
        if (track) {
            const double from = elapsed_ - seconds;
            track->add({path_.at(from), path_.velocityAt(from), path_.acceleration}, endedAgo + seconds, seconds);
        }
    }
    /// Uses up the step's time or its events, but returns early with each impact.
    std::optional<Collision> advance(Step& step);

    /// Arc by arc, for one who keeps the time itself. Steps then only say how long it is to the frame's end.
    /// Returns early with each impact, until it has an arc.
    std::optional<Collision> plan(Step& step, ArcStart* start = nullptr);
    void setElapsed(double seconds) { elapsed_ = isPlanned() ? seconds : 0; }
    void endArc(Step& step);
    /// A change of motion that another ball has made.
    void kick(const Vec3& velocity, const Vec3& radiansPerSecond);
    /// Goes straight on for so long, without a look at the world.
    ArcStart glide(const Step& step, double seconds);
    /// After a load: plans the arc that it was saved in. False, and nothing changes, if that no longer leads to here.
    bool replay(Step& step, const ArcStart& start, double elapsed);
    /// The surfaces within `reach` of it. Returns whether anything moves there in the next `seconds`.
    bool gatherWithin(double reach, double seconds, const Step& step, BallContacts& contacts) const;
    /// It does not feel the part until it is clear of it.
    void letPass(const ColliderPart& part) { passing_.add(part); }
    /// At a frame's end. If it returns true, it feels something again, and has to plan.
    bool releasePassing(const BallSettings& settings, const Surroundings& surroundings) {
        return !passing_.keys().empty() && passing_.release({position(), 0, settings.radius}, surroundings);
    }
    [[nodiscard]] bool isPlanned() const { return duration_ != unplanned; }
    [[nodiscard]] const Trajectory& path() const { return path_; }
    [[nodiscard]] double elapsed() const { return elapsed_; }
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] Box arcBounds(double from, double to, double margin) const;

    /// Starts a new arc from here, after a change of settings.
    void replan();
    void setPosition(const Vec3& position);
    void setVelocity(const Vec3& velocity);
    void setAngularVelocity(const Vec3& radiansPerSecond);
    void setAttitude(const Transform& rotation);
    /// Goes along with a floor that has jumped from under it.
    void followJump(const BallSettings& settings, const Surroundings& surroundings);

    [[nodiscard]] Vec3 position() const { return path_.at(elapsed_); }
    [[nodiscard]] Vec3 velocity() const { return path_.velocityAt(elapsed_); }
    /// Radians/s.
    [[nodiscard]] Vec3 angularVelocity() const { return spin_ + spinRate_ * elapsed_; }
    [[nodiscard]] Transform attitude() const;
    [[nodiscard]] bool isSpinning() const { return spinning_; }
    [[nodiscard]] bool isResting() const { return resting_; }
    [[nodiscard]] bool isStuck() const { return hold_.has_value(); }
    /// Resting, or riding on something that moves.
    [[nodiscard]] bool isLying() const { return resting_ || riding_ || hold_; }
    /// Seconds since it began.
    [[nodiscard]] double time() const { return startTime_ + elapsed_; }

    void exchange(Progress& progress);

private:
    /// Seconds: the rounding of a sum of frames.
    static constexpr double timePrecision = 1e-10;
    static constexpr double unplanned = -1;
    /// Then searches reach for more than a day.
    static constexpr int maxEmptySearches = 20;
    enum class Ending : std::uint8_t { Unknown, OpenAir, Face };

    /// An arc along surfaces. Friction is steady within one, so where it ends is part of the motion.
    struct Roll {
        Vec3 acceleration, spinRate;
        double secondsGone = 0;
        double secondsLeft = 0;
    };

    /// Where it has stuck, in a part's own space.
    struct Hold {
        PartKey part;
        Vec3 position, forward, up;
    };

    [[nodiscard]] bool fits(double seconds) const { return elapsed_ + seconds < duration_ - timePrecision; }
    void noticeSurroundings(Step& step);
    bool mustWaitForTime(const Step& step);
    void finishArc(Step& step);
    void finishStep(const Step& step);
    void watchArc(const Step& step) const;
    void jam();
    std::optional<Collision> startArc(Step& step);
    void gather(const Step& step, BallContacts& contacts, double slack);
    bool letWeakestPass(const Step& step, const BallContacts& contacts);
    bool rebound(const Step& step, const Collision& collision, const Vec3& surfaceVelocity);
    void limitPumping(const Vec3& before, const Vec3& normal, const Vec3& surfaceVelocity);
    void findEnd(const Step& step, double longest, double slack, const BallContacts& supports, bool gathered);

    // In ball_support.cpp.
    void stickTo(const ColliderPart& part, const Step& step);
    /// False if what held it is gone.
    bool followHold(const Step& step);
    double planSupported(const Step& step, BallContacts& contacts);
    std::optional<double> planRide(const Step& step, BallContacts& contacts, bool wasSettled);
    bool resumeRoll(const Step& step, const Roll& roll, double slack);

    Trajectory path_;
    double elapsed_ = 0;
    double duration_ = unplanned;
    bool resting_ = false;
    bool spinning_ = false;
    bool supported_ = false;  ///< The arc is along surfaces.
    bool pumped_ = false;     ///< A closing surface has sped it up since it was last thrown or at rest.
    bool justPlaced_ = false; ///< So it was not there when a solid jumped to where it is.
    bool awaitsTime_ = false; ///< It plans nothing until time passes, as after a load.
    Ending ending_ = Ending::Unknown;
    Vec3 spin_, spinRate_;  ///< Radians/s and radians/s².
    Vec3 forward_{0, 0, 1}; ///< The attitude at the arc's start.
    Vec3 up_{0, 1, 0};
    Vec3 endNormal_; ///< For Ending::Face.
    const ColliderPart* endPart_ = nullptr;
    double startTime_ = 0;
    int emptySearches_ = 0; ///< In a row; searches reach further the longer nothing is near.
    int stalls_ = 0;
    int bouncesHere_ = 0; ///< Without getting anywhere.
    Vec3 lastSurface_;    ///< The velocity of what it last bounced off.
    /// While it lies still on something that moves: its velocity, without the rounding of that thing's poses.
    std::optional<Vec3> riding_;
    std::optional<Roll> loadedRoll_; ///< Read from a file or a clone, and yet to be taken up.
    Passing passing_;
    std::optional<Hold> hold_;
};

} // namespace irranim::detail
