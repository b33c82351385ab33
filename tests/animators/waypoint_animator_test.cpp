#include "support/stage.h"

namespace irranim::test {
namespace {

WaypointSettings route(std::vector<Waypoint> waypoints, float speed = 10) {
    WaypointSettings settings;
    settings.waypoints = std::move(waypoints);
    settings.speed = speed;
    return settings;
}

Waypoint stop(const vector3df& position, float wait, float speed = 0) {
    Waypoint waypoint(position);
    waypoint.wait = wait;
    waypoint.speed = speed;
    return waypoint;
}

} // namespace

IRRANIM_PACED_SUITE(Walk);
using Walker = OnStage;

TEST_P(Walk, SpendsTheTimeLeftOverAtWaypoints) {
    ISceneNode* node = addNode();
    std::vector<std::size_t> events;
    attach(node, route({{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {10, 0, 0}}, 100))->onWaypoint([&](std::size_t index) {
        events.push_back(index);
        EXPECT_EQ(node->getPosition().X, static_cast<float>(index + 1));
    });
    runTo(0.05);
    EXPECT_TRUE(near(node->getPosition(), {5, 0, 0}));
    EXPECT_EQ(events, (std::vector<std::size_t>{0, 1, 2}));
}

TEST_P(Walk, RoundsCornersButEndsAtTheLastWaypoint) {
    ISceneNode* node = addNode({0, 0, -10});
    auto settings = route({{0, 0, 0}, {20, 0, 0}});
    settings.corners = Corners::Rounded;
    settings.cornerRadius = 5;
    settings.turnRate = 0;
    auto* walker = attach(node, settings);
    const double quarter = 5 * 90 * degree;
    EXPECT_NEAR(walker->getDistanceLeft(), 5 + quarter + 15, 1e-4);
    runTo(1); // 5 units into the arc about (5, 0, -5), which is 1 radian.
    EXPECT_TRUE(near(node->getPosition(), {5 - 5 * std::cos(1.0F), 0, -5 + 5 * std::sin(1.0F)}, 5e-4));
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 1 / degree));
    EXPECT_NEAR(walker->getDistanceLeft(), quarter + 10, 1e-4);
    runTo(2.785);
    EXPECT_FALSE(walker->hasFinished());
    runTo(2.786);
    EXPECT_TRUE(walker->hasFinished());
    EXPECT_TRUE(near(node->getPosition(), {20, 0, 0}, 0));
}

TEST_P(Walk, KeepsItsYawOnRepeatedAndVerticalWaypoints) {
    ISceneNode* node = addNode();
    node->setRotation({0, 30, 0});
    attach(node, route({{0, 0, 0}, {0, 0, 0}, {0, 10, 0}}));
    runTo(0.5);
    EXPECT_TRUE(near(node->getPosition(), {0, 5, 0}));
    EXPECT_TRUE(near(node->getRotation(), {0, 30, 0}));
    EXPECT_TRUE(near(node->getScale(), {1, 1, 1}, 0));
}

TEST_P(Walk, IsFineWithNoWaypointOrOne) {
    for (const Repeat repeat : {Repeat::Once, Repeat::Loop, Repeat::PingPong}) {
        auto settings = route({});
        settings.repeat = repeat;
        ISceneNode* idle = addNode({1, 2, 3});
        ISceneNode* single = addNode();
        auto* idler = attach(idle, settings);
        settings.waypoints = {{3, 0, 0}};
        auto* walker = attach(single, settings);
        runTo(seconds() + 1);
        EXPECT_TRUE(near(idle->getPosition(), {1, 2, 3}, 0));
        EXPECT_TRUE(near(single->getPosition(), {3, 0, 0}, 0));
        EXPECT_EQ(idler->getState(), WalkState::Idle);
        EXPECT_EQ(walker->getState(), WalkState::Idle);
    }
}

TEST_P(Walk, PingPongVisitsEachEndOnce) {
    auto settings = route({{0, 0, 0}, {10, 0, 0}, {20, 0, 0}});
    settings.repeat = Repeat::PingPong;
    std::vector<std::size_t> events;
    attach(addNode(), settings)->onWaypoint([&](std::size_t index) { events.push_back(index); });
    runTo(6.5);
    EXPECT_EQ(events, (std::vector<std::size_t>{0, 1, 2, 1, 0, 1, 2}));
}

TEST_P(Walk, LoopDoesNotRevisitTheStart) {
    ISceneNode* node = addNode({-10, 0, 0});
    auto settings = route({{0, 0, 0}, {30, 0, 0}, {30, 0, 40}});
    settings.repeat = Repeat::Loop;
    attach(node, settings);
    runTo(1 + 12 + 1.5);
    EXPECT_TRUE(near(node->getPosition(), {15, 0, 0}));
}

TEST_P(Walk, WaitsAndChangesSpeedAtWaypoints) {
    ISceneNode* node = addNode();
    auto* walker = attach(node, route({stop({10, 0, 0}, 0.5F, 10), stop({20, 0, 0}, 0, 5)}, 1));
    int finishes = 0;
    walker->onFinish([&] { ++finishes; });
    runTo(1.25);
    EXPECT_EQ(walker->getState(), WalkState::Waiting);
    EXPECT_NEAR(walker->getDistanceLeft(), 10, 1e-4);
    runTo(2.5);
    EXPECT_TRUE(near(node->getPosition(), {15, 0, 0}));
    EXPECT_TRUE(near(walker->getVelocity(), {5, 0, 0}));
    EXPECT_EQ(walker->getWaypointIndex(), 1U);
    runTo(3.5);
    EXPECT_TRUE(walker->hasFinished());
    runTo(4);
    EXPECT_EQ(finishes, 1);
}

TEST_P(Walk, ChasesToTheStopDistance) {
    ISceneNode* node = addNode();
    ISceneNode* quarry = addNode({10, 0, 0});
    attach(quarry, route({{1000, 0, 0}}, 5));
    auto* walker = attach(node, route({}));
    ASSERT_TRUE(walker->chase(quarry, 2));
    int arrivals = 0;
    walker->onFinish([&] { ++arrivals; });
    runTo(1.59);
    EXPECT_NEAR(walker->getDistanceLeft(), 0.05, 1e-4);
    EXPECT_EQ(arrivals, 0);
    runTo(1.6);
    EXPECT_TRUE(near(node->getPosition(), {16, 0, 0}));
    runTo(3);
    EXPECT_TRUE(near(node->getPosition(), {23, 0, 0}));
    EXPECT_EQ(walker->getState(), WalkState::Moving);
    EXPECT_EQ(arrivals, 1);
    find<WaypointAnimator>(quarry)->pause();
    runTo(3.5);
    EXPECT_EQ(walker->getState(), WalkState::Idle);
}

TEST_P(Walk, TurnsTheShortWayAtItsRateWithoutLosingTime) {
    ISceneNode* node = addNode();
    auto settings = route({{0, 0, 10}, {-100, 0, 10}});
    settings.turnRate = 90;
    auto* walker = attach(node, settings);
    runTo(1.5);
    EXPECT_TRUE(near(node->getPosition(), {-5, 0, 10}));
    EXPECT_TRUE(nearAngle(node->getRotation().Y, -45));
    EXPECT_TRUE(walker->isTurning());
    runTo(2.1);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, -90));
    EXPECT_FALSE(walker->isTurning());
}

TEST_P(Walk, CanStopToTurnEvenRightAround) {
    ISceneNode* node = addNode();
    auto settings = route({{0, 0, -10}});
    settings.turnRate = 180;
    settings.stopToTurn = true;
    attach(node, settings);
    runTo(0.5);
    EXPECT_TRUE(near(node->getPosition(), {}, 0));
    EXPECT_NEAR(std::abs(axisOf(node).X), 1, 1e-5);
    runTo(1.5);
    EXPECT_TRUE(near(node->getPosition(), {0, 0, -5}));
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 180));
}

TEST_P(Walk, PausesResumesAndIsRedirected) {
    ISceneNode* node = addNode();
    auto* walker = attach(node, route({{100, 0, 0}}));
    runTo(1);
    walker->pause();
    runTo(2);
    EXPECT_EQ(walker->getState(), WalkState::Paused);
    walker->resume();
    runTo(3);
    EXPECT_TRUE(near(node->getPosition(), {20, 0, 0}));
    ASSERT_TRUE(walker->goTo({20, 0, 10}));
    runTo(5);
    EXPECT_TRUE(walker->hasFinished());
    ASSERT_TRUE(walker->append({30, 0, 10}));
    EXPECT_FALSE(walker->hasFinished());
    runTo(5.5);
    EXPECT_TRUE(near(node->getPosition(), {25, 0, 10}));
    node->setPosition({30, 0, 30});
    runTo(6.5);
    EXPECT_TRUE(near(node->getPosition(), {30, 0, 20}));
}

TEST_P(Walk, ARedirectFromACallbackGetsTheRestOfTheFrame) {
    ISceneNode* node = addNode();
    auto* walker = attach(node, route({{1.03F, 0, 0}}));
    walker->onFinish([&] { walker->goTo({1.03F, 0, 100}); });
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {1.03F, 0, 8.97F}));
}

TEST_P(Walk, StartsPartWayAlong) {
    ISceneNode* node = addNode();
    auto settings = route({stop({10, 0, 0}, 5), {10, 0, 100}});
    settings.startDistance = 25;
    attach(node, settings)->onWaypoint([](std::size_t /*index*/) { ADD_FAILURE(); });
    runTo(0);
    EXPECT_TRUE(near(node->getPosition(), {10, 0, 15}));
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {10, 0, 25}));
}

TEST_P(Walk, IsInWorldSpaceUnderAnyParent) {
    ISceneNode* parent = addNode({5, 6, 7});
    parent->setRotation({20, 70, 10});
    parent->setScale({2, 3, -0.5F});
    ISceneNode* node = addNode({}, parent);
    auto settings = route({{5, 6, 107}});
    settings.forward = {1, 0, 0};
    attach(node, settings);
    runTo(2, [&] { parent->setPosition(parent->getPosition() + vector3df(0.001F, 0, 0)); });
    frame();
    EXPECT_TRUE(near(placeOf(node), {5, 6, 27}));
    EXPECT_TRUE(near(axisOf(node, {1, 0, 0}), {0, 0, 1}));
    EXPECT_TRUE(near(node->getScale(), {1, 1, 1}, 0));
}

TEST_P(Walk, FollowsARampAndTiltsWithIt) {
    ISceneNode* node = addNode();
    auto settings = route({{200, 0, 0}}, 50);
    settings.world = slope(30);
    settings.tiltWithGround = true;
    attach(node, settings);
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {100, 57.735F, 0}, 1e-3));
    EXPECT_TRUE(near(axisOf(node, {0, 1, 0}), {-0.5F, 0.866F, 0}, 1e-3));
    EXPECT_TRUE(near(axisOf(node), {0.866F, 0.5F, 0}, 1e-3));
}

TEST_P(Walk, KeepsToItsOwnFloorOfABuilding) {
    for (const float y : {0.0F, 3.0F, 6.0F}) {
        world()->addQuad({-5, y, -5}, {20, y, -5}, {20, y, 0}, {-5, y, 0});
    }
    world()->addQuad({0, 0, 0}, {10, 3, 0}, {10, 3, 2}, {0, 0, 2});
    world()->addQuad({10, 3, 0}, {20, 3, 0}, {20, 3, 2}, {10, 3, 2});
    ISceneNode* below = addNode({0, 1, -1});
    ISceneNode* climber = addNode({0, 1, 1});
    auto settings = route({{15, 0, -1}});
    settings.world = world();
    settings.footOffset = 1;
    attach(below, settings);
    settings.waypoints = {{15, 0, 1}, {15, 0, -2}, {2, 0, -2}};
    attach(climber, settings);
    runTo(4);
    EXPECT_TRUE(near(below->getPosition(), {15, 1, -1}));
    EXPECT_TRUE(near(climber->getPosition(), {2, 4, -2}));
}

TEST_P(Walk, AGhostClimbsGroundOfAnySteepnessAndKeepsItsHeightOffTheEdge) {
    world()->addQuad({-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1});
    world()->addQuad({1, 0, -1}, {3, 10, -1}, {3, 10, 1}, {1, 0, 1});
    world()->addQuad({3, 10, -1}, {5, 11, -1}, {5, 11, 1}, {3, 10, 1});
    ISceneNode* node = addNode({0, -20, 0});
    auto settings = route({{10, 0, 0}}, 1);
    settings.world = world();
    settings.stopAtObstacles = false;
    attach(node, settings);
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {2, 5, 0}));
    runTo(10);
    EXPECT_TRUE(near(node->getPosition(), {10, 11, 0}));
}

TEST_P(Walk, WaitsAtAWallUntilItIsGoneAndStopsAtACliff) {
    addSolid({-1, -5, -1}, {10, 0, 1});
    ISceneNode* door = addSolid({5, 0, -1}, {5.1F, 3, 1});
    ISceneNode* node = addNode();
    auto settings = route({{20, 0, 0}}, 5);
    settings.world = world();
    auto* walker = attach(node, settings);
    runTo(2);
    EXPECT_EQ(walker->getState(), WalkState::Blocked);
    EXPECT_TRUE(near(node->getPosition(), {5 - settings.radius, 0, 0}));
    door->remove();
    runTo(5);
    EXPECT_EQ(walker->getState(), WalkState::Blocked);
    EXPECT_LE(node->getPosition().X, 10);
    EXPECT_GT(node->getPosition().X, 10 - settings.stepHeight);
}

TEST(WalkerOnALift, StaysOnItStandingOrWalking) {
    for (const Pace& pace : framePaces) {
        Stage stage(pace);
        stage.floor();
        auto haul = route({{0, 100, 0}}, 3);
        haul.faceTravel = false;
        attach(stage.addSolid({-9, 0, -9}, {9, 1, 9}), haul);
        std::array<ISceneNode*, 2> nodes{stage.addNode({0, 1, 0}), stage.addNode({0, 1, 0})};
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            auto settings = route({{8, 0, 0}}, static_cast<float>(i));
            settings.world = stage.world();
            attach(nodes[i], settings);
        }
        stage.runTo(3);
        EXPECT_TRUE(near(nodes[0]->getPosition(), {0, 10, 0}));
        EXPECT_TRUE(near(nodes[1]->getPosition(), {3, 10, 0}));
    }
}

TEST_F(Walker, StartsWhereItsParentHasItInTheFirstFrame) {
    ISceneNode* parent = addNode();
    ISceneNode* node = addNode({}, parent);
    attach(node, route({{100, 0, 100}}));
    parent->setPosition({100, 0, 0});
    runTo(1);
    EXPECT_TRUE(near(placeOf(node), {100, 0, 10}));
}

TEST_F(Walker, ASmoothCurvePassesItsWaypointsAtConstantSpeedAndNeverBacksUp) {
    for (const bool inLine : {true, false}) {
        const float z = inLine ? 0 : 8;
        ISceneNode* node = addNode();
        auto settings = route({{10, 0, z}, {20, 0, -z}, {220, 0, 0}}, 5);
        settings.corners = Corners::Smooth;
        auto* walker = attach(node, settings);
        walker->onWaypoint(
            [&](std::size_t index) { EXPECT_TRUE(near(node->getPosition(), settings.waypoints[index].position)); });
        frame();
        const double start = seconds();
        const double duration = walker->getDistanceLeft() / 5;
        vector3df last;
        runTo(start + 0.02 * std::floor(duration / 0.02 - 1e-3), [&] {
            ASSERT_NEAR((node->getPosition() - last).getLength(), 0.1, 1e-4);
            ASSERT_GT(node->getPosition().X, last.X);
            last = node->getPosition();
        });
        EXPECT_FALSE(walker->hasFinished());
        runTo(seconds() + 0.04);
        EXPECT_TRUE(walker->hasFinished());
    }
}

TEST_F(Walker, FacesItsWayWithAnyForwardAxis) {
    for (const vector3df& forward : {vector3df(1, 0, 0), {0, 0, -2}, {0, 1, 0}, {0, -1, 0}, {1, 2, 3}}) {
        for (const bool flies : {false, true}) {
            ISceneNode* node = addNode();
            auto settings = route({{30, 120, 40}});
            settings.forward = forward;
            settings.pitchWithRoute = flies;
            settings.turnRate = 0;
            attach(node, settings);
            frame();
            EXPECT_TRUE(near(axisOf(node, forward), flies ? vector3df(3, 12, 4) / 13 : vector3df(0.6F, 0, 0.8F)));
        }
    }
}

TEST_F(Walker, SettingsAreNotState) {
    ISceneNode* node = addNode();
    auto* walker = attach(node, route({{10, 0, 0}, {10, 0, 100}}));
    runTo(1.5);
    auto settings = walker->getSettings();
    ASSERT_TRUE(walker->setSettings(settings));
    settings.speed = 20;
    ASSERT_TRUE(walker->setSettings(settings));
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {10, 0, 15}));
    settings.waypoints = {{110, 0, 15}};
    ASSERT_TRUE(walker->setSettings(settings));
    runTo(3);
    EXPECT_TRUE(near(node->getPosition(), {30, 0, 15}));
}

TEST_F(Walker, AimsACameraAlongItsRoute) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    attach(camera, route({{100, 0, 0}}));
    runTo(1);
    EXPECT_TRUE(near(viewOf(camera), {1, 0, 0}));
}

TEST(WalkerAtAnyFrameRate, EndsInTheSamePlaceFacingTheSameWay) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            stage.slope(10);
            std::vector<ISceneNode*> nodes;
            for (const Corners corners : {Corners::Sharp, Corners::Rounded, Corners::Smooth}) {
                auto settings = route({{10, 0, 0}, stop({12, 3, 9}, 0.3F), stop({-4, 0, 5}, 0, 13), {0, 1, -7}});
                settings.corners = corners;
                settings.turnRate = 100;
                settings.repeat = corners == Corners::Rounded ? Repeat::PingPong : Repeat::Loop;
                settings.stopToTurn = corners == Corners::Sharp;
                settings.world = corners == Corners::Rounded ? stage.world() : nullptr;
                attach(nodes.emplace_back(stage.addNode()), settings);
            }
            ISceneNode* quarry = stage.addNode({20, 0, 0});
            attach(quarry, route({{20, 0, 200}}));
            attach(nodes.emplace_back(stage.addNode()), route({}, 11))->chase(quarry, 1);
            stage.runTo(11);
            std::vector<vector3df> values;
            for (ISceneNode* node : nodes) {
                values.insert(values.end(), {node->getPosition(), axisOf(node)});
            }
            return values;
        },
        1e-4);
}

} // namespace irranim::test
