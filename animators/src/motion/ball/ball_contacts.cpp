#include "motion/ball/ball_contacts.h"

#include "motion/ball/air.h"

namespace irranim::detail {
namespace {

/// Whether `contact` adds nothing to `other`: the same plane, or an edge that lies in or behind it.
bool isHiddenBy(const BallContact& contact, const BallContact& other, double radius, double slack) {
    const Separation& mine = contact.separation;
    const Separation& theirs = other.separation;
    // One that closes faster is felt, however alike they are; a millionth is the rounding of a velocity.
    if (dot(mine.normal, contact.velocity) > dot(theirs.normal, other.velocity) + 1e-6 * maxAbs(contact.velocity)) {
        return false;
    }
    const bool nearer = theirs.distance <= mine.distance;
    if (mine.feature == Feature::Face) {
        return theirs.feature == Feature::Face && nearer && dot(mine.normal, theirs.normal) > 1 - 1e-8;
    }
    // A wedged ball overlaps so deeply that it can reach a triangle which sticks out from behind the plane.
    const bool behind = mine.distance > radius - 2 * slack ? dot(theirs.normal, mine.point - theirs.point) <= slack
                                                           : other.shields(contact.shape, slack);
    return behind && (nearer || theirs.feature == Feature::Face);
}

} // namespace

void applyFriction(BallVelocity& ball, const Vec3& normal, const Vec3& surfaceVelocity, double most, Vec3& applied) {
    const Vec3 total = limitLength(applied - slipOf(ball, normal, surfaceVelocity) * (1 / (1 + spinPerImpulse)), most);
    ball.linear += total - applied;
    ball.spin -= cross(normal, total - applied) * spinPerImpulse;
    applied = total;
}

void BallContacts::gather(const Surroundings& surroundings, const Search& around, const BallSettings& ball,
                          double slack) {
    contacts_.clear();
    surroundings.search(around, [&](const Obstacle& obstacle) {
        const Separation separation = obstacle.shape.separation(around.from);
        if (separation.distance <= around.radius) {
            add({separation, obstacle.shape, obstacle.velocityAt(separation.point),
                 obstacle.motion ? obstacle.motion->spin : Vec3(), obstacle.part,
                 obstacle.part->surface.friction.value_or(ball.friction)},
                ball.radius, slack);
        }
        return 1.0;
    });
    if (ball.planeNormal) {
        flatten(ball);
    }
    // Friction is relaxed in this order, which must not be the one in which colliders were added.
    if (std::any_of(begin(), end(), [&](const BallContact& contact) { return contact.part != begin()->part; })) {
        const Vec3 skew(0.3, 1, 0.1); // No two walls of a box are level along it.
        std::sort(begin(), end(), [&](const BallContact& a, const BallContact& b) {
            return dot(a.normal(), skew) > dot(b.normal(), skew);
        });
    }
}

void BallContacts::flatten(const BallSettings& ball) {
    removeIf([&](const BallContact& contact) { return maxAbs(inPlaneOf(ball, contact.normal())) < 1e-3; });
    for (BallContact& contact : *this) {
        contact.separation.normal = unit(inPlaneOf(ball, contact.normal()));
    }
}

void BallContacts::add(const BallContact& contact, double radius, double slack) {
    if (std::any_of(begin(), end(),
                    [&](const BallContact& other) { return isHiddenBy(contact, other, radius, slack); })) {
        return;
    }
    removeIf([&](const BallContact& other) { return isHiddenBy(other, contact, radius, slack); });
    append(contact);
}

void BallContacts::listParts(PartList& parts) const {
    for (const BallContact& contact : *this) {
        if (std::find(parts.begin(), parts.end(), contact.part) == parts.end()) {
            parts.push_back(contact.part);
        }
    }
}

const BallContact& BallContacts::floor(const Vec3& gravity) const {
    return *std::min_element(begin(), end(), [&](const BallContact& a, const BallContact& b) {
        return dot(a.normal(), gravity) < dot(b.normal(), gravity);
    });
}

void BallContacts::addVelocityLimits(HalfSpaces& allowed) const {
    for (const BallContact& contact : *this) {
        allowed.add(contact.normal(), dot(contact.normal(), contact.velocity));
    }
}

bool BallContacts::crush() const {
    const Vec3& slowest = std::min_element(begin(), end(), [](const BallContact& a, const BallContact& b) {
                              return dot(a.velocity, a.velocity) < dot(b.velocity, b.velocity);
                          })->velocity;
    double closing = 0;
    for (const BallContact& contact : *this) {
        closing = std::max(closing, length(contact.velocity - slowest));
    }
    HalfSpaces allowed;
    addVelocityLimits(allowed);
    const auto least = allowed.project(slowest);
    return !least || length(least->point - slowest) > maxSqueeze * closing;
}

std::optional<Vec3> BallContacts::escape(double radius) const {
    HalfSpaces room;
    for (const BallContact& contact : *this) {
        room.add(contact.normal(), radius - contact.separation.distance);
    }
    const auto move = room.project({});
    return move ? std::optional(move->point) : std::nullopt;
}

std::optional<BallVelocity> BallContacts::solve(const BallVelocity& free, const BallSettings& settings) {
    HalfSpaces allowed;
    addVelocityLimits(allowed);
    bool rough = false;
    for (BallContact& contact : *this) {
        contact.grip = {};
        rough = rough || contact.friction > 0;
    }
    const Vec3 floorSpin = floor(widen(settings.gravity)).spin * settings.radius;

    // The normal impulses are exact in each round; friction and resistance are relaxed in turn, which takes a few
    // rounds on one surface and may never quite end on several.
    Vec3 allFriction;
    Vec3 resistance;
    BallVelocity ball = free;
    double change = infinity;
    for (int round = 0;; ++round) {
        const auto projection = allowed.project(free.linear + allFriction);
        if (!projection) {
            return std::nullopt;
        }
        ball.linear = projection->point;
        double allLoad = 0;
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            contacts_[i].load = projection->pushOf(i);
            allLoad += contacts_[i].load;
        }
        if (!rough || allLoad == 0 || change <= 1e-9 * allLoad || round == 100) {
            return ball;
        }

        const BallVelocity before = ball;
        double mostResistance = 0;
        for (BallContact& contact : *this) {
            applyFriction(ball, contact.normal(), contact.velocity, contact.friction * contact.load, contact.grip);
            mostResistance +=
                spinPerImpulse * std::min<double>(settings.rollingResistance, contact.friction) * contact.load;
        }
        const Vec3 total = limitLength(resistance + floorSpin - ball.spin, mostResistance);
        change = maxAbs(ball.linear - before.linear) + maxAbs(total - resistance);
        ball.spin += total - resistance;
        resistance = total;
        allFriction += ball.linear - before.linear;
    }
}

} // namespace irranim::detail
