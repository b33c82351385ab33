#pragma once

#include "geometry/function_ref.h"
#include "motion/crowd/crowd_agent.h"
#include "motion/progress.h"
#include "motion/track.h"
#include "motion/turning.h"
#include "motion/walker/course.h"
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
        double room = 0; ///< In a crowd: the nearest that the two can be.
    };
    /// One call's worth of time.
    struct Step {
        const GaitSettings& gait;
        const Caster* world = nullptr;
        std::optional<Quarry> quarry;
        double seconds = 0;
        double secondsLeft = 0;
        int workLeft = 0; ///< A waypoint takes workPerEvent of it; a piece of a curve or a look at the ground takes 1.
        Wayfinder* ways = nullptr; ///< With it, the walker finds its way, and is in a crowd.
        double gravity = 0;        ///< For drops.
        Track* track = nullptr;    ///< Of its feet, if triggers need that.
        double endsAgo = 0;        ///< Seconds from its end to the frame's time.
    };
    /// What getters need, between frames, to say what a new order or setting will make of it.
    struct Outlook {
        const GaitSettings& gait;
        bool onMap = false;
        std::optional<Vec3> quarry;
        Wayfinder* ways = nullptr; ///< If it isYetToPlan().
    };
    static constexpr int workPerEvent = 16;
    enum class Event : std::uint8_t { None, Waypoint, Finish, Blocked, Link };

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
    /// The same with a Wayfinder, if it also stays on the floor that it knows, and nothing is unsettled there.
    bool coastOnFloor(double seconds, const GaitSettings& gait, const Wayfinder& ways) {
        const bool glides = phase_ == Phase::Steered && !arrives_ && seconds <= glideLeft_ + timePrecision;
        const double distance = speed_ * seconds;
        if (!floorIsKnown_ || (heldUp_ && !blockedAt_) ||
            (speed_ > 0 && distance + speed_ * timePrecision >= untilLook_) ||
            isUnsettled(gait, ways, lastLook_, glideLeft_ > 0 ? length(glide_) * crowdTickSeconds : 0) ||
            !(glides || coast(seconds))) {
            return false;
        }
        turnSeconds_ += glides ? seconds : 0;
        untilLook_ -= distance;
        glideFor(seconds);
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
    /// The next time that a chase comes into range, or is blocked, is news.
    void forgetCatch() {
        caught_ = settled_ = false;
        blockedAt_.reset();
    }
    /// Stands Blocked for this long, and then tries again.
    void block(double seconds);
    /// Its body has not got past something this many times, so its next path starts by another line.
    void swerveNext(int attempt) { swerve_ = attempt; }
    /// Whether to be sent to this point is no new order, as it is on its way to `old` or there.
    bool keepsOnFor(const Vec3f& point, const Vec3f& old, const GaitSettings& gait);
    /// Its Wayfinder is gone, or has been replaced.
    void leaveWays();
    /// The scenery has changed there.
    void noteChange(const Box& box, const GaitSettings& gait);

    /// A crowd's tick: it says what it wants, is asked about walls, and takes what it gets.
    void propose(Step& step, bool onBeat, CrowdAgent& agent);
    /// For one whose way the crowd has no say in.
    void proposeAsFixed(const GaitSettings& gait, bool moves, CrowdAgent& agent) const;
    /// One who `leadsABody` must keep its whole radius from walls, which is more than the mesh sees to.
    std::optional<Footing::Wall> firstWall(Step& step, const Vec3& feet, const Vec3& move, bool leadsABody);
    void accept(Step& step, const CrowdAgent& agent);

    /// After a change of settings: takes up a finished route if there is now more of it.
    void carryOn(Repeat repeat, bool onMap);
    void setHeading(const Angles& heading);

    /// With a world, only on the map.
    [[nodiscard]] Vec3 position() const { return origin_ + direction_ * travelled_; }
    /// The feet on the ground.
    [[nodiscard]] Vec3 feet(const Step& step);
    /// The same, going by its last look at the ground.
    [[nodiscard]] Vec3 expectedFeet() const {
        const Vec3 place = position();
        return {place.X, lastLook_.Y + dot(floorSlope_, place - lastLook_), place.Z};
    }
    static float heightOf(const GaitSettings& gait) { return std::max(gait.height, 2 * gait.radius); }
    [[nodiscard]] double speed() const { return glideLeft_ > 0 ? length(glide_) : speed_; }
    /// With a world, only on the map.
    [[nodiscard]] Vec3 velocity(const Outlook& outlook) const;
    [[nodiscard]] Angles heading(const GaitSettings& gait) const {
        return turnTowards(startHeading_, goalHeading(), turnAllowed(gait.turnRate, turnSeconds_));
    }
    /// Whether it keeps this heading to the end of its piece.
    [[nodiscard]] bool keeps(const Angles& heading) const { return !isOnCurve() && heading == goal_; }
    [[nodiscard]] bool isTurning(const GaitSettings& gait) const;
    [[nodiscard]] WalkState state(const Outlook& outlook) const;
    [[nodiscard]] bool isStanding() const { return speed() == 0 && (isAtRest() || isChasing()); }
    [[nodiscard]] bool isBlocked() const { return phase_ == Phase::Blocked; }
    [[nodiscard]] bool hasCourse() const { return !course_.isEmpty(); }
    [[nodiscard]] bool isYetToPlan() const { return phase_ == Phase::Departing && course_.isEmpty(); }
    [[nodiscard]] bool isLeaping() const { return phase_ == Phase::Leaping; }
    [[nodiscard]] bool isOnLink() const { return isLeaping() && leap_.by == Course::By::Link; }
    /// Of its latest leap.
    [[nodiscard]] const Course::Turn& leap() const { return leap_; }
    [[nodiscard]] bool hasFinished() const { return phase_ == Phase::Finished; }
    [[nodiscard]] std::size_t waypointIndex() const { return cursor_.index; }
    [[nodiscard]] double distanceLeft(const Outlook& outlook) const;
    /// Visits the stretches of the path that it is on. False if there is none.
    bool traceCourse(FunctionRef<void(const Vec3&, const Vec3&)> visit) const;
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
        OutOfReach, ///< As near as a chase comes, but the quarry is on another floor or behind something.
        Steered,    ///< By a crowd.
        Stranded,   ///< At the end of a path that does not reach its waypoint.
        AtLeap,     ///< It waits for room at the other end of a drop or a link.
        Leaping
    };

    /// An event this near the end of a step belongs to it.
    static constexpr double timePrecision = 1e-9;

    [[nodiscard]] bool isOnCurve() const { return goalChange_.yaw != 0 || goalChange_.pitch != 0; }
    [[nodiscard]] bool isAtRest() const {
        return phase_ == Phase::Waiting || phase_ == Phase::Finished || phase_ == Phase::Stranded;
    }
    [[nodiscard]] bool isStuck() const {
        return phase_ == Phase::Blocked || phase_ == Phase::Stranded || heldUp_ ||
               (phase_ == Phase::OutOfReach && speed() == 0);
    }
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
        glideFor(seconds);
        mark(step);
    }
    void mark(const Step& step) {
        if (step.track) {
            writeTrack(step);
        }
    }
    void writeTrack(const Step& step);
    void glideFor(double seconds) {
        if (glideLeft_ > 0) {
            origin_ += glide_ * std::min(seconds, glideLeft_);
            glideLeft_ = std::max(glideLeft_ - seconds, timePrecision); // Only the next tick ends it.
        }
    }
    Event goOn(Step& step);
    void aim(const Step& step, const Vec3& startTangent, const Vec3& endTangent);
    void departFor(RouteCursor cursor);
    void depart(Step& step);
    void loadPiece(const Step& step);
    void loadPiece(const Step& step, const LegShape& shape);
    Event move(Step& step);
    Event chase(Step& step);
    [[nodiscard]] bool isChasing() const { return phase_ >= Phase::Chasing && phase_ <= Phase::OutOfReach; }
    [[nodiscard]] bool isOnFloorOf(const Vec3& quarry, const Step& step) const;
    static bool seesQuarry(const Vec3& feet, const Vec3& quarry, const Step& step);
    /// Whether the quarry's own collider lets it no nearer than this.
    static bool touchesQuarry(const Vec3& feet, const Step& step);
    /// On the map with `onMap`; zero if it is as near as a chase comes.
    [[nodiscard]] Vec3 wayTo(const Vec3& quarry, const GaitSettings& gait, bool onMap) const;
    bool waitOut(Step& step);
    void stand();
    void noteHeadway(const Step& step);
    [[nodiscard]] Course courseIn(const Outlook& outlook) const;

    // In walker_floor.cpp.
    [[nodiscard]] Ground ground(const Step& step, bool onMesh = false) const;
    static bool isUnsettled(const GaitSettings& gait, const Wayfinder& ways, const Vec3& feet, double reach) {
        const double sideways = gait.radius + reach;
        return !ways.isAllSettled() && ways.isUnsettled({feet - Vec3(sideways, gait.stepHeight + reach, sideways),
                                                         feet + Vec3(sideways, heightOf(gait) + reach, sideways)});
    }
    static bool isUnsettled(const Step& step, const Vec3& feet, double reach) {
        return isUnsettled(step.gait, *step.ways, feet, reach);
    }
    /// For a body that is this many times as wide, and takes steps.
    static bool meetsUnsettled(const Step& step, const Vec3& from, const Vec3& to, double width);
    static bool isOnUnsettledFloor(const Step& step, const Vec3& feet);
    /// Whether it stands on a floor that moves, and that the mesh does not have there.
    bool isAdrift(const Step& step, const Vec3& feet);
    void forgetSlope();
    /// While it stands.
    void checkFloor(const Step& step);
    std::optional<Caster::Hit> floorOnMesh(const Step& step, const Ground& below, const Vec3& from, const Vec3& to);
    /// Finds the floor's slope for a move from its last look.
    void lookAlong(const Step& step, const Vec3& move, bool unsettled);
    /// Whether the mesh has changed since its path was found, so that its next stride is no longer on that.
    bool isCutOff(const Step& step, double distance);
    /// Ends a glide that leads through something which was not there at the tick.
    void checkGlide(const Step& step);
    double freeWayOnMesh(const Step& step, double distance);
    double freeWay(const Step& step, double distance);
    bool lookAhead(Step& step, double distance);

    // In walker_course.cpp.
    void plan(const Step& step, const Vec3& from, const Vec3f& goal);
    void swerve(const Step& step, const Vec3& feet, int attempt);
    /// Where a move on the mesh ends, if nothing that is off the mesh is in the way of a body this many times as wide.
    std::optional<Vec3> freeEnd(const Step& step, const Vec3& from, const Vec3& move, double width);
    /// Leads its course round what is left out of the mesh, if that is within `reach` ahead and there is room.
    void goRound(const Step& step, const Vec3& feet, double reach);
    /// Where to turn back towards `target`, after going on from `aside`. It gets nearer to that than `gap`.
    std::optional<Vec3> placePast(const Step& step, const Vec3& aside, const Vec3& way, const Vec3& target, double gap);
    [[nodiscard]] static bool isOnMesh(const Leg& leg, const Step& step);
    [[nodiscard]] Leg legToTurn(const Step& step) const;
    /// False if it is not to walk a leg just now.
    bool departOnCourse(Step& step);
    /// Returns whether it has arrived at its waypoint.
    bool passTurn(const Step& step);
    void waitForLeap();
    [[nodiscard]] double secondsAcross(const Course::Turn& turn, const Vec3& way, const Step& step) const;
    /// Null unless it is on a link that takes time, or at one.
    const LinkCrossing* crossing(const Step& step);
    Event beginLeap(const Step& step);
    /// Returns whether the leap has ended.
    bool goOnLeaping(Step& step);

    // In walker_steering.cpp.
    /// Nothing off the mesh.
    std::optional<bool> sees(const Vec3f& place, const Vec3& feet, const Step& step);
    /// Whether its floor has left the mesh that its course is on, or it has come onto the mesh with a course that is
    /// not.
    bool hasChangedGround(const Step& step);
    void keepToCourse(const Step& step, const Vec3& feet, double stride, bool onBeat);
    void keepUpWith(const Vec3f& goal, const Step& step, const Vec3& feet, bool onBeat);
    [[nodiscard]] std::optional<Vec3f> goalInCrowd(const Step& step) const;
    [[nodiscard]] double gapToQuarry(const Step& step, const CrowdAgent& agent) const;
    [[nodiscard]] bool hasQuarryMoved(const Step& step) const;
    void glide(Step& step, const CrowdAgent& agent);
    void stopGliding();
    void acceptChase(const Step& step, const CrowdAgent& agent);
    void leaveCrowd(const Step& step, const Vec3& feet);
    /// Returns whether its phase has changed.
    bool endGlide(Step& step);
    Event chaseInCrowd(Step& step);

    void exchangeWays(Progress& progress);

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
    Vec3 lastLook_;                  ///< The feet when it last looked at the ground.
    double untilLook_ = 0;           ///< Distance.
    Vec3 floorSlope_;                ///< The rise from lastLook_ for each unit on the map,
    bool floorIsKnown_ = false;      ///< which is exact until the next look.
    bool displaced_ = false;         ///< It has been put or carried somewhere since its order.
    std::optional<Vec3f> blockedAt_; ///< Where it said that it was blocked, until it has got on from there.
    Route route_;

    Course course_;
    int ticksToReplan_ = 0;
    int swerve_ = 0;
    Course::Turn leap_;
    double leapSeconds_ = 0; ///< On the way across,
    double fallSeconds_ = 0; ///< and after that.

    LinkCrossing crossing_; ///< During a tick.

    Vec3 glide_;           ///< Its velocity in a crowd,
    double glideLeft_ = 0; ///< for this many seconds. 0 if it goes as it likes.
    bool arrives_ = false; ///< At the end of the glide.
    bool heldUp_ = false;
    bool metWall_ = false;             ///< In its last tick.
    bool settled_ = false;             ///< Others who chase the same let it no nearer.
    std::optional<Vec3f> quarryStood_; ///< Where its quarry last moved to, in a crowd.
    Manners manners_;
    WalkMesh::Foothold foothold_;
    std::optional<Vec3f> home_; ///< Where it stood before it gave way.
    Vec3f standsFor_;           ///< The end of its last path.
};

} // namespace irranim::detail
