#include "motion/body/body_group.h"

#include <irranim/limits.h>

namespace irranim::detail {
namespace {

/// Ticks of its present move that the broad phase makes room for.
constexpr double leadTicks = 15;

/// Cuts a frame at the ticks. tick(ago) is called where one is due, and pass(units, span) for each stretch between.
template <class Tick, class Pass>
void cutAtTicks(int unitsToTick, std::uint32_t milliseconds, const Tick& tick, const Pass& pass) {
    const int allUnits =
        static_cast<int>(std::min(milliseconds, static_cast<std::uint32_t>(limits::maxPlayerStep * 1000))) *
        Body::unitsPerMs;
    for (int unitsLeft = allUnits; unitsLeft > 0;) {
        // What carries a body has moved for the whole gap, even if the body counts only part of that.
        const double worldSecondsPerUnit = milliseconds * 1e-3 / allUnits;
        const double ago = unitsLeft * worldSecondsPerUnit;
        if (unitsToTick == 0) {
            tick(ago);
            unitsToTick = Body::unitsPerTick;
        }
        const int units = std::min(unitsLeft, unitsToTick);
        pass(units, Span{ago, units * worldSecondsPerUnit});
        unitsLeft -= units;
        unitsToTick -= units;
    }
}

void announce(BodyDriver& driver, const Body::Events& events, double ago) {
    if (!driver.stopped) {
        driver.announce(events);
    }
    if (!driver.stopped) {
        driver.settle(ago);
    }
}

void ride(BodyDriver& driver, int units, const Span& span) {
    if (!driver.stopped) {
        driver.pass(units * Body::secondsPerUnit,
                    driver.body.ride(units, driver.bodySettings(), driver.surroundings, span));
    }
}

/// A callback may have taken its capsule out of the world, or teleported it.
ColliderPart* capsuleOf(const BodyDriver& driver) {
    return driver.capsule->isInGroup() ? driver.capsule : nullptr;
}

void takeTeleport(ColliderSet& world, BodyDriver& driver) {
    if (driver.body.takeTeleport() && driver.capsule->isPresent()) {
        Transform pose;
        pose.origin = driver.origin();
        world.remove(*driver.capsule);
        world.place(*driver.capsule, pose);
    }
}

bool feels(const BodyDriver& driver, const ColliderPart& part) {
    PartFilter filter = driver.body.passing().leftOutOf(driver.surroundings).filter;
    filter.inGroup = false;
    return part.passes(filter);
}

/// How much of a gap a body may close, if it wants to close `mine` of it and the other `theirs`.
double allowance(double gap, double mine, double theirs) {
    return mine + theirs <= gap ? mine + 0.5 * (gap - mine - theirs) : gap * mine / (mine + theirs);
}

} // namespace

void advanceAlone(BodyDriver& driver, std::uint32_t milliseconds) {
    Body& body = driver.body;
    driver.settle(milliseconds * 1e-3);
    const auto tick = [&](double ago) {
        if (driver.stopped) {
            return;
        }
        const bool wasCrouching = body.isCrouching();
        body.beginTick(driver.intent(), driver.bodySettings(), driver.surroundings, ago);
        const Body::Events events = body.finishTick(driver.bodySettings(), driver.surroundings, ago, {});
        driver.afterTick(wasCrouching);
        if (events.hit || events.landing) {
            announce(driver, events, ago);
        }
    };
    cutAtTicks(body.unitsToTick(), milliseconds, tick, [&](int units, const Span& span) { ride(driver, units, span); });
    if (!driver.stopped) {
        body.finishFrame(driver.bodySettings(), driver.surroundings);
    }
}

/// Newcomers fall in with those who were there; if all are new, with the earliest.
void BodyGroup::alignTicks() {
    const auto precedence = [](const Member& m) {
        return std::pair(!m.driver->sharesTick, m.driver->body.unitsToTick());
    };
    const int units =
        precedence(*std::min_element(members_.begin(), members_.end(), [&](const Member& a, const Member& b) {
            return precedence(a) < precedence(b);
        })).second;
    for (const Member& member : members_) {
        member.driver->body.setUnitsToTick(units);
        member.driver->sharesTick = true;
    }
}

void BodyGroup::advance(ColliderSet& world, std::uint32_t milliseconds) {
    if (members_.empty()) {
        return;
    }
    alignTicks();
    for (std::uint32_t index = 0; index < members_.size(); ++index) {
        BodyDriver& driver = *members_[index].driver;
        driver.settle(milliseconds * 1e-3);
        takeTeleport(world, driver);
        if (driver.capsule->isPresent()) {
            driver.capsule->groupIndex = index;
            world.beginTrack(*driver.capsule);
        }
    }
    const auto pass = [&](int units, const Span& span) {
        for (const Member& member : members_) {
            BodyDriver& driver = *member.driver;
            ColliderPart* capsule = capsuleOf(driver);
            if (capsule) {
                ColliderSet::skipTrack(*capsule, driver.origin(), driver.body.slack(driver.bodySettings()));
            }
            ride(driver, units, span);
            if (capsule) {
                world.extendTrack(*capsule, span.ago - span.seconds, driver.origin());
            }
        }
    };
    cutAtTicks(
        members_[0].driver->body.unitsToTick(), milliseconds, [&](double ago) { tick(world, ago); }, pass);
    for (const Member& member : members_) {
        BodyDriver& driver = *member.driver;
        if (ColliderPart* capsule = capsuleOf(driver)) {
            world.endTrack(*capsule);
        }
        if (!driver.stopped) {
            driver.body.finishFrame(driver.bodySettings(), driver.surroundings);
        }
        driver.finishShared();
    }
    members_.clear();
}

void BodyGroup::tick(ColliderSet& world, double ago) {
    for (Member& member : members_) {
        BodyDriver& driver = *member.driver;
        const BodySettings& settings = driver.bodySettings();
        member.origin = driver.origin();
        member.feet = driver.body.feet();
        member.wasCrouching = driver.body.isCrouching();
        if (!driver.stopped) {
            driver.body.beginTick(driver.intent(), settings, driver.surroundings, ago);
        }
        const Vec3 wanted = driver.stopped ? Vec3() : driver.body.wantedMove();
        member.move = level(wanted);
        member.reach = driver.body.size(settings).bounds(member.feet, {}, 0);
        member.reach.add(driver.capsule->capsuleAt(member.origin).bounds());
        const double sideways = length(member.move) + 4 * driver.body.slack(settings);
        const Vec3 margin(sideways, sideways + std::abs(wanted.Y) + settings.stepHeight, sideways);
        member.reach = {member.reach.low - margin, member.reach.high + margin};
        if (ColliderPart* capsule = capsuleOf(driver)) {
            world.claim(*capsule, member.reach, wanted * leadTicks);
        }
    }

    for (const Member& member : members_) {
        BodyDriver& driver = *member.driver;
        if (driver.stopped) {
            continue;
        }
        SmallVector<const ColliderPart*, 32> near;
        world.forEachNear(member.reach, [&](const ColliderPart& part) {
            if (&part != driver.capsule && part.isInGroup() && members_[part.groupIndex].reach.overlaps(member.reach)) {
                near.push_back(&part);
            }
        });
        std::sort(near.begin(), near.end(),
                  [](const ColliderPart* a, const ColliderPart* b) { return a->key < b->key; });
        Neighbours neighbours;
        std::for_each(near.begin(), near.end(), [&](const ColliderPart* part) { meet(member, *part, neighbours); });
        // No faster than this, so that two on one spot part rather than fly apart.
        neighbours.depenetration = limitLength(neighbours.depenetration, 0.5 * driver.bodySettings().radius);
        const Body::Events events = driver.body.finishTick(driver.bodySettings(), driver.surroundings, ago, neighbours);
        driver.afterTick(member.wasCrouching);
        if (events.hit || events.landing) {
            events_.reserve(members_.capacity());
            events_.emplace_back(&driver, events);
        }
    }

    for (const auto& [driver, events] : events_) {
        announce(*driver, events, ago);
        takeTeleport(world, *driver);
    }
    events_.clear();
}

void BodyGroup::meet(const Member& member, const ColliderPart& part, Neighbours& neighbours) const {
    const BodyDriver& driver = *member.driver;
    const Member& other = members_[part.groupIndex];
    const CapsuleSize size = driver.body.size(driver.bodySettings());
    const Shape theirs = part.capsuleAt(other.origin);
    if (theirs.a.Y > member.feet.Y + size.height - size.radius || theirs.b.Y < member.feet.Y + size.radius) {
        if (feels(driver, part)) {
            neighbours.obstacles.push_back({theirs, &part});
            neighbours.stacked = true;
        }
        return;
    }

    // Side by side, they meet along an upright plane.
    const Vec3 offset = level(theirs.a - member.feet);
    const double distance = length(offset);
    const double slack = driver.body.slack(driver.bodySettings());
    const double myGap = distance - size.radius - theirs.radius;
    const double theirGap = distance - other.driver->bodySettings().radius - driver.capsule->shape.radius;
    if (std::min(myGap, theirGap) > length(member.move) + length(other.move) + slack || !feels(driver, part)) {
        return;
    }
    const bool mutual = !other.driver->stopped && capsuleOf(driver) && feels(*other.driver, *driver.capsule);
    const double gap = mutual ? std::min(myGap, theirGap) : myGap;
    const Vec3 towards = distance > 0 ? offset / distance : Vec3(driver.capsule->key < part.key ? 1 : -1, 0, 0);
    if (myGap < -2 * slack) {
        neighbours.depenetration += towards * (mutual ? 0.5 * myGap : myGap);
    }
    const double mine = std::max(dot(member.move, towards), 0.0);
    const double free = gap <= 0 ? 0 : (mutual ? allowance(gap, mine, std::max(-dot(other.move, towards), 0.0)) : gap);
    neighbours.obstacles.push_back({Shape::plane(member.feet + towards * (size.radius + free), -towards), &part});
}

} // namespace irranim::detail
