// A walker in a crowd. On each tick it says where it wants to go, and then either goes on along its leg, or glides
// where it is told until the next.

#include "motion/walker/walker.h"

namespace irranim::detail {
namespace {

using Doing = CrowdAgent::Role;

/// In radii from a turn: where it starts to look for the one after.
constexpr double lookPastTurns = 5;

/// To about a millionth of the radius. Frames and loads leave differences in the last digits, which a crowd would
/// multiply.
Vec3 snapped(const Vec3& onMap, float radius) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &radius, sizeof bits);
    bits &= 0x7F800000U;
    float power = 0;
    std::memcpy(&power, &bits, sizeof bits);
    // A sum of this size has no smaller digits.
    const double large = 0x1.8p32 * power;
    return {onMap.X + large - large, 0, onMap.Z + large - large};
}

} // namespace

void Walker::stopGliding() {
    glide_ = {};
    glideLeft_ = 0;
    arrives_ = false;
}

std::optional<bool> Walker::sees(const Vec3f& place, const Vec3& feet, const Step& step) {
    const auto trace = course_.isOnMesh() ? step.ways->mesh->trace(foothold_, feet, widen(place)) : std::nullopt;
    return trace ? std::optional(trace->share == 1 && std::abs(trace->endHeight - place.Y) < 0.6 * heightOf(step.gait))
                 : std::nullopt;
}

bool Walker::hasChangedGround(const Step& step) {
    if (course_.isOnMesh()) {
        return !step.ways->isAllSettled() && isAdrift(step, lastLook_);
    }
    return !course_.isEmpty() && step.ways->mesh && step.ways->mesh->trace(foothold_, lastLook_, lastLook_) &&
           !isAdrift(step, lastLook_);
}

/// A crowd takes it off its line: past a turn, or back to where it cannot see the next.
void Walker::keepToCourse(const Step& step, const Vec3& feet, double stride, bool onBeat) {
    const auto mayPass = [&] {
        if (course_.turnsLeft() == 1 || course_.turn().by != Course::By::Walking ||
            course_.turn(1).by != Course::By::Walking) {
            return false;
        }
        const double distance = length(level(widen(course_.turn().place) - feet));
        if (course_.turn().isSwerve) {
            return distance <= stride;
        }
        return distance < 0.01 * step.gait.radius ||
               ((onBeat || distance < lookPastTurns * step.gait.radius) &&
                sees(course_.turn(1).place, feet, step).value_or(distance <= stride));
    };
    const auto isPastTurn = [&] {
        const Vec3 toTurn = level(widen(course_.turn().place) - feet);
        return course_.turnsLeft() > 1 && course_.turn().by == Course::By::Walking &&
               course_.turn(1).by == Course::By::Walking &&
               dot(toTurn, widen(course_.turn(1).place - course_.turn().place)) < 0 &&
               length(toTurn) < lookPastTurns * step.gait.radius;
    };
    if (mayPass()) {
        do {
            course_.passTurn();
        } while (mayPass());
    } else if (onBeat && course_.isOnMesh() && !course_.turn().isSwerve && isPastTurn()) {
        plan(step, feet, course_.goal());
    } else if ((onBeat || std::exchange(metWall_, false)) && course_.turn().by == Course::By::Walking &&
               !sees(course_.turn().place, feet, step).value_or(true)) {
        const Course::Turn* last = course_.lastTurn();
        const bool isPushedBack =
            last && dot(level(widen(last->place) - feet), widen(course_.turn().place - last->place)) > 0;
        isPushedBack&& sees(last->place, feet, step).value_or(false) ? course_.backToLastTurn()
                                                                     : plan(step, feet, course_.goal());
    }
}

/// A goal that moves a little, as a quarry does, is not searched for again at each tick. Those who go for the same one
/// do so on the same beat, and share the search.
void Walker::keepUpWith(const Vec3f& goal, const Step& step, const Vec3& feet, bool onBeat) {
    if (course_.isFor(goal)) {
        return;
    }
    const bool isInSight = !course_.isEmpty() && course_.turnsLeft() == 1 && course_.isComplete();
    if (isInSight && sees(goal, feet, step).value_or(false)) {
        course_.moveEndTo(goal);
    } else if (course_.isEmpty() || isInSight ||
               (onBeat && length(widen(goal - course_.goal())) > 0.1 * course_.lengthAfterTurn())) {
        plan(step, feet, goal);
    }
}

std::optional<Vec3f> Walker::goalInCrowd(const Step& step) const {
    if (step.quarry) {
        return narrow(step.quarry->after);
    }
    if (isAtRest() || route_.waypoints().empty()) {
        return home_;
    }
    return route_.waypoints()[cursor_.index].position;
}

void Walker::proposeAsFixed(const GaitSettings& gait, bool moves, CrowdAgent& agent) const {
    const Vec3 feet = expectedFeet();
    agent.feet = snapped(feet, gait.radius) + upward(feet.Y);
    agent.lastMove = moves ? snapped((glide_ + direction_ * speed_) * crowdTickSeconds, gait.radius) : Vec3();
    agent.stride = length(agent.lastMove);
    agent.radius = gait.radius;
    agent.height = heightOf(gait);
    agent.priority = gait.priority;
}

void Walker::propose(Step& step, bool onBeat, CrowdAgent& agent) {
    const GaitSettings& gait = step.gait;
    const bool wasSteered = glideLeft_ > 0;
    proposeAsFixed(gait, true, agent);
    lastLook_ = expectedFeet();
    agent.manners = manners_;
    stopGliding();
    if (phase_ == Phase::Leaping) { // It keeps its place at the other end free.
        agent.feet = widen(leg_.to);
        agent.crossing = crossing(step);
        agent.lastMove = {};
        agent.stride = 0;
        return;
    }
    if (ticksToReplan_ > 0 && --ticksToReplan_ == 0) {
        rejoin();
        // A path to where it stands ends beside anything that has been put there.
        home_ = isAtRest() && step.ways->mesh ? std::optional(narrow(lastLook_)) : std::nullopt;
    }
    if (onBeat && !isAtRest() && hasChangedGround(step)) {
        rejoin();
    }
    const double speed = step.quarry ? gait.speed : legSpeed(gait);
    agent.stride = speed * crowdTickSeconds;
    const auto goal = speed > 0 ? goalInCrowd(step) : std::nullopt;
    if (!goal) {
        agent.role = speed > 0 ? Doing::Standing : Doing::Fixed;
        agent.goal = widen(standsFor_);
        checkFloor(step);
        return;
    }
    if (phase_ == Phase::Blocked && length_ == 0) { // It has been told to stand.
        return;
    }
    const bool stands = isAtRest();
    agent.role = stands && !step.quarry ? Doing::Returning : Doing::Moving;
    agent.heldUp = heldUp_;
    agent.isSteered = step.quarry || stands || (!course_.isEmpty() && !course_.isFor(*goal));
    if (phase_ == Phase::AtLeap) {
        agent.wouldLeap = true;
        agent.crossing = crossing(step);
        agent.mayLandBeside = course_.isOnMesh() && course_.turn().by == Course::By::Link;
        agent.goal = widen(course_.turn().place);
        return;
    }
    keepUpWith(*goal, step, agent.feet, onBeat);
    if (wasSteered) {
        keepToCourse(step, agent.feet, agent.stride, onBeat);
    }
    if (onBeat && !stands && !step.ways->isAllSettled() && course_.isOnMesh() &&
        course_.turn().by == Course::By::Walking) {
        goRound(step, agent.feet, ticksPerBeat * agent.stride + gait.radius);
    }
    const Vec3 toTurn = level(widen(course_.turn().place) - agent.feet);
    agent.toTurn = length(toTurn);
    agent.toGo = agent.toTurn + course_.lengthAfterTurn();
    agent.goal = step.quarry && !course_.isComplete() ? step.quarry->after : widen(course_.end());
    std::size_t beyond = 0;
    while (beyond + 1 < course_.turnsLeft() &&
           level(widen(course_.turn(beyond).place - course_.turn().place)).getLengthSQ() <
               square(lookPastTurns * gait.radius)) {
        ++beyond;
    }
    agent.onward = unit(level(widen(course_.turn(beyond).place) - agent.feet));
    // It may overshoot a turn, and then sees the next.
    const bool stopsAtTurn =
        course_.turnsLeft() == 1 || course_.turn(1).by != Course::By::Walking || !course_.isOnMesh();
    double pace = stopsAtTurn ? std::min(agent.stride, agent.toTurn) : agent.stride;
    if (step.quarry) {
        pace = std::min(pace, gapToQuarry(step, agent));
        agent.role = pace > 0 ? Doing::Moving : Doing::Standing;
    }
    const bool holds = phase_ == Phase::Turning || course_.turn().by != Course::By::Walking || agent.toTurn == 0;
    agent.wish = holds ? Vec3() : toTurn * (pace / agent.toTurn);
}

/// A throng does not stir for a quarry that only shifts its feet.
bool Walker::hasQuarryMoved(const Step& step) const {
    return !quarryStood_ || (step.quarry->after - widen(*quarryStood_)).getLengthSQ() >
                                square((settled_ ? 0.5 : 0.01) * step.gait.radius);
}

/// Along the path, and on from its end.
double Walker::gapToQuarry(const Step& step, const CrowdAgent& agent) const {
    if (settled_ && !hasQuarryMoved(step)) {
        return 0;
    }
    const Vec3& quarry = step.quarry->after;
    const double stop = std::max<double>(step.gait.stopDistance, step.quarry->room);
    const bool isStraight = course_.turnsLeft() == 1;
    const double way =
        isStraight ? length(level(quarry - agent.feet)) : agent.toGo + length(level(quarry - widen(course_.end())));
    const bool goesToTheEnd = isStraight && !course_.isComplete() && !isOnFloorOf(quarry, step);
    double gap = goesToTheEnd ? agent.toGo : std::min(way - stop, agent.toGo);
    // No path leads into a quarry that is solid, and one that leads round it need not be walked to its end.
    if (const double direct = course_.isComplete() ? infinity : length(level(quarry - agent.feet)) - stop;
        direct < std::min(gap, agent.stride) && isOnFloorOf(quarry, step) && seesQuarry(agent.feet, quarry, step)) {
        gap = direct;
    }
    return gap > 1e-4 * agent.radius ? gap : 0;
}

std::optional<Footing::Wall> Walker::firstWall(Step& step, const Vec3& feet, const Vec3& move, bool leadsABody) {
    const bool usesMesh = step.ways->mesh && (course_.isOnMesh() || !isAdrift(step, feet));
    const auto trace = usesMesh ? step.ways->mesh->trace(foothold_, feet, feet + move) : std::nullopt;
    if (trace && trace->share < 1) {
        metWall_ = true;
        return Footing::Wall{trace->share, trace->wallNormal};
    }
    if (trace && !isUnsettled(step, feet, length(move))) {
        const auto wall = leadsABody ? ground(step).uprightWall(feet, move) : std::nullopt;
        return wall ? std::optional(Footing::Wall{wall->fraction, unit(level(wall->normal))}) : std::nullopt;
    }
    // Stride by stride, as it goes when it is alone.
    const Ground below = ground(step, trace.has_value());
    const int strides = static_cast<int>(std::min(length(move) / below.stride(), 1000.0)) + 1;
    Vec3 place = feet;
    for (int stride = 0; stride < strides; ++stride) {
        const Vec3 next = place + move / strides;
        if (const double share = below.clearShare(place, next, overGround_); share < 1) {
            return Footing::Wall{(stride + share) / strides, -unit(move), true};
        }
        place = {next.X, below.heightNear(next), next.Z};
    }
    return std::nullopt;
}

void Walker::glide(Step& step, const CrowdAgent& agent) {
    const Vec3& move = agent.move;
    // It faces where it wants to go as much as where it is pushed.
    const Vec3 facing =
        agent.role == Doing::Moving ? move + agent.wish * 0.5 : (agent.role == Doing::Returning ? agent.wish : Vec3());
    if (!isZero(facing) && dot(facing, agent.wish) > 0 && step.gait.faceTravel) {
        aim(step, facing, facing);
    }
    stand();
    leg_ = Leg::straight(narrow(origin_), narrow(origin_));
    glideLeft_ = crowdTickSeconds;
    if (isZero(move)) {
        checkFloor(step);
    } else {
        origin_ = agent.feet;
        glide_ = move / crowdTickSeconds;
        lookAlong(step, move, isUnsettled(step, agent.feet, agent.stride));
    }
}

void Walker::accept(Step& step, const CrowdAgent& agent) {
    manners_ = agent.manners;
    heldUp_ = agent.heldUp;
    if (agent.role == Doing::Fixed) {
        return;
    }
    if (agent.queues) { // That comes to an end, so it does not lose its patience.
        waitForLeap();
    }
    if (agent.mayLeap) {
        waitLeft_ = 0;
        if (!same(narrow(agent.goal), course_.turn().place)) {
            const auto floor = ground(step, true).nearFloor(agent.goal);
            course_.moveTurnTo(narrow(floor ? floor->point : agent.goal));
            ticksToReplan_ = 1;
        }
    }
    noteHeadway(step);
    if (!agent.crowded && !agent.isSteered) {
        if (phase_ == Phase::Steered) {
            leaveCrowd(step, agent.feet);
        }
        return;
    }
    const bool stands = agent.role == Doing::Returning || (agent.role == Doing::Standing && !step.quarry);
    if (agent.role == Doing::Standing && stands && !isZero(agent.move) && agent.givesWay) {
        home_ = narrow(expectedFeet());
    }
    glide(step, agent);
    const double left = course_.isEmpty() ? 0 : length(level(widen(course_.turn().place) - agent.feet - agent.move));
    const bool isAtEnd = !course_.isEmpty() && course_.turnsLeft() == 1 && left < 1e-4 * agent.radius;
    // One who climbs down may set out from anywhere on the ledge, or it would stand in the way of those behind it.
    const bool isHeldOnLedge = agent.manners.stuckTicks > 0 && !course_.isEmpty() && course_.turnsLeft() > 1 &&
                               course_.turn(1).by == Course::By::Link &&
                               course_.turn(1).place.Y < agent.feet.Y - agent.height;
    const bool leapsNext =
        !course_.isEmpty() && (course_.turn().by != Course::By::Walking ||
                               (course_.turnsLeft() > 1 && course_.turn(1).by != Course::By::Walking &&
                                left < (isHeldOnLedge ? 4 : 1) * agent.radius));
    if (stands) {
        if (isAtEnd || agent.settles || leapsNext) {
            home_.reset();
            course_.clear();
        }
    } else if (phase_ == Phase::AtLeap) {
        return;
    } else if (leapsNext) {
        course_.turn().by == Course::By::Walking ? course_.passTurn() : void();
        waitForLeap();
    } else if (step.quarry) {
        acceptChase(step, agent);
    } else {
        // A waypoint that is only on the way need not be trodden on.
        const bool passesBy = course_.turnsLeft() == 1 && left < agent.radius &&
                              route_.waypoints()[cursor_.index].wait == 0 &&
                              route_.after(cursor_, step.gait.repeat, true);
        phase_ = Phase::Steered;
        arrives_ = isAtEnd || agent.settles || passesBy;
    }
}

void Walker::acceptChase(const Step& step, const CrowdAgent& agent) {
    const Vec3& quarry = step.quarry->after;
    const bool hasMoved = hasQuarryMoved(step);
    quarryStood_ = hasMoved ? narrow(quarry) : quarryStood_;
    settled_ = !hasMoved && (settled_ || agent.settles);
    const double gap = gapToQuarry(step, agent);
    const double stop = std::max<double>(step.gait.stopDistance, step.quarry->room);
    // To be jostled out of range is not to lose it.
    caught_ = caught_ && (!hasMoved || gap <= 0.1 * std::max(stop, agent.radius) + agent.stride);
    const double headway =
        agent.toTurn > 0 ? dot(agent.move, level(widen(course_.turn().place) - agent.feet)) / agent.toTurn : 0;
    if (gap - headway > 1e-4 * agent.radius) {
        phase_ = Phase::Chasing;
        return;
    }
    // It has come as near as it can, which may not be near enough.
    const double distance = length(level(quarry - (settled_ ? widen(course_.end()) : agent.feet + agent.move)));
    const bool reaches = (distance <= stop + (course_.isComplete() ? 2.5 : 1e-3) * agent.radius &&
                          (course_.isComplete() || isOnFloorOf(quarry, step))) ||
                         touchesQuarry(widen(course_.end()), step);
    caught_ = caught_ && reaches;
    phase_ = reaches ? Phase::InRange : Phase::OutOfReach;
}

/// It goes only where the ticks send it.
Walker::Event Walker::chaseInCrowd(Step& step) {
    if (phase_ == Phase::Blocked && waitOut(step)) {
        phase_ = Phase::Chasing;
    }
    if (phase_ == Phase::InRange && !caught_ && glideLeft_ <= step.secondsLeft + timePrecision) {
        spend(step, glideLeft_);
        glide_ = {};
        caught_ = true;
        blockedAt_.reset();
        return Event::Finish;
    }
    spend(step, step.secondsLeft);
    return Event::None;
}

void Walker::leaveCrowd(const Step& step, const Vec3& feet) {
    stand();
    leg_ = Leg::straight(narrow(origin_), narrow(origin_));
    phase_ = Phase::Departing;
    if (!course_.isEmpty() && !sees(course_.turn().place, feet, step).value_or(true)) {
        course_.clear();
    }
}

bool Walker::endGlide(Step& step) {
    if (!arrives_ || glideLeft_ > step.secondsLeft + timePrecision) {
        // If the next tick does not come, as when it is hidden, it goes on alone.
        const bool goesAlone = step.secondsLeft > glideLeft_ + 1e-6;
        spend(step, goesAlone ? glideLeft_ : step.secondsLeft);
        if (goesAlone) {
            stopGliding();
            rejoin();
        }
        return goesAlone;
    }
    spend(step, glideLeft_);
    glide_ = {};
    arrives_ = false;
    if (length(level(widen(course_.end()) - origin_)) < 2e-4 * step.gait.radius) {
        origin_ = widen(course_.end());
    }
    leg_ = Leg::straight(narrow(origin_), narrow(origin_));
    while (course_.turnsLeft() > 1) {
        course_.passTurn();
    }
    passTurn(step);
    return true;
}

} // namespace irranim::detail
