#include "motion/body/body.h"

#include <utility>

namespace irranim::detail {
namespace {

constexpr double tickSeconds = BodyAnimator::tick;

bool isWithin(int ticks, float seconds) {
    return ticks * tickSeconds <= seconds + 1e-6;
}

Collision collisionWith(const CapsuleSpace::Blocker& blocker, const Vec3& velocity) {
    const Separation& contact = blocker.separation;
    return {contact.point, contact.normal, std::max(-dot(contact.normal, velocity), 0.0), blocker.solid};
}

} // namespace

CapsuleSize Body::sizeOf(const BodySettings& settings, bool crouching) {
    return {settings.radius, crouching ? std::max(std::min(settings.crouchHeight, settings.height), 2 * settings.radius)
                                       : settings.height};
}

CapsuleSpace Body::space(const BodySettings& settings, const Surroundings& surroundings, std::optional<double> ago) {
    // Room for several ticks of walking, and for stepping up and down.
    const double sideways = settings.radius + 2 * tickSeconds * settings.speed;
    const Vec3 margin(sideways, settings.stepHeight + 0.5 * sideways, sideways);
    return {cache_, surroundings, size(settings), 4 * slackFor(settings.radius, feet_), margin, ago};
}

void Body::teleport(const Vec3& feet) {
    feet_ = feet;
    stride_ = {};
    // A velocity that was set along with the teleport is meant for after it.
    velocity_ = velocitySet_ ? velocity_ : Vec3();
    inherited_ = wallNormal_ = {};
    ticksInAir_ = longAgo;
    grounded_ = stepping_ = placed_ = false;
    wake();
}

void Body::wake() {
    cache_.clear();
    disturbed_ = true;
}

void Body::settle(const BodySettings& settings, const Surroundings& surroundings, bool flying, double heldAt) {
    if (surroundings.catchUp(revision_, [&] { return cache_.region(); })) {
        wake();
    }
    if (placed_) {
        return;
    }
    placed_ = true;
    CapsuleSpace around = space(settings, surroundings, 0);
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
        supportNormal_ = narrow(support->normal);
        supportHeight_ = support->height;
        onFace_ = support->onFace;
        ticksInAir_ = 0;
        jumped_ = false;
        velocity_.Y = 0;
    }
}

void Body::setVelocity(const Vec3& velocity) {
    velocity_ = velocity - widen(inherited_);
    velocitySet_ = skidding_ = true;
    if (velocity_.Y > 0) {
        grounded_ = false;
        jumped_ = true;
    }
}

/// Changes the velocity towards what is wanted, and returns its mean over the tick.
Vec3 Body::steer(const Intent& intent, const BodySettings& settings, bool hasGrip) {
    const float factor = crouching_ ? settings.crouchFactor : (intent.run ? settings.runFactor : 1);
    Vec3 wanted =
        (intent.fly ? intent.direction : level(intent.direction)) * (static_cast<double>(settings.speed) * factor);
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
        if (wallNormal_.Y > 0.01) { // Steering into a steep slope must not brake the slide down it.
            const Vec3 away = unit(level(widen(wallNormal_)));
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

void Body::crouch(bool wanted, const BodySettings& settings, CapsuleSpace& space) {
    if (wanted != crouching_ && (wanted || !space.sweep(feet_, upward(settings.height - space.size.height)))) {
        crouching_ = wanted;
        space.size = size(settings);
    }
}

Body::Events Body::tick(const Intent& intent, const BodySettings& settings, const Surroundings& surroundings,
                        double ago) {
    unitsToTick_ = unitsPerTick;
    const Vec3 lastStride = widen(std::exchange(stride_, {}));
    stepping_ = velocitySet_ = false;
    const bool crouchWanted = intent.crouch && !intent.fly;
    if (grounded_ && !disturbed_ && isZero(intent.direction) && isZero(velocity_) && jumpWanted_ == longAgo &&
        crouchWanted == crouching_) {
        wallNormal_ = {};
        return {};
    }

    CapsuleSpace around = space(settings, surroundings, ago);
    CapsuleMoves moves(around, settings, feet_);
    if (std::exchange(disturbed_, false)) {
        moves.escape();
        feet_ = moves.feet;
    }
    crouch(crouchWanted, settings, around);
    const bool falls = surroundings.world && !intent.fly;
    Vec3 move = steer(intent, settings, grounded_ || !falls) * tickSeconds;

    Events events;
    if (!falls) {
        moves.fly(move);
        jumpWanted_ = longAgo;
        stand(intent.fly ? std::nullopt : std::optional(Support{upward(1), feet_.Y}));
    } else if (takeJump(settings); grounded_) {
        const auto support = moves.walk(move, {groundNormal(), supportHeight_, onFace_});
        stepping_ = support && (!support->onFace || !onFace_ ||
                                std::abs(dot(support->normal, moves.feet - feet_)) > 0.5 * length(move));
        stand(support);
    } else {
        const double fallSpeed = velocity_.Y;
        move.Y = (fallSpeed - 0.5 * settings.gravityStrength * tickSeconds) * tickSeconds;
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
    if (moves.wall && dot(moves.wall->separation.normal, widen(wallNormal_)) < 0.9 &&
        (isZero(wallNormal_) || dot(moves.wall->separation.normal, lastStride) < -0.1 * length(move))) {
        events.hit = collisionWith(*moves.wall, move / tickSeconds);
    }
    wallNormal_ = narrow(wallNormal);
    stride_ = narrow(moves.feet - feet_);
    feet_ = moves.feet;
    return events;
}

double Body::carry(const BodySettings& settings, const Surroundings& surroundings, double ago, double worldSeconds,
                   double seconds) {
    if (grounded_) {
        inherited_ = {};
    }
    Vec3 move = widen(inherited_) * seconds;
    double turn = 0;
    const CapsuleSize capsule = size(settings);
    const double slack = 4 * slackFor(settings.radius, feet_);
    if (surroundings.hasMovement(capsule.bounds(feet_, move, 0.1 * settings.radius))) {
        disturbed_ = true;
        const Search around{feet_ + upward(capsule.radius),
                            feet_ + upward(capsule.height - capsule.radius),
                            1.1 * capsule.radius + length(move),
                            Search::Among::Moving,
                            ago,
                            worldSeconds};
        const Solid* ground = nullptr;
        if (grounded_) {
            surroundings.search(around, [&](const Obstacle& obstacle) {
                const Separation contact = capsule.separation(obstacle.shape, feet_);
                if (!ground && obstacle.motion && contact.distance < 1.02 * capsule.radius &&
                    dot(contact.normal, groundNormal()) > (onFace_ ? 0.999 : 0.5)) {
                    ground = obstacle.solid;
                    inherited_ = narrow(obstacle.velocityAt(feet_));
                    move = obstacle.velocityAt(feet_) * worldSeconds;
                    turn = anglesOf(Vec3(0, 0, 1) + obstacle.motion->z * worldSeconds, {}).yaw;
                }
                return 1.0;
            });
        }

        HalfSpaces pushes;
        surroundings.search(around, [&](const Obstacle& obstacle) {
            const Vec3 relative =
                move - obstacle.velocityAt(capsule.separation(obstacle.shape, feet_).point) * worldSeconds;
            if (const auto touch =
                    obstacle.solid == ground ? std::nullopt : capsule.sweep(obstacle.shape, feet_, relative, slack)) {
                // Floors lift it straight up, and walls push it along the ground.
                const Vec3& normal = touch->separation.normal;
                const Vec3 way =
                    normal.Y > 0.7 ? upward(1) : (grounded_ && normal.Y > -0.9 ? unit(level(normal)) : normal);
                pushes.add(way, dot(way, move) - dot(normal, relative) * (1 - touch->time) / dot(normal, way));
            }
            return 1.0;
        });
        if (ground) {
            pushes.add(groundNormal(), dot(groundNormal(), move));
        }
        if (const auto pushed = pushes.project(move)) {
            move = pushed->point;
        }
    }
    shift(move, settings, surroundings);
    return turn;
}

void Body::shift(const Vec3& move, const BodySettings& settings, const Surroundings& surroundings) {
    if (isZero(move)) {
        return;
    }
    CapsuleSpace around = space(settings, surroundings, std::nullopt);
    CapsuleMoves moves(around, settings, feet_);
    moves.fly(move);
    if (!grounded_) {
        inherited_ = narrow(moves.walls.clip(widen(inherited_)));
    }
    supportHeight_ += moves.feet.Y - feet_.Y;
    feet_ = moves.feet;
    disturbed_ = true;
}

double Body::headroom(double most, const BodySettings& settings, const Surroundings& surroundings) {
    const auto ceiling = space(settings, surroundings, 0).sweep(feet_, upward(most));
    return most * (ceiling ? ceiling->time : 1);
}

void Body::exchange(Archive& archive) {
    archive(feet_, stride_, velocity_, supportNormal_, supportHeight_, onFace_, inherited_, wallNormal_, ticksInAir_,
            jumpWanted_, unitsToTick_, grounded_, crouching_, jumped_, placed_, velocitySet_, skidding_);
    archive.require(unitsToTick_ <= unitsPerTick && (!grounded_ || std::abs(length(groundNormal()) - 1) < 1e-3));
}

} // namespace irranim::detail
