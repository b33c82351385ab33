// Orders take effect when they are given; pause() and resume().

#include "support/zoo.h"

namespace irranim::test {
namespace {

IRRANIM_MEETING_SUITE(Orders);

TEST_P(Orders, WhatIsPooledStartsWhenItIsShown) {
    for (const bool withWorld : {false, true}) {
        for (const bool shownFirst : {false, true}) {
            Stage stage(GetParam());
            BounceSettings bullet;
            WaypointSettings walk;
            walk.speed = 20;
            bullet.gravity = {};
            if (withWorld) { // With a lift, for which the world takes hidden things through its frames.
                walk.world = bullet.world = stage.floor();
                convey(stage.addSolid({0, 0, 50}, {1, 1, 51}), {0, 1, 0});
            }
            const std::array<ISceneNode*, 2> nodes{stage.addNode({0, 1, 0}), stage.addNode()};
            auto* ball = attach(nodes[0], bullet);
            auto* walker = attach(nodes[1], walk);
            const auto show = [&](bool shown) {
                nodes[0]->setVisible(shown);
                nodes[1]->setVisible(shown);
            };
            stage.runTo(0.1);
            show(false);
            stage.runTo(5);
            show(shownFirst);
            nodes[0]->setPosition({0, 1, 5});
            ball->setVelocity({20, 0, 0});
            walker->goTo({100, 0, 0});
            stage.runTo(shownFirst ? 5 : 6);
            show(true);
            stage.runTo(stage.seconds() + 0.5);
            EXPECT_TRUE(near(nodes[0]->getPosition(), {10, 1, 5}));
            EXPECT_TRUE(near(nodes[1]->getPosition(), {10, 0, 0}));
        }
    }
}

TEST_P(Orders, ACharacterThatIsPlacedWhileHiddenFallsFromWhenItIsShown) {
    CharacterSettings body;
    body.world = floor();
    ISceneNode* node = addNode();
    attach(node, body);
    runTo(0.1);
    node->setVisible(false);
    runTo(2);
    node->setPosition({0, 10, 0});
    node->setVisible(true);
    runTo(2.5);
    EXPECT_NEAR(node->getPosition().Y, 10 - 0.5 * 9.81 * 0.25, 1e-3);
}

TEST_P(Orders, OfAnyKindCountFromTheShowingThoughGivenAsItIsHidden) {
    const std::array<ISceneNode*, 3> nodes{addNode(), addNode(), addNode()};
    auto* sent = attach(nodes[0], WaypointSettings());
    send(nodes[1], {100, 0, 0}, 0);
    auto* character = attach(nodes[2], CharacterSettings());
    runTo(1);
    std::for_each(nodes.begin(), nodes.end(), [](ISceneNode* node) { node->setVisible(false); });
    sent->goTo({100, 0, 0});
    runTo(6);
    find<WaypointAnimator>(nodes[1])->setSetting("Speed", "20");
    character->setMoveDirection({1, 0, 0});
    std::for_each(nodes.begin(), nodes.end(), [](ISceneNode* node) { node->setVisible(true); });
    runTo(7);
    EXPECT_TRUE(near(nodes[0]->getPosition(), {1.4F, 0, 0}));
    EXPECT_TRUE(near(nodes[1]->getPosition(), {20, 0, 0}));
    EXPECT_TRUE(near(nodes[2]->getPosition(), {3, 0, 0}));
}

TEST(Pausing, StopsTimeAlsoWhileTheSceneIsNotDrawn) {
    Stage stage;
    ISceneNode* node = stage.addNode();
    send(node, {100, 0, 0}, 1);
    stage.frameAt(1000);
    find<WaypointAnimator>(node)->pause();
    stage.device->getTimer()->setTime(6000);
    find<WaypointAnimator>(node)->resume();
    stage.frameAt(6100);
    EXPECT_TRUE(near(node->getPosition(), {0.1F, 0, 0}));
}

TEST_P(Orders, GettersTellTheTruthRightAfterASetter) {
    WaypointSettings walk;
    walk.world = floor();
    walk.speed = 2;
    auto* walker = attach(addNode(), walk);
    CharacterSettings body;
    body.world = world();
    auto* character = attach(addNode({0, 0, 9}), body);
    runTo(0.1);

    walker->goTo({0, 0, -4});
    EXPECT_TRUE(near(walker->getVelocity(), {0, 0, -2}));
    EXPECT_EQ(walker->getState(), WalkState::Moving);
    runTo(0.2);
    walker->setSetting("Speed", "3");
    EXPECT_TRUE(near(walker->getVelocity(), {0, 0, -3}));
    walker->pause();
    EXPECT_TRUE(near(walker->getVelocity(), {}));
    walker->resume();
    EXPECT_TRUE(near(walker->getVelocity(), {0, 0, -3}));
    runTo(2);
    walker->chase(addNode({10, 0, -4}), 1);
    EXPECT_EQ(walker->getState(), WalkState::Moving);
    EXPECT_TRUE(near(walker->getVelocity(), {3, 0, 0}));

    character->setVelocity({1, 2, 3});
    EXPECT_TRUE(near(character->getVelocity(), {1, 2, 3}));
    character->setCrouching(true);
    EXPECT_TRUE(character->isCrouching());
}

void pauseAll(ISceneNode* top, bool paused) {
    for (ISceneNode* node : nodesUnder(top)) {
        for (Animator* animator : findAll(node)) {
            paused ? animator->pause() : animator->resume();
            EXPECT_EQ(animator->isPaused(), paused);
        }
    }
}

TEST(Pausing, HoldsEveryAnimatorAlsoThroughASaveAndThenGoesOnAsIfNoTimeHadPassed) {
    for (const bool saved : {false, true}) {
        std::vector<vector3df> expected;
        {
            Stage steady;
            ISceneNode* top = addZoo(steady, 3);
            steady.runTo(1.5);
            expected = posesUnder(top);
        }
        Stage stage;
        ISceneNode* top = addZoo(stage, 3);
        stage.runTo(0.5);
        pauseAll(top, true);
        const auto held = posesUnder(top);
        stage.key(irr::KEY_KEY_W, true);
        stage.runTo(1.5);
        if (saved) {
            stage.reload();
            top = stage.node("zoo");
        }
        stage.runTo(2.5);
        EXPECT_TRUE(samePoses(posesUnder(top), held, 1e-4));
        pauseAll(top, false);
        stage.runTo(3.5);
        EXPECT_TRUE(samePoses(posesUnder(top), expected, 2e-3));
    }
}

TEST_P(Orders, WhatIsPausedOnALiftIsStillCarried) {
    ISceneNode* lift = addSolid({-5, -1, -5}, {5, 0, 5});
    BounceSettings ball;
    CharacterSettings body;
    WaypointSettings walk;
    walk.world = body.world = ball.world = world();
    const std::array<ISceneNode*, 3> nodes{addNode({0, ball.radius, 0}), addNode({2, 0, 0}), addNode({-2, 0, 0})};
    attach(nodes[0], ball);
    attach(nodes[1], body);
    attach(nodes[2], walk);
    runTo(0.5);
    find<CharacterAnimator>(nodes[1])->setMoveDirection({1, 0, 0});
    find<WaypointAnimator>(nodes[2])->goTo({4, 0, 0});
    pauseAll(scene->getRootSceneNode(), true);
    convey(lift, {0, -1, 0});
    frame();
    runTo(5.5);
    EXPECT_TRUE(near(nodes[0]->getPosition(), {0, ball.radius - 5, 0}, 1e-3));
    EXPECT_TRUE(near(nodes[1]->getPosition(), {2, -5, 0}, 1e-3));
    EXPECT_TRUE(near(nodes[2]->getPosition(), {-2, -5, 0}, 1e-3));
}

} // namespace
} // namespace irranim::test
