#include "motion/ball/ball.h"

#include <irranim/limits.h>

namespace irranim::detail {
namespace {

/// Hops lower than this many radii are not impacts, and end a ball's bouncing.
constexpr double leastHop = 0.01;
/// Radii that a ball may go straight on from an edge before it looks again. The gap that opens is below leastHop.
constexpr double edgeStride = 0.05;
/// Radians by which slip or spin may turn while friction is taken as constant.
constexpr double frictionTurn = 0.05;
/// Changes and movement within this many radii of its path make a ball plan again.
constexpr double nearRadii = 1.05;
/// Arcs in a row that go nowhere, after which the ball counts as jammed.
constexpr int maxStalls = 250;
/// In a wedge, after which the ball is stopped against all sides at once.
constexpr int maxBouncesInPlace = 32;

/// The squared speed off a surface that gives a hop of this many radii.
double hopSpeed2(const BallSettings& ball, const Vec3& normal, double radii) {
    const Vec3 gravity = widen(ball.gravity);
    return 2 * std::max(-dot(gravity, normal), 0.01 * maxAbs(gravity)) * radii * ball.radius;
}

bool isImpact(const BallSettings& ball, const Collision& collision, const Vec3& velocity) {
    return square(collision.speed) > hopSpeed2(ball, collision.normal, leastHop) + 1e-8 * dot(velocity, velocity);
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
double supportsFor(const BallContact& contact, Path path, double radius) {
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
        return timeToClose(std::max(dot(inward, path.origin - from), 0.0) + 1e-3 * radius, dot(inward, path.velocity),
                           dot(inward, path.acceleration));
    };
    return std::min({crosses(face.a, face.b), crosses(face.b, face.c), crosses(face.c, face.a)});
}

/// How long a turning obstacle can be taken to move without turning, to within a fiftieth of the radius.
double straightFor(const Obstacle& obstacle, const Vec3& relativeVelocity, double radius) {
    const double turnRate = obstacle.motion->maxStretch();
    return std::max(timeToClose(0.02 * radius, -turnRate * radius, -2 * turnRate * length(relativeVelocity)), 1e-5);
}

} // namespace

std::optional<Collision> Ball::advance(Step& step) {
    if (restored_) {
        step.secondsLeft += std::exchange(elapsed_, 0.0);
        replan();
    }
    noticeSurroundings(step);
    for (;;) {
        if (duration_ == unplanned) {
            if (step.eventsLeft == 0) {
                return std::nullopt;
            }
            --step.eventsLeft;
            if (auto collision = startArc(step)) {
                return collision;
            }
        } else if (fits(step.secondsLeft) || (step.secondsLeft == 0 && elapsed_ == 0)) {
            elapsed_ += std::exchange(step.secondsLeft, 0.0);
            return std::nullopt;
        } else {
            const Ending ending = ending_;
            const double way = (maxAbs(path_.velocity) + maxAbs(path_.acceleration) * duration_) * duration_;
            const bool stalled = !step.nearMovement && way < 1e-4 * step.settings.radius;
            stalls_ = stalled ? stalls_ + 1 : 0;
            step.secondsLeft = std::max(step.secondsLeft - (duration_ - elapsed_), 0.0);
            elapsed_ = duration_;
            replan();
            ending_ = ending;
            if (stalls_ == maxStalls) {
                jam();
            }
            if (step.nearMovement && step.secondsLeft < timePrecision) {
                step.secondsLeft = 0;
                return std::nullopt;
            }
        }
    }
}

Box Ball::arcBounds(double from, double to, double margin) const {
    return Box::around(path_.at(from), path_.at(to), margin + maxAbs(path_.acceleration) * square(to - from) / 8);
}

bool Ball::isClear(double seconds, const Surroundings& surroundings, double radius) const {
    return surroundings.revision() == revision_ &&
           !surroundings.hasMovement(arcBounds(elapsed_, elapsed_ + seconds, nearRadii * radius));
}

void Ball::noticeSurroundings(Step& step) {
    const double reach = nearRadii * step.settings.radius;
    const auto restOfArc = [&] {
        return arcBounds(elapsed_, resting_ ? elapsed_ : std::max(duration_, elapsed_), reach);
    };
    if (step.surroundings.catchUp(revision_, restOfArc)) {
        replan();
    }
    step.nearMovement = false;
    if (step.surroundings.isCalm() || step.crushed) {
        return;
    }
    const double seconds = step.secondsLeft;
    if (fits(seconds)) {
        step.nearMovement = step.surroundings.hasMovement(arcBounds(elapsed_, elapsed_ + seconds, reach));
    } else {
        const double fastest =
            length(velocity()) + length(angularVelocity()) * reach + length(widen(step.settings.gravity)) * seconds;
        step.nearMovement =
            step.surroundings.hasMovement(Box::around(position(), position(), reach + fastest * seconds));
    }
    if (step.nearMovement) {
        replan();
    }
}

void Ball::replan() {
    if (spinning_ && elapsed_ > 0) {
        const Transform rounded = attitude();
        const Transform rotation = rotationAlong(rounded.z, rounded.y);
        forward_ = narrow(rotation.z);
        up_ = narrow(rotation.y);
    }
    bouncesHere_ = elapsed_ > timePrecision ? 0 : bouncesHere_;
    path_ = {position(), velocity(), {}};
    spin_ = angularVelocity();
    spinRate_ = {};
    startTime_ += elapsed_;
    elapsed_ = 0;
    duration_ = unplanned;
    ending_ = Ending::Unknown;
    restored_ = false;
    emptySearchesAtStart_ = emptySearches_;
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
    resting_ = false;
}

void Ball::setVelocity(const Vec3& velocity) {
    emptySearches_ = 0;
    replan();
    path_.velocity = velocity;
    resting_ = resting_ && isZero(velocity);
}

void Ball::setAngularVelocity(const Vec3& radiansPerSecond) {
    replan();
    spin_ = radiansPerSecond;
    resting_ = resting_ && isZero(spin_);
}

Transform Ball::attitude() const {
    const Transform turn = rotationAbout((spin_ + spinRate_ * (0.5 * elapsed_)) * elapsed_);
    const Vec3 forward = turn.direction(widen(forward_));
    const Vec3 up = turn.direction(widen(up_));
    return {cross(up, forward), up, forward, {}};
}

void Ball::setAttitude(const Transform& rotation) {
    const Transform atStart = rotationAbout((spin_ + spinRate_ * (0.5 * elapsed_)) * -elapsed_) * rotation;
    forward_ = narrow(atStart.z);
    up_ = narrow(atStart.y);
}

/// Either plans an arc, or takes one bounce and leaves the ball unplanned.
std::optional<Collision> Ball::startArc(Step& step) {
    const BallSettings& settings = step.settings;
    const double slack = slackFor(settings.radius, path_.origin);
    const Ending ending = std::exchange(ending_, Ending::Unknown);
    const auto report = [&](const Collision& collision) {
        return isImpact(settings, collision, path_.velocity) ? std::optional(collision) : std::nullopt;
    };
    BallContacts contacts;
    const auto fly = [&](bool gathered) {
        path_.acceleration = widen(settings.gravity);
        findEnd(step, infinity, slack, contacts, gathered);
    };

    // In open air, and off the middle of a face, there is no need to look around.
    if (ending == Ending::OpenAir) {
        fly(false);
        return std::nullopt;
    }
    if (ending == Ending::Face) {
        const Collision collision{path_.origin - endNormal_ * settings.radius, endNormal_,
                                  -dot(endNormal_, path_.velocity), endSolid_};
        if (rebound(settings, collision, {})) {
            ending_ = Ending::OpenAir;
            return report(collision);
        }
    }

    gather(step, contacts, slack);
    if (contacts.empty()) {
        fly(true);
        return std::nullopt;
    }
    const BallContact& worst =
        *std::max_element(contacts.begin(), contacts.end(), [&](const BallContact& a, const BallContact& b) {
            return a.approach(path_.velocity) < b.approach(path_.velocity);
        });
    const Collision collision{worst.separation.point, worst.normal(), worst.approach(path_.velocity), worst.solid};
    if (collision.speed > 1e-9 * (maxAbs(path_.velocity) + maxAbs(worst.velocity))) {
        const bool wedged = bouncesHere_ >= maxBouncesInPlace;
        if (!wedged && rebound(settings, collision, worst.velocity)) {
            return report(collision);
        }
        const auto stopped = contacts.solve({path_.velocity, spin_ * settings.radius}, settings.rollingResistance);
        if (!stopped && step.nearMovement) {
            step.crushed = true;
            step.nearMovement = false;
            return std::nullopt;
        }
        auto impact = wedged ? std::nullopt : report(collision);
        path_.velocity = stopped ? stopped->linear : Vec3();
        spin_ = stopped ? stopped->spin / settings.radius : Vec3();
        if (impact) {
            ++bouncesHere_;
            return impact;
        }
    }
    const double longest = planSupported(step, contacts);
    findEnd(step, longest, slack, contacts, true);
    return std::nullopt;
}

/// Finds what the ball touches, after moving it out of whatever it overlaps.
void Ball::gather(Step& step, BallContacts& contacts, double slack) {
    const double radius = step.settings.radius;
    for (int attempt = 0;; ++attempt) {
        const auto among = step.nearMovement ? Search::Among::All : Search::Among::Still;
        contacts.gather(step.surroundings, {path_.origin, path_.origin, radius + slack, among, step.secondsLeft},
                        step.settings, slack);
        const auto overlaps = [&](const BallContact& contact) {
            return contact.separation.distance < radius - 2 * slack;
        };
        if (attempt == 16 || std::none_of(contacts.begin(), contacts.end(), overlaps)) {
            return;
        }
        if (const auto escape = contacts.escape(radius)) {
            // Less than a radius at a time, so that it cannot cross a surface that it does not touch yet.
            path_.origin += limitLength(*escape, 0.9 * radius);
        } else if (step.nearMovement) {
            step.crushed = true;
            step.nearMovement = false;
        } else {
            return;
        }
    }
}

/// Bounces, unless the hop would be too small to matter. The less that a ball loses, the smaller that is.
bool Ball::rebound(const BallSettings& settings, const Collision& collision, const Vec3& surfaceVelocity) {
    const Surface& surface = collision.solid->surface;
    const double restitution = surface.restitution.value_or(settings.restitution);
    const double smallest = leastHop * std::max(1 - square(restitution), 1e-3);
    if (collision.speed <= 0 ||
        square(restitution * collision.speed) <= hopSpeed2(settings, collision.normal, smallest)) {
        return false;
    }
    const double impulse = (1 + restitution) * collision.speed;
    BallVelocity ball{path_.velocity + collision.normal * impulse, spin_ * settings.radius};
    if (const double friction = surface.friction.value_or(settings.friction); friction > 0) {
        Vec3 applied;
        applyFriction(ball, collision.normal, surfaceVelocity, friction * impulse, applied);
        spin_ = ball.spin / settings.radius;
    }
    path_.velocity = limitLength(ball.linear, 2.0 * limits::maxMagnitude);
    ++bouncesHere_;
    return true;
}

/// Sets the accelerations that gravity and the contacts give, and returns how long they hold.
double Ball::planSupported(Step& step, BallContacts& contacts) {
    const BallSettings& settings = step.settings;
    const double radius = settings.radius;
    const Vec3 gravity = widen(settings.gravity);
    const double strength = length(gravity);
    path_.acceleration = gravity;
    contacts.removeIf([&](const BallContact& contact) {
        const double parting = std::max(-contact.approach(path_.velocity) - 1e-9 * maxAbs(path_.velocity), 0.0);
        const Vec3 around = contact.separation.feature == Feature::Face
                                ? Vec3()
                                : aroundFeature(contact.separation, path_.velocity - contact.velocity);
        return square(parting) > hopSpeed2(settings, contact.normal(), 5e-4 * leastHop) ||
               dot(around, around) > strength * radius;
    });
    if (contacts.empty() || strength == 0) {
        return infinity;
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
        if (-contact.approach(path_.velocity) <= 1e-9 * (maxAbs(path_.velocity) + maxAbs(contact.velocity))) {
            accelerations.add(contact.normal());
        } else {
            allTouch = false;
        }
    }

    // One implicit step gives accelerations that stop a slip or a roll exactly. If gravity would turn one
    // around within it, friction would push the wrong way until then, so the step is shortened.
    const double fullTick = 0.125 * std::sqrt(radius / strength);
    const BallVelocity now{path_.velocity, spin_ * radius};
    const auto after = [&](double seconds) {
        return contacts.solve({now.linear + gravity * seconds, now.spin}, settings.rollingResistance).value_or(now);
    };
    double tick = fullTick;
    BallVelocity next = after(tick);
    const auto grips = [](const BallContact& contact) { return contact.load * contact.friction > 0; };
    // Friction against several surfaces converges slowly, and what is left of it must not keep a ball creeping.
    const double negligible =
        (std::count_if(contacts.begin(), contacts.end(), grips) > 1 ? 0.005 : 1e-6) * strength * fullTick;
    const auto reverses = [&](const BallContact& contact) {
        const auto turnsAround = [&](const Vec3& from, const Vec3& to) {
            return dot(from, to) < -negligible * (length(from) + length(to));
        };
        return grips(contact) &&
               (turnsAround(now.spin, next.spin) || turnsAround(slipOf(now, contact.normal(), contact.velocity),
                                                                slipOf(next, contact.normal(), contact.velocity)));
    };
    while (tick > 1e-3 * fullTick && std::any_of(contacts.begin(), contacts.end(), reverses)) {
        tick /= 4;
        next = after(tick);
    }
    const auto gripping = std::count_if(contacts.begin(), contacts.end(), grips);
    if (std::max({maxAbs(now.linear), maxAbs(now.spin), maxAbs(next.linear), maxAbs(next.spin)}) <= negligible &&
        !step.nearMovement) {
        path_ = {path_.origin, {}, {}};
        spin_ = {};
        return infinity;
    }
    path_.acceleration = accelerations.clip((next.linear - now.linear) / tick);
    spinRate_ = (next.spin - now.spin) / (tick * radius);

    double longest = allTouch ? (gripping > 1 ? 8 * fullTick : infinity) : tick;
    for (const BallContact& contact : contacts) {
        if (contact.load > 0) {
            longest = std::min(longest, supportsFor(contact, path_, radius));
        }
        if (grips(contact)) {
            longest = std::min(longest, steadyFor(slipOf(now, contact.normal(), contact.velocity),
                                                  slipOf(next, contact.normal(), contact.velocity), tick, negligible));
        }
    }
    if (gripping > 0 && settings.rollingResistance > 0) {
        longest = std::min(longest, steadyFor(now.spin, next.spin, tick, negligible));
    }
    return longest;
}

/// Ends the arc at the first obstacle, or where one search along it stops.
void Ball::findEnd(const Step& step, double longest, double slack, const BallContacts& supports, bool gathered) {
    const double radius = step.settings.radius;
    const double still = step.nearMovement ? 1e-6 * radius : 0;
    spinning_ = !isZero(spin_) || !isZero(spinRate_);
    resting_ =
        maxAbs(path_.velocity) + maxAbs(path_.acceleration) + (maxAbs(spin_) + maxAbs(spinRate_)) * radius <= still;
    if (resting_ && !step.nearMovement) {
        duration_ = infinity;
        return;
    }

    // The search follows a chord from which the arc strays by a quarter of the radius.
    const double pull = length(path_.acceleration);
    double span = std::min(std::sqrt(4 * radius / std::max(pull, 1e-30)), 1.0);
    span = std::min(span * static_cast<double>(1U << std::max(emptySearches_ - 3, 0)), longest);
    if (step.nearMovement) {
        const double beforeFrame = step.secondsLeft - step.surroundings.world->frameSeconds();
        span = std::min(span, beforeFrame > 1e-6 ? beforeFrame : std::max(step.secondsLeft, 1e-6));
    }
    const Vec3 halfSag = path_.acceleration * (-span * span / 16);
    const Search search{path_.origin + halfSag,
                        path_.at(span) + halfSag,
                        radius + pull * span * span / 16,
                        step.nearMovement ? Search::Among::All : Search::Among::Still,
                        step.secondsLeft,
                        span};

    duration_ = span;
    ending_ = supports.empty() && !step.nearMovement ? Ending::OpenAir : Ending::Unknown;
    const bool mayEndOnFace = ending_ == Ending::OpenAir;
    bool empty = true;
    step.surroundings.search(search, [&](const Obstacle& obstacle) {
        empty = empty && obstacle.shape.kind == Shape::Kind::Plane;
        if (!obstacle.motion && supports.shield(obstacle.shape, slack)) {
            return duration_ / span;
        }
        const auto measure = [&](const Vec3& point) { return obstacle.shape.separation(point); };
        Path relative = path_;
        if (obstacle.motion) {
            relative.velocity -= obstacle.velocityAt(measure(path_.origin).point);
            duration_ = std::min(duration_, straightFor(obstacle, relative.velocity, radius));
        }
        const Separation start = obstacle.shape.atLeast(path_.origin, radius + slack);
        if (!mayTouch(start, relative, radius, duration_)) {
            return duration_ / span;
        }
        const auto touch = firstBlock(measure, start, relative, radius, slack, span, !gathered);
        if (touch && touch->time <= duration_) {
            duration_ = touch->time;
            const bool clean = touch->separation.feature == Feature::Face && touch->time > timePrecision &&
                               touch->separation.distance <= radius + slack;
            ending_ = mayEndOnFace && clean ? Ending::Face : Ending::Unknown;
            endNormal_ = touch->separation.normal;
            endSolid_ = obstacle.solid;
        }
        return duration_ / span;
    });
    emptySearches_ = empty ? static_cast<std::uint8_t>(std::min(emptySearches_ + 1, 20)) : 0;
}

void Ball::exchange(Archive& archive) {
    archive(path_.origin, path_.velocity, path_.acceleration, spin_, spinRate_, forward_, up_, startTime_, elapsed_,
            emptySearchesAtStart_, resting_, spinning_);
    if (archive.isReading()) {
        archive.require(std::abs(length(cross(widen(up_), widen(forward_))) - 1) < 1e-3 && elapsed_ >= 0 &&
                        emptySearchesAtStart_ <= 20 && maxAbs(position()) < 1e18);
        emptySearches_ = emptySearchesAtStart_;
        restored_ = true;
    }
}

} // namespace irranim::detail
