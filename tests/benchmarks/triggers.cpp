// What triggers cost when nothing is near them, and what they add to movers.

#include "ours.h"

namespace irranim::bench {
namespace {

TriggerSettings coinIn(CollisionWorld* world) {
    TriggerSettings coin(metre);
    coin.world = world;
    coin.radius = metre / 2;
    return coin;
}

void idleNodes(benchmark::State& state, bool asTriggers) {
    constexpr std::size_t count = 10'000;
    Engine engine;
    const auto nodes = engine.addNodes(gridPlaces(count, 4 * metre, metre));
    engine.keepBareCopy();
    CollisionWorld* world = addCollisionWorld(engine.scene);
    for (irr::scene::ISceneNode* node : nodes) {
        asTriggers ? void(attach(node, coinIn(world))) : void(attach(node, WaypointSettings(metre)));
    }
    engine.animate();
    engine.animate();
    timeFrames(state, count, &engine, [&](int /*frame*/) { engine.animate(); });
}

/// Each of 1,000 balls bounces in and out of a trigger of its own, if there are any.
void ballsAmongTriggers(benchmark::State& state, bool withTriggers) {
    constexpr std::size_t count = 1000;
    Engine engine;
    const auto balls = engine.addNodes(gridPlaces(count, 4 * metre, 3 * metre));
    const auto coins = engine.addNodes(gridPlaces(count, 4 * metre, metre));
    engine.keepBareCopy();
    BounceSettings ball(metre);
    ball.world = addCollisionWorld(engine.scene);
    ball.world->addPlane({vector3df(0, 1, 0), 0.0F});
    ball.restitution = 1;
    for (std::size_t i = 0; i < count; ++i) {
        attach(balls[i], ball);
        if (withTriggers) {
            attach(coins[i], coinIn(ball.world));
        }
    }
    timeFrames(state, count, &engine, [&](int /*frame*/) { engine.animate(); });
}

const bool enteredTriggers = [] {
    using State = benchmark::State;
    const std::string idle = "10,000 triggers with nothing near/";
    addCase(idle + "irranim", [](State& state) { idleNodes(state, true); });
    addCase(idle + "ours as idle walkers", [](State& state) { idleNodes(state, false); });
    const std::string balls = "1,000 balls that bounce through triggers/";
    addCase(balls + "irranim", [](State& state) { ballsAmongTriggers(state, true); });
    addCase(balls + "ours without triggers", [](State& state) { ballsAmongTriggers(state, false); });
    return true;
}();

} // namespace
} // namespace irranim::bench
