#include "support/stage.h"

namespace irranim::test {
namespace {

BounceSettings ball(CollisionWorld* world, float restitution, float friction = 0, const vector3df& velocity = {}) {
    BounceSettings settings;
    settings.world = world;
    settings.radius = 0.5F;
    settings.restitution = restitution;
    settings.friction = friction;
    settings.rollingResistance = 0;
    settings.gravity = {0, -10, 0};
    settings.initialVelocity = velocity;
    return settings;
}

std::shared_ptr<std::vector<Impact>> recordImpacts(BounceAnimator* animator) {
    auto impacts = std::make_shared<std::vector<Impact>>();
    animator->onBounce([impacts](const Impact& impact) { impacts->push_back(impact); });
    return impacts;
}

/// Unit squares over [-size, size] on the map, at the heights of a function.
void addGrid(CollisionWorld* world, int size, const std::function<float(float, float)>& height) {
    std::vector<irr::core::triangle3df> triangles;
    const auto at = [&](int x, int z) {
        return vector3df(static_cast<float>(x), height(static_cast<float>(x), static_cast<float>(z)),
                         static_cast<float>(z));
    };
    for (int x = -size; x < size; ++x) {
        for (int z = -size; z < size; ++z) {
            triangles.insert(triangles.end(),
                             {{at(x, z), at(x + 1, z), at(x + 1, z + 1)}, {at(x, z), at(x + 1, z + 1), at(x, z + 1)}});
        }
    }
    world->addTriangles(triangles);
}

} // namespace

IRRANIM_PACED_SUITE(Bounce);
using Ball = OnStage;

TEST_P(Bounce, KeepsItsHeightForEverWithNoLoss) {
    ISceneNode* node = addNode({0, 5.5F, 0});
    const auto impacts = recordImpacts(attach(node, ball(floor(), 1)));
    runTo(200);
    EXPECT_TRUE(near(node->getPosition(), {0, 5.5F, 0}));
    ASSERT_EQ(impacts->size(), 100U);
    EXPECT_NEAR(impacts->back().time, 199, 1e-6);
}

TEST_P(Bounce, HalvesEachHopAndComesToRest) {
    ISceneNode* node = addNode({0, 5.5F, 0});
    auto* bounce = attach(node, ball(floor(), 0.5F));
    const auto impacts = recordImpacts(bounce);
    runTo(1.5);
    EXPECT_NEAR(node->getPosition().Y, 0.5 + 1.25, 1e-5);
    runTo(2.25);
    EXPECT_NEAR(node->getPosition().Y, 0.5 + 0.3125, 1e-5);
    runTo(3);
    EXPECT_TRUE(bounce->isResting());
    const std::size_t count = impacts->size();
    ASSERT_GE(count, 4U);
    for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR((*impacts)[i].time, (std::array{1.0, 2.0, 2.5, 2.75}[i]), 1e-9);
    }
    EXPECT_FLOAT_EQ(impacts->front().speed, 10);
    EXPECT_TRUE(near(impacts->front().normal, {0, 1, 0}));
    runTo(5);
    EXPECT_EQ(impacts->size(), count);
    EXPECT_TRUE(near(node->getPosition(), {0, 0.5F, 0}, 1e-6));

    ASSERT_TRUE(bounce->applyImpulse({0, 5, 0}));
    EXPECT_FALSE(bounce->isResting());
    runTo(5.5);
    EXPECT_NEAR(node->getPosition().Y, 1.75, 1e-5);
}

TEST_P(Bounce, HitsWhereItWasPredictedTo) {
    const auto settings = ball(floor(), 0.5F, 0, {3, 0, 0});
    auto* bounce = attach(addNode({0, 5.5F, 0}), settings);
    const auto impacts = recordImpacts(bounce);
    const Prediction beforeThrow = predict(settings, {0, 5.5F, 0}, 2.6F);
    runTo(0.3);
    const Prediction inFlight = bounce->predict(2.3F);
    runTo(2.6);
    for (const auto& list : {beforeThrow.impacts, inFlight.impacts, *impacts}) {
        ASSERT_EQ(list.size(), 3U);
        for (std::size_t i = 0; i < 3; ++i) {
            EXPECT_TRUE(near(list[i].point, {std::array{3.0F, 6.0F, 7.5F}[i], 0, 0}));
        }
    }
    EXPECT_TRUE(near(inFlight.points.front(), {0.9F, 5.05F, 0}));
    EXPECT_NEAR(inFlight.points.back().X, 7.8, 1e-4);
}

TEST_P(Bounce, LosesNoTimeAtAWall) {
    world()->addQuad({10, -1, -1}, {10, 1, -1}, {10, 1, 1}, {10, -1, 1});
    ISceneNode* node = addNode();
    auto settings = ball(world(), 1, 0, {1000, 0, 0});
    settings.gravity = {};
    auto* bounce = attach(node, settings);
    runTo(0.02);
    EXPECT_TRUE(near(node->getPosition(), {-1, 0, 0}));
    EXPECT_TRUE(near(bounce->getVelocity(), {-1000, 0, 0}));
}

TEST_P(Bounce, TakesManyImpactsInOneFrame) {
    world()->addPlane({vector3df(1, 0, 0), 1.0F});
    world()->addPlane({vector3df(2, 0, 0), -2.0F});
    ISceneNode* node = addNode();
    auto settings = ball(world(), 1, 0, {10000.25F, 0, 0});
    settings.gravity = {};
    const auto impacts = recordImpacts(attach(node, settings));
    runTo(1);
    EXPECT_EQ(impacts->size(), 10000U);
    EXPECT_TRUE(near(node->getPosition(), {0.25F, 0, 0}));
}

TEST_P(Bounce, GlancesOffEdgesAndCorners) {
    world()->addQuad({-5, 0, -5}, {0, 0, -5}, {0, 0, 0}, {-5, 0, 0});
    // Each meets its feature with a normal of (0.6, 0.8, 0) or (0.48, 0.8, 0.36), and is mirrored in it.
    auto settings = ball(world(), 1, 0, {0, -1, 0});
    settings.gravity = {};
    auto* offEdge = attach(addNode({0.3F, 1, -2}), settings);
    auto* offCorner = attach(addNode({0.24F, 1, 0.18F}), settings);
    auto* past = attach(addNode({0.51F, 1, -2}), settings);
    runTo(2);
    EXPECT_TRUE(near(offEdge->getVelocity(), {0.96F, 0.28F, 0}));
    EXPECT_TRUE(near(offCorner->getVelocity(), {0.768F, 0.28F, 0.576F}));
    EXPECT_TRUE(near(past->getVelocity(), {0, -1, 0}));
}

TEST_P(Bounce, SlidesOrRollsDownASlopeAsMechanicsSays) {
    const vector3df start = vector3df(-0.5F, 0.8660254F, 0) * 0.5F;
    const vector3df downhill(-0.8660254F, -0.5F, 0);
    slope(30);
    // Accelerations: g sin, g (sin - friction * cos), and five sevenths of g sin.
    const std::array<std::pair<float, float>, 3> cases{{{0, 5}, {0.1F, 5 - 0.8660254F}, {1, 25.0F / 7}}};
    std::vector<ISceneNode*> nodes;
    for (const auto& [friction, acceleration] : cases) {
        attach(nodes.emplace_back(addNode(start)), ball(world(), 0.5F, friction));
    }
    runTo(2);
    for (std::size_t i = 0; i < cases.size(); ++i) {
        EXPECT_TRUE(near(nodes[i]->getPosition(), start + downhill * (2 * cases[i].second)));
    }
    const float turned = 2 * cases[2].second / 0.5F; // Radians about +Z.
    EXPECT_TRUE(near(axisOf(nodes[2], {1, 0, 0}), {std::cos(turned), std::sin(turned), 0}, 1e-3));
    EXPECT_TRUE(near(nodes[0]->getRotation(), {}, 0));
}

TEST_P(Bounce, ASlideBecomesARollAtFiveSeventhsOfItsSpeed) {
    auto* bounce = attach(addNode({0, 0.5F, 0}), ball(floor(), 0.5F, 0.5F, {7, 0, 0}));
    runTo(1);
    EXPECT_TRUE(near(bounce->getVelocity(), {5, 0, 0}));
    EXPECT_TRUE(near(bounce->getAngularVelocity(), {0, 0, static_cast<float>(-10 / degree)}, 1e-2));
}

TEST_P(Bounce, RollingResistanceStopsItAndHoldsItOnGentleSlopes) {
    ISceneNode* node = addNode(
        vector3df(static_cast<float>(-std::sin(2 * degree)), static_cast<float>(std::cos(2 * degree)), 0) * 0.5F);
    auto settings = ball(slope(2), 0.5F, 0.5F, {0, 0, 1});
    settings.rollingResistance = 0.05F;
    auto* bounce = attach(node, settings);
    runTo(8);
    EXPECT_TRUE(bounce->isResting());
    const vector3df rest = node->getPosition();
    runTo(9);
    EXPECT_TRUE(near(node->getPosition(), rest, 0));
}

TEST_P(Bounce, ASurfaceCanReplaceItsRestitutionAndFriction) {
    Surface ice;
    ice.restitution = 1;
    ice.friction = 0;
    const auto id = world()->addPlane({vector3df(0, 1, 0), 0.0F}, ice);
    ISceneNode* node = addNode({0, 5.5F, 0});
    const auto impacts = recordImpacts(attach(node, ball(world(), 0, 1, {1, 0, 0})));
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {2, 5.5F, 0}));
    EXPECT_EQ(impacts->at(0).collider, id);
    ASSERT_TRUE(world()->setSurface(*id, {}));
    runTo(3.5);
    EXPECT_NEAR(node->getPosition().Y, 0.5, 1e-5);
}

TEST_P(Bounce, IsMovedOutOfWhatItStartsIn) {
    floor()->addPlane({vector3df(1, 0, 0), 0.0F});
    ISceneNode* node = addNode({0.1F, 0, 0});
    auto* bounce = attach(node, ball(world(), 1));
    runTo(1, [&] { ASSERT_TRUE(near(node->getPosition(), {0.5F, 0.5F, 0})); });
    EXPECT_TRUE(bounce->isResting());
}

TEST_P(Bounce, FeelsNoSeamsOrTJunctions) {
    addGrid(world(), 12, [](float x, float z) { return 0.1F * x + 0.05F * z; });
    world()->addQuad({-12, -1.8F, -12}, {12, 0.6F, -12}, {12, 1.8F, 12}, {-12, -0.6F, 12});
    const vector3df normal = vector3df(-0.1F, 1, -0.05F).normalize();
    const vector3df velocity = vector3df(5, 0.65F, 3);
    ISceneNode* node = addNode(normal * 0.5F);
    const auto impacts = recordImpacts(attach(node, ball(world(), 1, 0, velocity)));
    runTo(2);
    const vector3df pull = vector3df(0, -10, 0) + normal * (10 * normal.Y);
    EXPECT_TRUE(near(node->getPosition(), normal * 0.5F + velocity * 2 + pull * 2, 1e-3));
    EXPECT_TRUE(impacts->empty());
}

TEST_P(Bounce, SettlesInABowlAndInACorner) {
    addGrid(world(), 8, [](float x, float z) { return 0.15F * (x * x + z * z); });
    for (const float angle : {0.0F, 2.1F, 4.2F}) {
        world()->addPlane({vector3df(100, -20, 0), vector3df(std::cos(angle), 1, std::sin(angle)).normalize()},
                          {2, {}, {}});
    }
    BounceSettings settings;
    settings.world = world();
    settings.radius = 0.5F;
    settings.layers = 1;
    ISceneNode* inBowl = addNode({4, 6, 2.5F});
    auto* first = attach(inBowl, settings);
    settings.layers = 2;
    ISceneNode* inCorner = addNode({102, -15, 1});
    auto* second = attach(inCorner, settings);
    runTo(60);
    EXPECT_TRUE(first->isResting());
    EXPECT_TRUE(near(inBowl->getPosition(), {0, 0.5F, 0}, 0.15));
    EXPECT_TRUE(second->isResting());
    EXPECT_TRUE(near(inCorner->getPosition(), {100, -20 + 0.5F * std::sqrt(2.0F), 0}, 1e-3));
}

TEST_P(Bounce, APaddleHandsOnItsSpeed) {
    ISceneNode* node = addNode({5, 0, 0});
    ISceneNode* paddle = addSolid({-0.1F, -1, -1}, {0, 1, 1});
    convey(paddle, {90, 0, 0});
    auto settings = ball(world(), 1);
    settings.gravity = {};
    auto* bounce = attach(node, settings);
    const auto impacts = recordImpacts(bounce);
    runTo(0.15);
    EXPECT_TRUE(near(bounce->getVelocity(), {180, 0, 0}, 1e-2));
    EXPECT_TRUE(near(node->getPosition(), {23, 0, 0}, 2e-3));
    ASSERT_EQ(impacts->size(), 1U);
    EXPECT_EQ(impacts->front().node, paddle);
}

TEST_P(Bounce, RidesALiftAndFallsWhenItsFloorIsTakenAway) {
    ISceneNode* lift = addSolid({-2, -1, -2}, {2, 0, 2});
    ISceneNode* node = addNode({0, 0.5F, 0});
    auto* bounce = attach(node, ball(world(), 0, 0.5F));
    runTo(0.5);
    EXPECT_TRUE(bounce->isResting());
    convey(lift, {0, 2, 0});
    frame();
    runTo(2.5, [&] { ASSERT_NEAR(node->getPosition().Y - lift->getPosition().Y, 1, 2e-3); });
    find<WaypointAnimator>(lift)->pause();
    runTo(4);
    EXPECT_TRUE(bounce->isResting());
    lift->remove();
    runTo(5);
    EXPECT_NEAR(node->getPosition().Y, 4.5 - 5, 1e-3);
}

TEST_P(Bounce, ASwingingDoorNeverPassesThroughIt) {
    ISceneNode* door = addSolid({-3, 0, -0.05F}, {3, 2, 0.05F});
    ISceneNode* node = addNode({2, 0.5F, -1});
    const auto impacts = recordImpacts(attach(node, ball(floor(), 0.2F, 0.3F)));
    runTo(2, [&] {
        irr::core::matrix4 toDoor;
        toDoor.setRotationDegrees(-door->getRotation());
        vector3df local = node->getPosition();
        toDoor.transformVect(local);
        ASSERT_TRUE(std::hypot(local.X, local.Z) > 3 || local.Z < -0.53F) << seconds();
        door->setRotation({0, static_cast<float>(seconds() * 120), 0});
    });
    EXPECT_FALSE(impacts->empty());
    EXPECT_GT(node->getPosition().getLength(), 3);
}

TEST_P(Bounce, AWallThatCrushesItDoesNotPushItThroughTheLevel) {
    floor()->addPlane({vector3df(-1, 0, 0), 3.0F});
    convey(addSolid({-1, 0, -5}, {0, 5, 5}), {2, 0, 0});
    ISceneNode* node = addNode({1, 0.5F, 0});
    attach(node, ball(world(), 0.3F, 0.2F));
    runTo(3, [&] {
        ASSERT_LE(node->getPosition().X, 2.501F);
        ASSERT_GE(node->getPosition().Y, 0.499F);
    });
}

TEST_P(Bounce, ASpinAloneMakesItRollAtTwoSeventhsOfItsRimSpeed) {
    auto* bounce = attach(addNode({0, 0.5F, 0}), ball(floor(), 0.5F, 0.5F));
    ASSERT_TRUE(bounce->setAngularVelocity({0, 0, static_cast<float>(-14 / degree)}));
    runTo(1);
    EXPECT_TRUE(near(bounce->getVelocity(), {2, 0, 0}));
    ASSERT_TRUE(bounce->setAngularVelocity({}) && bounce->setVelocity({}));
    runTo(1.1);
    EXPECT_TRUE(bounce->isResting());
}

TEST_F(Ball, HitsACapsuleThatFollowsANode) {
    ISceneNode* guard = addNode({5, 0, 0});
    world()->addCapsule(guard);
    auto settings = ball(world(), 1, 0, {10, 0, 0});
    settings.gravity = {};
    const auto impacts = recordImpacts(attach(addNode({0, 1, 0}), settings));
    runTo(1);
    ASSERT_EQ(impacts->size(), 1U);
    EXPECT_NEAR(impacts->front().time, 0.42, 1e-6);
    EXPECT_EQ(impacts->front().node, guard);
}

TEST_F(Ball, IgnoresItsOwnColliderAndTeleports) {
    ISceneNode* node = scene->addSphereSceneNode(0.5F, 8, nullptr, -1, {0, 10, 0});
    world()->addNode(node);
    attach(node, ball(world(), 1));
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {0, 5, 0}));
    node->setPosition({7, 100, 0});
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {7, 85, 0}));
}

TEST(BallAtAnyFrameRate, EndsInTheSamePlaceInABox) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            stage.addSolid({-5, 0, -5}, {5, 10, 5});
            stage.addSolid({-1, 0, -1}, {1, 1, 2})->setRotation({20, 30, 10});
            Dice dice(6);
            std::vector<ISceneNode*> nodes;
            for (int i = 0; i < 20; ++i) {
                auto settings =
                    ball(stage.world(), i % 2 == 0 ? 1 : 0.6F, i % 2 == 0 ? 0 : 0.4F, dice.direction() * 10);
                settings.rollingResistance = 0.05F;
                attach(nodes.emplace_back(stage.addNode(dice.inCube(2) + vector3df(0, 6, 0))), settings);
            }
            stage.runTo(10);
            std::vector<vector3df> values;
            std::transform(nodes.begin(), nodes.end(), std::back_inserter(values), placeOf);
            return values;
        },
        0);
}

} // namespace irranim::test
