#include "motion/camera/camera_arm.h"

#include "motion/camera/sight_line.h"

namespace irranim::detail {

namespace {

/// In radii above the ground: the least height of the sight point. Kerbs and boards then hide nothing, though the
/// pivot is at someone's feet.
constexpr double sightHeight = 4;
/// In distances: how far off the ground under or over the target may be.
constexpr double groundReach = 100;
/// Seconds by which the sight point and the rise trail the ground.
constexpr double groundLag = 0.15;
/// Degrees by which it keeps above the ground behind the target, so that it has risen in time.
constexpr double groundMargin = 8;
/// If it has not, it keeps this many above at once.
constexpr double leastGroundMargin = 2;
constexpr double steepestRise = 80;
/// Degrees/s. Faster than this, rising would be a jump of its own.
constexpr double riseRate = 90;

} // namespace

std::optional<double> CameraArm::holdHeading(double yaw) {
    heading_.position += yaw;
    heading_.velocity = 0;
    target_.heading = heading_.position;
    return placed_ ? std::optional(heading_.position) : std::nullopt;
}

void CameraArm::follow(const Target& target, double seconds, const Rules& rules) {
    pivot_.follow(target_.pivot, target.pivot, seconds, rules.lag);
    heading_.follow(target_.heading, target.heading, seconds, rules.lag);
    for (Eased* eased : {&lift_, &rise_}) {
        if (eased->goal != 0 || eased->now.position != 0) {
            eased->now.follow(eased->goal, eased->goal, seconds, groundLag);
        }
    }
    target_ = target;
    if (extension_ < 1) {
        extension_ = rules.returnTime > 0 ? 1 - (1 - extension_) * std::exp(-seconds / rules.returnTime) : 1;
    }
}

CameraArm::Pose CameraArm::freePose(const Rules& rules, double rise) const {
    const Angles view{wrap180(rules.view.yaw + heading_.position), std::min(rules.view.pitch + rise, 90.0)};
    return {pivot_.position + rotationOf(view).direction({rules.shoulder, 0, -rules.distance}), view};
}

Vec3 CameraArm::sightPoint(const Rules& rules) const {
    const double lift = lift_.now.position - target_.raised;
    if (lift <= 1e-3 * rules.radius) {
        return target_.pivot;
    }
    const double clearance = 1.05 * rules.radius;
    const auto ceiling = rules.world->castRay(target_.pivot, target_.pivot + upward(lift + clearance));
    return target_.pivot + upward(ceiling ? std::max(ceiling->point.Y - target_.pivot.Y - clearance, 0.0) : lift);
}

/// Whether a target that is panned at one height has gone into a hill, or is in one still.
bool CameraArm::isBuried(const Vec3& place, const std::optional<Caster::Hit>& floor, const Rules& rules) const {
    const Caster& world = *rules.world;
    const Vec3 sky = place + upward(groundReach * rules.distance);
    if (!placed_ || !tracking_) {
        return !(floor && place.Y - floor->point.Y < rules.distance) && world.meetsABack(place, sky);
    }
    // It comes in from the side, and the surface goes on from where it was. Going down through a floor is no such
    // thing.
    const Vec3 move = place - target_.pivot;
    const double sideways = length(level(move));
    const bool mayBe = buried_ || (-move.Y < sideways + 2 * target_.raised && world.castRay(target_.pivot, place));
    const auto surface = mayBe ? world.castRay(place, sky) : std::nullopt;
    return surface && std::abs(surface->point.Y - target_.pivot.Y) < 4 * (sideways + rules.radius) &&
           (!floor || world.meetsABack(place, sky));
}

/// A pivot at a walker's feet is in the ground, where a cast could start on either side of it.
void CameraArm::raiseOutOfGround(Target& target, const Rules& rules) {
    const double rounding = 0.05 * rules.radius + 10 * floatNoise * (maxAbs(target.pivot) + rules.distance);
    const double clearance = rules.radius + rounding;
    const Vec3 start = target.pivot + upward(rounding);
    const Vec3 farOff = upward(groundReach * rules.distance);
    auto floor = rules.world->castRay(start, start - farOff);
    buried_ = isBuried(start, floor, rules);
    floor = buried_ ? rules.world->castRay(start, start + farOff) : floor;
    if (floor) {
        const double overFloor = clearance / std::max(0.5, std::abs(floor->normal.Y));
        const double raised = std::max(floor->point.Y + overFloor - target.pivot.Y, 0.0);
        target.pivot.Y += raised;
        target.raised = std::min(raised, overFloor);
    }
}

/// The least that takes the line of sight over it. A player who looks up gets no help: that camera slides in.
double CameraArm::riseOverGround(double least, double margin, const Rules& rules) const {
    const Vec3 from = sightPoint(rules);
    const auto meetsGround = [&](double rise) {
        return SightLine(*rules.world, from, freePose(rules, rise - margin).position, rules.radius).meetsGround();
    };
    if (rules.view.pitch <= groundMargin || !meetsGround(least)) {
        return least;
    }
    double low = least;
    double high = std::max(steepestRise - rules.view.pitch, least);
    for (int halving = 0; halving < 8; ++halving) {
        const double middle = 0.5 * (low + high);
        (meetsGround(middle) ? low : high) = middle;
    }
    return high;
}

void CameraArm::lookAround(const Rules& rules) {
    const double height = sightHeight * rules.radius;
    const auto floor = rules.world->castRay(target_.pivot, target_.pivot - upward(height));
    // The nearest that the pivot has been to a floor is its height on the model, also in a jump or at a ledge.
    lift_.goal = std::max(lift_.goal, floor ? floor->point.Y + height - (target_.pivot.Y - target_.raised) : 0);
    lift_.now.position = placed_ ? lift_.now.position : lift_.goal;
    const double change = placed_ ? riseRate * tickMs * 1e-3 : infinity;
    rise_.goal = std::clamp(riseOverGround(0, groundMargin, rules), rise_.goal - change, rise_.goal + change);
    rise_.now.position = placed_ ? rise_.now.position : rise_.goal;
    if (const double needed = riseOverGround(rise_.now.position, leastGroundMargin, rules);
        needed > rise_.now.position) {
        rise_.now.position = needed;
        rise_.goal = std::max(rise_.goal, needed);
    }
    extension_ = SightLine(*rules.world, sightPoint(rules), freePose(rules, rise_.now.position).position, rules.radius)
                     .clearShare(extension_);
}

CameraArm::Pose CameraArm::advance(Target target, std::uint32_t milliseconds, const Rules& rules) {
    if (rules.world) {
        raiseOutOfGround(target, rules);
    } else {
        lift_.goal = rise_.goal = 0;
    }
    if (!placed_) {
        const bool buried = buried_;
        *this = {};
        pivot_.position = target.pivot;
        heading_.position = target.heading;
        target_ = target;
        buried_ = buried;
        if (rules.world) {
            lookAround(rules);
        }
        placed_ = true;
    }
    const Target after{target.pivot, target_.heading + wrap180(target.heading - target_.heading), target.raised};
    const Target before = tracking_ ? target_ : after;
    target_ = before;
    tracking_ = true;

    // What the arm remembers of obstacles is sampled on a fixed tick, so that it eases out alike at any frame rate.
    std::uint32_t done = 0;
    for (; rules.world && milliseconds - done >= tickMs - sinceTickMs_; sinceTickMs_ = 0) {
        const std::uint32_t span = tickMs - sinceTickMs_;
        done += span;
        const double share = static_cast<double>(done) / milliseconds;
        follow({mix(before.pivot, after.pivot, share), mix(before.heading, after.heading, share),
                mix(before.raised, after.raised, share)},
               span * 1e-3, rules);
        lookAround(rules);
    }
    sinceTickMs_ = (sinceTickMs_ + milliseconds - done) % tickMs;
    follow(after, (milliseconds - done) * 1e-3, rules);

    const Pose pose = freePose(rules, rules.world ? riseOverGround(rise_.now.position, leastGroundMargin, rules)
                                                  : rise_.now.position);
    if (!rules.world) {
        return {mix(target_.pivot, pose.position, extension_), pose.view};
    }
    const Vec3 from = sightPoint(rules);
    return {mix(from, pose.position, SightLine(*rules.world, from, pose.position, rules.radius).clearShare(extension_)),
            pose.view};
}

void CameraArm::exchange(Progress& progress) {
    progress.ifPresent("Trailing", placed_, pivot_.position, heading_.position);
    progress("TrailingRate", pivot_.velocity, heading_.velocity);
    progress("Followed", target_.pivot, target_.heading);
    progress("Raised", target_.raised);
    progress("Buried", buried_);
    progress("Lift", lift_.now.position, lift_.now.velocity, lift_.goal);
    progress("Rise", rise_.now.position, rise_.now.velocity, rise_.goal);
    progress("Tracking", tracking_);
    progress("Extension", extension_);
    double sinceTick = sinceTickMs_ / 1000.0;
    progress("SinceTick", sinceTick);
    const double milliseconds = std::round(sinceTick * 1000);
    progress.require(milliseconds >= 0 && milliseconds < tickMs && extension_ >= 0 && extension_ <= 1);
    sinceTickMs_ = progress.isValid() ? static_cast<std::uint32_t>(milliseconds) : 0;
}

} // namespace irranim::detail
