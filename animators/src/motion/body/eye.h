#pragma once

#include "motion/body/body.h"

namespace irranim::detail {

/// The height of an eye above a body's feet. It follows steps and crouching softly, but never leaves the
/// space that the body keeps clear.
class Eye {
public:
    /// `standing` is its height when the body stands.
    void afterTick(Body& body, bool wasCrouching, const BodySettings& settings, const Surroundings& surroundings,
                   double standing) {
        constexpr double keptPerTick = 0.8;
        const double rest = restHeight(body.isCrouching(), settings, standing);
        const double start = lag_ + restHeight(wasCrouching, settings, standing) - rest;
        double end = (start - (body.isStepping() ? body.stride().Y : 0)) * keptPerTick;
        end =
            std::abs(end) < 1e-5 * settings.radius ? 0 : std::max(end, std::min<double>(settings.radius, rest) - rest);
        const double highest =
            std::max(start, end) > 0 ? body.headroom(std::max(start, end), settings, surroundings) : 0;
        lagBefore_ = std::min(start, highest);
        lag_ = std::min(end, highest);
    }

    [[nodiscard]] double height(const Body& body, const BodySettings& settings, double standing) const {
        return restHeight(body.isCrouching(), settings, standing) + mix(lagBefore_, lag_, body.tickShare());
    }
    /// No surface comes nearer than this.
    static double clearance(const BodySettings& settings, double standing) {
        return std::min({standing, static_cast<double>(settings.radius), settings.height - standing});
    }

    void exchange(Progress& progress) { progress("EyeLag", lagBefore_, lag_); }

private:
    static double restHeight(bool crouching, const BodySettings& settings, double standing) {
        return std::max(standing - (settings.height - Body::sizeOf(settings, crouching).height),
                        std::min<double>(standing, settings.radius));
    }

    double lagBefore_ = 0; ///< Above its rest height, at the start and the end of the tick.
    double lag_ = 0;
};

} // namespace irranim::detail
