#include "scene.h"

#include <cmath>
#include <random>

namespace demo {
namespace {

constexpr int walkerCount = 3000;
constexpr int ballCount = 2000;

vector3df around(float radius, float radians, float height = 0) {
    return {radius * std::cos(radians), height, radius * std::sin(radians)};
}

void buildSwarm(const Kit& kit) {
    kit.addGround(0, 1.7F);
    kit.addCamera("camera", {0, 17, -40}, {0, 0, -4});
    std::mt19937 random(1);
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };

    // Rings of walkers, in turn one way and the other.
    for (int i = 0; i < walkerCount; ++i) {
        const int ring = i % 12;
        const float start = between(0, 2 * irr::core::PI);
        const float radius = 14 + 1.5F * static_cast<float>(ring) + between(-0.3F, 0.3F);
        irranim::WaypointSettings walk;
        for (int corner = 1; corner <= 16; ++corner) {
            walk.waypoints.emplace_back(
                around(radius, start + static_cast<float>(ring % 2 == 0 ? corner : -corner) * irr::core::PI / 8));
        }
        walk.repeat = irranim::Repeat::Loop;
        walk.speed = between(1.5F, 2.5F);
        irranim::attach(kit.addProp("pawn", around(radius, start)), walk);
    }

    // Balls that lose nothing, in a ring of invisible walls.
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    world->addPlane({vector3df(), vector3df(0, 1, 0)});
    for (int side = 0; side < 12; ++side) {
        const vector3df outward = around(1, static_cast<float>(side) * irr::core::PI / 6);
        world->addPlane({outward * 12, outward});
    }
    for (int i = 0; i < ballCount; ++i) {
        irranim::BounceSettings ball;
        ball.world = world;
        ball.radius = 0.16F;
        ball.restitution = 1;
        ball.friction = 0;
        ball.initialVelocity = around(between(0, 5), between(0, 2 * irr::core::PI), between(4, 15));
        irranim::attach(kit.addProp("pellet", around(between(0, 3), between(0, 2 * irr::core::PI), 1), ball.radius),
                        ball);
    }
}

} // namespace

Scene swarmScene() {
    return {"swarm", "3,000 walkers and 2,000 balls: see the animation time below", "", buildSwarm};
}

} // namespace demo
