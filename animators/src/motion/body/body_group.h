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
        const ColliderPart* capsule;
        int unitsToTick; ///< As it joined.
        Vec3 origin{}, feet{};
        Vec3 move{}; ///< What it wants, on the map.
        Box reach{};
        bool wasCrouching = false;
        std::ptrdiff_t nearCount = 0;
    };
    struct Near {
        PartKey key;
        std::uint32_t member;
    };

    void prepare(ColliderSet& world, double seconds);
    void findNeighbours(const ColliderSet& world);
    void tick(ColliderSet& world, double ago);
    static void meet(const Member& member, const Member& other, Neighbours& neighbours);

    std::vector<Member> members_;
    std::pair<bool, int> phase_; ///< Of the member that all follow: whether it is new, and its units to the tick.
    std::vector<Near> near_;     ///< Those within reach of each member in turn.
    std::vector<std::pair<BodyDriver*, Body::Events>> events_;
};

} // namespace irranim::detail
