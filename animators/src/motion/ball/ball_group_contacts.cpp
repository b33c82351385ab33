// What happens when balls of a group touch: an impact, or a heap.

#include "motion/ball/air.h"
#include "motion/ball/ball_group.h"

namespace irranim::detail {
namespace {

/// Impacts of one ball in one tick after which it is packed. One that loses nothing may need many.
constexpr int maxImpacts = 24;
constexpr int maxLosslessImpacts = 500;
/// For which all of a heap have been calm.
constexpr int ticksToSleep = 25;

double radiiOf(const BallDriver& one, const BallDriver& other) {
    return double{one.settings.radius} + other.settings.radius;
}

/// Whether the two would come back together from a hop too small to matter, or cannot be parted by impacts.
bool isLasting(const BallDriver& one, const BallDriver& other) {
    const double radii = radiiOf(one, other);
    const Vec3 offset = one.ball.position() - other.ball.position();
    const Vec3 normal = unit(offset);
    const double restitution = std::min(one.settings.restitution, other.settings.restitution);
    if (length(offset) < 0.995 * radii ||
        std::max(one.company.impacts, other.company.impacts) > (restitution < 1 ? maxImpacts : maxLosslessImpacts)) {
        return true;
    }
    const double pressing = dot(normal, other.ball.path().acceleration - one.ball.path().acceleration);
    const double closing = std::max(dot(normal, other.ball.velocity() - one.ball.velocity()), 0.0);
    return closing == 0 ||
           square(restitution * closing) < pressing * Ball::leastHop * radii * std::max(1 - square(restitution), 1e-3);
}

} // namespace

void BallGroup::meet(std::uint32_t a, std::uint32_t b) {
    ++mark_;
    cluster_.clear();
    spheres_.clear();
    contacts_.clear();
    const auto add = [&](std::uint32_t index) {
        const BallDriver& driver = *members_[index].driver;
        members_[index].mark = mark_;
        members_[index].place = static_cast<std::uint32_t>(cluster_.size());
        cluster_.push_back(index);
        spheres_.emplace_back(driver.settings, driver.ball.position(), driver.ball.velocity(),
                              driver.ball.angularVelocity());
    };
    catchUp(*members_[a].driver);
    catchUp(*members_[b].driver);
    if (isLasting(*members_[a].driver, *members_[b].driver)) {
        seeds_.assign({a, b});
        packAndSchedule();
        return;
    }
    add(a);
    add(b);
    // All that touch them, as far as they are free. By ids, so that nothing depends on how the pairs were found.
    for (std::uint32_t place = 0; place < cluster_.size(); ++place) {
        const BallDriver& one = *members_[cluster_[place]].driver;
        solved_.clear();
        forEachNeighbour(cluster_[place], [&](std::uint32_t index) {
            const BallDriver& other = *members_[index].driver;
            const bool isKnown = members_[index].mark == mark_;
            if (isKnown ? members_[index].place > place : one.company.mode == Mode::Free) {
                catchUp(other);
                const double radii = radiiOf(one, other);
                if ((place == 0 && index == b) || length(one.ball.position() - other.ball.position()) <=
                                                      radii + 2 * slackFor(radii, spheres_[place].position)) {
                    solved_.push_back(index);
                }
            }
        });
        std::sort(solved_.begin(), solved_.end(), [&](std::uint32_t x, std::uint32_t y) { return idOf(x) < idOf(y); });
        for (const std::uint32_t index : solved_) {
            members_[index].mark == mark_ ? void() : add(index);
            const std::uint32_t other = members_[index].place;
            contacts_.push_back(
                contactBetween(spheres_, place, other, unit(spheres_[place].position - spheres_[other].position)));
        }
    }
    bool packs = !passBlowOn(spheres_, contacts_, newKnocks_);
    passKnocksOn();
    seeds_.clear();
    for (std::size_t place = 0; place < cluster_.size(); ++place) {
        BallDriver& driver = *members_[cluster_[place]].driver;
        const BallVelocity& motion = spheres_[place].motion;
        if (place < 2 || !same(motion.linear, driver.ball.velocity())) {
            packs = packs || driver.company.mode != Mode::Free;
            driver.leaveArc(ago());
            driver.ball.kick(motion.linear, motion.spin / double{driver.settings.radius});
            ++driver.company.impacts;
            noteNewArc(cluster_[place]);
            seeds_.push_back(cluster_[place]);
        }
    }
    if (packs) {
        packAndSchedule();
        return;
    }
    std::for_each(seeds_.begin(), seeds_.end(), [&](std::uint32_t index) { plan(index); });
    std::for_each(seeds_.begin(), seeds_.end(), [&](std::uint32_t index) { schedule(index); });
    seeds_.clear();
}

void BallGroup::passKnocksOn() {
    for (const Knock& knock : newKnocks_) {
        const BallDriver& one = *members_[cluster_[knock.a]].driver;
        const BallDriver& other = *members_[cluster_[knock.b]].driver;
        if ((one.listens || other.listens) &&
            square(knock.collision.speed) > Ball::hopSpeed2(one.settings, knock.collision.normal, Ball::leastHop)) {
            knocks_.push_back({cluster_[knock.a], cluster_[knock.b], knock.collision});
        }
    }
    newKnocks_.clear();
}

/// Gives it back its own velocity. It is then yet to plan.
void BallGroup::unpack(BallDriver& driver) const {
    Company& company = driver.company;
    if (company.mode != Mode::Free) {
        driver.ball.kick(driver.ball.velocity() + std::exchange(company.afterTick, {}), driver.ball.angularVelocity());
        company.arcTick = tick_;
        company.arcTime = now_;
    }
    company.calmTicks = company.mode == Mode::Asleep ? 0 : company.calmTicks;
    company.mode = Mode::Free;
}

void BallGroup::packAndSchedule() {
    seeds_.erase(
        std::remove_if(seeds_.begin(), seeds_.end(), [&](std::uint32_t index) { return !members_[index].driver; }),
        seeds_.end());
    // Their pairs must reach as far as the solver looks.
    std::for_each(seeds_.begin(), seeds_.end(), [&](std::uint32_t index) { extendReach(index); });
    packSeeds();
    std::for_each(solved_.begin(), solved_.end(), [&](std::uint32_t index) { schedule(index); });
}

void BallGroup::packSeeds() {
    ++mark_;
    solved_.clear();
    if (const auto byId = [&](std::uint32_t x, std::uint32_t y) { return idOf(x) < idOf(y); };
        !std::is_sorted(seeds_.begin(), seeds_.end(), byId)) {
        std::sort(seeds_.begin(), seeds_.end(), byId);
    }
    for (const std::uint32_t seed : seeds_) {
        if (members_[seed].mark != mark_) {
            pack(seed);
        }
    }
    seeds_.clear();
}

void BallGroup::pack(std::uint32_t seed) {
    const double seconds = std::max(ballTickSeconds - now_, 1e-9);
    const auto locate = [&](std::uint32_t index) {
        const BallDriver& driver = *members_[index].driver;
        catchUp(driver);
        const double radius = driver.settings.radius;
        return Sweep{driver.ball.position(),
                     (1 + HeapSolver::margin / 2) * radius + length(driver.ball.velocity()) * seconds, sweptBy(driver)};
    };
    cluster_.assign(1, seed);
    clusterPairs_.clear();
    sweeps_.assign(1, locate(seed));
    members_[seed].mark = mark_;
    members_[seed].place = 0;
    for (std::uint32_t place = 0; place < cluster_.size(); ++place) {
        forEachNeighbour(cluster_[place], [&](std::uint32_t index) {
            Member& other = members_[index];
            const bool isKnown = other.mark == mark_;
            if (isKnown && (other.place <= place || other.place >= cluster_.size() || cluster_[other.place] != index)) {
                return;
            }
            const auto isNear = [&](const Sweep& theirs) {
                const Sweep& own = sweeps_[place];
                return (theirs.centre - own.centre).getLengthSQ() <= square(theirs.radius + own.radius) &&
                       own.box.overlaps(theirs.box);
            };
            if (isKnown ? !isNear(sweeps_[other.place]) : !isNear(sweeps_.emplace_back(locate(index)))) {
                sweeps_.resize(cluster_.size());
                return;
            }
            if (!isKnown) {
                other.mark = mark_;
                other.place = static_cast<std::uint32_t>(cluster_.size());
                cluster_.push_back(index);
            }
            clusterPairs_.emplace_back(cluster_[place], index);
        });
    }
    // At a tick's start the pairs come in an order that follows from the balls' places. Later that depends on when
    // they were found, which a load must not show.
    const bool sorts = now_ > 0;
    if (sorts) {
        std::sort(cluster_.begin(), cluster_.end(),
                  [&](std::uint32_t x, std::uint32_t y) { return idOf(x) < idOf(y); });
    }
    solver_.begin(seconds);
    for (const std::uint32_t index : cluster_) {
        BallDriver& driver = *members_[index].driver;
        if (driver.ball.isPlanned()) {
            driver.leaveArc(ago());
        }
        unpack(driver);
        members_[index].place = solver_.add(driver, stepOf(driver));
    }
    for (auto& [one, other] : clusterPairs_) {
        std::tie(one, other) = std::minmax({members_[one].place, members_[other].place});
    }
    if (sorts) {
        std::sort(clusterPairs_.begin(), clusterPairs_.end());
    }
    for (const auto& [one, other] : clusterPairs_) {
        solver_.addPair(one, other);
    }
    solver_.solve(newKnocks_);
    passKnocksOn();

    bool sleeps = now_ == 0;
    for (std::uint32_t place = 0; place < cluster_.size(); ++place) {
        int& calmTicks = members_[cluster_[place]].driver->company.calmTicks;
        calmTicks = solver_.resultOf(place).isCalm ? std::min(calmTicks + 1, ticksToSleep) : 0;
        sleeps = sleeps && calmTicks == ticksToSleep;
    }
    for (std::uint32_t place = 0; place < cluster_.size(); ++place) {
        const std::uint32_t index = cluster_[place];
        BallDriver& driver = *members_[index].driver;
        Company& company = driver.company;
        const HeapSolver::Result result = solver_.resultOf(place);
        company.mode = sleeps ? Mode::Asleep : Mode::Packed;
        company.pressed = company.pressed && !sleeps;
        company.afterTick = sleeps ? Vec3() : company.afterTick;
        driver.ball.kick(sleeps ? Vec3() : result.motion.linear,
                         sleeps ? Vec3() : result.motion.spin / double{driver.settings.radius});
        if (result.isClear) {
            company.arc = driver.ball.glide(stepOf(driver), sleeps ? Ball::forever : seconds);
            noteNewArc(index);
        } else {
            plan(index);
        }
        solved_.push_back(index);
    }
}

} // namespace irranim::detail
