// A walker that finds its way: from turn to turn of its course, and over drops and links.

#include "motion/walker/walker.h"

namespace irranim::detail {
namespace {

/// Seconds that it waits at a drop or a link for room at the other end, at most.
constexpr double patienceAtLeap = 3;

/// It is climbed straight up or down at its lower end, rather than through the ledge.
bool isLadder(const Vec3& way) {
    return std::abs(way.Y) > length(level(way));
}

double lengthOfLink(const Vec3& way) {
    return isLadder(way) ? std::abs(way.Y) + length(level(way)) : length(way);
}

} // namespace

void Walker::plan(const Step& step, const Vec3& from, const Vec3f& goal) {
    const Vec3 feet(from.X, lastLook_.Y, from.Z);
    if (isAdrift(step, feet)) { // It goes straight, and feels its way.
        course_.set({}, narrow(feet), goal, false, [](LinkId) { return std::optional<float>(); });
    } else {
        step.ways->plan(narrow(feet), goal, course_);
    }
    // The way back to where it stood is no new try at its waypoint.
    ticksToReplan_ = phase_ == Phase::Stranded && !step.quarry ? ticksToReplan_ : 0;
    if (const int attempt = std::exchange(swerve_, 0); attempt > 0 && course_.isOnMesh()) {
        swerve(step, feet, attempt);
    }
}

/// Aside, and on from there: to the right and to the left in turn, and ever further.
void Walker::swerve(const Step& step, const Vec3& feet, int attempt) {
    const double radius = step.gait.radius;
    std::size_t ahead = 0;
    while (ahead + 1 < course_.turnsLeft() && length(level(widen(course_.turn(ahead).place) - feet)) < radius) {
        ++ahead;
    }
    const Vec3 way = unit(level(widen(course_.turn(ahead).place) - feet));
    const auto goFrom = [&](const Vec3& place, const Vec3& move) {
        const auto trace = step.ways->mesh->trace(foothold_, place, place + move);
        const Vec3 end = place + move * (trace ? std::max(trace->share - 0.05, 0.0) : 0);
        const auto free = step.ways->mesh->trace(foothold_, place, end);
        return Vec3(end.X, free ? free->endHeight : end.Y, end.Z);
    };
    const int widths = (attempt + 1) / 2;
    const Vec3 aside = goFrom(feet, Vec3(way.Z, 0, -way.X) * (radius * widths * (attempt % 2 == 0 ? 1.5 : -1.5)));
    const Vec3f past = narrow(goFrom(aside, way * (3 * radius)));
    step.ways->plan(past, Vec3f(course_.goal()), course_);
    course_.swerveBy(past);
    course_.swerveBy(narrow(aside));
}

std::optional<Vec3> Walker::freeEnd(const Step& step, const Vec3& from, const Vec3& move, double width) {
    const auto trace = step.ways->mesh->trace(foothold_, from, from + move);
    if (!trace || trace->share < 1) {
        return std::nullopt;
    }
    const Vec3 end(from.X + move.X, trace->endHeight, from.Z + move.Z);
    return meetsUnsettled(step, from, end, width) ? std::nullopt : std::optional(end);
}

std::optional<Vec3> Walker::placePast(const Step& step, const Vec3& aside, const Vec3& way, const Vec3& target,
                                      double gap) {
    constexpr int maxStretches = 24;
    const double radius = step.gait.radius;
    std::optional<Vec3> past = aside;
    for (int stretch = 0; stretch < maxStretches; ++stretch) {
        past = freeEnd(step, *past, way * (2 * radius), 1.1);
        if (!past) {
            break;
        }
        const Vec3 onward = limitLength(level(target - *past), 12 * radius);
        if (length(level(target - *past - onward)) < std::max(gap, 0.01 * radius) &&
            freeEnd(step, *past, onward, 1.05)) {
            return past;
        }
    }
    return std::nullopt;
}

void Walker::goRound(const Step& step, const Vec3& feet, double reach) {
    constexpr int maxWidths = 24;
    const double radius = step.gait.radius;
    const Vec3 toTurn = widen(course_.turn().place) - feet;
    const double distance = length(level(toTurn));
    const Vec3 ahead = feet + toTurn * (distance > reach ? reach / distance : 1);
    Box box = Box::around(feet, ahead, radius);
    box.high.Y += heightOf(step.gait);
    if (distance == 0 || !step.ways->hasLeftOut(box) || !meetsUnsettled(step, feet, ahead, 1)) {
        return;
    }
    const Vec3 way = level(toTurn) / distance;
    std::size_t next = 0;
    while (next + 1 < course_.turnsLeft() && course_.turn(next).isSwerve) {
        ++next;
    }
    // The turn after its next, too, as the thing may stand on that. A chase ends short of its last.
    for (std::size_t turn = next;
         turn < std::min(next + 2, course_.turnsLeft()) && course_.turn(turn).by == Course::By::Walking; ++turn) {
        Vec3 target = widen(course_.turn(turn).place);
        if (step.quarry && turn + 1 == course_.turnsLeft()) {
            target -= limitLength(level(target - feet), step.gait.stopDistance);
        }
        for (int attempt = 2; attempt < 2 * maxWidths; ++attempt) {
            const int widths = attempt % 2 == 0 ? attempt / 2 : -(attempt / 2);
            const auto aside = freeEnd(step, feet, Vec3(way.Z, 0, -way.X) * (radius * widths), 1);
            const auto past =
                aside ? placePast(step, *aside, way, target, length(level(target - feet)) - reach) : std::nullopt;
            if (past) {
                const Vec3f goal = course_.goal();
                rejoin();
                step.ways->plan(narrow(*past), goal, course_);
                course_.swerveBy(narrow(*past));
                course_.swerveBy(narrow(*aside));
                return;
            }
        }
    }
}

bool Walker::isOnMesh(const Leg& leg, const Step& step) {
    const LegShape shape(leg, step.gait, true);
    WalkMesh::Foothold foothold;
    double height = leg.from.Y;
    for (int index = 0; step.ways->mesh && index < shape.pieceCount(); ++index) {
        const LegShape::Piece piece = shape.piece(index);
        const auto trace = step.ways->mesh->trace(foothold, piece.from + upward(height), piece.to);
        if (!trace || trace->share < 1) {
            return false;
        }
        height = trace->endHeight;
    }
    return true;
}

/// A waypoint's corner is a curve only where that keeps to the mesh. The path's own turns are sharp, as they are
/// against what they go round.
Leg Walker::legToTurn(const Step& step) const {
    const GaitSettings& gait = step.gait;
    const Vec3f& to = course_.turn().place;
    const bool curvesOn = !same(leg_.after, leg_.to) && same(leg_.after, to);
    const Vec3 place = curvesOn ? widen(leg_.to) : position();
    const Vec3f from = narrow({place.X, lastLook_.Y, place.Z});
    Leg leg{curvesOn ? leg_.from : from, from, to, to};
    if (gait.corners == Corners::Sharp) {
        return leg;
    }
    const bool mayCurve =
        course_.turnsLeft() == 1 && course_.isComplete() && route_.waypoints()[cursor_.index].wait == 0;
    if (const auto next = mayCurve ? route_.after(cursor_, gait.repeat, true) : std::nullopt) {
        Course ahead;
        step.ways->plan(to, route_.waypoints()[next->index].position, ahead);
        leg.after = ahead.turn().place;
        const bool fits = isOnMesh(leg, step) &&
                          (gait.corners != Corners::Rounded || isOnMesh({from, to, leg.after, leg.after}, step));
        leg.after = fits ? leg.after : to;
    }
    if (gait.corners == Corners::Smooth && curvesOn && same(leg.after, to) && !isOnMesh(leg, step)) {
        leg.before = from;
    }
    return leg;
}

bool Walker::departOnCourse(Step& step) {
    if (const Vec3f& goal = route_.waypoints()[cursor_.index].position; course_.isEmpty()) {
        plan(step, same(leg_.after, leg_.to) ? position() : widen(leg_.to), goal);
    }
    if (course_.turn().by != Course::By::Walking) {
        waitForLeap();
        return false;
    }
    if (glideLeft_ > 0) { // It is in a crowd, and has its move for this tick.
        phase_ = Phase::Steered;
        return false;
    }
    leg_ = legToTurn(step);
    return true;
}

void Walker::waitForLeap() {
    phase_ = Phase::AtLeap;
    waitLeft_ = patienceAtLeap;
    speed_ = 0;
}

bool Walker::passTurn(const Step& step) {
    // Over a ledge that is only just a step high, its feet may have missed the floor that the path is on.
    if (const Vec3f& turn = course_.turn().place;
        course_.isOnMesh() && std::abs(turn.Y - expectedFeet().Y) > step.gait.stepHeight + step.gait.radius &&
        !isOnUnsettledFloor(step, expectedFeet())) {
        forgetSlope();
        lastLook_.Y = turn.Y;
    }
    if (course_.turnsLeft() > 1) {
        course_.passTurn();
        phase_ = Phase::Departing;
        return false;
    }
    // The goal may have moved a little since.
    const bool isThere = step.quarry || course_.isFor(route_.waypoints()[cursor_.index].position);
    phase_ = !isThere || step.quarry ? Phase::Departing : (course_.isComplete() ? Phase::Arrived : Phase::Stranded);
    standsFor_ = course_.end();
    course_.clear();
    return phase_ == Phase::Arrived;
}

double Walker::secondsAcross(const Course::Turn& turn, const Vec3& way, const Step& step) const {
    const double speed = std::max(step.quarry ? step.gait.speed : legSpeed(step.gait), 1e-9);
    return turn.seconds >= 0 ? turn.seconds
                             : (turn.by == Course::By::Drop ? length(level(way)) : lengthOfLink(way)) / speed;
}

const LinkCrossing* Walker::crossing(const Step& step) {
    const Course::Turn& turn = isLeaping() ? leap_ : course_.turn();
    const Vec3 way = isLeaping() ? widen(leg_.to) - widen(leg_.from) : widen(turn.place) - lastLook_;
    const double seconds = isLeaping() ? leapSeconds_ : secondsAcross(turn, way, step);
    if (turn.by != Course::By::Link || seconds <= 0 || isZero(way)) {
        return nullptr;
    }
    const double pace = lengthOfLink(way) / seconds;
    const double left = isLeaping() ? waitLeft_ : seconds;
    // They may start and land beside each other's lines.
    const double spacing = 3 * step.gait.radius + (isLadder(way) ? heightOf(step.gait) : 0);
    crossing_ = {static_cast<std::uint32_t>(turn.link),
                 lastLook_,
                 direction_ * speed_,
                 way,
                 (seconds - left) * pace,
                 pace,
                 left,
                 spacing,
                 isLadder(way)};
    return &crossing_;
}

Walker::Event Walker::beginLeap(const Step& step) {
    const Course::Turn& turn = course_.turn();
    const Vec3f from = narrow(expectedFeet());
    leg_ = Leg::straight(from, turn.place);
    const Vec3 way = widen(turn.place) - widen(from);
    aim(step, level(way), level(way));
    stand();
    stopGliding();
    leap_ = turn;
    const bool drops = turn.by == Course::By::Drop;
    leapSeconds_ = secondsAcross(turn, way, step);
    // After a drop's way across, it waits until a body would have landed.
    waitLeft_ = leapSeconds_ + (fallSeconds_ = drops ? std::sqrt(2 * std::abs(way.Y) / step.gravity) : 0);
    phase_ = Phase::Leaping;
    return drops ? Event::None : Event::Link;
}

bool Walker::goOnLeaping(Step& step) {
    const double leftBefore = waitLeft_ - fallSeconds_;
    const double secondsBefore = step.secondsLeft;
    Track* track = std::exchange(step.track, nullptr); // It only has its new place below.
    const bool ends = waitOut(step);
    step.track = track;
    const double left = ends ? 0 : std::max(waitLeft_ - fallSeconds_, 0.0);
    const Vec3 way = widen(leg_.to) - widen(leg_.from);
    const bool climbs = isOnLink() && isLadder(way);
    const double whole = climbs ? lengthOfLink(way) : length(way);
    const double toGo = left > 0 ? whole * std::min(left / leapSeconds_, 1.0) : 0;
    const Vec3 last = climbs ? (way.Y > 0 ? level(way) : upward(way.Y)) : way;
    direction_ = unit(toGo > length(last) ? way - last : last);
    lastLook_ = origin_ =
        toGo > length(last) ? widen(leg_.from) + direction_ * (whole - toGo) : widen(leg_.to) - direction_ * toGo;
    floorSlope_ = {};
    floorIsKnown_ = false;
    speed_ = left > 0 ? whole / leapSeconds_ : 0;
    if (track) {
        const auto passCorner = [&](const Vec3& corner, double leftThere) {
            if (leftBefore > leftThere && left <= leftThere) {
                track->goTo(corner, step.endsAgo + secondsBefore - (leftBefore - leftThere));
            }
        };
        if (climbs) {
            passCorner(widen(leg_.to) - last, leapSeconds_ * length(last) / whole);
        }
        passCorner(widen(leg_.to), 0);
        writeTrack(step);
    }
    if (ends) {
        step.workLeft -= workPerEvent;
        phase_ = Phase::Departing;
        leg_ = Leg::straight(leg_.to, leg_.to);
        course_.isEmpty() || course_.turnsLeft() == 1 || ticksToReplan_ > 0 ? course_.clear() : course_.passTurn();
    }
    return ends;
}

void Walker::leaveWays() {
    forgetSlope();
    stopGliding();
    foothold_ = {};
    rejoin();
}

void Walker::noteChange(const Box& box, const GaitSettings& gait) {
    const Box around = box.grown(2 * gait.radius);
    floorIsKnown_ = floorIsKnown_ && !around.contains({lastLook_, lastLook_});
    auto bearing = course_.isEmpty() ? Course::Bearing::None : course_.bearingOf(around, position());
    bearing = phase_ == Phase::Stranded ? std::max(bearing, Course::Bearing::Shorter) : bearing;
    bearing = isAtRest() && around.contains({lastLook_, lastLook_}) ? Course::Bearing::Touches : bearing;
    if (bearing == Course::Bearing::None) {
        return;
    }
    untilLook_ = bearing == Course::Bearing::Touches ? 0 : untilLook_;
    // Not all in one tick. One who comes to it before then takes a new path there.
    const double where = std::round((position().X + 1.7 * position().Z) / gait.radius * 16);
    const int ticks = 1 + static_cast<int>(std::fmod(std::abs(where), bearing == Course::Bearing::Touches ? 4 : 10));
    ticksToReplan_ = ticksToReplan_ > 0 ? std::min(ticksToReplan_, ticks) : ticks;
}

} // namespace irranim::detail
