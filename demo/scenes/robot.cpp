#include "scene.h"

namespace demo {
namespace {

void buildRobot(const Kit& kit) {
    constexpr float unitsPerMetre = 50;
    kit.addGround(-10, unitsPerMetre);
    kit.addCamera("camera", {90, 280, 535}, {150, 0, -42}, unitsPerMetre)->setFOV(65 * irr::core::DEGTORAD);
    ISceneNode* robot = kit.addRobot("robot", {0, 0, 25}, unitsPerMetre);

    irranim::WaypointSettings walk(unitsPerMetre);
    walk.waypoints = {{550, 0, 50}, {-100, 0, -200}};
    walk.speed = 35;
    walk.turnRate = 0;
    walk.forward = Kit::robotForward;
    walk.clips = Kit::robotClips(unitsPerMetre);
    irranim::attach(robot, walk);

    for (const vector3df& point : {robot->getPosition(), walk.waypoints[0].position, walk.waypoints[1].position}) {
        kit.addProp("marker", point - vector3df(0, 10, 0), 22);
    }
}

class RobotControls final : public Controls {
public:
    using Controls::Controls;

    void onKey(irr::EKEY_CODE key) override {
        if (key == irr::KEY_SPACE) {
            walker_->getState() == irranim::WalkState::Paused ? walker_->resume() : walker_->pause();
        }
    }
    [[nodiscard]] std::string status() const override {
        return walker_->hasFinished() ? "Arrived" : fixed(walker_->getDistanceLeft(), 0) + " units to go";
    }

private:
    irranim::WaypointAnimator* walker_ = irranim::find<irranim::WaypointAnimator>(kit.node("robot"));
};

} // namespace

Scene robotScene() {
    return {"robot", "Walks a route, facing its way, with its clip matched to its speed", "Space: stop or go on",
            buildRobot, makeControls<RobotControls>};
}

} // namespace demo
