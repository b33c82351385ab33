#pragma once

#include "motion/mover.h"

namespace irranim::detail {

/// The height of an eye above a body's feet. It follows steps and crouching softly, but never leaves the
/// space that the body keeps clear.
class Eye {
public:
    /// `standing` is its height when the body stands.
    void afterTick(Mover& mover, bool wasCrouching, const BodySettings& body, const Surroundings& surroundings,
                   double standing) {
        constexpr double keptPerTick = 0.8;
        const double rest = restHeight(mover.isCrouching(), body, standing);
        const double start = lag_ + restHeight(wasCrouching, body, standing) - rest;
        double end = (start - (mover.isStepping() ? mover.stride().Y : 0)) * keptPerTick;
        end = std::abs(end) < 1e-5 * body.radius ? 0 : std::max(end, std::min<double>(body.radius, rest) - rest);
        const double highest = std::max(start, end) > 0 ? mover.headroom(std::max(start, end), body, surroundings) : 0;
        lagBefore_ = static_cast<float>(std::min(start, highest));
        lag_ = static_cast<float>(std::min(end, highest));
    }

    [[nodiscard]] double height(const Mover& mover, const BodySettings& body, double standing) const {
        return restHeight(mover.isCrouching(), body, standing) + mix<double>(lagBefore_, lag_, mover.progress());
    }
    /// No surface comes nearer than this.
    static double clearance(const BodySettings& body, double standing) {
        return std::min({standing, static_cast<double>(body.radius), body.height - standing});
    }

    void exchange(Archive& archive) { archive(lagBefore_, lag_); }

private:
    static double restHeight(bool crouching, const BodySettings& body, double standing) {
        return std::max(standing - (body.height - Mover::sizeOf(body, crouching).height),
                        std::min<double>(standing, body.radius));
    }

    float lagBefore_ = 0; ///< Above its rest height, at the start and the end of the tick.
    float lag_ = 0;
};

} // namespace irranim::detail
