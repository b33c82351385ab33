#pragma once

#include "motion/progress.h"
#include "motion/turning.h"

#include <irranim/look_axes.h>

namespace irranim::detail {

/// How far ahead of a moving target to aim.
struct Lead {
    /// It has come here in a straight line.
    void follow(const Vec3& place, double seconds) {
        velocity = seen && seconds > 0 ? (place - *seen) / seconds : velocity;
        seen = seconds > 0 || !seen ? place : *seen;
    }
    /// For a shot in a straight line. One that cannot catch the target goes straight at it.
    void aim(const Vec3& toTarget, double shotSpeed) {
        const double along = dot(toTarget, velocity);
        const double discriminant =
            square(along) + (square(shotSpeed) - dot(velocity, velocity)) * dot(toTarget, toTarget);
        const double closing = discriminant >= 0 ? std::sqrt(discriminant) - along : 0;
        offset = closing > 0 ? velocity * (dot(toTarget, toTarget) / closing) : Vec3();
    }
    void exchange(Progress& progress) {
        bool hasSeen = seen.has_value();
        Vec3 place = seen.value_or(Vec3());
        progress.ifPresent("Sighting", hasSeen, place, velocity);
        seen = hasSeen ? std::optional(place) : std::nullopt;
    }

    std::optional<Vec3> seen;
    Vec3 velocity, offset;
};

/// A heading that turns after a direction, within a rate and limits.
class Aim {
public:
    /// The part of LookAtSettings that shapes the turn.
    struct Rules {
        float turnRate = 0;
        float yawLimit = 180;
        float pitchUpLimit = 180;
        float pitchDownLimit = 180;
        LookAxes axes = LookAxes::Both;

        [[nodiscard]] bool isFree() const {
            return turnRate == 0 && yawLimit >= 180 && pitchUpLimit >= 180 && pitchDownLimit >= 180 &&
                   axes == LookAxes::Both;
        }
    };

    /// Follows a direction that has moved in a straight line since the last call. Directions shorter than
    /// `noise` are no direction.
    void follow(const Vec3& direction, double noise, double seconds, const Rules& rules);
    /// The same for rules that are free.
    Angles snapTo(const Vec3& direction, double noise) {
        direction_ = narrow(direction);
        return heading_ = anglesOf(direction, heading_, noise);
    }
    void returnToRest(double seconds, const Rules& rules);
    /// The next direction is a new target, not the old one moved.
    void forgetTarget() { direction_ = {}; }
    void setHeading(const Angles& heading) { heading_ = heading; }
    void setRest(const Angles& rest) { rest_ = rest; }

    [[nodiscard]] const Angles& heading() const { return heading_; }
    [[nodiscard]] const Angles& rest() const { return rest_; }
    [[nodiscard]] bool isAtRest() const { return turnBetween(heading_, rest_) < 1e-9; }
    /// The last that it followed; zero if it has forgotten that.
    [[nodiscard]] Vec3 direction() const { return widen(direction_); }
    /// Degrees from a heading to a direction, on these axes; infinity for no direction.
    [[nodiscard]] static double error(const Angles& heading, const Vec3& direction, LookAxes axes);

    void exchange(Progress& progress) {
        progress("Heading", heading_);
        progress("Rest", rest_);
        progress("ToTarget", direction_);
    }

private:
    [[nodiscard]] Angles goalFor(const Vec3& direction, double noise, const Rules& rules) const;
    void turn(const Angles& goal, double seconds, const Rules& rules);
    /// Spends the time in equal steps, turning towards goalAt(1), goalAt(2) and so on.
    template <class GoalAt> void turn(int steps, const GoalAt& goalAt, double seconds, const Rules& rules);

    Angles heading_;
    Vec3f direction_;
    Angles rest_;
};

} // namespace irranim::detail
