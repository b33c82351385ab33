#pragma once

#include "geometry/overlap_grid.h"
#include "motion/body/body_driver.h"

#include <cstdint>

namespace irranim::detail {

/// Takes a body through a frame by itself. It meets other bodies as the moving capsules that they are.
void advanceAlone(BodyDriver& driver, std::uint32_t milliseconds);

/// The bodies of a world that others can bump into, on one tick. In each tick all say where they want to go; then
/// two that could meet divide the gap between them by how fast each closes it, and each moves within its own side.
/// So none goes first, and none can end up in another.
class BodyGroup {
public:
    /// For the next advance(). It has a capsule.
    void add(BodyDriver& driver);
    void clear() { members_.clear(); }
    /// Takes them through the world's latest frame, and forgets them.
    void advance(ColliderSet& world, std::uint32_t milliseconds);

private:
    struct Member {
        BodyDriver* driver;
        ColliderPart* capsule;
        int unitsToTick; ///< As it joined.
    };
    /// A member at the start of a tick: all that another needs to know to meet it.
    struct Proposal {
        Vec3 feet;
        Vec3 move; ///< What it wants, on the map.
        double moveLength;
        CapsuleSize body;
        double slack;
        const ColliderPart* capsule;
        Vec3 capsuleLow; ///< The lower end of its axis.
        double capsuleRise, capsuleRadius;
        PartKey key;
        std::uint32_t capsuleLayers; ///< None if the capsule is not there to be met.
        PartFilter filter;           ///< What it feels. No member's node is below another's, so it ignores no owner.
        bool wasCrouching;

        [[nodiscard]] bool feels(const Proposal& other) const {
            return (other.capsuleLayers & filter.layers) != 0 && !filter.isPassing(other.key);
        }
    };
    /// Of a frame, up to a tick or to its end.
    struct Stretch {
        int units;
        Span span;
    };
    struct Leg {
        Vec3 from, to;
    };

    void prepare(ColliderSet& world, double seconds);
    void takeTeleport(ColliderSet& world, const Member& member);
    void announceEvents(ColliderSet& world, double ago);
    void rideLatestStretch(BodyDriver& driver);
    void moveCapsule(ColliderSet& world, std::size_t index) const;
    void propose(const Member& member, double ago);
    void finishTick(ColliderSet& world, double ago);
    static void meet(const Proposal& own, const Proposal& other, Neighbours& neighbours);

    std::vector<Member> members_;
    std::pair<bool, int> phase_; ///< Of the member that all follow: whether it is new, and its units to the tick.
    std::vector<Stretch> stretches_;
    std::vector<Leg> legs_; ///< Each member's way in each stretch in turn.
    std::vector<Proposal> proposals_;
    std::vector<Box> reaches_; ///< Around all that each may touch in the tick.
    OverlapGrid grid_;
    std::vector<std::pair<BodyDriver*, Body::Events>> events_;
};

} // namespace irranim::detail
