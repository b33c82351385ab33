#pragma once

#include "motion/ball/ball_group.h"

namespace irranim::detail {

/// Hears of a ball's future.
class Forecast {
public:
    virtual void pass(const Vec3& centre) = 0;
    /// `time` is the ball's own.
    virtual void hit(const Collision& collision, double time, const BallDriver* other) = 0;

protected:
    ~Forecast() = default;
};

/// Runs a copy of the ball, so that what is predicted is what will happen. Colliders and `others` stand still, and it
/// ends at the first of those balls.
void predictPath(Ball ball, const BallSettings& settings, Surroundings surroundings,
                 const std::vector<const BallDriver*>& others, double seconds, Forecast& forecast);

} // namespace irranim::detail
