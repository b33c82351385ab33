#include "navigation/course_stage.h"

namespace irranim::test {
namespace {

/// Two of the default radius, less 2%.
constexpr float leastApart = 0.588F;

vector3df onCircle(int index, int count, float radius) {
    const double angle = 360.0 * index / count * degree;
    return vector3df(static_cast<float>(std::cos(angle)), 0, static_cast<float>(std::sin(angle))) * radius;
}

/// In rows of ten, a metre apart, from x = 3 on.
vector3df inRanks(int index) {
    const int row = index / 10;
    return {static_cast<float>(3 + row), 0, static_cast<float>(index % 10) - 4.5F};
}

void sendThroughDoor(CourseStage& stage, Mover mover, int count, bool bothWays) {
    stage.addYard();
    stage.addWall({0}, 1.5F);
    for (int i = 0; i < count; ++i) {
        const vector3df side(bothWays && i % 2 == 1 ? 1.F : -1.F, 1, 1);
        const vector3df place = inRanks(bothWays ? i / 2 : i);
        stage.send(mover, place * side, vector3df(1.5F * place.X - 22.5F, 0, 1.5F * place.Z) * side);
    }
}

std::vector<vector3df> placesIn(const Stage& stage) {
    std::vector<vector3df> places;
    for (ISceneNode* node : stage.scene->getRootSceneNode()->getChildren()) {
        if (findRouteFollower(node)) {
            places.push_back(node->getPosition());
        }
    }
    return places;
}

} // namespace

IRRANIM_MOVER_SUITE(Crowd);

TEST_P(Crowd, TwoSwapPlacesHeadOn) {
    floor();
    send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    send(GetParam(), {5, 0, 0}, {-5, 0, 0});
    EXPECT_LT(runUntilFinished(9), 6);
    EXPECT_GT(nearest, 0.6F);
    EXPECT_TRUE(near(units[0].place(), {5, 0, 0}, 1e-3));
}

TEST_P(Crowd, TwoOnOneSpotPart) {
    floor();
    send(GetParam(), {0, 0, 0}, {5, 0, 0});
    send(GetParam(), {0, 0, 0}, {5, 0, 0});
    runTo(1);
    EXPECT_LT(runUntilFinished(9), 4);
    EXPECT_GT(nearest, leastApart);
}

TEST_P(Crowd, TwoPassOnACatwalkOrTakeTurns) {
    for (const float width : {1.4F, 1.0F}) {
        CourseStage stage;
        stage.addSolid({-8, -1, -3}, {-3, 0, 3});
        stage.addSolid({3, -1, -3}, {8, 0, 3});
        stage.addSolid({-3, -1, -width / 2}, {3, 0, width / 2});
        stage.send(GetParam(), {-5, 0, 0}, {5, 0, 0});
        stage.send(GetParam(), {5, 0, 0}, {-5, 0, 0});
        const double time = stage.runUntilFinished(20, [&] {
            for (const Unit& unit : stage.units) {
                EXPECT_NEAR(unit.place().Y, 0, 1e-3);
            }
        });
        EXPECT_LT(time, width > 1.2F ? 6.5 : 12) << width;
        EXPECT_GT(stage.nearest, leastApart);
    }
}

TEST_P(Crowd, SevenSettleRoundOnePoint) {
    floor();
    for (int i = 0; i < 7; ++i) {
        send(GetParam(), onCircle(i, 7, 5), {0, 0, 0});
    }
    EXPECT_LT(runUntilFinished(8), 8);
    const std::vector<vector3df> settled = placesIn(*this);
    runTo(12);
    EXPECT_GT(nearest, leastApart);
    for (std::size_t i = 0; i < units.size(); ++i) {
        EXPECT_TRUE(near(units[i].place(), settled[i], 0));
        EXPECT_LT(units[i].place().getLength(), 1.2F);
        EXPECT_EQ(units[i].finishes, 1);
    }
}

TEST_P(Crowd, AFileGathersRoundItsGoal) {
    floor();
    for (int i = 0; i < 5; ++i) {
        send(GetParam(), {static_cast<float>(5 + i), 0, 0}, {0, 0, 0});
    }
    EXPECT_LT(runUntilFinished(9), 9);
    for (const Unit& unit : units) {
        EXPECT_LT(unit.place().getLength(), 1.3F);
    }
}

TEST_P(Crowd, TwentyComeDownARampHoweverTheyAreSent) {
    std::array<double, 3> times{};
    for (std::size_t how = 0; how < times.size(); ++how) {
        CourseStage stage;
        stage.addDeck();
        ISceneNode* target = stage.addNode({5, 0, 0});
        for (int i = 0; i < 20; ++i) {
            const int row = i / 4;
            Unit& unit =
                stage.add(GetParam(), {static_cast<float>(1 + row), 3, 0.9F * static_cast<float>(i % 4) - 1.35F});
            how == 2 ? unit.route->chase(target, 1.5F) : unit.route->goTo({5, 0, 0});
        }
        stage.runTo(25, [&] {
            for (Unit& unit : stage.units) {
                times[how] = unit.place().Y > 0.01F ? stage.seconds() : times[how];
                how == 1 && unit.route->goTo({5, 0, 0});
            }
        });
        for (const Unit& unit : stage.units) {
            EXPECT_LT(unit.place().getDistanceFrom({5, 0, 0}), 4.5F) << how;
        }
    }
    EXPECT_NEAR(times[1], times[0], 0.1 * times[0]);
    EXPECT_NEAR(times[2], times[0], 0.1 * times[0]);
}

TEST_P(Crowd, GoesRoundOneWhoStands) {
    floor();
    Unit& player = add(Mover::Character, {0, 0, 0});
    Unit& idler = add(Mover::Walker, {3, 0, 0});
    player.finishes = idler.finishes = 1;
    send(GetParam(), {-4, 0, 0}, {6, 0, 0});
    EXPECT_LT(runUntilFinished(9), 5.6);
    EXPECT_GT(nearest, leastApart);
    EXPECT_TRUE(near(player.place(), {0, 0, 0}));
    EXPECT_TRUE(near(idler.place(), {3, 0, 0}));
}

TEST_P(Crowd, GetsThroughADoorFromBothSides) {
    sendThroughDoor(*this, GetParam(), 40, true);
    EXPECT_LT(runUntilFinished(60), 40);
    EXPECT_GT(nearest, leastApart);
}

TEST_P(Crowd, IsTheSameAtEveryFrameRate) {
    expectSameAtEveryFrameRate(
        [&](Stage& stage) {
            installNavigation(stage.device);
            stage.floor();
            stage.addSolid({-0.1F, 0, -9}, {0.1F, 3, -0.75F});
            stage.addSolid({-0.1F, 0, 0.75F}, {0.1F, 3, 9});
            for (int i = 0; i < 16; ++i) {
                const auto walk = [&](auto settings) {
                    settings.world = stage.world();
                    settings.waypoints = {-onCircle(i, 16, 4) + vector3df(0.5F, 0, 0)};
                    attach(stage.addNode(onCircle(i, 16, 4) + vector3df(0.5F, 0, 0)), settings);
                };
                GetParam() == Mover::Walker ? walk(WaypointSettings()) : walk(CharacterSettings());
            }
            stage.runTo(6);
            return placesIn(stage);
        },
        1e-4);
}

TEST_P(Crowd, IsTheSameAfterASaveAndWhenBakedAhead) {
    sendThroughDoor(*this, GetParam(), 20, true);
    runTo(9);
    for (const double time : {0.02, 1.36, 3.1, 5.0}) {
        CourseStage other;
        sendThroughDoor(other, GetParam(), 20, true);
        prepareNavigation(other.body());
        other.runTo(time);
        other.reload();
        other.runTo(9);
        const std::vector<vector3df> places = placesIn(other);
        for (std::size_t i = 0; i < units.size(); ++i) {
            EXPECT_TRUE(near(places.at(i), units[i].place())) << time;
        }
    }
}

using Manners = OnCourse;

TEST_F(Manners, TheLowerPriorityGivesWayWhateverItsSize) {
    floor();
    auto proud = body<WaypointSettings>(0.2F);
    proud.priority = 1;
    proud.waypoints = {{5, 0, 0}};
    Unit& small = add(proud, {-5, 0, 0});
    add(Mover::Walker, {5, 0, 0}, 0.8F).route->goTo({-5, 0, 0});
    EXPECT_LT(runUntilFinished(9, [&] { EXPECT_NEAR(small.place().Z, 0, 1e-3); }), 6.5);
    EXPECT_GT(nearest, 0.98F);
}

TEST_F(Manners, OneWhoOptsOutGoesThroughOthers) {
    floor();
    auto ghost = body<WaypointSettings>();
    ghost.avoidOthers = false;
    ghost.waypoints = {{5, 0, 0}};
    add(ghost, {-5, 0, 0});
    send(Mover::Walker, {5, 0, 0}, {-5, 0, 0});
    EXPECT_NEAR(runUntilFinished(9), 5, 0.021);
    EXPECT_LT(nearest, 0.05F);
}

TEST_F(Manners, OneWhoStandsInADoorMakesRoomAndGoesBack) {
    addYard();
    addWall({0});
    Unit& idler = add(Mover::Walker, {0, 0, 0});
    idler.finishes = 1;
    send(Mover::Walker, {-3, 0, 0}, {6, 0, 0});
    EXPECT_LT(runUntilFinished(12), 7);
    runTo(12);
    EXPECT_GT(nearest, leastApart);
    EXPECT_TRUE(near(idler.place(), {0, 0, 0}, 0.01));
}

TEST_F(Manners, APlayerInADoorBlocksItUntilTheyLeave) {
    addYard();
    addWall({0});
    Unit& player = add(Mover::Character, {0, 0, 0});
    Unit& unit = send(Mover::Walker, {-3, 0, 0}, {6, 0, 0});
    runTo(6);
    EXPECT_EQ(unit.route->getState(), WalkState::Blocked);
    EXPECT_EQ(unit.blocks, 1);
    player.route->goTo({2, 0, 4});
    EXPECT_LT(runUntilFinished(15), 11);
}

TEST_F(Manners, AHundredCrossACircle) {
    floor();
    auto settings = body<WaypointSettings>();
    settings.speed = 1.4F;
    for (int i = 0; i < 100; ++i) {
        add(settings, onCircle(i, 100, 16)).route->goTo(-onCircle(i, 100, 16));
    }
    EXPECT_LT(runUntilFinished(60), 40);
    EXPECT_GT(nearest, leastApart);
}

TEST_F(Manners, AHundredGetThroughADoor) {
    for (const bool bothWays : {false, true}) {
        CourseStage stage({50});
        sendThroughDoor(stage, Mover::Walker, 100, bothWays);
        for (const Unit& unit : stage.units) {
            find<WaypointAnimator>(unit.node)->setSetting("Speed", "1.4");
        }
        EXPECT_LT(stage.runUntilFinished(100), bothWays ? 100 : 48);
        EXPECT_GT(stage.nearest, leastApart);
    }
}

TEST_P(Crowd, TakesTurnsInALongCorridor) {
    addYard();
    addSolid({-2.5F, 0, -30}, {2.5F, 3, -0.5F});
    addSolid({-2.5F, 0, 0.5F}, {2.5F, 3, 30});
    for (int i = 0; i < 30; ++i) {
        const vector3df side(i % 2 == 0 ? 1.F : -1.F, 1, 1);
        const vector3df place = inRanks(i / 2) + vector3df(2, 0, 0);
        send(GetParam(), place * side, place * side * vector3df(-1.5F, 1, 1.5F));
    }
    EXPECT_LT(runUntilFinished(120), 120);
    EXPECT_GT(nearest, leastApart);
}

/// Nine rooms with narrow doors, in which forty of three sizes and many speeds change places.
TEST_P(Crowd, NeverJamsInRandomRooms) {
    for (unsigned seed = 0; seed < (std::getenv("IRRANIM_LONG_RUN") ? 200U : 3U); ++seed) {
        CourseStage stage({50});
        Dice dice(seed);
        stage.addSolid({-7.5F, -1, -7.5F}, {7.5F, 0, 7.5F});
        for (int wall = 0; wall < 12; ++wall) {
            const auto turned = [&](float across, float y, float along) {
                across += wall % 2 == 0 ? -2.5F : 2.5F;
                return wall < 6 ? vector3df(across, y, along) : vector3df(along, y, across);
            };
            const int room = wall % 6 / 2 - 1;
            const float middle = 5 * static_cast<float>(room);
            const float door = middle + dice.between(-0.8F, 0.8F);
            const float thickness = dice.between(0.1F, 0.7F);
            const float half = dice.between(0.6F, 0.8F);
            stage.addSolid(turned(-thickness, 0, middle - 2.5F), turned(thickness, 3, door - half));
            stage.addSolid(turned(-thickness, 0, door + half), turned(thickness, 3, middle + 2.5F));
        }
        const auto placeOfNumber = [](unsigned number) {
            const auto along = [](unsigned ninth) {
                const unsigned room = ninth / 3;
                return 5 * static_cast<float>(room) + 1.1F * static_cast<float>(ninth % 3) - 6.1F;
            };
            return vector3df(along(number % 9), 0, along(number / 9 % 9));
        };
        for (unsigned i = 0; i < 40; ++i) {
            Unit& unit = stage.add(GetParam(), placeOfNumber(2 * i + seed), 0.2F + 0.1F * static_cast<float>(i % 3));
            findAll(unit.node).at(0)->setSetting("Speed", std::to_string(1 + i % 4));
            unit.route->goTo(placeOfNumber(37 * i + 5 * seed));
        }
        EXPECT_LT(stage.runUntilFinished(90), 90) << seed;
    }
}

} // namespace irranim::test
