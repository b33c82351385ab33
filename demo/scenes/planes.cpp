#include "scene.h"

#include <array>
#include <cmath>
#include <optional>

namespace demo {
namespace {

constexpr float sphereRadius = 0.5F;
constexpr float planeZ = 5;

enum class Detection { Swept, Distance, SignChange };

/// An animator of your own needs only these two functions. This one looks for contact once a frame, as
/// textbooks do, which is why it goes wrong at speed.
class TextbookBounce final : public irr::scene::ISceneNodeAnimator {
public:
    TextbookBounce(Detection detection, float velocity) : detection_(detection), velocity_(velocity) {}

    void animateNode(ISceneNode* node, irr::u32 timeMs) override {
        const auto elapsedMs = static_cast<irr::s32>(timeMs - lastMs_.value_or(timeMs));
        lastMs_ = timeMs;
        const float before = node->getPosition().Z;
        const float after = before + velocity_ * static_cast<float>(std::max(elapsedMs, 0)) / 1000;
        node->setPosition({0, 0, after});

        const float plane = std::copysign(planeZ, velocity_);
        const bool touches = detection_ == Detection::Distance ? std::abs(after - plane) <= sphereRadius
                                                               : (before < plane) != (after < plane);
        if (touches) {
            velocity_ = -velocity_;
        }
    }

    ISceneNodeAnimator* createClone(ISceneNode* /*node*/, irr::scene::ISceneManager* /*scene*/) override {
        return new TextbookBounce(detection_, velocity_);
    }

private:
    Detection detection_;
    float velocity_; ///< Along Z.
    std::optional<irr::u32> lastMs_;
};

void buildPlanes(const Kit& kit) {
    kit.addGround(-2.05F);
    kit.addCamera("camera", {11.5F, 2.6F, -2.2F}, {0, -0.4F, -0.3F});
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    for (const float z : {-planeZ, planeZ}) {
        kit.addProp(z < 0 ? "red_panel" : "green_panel", {0, 0, z});
        world->addQuad({-2, -2, z}, {2, -2, z}, {2, 2, z}, {-2, 2, z});
    }
    for (const vector3df& corner : {vector3df(-2, -2, 0), {2, -2, 0}, {2, 2, 0}, {-2, 2, 0}}) {
        kit.addProp("rod", corner);
    }
    kit.addProp("ball", {}, sphereRadius);
}

class PlanesControls final : public Controls {
public:
    explicit PlanesControls(const Kit& sceneKit) : Controls(sceneKit) {
        if (const auto* reloaded = irranim::find<irranim::BounceAnimator>(sphere_)) {
            speed_ = reloaded->getVelocity().getLength();
        } else {
            launch();
        }
    }

    void onKey(irr::EKEY_CODE key) override {
        if (key == irr::KEY_KEY_M) {
            detection_ = static_cast<Detection>((static_cast<int>(detection_) + 1) % 3);
        } else if (key == irr::KEY_UP || key == irr::KEY_DOWN) {
            speed_ = std::clamp(speed_ * (key == irr::KEY_UP ? 2 : 0.5F), 0.625F, 640.0F);
        } else {
            return;
        }
        escapes_ = 0;
        deepest_ = 0;
        launch();
    }

    void update(float /*seconds*/) override {
        const float past = std::abs(sphere_->getPosition().Z) + sphereRadius - planeZ;
        if (detection_ == Detection::Distance && past > 2 * sphereRadius) {
            ++escapes_;
            launch();
        } else {
            deepest_ = std::max(deepest_, past);
        }
    }

    [[nodiscard]] std::string status() const override {
        constexpr std::array<const char*, 3> names{"Swept", "Distance", "Sign change"};
        return std::string(names[static_cast<std::size_t>(detection_)]) + " test at " + fixed(speed_) +
               " units/s: sank in by " + fixed(deepest_, 2) + ", slipped through " + std::to_string(escapes_) +
               " times";
    }

private:
    void launch() {
        sphere_->removeAnimators();
        sphere_->setPosition({});
        if (detection_ != Detection::Swept) {
            auto* textbook = new TextbookBounce(detection_, speed_);
            sphere_->addAnimator(textbook);
            textbook->drop();
            return;
        }
        irranim::BounceSettings bounce;
        bounce.world = kit.world();
        bounce.radius = sphereRadius;
        bounce.restitution = 1;
        bounce.gravity = {};
        bounce.initialVelocity = {0, 0, speed_};
        irranim::attach(sphere_, bounce);
    }

    ISceneNode* sphere_ = kit.node("ball");
    Detection detection_ = Detection::Swept;
    float speed_ = 5;
    float deepest_ = 0;
    int escapes_ = 0;
};

} // namespace

Scene planesScene() {
    return {"planes", "A sphere between two planes, with three ways to find the contact",
            "M: swept, distance or sign-change test    Up, Down: speed", buildPlanes, makeControls<PlanesControls>};
}

} // namespace demo
