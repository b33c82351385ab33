#pragma once

#include "collision/caster.h"
#include "motion/camera/spring.h"
#include "motion/progress.h"

#include <cstdint>

namespace irranim::detail {

/// Where a following camera is: it trails its target, rises over ground, pulls in at once for a wall, and eases back
/// out.
class CameraArm {
public:
    /// What is followed.
    struct Target {
        Vec3 pivot;
        double heading = 0;
        double raised = 0; ///< How far the arm has moved the pivot up off the ground.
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
    void forgetTarget() {
        tracking_ = false;
        lift_.goal = 0;
    }
    /// Stops swinging round. Returns the heading that keeps it so, unless it has none yet. It takes over `yaw` degrees
    /// from the view.
    std::optional<double> holdHeading(double yaw);
    /// The target has moved in a straight line since the last call.
    Pose advance(Target target, std::uint32_t milliseconds, const Rules& rules);

    [[nodiscard]] const Vec3& pivot() const { return target_.pivot; }
    void exchange(Progress& progress);

private:
    static constexpr std::uint32_t tickMs = 16;

    /// It eases towards a goal that is looked up on each tick.
    struct Eased {
        Spring<double> now;
        double goal = 0;
    };

    void follow(const Target& target, double seconds, const Rules& rules);
    void raiseOutOfGround(Target& target, const Rules& rules);
    void lookAround(const Rules& rules);
    [[nodiscard]] bool isBuried(const Vec3& place, const std::optional<Caster::Hit>& floor, const Rules& rules) const;
    /// Degrees, from `least` up, that keep it `margin` degrees over the ground.
    [[nodiscard]] double riseOverGround(double least, double margin, const Rules& rules) const;
    [[nodiscard]] Pose freePose(const Rules& rules, double rise) const;
    /// The point on the target that is kept in sight, and towards which the camera pulls in.
    [[nodiscard]] Vec3 sightPoint(const Rules& rules) const;

    Target target_;
    Spring<Vec3> pivot_;
    Spring<double> heading_;
    Eased lift_;           ///< Of the sight point above the target's pivot.
    Eased rise_;           ///< Degrees added to the pitch.
    double extension_ = 1; ///< The share of the arm that is out.
    std::uint32_t sinceTickMs_ = 0;
    bool placed_ = false;
    bool tracking_ = false;
    bool buried_ = false; ///< The target is under the ground.
};

} // namespace irranim::detail
