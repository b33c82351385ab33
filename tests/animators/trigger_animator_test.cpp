#include "support/stage.h"

namespace irranim::test {
namespace {

/// Enters count as + and exits as -.
struct CrossingLog {
    TriggerAnimator* watch(TriggerAnimator* trigger) {
        trigger->onEnter([this](const Crossing& crossing) { note('+', crossing); });
        trigger->onExit([this](const Crossing& crossing) { note('-', crossing); });
        return trigger;
    }
    void note(char kind, const Crossing& crossing) {
        kinds += kind;
        crossings.push_back(crossing);
    }
    void expect(const std::string& expectedKinds, const std::vector<double>& times, double tolerance = 1e-5) const {
        ASSERT_EQ(kinds, expectedKinds);
        for (std::size_t i = 0; i < times.size(); ++i) {
            EXPECT_NEAR(crossings[i].time, times[i], tolerance) << "crossing " << i;
        }
    }

    std::string kinds;
    std::vector<Crossing> crossings;
};

TriggerAnimator* addTrigger(Stage& stage, ISceneNode* node, const vector3df& size, float radius = 0) {
    TriggerSettings settings;
    settings.world = stage.world();
    settings.size = size;
    settings.radius = radius;
    return attach(node, settings);
}

/// Of radius 0.1.
ISceneNode* addShot(Stage& stage, const vector3df& place, const vector3df& velocity, float gravity = 0,
                    float restitution = 0) {
    BounceSettings ball;
    ball.world = stage.world();
    ball.radius = 0.1F;
    ball.gravity = {0, -gravity, 0};
    ball.restitution = restitution;
    ball.friction = 0;
    ball.initialVelocity = velocity;
    ISceneNode* node = stage.addNode(place);
    attach(node, ball);
    return node;
}

/// Of radius 0.3, and 1.8 tall.
ISceneNode* addPost(Stage& stage, const vector3df& feet) {
    ISceneNode* node = stage.addNode(feet);
    stage.world()->addCapsule(node);
    return node;
}

CharacterSettings suddenCharacter(CollisionWorld* world) {
    CharacterSettings character;
    character.world = world;
    character.speed = 2;
    character.acceleration = 1e9F;
    return character;
}

} // namespace

IRRANIM_PACED_SUITE(Triggers);

TEST_P(Triggers, AFastBallCrossesAThinOneWithinAFrame) {
    CrossingLog log;
    log.watch(addTrigger(*this, addNode({5.05F, 0, 0}), {0.1F, 4, 4}));
    ISceneNode* ball = addShot(*this, {}, {200, 0, 0});
    runTo(0.2);
    log.expect("+-", {0.0245, 0.026}, 1e-7);
    EXPECT_EQ(log.crossings.at(0).node, ball);
}

TEST_P(Triggers, ABallThatRestsInsideEntersOnceAlsoThroughALoad) {
    floor();
    addShot(*this, {0, 3.1F, 0}, {}, 9.81F)->setName("ball");
    ISceneNode* zone = addNode({0, 1, 0});
    zone->setName("zone");
    CrossingLog log;
    log.watch(addTrigger(*this, zone, {2, 2, 2}));
    runTo(2);
    log.expect("+", {std::sqrt(2 / 9.81)});

    const std::string file = save();
    scene->clear();
    load(file);
    const TriggerAnimator* trigger = log.watch(find<TriggerAnimator>(node("zone")));
    EXPECT_EQ(trigger->getInside(), std::vector{node("ball")});
    frame();
    runTo(3);
    find<BounceAnimator>(node("ball"))->setVelocity({0, 10, 0});
    runTo(3.5);
    log.expect("+-", {std::sqrt(2 / 9.81), 3 + (10 - std::sqrt(100 - 4 * 9.81)) / 9.81});
}

TEST_P(Triggers, ABallThatLiesOnTheBoundaryDoesNotFlicker) {
    floor();
    addShot(*this, {-2, 0.1F, 0}, {1, 0, 0}, 9.81F);
    CrossingLog log;
    log.watch(addTrigger(*this, addNode({0, -0.5F + 1e-6F, 0}), {20, 1, 2}));
    runTo(3);
    log.expect("+", {0});
}

TEST_F(OnStage, OneLongFrameGivesEveryCrossingOfEveryTriggerInOrder) {
    floor();
    CrossingLog log;
    log.watch(addTrigger(*this, addNode({0, 0, 0}), {2, 2, 2}));
    log.watch(addTrigger(*this, addNode({0, 2.6F, 0}), {}, 0.5F));
    addShot(*this, {0, 5.1F, 0}, {}, 10, 1);
    frameAt(1000);
    frameAt(5000);
    std::vector<double> times;
    for (const double top : {0.0, 2.0}) { // It falls d in sqrt(d / 5), and lands after 1 s.
        for (const double drop : {1.9, 3.1, 4.0}) {
            times.insert(times.end(), {top + std::sqrt(drop / 5), top + 2 - std::sqrt(drop / 5)});
        }
    }
    std::sort(times.begin(), times.end());
    log.expect("+-+-+-+-+-+-", times);
}

TEST_P(Triggers, AWalkerIsFollowedRoundItsCorners) {
    WaypointSettings walk;
    walk.world = floor();
    walk.speed = 100;
    walk.radius = 0.3F;
    walk.waypoints = {{3.3F, 0, 0}, {3.3F, 0, 10}};
    attach(addNode(), walk);
    CrossingLog corner;
    CrossingLog shortCut;
    corner.watch(addTrigger(*this, addNode({3.3F, 1, 0}), {}, 0.2F));
    shortCut.watch(addTrigger(*this, addNode({1.65F, 1, 0.85F}), {}, 0.2F));
    runTo(0.5);
    corner.expect("+-", {0.028, 0.038});
    shortCut.expect("", {});
}

TEST_P(Triggers, AWalkerOnALiftIsCarriedIn) {
    convey(addSolid({-1, -1, -1}, {1, 0, 1}), {0, 1, 0});
    WaypointSettings stand;
    stand.world = world();
    stand.height = 1.8F;
    attach(addNode(), stand);
    CrossingLog log;
    log.watch(addTrigger(*this, addNode({0, 3.013F, 0}), {1, 1, 1}));
    runTo(4);
    log.expect("+-", {0.713, 3.513});
}

TEST_P(Triggers, ACharacterCountsOnceWithOrWithoutACapsule) {
    floor();
    std::array<CrossingLog, 2> logs;
    for (const int lane : {0, 1}) {
        const float z = 5.0F * static_cast<float>(lane);
        ISceneNode* player = lane == 0 ? addNode({0, 0, z}) : addPost(*this, {0, 0, z});
        attach(player, suddenCharacter(world()))->setMoveDirection({1, 0, 0});
        logs.at(static_cast<std::size_t>(lane)).watch(addTrigger(*this, addNode({3.01F, 1, z}), {1, 1, 1}));
    }
    runTo(3);
    for (const CrossingLog& log : logs) {
        log.expect("+-", {1.105, 1.905});
    }
}

TEST_P(Triggers, AnFpsCameraHasTheBodyBelowItsEye) {
    FpsCameraSettings fps;
    fps.character = suddenCharacter(floor());
    fps.look.mouse = MouseLook::Off;
    attach(scene->addCameraSceneNode(nullptr, {0, fps.eyeHeight, 0}), fps)->setMoveDirection({1, 0, 0});
    CrossingLog log;
    log.watch(addTrigger(*this, addNode({3, 0.4F, 0}), {}, 0.1F));
    runTo(3);
    log.expect("+-", {1.3, 1.7});
}

TEST_P(Triggers, ACapsuleThatTheUserMovesIsReported) {
    CrossingLog log;
    log.watch(addTrigger(*this, addNode({3, 1, 0}), {1, 1, 1}));
    drive(addPost(*this, {}), [](ISceneNode& post, double t) {
        post.setPosition({static_cast<float>(100 * t), 0, 0});
    });
    runTo(0.2);
    log.expect("+-", {0.022, 0.038});
}

TEST_P(Triggers, OneThatMovesSweepsWhatStands) {
    ISceneNode* zone = addNode({0, 1, 0});
    CrossingLog log;
    log.watch(addTrigger(*this, zone, {}, 0.2F));
    drive(zone, [](ISceneNode& own, double t) { own.setPosition({static_cast<float>(100 * t), 1, 0}); });
    addPost(*this, {7, 0, 0});
    runTo(0.2);
    log.expect("+-", {0.065, 0.075});
}

TEST_P(Triggers, OneThatTurnsSweepsWhatStands) {
    ISceneNode* hub = addNode();
    drive(hub, [](ISceneNode& own, double t) { own.setRotation({0, static_cast<float>(900 * t), 0}); });
    CrossingLog blade;
    CrossingLog tip;
    blade.watch(addTrigger(*this, addNode({0, 0, 2}, hub), {0.2F, 1, 4}));
    tip.watch(addTrigger(*this, addNode({0, 0, 3}, hub), {}, 0.2F));
    addShot(*this, {3, 0, 0}, {});
    runTo(0.3);
    const double side = std::asin(0.2 / 3) / degree / 900;
    const double chord = 2 * std::asin(0.15 / 3) / degree / 900;
    blade.expect("+-", {0.1 - side, 0.1 + side});
    tip.expect("+-", {0.1 - chord, 0.1 + chord});
}

TEST_P(Triggers, ATiltedBoxMeetsTheSideOfACapsule) {
    ISceneNode* zone = addNode({3, 1, 0});
    zone->setRotation({0, 0, 45});
    zone->setScale({3, 2, 5});
    CrossingLog log;
    log.watch(addTrigger(*this, zone, {1, 1, 1}, 0.1F));
    convey(addPost(*this, {}), {2, 0, 0});
    runTo(3);
    const double reach = std::sqrt(0.5) + 0.4;
    log.expect("+-", {(3 - reach) / 2, (3 + reach) / 2});
}

TEST_P(Triggers, AJumpTouchesNothingOnTheWay) {
    ISceneNode* zone = addNode({5, 0, 0});
    CrossingLog log;
    TriggerAnimator* trigger = log.watch(addTrigger(*this, zone, {1, 1, 1}));
    ISceneNode* ball = addShot(*this, {}, {});
    runTo(0.1);
    ball->setPosition({10, 0, 0});
    runTo(0.2);
    trigger->snap();
    zone->setPosition({15, 0, 0});
    runTo(0.3);
    log.expect("", {});
}

TEST_P(Triggers, OneWhoIsTakenAwayExitsOnceInTheNextFrame) {
    const std::vector<std::function<void(ISceneNode*)>> ways{
        [](ISceneNode* ball) { ball->remove(); }, [](ISceneNode* ball) { detach(find<BounceAnimator>(ball)); },
        [](ISceneNode* ball) { ball->removeAnimators(); }, [](ISceneNode* ball) { ball->setVisible(false); },
        [](ISceneNode* ball) {
            ball->setPosition({9, 0, 0});
        }};
    CrossingLog log;
    const TriggerAnimator* trigger = log.watch(addTrigger(*this, addNode(), {1, 1, 1}));
    for (const auto& takeAway : ways) {
        log = {};
        ISceneNode* ball = addShot(*this, {}, {});
        runTo(seconds() + 0.1);
        EXPECT_EQ(trigger->getInside(), std::vector{ball});
        takeAway(ball);
        frame();
        log.expect("+-", {});
        EXPECT_EQ(log.crossings.back().node, &takeAway == ways.data() ? nullptr : ball);
        runTo(seconds() + 0.1);
        log.expect("+-", {});
        EXPECT_TRUE(trigger->getInside().empty());
    }
}

TEST_P(Triggers, LayersFilterAndItsOwnCarrierIsLeftOut) {
    ISceneNode* carrier = addShot(*this, {}, {});
    TriggerAnimator* trigger = addTrigger(*this, addNode({}, carrier), {}, 5);
    ASSERT_TRUE(trigger->setSetting("Layers", "2"));
    ISceneNode* wanted = addShot(*this, {1, 0, 0}, {});
    ASSERT_TRUE(find<BounceAnimator>(addShot(*this, {2, 0, 0}, {}))->setSetting("Layers", "5"));
    world()->addCapsule(addNode({3, 0, 0}), Capsule(), {1, {}, {}});
    runTo(0.1);
    EXPECT_EQ(trigger->getInside(), std::vector{wanted});
}

TEST_P(Triggers, ACloneKnowsWhoIsInside) {
    ISceneNode* level = addNode();
    addTrigger(*this, addNode({}, level), {1, 1, 1});
    addShot(*this, {}, {})->setParent(level);
    world()->setParent(level);
    runTo(0.1);
    ISceneNode* copy = level->clone();
    CrossingLog log;
    const TriggerAnimator* trigger = log.watch(find<TriggerAnimator>(*copy->getChildren().begin()));
    const std::vector ball{*(copy->getChildren().begin() + 1)};
    EXPECT_EQ(trigger->getInside(), ball);
    runTo(0.3);
    log.expect("", {});
    EXPECT_EQ(trigger->getInside(), ball);
}

TEST_P(Triggers, ACallbackMayDeleteTheTriggerTheBodyOrTheWorld) {
    ISceneNode* coin = addNode({2, 0, 0});
    int coins = 0;
    addTrigger(*this, coin, {}, 0.1F)->onEnter([&](const Crossing& /*crossing*/) {
        ++coins;
        coin->remove();
    });
    CrossingLog pit;
    CrossingLog beyond;
    pit.watch(addTrigger(*this, addNode({4, 0, 0}), {}, 0.1F))->onEnter([&](const Crossing& crossing) {
        pit.note('+', crossing);
        crossing.node->remove();
    });
    beyond.watch(addTrigger(*this, addNode({6, 0, 0}), {}, 0.1F));
    addShot(*this, {}, {200, 0, 0});
    addShot(*this, {-1, 0, 0}, {200, 0, 0});
    runTo(0.2);
    EXPECT_EQ(coins, 1);
    pit.expect("+-+-", {0.019});
    beyond.expect("", {});

    CrossingLog last;
    last.watch(addTrigger(*this, addPost(*this, {0, 9, 0}), {}, 1))->onEnter([&](const Crossing& crossing) {
        last.note('+', crossing);
        world()->remove();
    });
    addPost(*this, {0, 9, 0});
    runTo(0.5);
    last.expect("+-", {0});
    EXPECT_FALSE(takeMessages().empty());
}

TEST_P(Triggers, ACallbackMayAddMoversAndTriggers) {
    CrossingLog old;
    CrossingLog added;
    old.watch(addTrigger(*this, addNode({0.5F, 5, 0}), {}, 0.1F));
    addTrigger(*this, addNode(), {}, 1)->onEnter([&](const Crossing& /*crossing*/) {
        addShot(*this, {0, 5, 0}, {1000, 0, 0});
        added.watch(addTrigger(*this, addNode({0.5F, 5, 0}), {}, 0.1F));
    });
    addShot(*this, {}, {});
    runTo(0.2);
    old.expect("+-", {0.0003, 0.0007});
    added.expect("+-", {0.0003, 0.0007});
}

TEST_P(Triggers, AHiddenOrPausedOneMissesWhatPasses) {
    std::array<ISceneNode*, 2> zones{addNode({1, 0, 0}), addNode({1, 0, 0})};
    CrossingLog log;
    log.watch(addTrigger(*this, zones[0], {}, 0.2F));
    TriggerAnimator* paused = log.watch(addTrigger(*this, zones[1], {}, 0.2F));
    addShot(*this, {}, {1, 0, 0});
    runTo(0.2);
    zones[0]->setVisible(false);
    paused->pause();
    runTo(2);
    zones[0]->setVisible(true);
    paused->resume();
    runTo(3);
    log.expect("", {});
}

} // namespace irranim::test
