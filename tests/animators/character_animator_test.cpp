#include "support/stage.h"

namespace irranim::test {
namespace {

constexpr double tick = BodyAnimator::tick;

CharacterSettings person(CollisionWorld* world) {
    CharacterSettings settings;
    settings.world = world;
    settings.speed = 2;
    settings.gravityStrength = 10;
    return settings;
}

/// Going up along +X from x = 1.
void addStairs(Stage& stage, int count, float rise, float tread) {
    for (int i = 0; i < count; ++i) {
        const auto step = static_cast<float>(i);
        stage.addSolid({1 + step * tread, 0, -5}, {30, (step + 1) * rise, 5});
    }
}

} // namespace

IRRANIM_PACED_SUITE(Character);

TEST(CharacterJump, ReachesItsHeightOnTimeAtAnyPace) {
    for (const double milliseconds : {1, 4, 20, 50, 100, 0}) {
        Stage stage({milliseconds});
        ISceneNode* node = stage.addNode();
        auto settings = person(stage.floor());
        settings.jumpHeight = 1.25F;
        auto* character = attach(node, settings);
        std::vector<BodyContact> landings;
        character->onLand([&](const BodyContact& contact) { landings.push_back(contact); });
        character->jump();
        stage.runTo(0.5);
        EXPECT_NEAR(node->getPosition().Y, 1.25, 1e-5);
        stage.runTo(1 - tick - 0.001);
        EXPECT_FALSE(character->isGrounded());
        stage.runTo(1 + tick);
        EXPECT_TRUE(character->isGrounded());
        EXPECT_NEAR(node->getPosition().Y, 0, 1e-4);
        ASSERT_EQ(landings.size(), 1U);
        EXPECT_NEAR(landings[0].speed, 5, 1e-3);
    }
}

TEST_P(Character, ClimbsALowStepAndIsStoppedByAHighOne) {
    addSolid({1, 0, -1}, {9, 0.3F, 1});
    addSolid({1, 0, 4}, {9, 0.5F, 6});
    ISceneNode* climber = addNode();
    ISceneNode* stopped = addNode({0, 0, 5});
    attach(climber, person(floor()))->setMoveDirection({1, 0, 0});
    auto* character = attach(stopped, person(world()));
    character->setMoveDirection({1, 0, 0});
    int hits = 0;
    character->onHit([&](const BodyContact& contact) {
        ++hits;
        EXPECT_TRUE(near(contact.normal, {-1, 0, 0}));
        EXPECT_NEAR(contact.speed, 2, 1e-4);
    });
    runTo(2);
    EXPECT_TRUE(near(climber->getPosition(), {4, 0.3F, 0}, 1e-3));
    EXPECT_TRUE(near(stopped->getPosition(), {0.7F, 0, 5}, 1e-3));
    EXPECT_EQ(hits, 1);
}

TEST_P(Character, StaysGroundedUpAndDownStairsOfManyShapes) {
    floor();
    addStairs(*this, 6, 0.3F, 0.5F);
    const std::array<std::pair<float, float>, 3> others{{{0.18F, 0.25F}, {0.39F, 0.4F}, {0.2F, 0.2F}}};
    std::vector<std::pair<ISceneNode*, float>> walkers{{addNode(), 1.8F}};
    for (const auto& [rise, tread] : others) {
        const float z = 20 * static_cast<float>(walkers.size());
        for (int i = 0; i < 6; ++i) {
            addSolid({1 + static_cast<float>(i) * tread, 0, z - 5}, {30, static_cast<float>(i + 1) * rise, z + 5});
        }
        walkers.emplace_back(addNode({0, 0, z}), 6 * rise);
    }
    for (const auto& [node, top] : walkers) {
        attach(node, person(world()))->setMoveDirection({0.8F, 0, 0.6F});
    }
    const auto allGrounded = [&] {
        for (const auto& [node, top] : walkers) {
            ASSERT_TRUE(find<CharacterAnimator>(node)->isGrounded()) << top << " at " << seconds();
        }
    };
    runTo(3, allGrounded);
    for (const auto& [node, top] : walkers) {
        EXPECT_NEAR(node->getPosition().X, 4.8, 1e-3);
        EXPECT_NEAR(node->getPosition().Y, top, 1e-3);
        find<CharacterAnimator>(node)->setMoveDirection({-1, 0, 0});
    }
    runTo(6, allGrounded);
    for (const auto& [node, top] : walkers) {
        EXPECT_NEAR(node->getPosition().Y, 0, 1e-3);
    }
}

TEST_P(Character, CreepsUpAStepAndOverAThinBoard) {
    addSolid({0.4F, 0, -1}, {9, 0.35F, 1});
    floor()->addQuad({0.4F, 0, 4}, {0.4F, 0.2F, 4}, {0.4F, 0.2F, 6}, {0.4F, 0, 6});
    ISceneNode* slow = addNode();
    ISceneNode* hurdler = addNode({0, 0, 5});
    attach(slow, person(world()))->setMoveDirection({0.05F, 0, 0});
    attach(hurdler, person(world()))->setMoveDirection({0.1F, 0, 0});
    runTo(6);
    EXPECT_TRUE(near(slow->getPosition(), {0.6F, 0.35F, 0}, 1e-3));
    EXPECT_TRUE(near(hurdler->getPosition(), {1.2F, 0, 5}, 1e-3));
}

TEST_P(Character, StandsStillOnAWalkableSlopeAndKeepsItsSpeedOnTheMap) {
    ISceneNode* node = addNode();
    auto* character = attach(node, person(slope(20)));
    const auto rest = static_cast<float>(0.3 / std::cos(20 * degree) - 0.3);
    runTo(10, [&] { ASSERT_TRUE(near(node->getPosition(), {0, rest, 0}, 1e-6)); });
    EXPECT_TRUE(near(character->getGroundNormal(), {-0.3420201F, 0.9396926F, 0}));
    character->setMoveDirection({-1, 0, 0});
    runTo(11, [&] { ASSERT_TRUE(character->isGrounded()); });
    EXPECT_TRUE(near(node->getPosition(), {-2, rest - 0.7279405F, 0}));
}

TEST_P(Character, CannotWalkOrJumpUpASteepSlope) {
    floor();
    ISceneNode* node = addNode({-2, 0, 0});
    auto* character = attach(node, person(slope(50)));
    character->setMoveDirection({1, 0, 0});
    runTo(3);
    EXPECT_TRUE(near(node->getPosition(), {static_cast<float>(-0.3 * std::tan(25 * degree)), 0, 0}, 1e-3));
    runTo(8, [&] {
        character->jump();
        ASSERT_LE(node->getPosition().Y, 1.001F);
    });
    runTo(11);
    EXPECT_NEAR(node->getPosition().Y, 0, 1e-3);
}

TEST_P(Character, SlidesAlongAWallOfManyPiecesAtASteadySpeed) {
    for (int i = -1; i < 12; ++i) {
        addSolid({0.3F, 0, 0.7F * static_cast<float>(i)}, {1, 3, 0.7F * static_cast<float>(i + 1)});
        addSolid({-2, -1, 0.9F * static_cast<float>(i)}, {1, 0, 0.9F * static_cast<float>(i + 1)});
    }
    ISceneNode* node = addNode();
    attach(node, person(world()))->setMoveDirection({0.6F, 0, 0.8F});
    runTo(4, [&] { ASSERT_TRUE(near(node->getPosition(), {0, 0, static_cast<float>(1.6 * seconds())}, 1e-3)); });
}

TEST_P(Character, SettlesInASharpCornerAndInAGroove) {
    floor()->addPlane({vector3df(5, 0, 0), vector3df(-0.2F, 0, 1).normalize()}, {2, {}, {}});
    world()->addPlane({vector3df(5, 0, 0), vector3df(-0.2F, 0, -1).normalize()}, {2, {}, {}});
    world()->addPlane({vector3df(0, 1, 0), vector3df(0, 1, 2).normalize()}, {4, {}, {}});
    world()->addPlane({vector3df(0, 1, 0), vector3df(0, 1, -2).normalize()}, {4, {}, {}});
    ISceneNode* cornered = addNode({0, 0, 0.3F});
    ISceneNode* wedged = addNode({0, 4, 0.4F});
    auto settings = person(world());
    settings.layers = 3;
    auto* pushing = attach(cornered, settings);
    pushing->setMoveDirection({1, 0, 0.05F});
    int hits = 0;
    pushing->onHit([&](const BodyContact& /*contact*/) { ++hits; });
    settings.layers = 4;
    auto* character = attach(wedged, settings);
    runTo(3);
    runTo(4, [&] {
        ASSERT_TRUE(near(cornered->getPosition(), {5 - 0.3F * std::sqrt(26.0F), 0, 0}, 1e-3));
        ASSERT_TRUE(near(wedged->getPosition(), {0, 0.7F + 0.3F * std::sqrt(5.0F), 0}, 1e-3));
        ASSERT_TRUE(character->isGrounded());
    });
    EXPECT_LE(hits, 2);
    character->setMoveDirection({1, 0, 0});
    runTo(5);
    EXPECT_NEAR(wedged->getPosition().X, 2, 1e-3);
}

TEST_P(Character, JumpsFromASinkingLiftOnTopOfItsSpeed) {
    ISceneNode* node = addNode();
    ISceneNode* lift = addSolid({-2, -1, -2}, {2, 0, 2});
    convey(lift, {0, -3, 0});
    auto settings = person(world());
    settings.jumpHeight = 0.45F;
    auto* character = attach(node, settings);
    const auto above = [&] { return node->getPosition().Y - lift->getPosition().Y - 0.5F; };
    runTo(1, [&] { ASSERT_NEAR(above(), 0, 1e-4); });
    EXPECT_TRUE(near(character->getVelocity(), {0, -3, 0}, 1e-3));
    character->jump();
    runTo(1.3);
    EXPECT_NEAR(above(), 0.45, 1e-3);
    runTo(1.7);
    EXPECT_NEAR(above(), 0, 1e-3);
}

TEST_P(Character, BeginsToFaceItsWayFromHowItStands) {
    auto settings = person(floor());
    settings.turnRate = 30;
    settings.faceTravel = false;
    ISceneNode* node = addNode();
    auto* character = attach(node, settings);
    character->setMoveDirection({1, 0, 0});
    runTo(2);
    settings.faceTravel = true;
    character->setSettings(settings);
    runTo(2.5);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 15));
}

TEST_P(Character, RidesATurntableAndTurnsWithIt) {
    ISceneNode* node = addNode({0, 0, 2});
    ISceneNode* table = addSolid({-3, -1, -3}, {3, 0, 3});
    attach(node, person(floor()));
    irr::scene::ISceneNodeAnimator* spin = scene->createRotationAnimator({0, 0.9F, 0});
    table->addAnimator(spin);
    spin->drop();
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {2, 0, 0}, 1e-3));
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 90, 0.05));
}

TEST_P(Character, IsPushedByAWallOfAnySpeedButNeverThroughTheLevel) {
    floor()->addPlane({vector3df(-1, 0, 0), 50.0F});
    convey(addSolid({-1.1F, 0, -2}, {-1, 3, 2}), {40, 0, 0});
    ISceneNode* node = addNode();
    attach(node, person(world()));
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {39.3F, 0, 0}, 2e-3));
    runTo(2, [&] { ASSERT_LE(node->getPosition().X, 49.701F); });
}

TEST_P(Character, IsPickedUpByALiftThatRisesThroughTheFloor) {
    convey(addSolid({-1, -2, -1}, {1, -1, 1}), {0, 2, 0});
    ISceneNode* node = addNode();
    auto* character = attach(node, person(floor()));
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {0, 3, 0}, 1e-3));
    EXPECT_TRUE(character->isGrounded());
}

TEST_P(Character, MayJumpJustAfterALedgeButNoLater) {
    addSolid({-5, -20, -5}, {1, 0, 5});
    std::array<CharacterAnimator*, 3> characters{};
    for (auto*& character : characters) {
        character = attach(addNode(), person(world()));
        character->setMoveDirection({1, 0, 0});
    }
    runTo(0);
    while (characters[0]->isGrounded()) {
        runTo(seconds() + 0.001);
    }
    const double left = seconds();
    runTo(left + 0.08);
    characters[0]->jump();
    runTo(left + 0.12);
    characters[1]->jump();
    runTo(left + 0.2);
    EXPECT_GT(characters[0]->getVelocity().Y, 0);
    EXPECT_TRUE(near(characters[1]->getVelocity(), characters[2]->getVelocity(), 0));
}

TEST_P(Character, RemembersAJumpPressedJustBeforeLanding) {
    auto* early = attach(addNode({0, 5, 0}), person(floor()));
    auto* timely = attach(addNode({0, 5, 0}), person(world()));
    runTo(0.85);
    early->jump();
    runTo(0.93);
    timely->jump();
    runTo(1.2);
    EXPECT_TRUE(early->isGrounded());
    EXPECT_GT(timely->getVelocity().Y, 0);
}

TEST_P(Character, AcceleratesBrakesAndSteersInTheAir) {
    ISceneNode* node = addNode();
    auto settings = person(floor());
    settings.acceleration = 4;
    settings.braking = 8;
    settings.airAcceleration = 2;
    settings.jumpHeight = 1.25F;
    auto* character = attach(node, settings);
    character->setMoveDirection({1, 0, 0});
    runTo(1);
    EXPECT_NEAR(node->getPosition().X, 1.5, 1e-4);
    EXPECT_TRUE(nearAngle(node->getRotation().Y, 90));
    character->setMoveDirection({});
    runTo(2);
    EXPECT_NEAR(node->getPosition().X, 1.75, 1e-4);
    character->jump();
    runTo(2.1);
    character->setMoveDirection({0, 0, 1});
    runTo(2.6);
    EXPECT_NEAR(node->getPosition().Z, 0.25, 1e-4);
}

TEST_P(Character, CrouchesThroughATunnelAndStandsOnlyWhereThereIsRoom) {
    addSolid({1, 1.2F, -2}, {3, 3, 2});
    ISceneNode* node = addNode();
    auto* character = attach(node, person(floor()));
    character->setMoveDirection({1, 0, 0});
    runTo(1);
    EXPECT_NEAR(node->getPosition().X, 0.7, 1e-3);
    character->setCrouching(true);
    runTo(2);
    character->setCrouching(false);
    runTo(3);
    EXPECT_NEAR(node->getPosition().X, 2.7, 1e-3);
    EXPECT_TRUE(character->isCrouching());
    runTo(4);
    EXPECT_FALSE(character->isCrouching());
}

TEST_P(Character, BumpsItsHeadTeleportsAndIsThrown) {
    addSolid({-1, 2, -1}, {1, 3, 1});
    addSolid({3, 0, -9}, {4, 9, 9});
    ISceneNode* node = addNode({0, 1, 0});
    auto settings = person(floor());
    settings.footOffset = 1;
    auto* character = attach(node, settings);
    character->jump();
    runTo(0.5, [&] { ASSERT_LE(node->getPosition().Y, 1.201F); });
    EXPECT_TRUE(character->isGrounded());
    node->setPosition({10, 1, 0});
    ASSERT_TRUE(character->setVelocity({3, 5, 0}));
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {11.5F, 2.25F, 0}));
}

TEST_P(Character, BumpsIntoGuardsButNotIntoItself) {
    ISceneNode* player = addNode();
    ISceneNode* guard = addNode({3, 0, 0});
    for (ISceneNode* node : {player, guard}) {
        world()->addCapsule(node);
        attach(node, person(node == player ? floor() : world()));
    }
    find<CharacterAnimator>(player)->setMoveDirection({1, 0, 0});
    runTo(3);
    EXPECT_TRUE(near(player->getPosition(), {2.4F, 0, 0}, 2e-3));
    EXPECT_TRUE(near(guard->getPosition(), {3, 0, 0}, 2e-3));
}

TEST_P(Character, TeleportsPushNobodyOnTheWay) {
    ISceneNode* bystander = addNode();
    ISceneNode* jumper = addNode({-20, 0, 0});
    ISceneNode* crate = addSolid({-1, 0, -21}, {1, 2, -19});
    attach(bystander, person(floor()));
    attach(jumper, person(world()));
    world()->addCapsule(jumper);
    runTo(0.5);
    jumper->setPosition({20, 0, 0});
    crate->setPosition({0, 1, 20});
    ASSERT_TRUE(world()->snapCollider(*world()->findCollider(crate)));
    runTo(1);
    EXPECT_TRUE(near(bystander->getPosition(), {}));
}

TEST_P(Character, SkidsToAStopAfterAKnockBack) {
    ISceneNode* node = addNode();
    attach(node, person(floor()))->setVelocity({10, 0, 0});
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {100.0F / (2 * 20), 0, 0}));
}

TEST(CharactersHeadOn, NeverPassThroughEachOther) {
    for (const Pace& pace : framePaces) {
        for (int gap = 0; gap < 10; ++gap) {
            Stage stage(pace);
            auto settings = person(stage.floor());
            settings.speed = 6;
            const std::array<ISceneNode*, 2> nodes{stage.addNode(),
                                                   stage.addNode({3 + 0.23F * static_cast<float>(gap), 0, 0})};
            for (ISceneNode* node : nodes) {
                stage.world()->addCapsule(node);
                attach(node, settings)->setMoveDirection({node == nodes[0] ? 1.0F : -1.0F, 0, 0});
            }
            stage.runTo(2);
            EXPECT_NEAR(nodes[1]->getPosition().X - nodes[0]->getPosition().X, 0.6, 0.01)
                << pace.milliseconds << " ms, gap " << gap;
        }
    }
}

TEST(CharacterAtAnyFrameRate, EndsInTheSamePlace) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            addStairs(stage, 4, 0.2F, 0.3F);
            stage.addSolid({-3, 0, -1}, {-2, 3, 1})->setRotation({0, 30, 20});
            convey(stage.addSolid({-9, -1, 3}, {0, 0.1F, 9}), {-0.3F, 0, 0});
            ISceneNode* node = stage.addNode();
            auto settings = person(stage.floor());
            settings.acceleration = 10;
            auto* character = attach(node, settings);
            Dice dice(8);
            std::vector<vector3df> values;
            for (int i = 1; i <= 25; ++i) {
                character->setMoveDirection(dice.direction());
                if (i % 3 == 0) {
                    character->jump();
                }
                stage.runTo(0.77 * i);
                values.insert(values.end(), {node->getPosition(), axisOf(node)});
            }
            return values;
        },
        1e-3);
}

TEST(CharacterGap, CountsAsAQuarterOfASecond) {
    Stage stage({10000});
    ISceneNode* node = stage.addNode();
    attach(node, person(stage.floor()))->setMoveDirection({1, 0, 0});
    stage.runTo(10);
    EXPECT_TRUE(near(node->getPosition(), {0.5F, 0, 0}));
}

} // namespace irranim::test
