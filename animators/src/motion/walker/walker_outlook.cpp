// What a walker says of itself. Between frames that is what a new order or setting will make of it.

#include "motion/walker/walker.h"

namespace irranim::detail {

Vec3 Walker::wayTo(const Vec3& quarry, const GaitSettings& gait, bool onMap) const {
    const Vec3 offset = onMap ? level(quarry - position()) : quarry - position();
    return length(offset) > gait.stopDistance * (1 + 1e-6) ? offset : Vec3();
}

Course Walker::courseIn(const Outlook& outlook) const {
    Course course = isAtRest() && !outlook.quarry ? Course() : course_;
    if (outlook.ways && (outlook.quarry || !route_.waypoints().empty())) {
        const Vec3f goal = outlook.quarry ? narrow(*outlook.quarry) : route_.waypoints()[cursor_.index].position;
        outlook.ways->plan(narrow(expectedFeet()), goal, course);
    }
    return course;
}

Vec3 Walker::velocity(const Outlook& outlook) const {
    const auto& [gait, onMap, quarry, ways] = outlook;
    if (glideLeft_ > 0 || phase_ == Phase::AtLeap || isLeaping()) {
        return glide_ + direction_ * speed_;
    }
    if (const Course course = ways && !gait.stopToTurn ? courseIn(outlook) : Course();
        !course.isEmpty() && distanceLeft(outlook) > 0) {
        return unit(level(widen(course.turn().place) - position())) * (quarry ? gait.speed : legSpeed(gait));
    }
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

WalkState Walker::state(const Outlook& outlook) const {
    if (outlook.quarry && !isChasing() && phase_ <= Phase::Finished && phase_ != Phase::Blocked) {
        return distanceLeft(outlook) > 1e-6 * outlook.gait.stopDistance ? WalkState::Moving : WalkState::Idle;
    }
    if (isStuck()) {
        return WalkState::Blocked;
    }
    switch (phase_) {
    case Phase::Waiting:
        return WalkState::Waiting;
    case Phase::Finished:
        return WalkState::Idle;
    case Phase::InRange:
        return speed() > 0 ? WalkState::Moving : WalkState::Idle;
    default:
        return route_.waypoints().empty() && phase_ == Phase::Departing ? WalkState::Idle : WalkState::Moving;
    }
}

double Walker::distanceLeft(const Outlook& outlook) const {
    const auto& [gait, onMap, quarry, ways] = outlook;
    const Course course = courseIn(outlook);
    const double ofCourse = course.isEmpty() ? 0 : course.lengthFrom(position());
    if (quarry) {
        const Vec3 beyond = *quarry - (course.isEmpty() ? position() : widen(course.end()));
        return std::max(ofCourse + length(onMap ? level(beyond) : beyond) - gait.stopDistance, 0.0);
    }
    if (phase_ == Phase::Finished || route_.waypoints().empty()) {
        return 0;
    }
    const bool isOnLeg =
        phase_ == Phase::Turning || phase_ == Phase::Moving || (phase_ == Phase::Blocked && length_ > 0);
    Leg leg = leg_;
    double ofLeg = isOnLeg ? LegShape(leg, gait, onMap).lengthFrom(piece_) - travelled_ : 0;
    if (const Vec3f& waypoint = route_.waypoints()[cursor_.index].position; !course.isEmpty()) {
        ofLeg = isOnLeg ? ofLeg + course.lengthAfterTurn() : ofCourse;
        ofLeg += course.isComplete() ? 0 : length(level(widen(waypoint - course.end())));
        leg = isOnLeg && course.turnsLeft() == 1 ? leg : Leg::straight(waypoint, waypoint);
    } else if (!isOnLeg && phase_ != Phase::Arrived && phase_ != Phase::Waiting) {
        leg = route_.legTo(cursor_, leg_, gait.repeat, onMap);
        ofLeg = LegShape(leg, gait, onMap).lengthFrom(0);
    }
    return ofLeg + route_.lengthAfter(cursor_, leg, gait, onMap);
}

bool Walker::traceCourse(FunctionRef<void(const Vec3&, const Vec3&)> visit) const {
    Vec3 from = expectedFeet();
    for (std::size_t ahead = 0; !course_.isEmpty() && ahead < course_.turnsLeft(); ++ahead) {
        const Vec3 to = widen(course_.turn(ahead).place);
        visit(from, to);
        from = to;
    }
    return !course_.isEmpty();
}

void Walker::traceRoute(const GaitSettings& gait, FunctionRef<void(const Vec3&, const Vec3&)> visit) const {
    const std::size_t count = route_.waypoints().size();
    std::optional<RouteCursor> cursor = cursor_;
    Leg leg = leg_;
    const bool skipsFirst = !course_.isEmpty() && count > 0; // Its path stands for that.
    if (skipsFirst) {
        leg = Leg::straight(route_.waypoints()[cursor_.index].position, route_.waypoints()[cursor_.index].position);
    }
    for (std::size_t i = 0; cursor && count > 0 && i <= (gait.repeat == Repeat::PingPong ? 2 * count : count); ++i) {
        if (i > 0 || (phase_ == Phase::Departing && !skipsFirst)) {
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

} // namespace irranim::detail
