#include "motion/body/trail.h"

namespace irranim::detail {

void Trail::startAt(const Vec3& feet, double yaw) {
    next_ = marks_.size();
    last_ = {feet, yaw};
    restingTicks_ = ticksToRest;
}

void Trail::jumpTo(const Vec3& feet) {
    last_ = {feet, last_.yaw};
    std::fill(marks_.begin(), marks_.end(), last_);
}

bool Trail::follow(const Body& body, const BodySettings& settings, bool maySwerve, Intent& intent) {
    const Mark before = std::exchange(last_, next_ < marks_.size() ? marks_[next_++] : last_);
    const Vec3 way = last_.feet - body.feet();
    const double radius = settings.radius;
    const double led = length(level(last_.feet - before.feet));
    if (lostAt_ && length(level(body.feet() - *lostAt_)) > (maySwerve && !stuck_ ? 5 : 0.5) * radius) {
        lostAt_.reset();
        losses_ = 0;
        stuck_ = false;
    }
    intent.pace = last_.onLink || before.onLink ? Intent::Pace::Through : Intent::Pace::Given;
    if (intent.pace == Intent::Pace::Through) {
        intent.direction = way;
        restingTicks_ = 0;
        return true;
    }
    // At rest it is free to be carried and pushed.
    const bool isThere = length(level(way)) < body.slack(settings);
    restingTicks_ = led > 0 ? 0 : (isThere ? ticksToRest : std::min(restingTicks_ + 1, ticksToRest));
    if (restingTicks_ == ticksToRest) {
        return true;
    }
    const bool isOnOtherFloor = body.isGrounded() && !last_.inAir && std::abs(way.Y) > 0.6 * settings.height + 2 * led;
    if (length(level(way)) > radius + led || isOnOtherFloor) {
        losses_ += stuck_ ? 0 : 1;
        stuck_ = stuck_ || losses_ > 1 + (maySwerve ? maxSwerves : 0);
        lostAt_ = body.feet();
        return false;
    }
    // It makes up for what a step or a corner has cost it.
    intent.direction = limitLength(level(way), 1.5 * std::max(led, settings.speed * Body::tickSeconds));
    return true;
}

void Trail::exchange(Progress& progress) {
    progress("Trail", last_.feet, last_.yaw, restingTicks_);
    progress.ifSet("TrailOnLink", last_.onLink);
    progress.ifPresent("LostAt", lostAt_);
    bool hasLosses = losses_ > 0;
    progress.ifPresent("Losses", hasLosses, losses_);
    progress.ifSet("Stuck", stuck_);
    progress.require(restingTicks_ >= 0 && restingTicks_ <= ticksToRest && losses_ >= 0 && losses_ <= 2 + maxSwerves);
}

} // namespace irranim::detail
