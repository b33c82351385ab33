#include <irranim/irranim.h>

int main() {
    irr::IrrlichtDevice* device = irr::createDevice(irr::video::EDT_BURNINGSVIDEO);
    if (!device) {
        return 1;
    }
    irranim::install(device);
    irr::scene::ISceneManager* smgr = device->getSceneManager();
    smgr->addCameraSceneNode(nullptr, {0, 4, -5}, {0, 0, 0});
    smgr->addLightSceneNode(nullptr, {2, 5, -4});

    irranim::WaypointSettings walk;
    walk.waypoints = {{3, 0, 0}, {0, 0, 3}, {-3, 0, 0}};
    walk.speed = 4;
    auto* walker = irranim::attach(smgr->addCubeSceneNode(1), walk);

    while (device->run() && !walker->hasFinished()) {
        device->getVideoDriver()->beginScene(true, true, {255, 120, 160, 210});
        smgr->drawAll(); // This moves the cube: there is no update call.
        device->getVideoDriver()->endScene();
    }
    device->drop();
}
