// The State attribute.

#include "engine/grabbed.h"
#include "support/zoo.h"

namespace irranim::test {
namespace {

/// Saves an animator, lets `edit` change the attributes, and loads them onto a new node in the same place.
template <class Settings>
ISceneNode* editedCopy(Stage& stage, ISceneNode* node, const std::function<void(irr::io::IAttributes&)>& edit) {
    const detail::Grabbed<irr::io::IAttributes> attributes(stage.device->getFileSystem()->createEmptyAttributes());
    findAll(node).at(0)->serializeAttributes(attributes.get());
    edit(*attributes);
    ISceneNode* copy = stage.addNode(node->getPosition());
    copy->setRotation(node->getRotation());
    attach(copy, Settings())->deserializeAttributes(attributes.get());
    stage.frame();
    return copy;
}

void addToState(irr::io::IAttributes& attributes, const char* more) {
    attributes.setAttribute("State", (attributes.getAttributeAsString("State") + more).c_str());
}

} // namespace

using SavedState = OnStage;

TEST_F(SavedState, AWalkerGoesOnFromWhereItStandsWhateverSettingIsEdited) {
    const std::vector<std::pair<const char*, const char*>> edits{
        {"Corners", "Sharp"}, {"Corners", "Rounded"}, {"Corners", "Smooth"}, {"CornerRadius", "30"},
        {"Repeat", "Once"},   {"Repeat", "PingPong"}, {"Speed", "5"},        {"World", "world"}};
    floor()->setName("world");
    for (const Corners corners : {Corners::Sharp, Corners::Rounded, Corners::Smooth}) {
        for (const auto& [name, value] : edits) {
            for (const double walked : {6.0, 19.8, 29.7}) {
                WaypointSettings walk;
                walk.waypoints = {{100, 0, 0}, {100, 0, 100}, {0, 0, 100}};
                walk.corners = corners;
                walk.cornerRadius = 10;
                walk.repeat = Repeat::Loop;
                walk.speed = 10;
                walk.startDistance = static_cast<float>(10 * walked);
                ISceneNode* node = addNode();
                attach(node, walk);
                runTo(seconds() + 0.04);
                ISceneNode* copy =
                    editedCopy<WaypointSettings>(*this, node, [name = name, value = value](auto& attributes) {
                        attributes.setAttribute(name, value);
                    });
                const vector3df saved = node->getPosition();
                EXPECT_EQ(find<WaypointAnimator>(copy)->getWaypointIndex(),
                          find<WaypointAnimator>(node)->getWaypointIndex());
                runTo(seconds() + 0.1);
                EXPECT_NEAR(copy->getPosition().getDistanceFrom(saved), std::string(name) == "Speed" ? 0.5 : 1, 0.01)
                    << name << ' ' << value << " after " << walked;
                copy->remove();
                node->remove();
            }
        }
    }
}

TEST_F(SavedState, ARollingBallObeysEditedSettings) {
    BounceSettings settings;
    settings.world = floor();
    settings.initialVelocity = {10, 0, 0};
    ISceneNode* node = addNode({0, 0.11F, 0});
    auto* ball = attach(node, settings);
    runTo(0.1);
    const vector3df velocity = ball->getVelocity();
    ISceneNode* copy =
        editedCopy<BounceSettings>(*this, node, [](auto& attributes) { attributes.setAttribute("Friction", "0"); });
    runTo(0.5);
    EXPECT_TRUE(near(find<BounceAnimator>(copy)->getVelocity(), velocity));
}

TEST_F(SavedState, WhatIsMissingTakesItsDefault) {
    ISceneNode* node = addNode({1, 2, 3});
    attach(node, BounceSettings());
    ISceneNode* ball = editedCopy<BounceSettings>(
        *this, node, [](auto& attributes) { attributes.setAttribute("State", "Velocity 4 0 0; Launched true"); });
    runTo(1);
    EXPECT_TRUE(near(ball->getPosition(), {5, 2 - 4.905F, 3}));
}

TEST_F(SavedState, OneTypedInAnyCaseWithoutAVersionIsReadInDegrees) {
    ISceneNode* node = addNode();
    attach(node, BounceSettings());
    ISceneNode* ball = editedCopy<BounceSettings>(*this, node, [](auto& attributes) {
        attributes.clear();
        attributes.addString("State", " velocity 4 0 0 ;SPIN 0 90 0; launched True;");
    });
    EXPECT_TRUE(near(find<BounceAnimator>(ball)->getVelocity(), {4, 0, 0}));
    EXPECT_TRUE(near(find<BounceAnimator>(ball)->getAngularVelocity(), {0, 90, 0}));
}

TEST_F(SavedState, ALaterVersionKeepsAllThatThisOneKnows) {
    WaypointSettings walk;
    walk.waypoints = {{1, 0, 0}, {1, 0, 100}};
    ISceneNode* node = addNode();
    attach(node, walk);
    runTo(1);
    ISceneNode* later = editedCopy<WaypointSettings>(*this, node, [](auto& attributes) {
        attributes.setAttribute("Version", "3");
        addToState(attributes, "; Corridor 1 2 3; Mood very calm");
    });
    EXPECT_TRUE(said({"Version is \"3\""}));
    ISceneNode* mistyped =
        editedCopy<WaypointSettings>(*this, node, [](auto& attributes) { addToState(attributes, "; Pased true"); });
    EXPECT_TRUE(said({"State has \"Pased\""}));
    runTo(2);
    EXPECT_TRUE(near(later->getPosition(), {1, 0, 1.8F}));
    EXPECT_TRUE(near(mistyped->getPosition(), {1, 0, 1.8F}));
}

TEST_F(SavedState, OneThatMakesNoSenseStartsAfresh) {
    ISceneNode* node = addNode();
    send(node, {100, 0, 0}, 1);
    runTo(1);
    for (const char* state : {"Phase Flying", "Position 1 2", "Position 1 2 3 4", "Position 1 nan 3", "Waypoint 7",
                              "Paused 1", "Behind -1"}) {
        ISceneNode* copy = editedCopy<WaypointSettings>(
            *this, node, [&](auto& attributes) { attributes.setAttribute("State", state); });
        EXPECT_TRUE(said({"State is damaged"})) << state;
        runTo(seconds() + 0.1);
        EXPECT_TRUE(near(copy->getPosition(), node->getPosition())) << state;
    }
}

TEST_F(SavedState, AHiddenWalkerKeepsTheTimeThatItIsBehind) {
    ISceneNode* walker = addNode();
    walker->setName("walker");
    send(walker, {100, 0, 0}, 1);
    world();
    runTo(1);
    walker->setVisible(false);
    runTo(3);
    reload();
    runTo(4);
    node("walker")->setVisible(true);
    runTo(5);
    EXPECT_NEAR(node("walker")->getPosition().X, 5, 1e-5);
}

TEST_F(SavedState, ReferencesSurviveRemoveAnimatorsWithoutAFrame) {
    for (const bool watchedAgain : {false, true}) {
        scene->clear();
        ISceneNode* target = addNode();
        target->setName("target");
        LookAtSettings look;
        look.target = target;
        attach(addNode(), look);
        target->removeAnimators();
        if (watchedAgain) {
            attach(addNode(), look);
        }
        ISceneManager* copy = scene->createNewSceneManager(true);
        reload();
        for (ISceneManager* each : {scene, copy}) {
            const auto watchers = findNodes<LookAtAnimator>(each);
            ASSERT_EQ(watchers.size(), watchedAgain ? 2U : 1U);
            for (ISceneNode* watcher : watchers) {
                EXPECT_EQ(find<LookAtAnimator>(watcher)->getSettings().target, each->getSceneNodeFromName("target"));
            }
        }
        EXPECT_TRUE(node("target")->getChildren().empty());
        copy->drop();
    }
}

} // namespace irranim::test
