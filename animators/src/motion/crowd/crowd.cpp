#include "motion/crowd/crowd.h"

#include "geometry/half_spaces.h"
#include "motion/crowd/avoidance.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace irranim::detail {
namespace {

using Doing = CrowdAgent::Role;

/// Ticks without headway after which one settles beside those at its goal; counts as held up; loses its patience; and
/// lets others have a try.
constexpr int ticksToSettle = 2;
constexpr int ticksToBeHeldUp = 20;
constexpr int ticksOfPatience = 30;
constexpr int ticksToYield = 60;
/// Ticks of headway in a throng that count towards the right of way, and for which one who is pushed back loses it.
constexpr int maxDrive = 20;
constexpr int ticksOutOfTurn = 30;
/// In the sum of their radii: the gap to the next in a queue that stands. It leaves room for those who come out.
constexpr double queueGap = 0.5;
/// In radii to the next turn: where there is room to go round a throng.
constexpr double openGround = 25;
/// The longest chain of those who make room for each other in one tick.
constexpr int maxDepth = 200;
/// In radii: what is kept from others and from walls, so that rounding makes no overlap.
constexpr double margin = 0.004;
/// A ring of a packed crowd. More only take more memory.
constexpr std::size_t usualContacts = 8;

/// Whether `other` is ahead of `agent` in one queue.
bool isAhead(const CrowdAgent& other, const CrowdAgent& agent, const Vec3& towards) {
    return dot(agent.onward, other.onward) > 0 &&
           dot(towards, agent.wish) * other.stride + dot(towards, other.wish) * agent.stride > 0;
}

/// A wish that keeps behind the one ahead, and the further the slower that goes.
Vec3 wishBehind(const Vec3& wish, const CrowdAgent& agent, const CrowdAgent& ahead, const Vec3& towards, double gap) {
    constexpr double closingRate = 0.3;
    constexpr double backingPace = 0.3;
    const double flow = std::clamp(dot(ahead.lastMove, ahead.wish) / square(ahead.stride), 0.0, 1.0);
    const double spare = gap - queueGap * (agent.radius + ahead.radius) * (1 - flow);
    const double allowed = std::max(dot(towards, ahead.lastMove) + closingRate * spare, -backingPace * agent.stride);
    return wish - towards * std::max(dot(towards, wish) - allowed, 0.0);
}

/// What one does who cannot go as it likes. It `waits` in a queue, or for one who will not give way.
Vec3 wishWhenHindered(const Vec3& wish, const CrowdAgent& agent, bool waits) {
    const double pace = length(agent.wish);
    if (const int impatience = agent.manners.stuckTicks - ticksOfPatience; impatience >= 0 && !waits) {
        // Straight on, then to the right, then to the left.
        constexpr std::array<double, 3> slants{0, 2, -2};
        const int turn = std::min(3 * impatience / (ticksToYield - ticksOfPatience), 2);
        return limitLength(agent.wish + rightOf(agent.wish) * slants[static_cast<std::size_t>(turn)], pace);
    }
    // In the open all make up for lost speed to their right, so that a throng turns like a roundabout.
    const double lost = pace > 0 && agent.toTurn > openGround * agent.radius
                            ? std::min(1 - dot(wish, agent.wish) / square(pace), 1.0)
                            : 0;
    return lost > 0.1 ? limitLength(wish + rightOf(agent.wish) * lost, pace) : wish;
}

/// Whether `other` is in the way of one who would climb to or from `end`, at the top.
bool standsOnLedge(const CrowdAgent& other, const CrowdAgent& agent, const Vec3& end, double more = 0) {
    if (!agent.crossing || !agent.crossing->climbs) {
        return false;
    }
    const double above = other.feet.Y - std::max(agent.feet.Y, end.Y);
    const Vec3 way = level(end - agent.feet);
    const Vec3 offset = level(other.feet + other.move - agent.feet);
    const double share = isZero(way) ? 0 : std::clamp(dot(offset, way) / dot(way, way), 0.0, 1.0);
    return above < agent.height && -above < other.height &&
           length(offset - way * share) < (1 - margin) * (agent.radius + other.radius) + more;
}

} // namespace

/// After priority and role: a stream that flows keeps the right of way, and a queue drains from its head.
Crowd::Rank Crowd::rankOf(std::uint32_t index) const {
    const CrowdAgent& agent = agents_[index];
    const std::int64_t standing = static_cast<int>(agent.role) - 4 * std::int64_t{agent.priority};
    return {standing * 1024 - agent.manners.drive, agent.toTurn, index};
}

bool Crowd::goesBefore(const Rank& a, const Rank& b) const {
    if (a.group != b.group || a.toTurn != b.toTurn) {
        return a.group != b.group ? a.group < b.group : a.toTurn < b.toTurn;
    }
    const auto tieBreak = [&](const Rank& rank) {
        const CrowdAgent& agent = agents_[rank.agent];
        return std::tuple(agent.feet.X, agent.feet.Z, agent.goal.X, agent.goal.Z, rank.agent);
    };
    return tieBreak(a) < tieBreak(b);
}

void Crowd::findNeighbours() {
    views_.clear();
    for (std::size_t index = 0; index < members_.size(); ++index) {
        const CrowdAgent& agent = agents_[index];
        // In a throng it is no use to look far.
        const Vec3 pace = agent.manners.stuckTicks > 0 ? Vec3() : mix(agent.lastMove, agent.wish, 0.3);
        Box view = Box::around(agent.feet, agent.feet + pace * lookAheadTicks,
                               (1 + margin) * agent.radius + std::max(agent.stride, queueGap * agent.radius));
        view.low.Y = agent.feet.Y;
        if (agent.isGhost) {
            view.low.Y = infinity;
        }
        view.high.Y = agent.feet.Y + agent.height;
        views_.push_back(view);
    }
    grid_.findOverlaps(views_);
}

void Crowd::lookAround(std::uint32_t index) {
    CrowdAgent& agent = agents_[index];
    Member& member = members_[index];
    member.firstContact = member.endOfContacts = static_cast<std::uint32_t>(contacts_.size());
    if (agent.role == Doing::Fixed) {
        member.turn = Turn::Done;
        return;
    }
    const OverlapGrid::Others others = grid_.overlapping(index);
    Vec3 apart;
    int touchedAtGoal = 0;
    Vec3 towardsThat;
    Vec3 wish = wishAmong(agent, {agents_, others.begin(), others.end()});
    for (const std::uint32_t otherIndex : others) {
        const CrowdAgent& other = agents_[otherIndex];
        const Vec3 offset = level(other.feet - agent.feet);
        const double touching = agent.radius + other.radius;
        const double reach = agent.stride + other.stride;
        if (dot(offset, offset) >= square((1 + margin) * touching + std::max(reach, queueGap * touching))) {
            continue;
        }
        const bool movesFirst = goesBefore(members_[otherIndex].rank, member.rank);
        const double distance = length(offset);
        const Vec3 towards = distance > 0 ? offset / distance : Vec3(0.6, 0, 0.8) * (movesFirst ? -1.0 : 1.0);
        const double gap = distance - (1 + margin) * touching;
        const bool sharesGoal = level(agent.goal - other.goal).getLengthSQ() < square(agent.radius);
        const bool leads = other.role == Doing::Moving && agent.role == Doing::Moving &&
                           other.priority >= agent.priority &&
                           (movesFirst || other.manners.stuckTicks < ticksOfPatience) &&
                           (sharesGoal ? other.toGo < agent.toGo : isAhead(other, agent, towards));
        if (leads) {
            member.follows = true;
            member.leadersDrive = std::min(member.leadersDrive, other.manners.drive);
            wish = sharesGoal ? wish : wishBehind(wish, agent, other, towards, gap);
        }
        if (gap < reach) {
            contacts_.push_back({towards, gap, otherIndex, leads});
            apart += distance < (1 - margin) * touching ? towards * gap : Vec3();
            member.touchesOneStanding =
                member.touchesOneStanding || (other.role != Doing::Moving && dot(towards, agent.wish) > 0);
            if (gap < 0.5 * agent.stride && standsAtGoalOf(other, agent)) {
                ++touchedAtGoal;
                towardsThat = towards;
            }
        }
    }
    member.endOfContacts = static_cast<std::uint32_t>(contacts_.size());
    const int stuckTicks = agent.manners.stuckTicks;
    const bool isNearEnough =
        agent.role == Doing::Returning || agent.toGo < (member.touchesOneStanding ? 2 : 0.5) * agent.radius;
    // Behind a single one who is not on the goal itself, it gets nearer by going round.
    const bool goesRound = touchedAtGoal == 1 && agent.toGo > 3 * agent.radius && stuckTicks < ticksToPush;
    if (const Vec3 right = rightOf(towardsThat); goesRound && dot(towardsThat, agent.wish) > 0) {
        wish = right * (dot(right, agent.wish) < 0 ? -agent.stride : agent.stride);
    }
    agent.settles = (agent.role == Doing::Moving && touchedAtGoal > 0 && !goesRound && stuckTicks >= ticksToSettle) ||
                    (isNearEnough && stuckTicks >= ticksOfPatience);
    const bool waits = std::exchange(agent.heldUp, false) || member.follows;
    wish = same(wish, agent.wish) ? wish : limitLength(wish, agent.stride);
    wish = agent.settles ? Vec3() : wishWhenHindered(wish, agent, waits);
    agent.crowded = member.endOfContacts > member.firstContact || !same(wish, agent.wish);
    member.wish = isZero(apart) ? wish : limitLength(wish + limitLength(apart, 2 * agent.stride), agent.stride);
}

bool Crowd::mayAsk(const CrowdAgent& agent, const Contact& contact) const {
    const CrowdAgent& other = agents_[contact.other];
    if (members_[contact.other].turn != Turn::Waiting) {
        return false;
    }
    return (other.role != Doing::Standing && !other.settles) ||
           (agent.givesWay && (insists_ || !standsAtGoalOf(other, agent))) ||
           contact.gap < -2 * margin * (agent.radius + other.radius) ||
           (agent.role == Doing::Moving && agent.manners.stuckTicks >= ticksToPush && !standsAtGoalOf(other, agent));
}

bool Crowd::askForRoom(std::uint32_t index, const Vec3& wanted, int depth) {
    const CrowdAgent& agent = agents_[index];
    bool asked = false;
    for (std::uint32_t i = members_[index].firstContact; i < members_[index].endOfContacts; ++i) {
        const Contact& contact = contacts_[i];
        const double needed = dot(contact.towards, wanted) - std::max(contact.gap, 0.0);
        if (needed > 0 && mayAsk(agent, contact) && depth < maxDepth) {
            const bool isOnItsWay =
                !agent.givesWay && (contact.leads || dot(contact.towards, members_[contact.other].wish) > needed);
            move(contact.other, isOnItsWay ? Push() : Push{contact.towards, needed}, wanted, depth + 1);
        }
        // Those whom it has asked may have sent others towards it.
        asked = asked || needed > 0;
    }
    return asked;
}

Vec3 Crowd::freeMove(std::uint32_t index, const Vec3& wish, const Push& push, bool hoping) {
    CrowdAgent& agent = agents_[index];
    // All that have moved have left room for it to stay, so there is always an answer.
    HalfSpaces free;
    for (std::uint32_t i = members_[index].firstContact; i < members_[index].endOfContacts; ++i) {
        const Contact& contact = contacts_[i];
        const CrowdAgent& other = agents_[contact.other];
        const double room = std::max(std::max(contact.gap, 0.0) + dot(contact.towards, other.move), 0.0);
        if (room < agent.stride && !(hoping && mayAsk(agent, contact))) {
            free.add(-contact.towards, -room);
            agent.heldUp = agent.heldUp || (other.stands() && dot(contact.towards, agent.wish) > room &&
                                            (other.role == Doing::Fixed || other.priority > agent.priority));
        }
    }
    if (push.distance > 0) {
        free.add(push.direction, push.distance);
    }
    constexpr int maxWalls = 3;
    for (int walls = 0; walls < maxWalls; ++walls) {
        const auto nearest = free.project(wish);
        if (!nearest) {
            return push.distance > 0 ? freeMove(index, wish, {}, hoping) : Vec3();
        }
        const Vec3 move = limitLength(nearest->point, agent.stride);
        if (maxAbs(move) <= 1e-6 * agent.radius) {
            break;
        }
        const auto wall = agent.footing->firstWall(agent.feet, move);
        if (!wall) {
            return move;
        }
        agent.heldUp = agent.heldUp || wall->isUnsettled;
        free.add(wall->normal, std::min(dot(wall->normal, move) * wall->share + margin * agent.radius, 0.0));
    }
    return {};
}

void Crowd::move(std::uint32_t index, const Push& push, const Vec3& lane, int depth) {
    CrowdAgent& agent = agents_[index];
    Member& member = members_[index];
    member.turn = Turn::Deciding;
    agent.givesWay = push.distance > 0;
    Vec3 wish = member.wish;
    if (agent.givesWay) {
        // Out of the other's line as well, or it would be pushed along for ever.
        const Vec3 right = unit(rightOf(lane));
        const Vec3 aside = across(dot(push.direction, right) > 0 ? right : -right, push.direction);
        wish = limitLength((push.direction + aside) * push.distance, agent.stride);
        agent.settles = false;
    }
    Vec3 way = agent.crowded || agent.isSteered ? freeMove(index, wish, push, true) : wish;
    if (askForRoom(index, way, depth)) {
        way = freeMove(index, way, {}, false);
    }
    agent.move = way;
    member.turn = Turn::Done;
    mindManners(agent, member, lane);
}

void Crowd::mindManners(CrowdAgent& agent, const Member& member, const Vec3& lane) {
    Manners& manners = agent.manners;
    const double pace = length(agent.wish);
    const double headway = pace > 0 ? dot(agent.move, agent.wish) / square(pace) : 1;
    const bool touches = member.endOfContacts > member.firstContact;
    const auto trendIsBelow = [&](double share) {
        return manners.trend && manners.trend->getLengthSQ() < square(share);
    };
    manners.trend = pace > 0 && (agent.crowded || trendIsBelow(0.7))
                        ? std::optional(mix(manners.trend.value_or(agent.wish / pace), agent.move / pace, 0.05))
                        : std::nullopt;
    const bool isStuck = headway < 0.25 || (!member.follows && trendIsBelow(0.15));
    // Once it has begun to push, it goes on while anyone is in its way.
    const bool pushesOn = manners.stuckTicks >= ticksToPush && member.touchesOneStanding;
    manners.stuckTicks = isStuck ? manners.stuckTicks + 1 : (pushesOn ? ticksToPush : 0);
    if (manners.stuckTicks >= ticksToYield) {
        manners.stuckTicks = ticksOfPatience;
        manners.drive = -ticksOutOfTurn / 2;
    } else if (agent.givesWay && headway < -0.1 && dot(lane, agent.onward) < 0) {
        manners.drive = -ticksOutOfTurn;
    } else if (manners.drive < 0 || member.leadersDrive < 0) { // Its whole queue gives way.
        manners.drive = std::min(manners.drive, member.leadersDrive) + 1;
    } else {
        manners.drive = std::clamp(manners.drive + (touches && !isStuck ? 1 : -1), 0, maxDrive);
    }
    agent.heldUp = agent.heldUp && manners.stuckTicks >= ticksToBeHeldUp;
}

/// At the other end, or beside that: those who wait there to come the other way would keep it taken.
void Crowd::findLanding(CrowdAgent& agent) {
    constexpr int directions = 8;
    constexpr int rings = 2;
    const double spacing = 2.2 * agent.radius;
    const Vec3 end = agent.goal;
    const auto isNear = [&](const CrowdAgent& other, const Vec3& place, double more) {
        const Vec3 offset = (other.mayLeap ? other.goal : other.feet + other.move) - place;
        return offset.Y < agent.height && -offset.Y < other.height &&
               level(offset).getLengthSQ() < square(agent.radius + other.radius + other.stride + more);
    };
    const auto takesItsLink = [&](const CrowdAgent& other) {
        return other.crossing && other.crossing->link == agent.crossing->link && !other.isGhost &&
               (other.mayLeap || !other.wouldLeap) && !agent.crossing->mayFollow(*other.crossing);
    };
    agent.queues = agent.crossing && !agent.isGhost && std::any_of(agents_, agents_ + members_.size(), takesItsLink);
    if (agent.queues) {
        return;
    }
    nearLanding_.clear();
    std::for_each(agents_, agents_ + members_.size(), [&](const CrowdAgent& other) {
        if (&other != &agent && !other.isGhost && !agent.isGhost &&
            (isNear(other, end, rings * spacing) || standsOnLedge(other, agent, end, rings * spacing))) {
            nearLanding_.push_back(&other);
        }
    });
    for (int attempt = 0; attempt <= rings * directions && !agent.mayLeap; ++attempt) {
        const int ring = (attempt + directions - 1) / directions;
        const double angle = 2 * pi * attempt / directions;
        const Vec3 offset = Vec3(std::cos(angle), 0, std::sin(angle)) * (ring * spacing);
        const auto isInTheWay = [&](const CrowdAgent* other) {
            return isNear(*other, end + offset, 0) || standsOnLedge(*other, agent, end + offset);
        };
        if (std::none_of(nearLanding_.begin(), nearLanding_.end(), isInTheWay) &&
            (ring == 0 || (agent.mayLandBeside && !agent.footing->firstWall(end, offset)))) {
            agent.goal = end + offset;
            agent.mayLeap = true;
        }
    }
}

/// One who is on a link stands for its place at the other end, so its body is added as another.
void Crowd::addBodiesOnLinks(std::vector<CrowdAgent>& agents) {
    for (std::size_t index = 0, count = agents.size(); index < count; ++index) {
        if (const LinkCrossing* crossing = agents[index].crossing; crossing && !agents[index].wouldLeap) {
            CrowdAgent body = agents[index];
            body.feet = crossing->feet;
            // Never quite still, so that others wait for it and are not held up.
            body.lastMove = level(crossing->velocity) * crowdTickSeconds + upward(1e-3 * body.radius);
            body.stride = length(body.lastMove);
            body.crossing = nullptr;
            agents.push_back(body);
            // On its way over the ledge, it keeps the rest of that free.
            const bool leavesLedge = crossing->climbs && crossing->way.Y < 0;
            const Vec3 rest =
                leavesLedge ? limitLength(level(agents[index].feet - body.feet), 4 * body.radius) : Vec3();
            constexpr int places = 4;
            for (int place = 0; place < places && !isZero(rest); ++place) {
                body.feet += rest / places;
                agents.push_back(body);
            }
        }
    }
}

void Crowd::decide(std::vector<CrowdAgent>& agents) {
    const std::size_t count = agents.size();
    addBodiesOnLinks(agents);
    agents_ = agents.data();
    members_.assign(agents.size(), {});
    contacts_.clear();
    contacts_.reserve(usualContacts * agents.capacity());
    ranks_.clear();
    ranks_.reserve(agents.capacity());
    for (std::uint32_t index = 0; index < agents.size(); ++index) {
        members_[index].rank = rankOf(index);
    }
    findNeighbours();
    for (std::uint32_t index = 0; index < agents.size(); ++index) {
        agents[index].move = agents[index].role == Doing::Fixed ? agents[index].lastMove : Vec3();
        lookAround(index);
    }
    const auto takeTurn = [&](std::uint32_t index) {
        if (members_[index].turn == Turn::Waiting) {
            insists_ = agents_[index].manners.stuckTicks >= ticksOfPatience;
            move(index, {}, {}, 0);
        }
    };
    for (const Member& member : members_) {
        const bool takesTurns = member.endOfContacts > member.firstContact || agents_[member.rank.agent].wouldLeap;
        takesTurns ? ranks_.push_back(member.rank) : takeTurn(member.rank.agent);
    }
    std::sort(ranks_.begin(), ranks_.end(), [&](const Rank& a, const Rank& b) { return goesBefore(a, b); });
    for (const Rank& rank : ranks_) {
        takeTurn(rank.agent);
    }
    for (const Rank& rank : ranks_) {
        if (agents_[rank.agent].wouldLeap) {
            findLanding(agents_[rank.agent]);
        }
    }
    agents.resize(count);
}

} // namespace irranim::detail
