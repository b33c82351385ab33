#pragma once

#include "collision/surroundings.h"
#include "geometry/half_spaces.h"
#include "geometry/sweep.h"

#include <irranim/bounce_animator.h>

namespace irranim::detail {

/// A ball's velocity, and its spin times its radius.
struct BallVelocity {
    Vec3 linear, spin;
};

/// A surface that a ball touches.
struct BallContact {
    Separation separation;
    Shape shape;
    Vec3 velocity; ///< The surface's.
    const Solid* solid = nullptr;
    double friction = 0;
    double load = 0; ///< The normal impulse of the last solve.

    [[nodiscard]] const Vec3& normal() const { return separation.normal; }
    /// Whether a triangle lies wholly in or behind this contact's plane.
    [[nodiscard]] bool shields(const Shape& other, double slack) const {
        const Vec3& n = normal();
        return other.kind == Shape::Kind::Triangle &&
               std::max({dot(n, other.a), dot(n, other.b), dot(n, other.c)}) <= dot(n, separation.point) + slack;
    }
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

    template <class Predicate> void removeIf(const Predicate& unwanted) {
        size_ = static_cast<std::size_t>(std::remove_if(begin(), end(), unwanted) - begin());
    }
    /// Whether a still contact shields a triangle, which the ball then cannot meet while it keeps that contact.
    [[nodiscard]] bool shield(const Shape& shape, double slack) const {
        return std::any_of(begin(), end(), [&](const BallContact& contact) {
            return contact.shields(shape, slack) && isZero(contact.velocity);
        });
    }
    /// The least move that ends every overlap; nothing if there is no room.
    [[nodiscard]] std::optional<Vec3> escape(double radius) const;
    /// What is left of a velocity once the surfaces have stopped it entering them, with friction and rolling
    /// resistance in proportion. Sets the loads. Nothing if moving surfaces crush the ball.
    std::optional<BallVelocity> solve(const BallVelocity& free, double rollingResistance);

    BallContact* begin() { return std::launder(reinterpret_cast<BallContact*>(storage_.data())); }
    BallContact* end() { return begin() + size_; }
    [[nodiscard]] const BallContact* begin() const {
        return std::launder(reinterpret_cast<const BallContact*>(storage_.data()));
    }
    [[nodiscard]] const BallContact* end() const { return begin() + size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

private:
    void add(const BallContact& contact, double radius, double slack);

    // Raw, because most arcs touch nothing and clearing twelve contacts would cost more than the search.
    alignas(BallContact) std::array<std::byte, sizeof(BallContact) * HalfSpaces::capacity> storage_;
    std::size_t size_ = 0;
};

} // namespace irranim::detail
