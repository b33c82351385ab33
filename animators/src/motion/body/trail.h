#pragma once

#include "motion/body/body.h"

namespace irranim::detail {

/// How a body follows a route: a leader goes along that as a walker would, and leaves a mark at each of the body's
/// ticks, to which the body goes in that tick. So it is one tick behind.
class Trail {
public:
    struct Mark {
        Vec3 feet;
        double yaw = 0;
        bool onLink = false;
        bool inAir = false;
    };

    void add(const Mark& mark) { marks_.push_back(mark); }
    /// The body and the leader are both here.
    void startAt(const Vec3& feet, double yaw);
    /// The leader has got here with no way between, and so will the body.
    void jumpTo(const Vec3& feet);
    void endFrame() {
        marks_.clear();
        next_ = 0;
    }

    /// Takes the next mark, and fills in the pace and the direction. False if the body has lost its leader.
    bool follow(const Body& body, const BodySettings& settings, bool maySwerve, Intent& intent);
    [[nodiscard]] double yaw() const { return last_.yaw; }
    /// Whether the body has got to where a leader now stands, as near as it can.
    [[nodiscard]] bool hasCaughtUpWith(const Vec3& leader) const {
        return restingTicks_ >= ticksToRest && same(level(leader), level(last_.feet));
    }
    /// Whether the body keeps losing its leader in one place.
    [[nodiscard]] bool isStuck() const { return stuck_; }

    /// Which of its tries at another line is next; 0 for none.
    [[nodiscard]] int swerve() const { return stuck_ ? 0 : std::max(losses_ - 1, 0); }

    void exchange(Progress& progress);

private:
    static constexpr int ticksToRest = 10;
    static constexpr int maxSwerves = 4;

    std::vector<Mark> marks_;
    std::size_t next_ = 0;
    Mark last_;
    int restingTicks_ = ticksToRest;
    std::optional<Vec3> lostAt_;
    int losses_ = 0; ///< Near there.
    bool stuck_ = false;
};

} // namespace irranim::detail
