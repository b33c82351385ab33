#include "scene.h"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

// A nine-foot table along x, as media/source/models.py draws it.
constexpr float halfLength = 1.27F;
constexpr float halfWidth = 0.635F;
constexpr float clothHeight = 0.8F;
constexpr float holeRadius = 0.065F;
constexpr float poolBallRadius = 0.028575F;
constexpr std::size_t rackSize = 15;
constexpr float breakSpeed = 8;
constexpr float drawPerSpeed = 0.02F; ///< How far the cue is drawn back for each m/s.
const vector3df headSpot(-halfLength / 2, clothHeight + poolBallRadius, 0);

void addPoolBall(const Kit& kit, const std::string& colour, const char* name, const vector3df& place) {
    irranim::BounceSettings ball;
    ball.world = kit.world();
    ball.radius = poolBallRadius;
    ball.hitsBalls = true;
    ball.restitution = 0.95F; // This and the friction are between balls: the cloth and the cushions have their own.
    ball.friction = 0.05F;
    ball.rollingResistance = 0.02F;
    ISceneNode* node = kit.addProp(colour + "_ball", place, poolBallRadius);
    node->setName(name);
    irranim::attach(node, ball);
}

/// A triangle of balls that touch, with its apex on the foot spot.
void rackUp(const Kit& kit) {
    for (int row = 0, count = 0; row < 5; ++row) {
        for (int across = -row; across <= row; across += 2, ++count) {
            const vector3df offset(std::sqrt(3.0F) * static_cast<float>(row), 0, static_cast<float>(across));
            const char* colour = count % 4 == 0 || count % 4 == 3 ? "red" : "yellow";
            addPoolBall(kit, count == 4 ? "black" : colour, "object ball",
                        vector3df(halfLength / 2, headSpot.Y, 0) + offset * poolBallRadius);
        }
    }
}

/// On the head spot, or as near beyond it as there is room.
void spotCueBall(const Kit& kit) {
    const auto isBall = [](const irranim::Overlap& overlap) { return !overlap.collider; };
    for (vector3df place = headSpot;; place.X += poolBallRadius) {
        const auto overlaps = kit.world()->overlapSphere(place, poolBallRadius);
        if (std::none_of(overlaps.begin(), overlaps.end(), isBall)) {
            addPoolBall(kit, "white", "cue ball", place);
            return;
        }
    }
}

void addPoolTrigger(const Kit& kit, const char* name, const vector3df& place, const vector3df& size, float radius) {
    irranim::TriggerSettings zone;
    zone.world = kit.world();
    zone.size = size;
    zone.radius = radius;
    ISceneNode* node = kit.scene.addEmptySceneNode();
    node->setName(name);
    node->setPosition(place);
    irranim::attach(node, zone);
}

void buildPool(const Kit& kit) {
    kit.addGround(0, 0.3F);
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    ISceneNode* table = kit.addProp("pool_table", {0, clothHeight, 0});
    const float x = halfLength + 0.1F;
    const float z = halfWidth + 0.1F;
    world->addQuad({-x, clothHeight, -z}, {x, clothHeight, -z}, {x, clothHeight, z}, {-x, clothHeight, z},
                   {1, 0.3F, 0.2F});
    world->addNode(kit.addProp("cushions", {0, clothHeight, 0}), {1, 0.8F, 0.0F}); // Balls would climb rough ones.

    spotCueBall(kit);
    rackUp(kit);
    for (const float side : {-1.0F, 1.0F}) {
        for (const float end : {-1.0F, 0.0F, 1.0F}) {
            const vector3df hole(end * (halfLength + 0.02F), headSpot.Y,
                                 side * (halfWidth + (end == 0 ? 0.05F : 0.02F)));
            // A ball touches this when its centre is over the hole.
            addPoolTrigger(kit, "pocket", hole, {}, holeRadius - poolBallRadius);
        }
    }
    addPoolTrigger(kit, "floor", {}, {100, 0, 100}, 0); // For balls that jump the cushions.

    // The next shot is kept in these two nodes, and so is saved with the scene.
    ISceneNode* aim = kit.scene.addEmptySceneNode();
    aim->setName("aim");
    aim->setPosition(headSpot);
    aim->setRotation({0, 90, 0});
    kit.addProp("cue", {0, 0, -breakSpeed * drawPerSpeed}, 1, aim)->setRotation({6, 0, 0});

    irranim::FollowCameraSettings orbit;
    orbit.target = table;
    orbit.pivot = {0, -0.15F, 0};
    orbit.pitch = 55;
    orbit.minPitch = 10;
    orbit.distance = 2.5F;
    orbit.maxDistance = 6;
    irranim::attach(kit.addCamera("camera", {}, {}), orbit);
}

class PoolControls final : public Controls {
public:
    explicit PoolControls(const Kit& sceneKit) : Controls(sceneKit) {
        for (ISceneNode* pocket : irranim::findNodes<irranim::TriggerAnimator>(&kit.scene)) {
            irranim::find<irranim::TriggerAnimator>(pocket)->onEnter(
                [](const irranim::Crossing& crossing) { crossing.node->remove(); });
        }
    }

    void update(float seconds) override {
        const auto balls = irranim::findNodes<irranim::BounceAnimator>(&kit.scene);
        aim_->setVisible(std::all_of(balls.begin(), balls.end(), [](ISceneNode* ball) {
            return irranim::find<irranim::BounceAnimator>(ball)->getVelocity().getLength() == 0;
        }));
        if (!isAiming()) {
            hasBegun_ = true;
            return;
        }
        if (ballsLeft() == 0) {
            if (cueBall()) {
                cueBall()->setPosition(headSpot);
            }
            rackUp(kit);
        }
        if (!cueBall()) {
            spotCueBall(kit);
        }
        aim_->setPosition(cueBall()->getPosition());
        if (!hasBegun_ && (idleSeconds_ += seconds) > 1.2F) {
            shoot();
        }
    }

    void onKey(irr::EKEY_CODE key) override {
        hasBegun_ = true;
        if (key == irr::KEY_SPACE && isAiming() && cueBall()) {
            shoot();
        } else if (key == irr::KEY_UP || key == irr::KEY_DOWN) {
            const float wanted = speed() + (key == irr::KEY_UP ? 0.5F : -0.5F);
            cue_->setPosition({0, 0, -std::clamp(wanted, 0.5F, 10.0F) * drawPerSpeed});
        } else if (key == irr::KEY_LEFT || key == irr::KEY_RIGHT) {
            aim_->setRotation(aim_->getRotation() + vector3df(0, key == irr::KEY_LEFT ? -0.5F : 0.5F, 0));
        } else if (key == irr::KEY_KEY_A || key == irr::KEY_KEY_D) {
            aim_->setRotation(aim_->getRotation() + vector3df(0, key == irr::KEY_KEY_A ? -10 : 10, 0));
        }
    }

    void onMouse(const irr::SEvent::SMouseInput& mouse) override {
        const irr::core::recti view = kit.device.getVideoDriver()->getViewPort();
        if (!mouse.isLeftPressed() || !view.isPointInside({mouse.X, mouse.Y})) {
            return;
        }
        const auto ray = kit.scene.getSceneCollisionManager()->getRayFromScreenCoordinates(
            irr::core::position2di(mouse.X, mouse.Y) - view.UpperLeftCorner);
        const irr::core::plane3df centres(headSpot, vector3df(0, 1, 0));
        if (vector3df point; centres.getIntersectionWithLimitedLine(ray.start, ray.end, point)) {
            aim_->setRotation({0, (point - aim_->getPosition()).getHorizontalAngle().Y, 0});
            hasBegun_ = true;
        }
    }

    void draw() const override {
        if (isAiming() && cueBall()) {
            irranim::BounceSettings shot = irranim::find<irranim::BounceAnimator>(cueBall())->getSettings();
            shot.initialVelocity = shotVelocity();
            irranim::drawPath(&kit.scene, irranim::predict(shot, cueBall()->getPosition(), 3));
        }
    }

    [[nodiscard]] std::string status() const override {
        return std::to_string(rackSize - ballsLeft()) + " potted    Power " + fixed(speed()) + " m/s";
    }

private:
    [[nodiscard]] ISceneNode* cueBall() const { return kit.node("cue ball"); }
    [[nodiscard]] std::size_t ballsLeft() const { return kit.count("object ball"); }
    [[nodiscard]] bool isAiming() const { return aim_->isVisible(); }
    [[nodiscard]] float speed() const { return -cue_->getPosition().Z / drawPerSpeed; }
    [[nodiscard]] vector3df shotVelocity() const { return aim_->getRotation().rotationToDirection({0, 0, speed()}); }

    void shoot() {
        irranim::find<irranim::BounceAnimator>(cueBall())->setVelocity(shotVelocity());
        aim_->setVisible(false);
    }

    ISceneNode* aim_ = kit.node("aim");
    ISceneNode* cue_ = kit.node("cue");
    /// Until then it will break by itself. A reloaded game has begun if its cue has moved.
    bool hasBegun_ = aim_->getRotation().Y != 90 || !aim_->getPosition().equals(headSpot, 1e-4F);
    float idleSeconds_ = 0;
};

} // namespace

Scene poolScene() {
    return {"pool", "Balls that meet, pockets that are triggers, and the predicted line",
            "Click or drag: aim    A, D, Left, Right: turn the cue    Up, Down: power    Space: shoot    Right drag: "
            "orbit    Wheel: zoom",
            buildPool, makeControls<PoolControls>};
}

} // namespace demo
