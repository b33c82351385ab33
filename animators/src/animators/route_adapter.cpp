#include "animators/route_adapter.h"

#include "settings/text.h"

namespace irranim::detail {

void addRouteFields(Fields& fields, RouteSettings& route, std::vector<Waypoint>& waypoints, ISceneNode*& chase) {
    static constexpr std::array<const char*, 3> repeats{"Once", "Loop", "PingPong"};
    static constexpr std::array<const char*, 3> corners{"Sharp", "Rounded", "Smooth"};
    fields.insert(fields.end(), {{"Waypoints", &waypoints, Unit::Length},
                                 {"Repeat", Choice(route.repeat, repeats)},
                                 {"Corners", Choice(route.corners, corners)},
                                 {"CornerRadius", &route.cornerRadius, Unit::Length, fromZero},
                                 {"Chase", &chase},
                                 {"StopDistance", &route.stopDistance, Unit::Length, fromZero},
                                 {"FindWay", &route.findWay},
                                 {"AvoidOthers", &route.avoidOthers},
                                 {"Priority", &route.priority}});
}

bool areValid(const char* subject, const std::vector<Waypoint>& waypoints) {
    return check(subject, {{"Waypoints", const_cast<std::vector<Waypoint>*>(&waypoints), Unit::Length}});
}

bool hasRoomForWaypoint(const char* subject, const std::vector<Waypoint>& waypoints) {
    if (waypoints.size() == limits::maxWaypoints) {
        report(std::string(subject) + ": a route can have no more than " + numberText(limits::maxWaypoints) +
               " waypoints");
    }
    return waypoints.size() < limits::maxWaypoints;
}

BodyProfile profileOf(const GaitSettings& gait, CollisionWorld* world, std::uint32_t layers, float maxDrop) {
    return {world, layers, gait.radius, Walker::heightOf(gait), gait.stepHeight, gait.maxSlope, maxDrop};
}

GaitSettings gaitOf(const CharacterSettings& character) {
    GaitSettings gait;
    static_cast<RouteSettings&>(gait) = character;
    gait.speed = character.speed;
    gait.turnRate = character.turnRate;
    gait.footOffset = character.footOffset;
    gait.stepHeight = character.stepHeight;
    gait.radius = character.radius;
    gait.height = character.height;
    gait.maxSlope = character.maxSlope;
    gait.faceTravel = character.faceTravel;
    return gait;
}

float maxDropOf(const CharacterSettings& character) {
    return character.gravityStrength > 0 && character.maxDrop > character.stepHeight ? character.maxDrop : 0;
}

void drawRoute(const DebugLineSink& sink, const Walker& walker, const GaitSettings& gait,
               const std::optional<Vec3>& quarry) {
    const DebugLines lines(sink, DebugLines::route);
    const auto draw = [&](const Vec3& from, const Vec3& to) { lines.line(from, to); };
    const bool hasCourse = walker.traceCourse(draw);
    if (quarry) {
        hasCourse ? void() : draw(walker.expectedFeet(), *quarry);
        return;
    }
    for (const Waypoint& waypoint : walker.route().waypoints()) {
        lines.cross(widen(waypoint.position), 0.5 * gait.radius);
    }
    walker.traceRoute(gait, draw);
}

} // namespace irranim::detail
