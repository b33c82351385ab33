#include "motion/body/body.h"

#include <utility>

namespace irranim::detail {
namespace {

bool isWithin(int ticks, float seconds) {
    return ticks * Body::tickSeconds <= seconds + 1e-6;
}

Collision collisionWith(const CapsuleSpace::Blocker& blocker, const Vec3& velocity) {
    const Separation& contact = blocker.separation;
    return {contact.point, contact.normal, std::max(-dot(contact.normal, velocity), 0.0), blocker.part};
}

} // namespace

CapsuleSize Body::sizeOf(const BodySettings& settings, bool crouching) {
    return {settings.radius, crouching ? std::max(std::min(settings.crouchHeight, settings.height), 2 * settings.radius)
                                       : settings.height};
}

CapsuleSpace Body::space(const BodySettings& settings, const Surroundings& surroundings, std::optional<double> ago,
                         const Obstacles* others) {
    // Room for several ticks of walking, and for stepping up and down.
    const double sideways = settings.radius + 2 * tickSeconds * settings.speed;
    const Vec3 margin(sideways, settings.stepHeight + 0.5 * sideways, sideways);
    return {cache_, passing_.leftOutOf(surroundings), size(settings), slack(settings), margin, ago, others};
}

void Body::teleport(const Vec3& feet) {
    feet_ = feet;
    stride_ = {};
    // A velocity that was set along with the teleport is meant for after it.
    velocity_ = velocitySet_ ? velocity_ : Vec3();
    inherited_ = wallNormal_ = {};
    ticksInAir_ = longAgo;
    grounded_ = stepping_ = placed_ = false;
    teleported_ = true;
    passing_ = {};
    wake();
}

void Body::wake() {
    cache_.clear();
    disturbed_ = true;
}

void Body::noticeChange(const Surroundings& surroundings) {
    if (surroundings.takeChange()) {
        wake();
    }
}

void Body::settle(const BodySettings& settings, const Surroundings& surroundings, bool flying, double heldAt,
                  double ago) {
    noticeChange(surroundings);
    if (placed_) {
        if (disturbed_ && passing_.addJumpsOnto(feet_ + upward(0.5 * size(settings).height), surroundings)) {
            wake();
        }
        return;
    }
    placed_ = true;
    CapsuleSpace around = space(settings, surroundings, ago);
    if (const auto floor = around.floorBelow(feet_ + upward(heldAt), heldAt)) {
        feet_.Y = floor->height;
    }
    CapsuleMoves moves(around, settings, feet_);
    moves.escape();
    if (!flying && velocity_.Y <= 0) {
        stand(surroundings.world ? moves.settle(0.02 * settings.radius, {}) : Support{upward(1), feet_.Y});
    }
    feet_ = moves.feet;
}

void Body::stand(const std::optional<Support>& support) {
    grounded_ = support.has_value();
    if (support) {
        support_ = *support;
        ticksInAir_ = 0;
        jumped_ = false;
        velocity_.Y = 0;
    }
}

void Body::setVelocity(const Vec3& velocity) {
    velocity_ = velocity - inherited_;
    velocitySet_ = skidding_ = true;
    if (velocity_.Y > 0) {
        grounded_ = false;
        jumped_ = true;
    }
}

/// Changes the velocity towards what is wanted, and returns its mean over the tick.
Vec3 Body::steer(const Intent& intent, const BodySettings& settings, bool hasGrip) {
    if (intent.pace == Intent::Pace::Given && !skidding_) {
        velocity_ = intent.direction / tickSeconds + upward(velocity_.Y);
        return level(velocity_);
    }
    const float factor = crouching_ ? settings.crouchFactor : (intent.run ? settings.runFactor : 1);
    const Vec3 direction = intent.pace == Intent::Pace::Own ? intent.direction : unit(intent.direction);
    Vec3 wanted = (intent.fly ? direction : level(direction)) * (static_cast<double>(settings.speed) * factor);
    const Vec3 before = intent.fly ? velocity_ : level(velocity_);
    double rate =
        dot(wanted, wanted) < dot(wanted, before) || isZero(wanted) ? settings.braking : settings.acceleration;
    if (skidding_) {
        rate = settings.braking > 0 ? settings.braking : 2 * settings.gravityStrength;
    }
    if (!hasGrip) {
        if (isZero(wanted) || settings.airAcceleration == 0) {
            return before;
        }
        rate = settings.airAcceleration;
        // Steering never brakes the way that it points.
        wanted *= std::max(dot(wanted, before) / dot(wanted, wanted), 1.0);
        if (wallNormal_.Y > 0.01) { // Steering into a steep slope must not brake the slide down it.
            const Vec3 away = unit(level(wallNormal_));
            wanted += away * std::max(dot(away, before - wanted), 0.0);
        }
    }
    const Vec3 change = wanted - before;
    const double needed = rate > 0 ? length(change) / rate : 0;
    const Vec3 after = needed <= tickSeconds ? wanted : before + change * (tickSeconds / needed);
    skidding_ = skidding_ && needed > tickSeconds;
    velocity_ = intent.fly ? after : after + upward(velocity_.Y);
    return mix(after, before, 0.5 * std::min(needed / tickSeconds, 1.0));
}

void Body::takeJump(const BodySettings& settings) {
    if (jumpWanted_ == longAgo) {
        return;
    }
    const bool mayJump =
        grounded_ || (!jumped_ && settings.lateJumpTime > 0 && isWithin(ticksInAir_ - 1, settings.lateJumpTime));
    if (mayJump && settings.jumpHeight > 0 && settings.gravityStrength > 0) {
        velocity_.Y = std::sqrt(2.0 * settings.gravityStrength * settings.jumpHeight);
        grounded_ = false;
        jumped_ = true;
        jumpWanted_ = longAgo;
    } else if (!isWithin(++jumpWanted_, settings.jumpBufferTime)) {
        jumpWanted_ = longAgo;
    }
}

void Body::crouch(bool wanted, const BodySettings& settings, const Surroundings& surroundings, double ago) {
    if (wanted != crouching_ &&
        (wanted || !space(settings, surroundings, ago).sweep(feet_, upward(settings.height - size(settings).height)))) {
        crouching_ = wanted;
        disturbed_ = true;
    }
}

void Body::beginTick(const Intent& intent, const BodySettings& settings, const Surroundings& surroundings, double ago) {
    noticeChange(surroundings);
    crouch(intent.crouch && !intent.fly, settings, surroundings, ago);
    disturbed_ = disturbed_ || flying_ != intent.fly;
    flying_ = intent.fly;
    through_ = intent.pace == Intent::Pace::Through;
    if (through_) {
        wantedMove_ = intent.direction;
        return;
    }
    const bool falls = surroundings.world && !flying_;
    wantedMove_ = steer(intent, settings, grounded_ || !falls) * tickSeconds;
    if (!falls) {
        jumpWanted_ = longAgo;
    } else if (takeJump(settings); !grounded_) {
        wantedMove_.Y = (velocity_.Y - 0.5 * settings.gravityStrength * tickSeconds) * tickSeconds;
    }
}

Body::Events Body::finishTick(const BodySettings& settings, const Surroundings& surroundings, double ago,
                              const Neighbours& neighbours) {
    unitsToTick_ = unitsPerTick;
    const Vec3 lastStride = std::exchange(stride_, {});
    const Vec3& move = wantedMove_;
    stepping_ = velocitySet_ = false;
    disturbed_ = std::exchange(stacked_, neighbours.stacked) || neighbours.stacked || disturbed_;
    if (through_) {
        stride_ = move;
        feet_ += move;
        velocity_ = inherited_ = wallNormal_ = {};
        grounded_ = skidding_ = false;
        disturbed_ = true;
        return {};
    }
    if (grounded_ && !disturbed_ && isZero(move) && isZero(neighbours.depenetration)) {
        wallNormal_ = {};
        return {};
    }

    CapsuleSpace around = space(settings, surroundings, ago, &neighbours.obstacles);
    CapsuleMoves moves(around, settings, feet_);
    if (std::exchange(disturbed_, false)) {
        moves.escape();
        feet_ = moves.feet;
    }
    if (!isZero(neighbours.depenetration)) {
        CapsuleMoves apart(around, settings, feet_);
        apart.fly(neighbours.depenetration);
        moves.feet = apart.feet;
    }

    Events events;
    if (!surroundings.world || flying_) {
        moves.fly(move);
        stand(flying_ ? std::nullopt : std::optional(Support{upward(1), feet_.Y}));
    } else if (grounded_) {
        const auto support = moves.walk(move, support_);
        stepping_ = support && (!support->onFace || !support_.onFace ||
                                std::abs(dot(support->normal, moves.feet - feet_)) > 0.5 * length(move));
        stand(support);
    } else {
        const double fallSpeed = velocity_.Y;
        velocity_.Y -= settings.gravityStrength * tickSeconds;
        const auto support = moves.fall(move, move.Y <= 0);
        if (support) {
            // The speed at the moment of touching down, from the height that it fell in this tick.
            const double fallen = std::max(feet_.Y - moves.feet.Y, 0.0);
            velocity_.Y = -std::sqrt(square(fallSpeed) + 2 * settings.gravityStrength * fallen);
            events.landing = collisionWith(*moves.landing, velocity_);
        } else {
            const double rising = std::max(velocity_.Y, 0.0);
            velocity_ = moves.walls.clip(velocity_);
            velocity_.Y = std::min(velocity_.Y, rising);
        }
        stand(support);
    }
    if (!grounded_ && ticksInAir_ != longAgo) {
        ++ticksInAir_;
    }

    const Vec3 wallNormal = moves.wall ? moves.wall->separation.normal : Vec3();
    // A wall is news if the last tick's stride still ran into it: along a wall, or in a corner, it does not.
    if (moves.wall && dot(moves.wall->separation.normal, wallNormal_) < 0.9 &&
        (isZero(wallNormal_) || dot(moves.wall->separation.normal, lastStride) < -0.1 * length(move))) {
        events.hit = collisionWith(*moves.wall, move / tickSeconds);
    }
    wallNormal_ = wallNormal;
    stride_ = moves.feet - feet_;
    feet_ = moves.feet;
    return events;
}

double Body::headroom(double most, const BodySettings& settings, const Surroundings& surroundings) {
    const auto ceiling = space(settings, surroundings, 0).sweep(feet_, upward(most));
    return most * (ceiling ? ceiling->time : 1);
}

void Body::exchange(Progress& progress) {
    double toNextTick = unitsToTick_ * secondsPerUnit;
    progress("Feet", feet_);
    progress("Stride", stride_);
    progress("ToNextTick", toNextTick);
    progress("Velocity", velocity_);
    progress("Carried", inherited_);
    progress.ifPresent("Ground", grounded_, support_.normal, support_.height);
    progress("OnFace", support_.onFace);
    progress("Wall", wallNormal_);
    progress("TicksInAir", ticksInAir_);
    progress("TicksSinceJump", jumpWanted_);
    progress("Crouched", crouching_);
    progress("Jumped", jumped_);
    progress("Placed", placed_);
    progress("VelocitySet", velocitySet_);
    progress("Skidding", skidding_);
    progress("Passing", passing_.keys());
    progress.require(toNextTick >= 0 && toNextTick <= 1.001 * tickSeconds &&
                     std::abs(length(groundNormal()) - 1) < 1e-3 && std::min(ticksInAir_, jumpWanted_) >= 0 &&
                     std::max(ticksInAir_, jumpWanted_) <= longAgo);
    unitsToTick_ = progress.isValid() ? static_cast<int>(std::lround(toNextTick / secondsPerUnit)) : 0;
}

} // namespace irranim::detail
