#include "motion/crowd/avoidance.h"

#include <algorithm>

namespace irranim::detail {
namespace {

/// People pass each other with a little room: this many times the sum of their radii.
constexpr double passingRoom = 1.12;

/// What to add to the wish to miss one who is on the move, by the time that they would touch.
Vec3 sidestep(const CrowdAgent& agent, const CrowdAgent& other) {
    // One who leads the same way, and is no slower, is followed.
    if (dot(agent.wish, other.wish) > 0.5 * agent.stride * other.stride && other.stride > 0.9 * agent.stride) {
        return {};
    }
    const Vec3 offset = level(other.feet - agent.feet);
    const Vec3 closing = agent.wish - other.lastMove;
    const double rate2 = dot(closing, closing);
    const double approach = dot(offset, closing);
    if (approach <= 0 || approach > 2 * lookAheadTicks * rate2) {
        return {};
    }
    const double room = passingRoom * (agent.radius + other.radius);
    const double ticks = approach / rate2;
    const Vec3 miss = offset - closing * ticks;
    const double miss2 = dot(miss, miss);
    if (miss2 >= room * room) {
        return {};
    }
    const double ticksToTouch = ticks - std::sqrt((room * room - miss2) / rate2);
    if (std::max(ticksToTouch, 3.0) * agent.stride > agent.toGo) {
        return {};
    }
    // Head on, both keep right.
    const double off = std::sqrt(miss2);
    const Vec3 away = off < 0.05 * room ? rightOf(closing) / std::sqrt(rate2) : miss / -off;
    const bool isLeftToIt = other.role == CrowdAgent::Role::Fixed || other.priority > agent.priority;
    const double share = isLeftToIt ? 1.2 : (other.priority == agent.priority ? 0.7 : 0);
    return away * (share * (room - off) / std::max(ticksToTouch, 4.0));
}

/// Turns a direction to one side until it passes all who stand near. Zero if that would lead no nearer to its goal.
Vec3 wayPast(const CrowdAgent& agent, const Vec3& straight, const Agents& others, int side) {
    constexpr double leastHeadway = 0.2;
    constexpr int maxTurns = 8;
    const double reach = std::min(lookAheadTicks * agent.stride, agent.toTurn);
    Vec3 way = straight;
    for (int turns = 0; turns < maxTurns && dot(way, straight) > leastHeadway; ++turns) {
        const Vec3 before = way;
        std::for_each(others.first, others.last, [&](std::uint32_t index) {
            const CrowdAgent& other = others.all[index];
            const Vec3 offset = level(other.feet - agent.feet);
            const double ahead = dot(offset, way);
            if (!other.stands() || ahead <= 0) {
                return;
            }
            const double touching = agent.radius + other.radius;
            const double distance2 = dot(offset, offset);
            const double room2 = std::min(square(passingRoom * touching), distance2);
            const double inside2 = room2 - (distance2 - ahead * ahead);
            const Vec3 toGoal = level(agent.goal - other.feet);
            if (inside2 > 1e-6 * room2 && ahead - std::sqrt(inside2) < reach - (passingRoom - 1) * touching &&
                dot(toGoal, toGoal) >= square(touching)) {
                way = (offset * std::sqrt(distance2 - room2) + rightOf(offset) * (side * std::sqrt(room2))) / distance2;
            }
        });
        if (same(way, before)) {
            return way;
        }
    }
    return {};
}

/// Round those who stand, on the side that it took last unless the other is much better.
Vec3 wayRound(CrowdAgent& agent, const Vec3& straight, const Agents& others) {
    int& side = agent.manners.side;
    const Vec3 usual = wayPast(agent, straight, others, side);
    if (same(usual, straight)) {
        return straight;
    }
    const auto isOpen = [&](const Vec3& way) {
        return !isZero(way) && !agent.footing->firstWall(agent.feet, way * (1.5 * agent.radius));
    };
    const Vec3 other = wayPast(agent, straight, others, -side);
    const bool usualIsOpen = isOpen(usual);
    if ((!usualIsOpen || length(other - straight) < 0.7 * length(usual - straight)) && isOpen(other)) {
        side = -side;
        return other;
    }
    return usualIsOpen ? usual : straight;
}

} // namespace

bool standsAtGoalOf(const CrowdAgent& other, const CrowdAgent& agent) {
    const auto isWithin = [&](const Vec3& place, double distance) {
        return level(place - agent.goal).getLengthSQ() < distance * distance;
    };
    return other.stands() && (isWithin(other.feet, 1.01 * (agent.radius + other.radius)) ||
                              (other.role == CrowdAgent::Role::Standing && isWithin(other.goal, agent.radius)));
}

Vec3 wishAmong(CrowdAgent& agent, const Agents& others) {
    if (isZero(agent.wish) || others.first == others.last) {
        return agent.wish;
    }
    Vec3 aside;
    bool anyStands = false;
    std::for_each(others.first, others.last, [&](std::uint32_t index) {
        const CrowdAgent& other = others.all[index];
        anyStands = anyStands || other.stands();
        aside += other.stands() ? Vec3() : sidestep(agent, other);
    });
    const double pace = length(agent.wish);
    Vec3 wish = agent.wish;
    if (const Vec3 straight = wish / pace; anyStands && agent.manners.stuckTicks < ticksToPush) {
        const Vec3 way = wayRound(agent, straight, others);
        wish = same(way, straight) ? wish : way * pace;
    }
    return isZero(aside) ? wish : limitLength(wish + limitLength(aside, 0.9 * pace), pace);
}

} // namespace irranim::detail
