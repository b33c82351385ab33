// What a world's colliders cost as they grow in number: moving, standing, coming and going.

#include "ours.h"
#include "support/dice.h"

namespace irranim::bench {
namespace {

using irr::scene::ISceneNode;

/// Crates of a metre, 4 m apart on a floor, and a ball that bounces among them.
struct Depot {
    explicit Depot(std::size_t count) {
        install(engine.device);
        for (const vector3df& place : gridPlaces(count, 4 * metre, metre / 2)) {
            crates.push_back(addCrate(place));
        }
    }
    Depot(const Depot&) = delete;
    Depot& operator=(const Depot&) = delete;
    ~Depot() { cube->drop(); }

    [[nodiscard]] ISceneNode* addCrate(const vector3df& place) const {
        return engine.scene->addMeshSceneNode(cube, nullptr, -1, place);
    }
    void addWorld(bool withCrates) {
        world = addCollisionWorld(engine.scene);
        world->addPlane({vector3df(0, 1, 0), 0.0F});
        for (std::size_t i = 0; withCrates && i < crates.size(); ++i) {
            world->addNode(crates[i]);
        }
        addBall(engine.addNodes({{0, 3 * metre, 0}})[0]);
    }
    void addBall(ISceneNode* node) const {
        BounceSettings ball(metre);
        ball.world = world;
        ball.radius = ballRadius;
        attach(node, ball);
    }
    /// Whether a ray from above finds the crate where it is.
    [[nodiscard]] bool finds(const ISceneNode* crate) const {
        const auto hit = world->castRay(crate->getPosition() + vector3df(0, metre, 0), crate->getPosition());
        return hit && hit->node == crate;
    }
    void checkCrates(benchmark::State& state) const {
        state.counters["check missed"] = static_cast<double>(
            std::count_if(crates.begin(), crates.end(), [&](const ISceneNode* crate) { return !finds(crate); }));
    }

    Engine engine;
    irr::scene::IMesh* cube = engine.scene->getGeometryCreator()->createCubeMesh(vector3df(metre));
    std::vector<ISceneNode*> crates;
    CollisionWorld* world = nullptr;
};

/// The game moves each along a circle of its own.
void movingCrates(benchmark::State& state, std::size_t count) {
    Depot depot(count);
    depot.engine.keepBareCopy();
    depot.addWorld(true);
    timeFrames(
        state, count, &depot.engine, [&](int /*frame*/) { depot.engine.animate(); },
        [&](int frame) {
            for (std::size_t i = 0; i < count && frame + 1 < frameCount; ++i) {
                const vector3df heading(0, static_cast<float>(37 * i + 2 * static_cast<std::size_t>(frame)), 0);
                ISceneNode& crate = *depot.crates[i];
                crate.setPosition(crate.getPosition() + heading.rotationToDirection() * (1.2F * metre / 60));
            }
        });
    depot.checkCrates(state);
}

/// The whole frame is timed, with the engine's own pass.
void stillNodes(benchmark::State& state, std::size_t count, bool withWorld, bool withChurn) {
    Depot depot(count);
    if (withWorld) {
        depot.addWorld(true);
    }
    ISceneNode* spare = depot.addCrate({0, 0, 4 * metre});
    timeFrames(state, count, nullptr, [&](int /*frame*/) {
        const auto added = withWorld && withChurn ? depot.world->addNode(spare) : std::nullopt;
        depot.engine.animate();
        if (added) {
            depot.world->removeCollider(*added);
        }
    });
    if (withWorld) {
        depot.checkCrates(state);
    }
}

/// Each is added and cast at, and at the end each is removed.
void streamedColliders(benchmark::State& state, std::size_t count) {
    Depot depot(count);
    depot.addWorld(false);
    depot.world->removeCollider(depot.world->addNode(depot.crates[0]).value()); // What happens once is not timed.
    std::vector<ColliderId> ids;
    double missed = 0;
    const double seconds = secondsFor([&] {
        for (ISceneNode* crate : depot.crates) {
            ids.push_back(depot.world->addNode(crate).value());
            missed += depot.finds(crate) ? 0 : 1;
        }
        for (const ColliderId id : ids) {
            depot.world->removeCollider(id);
        }
    });
    state.SetIterationTime(seconds / static_cast<double>(count));
    state.counters["check missed"] = missed;
}

/// Each frame, this many colliders a kilometre away are switched off or on.
void restingBalls(benchmark::State& state, std::size_t changes) {
    constexpr std::size_t count = 5000;
    Depot depot(0);
    const auto balls = depot.engine.addNodes(gridPlaces(count, metre, ballRadius));
    for (const vector3df& place : gridPlaces(70, 4 * metre, metre / 2)) {
        depot.crates.push_back(depot.addCrate(place + vector3df(1000 * metre, 0, 0)));
    }
    depot.addWorld(true);
    std::for_each(balls.begin(), balls.end(), [&](ISceneNode* ball) { depot.addBall(ball); });
    timeFrames(state, count, nullptr, [&](int frame) {
        for (std::size_t i = 0; i < changes; ++i) {
            depot.world->setColliderEnabled(depot.world->findCollider(depot.crates[i]).value(), frame % 2 == 1);
        }
        depot.engine.animate();
    });
}

void castsAmongCrates(benchmark::State& state, bool withFarOne) {
    constexpr std::size_t count = 200'000;
    Depot depot(1000);
    depot.addWorld(true);
    if (withFarOne) {
        depot.world->addNode(depot.addCrate(vector3df(1e6F * metre)));
    }
    test::Dice dice(26);
    std::vector<vector3df> ways(count);
    std::generate(ways.begin(), ways.end(), [&] { return dice.direction() * (10 * metre); });
    double hits = 0;
    const double seconds = secondsFor([&] {
        for (std::size_t i = 0; i < count; ++i) {
            const vector3df from = depot.crates[i % depot.crates.size()]->getPosition() + vector3df(metre);
            hits += depot.world->castRay(from, from + ways[i]) ? 1 : 0;
        }
    });
    state.SetIterationTime(seconds / count);
    state.counters["check hits"] = hits / count;
}

const bool enteredColliders = [] {
    using State = benchmark::State;
    for (const auto& [size, number] : scales) {
        const std::size_t count = number;
        addCase(size + " moving crates/irranim", [=](State& state) { movingCrates(state, count); });
        addCase(size + " streamed colliders/irranim", [=](State& state) { streamedColliders(state, count); });
        for (const bool churn : {false, true}) {
            const std::string work = size + (churn ? " still nodes, one added and removed a frame" : " still nodes");
            addCase(work + "/irranim", [=](State& state) { stillNodes(state, count, true, churn); });
            addCase(work + "/the engine alone", [=](State& state) { stillNodes(state, count, false, churn); });
        }
    }
    const std::string balls = "5,000 resting balls, 70 colliders changing far away/";
    addCase(balls + "irranim", [](State& state) { restingBalls(state, 70); });
    addCase(balls + "ours with none", [](State& state) { restingBalls(state, 0); });
    const std::string rays = "Ray casts among 1,000 crates, one 1,000 km away/";
    addCase(rays + "irranim", [](State& state) { castsAmongCrates(state, true); });
    addCase(rays + "ours without it", [](State& state) { castsAmongCrates(state, false); });
    return true;
}();

} // namespace
} // namespace irranim::bench
