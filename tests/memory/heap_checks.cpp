#include "counting_allocator.h"
#include "support/samples.h"
#include "support/zoo.h"

namespace irranim::test {
namespace {

template <class Work> std::size_t bytesKeptBy(const Work& work) {
    const std::size_t before = heapUse().liveBytes;
    work();
    return heapUse().liveBytes - before;
}

} // namespace

using Heap = OnStage;

TEST_F(Heap, ASteadyFrameAllocatesNothing) {
    int events = 0;
    for (ISceneNode* each : nodesUnder(addZoo(*this, 1))) {
        const auto count = [&events, ballast = std::array<int, 20>()](const auto& /*event*/) {
            events += 1 + ballast[0];
        };
        if (auto* walker = find<WaypointAnimator>(each)) {
            walker->onWaypoint(count);
        } else if (auto* ball = find<BounceAnimator>(each)) {
            ball->onBounce(count);
        }
    }
    ISceneNode* root = scene->getRootSceneNode();
    for (irr::u32 time = 0; time < 200; time += 16) {
        root->OnAnimate(time);
    }
    const std::size_t before = heapUse().allocations;
    for (irr::u32 time = 200; time < 20'000; time += 16) {
        root->OnAnimate(time);
    }
    EXPECT_EQ(heapUse().allocations - before, 0U);
    EXPECT_GT(events, 30);
}

TEST_F(Heap, BallsThatMeetAllocateNothing) {
    addSolid({-2, 0, -2}, {2, 3, 2});
    Dice dice(1);
    BounceSettings ball;
    ball.world = world();
    ball.hitsBalls = true;
    ball.restitution = 1;
    ball.friction = 0;
    for (int i = 0; i < 20; ++i) {
        ball.initialVelocity = dice.inCube(4);
        attach(addNode({0.18F * static_cast<float>(i) - 1.7F, i % 2 == 0 ? 1.F : 2.F, 0}), ball);
    }
    runTo(60);
    const std::size_t before = heapUse().allocations;
    runTo(70);
    EXPECT_EQ(heapUse().allocations - before, 0U);
}

TEST_F(Heap, ClipsFadesAndJointLookAtsAllocateNothing) {
    auto* robot = scene->addAnimatedMeshSceneNode(scene->getMesh(IRRANIM_SOURCE_DIR "/media/robot.b3d"));
    WaypointSettings walk;
    walk.waypoints = {{0, 0, 0.5F}, {0, 0, 0}};
    walk.waypoints[0].wait = 0.3F;
    walk.repeat = Repeat::Loop;
    walk.clips = {Clip(0, 60), Clip(70, 100), {}, {}};
    attach(robot, walk);
    LookAtSettings look;
    look.target = addNode({3, 2, 1});
    look.joint = "head";
    attach(robot, look);
    std::size_t before = 0;
    int changes = 0;
    for (irr::u32 time = 0; time < 5000; time += 16) {
        before = time < 200 ? heapUse().allocations : before;
        const irr::s32 first = robot->getStartFrame();
        scene->getRootSceneNode()->OnAnimate(time);
        changes += robot->getStartFrame() != first ? 1 : 0;
    }
    EXPECT_EQ(heapUse().allocations - before, 0U);
    EXPECT_GT(changes, 4);
}

TEST_F(Heap, ASmallMeshTakes128BytesATriangleAnd1280ForItself) {
    CollisionWorld* own = world();
    for (const bool round : {false, true}) {
        ISceneNode* group = addNode();
        for (int i = 0; i < 100; ++i) {
            const vector3df turn(0, 7.0F * static_cast<float>(i), 0);
            round ? scene->addSphereSceneNode(1, 8, group, -1, {}, turn)
                  : scene->addCubeSceneNode(1, group, -1, {}, turn);
        }
        const std::size_t before = own->getTriangleCount();
        const std::size_t bytes = bytesKeptBy([&] { own->addNode(group); });
        EXPECT_LE(bytes / 100, 128 * (own->getTriangleCount() - before) / 100 + 1280);
    }
}

TEST_F(Heap, ATriangleTakesAtMost128Bytes) {
    if (!haveSamples()) {
        GTEST_SKIP() << noSamples;
    }
    for (ISceneNode* level : std::initializer_list<ISceneNode*>{addCastle(*scene), addSampleTerrain(*scene)}) {
        CollisionWorld* own = addCollisionWorld(scene);
        const std::size_t bytes = bytesKeptBy([&] { own->addNode(level); });
        EXPECT_LE(bytes, 128 * own->getTriangleCount());
        RecordProperty(level->getType() == irr::scene::ESNT_MESH ? "castle" : "terrain",
                       static_cast<int>(bytes / own->getTriangleCount()));
    }
}

} // namespace irranim::test
