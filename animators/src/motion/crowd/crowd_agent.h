#pragma once

#include "geometry/vector.h"
#include "motion/progress.h"

#include <optional>

namespace irranim::detail {

/// Crowds decide on a tick of their own, and go straight in between.
inline constexpr std::uint32_t crowdTickMs = 50;
inline constexpr double crowdTickSeconds = crowdTickMs / 1000.0;
/// What is dearer to find out is looked at only on the beat.
inline constexpr std::uint32_t ticksPerBeat = 5;

/// What a member of a crowd remembers from one tick to the next.
struct Manners {
    int stuckTicks = 0; ///< In a row, in which it has hardly got anywhere.
    int drive =
        0;        ///< Grows while it gets on in a throng, and gives it the right of way. Below 0 once it has lost that.
    int side = 1; ///< On which it last went round one who stood: 1 for its right, -1 for its left.
    /// While others are in its way: the mean of its latest moves, in units of its wish. It shrinks if it goes to and
    /// fro.
    std::optional<Vec3> trend;

    void exchange(Progress& progress) {
        bool hasAny = stuckTicks != 0 || drive != 0 || side != 1;
        *this = progress.isReading() ? Manners() : *this;
        progress.ifPresent("Manners", hasAny, stuckTicks, drive, side);
        progress.ifPresent("Trend", trend);
        progress.require(stuckTicks >= 0 && std::max({stuckTicks, drive, -drive}) < 500 && (side == 1 || side == -1));
    }
};

/// Knows the walls round one member of a crowd.
class Footing {
public:
    struct Wall {
        double share = 0; ///< Of the move.
        Vec3 normal;
        bool isUnsettled = false; ///< It is not on the mesh, so no path goes round it.
    };

    virtual std::optional<Wall> firstWall(const Vec3& feet, const Vec3& move) = 0;

protected:
    ~Footing() = default;
};

/// One who is on a link that takes time, or waits to get on it.
struct LinkCrossing {
    /// Whether it can start now and never come up with one who is on the same link.
    [[nodiscard]] bool mayFollow(const LinkCrossing& ahead) const {
        const double room = std::max(spacing, ahead.spacing);
        return dot(way, ahead.way) > 0 && ahead.gone >= room && ahead.secondsLeft <= secondsLeft - room / pace;
    }

    std::uint32_t link = 0;
    Vec3 feet;
    Vec3 velocity;
    Vec3 way; ///< From end to end.
    double gone = 0;
    double pace = 0;
    double secondsLeft = 0;
    double spacing = 0;  ///< Along the link, to keep clear of the next.
    bool climbs = false; ///< It goes over the ledge at the top on the level.
};

/// A member of a crowd in one tick. Moves are on the map, and for a whole tick.
struct CrowdAgent {
    /// Of equal priorities, each gives way to those before it.
    enum class Role : std::uint8_t {
        Moving,
        Returning, ///< To where it stood before it was pushed aside.
        Standing,  ///< Others go round it, and push it only if they cannot.
        Fixed      ///< The crowd has no say in where it goes: a player, or one who is paused.
    };

    Vec3 feet;
    Vec3 lastMove;
    Vec3 wish;
    Vec3 onward; ///< The unit direction in which its path leads, beyond the next corner.
    Vec3 goal;   ///< Where it goes, or went for before it stood.
    double radius = 0;
    double height = 0;
    double stride = 0; ///< The longest that its move may be.
    double toGo = 0;   ///< Along its path.
    double toTurn = 0; ///< To the next turn of that.
    Footing* footing = nullptr;
    const LinkCrossing* crossing = nullptr;
    int priority = 0;
    Manners manners;
    Role role = Role::Fixed;
    bool isGhost = false;       ///< It neither avoids others nor is avoided.
    bool isSteered = false;     ///< It makes the move that it is given even if it is not crowded.
    bool wouldLeap = false;     ///< To its goal, by a drop or a link,
    bool mayLandBeside = false; ///< or to a place near that.

    /// The rest is the result.
    bool crowded = false;  ///< It has to make its move. Otherwise it may go as it likes.
    bool settles = false;  ///< Those who stand at its goal let it no nearer.
    bool heldUp = false;   ///< By something that will not give way. It comes in with the last tick's.
    bool givesWay = false; ///< It has been pushed.
    bool mayLeap = false;  ///< There is room at the other end, which is now its goal.
    bool queues = false;   ///< Its link is taken.
    Vec3 move;

    [[nodiscard]] bool stands() const { return role == Role::Standing || (role == Role::Fixed && isZero(lastMove)); }
};

} // namespace irranim::detail
