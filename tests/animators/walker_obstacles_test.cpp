// What a walker with a world stops at, and what it gets past, with default settings.

#include "support/stage.h"

namespace irranim::test {
namespace {

/// Hands casts on, as a user's own physics would answer them.
class ForeignPhysics final : public CollisionQuery {
public:
    explicit ForeignPhysics(CollisionWorld& world) : world_(world) {}
    std::optional<Hit> castRay(const vector3df& from, const vector3df& to, const Filter& filter) override {
        return world_.castRay(from, to, filter);
    }
    std::optional<Hit> castSphere(const vector3df& from, const vector3df& to, float radius,
                                  const Filter& filter) override {
        return world_.castSphere(from, to, radius, filter);
    }

private:
    CollisionWorld& world_;
};

class Obstacles : public AtEveryPace {
protected:
    WaypointAnimator* walk(ISceneNode* who, const vector3df& to, float speed = 3) {
        WaypointSettings settings;
        settings.world = world();
        settings.waypoints.emplace_back(to);
        settings.speed = speed;
        return attach(who, settings);
    }
    /// A face across the way that starts at x = 5, and the ground at its top.
    void addRamp(double degrees, float height) {
        const auto top = static_cast<float>(5 + height / std::tan(degrees * degree));
        world()->addQuad({-1, 0, -2}, {5, 0, -2}, {5, 0, 2}, {-1, 0, 2});
        world()->addQuad({5, 0, -2}, {top, height, -2}, {top, height, 2}, {5, 0, 2});
        world()->addQuad({top, height, -2}, {12, height, -2}, {12, height, 2}, {top, height, 2});
    }

    ISceneNode* node = addNode();
};

INSTANTIATE_TEST_SUITE_P(Paces, Obstacles, ::testing::ValuesIn(meetingPaces));

TEST_P(Obstacles, StopAWalkerARadiusAwayAtAnyHeightOfItsBody) {
    floor();
    const std::vector<std::pair<float, float>> spans{{0, 3}, {0, 0.75F}, {0.9F, 0.92F}, {1.45F, 1.7F}};
    ForeignPhysics physics(*world());
    std::vector<std::pair<ISceneNode*, WaypointAnimator*>> walkers;
    for (const auto& [low, high] : spans) {
        for (const bool foreign : {false, true}) {
            const auto z = static_cast<float>(3 * walkers.size());
            addSolid({5, low, z - 1}, {5.01F, high, z + 1});
            ISceneNode* each = addNode({0, 0, z});
            WaypointSettings settings = walkers.emplace_back(each, walk(each, {10, 0, z})).second->getSettings();
            settings.world = foreign ? static_cast<CollisionQuery*>(&physics) : world();
            walkers.back().second->setSettings(settings);
        }
    }
    runTo(4);
    for (std::size_t i = 0; i < walkers.size(); ++i) {
        EXPECT_EQ(walkers[i].second->getState(), WalkState::Blocked) << i;
        EXPECT_NEAR(walkers[i].first->getPosition().X, 4.7, i % 2 == 0 ? 1e-4 : 0.01) << i;
    }
}

TEST_P(Obstacles, AWalkerGoesUnderWhatIsHigherThanItselfAndAGhostThroughAnything) {
    floor();
    addSolid({5, 1.81F, -1}, {6, 3, 1});
    addSolid({5, 0.61F, 2}, {6, 3, 4});
    addSolid({5, 0, 5}, {6, 3, 7});
    const auto* tall = walk(node, {10, 0, 0});
    auto* small = walk(addNode({0, 0, 3}), {10, 0, 3});
    small->setSetting("Height", "0.6");
    auto* ghost = walk(addNode({0, 0, 6}), {10, 0, 6});
    ghost->setSetting("StopAtObstacles", "false");
    runTo(3.4);
    EXPECT_TRUE(tall->hasFinished() && small->hasFinished() && ghost->hasFinished());
}

TEST_P(Obstacles, AFaceSteeperThanMaxSlopeStopsItGoingUpOrDown) {
    addRamp(62, 3);
    floor();
    ISceneNode* above = addNode({10, 3, 1});
    const auto* up = walk(node, {10, 0, 0});
    const auto* down = walk(above, {0, 0, 1});
    runTo(4);
    EXPECT_EQ(up->getState(), WalkState::Blocked);
    EXPECT_EQ(down->getState(), WalkState::Blocked);
    EXPECT_NEAR(node->getPosition().Y, 0, 1e-4);
    EXPECT_NEAR(above->getPosition().Y, 3, 1e-4);
}

TEST_P(Obstacles, AFaceWithinMaxSlopeIsWalkedAndItsClimbIsInTheVelocity) {
    addRamp(58, 3);
    const auto* walker = walk(node, {10, 0, 0});
    runTo(2);
    EXPECT_TRUE(near(walker->getVelocity(), {3, static_cast<float>(3 * std::tan(58 * degree)), 0}));
    runTo(3.4);
    EXPECT_TRUE(near(node->getPosition(), {10, 3, 0}));
}

TEST_P(Obstacles, ASteepFaceNoHigherThanAStepIsAKerb) {
    addRamp(70, 0.35F);
    walk(node, {10, 0, 0});
    runTo(3.4);
    EXPECT_TRUE(near(node->getPosition(), {10, 0.35F, 0}));
}

TEST_P(Obstacles, WithNoGroundAtAllOnlyWallsCount) {
    addSolid({5, -3, -1}, {6, 3, 1});
    walk(node, {10, 0, 0});
    runTo(4);
    EXPECT_TRUE(near(node->getPosition(), {4.7F, 0, 0}));
}

TEST_P(Obstacles, ItWalksAlongAWallThatItTouches) {
    floor();
    for (int x = 0; x < 10; ++x) {
        addSolid({static_cast<float>(x), 0, 0.3F}, {static_cast<float>(x + 1), 3, 1});
    }
    const auto* walker = walk(node, {10, 0, 0});
    const auto* tooNear = walk(addNode({0.9F, 0, 0.1F}), {10, 0, -1});
    runTo(3.4);
    EXPECT_TRUE(walker->hasFinished() && tooNear->hasFinished());
}

TEST_P(Obstacles, CracksBetweenPlanksAreNoCliffs) {
    for (int plank = -1; plank < 41; ++plank) {
        addSolid({0.25F * static_cast<float>(plank), -0.1F, -1}, {0.25F * static_cast<float>(plank) + 0.21F, 0, 1});
    }
    world()->addPlane({vector3df(0, 1, 0), 5.0F});
    const auto* walker = walk(node, {10, 0, 0});
    runTo(3.4, [&] { ASSERT_NEAR(node->getPosition().Y, 0, 1e-4); });
    EXPECT_TRUE(walker->hasFinished());
}

TEST_P(Obstacles, TwoWalkersNeverBlockEachOtherForGood) {
    floor();
    std::vector<WaypointAnimator*> walkers;
    for (const bool meshes : {false, true}) {
        for (const float x : {0.0F, 10.0F}) {
            const float z = meshes ? 5 : 0;
            ISceneNode* each = addNode({x, 0, z});
            walkers.push_back(walk(each, {10 - x, 0, z}));
            meshes ? world()->addNode(scene->addCubeSceneNode(1, each, -1, {0, 1, 0})) : world()->addCapsule(each);
        }
    }
    runTo(6);
    for (const WaypointAnimator* walker : walkers) {
        EXPECT_TRUE(walker->hasFinished());
    }
}

TEST_P(Obstacles, ItWaitsForACharacterUnlessItChasesThatOne) {
    CharacterSettings body;
    body.world = floor();
    ISceneNode* player = addNode({5, 0, 0});
    attach(player, body);
    world()->addCapsule(player);
    auto* walker = walk(node, {10, 0, 0});
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {4.4F, 0, 0}));
    walker->chase(player, 0.2F);
    runTo(3);
    EXPECT_TRUE(near(node->getPosition(), {4.8F, 0, 0}));
}

TEST_P(Obstacles, AQuarryOnAnotherFloorIsNotInRange) {
    floor();
    addSolid({3, 2, -3}, {9, 2.1F, 3});
    ISceneNode* quarry = addNode();
    auto* walker = walk(node, {});
    int catches = 0;
    runTo(0.1);
    walker->onFinish([&] { ++catches; });
    walker->chase(quarry, 1.5F);
    for (const float height : {5.0F, 2.1F, -3.0F}) {
        quarry->setPosition({6, height, 0});
        walker->chase(nullptr, 1.5F);
        walker->chase(quarry, 1.5F);
        runTo(seconds() + 2);
        EXPECT_EQ(catches, 0) << height;
        EXPECT_EQ(walker->getState(), WalkState::Blocked);
    }
    quarry->setPosition({6, 1.65F, 0}); // Someone's eyes.
    runTo(seconds() + 1);
    EXPECT_EQ(catches, 1);
}

TEST_P(Obstacles, KeepingUpWithASlowerQuarryIsOneCatch) {
    floor();
    ISceneNode* quarry = addNode({3, 0, 0});
    auto* fleeing = walk(quarry, {100, 0, 20}, 1);
    auto* walker = walk(node, {});
    int catches = 0;
    walker->onFinish([&] { ++catches; });
    walker->chase(quarry, 1.5F);
    runTo(5);
    EXPECT_EQ(catches, 1);
    fleeing->setSetting("Speed", "6");
    runTo(6);
    fleeing->pause();
    runTo(8);
    EXPECT_EQ(catches, 2);
}

TEST_P(Obstacles, ALiftsRiseIsInTheVelocity) {
    convey(addSolid({-9, -1, -9}, {9, 0, 9}), {0, 2, 0});
    const auto* walker = walk(node, {8, 0, 0});
    runTo(1);
    EXPECT_TRUE(near(walker->getVelocity(), {3, 2, 0}, 2e-3));
}

TEST_P(Obstacles, AFloorTakesAlongAWalkerThatStandsOnItButNotThroughAWall) {
    convey(addSolid({-9, -1, -9}, {9, 0, 9}), {1, 0, 0});
    addSolid({2, 0.1F, 4}, {3, 3, 6});
    ISceneNode* scraped = addNode({0, 0, 5});
    ISceneNode* hidden = addNode({0, 0, -5});
    const auto* walker = walk(node, {});
    walk(scraped, scraped->getPosition());
    walk(hidden, hidden->getPosition());
    runTo(1);
    hidden->setVisible(false);
    runTo(3);
    hidden->setVisible(true);
    frame();
    EXPECT_TRUE(near(node->getPosition(), {3, 0, 0}));
    EXPECT_TRUE(near(walker->getVelocity(), {1, 0, 0}, 2e-3));
    EXPECT_TRUE(near(hidden->getPosition(), {3, 0, -5}));
    EXPECT_TRUE(near(scraped->getPosition(), {1.7F, 0, 5}));
}

TEST_P(Obstacles, ATurntableTurnsAWalkerThatStandsOnIt) {
    drive(addSolid({-9, -1, -9}, {9, 0, 9}), [](ISceneNode& table, double seconds) {
        table.setRotation({0, static_cast<float>(45 * seconds), 0});
    });
    node->setPosition({0, 0, 4});
    walk(node, node->getPosition());
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {4, 0, 0}, 1e-3));
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 90, 0.01));
}

TEST(SmoothCorners, TheSwingAtAJogVanishesWithTheRootOfItsSize) {
    for (const float jog : {1e-1F, 1e-3F, 1e-5F}) {
        Stage stage;
        ISceneNode* node = stage.addNode();
        WaypointSettings settings;
        settings.waypoints = {{20, 0, 0}, {20, 0, jog}, {40, 0, jog}};
        settings.corners = Corners::Smooth;
        settings.speed = 10;
        attach(node, settings);
        // A centripetal Catmull-Rom spline swings by 4/27 of the root of 20 times the jog.
        const double centripetal = 4.0 / 27 * std::sqrt(20 * jog);
        stage.runTo(4.5, [&] { ASSERT_LT(std::abs(node->getPosition().Z - jog / 2), 2 * centripetal + jog / 2); });
    }
}

} // namespace
} // namespace irranim::test
