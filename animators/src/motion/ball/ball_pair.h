#pragma once

#include "motion/ball/ball_contacts.h"

namespace irranim::detail {

/// A ball as impulses between balls see it.
struct Sphere {
    Sphere() = default;
    Sphere(const BallSettings& settings, const Vec3& place, const Vec3& velocity, const Vec3& radiansPerSecond)
        : motion{velocity, radiansPerSecond * double{settings.radius}}, inverseMass(1.0 / settings.mass),
          position(place), radius(settings.radius), restitution(settings.restitution), friction(settings.friction) {}

    BallVelocity motion;
    double inverseMass = 0; ///< 0 for the world.
    Vec3 position;
    double radius = 0;
    double restitution = 1;
    double friction = 0;
};

/// The impulses between two spheres that touch. `normal` points from `b` to `a`.
struct PairContact {
    [[nodiscard]] double parting(const Sphere& one, const Sphere& other) const {
        return dot(normal, one.motion.linear - other.motion.linear);
    }
    void push(Sphere& one, Sphere& other, double impulse) const {
        one.motion.linear += normal * (impulse * one.inverseMass);
        other.motion.linear -= normal * (impulse * other.inverseMass);
    }
    void rub(Sphere& one, Sphere& other, const Vec3& impulse) const {
        const Vec3 twist = cross(normal, impulse) * spinPerImpulse;
        one.motion.linear += impulse * one.inverseMass;
        one.motion.spin -= twist * one.inverseMass;
        other.motion.linear -= impulse * other.inverseMass;
        other.motion.spin -= twist * other.inverseMass;
    }
    /// Changes the load towards the one with which they part at no less than `least`. Returns the change.
    double relaxLoad(Sphere& one, Sphere& other, double least) {
        const double change = std::max((least - parting(one, other)) * mass, -load);
        load += change;
        push(one, other, change);
        return change;
    }
    /// Changes the grip to the one that best stops their slip.
    void relaxGrip(Sphere& one, Sphere& other) {
        const Vec3 slip = slipOf({one.motion.linear, one.motion.spin + other.motion.spin}, normal, other.motion.linear);
        const Vec3 total = limitLength(grip - slip * (mass / (1 + spinPerImpulse)), friction * load);
        rub(one, other, total - grip);
        grip = total;
    }

    std::uint32_t a = 0, b = 0;
    Vec3 normal;
    double mass = 0; ///< Reduced.
    double friction = 0;
    double load = 0;
    Vec3 grip{};
};

/// Of two balls, the lesser friction counts, as does the lesser restitution.
inline PairContact contactBetween(const std::vector<Sphere>& spheres, std::uint32_t a, std::uint32_t b,
                                  const Vec3& normal) {
    return {a, b, normal, 1 / (spheres[a].inverseMass + spheres[b].inverseMass),
            std::min(spheres[a].friction, spheres[b].friction)};
}

/// A meeting of a ball with another, or with a part of the world, that is worth an event.
struct Knock {
    std::uint32_t a = 0, b = 0; ///< `b` counts only without a part.
    Collision collision;        ///< As `a` has it.
};

/// Passes a blow on among spheres that touch, by generalized reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun,
/// 2012): in each round, the contacts that close bounce all at once. So a row hands it to its last, and two that are
/// hit alike leave alike. False if it has not come to an end, so that the contacts are lasting ones.
bool passBlowOn(std::vector<Sphere>& spheres, std::vector<PairContact>& contacts, std::vector<Knock>& knocks);

/// When two spheres, of which one goes along this path as seen from the other, first touch while they close.
std::optional<double> timeOfImpact(const Trajectory& relative, double radii, double slack, double limit);

} // namespace irranim::detail
