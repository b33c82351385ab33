#pragma once

#include "collision/caster.h"
#include "motion/camera/spring.h"
#include "motion/progress.h"

#include <cstdint>

namespace irranim::detail {

/// Where a following camera is: it trails its target, pulls in at once for an obstacle, and eases back out.
class CameraArm {
public:
    /// What is followed.
    struct Target {
        Vec3 pivot;
        double heading = 0;
    };
    struct Rules {
        Angles view; ///< The yaw counts from the target's heading.
        double distance = 0;
        double shoulder = 0;
        double lag = 0;
        double radius = 0;
        double returnTime = 0;
        const Caster* world = nullptr;
    };
    struct Pose {
        Vec3 position;
        Angles view;
    };

    /// The next advance starts in place and at rest.
    void snap() { placed_ = false; }
    /// The next target is a new one, to be eased towards, not the old one moved.
    void forgetTarget() { tracking_ = false; }
    /// The target has moved in a straight line since the last call.
    Pose advance(Target target, std::uint32_t milliseconds, const Rules& rules);

    [[nodiscard]] const Vec3& pivot() const { return target_.pivot; }
    void exchange(Progress& progress);

private:
    static constexpr std::uint32_t tickMs = 16;

    void follow(const Target& target, double seconds, const Rules& rules);
    [[nodiscard]] Pose freePose(const Rules& rules) const;
    /// The share of the way from the pivot to `place` that is clear.
    [[nodiscard]] double clearShare(const Vec3& place, const Rules& rules) const;

    Target target_;
    Spring<Vec3> pivot_;
    Spring<double> heading_;
    double extension_ = 1; ///< The share of the arm that is out.
    std::uint32_t sinceTickMs_ = 0;
    bool placed_ = false;
    bool tracking_ = false;
};

} // namespace irranim::detail
