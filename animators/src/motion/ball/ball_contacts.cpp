#include "motion/ball/ball_contacts.h"

namespace irranim::detail {
namespace {

/// mass * radius^2 / moment of inertia, for a solid sphere.
constexpr double spinPerImpulse = 2.5;

/// Whether `contact` adds nothing to `other`: the same plane, or an edge that lies in or behind it.
bool isHiddenBy(const BallContact& contact, const BallContact& other, double radius, double slack) {
    const Separation& mine = contact.separation;
    const Separation& theirs = other.separation;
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
    size_ = 0;
    surroundings.search(around, [&](const Obstacle& obstacle) {
        const Separation separation = obstacle.shape.separation(around.from);
        if (separation.distance <= around.radius) {
            add({separation, obstacle.shape, obstacle.velocityAt(separation.point), obstacle.solid,
                 obstacle.solid->surface.friction.value_or(ball.friction)},
                ball.radius, slack);
        }
        return 1.0;
    });
}

void BallContacts::add(const BallContact& contact, double radius, double slack) {
    if (std::any_of(begin(), end(),
                    [&](const BallContact& other) { return isHiddenBy(contact, other, radius, slack); })) {
        return;
    }
    removeIf([&](const BallContact& other) { return isHiddenBy(other, contact, radius, slack); });
    if (size_ < HalfSpaces::capacity) {
        new (end()) BallContact(contact);
        ++size_;
        return;
    }
    // Full: give up the one that is most like the new one.
    *std::max_element(begin(), end(), [&](const BallContact& a, const BallContact& b) {
        return dot(a.normal(), contact.normal()) < dot(b.normal(), contact.normal());
    }) = contact;
}

std::optional<Vec3> BallContacts::escape(double radius) const {
    HalfSpaces room;
    for (const BallContact& contact : *this) {
        room.add(contact.normal(), radius - contact.separation.distance);
    }
    const auto move = room.project({});
    return move ? std::optional(move->point) : std::nullopt;
}

std::optional<BallVelocity> BallContacts::solve(const BallVelocity& free, double rollingResistance) {
    HalfSpaces allowed;
    bool rough = false;
    for (const BallContact& contact : *this) {
        allowed.add(contact.normal(), dot(contact.normal(), contact.velocity));
        rough = rough || contact.friction > 0;
    }

    // The normal impulses are exact in each round; friction and resistance are relaxed in turn.
    std::array<Vec3, HalfSpaces::capacity> friction;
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
        for (std::size_t i = 0; i < size_; ++i) {
            begin()[i].load = projection->pushes[i];
            allLoad += projection->pushes[i];
        }
        if (!rough || allLoad == 0 || change <= 1e-9 * allLoad || round == 100) {
            return ball;
        }

        const BallVelocity before = ball;
        double mostResistance = 0;
        for (std::size_t i = 0; i < size_; ++i) {
            const BallContact& contact = begin()[i];
            applyFriction(ball, contact.normal(), contact.velocity, contact.friction * contact.load, friction[i]);
            mostResistance += spinPerImpulse * std::min(rollingResistance, contact.friction) * contact.load;
        }
        const Vec3 total = limitLength(resistance - ball.spin, mostResistance);
        change = maxAbs(ball.linear - before.linear) + maxAbs(total - resistance);
        ball.spin += total - resistance;
        resistance = total;
        allFriction += ball.linear - before.linear;
    }
}

} // namespace irranim::detail
