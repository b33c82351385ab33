#include "motion/body/body_group.h"

#include <irranim/limits.h>

namespace irranim::detail {
namespace {

/// Ticks of its present move that the broad phase makes room for.
constexpr double leadTicks = 15;
/// Two rings of a packed crowd. More only take more memory.
constexpr std::size_t usualNeighbours = 18;
/// In a frame of up to two ticks.
constexpr std::size_t usualStretches = 3;
/// In place of a member's units to the tick.
constexpr int unprepared = -1;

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

/// Returns whether the user was called.
bool announce(BodyDriver& driver, const Body::Events& events, double ago) {
    const bool called = !driver.stopped && driver.announce(events);
    if (!driver.stopped) {
        driver.settle(ago);
    }
    return called;
}

void ride(BodyDriver& driver, int units, const Span& span) {
    if (!driver.stopped) {
        driver.pass(units * Body::secondsPerUnit,
                    driver.body.ride(units, driver.bodySettings(), driver.surroundings, span));
    }
}

/// A callback may have taken its capsule out of the world.
ColliderPart* capsuleOf(const BodyDriver& driver) {
    return driver.capsule->isInGroup() ? driver.capsule : nullptr;
}

/// No member's node is below another's, so whose the part is does not matter.
bool feels(const BodyDriver& driver, const ColliderPart& part) {
    return part.isFelt(driver.surroundings.filter.layers, &driver.body.passing().keys());
}

/// How much of a gap a body may close, if it wants to close `mine` of it and the other `theirs`.
double allowance(double gap, double mine, double theirs) {
    return mine + theirs <= gap ? mine + 0.5 * (gap - mine - theirs) : gap * mine / (mine + theirs);
}

} // namespace

void advanceAlone(BodyDriver& driver, std::uint32_t milliseconds) {
    Body& body = driver.body;
    const Neighbours none; // Not `{}`, which would clear its storage.
    driver.settle(milliseconds * 1e-3);
    const auto tick = [&](double ago) {
        if (driver.stopped) {
            return;
        }
        const bool wasCrouching = body.isCrouching();
        body.beginTick(driver.intent(), driver.bodySettings(), driver.surroundings, ago);
        const Body::Events events = body.finishTick(driver.bodySettings(), driver.surroundings, ago, none);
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
void BodyGroup::add(BodyDriver& driver) {
    const std::pair phase(!driver.sharesTick, driver.body.unitsToTick());
    phase_ = members_.empty() ? phase : std::min(phase_, phase);
    const bool goesOn = driver.sharesTick && driver.capsule->isInGroup() && driver.body.isSettled(driver.surroundings);
    driver.capsule->groupIndex = static_cast<std::uint32_t>(members_.size());
    Member member{&driver, driver.capsule, goesOn ? phase.second : unprepared, driver.capsule->localBounds()};
    member.claimed = member.boundsAt(driver.capsule->pose().toWorld.origin);
    members_.push_back(member);
}

/// Most go on from their last frame, and in a crowd it pays not to visit those again.
void BodyGroup::prepare(ColliderSet& world, double seconds) {
    const auto forEachUnprepared = [&](const auto& visit) {
        for (Member& member : members_) {
            if (member.unitsToTick != phase_.second) {
                visit(member);
            }
        }
    };
    // All are in the group before any settles, or the first would be pushed out of the others.
    forEachUnprepared([&](const Member& member) {
        if (member.capsule->isPresent()) {
            world.joinGroup(*member.capsule);
        }
    });
    forEachUnprepared([&](Member& member) {
        member.driver->body.setUnitsToTick(phase_.second);
        member.driver->sharesTick = true;
        member.driver->settle(seconds);
        takeTeleport(world, member);
    });
}

/// For the rest of the world, its capsule has then been in the new place since the frame began.
void BodyGroup::takeTeleport(ColliderSet& world, Member& member) {
    if (!member.driver->body.takeTeleport() || !member.capsule->isPresent()) {
        return;
    }
    Transform pose;
    pose.origin = member.driver->origin();
    world.remove(*member.capsule);
    world.place(*member.capsule, pose);
    if (member.capsule->isPresent()) {
        world.joinGroup(*member.capsule);
    }
    member.claimed = member.boundsAt(pose.origin);
    for (auto leg = static_cast<std::size_t>(&member - members_.data()); leg < legs_.size(); leg += members_.size()) {
        legs_[leg] = {pose.origin, pose.origin};
    }
}

void BodyGroup::advance(ColliderSet& world, std::uint32_t milliseconds) {
    if (members_.empty()) {
        return;
    }
    stretches_.clear();
    stretches_.reserve(usualStretches);
    legs_.clear();
    legs_.reserve(usualStretches * members_.capacity());
    prepare(world, milliseconds * 1e-3);
    // A stretch is ridden in the same visit as what follows it: in a crowd, each visit is a wait for memory.
    const auto tick = [&](double ago) {
        for (Member& member : members_) {
            rideLatestStretch(*member.driver);
            propose(world, member, ago);
        }
        findNeighbours(world);
        finishTick(world, ago);
    };
    cutAtTicks(phase_.second, milliseconds, tick, [&](int units, const Span& span) {
        stretches_.push_back({units, span});
    });
    for (std::size_t index = 0; index < members_.size(); ++index) {
        BodyDriver& driver = *members_[index].driver;
        rideLatestStretch(driver);
        moveCapsule(world, index);
        if (!driver.stopped) {
            driver.body.finishFrame(driver.bodySettings(), driver.surroundings);
        }
        driver.finishShared();
    }
    members_.clear();
}

void BodyGroup::rideLatestStretch(BodyDriver& driver) {
    if (!stretches_.empty()) {
        const Vec3 from = driver.origin();
        ride(driver, stretches_.back().units, stretches_.back().span);
        legs_.push_back({from, driver.origin()});
    }
}

void BodyGroup::moveCapsule(ColliderSet& world, std::size_t index) const {
    const BodyDriver& driver = *members_[index].driver;
    ColliderPart* capsule = capsuleOf(driver);
    if (!capsule) {
        return;
    }
    world.beginTrack(*capsule);
    for (std::size_t i = 0; i < stretches_.size(); ++i) {
        const Leg& leg = legs_[i * members_.size() + index];
        ColliderSet::skipTrack(*capsule, leg.from, driver.body.slack(driver.bodySettings()));
        world.extendTrack(*capsule, stretches_[i].span.ago - stretches_[i].span.seconds, leg.to);
    }
    world.endTrack(*capsule);
}

void BodyGroup::propose(ColliderSet& world, Member& member, double ago) {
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
    member.reach.add(member.boundsAt(member.origin));
    const double sideways = length(member.move) + 4 * driver.body.slack(settings);
    const Vec3 margin(sideways, sideways + std::abs(wanted.Y) + settings.stepHeight, sideways);
    member.reach = {member.reach.low - margin, member.reach.high + margin};
    if (ColliderPart* capsule = capsuleOf(driver)) {
        member.claimed.add(member.reach);
        world.claim(*capsule, member.claimed, wanted * leadTicks);
    }
}

/// In a loop of its own, which keeps the tree in the cache.
void BodyGroup::findNeighbours(const ColliderSet& world) {
    near_.clear();
    near_.reserve(usualNeighbours * members_.capacity());
    for (Member& member : members_) {
        member.nearCount = 0;
        if (member.capsule->isAlone()) {
            continue;
        }
        const auto before = static_cast<std::ptrdiff_t>(near_.size());
        world.forEachNear(member.reach, [&](const ColliderPart& part) {
            if (&part != member.capsule && part.isInGroup() && members_[part.groupIndex].reach.overlaps(member.reach)) {
                near_.push_back({part.key, part.groupIndex});
            }
        });
        std::sort(near_.begin() + before, near_.end(), [](const Near& a, const Near& b) { return a.key < b.key; });
        member.nearCount = static_cast<std::ptrdiff_t>(near_.size()) - before;
    }
}

void BodyGroup::finishTick(ColliderSet& world, double ago) {
    auto next = near_.begin();
    for (const Member& member : members_) {
        BodyDriver& driver = *member.driver;
        const auto first = std::exchange(next, next + member.nearCount);
        if (driver.stopped) {
            continue;
        }
        Neighbours neighbours;
        std::for_each(first, next, [&](const Near& near) { meet(member, members_[near.member], neighbours); });
        // No faster than this, so that two on one spot part rather than fly apart.
        neighbours.depenetration = limitLength(neighbours.depenetration, 0.5 * driver.bodySettings().radius);
        const Body::Events events = driver.body.finishTick(driver.bodySettings(), driver.surroundings, ago, neighbours);
        driver.afterTick(member.wasCrouching);
        if (events.hit || events.landing) {
            events_.reserve(members_.capacity());
            events_.emplace_back(&driver, events);
        }
    }

    announceEvents(world, ago);
}

void BodyGroup::announceEvents(ColliderSet& world, double ago) {
    bool called = false;
    for (const auto& [driver, events] : events_) {
        called = announce(*driver, events, ago) || called;
    }
    events_.clear();
    if (!called) {
        return;
    }
    for (Member& member : members_) {
        member.driver->noticeCallbacks();
        if (!member.driver->stopped) {
            member.driver->settle(ago);
        }
        takeTeleport(world, member);
    }
}

void BodyGroup::meet(const Member& member, const Member& other, Neighbours& neighbours) {
    const BodyDriver& driver = *member.driver;
    const ColliderPart& part = *other.capsule;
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
    const double theirGap = distance - other.driver->bodySettings().radius - member.capsule->shape.radius;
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
