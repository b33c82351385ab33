// What colliders that move do to balls, bodies and walkers.

#include "support/stage.h"

namespace irranim::test {
namespace {

template <class Settings> Settings inWorld(CollisionWorld* world) {
    Settings settings;
    settings.world = world;
    return settings;
}

/// A character with its feet there, or a ball that lies there.
ISceneNode* addRider(Stage& stage, bool isBall, const vector3df& floor) {
    ISceneNode* node = stage.addNode(floor + vector3df(0, isBall ? BallSettings().radius : 0, 0));
    node->setName(isBall ? "ball" : "character");
    if (isBall) {
        attach(node, inWorld<BounceSettings>(stage.world()));
    } else {
        attach(node, inWorld<CharacterSettings>(stage.world()));
    }
    return node;
}

/// Moves a node from where it stands by each of these offsets in turn, without turning it.
void shuttle(ISceneNode* node, std::initializer_list<vector3df> offsets, float speed) {
    WaypointSettings settings;
    for (const vector3df& offset : offsets) {
        settings.waypoints.emplace_back(node->getPosition() + offset);
    }
    settings.speed = speed;
    settings.faceTravel = false;
    attach(node, settings);
}

enum class Car { OneMesh, SixChildren, SixColliders };

/// The inside is 4 by 3 by 4, with the middle of its floor at the origin of the node.
ISceneNode* addCar(Stage& stage, Car kind) {
    ISceneNode* car = stage.addNode();
    const auto addBox = [&](const vector3df& centre, const vector3df& size) {
        ISceneNode* box = stage.scene->addCubeSceneNode(1, car, -1, centre, {}, size);
        if (kind == Car::SixColliders) {
            stage.world()->addNode(box);
        }
    };
    if (kind == Car::OneMesh) {
        addBox({0, 1.5F, 0}, {4, 3, 4});
    } else {
        for (const float side : {-1.0F, 1.0F}) {
            addBox({2.1F * side, 1.5F, 0}, {0.2F, 3.4F, 4.4F});
            addBox({0, 1.5F, 2.1F * side}, {4.4F, 3.4F, 0.2F});
            addBox({0, 1.5F + 1.6F * side, 0}, {4.4F, 0.2F, 4.4F});
        }
    }
    if (kind != Car::SixColliders) {
        stage.world()->addNode(car);
    }
    return car;
}

} // namespace

IRRANIM_MEETING_SUITE(MovingColliders);

TEST_P(MovingColliders, WhatIsCrushedInAMovingCarStaysInIt) {
    struct Crusher {
        vector3df centre, size, velocity;
    };
    // A panel; a hatch, which stands still in the world as the car rises; a piston in the floor.
    const std::array<Crusher, 3> crushers{{{{0.5F, 1.5F, 0}, {0.2F, 2.9F, 3.9F}, {1, 0, 0}},
                                           {{1, 2, 0}, {1.5F, 0.2F, 1.5F}, {0, -0.5F, 0}},
                                           {{1, -0.2F, 0}, {1.5F, 0.2F, 1.5F}, {0, 1, 0}}}};
    for (const Car kind : {Car::OneMesh, Car::SixChildren, Car::SixColliders}) {
        for (const Crusher& crusher : crushers) {
            for (const vector3df& velocity : {vector3df(), vector3df(0, 0.5F, 0)}) {
                Stage stage(GetParam());
                ISceneNode* car = addCar(stage, kind);
                ISceneNode* part = stage.scene->addCubeSceneNode(1, car, -1, crusher.centre, {}, crusher.size);
                stage.world()->addNode(part);
                drive(car, [&](ISceneNode& node, double t) { node.setPosition(velocity * static_cast<float>(t)); });
                drive(part, [&](ISceneNode& node, double t) {
                    node.setPosition(crusher.centre + crusher.velocity * static_cast<float>(t));
                });
                const std::array<ISceneNode*, 2> riders{addRider(stage, false, {1, 0, 0}),
                                                        addRider(stage, true, {1, 0, 0.5F})};
                stage.runTo(5.5, [&] {
                    for (ISceneNode* rider : riders) {
                        const vector3df place = rider->getPosition() - car->getPosition();
                        ASSERT_TRUE(std::abs(place.X) < 1.9F && std::abs(place.Z) < 1.9F && place.Y > -0.01F &&
                                    place.Y < 2.9F)
                            << rider->getName() << ", car " << static_cast<int>(kind) << ", crusher "
                            << &crusher - crushers.data();
                    }
                });
                EXPECT_NEAR(riders[0]->getPosition().Y, car->getPosition().Y, 1e-3);
            }
        }
    }
}

TEST_P(MovingColliders, APressLeavesWhatItCameDownOnLyingFree) {
    floor();
    ISceneNode* block = addSolid({-1.5F, 3, -1.5F}, {1.5F, 6, 1.5F});
    shuttle(block, {{0, -3, 0}, {0, 2, 0}}, 2);
    ISceneNode* character = addRider(*this, false, {-0.5F, 0, 0});
    ISceneNode* ball = addRider(*this, true, {0.5F, 0, 0});
    runTo(1.7);
    reload();
    character = node("character");
    ball = node("ball");
    runTo(5);
    EXPECT_TRUE(near(character->getPosition(), {-0.5F, 0, 0}, 1e-3));
    EXPECT_TRUE(near(ball->getPosition(), {0.5F, 0.11F, 0}, 1e-3));

    // They feel it again: both jump, and neither gets above its underside at 5.
    find<BounceAnimator>(ball)->setVelocity({0, 20, 0});
    find<CharacterAnimator>(character)->setVelocity({0, 20, 0});
    runTo(6, [&] {
        ASSERT_LE(ball->getPosition().Y, 5 - 0.11F + 1e-3F);
        ASSERT_LE(character->getPosition().Y, 5 - 1.8F + 1e-3F);
    });
}

TEST_P(MovingColliders, ASolidThatJumpsOntoThemDoesNotCarryThemOff) {
    floor();
    ISceneNode* block = addSolid({9, -0.5F, -1.5F}, {12, 2.5F, 1.5F});
    ISceneNode* character = addRider(*this, false, {-0.5F, 0, 0});
    ISceneNode* ball = addRider(*this, true, {0.5F, 0, 0});
    runTo(0.2);
    block->setPosition({0, 1, 0});
    world()->snapCollider(*world()->findCollider(block));
    runTo(0.4);
    convey(block, {0, 2, 0});
    runTo(3);
    EXPECT_TRUE(near(character->getPosition(), {-0.5F, 0, 0}, 1e-3));
    EXPECT_TRUE(near(ball->getPosition(), {0.5F, 0.11F, 0}, 1e-3));
}

TEST_P(MovingColliders, ABallThatIsSqueezedAgainstAWallLeavesAtUnderThreeTimesThePushersSpeed) {
    for (const float radius : {0.11F, 0.3F}) {
        for (const float offLine : {0.002F, 0.02F, 0.1F}) {
            for (const float restitution : {0.0F, 0.7F, 1.0F}) {
                Stage stage(GetParam());
                stage.floor()->addPlane({vector3df(-1, 0, 0), 2.0F});
                ISceneNode* pusher = stage.addNode();
                stage.world()->addCapsule(pusher);
                attach(pusher, inWorld<CharacterSettings>(stage.world()))->setMoveDirection({1, 0, 0});
                auto settings = inWorld<BounceSettings>(stage.world());
                settings.radius = radius;
                settings.restitution = restitution;
                ISceneNode* node = stage.addNode({1.99F - radius, radius, offLine});
                auto* ball = attach(node, settings);
                stage.runTo(1.5, [&] {
                    ASSERT_LT(ball->getVelocity().getLength(), 9) << radius << ' ' << offLine << ' ' << restitution;
                    ASSERT_LE(node->getPosition().X, 2.001F - radius);
                });
            }
        }
    }
}

TEST_P(MovingColliders, AnElasticBallBeforeAClosingPanelStaysAtTwiceItsSpeed) {
    floor()->addPlane({vector3df(-1, 0, 0), 3.0F});
    convey(addSolid({-0.2F, 0, -5}, {0, 5, 5}), {1, 0, 0});
    auto settings = inWorld<BounceSettings>(world());
    settings.restitution = 1;
    settings.friction = 0;
    ISceneNode* node = addNode({0.5F, 0.11F, 0});
    auto* ball = attach(node, settings);
    runTo(1);
    EXPECT_TRUE(near(ball->getVelocity(), {2, 0, 0}, 1e-3));
    runTo(4, [&] {
        ASSERT_LT(ball->getVelocity().getLength(), 2.01F);
        ASSERT_LE(node->getPosition().X, 2.891F);
    });
}

TEST_P(MovingColliders, AnElasticBallKeepsItsHeightOverARisingLift) {
    ISceneNode* lift = addSolid({-2, -1, -2}, {2, 0, 2});
    convey(lift, {0, 3, 0});
    auto settings = inWorld<BounceSettings>(world());
    settings.restitution = 1;
    settings.gravity = {0, -10, 0};
    settings.initialVelocity = {0, 3, 0};
    ISceneNode* node = addNode({0, 1.36F, 0}); // It falls for 0.5 s.
    attach(node, settings);
    runTo(5);
    EXPECT_NEAR(node->getPosition().Y, 16.36, 0.02);
}

TEST_P(MovingColliders, CatchingUpAfterBeingHiddenIsAJump) {
    for (const bool ownAnimator : {false, true}) {
        Stage stage(GetParam());
        stage.floor();
        ISceneNode* guard = stage.addNode();
        if (ownAnimator) {
            drive(guard, [](ISceneNode& node, double t) { node.setPosition({static_cast<float>(1.4 * t), 0, 0}); });
        } else {
            send(guard, {100, 0, 0}, 1.4F);
        }
        stage.world()->addCapsule(guard);
        ISceneNode* bystander = addRider(stage, false, {2, 0, 0});
        ISceneNode* ball = addRider(stage, true, {4, 0, 0});
        stage.runTo(0.1);
        guard->setVisible(false);
        stage.runTo(10.1);
        guard->setVisible(true);
        stage.runTo(11);
        EXPECT_NEAR(guard->getPosition().X, 15.4, 1e-3);
        EXPECT_TRUE(near(bystander->getPosition(), {2, 0, 0}));
        EXPECT_TRUE(near(ball->getPosition(), {4, 0.11F, 0}));
    }
}

TEST_P(MovingColliders, WhatIsHiddenInALiftIsStillInItWhenShown) {
    for (const bool liftHiddenToo : {false, true}) {
        Stage stage(GetParam());
        stage.floor();
        ISceneNode* lift = stage.addSolid({-3, 0.5F, -3}, {3, 1, 3});
        convey(lift, {0, 1, 0});
        ISceneNode* walker = stage.addNode({2, 1, 0});
        attach(walker, inWorld<WaypointSettings>(stage.world()));
        ISceneNode* solid = addRider(stage, false, {0, 1, 2});
        stage.world()->addCapsule(solid);
        std::vector<ISceneNode*> hidden{addRider(stage, false, {0, 1, 0}), solid, walker,
                                        addRider(stage, true, {1, 1, 0})};
        stage.runTo(2);
        hidden.insert(hidden.end(), liftHiddenToo ? 1 : 0, lift);
        for (const bool shown : {false, true}) {
            std::for_each(hidden.begin(), hidden.end(), [&](ISceneNode* node) { node->setVisible(shown); });
            stage.runTo(shown ? 9 : 7);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            EXPECT_NEAR(hidden[i]->getPosition().Y, i == 3 ? 10.11 : 10, 1e-3) << i << ' ' << liftHiddenToo;
        }
    }
}

TEST_P(MovingColliders, AHiddenBallTellsOfItsImpactsWhenItIsShown) {
    convey(addSolid({50, 0, 0}, {51, 1, 1}), {1, 0, 0});
    auto settings = inWorld<BounceSettings>(floor());
    settings.restitution = 1;
    settings.gravity = {0, -10, 0};
    ISceneNode* node = addNode({0, 1.36F, 0});
    std::vector<double> times;
    attach(node, settings)->onBounce([&](const Impact& impact) { times.push_back(impact.time); });
    runTo(0.2);
    node->setVisible(false);
    runTo(2.9);
    EXPECT_TRUE(times.empty());
    node->setVisible(true);
    runTo(3);
    ASSERT_EQ(times.size(), 3U);
    EXPECT_NEAR(times[2], 2.5, 1e-6);
    EXPECT_NEAR(node->getPosition().Y, 1.36, 1e-4);
}

TEST_P(MovingColliders, ALoadedBallGoesOnAsTheOriginal) {
    using Scene = std::function<void(Stage&, BounceSettings&)>;
    const Scene door = [](Stage& stage, BounceSettings& ball) {
        shuttle(stage.addSolid({1.15F, 0, 1.5F}, {1.25F, 2, 2.5F}), {{0, 0, -2}}, 3.2F);
        ball.initialVelocity = {3, 0, 0};
        ball.friction = 0;
    };
    const Scene pushed = [](Stage& stage, BounceSettings& /*ball*/) {
        convey(stage.addSolid({-1, 0, -2}, {-0.5F, 2, 2}), {2, 0, 0});
    };
    const auto lift = [](float speed) {
        return [speed](Stage& stage, BounceSettings& ball) {
            stage.world()->setColliderEnabled(ColliderId{1}, false);
            convey(stage.addSolid({-1, -1, -1}, {1, 0, 1}), {0.25F, speed, 0});
            ball.initialVelocity = {0.25F, speed, 0};
        };
    };
    for (const Scene& build : {door, pushed, Scene(lift(1)), Scene(lift(-1))}) {
        std::vector<vector3df> ends;
        for (const bool reloads : {false, true}) {
            Stage stage(GetParam());
            auto settings = inWorld<BounceSettings>(stage.floor());
            build(stage, settings);
            ISceneNode* node = stage.addNode({0, 0.11F, 0});
            node->setName("ball");
            attach(node, settings);
            stage.runTo(0.64);
            if (reloads) {
                stage.reload();
            }
            stage.runTo(2);
            ends.push_back(stage.node("ball")->getPosition());
        }
        EXPECT_TRUE(near(ends[1], ends[0], 1e-4));
        EXPECT_GE(ends[1].X, 0.499F);
    }
}

TEST_P(MovingColliders, ATurningBatSweepsItsArc) {
    // About an end that is its parent's origin, and after the ball in the scene.
    auto settings = inWorld<BounceSettings>(world());
    settings.radius = 0.05F;
    settings.restitution = 0.5F;
    settings.friction = 0;
    settings.gravity = {};
    auto* ball = attach(addNode(vector3df(0, 50, 0).rotationToDirection()), settings);
    ISceneNode* hand = addNode();
    world()->addNode(scene->addCubeSceneNode(1, hand, -1, {0, 0, 0.6F}, {}, {0.002F, 0.3F, 1.2F}));
    drive(hand, [](ISceneNode& node, double t) { node.setRotation({0, static_cast<float>(1800 * t), 0}); });
    runTo(0.1);
    EXPECT_NEAR(ball->getVelocity().getLength(), 1.5 * 1800 * degree * std::sqrt(1 - 0.051 * 0.051), 0.02);
}

TEST_P(MovingColliders, ATurningBeamPushesACharacterAhead) {
    floor();
    ISceneNode* character = addRider(*this, false, vector3df(0, 40, 0).rotationToDirection() * 3);
    ISceneNode* hinge = addNode();
    world()->addNode(scene->addCubeSceneNode(1, hinge, -1, {0, 1, 10}, {}, {0.1F, 2, 20}));
    drive(hinge, [](ISceneNode& node, double t) {
        node.setRotation({0, static_cast<float>(std::min(1500 * t, 120.0)), 0});
    });
    runTo(0.3, [&] { ASSERT_GE(character->getPosition().dotProduct(axisOf(hinge, {1, 0, 0})), 0.33F) << seconds(); });
}

TEST_P(MovingColliders, ABallRidesASlowPlatformNearTheOriginOrFarFromIt) {
    for (const vector3df& home : {vector3df(), vector3df(1000, 300, -2000)}) {
        for (const auto& motion :
             {std::pair(vector3df(0.02F, 0, 0), 0.0), std::pair(vector3df(0.3F, 0.2F, -0.4F), 0.0),
              std::pair(vector3df(), 2.0), std::pair(vector3df(), 20.0), std::pair(vector3df(0.1F, -0.3F, 0), 10.0)}) {
            const vector3df velocity = motion.first;
            const double turnRate = motion.second;
            Stage stage(GetParam());
            ISceneNode* platform = stage.addNode(home);
            stage.world()->addNode(stage.scene->addCubeSceneNode(1, platform, -1, {0, -0.5F, 0}, {}, {5, 1, 5}));
            drive(platform, [&, velocity = velocity, turnRate = turnRate](ISceneNode& node, double t) {
                node.setPosition(home + velocity * static_cast<float>(t));
                node.setRotation({0, static_cast<float>(turnRate * t), 0});
            });
            auto settings = inWorld<BounceSettings>(stage.world());
            settings.initialVelocity = velocity + vector3df(static_cast<float>(1.5 * turnRate * degree), 0, 0);
            ISceneNode* node = stage.addNode(home + vector3df(0, 0.11F, 1.5F));
            int impacts = 0;
            attach(node, settings)->onBounce([&](const Impact& /*impact*/) { ++impacts; });
            stage.runTo(10, [&] {
                const vector3df wanted = platform->getPosition() + axisOf(platform) * 1.5F + vector3df(0, 0.11F, 0);
                ASSERT_TRUE(near(node->getPosition(), wanted, 0.005))
                    << home.X << ' ' << velocity.X << ' ' << turnRate << " at " << stage.seconds();
            });
            EXPECT_EQ(impacts, 0);
        }
    }
}

TEST_P(MovingColliders, ABallRollsBackOnAPlatformThatSpeedsUpFasterThanItCanHold) {
    // Rolling without slip, a solid sphere gets 2/7 of the floor's acceleration, and 5/7 of the resistance's.
    ISceneNode* platform = addSolid({-20, -1, -2}, {20, 0, 2});
    drive(platform, [](ISceneNode& node, double t) { node.setPosition({static_cast<float>(t * t), -0.5F, 0}); });
    ISceneNode* ball = addRider(*this, true, {});
    runTo(2);
    EXPECT_NEAR(ball->getPosition().X, 0.5 * (2.0 / 7 * 2 + 5.0 / 7 * 0.05 * 9.81) * 4, 0.06);
}

TEST_P(MovingColliders, AWalkerStandsOnAVehicleThatKeepsToTheGround) {
    ISceneNode* passenger = addNode({0, 1, 0});
    world()->addCapsule(passenger, Capsule(), {2, {}, {}});
    auto walk = inWorld<WaypointSettings>(slope(20));
    walk.layers = 1;
    attach(passenger, walk);
    ISceneNode* vehicle = addNode();
    world()->addNode(scene->addCubeSceneNode(1, vehicle, -1, {0, 0.95F, 0}, {}, {20, 0.1F, 2}));
    walk.waypoints = {{-5, 0, 0}};
    walk.faceTravel = false;
    attach(vehicle, walk);
    runTo(1.5, [&] { ASSERT_NEAR(passenger->getPosition().Y, vehicle->getPosition().Y + 1, 1e-4) << seconds(); });
}

TEST(BallInAFunnel, RestsOnAnyNumberOfSides) {
    for (const int sides : {5, 40}) {
        Stage stage;
        for (int i = 0; i < sides; ++i) {
            const double angle = 360 * degree * i / sides;
            stage.world()->addPlane(
                {vector3df(),
                 vector3df(static_cast<float>(std::cos(angle)), 1, static_cast<float>(std::sin(angle))).normalize()});
        }
        ISceneNode* ball = addRider(stage, true, {0, 0.5F, 0});
        ISceneNode* character = addRider(stage, false, {0.01F, 0.05F, 0});
        stage.runTo(5);
        EXPECT_TRUE(near(ball->getPosition(), {0, 0.11F * std::sqrt(2.0F), 0}, 1e-3)) << sides;
        EXPECT_TRUE(find<BounceAnimator>(ball)->isResting());
        EXPECT_GE(character->getPosition().Y, 0.3F * std::sqrt(2.0F) - 0.301F);
    }
}

} // namespace irranim::test
