#include "support/zoo.h"

namespace irranim::test {
namespace {

WaypointSettings straightOn(float speed = 1) {
    WaypointSettings settings;
    settings.waypoints = {{1e8F, 0, 0}};
    settings.speed = speed;
    return settings;
}

::testing::AssertionResult allFinite(ISceneNode* top) {
    for (ISceneNode* node : nodesUnder(top)) {
        vector3df sum = node->getPosition() * 1e-3F + node->getRotation();
        sum += node->getType() == irr::scene::ESNT_CAMERA ? static_cast<ICameraSceneNode*>(node)->getTarget() * 1e-3F
                                                          : vector3df();
        if (!std::isfinite(sum.X + sum.Y + sum.Z)) {
            return ::testing::AssertionFailure() << "a node is at " << ::testing::PrintToString(node->getPosition())
                                                 << " turned " << ::testing::PrintToString(node->getRotation());
        }
    }
    return ::testing::AssertionSuccess();
}

/// Does to a scene whatever a game might, at random.
class Vandal {
public:
    Vandal(Stage& stage, unsigned seed) : stage_(stage), dice_(seed) {}

    void betweenFrames() {
        ISceneNode* node = anyNode();
        ISceneNode* other = anyNode();
        if (!node) {
            addZoo(stage_, 1);
            return;
        }
        switch (dice_.below(14)) {
        case 0:
            node->remove();
            break;
        case 1:
            if (const auto below = nodesUnder(node); std::count(below.begin(), below.end(), other) == 0) {
                node->setParent(other);
            }
            break;
        case 2:
            node->removeAnimators();
            break;
        case 3:
            if (nodesUnder(node).size() < 4) {
                node->clone();
            }
            break;
        case 4:
            node->setVisible(!node->isVisible());
            break;
        case 5:
            node->setScale(dice_.below(4) == 0 ? vector3df() : dice_.inCube(2));
            break;
        case 6:
            node->setPosition(dice_.inCube(8));
            node->setRotation(dice_.inCube(180));
            break;
        default:
            meddle(node, other);
        }
    }

private:
    ISceneNode* anyNode() {
        const auto nodes = nodesUnder(stage_.scene->getRootSceneNode());
        return nodes.size() > 3 ? nodes[1 + dice_.below(nodes.size() - 1)] : nullptr;
    }

    void fromCallback(ISceneNode* node, Animator* animator) {
        switch (dice_.below(12)) {
        case 0:
            node->removeAnimator(animator);
            break;
        case 1:
            if (ISceneNode* victim = anyNode()) {
                stage_.scene->addToDeletionQueue(victim);
            }
            break;
        case 2:
            animator->setSetting("Radius", "0.25");
            node->setPosition(dice_.inCube(3));
            break;
        case 3:
            if (ISceneNode* other = anyNode()) {
                meddle(other, node);
            }
            break;
        default:
            break;
        }
    }

    /// Only what is also allowed from a callback.
    void meddle(ISceneNode* node, ISceneNode* other) {
        CollisionWorld* world = findCollisionWorld(stage_.scene);
        const auto callbackFor = [this, node](Animator* animator) {
            return [this, node, animator](const auto& /*event*/) { fromCallback(node, animator); };
        };
        switch (dice_.below(8)) {
        case 0: {
            LookAtSettings settings;
            settings.target = other;
            attach(node, settings);
            break;
        }
        case 1: {
            WaypointSettings settings;
            settings.waypoints = {dice_.inCube(1), dice_.inCube(1)};
            settings.repeat = Repeat::Loop;
            settings.world = dice_.below(2) == 0 ? world : nullptr;
            settings.chase = dice_.below(2) == 0 ? other : nullptr;
            settings.stopAtObstacles = dice_.below(2) == 0;
            if (auto* walker = attach(node, settings)) {
                walker->onWaypoint(callbackFor(walker));
            }
            break;
        }
        case 2: {
            BounceSettings settings;
            settings.world = world;
            if (auto* ball = attach(node, settings)) {
                ball->onBounce(callbackFor(ball));
            }
            break;
        }
        case 3: {
            CharacterSettings settings;
            settings.world = world;
            if (auto* character = attach(node, settings)) {
                character->setMoveDirection(dice_.direction());
                character->onHit(callbackFor(character));
                character->onLand(callbackFor(character));
            }
            break;
        }
        case 4:
            if (const auto animators = findAll(node); !animators.empty()) {
                detach(animators[dice_.below(animators.size())]);
            }
            break;
        case 5:
            if (auto* walker = find<WaypointAnimator>(node)) {
                dice_.below(2) == 0 ? walker->chase(other, 1) : walker->goTo(dice_.inCube(5));
            } else if (auto* look = find<LookAtAnimator>(node)) {
                look->setTarget(other);
            }
            break;
        case 6:
            if (world) {
                world->removeCollider(static_cast<ColliderId>(dice_.below(12)));
            }
            break;
        default:
            if (world) {
                world->addCapsule(node);
            }
        }
    }

    Stage& stage_;
    Dice dice_;
};

} // namespace

using Lifetimes = OnStage;

TEST(RandomGame, BreaksNothing) {
    const unsigned games = std::getenv("IRRANIM_LONG_RUN") ? 3000 : 60;
    for (unsigned seed = 0; seed < games; ++seed) {
        Stage stage;
        addZoo(stage, seed);
        Vandal vandal(stage, seed);
        Dice dice(seed);
        irr::u32 time = seed % 2 == 0 ? 0 : 0xFFFFF800;
        for (int frame = 0; frame < 150; ++frame) {
            vandal.betweenFrames();
            time += dice.below(12) == 0 ? static_cast<irr::u32>(dice.below(6000)) - 3000
                                        : static_cast<irr::u32>(dice.below(40));
            stage.frameAt(time);
            ASSERT_TRUE(allFinite(stage.scene->getRootSceneNode())) << "seed " << seed;
            if (frame == 100 && seed % 4 == 0) {
                stage.load(stage.save());
            }
        }
        if (seed % 3 == 0) {
            stage.scene->clear();
        }
        stage.takeMessages();
    }
}

TEST_F(Lifetimes, ATargetMayLoseItsAnimatorsThenItsChildrenThenItsLife) {
    LookAtSettings settings;
    settings.target = addNode({1, 0, 0});
    const auto* watcher = attach(addNode(), settings);
    settings.target->removeAnimators();
    for (ISceneNode* child : irr::core::list<ISceneNode*>(settings.target->getChildren())) {
        child->setParent(scene->getRootSceneNode());
    }
    EXPECT_EQ(watcher->getSettings().target, settings.target);
    settings.target->remove();
    EXPECT_EQ(watcher->getSettings().target, nullptr);
    frame();
}

TEST_F(Lifetimes, TheClockStartsAtTheFirstFrameAndSurvivesStopsJumpsAndTheWrap) {
    ISceneNode* node = addNode();
    attach(node, straightOn(1000));
    const std::array<std::pair<irr::u32, float>, 7> frames{
        {{0xFFFFFFF0, 0}, {0xFFFFFFF0, 0}, {14, 30}, {4, 30}, {9, 35}, {0, 35}, {86'400, 86'435}}};
    for (const auto& [time, x] : frames) {
        frameAt(time);
        EXPECT_FLOAT_EQ(node->getPosition().X, x) << time;
    }
}

TEST_F(Lifetimes, AHiddenWalkerCatchesUpWhenItIsShown) {
    ISceneNode* node = addNode();
    attach(node, straightOn());
    LookAtSettings look;
    look.target = node;
    attach(addNode(), look);
    runTo(1);
    node->setVisible(false);
    runTo(5);
    EXPECT_FLOAT_EQ(node->getPosition().X, 1);
    node->setVisible(true);
    frame();
    EXPECT_FLOAT_EQ(node->getPosition().X, 5);
}

TEST_F(Lifetimes, ACallbackMayRemoveItsAnimatorBehindALookAt) {
    ISceneNode* node = addNode();
    attach(node, LookAtSettings())->setPoint({0, 0, 5});
    auto settings = straightOn();
    settings.waypoints.insert(settings.waypoints.begin(), {0.51F, 0, 0});
    auto* walker = attach(node, settings);
    walker->onWaypoint([&](std::size_t /*index*/) {
        walker->onWaypoint({});
        node->removeAnimator(walker);
    });
    runTo(1);
    EXPECT_FLOAT_EQ(node->getPosition().X, 0.51F);
    EXPECT_EQ(node->getAnimators().size(), 1U);
}

TEST_F(Lifetimes, DetachMakesRoomForAnotherMoverAtOnce) {
    ISceneNode* node = addNode();
    auto* first = attach(node, straightOn());
    EXPECT_EQ(attach(node, BounceSettings()), nullptr);
    EXPECT_TRUE(said({"BounceAnimator", "already has an animator that moves it"}));
    detach(first);
    detach(nullptr);
    auto* second = attach(node, straightOn(2));
    EXPECT_EQ(find<WaypointAnimator>(node), second);
    runTo(1);
    EXPECT_FLOAT_EQ(node->getPosition().X, 2);
    EXPECT_EQ(node->getAnimators().size(), 1U);
}

TEST_F(Lifetimes, EachMisuseGetsOneMessage) {
    const auto add = [](ISceneNode* node, irr::scene::ISceneNodeAnimator* animator) {
        node->addAnimator(animator);
        animator->drop();
    };
    const auto saysOnce = [&](const char* message) {
        runTo(seconds() + 0.2);
        const auto result = said({message});
        scene->clear();
        return result;
    };
    ISceneNode* first = addNode();
    ISceneNode* second = addNode();
    second->addAnimator(attach(first, straightOn()));
    runTo(1);
    EXPECT_TRUE(near(first->getPosition(), {1, 0, 0}) && near(second->getPosition(), {}));
    EXPECT_TRUE(saysOnce("already belongs to another node"));

    add(addNode(), FpsCameraAnimator::create(FpsCameraSettings()));
    EXPECT_TRUE(saysOnce("needs a camera"));

    ISceneNode* node = addNode();
    attach(node, straightOn());
    add(node, BounceAnimator::create(BounceSettings()));
    EXPECT_TRUE(saysOnce("already has an animator"));

    ISceneNode* flat = addNode();
    flat->setScale({1, 0, 1});
    attach(addNode({}, flat), straightOn());
    EXPECT_TRUE(saysOnce("scale of 0"));

    auto clipped = straightOn();
    clipped.clips.walk = Clip(0, 10);
    attach(scene->addAnimatedMeshSceneNode(nullptr, nullptr, -1, {}, {}, vector3df(1), true), clipped);
    EXPECT_TRUE(saysOnce("WalkClip needs an animated mesh"));

    LookAtSettings head;
    head.joint = "head";
    attach(addNode(), head);
    EXPECT_TRUE(saysOnce("Joint is \"head\""));

    CharacterInputSettings keys;
    keys.character = addNode();
    attach(scene->addCameraSceneNode(), keys);
    EXPECT_TRUE(saysOnce("no CharacterAnimator"));

    FollowCameraSettings follow;
    follow.target = scene->addCameraSceneNode();
    attach(scene->getActiveCamera(), follow);
    EXPECT_TRUE(saysOnce("the camera itself"));

    EXPECT_EQ(attach(scene->addDummyTransformationSceneNode(), straightOn()), nullptr);
    EXPECT_TRUE(saysOnce("dummy"));
    EXPECT_EQ(attach(nullptr, straightOn()), nullptr);
    EXPECT_TRUE(saysOnce("null"));
}

TEST_F(Lifetimes, AnAnimatorCanBeMovedToAnotherNode) {
    ISceneNode* first = addNode();
    ISceneNode* second = addNode({50, 0, 0});
    WaypointAnimator* walker = WaypointAnimator::create(straightOn());
    first->addAnimator(walker);
    runTo(1);
    first->remove();
    second->addAnimator(walker);
    runTo(2);
    EXPECT_NEAR(second->getPosition().X, 51, 0.05);
    walker->drop();
}

TEST_F(Lifetimes, WhatLosesItsWorldSaysSoOnceAndHoldsStill) {
    ISceneNode* ballNode = addNode({0, 100, 0});
    ISceneNode* characterNode = addNode({0, 100, 0});
    BounceSettings ball;
    ball.world = floor();
    auto* bounce = attach(ballNode, ball);
    CharacterSettings character;
    character.world = world();
    attach(characterNode, character);
    runTo(1);
    world()->remove();
    ASSERT_EQ(bounce->getSettings().world, nullptr);
    ASSERT_TRUE(bounce->setSetting("Restitution", "0.5"));
    runTo(2);
    EXPECT_NEAR(ballNode->getPosition().Y, 100 - 4.905, 1e-4);
    EXPECT_NEAR(characterNode->getPosition().Y, 100 - 4.905, 1e-4);
    EXPECT_EQ(takeMessages().size(), 2U);

    ball.world = addCollisionWorld(scene);
    bounce->setSettings(ball);
    runTo(3);
    EXPECT_NEAR(ballNode->getPosition().Y, 100 - 4 * 4.905, 1e-4);
}

TEST_F(Lifetimes, SettingsWithoutAWorldFreeWhatHasLostOne) {
    BounceSettings ball;
    WaypointSettings walk = straightOn();
    CharacterSettings body;
    walk.world = ball.world = body.world = floor();
    const std::array<ISceneNode*, 3> nodes{addNode({0, 100, 0}), addNode(), addNode()};
    auto* bounce = attach(nodes[0], ball);
    auto* walker = attach(nodes[1], walk);
    auto* character = attach(nodes[2], body);
    character->setMoveDirection({1, 0, 0});
    runTo(1);
    world()->remove();
    runTo(2);
    EXPECT_EQ(takeMessages().size(), 3U);
    walk.world = ball.world = body.world = nullptr;
    EXPECT_TRUE(bounce->setSettings(ball) && walker->setSettings(walk) && character->setSettings(body));
    runTo(3);
    EXPECT_NEAR(nodes[0]->getPosition().Y, 100 - 4 * 4.905, 1e-4);
    EXPECT_TRUE(near(nodes[1]->getPosition(), {2, 0, 0}));
    EXPECT_TRUE(near(nodes[2]->getPosition(), {6, 0, 0}));
}

TEST_F(Lifetimes, AClickMayClearTheScene) {
    ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {0, 10, -10}, {});
    attach(camera, ClickToMoveSettings())->onClick([&](const vector3df& /*goal*/) { scene->clear(); });
    attach(camera, CharacterInputSettings());
    frame();
    click(320, 240);
    EXPECT_TRUE(scene->getRootSceneNode()->getChildren().empty());
}

TEST_F(Lifetimes, TheDeviceMayGoWhileTheGameHoldsItsTimerAndItsScene) {
    device->getRandomizer()->reset(5);
    const irr::s32 number = device->getRandomizer()->rand();
    irr::IRandomizer* plain = device->createDefaultRandomizer();
    plain->reset(5);
    EXPECT_EQ(number, plain->rand());
    plain->drop();

    auto* fps = attach(scene->addCameraSceneNode(), FpsCameraSettings());
    frame();
    irr::ITimer* timer = device->getTimer();
    timer->grab();
    scene->grab();
    dropDevice();
    ::testing::internal::CaptureStderr();
    scene->getRootSceneNode()->OnAnimate(5000);
    EXPECT_FALSE(fps->setSetting("Speed", "-1"));
    EXPECT_NE(::testing::internal::GetCapturedStderr().find("Speed"), std::string::npos);
    scene->drop();
    timer->drop();
}

TEST_F(Lifetimes, AGameMaySetARandomizerOfItsOwn) {
    irr::IRandomizer* own = device->createDefaultRandomizer();
    device->setRandomizer(own);
    own->drop();
    EXPECT_TRUE(!attach(nullptr, straightOn()) && said({"null"}));
}

TEST_F(Lifetimes, AnFpsCameraSaysThatItHasNoUseForAModelsSettings) {
    FpsCameraSettings fps;
    fps.character.footOffset = 1;
    auto* eye = attach(scene->addCameraSceneNode(), fps);
    EXPECT_TRUE(eye && said({"FpsCameraAnimator", "footOffset"}));
    fps = eye->getSettings();
    EXPECT_TRUE(eye->setSettings(fps) && takeMessages().empty());
    fps.character.clips.walk = {0, 9};
    EXPECT_TRUE(eye->setSettings(fps) && said({"clips"}));
}

TEST_F(Lifetimes, ReferencesKeepNothingAliveAndSurviveRemoveAnimators) {
    ISceneNode* parent = addNode({0, 0, 5});
    ISceneNode* child = addNode({1, 0, 0}, parent);
    attach(parent, LookAtSettings())->setTarget(child);
    auto* look = attach(child, LookAtSettings());
    look->setTarget(parent);
    EXPECT_EQ(parent->getReferenceCount() + child->getReferenceCount(), 2);
    parent->removeAnimators();
    runTo(0.1);
    EXPECT_EQ(look->getSettings().target, parent);
    EXPECT_EQ(parent->getChildren().size(), 1U);
    look->setTarget(nullptr);
    runTo(0.2);
    EXPECT_TRUE(parent->getAnimators().empty());
}

TEST_F(Lifetimes, ScenesAnimatorsAndTheDeviceCanGoInAnyOrder) {
    ISceneManager* second = scene->createNewSceneManager();
    install(device, second);
    attach(second->addCameraSceneNode(), FpsCameraSettings());
    second->drawAll();
    ISceneNode* zoo = addZoo(*this, 3);
    runTo(0.1);
    Animator* orphan = findAll(*zoo->getChildren().begin()).at(0);
    orphan->grab();
    dropDevice();
    ::testing::internal::CaptureStderr();
    second->getRootSceneNode()->OnAnimate(5000);
    EXPECT_FALSE(orphan->setSetting("TurnRate", "-1"));
    EXPECT_NE(::testing::internal::GetCapturedStderr().find("TurnRate"), std::string::npos);
    EXPECT_TRUE(orphan->drop());
    EXPECT_TRUE(second->drop());
}

TEST_F(Lifetimes, ALongChainOfFollowersDoesNotOverflowTheStack) {
    std::vector<ISceneNode*> nodes(20000);
    std::generate(nodes.begin(), nodes.end(), [&] { return addNode(); });
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        attach(nodes[i], LookAtSettings())->setTarget(nodes[(i + 1) % nodes.size()]);
    }
    nodes[1]->setPosition({1, 0, 0});
    runTo(0.02);
    EXPECT_TRUE(near(axisOf(nodes[0]), {1, 0, 0}));
}

TEST(EverySetting, IsRefusedWithAMessageOrHarmless) {
    const std::array<const char*, 7> values{"nan", "inf", "-inf", "0", "-1", "1e9", "1e-9"};
    std::vector<std::string> tried;
    Stage catalogue;
    const auto nodes = nodesUnder(addZoo(catalogue, 4));
    for (std::size_t n = 0; n < nodes.size(); ++n) {
        for (const Animator* model : findAll(nodes[n])) {
            for (const SettingInfo& setting : model->listSettings()) {
                const std::string id = model->getTypeName() + setting.name;
                if (std::count(tried.begin(), tried.end(), id) > 0) {
                    continue;
                }
                tried.push_back(id);
                ISceneNode* zoo = addZoo(catalogue, 4);
                nodes[0]->setVisible(false);
                Animator* animator = find(nodesUnder(zoo)[n], model->getType());
                for (const std::string value : values) {
                    const std::string vector = std::string(value).append(" ").append(value).append(" ").append(value);
                    for (const std::string& text :
                         {value, vector, std::string(vector).append(" ").append(vector), "1 2 3 wait " + value,
                          "1 2 3 speed " + value, "0 to 1 fps " + value}) {
                        std::string error;
                        if (animator->setSetting(setting.name, text, &error)) {
                            EXPECT_TRUE(setting.name == "Joint" || setting.name.find("Clip") != std::string::npos ||
                                        value.find('n') == std::string::npos)
                                << id << ' ' << text;
                            catalogue.runTo(catalogue.seconds() + 0.06);
                            ASSERT_TRUE(allFinite(zoo)) << id << ' ' << text;
                        } else {
                            ASSERT_NE(error.find(" is "), std::string::npos) << id << ' ' << text;
                        }
                    }
                }
                zoo->remove();
            }
        }
    }
    catalogue.takeMessages();
    EXPECT_GT(tried.size(), 130U);
}

TEST_F(Lifetimes, BadInputNamesTheAnimatorTheFieldTheValueAndTheRangeAndChangesNothing) {
    const float nan = std::nanf("");
    auto* walker = attach(addNode(), straightOn());
    EXPECT_FALSE(walker->setSettings(straightOn(-2)));
    EXPECT_TRUE(said({"WaypointAnimator", "Speed", "-2", "from 0 to 1e+09 units/s"}));
    EXPECT_EQ(walker->getSettings().speed, 1);
    EXPECT_TRUE(!WaypointAnimator::create(WaypointSettings(0)) && said({"nan"}));
    EXPECT_TRUE(!walker->goTo({nan, 0, 0}) && said({"the point"}));
    EXPECT_TRUE(!walker->append({0, 2e9F, 0}) && said({"Waypoints"}));
    EXPECT_TRUE(!walker->chase(nullptr, -1) && said({"StopDistance"}));
    EXPECT_TRUE(!walker->setSetting("Colour", "red") && said({"unknown setting"}));
    EXPECT_TRUE(!attach(addNode(), LookAtSettings())->setPoint({0, nan, 0}) && said({"Point"}));
    auto* ball = attach(addNode(), BounceSettings());
    EXPECT_TRUE(!ball->setVelocity({nan, 0, 0}) && said({"velocity"}));
    EXPECT_TRUE(ball->predict(1e9F).points.empty() && said({"predict"}));
    EXPECT_TRUE(predict(BounceSettings(), {nan, 0, 0}, 1).points.empty() && said({"start"}));
    auto* fps = attach(scene->addCameraSceneNode(), FpsCameraSettings());
    EXPECT_TRUE(!fps->setMoveDirection({nan, 0, 0}) && said({"direction"}));
    EXPECT_TRUE(!fps->setMoveInput({nan, 0, 0}) && said({"input"}));
    EXPECT_TRUE(!fps->setVelocity({nan, 0, 0}) && said({"velocity"}));
    EXPECT_TRUE(!fps->turn(nan, 0) && said({"yaw"}));
}

TEST_F(Lifetimes, ANanThatTheUserGivesOneNodeReachesNoOther) {
    ISceneNode* zoo = addZoo(*this, 5);
    runTo(0.1);
    for (ISceneNode* node : nodesUnder(zoo)) {
        const vector3df place = node->getPosition();
        node->setPosition({std::nanf(""), 0, 0});
        runTo(seconds() + 0.04);
        node->setPosition(place);
        runTo(seconds() + 0.02);
        ASSERT_TRUE(allFinite(zoo));
    }
    takeMessages();
}

TEST(Scale, MultipliesOnlyLengthsSpeedsAndAccelerations) {
    const FpsCameraSettings fps(32);
    EXPECT_FLOAT_EQ(fps.eyeHeight, 32 * FpsCameraSettings().eyeHeight);
    EXPECT_FLOAT_EQ(fps.character.gravityStrength, 32 * 9.81F);
    EXPECT_EQ(fps.character.maxSlope, 45);
    EXPECT_EQ(fps.character.lateJumpTime, 0.1F);
    EXPECT_TRUE(near(BounceSettings(100).gravity, {0, -981, 0}));
    EXPECT_TRUE(near(WaypointSettings(100).forward, {0, 0, 1}));
}

} // namespace irranim::test
