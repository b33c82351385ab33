#pragma once

#include "motion/crowd/crowd_agent.h"

namespace irranim::detail {

/// Ticks ahead in which a member of a crowd looks for others.
inline constexpr int lookAheadTicks = 22;
/// Ticks without headway after which it stops trying to go round one who stands, and pushes.
inline constexpr int ticksToPush = 10;

/// Seen from above.
inline Vec3 rightOf(const Vec3& way) {
    return {way.Z, 0, -way.X};
}

/// Some of a crowd's agents.
struct Agents {
    const CrowdAgent* all;
    const std::uint32_t* first;
    const std::uint32_t* last;
};

/// Whether `other` stands where `agent` is going, or in the throng round that place.
bool standsAtGoalOf(const CrowdAgent& other, const CrowdAgent& agent);

/// The agent's wish, bent so that it passes those whom it sees coming and those who stand in its way. It may change
/// the side in its manners.
Vec3 wishAmong(CrowdAgent& agent, const Agents& others);

} // namespace irranim::detail
