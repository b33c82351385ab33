// Who takes part in a group of balls, and the order of their events. ball_group_contacts.cpp has what those do.

#include "motion/ball/ball_group.h"

#include <irranim/limits.h>

#include <functional>

namespace irranim::detail {
namespace {

/// Of one frame. The rest of a longer gap is dropped.
constexpr std::uint32_t maxFrameMs = 10'000;
/// An event this near a frame's end is the next frame's, as how colliders go on is not known yet.
constexpr double eventPrecision = 1e-9;
/// In one tick, for which a heap is solved again.
constexpr int maxTurnsInHeap = 2;

/// The arc of one that rests ends where something that moves may reach it.
bool restsForGood(const Ball& ball) {
    return ball.isResting() && ball.duration() >= Ball::forever;
}

} // namespace

BallGroup::~BallGroup() {
    for (BallDriver* driver : drivers_) {
        if (driver) {
            driver->group_ = nullptr;
            driver->active_ = false;
        }
    }
}

void BallGroup::add(BallDriver& driver) {
    driver.index_ = static_cast<std::uint32_t>(drivers_.size());
    drivers_.push_back(&driver);
    // A copy must not have its original's, and a loaded heap must keep its own.
    const auto hasItsId = [&](const BallDriver* other) {
        return other && other != &driver && other->company.id == driver.company.id;
    };
    if (driver.company.id == 0 ||
        (driver.company.id <= lastId_ && std::any_of(drivers_.begin(), drivers_.end(), hasItsId))) {
        driver.company.id = lastId_ + 1;
    }
    lastId_ = std::max(lastId_, driver.company.id);
}

void BallGroup::remove(BallDriver& driver) {
    if (std::exchange(driver.active_, false)) {
        wakeAround(driver.index_);
        members_[driver.index_].driver = nullptr;
    }
    drivers_[driver.index_] = nullptr;
    hasLeavers_ = true;
}

void BallGroup::forEachBall(FunctionRef<void(const BallDriver&)> visit) const {
    for (const BallDriver* driver : drivers_) {
        if (driver) {
            driver->catchUp();
            visit(*driver);
        }
    }
}

void BallGroup::noteChange(BallDriver& driver) {
    noteDisturbance(driver);
    unpack(driver);
    wakeAround(driver.index_);
}

/// It plans again. One of a heap keeps the motion that it was given, and the heap is solved on the next tick.
void BallGroup::noteDisturbance(BallDriver& driver) {
    catchUp(driver);
    if (driver.company.mode == Mode::Asleep) {
        driver.company.mode = Mode::Packed;
        driver.company.pressed = true;
        driver.company.calmTicks = 0;
        isQuiet_ = false;
    }
    if (!std::exchange(driver.changed_, true)) {
        driver.leaveArc(ago());
        changed_.push_back(driver.index_);
    }
    if (driver.company.mode == Mode::Free) {
        wakeAround(driver.index_);
    }
}

/// Those that it may have held up.
void BallGroup::wakeAround(std::uint32_t index) {
    const auto wake = [&](std::uint32_t other) {
        if (Company& company = members_[other].driver->company; company.mode == Mode::Asleep) {
            company.pressed = true;
            isQuiet_ = false;
        }
    };
    if (hasPairs_) {
        forEachNeighbour(index, wake);
    }
}

void BallGroup::gatherMembers(std::uint32_t timeMs, std::uint32_t milliseconds) {
    members_.resize(drivers_.size());
    bool hasNews = hasLeavers_;
    for (std::uint32_t index = 0; index < drivers_.size(); ++index) {
        BallDriver* driver = drivers_[index];
        if (!driver || driver->prepare(timeMs, milliseconds) == driver->active_) {
            continue;
        }
        hasNews = true;
        if (driver->active_) {
            noteChange(*driver);
            driver->active_ = driver->changed_ = false;
            members_[index].driver = nullptr;
        } else {
            members_[index].driver = driver;
        }
    }
    if (!hasNews) {
        return;
    }
    // A group that is new, or loaded, takes the tick of its first.
    const auto isLoaded = [](const Member& member) { return member.driver && member.driver->loadedSinceTick_; };
    if (std::none_of(drivers_.begin(), drivers_.end(),
                     [](const BallDriver* driver) { return driver && driver->active_; })) {
        const auto loaded = std::find_if(members_.begin(), members_.end(), isLoaded);
        sinceTickMs_ = loaded == members_.end() ? ballTickMs : *loaded->driver->loadedSinceTick_;
        now_ = sinceTickMs_ / 1000.0;
        frameEnd_ = (sinceTickMs_ + milliseconds) / 1000.0;
    }
    std::uint32_t kept = 0;
    changed_.clear();
    for (std::uint32_t index = 0; index < drivers_.size(); ++index) {
        if (BallDriver* driver = drivers_[index]) {
            members_[kept] = {members_[index].driver};
            drivers_[driver->index_ = kept] = driver;
            if (members_[kept].driver && !driver->active_) {
                takeUp(*driver);
            }
            if (driver->changed_) {
                changed_.push_back(kept);
            }
            ++kept;
        }
    }
    drivers_.resize(kept);
    members_.resize(kept);
    hasLeavers_ = hasPairs_ = isQuiet_ = false;
    // So that a first impact allocates nothing.
    const auto reserve = [&](auto&... lists) { (lists.reserve(2 * drivers_.capacity() + 16), ...); };
    reserve(events_, changed_, seeds_, grown_, extraPairs_, cluster_, solved_, knocks_, newKnocks_, spheres_,
            contacts_);
}

void BallGroup::takeUp(BallDriver& driver) {
    Company& company = driver.company;
    driver.active_ = true;
    company.arcTick += tick_;
    const bool isLoaded = std::exchange(driver.loadedSinceTick_, std::nullopt) == sinceTickMs_;
    Ball::Step step = stepOf(driver);
    if (isLoaded && driver.ball.replay(step, company.arc, elapsedOf(company, now_))) {
        driver.changed_ = driver.surroundings.watch && driver.surroundings.watch->stirred;
        return;
    }
    company.afterTick = {};
    unpack(driver);
    driver.ball.replan();
    company.arcTick = tick_;
    company.arcTime = now_;
    driver.changed_ = true;
}

Ball::Step BallGroup::stepOf(const BallDriver& driver) {
    const bool isPacked = driver.company.mode == Mode::Packed;
    if (isPacked) { // The solver has seen to these.
        weightless_ = driver.settings;
        weightless_.gravity = {};
        weightless_.restitution = weightless_.friction = weightless_.drag = 0;
    }
    return {isPacked ? weightless_ : driver.settings, driver.surroundings, std::max(ago(), 0.0),
            limits::maxEventsPerFrame};
}

/// Takes the bounces off the world that are due, and begins the next arc.
void BallGroup::plan(std::uint32_t index) {
    BallDriver& driver = *members_[index].driver;
    Ball::Step step = stepOf(driver);
    const Vec3 before = driver.ball.velocity();
    while (const auto collision = driver.ball.plan(step, &driver.company.arc)) {
        if (driver.listens) {
            knocks_.push_back({index, none, *collision});
        }
    }
    // What was to be taken back at the tick's end may be gone already.
    if (Vec3& afterTick = driver.company.afterTick; !same(driver.ball.velocity(), before) &&
                                                    dot(afterTick, driver.ball.velocity() * 2.0 + afterTick) > 0 &&
                                                    length(driver.ball.velocity() - before) > 0.1 * length(afterTick)) {
        afterTick = {};
    }
    noteNewArc(index);
}

/// Outside a solve. If the world turns one of a heap aside, the others have to know.
void BallGroup::planAgain(std::uint32_t index) {
    BallDriver& driver = *members_[index].driver;
    const Vec3 before = driver.ball.velocity();
    plan(index);
    if (driver.company.mode == Mode::Packed && driver.company.impacts < maxTurnsInHeap &&
        length(driver.ball.velocity() - before) * (ballTickSeconds - now_) > 0.01 * driver.settings.radius) {
        ++driver.company.impacts;
        seeds_.push_back(index);
    }
}

void BallGroup::noteNewArc(std::uint32_t index) {
    BallDriver& driver = *members_[index].driver;
    ++members_[index].version;
    driver.company.arcTick = tick_;
    driver.company.arcTime = now_;
    isQuiet_ = isQuiet_ && restsForGood(driver.ball);
}

Box BallGroup::sweptBy(const BallDriver& driver) const {
    const Vec3 place = driver.ball.position();
    return Box::around(place, place + driver.ball.velocity() * (ballTickSeconds - now_),
                       (1 + HeapSolver::margin / 2) * driver.settings.radius);
}

/// With room for the way that its arc bends.
Box BallGroup::reachOf(const BallDriver& driver, double spare) const {
    const double pull = std::max(maxAbs(driver.ball.path().acceleration), maxAbs(widen(driver.settings.gravity)));
    return sweptBy(driver).grown((1 + spare) * pull * square(ballTickSeconds - now_) +
                                 spare * 0.02 * driver.settings.radius);
}

void BallGroup::findPairs() {
    reaches_.resize(members_.size());
    isQuiet_ = true;
    for (std::size_t index = 0; index < members_.size(); ++index) {
        Member& member = members_[index];
        member.hasExtraPairs = member.hasGrown = false;
        if (member.driver) {
            catchUp(*member.driver);
            reaches_[index] = reachOf(*member.driver, 1);
            isQuiet_ = isQuiet_ && restsForGood(member.driver->ball) && !member.driver->company.pressed &&
                       member.driver->company.mode != Mode::Packed;
        } else { // It overlaps nothing.
            reaches_[index].low = {static_cast<double>(index), infinity, 0};
            reaches_[index].high = {static_cast<double>(index), 0, 0};
        }
    }
    grid_.findOverlaps(reaches_);
    extraPairs_.clear();
    grown_.clear();
    events_.clear();
    hasPairs_ = true;
}

void BallGroup::extendReach(std::uint32_t index) {
    const BallDriver& driver = *members_[index].driver;
    const Box before = reaches_[index];
    if (before.contains(reachOf(driver, 0))) {
        return;
    }
    Box after = reachOf(driver, 1);
    after.add(before);
    const auto firstPair = static_cast<std::ptrdiff_t>(extraPairs_.size());
    const auto meet = [&](std::uint32_t other) {
        if (after.overlaps(reaches_[other]) && !before.overlaps(reaches_[other]) &&
            std::find(extraPairs_.begin() + firstPair, extraPairs_.end(), std::pair(index, other)) ==
                extraPairs_.end()) {
            extraPairs_.emplace_back(index, other);
            members_[index].hasExtraPairs = members_[other].hasExtraPairs = true;
        }
    };
    grid_.forEachNear(after, meet);
    std::for_each(grown_.begin(), grown_.end(), meet);
    if (!std::exchange(members_[index].hasGrown, true)) {
        grown_.push_back(index);
    }
    reaches_[index] = after;
}

void BallGroup::scheduleEnd(std::uint32_t index) {
    const BallDriver& driver = *members_[index].driver;
    const double end = driver.ball.duration() - elapsedOf(driver.company, 0);
    if (end < ballTickSeconds - eventPrecision) {
        events_.push_back({end, std::uint64_t{driver.company.id} << 32U, index, index, members_[index].version,
                           members_[index].version});
        std::push_heap(events_.begin(), events_.end());
    }
}

void BallGroup::scheduleImpact(std::uint32_t a, std::uint32_t b) {
    if (members_[a].driver->company.id > members_[b].driver->company.id) {
        std::swap(a, b);
    }
    const BallDriver& one = *members_[a].driver;
    const BallDriver& other = *members_[b].driver;
    if (one.company.mode != Mode::Free && other.company.mode != Mode::Free) {
        return;
    }
    const auto startOf = [&](const Company& company) { return company.arcTick == tick_ ? company.arcTime : 0; };
    const double from = std::max(startOf(one.company), startOf(other.company));
    const double own = elapsedOf(one.company, from);
    const double theirs = elapsedOf(other.company, from);
    const Vec3 place = one.ball.path().at(own);
    const Trajectory relative{place - other.ball.path().at(theirs),
                              one.ball.path().velocityAt(own) - other.ball.path().velocityAt(theirs),
                              one.ball.path().acceleration - other.ball.path().acceleration};
    const double radii = double{one.settings.radius} + other.settings.radius;
    const bool overlaps = relative.origin.getLengthSQ() < square(0.995 * radii);
    // It looks past the tick's end, to tell a late impact from a graze.
    const auto time =
        overlaps ? std::optional(0.0) : timeOfImpact(relative, radii, slackFor(radii, place), 2 * ballTickSeconds);
    if (time && from + *time < ballTickSeconds) {
        events_.push_back({from + *time, std::uint64_t{one.company.id} << 32U | other.company.id, a, b,
                           members_[a].version, members_[b].version});
        std::push_heap(events_.begin(), events_.end());
    }
}

/// For one with a new arc.
void BallGroup::schedule(std::uint32_t index) {
    extendReach(index);
    scheduleEnd(index);
    forEachNeighbour(index, [&](std::uint32_t other) { scheduleImpact(index, other); });
}

void BallGroup::takeChanges() {
    for (const std::uint32_t index : changed_) {
        if (BallDriver* driver = members_[index].driver; driver && std::exchange(driver->changed_, false)) {
            driver->ball.replan();
            planAgain(index);
        }
    }
    for (const std::uint32_t index : changed_) {
        if (members_[index].driver && hasPairs_) {
            schedule(index);
        }
    }
    changed_.clear();
}

void BallGroup::announce() {
    while (!knocks_.empty() || !changed_.empty() || !seeds_.empty()) {
        packAndSchedule();
        // By index, as a callback may let balls leave.
        for (std::size_t i = 0; i < knocks_.size(); ++i) { // NOLINT(modernize-loop-convert)
            const Knock knock = knocks_[i];
            const bool hitsBall = !knock.collision.part;
            if (BallDriver* driver = members_[knock.a].driver; driver && driver->listens) {
                catchUp(*driver);
                driver->announce(knock.collision, hitsBall ? members_[knock.b].driver : nullptr);
            }
            if (BallDriver* driver = hitsBall ? members_[knock.b].driver : nullptr; driver && driver->listens) {
                catchUp(*driver);
                driver->announce({knock.collision.point, -knock.collision.normal, knock.collision.speed},
                                 members_[knock.a].driver);
            }
        }
        knocks_.clear();
        takeChanges();
        knocks_.resize(--eventsLeft_ > 0 ? knocks_.size() : 0);
    }
}

void BallGroup::runEventsUntil(double time) {
    announce();
    while (!events_.empty() && events_.front().time < time) {
        std::pop_heap(events_.begin(), events_.end());
        const Event event = events_.back();
        events_.pop_back();
        const Member& one = members_[event.a];
        const Member& other = members_[event.b];
        if (!one.driver || !other.driver || one.version != event.versionA || other.version != event.versionB) {
            continue;
        }
        now_ = std::max(now_, event.time);
        if (event.a == event.b) {
            Ball::Step step = stepOf(*one.driver);
            catchUp(*one.driver);
            one.driver->leaveArc(ago());
            one.driver->ball.endArc(step);
            planAgain(event.a);
            schedule(event.a);
        } else {
            meet(event.a, event.b);
        }
        announce();
    }
}

void BallGroup::beginTick() {
    ++tick_;
    sinceTickMs_ = 0;
    now_ = 0;
    if (isQuiet_ && hasPairs_) {
        return;
    }
    solved_.clear();
    for (std::uint32_t index = 0; index < members_.size(); ++index) {
        if (BallDriver* driver = members_[index].driver) {
            driver->company.impacts = 0;
            if (driver->company.pressed) {
                seeds_.push_back(index);
            }
            if (driver->company.mode == Mode::Packed) {
                catchUp(*driver);
                driver->leaveArc(ago());
                unpack(*driver);
                noteNewArc(index);
            }
        }
    }
    findPairs();
    packSeeds();
    // Where many of a heap have been sent another way, it is quicker to start again.
    const auto hasLeft = [&](std::uint32_t index) {
        return !reaches_[index].contains(reachOf(*members_[index].driver, 0));
    };
    solved_.erase(std::remove_if(solved_.begin(), solved_.end(), std::not_fn(hasLeft)), solved_.end());
    if (solved_.size() > 16 + members_.size() / 16) {
        findPairs();
    } else {
        std::for_each(solved_.begin(), solved_.end(), [&](std::uint32_t index) { extendReach(index); });
    }
    for (std::uint32_t index = 0; index < members_.size(); ++index) {
        if (const BallDriver* driver = members_[index].driver; driver && !driver->ball.isPlanned()) {
            plan(index);
            extendReach(index);
        }
    }
    scheduleAll();
}

void BallGroup::scheduleAll() {
    for (std::uint32_t index = 0; index < members_.size(); ++index) {
        const BallDriver* driver = members_[index].driver;
        if (!driver) {
            continue;
        }
        scheduleEnd(index);
        if (driver->company.mode == Mode::Free) {
            forEachNeighbour(index, [&](std::uint32_t other) {
                if (other > index || members_[other].driver->company.mode != Mode::Free) {
                    scheduleImpact(index, other);
                }
            });
        }
    }
}

void BallGroup::advance(std::uint32_t timeMs, std::uint32_t milliseconds) {
    if (drivers_.empty() || milliseconds == 0) {
        return;
    }
    std::uint32_t left = std::min(milliseconds, maxFrameMs);
    frameEnd_ = (sinceTickMs_ + left) / 1000.0;
    eventsLeft_ = limits::maxEventsPerFrame;
    gatherMembers(timeMs, milliseconds);
    frameEnd_ = (sinceTickMs_ + left) / 1000.0;
    takeChanges();
    if (!hasPairs_) {
        findPairs();
        scheduleAll();
        isQuiet_ = false;
    }
    announce();
    while (left > 0) {
        if (sinceTickMs_ == ballTickMs) {
            frameEnd_ = left / 1000.0;
            beginTick();
        }
        const std::uint32_t stretch = std::min(left, ballTickMs - sinceTickMs_);
        left -= stretch;
        sinceTickMs_ += stretch;
        const double end = sinceTickMs_ / 1000.0;
        runEventsUntil(left > 0 || sinceTickMs_ == ballTickMs ? end : end - eventPrecision);
        now_ = end;
    }
}

} // namespace irranim::detail
