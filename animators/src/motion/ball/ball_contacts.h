#pragma once

#include "collision/crush.h"
#include "geometry/half_spaces.h"
#include "geometry/sweep.h"

#include <irranim/ball_settings.h>

namespace irranim::detail {

/// mass * radius^2 / moment of inertia, for a solid sphere.
inline constexpr double spinPerImpulse = 2.5;

/// A ball's velocity, and its spin times its radius.
struct BallVelocity {
    Vec3 linear, spin;
};

/// A surface that a ball touches.
struct BallContact {
    Separation separation;
    Shape shape;
    Vec3 velocity; ///< The surface's,
    Vec3 spin;     ///< and its radians/s.
    const ColliderPart* part = nullptr;
    double friction = 0;
    double load = 0; ///< The normal impulse of the last solve,
    Vec3 grip{};     ///< and its friction impulse.

    [[nodiscard]] const Vec3& normal() const { return separation.normal; }
    /// Whether a triangle lies wholly in or behind this contact's plane.
    [[nodiscard]] bool shields(const Shape& other, double slack) const {
        const Vec3& n = normal();
        return other.kind == Shape::Kind::Triangle &&
               std::max({dot(n, other.a), dot(n, other.b), dot(n, other.c)}) <= dot(n, separation.point) + slack;
    }
    [[nodiscard]] bool grips() const { return load * friction > 0; }
    [[nodiscard]] double approach(const Vec3& ballVelocity) const { return dot(normal(), velocity - ballVelocity); }
};

/// How the ball's surface slides over one with this normal and velocity.
inline Vec3 slipOf(const BallVelocity& ball, const Vec3& normal, const Vec3& surfaceVelocity) {
    return across(ball.linear - surfaceVelocity, normal) - cross(ball.spin, normal);
}

/// Changes the friction impulse that a contact has `applied` so far to the one that best stops the slip,
/// up to `most`.
void applyFriction(BallVelocity& ball, const Vec3& normal, const Vec3& surfaceVelocity, double most, Vec3& applied);

/// The surfaces that a ball touches at one instant, and the impulses between them and it.
class BallContacts {
public:
    /// Seams and hidden edges within a flat surface are left out.
    void gather(const Surroundings& surroundings, const Search& around, const BallSettings& ball, double slack);

    /// For a ball that keeps to a plane: turns the normals into that, and drops surfaces that lie along it.
    void flatten(const BallSettings& ball);
    void append(const BallContact& contact) { contacts_.push_back(contact); }
    template <class Predicate> void removeIf(const Predicate& unwanted) { contacts_.removeIf(unwanted); }
    /// Whether a still contact shields a triangle, which the ball then cannot meet while it keeps that contact.
    [[nodiscard]] bool shield(const Shape& shape, double slack) const {
        return std::any_of(begin(), end(), [&](const BallContact& contact) {
            return contact.shields(shape, slack) && isZero(contact.velocity);
        });
    }
    /// The least move that ends every overlap; nothing if there is no room.
    [[nodiscard]] std::optional<Vec3> escape(double radius) const;
    /// What is left of a velocity once the surfaces have stopped it entering them, with friction and rolling
    /// resistance in proportion. Sets the loads. Nothing if they leave it no way to go.
    std::optional<BallVelocity> solve(const BallVelocity& free, const BallSettings& settings);
    /// Whether they close on the ball so that it could only get out at more than maxSqueeze times their speed.
    [[nodiscard]] bool crush() const;
    void listParts(PartList& parts) const;
    /// The one that bears most of the ball's weight.
    [[nodiscard]] const BallContact& floor(const Vec3& gravity) const;
    [[nodiscard]] bool areStill() const {
        return std::all_of(begin(), end(), [](const BallContact& contact) { return isZero(contact.velocity); });
    }

    BallContact* begin() { return contacts_.begin(); }
    BallContact* end() { return contacts_.end(); }
    [[nodiscard]] const BallContact* begin() const { return contacts_.begin(); }
    [[nodiscard]] const BallContact* end() const { return contacts_.end(); }
    [[nodiscard]] bool empty() const { return contacts_.empty(); }

private:
    void add(const BallContact& contact, double radius, double slack);
    void addVelocityLimits(HalfSpaces& allowed) const;

    SmallVector<BallContact, 12> contacts_;
};

} // namespace irranim::detail
