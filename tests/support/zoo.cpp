#include "support/zoo.h"

namespace irranim::test {

ISceneNode* addZoo(Stage& stage, unsigned seed) {
    Dice dice(seed);
    ISceneManager& scene = *stage.scene;
    ISceneNode* top = stage.addNode();
    top->setName("zoo");
    const auto add = [&](const vector3df& position) {
        ISceneNode* node = stage.addNode(position, top);
        node->setName(dice.below(2) == 0 ? "twin" : "");
        return node;
    };
    ISceneNode* watcher = add(dice.inCube(5));
    ISceneNode* chaser = add({6, 0, 6});
    ICameraSceneNode* follower = scene.addCameraSceneNode(top);
    ICameraSceneNode* eye = scene.addCameraSceneNode(top, {3, 1.65F, -3});
    ISceneNode* player = add({-4, 0.2F, 0});

    CollisionWorld* world = addCollisionWorld(&scene);
    world->setParent(top);
    world->addPlane({vector3df(0, 3, 0), 0.0F});
    world->addQuad({2, 0, 2}, {5, 1, 2}, {5, 1, 5}, {2, 0, 5}, {3, 0.9F, 0.1F});
    world->addNode(scene.addCubeSceneNode(1, top, -1, {0, 4, 0}, {}, {20, 10, 20}));
    world->setColliderEnabled(*world->addPlane({vector3df(1, 0, 0), 0.0F}), false);
    irr::scene::IMeshSceneNode* lift = scene.addCubeSceneNode(1, top, -1, {-4, 0.1F, 0}, {}, {3, 0.2F, 3});
    irr::scene::ITriangleSelector* selector = scene.createTriangleSelector(lift->getMesh(), lift);
    world->addSelector(selector);
    selector->drop();
    WaypointSettings haul;
    haul.waypoints = {{-4, 5, 3}};
    haul.speed = 0.4F;
    haul.faceTravel = false;
    attach(lift, haul);

    ISceneNode* guard = nullptr;
    for (const Corners corners : {Corners::Sharp, Corners::Rounded, Corners::Smooth}) {
        WaypointSettings walk;
        for (int i = 0; i < 4; ++i) {
            walk.waypoints.emplace_back(dice.inCube(4) + vector3df(4, 4, 4)).wait = i == 1 ? 0.3F : 0;
        }
        walk.speed = dice.between(3, 9);
        walk.corners = corners;
        walk.turnRate = 120;
        walk.repeat = dice.below(2) == 0 ? Repeat::Loop : Repeat::PingPong;
        walk.world = corners == Corners::Smooth ? world : nullptr;
        walk.tiltWithGround = true;
        attach(guard = add({}), walk);
    }
    world->addCapsule(guard, Capsule(), {4, {}, {}});

    WaypointSettings chase;
    chase.chase = guard;
    attach(chaser, chase);
    LookAtSettings look;
    look.target = guard;
    look.turnRate = 40;
    look.yawLimit = 100;
    attach(watcher, look);

    FpsCameraSettings fps;
    fps.character.world = world;
    fps.character.layers = 3;
    fps.character.acceleration = 2;
    fps.look.mouse = MouseLook::Off;
    attach(player, fps.character)->setMoveDirection(dice.direction() * 0.05F);
    attach(eye, fps)->setMoveInput(dice.direction());
    FollowCameraSettings follow;
    follow.target = guard;
    follow.world = world;
    follow.behindTarget = true;
    follow.pivot = {0, 1, 0};
    attach(follower, follow)->orbit(33, 5);
    ClickToMoveSettings click;
    click.walker = chaser;
    click.world = world;
    attach(follower, click);
    CharacterInputSettings keys;
    keys.character = player;
    attach(follower, keys);

    for (int i = 0; i < 4; ++i) {
        BounceSettings ball;
        ball.world = world;
        ball.layers = 3;
        ball.restitution = dice.between(0, 1);
        ball.initialVelocity = dice.direction() * 5;
        ball.hitsBalls = ball.restitution < 0.6F;
        ball.drag = ball.restitution < 0.3F ? 0.02F : 0;
        attach(add(dice.inCube(2) + vector3df(4, 4, 0)), ball);
    }

    TriggerSettings zone;
    zone.world = world;
    zone.size = {6, 3, 6};
    zone.radius = 0.5F;
    attach(add({4, 1, 0}), zone);
    return top;
}

std::vector<ISceneNode*> nodesUnder(ISceneNode* top) {
    std::vector<ISceneNode*> nodes{top};
    for (ISceneNode* child : top->getChildren()) {
        if (!child->isDebugObject()) {
            const auto below = nodesUnder(child);
            nodes.insert(nodes.end(), below.begin(), below.end());
        }
    }
    return nodes;
}

std::vector<vector3df> posesUnder(ISceneNode* top) {
    std::vector<vector3df> poses;
    for (ISceneNode* node : nodesUnder(top)) {
        poses.insert(poses.end(), {placeOf(node), node->getType() == irr::scene::ESNT_CAMERA
                                                      ? viewOf(static_cast<ICameraSceneNode*>(node))
                                                      : axisOf(node)});
    }
    return poses;
}

::testing::AssertionResult samePoses(const std::vector<vector3df>& actual, const std::vector<vector3df>& expected,
                                     double tolerance) {
    if (actual.size() != expected.size()) {
        return ::testing::AssertionFailure() << actual.size() / 2 << " nodes instead of " << expected.size() / 2;
    }
    for (std::size_t i = 0; i < actual.size(); ++i) {
        if (auto result = near(actual[i], expected[i], tolerance); !result) {
            return result << ", as the " << (i % 2 == 0 ? "place" : "facing") << " of node " << i / 2;
        }
    }
    return ::testing::AssertionSuccess();
}

} // namespace irranim::test
