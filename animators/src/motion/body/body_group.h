#pragma once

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
    /// As it stands at the start of a tick.
    struct Member {
        BodyDriver* driver;
        ColliderPart* capsule;
        int unitsToTick; ///< As it joined.
        Box around;      ///< The capsule, as seen from its origin.
        Box claimed{};   ///< All that it may have reached in this frame.
        Vec3 origin{}, feet{};
        Vec3 move{}; ///< What it wants, on the map.
        Box reach{};
        bool wasCrouching = false;
        std::ptrdiff_t nearCount = 0;

        [[nodiscard]] Box boundsAt(const Vec3& place) const { return {place + around.low, place + around.high}; }
    };
    /// Of a frame, up to a tick or to its end.
    struct Stretch {
        int units;
        Span span;
    };
    struct Leg {
        Vec3 from, to;
    };
    struct Near {
        PartKey key;
        std::uint32_t member;
    };

    void prepare(ColliderSet& world, double seconds);
    void takeTeleport(ColliderSet& world, Member& member);
    void announceEvents(ColliderSet& world, double ago);
    void rideLatestStretch(BodyDriver& driver);
    void moveCapsule(ColliderSet& world, std::size_t index) const;
    static void propose(ColliderSet& world, Member& member, double ago);
    void findNeighbours(const ColliderSet& world);
    void finishTick(ColliderSet& world, double ago);
    static void meet(const Member& member, const Member& other, Neighbours& neighbours);

    std::vector<Member> members_;
    std::pair<bool, int> phase_; ///< Of the member that all follow: whether it is new, and its units to the tick.
    std::vector<Stretch> stretches_;
    std::vector<Leg> legs_;  ///< Each member's way in each stretch in turn.
    std::vector<Near> near_; ///< Those within reach of each member in turn.
    std::vector<std::pair<BodyDriver*, Body::Events>> events_;
};

} // namespace irranim::detail
