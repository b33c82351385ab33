#include "motion/body/body_group.h"

#include <irranim/limits.h>

namespace irranim::detail {
namespace {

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
    if (driver.stopped) {
        return;
    }
    const Vec3 from = driver.track ? driver.body.feet() : Vec3();
    driver.pass(units * Body::secondsPerUnit,
                driver.body.ride(units, driver.bodySettings(), driver.surroundings, span));
    if (driver.track) {
        driver.track->figure.height = driver.body.size(driver.bodySettings()).height;
        driver.track->addLine(from, driver.body.feet(), span.ago, span.seconds);
    }
}

/// A callback may have taken its capsule out of the world.
ColliderPart* capsuleOf(const BodyDriver& driver) {
    return driver.capsule->isInGroup() ? driver.capsule : nullptr;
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
    members_.push_back({&driver, driver.capsule, goesOn ? phase.second : unprepared});
}

/// Most go on from their last frame, and in a crowd it pays not to visit those again.
void BodyGroup::prepare(ColliderSet& world, double seconds) {
    const auto forEachUnprepared = [&](const auto& visit) {
        for (const Member& member : members_) {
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
    forEachUnprepared([&](const Member& member) {
        member.driver->body.setUnitsToTick(phase_.second);
        member.driver->sharesTick = true;
        member.driver->settle(seconds);
        takeTeleport(world, member);
    });
}

/// For the rest of the world, its capsule has then been in the new place since the frame began.
void BodyGroup::takeTeleport(ColliderSet& world, const Member& member) {
    if (!member.driver->body.takeTeleport() || !member.capsule->isPresent()) {
        return;
    }
    const Transform pose = Transform::translation(member.driver->origin());
    world.remove(*member.capsule);
    world.place(*member.capsule, pose);
    if (member.capsule->isPresent()) {
        world.joinGroup(*member.capsule);
    }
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
        proposals_.clear();
        reaches_.clear();
        for (const Member& member : members_) {
            rideLatestStretch(*member.driver);
            propose(member, ago);
        }
        grid_.findOverlaps(reaches_);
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
    PartMotion::Track track;
    track.push_back({0, capsule->pose().toWorld.origin});
    for (std::size_t i = 0; i < stretches_.size(); ++i) {
        const Leg& leg = legs_[i * members_.size() + index];
        // If the body has been moved out of an overlap, the stretch starts there: that is no blow to others.
        if (maxAbs(leg.from - track.back().origin) > driver.body.slack(driver.bodySettings())) {
            track.push_back({track.back().share, leg.from});
        }
        track.push_back({world.shareAt(stretches_[i].span.ago - stretches_[i].span.seconds), leg.to});
    }
    world.moveAlong(*capsule, track);
}

void BodyGroup::propose(const Member& member, double ago) {
    BodyDriver& driver = *member.driver;
    Body& body = driver.body;
    const BodySettings& settings = driver.bodySettings();
    const Shape capsule = member.capsule->capsuleAt(driver.origin());
    Proposal& proposal = proposals_.emplace_back();
    proposal.feet = body.feet();
    proposal.wasCrouching = body.isCrouching();
    if (!driver.stopped) {
        body.beginTick(driver.intent(), settings, driver.surroundings, ago);
    }
    const Vec3 wanted = driver.stopped ? Vec3() : body.wantedMove();
    proposal.move = level(wanted);
    proposal.moveLength = length(proposal.move);
    proposal.body = body.size(settings);
    proposal.slack = body.slack(settings);
    proposal.capsule = member.capsule;
    proposal.capsuleLow = capsule.a;
    proposal.capsuleRise = capsule.b.Y - capsule.a.Y;
    proposal.capsuleRadius = capsule.radius;
    proposal.key = member.capsule->key;
    proposal.capsuleLayers = capsuleOf(driver) ? member.capsule->solidLayers() : 0;
    proposal.filter = body.passing().leftOutOf(driver.surroundings).filter;
    proposal.filter.layers = driver.stopped ? 0 : proposal.filter.layers;

    Box reach = proposal.body.bounds(proposal.feet, {}, 0);
    reach.add(Box::around(capsule.a, capsule.b, capsule.radius));
    const double sideways = proposal.moveLength + 4 * proposal.slack;
    const Vec3 margin(sideways, sideways + std::abs(wanted.Y) + settings.stepHeight, sideways);
    reaches_.push_back({reach.low - margin, reach.high + margin});
}

void BodyGroup::finishTick(ColliderSet& world, double ago) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
        BodyDriver& driver = *members_[index].driver;
        const Proposal& own = proposals_[index];
        if (driver.stopped) {
            continue;
        }
        // By key, so that the members' order, which a load may change, has no say.
        const OverlapGrid::Others others = grid_.overlapping(index);
        std::sort(others.begin(), others.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return proposals_[a].key < proposals_[b].key; });
        Neighbours neighbours;
        for (const std::uint32_t other : others) {
            meet(own, proposals_[other], neighbours);
        }
        // No faster than this, so that two on one spot part rather than fly apart.
        neighbours.depenetration = limitLength(neighbours.depenetration, 0.5 * driver.bodySettings().radius);
        const Body::Events events = driver.body.finishTick(driver.bodySettings(), driver.surroundings, ago, neighbours);
        driver.afterTick(own.wasCrouching);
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
    for (const Member& member : members_) {
        member.driver->noticeCallbacks();
        if (!member.driver->stopped) {
            member.driver->settle(ago);
        }
        takeTeleport(world, member);
    }
}

void BodyGroup::meet(const Proposal& own, const Proposal& other, Neighbours& neighbours) {
    if (!own.feels(other)) {
        return;
    }
    const CapsuleSize& size = own.body;
    if (other.capsuleLow.Y > own.feet.Y + size.height - size.radius ||
        other.capsuleLow.Y + other.capsuleRise < own.feet.Y + size.radius) {
        neighbours.obstacles.push_back(
            {Shape::capsule(other.capsuleLow, other.capsuleRise, other.capsuleRadius), other.capsule});
        neighbours.stacked = true;
        return;
    }

    // Side by side, they meet along an upright plane.
    const Vec3 offset = level(other.capsuleLow - own.feet);
    const double distance = length(offset);
    const double myGap = distance - size.radius - other.capsuleRadius;
    const double theirGap = distance - other.body.radius - own.capsuleRadius;
    if (std::min(myGap, theirGap) > own.moveLength + other.moveLength + own.slack) {
        return;
    }
    const bool mutual = other.feels(own);
    const double gap = mutual ? std::min(myGap, theirGap) : myGap;
    const Vec3 towards = distance > 0 ? offset / distance : Vec3(own.key < other.key ? 1 : -1, 0, 0);
    if (myGap < -2 * own.slack) {
        neighbours.depenetration += towards * (mutual ? 0.5 * myGap : myGap);
    }
    const double mine = std::max(dot(own.move, towards), 0.0);
    const double free = gap <= 0 ? 0 : (mutual ? allowance(gap, mine, std::max(-dot(other.move, towards), 0.0)) : gap);
    neighbours.obstacles.push_back({Shape::plane(own.feet + towards * (size.radius + free), -towards), other.capsule});
}

} // namespace irranim::detail
