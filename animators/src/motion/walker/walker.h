#pragma once

#include "geometry/function_ref.h"
#include "motion/progress.h"
#include "motion/turning.h"
#include "motion/walker/ground.h"
#include "motion/walker/route.h"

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
        const Caster* world = nullptr;
        std::optional<Quarry> quarry;
        double seconds = 0;
        double secondsLeft = 0;
        int workLeft = 0; ///< A waypoint takes workPerEvent of it; a piece of a curve or a look at the ground takes 1.
    };
    static constexpr int workPerEvent = 16;
    enum class Event : std::uint8_t { None, Waypoint, Finish };

    /// The waypoints are borrowed, as by a Route.
    explicit Walker(const std::vector<Waypoint>& waypoints) : route_(waypoints) {}

    /// The short cut, without a world or a quarry: moves on if it stays on its current piece, or in its current wait,
    /// for that long. Otherwise it does nothing.
    bool coast(double seconds) {
        const double travelled = travelled_ + speed_ * seconds;
        if (phase_ == Phase::Moving && travelled + speed_ * timePrecision < length_) {
            travelled_ = travelled;
        } else if ((phase_ == Phase::Waiting || phase_ == Phase::Turning) && waitLeft_ > seconds + timePrecision) {
            waitLeft_ -= seconds;
        } else if (phase_ != Phase::Finished) {
            return false;
        }
        turnSeconds_ += seconds;
        return true;
    }
    /// If it has been moved. advance() does this too.
    void findFloor(const Step& step);
    /// Uses up the step's time or its work, but returns early with each event.
    Event advance(Step& step);
    /// Jumps this far along the route, without waits or events.
    void skip(double distance, const Step& step);

    /// Keeps up with a floor that may have moved during the step, before it walks on. One that `stands` goes along
    /// with it, and one that walks keeps to its route. Returns how far it went.
    Vec3 followFloor(const Step& step, const Surroundings& surroundings, bool stands);

    /// Goes up or down with a floor that has jumped from under it.
    void followJump(const Step& step, const Surroundings& surroundings);

    /// Goes on to the same waypoint from here.
    void moveTo(const Vec3& position);
    /// Starts the route again from where it stands.
    void restart();
    /// Goes on to the same waypoint by a new leg from where it stands.
    void rejoin();
    /// The next time that a chase comes into range is news.
    void forgetCatch() { caught_ = false; }
    /// After a change of settings: takes up a finished route if there is now more of it.
    void carryOn(Repeat repeat, bool onMap);
    void setHeading(const Angles& heading);

    /// With a world, only on the map.
    [[nodiscard]] Vec3 position() const { return origin_ + direction_ * travelled_; }
    /// The feet on the ground.
    [[nodiscard]] Vec3 feet(const Step& step);
    [[nodiscard]] double speed() const { return speed_; }
    /// With a world, only on the map. Between frames it is what a new order or setting will make it.
    [[nodiscard]] Vec3 velocity(const GaitSettings& gait, bool onMap, const std::optional<Vec3>& quarry) const;
    [[nodiscard]] Angles heading(const GaitSettings& gait) const {
        return turnTowards(startHeading_, goalHeading(), turnAllowed(gait.turnRate, turnSeconds_));
    }
    /// Whether it keeps this heading to the end of its piece.
    [[nodiscard]] bool keeps(const Angles& heading) const { return !isOnCurve() && heading == goal_; }
    [[nodiscard]] bool isTurning(const GaitSettings& gait) const;
    [[nodiscard]] WalkState state(const GaitSettings& gait, bool onMap, const std::optional<Vec3>& quarry) const;
    [[nodiscard]] bool isStanding() const {
        return speed_ == 0 && (phase_ == Phase::Waiting || phase_ == Phase::Finished || isChasing());
    }
    [[nodiscard]] bool isBlocked() const { return phase_ == Phase::Blocked; }
    [[nodiscard]] bool hasFinished() const { return phase_ == Phase::Finished; }
    [[nodiscard]] std::size_t waypointIndex() const { return cursor_.index; }
    [[nodiscard]] double distanceLeft(const GaitSettings& gait, bool onMap) const;
    /// Visits the pieces from the current leg on: to the end, or once around a route that repeats.
    void traceRoute(const GaitSettings& gait, FunctionRef<void(const Vec3&, const Vec3&)> visit) const;

    Route& route() { return route_; }
    [[nodiscard]] const Route& route() const { return route_; }
    void exchange(Progress& progress);
    /// After reading: finds its place on its leg again. If the leg no longer passes there, as the settings have been
    /// edited, it takes a new one.
    void findPlace(const GaitSettings& gait, bool onMap);

private:
    class ChaseFacing;
    enum class Phase : std::uint8_t {
        Departing,
        Turning,
        Moving,
        Blocked,
        Arrived,
        Waiting,
        Finished,
        Chasing,
        InRange,
        OutOfReach ///< As near as a chase comes on the map, but the quarry is on another floor.
    };

    /// An event this near the end of a step belongs to it.
    static constexpr double timePrecision = 1e-9;

    [[nodiscard]] bool isOnCurve() const { return goalChange_.yaw != 0 || goalChange_.pitch != 0; }
    [[nodiscard]] Ground ground(const Step& step) const;
    [[nodiscard]] double legSpeed(const GaitSettings& gait) const;
    [[nodiscard]] Angles goalHeading() const {
        if (!isOnCurve() || length_ == 0) {
            return goal_;
        }
        const double share = travelled_ / length_;
        return {wrap180(goal_.yaw + goalChange_.yaw * share), goal_.pitch + goalChange_.pitch * share};
    }
    void spend(Step& step, double seconds) {
        step.secondsLeft = std::max(step.secondsLeft - seconds, 0.0);
        turnSeconds_ += seconds;
    }
    void aim(const Step& step, const Vec3& startTangent, const Vec3& endTangent);
    void depart(Step& step);
    void loadPiece(const Step& step);
    void loadPiece(const Step& step, const LegShape& shape);
    Event move(Step& step);
    Event chase(Step& step);
    [[nodiscard]] bool isChasing() const { return phase_ >= Phase::Chasing; }
    [[nodiscard]] bool isOnFloorOf(const Vec3& quarry, const Step& step) const;
    /// On the map with `onMap`; zero if it is as near as a chase comes.
    [[nodiscard]] Vec3 wayTo(const Vec3& quarry, const GaitSettings& gait, bool onMap) const;
    bool lookAhead(Step& step, double distance);
    bool waitOut(Step& step);
    void stand();

    Phase phase_ = Phase::Departing;
    bool caught_ = false;  ///< The chase has come into range, and the quarry has not got away since.
    double travelled_ = 0; ///< Along the current piece.
    double length_ = 0;
    double speed_ = 0;
    double turnSeconds_ = 0;
    Vec3 origin_, direction_;

    // The heading is a function of the time since the piece began, so frames have no say in it.
    Angles startHeading_;
    Angles goal_, goalChange_; ///< At the piece's start, and over its length.

    double waitLeft_ = 0;

    Leg leg_;
    RouteCursor cursor_;

    bool placed_ = false; ///< It has found its floor since it was last moved.
    bool overGround_ = false;
    int piece_ = 0;
    int pieceCount_ = 1;
    Vec3 lastLook_;        ///< The feet when it last looked at the ground.
    double untilLook_ = 0; ///< Distance.
    Route route_;
};

} // namespace irranim::detail
