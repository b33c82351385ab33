#include "support/stage.h"

namespace irranim::test {
namespace {

FollowCameraSettings follow(ISceneNode* target) {
    FollowCameraSettings settings;
    settings.target = target;
    settings.distance = 10;
    settings.pitch = 0;
    settings.radius = 0.5F;
    return settings;
}

} // namespace

IRRANIM_PACED_SUITE(Follow);
using FollowCamera = OnStage;

TEST_P(Follow, PullsInAtOnceAndEasesBackOut) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto settings = follow(addNode());
    settings.world = world();
    world()->addCapsule(settings.target);
    attach(camera, settings);
    runTo(0.4);
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, -10}));
    const auto wall = world()->addPlane({vector3df(0, 0, 1), 4.0F});
    frame();
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, -3.5F}));
    EXPECT_LT(camera->getNearValue(), 0.5F);
    runTo(0.8);
    world()->removeCollider(*wall);
    runTo(0.8 + settings.returnTime);
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, -10 + 6.5F / std::exp(1.0F)}));
}

TEST_P(Follow, TrailsBySpeedTimesLag) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto settings = follow(addNode());
    settings.lag = 0.25F;
    send(settings.target, {1000, 0, 0}, 8);
    attach(camera, settings);
    runTo(5);
    EXPECT_TRUE(near(camera->getPosition(), {38, 0, -10}));
}

TEST_P(Follow, SnapsAfterATeleport) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    ISceneNode* target = addNode();
    auto* follower = attach(camera, follow(target));
    runTo(0.5);
    target->setPosition({1000, 0, 0});
    follower->snap();
    runTo(1, [&] { ASSERT_TRUE(near(camera->getPosition(), {1000, 0, -10})); });
}

TEST_P(Follow, HoldsStillWithoutItsTargetAndKeepsFollowingAReparentedOne) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    ISceneNode* target = addNode({}, addNode());
    auto* follower = attach(camera, follow(target));
    runTo(0.5);
    ISceneNode* parent = addNode({5, 0, 0});
    target->setParent(parent);
    runTo(3);
    EXPECT_TRUE(near(camera->getPosition(), {5, 0, -10}));
    parent->remove();
    runTo(4);
    EXPECT_TRUE(near(camera->getPosition(), {5, 0, -10}));
    EXPECT_EQ(follower->getSettings().target, nullptr);
}

TEST_P(Follow, KeepsItsDistanceAndStaysAboveGroundWithItsPivotAtAWalkersFeet) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    FollowCameraSettings settings;
    settings.target = addNode();
    settings.world = slope(6);
    WaypointSettings stroll;
    stroll.waypoints = {{50, 0, 20}};
    stroll.world = world();
    attach(settings.target, stroll);
    auto* follower = attach(camera, settings);
    runTo(3, [&] { ASSERT_GT((camera->getPosition() - settings.target->getPosition()).getLength(), 4.8); });
    follower->orbit(0, -90);
    runTo(5, [&] { ASSERT_GT(camera->getPosition().Y, camera->getPosition().X * std::tan(6 * degree) + 0.19); });
}

TEST_F(FollowCamera, SitsBehindTheTargetsHeadingWithPivotAndShoulder) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto settings = follow(addNode());
    settings.behindTarget = true;
    settings.forward = {1, 0, 0};
    settings.pivot = {0, 2, 0};
    settings.shoulder = 1;
    settings.pitch = 30;
    attach(camera, settings);
    frame();
    EXPECT_TRUE(near(camera->getPosition(), {-8.660254F, 7, -1}));
    EXPECT_TRUE(near(viewOf(camera), {0.8660254F, -0.5F, 0}));
    settings.target->setRotation({0, 270, 0});
    runTo(3);
    EXPECT_TRUE(near(camera->getPosition(), {1, 7, -8.660254F}));
}

TEST_F(FollowCamera, OrbitsAndZoomsWithinLimits) {
    auto* follower = attach(scene->addCameraSceneNode(), follow(addNode()));
    mouse(irr::EMIE_RMOUSE_PRESSED_DOWN, 0, 0);
    mouse(irr::EMIE_MOUSE_MOVED, 200, 1000);
    mouse(irr::EMIE_MOUSE_WHEEL, 0, 0, 0, 1);
    ASSERT_TRUE(follower->setSettings(follower->getSettings()));
    EXPECT_TRUE(nearAngle(follower->getYaw(), 30));
    EXPECT_EQ(follower->getPitch(), 80);
    EXPECT_FLOAT_EQ(follower->getDistance(), 10 / 1.15F);
    ASSERT_TRUE(follower->zoom(-100) && follower->orbit(0, -500));
    EXPECT_EQ(follower->getDistance(), 20);
    EXPECT_EQ(follower->getPitch(), -30);
    follower->setInputEnabled(false);
    mouse(irr::EMIE_MOUSE_WHEEL, 0, 0, 0, 1);
    EXPECT_EQ(follower->getDistance(), 20);
    EXPECT_FALSE(follower->isInputEnabled());
}

TEST(FollowAtAnyFrameRate, EndsInTheSamePlaceAfterPassingAPillar) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            stage.addSolid({3, -5, -5}, {4, 5, -4});
            ICameraSceneNode* camera = stage.scene->addCameraSceneNode();
            auto settings = follow(stage.addNode());
            settings.world = stage.world();
            attach(camera, settings);
            send(settings.target, {100, 0, 0}, 5);
            std::vector<vector3df> values;
            for (const double time : {0.4, 0.8, 1.2, 1.6}) {
                stage.runTo(time);
                values.push_back(camera->getPosition());
            }
            return values;
        },
        1e-4);
}

} // namespace irranim::test
