#include "support/stage.h"

namespace irranim::test {

IRRANIM_MEETING_SUITE(Projectiles);

TEST_P(Projectiles, LeaveTheirThrowersCapsuleAndMayHitItLater) {
    ISceneNode* thrower = addNode();
    floor()->addCapsule(thrower);
    BounceSettings grenade;
    grenade.world = world();
    grenade.initialVelocity = {0, 9.81F, 0};
    const Prediction path = predict(grenade, {0, 1.6F, 0}, 2);
    ISceneNode* ball = addNode({0, 1.6F, 0});
    std::vector<Impact> impacts;
    attach(ball, grenade)->onBounce([&](const Impact& impact) { impacts.push_back(impact); });
    runTo(1);
    EXPECT_TRUE(near(ball->getPosition(), {0, 1.6F + 9.81F / 2, 0}));
    runTo(2);
    // It comes down on the head, with its centre at 1.91.
    const double time = 1 + std::sqrt((1.6 + 9.81 / 2 - 1.91) * 2 / 9.81);
    for (const std::vector<Impact>& each : {impacts, path.impacts}) {
        ASSERT_EQ(each.size(), 1U);
        EXPECT_EQ(each[0].node, thrower);
        EXPECT_NEAR(each[0].time, time, 1e-5);
    }
}

TEST_P(Projectiles, SlowInAirAsTheFormulasSay) {
    BounceSettings ball;
    ball.drag = 0.05F;
    ISceneNode* falling = addNode();
    attach(falling, ball);
    ball.gravity = {};
    ball.initialVelocity = {40, 0, 0};
    ISceneNode* shot = addNode();
    attach(shot, ball);
    const vector3df predicted = predict(ball, {}, 3).points.back();
    ball.initialVelocity = {};
    ball.wind = {0, 0, 10};
    ISceneNode* blown = addNode();
    attach(blown, ball);
    runTo(3);
    EXPECT_NEAR(falling->getPosition().Y, -std::log(std::cosh(std::sqrt(9.81 * 0.05) * 3)) / 0.05, 0.02);
    EXPECT_NEAR(shot->getPosition().X, std::log(1 + 0.05 * 40 * 3) / 0.05, 0.02);
    EXPECT_NEAR(blown->getPosition().Z, 30 - std::log(1 + 0.05 * 10 * 3) / 0.05, 0.02);
    EXPECT_TRUE(near(shot->getPosition(), predicted, 1e-5));
}

TEST_P(Projectiles, AreBlownAlongAFloorOnlyByEnoughWind) {
    BounceSettings ball;
    ball.world = floor();
    ball.drag = 0.05F;
    std::vector<BounceAnimator*> balls;
    for (const float wind : {3.F, 8.F}) { // The rolling resistance holds up to 0.49 units/s^2.
        ball.wind = {wind, 0, 0};
        balls.push_back(attach(addNode({0, 0.11F, 0}), ball));
    }
    runTo(40);
    EXPECT_TRUE(balls[0]->isResting());
    EXPECT_NEAR(balls[1]->getVelocity().X, 8 - std::sqrt(0.05 * 9.81 / 0.05), 0.01);
}

TEST_P(Projectiles, FaceTheirWayAndStickInWhatMoves) {
    ISceneNode* target = addSolid({10, -20, -20}, {11, 20, 20});
    convey(target, {0, 0, 1});
    BounceSettings arrow;
    arrow.world = world();
    arrow.radius = 0.05F;
    arrow.faceTravel = arrow.sticks = true;
    arrow.forward = {1, 0, 0};
    arrow.initialVelocity = {9.95F, 0, 0};
    ISceneNode* flying = addNode();
    flying->setName("arrow");
    int hits = 0;
    attach(flying, arrow)->onBounce([&](const Impact&) { ++hits; });
    runTo(0.5);
    EXPECT_TRUE(near(axisOf(flying, {1, 0, 0}), vector3df(9.95F, -9.81F / 2, 0).normalize()));
    runTo(2);
    EXPECT_EQ(hits, 1);
    target->setName("target");
    reload();
    runTo(3);
    EXPECT_TRUE(find<BounceAnimator>(node("arrow"))->isStuck());
    EXPECT_TRUE(near(node("arrow")->getPosition(), {9.95F, -9.81F / 2, 2}, 1e-3));
    EXPECT_TRUE(near(axisOf(node("arrow"), {1, 0, 0}), vector3df(9.95F, -9.81F, 0).normalize(), 1e-3));
    node("target")->remove();
    runTo(4);
    EXPECT_NEAR(node("arrow")->getPosition().Y, -9.81, 1e-3);
}

TEST_P(Projectiles, AreSpedUpByABumperToATopSpeed) {
    Surface bumper;
    bumper.boost = 3;
    world()->addPlane({vector3df(1.11F, 0, 0), vector3df(1, 0, 0)}, bumper);
    world()->addPlane({vector3df(-1.11F, 0, 0), vector3df(1, 0, 0)}, bumper);
    BounceSettings ball;
    ball.world = world();
    ball.gravity = {};
    ball.restitution = 1;
    ball.maxSpeed = 9;
    ball.initialVelocity = {1, 0, 0};
    std::vector<float> speeds;
    attach(addNode(), ball)->onBounce([&](const Impact& impact) { speeds.push_back(impact.speed); });
    runTo(2.3);
    EXPECT_EQ(speeds, (std::vector<float>{1, 4, 7, 9, 9}));
}

TEST_P(Projectiles, KeepToAPlane) {
    floor()->addPlane({vector3df(2, 0, 0), vector3df(-1, 1, 0).normalize()});
    BounceSettings puck;
    puck.world = world();
    puck.planeNormal = {0, 1, 0};
    puck.restitution = 1;
    puck.friction = 0;
    puck.initialVelocity = {2, 5, 1};
    ISceneNode* node = addNode({0, 0.11F, 0});
    BounceAnimator* ball = attach(node, puck);
    runTo(2, [&] { ASSERT_FLOAT_EQ(node->getPosition().Y, 0.11F); });
    EXPECT_TRUE(near(ball->getVelocity(), {-2, 0, 1}));
}

TEST_P(Projectiles, AreLedByALookAt) {
    ISceneNode* target = addNode({0, 0, 12});
    convey(target, {3, 0, 0});
    LookAtSettings aim;
    aim.target = target;
    aim.shotSpeed = 5;
    ISceneNode* gun = addNode({3, 0, 0});
    LookAtAnimator* look = attach(gun, aim);
    runTo(1); // In 3 s it goes 9 and the shot 15.
    EXPECT_TRUE(near(axisOf(gun), {0.6F, 0, 0.8F}, 1e-3));
    EXPECT_TRUE(look->isOnTarget());
    look->setSetting("ShotSpeed", "2");
    runTo(2);
    EXPECT_TRUE(near(axisOf(gun), vector3df(3, 0, 12).normalize(), 1e-3));
}

using Launches = OnStage;

TEST_F(Launches, TakeTheLowOrTheHighArc) {
    const BounceSettings ball;
    const float range = 100 / 9.81F; // At 45 degrees; at 15 and 75 it is half that.
    const auto at = [](double degrees) {
        return vector3df(0, static_cast<float>(std::sin(degrees * degree)),
                         static_cast<float>(std::cos(degrees * degree))) *
               10;
    };
    EXPECT_TRUE(near(launchVelocity(ball, {1, 2, 0}, {1, 2, range / 2}, 10).value(), at(15)));
    EXPECT_TRUE(near(launchVelocity(ball, {1, 2, 0}, {1, 2, range / 2}, 10, Arc::High).value(), at(75)));
    EXPECT_TRUE(near(launchVelocity(ball, {}, {0, 5, 0}, 10).value(), at(90)));
    EXPECT_FALSE(launchVelocity(ball, {}, {0, 0, 1.001F * range}, 10));
    EXPECT_FALSE(launchVelocity(ball, {}, {1, 0, 0}, -1));
    EXPECT_TRUE(said({"launchVelocity", "speed"}));
}

TEST_F(Launches, ReachTheirPointsThroughDragAndWind) {
    Dice dice(3);
    for (int shot = 0; shot < 60; ++shot) {
        BounceSettings ball;
        ball.drag = dice.between(0.001F, 0.03F);
        ball.wind = dice.inCube(6);
        const vector3df goal = dice.inCube(1) * vector3df(15, 4, 15);
        std::array<float, 2> rises{};
        for (const Arc arc : {Arc::Low, Arc::High}) {
            const auto velocity = launchVelocity(ball, {}, goal, 30, arc);
            ASSERT_TRUE(velocity) << shot;
            EXPECT_NEAR(velocity->getLength(), 30, 1e-4);
            ball.initialVelocity = *velocity;
            const std::vector<vector3df> points = predict(ball, {}, 8).points;
            float miss = goal.getLength();
            for (std::size_t i = 1; i < points.size(); ++i) {
                miss = std::min(
                    miss, irr::core::line3df(points[i - 1], points[i]).getClosestPoint(goal).getDistanceFrom(goal));
            }
            EXPECT_LT(miss, 0.01F) << shot;
            rises[static_cast<std::size_t>(arc)] = velocity->Y;
        }
        EXPECT_LT(rises[0], rises[1]) << shot;
        EXPECT_FALSE(launchVelocity(ball, {}, goal.X > 0 ? vector3df(140, 0, 0) : vector3df(0, 50, 1), 30));
    }
}

} // namespace irranim::test
