#pragma once

#include "geometry/overlap_grid.h"
#include "motion/ball/heap_solver.h"

namespace irranim::detail {

/// The balls of a world that meet each other. They keep their own arcs, and the group takes the ends of those and the
/// impacts between them in the order of time. Where impacts would come ever faster, those nearby are packed: the
/// HeapSolver then says how they go to the end of the tick, for as long as any press on each other.
///
/// Times are in seconds from the tick's start, and are worked out from there, so frames have no say in them.
class BallGroup {
public:
    BallGroup() = default;
    BallGroup(const BallGroup&) = delete;
    BallGroup& operator=(const BallGroup&) = delete;
    ~BallGroup();

    /// Takes them through the world's latest frame.
    void advance(std::uint32_t timeMs, std::uint32_t milliseconds);
    /// Those that are there to be hit, where they are now.
    void forEachBall(FunctionRef<void(const BallDriver&)> visit) const;

    [[nodiscard]] std::int64_t tick() const { return tick_; }
    [[nodiscard]] std::uint32_t sinceTickMs() const { return sinceTickMs_; }
    /// Seconds from the group's time to the frame's.
    [[nodiscard]] double ago() const { return frameEnd_ - now_; }

private:
    friend class BallDriver;
    using Mode = Company::Mode;
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    struct Member {
        BallDriver* driver = nullptr; ///< Null once it has left, or while it sits out.
        std::uint32_t version = 0;    ///< Of its arc.
        std::uint32_t mark = 0;       ///< The latest search that has come to it,
        std::uint32_t place = 0;      ///< and its place in that.
        bool hasExtraPairs = false;
        bool hasGrown = false;
    };
    /// Two bounds on all that a ball may touch in a solve.
    struct Sweep {
        Vec3 centre;
        double radius;
        Box box;
    };
    /// The end of an arc, or an impact of two. It holds while their arcs do.
    struct Event {
        double time;
        std::uint64_t ids;
        std::uint32_t a, b;
        std::uint32_t versionA, versionB;

        bool operator<(const Event& other) const { return time != other.time ? time > other.time : ids > other.ids; }
    };

    // In ball_group.cpp: who takes part, and the order of events.
    void add(BallDriver& driver);
    void remove(BallDriver& driver);
    void catchUp(const BallDriver& driver) const { driver.ball.setElapsed(elapsedOf(driver.company, now_)); }
    [[nodiscard]] double elapsedOf(const Company& company, double time) const {
        return static_cast<double>(tick_ - company.arcTick) * ballTickSeconds + (time - company.arcTime);
    }
    [[nodiscard]] std::uint32_t idOf(std::uint32_t index) const { return members_[index].driver->company.id; }
    void noteChange(BallDriver& driver);
    void noteDisturbance(BallDriver& driver);
    void wakeAround(std::uint32_t index);
    void gatherMembers(std::uint32_t timeMs, std::uint32_t milliseconds);
    void takeUp(BallDriver& driver);
    void beginTick();
    void findPairs();
    void takeChanges();
    void runEventsUntil(double time);
    void announce();
    /// Around all that a solve has to know of, if it goes straight on to the tick's end.
    [[nodiscard]] Box sweptBy(const BallDriver& driver) const;
    [[nodiscard]] Box reachOf(const BallDriver& driver, double spare) const;
    void extendReach(std::uint32_t index);
    template <class Visit> void forEachNeighbour(std::uint32_t index, const Visit& visit);
    void schedule(std::uint32_t index);
    void scheduleAll();
    void scheduleEnd(std::uint32_t index);
    void scheduleImpact(std::uint32_t a, std::uint32_t b);
    [[nodiscard]] Ball::Step stepOf(const BallDriver& driver);
    void plan(std::uint32_t index);
    void planAgain(std::uint32_t index);
    void noteNewArc(std::uint32_t index);

    // In ball_group_contacts.cpp: impacts and heaps.
    void meet(std::uint32_t a, std::uint32_t b);
    void passKnocksOn();
    void unpack(BallDriver& driver) const;
    void packAndSchedule();
    void packSeeds();
    void pack(std::uint32_t seed);

    std::vector<BallDriver*> drivers_; ///< Null for one that has left since the last frame.
    std::vector<Member> members_;      ///< By the same index.
    std::uint32_t lastId_ = 0;
    bool hasLeavers_ = false;
    bool hasPairs_ = false;
    bool isQuiet_ = false; ///< All are at rest.

    std::int64_t tick_ = 0;
    std::uint32_t sinceTickMs_ = ballTickMs;
    double now_ = ballTickSeconds;
    double frameEnd_ = 0;
    int eventsLeft_ = 0;

    std::vector<Box> reaches_; ///< Around all that each may touch up to the tick's end.
    OverlapGrid grid_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> extraPairs_; ///< Of reaches that have grown since.
    std::vector<Event> events_;
    std::vector<std::uint32_t> changed_, seeds_, grown_;
    std::vector<Knock> knocks_, newKnocks_; ///< By members' indices, and by places in `cluster_`.

    std::uint32_t mark_ = 0;
    std::vector<std::uint32_t> cluster_, solved_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> clusterPairs_;
    std::vector<Sweep> sweeps_;
    std::vector<Sphere> spheres_;
    std::vector<PairContact> contacts_;
    HeapSolver solver_;
    BallSettings weightless_;
};

template <class Visit> void BallGroup::forEachNeighbour(std::uint32_t index, const Visit& visit) {
    for (const std::uint32_t other : grid_.overlapping(index)) {
        if (members_[other].driver) {
            visit(other);
        }
    }
    for (std::size_t i = 0; members_[index].hasExtraPairs && i < extraPairs_.size(); ++i) {
        const auto [one, other] = extraPairs_[i];
        if ((one == index || other == index) && members_[one].driver && members_[other].driver) {
            visit(one == index ? other : one);
        }
    }
}

} // namespace irranim::detail
