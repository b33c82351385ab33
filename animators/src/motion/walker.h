#pragma once

#include "geometry/function_ref.h"
#include "motion/archive.h"
#include "motion/ground.h"
#include "motion/route.h"

namespace irranim::detail {

/// Progress along a route or a chase, and the heading that goes with it. Motion along each straight piece is
/// exact. The ground is looked at every so many units of the way, never every so many frames.
class Walker {
public:
    /// A chased node, which moves in a straight line during the step.
    struct Quarry {
        Vec3 before, after;
    };
    /// One call's worth of time.
    struct Step {
        const GaitSettings& gait;
        CollisionQuery* world = nullptr;
        Filter filter;
        std::optional<Quarry> quarry;
        double seconds = 0;
        double secondsLeft = 0;
        int workLeft = 0; ///< A waypoint takes workPerEvent of it; a piece of a curve or a look at the ground takes 1.
    };
    static constexpr int workPerEvent = 16;
    enum class Event : std::uint8_t { None, Waypoint, Finish };

    /// Moves on if nothing but the position changes in that time; otherwise does nothing.
    bool coast(double seconds) {
        const double travelled = travelled_ + speed_ * seconds;
        if (travelled < coastUntil_) {
            travelled_ = travelled;
            return true;
        }
        return false;
    }
    /// Uses up the step's time or its work, but returns early with each event.
    Event advance(Step& step);
    /// Jumps this far along the route, without waits or events.
    void skip(double distance, Step step);

    /// Goes on to the same waypoint from here.
    void moveTo(const Vec3& position);
    /// Starts the route again from where it stands.
    void restart();
    /// Goes on to the same waypoint by a new leg from where it stands.
    void rejoin();
    /// After a change of settings: takes up a finished route if there is now more of it.
    void carryOn(Repeat repeat, bool onMap);
    void setHeading(const Angles& heading);
    void setPaused(bool paused);

    /// With a world, only on the map.
    [[nodiscard]] Vec3 position() const { return origin_ + direction_ * travelled_; }
    /// The feet on the ground.
    [[nodiscard]] Vec3 feet(const Step& step);
    [[nodiscard]] double speed() const { return speed_; }
    [[nodiscard]] Vec3 velocity() const { return direction_ * speed_; }
    [[nodiscard]] Angles heading(const GaitSettings& gait) const;
    [[nodiscard]] bool isTurning(const GaitSettings& gait) const;
    [[nodiscard]] WalkState state() const;
    [[nodiscard]] bool hasFinished() const { return phase_ == Phase::Finished; }
    [[nodiscard]] std::size_t waypointIndex() const { return cursor_.index; }
    [[nodiscard]] double distanceLeft(const GaitSettings& gait, bool onMap) const;
    /// Visits the pieces from the current leg on: to the end, or once around a route that repeats.
    void traceRoute(const GaitSettings& gait, FunctionRef<void(const Vec3&, const Vec3&)> visit) const;

    Route& route() { return route_; }
    [[nodiscard]] const Route& route() const { return route_; }
    void exchange(Archive& archive);

private:
    enum class Phase : std::uint8_t {
        Departing,
        Turning,
        Moving,
        Blocked,
        Arrived,
        Waiting,
        Finished,
        Chasing,
        InRange
    };

    [[nodiscard]] Ground ground(const Step& step) const;
    [[nodiscard]] double legSpeed(const GaitSettings& gait) const;
    [[nodiscard]] Angles goalHeading() const;
    void spend(Step& step, double seconds);
    void aim(const Step& step, const Vec3& startTangent, const Vec3& endTangent);
    void depart(Step& step);
    void loadPiece(const Step& step);
    Event move(Step& step);
    Event chase(Step& step);
    bool lookAhead(Step& step, double distance);
    bool waitOut(Step& step);
    void stand();

    // All that coast() and position() read comes first.
    double travelled_ = 0; ///< Along the current piece.
    double speed_ = 0;
    double coastUntil_ = -1;
    Vec3 origin_, direction_;

    double length_ = 0;
    Leg leg_;
    RouteCursor cursor_;
    std::uint16_t piece_ = 0;
    std::uint16_t pieceCount_ = 1;
    Phase phase_ = Phase::Departing;
    bool paused_ = false;
    bool placed_ = false; ///< It has found its floor since it was last moved.
    bool overGround_ = false;
    double waitLeft_ = 0;

    // The heading is a function of the time since the piece began, so frames have no say in it.
    Angles startHeading_;
    Angles goal_, goalChange_; ///< At the piece's start, and over its length.
    double turnSeconds_ = 0;

    Vec3f lastLook_;       ///< The feet when it last looked at the ground.
    double untilLook_ = 0; ///< Distance.
    Route route_;
};

} // namespace irranim::detail
