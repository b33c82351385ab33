#include "support/samples.h"
#include "support/stage.h"

namespace irranim::test {
namespace {

using irr::scene::IAnimatedMeshSceneNode;

class WithSamples : public ::testing::TestWithParam<Pace>, public Stage {
protected:
    WithSamples() : Stage(GetParam()) {}
    void SetUp() override {
        if (!haveSamples()) {
            GTEST_SKIP() << noSamples;
        }
    }

    /// Walks for a second, waits for one and walks on.
    IAnimatedMeshSceneNode* addNinja(float fadeTime = 0.2F) {
        IAnimatedMeshSceneNode* ninja = addSampleModel(*scene, "ninja.b3d");
        ninja->setName("ninja");
        WaypointSettings settings;
        settings.waypoints = {{0, 0, 10}, {0, 0, 1000}};
        settings.waypoints[0].wait = 1;
        settings.speed = 10;
        settings.clips.walk = Clip(0, 13);
        settings.clips.idle = Clip(183, 204);
        settings.clips.fadeTime = fadeTime;
        attach(ninja, settings);
        return ninja;
    }
};

std::pair<int, int> loopOf(IAnimatedMeshSceneNode* node) {
    return {node->getStartFrame(), node->getEndFrame()};
}

/// In degrees, summed over the joints.
double poseDifference(IAnimatedMeshSceneNode* a, IAnimatedMeshSceneNode* b) {
    double sum = 0;
    for (irr::u32 i = 0; i < a->getJointCount(); ++i) {
        sum += (axisOf(a->getJointNode(i)) - axisOf(b->getJointNode(i))).getLength() / degree;
    }
    return sum;
}

using Animations = WithSamples;
INSTANTIATE_TEST_SUITE_P(Paces, Animations, ::testing::Values(Pace{4}, Pace{20}, Pace{50}));

TEST_P(Animations, AnMd2IdlesWhileWaitingAndMatchesItsRateToItsSpeed) {
    IAnimatedMeshSceneNode* sydney = addSampleModel(*scene, "sydney.md2");
    WaypointSettings settings;
    settings.waypoints = {{100, 0, 0}, {200, 0, 0}};
    settings.waypoints[0].wait = 0.5F;
    settings.speed = 100;
    settings.clips.idle = Clip("stand");
    settings.clips.walk = Clip("run", 50);
    settings.clips.walk.framesPerSecond = 40;
    auto* walker = attach(sydney, settings);
    runTo(0.2);
    EXPECT_EQ(loopOf(sydney), std::pair(160, 183));
    EXPECT_FLOAT_EQ(sydney->getAnimationSpeed(), 80);
    EXPECT_NEAR(sydney->getFrameNr(), 176, 1e-2);
    runTo(1.25);
    EXPECT_EQ(walker->getState(), WalkState::Waiting);
    EXPECT_EQ(loopOf(sydney), std::pair(0, 159));

    sydney->setMesh(sydney->getMesh());
    frame();
    EXPECT_EQ(loopOf(sydney), std::pair(0, 159));

    ASSERT_TRUE(walker->setSetting("WalkClip", "walk"));
    runTo(2);
    EXPECT_TRUE(said({"WalkClip is \"walk\"", "not an MD2 with a clip of that name"}));
}

TEST_P(Animations, ASkinnedMeshFadesBetweenThem) {
    IAnimatedMeshSceneNode* fading = addNinja(0.4F);
    IAnimatedMeshSceneNode* cutting = addNinja(0.001F);
    runTo(0.9);
    EXPECT_EQ(loopOf(fading), std::pair(0, 13));
    EXPECT_LT(poseDifference(fading, cutting), 1);
    runTo(1.1);
    EXPECT_EQ(loopOf(fading), std::pair(183, 204));
    EXPECT_GT(poseDifference(fading, cutting), 50);
    runTo(1.6);
    EXPECT_LT(poseDifference(fading, cutting), 1);
}

TEST_P(Animations, GoOnAfterADetachALoadAndAClone) {
    IAnimatedMeshSceneNode* ninja = addNinja();
    runTo(1.4);
    const std::string file = save();
    auto* clone = static_cast<IAnimatedMeshSceneNode*>(ninja->clone());
    auto* bareClone = static_cast<IAnimatedMeshSceneNode*>(clone->clone());
    const float frameNumber = ninja->getFrameNr();
    ninja->remove();
    bareClone->removeAnimators();
    clone->setName("");
    bareClone->setName("");
    load(file);
    ninja = static_cast<IAnimatedMeshSceneNode*>(node("ninja"));
    frame();
    for (IAnimatedMeshSceneNode* copy : {clone, ninja}) {
        EXPECT_EQ(loopOf(copy), std::pair(183, 204));
        EXPECT_NEAR(copy->getFrameNr(), frameNumber, 1e-3);
    }
    EXPECT_EQ(bareClone->getJointNode(0U)->getParent(), bareClone);
    runTo(2.5);
    EXPECT_LT(poseDifference(clone, ninja), 1);
    detach(find<WaypointAnimator>(ninja));
    runTo(2.8);
    EXPECT_LT(poseDifference(clone, ninja), 1);
}

TEST_P(Animations, ACharacterIdlesWalksRunsAndJumps) {
    IAnimatedMeshSceneNode* ninja = addSampleModel(*scene, "ninja.b3d");
    CharacterSettings settings;
    settings.world = floor();
    settings.clips = {Clip(183, 204), Clip(0, 13, 1.5F), Clip(14, 29), Clip(93, 101)};
    auto* character = attach(ninja, settings);
    runTo(0.2);
    EXPECT_EQ(loopOf(ninja), std::pair(183, 204));
    character->setMoveDirection({0, 0, 1});
    runTo(0.4);
    EXPECT_EQ(loopOf(ninja), std::pair(0, 13));
    EXPECT_FLOAT_EQ(ninja->getAnimationSpeed(), 50);
    character->setRunning(true);
    runTo(0.6);
    EXPECT_EQ(loopOf(ninja), std::pair(14, 29));
    character->jump();
    runTo(1.3);
    EXPECT_EQ(ninja->getFrameNr(), 101);
    ASSERT_TRUE(character->setSetting("JumpClip", "") && character->setSetting("RunClip", ""));
    runTo(1.4);
    EXPECT_EQ(loopOf(ninja), std::pair(0, 13));
    ASSERT_TRUE(character->setSetting("WalkClip", "0-9999"));
    runTo(2);
    EXPECT_TRUE(said({"WalkClip ends at frame 9999"}));
}

TEST_P(Animations, AHeadTracksWhileTheBodyWalks) {
    constexpr const char* headName = "Joint8";
    IAnimatedMeshSceneNode* ninja = addNinja();
    IAnimatedMeshSceneNode* plain = addNinja();
    LookAtSettings look;
    look.target = addNode({30, 20, 30});
    look.joint = headName;
    auto* head = attach(ninja, look);
    // The joint's own axis that points forward in the bind pose.
    auto* mesh = static_cast<irr::scene::ISkinnedMesh*>(ninja->getMesh());
    vector3df face(0, 0, 1);
    mesh->getAllJoints()[static_cast<irr::u32>(mesh->getJointNumber(headName))]->GlobalMatrix.inverseRotateVect(face);
    runTo(0.8, [&] {
        ISceneNode* joint = ninja->getJointNode(headName);
        ASSERT_TRUE(near(axisOf(joint, face), (look.target->getPosition() - placeOf(joint)).normalize(), 1e-3));
        ASSERT_TRUE(near(axisOf(ninja), {0, 0, 1}));
        ASSERT_TRUE(near(placeOf(ninja->getJointNode("Joint20")), placeOf(plain->getJointNode("Joint20"))));
    });
    EXPECT_TRUE(head->isOnTarget());
    head->setTarget(nullptr);
    runTo(0.9);
    EXPECT_LT(poseDifference(ninja, plain), 1);
}

using ClipRates = OnStage;

TEST_F(ClipRates, AnMd3PlaysAsFastAsAPlainNode) {
    irr::scene::IAnimatedMesh* mesh = makeMd3(*scene);
    mesh->setAnimationSpeed(-7e20F); // What the engine leaves there is chance.
    IAnimatedMeshSceneNode* model = scene->addAnimatedMeshSceneNode(mesh);
    const IAnimatedMeshSceneNode* plain = scene->addAnimatedMeshSceneNode(mesh);
    WaypointSettings settings;
    settings.clips.idle = Clip(0, 8);
    attach(model, settings);
    runTo(0.2);
    EXPECT_FLOAT_EQ(model->getAnimationSpeed(), 25);
    EXPECT_FLOAT_EQ(model->getFrameNr(), plain->getFrameNr());
}

TEST_F(ClipRates, ClearedClipsHandTheMeshBackAtOnceAtItsOwnRate) {
    IAnimatedMeshSceneNode* robot =
        scene->addAnimatedMeshSceneNode(scene->getMesh(IRRANIM_SOURCE_DIR "/media/robot.b3d"));
    robot->setName("robot");
    WaypointSettings settings;
    settings.waypoints = {{0, 0, 0.1F}};
    settings.clips.walk = Clip(70, 100, 0.5F);
    auto* walker = attach(robot, settings);
    runTo(1);
    ASSERT_EQ(robot->getAnimationSpeed(), 0);
    const std::string frozen = save();

    ASSERT_TRUE(walker->setSetting("WalkClip", ""));
    EXPECT_FLOAT_EQ(robot->getAnimationSpeed(), 30);
    robot->setFrameLoop(0, 60);
    robot->setAnimationSpeed(10);
    runTo(2);
    EXPECT_NEAR(robot->getFrameNr(), 10, 1e-3);
    ASSERT_TRUE(walker->setSetting("IdleClip", "110 to 130"));
    frame();
    EXPECT_EQ(loopOf(robot), std::pair(110, 130));

    scene->clear();
    load(frozen);
    ASSERT_TRUE(find<WaypointAnimator>(node("robot"))->setSetting("WalkClip", ""));
    frame();
    EXPECT_FLOAT_EQ(static_cast<IAnimatedMeshSceneNode*>(node("robot"))->getAnimationSpeed(), 30);
}

TEST_F(ClipRates, ClipsClearedInAJumpLeaveTheMeshLooping) {
    IAnimatedMeshSceneNode* model = scene->addAnimatedMeshSceneNode(makeMd3(*scene));
    CharacterSettings settings;
    settings.world = world();
    settings.clips.jump = Clip(2, 5);
    auto* character = attach(model, settings);
    runTo(0.5);
    ASSERT_FALSE(model->getLoopMode());
    settings.clips = {};
    ASSERT_TRUE(character->setSettings(settings));
    EXPECT_TRUE(model->getLoopMode());
}

} // namespace
} // namespace irranim::test
