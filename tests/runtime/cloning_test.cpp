#include "support/zoo.h"

namespace irranim::test {
namespace {

ISceneNode* targetOf(ISceneNode* node) {
    return find<LookAtAnimator>(node)->getSettings().target;
}

} // namespace

using Cloning = OnStage;

TEST(ClonedScene, GoesOnAsTheOriginalDoesEvenWithoutIt) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        const double clonedAt = 0.02 * static_cast<double>(Dice(seed).below(200));
        std::vector<vector3df> expected;
        {
            Stage stage;
            ISceneNode* zoo = addZoo(stage, seed);
            stage.runTo(clonedAt + 3);
            expected = posesUnder(zoo);
        }
        Stage stage;
        ISceneNode* zoo = addZoo(stage, seed);
        stage.runTo(clonedAt);
        ISceneManager* original = stage.scene;
        if (seed % 2 == 0) {
            ISceneNode* copy = zoo->clone();
            zoo->remove();
            zoo = copy;
        } else {
            stage.scene = original->createNewSceneManager(true);
            original->clear();
            zoo = stage.node("zoo");
        }
        stage.frame();
        stage.runTo(clonedAt + 3);
        EXPECT_TRUE(samePoses(posesUnder(zoo), expected, 2e-3)) << "seed " << seed;
        if (stage.scene != original) {
            stage.scene->drop();
        }
    }
}

TEST_F(Cloning, ReferencesOutOfTheSubtreeKeepTheirTargets) {
    ISceneNode* target = addNode();
    ISceneNode* watcher = addNode();
    aimAt(watcher, target);
    ISceneNode* targetCopy = target->clone();
    EXPECT_EQ(targetOf(watcher->clone()), target);
    EXPECT_EQ(targetOf(watcher->clone(addNode())), target);
    EXPECT_EQ(targetOf(watcher->clone(targetCopy)), target);
    frame();
}

TEST_F(Cloning, EachCloneOfAPrefabGetsItsOwnTargets) {
    ISceneNode* prefab = addNode();
    ISceneNode* child = addNode({}, prefab);
    aimAt(prefab, child);
    LookAtSettings settings;
    settings.target = prefab;
    LookAtAnimator* classic = LookAtAnimator::create(settings);
    child->addAnimator(classic);
    classic->drop();
    for (ISceneNode* copy : {prefab->clone(), prefab->clone(addNode()), prefab->clone()->clone()}) {
        ISceneNode* childCopy = *copy->getChildren().begin();
        EXPECT_EQ(targetOf(copy), childCopy);
        EXPECT_EQ(targetOf(childCopy), copy);
    }
}

TEST_F(Cloning, WhatTheEngineCannotCloneIsReported) {
    ISceneNode* level = scene->addOctreeSceneNode(scene->addCubeSceneNode()->getMesh());
    world()->addNode(level);
    aimAt(addNode(), level);
    ISceneManager* copy = scene->createNewSceneManager(true);
    copy->drawAll();
    copy->drawAll();
    const auto messages = takeMessages();
    ASSERT_EQ(messages.size(), 2U);
    for (const std::string& message : messages) {
        EXPECT_NE(message.find("unresolved reference"), std::string::npos);
    }
    EXPECT_EQ(findCollisionWorld(copy)->getTriangleCount(), 0U);
    copy->drop();
}

} // namespace irranim::test
