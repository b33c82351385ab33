#include "support/zoo.h"

namespace irranim::test {
namespace {

std::vector<vector3df> lineEnds(ISceneManager* scene, ISceneNode* only) {
    std::vector<vector3df> ends;
    forEachDebugLine(scene,
                     [&](const vector3df& from, const vector3df& to, irr::video::SColor /*colour*/) {
                         ends.insert(ends.end(), {from, to});
                     },
                     {true, true, only});
    return ends;
}

bool reaches(const std::vector<vector3df>& ends, const vector3df& point) {
    return std::any_of(ends.begin(), ends.end(), [&](const vector3df& end) { return end.equals(point, 1e-3F); });
}

} // namespace

using DebugDraw = OnStage;

TEST_F(DebugDraw, ShowsRoutesAimsLimitsBodiesArcsArmsAndColliders) {
    ISceneNode* walker = addNode();
    WaypointSettings walk;
    walk.waypoints = {{5, 0, 0}, {5, 0, 7}};
    attach(walker, walk);
    ISceneNode* turret = addNode({0, 0, 20});
    LookAtSettings look;
    look.point = vector3df(0, 0, 28);
    look.yawLimit = look.pitchUpLimit = 90;
    attach(turret, look);
    ISceneNode* body = addNode({30, 0, 0});
    CharacterSettings character;
    character.world = floor();
    attach(body, character);
    ISceneNode* ball = addNode({40, 5.11F, 0});
    BounceSettings bounce;
    bounce.world = world();
    bounce.gravity = {0, -10, 0};
    bounce.initialVelocity = {2, 0, 0};
    attach(ball, bounce);
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    FollowCameraSettings follow;
    follow.target = turret;
    attach(camera, follow);
    addSolid({50, 0, 0}, {51, 2, 3});
    scene->addCameraSceneNode();
    frame();

    EXPECT_TRUE(reaches(lineEnds(scene, walker), {5, 0, 7}));
    EXPECT_TRUE(reaches(lineEnds(scene, turret), {0, 0, 28}));
    EXPECT_TRUE(reaches(lineEnds(scene, turret), {2, 0, 20}) && reaches(lineEnds(scene, turret), {0, 2, 20}));
    EXPECT_TRUE(reaches(lineEnds(scene, body), {30.3F, 1.5F, 0}) && reaches(lineEnds(scene, body), {30, 0.9F, 0}));
    EXPECT_TRUE(reaches(lineEnds(scene, ball), {42, 0, 0}));
    EXPECT_TRUE(reaches(lineEnds(scene, camera), camera->getPosition()));
    EXPECT_TRUE(reaches(lineEnds(scene, world()), {51, 2, 3}));
    EXPECT_FALSE(reaches(lineEnds(scene, walker), {51, 2, 3}));
}

TEST_F(DebugDraw, ChangesNothing) {
    ISceneNode* drawn = addZoo(*this, 7);
    ISceneNode* undrawn = addZoo(*this, 7);
    const auto balls = findNodes<BounceAnimator>(scene);
    ASSERT_EQ(balls.size(), 8U);
    runTo(2, [&] {
        drawDebug(scene, {true, true, drawn});
        drawPath(scene, find<BounceAnimator>(balls[0])->predict(1));
    });
    EXPECT_TRUE(samePoses(posesUnder(drawn), posesUnder(undrawn), 0));
}

} // namespace irranim::test
