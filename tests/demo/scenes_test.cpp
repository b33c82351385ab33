#include "session.h"
#include "support/samples.h"
#include "support/scratch_folder.h"
#include "support/zoo.h"

#include <fstream>
#include <map>
#include <set>

namespace irranim::test {
namespace {

const std::filesystem::path mediaFolder = IRRANIM_SOURCE_DIR "/media";

/// A demo scene, built by the demo's own code and run at a test's pace.
class DemoScene : public AtEveryPace {
protected:
    void open(const demo::Scene& wanted) {
        session.emplace(kit, wanted);
        frame();
    }
    /// With the scene's own controls too.
    void play(double duration, double frameSeconds = 0.02) {
        for (int i = 0; i < std::lround(duration / frameSeconds); ++i) {
            session->advance(frameSeconds);
        }
    }
    void reopen() {
        const ScratchFolder folder;
        ASSERT_TRUE(session->save(folder.path / "scene.irr") && session->reload(folder.path / "scene.irr"));
    }
    [[nodiscard]] std::vector<ISceneNode*> named(const std::string& name) const {
        std::vector<ISceneNode*> found = demo::nodesUnder(scene->getRootSceneNode());
        const auto differs = [&](const ISceneNode* each) { return each->getName() != name; };
        found.erase(std::remove_if(found.begin(), found.end(), differs), found.end());
        return found;
    }
    void TearDown() override { session.reset(); }

    demo::Kit kit{*device, mediaFolder};
    std::optional<demo::Session> session;
};

using DemoAtOnePace = DemoScene;
INSTANTIATE_TEST_SUITE_P(Paces, DemoScene, ::testing::Values(Pace{4}, Pace{50}, Pace{0}));
INSTANTIATE_TEST_SUITE_P(Once, DemoAtOnePace, ::testing::Values(Pace{20}));

TEST_P(DemoScene, TheRobotKeepsItsTimetable) {
    open(demo::robotScene());
    auto* robot = static_cast<irr::scene::IAnimatedMeshSceneNode*>(node("robot"));
    struct Row {
        double time;
        vector3df place;
        double yaw;
    };
    for (const Row& row : {Row{10, {349.639F, 0, 40.893F}, 357.397}, Row{15.731, {549.984F, 0, 49.994F}, 158.962},
                           Row{20, {410.528F, 0, -3.643F}, 158.962}, Row{35.629, {-100, 0, -200}, 158.962},
                           Row{37, {-100, 0, -200}, 158.962}}) {
        runTo(row.time);
        EXPECT_TRUE(near(robot->getPosition(), row.place, 1e-3)) << row.time;
        EXPECT_TRUE(nearAngle(robot->getRotation().Y, row.yaw));
        EXPECT_EQ(find<WaypointAnimator>(robot)->hasFinished(), row.time > 35);
        EXPECT_EQ(robot->getStartFrame(), row.time > 35 ? 0 : 70);
    }
}

TEST_P(DemoScene, TheTurretsTrackEachInTheirWay) {
    open(demo::turretsScene());
    vector3df slow = node("40 degrees/s")->getRotation();
    double last = 0;
    runTo(12, [&] {
        const auto wanted = [&](const char* name) {
            return (node("drone")->getPosition() - node(name)->getPosition()).getHorizontalAngle();
        };
        ASSERT_TRUE(nearAngle(node("instant")->getRotation().X, wanted("instant").X, 0.01));
        ASSERT_TRUE(nearAngle(node("instant")->getRotation().Y, wanted("instant").Y, 0.01));
        ASSERT_TRUE(nearAngle(node("yaw only")->getRotation().Y, wanted("yaw only").Y, 0.01));
        ASSERT_EQ(node("yaw only")->getRotation().X, 0);
        ASSERT_TRUE(nearAngle(node("90 degree arc")->getRotation().Y, 0, 45.001));
        ASSERT_TRUE(nearAngle(node("40 degrees/s")->getRotation().Y, slow.Y, 40 * (seconds() - last) + 1e-3));
        ASSERT_TRUE(near(axisOf(*node("base and barrel")->getChildren().begin()),
                         wanted("base and barrel").rotationToDirection()));
        slow = node("40 degrees/s")->getRotation();
        last = seconds();
    });
}

TEST_P(DemoScene, TheHousesRailsAndWallsStopAWalker) {
    open(demo::houseScene());
    ICameraSceneNode* eye = kit.camera("eye");
    EXPECT_TRUE(near(eye->getPosition(), {1, 1.7F, 0}));
    EXPECT_FLOAT_EQ(eye->getNearValue(), 0.1F);
    key(irr::KEY_KEY_E, true);
    runTo(7);
    EXPECT_TRUE(near(eye->getPosition(), {1, 1.7F, 9.7F}, 1e-3));
    eye->setPosition({1, 1.7F, 2.5F});
    key(irr::KEY_KEY_E, false);
    key(irr::KEY_KEY_S, true);
    runTo(8);
    EXPECT_TRUE(near(eye->getPosition(), {0.5F, 1.7F, 2.5F}, 1e-3));
}

TEST_P(DemoScene, TheSphereFirstTouchesAtNineTenthsAndRepeats) {
    open(demo::planesScene());
    for (const auto& [time, z] : {std::pair(0.9, 4.5F), {2.7, -4.5F}, {4.5, 4.5F}, {36.9, 4.5F}}) {
        runTo(time);
        EXPECT_TRUE(near(node("ball")->getPosition(), {0, 0, z}));
    }
}

TEST_P(DemoAtOnePace, TheTextbookTestsFailAsTextbooksWarn) {
    open(demo::planesScene());
    const auto furthest = [&] {
        float z = 0;
        for (int i = 0; i < 200; ++i) {
            play(0.02);
            z = std::max(z, std::abs(node("ball")->getPosition().Z));
        }
        return z;
    };
    for (int i = 0; i < 5; ++i) { // 160 a second: frames land on 3.2 and 6.4.
        session->controls().onKey(irr::KEY_UP);
    }
    EXPECT_LE(furthest(), 4.5F);
    session->controls().onKey(irr::KEY_KEY_M);
    EXPECT_NEAR(furthest(), 6.4, 1e-4);
    EXPECT_EQ(session->controls().status().find("through 0 times"), std::string::npos);
    session->controls().onKey(irr::KEY_KEY_M);
    EXPECT_NEAR(furthest(), 6.4, 1e-4);
    EXPECT_NE(session->controls().status().find("through 0 times"), std::string::npos);
}

TEST_P(DemoAtOnePace, OnTheTerrainAClickSendsTheRobotOverTheGround) {
    open(demo::terrainScene());
    auto* terrain = static_cast<irr::scene::ITerrainSceneNode*>(scene->getSceneNodeFromType(irr::scene::ESNT_TERRAIN));
    ISceneNode* robot = node("robot");
    for (int view = 0; view < 3; ++view) {
        click(420, 300);
        const vector3df start = robot->getPosition();
        runTo(seconds() + 0.1);
        const vector3df place = robot->getPosition();
        EXPECT_NEAR(std::hypot(place.X - start.X, place.Z - start.Z), 5, 1e-3);
        EXPECT_NEAR(place.Y, terrain->getHeight(place.X, place.Z), 1e-2);
        session->controls().onKey(irr::KEY_KEY_V);
    }
    ICameraSceneNode* overhead = kit.camera("overhead");
    overhead->setPosition({900, 400, 0});
    overhead->setTarget({900, 0, 20});
    EXPECT_TRUE(near(find<ClickToMoveAnimator>(overhead)->pick({320, 240}).value(), {190, 0, 20}, 1e-2));
}

TEST_P(DemoAtOnePace, OnTheTerrainTreesAreSolidButClicksLandOnTheGround) {
    open(demo::terrainScene());
    auto* terrain = static_cast<irr::scene::ITerrainSceneNode*>(scene->getSceneNodeFromType(irr::scene::ESNT_TERRAIN));
    int trees = 0;
    for (ISceneNode* tree : scene->getRootSceneNode()->getChildren()) {
        if (tree->getName() == std::string("tree")) {
            ++trees;
            const vector3df foot = tree->getPosition();
            EXPECT_NEAR(foot.Y, terrain->getHeight(foot.X, foot.Z), 1e-2);
            EXPECT_EQ(kit.world()->castRay(foot + vector3df(0, 100, 0), foot).value().node, tree);
        }
    }
    EXPECT_GT(trees, 50);

    const vector3df foot = node("tree")->getPosition();
    ICameraSceneNode* overhead = kit.camera("overhead");
    overhead->setPosition(foot + vector3df(0, 300, -30));
    overhead->setTarget(foot);
    EXPECT_TRUE(near(find<ClickToMoveAnimator>(overhead)->pick({320, 240}).value(), foot, 1e-2));

    runTo(2); // Its first route is 86 long, and clear of them.
    EXPECT_TRUE(near(node("robot")->getPosition(), {70, terrain->getHeight(70, 10), 10}, 1e-2));
}

TEST_P(DemoAtOnePace, EverySceneGoesOnAlikeAfterSavingAndReloading) {
    const ScratchFolder folder;
    const auto file = folder.path / "saved.irr";
    const auto animated = [&] {
        std::vector<vector3df> places;
        for (ISceneNode* each : nodesUnder(scene->getRootSceneNode())) {
            if (!findAll(each).empty() &&
                each->getName() != std::string("our jump")) { // The scene's own code times that.
                places.push_back(placeOf(each));
            }
        }
        return places;
    };
    for (const demo::Scene& each : demo::allScenes()) {
        open(each);
        EXPECT_FALSE(session->reload(file));
        play(1.6, 0.1);
        ASSERT_TRUE(session->save(file));
        play(0.5, 0.1);
        const auto expected = animated();
        ASSERT_TRUE(session->reload(file));
        play(0.5, 0.1);
        EXPECT_TRUE(samePoses(animated(), expected, 2e-3)) << each.name;
    }
}

TEST_P(DemoAtOnePace, ThePlaygroundSwitchesViewAndThrowsBalls) {
    open(demo::playgroundScene());
    session->controls().onKey(irr::KEY_KEY_V);
    frame();
    key(irr::KEY_KEY_W, true);
    play(1);
    key(irr::KEY_KEY_W, false);
    play(0.5);
    session->controls().onKey(irr::KEY_KEY_V);
    session->controls().onKey(irr::KEY_KEY_F);
    play(0.1);
    EXPECT_NEAR(node("player")->getPosition().Z, -4.5 + 2.5, 1e-3); // What it loses starting, it gains stopping.
    EXPECT_GT(node("thrown ball")->getPosition().Z, -1.5);
}

TEST_P(DemoAtOnePace, CoinsArePickedUpByThePlayerAloneInEitherView) {
    open(demo::playgroundScene());
    kit.throwBall({2, 1.5F, -2}, {}); // Through the first coin.
    play(0.5);
    EXPECT_EQ(session->controls().status(), "0 of 10 coins");
    node("player")->setPosition({2, 0, -2.6F}); // The capsule's radius and the coin's make 0.55.
    play(0.1);
    EXPECT_EQ(session->controls().status(), "0 of 10 coins");
    node("player")->setPosition({2, 0, -2.5F});
    play(0.1);
    EXPECT_EQ(session->controls().status(), "1 of 10 coins");

    session->controls().onKey(irr::KEY_KEY_V);
    reopen();
    key(irr::KEY_KEY_W, true);
    play(1.2); // Nearly 3 metres: past the coin at z = 0, and short of that at 2.
    EXPECT_EQ(session->controls().status(), "2 of 10 coins");
}

TEST_P(DemoAtOnePace, ThePlayerCrouchesThroughTheTunnelToItsCoinInEitherView) {
    for (const bool firstPerson : {false, true}) {
        open(demo::playgroundScene());
        node("player")->setPosition({-7.8F, 0, -5.5F});
        play(0.1);
        if (firstPerson) {
            session->controls().onKey(irr::KEY_KEY_V);
            play(0.02);
        }
        key(irr::KEY_KEY_C, true);
        key(irr::KEY_KEY_W, true);
        play(2.5); // It is within reach after 1.95 metres, at 1.25 a second.
        key(irr::KEY_KEY_C, false);
        key(irr::KEY_KEY_W, false);
        EXPECT_EQ(session->controls().status(), "1 of 10 coins") << firstPerson;
    }
}

TEST_P(DemoAtOnePace, ThePlayerWadesThroughThePitInEitherView) {
    for (const bool firstPerson : {false, true}) {
        open(demo::playgroundScene());
        // Beside the middle, where a straight row would jam against the far rim and be passed through.
        node("player")->setPosition({4.55F, 0, -10.5F});
        play(0.1);
        if (firstPerson) {
            session->controls().onKey(irr::KEY_KEY_V);
            play(0.02);
        }
        const std::vector<ISceneNode*> balls = named("pit ball");
        ASSERT_EQ(balls.size(), 60U);
        key(irr::KEY_KEY_W, true);
        play(1.1);
        key(irr::KEY_KEY_W, false);
        play(0.5);
        const vector3df feet = node("player")->getPosition();
        EXPECT_TRUE(near(feet, {4.55F, 0, -10.5F + 2.5F * 1.1F}, 0.05)) << firstPerson;
        for (const ISceneNode* ball : balls) {
            const vector3df place = ball->getPosition();
            const vector3df axis(feet.X, std::clamp(place.Y, 0.3F, 1.5F), feet.Z);
            EXPECT_GT(place.getDistanceFrom(axis), 0.3 + 0.14 - 0.01) << firstPerson;
            EXPECT_GT(place.Y, 0.14 - 1e-3);
            for (const ISceneNode* other : balls) {
                EXPECT_TRUE(other == ball || place.getDistanceFrom(other->getPosition()) > 0.98 * 0.28);
            }
        }
        key(irr::KEY_KEY_W, true);
        play(1.1);
        key(irr::KEY_KEY_W, false);
        EXPECT_GT(node("player")->getPosition().Z, -6) << "out over the rim";
    }
}

TEST_P(DemoAtOnePace, ThePlaygroundsViewChangesWithoutCapsules) {
    open(demo::playgroundScene());
    for (const char* name : {"player", "first person"}) {
        kit.world()->removeCollider(kit.world()->findCollider(node(name)).value());
    }
    session->controls().onKey(irr::KEY_KEY_V);
    play(0.1);
    EXPECT_EQ(kit.scene.getActiveCamera(), node("first person"));
}

TEST_P(DemoAtOnePace, AThrownBallHitsThoseInThePit) {
    open(demo::playgroundScene());
    kit.throwBall(node("pit ball")->getPosition() + vector3df(0, 1.34F, 0), {}); // A metre above touching.
    std::vector<Impact> impacts;
    find<BounceAnimator>(node("thrown ball"))->onBounce([&](const Impact& impact) { impacts.push_back(impact); });
    play(0.5);
    ASSERT_FALSE(impacts.empty());
    EXPECT_EQ(impacts[0].node, node("pit ball"));
    EXPECT_NEAR(impacts[0].speed, std::sqrt(2 * 9.81), 0.17); // Gravity adds 0.16 in a tick.
}

class DemoPool : public DemoScene {
protected:
    static constexpr float radius = 0.028575F;
    static constexpr float level = 0.8F + radius;

    DemoPool() { open(demo::poolScene()); }

    void press(irr::EKEY_CODE code, int times = 1) {
        for (int i = 0; i < times; ++i) {
            session->controls().onKey(code);
        }
    }
    /// Leaves this many in the rack, with no break to come.
    void keep(std::size_t count) {
        while (kit.count("object ball") > count) {
            named("object ball").back()->remove();
        }
        press(irr::KEY_KEY_X);
    }
    static void roll(ISceneNode* ball, const vector3df& from, const vector3df& velocity) {
        ball->setPosition(from + vector3df(0, level, 0));
        find<BounceAnimator>(ball)->setVelocity(velocity);
    }
    [[nodiscard]] int potted() const { return std::stoi(session->controls().status()); }
};
INSTANTIATE_TEST_SUITE_P(Once, DemoPool, ::testing::Values(Pace{20}));

TEST_P(DemoPool, TheRackTouchesUntilTheGameBreaksItByItself) {
    const auto touching = [&] {
        int pairs = 0;
        const auto balls = named("object ball");
        for (std::size_t i = 0; i < balls.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const float gap = placeOf(balls[i]).getDistanceFrom(placeOf(balls[j])) - 2 * radius;
                EXPECT_GT(gap, -1e-4);
                pairs += gap < 1e-5 ? 1 : 0;
            }
        }
        return pairs;
    };
    play(1.1);
    EXPECT_EQ(touching(), 30); // Ten in each of three directions.
    play(2);
    EXPECT_LT(touching(), 5);
    play(15, 0.1);
    EXPECT_TRUE(node("aim")->isVisible());
    for (ISceneNode* ball : findNodes<BounceAnimator>(scene)) {
        EXPECT_NEAR(ball->getPosition().Y, level, 1e-4);
        EXPECT_LT(std::abs(ball->getPosition().X), 1.27);
        EXPECT_LT(std::abs(ball->getPosition().Z), 0.635);
    }
}

TEST_P(DemoPool, ThePredictedLineEndsWhereTheShotMeetsTheApex) {
    BounceSettings shot = find<BounceAnimator>(node("cue ball"))->getSettings();
    shot.initialVelocity = {8, 0, 0};
    const Prediction line = predict(shot, node("cue ball")->getPosition(), 3);
    EXPECT_TRUE(near(line.points.back(), {0.635F - 2 * radius, level, 0}, 1e-4));

    std::vector<Impact> impacts;
    find<BounceAnimator>(node("cue ball"))->onBounce([&](const Impact& impact) { impacts.push_back(impact); });
    press(irr::KEY_SPACE);
    play(0.2);
    ASSERT_FALSE(impacts.empty());
    EXPECT_EQ(impacts[0].node, node("object ball"));
    // It slides all the way, with a friction of 0.2.
    EXPECT_NEAR(impacts[0].speed, std::sqrt(64 - 2 * 0.2 * 9.81 * (1.27 - 2 * radius)), 0.04);
}

TEST_P(DemoPool, TheAimAndThePowerAreSetAndSaved) {
    scene->drawAll();
    const auto pixel = scene->getSceneCollisionManager()->getScreenCoordinatesFrom3DPosition({-0.135F, level, 0.5F});
    session->controls().onMouse({pixel.X, pixel.Y, 0, false, false, irr::EMBSM_LEFT, irr::EMIE_LMOUSE_PRESSED_DOWN});
    press(irr::KEY_KEY_A);
    press(irr::KEY_LEFT, 10);
    press(irr::KEY_DOWN, 30);
    reopen();
    play(2);
    EXPECT_EQ(session->controls().status(), "0 potted    Power 0.5 m/s");
    press(irr::KEY_SPACE);
    press(irr::KEY_UP);
    press(irr::KEY_SPACE); // Not while it rolls.
    const auto* ball = find<BounceAnimator>(node("cue ball"));
    EXPECT_NEAR(ball->getVelocity().getLength(), 0.5, 1e-5);
    EXPECT_TRUE(nearAngle(ball->getVelocity().getHorizontalAngle().Y, 45 - 10 - 5, 1));
}

TEST_P(DemoPool, EveryPocketTakesABall) {
    reopen();
    const auto balls = named("object ball");
    std::size_t next = 0;
    for (const float side : {-1.0F, 1.0F}) {
        for (const float end : {-1.0F, 0.0F, 1.0F}) {
            roll(balls[next++], {1.07F * end, 0, 0.435F * side}, {end, 0, side});
        }
    }
    play(0.5);
    EXPECT_EQ(potted(), 6);
    reopen();
    EXPECT_EQ(potted(), 6);
}

TEST_P(DemoPool, ABallAlongTheCushionPassesTheSidePocketForTheCorner) {
    roll(node("object ball"), {-0.5F, 0, 0.634F - radius}, {3, 0, 0});
    play(0.4); // No more than 1.2 of the 1.75 metres.
    EXPECT_EQ(potted(), 0);
    play(0.6);
    EXPECT_EQ(potted(), 1);
}

TEST_P(DemoPool, ABallThatLeavesTheTableCountsAsPotted) {
    roll(node("object ball"), {}, {0, 2, 3});
    play(1); // It lands after 0.66 s.
    EXPECT_EQ(potted(), 1);
}

TEST_P(DemoPool, APottedCueBallComesBackWhereThereIsRoom) {
    keep(1);
    roll(node("cue ball"), {0, 0, 0.4F}, {0, 0, 1});
    roll(node("object ball"), {-0.635F - radius / 2, 0, 0}, {});
    play(1);
    EXPECT_EQ(potted(), 14);
    EXPECT_TRUE(near(node("cue ball")->getPosition(), {-0.635F + 2 * radius, level, 0}, 1e-4));
}

TEST_P(DemoPool, TheLastBallBringsANewRack) {
    keep(1);
    roll(node("object ball"), {0, 0, 0.4F}, {0, 0, 1});
    roll(node("cue ball"), {0.7F, 0, 0}, {});
    play(1);
    EXPECT_EQ(kit.count("object ball"), 15U);
    EXPECT_TRUE(near(node("cue ball")->getPosition(), {-0.635F, level, 0}, 1e-4));
}

#ifdef IRRANIM_DEMO_NAVIGATION

TEST_P(DemoAtOnePace, ThePlaygroundsGuardsPatrolWithoutBeingBlocked) {
    open(demo::playgroundScene());
    node("player")->setPosition({12, 0, -12});
    std::map<std::string, std::size_t> reached;
    for (const char* name : {"stair guard", "yard guard", "tunnel guard"}) {
        findRouteFollower(node(name))->onWaypoint([&, name](std::size_t) { ++reached[name]; });
        findRouteFollower(node(name))->onBlocked([name] { ADD_FAILURE() << name << " is blocked"; });
    }
    float highest = 0;
    for (int i = 0; i < 27; ++i) {
        play(1, 0.05);
        highest = std::max(highest, node("stair guard")->getPosition().Y);
        EXPECT_TRUE(session->controls().labels().empty());
    }
    // They have walked 37.8, and with their corners cut their rounds are 24.7, 30 and twice 7 long.
    EXPECT_EQ(reached, (decltype(reached){{"stair guard", 6}, {"yard guard", 6}, {"tunnel guard", 5}}));
    EXPECT_NEAR(highest, 2, 1e-3);
}

TEST_P(DemoAtOnePace, AGuardChasesWhatItHasSeenRoundTheTowerAndThenPatrolsAgain) {
    const ScratchFolder folder;
    open(demo::playgroundScene());
    const auto guard = [&] { return find<WaypointAnimator>(node("yard guard")); };
    const auto chasesFrom = [&](const vector3df& place, float yaw, const vector3df& player) {
        node("yard guard")->setPosition(place);
        node("yard guard")->setRotation({0, yaw - 90, 0});
        node("player")->setPosition(player);
        play(0.02);
        return guard()->getSettings().chase == node("player");
    };
    // The tower covers x from 8 to 12 and z from 7 to 11.
    EXPECT_FALSE(chasesFrom({11, 0, 6}, 0, {12.7F, 0, 10})) << "through the tower";
    EXPECT_FALSE(chasesFrom({12.7F, 0, 6}, 180, {12.7F, 0, 10})) << "behind its back";
    EXPECT_FALSE(chasesFrom({12.7F, 0, 4}, 0, {12.7F, 0, 10})) << "too far";
    ASSERT_TRUE(chasesFrom({12.7F, 0, 6}, 0, {12.7F, 0, 10}));

    node("player")->setPosition({10, 0, 11.5F});
    play(0.5);
    ASSERT_TRUE(session->save(folder.path / "chase.irr") && session->reload(folder.path / "chase.irr"));
    play(4);
    EXPECT_TRUE(near(node("yard guard")->getPosition(), {11.5F, 0, 11.4F}, 0.2));
    EXPECT_EQ(session->controls().labels().size(), 1U);

    node("player")->setPosition({-12, 0, -12});
    node("lift")->remove(); // Its way back leads over that.
    bool isBack = false;
    guard()->onWaypoint([&](std::size_t) { isBack = true; });
    play(15, 0.05); // Its first waypoint is 18 away.
    EXPECT_TRUE(isBack);
    EXPECT_FLOAT_EQ(guard()->getSettings().speed, 1.4F);
    guard()->onWaypoint({});
}

TEST_P(DemoAtOnePace, OnTheTerrainTheRobotGoesRoundATree) {
    open(demo::terrainScene());
    const vector3df foot = node("tree")->getPosition();
    const auto onMap = [&](const vector3df& from) {
        return (node("robot")->getPosition() - from) * vector3df(1, 0, 1);
    };
    const auto beside = [&](float x) {
        return kit.world()->castRay(foot + vector3df(x, 200, 0), foot + vector3df(x, -200, 0), {1}).value().point;
    };
    node("robot")->setPosition(beside(-25));
    findRouteFollower(node("robot"))->goTo(beside(25));
    runTo(1.6, [&] { // The crown is at the height of its chest.
        ASSERT_GT(onMap(foot).getLength(), 0.8F * node("tree")->getScale().X);
    });
    EXPECT_TRUE(near(onMap(beside(25)), {}, 1e-2));
}

class DemoTown : public DemoScene {
protected:
    DemoTown() { open(demo::townScene()); }

    [[nodiscard]] std::vector<ISceneNode*> people() const {
        std::vector<ISceneNode*> found = findNodes<WaypointAnimator>(scene);
        const auto isGate = [](const ISceneNode* each) { return each->getName() == std::string("gate"); };
        found.erase(std::remove_if(found.begin(), found.end(), isGate), found.end());
        return found;
    }
    /// Takes all but the first few away, and returns those.
    std::vector<ISceneNode*> keep(std::size_t count) {
        std::vector<ISceneNode*> kept = people();
        for (; kept.size() > count; kept.pop_back()) {
            kept.back()->remove();
        }
        reopen();
        return people();
    }
    /// The left button, from over one place to over another, as the demo's window passes it on.
    void drag(const vector3df& from, const vector3df& to) {
        const auto post = [&](irr::EMOUSE_INPUT_EVENT kind, const vector3df& place, irr::u32 buttons) {
            const auto pixel = scene->getSceneCollisionManager()->getScreenCoordinatesFrom3DPosition(place);
            session->controls().onMouse({pixel.X, pixel.Y, 0, false, false, buttons, kind});
            mouse(kind, pixel.X, pixel.Y, buttons);
        };
        scene->drawAll();
        post(irr::EMIE_LMOUSE_PRESSED_DOWN, from, irr::EMBSM_LEFT);
        post(irr::EMIE_MOUSE_MOVED, to, irr::EMBSM_LEFT);
        EXPECT_EQ(session->controls().dragBox().has_value(), from != to);
        post(irr::EMIE_LMOUSE_LEFT_UP, to, 0);
        EXPECT_FALSE(session->controls().dragBox());
    }
};
INSTANTIATE_TEST_SUITE_P(Once, DemoTown, ::testing::Values(Pace{20}));

TEST_P(DemoTown, HundredsGetOnWithTheirErrands) {
    const std::vector<ISceneNode*> all = people();
    ASSERT_EQ(all.size(), 300U);
    std::vector<vector3df> starts(all.size());
    std::transform(all.begin(), all.end(), starts.begin(), placeOf);
    play(8, 0.1);
    int underWay = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const vector3df place = all[i]->getPosition();
        underWay += place.getDistanceFrom(starts[i]) > 3 ? 1 : 0;
        EXPECT_FALSE(std::abs(std::abs(place.X) - 18) < 3 && std::abs(std::abs(place.Z) - 5) < 2) << "in a house";
    }
    EXPECT_GT(underWay, 240); // Each could have walked 9, but some have an errand nearby or wait at a gate.
}

TEST_P(DemoTown, TheMarketIsEnteredOnceAGateHasOpened) {
    ISceneNode* person = keep(1)[0];
    person->setPosition({0, 0, -8});
    findRouteFollower(person)->goTo({0, 0, -4});
    // The south gate stays shut for 2 s, takes 1.55 s to open, and does the same the other way 14 s later.
    const auto isShut = [&] { return kit.world()->castRay({0, 1, -8}, {0, 1, -6}).has_value(); };
    runTo(1.9);
    EXPECT_TRUE(isShut());
    EXPECT_LT(person->getPosition().Z, -7.3F);
    runTo(8);
    EXPECT_FALSE(isShut());
    EXPECT_TRUE(near(person->getPosition(), {0, 0, -4}, 1e-3));
    runTo(19.5);
    EXPECT_TRUE(isShut());
}

TEST_P(DemoTown, ALadderLeadsToTheTerraceAndShowsInTheDebugLines) {
    ISceneNode* person = keep(1)[0];
    person->setPosition({4, 0, 9});
    findRouteFollower(person)->goTo({4, 2.5F, 15});
    runTo(5); // 3.85 at 1.2 a second, and 1.5 s of climbing.
    EXPECT_TRUE(near(person->getPosition(), {4, 2.5F, 15}, 1e-3));

    int ends = 0;
    const auto count = [&](const vector3df& from, const vector3df& to, irr::video::SColor) {
        ends += near(from, {-4, 0, 10.2F}, 0.1) || near(to, {-4, 2.5F, 12.35F}, 0.1) ? 1 : 0;
    };
    forEachDebugLine(scene, count, {false, false});
    EXPECT_GT(ends, 0);
}

TEST_P(DemoTown, TheTeleporterJoinsTheSouthCorners) {
    ISceneNode* person = keep(1)[0];
    person->setPosition({-23, 0, -17});
    findRouteFollower(person)->goTo({23, 0, -17});
    runTo(2); // A metre at each end, at 1.2 a second.
    EXPECT_TRUE(near(person->getPosition(), {23, 0, -17}, 1e-3));
}

TEST_P(DemoTown, ABoxSelectsAGroupAndAClickSendsIt) {
    std::vector<ISceneNode*> few = keep(6);
    for (std::size_t i = 0; i < few.size(); ++i) {
        few[i]->setPosition({-2 + static_cast<float>(i), 0, -10});
    }
    play(0.02);
    drag({2.5F, 0, -11}, {-2.5F, 0, -9});
    reopen();
    few = people();
    EXPECT_EQ(session->controls().status(), "5 selected");

    const vector3df goal(-12, 0, -1); // Round the market's corner, at most 19 away.
    drag(goal, goal);
    play(20, 0.1);
    for (std::size_t i = 0; i < few.size(); ++i) {
        EXPECT_EQ((*few[i]->getChildren().begin())->isVisible(), i < 5);
        EXPECT_EQ(near(few[i]->getPosition(), goal, 1.5), i < 5) << i;
        EXPECT_EQ(find<WaypointAnimator>(few[i])->hasFinished(), i < 5) << i;
    }

    drag({20, 9, 17}, {22, 9, 20}); // An empty box lets them go.
    play(0.1);
    EXPECT_EQ(session->controls().status(), "0 selected");
    EXPECT_EQ(findRouteFollower(few[0])->getState(), WalkState::Moving);
}

#endif

// The fixture for format version 1.
TEST_P(DemoScene, TheHandWrittenTourRunsAsItsFileSays) {
    open(demo::levelScene(mediaFolder / "tour.irr"));
    std::set<std::string> types;
    for (ISceneNode* each : nodesUnder(scene->getRootSceneNode())) {
        for (const Animator* animator : findAll(each)) {
            types.insert(animator->getTypeName());
        }
    }
    EXPECT_EQ(types.size(), 8U);
    key(irr::KEY_KEY_D, true);
    runTo(2);
    EXPECT_TRUE(near(node("guard")->getPosition(), {0, 0, -1}));
    EXPECT_TRUE(near(node("lift")->getPosition(), {6.7F, 4, 9}));
    EXPECT_TRUE(near(node("ball")->getPosition(), {3, 5.3F, -3}));
    EXPECT_TRUE(near(node("player")->getPosition(), {5, 0, -5}));
}

TEST_P(DemoAtOnePace, ALevelOfAnyScaleGetsAPlaceToStand) {
    const ScratchFolder folder;
    for (const double half : {0.01, 10.0, 5000.0}) {
        const auto file = folder.path / ("floor" + std::to_string(half) + ".obj");
        std::ofstream(file) << "v " << -half << " 0 " << -half << "\nv " << half << " 0 " << -half << "\nv 0 0 " << half
                            << "\nf 1 2 3\n";
        open(demo::levelScene(file));
        play(0.2);
        auto* fps = find<FpsCameraAnimator>(scene->getActiveCamera());
        EXPECT_TRUE(fps->isGrounded());
        EXPECT_GT(fps->getSettings().character.height, 0.01 * half);
        EXPECT_LT(fps->getSettings().character.height, 0.3 * half);
    }
}

TEST_P(DemoAtOnePace, TheCastleOpensAtQuakesScale) {
    if (!haveSamples()) {
        GTEST_SKIP() << noSamples;
    }
    open(demo::levelScene(IRRANIM_SAMPLES_DIR "/map-20kdm2.pk3"));
    session->controls().onKey(irr::KEY_KEY_F);
    play(0.2);
    EXPECT_TRUE(find<FpsCameraAnimator>(scene->getActiveCamera())->isGrounded());
    EXPECT_FLOAT_EQ(find<BounceAnimator>(node("thrown ball"))->getSettings().radius, 6.4F);
}

} // namespace
} // namespace irranim::test
