// The animators that physics engines have no match for, beside what an Irrlicht user would use instead.

#include "ours.h"
#include "support/dice.h"

#include <filesystem>

namespace irranim::bench {
namespace {

using irr::scene::ISceneNode;
using Nodes = std::vector<ISceneNode*>;

/// Under a parent, it trusts that the parent is not stretched.
template <bool parented> class HandWrittenLookAt final : public irr::scene::ISceneNodeAnimator {
public:
    explicit HandWrittenLookAt(ISceneNode* target) : target_(target) {}
    void animateNode(ISceneNode* node, irr::u32 /*timeMs*/) override {
        vector3df direction = target_->getAbsolutePosition() - node->getAbsolutePosition();
        if constexpr (parented) {
            node->getParent()->getAbsoluteTransformation().inverseRotateVect(direction);
        }
        node->setRotation(direction.getHorizontalAngle());
    }
    ISceneNodeAnimator* createClone(ISceneNode* /*node*/, irr::scene::ISceneManager* /*scene*/) override {
        return nullptr;
    }

private:
    ISceneNode* target_;
};

void add(ISceneNode* node, irr::scene::ISceneNodeAnimator* animator) {
    node->addAnimator(animator);
    animator->drop();
}

enum class Parents { None, Shared, OneEach };

/// Nodes spread over a square of 100 metres, and a target that circles above them.
struct Crowd {
    explicit Crowd(std::size_t count, Parents parents = Parents::None) {
        install(engine.device);
        add(target, engine.scene->createFlyCircleAnimator({0, 300, 0}, 1000));
        ISceneNode* parent = nullptr;
        nodes.reserve(count);
        while (nodes.size() < count) {
            if (parents == Parents::OneEach || (parents == Parents::Shared && !parent)) {
                parent = engine.scene->addEmptySceneNode();
                parent->setRotation({0, 30, 0});
            }
            nodes.push_back(engine.scene->addEmptySceneNode(parent));
            nodes.back()->setPosition(dice.inCube(1600) * vector3df(1, 0, 1));
        }
    }

    /// Eight points within ten metres, so that a leg takes about three seconds at the speed below.
    std::vector<Waypoint> routeFor(const ISceneNode* node) {
        std::vector<Waypoint> route;
        route.reserve(8);
        for (int i = 0; i < 8; ++i) {
            route.emplace_back(node->getPosition() + dice.inCube(320) * vector3df(1, 0, 1));
        }
        return route;
    }
    WaypointSettings patrolFor(const ISceneNode* node) {
        WaypointSettings settings(metre);
        settings.waypoints = routeFor(node);
        settings.repeat = Repeat::Loop;
        settings.speed = 135; // The follow-spline's mean.
        return settings;
    }

    Engine engine;
    test::Dice dice{25};
    ISceneNode* target = engine.scene->addEmptySceneNode();
    Nodes nodes;
    CollisionWorld* world = nullptr; ///< Made by the first that needs one.
};

using Equip = std::function<void(Crowd&, ISceneNode*)>;

/// Checks how fast the nodes move and how far from the target they aim, in the last frame.
void addCrowd(const std::string& name, std::size_t count, const Equip& equip, Parents parents = Parents::None) {
    addCase(name, [=](benchmark::State& state) {
        Crowd crowd(count, parents);
        crowd.engine.keepBareCopy();
        for (ISceneNode* node : crowd.nodes) {
            equip(crowd, node);
        }
        std::vector<vector3df> before;
        timeFrames(
            state, count, &crowd.engine, [&](int /*frame*/) { crowd.engine.animate(); },
            [&](int frame) {
                for (std::size_t i = 0; i < count && frame == frameCount - 4; ++i) {
                    before.push_back(crowd.nodes[i]->getPosition());
                }
            });
        double speed = 0;
        double miss = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const ISceneNode& node = *crowd.nodes[i];
            vector3df forward(0, 0, 1);
            node.getAbsoluteTransformation().rotateVect(forward);
            speed += (node.getPosition() - before[i]).getLength() / 0.05;
            miss += (forward - (crowd.target->getPosition() - node.getAbsolutePosition()).normalize()).getLength() *
                    irr::core::RADTODEG;
        }
        const bool aims = name.find("look-at") != std::string::npos;
        state.counters[aims ? "check degrees off" : "check mean speed"] =
            (aims ? miss : speed) / static_cast<double>(count);
    });
}

Equip lookAt(float turnRate) {
    return [turnRate](Crowd& crowd, ISceneNode* node) {
        LookAtSettings settings;
        settings.target = crowd.target;
        settings.turnRate = turnRate;
        attach(node, settings);
    };
}

Equip walker(const std::function<void(Crowd&, WaypointSettings&)>& change = {}) {
    return [change](Crowd& crowd, ISceneNode* node) {
        WaypointSettings settings = crowd.patrolFor(node);
        if (change) {
            change(crowd, settings);
        }
        attach(node, settings);
    };
}

template <bool parented> void handWrittenLookAt(Crowd& crowd, ISceneNode* node) {
    add(node, new HandWrittenLookAt<parented>(crowd.target));
}

void followSpline(Crowd& crowd, ISceneNode* node) {
    irr::core::array<vector3df> points;
    for (const Waypoint& waypoint : crowd.routeFor(node)) {
        points.push_back(waypoint.position);
    }
    add(node, crowd.engine.scene->createFollowSplineAnimator(1000, points, 1.0F / 3));
}

void restingBall(Crowd& crowd, ISceneNode* node) {
    BounceSettings settings(metre);
    if (!crowd.world) {
        crowd.world = addCollisionWorld(crowd.engine.scene);
        crowd.world->addPlane({vector3df(0, 1, 0), settings.radius});
    }
    settings.world = crowd.world;
    attach(node, settings);
}

CollisionWorld* terrainOf(Crowd& crowd) {
    if (!crowd.world) {
        Level level(LevelName::Terrain);
        const vector3df centre = level.bounds.getCenter() * vector3df(1, 0, 1);
        for (Triangle& triangle : level.triangles) {
            triangle = {triangle.pointA - centre, triangle.pointB - centre, triangle.pointC - centre};
        }
        level.triangles.resize(level.triangles.size() - 12);
        crowd.world = addWorld(crowd.engine, level);
    }
    return crowd.world;
}

void followCameras(benchmark::State& state) {
    constexpr std::size_t count = 200;
    const Level level(LevelName::Castle);
    Engine engine;
    FollowCameraSettings settings(metre);
    settings.world = addWorld(engine, level);
    std::vector<std::pair<irr::scene::ICameraSceneNode*, ISceneNode*>> pairs;
    for (const vector3df& place : level.freePlaces(count, 40)) {
        pairs.emplace_back(engine.scene->addCameraSceneNode(), engine.scene->addEmptySceneNode());
        add(pairs.back().second, engine.scene->createFlyCircleAnimator(place, 30));
    }
    engine.keepBareCopy();
    for (const auto& [camera, target] : pairs) {
        settings.target = target;
        attach(camera, settings);
    }
    timeFrames(state, count, &engine, [&](int /*frame*/) { engine.animate(); });
    state.counters["check hidden targets"] =
        static_cast<double>(std::count_if(pairs.begin(), pairs.end(), [&](const auto& pair) {
            return settings.world->castRay(pair.first->getPosition(), pair.second->getPosition()).has_value();
        }));
}

void addSceneCases(const std::string& size, std::size_t count, const std::string& contestant, const Equip& equip) {
    for (const std::string action : {"Saving", "Loading", "Cloning"}) {
        addCase(std::string(action).append(" ").append(size).append(" walkers/").append(contestant),
                [=](benchmark::State& state) {
                    Crowd crowd(count);
                    for (ISceneNode* node : crowd.nodes) {
                        equip(crowd, node);
                    }
                    crowd.engine.animate();
                    irr::scene::ISceneManager* scene = crowd.engine.scene;
                    const std::string file = (std::filesystem::current_path() / "benchmark.irr").string();
                    double seconds = secondsFor([&] {
                        action == "Cloning" ? static_cast<void>(scene = scene->createNewSceneManager(true))
                                            : static_cast<void>(scene->saveScene(file.c_str()));
                    });
                    if (action == "Loading") {
                        scene->clear();
                        seconds = secondsFor([&] { scene->loadScene(file.c_str()); });
                    }
                    std::filesystem::remove(file);
                    state.SetIterationTime(seconds / static_cast<double>(count));
                    state.counters["check nodes"] = scene->getRootSceneNode()->getChildren().size() - 1;
                });
    }
}

const bool enteredCrowds = [] {
    const std::vector<std::pair<std::string, std::size_t>> sizes{
        {"10,000", 10'000}, {"10", 10}, {"1,000", 1000}, {"100,000", 100'000}};
    for (const auto& [size, count] : sizes) {
        addCrowd(size + " look-ats/irranim", count, lookAt(0));
        addCrowd(size + " look-ats/hand-written", count, handWrittenLookAt<false>);
        addCrowd(size + " walkers/irranim", count, walker());
        addCrowd(size + " walkers/Irrlicht", count, followSpline);
    }
    constexpr std::size_t count = 10'000;
    addCrowd("10,000 look-ats at 90 degrees a second/irranim", count, lookAt(90));
    for (const auto& [where, parents] : {std::pair<std::string, Parents>("under a turned parent", Parents::Shared),
                                         std::pair<std::string, Parents>("under a parent each", Parents::OneEach)}) {
        addCrowd("10,000 look-ats " + where + "/irranim", count, lookAt(0), parents);
        addCrowd("10,000 look-ats " + where + "/hand-written", count, handWrittenLookAt<true>, parents);
        addCrowd("10,000 walkers " + where + "/irranim", count, walker(), parents);
    }
    addCrowd("10,000 walkers on smooth routes/irranim", count,
             walker([](Crowd&, WaypointSettings& s) { s.corners = Corners::Smooth; }));
    addCrowd("10,000 walkers with rounded corners/irranim", count,
             walker([](Crowd&, WaypointSettings& s) { s.corners = Corners::Rounded; }));
    addCrowd("10,000 idle walkers/irranim", count, walker([](Crowd&, WaypointSettings& s) { s.waypoints.clear(); }));
    addCrowd("10,000 waiting walkers/irranim", count, walker([](Crowd&, WaypointSettings& s) {
                 s.waypoints[0].wait = 60;
                 s.speed = 1e6F;
             }));
    addCrowd("10,000 resting balls/irranim", count, restingBall);
    addCrowd("1,000 walkers on terrain/irranim", 1000,
             walker([](Crowd& crowd, WaypointSettings& s) { s.world = terrainOf(crowd); }));
    addCrowd("1,000 walkers chasing/irranim", 1000,
             walker([](Crowd& crowd, WaypointSettings& s) { s.chase = crowd.target; }));
    addCase("200 follow cameras/irranim", followCameras);
    addSceneCases("1,000", 1000, "irranim", walker());
    addSceneCases("10,000", 10'000, "irranim", walker());
    addSceneCases("10,000", 10'000, "Irrlicht", followSpline);
    return true;
}();

} // namespace
} // namespace irranim::bench
