// Uneventful frames take a short cut, and a crowd shares its parent's space. Neither may show.

#include "support/stage.h"

namespace irranim::test {
namespace {

struct ParentKind {
    vector3df rotation, scale;
    float degreesPerSecond;
};

const std::array<ParentKind, 6> parentKinds{{{{}, {1, 1, 1}, 0},
                                             {{0, 130, 0}, {2, 2, 2}, 0},
                                             {{0, -40, 0}, {1, 1, 1}, 70},
                                             {{0, 30, 0}, {1, 3, 1}, 0},
                                             {{20, 50, -10}, {1, 2, 0.5F}, 70},
                                             {{0, 30, 0}, {1, -1, 1}, 0}}};

/// Equips a lone child and a crowd under each kind of parent, and checks every one after every frame.
void checkUnderParents(Stage& stage, const std::function<void(ISceneNode*)>& equip,
                       const std::function<void(ISceneNode*, const vector3df& start)>& check) {
    std::vector<std::pair<ISceneNode*, ParentKind>> parents;
    std::vector<std::pair<ISceneNode*, vector3df>> children;
    Dice dice(5);
    for (const ParentKind& kind : parentKinds) {
        for (const int count : {1, 17}) {
            ISceneNode* parent = parents.emplace_back(stage.addNode({1, 2, 3}), kind).first;
            parent->setRotation(kind.rotation);
            parent->setScale(kind.scale);
            for (int i = 0; i < count; ++i) {
                ISceneNode* child = stage.addNode(dice.inCube(2), parent);
                children.emplace_back(child, placeOf(child));
                equip(child);
            }
        }
    }
    stage.runTo(0.3, [&] {
        for (const auto& [child, start] : children) {
            check(child, start);
        }
        for (const auto& [parent, kind] : parents) {
            const auto turn = static_cast<float>(kind.degreesPerSecond * stage.seconds());
            parent->setRotation(kind.rotation + vector3df(0, turn, 0));
            parent->setPosition({1 + turn / 10, 2, 3});
        }
    });
}

} // namespace

IRRANIM_PACED_SUITE(Crowds);
using Crowd = OnStage;

TEST_P(Crowds, WalkInTheWorldUnderAnyParent) {
    const vector3df goal(-30, 20, -40);
    WaypointSettings settings;
    settings.waypoints = {goal};
    settings.speed = 10;
    settings.turnRate = 0;
    settings.pitchWithRoute = true;
    settings.forward = {1, 0, 0};
    checkUnderParents(
        *this, [&](ISceneNode* node) { attach(node, settings); },
        [&](ISceneNode* node, const vector3df& start) {
            const vector3df way = (goal - start).normalize();
            ASSERT_TRUE(near(placeOf(node), start + way * static_cast<float>(10 * seconds())));
            ASSERT_TRUE(seconds() == 0 || near(axisOf(node, {1, 0, 0}), way));
        });
}

TEST_P(Crowds, LookAtATargetUnderAnyParent) {
    LookAtSettings settings;
    settings.target = addNode({20, 9, -5});
    convey(settings.target, {-30, 0, 40});
    checkUnderParents(
        *this, [&](ISceneNode* node) { attach(node, settings); },
        [&](ISceneNode* node, const vector3df& /*start*/) {
            ASSERT_TRUE(near(axisOf(node), (placeOf(settings.target) - placeOf(node)).normalize()));
        });
}

TEST_P(Crowds, FlyInTheWorldUnderAnyParent) {
    BounceSettings settings;
    settings.world = world();
    settings.initialVelocity = {3, 4, 0};
    settings.gravity = {0, -10, 0};
    checkUnderParents(
        *this, [&](ISceneNode* node) { attach(node, settings); },
        [&](ISceneNode* node, const vector3df& start) {
            const auto t = static_cast<float>(seconds());
            ASSERT_TRUE(near(placeOf(node), start + vector3df(3 * t, 4 * t - 5 * t * t, 0)));
        });
}

TEST_P(Crowds, AWalkerThatWaitsGoesOnTurningAndOneThatIsPausedDoesNot) {
    WaypointSettings settings;
    settings.waypoints = {{1, 0, 0}, {1, 0, 100}};
    settings.waypoints[0].wait = 1;
    settings.speed = 10;
    settings.turnRate = 60;
    for (ISceneNode* parent : {static_cast<ISceneNode*>(nullptr), addNode()}) {
        attach(addNode({}, parent), settings);
    }
    const auto expectAll = [&](const vector3df& place, double yaw) {
        for (ISceneNode* node : findNodes<WaypointAnimator>(scene)) {
            EXPECT_TRUE(near(node->getPosition(), place));
            EXPECT_TRUE(nearAngle(node->getRotation().Y, yaw));
        }
    };
    const auto tellAll = [&](void (WaypointAnimator::*call)()) {
        for (ISceneNode* node : findNodes<WaypointAnimator>(scene)) {
            (find<WaypointAnimator>(node)->*call)();
        }
    };
    runTo(0.5);
    expectAll({1, 0, 0}, 30);
    tellAll(&WaypointAnimator::pause);
    runTo(2.5);
    expectAll({1, 0, 0}, 30);
    tellAll(&WaypointAnimator::resume);
    runTo(3.6); // It set out again at 3.1, facing 66 degrees.
    expectAll({1, 0, 5}, 36);
}

TEST_F(Crowd, WhatLeavesItsParentKeepsItsPlaceAndHeadingInTheWorld) {
    ISceneNode* parent = addNode({5, 0, 0});
    parent->setRotation({0, 70, 0});
    ISceneNode* walker = addNode({}, parent);
    send(walker, {105, 0, 0}, 10);
    ISceneNode* ball = addNode({0, 1, 0}, parent);
    BounceSettings settings;
    settings.world = floor();
    settings.radius = 1;
    attach(ball, settings);
    for (ISceneNode* home : {parent, scene->getRootSceneNode(), parent}) {
        walker->setParent(home);
        ball->setParent(home);
        runTo(seconds() + 1);
        EXPECT_TRUE(near(placeOf(walker), {static_cast<float>(5 + 10 * seconds()), 0, 0}));
        EXPECT_TRUE(near(axisOf(walker), {1, 0, 0}));
        EXPECT_TRUE(near(placeOf(ball), {5, 1, 0}));
    }
}

TEST_F(Crowd, OneThatAppearsAtARepeatedTimeSeesWhereItsParentIsNow) {
    ISceneNode* parent = addNode();
    ISceneNode* last = nullptr;
    for (int i = 0; i < 20; ++i) {
        send(last = addNode({}, parent), {0, 0, 100}, 10);
    }
    runTo(1);
    last->setVisible(false);
    runTo(2);
    parent->setPosition({7, 0, 0});
    last->setVisible(true);
    frame();
    EXPECT_TRUE(near(placeOf(last), {0, 0, 20}));
}

TEST_P(Crowds, AChaserTurnsAsAPlainSimulationDoes) {
    // The quarry passes so near that the chaser falls behind in its turn, and then catches up.
    for (const float rate : {0.0F, 100.0F, 2000.0F}) {
        Stage stage(GetParam());
        ISceneNode* quarry = stage.addNode({-8, 0, 3});
        convey(quarry, {16, 0, 0});
        WaypointSettings settings;
        settings.chase = quarry;
        settings.speed = 2;
        settings.stopDistance = 0;
        settings.turnRate = rate;
        ISceneNode* chaser = stage.addNode();
        attach(chaser, settings);
        irr::core::vector2d<double> place;
        double yaw = 0;
        int tick = 0;
        stage.runTo(2, [&] {
            for (; tick < std::lround(stage.seconds() * 1000); ++tick) {
                auto way = irr::core::vector2d<double>(-8 + 0.016 * (tick + 1), 3) - place;
                const double turn = std::atan2(way.X, way.Y) / degree - yaw;
                yaw += rate > 0 ? std::clamp(turn, -rate / 1000.0, rate / 1000.0) : turn;
                place += way * (0.002 / way.getLength());
            }
            ASSERT_TRUE(nearAngle(chaser->getRotation().Y, yaw)) << rate << " at " << stage.seconds();
        });
    }
}

TEST_F(Crowd, EachLookAtSeesWhereItsTargetIsWhenItsTurnComes) {
    LookAtSettings settings;
    settings.target = addNode({0, 0, 10});
    attach(addNode(), settings);
    ISceneNode* trigger = addNode();
    send(trigger, {0, 0, 1}, 10);
    find<WaypointAnimator>(trigger)->onFinish([&] { settings.target->setPosition({10, 0, 10}); });
    ISceneNode* later = addNode();
    attach(later, settings);
    runTo(0.1);
    EXPECT_TRUE(nearAngle(later->getRotation().Y, 45));
}

TEST_F(Crowd, AWalkerThatBeginsToFaceItsWayTurnsFromHowItStands) {
    WaypointSettings settings;
    settings.waypoints = {{100, 0, 0}};
    settings.turnRate = 30;
    settings.faceTravel = false;
    ISceneNode* node = addNode();
    auto* walker = attach(node, settings);
    runTo(2);
    settings.faceTravel = true;
    walker->setSettings(settings);
    runTo(2.5);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 15));
}

TEST_F(Crowd, AWalkerThatIsTurnedAtARepeatedTimeFacesItsWayAgain) {
    WaypointSettings settings;
    settings.waypoints = {{100, 0, 0}};
    settings.turnRate = 0;
    ISceneNode* node = addNode();
    attach(node, settings);
    runTo(0.1);
    node->setRotation({0, 10, 0});
    frame();
    runTo(1);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 90));
}

TEST_F(Crowd, ARestingBallIsTurnedInTheSpaceThatItsParentHadThen) {
    BounceSettings settings;
    settings.world = floor();
    settings.radius = 1;
    ISceneNode* parent = addNode();
    attach(addNode({5, 1, 0}, parent), settings);
    ISceneNode* node = addNode({0, 1, 0}, parent);
    auto* ball = attach(node, settings);
    runTo(0.2);
    node->setRotation({0, 30, 0});
    runTo(0.4);
    parent->setRotation({0, 90, 0});
    runTo(0.6);
    ball->setVelocity({0, 20, 0});
    ball->setAngularVelocity({0, 100, 0});
    runTo(0.8);
    EXPECT_TRUE(near(axisOf(node), vector3df(0, 50, 0).rotationToDirection()));
}

} // namespace irranim::test
