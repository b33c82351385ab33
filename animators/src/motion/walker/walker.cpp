#include "motion/walker/walker.h"

#include "collision/crush.h"

#include <utility>

namespace irranim::detail {
namespace {

/// Seconds between a blocked walker's tries.
constexpr double retryTime = 0.1;

} // namespace

void Walker::moveTo(const Vec3& position) {
    origin_ = position;
    travelled_ = length_ = 0;
    placed_ = false;
    lastLook_ = position;
    rejoin();
}

void Walker::restart() {
    cursor_ = {};
    phase_ = Phase::Departing;
    rejoin();
}

void Walker::carryOn(Repeat repeat, bool onMap) {
    if (const auto next =
            hasFinished() && !route_.waypoints().empty() ? route_.after(cursor_, repeat, onMap) : std::nullopt) {
        cursor_ = *next;
        phase_ = Phase::Departing;
    }
}

void Walker::rejoin() {
    stand();
    leg_ = Leg::straight(narrow(origin_), narrow(origin_));
    if (phase_ != Phase::Arrived && phase_ != Phase::Waiting && phase_ != Phase::Finished) {
        phase_ = Phase::Departing;
    }
}

/// Makes the present place and goal heading the start of a piece of no length.
void Walker::stand() {
    goal_ = goalHeading();
    goalChange_ = {};
    origin_ = position();
    travelled_ = length_ = speed_ = untilLook_ = 0;
}

void Walker::setHeading(const Angles& heading) {
    if (length_ == 0) {
        goal_ = heading;
    }
    startHeading_ = heading;
    turnSeconds_ = 0;
}

bool Walker::isTurning(const GaitSettings& gait) const {
    return gait.faceTravel && ((speed_ > 0 && isOnCurve()) || !(heading(gait) == goalHeading()));
}

Vec3 Walker::wayTo(const Vec3& quarry, const GaitSettings& gait, bool onMap) const {
    const Vec3 offset = onMap ? level(quarry - position()) : quarry - position();
    return length(offset) > gait.stopDistance * (1 + 1e-6) ? offset : Vec3();
}

Vec3 Walker::velocity(const GaitSettings& gait, bool onMap, const std::optional<Vec3>& quarry) const {
    if (quarry && phase_ != Phase::Blocked) {
        return isChasing() && phase_ != Phase::Chasing ? direction_ * speed_
                                                       : unit(wayTo(*quarry, gait, onMap)) * double{gait.speed};
    }
    if (phase_ == Phase::Departing && !route_.waypoints().empty() && !gait.stopToTurn) {
        const LegShape::Piece first = LegShape(route_.legTo(cursor_, leg_, gait.repeat, onMap), gait, onMap).piece(0);
        return unit(first.to - first.from) * legSpeed(gait);
    }
    return direction_ * (phase_ == Phase::Moving ? legSpeed(gait) : speed_);
}

WalkState Walker::state(const GaitSettings& gait, bool onMap, const std::optional<Vec3>& quarry) const {
    if (quarry && !isChasing() && phase_ != Phase::Blocked) { // It has only just been told to chase.
        return isZero(wayTo(*quarry, gait, onMap)) ? WalkState::Idle : WalkState::Moving;
    }
    switch (phase_) {
    case Phase::Blocked:
        return WalkState::Blocked;
    case Phase::Waiting:
        return WalkState::Waiting;
    case Phase::OutOfReach:
        return speed_ > 0 ? WalkState::Moving : WalkState::Blocked;
    case Phase::Finished:
    case Phase::InRange:
        return speed_ > 0 ? WalkState::Moving : WalkState::Idle;
    default:
        return route_.waypoints().empty() && phase_ == Phase::Departing ? WalkState::Idle : WalkState::Moving;
    }
}

double Walker::legSpeed(const GaitSettings& gait) const {
    const auto& waypoints = route_.waypoints();
    const bool onRoute = cursor_.index < waypoints.size() && waypoints[cursor_.index].speed > 0;
    return onRoute ? waypoints[cursor_.index].speed : gait.speed;
}

double Walker::distanceLeft(const GaitSettings& gait, bool onMap) const {
    if (phase_ == Phase::Finished || route_.waypoints().empty()) {
        return 0;
    }
    Leg leg = leg_;
    double ofLeg = 0;
    if (phase_ == Phase::Departing) {
        leg = route_.legTo(cursor_, leg_, gait.repeat, onMap);
        ofLeg = LegShape(leg, gait, onMap).lengthFrom(0);
    } else if (phase_ != Phase::Arrived && phase_ != Phase::Waiting) {
        ofLeg = LegShape(leg, gait, onMap).lengthFrom(piece_) - travelled_;
    }
    return ofLeg + route_.lengthAfter(cursor_, leg, gait, onMap);
}

void Walker::traceRoute(const GaitSettings& gait, FunctionRef<void(const Vec3&, const Vec3&)> visit) const {
    const std::size_t count = route_.waypoints().size();
    std::optional<RouteCursor> cursor = cursor_;
    Leg leg = leg_;
    for (std::size_t i = 0; cursor && count > 0 && i <= (gait.repeat == Repeat::PingPong ? 2 * count : count); ++i) {
        if (i > 0 || phase_ == Phase::Departing) {
            leg = route_.legTo(*cursor, leg, gait.repeat, false);
        }
        const LegShape shape(leg, gait, false);
        for (int index = 0; index < shape.pieceCount(); ++index) {
            const LegShape::Piece piece = shape.piece(index);
            visit(piece.from, piece.to);
        }
        cursor = route_.after(*cursor, gait.repeat, false);
    }
}

Ground Walker::ground(const Step& step) const {
    return {*step.world, step.gait, step.quarry ? step.gait.speed : legSpeed(step.gait)};
}

Vec3 Walker::followFloor(const Step& step, const Surroundings& surroundings, bool stands) {
    const Ground below = ground(step);
    const auto drift = placed_ && overGround_ ? below.driftAt(lastLook_, surroundings) : std::nullopt;
    if (!drift) {
        return {};
    }
    const Vec3 before = lastLook_;
    lastLook_.Y += drift->way.Y;
    if (stands && length(level(drift->way)) + std::abs(drift->yaw) > 1e-9 * step.gait.radius) {
        const Vec3 way = level(drift->way);
        const Vec3 carried =
            way * (step.gait.stopAtObstacles ? below.clearShare(lastLook_, lastLook_ + way, false) : 1);
        const Angles facing = heading(step.gait);
        stand();
        origin_ += carried;
        lastLook_ += carried;
        if (!isChasing()) {
            rejoin();
        }
        startHeading_ = {wrap180(facing.yaw + drift->yaw), facing.pitch};
        goal_.yaw = wrap180(goal_.yaw + drift->yaw);
        turnSeconds_ = 0;
    }
    lastLook_.Y = below.heightNear(lastLook_);
    return lastLook_ - before;
}

void Walker::followJump(const Step& step, const Surroundings& surroundings) {
    const Vec3 stride = upward(ground(step).stride());
    if (const auto jump = placed_ ? jumpOfFloor(lastLook_ + stride, stride * -2.0, surroundings) : std::nullopt) {
        lastLook_.Y = jump->point(lastLook_).Y;
    }
}

Vec3 Walker::feet(const Step& step) {
    const Vec3 place = position();
    if (!step.world) {
        return place;
    }
    const Ground below = ground(step);
    const auto height = below.heightAfter(lastLook_, place);
    if (height && speed_ == 0) { // Standing, it keeps up with a floor that moves.
        lastLook_ = {place.X, *height, place.Z};
    }
    if (height || !overGround_) {
        return {place.X, height.value_or(lastLook_.Y), place.Z};
    }
    return {place.X, below.heightAtEdge(lastLook_, place), place.Z};
}

/// Takes the floor here as its own, and finds how far it may go before looking again: false for not at all.
bool Walker::lookAhead(Step& step, double distance) {
    --step.workLeft;
    const Ground below = ground(step);
    const Vec3 from = lastLook_;
    Vec3 place = position();
    const auto height = below.heightAfter(from, place);
    place.Y = height ? *height : (overGround_ ? below.heightAtEdge(from, place) : from.Y);
    overGround_ = height.has_value();
    lastLook_ = place;
    untilLook_ = below.stride();
    if (step.gait.stopAtObstacles) {
        const double ahead = std::min(untilLook_, distance);
        const double share = below.clearShare(place, place + direction_ * ahead, overGround_);
        untilLook_ = share < 1 && share * ahead < 1e-3 * below.stride() ? 0 : share * ahead;
    }
    if (untilLook_ > 0) {
        return true;
    }
    // The world stands still during a step, so there is no use in trying again before its end.
    waitLeft_ = retryTime * (std::floor((step.secondsLeft + timePrecision) / retryTime) + 1);
    phase_ = Phase::Blocked;
    speed_ = 0;
    return false;
}

/// Whether the wait ended within the step.
bool Walker::waitOut(Step& step) {
    const bool ends = waitLeft_ <= step.secondsLeft + timePrecision;
    const double seconds = ends ? waitLeft_ : step.secondsLeft;
    waitLeft_ -= seconds;
    spend(step, seconds);
    return ends;
}

/// Call it before the piece changes, so that the new turn starts from the heading that the old one reached.
void Walker::aim(const Step& step, const Vec3& startTangent, const Vec3& endTangent) {
    startHeading_ = heading(step.gait);
    turnSeconds_ = 0;
    const auto headingAlong = [&](const Vec3& tangent, const Angles& fallback) {
        const Angles angles = anglesOf(tangent, fallback);
        return Angles{angles.yaw, step.gait.pitchWithRoute ? angles.pitch : 0};
    };
    goal_ = isZero(startTangent) ? goalHeading() : headingAlong(startTangent, goalHeading());
    const Angles end = same(startTangent, endTangent) ? goal_ : headingAlong(endTangent, goal_);
    goalChange_ = Angles{wrap180(end.yaw - goal_.yaw), end.pitch - goal_.pitch};
}

void Walker::loadPiece(const Step& step) {
    if (step.gait.corners == Corners::Sharp) {
        loadPiece(step, LegShape(leg_, step.gait, step.world != nullptr));
    } else {
        loadPiece(step, route_.curveOf(leg_, step.gait, step.world != nullptr));
    }
}

void Walker::loadPiece(const Step& step, const LegShape& shape) {
    const LegShape::Piece piece = shape.piece(piece_);
    aim(step, piece.startTangent, piece.endTangent);
    pieceCount_ = shape.pieceCount();
    origin_ = piece.from;
    direction_ = piece.length > 0 ? (piece.to - piece.from) / piece.length : Vec3();
    length_ = piece.length;
    travelled_ = 0;
    untilLook_ = step.gait.stopAtObstacles ? 0 : untilLook_;
}

void Walker::depart(Step& step) {
    const GaitSettings& gait = step.gait;
    step.workLeft -= workPerEvent;
    leg_ = route_.legTo(cursor_, leg_, gait.repeat, step.world != nullptr);
    piece_ = 0;
    untilLook_ = 0;
    loadPiece(step);
    const bool atCorner = gait.corners == Corners::Sharp || same(leg_.before, leg_.from);
    const bool turnsFirst = gait.stopToTurn && gait.faceTravel && gait.turnRate > 0 && atCorner && length_ > 0;
    waitLeft_ = turnsFirst ? turnBetween(startHeading_, goal_) / gait.turnRate : 0;
    phase_ = turnsFirst ? Phase::Turning : Phase::Moving;
    speed_ = 0;
}

/// Goes along the leg until the time or the work runs out, it is blocked, or it arrives.
Walker::Event Walker::move(Step& step) {
    speed_ = legSpeed(step.gait);
    while (step.workLeft > 0) {
        const double ofPiece = length_ - travelled_;
        if (step.world && untilLook_ <= 0 && ofPiece > 0 && !lookAhead(step, ofPiece)) {
            break;
        }
        const double free = step.world && ofPiece > 0 ? std::min(ofPiece, untilLook_) : ofPiece;
        const bool getsThere = free <= speed_ * (step.secondsLeft + timePrecision);
        const double distance = getsThere ? free : speed_ * step.secondsLeft;
        travelled_ += distance;
        untilLook_ -= distance;
        spend(step, getsThere && distance == 0 ? 0 : (getsThere ? distance / speed_ : step.secondsLeft));
        if (!getsThere) {
            break;
        }
        if (free < ofPiece) {
            continue;
        }
        travelled_ = length_;
        if (piece_ + 1 >= pieceCount_) {
            phase_ = Phase::Arrived;
            const double speed = speed_;
            stand();
            if (step.gait.corners != Corners::Rounded || same(leg_.to, leg_.after)) {
                origin_ = widen(leg_.to);
            }
            speed_ = speed;
            return Event::Waypoint;
        }
        --step.workLeft;
        ++piece_;
        loadPiece(step);
    }
    return Event::None;
}

void Walker::findFloor(const Step& step) {
    if (step.world && !placed_) {
        const auto height = ground(step).heightAt(lastLook_);
        lastLook_.Y = height.value_or(lastLook_.Y);
        overGround_ = height.has_value();
        placed_ = true;
    }
}

Walker::Event Walker::advance(Step& step) {
    findFloor(step);
    if (step.quarry) {
        return chase(step);
    }
    if (route_.waypoints().empty() && phase_ != Phase::Finished) {
        stand();
        phase_ = Phase::Finished;
    }
    while (step.workLeft > 0) {
        switch (phase_) {
        case Phase::Chasing:
        case Phase::InRange:
        case Phase::OutOfReach:
            rejoin();
            break;
        case Phase::Departing:
            depart(step);
            break;
        case Phase::Turning:
        case Phase::Blocked:
            if (!waitOut(step)) {
                return Event::None;
            }
            phase_ = Phase::Moving;
            break;
        case Phase::Moving:
            if (const Event event = move(step); phase_ != Phase::Blocked) {
                return event;
            }
            break;
        case Phase::Arrived:
            waitLeft_ = route_.waypoints()[cursor_.index].wait;
            speed_ = 0;
            phase_ = Phase::Waiting;
            break;
        case Phase::Waiting:
            if (!waitOut(step)) {
                return Event::None;
            }
            if (const auto next = route_.after(cursor_, step.gait.repeat, step.world != nullptr)) {
                cursor_ = *next;
                phase_ = Phase::Departing;
                break;
            }
            phase_ = Phase::Finished;
            return Event::Finish;
        case Phase::Finished:
            spend(step, step.secondsLeft);
            return Event::None;
        }
    }
    return Event::None;
}

void Walker::skip(double distance, const Step& step) {
    GaitSettings gait = step.gait;
    gait.stopToTurn = gait.stopAtObstacles = false;
    gait.turnRate = 0;
    Step skipping{gait, step.world, std::nullopt, 0, 0, step.workLeft};
    advance(skipping);
    while (distance > 0 && skipping.workLeft > 0 && phase_ != Phase::Finished) {
        waitLeft_ = 0;
        const double speed = legSpeed(gait);
        const double stretch = phase_ == Phase::Moving && speed > 0 ? std::min(distance, length_ - travelled_) : 0;
        skipping.secondsLeft = stretch > 0 ? stretch / speed : 0;
        distance -= stretch;
        --skipping.workLeft;
        advance(skipping);
    }
    setHeading(goalHeading());
}

} // namespace irranim::detail
