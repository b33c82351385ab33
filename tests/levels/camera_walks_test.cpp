// A follow camera with default settings behind ordinary walks, checked against independent geometry.

#include "support/reference.h"
#include "support/samples.h"
#include "support/stage.h"

#include <cstdlib>

namespace irranim::test {
namespace {

class CameraWalk : public AtEveryPace {
protected:
    ICameraSceneNode* addFollower(ISceneNode* target, float distance = 5, float pitch = 20) {
        FollowCameraSettings settings;
        settings.target = target;
        settings.world = world();
        settings.distance = distance;
        settings.pitch = pitch;
        ICameraSceneNode* camera = scene->addCameraSceneNode();
        attach(camera, settings);
        return camera;
    }
    ISceneNode* addPlayer(const vector3df& place, const vector3df& direction) {
        CharacterSettings body;
        body.world = world();
        ISceneNode* player = addNode(place);
        attach(player, body)->setMoveDirection(direction);
        return player;
    }
    void expectToStayOut(const ISceneNode* camera, const ISceneNode* target, double until, double least = 4.8) {
        runTo(until,
              [&] { ASSERT_GT(camera->getPosition().getDistanceFrom(target->getPosition()), least) << seconds(); });
    }
};

INSTANTIATE_TEST_SUITE_P(Paces, CameraWalk, ::testing::ValuesIn(meetingPaces));

TEST_P(CameraWalk, StaysOutOverABoardAndDownKerbsAndStairs) {
    world()->addPlane({vector3df(0, 1, 0), 3.35F});
    addSolid({-9, -4, -9}, {9, 0, 3});
    addSolid({-9, 0, 1}, {9, 0.03F, 1.2F});
    addSolid({-9, -4, 3}, {9, -0.35F, 6});
    for (int stair = 1; stair < 20; ++stair) {
        const auto index = static_cast<float>(stair);
        addSolid({-9, -4, 5.75F + 0.25F * index}, {9, -0.35F - 0.15F * index, 6 + 0.25F * index});
    }
    ISceneNode* player = addPlayer({}, {0, 0, 1});
    expectToStayOut(addFollower(player), player, 6);
}

TEST_P(CameraWalk, StaysOutForPolesRailsAndPeople) {
    floor();
    addSolid({2, 0, -1.05F}, {2.05F, 5, -1});
    addSolid({3, 1.1F, -1.55F}, {6, 1.15F, -1.5F});
    world()->addCapsule(addNode({7, 0, -1}));
    ISceneNode* player = addPlayer({}, {1, 0, 0});
    expectToStayOut(addFollower(player), player, 3);
}

TEST_P(CameraWalk, PansOverHillsWithoutAJump) {
    const auto height = [](float z) { return 6 + 6 * std::sin(z / 8); };
    for (int strip = -80; strip < 120; ++strip) {
        const auto z = static_cast<float>(strip);
        world()->addQuad({9, height(z), z}, {-9, height(z), z}, {-9, height(z + 1), z + 1}, {9, height(z + 1), z + 1});
    }
    world()->addPlane({vector3df(0, 1, 0), 1.0F});
    // One keeps to the ground, and one to its own height, through the hills.
    for (const bool onGround : {false, true}) {
        ISceneNode* target = addNode({0, 6, 0});
        WaypointSettings pan;
        pan.waypoints = {{0, 6, 100}};
        pan.speed = 20;
        pan.world = onGround ? world() : nullptr;
        attach(target, pan);
        const ISceneNode* camera = addFollower(target, 40, 30);
        frame();
        expectToStayOut(camera, target, seconds() + 5, 39);
    }
}

TEST_P(CameraWalk, StaysOutAsItsTargetGoesOverACrest) {
    world()->addQuad({9, 0, -50}, {-9, 0, -50}, {-9, 0, 5}, {9, 0, 5});
    world()->addQuad({9, 0, 5}, {-9, 0, 5}, {-9, -100, 105}, {9, -100, 105});
    for (const float speed : {3.0F, 20.0F}) {
        ISceneNode* target = addNode();
        WaypointSettings walk;
        walk.waypoints = {{0, 0, 100}};
        walk.speed = speed;
        walk.world = world();
        attach(target, walk);
        const ISceneNode* camera = addFollower(target);
        frame();
        expectToStayOut(camera, target, seconds() + 4);
    }
}

TEST_P(CameraWalk, StaysWithAShipUnderAStation) {
    addSolid({-20, 90, -20}, {20, 100, 20});
    ISceneNode* ship = addNode();
    send(ship, {0, 0, 100}, 10);
    const ISceneNode* camera = addFollower(ship);
    runTo(3, [&] { ASSERT_NEAR(camera->getPosition().Y, 5 * std::sin(20 * degree), 1e-4); });
}

enum class Place : std::uint8_t { Castle, Terrain, Playground };
using CameraOnALevel = ::testing::TestWithParam<Place>;
INSTANTIATE_TEST_SUITE_P(Levels, CameraOnALevel, ::testing::Values(Place::Castle, Place::Terrain, Place::Playground));

TEST_P(CameraOnALevel, IsNeverInAWallOrBehindOneAndJumpsOnlyWhenItMust) {
    using reference::point;
    if (!haveSamples()) {
        GTEST_SKIP() << noSamples;
    }
    Stage stage({16});
    ISceneManager& scene = *stage.scene;
    const float metre = GetParam() == Place::Playground ? 1 : 32;
    ISceneNode* level = GetParam() == Place::Terrain ? addSampleTerrain(scene) : nullptr;
    level = GetParam() == Place::Castle ? addCastle(scene) : level;
    level = level ? level : scene.addMeshSceneNode(scene.getMesh(IRRANIM_SOURCE_DIR "/media/playground.b3d"));
    stage.world()->addNode(level);
    level->setVisible(false);
    irr::core::aabbox3df bounds = stage.world()->getColliderBounds().value();
    bounds.MaxEdge.Y += 8 * metre;
    auto triangles = worldTriangles(*level);
    ISceneNode* enclosure = addEnclosure(scene, bounds);
    const auto walls = worldTriangles(*enclosure);
    triangles.insert(triangles.end(), walls.begin(), walls.end());
    stage.world()->addNode(enclosure);
    const reference::Grid grid(triangles, 2 * metre);

    struct Walk {
        ISceneNode* player;
        ICameraSceneNode* camera;
        vector3df eye, hips; ///< In the last frame.
        int hiddenFrames;
    };
    Dice dice(5);
    std::vector<Walk> walks;
    while (walks.size() < (std::getenv("IRRANIM_LONG_RUN") ? 200U : 8U)) {
        const vector3df place = bounds.getCenter() + dice.inCube(0.48) * bounds.getExtent();
        const auto floor = stage.world()->castRay(place, place - vector3df(0, 3 * metre, 0));
        if (!floor || floor->normal.Y < 0.8F ||
            !grid.isClear(point(floor->point + vector3df(0, metre, 0)), 0.8 * metre)) {
            continue;
        }
        CharacterSettings body(metre);
        FollowCameraSettings view(metre);
        view.world = body.world = stage.world();
        view.yaw = dice.between(0, 360);
        view.target = stage.addNode(floor->point);
        body.stepHeight = 0.56F * metre; // The castle's stairs.
        attach(view.target, body);
        walks.push_back({view.target, scene.addCameraSceneNode(), {}, {}, 0});
        attach(walks.back().camera, view);
    }

    // Whether any of the player's knees, hips, chest or head shows.
    const auto shows = [&](const Walk& walk, const vector3df& eye) {
        const std::array<float, 4> heights{0.4F, 0.8F, 1.2F, 1.6F};
        return std::any_of(heights.begin(), heights.end(), [&](float height) {
            return !grid.crosses(point(eye), point(walk.player->getPosition() + vector3df(0, height * metre, 0)));
        });
    };
    // Behind a pole, one of these places beside the camera would show it.
    const auto isBehindAWall = [&](const Walk& walk, const vector3df& eye) {
        const vector3df hips = walk.player->getPosition() + vector3df(0, 0.8F * metre, 0);
        const vector3df side = (eye - hips).crossProduct({0, 0.36F, 0});
        for (const float share : {1.0F, 0.5F, 0.25F, 0.12F, 0.06F}) {
            if (shows(walk, eye + side * share) && shows(walk, eye - side * share)) {
                return false;
            }
        }
        return !shows(walk, eye);
    };
    const auto check = [&](Walk& walk) {
        const vector3df eye = walk.camera->getPosition();
        const vector3df hips = walk.player->getPosition() + vector3df(0, 0.8F * metre, 0);
        const vector3df before = std::exchange(walk.eye, eye);
        const vector3df stayed = before + hips - std::exchange(walk.hips, hips);
        const std::string where = ::testing::PrintToString(walk.player->getPosition()) + " seen from " +
                                  ::testing::PrintToString(eye) + " at " + std::to_string(stage.seconds());
        ASSERT_TRUE(grid.isClear(point(eye), 0.19 * metre)) << where;
        walk.hiddenFrames = isBehindAWall(walk, eye) ? walk.hiddenFrames + 1 : 0;
        ASSERT_LE(walk.hiddenFrames * 0.016, 0.1) << where;
        if (stage.seconds() > 0.1 && std::min(eye.getDistanceFrom(stayed), eye.getDistanceFrom(before)) > 0.5 * metre) {
            // Had it stayed, a surface would have been between the two, or at the camera, give or take a frame's lag.
            bool forced = !grid.isClear(point(stayed), 0.3 * metre);
            for (int sample = 0; sample < 100 && !forced; ++sample) {
                forced =
                    !grid.isClear(point(hips.getInterpolated(stayed, static_cast<float>(sample) / 100)), 0.1 * metre);
            }
            ASSERT_TRUE(forced) << where << " after " << ::testing::PrintToString(stayed);
        }
    };
    for (int second = 1; second <= 15 && !::testing::Test::HasFailure(); ++second) {
        for (const Walk& walk : walks) {
            find<CharacterAnimator>(walk.player)
                ->setMoveDirection(vector3df(0, dice.between(0, 360), 0).rotationToDirection());
        }
        stage.runTo(1.024 * second, [&] { std::for_each(walks.begin(), walks.end(), check); });
    }
}

} // namespace
} // namespace irranim::test
