// The order of a frame, and bodies on the shared tick.

#include "support/zoo.h"

namespace irranim::test {
namespace {

/// As the engine will draw it, without working anything out again.
::testing::AssertionResult isDrawnFacing(ISceneNode* node, ISceneNode* target) {
    vector3df axis(0, 0, 1);
    node->getAbsoluteTransformation().rotateVect(axis);
    return near(axis, (target->getAbsolutePosition() - node->getAbsolutePosition()).normalize());
}

void addFlyCircle(ISceneNode* node) {
    irr::scene::ISceneNodeAnimator* circle = node->getSceneManager()->createFlyCircleAnimator({}, 5, 0.003F);
    node->addAnimator(circle);
    circle->drop();
}

ISceneNode* addPerson(Stage& stage, const vector3df& place, const vector3df& direction, bool hasCapsule = true) {
    CharacterSettings settings;
    settings.world = stage.world();
    ISceneNode* node = stage.addNode(place);
    attach(node, settings)->setMoveDirection(direction);
    if (hasCapsule) {
        stage.world()->addCapsule(node);
    }
    return node;
}

} // namespace

IRRANIM_MEETING_SUITE(FrameOrder);
IRRANIM_MEETING_SUITE(SharedTick);
using Frames = OnStage;

TEST_P(FrameOrder, AnAimNeverTrailsAWalkerThatIsAttachedAfterIt) {
    ISceneNode* earlier = addNode();
    ISceneNode* guard = addNode();
    ISceneNode* target = addNode({0, 0, 2});
    aimAt(earlier, target);
    send(guard, {100, 0, 0}, 3);
    aimAt(guard, target);
    runTo(0.2);
    detach(find<WaypointAnimator>(guard));
    send(guard, {-100, 0, 0}, 3);
    runTo(1, [&] { ASSERT_TRUE(isDrawnFacing(guard, target)); });
}

TEST_P(FrameOrder, OthersAnimatorsRunOnceInTheirOwnOrderAndNothingTrailsThem) {
    ISceneNode* before = addNode({1, 0, 0});
    ISceneNode* marker = addNode({0, 0, 1}, before);
    ISceneNode* target = addNode();
    ISceneNode* after = addNode({-1, 0, 0});
    aimAt(before, target);
    aimAt(after, target);
    int calls = 0;
    addFlyCircle(target);
    drive(target, [&](ISceneNode& node, double /*seconds*/) {
        node.setPosition({node.getPosition().X, 7, node.getPosition().Z});
        ++calls;
    });
    frame();
    int frames = 1;
    runTo(1, [&] {
        ASSERT_EQ(calls, ++frames);
        ASSERT_EQ(target->getPosition().Y, 7);
        ASSERT_TRUE(isDrawnFacing(before, target) && isDrawnFacing(after, target));
        ASSERT_TRUE(near(marker->getAbsolutePosition(), before->getPosition() + axisOf(before)));
    });
}

TEST_P(FrameOrder, AUsersRigBetweenACharacterAndItsCameraAddsNoDelay) {
    floor();
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    ISceneNode* player = addPerson(*this, {}, {1, 0, 0});
    FollowCameraSettings follow;
    follow.target = addNode();
    follow.lag = follow.pitch = 0;
    drive(follow.target, [&](ISceneNode& rig, double /*seconds*/) { rig.setPosition(player->getAbsolutePosition()); });
    attach(camera, follow);
    runTo(1, [&] { ASSERT_TRUE(near(camera->getAbsolutePosition(), player->getPosition() - vector3df(0, 0, 5))); });
}

TEST_P(FrameOrder, ACharacterRidesAHiddenMeshUnderANodeThatComesLater) {
    ISceneNode* rider = addPerson(*this, {}, {}, false);
    ISceneNode* lift = addNode();
    ISceneNode* mesh = scene->addCubeSceneNode(2, lift, -1, {0, -1, 0});
    mesh->setVisible(false);
    world()->addNode(mesh);
    drive(lift, [](ISceneNode& node, double t) {
        node.setPosition({static_cast<float>(t), static_cast<float>(2 * t), 0});
    });
    runTo(1, [&] { ASSERT_TRUE(near(rider->getAbsolutePosition(), lift->getPosition())); });
}

TEST_P(FrameOrder, AChaserWithACapsuleNeverTrailsTheCharacterThatItChases) {
    floor();
    WaypointSettings chase;
    ISceneNode* guard = addNode({-1.5F, 0, 0});
    chase.chase = addPerson(*this, {}, {1, 0, 0});
    chase.speed = 10;
    attach(guard, chase);
    world()->addCapsule(guard);
    runTo(1, [&] { ASSERT_NEAR(chase.chase->getPosition().X - guard->getPosition().X, 1.5, 1e-4); });
}

TEST_F(Frames, AChainOfChasersOfAnyLengthDoesNotTrail) {
    std::vector<ISceneNode*> nodes(5000);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        nodes[i] = addNode({static_cast<float>(i), 0, 0});
    }
    WaypointSettings chase;
    chase.speed = 100;
    chase.stopDistance = 1;
    for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
        chase.chase = nodes[i + 1];
        attach(nodes[i], chase);
    }
    convey(nodes.back(), {10, 0, 0});
    runTo(0.04);
    EXPECT_NEAR(nodes[0]->getPosition().X, 0.4, 0.01);
}

TEST_F(Frames, APassThatNeverComesToWhatItWaitsForCostsOneFrame) {
    ISceneNode* part = addNode();
    ISceneNode* watcher = addNode({}, part);
    ISceneNode* target = addNode({1, 0, 0});
    addFlyCircle(target);
    aimAt(watcher, target);
    part->OnAnimate(1000);
    part->OnAnimate(1020);
    EXPECT_TRUE(near(axisOf(watcher), {1, 0, 0}));
    frameAt(1040);
    frameAt(1060);
    EXPECT_TRUE(isDrawnFacing(watcher, target));
}

TEST_F(Frames, TheSceneCanGoWhileAFrameWaits) {
    ISceneNode* watcher = addNode();
    ISceneNode* target = addNode();
    addFlyCircle(target);
    auto* look = aimAt(watcher, target);
    look->grab();
    watcher->OnAnimate(1000);
    scene->clear();
    EXPECT_TRUE(look->drop());
}

TEST_F(Frames, AWorldServesAnimatorsOfAnotherScene) {
    ISceneNode* lift = addSolid({-1, -1, -1}, {1, 0, 1});
    convey(lift, {0, 1, 0});
    ISceneManager* overlay = scene->createNewSceneManager();
    CharacterSettings settings;
    settings.world = world();
    ISceneNode* rider = overlay->addEmptySceneNode();
    attach(rider, settings);
    for (irr::u32 time = 0; time <= 500; time += 20) {
        overlay->getRootSceneNode()->OnAnimate(time);
        frameAt(time);
    }
    EXPECT_NEAR(rider->getPosition().Y, 0.5, 1e-4);
    overlay->drop();
}

TEST_P(SharedTick, TwoWhoMeetDivideTheGapByTheirSpeeds) {
    floor();
    ISceneNode* fast = addPerson(*this, {}, {1, 0, 0});
    ISceneNode* slow = addPerson(*this, {4.57F, 0, 0}, {-0.5F, 0, 0});
    runTo(2);
    EXPECT_TRUE(near(fast->getPosition(), {3.97F * 2 / 3, 0, 0}));
    EXPECT_TRUE(near(slow->getPosition(), {3.97F * 2 / 3 + 0.6F, 0, 0}));
}

TEST_P(SharedTick, TwoOnOneSpotPart) {
    floor();
    ISceneNode* one = addPerson(*this, {}, {});
    ISceneNode* other = addPerson(*this, {}, {});
    runTo(0.5);
    EXPECT_NEAR(one->getPosition().getDistanceFrom(other->getPosition()), 0.6, 1e-3);
}

TEST_P(SharedTick, TwoThatStartInEachOtherGiveWayByHalfEach) {
    floor();
    ISceneNode* left = addPerson(*this, {-0.1F, 0, 0}, {});
    ISceneNode* right = addPerson(*this, {0.1F, 0, 0}, {});
    runTo(0.5);
    EXPECT_TRUE(near(left->getPosition(), {-0.3F, 0, 0}, 1e-3));
    EXPECT_TRUE(near(right->getPosition(), {0.3F, 0, 0}, 1e-3));
}

TEST_P(SharedTick, OneOnAnothersHeadFallsHoweverThatGoes) {
    floor();
    const std::vector<std::function<void(ISceneNode*)>> ways{
        [](ISceneNode* node) { node->remove(); },
        [](ISceneNode* node) {
            node->setPosition({0, 0, 50});
        },
        [&](ISceneNode* node) { world()->removeCollider(world()->findCollider(node).value()); },
        [&](ISceneNode* node) { world()->setColliderEnabled(world()->findCollider(node).value(), false); }};
    float x = 0;
    for (const auto& takeAway : ways) {
        x += 5;
        ISceneNode* lower = addPerson(*this, {x, 0, 0}, {});
        ISceneNode* upper = addPerson(*this, {x, 2, 0}, {});
        runTo(seconds() + 0.5);
        ASSERT_NEAR(upper->getPosition().Y, 1.8, 1e-3);
        takeAway(lower);
        runTo(seconds() + 1);
        EXPECT_TRUE(near(upper->getPosition(), {x, 0, 0}, 1e-3));
    }
}

TEST_P(SharedTick, ACallbackCanPlaceAndThrowAnother) {
    floor();
    ISceneNode* thrown = addPerson(*this, {5, 0, 0}, {});
    find<CharacterAnimator>(addPerson(*this, {0, 1, 0}, {}))->onLand([&](const BodyContact& /*contact*/) {
        thrown->setPosition({20, 0, 0});
        find<CharacterAnimator>(thrown)->setVelocity({5, 5, 0});
    });
    std::optional<vector3df> landing;
    find<CharacterAnimator>(thrown)->onLand([&](const BodyContact& contact) { landing = contact.point; });
    runTo(2);
    ASSERT_TRUE(landing);
    EXPECT_NEAR(landing->X, 20 + 5 * 2 * 5 / CharacterSettings().gravityStrength, 5 * BodyAnimator::tick);
}

TEST_P(SharedTick, OneThatACallbackPutsIntoAnotherSharesTheWayOut) {
    floor();
    ISceneNode* host = addPerson(*this, {10, 0, 0}, {});
    ISceneNode* guest = addPerson(*this, {0, 1, 0}, {});
    find<CharacterAnimator>(guest)->onLand([&](const BodyContact& /*contact*/) { guest->setPosition({10.1F, 0, 0}); });
    runTo(1);
    EXPECT_TRUE(near(host->getPosition(), {9.75F, 0, 0}, 1e-3));
    EXPECT_TRUE(near(guest->getPosition(), {10.35F, 0, 0}, 1e-3));
}

TEST_P(SharedTick, ACapsuleThatIsPlacedBehindItsMoversBackSweepsNothing) {
    floor();
    ISceneNode* bystander = addPerson(*this, {7, 0, 0}, {});
    ISceneNode* second = addPerson(*this, {7, 0, 5}, {});
    ISceneNode* hidden = addPerson(*this, {}, {});
    ISceneNode* walker = addNode({0, 0, 5});
    attach(walker, WaypointSettings());
    world()->addCapsule(walker);
    ISceneNode* caller = addNode({0, 0, 20});
    send(caller, {1, 0, 20}, 2);
    world()->addCapsule(caller);
    find<WaypointAnimator>(caller)->onFinish([&] { walker->setPosition({10, 0, 5}); });
    runTo(0.2);
    hidden->setVisible(false);
    runTo(0.4);
    hidden->setPosition({10, 0, 0});
    runTo(1);
    hidden->setVisible(true);
    runTo(1.5);
    EXPECT_TRUE(near(hidden->getPosition(), {10, 0, 0}));
    EXPECT_TRUE(near(walker->getPosition(), {10, 0, 5}));
    EXPECT_TRUE(near(bystander->getPosition(), {7, 0, 0}));
    EXPECT_TRUE(near(second->getPosition(), {7, 0, 5}));
}

TEST_P(SharedTick, AHiddenPassengerLeavesNoObstacleBehind) {
    convey(addSolid({-2, -1, -2}, {2, 0, 2}), {1, 0, 0});
    ISceneNode* behind = addPerson(*this, {-1, 0, 0}, {});
    ISceneNode* hidden = addPerson(*this, {}, {});
    runTo(0.5);
    hidden->setVisible(false);
    runTo(5);
    hidden->setVisible(true);
    runTo(6);
    EXPECT_TRUE(near(behind->getPosition(), {5, 0, 0}, 1e-3));
    EXPECT_TRUE(near(hidden->getPosition(), {6, 0, 0}, 1e-3));
}

TEST_P(SharedTick, OneStandsOnAnothersHeadUntilThatWalksOff) {
    floor();
    ISceneNode* lower = addPerson(*this, {}, {});
    ISceneNode* upper = addPerson(*this, {0, 2.5F, 0}, {});
    runTo(1);
    EXPECT_TRUE(near(upper->getPosition(), {0, 1.8F, 0}, 1e-3));
    find<CharacterAnimator>(lower)->setMoveDirection({1, 0, 0});
    runTo(3);
    EXPECT_NEAR(upper->getPosition().Y, 0, 1e-3);
}

TEST_P(SharedTick, ACallbackMayTeleportAnotherOrRemoveItsCapsule) {
    floor();
    ISceneNode* first = addPerson(*this, {}, {1, 0, 0});
    ISceneNode* second = addPerson(*this, {2, 0, 0}, {});
    ISceneNode* third = addPerson(*this, {4, 0, 0}, {});
    find<CharacterAnimator>(first)->onHit([&](const BodyContact& contact) {
        if (contact.node == second) {
            second->setPosition({0, 0, 9});
        } else {
            world()->removeCollider(contact.collider);
        }
    });
    runTo(3);
    EXPECT_TRUE(near(second->getPosition(), {0, 0, 9}));
    EXPECT_GT(first->getPosition().X, 8.8); // It stood for two ticks, and has since pushed the third along.
    EXPECT_NEAR(third->getPosition().X, first->getPosition().X + 0.6, 1e-3);
}

TEST(SharedTickAtAnyFrameRate, ACrowdAtADoorEndsInTheSamePlacesInAnyOrder) {
    unsigned order = 0;
    expectSameAtEveryFrameRate(
        [&](Stage& stage) {
            stage.floor();
            stage.addSolid({3, 0, 0.8F}, {3.2F, 3, 20});
            stage.addSolid({3, 0, -20}, {3.2F, 3, -0.8F});
            Dice dice(3);
            std::vector<vector3df> starts;
            for (const float x : {0.0F, -1.0F, -2.0F}) {
                for (const float z : {-2.0F, -1.0F, 0.0F, 1.0F, 2.0F}) {
                    starts.push_back(vector3df(x, 0, z) + dice.inCube(0.15) * vector3df(1, 0, 1));
                }
            }
            std::vector<ISceneNode*> nodes(starts.size());
            for (std::size_t i = 0; i < starts.size(); ++i) {
                const std::size_t next = (i * (order % 2 == 0 ? 1 : 7) + order) % starts.size();
                nodes[next] = addPerson(stage, starts[next], (vector3df(3.1F, 0, 0) - starts[next]).normalize());
            }
            ++order;
            stage.runTo(2, [&] {
                for (std::size_t i = 0; i < nodes.size(); ++i) {
                    for (std::size_t j = 0; j < i; ++j) {
                        ASSERT_GT(nodes[i]->getPosition().getDistanceFrom(nodes[j]->getPosition()), 0.599F);
                    }
                }
            });
            std::vector<vector3df> places;
            std::transform(nodes.begin(), nodes.end(), std::back_inserter(places), placeOf);
            return places;
        },
        1e-5);
}

TEST(SharedTickAtAnyFrameRate, WhatHasNoCapsuleMeetsThoseWhoHaveAlike) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            ISceneNode* player = addPerson(stage, {}, {1, 0, 0}, false);
            BounceSettings settings;
            settings.world = stage.floor();
            settings.radius = 0.3F;
            settings.friction = 0;
            ISceneNode* ball = stage.addNode({3.5F, 0.3F, 0.1F});
            attach(ball, settings);
            CharacterSettings guard = find<CharacterAnimator>(player)->getSettings();
            guard.acceleration = 2;
            find<CharacterAnimator>(addPerson(stage, {5, 0, 0}, {-1, 0, 0}))->setSettings(guard);
            stage.runTo(2);
            return std::vector<vector3df>{player->getPosition(), ball->getPosition()};
        },
        1e-3);
}

} // namespace irranim::test
