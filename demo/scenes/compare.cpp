// Irrlicht's built-in animators beside ours, set up to agree at 60 frames a second.

#include "scene.h"

#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr float walkSpeed = 1.5F;
constexpr float lapSeconds = 3;
constexpr std::array<float, 4> unevenPoints{-3, -2.6F, -2.2F, 4};
const vector3df builtInStart(2.6F, 0, -3);
const vector3df ourStart(4.8F, 0, -3);

void add(ISceneNode* node, irr::scene::ISceneNodeAnimator* animator) {
    node->addAnimator(animator);
    animator->drop();
}

void buildCompare(const Kit& kit) {
    kit.addGround();
    kit.addCamera("camera", {-0.8F, 4.6F, -12}, {-0.8F, 0.9F, 0});
    irranim::CharacterSettings body;
    body.world = irranim::addCollisionWorld(&kit.scene);
    body.world->addPlane({vector3df(), vector3df(0, 1, 0)});
    body.speed = walkSpeed;
    body.forward = Kit::robotForward;
    body.clips = Kit::robotClips();

    kit.addRobot("built-in jump", {-6.4F, 0.01F, -2})->setRotation({0, 90, 0});
    kit.addRobot("our jump", {-4.2F, 0, -2})->setRotation({0, 90, 0});
    irranim::attach(kit.node("our jump"), body);

    irr::core::array<vector3df> points;
    irranim::WaypointSettings curve;
    for (const float z : unevenPoints) {
        points.push_back({-1.8F, 0.6F, z});
        curve.waypoints.emplace_back(0.4F, 0.6F, z);
        kit.addProp("marker", {-1.8F, 0, z}, 0.17F);
        kit.addProp("marker", {0.4F, 0, z}, 0.17F);
    }
    kit.addProp("drone")->setName("built-in spline");
    add(kit.node("built-in spline"),
        kit.scene.createFollowSplineAnimator(static_cast<irr::s32>(kit.device.getTimer()->getTime()), points, 1, 0.5F,
                                             true, true));
    curve.corners = irranim::Corners::Smooth;
    curve.repeat = irranim::Repeat::PingPong;
    curve.speed = (unevenPoints.back() - unevenPoints.front()) / lapSeconds;
    kit.addProp("drone", curve.waypoints[0].position)->setName("our spline");
    irranim::attach(kit.node("our spline"), curve);

    auto* stroller = kit.addRobot("built-in walk", builtInStart);
    stroller->setFrameLoop(70, 100);
    stroller->setRotation({0, 270, 0});
    irranim::attach(kit.addRobot("our walk", ourStart), body)->setMoveDirection({0, 0, 1});
}

/// The extremes of a node's height and speed.
struct Gauge {
    void read(const ISceneNode& node, float seconds) {
        const vector3df& place = node.getPosition();
        highest = std::max(highest, place.Y);
        if (seconds > 0 && ++readings > 2) {
            speed = (place - last).getLength() / seconds;
            fastest = std::max(fastest, speed);
        }
        last = place;
    }

    vector3df last;
    float highest = 0;
    float speed = 0;
    float fastest = 0;
    int readings = 0;
};

class CompareControls final : public Controls {
public:
    /// The engine does not save these two of its animators whole, so they are made here.
    explicit CompareControls(const Kit& sceneKit) : Controls(sceneKit) {
        auto* ground = static_cast<irr::scene::IMeshSceneNode*>(kit.node("ground"));
        irr::scene::ITriangleSelector* selector = kit.scene.createTriangleSelector(ground->getMesh(), ground);
        // Its gravity and jump speed are per frame.
        response_ = kit.scene.createCollisionResponseAnimator(selector, nodes_[0], {0.3F, 0.9F, 0.3F},
                                                              {0, -9.81F / 60, 0}, {0, -0.9F, 0});
        selector->drop();
        nodes_[0]->removeAnimators();
        add(nodes_[0], response_);

        // Its FPS animator moves only an active camera, so that walks in a scene of its own, with two keys held.
        const irr::core::position2di pointer = kit.device.getCursorControl()->getPosition();
        fpsCamera_ = fpsScene_->addCameraSceneNodeFPS(nullptr, 0, walkSpeed / 1000);
        fpsCamera_->setTarget({-1000, 0, 1000});
        fpsScene_->getRootSceneNode()->OnAnimate(kit.device.getTimer()->getTime());
        kit.device.getCursorControl()->setPosition(pointer);
        for (const irr::EKEY_CODE key : {irr::KEY_UP, irr::KEY_RIGHT}) {
            irr::SEvent event{};
            event.EventType = irr::EET_KEY_INPUT_EVENT;
            event.KeyInput.Key = key;
            event.KeyInput.PressedDown = true;
            fpsScene_->postEventFromUser(event);
        }
    }
    ~CompareControls() override { fpsScene_->drop(); }

    void update(float seconds) override {
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            gauges_[i].read(*nodes_[i], lastSeconds_);
        }
        lastSeconds_ = seconds;
        if ((untilLap_ -= seconds) <= 0) {
            startLap();
        }
        fpsScene_->getRootSceneNode()->OnAnimate(kit.device.getTimer()->getTime());
        nodes_[4]->setPosition(builtInStart + fpsCamera_->getPosition());
    }

    [[nodiscard]] std::vector<Label> labels() const override {
        std::vector<Label> all{{"A jump of 1 m", {-5.3F, 3.4F, -2}},
                               {"Uneven points", {-0.7F, 3.4F, -2}},
                               {"Two keys, 1.5 m/s", {3.7F, 3.4F, -2}}};
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            const std::string figure =
                i < 2 ? fixed(gauges_[i].highest, 2) + " m"
                      : (i < 4 ? "up to " + fixed(gauges_[i].fastest) : fixed(gauges_[i].speed)) + " m/s";
            all.push_back({(i % 2 == 0 ? "Irrlicht\n" : "irranim\n") + figure, {nodes_[i]->getPosition().X, 0, -3.7F}});
        }
        return all;
    }

private:
    void startLap() {
        untilLap_ = lapSeconds;
        gauges_ = {};
        response_->jump(std::sqrt(2 * 9.81F) / 60);
        irranim::find<irranim::CharacterAnimator>(nodes_[1])->jump();
        fpsCamera_->setPosition({});
        fpsCamera_->updateAbsolutePosition();
        fpsCamera_->setTarget({-1000, 0, 1000});
        nodes_[5]->setPosition(ourStart);
    }

    std::array<ISceneNode*, 6> nodes_{kit.node("built-in jump"), kit.node("our jump"),      kit.node("built-in spline"),
                                      kit.node("our spline"),    kit.node("built-in walk"), kit.node("our walk")};
    std::array<Gauge, 6> gauges_;
    irr::scene::ISceneNodeAnimatorCollisionResponse* response_ = nullptr;
    irr::scene::ISceneManager* fpsScene_ = kit.scene.createNewSceneManager();
    ICameraSceneNode* fpsCamera_ = nullptr;
    float untilLap_ = 0.6F;
    float lastSeconds_ = 0;
};

} // namespace

Scene compareScene() {
    return {"compare", "Irrlicht's built-in animators beside irranim's",
            "Choose a frame rate above, and watch which side changes", buildCompare, makeControls<CompareControls>};
}

} // namespace demo
