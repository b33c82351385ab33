#include "scene.h"

namespace demo {
namespace {

void buildHouse(const Kit& kit) {
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    world->addNode(kit.addProp("house"));
    kit.addGround(-0.1F, 0.7F);
    world->addPlane({vector3df(0, -0.1F, 0), vector3df(0, 1, 0)});

    ICameraSceneNode* camera = kit.addCamera("eye", {1, 1.7F, 0}, {1, 1.7F, 1});
    camera->setFOV(90 * irr::core::DEGTORAD);
    camera->setNearValue(0.1F);
    camera->setFarValue(30);

    irranim::FpsCameraSettings fps;
    fps.useClassicControls();
    fps.character.world = world;
    fps.character.speed = 2;
    fps.character.height = 1.95F; // Leaves the near plane room above the eye.
    fps.eyeHeight = 1.7F;
    irranim::attach(camera, fps);
}

} // namespace

Scene houseScene() {
    return {"house", "A first-person walk-through with the classic controls",
            "E, D: forward and back    S, F: left and right    Right drag: look    Space: jump    C: crouch",
            buildHouse};
}

} // namespace demo
