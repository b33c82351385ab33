#pragma once

#include "motion/ball/ball.h"

namespace irranim::detail {

class BallGroup;

/// Balls in lasting contact are solved on a tick of this length.
inline constexpr std::uint32_t ballTickMs = 16;
inline constexpr double ballTickSeconds = ballTickMs / 1000.0;

/// What a ball that meets others remembers beyond its own motion.
struct Company {
    enum class Mode : std::uint8_t {
        Free,   ///< On its own arcs, which impacts cut short.
        Packed, ///< It goes straight to the tick's end, as the solver has it.
        Asleep
    };
    /// What a contact bore in the last tick, from which the next solve starts.
    struct Load {
        std::uint32_t other = 0; ///< A ball's id, or 0 for the world.
        Vec3 force;
    };

    void exchange(Progress& progress);

    std::uint32_t id = 0;
    Mode mode = Mode::Free;
    bool pressed = false; ///< Against another ball, so it is packed in the next tick too.
    int calmTicks = 0;
    int impacts = 0; ///< In this tick.
    Vec3 afterTick;  ///< To be added to a packed one's velocity at the tick's end.
    Vec3 resistance; ///< To its rolling, per second.
    std::vector<Load> loads;

    /// How its arc began, and when: this many seconds into a tick.
    Ball::ArcStart arc;
    std::int64_t arcTick = 0;
    double arcTime = 0;
};

/// A ball that meets others, with whoever shows it and hears of its impacts.
class BallDriver {
public:
    BallDriver(const BallDriver&) = delete;
    BallDriver& operator=(const BallDriver&) = delete;

    /// Before a frame of this length: reads its node. False if it sits this one out, and goes alone.
    virtual bool prepare(std::uint32_t timeMs, std::uint32_t milliseconds) = 0;
    /// `other` is the ball that it has hit, if any. The user may then change anything.
    virtual void announce(const Collision& collision, const BallDriver* other) = 0;
    /// Its arc is about to end, this many seconds before the frame does.
    virtual void leaveArc(double ago) = 0;

    /// Leaves the group that it is in for this one, or for none.
    void join(BallGroup* group);
    /// Brings the ball up to the group's time.
    void catchUp() const;
    /// Before anyone but the group changes the ball's motion.
    void noteChange();
    /// Before a frame in which something has changed or moves near it.
    void noteDisturbance();
    /// Whether the group has taken it through the latest frame.
    [[nodiscard]] bool isMoved() const { return active_; }
    void exchange(Progress& progress);

    Ball& ball;
    const BallSettings& settings;
    Surroundings surroundings;
    bool listens = false;
    Company company;

protected:
    BallDriver(Ball& own, const BallSettings& ownSettings) : ball(own), settings(ownSettings) {}
    ~BallDriver() { join(nullptr); }

private:
    friend class BallGroup;

    BallGroup* group_ = nullptr;
    std::uint32_t index_ = 0;
    bool active_ = false;
    bool changed_ = false;
    std::optional<std::uint32_t> loadedSinceTick_; ///< From a file or a clone, until it is taken up.
};

} // namespace irranim::detail
