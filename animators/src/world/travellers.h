#pragma once

#include "motion/crowd/crowd.h"
#include "motion/walker/course.h"
#include "world/collider_list.h"
#include "world/scenery.h"

namespace irranim::detail {

class Travellers;

/// A walker or a body in a world that has navigation. It is in that world's crowd, if only to be gone round.
class Traveller {
public:
    Traveller(const Traveller&) = delete;
    Traveller& operator=(const Traveller&) = delete;

    /// Where it is at a tick, after stepToTick(), for one who chases it.
    [[nodiscard]] virtual Vec3 placeAt(std::uint32_t timeMs) const = 0;
    [[nodiscard]] virtual double crowdRadius() const = 0;
    [[nodiscard]] bool travelsWith(const Traveller& other) const {
        return travellers_ && travellers_ == other.travellers_;
    }

protected:
    Traveller() = default;
    ~Traveller() { travelIn(nullptr); }

    /// Leaves the crowd that it is in for this one, or for none.
    void travelIn(Travellers* travellers);

    /// The tick's calls, each for all before the next. Only this one may call the user.
    virtual void stepToTick(std::uint32_t /*timeMs*/) {}
    /// False if it sits this tick out. `onBeat` is true at every fifth.
    virtual bool propose(CrowdAgent& agent, std::uint32_t timeMs, bool onBeat) = 0;
    virtual void accept(const CrowdAgent& /*agent*/) {}
    /// The scenery or the links have changed there.
    virtual void noteChange(const Box& /*box*/, std::uint32_t /*layers*/) {}

private:
    friend class Travellers;

    Travellers* travellers_ = nullptr;
    std::size_t index_ = 0;
};

/// A Pathfinder as walkers use it.
class Ways final : public Wayfinder {
public:
    Ways(Travellers& travellers, const BodyProfile& body, std::unique_ptr<Pathfinder> pathfinder, WalkMesh* walkMesh);

    /// Whether it is still the world's, for bodies of that profile.
    [[nodiscard]] bool serves(const BodyProfile& body) const;
    [[nodiscard]] bool isRetired() const { return !travellers_; }
    [[nodiscard]] Pathfinder* pathfinder() const { return pathfinder_.get(); }

    void plan(const Vec3f& from, const Vec3f& goal, Course& course) override;
    [[nodiscard]] bool isUnsettled(const Box& box) const override;
    [[nodiscard]] bool hasLeftOut(const Box& box) const override;
    [[nodiscard]] bool isAllSettled() const override;
    /// Whether its world is in the scene, and has been brought up to the frame of this time.
    [[nodiscard]] bool isAt(std::uint32_t timeMs) const;

private:
    friend class Travellers;

    Travellers* travellers_;
    BodyProfile body_;
    std::unique_ptr<Pathfinder> pathfinder_;
};

/// A world's navigation: its scenery, a pathfinder for each profile of body, and the crowd on its tick. It does nothing
/// until somebody wants to find a way.
class Travellers {
public:
    Travellers(const ISceneNode& world, const ColliderList& parts, const ColliderSet& colliders)
        : world_(world), parts_(parts), colliders_(colliders) {}
    Travellers(const Travellers&) = delete;
    Travellers& operator=(const Travellers&) = delete;
    ~Travellers();

    /// Whether its scene had navigation when that was last looked up.
    [[nodiscard]] bool isInstalled() const { return factory_ != nullptr; }
    Travellers* ifInstalled() { return isInstalled() ? this : nullptr; }
    [[nodiscard]] bool hasWaysFor(const BodyProfile& body) const {
        return std::any_of(ways_.begin(), ways_.end(), [&](const auto& ways) { return ways->serves(body); });
    }
    /// Null without navigation.
    std::shared_ptr<Ways> waysFor(const BodyProfile& body);
    Scenery& scenery() { return scenery_; }
    [[nodiscard]] const Scenery& scenery() const { return scenery_; }
    void note(NodePart& part) {
        if (active_) {
            scenery_.note(part);
        }
    }
    /// Brings the scenery up to date now, rather than in its time.
    void catchUp();
    void noteNewLinks();

    /// Runs the ticks of a frame. One that falls on the frame's end is the next frame's, after the game's orders.
    void advance(std::uint32_t timeMs, std::uint32_t milliseconds);
    void forEachMesh(FunctionRef<void(const WalkMesh&)> visit) const;

    void exchange(Progress& progress);

private:
    friend class Traveller;
    friend class Ways;

    void lookUpFactory();
    void retireWays();
    [[nodiscard]] int ticksForChanges() const;
    void announceChanges();
    void gatherChanges();
    void bakeChanges();
    void applyChanges();
    void restoreChanges();
    void tick(std::uint32_t timeMs, bool onBeat);
    template <class Visit> void forEachMember(const Visit& visit);

    const ISceneNode& world_;
    const ColliderList& parts_;
    const ColliderSet& colliders_;
    Scenery scenery_;
    std::shared_ptr<const PathfinderFactory> factory_; ///< That made these.
    std::vector<std::shared_ptr<Ways>> ways_;
    std::vector<Traveller*> members_; ///< Null for one that has left since the last tick.
    std::size_t leftCount_ = 0;
    std::vector<Traveller*> proposers_;
    std::vector<CrowdAgent> agents_;
    Crowd crowd_;
    std::uint32_t sinceBeatMs_ = 0;
    int ticksToChange_ = 0;
    std::vector<double> loadedPending_; ///< These two until the first tick after a load.
    int loadedTicksToChange_ = 0;
    bool active_ = false;
    bool hasRun_ = false;
    std::uint32_t timeMs_ = 0; ///< Of the latest frame.
};

inline bool Ways::isAllSettled() const {
    return travellers_->scenery_.isAllSettled();
}

inline bool Ways::isAt(std::uint32_t timeMs) const {
    return travellers_ && travellers_->timeMs_ == timeMs;
}

} // namespace irranim::detail
