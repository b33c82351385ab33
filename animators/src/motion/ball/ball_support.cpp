// A ball's arcs along surfaces: sliding, rolling, resting and riding.

#include "motion/ball/ball.h"

#include "motion/ball/air.h"

#include <functional>

namespace irranim::detail {
namespace {

/// Radii that a ball may go straight on from an edge before it looks again. The gap that opens is below leastHop.
constexpr double edgeStride = 0.05;
/// Radii that an arc on a face goes past its outline, so that the next one starts on the next face.
constexpr double pastOutline = 1e-3;
/// Radians by which slip or spin may turn while friction is taken as constant.
constexpr double frictionTurn = 0.05;
/// A speed that is this share of another is that one's rounding.
constexpr double speedRounding = 1e-9;

/// The time step of friction: a fall of 1/128 of the radius, so that it scales with the ball.
double frictionStep(const BallSettings& ball) {
    return 0.125 * std::sqrt(ball.radius / length(widen(ball.gravity)));
}

/// The speed below which a ball counts as still. Friction against several surfaces converges slowly, and what is
/// left of it must not keep a ball creeping.
double negligibleSpeed(const BallContacts& contacts, const BallSettings& ball) {
    const auto gripping = std::count_if(contacts.begin(), contacts.end(), std::mem_fn(&BallContact::grips));
    return (gripping > 1 ? 0.005 : 1e-6) * length(widen(ball.gravity)) * frictionStep(ball);
}

/// How long friction may be taken as constant, given a slip or spin now and one time step later.
double steadyFor(const Vec3& now, const Vec3& next, double step, double negligible) {
    const double size = length(now);
    if (size <= negligible) {
        return infinity;
    }
    const Vec3 direction = now / size;
    const Vec3 rate = (next - now) / step;
    const double closing = length(across(rate, direction)) / frictionTurn - dot(rate, direction);
    return std::max(timeToClose(size, -closing, 0), step);
}

/// The part of a motion that changes the normal of a contact on an edge or a corner.
Vec3 aroundFeature(const Separation& contact, const Vec3& motion) {
    const Vec3 tangential = across(motion, contact.normal);
    return contact.feature == Feature::Edge ? across(tangential, unit(contact.edge)) : tangential;
}

/// How long the contact's plane stands for its surface.
double supportsFor(const BallContact& contact, Trajectory path, double radius) {
    path.velocity -= contact.velocity;
    if (contact.separation.feature != Feature::Face) {
        return timeToClose(edgeStride * radius, -length(aroundFeature(contact.separation, path.velocity)),
                           -length(aroundFeature(contact.separation, path.acceleration)));
    }
    const Shape& face = contact.shape;
    if (face.kind == Shape::Kind::Plane) {
        return infinity;
    }
    const auto crosses = [&](const Vec3& from, const Vec3& to) {
        const Vec3 inward = unit(cross(face.normal, to - from));
        return timeToClose(std::max(dot(inward, path.origin - from), 0.0) + pastOutline * radius,
                           dot(inward, path.velocity), dot(inward, path.acceleration));
    };
    return std::min({crosses(face.a, face.b), crosses(face.b, face.c), crosses(face.c, face.a)});
}

} // namespace

/// Sets the accelerations that gravity and the contacts give, and returns how long they hold.
double Ball::planSupported(const Step& step, BallContacts& contacts) {
    const BallSettings& settings = step.settings;
    const double radius = settings.radius;
    const Pull pull = pullOn(settings, path_.velocity);
    const Vec3& gravity = pull.acceleration;
    const double strength = length(widen(settings.gravity));
    path_.acceleration = gravity;
    // It leaves a surface that it would hop off by a twentieth of the slack, and an edge that it would fly over.
    contacts.removeIf([&](const BallContact& contact) {
        const double parting =
            std::max(-contact.approach(path_.velocity) - speedRounding * maxAbs(path_.velocity), 0.0);
        const Vec3 around = contact.separation.feature == Feature::Face
                                ? Vec3()
                                : aroundFeature(contact.separation, path_.velocity - contact.velocity);
        return square(parting) > hopSpeed2(settings, contact.normal(), 5e-4 * leastHop) ||
               dot(around, around) > strength * radius;
    });
    if (contacts.empty() || strength == 0) {
        for (const BallContact& contact : contacts) { // A wind may press it against them.
            path_.acceleration -= contact.normal() * std::min(dot(contact.normal(), path_.acceleration), 0.0);
        }
        return pull.seconds;
    }
    // What parts too slowly to hop stays in touch, unless another surface lifts the ball off it.
    HalfSpaces moves;
    for (const BallContact& contact : contacts) {
        path_.velocity += contact.normal() * std::min(contact.approach(path_.velocity), 0.0);
        moves.add(contact.normal(), dot(contact.normal(), contact.velocity));
    }
    if (const auto allowed = moves.project(path_.velocity)) {
        path_.velocity = allowed->point;
    }
    HalfSpaces accelerations;
    bool allTouch = true;
    for (const BallContact& contact : contacts) {
        if (-contact.approach(path_.velocity) <= speedRounding * (maxAbs(path_.velocity) + maxAbs(contact.velocity))) {
            accelerations.add(contact.normal());
        } else {
            allTouch = false;
        }
    }

    // One implicit step gives accelerations that stop a slip or a roll exactly. If gravity would turn one
    // around within it, friction would push the wrong way until then, so the step is shortened.
    const double fullTick = frictionStep(settings);
    const Vec3 floorSpin = contacts.floor(gravity).spin * radius;
    const BallVelocity now{path_.velocity, spin_ * radius};
    const auto after = [&](double seconds) {
        return contacts.solve({now.linear + gravity * seconds, now.spin}, settings).value_or(now);
    };
    double tick = fullTick;
    BallVelocity next = after(tick);
    const double negligible = negligibleSpeed(contacts, settings);
    const auto reverses = [&](const BallContact& contact) {
        const auto turnsAround = [&](const Vec3& from, const Vec3& to) {
            return dot(from, to) < -negligible * (length(from) + length(to));
        };
        return contact.grips() && (turnsAround(now.spin - floorSpin, next.spin - floorSpin) ||
                                   turnsAround(slipOf(now, contact.normal(), contact.velocity),
                                               slipOf(next, contact.normal(), contact.velocity)));
    };
    while (tick > 1e-3 * fullTick && std::any_of(contacts.begin(), contacts.end(), reverses)) {
        tick /= 4;
        next = after(tick);
    }
    const auto gripping = std::count_if(contacts.begin(), contacts.end(), std::mem_fn(&BallContact::grips));
    if (std::max({maxAbs(now.linear), maxAbs(now.spin), maxAbs(next.linear), maxAbs(next.spin)}) <= negligible &&
        contacts.areStill()) {
        path_ = {path_.origin, {}, {}};
        spin_ = {};
        return infinity;
    }
    path_.acceleration = accelerations.clip((next.linear - now.linear) / tick);
    spinRate_ = (next.spin - now.spin) / (tick * radius);

    // The loads shift between several gripping surfaces, and no formula says when.
    double longest = std::min(allTouch ? (gripping > 1 ? 8 * fullTick : infinity) : tick, pull.seconds);
    for (const BallContact& contact : contacts) {
        if (contact.load > 0) {
            longest = std::min(longest, supportsFor(contact, path_, radius));
        }
        if (contact.grips()) {
            longest = std::min(longest, steadyFor(slipOf(now, contact.normal(), contact.velocity),
                                                  slipOf(next, contact.normal(), contact.velocity), tick, negligible));
        }
    }
    if (gripping > 0 && settings.rollingResistance > 0) {
        longest = std::min(longest, steadyFor(now.spin - floorSpin, next.spin - floorSpin, tick, negligible));
    }
    return longest;
}

/// Near movement: if friction and rolling resistance can keep it where it lies on its floor, it goes exactly where
/// the floor takes it. Returns how long for. `wasSettled` tells whether it was resting or riding.
std::optional<double> Ball::planRide(const Step& step, BallContacts& contacts, bool wasSettled) {
    const BallSettings& settings = step.settings;
    const ColliderSet& world = *step.surroundings.world;
    const Vec3 gravity = widen(settings.gravity);
    const ColliderPart& floor = *contacts.floor(gravity).part;
    if (!floor.isMoving() || isZero(gravity) || step.secondsLeft <= 0) {
        return std::nullopt;
    }
    const PartPose pose = world.poseAt(floor, step.secondsLeft);
    const SurfaceMotion now = world.motionOf(floor, pose, {step.secondsLeft}, false);
    const double seconds = std::min(step.secondsLeft, now.steadyFor);
    const Vec3 carried = world.motionOf(floor, pose, {step.secondsLeft, seconds}, true).velocity.point(path_.origin);
    const double noise = world.velocityNoise(floor, path_.origin);

    // What it has to gain on the floor's velocity, beyond rounding, and the time that it has for that.
    const double window = std::max(frictionStep(settings), wasSettled ? seconds : 0);
    const Vec3 lag = path_.velocity - (wasSettled ? carried : now.velocity.point(path_.origin));
    const Vec3 spinLag = (spin_ - now.spin) * settings.radius;
    const BallVelocity excess{lag - limitLength(lag, noise), spinLag - limitLength(spinLag, noise)};
    const double most = length(gravity) * window;
    if (length(excess.linear) > most || length(excess.spin) > most) {
        return std::nullopt;
    }
    BallContacts seenFromFloor;
    for (BallContact contact : contacts) {
        if (length(contact.velocity - now.velocity.point(contact.separation.point)) > 2 * noise) {
            return std::nullopt;
        }
        contact.velocity = contact.spin = {};
        seenFromFloor.append(contact);
    }
    const auto left = seenFromFloor.solve({excess.linear + gravity * window, excess.spin}, settings);
    if (!left || std::max(maxAbs(left->linear), maxAbs(left->spin)) >
                     negligibleSpeed(seenFromFloor, settings) * window / frictionStep(settings)) {
        return std::nullopt;
    }
    const double resistance = std::min(settings.rollingResistance, settings.friction) * length(gravity) * seconds;
    riding_ =
        path_.velocity - excess.linear * std::min(seconds / window, 1.0) - limitLength(lag - excess.linear, resistance);
    lastSurface_ = *riding_;
    pumped_ = false;
    path_ = {path_.origin, carried, {}};
    spin_ = now.spin;
    return seconds;
}

void Ball::stickTo(const ColliderPart& part, const Step& step) {
    const Transform toLocal = part.isMoving() && !step.surroundings.frozen
                                  ? step.surroundings.world->poseAt(part, step.secondsLeft).toLocal
                                  : part.pose().toLocal;
    const Transform facing =
        step.settings.faceTravel && !isZero(path_.velocity) ? rotationOf(anglesOf(path_.velocity, {})) : attitude();
    hold_ = {part.key, toLocal.point(path_.origin), toLocal.direction(facing.z), toLocal.direction(facing.y)};
    jam();
    setAttitude(facing);
}

bool Ball::followHold(const Step& step) {
    const Surroundings& surroundings = step.surroundings;
    const double radius = step.settings.radius;
    const ColliderPart* holder = nullptr;
    if (surroundings.world) { // This finds parts that have moved on from there, too.
        surroundings.world->forEachPart(path_.origin, path_.origin, 2 * radius, {}, [&](const ColliderPart& part) {
            holder = part.key == hold_->part ? &part : holder;
        });
    }
    replan();
    (void)surroundings.takeChange();
    if (!holder) {
        hold_.reset();
        resting_ = false;
        return false;
    }
    const Transform& pose = holder->pose().toWorld;
    path_.origin = pose.point(hold_->position);
    jam();
    setAttitude(rotationAlong(pose.direction(hold_->forward), pose.direction(hold_->up)));
    if (surroundings.watch) {
        surroundings.watch->setRegion(Box::around(path_.origin, path_.origin, 2 * radius));
    }
    return true;
}

/// Goes on with the arc that it was saved in, unless the file has been edited so that it would take another.
bool Ball::resumeRoll(const Step& step, const Roll& roll, double slack) {
    BallContacts contacts;
    gather(step, contacts, slack);
    Ball afresh = *this;
    afresh.planSupported(step, contacts);
    // Over an edge the surface has fallen away since the arc began, but such arcs are short.
    const bool isShort = length(path_.velocity) * roll.secondsLeft <= 2 * edgeStride * step.settings.radius;
    const double change = length(afresh.path_.acceleration - roll.acceleration);
    if (!isShort && !(change <= 4 * frictionTurn * length(roll.acceleration))) {
        return false;
    }
    const int emptySearches = std::exchange(emptySearches_, maxEmptySearches); // So that one search covers it.
    path_.acceleration = roll.acceleration;
    spinRate_ = roll.spinRate;
    findEnd(step, roll.secondsLeft, slack, contacts, true);
    emptySearches_ = emptySearches;
    ending_ = Ending::Unknown;
    supported_ = true;

    // How it turns is worked out from the arc's start.
    const Transform facing = attitude();
    const double gone = roll.secondsGone;
    path_ = {path_.at(-gone), path_.velocityAt(-gone), path_.acceleration};
    spin_ -= spinRate_ * gone;
    startTime_ -= gone;
    elapsed_ = gone;
    duration_ += gone;
    setAttitude(facing);
    return true;
}

} // namespace irranim::detail
