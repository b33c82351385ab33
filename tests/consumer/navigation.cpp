// A walker is sent to the other side of a wall. The program fails unless it gets there round the wall's end.

#include <irranim/navigation.h>

#include <algorithm>
#include <cmath>

int main() {
    irr::IrrlichtDevice* device = irr::createDevice(irr::video::EDT_NULL);
    if (!device) {
        return 1;
    }
    irranim::installNavigation(device);
    irr::scene::ISceneManager* smgr = device->getSceneManager();

    irranim::CollisionWorld* world = irranim::addCollisionWorld(smgr);
    world->addQuad({-8, 0, -8}, {-8, 0, 8}, {8, 0, 8}, {8, 0, -8});
    world->addQuad({0, 0, -2}, {0, 0, 2}, {0, 3, 2}, {0, 3, -2});

    irranim::WaypointSettings walk;
    walk.world = world;
    irr::scene::ISceneNode* node = smgr->addEmptySceneNode();
    node->setPosition({-3, 0, 0});
    const irr::core::vector3df goal(3, 0, 0);
    irranim::attach(node, walk)->goTo(goal);

    float widest = 0;
    device->getTimer()->stop(); // Ten seconds, without waiting for them.
    for (irr::u32 milliseconds = 0; milliseconds < 10'000; milliseconds += 20) {
        device->getTimer()->setTime(milliseconds);
        smgr->drawAll();
        widest = std::max(widest, std::abs(node->getPosition().Z));
    }
    const bool wentRound = widest > 2 && node->getPosition().getDistanceFrom(goal) < 0.1F;
    device->drop();
    return wentRound ? 0 : 1;
}
