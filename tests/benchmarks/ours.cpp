// irranim on the work that physics engines also do.

#include "ours.h"

namespace irranim::bench {
namespace {

class OurBalls final : public Contestant::Balls {
public:
    OurBalls(const Level& level, const BallWork& work, const std::vector<vector3df>& places, bool withLift)
        : nodes_(engine_.addNodes(places)) {
        BounceSettings settings(metre);
        settings.world = addWorld(engine_, level);
        settings.radius = ballRadius;
        settings.restitution = work.restitution;
        settings.friction = work.friction;
        settings.hitsBalls = work.meet;
        if (withLift) {
            irr::scene::ISceneNode* lift = engine_.scene->addCubeSceneNode(1, nullptr, -1, places[0], {}, {96, 8, 96});
            WaypointSettings haul(metre);
            haul.waypoints = {places[0] + vector3df(0, 128, 0), places[0]};
            haul.repeat = Repeat::Loop;
            attach(lift, haul);
            settings.world->addNode(lift);
        }
        engine = &engine_;
        engine_.keepBareCopy();
        const auto velocities = throwVelocities(work);
        for (std::size_t i = 0; i < places.size(); ++i) {
            settings.initialVelocity = velocities[i];
            attach(nodes_[i], settings);
        }
    }
    void step() override { engine_.animate(); }
    [[nodiscard]] vector3df position(std::size_t ball) const override { return nodes_[ball]->getPosition(); }
    [[nodiscard]] vector3df velocity(std::size_t ball) const override {
        return find<BounceAnimator>(nodes_[ball])->getVelocity();
    }

private:
    Engine engine_;
    std::vector<irr::scene::ISceneNode*> nodes_;
};

class OurCharacters final : public Contestant::Characters {
public:
    OurCharacters(const Level& level, const std::vector<vector3df>& centres, bool withCapsules)
        : nodes_(engine_.addNodes(centres)) {
        CharacterSettings settings(metre);
        settings.world = addWorld(engine_, level);
        settings.radius = bodyRadius;
        settings.height = bodyHeight;
        settings.footOffset = bodyHeight / 2;
        settings.stepHeight = stepHeight;
        settings.speed = walkSpeed;
        settings.airAcceleration = 1e9F; // As the peers, whose level velocity is simply set.
        Capsule capsule;
        capsule.radius = bodyRadius;
        capsule.height = bodyHeight;
        capsule.footOffset = settings.footOffset;
        engine = &engine_;
        engine_.keepBareCopy();
        for (irr::scene::ISceneNode* node : nodes_) {
            animators_.push_back(attach(node, settings));
            if (withCapsules) {
                settings.world->addCapsule(node, capsule);
            }
        }
    }
    void step(const std::vector<vector3df>& headings, bool turned) override {
        for (std::size_t i = 0; i < animators_.size() && turned; ++i) {
            animators_[i]->setMoveDirection(headings[i]);
        }
        engine_.animate();
    }
    [[nodiscard]] vector3df centre(std::size_t character) const override { return nodes_[character]->getPosition(); }

private:
    Engine engine_;
    std::vector<irr::scene::ISceneNode*> nodes_;
    std::vector<CharacterAnimator*> animators_;
};

class OurWorld final : public Contestant::World {
public:
    explicit OurWorld(const Level& level) {
        static const Engine engine;
        world_ = addWorld(engine, level);
    }
    float cast(const vector3df& from, const vector3df& to, float radius) override {
        const auto hit = radius > 0 ? world_->castSphere(from, to, radius) : world_->castRay(from, to);
        return hit ? hit->fraction : 2;
    }

private:
    CollisionWorld* world_;
};

auto characters(bool withCapsules) {
    return [withCapsules](const Level& level, const std::vector<vector3df>& centres) {
        return std::make_unique<OurCharacters>(level, centres, withCapsules);
    };
}

Contestant ours(bool withLift) {
    return {"irranim",
            [withLift](const Level& level, const BallWork& work, const auto& places) {
                return std::make_unique<OurBalls>(level, work, places, withLift);
            },
            characters(false), [](const Level& level) { return std::make_unique<OurWorld>(level); }, characters(true)};
}

const bool entered = [] {
    enter(ours(false));
    enterMeetingBalls(ours(false));
    enterCrowds({"ours without capsules", {}, {}, {}, characters(false)}, false);
    enterBalls(ours(true), {"1,000 balls, restitution 1, a lift moving", LevelName::Castle, 1000, 1, 0});
    enterBalls(ours(false), {"10,000 balls", LevelName::Castle, 10'000, 1, 0});
    enterBalls(ours(false), {"100,000 balls", LevelName::Castle, 100'000, 1, 0});
    return true;
}();

} // namespace
} // namespace irranim::bench
