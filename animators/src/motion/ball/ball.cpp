#include "motion/ball/ball.h"

#include "motion/ball/air.h"

#include <irranim/limits.h>

namespace irranim::detail {
namespace {

/// Changes and movement within this many radii of its path make a ball plan again.
constexpr double nearRadii = 1.05;
/// An arc of fewer radii than this, which is the slack, goes nowhere.
constexpr double stallRadii = 1e-4;
/// Arcs in a row that go nowhere, after which the ball counts as jammed.
constexpr int maxStalls = 250;
/// In a wedge, after which the ball is stopped against all sides at once.
constexpr int maxBouncesInPlace = 32;
/// Moves out of overlaps, each of which may find new ones.
constexpr int maxDepenetrations = 16;
/// Times the speed at which two surfaces close: a ball this fast between them is being pumped.
constexpr double runawayFactor = 8;
/// In radii: how far below a ball a floor still counts as the one that it is over.
constexpr double floorReach = 200;

/// How long a turning obstacle can be taken to move without turning, to within a fiftieth of the radius.
double straightFor(const SurfaceMotion& motion, const Vec3& ownVelocity, const Vec3& relativeVelocity, double radius) {
    constexpr double shortest = 1e-5; // Seconds, so that a frame has an end.
    const double turnRate = motion.velocity.maxStretch();
    const double bending = turnRate * (2 * length(relativeVelocity) + length(ownVelocity));
    return std::max(std::min(timeToClose(0.02 * radius, -turnRate * radius, -bending), motion.steadyFor), shortest);
}

} // namespace

// Off a wall or a ceiling nothing brings it back, so a hundredth of the gravity stands in.
double Ball::hopSpeed2(const BallSettings& ball, const Vec3& normal, double radii) {
    const Vec3 gravity = widen(ball.gravity);
    return 2 * std::max(-dot(gravity, normal), 0.01 * maxAbs(gravity)) * radii * ball.radius;
}

std::optional<Collision> Ball::advance(Step& step) {
    if (const Vec3 before = path_.origin; hold_ && followHold(step)) {
        if (step.track) {
            step.track->addLine(before, path_.origin, step.secondsLeft, step.secondsLeft);
        }
        startTime_ += std::exchange(step.secondsLeft, 0.0);
        return std::nullopt;
    }
    noticeSurroundings(step);
    const bool waits = step.secondsLeft == 0 && mustWaitForTime(step);
    awaitsTime_ = awaitsTime_ && waits;
    justPlaced_ = false;
    while (!waits && (duration_ != unplanned || step.eventsLeft > 0)) {
        if (duration_ == unplanned) {
            --step.eventsLeft;
            if (auto collision = startArc(step)) {
                return collision;
            }
            if (hold_) { // Without a blow worth telling of.
                return advance(step);
            }
        } else if (fits(step.secondsLeft) || (step.secondsLeft == 0 && elapsed_ == 0)) {
            elapsed_ += step.secondsLeft;
            trace(step.track, std::exchange(step.secondsLeft, 0.0));
            break;
        } else {
            finishArc(step);
            if (step.nearMovement && step.secondsLeft < timePrecision) { // What comes next is not known yet.
                step.secondsLeft = 0;
                break;
            }
        }
    }
    finishStep(step);
    return std::nullopt;
}

std::optional<Collision> Ball::plan(Step& step, ArcStart* start) {
    noticeSurroundings(step);
    awaitsTime_ = justPlaced_ = false;
    while (!isPlanned()) {
        if (start) {
            *start = {path_.origin,
                      path_.velocity,
                      spin_,
                      0,
                      emptySearches_,
                      bouncesHere_,
                      ending_ == Ending::OpenAir ? 1 : 0};
        }
        if (--step.eventsLeft < 0) {
            jam();
        } else if (auto collision = startArc(step)) {
            return collision;
        }
    }
    watchArc(step);
    return std::nullopt;
}

void Ball::endArc(Step& step) {
    step.nearMovement = step.surroundings.watch && step.surroundings.watch->stirred;
    elapsed_ = duration_;
    finishArc(step);
}

void Ball::kick(const Vec3& velocity, const Vec3& radiansPerSecond) {
    replan();
    path_.velocity = velocity;
    spin_ = radiansPerSecond;
    emptySearches_ = stalls_ = 0;
    resting_ = false;
    riding_.reset();
    hold_.reset();
}

Ball::ArcStart Ball::glide(const Step& step, double seconds) {
    (void)step.surroundings.takeChange();
    duration_ = seconds;
    spinning_ = !isZero(spin_);
    resting_ = seconds == forever;
    awaitsTime_ = justPlaced_ = false;
    watchArc(step);
    return {path_.origin, path_.velocity, spin_, seconds};
}

bool Ball::replay(Step& step, const ArcStart& start, double elapsed) {
    Ball again = *this;
    again.kick(start.velocity, start.spin);
    again.path_.origin = start.origin;
    again.resting_ = resting_;
    again.emptySearches_ = std::clamp(start.emptySearches, 0, maxEmptySearches);
    again.bouncesHere_ = std::clamp(start.bouncesHere, 0, maxBouncesInPlace);
    again.ending_ = start.inOpenAir != 0 ? Ending::OpenAir : Ending::Unknown;
    again.awaitsTime_ = false;
    (void)step.surroundings.takeChange();
    if (start.glideSeconds > 0) {
        again.glide(step, start.glideSeconds);
    } else if (again.startArc(step) || !again.isPlanned()) {
        return false;
    }
    again.elapsed_ = elapsed;
    const double noise = slackFor(step.settings.radius, position());
    if (!(elapsed >= 0 && elapsed <= again.duration_ + 1e-6 && maxAbs(again.position() - position()) <= noise &&
          maxAbs(again.velocity() - velocity()) * step.secondsLeft <= noise)) {
        return false;
    }
    again.setAttitude(attitude());
    again.startTime_ = time() - elapsed;
    *this = again;
    watchArc(step);
    // What has set off meanwhile has told an earlier region.
    if (Watch* watch = step.surroundings.watch) {
        step.surroundings.keepWatchOn(Box(watch->region()));
    }
    return true;
}

bool Ball::gatherWithin(double reach, double seconds, const Step& step, BallContacts& contacts) const {
    const double radius = step.settings.radius;
    const Vec3 place = position();
    const bool nearMovement = step.surroundings.hasMovement(Box::around(place, place, radius + reach));
    contacts.gather(passing_.leftOutOf(step.surroundings),
                    {place,
                     place,
                     radius + reach,
                     nearMovement ? Search::Among::All : Search::Among::Still,
                     {step.secondsLeft, seconds}},
                    step.settings, slackFor(radius, place));
    return nearMovement;
}

/// How colliders move is only known in a step that takes time: in a first frame they all seem to stand.
bool Ball::mustWaitForTime(const Step& step) {
    if (!justPlaced_) {
        return awaitsTime_ || step.nearMovement;
    }
    BallContacts contacts;
    gather(step, contacts, slackFor(step.settings.radius, path_.origin));
    awaitsTime_ = !isZero(path_.velocity) && std::any_of(contacts.begin(), contacts.end(),
                                                         [](const BallContact& each) { return each.part->hasOwner; });
    return awaitsTime_ || step.nearMovement;
}

Box Ball::arcBounds(double from, double to, double margin) const {
    return Box::around(path_.at(from), path_.at(to), margin + path_.sagOver(to - from));
}

void Ball::noticeSurroundings(Step& step) {
    const Surroundings& surroundings = step.surroundings;
    if (surroundings.takeChange()) {
        const auto roll = loadedRoll_;
        replan();
        loadedRoll_ = roll;
        if (!justPlaced_) {
            passing_.addJumpsOnto(position(), surroundings);
        }
    }
    if (justPlaced_) { // Such as its thrower's.
        passing_.addCapsulesAt(path_.origin, step.settings.radius, surroundings);
    }
    step.nearMovement = false;
    if (surroundings.isCalm()) {
        return;
    }
    const double reach = nearRadii * step.settings.radius;
    const double seconds = step.secondsLeft;
    const double fastest = length(velocity()) + length(angularVelocity()) * reach +
                           length(pullOn(step.settings, velocity()).acceleration) * seconds;
    step.nearMovement =
        surroundings.hasMovement(fits(seconds) ? arcBounds(elapsed_, elapsed_ + seconds, reach)
                                               : Box::around(position(), position(), reach + fastest * seconds));
    if (step.nearMovement && duration_ != unplanned) {
        replan();
    }
}

void Ball::finishArc(Step& step) {
    const Ending ending = ending_;
    const double way = (maxAbs(path_.velocity) + maxAbs(path_.acceleration) * duration_) * duration_;
    stalls_ = !step.nearMovement && way < stallRadii * step.settings.radius ? stalls_ + 1 : 0;
    // Between closing surfaces its flights get ever shorter, and never end.
    const int bounces = step.nearMovement && way < leastHop * step.settings.radius && !supported_ ? bouncesHere_ : 0;
    step.secondsLeft = std::max(step.secondsLeft - (duration_ - elapsed_), 0.0);
    const double seconds = duration_ - std::exchange(elapsed_, duration_);
    trace(step.track, seconds, step.secondsLeft);
    replan();
    ending_ = ending;
    bouncesHere_ = std::max(bouncesHere_, bounces);
    if (stalls_ == maxStalls) {
        jam();
    }
}

void Ball::finishStep(const Step& step) {
    if (releasePassing(step.settings, step.surroundings)) {
        replan();
    }
    watchArc(step);
}

void Ball::watchArc(const Step& step) const {
    if (Watch* watch = step.surroundings.watch) {
        watch->setRegion(
            arcBounds(elapsed_, resting_ ? elapsed_ : std::max(duration_, elapsed_), nearRadii * step.settings.radius));
    }
}

void Ball::replan() {
    if (spinning_ && elapsed_ > 0) {
        const Transform rounded = attitude();
        const Transform rotation = rotationAlong(rounded.z, rounded.y);
        forward_ = rotation.z;
        up_ = rotation.y;
    }
    bouncesHere_ = elapsed_ > timePrecision ? 0 : bouncesHere_;
    path_ = {position(), velocity(), {}};
    spin_ = angularVelocity();
    spinRate_ = {};
    startTime_ += elapsed_;
    elapsed_ = 0;
    duration_ = unplanned;
    ending_ = Ending::Unknown;
    supported_ = false;
    loadedRoll_.reset();
}

void Ball::jam() {
    path_.velocity = spin_ = {};
    duration_ = infinity;
    resting_ = true;
    spinning_ = false;
    stalls_ = 0;
}

void Ball::setPosition(const Vec3& position) {
    emptySearches_ = 0;
    replan();
    path_.origin = position;
    resting_ = pumped_ = false;
    justPlaced_ = true;
    riding_.reset();
    hold_.reset();
    passing_ = {};
}

void Ball::setVelocity(const Vec3& velocity) {
    emptySearches_ = 0;
    replan();
    path_.velocity = velocity;
    resting_ = resting_ && isZero(velocity);
    pumped_ = false;
    riding_.reset();
    hold_.reset();
}

void Ball::setAngularVelocity(const Vec3& radiansPerSecond) {
    replan();
    spin_ = radiansPerSecond;
    resting_ = resting_ && isZero(spin_);
    riding_.reset();
}

void Ball::followJump(const BallSettings& settings, const Surroundings& surroundings) {
    const Vec3 down = isZero(settings.gravity) ? upward(-1) : unit(widen(settings.gravity));
    if (const auto jump = jumpOfFloor(position(), down * (floorReach * settings.radius), surroundings)) {
        setPosition(jump->point(position()));
    }
}

Transform Ball::attitude() const {
    const Transform turn = rotationAbout((spin_ + spinRate_ * (0.5 * elapsed_)) * elapsed_);
    const Vec3 forward = turn.direction(forward_);
    const Vec3 up = turn.direction(up_);
    return {cross(up, forward), up, forward, {}};
}

void Ball::setAttitude(const Transform& rotation) {
    const Transform atStart = rotationAbout((spin_ + spinRate_ * (0.5 * elapsed_)) * -elapsed_) * rotation;
    forward_ = atStart.z;
    up_ = atStart.y;
}

/// Plans an arc, or else takes one bounce or lets one part pass, and leaves the ball unplanned.
std::optional<Collision> Ball::startArc(Step& step) {
    const BallSettings& settings = step.settings;
    const double slack = slackFor(settings.radius, path_.origin);
    const Ending ending = std::exchange(ending_, Ending::Unknown);
    const auto report = [&](const Collision& collision) {
        // Without gravity any hop counts, but not a graze at a ten-thousandth of the speed.
        const double least =
            hopSpeed2(settings, collision.normal, leastHop) + 1e-8 * dot(path_.velocity, path_.velocity);
        return square(collision.speed) > least ? std::optional(collision) : std::nullopt;
    };
    BallContacts contacts;
    const auto fly = [&](bool gathered) {
        const Pull pull = pullOn(settings, path_.velocity);
        path_.acceleration = pull.acceleration;
        findEnd(step, pull.seconds, slack, contacts, gathered);
    };
    path_.velocity = inPlaneOf(settings, path_.velocity);

    // In open air, and off the middle of a face, there is no need to look around.
    if (ending == Ending::OpenAir) {
        fly(false);
        return std::nullopt;
    }
    if (ending == Ending::Face) {
        const Collision collision{path_.origin - endNormal_ * settings.radius, endNormal_,
                                  -dot(endNormal_, path_.velocity), endPart_};
        if (rebound(step, collision, {})) {
            ending_ = hold_ ? Ending::Unknown : Ending::OpenAir;
            return report(collision);
        }
    }
    if (const auto roll = std::exchange(loadedRoll_, {});
        roll && !step.nearMovement && resumeRoll(step, *roll, slack)) {
        return std::nullopt;
    }

    const bool wasSettled = resting_ || riding_;
    path_.velocity = std::exchange(riding_, {}).value_or(path_.velocity);
    gather(step, contacts, slack);
    if (contacts.empty()) {
        fly(true);
        return std::nullopt;
    }
    if (const auto seconds = step.nearMovement ? planRide(step, contacts, wasSettled) : std::nullopt) {
        findEnd(step, *seconds, slack, contacts, true);
        return std::nullopt;
    }
    const BallContact& worst =
        *std::max_element(contacts.begin(), contacts.end(), [&](const BallContact& a, const BallContact& b) {
            return a.approach(path_.velocity) < b.approach(path_.velocity);
        });
    const Collision collision{worst.separation.point, worst.normal(), worst.approach(path_.velocity), worst.part};
    if (collision.speed > 1e-9 * (maxAbs(path_.velocity) + maxAbs(worst.velocity))) { // More than rounding.
        if (step.nearMovement && contacts.crush() && letWeakestPass(step, contacts)) {
            return std::nullopt;
        }
        const bool wedged = bouncesHere_ >= maxBouncesInPlace;
        if (!wedged && rebound(step, collision, worst.velocity)) {
            return report(collision);
        }
        const auto stopped = contacts.solve({path_.velocity, spin_ * settings.radius}, settings);
        auto impact = wedged ? std::nullopt : report(collision);
        path_.velocity = stopped ? stopped->linear : worst.velocity;
        spin_ = stopped ? stopped->spin / settings.radius : Vec3();
        if (impact) {
            ++bouncesHere_;
            return impact;
        }
    }
    const double longest = planSupported(step, contacts);
    findEnd(step, longest, slack, contacts, true);
    supported_ = !contacts.empty();
    return std::nullopt;
}

/// Finds what the ball touches, after moving it out of whatever it overlaps.
void Ball::gather(const Step& step, BallContacts& contacts, double slack) {
    const double radius = step.settings.radius;
    const auto among = step.nearMovement ? Search::Among::All : Search::Among::Still;
    for (int attempt = 0;; ++attempt) {
        contacts.gather(passing_.leftOutOf(step.surroundings),
                        {path_.origin, path_.origin, radius + slack, among, {step.secondsLeft}}, step.settings, slack);
        const auto overlaps = [&](const BallContact& contact) {
            return contact.separation.distance < radius - 2 * slack;
        };
        if (attempt == maxDepenetrations || std::none_of(contacts.begin(), contacts.end(), overlaps)) {
            return;
        }
        if (const auto escape = contacts.escape(radius)) {
            // Less than a radius at a time, so that it cannot cross a surface that it does not touch yet.
            path_.origin += limitLength(*escape, 0.9 * radius);
        } else if (!step.nearMovement || !letWeakestPass(step, contacts)) {
            return;
        }
    }
}

bool Ball::letWeakestPass(const Step& step, const BallContacts& contacts) {
    PartList parts;
    contacts.listParts(parts);
    const ColliderPart* weakest =
        weakestOf(parts, passing_.leftOutOf(step.surroundings), path_.origin, step.settings.radius, step.secondsLeft);
    if (weakest) {
        passing_.add(*weakest);
    }
    return weakest != nullptr;
}

/// Bounces, unless the hop would be too small to matter. The less that a ball loses, the smaller that is, but even
/// one that loses nothing has a smallest.
bool Ball::rebound(const Step& step, const Collision& collision, const Vec3& surfaceVelocity) {
    const BallSettings& settings = step.settings;
    if (settings.sticks && collision.speed > 0) {
        stickTo(*collision.part, step);
        return true;
    }
    const Surface& surface = collision.part->surface;
    const double restitution = surface.restitution.value_or(settings.restitution);
    const double smallest = leastHop * std::max(1 - square(restitution), 1e-3);
    if (collision.speed <= 0 ||
        square(restitution * collision.speed + surface.boost) <= hopSpeed2(settings, collision.normal, smallest)) {
        return false;
    }
    const double impulse = (1 + restitution) * collision.speed;
    BallVelocity ball{path_.velocity + collision.normal * impulse, spin_ * settings.radius};
    if (const double friction = surface.friction.value_or(settings.friction); friction > 0) {
        Vec3 applied;
        applyFriction(ball, collision.normal, surfaceVelocity, friction * impulse, applied);
        spin_ = ball.spin / settings.radius;
    }
    const Vec3 before = std::exchange(path_.velocity, limitLength(ball.linear, 2.0 * limits::maxMagnitude));
    if (!isZero(surfaceVelocity)) {
        limitPumping(before, collision.normal, surfaceVelocity);
    }
    path_.velocity += collision.normal * double{surface.boost};
    if (settings.maxSpeed > 0) { // It still gets away from a surface that is faster than that.
        const Vec3 limited = limitLength(path_.velocity, std::max<double>(settings.maxSpeed, length(before)));
        path_.velocity = limited + collision.normal * std::max(dot(collision.normal, surfaceVelocity - limited), 0.0);
    }
    lastSurface_ = surfaceVelocity;
    ++bouncesHere_;
    return true;
}

/// Between surfaces that close on each other, a ball would gain speed at every bounce, without end. So only the
/// first such blow is exact. Later ones speed it up to no more than an elastic blow gives a ball at rest. All is as
/// seen from the other surface, so it makes no difference if both are in a moving room.
void Ball::limitPumping(const Vec3& before, const Vec3& normal, const Vec3& surfaceVelocity) {
    const Vec3 pusher = surfaceVelocity - lastSurface_;
    const double closing = dot(pusher, normal);
    const bool isFaster = dot(surfaceVelocity, surfaceVelocity) >= dot(lastSurface_, lastSurface_);
    // The slower surface is the wall that the ball is played against, and is exact until the ball runs away.
    const bool runsAway = length(before - lastSurface_) > runawayFactor * closing;
    if (closing <= 0 || !(isFaster || runsAway) || !std::exchange(pumped_, true)) {
        return;
    }
    const Vec3 after = path_.velocity - lastSurface_;
    const double most = std::max(length(before - lastSurface_), 2 * length(pusher));
    const Vec3 along = limitLength(across(after, normal), std::sqrt(square(most) - square(closing)));
    const double away = std::min(dot(after, normal), std::sqrt(square(most) - dot(along, along)));
    path_.velocity = lastSurface_ + along + normal * std::max(away, closing);
}

/// Ends the arc at the first obstacle, or where one search along it stops.
void Ball::findEnd(const Step& step, double longest, double slack, const BallContacts& supports, bool gathered) {
    const double radius = step.settings.radius;
    path_.velocity = inPlaneOf(step.settings, path_.velocity);
    path_.acceleration = inPlaneOf(step.settings, path_.acceleration);
    spinning_ = !isZero(spin_) || !isZero(spinRate_);
    resting_ = !spinning_ && isZero(path_.velocity) && isZero(path_.acceleration);
    pumped_ = pumped_ && !resting_;
    if (resting_ && !step.nearMovement) {
        duration_ = infinity;
        return;
    }

    // The search follows a chord from which the arc strays by a quarter of the radius. After a few that find
    // nothing near, each is twice as long as the last.
    const double pull = length(path_.acceleration);
    double span = std::min(std::sqrt(4 * radius / std::max(pull, 1e-30)), 1.0);
    span = std::min(span * static_cast<double>(1U << std::max(emptySearches_ - 3, 0)), longest);
    if (step.nearMovement) { // Up to the frame's start, and then to its end. Less than a microsecond is rounding.
        const double beforeFrame = step.secondsLeft - step.surroundings.world->frameSeconds();
        span = std::min(span, beforeFrame > 1e-6 ? beforeFrame : std::max(step.secondsLeft, 1e-6));
    }
    const Vec3 halfSag = path_.acceleration * (-span * span / 16);
    const Search search{path_.origin + halfSag,
                        path_.at(span) + halfSag,
                        radius + pull * span * span / 16,
                        step.nearMovement ? Search::Among::All : Search::Among::Still,
                        {step.secondsLeft, span}};

    duration_ = span;
    ending_ = supports.empty() && !step.nearMovement ? Ending::OpenAir : Ending::Unknown;
    const bool mayEndOnFace = ending_ == Ending::OpenAir;
    const auto isRiddenOn = [&](const ColliderPart* part) {
        return std::any_of(supports.begin(), supports.end(), [&](const BallContact& c) { return c.part == part; });
    };
    bool empty = true;
    passing_.leftOutOf(step.surroundings).search(search, [&](const Obstacle& obstacle) {
        empty = empty && obstacle.shape.kind == Shape::Kind::Plane;
        if (obstacle.motion ? riding_ && isRiddenOn(obstacle.part) : supports.shield(obstacle.shape, slack)) {
            return duration_ / span;
        }
        const auto measure = [&](const Vec3& point) { return obstacle.shape.separation(point); };
        Trajectory relative = path_;
        if (obstacle.motion) {
            const Vec3 ownVelocity = obstacle.velocityAt(measure(path_.origin).point);
            relative.velocity -= ownVelocity;
            duration_ = std::min(duration_, straightFor(*obstacle.motion, ownVelocity, relative.velocity, radius));
        }
        const Separation start = obstacle.shape.atLeast(path_.origin, radius + slack);
        if (!mayTouch(start, relative, radius, duration_)) {
            return duration_ / span;
        }
        const auto touch = firstBlock(measure, start, relative, radius, slack, span, !gathered);
        if (touch && touch->time <= duration_) {
            duration_ = touch->time;
            const bool clean = !step.settings.planeNormal && touch->separation.feature == Feature::Face &&
                               touch->time > timePrecision && touch->separation.distance <= radius + slack;
            ending_ = mayEndOnFace && clean ? Ending::Face : Ending::Unknown;
            endNormal_ = touch->separation.normal;
            endPart_ = obstacle.part;
        }
        return duration_ / span;
    });
    emptySearches_ = empty ? std::min(emptySearches_ + 1, maxEmptySearches) : 0;
}

void Ball::exchange(Progress& progress) {
    Trajectory now{position(), velocity(), {}};
    Vec3 spin = angularVelocity() / radiansPerDegree;
    Transform facing = attitude();
    double seconds = time();
    bool rolls = loadedRoll_ || (supported_ && !resting_ && duration_ > elapsed_);
    Roll roll = loadedRoll_.value_or(Roll{path_.acceleration, spinRate_, elapsed_, duration_ - elapsed_});
    Vec3 spinRate = roll.spinRate / radiansPerDegree;
    bool rides = riding_.has_value();
    Vec3 ridingVelocity = riding_.value_or(Vec3());
    progress("Position", now.origin);
    progress("Velocity", now.velocity);
    progress("Spin", spin);
    progress("Attitude", facing.z, facing.y);
    progress("Time", seconds);
    progress("Resting", resting_);
    progress.ifPresent("Roll", rolls, roll.acceleration, spinRate, roll.secondsGone, roll.secondsLeft);
    progress("EmptySearches", emptySearches_);
    progress.ifPresent("Riding", rides, ridingVelocity);
    progress("LastSurface", lastSurface_);
    progress("Pumped", pumped_);
    progress("Passing", passing_.keys());
    bool isHeld = hold_.has_value();
    Hold hold = hold_.value_or(Hold());
    auto collider = static_cast<std::uint32_t>(hold.part.id);
    progress.ifPresent("Stuck", isHeld, collider, hold.part.number, hold.position, hold.forward, hold.up);
    if (progress.isReading()) {
        progress.require(emptySearches_ >= 0 && emptySearches_ <= maxEmptySearches &&
                         (!rolls || (roll.secondsGone >= 0 && roll.secondsLeft > 0)));
        replan();
        path_ = now;
        spin_ = spin * radiansPerDegree;
        roll.spinRate = spinRate * radiansPerDegree;
        spinning_ = !isZero(spin);
        setAttitude(rotationAlong(facing.z, facing.y));
        startTime_ = seconds;
        awaitsTime_ = true;
        justPlaced_ = false;
        loadedRoll_ = rolls ? std::optional(roll) : std::nullopt;
        riding_ = rides ? std::optional(ridingVelocity) : std::nullopt;
        hold.part.id = ColliderId{collider};
        hold_ = isHeld ? std::optional(hold) : std::nullopt;
    }
}

} // namespace irranim::detail
