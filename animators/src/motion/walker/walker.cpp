#include "motion/walker/walker.h"

#include <utility>

namespace irranim::detail {

void Walker::moveTo(const Vec3& position) {
    origin_ = position;
    travelled_ = length_ = 0;
    placed_ = floorIsKnown_ = false;
    displaced_ = true;
    quarryStood_.reset();
    lastLook_ = position;
    floorSlope_ = {};
    phase_ = isLeaping() ? Phase::Departing : phase_;
    stopGliding();
    rejoin();
}

void Walker::restart() {
    cursor_ = {};
    phase_ = isLeaping() ? phase_ : Phase::Departing;
    displaced_ = false;
    blockedAt_.reset();
    rejoin();
}

bool Walker::keepsOnFor(const Vec3f& point, const Vec3f& old, const GaitSettings& gait) {
    if (same(point, old)) {
        return !(displaced_ && hasFinished());
    }
    if (phase_ == Phase::Stranded && length(widen(point - old)) < 2 * gait.radius) {
        ticksToReplan_ = ticksToReplan_ > 0 ? ticksToReplan_ : 5;
        return true;
    }
    return !isAtRest() && !course_.isEmpty() && length(widen(point - course_.goal())) < 0.1 * course_.lengthAfterTurn();
}

void Walker::block(double seconds) {
    waitLeft_ = seconds;
    phase_ = Phase::Blocked;
    speed_ = 0;
}

void Walker::noteHeadway(const Step& step) {
    if (blockedAt_ && (!step.ways || (!course_.isEmpty() && course_.isComplete())) &&
        length(level(position() - widen(*blockedAt_))) > 2 * step.gait.radius) {
        blockedAt_.reset();
    }
}

void Walker::carryOn(Repeat repeat, bool onMap) {
    if (const auto next =
            hasFinished() && !route_.waypoints().empty() ? route_.after(cursor_, repeat, onMap) : std::nullopt) {
        departFor(*next);
    }
}

void Walker::departFor(RouteCursor cursor) {
    cursor_ = cursor;
    phase_ = Phase::Departing;
    course_.clear();
    home_.reset();
}

void Walker::rejoin() {
    course_.clear();
    home_.reset();
    arrives_ = heldUp_ = settled_ = false;
    if (isLeaping()) {
        return;
    }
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

double Walker::legSpeed(const GaitSettings& gait) const {
    const auto& waypoints = route_.waypoints();
    const bool onRoute = cursor_.index < waypoints.size() && waypoints[cursor_.index].speed > 0;
    return onRoute ? waypoints[cursor_.index].speed : gait.speed;
}

void Walker::writeTrack(const Step& step) {
    // Finding the feet may take a cast.
    const Vec3* last = step.world && !isLeaping() ? step.track->place() : nullptr;
    step.track->goTo(last && same(level(*last), level(position())) ? *last : feet(step),
                     step.endsAgo + step.secondsLeft);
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
    if (!step.ways) {
        leg_ = route_.legTo(cursor_, leg_, gait.repeat, step.world != nullptr);
    } else if (!departOnCourse(step)) {
        return;
    }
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
            return course_.isEmpty() || passTurn(step) ? Event::Waypoint : Event::None;
        }
        --step.workLeft;
        ++piece_;
        loadPiece(step);
    }
    return Event::None;
}

Walker::Event Walker::advance(Step& step) {
    findFloor(step);
    if (glideLeft_ > 0) {
        checkGlide(step);
    }
    Event event = Event::None;
    do {
        mark(step);
        if (!blockedAt_ && isStuck()) {
            blockedAt_ = narrow(position());
            return Event::Blocked;
        }
        event = step.quarry && !step.ways ? chase(step) : goOn(step);
    } while (event == Event::None && !blockedAt_ && isStuck());
    return event;
}

/// Until the time or the work runs out, there is an event, or it is newly stuck.
Walker::Event Walker::goOn(Step& step) {
    while (step.workLeft > 0 && (blockedAt_ || !isStuck())) {
        mark(step);
        if (step.quarry && phase_ != Phase::AtLeap && !isLeaping()) {
            return chaseInCrowd(step);
        }
        if (!step.quarry && route_.waypoints().empty() && phase_ != Phase::Finished && !isLeaping()) {
            stand();
            phase_ = Phase::Finished;
        }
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
            phase_ = length_ > 0 ? Phase::Moving : Phase::Departing;
            break;
        case Phase::Moving:
            if (const Event event = move(step); event != Event::None || phase_ == Phase::Moving) {
                return event;
            }
            break;
        case Phase::Steered:
            if (!endGlide(step)) {
                return Event::None;
            }
            if (phase_ == Phase::Arrived) {
                return Event::Waypoint;
            }
            break;
        case Phase::AtLeap:
            if (!waitOut(step)) {
                return Event::None;
            }
            if (beginLeap(step) == Event::Link) {
                return Event::Link;
            }
            break;
        case Phase::Leaping:
            if (!goOnLeaping(step)) {
                return Event::None;
            }
            break;
        case Phase::Arrived:
            waitLeft_ = route_.waypoints()[cursor_.index].wait;
            speed_ = 0;
            blockedAt_.reset();
            displaced_ = false;
            phase_ = Phase::Waiting;
            break;
        case Phase::Waiting:
            if (!waitOut(step)) {
                return Event::None;
            }
            if (const auto next = route_.after(cursor_, step.gait.repeat, step.world != nullptr)) {
                departFor(*next);
                break;
            }
            phase_ = Phase::Finished;
            return Event::Finish;
        case Phase::Finished:
        case Phase::Stranded:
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
    Step skipping{gait, step.world, std::nullopt, 0, 0, step.workLeft, step.ways};
    advance(skipping);
    while (distance > 0 && skipping.workLeft > 0 && phase_ != Phase::Finished && phase_ != Phase::Stranded) {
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
