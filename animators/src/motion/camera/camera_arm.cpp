#include "motion/camera/camera_arm.h"

namespace irranim::detail {

void CameraArm::follow(const Target& target, double seconds, const Rules& rules) {
    pivot_.follow(target_.pivot, target.pivot, seconds, rules.lag);
    heading_.follow(target_.heading, target.heading, seconds, rules.lag);
    target_ = target;
    if (extension_ < 1) {
        extension_ = rules.returnTime > 0 ? 1 - (1 - extension_) * std::exp(-seconds / rules.returnTime) : 1;
    }
}

CameraArm::Pose CameraArm::freePose(const Rules& rules) const {
    const Angles view{wrap180(rules.view.yaw + heading_.position), rules.view.pitch};
    return {pivot_.position + rotationOf(view).direction({rules.shoulder, 0, -rules.distance}), view};
}

double CameraArm::clearShare(const Vec3& place, const Rules& rules) const {
    const auto hit = rules.world ? rules.world->castSphere(target_.pivot, place, rules.radius) : std::nullopt;
    return hit ? hit->fraction : 1;
}

CameraArm::Pose CameraArm::advance(Target target, std::uint32_t milliseconds, const Rules& rules) {
    // A pivot at a walker's feet is in the ground, where a cast could start on either side of it.
    const double rounding = 0.05 * rules.radius + 10 * floatNoise * (maxAbs(target.pivot) + rules.distance);
    const double clearance = rules.radius + rounding;
    if (const auto floor =
            rules.world ? rules.world->castRay(target.pivot + upward(rounding), target.pivot - upward(2 * clearance))
                        : std::nullopt) {
        target.pivot.Y = std::max(target.pivot.Y, floor->point.Y + clearance / std::max(0.5, floor->normal.Y));
    }
    if (!placed_) {
        *this = {};
        pivot_.position = target.pivot;
        heading_.position = target.heading;
        target_ = target;
        placed_ = true;
        extension_ = clearShare(freePose(rules).position, rules);
    }
    const Target after{target.pivot, target_.heading + wrap180(target.heading - target_.heading)};
    const Target before = tracking_ ? target_ : after;
    target_ = before;
    tracking_ = true;

    // What the arm remembers of obstacles is sampled on a fixed tick, so that it eases out alike at any frame rate.
    std::uint32_t done = 0;
    for (; rules.world && milliseconds - done >= tickMs - sinceTickMs_; sinceTickMs_ = 0) {
        const std::uint32_t span = tickMs - sinceTickMs_;
        done += span;
        const double share = static_cast<double>(done) / milliseconds;
        follow({mix(before.pivot, after.pivot, share), mix(before.heading, after.heading, share)}, span * 1e-3, rules);
        extension_ = std::min(extension_, clearShare(freePose(rules).position, rules));
    }
    sinceTickMs_ = (sinceTickMs_ + milliseconds - done) % tickMs;
    follow(after, (milliseconds - done) * 1e-3, rules);

    const Pose pose = freePose(rules);
    return {mix(target_.pivot, pose.position, std::min(extension_, clearShare(pose.position, rules))), pose.view};
}

void CameraArm::exchange(Progress& progress) {
    progress.ifPresent("Trailing", placed_, pivot_.position, heading_.position);
    progress("TrailingRate", pivot_.velocity, heading_.velocity);
    progress("Followed", target_.pivot, target_.heading);
    progress("Tracking", tracking_);
    progress("Extension", extension_);
    double sinceTick = sinceTickMs_ / 1000.0;
    progress("SinceTick", sinceTick);
    const double milliseconds = std::round(sinceTick * 1000);
    progress.require(milliseconds >= 0 && milliseconds < tickMs && extension_ >= 0 && extension_ <= 1);
    sinceTickMs_ = progress.isValid() ? static_cast<std::uint32_t>(milliseconds) : 0;
}

} // namespace irranim::detail
