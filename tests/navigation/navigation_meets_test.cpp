// Navigation together with the library's other features.

#include "navigation/course_stage.h"
#include "support/zoo.h"

namespace irranim::test {
namespace {

/// Two rooms with a door that slides open and shut, a lift, a ladder, a player, and a dozen on errands.
void addErrands(CourseStage& stage, unsigned seed) {
    Dice dice(seed);
    stage.addYard();
    stage.addWall({0, 5}, 1.5F);
    stage.addSolid({4, 0, -6}, {7, 1.2F, -3});
    stage.world()->addLink({{3.4F, 0, -4}, {4.6F, 1.2F, -4}, true, 1});
    WaypointSettings slide;
    slide.waypoints = {{0, 4.5F, 0}, {0, 1.5F, 0}};
    slide.waypoints[0].wait = slide.waypoints[1].wait = 2;
    slide.repeat = Repeat::Loop;
    slide.speed = 5;
    slide.faceTravel = false;
    attach(stage.addSolid({-0.05F, 0, -0.75F}, {0.05F, 3, 0.75F}), slide);
    for (int i = 0; i < 12; ++i) {
        const vector3df start(i % 2 == 0 ? -3 : 3, 0, static_cast<float>(i) - 2);
        const auto walk = [&](auto settings) {
            settings.waypoints = {{-start.X, 0, dice.between(-2, 9)}, i % 3 == 0 ? vector3df(6, 1.2F, -5) : start};
            settings.repeat = Repeat::Loop;
            settings.corners = static_cast<Corners>(i % 3);
            settings.chase = i >= 10 ? stage.units[i - 10].node : nullptr;
            Unit& unit = stage.add(settings, start);
            if (i % 4 < 2) {
                stage.world()->addCapsule(unit.node, Capsule());
            }
        };
        i % 3 == 1 ? walk(stage.body()) : walk(stage.body<WaypointSettings>());
    }
}

} // namespace

IRRANIM_MOVER_SUITE(OnTheWay);

TEST_P(OnTheWay, RidesALiftWhileItStandsAndWalksOffWhenThatRests) {
    addSolid({-6, -1, -2}, {-1, 0, 2});
    addSolid({1, 2, -2}, {6, 3, 2});
    ISceneNode* lift = addSolid({-1, -0.2F, -1}, {1, 0, 1});
    Unit& unit = send(GetParam(), {-4, 0, 0}, {0, 0, 0});
    runTo(3);
    WaypointSettings haul;
    haul.waypoints = {lift->getPosition() + vector3df(0, 3, 0)};
    haul.speed = 1;
    haul.faceTravel = false;
    attach(lift, haul);
    runTo(5, [&] { EXPECT_NEAR(unit.place().Y, lift->getPosition().Y + 0.1, 1e-3); });
    unit.route->goTo({5, 3, 0});
    runTo(10);
    EXPECT_TRUE(near(unit.place(), {5, 3, 0}, 1e-3));
}

TEST_P(OnTheWay, IsNotLedThroughADoorThatIsStillMoving) {
    addYard();
    addWall({0}, 1.5F);
    ISceneNode* door = addSolid({-0.05F, 0, -0.75F}, {0.05F, 3, 0.75F});
    drive(door, [](ISceneNode& node, double time) {
        node.setPosition({0, 1.5F, static_cast<float>(0.1 * std::sin(5 * time))});
    });
    Unit& unit = send(GetParam(), {-3, 0, 0}, {3, 0, 0});
    runTo(8, [&] { ASSERT_LT(unit.place().X, -0.3F); });
    EXPECT_EQ(unit.route->getState(), WalkState::Blocked);
}

TEST_P(OnTheWay, GoesUpALadderAndThenOverItsLedge) {
    floor();
    addSolid({0, 0, -2}, {5, 4, 2});
    world()->addLink({{-0.5F, 0, 0}, {0.5F, 4, 0}});
    Unit& unit = send(GetParam(), {-0.5F, 0, 0}, {0.5F, 4, 0});
    const auto isOutsideTheLedge = [&] { EXPECT_TRUE(unit.place().X < -0.45F || unit.place().Y > 3.95F); };
    EXPECT_NEAR(runUntilFinished(5, isOutsideTheLedge), (4 + 1) / 2.0, 0.12);
    unit.route->goTo({-3, 0, 0});
    runTo(9, isOutsideTheLedge);
    EXPECT_TRUE(near(unit.place(), {-3, 0, 0}, 1e-3));
}

TEST_P(OnTheWay, SharesATeleporterWithThoseWhoComeTheOtherWay) {
    floor()->addLink({{-20, 0, 0}, {20, 0, 0}, true, 0});
    for (int i = 0; i < 60; ++i) {
        const int row = i / 20;
        const vector3df side(i % 2 == 0 ? 1.F : -1.F, 1, 1);
        const vector3df place(static_cast<float>(24 + row), 0, static_cast<float>(i / 2 % 10) - 4.5F);
        send(GetParam(), place * side, vector3df(-place.X - 5, 0, 1.5F * place.Z) * side);
    }
    EXPECT_LT(runUntilFinished(40), 40);
    EXPECT_GT(nearest, 0.588F);
}

TEST(OnTheWayOfADoor, AWalkerIsNotCarriedOffButStepsOut) {
    CourseStage stage;
    stage.floor();
    Unit& unit = stage.add(Mover::Walker, {0, 0, 0.1F});
    Unit& beside = stage.add(Mover::Walker, {-1, 0, -0.2F});
    WaypointSettings slide;
    slide.waypoints = {{0.1F, 0.7F, 0}};
    slide.faceTravel = false;
    attach(stage.addSolid({1.6F, 0, -0.12F}, {4.6F, 1.4F, 0.12F}), slide);
    stage.runTo(4);
    EXPECT_NEAR(unit.place().X, 0, 0.5);
    EXPECT_LT(beside.place().Z, -0.12 - 0.3 + cell);
}

TEST_P(OnTheWay, StandsWhilePausedAndGoesOnFromWhereItIsPut) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    Unit& unit = send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    runTo(1);
    findAll(unit.node).at(0)->pause();
    runTo(1.1);
    const vector3df paused = unit.place();
    runTo(3);
    EXPECT_TRUE(near(unit.place(), paused, 0));
    findAll(unit.node).at(0)->resume();
    unit.node->setPosition({0, 0, -5});
    EXPECT_NEAR(runUntilFinished(9), 3 + std::sqrt(50) / 2, 0.06);
}

TEST_P(OnTheWay, GoesOnInAClone) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    Unit& unit = send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    runTo(1);
    ISceneNode* copy = unit.node->clone();
    unit.node->remove();
    units.clear();
    runTo(7);
    EXPECT_TRUE(near(copy->getPosition(), {5, 0, 0}, 1e-3));
}

TEST_P(OnTheWay, OutlivesItsWorldAndItsPathfinder) {
    floor();
    Unit& unit = send(GetParam(), {0, 0, 0}, {9, 0, 0});
    runTo(1);
    installPathfinder(device, {});
    runTo(2);
    installNavigation(device);
    runTo(3);
    EXPECT_TRUE(near(unit.place(), {6, 0, 0}, 0.1));
    world()->remove();
    runTo(4);
    EXPECT_TRUE(near(unit.place(), {6, 0, 0}, 0.1));
    EXPECT_TRUE(said({"World is gone"}));
}

TEST(Errands, AreTheSameAfterASave) {
    // The door moves from 2.6 to 3.2 s, and is on the mesh 0.3 s later.
    for (unsigned seed = 0; seed < 8; ++seed) {
        CourseStage original;
        CourseStage other;
        addErrands(original, seed);
        addErrands(other, seed);
        original.runTo(12);
        other.runTo(2.52 + 0.14 * seed);
        other.reload();
        other.runTo(12);
        const auto expected = posesUnder(original.scene->getRootSceneNode());
        EXPECT_TRUE(samePoses(posesUnder(other.scene->getRootSceneNode()), expected, 1e-3)) << seed;
    }
}

TEST(Errands, SurviveWhateverCallbacksDo) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        CourseStage stage(meetingPaces[1 + seed % 4]);
        addErrands(stage, seed);
        Dice dice(seed);
        const auto meddle = [&] {
            Unit& unit = stage.units[static_cast<std::size_t>(dice.between(0, 11.9F))];
            const vector3df place(dice.between(1, 3), 0, dice.between(-2, 9));
            if (!unit.node) {
                return;
            }
            switch (static_cast<int>(dice.between(0, 8))) {
            case 0:
                stage.scene->addToDeletionQueue(std::exchange(unit.node, nullptr));
                break;
            case 1:
                detach(findAll(std::exchange(unit.node, nullptr)).at(0));
                break;
            case 2:
                unit.node->setPosition(place);
                break;
            case 3:
                unit.node->setVisible(!unit.node->isVisible());
                break;
            case 4:
                stage.world()->addQuad(place, place + vector3df(1, 0, 0), place + vector3df(1, 1, 0),
                                       place + vector3df(0, 1, 0));
                break;
            case 5:
                findAll(unit.node).at(0)->setSetting("Radius", "0.35");
                break;
            case 6:
                stage.world()->addLink({place, -place, true, 0});
                break;
            default:
                EXPECT_FALSE(findPath(stage.body(), {-2, 0, 0}, place).points.empty());
            }
        };
        for (Unit& unit : stage.units) {
            unit.route->onWaypoint([&](std::size_t) { meddle(); });
            unit.route->onBlocked(meddle);
            unit.route->onLink([&](LinkId) { meddle(); });
        }
        stage.runTo(20, [&] {
            for (const Unit& unit : stage.units) {
                const vector3df place = unit.node ? unit.place() : vector3df();
                ASSERT_TRUE(place.Y > -0.01F && place.Y < 3.5F && place.getLength() < 40) << seed;
            }
        });
    }
}

} // namespace irranim::test
