// A walker's feet on the ground.

#include "collision/crush.h"
#include "motion/walker/walker.h"

namespace irranim::detail {
namespace {

/// Seconds between a blocked walker's tries.
constexpr double retryTime = 0.1;

Vec3 slopeOf(const Vec3& normal) {
    return normal.Y > 0.01 ? level(normal) / -normal.Y : Vec3();
}

} // namespace

Ground Walker::ground(const Step& step, bool onMesh) const {
    return {*step.world, step.gait, step.quarry ? step.gait.speed : legSpeed(step.gait), onMesh};
}

bool Walker::meetsUnsettled(const Step& step, const Vec3& from, const Vec3& to, double width) {
    const GaitSettings& gait = step.gait;
    const Vec3 low = upward(gait.stepHeight + gait.radius * std::max(width, 1.0));
    const double rise = std::max(heightOf(gait) - gait.radius * width - low.Y, 0.0);
    return step.world->castCapsule(from + low, to + low, gait.radius * width, rise, Caster::Among::Unsettled)
        .has_value();
}

bool Walker::isOnUnsettledFloor(const Step& step, const Vec3& feet) {
    const Vec3 reach = upward(std::max<double>(step.gait.stepHeight, 0.25 * step.gait.radius));
    return isUnsettled(step, feet, 0) &&
           step.world->castCapsule(feet + reach, feet - reach, 0.1 * step.gait.radius, 0, Caster::Among::Unsettled);
}

bool Walker::isAdrift(const Step& step, const Vec3& feet) {
    if (!step.ways->mesh || !isOnUnsettledFloor(step, feet)) {
        return false;
    }
    const auto trace = step.ways->mesh->trace(foothold_, feet, feet);
    return !trace || std::abs(trace->endHeight - feet.Y) > step.gait.stepHeight;
}

void Walker::forgetSlope() {
    if (floorIsKnown_ || !isZero(floorSlope_)) {
        lastLook_ = expectedFeet();
        floorSlope_ = {};
        floorIsKnown_ = false;
    }
}

void Walker::checkFloor(const Step& step) {
    if (!step.ways->mesh || isUnsettled(step, lastLook_, 0)) {
        forgetSlope();
    } else if (const auto floor = floorIsKnown_ ? std::nullopt : ground(step, true).nearFloor(lastLook_)) {
        lastLook_.Y = floor->point.Y;
        floorSlope_ = slopeOf(floor->normal);
        floorIsKnown_ = true;
    }
}

/// Where an edge lies within a cell of the mesh's, or the ground rises fast, the floor that is nearest to its feet
/// may not be the one that it is meant to be on.
std::optional<Caster::Hit> Walker::floorOnMesh(const Step& step, const Ground& below, const Vec3& from,
                                               const Vec3& to) {
    auto floor = below.nearFloor(to);
    const auto trace = step.ways->mesh ? step.ways->mesh->trace(foothold_, from, to) : std::nullopt;
    if (!trace || trace->share < 1 ||
        (floor && (floor->point.Y > trace->endHeight - below.stride() || isOnUnsettledFloor(step, floor->point)))) {
        return floor;
    }
    const auto meant = below.nearFloor({to.X, trace->endHeight, to.Z});
    return meant || floor ? (meant ? meant : floor) : Caster::Hit{0, {to.X, trace->endHeight, to.Z}, upward(1)};
}

void Walker::lookAlong(const Step& step, const Vec3& move, bool unsettled) {
    if (floorIsKnown_ && !unsettled && isZero(floorSlope_) && step.ways->mesh &&
        step.ways->mesh->isLevel(foothold_, lastLook_, lastLook_ + move)) {
        return;
    }
    const Ground below = ground(step, true);
    if (const auto floor = floorIsKnown_ ? std::nullopt : below.nearFloor(lastLook_)) {
        lastLook_.Y = floor->point.Y;
        floorSlope_ = slopeOf(floor->normal);
        floorIsKnown_ = overGround_ = true;
    }
    const double distance2 = dot(move, move);
    const int strides = distance2 <= square(below.stride())
                            ? 1
                            : static_cast<int>(std::min(std::sqrt(distance2) / below.stride(), 1000.0)) + 1;
    const double tolerance = 1e-3 * step.gait.radius;
    Vec3 place = lastLook_;
    for (int stride = 0; stride < strides; ++stride) {
        const Vec3 from = place;
        place += strides == 1 ? move : move / strides;
        const auto floor = floorOnMesh(step, below, from, place);
        place.Y = floor ? floor->point.Y : place.Y;
        floorIsKnown_ =
            floorIsKnown_ && floor && std::abs(place.Y - lastLook_.Y - dot(floorSlope_, place - lastLook_)) < tolerance;
    }
    if (!floorIsKnown_) {
        floorSlope_ = distance2 > 0 ? move * ((place.Y - lastLook_.Y) / distance2) : Vec3();
    }
    floorIsKnown_ = floorIsKnown_ && !unsettled && step.ways->mesh;
}

Vec3 Walker::feet(const Step& step) {
    if (!step.world) {
        return position();
    }
    if (floorIsKnown_ || phase_ == Phase::Leaping) {
        return expectedFeet();
    }
    if (step.ways && speed() > 0 && (course_.isOnMesh() || !isZero(glide_))) {
        const Vec3 place = expectedFeet();
        return {place.X, ground(step, true).heightNear(place), place.Z};
    }
    forgetSlope();
    const Vec3 place = position();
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

bool Walker::isCutOff(const Step& step, double distance) {
    if (ticksToReplan_ == 0 || !step.ways || !step.ways->mesh || !course_.isOnMesh()) {
        return false;
    }
    const Vec3 feet = expectedFeet();
    const auto trace =
        step.ways->mesh->trace(foothold_, feet, feet + direction_ * std::min(ground(step, true).stride(), distance));
    return !trace || trace->share < 1;
}

void Walker::checkGlide(const Step& step) {
    const Vec3 move = glide_ * glideLeft_;
    if (isZero(move) || !step.ways || step.ways->isAllSettled() || !isUnsettled(step, expectedFeet(), length(move))) {
        return;
    }
    const Vec3 feet = expectedFeet();
    if (meetsUnsettled(step, feet, feet + move + upward(dot(floorSlope_, move)), 0.5)) {
        glide_ = {};
        arrives_ = false;
    }
}

/// On the mesh it feels only for what the mesh does not have.
double Walker::freeWayOnMesh(const Step& step, double distance) {
    const Ground below = ground(step, true);
    const double ahead = std::min(below.stride(), distance);
    lastLook_ = expectedFeet();
    const bool unsettled = isUnsettled(step, lastLook_, ahead);
    lookAlong(step, direction_ * ahead, unsettled);
    return unsettled ? ahead * below.clearShare(lastLook_, lastLook_ + direction_ * ahead, true) : ahead;
}

double Walker::freeWay(const Step& step, double distance) {
    forgetSlope();
    const Ground below = ground(step);
    const Vec3 from = lastLook_;
    Vec3 place = position();
    const auto height = below.heightAfter(from, place);
    place.Y = height ? *height : (overGround_ ? below.heightAtEdge(from, place) : from.Y);
    overGround_ = height.has_value();
    lastLook_ = place;
    const double ahead = std::min(below.stride(), distance);
    return step.gait.stopAtObstacles ? ahead * below.clearShare(place, place + direction_ * ahead, overGround_)
                                     : below.stride();
}

/// Takes the floor here as its own, and finds how far it may go before looking again: false for not at all.
bool Walker::lookAhead(Step& step, double distance) {
    --step.workLeft;
    if (isCutOff(step, distance)) {
        rejoin();
        return false;
    }
    untilLook_ = step.ways && course_.isOnMesh() ? freeWayOnMesh(step, distance) : freeWay(step, distance);
    if (untilLook_ >= std::min(5e-4 * step.gait.radius, 0.5 * distance) || !step.gait.stopAtObstacles) {
        noteHeadway(step);
        return true;
    }
    untilLook_ = 0;
    // The world stands still during a step, so there is no use in trying again before its end.
    block(retryTime * (std::floor((step.secondsLeft + timePrecision) / retryTime) + 1));
    return false;
}

Vec3 Walker::followFloor(const Step& step, const Surroundings& surroundings, bool stands) {
    if (isLeaping() || (floorIsKnown_ && step.ways && !isUnsettled(step, lastLook_, 0))) {
        return {};
    }
    const Ground below = ground(step);
    const auto drift = placed_ && overGround_ ? below.driftAt(lastLook_, surroundings) : std::nullopt;
    if (!drift) {
        return {};
    }
    forgetSlope();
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
        displaced_ = true;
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
        forgetSlope();
        lastLook_.Y = jump->point(lastLook_).Y;
    }
}

void Walker::findFloor(const Step& step) {
    if (step.world && !placed_) {
        const auto height = ground(step).heightAt(lastLook_);
        lastLook_.Y = height.value_or(lastLook_.Y);
        overGround_ = height.has_value();
        placed_ = true;
    }
}

} // namespace irranim::detail
