// irranim::navigation, through walkers on scene nodes.

#include "journeys.h"

#include <irranim/navigation.h>

namespace irranim::bench::journeys {
namespace {

class OurNavigator final : public Navigator {
public:
    explicit OurNavigator(const std::vector<Triangle>& level) {
        engine = &engine_;
        installNavigation(engine_.device);
        settings_.world = world_ = addCollisionWorld(engine_.scene);
        settings_.radius = radius;
        settings_.height = height;
        settings_.stepHeight = step;
        settings_.maxSlope = maxSlope;
        settings_.speed = speed;
        world_->addTriangles(level);
        // The world builds its tree at the first cast, and a game has that with or without paths.
        benchmark::DoNotOptimize(world_->castRay(level[0].pointA + vector3df(0, 1, 0), level[0].pointA));
    }

    void bake() override { prepareNavigation(settings_); }
    Way findPath(const vector3df& from, const vector3df& to) override {
        Path path = irranim::findPath(settings_, from, to);
        return {std::move(path.points), path.complete};
    }

    void addCrowd(const std::vector<vector3df>& places) override {
        nodes_ = engine_.addNodes(places);
        engine_.keepBareCopy();
        for (irr::scene::ISceneNode* node : nodes_) {
            walkers_.push_back(attach(node, settings_));
        }
    }
    void send(std::size_t agent, const vector3df& goal) override { walkers_[agent]->goTo(goal); }
    void advance() override { engine_.animate(); }
    [[nodiscard]] vector3df position(std::size_t agent) const override { return nodes_[agent]->getPosition(); }

    /// Walkers search as they walk. So this times the orders and the frames that follow, less as many later frames.
    Searches gather(const std::vector<vector3df>& places, const std::vector<vector3df>& goals,
                    bool byChasing) override {
        irr::scene::ISceneNode* quarry = engine_.addNodes({places[0]})[0];
        addCrowd(places);
        const auto walk = [&] {
            for (int frame = 0; frame < 15; ++frame) {
                advance();
            }
        };
        for (WaypointAnimator* walker : walkers_) {
            byChasing ? walker->chase(quarry, settings_.stopDistance) : walker->goTo(places[0]);
        }
        walk();
        Searches searches;
        for (const vector3df& goal : goals) {
            searches.seconds += secondsFor([&] {
                quarry->setPosition(goal);
                for (std::size_t i = 0; i < walkers_.size() && !byChasing; ++i) {
                    send(i, goal);
                }
                walk();
            });
            for (const WaypointAnimator* walker : walkers_) {
                searches.length += walker->getDistanceLeft();
            }
            searches.seconds -= secondsFor(walk);
        }
        return searches;
    }

    double shut(const std::vector<Triangle>& door, const vector3df& from, const vector3df& to) override {
        irr::scene::ISceneNode* node = engine_.addNodes({from})[0];
        attach(node, settings_)->goTo(to);
        for (int frame = 0; frame < 30; ++frame) {
            advance();
        }
        double worst = 0;
        for (int frame = 0; frame < 180; ++frame) {
            worst = std::max(worst, secondsFor([&] {
                                 if (frame == 0) {
                                     world_->addTriangles(door);
                                 }
                                 advance();
                             }));
        }
        node->remove();
        return worst;
    }

private:
    Engine engine_;
    CollisionWorld* world_ = nullptr;
    WaypointSettings settings_;
    std::vector<irr::scene::ISceneNode*> nodes_;
    std::vector<WaypointAnimator*> walkers_;
};

const bool enteredNavigation = [] {
    const auto make = [](const std::vector<Triangle>& level) { return std::make_unique<OurNavigator>(level); };
    enterTraffic("irranim", make);
    enterSearches("irranim", make);
    return true;
}();

} // namespace
} // namespace irranim::bench::journeys
