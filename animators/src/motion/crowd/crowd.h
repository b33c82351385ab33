#pragma once

#include "geometry/overlap_grid.h"
#include "motion/crowd/crowd_agent.h"

namespace irranim::detail {

/// Decides the moves of a crowd for one tick. Each bends its wish to pass those whom it sees coming. Then they move
/// one after another by right of way, each only into space that is free, so that none can overlap another or leave its
/// ground. One who finds the way taken has that other move first, and make room with the same right. So the first in
/// the order always gets on, and there is no deadlock.
class Crowd {
public:
    /// The result does not depend on the agents' order.
    void decide(std::vector<CrowdAgent>& agents);

private:
    enum class Turn : std::uint8_t { Waiting, Deciding, Done };
    struct Rank {
        std::int64_t group; ///< By priority, role and drive.
        double toTurn;
        std::uint32_t agent;
    };
    /// Another who is near enough to be touched within the tick.
    struct Contact {
        Vec3 towards;
        double gap;
        std::uint32_t other;
        bool leads; ///< The other is ahead in the same queue.
    };
    /// One has to go this far in this direction, to make room.
    struct Push {
        Vec3 direction;
        double distance = 0;
    };
    /// What is worked out for each agent.
    struct Member {
        Vec3 wish;
        Rank rank;
        std::uint32_t firstContact = 0, endOfContacts = 0;
        int leadersDrive = 0; ///< The least of those ahead in its queue, if that is below 0.
        Turn turn = Turn::Waiting;
        bool follows = false; ///< Another is ahead of it in its queue.
        bool touchesOneStanding = false;
    };

    [[nodiscard]] Rank rankOf(std::uint32_t index) const;
    [[nodiscard]] bool goesBefore(const Rank& a, const Rank& b) const;
    static void addBodiesOnLinks(std::vector<CrowdAgent>& agents);
    void findNeighbours();
    void lookAround(std::uint32_t index);
    /// `lane` is the move that the one who pushes it wants to make.
    void move(std::uint32_t index, const Push& push, const Vec3& lane, int depth);
    [[nodiscard]] bool mayAsk(const CrowdAgent& agent, const Contact& contact) const;
    /// Returns whether it has asked anyone.
    bool askForRoom(std::uint32_t index, const Vec3& wanted, int depth);
    /// The nearest move to a wish for which there is room. `hoping` counts on those whom it may ask to make some.
    Vec3 freeMove(std::uint32_t index, const Vec3& wish, const Push& push, bool hoping);
    /// After its move.
    static void mindManners(CrowdAgent& agent, const Member& member, const Vec3& lane);
    void findLanding(CrowdAgent& agent);

    CrowdAgent* agents_ = nullptr; ///< During a tick.
    bool insists_ = false;         ///< The one whose turn it is has been stuck for long.
    std::vector<Member> members_;
    std::vector<Rank> ranks_; ///< Of those who need an order.
    std::vector<const CrowdAgent*> nearLanding_;
    std::vector<Box> views_;
    std::vector<Contact> contacts_;
    OverlapGrid grid_;
};

} // namespace irranim::detail
