#include "support/stage.h"

namespace irranim::test {

IRRANIM_PACED_SUITE(CharacterKeys);

TEST_P(CharacterKeys, MoveRelativeToTheCameraAtFullSpeed) {
    ISceneNode* node = addNode();
    CharacterSettings body;
    body.world = floor();
    body.speed = 10;
    auto* character = attach(node, body);
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    FollowCameraSettings view;
    view.target = node;
    view.yaw = 90;
    view.pitch = 45;
    attach(camera, view);
    CharacterInputSettings keys;
    keys.character = node;
    auto* input = attach(camera, keys);
    runTo(0);
    key(irr::KEY_KEY_W, true);
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {10, 0, 0}));

    key(irr::KEY_RSHIFT, true);
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {30, 0, 0}));
    key(irr::KEY_KEY_C, true);
    key(irr::KEY_SPACE, true);
    runTo(2.1);
    EXPECT_TRUE(character->isCrouching() && !character->isGrounded());

    input->setInputEnabled(false);
    runTo(4);
    EXPECT_TRUE(near(character->getVelocity(), {}, 0));
    input->setInputEnabled(true);
    character->setMoveDirection({0, 0, 1});
    runTo(5);
    EXPECT_TRUE(near(character->getVelocity(), {0, 0, 10}));

    key(irr::KEY_KEY_S, true);
    camera->remove();
    scene->setActiveCamera(nullptr);
    runTo(6);
    EXPECT_TRUE(near(character->getVelocity(), {}, 0));
}

} // namespace irranim::test
