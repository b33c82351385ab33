#include "support/stage.h"

namespace irranim::test {
namespace {

vector3df bearing(double degrees) {
    return vector3df(static_cast<float>(std::sin(degrees * degree)), 0,
                     static_cast<float>(std::cos(degrees * degree))) *
           10;
}

LookAtSettings lookAt(ISceneNode* target, float turnRate = 0) {
    LookAtSettings settings;
    settings.target = target;
    settings.turnRate = turnRate;
    return settings;
}

} // namespace

IRRANIM_PACED_SUITE(Look);
using LookAt = OnStage;

TEST_P(Look, TurnsTheShortWayAcrossZero) {
    ISceneNode* node = addNode();
    node->setRotation({0, 350, 0});
    auto* look = attach(node, lookAt(addNode(bearing(10)), 100));
    runTo(0.1);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 0));
    EXPECT_FALSE(look->isOnTarget());
    runTo(0.2);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 10));
    EXPECT_TRUE(look->isOnTarget());
    runTo(1, [&] { EXPECT_TRUE(nearAngle(node->getRotation().Y, 10)); });
}

TEST_P(Look, AllowsForTheModelsForwardAxis) {
    ISceneNode* node = addNode();
    auto settings = lookAt(addNode({0, 0, 5}));
    settings.forward = {1, 0, 0};
    attach(node, settings);
    runTo(0.1);
    EXPECT_TRUE(near(node->getRotation(), {0, 270, 0}));
    settings.target->setPosition({3, 12, -4});
    runTo(0.2);
    EXPECT_TRUE(near(axisOf(node, {1, 0, 0}), vector3df(3, 12, -4) / 13));
    EXPECT_NEAR(axisOf(node, {0, 0, 1}).Y, 0, 1e-5);
}

TEST_P(Look, KeepsItsYawAtThePoleAndAllAtZeroDistance) {
    ISceneNode* node = addNode();
    node->setRotation({0, 40, 0});
    ISceneNode* target = addNode({0, 10, 0});
    attach(node, lookAt(target));
    for (const double time : {0.1, 0.2}) {
        runTo(time);
        EXPECT_TRUE(near(axisOf(node), {0, 1, 0}));
        EXPECT_TRUE(nearAngle(node->getRotation().Y, 40));
        target->setPosition({});
    }
}

TEST_P(Look, SwingsBackThroughItsRestPoseWhenLimited) {
    ISceneNode* node = addNode();
    auto settings = lookAt(addNode(bearing(170)), 100);
    settings.yawLimit = 60;
    auto* look = attach(node, settings);
    runTo(1);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 60));
    EXPECT_FALSE(look->isOnTarget());
    settings.target->setPosition(bearing(-170));
    frame();
    runTo(1.6);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 0));
    runTo(3);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, -60));
}

TEST_P(Look, NeverTrailsATargetOrItsOwnMoverWhateverTheOrder) {
    ISceneNode* early = addNode();
    ISceneNode* target = addNode({0, 0, 10});
    ISceneNode* late = addNode();
    attach(early, lookAt(target));
    send(early, {-100, 0, 0}, 3);
    send(target, {100, 50, 10}, 20);
    send(late, {-100, 0, 0}, 3);
    attach(late, lookAt(target));
    runTo(1, [&] {
        for (ISceneNode* node : {early, late}) {
            ASSERT_TRUE(near(axisOf(node), (target->getPosition() - node->getPosition()).normalize(), 1e-5));
        }
    });
    find<LookAtAnimator>(early)->setTarget(nullptr);
    runTo(2);
    EXPECT_TRUE(near(axisOf(early), {-1, 0, 0}));
}

TEST_P(Look, ANewPointIsTurnedToAtFullRateAndACloneCanBeGivenANewRestPose) {
    ISceneNode* node = addNode();
    auto settings = lookAt(nullptr, 90);
    settings.point = bearing(0);
    settings.yawLimit = 170;
    auto* look = attach(node, settings);
    runTo(1);
    look->setPoint(bearing(179));
    EXPECT_FALSE(look->isOnTarget());
    runTo(2);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 90));
    ISceneNode* copy = node->clone();
    copy->setRotation({0, 180, 0});
    runTo(4);
    EXPECT_TRUE(nearAngle(copy->getRotation().Y, 179));
}

TEST_F(LookAt, AgreesWithGetHorizontalAngle) {
    Dice dice(5);
    ISceneNode* node = addNode();
    auto settings = lookAt(addNode());
    settings.offset = {1, 2, 3};
    attach(node, settings);
    for (int i = 0; i < 2000; ++i) {
        node->setPosition(dice.inCube(100));
        settings.target->setPosition(dice.inCube(100));
        runTo(seconds() + 0.02);
        const vector3df expected =
            (settings.target->getPosition() + settings.offset - node->getPosition()).getHorizontalAngle();
        const vector3df& rotation = node->getRotation();
        ASSERT_TRUE(nearAngle(rotation.X, expected.X, 0.01));
        ASSERT_TRUE(nearAngle(rotation.Y, expected.Y, 0.01));
        ASSERT_TRUE(rotation.X >= 0 && rotation.X < 360 && rotation.Y >= 0 && rotation.Y < 360 && rotation.Z == 0);
    }
}

TEST_F(LookAt, AYawingBaseAndAPitchingBarrelAimTogether) {
    ISceneNode* base = addNode();
    ISceneNode* barrel = addNode({0, 1, 0}, base);
    auto settings = lookAt(addNode({3, 13, 4}));
    settings.axes = LookAxes::Yaw;
    attach(base, settings);
    settings.axes = LookAxes::Pitch;
    auto* look = attach(barrel, settings);
    frame();
    EXPECT_TRUE(near(axisOf(base), {0.6F, 0, 0.8F}));
    EXPECT_TRUE(near(axisOf(barrel), vector3df(3, 12, 4) / 13));
    EXPECT_TRUE(look->isOnTarget());
    settings.pitchUpLimit = 30;
    look->setSettings(settings);
    frame();
    EXPECT_TRUE(near(barrel->getRotation(), {330, 0, 0}));
}

TEST_F(LookAt, AimsAtAPointFromUnderAStretchedParentAndWorksOnCameras) {
    ISceneNode* parent = addNode({1, 2, 3});
    parent->setRotation({30, 40, 50});
    parent->setScale({1, 4, -2});
    ICameraSceneNode* camera = scene->addCameraSceneNode(parent, {1, 1, 1});
    ASSERT_TRUE(attach(camera, LookAtSettings())->setPoint({-20, 5, 9}));
    frame();
    const vector3df expected = (vector3df(-20, 5, 9) - placeOf(camera)).normalize();
    EXPECT_TRUE(near(axisOf(camera), expected));
    EXPECT_TRUE(near(viewOf(camera), expected));
}

TEST_F(LookAt, ACameraTurnsFromWhereItLooks) {
    ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {}, {10, 0, 0});
    attach(camera, lookAt(addNode({0, 0, -10}), 45));
    runTo(1);
    EXPECT_TRUE(near(viewOf(camera), bearing(135) / 10));
}

TEST_F(LookAt, IsOnTargetJudgesANewGoalOrSettingAtOnce) {
    irr::scene::IAnimatedMesh* robot = scene->getMesh(IRRANIM_SOURCE_DIR "/media/robot.b3d");
    ISceneNode* turned = addNode({4, 5, 6});
    turned->setRotation({0, 90, 0});
    turned->setScale(vector3df(2));
    for (ISceneNode* parent : {scene->getRootSceneNode(), turned}) {
        for (const std::string kind : {"node", "camera", "joint"}) {
            SCOPED_TRACE(kind + (parent == turned ? " under a parent" : ""));
            const vector3df ahead = axisOf(parent) * 10;
            const vector3df aside = axisOf(parent, {1, 0, 0}) * 10;
            ISceneNode* node = addNode({1, 2, 3}, parent);
            vector3df eye = placeOf(node);
            auto settings = lookAt(nullptr, 90);
            if (kind == "camera") {
                node = scene->addCameraSceneNode(parent, {1, 2, 3}, eye + ahead);
            } else if (kind == "joint") {
                auto* model = scene->addAnimatedMeshSceneNode(robot, parent, -1, {1, 2, 3});
                model->setFrameLoop(0, 0);
                node = model;
                eye.Y += 1.52F * parent->getScale().Y;
                settings.joint = "head";
            }
            settings.point = eye + ahead;
            auto* look = attach(node, settings);
            for (int round = 0; round < 3; ++round) { // Before its first frame, after one, and after the short cut.
                EXPECT_TRUE(look->isOnTarget());
                EXPECT_TRUE(look->setPoint(eye + ahead + vector3df(0, 0.001F, 0)) && look->isOnTarget());
                EXPECT_TRUE(look->setPoint(eye + aside) && !look->isOnTarget());
                EXPECT_TRUE(look->setSetting("Tolerance", "91") && look->isOnTarget());
                EXPECT_TRUE(look->setSetting("Tolerance", "1") && !look->isOnTarget());
                EXPECT_TRUE(look->setSetting("Axes", "Pitch") && look->isOnTarget());
                EXPECT_TRUE(look->setSettings(settings) && look->isOnTarget());
                EXPECT_TRUE(look->setTarget(nullptr) && !look->isOnTarget());
                EXPECT_TRUE(look->setTarget(addNode(eye - ahead)) && !look->isOnTarget());
                EXPECT_TRUE(look->setTarget(addNode(eye + ahead)) && look->isOnTarget());
                runTo(seconds() + 0.02 + 0.1 * round);
                EXPECT_TRUE(look->setSetting("Offset", "0 5 0") && !look->isOnTarget());
                EXPECT_TRUE(look->setSetting("Offset", "0 0 0") && look->isOnTarget());
            }
            // A camera's view does not depend on it.
            EXPECT_TRUE(look->setSetting("Forward", "1 0 0"));
            EXPECT_EQ(look->isOnTarget(), kind == "camera");
            look->setPoint(eye + aside);
            EXPECT_EQ(look->isOnTarget(), kind != "camera");
        }
    }
}

TEST_F(LookAt, IsOnTargetJudgesFromWhereItHasMovedToAlsoAfterALoadOrItsNodesEnd) {
    ISceneNode* watcher = addNode();
    watcher->setName("watcher");
    convey(watcher, {10, 0, 0});
    auto* look = aimAt(watcher, addNode({10, 0, 10}));
    runTo(1);
    EXPECT_TRUE(look->setPoint({10, 0, 1}) && look->isOnTarget());

    const std::string file = save();
    look->grab();
    scene->clear();
    EXPECT_TRUE(look->setSetting("Forward", "1 0 0") && !look->isOnTarget());
    look->drop();
    load(file);
    look = find<LookAtAnimator>(node("watcher"));
    EXPECT_TRUE(look->setPoint({10, 0, 2}) && look->isOnTarget());
    EXPECT_TRUE(look->setPoint({0, 0, 2}) && !look->isOnTarget());
}

TEST(LookAtAnyFrameRate, ATargetThatOutrunsItIsPursuedAlike) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            ISceneNode* node = stage.addNode();
            ISceneNode* target = stage.addNode({-20, 1, 2});
            send(target, {100, 9, 2}, 10);
            attach(node, lookAt(target, 60));
            std::vector<vector3df> values;
            for (const double time : {1.0, 2.4, 3.0, 6.0}) {
                stage.runTo(time);
                values.push_back(axisOf(node));
            }
            return values;
        },
        1e-4);
}

TEST(LookAtAnyFrameRate, ATargetThatCrossesBehindALimitedOneIsNotLeaptTo) {
    for (const Pace pace : framePaces) {
        Stage stage(pace);
        auto settings = lookAt(stage.addNode({0.1805F, 0, -10}), 120);
        settings.yawLimit = 170;
        ISceneNode* node = stage.addNode();
        attach(node, settings);
        stage.runTo(2);
        convey(settings.target, {-1, 0, 0});
        stage.frame();
        stage.runTo(2.2); // It has been on the other side for 20 steps of a millisecond.
        EXPECT_TRUE(nearAngle(node->getRotation().Y, 170 - 120 * 0.02)) << pace.milliseconds;
    }
}

} // namespace irranim::test
