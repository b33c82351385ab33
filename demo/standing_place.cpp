#include "standing_place.h"

#include <cmath>

namespace demo {
namespace {

constexpr int compassPoints = 16;

vector3df compass(int point) {
    return vector3df(0, 360.0F * static_cast<float>(point) / compassPoints, 0).rotationToDirection();
}

/// The directions in which one can go two metres and still have ground underfoot; 0 without headroom.
int waysOut(irranim::CollisionWorld& world, const vector3df& feet, float metre) {
    const vector3df waist = feet + vector3df(0, 0.8F * metre, 0);
    if (world.castRay(feet + vector3df(0, 0.01F * metre, 0), waist) ||
        world.castSphere(waist, waist + vector3df(0, 0.8F * metre, 0), 0.3F * metre)) {
        return 0;
    }
    int count = 0;
    for (int point = 0; point < compassPoints; ++point) {
        const vector3df away = waist + compass(point) * (2 * metre);
        count += !world.castSphere(waist, away, 0.3F * metre) && world.castRay(away, away - vector3df(0, 2 * metre, 0))
                     ? 1
                     : 0;
    }
    return count;
}

} // namespace

float guessScale(const irr::core::aabbox3df& bounds) {
    const float width = std::max(bounds.getExtent().X, bounds.getExtent().Z);
    return width >= 6 && width <= 150 ? 1 : width / (width < 6 ? 20.0F : 80.0F);
}

std::optional<vector3df> findStandingPlace(irranim::CollisionWorld& world, float unitsPerMetre) {
    const irr::core::aabbox3df bounds = world.getColliderBounds().value_or(irr::core::aabbox3df());
    const vector3df size = bounds.getExtent();
    std::optional<vector3df> best;
    float bestScore = -HUGE_VALF;
    constexpr int side = 24;
    for (int cell = 0; cell < side * side; ++cell) {
        const int row = cell / side;
        const vector3df offset((static_cast<float>(cell % side) + 0.5F) / side - 0.5F, 0,
                               (static_cast<float>(row) + 0.5F) / side - 0.5F);
        vector3df from = bounds.getCenter() + offset * size;
        from.Y = bounds.MaxEdge.Y + unitsPerMetre;
        const vector3df bottom(from.X, bounds.MinEdge.Y - unitsPerMetre, from.Z);
        for (int storey = 0; storey < 32; ++storey) {
            const auto floor = world.castRay(from, bottom);
            if (!floor) {
                break;
            }
            from.Y = floor->point.Y - 0.5F * unitsPerMetre; // Past the underside of a slab.
            const int ways = floor->normal.Y > 0.8F ? waysOut(world, floor->point, unitsPerMetre) : 0;
            const float score = static_cast<float>(ways) - 6 * offset.getLength() -
                                8 * (floor->point.Y - bottom.Y) / (size.Y + 2 * unitsPerMetre);
            if (ways > 0 && score > bestScore) {
                best = floor->point;
                bestScore = score;
            }
        }
    }
    return best;
}

vector3df longestView(irranim::CollisionWorld& world, const vector3df& eye, float unitsPerMetre) {
    vector3df best = compass(0);
    float furthest = 0;
    for (int point = 0; point < compassPoints; ++point) {
        // A view out of the level shows nothing, so it does not count.
        const auto wall = world.castRay(eye, eye + compass(point) * (200 * unitsPerMetre));
        if (wall && wall->fraction > furthest) {
            furthest = wall->fraction;
            best = compass(point);
        }
    }
    return best;
}

} // namespace demo
