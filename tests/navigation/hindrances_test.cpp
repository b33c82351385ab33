// Travellers and what is in their way: doors, moving floors, things off the mesh, and each other.

#include "navigation/course_stage.h"
#include "support/zoo.h"

namespace irranim::test {

IRRANIM_MOVER_SUITE(Hindrances);

TEST_P(Hindrances, AllWhoWaitBehindADoorGoOnWhenItOpens) {
    addYard();
    addWall({0}, 1.2F);
    ISceneNode* door = addSolid({-0.05F, 0, -0.6F}, {0.05F, 3, 0.6F});
    for (int i = 0; i < 20; ++i) {
        const int row = i / 4;
        send(GetParam(), {static_cast<float>(-5 - row), 0, static_cast<float>(i % 4 - 2)}, {8, 0, 0});
    }
    runTo(10);
    door->setPosition({0, 1.5F, 1.3F});
    EXPECT_LT(runUntilFinished(60), 60);
}

TEST_P(Hindrances, WalksOnALiftThatHasLeftTheMesh) {
    floor();
    ISceneNode* lift = addSolid({-4, 0, -4}, {4, 0.2F, 4});
    Unit& unit = add(GetParam(), {-3, 0.2F, 0});
    convey(lift, {0, 1, 0});
    runTo(3);
    unit.route->goTo({2, 3.2F, 0});
    runTo(6, [&] { ASSERT_NEAR(unit.place().Y, lift->getPosition().Y + 0.1, 0.03); });
    EXPECT_NEAR(unit.place().X, 2, 1e-3);
    EXPECT_EQ(unit.finishes, 1);
}

TEST_P(Hindrances, TakesAPathAgainOnceItIsOffABoat) {
    world()->addPlane({{0, -8, 0}, {0, 1, 0}});
    addSolid({0, -1, -9}, {12, 0, 9});
    addSolid({4, 0, -3}, {5, 3, 3});
    drive(addSolid({-10, -1, -2}, {0, 0, 2}), [](ISceneNode& node, double time) {
        node.setPosition({-5, static_cast<float>(-0.5 + 0.02 * std::sin(2 * time)), 0});
    });
    Unit& unit = add(GetParam(), {-5, 0, 0});
    runTo(3);
    unit.route->goTo({9, 0, 0});
    runTo(14, [&] { ASSERT_NEAR(unit.place().Y, 0, 0.03); });
    EXPECT_TRUE(near(unit.place(), {9, 0, 0}, 1e-3));
    EXPECT_EQ(unit.blocks, 0);
}

TEST(OnTheWayOfANewWall, NoWalkerGoesThroughIt) {
    for (int variant = 0; variant < 12 * 12; ++variant) {
        CourseStage stage({16});
        stage.addSolid({-12, -1, -2}, {12, 0, 2});
        auto settings = stage.body<WaypointSettings>();
        settings.speed = static_cast<float>(3 + 3 * (variant % 3));
        Unit& unit = stage.add(settings, {-11, 0, 0});
        (variant & 1) != 0 ? unit.route->goTo({11, 0, 0}) : unit.route->chase(stage.addNode({11, 0, 0}), 1);
        stage.runTo(1.01);
        const int distance = variant / 12;
        const float wall = unit.place().X + 0.35F + 0.15F * static_cast<float>(distance);
        stage.addSolid({wall, 0, -3}, {wall + 0.1F, 3, 3});
        if ((variant & 2) != 0 && (variant & 1) != 0) { // This puts it on the mesh at once.
            EXPECT_FALSE(findPath(settings, {-11, 0, 0}, {11, 0, 0}).complete);
        }
        stage.runTo(2.5);
        EXPECT_LT(unit.place().X, wall) << variant;
    }
}

TEST_P(Hindrances, AChaseStopsOnTheNearSideOfASolidQuarry) {
    floor();
    ISceneNode* crate = addSolid({4, 0, -1}, {6, 2, 1});
    Unit& shy = add(GetParam(), {-3, 0, 0});
    Unit& bold = add(GetParam(), {13, 0, 0});
    shy.route->chase(crate, 2);
    bold.route->chase(crate, 0.5F);
    runTo(8);
    EXPECT_NEAR(std::hypot(shy.place().X - 5, shy.place().Z), 2, 0.01);
    EXPECT_LT(shy.place().X, 3.1F);
    EXPECT_NEAR(bold.place().X, 6.3, cell);
    for (const Unit& unit : units) {
        EXPECT_EQ(unit.route->getState(), WalkState::Idle);
        EXPECT_EQ(unit.finishes, 1);
        EXPECT_EQ(unit.blocks, 0);
    }
}

TEST(PathsIntoACrate, EndOnTheSideThatTheyComeFrom) {
    CourseStage stage;
    stage.floor();
    stage.addSolid({4, 0, -1}, {6, 2, 1});
    const vector3df middle(5, 0, 0);
    for (const vector3df& side : {vector3df(1, 0, 0), vector3df(-1, 0, 0), vector3df(0, 0, 1), vector3df(0, 0, -1)}) {
        const Path path = findPath(stage.body(), middle + side * 10, middle);
        EXPECT_NEAR((path.points.back() - middle).dotProduct(side), 1.3, cell);
    }
}

TEST_P(Hindrances, ChasersOfOneWhoStandsSettleUntilItMoves) {
    floor();
    ISceneNode* player = addNode({5, 0, 0});
    attach(player, body());
    for (int i = 0; i < 16; ++i) {
        const int row = i / 5;
        add(GetParam(), {static_cast<float>(-5 - row), 0, static_cast<float>(i % 5)}).route->chase(player, 1.5F);
    }
    runTo(20);
    std::vector<vector3df> places;
    for (const Unit& unit : units) {
        places.push_back(unit.place());
    }
    runTo(25);
    for (std::size_t i = 0; i < units.size(); ++i) {
        EXPECT_TRUE(near(units[i].place(), places[i], 0));
        EXPECT_EQ(units[i].route->getState(), WalkState::Idle);
        EXPECT_EQ(units[i].finishes, 1);
    }
    player->setPosition({25, 0, 0});
    runTo(50);
    for (const Unit& unit : units) {
        EXPECT_GT(unit.place().X, 20);
        EXPECT_EQ(unit.finishes, 2);
    }
}

TEST(PathsThroughADoor, AreFoundAtAnyAngleFromThreeRadii) {
    Dice dice(1);
    for (int variant = 0; variant < 96; ++variant) {
        CourseStage stage;
        stage.addSolid({-4, -1, -4}, {4, 0, 4});
        // Four tiles meet at the origin.
        const vector3df door =
            variant < 12 ? vector3df() : vector3df(dice.between(-0.5F, 0.5F), 0, dice.between(-0.5F, 0.5F));
        ISceneNode* wall = stage.addNode(door);
        const float yaw = variant < 48 ? static_cast<float>(15 * variant) : dice.between(0, 180);
        wall->setRotation({0, yaw, 0});
        for (const float side : {-1.F, 1.F}) {
            stage.scene->addCubeSceneNode(1, wall, -1, {0, 1.5F, side * 5.45F}, {}, {0.2F, 3, 10});
        }
        stage.world()->addNode(wall);
        const vector3df across = vector3df(0, yaw + 90, 0).rotationToDirection({0, 0, 2});
        EXPECT_NEAR(lengthOf(findPath(stage.body(), door - across, door + across)), 4, cell) << variant;
    }
}

TEST(PathsOverOpenGround, AreFoundToAFarGoal) {
    CourseStage stage;
    stage.floor();
    stage.addSolid({2, 0, -3}, {3, 2, 5});
    stage.addSolid({11997, 0, 11995}, {11998, 2, 12003});
    const Path path = findPath(stage.body(), {0, 0, 0}, {12000, 0, 12000});
    EXPECT_TRUE(path.complete);
    const double shortest = 2 * std::hypot(1.7, 5.3) + std::hypot(12000 - 3.4, 12000 - 10.6);
    EXPECT_NEAR(lengthOf(path), shortest, 0.01 * shortest);
}

TEST(PathsOverOpenGround, GoRoundALongWallToAFarGoal) {
    CourseStage stage;
    stage.floor();
    stage.addSolid({2, 0, -60}, {3, 2, 40});
    const Path path = findPath(stage.body<WaypointSettings>(), {0, 0, 0}, {12000, 0, 0});
    EXPECT_TRUE(path.complete);
    EXPECT_NEAR(lengthOf(path), std::hypot(1.7, 40.3) + 1.6 + std::hypot(12000 - 3.3, 40.3), 1);
}

TEST(PathsOverOpenGround, EndAtAWallThatSplitsAKilometre) {
    CourseStage stage;
    stage.addSolid({-500, -1, -500}, {500, 0, 500});
    stage.addSolid({-0.2F, 0, -500}, {0.2F, 3, 500});
    const Path path = findPath(stage.body<WaypointSettings>(), {-5, 0, 0}, {5, 0, 0});
    EXPECT_FALSE(path.complete);
    EXPECT_TRUE(near(path.points.back(), {-0.5F, 0, 0}, cell));
}

TEST(PathsOverOpenGround, DoNotCrossAGapBetweenTwoFloors) {
    CourseStage stage;
    stage.addSolid({-100, -1, -100}, {4, 0, 100});
    stage.addSolid({5, -1, -100}, {100, 0, 100});
    EXPECT_FALSE(findPath(stage.body(), {-50, 0, 0}, {50, 0, 0}).complete);
}

TEST_P(Hindrances, GoesRoundAParkedCart) {
    floor();
    ISceneNode* cart = addNode();
    attach(cart, body<WaypointSettings>());
    scene->addCubeSceneNode(1, cart, -1, {0, 0.75F, 0}, {}, {2, 1.5F, 4});
    world()->addNode(cart);
    Unit& walker = send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    Unit& chaser = add(GetParam(), {9, 0, 1});
    chaser.route->chase(addNode({-8, 0, 1}), 1);
    const auto keepOut = [&] {
        for (const Unit& unit : units) {
            ASSERT_TRUE(std::abs(unit.place().X) > 1.2F || std::abs(unit.place().Z) > 2.2F);
        }
    };
    EXPECT_LT(runUntilFinished(15, keepOut), 15);
    EXPECT_EQ(walker.blocks + chaser.blocks, 0);
}

TEST_P(Hindrances, GoesRoundARestingBall) {
    floor();
    ISceneNode* ball = scene->addSphereSceneNode(0.5F, 16, nullptr, -1, {0, 0.5F, 0});
    BounceSettings bounce;
    bounce.world = world();
    bounce.radius = 0.5F;
    attach(ball, bounce);
    world()->addNode(ball);
    send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    EXPECT_LT(runUntilFinished(7), 7);
    // It is still in the way, and not on the mesh.
    EXPECT_TRUE(near(ball->getPosition(), {0, 0.5F, 0}, 0.01));
    EXPECT_NEAR(lengthOf(findPath(body(), {-5, 0, 0}, {5, 0, 0})), 10, 1e-3);
}

TEST_P(Hindrances, ThoseOnOneLadderKeepApart) {
    floor()->addLink({{-0.5F, 0, 0}, {0.5F, 5, 0}, true, 3});
    addSolid({0, 0, -5}, {10, 5, 5});
    for (int i = 0; i < 10; ++i) {
        const int row = i / 5;
        const vector3df place(static_cast<float>(3 + row), 5, static_cast<float>(i % 5 - 2));
        i % 2 == 0 ? send(GetParam(), place, {-7, 0, 0}) : send(GetParam(), place * vector3df(-1, 0, 1), {7, 5, 0});
    }
    // Between the axes of their capsules, which are 1.2 long.
    const auto keepApart = [&] {
        for (auto one = units.begin(); one != units.end(); ++one) {
            for (auto other = units.begin(); other != one; ++other) {
                vector3df offset = one->place() - other->place();
                offset.Y = std::max(std::abs(offset.Y) - 1.2F, 0.F);
                ASSERT_GT(offset.getLength(), 0.588F);
            }
        }
    };
    EXPECT_LT(runUntilFinished(45, keepApart), 45);
}

TEST(HindrancesTogether, AreTheSameAtEveryFrameRateAndAfterASave) {
    const auto play = [](Pace pace, double saveAt) {
        CourseStage stage(pace);
        stage.floor()->addLink({{-0.5F, 0, 0}, {0.5F, 5, 0}, true, 3});
        stage.addSolid({0, 0, -5}, {10, 5, 5});
        ISceneNode* cart = stage.addNode({-8, 0, 10});
        attach(cart, stage.body<WaypointSettings>());
        stage.scene->addCubeSceneNode(1, cart, -1, {0, 0.75F, 0}, {}, {2, 1.5F, 4});
        stage.world()->addNode(cart);
        ISceneNode* quarry = stage.addNode({-2, 0, 10});
        for (int i = 0; i < 8; ++i) {
            const auto along = static_cast<float>(i);
            stage.send(Mover::Walker, {-3, 0, along - 4}, {7, 5, along - 4});
            stage.add(Mover::Walker, {-13 - along, 0, 10}).route->chase(quarry, 1);
        }
        if (saveAt > 0) {
            stage.runTo(saveAt);
            stage.reload();
        }
        stage.runTo(16);
        return posesUnder(stage.scene->getRootSceneNode());
    };
    const auto expected = play({20}, 0);
    for (const Pace pace : {Pace{7}, Pace{200}, Pace{0}}) {
        EXPECT_TRUE(samePoses(play(pace, 0), expected, 1e-3)) << pace.milliseconds;
    }
    for (const double saveAt : {2.12, 3.5, 5.04, 8.3, 11.0, 14.0}) {
        EXPECT_TRUE(samePoses(play({20}, saveAt), expected, 1e-3)) << saveAt;
    }
}

} // namespace irranim::test
