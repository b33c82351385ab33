// Pins a release: saves scenes in mid-motion into the folder that IRRANIM_RECORD_TO names, each with how it
// goes on. Run it once, with the code that is released.

#include "releases/future.h"

#include <fstream>
#include <iomanip>

namespace irranim::test {
namespace {

class Record : public OnStage {
protected:
    ISceneNode* named(const char* name, const vector3df& position, ISceneNode* parent = nullptr) {
        return rename(addNode(position, parent), name);
    }
    template <class Node> static Node* rename(Node* node, const char* name) {
        node->setName(name);
        return node;
    }
    irr::scene::IAnimatedMeshSceneNode* robot(const char* name, const vector3df& position) {
        return rename(scene->addAnimatedMeshSceneNode(scene->getMesh("robot.b3d"), nullptr, -1, position), name);
    }
    ICameraSceneNode* camera(const char* name, const vector3df& position, ISceneNode* parent = nullptr) {
        return rename(scene->addCameraSceneNode(parent, position), name);
    }
    ISceneNode* platform(const char* name, const vector3df& top, const vector3df& velocity) {
        ISceneNode* node = rename(addSolid(top - vector3df(2, 0.5F, 2), top + vector3df(2, 0, 2)), name);
        convey(node, velocity);
        return node;
    }
    static Clips clips() { return {Clip(0, 20), Clip(21, 40, 1.5F), Clip(41, 50), Clip(51, 60)}; }

    void write() {
        const std::string name = ::testing::UnitTest::GetInstance()->current_test_info()->name();
        std::ofstream(folder_ / (name + ".irr"), std::ios::binary) << save();
        std::ofstream text(folder_ / (name + ".txt"));
        for (const auto& [key, vectors] : watchFuture(*this)) {
            text << key << std::setprecision(9);
            for (const vector3df& v : vectors) {
                text << ' ' << v.X << ' ' << v.Y << ' ' << v.Z;
            }
            text << '\n';
        }
    }

private:
    static std::filesystem::path newFolder() {
        const char* name = std::getenv("IRRANIM_RECORD_TO");
        if (!name) {
            throw std::runtime_error("set IRRANIM_RECORD_TO to the folder for the release");
        }
        std::filesystem::create_directories(name);
        return std::filesystem::absolute(name);
    }

    std::filesystem::path folder_ = newFolder();
    InMediaFolder media_;
};

TEST_F(Record, walkers) {
    floor()->addQuad({-5, 0, 19}, {15, 4, 19}, {15, 4, 25}, {-5, 0, 25});
    addSolid({2, 0, 29}, {3, 3, 31});
    const auto walk = [&](ISceneNode* node, const std::function<void(WaypointSettings&)>& change) {
        const vector3df start = placeOf(node);
        WaypointSettings settings;
        settings.waypoints = {start + vector3df(3, 0, 0), start + vector3df(3, 1, 2), start + vector3df(0, 0, 1.5F)};
        settings.speed = 3;
        settings.turnRate = 120;
        change(settings);
        return attach(node, settings);
    };
    using S = WaypointSettings;
    walk(named("sharp", {}), [](S& s) { s.repeat = Repeat::Loop; });
    walk(named("rounded", {0, 0, 3}), [](S& s) { s.corners = Corners::Rounded; });
    walk(named("smooth", {0, 0, 6}), [](S& s) {
        s.corners = Corners::Smooth;
        s.repeat = Repeat::Loop;
        s.pitchWithRoute = true;
    });
    walk(named("backwards", {0, 0, 9}), [](S& s) {
        s.speed = 8;
        s.repeat = Repeat::PingPong;
    });
    walk(named("turning", {0, 0, 12}), [](S& s) {
        s.stopToTurn = true;
        s.turnRate = 50;
    });
    walk(named("waiting", {0, 0, 15}), [](S& s) {
        s.waypoints[0].wait = 1;
        s.waypoints[1].speed = 1;
    });
    walk(named("finished", {0, 0, 17}), [](S& s) { s.speed = 50; });
    walk(named("onSlope", {0, 2, 20}), [&](S& s) {
        s.world = world();
        s.tiltWithGround = true;
        s.footOffset = 0.5F;
    });
    walk(named("blocked", {0, 0, 30}), [&](S& s) {
        s.world = world();
        s.stopAtObstacles = true;
    });
    walk(named("ghost", {0, 0, 30}), [&](S& s) { s.world = world(); });
    platform("lift", {0, 1, 40}, {0, 0.5F, 0});
    walk(named("onLift", {-1.5F, 1, 39}), [&](S& s) {
        s.world = world();
        s.speed = 0.5F;
    });
    walk(named("chasing", {-9, 0, 0}), [&](S& s) { s.chase = node("sharp"); });
    walk(named("inRange", {-2, 0, 17}), [&](S& s) { s.chase = node("finished"); });
    walk(named("skipped", {0, 0, 50}), [](S& s) { s.startDistance = 1; });
    ISceneNode* parent = named("parent", {1, 2, 55});
    parent->setRotation({0, 30, 0});
    walk(named("child", {1, 0, 0}, parent), [](S& s) { s.forward = {1, 0, 0}; });
    walk(robot("clipped", {0, 0, 60}), [](S& s) { s.clips = {clips().idle, clips().walk, {}, {}}; });
    walk(camera("rail", {0, 1, 65}), [](S& s) { s.corners = Corners::Smooth; });
    auto* paused = walk(named("paused", {0, 0, 70}), [](S& /*s*/) {});
    auto* sent = walk(named("departing", {0, 0, 75}), [](S& /*s*/) {});
    runTo(1.24);
    paused->pause();
    sent->goTo({-5, 0, 75});
    write();
}

TEST_F(Record, aims) {
    ISceneNode* target = named("target", {-8, 3, 4});
    convey(target, {4, 0, -1});
    const auto look = [&](ISceneNode* node, const std::function<void(LookAtSettings&)>& change) {
        LookAtSettings settings;
        settings.target = target;
        change(settings);
        attach(node, settings);
    };
    using S = LookAtSettings;
    look(named("instant", {}), [](S& s) { s.offset = {0, 1, 0}; });
    look(named("slow", {1, 0, 0}), [](S& s) { s.turnRate = 20; });
    named("limited", {2, 0, 0})->setRotation({0, 40, 0});
    look(node("limited"), [](S& s) {
        s.yawLimit = 60;
        s.pitchUpLimit = 10;
        s.turnRate = 90;
    });
    look(named("base", {3, 0, 0}), [](S& s) { s.axes = LookAxes::Yaw; });
    look(named("barrel", {0, 1, 0}, node("base")), [](S& s) { s.axes = LookAxes::Pitch; });
    look(named("point", {4, 0, 0}), [](S& s) {
        s.target = nullptr;
        s.point = vector3df(-3, 2, -6);
        s.turnRate = 45;
    });
    look(camera("watching", {5, 2, -3}), [](S& s) { s.turnRate = 30; });
    robot("head", {6, 0, 0})->setAnimationSpeed(0); // The engine does not save a mesh's frame.
    look(node("head"), [](S& s) {
        s.joint = "head";
        s.turnRate = 30;
    });
    send(named("patrol", {0, 0, -5}), {20, 0, -5}, 2);
    look(node("patrol"), [](S& /*s*/) {});
    runTo(1.24);
    write();
}

TEST_F(Record, bodies) {
    CharacterSettings body;
    body.world = floor();
    const auto add = [&](ISceneNode* node, const vector3df& direction) {
        auto* character = attach(node, body);
        character->setMoveDirection(direction);
        return character;
    };
    add(named("standing", {}), {});
    add(named("walking", {0, 0, 3}), {1, 0, 0})->setRunning(true);
    auto* jumper = add(named("jumping", {0, 0, 6}), {0.5F, 0, 0});
    add(named("falling", {0, 20, 9}), {0, 0, 0});
    addSolid({1, 1.2F, 11}, {5, 3, 13});
    auto* croucher = add(named("crouching", {0, 0, 12}), {1, 0, 0});
    croucher->setCrouching(true);
    auto* skidder = add(named("skidding", {0, 0, 15}), {});
    addSolid({1, 0, 17}, {2, 3, 22});
    add(named("alongWall", {0, 0, 18}), {0.8F, 0, 0.6F});
    platform("lift", {0, 1, 40}, {0.5F, 0.5F, 0});
    add(named("riding", {0, 1, 40}), {0.05F, 0, 0});
    auto* leaper = add(named("offLift", {0, 1, 41}), {});
    world()->addCapsule(named("solid", {0, 0, 45}));
    add(node("solid"), {0.6F, 0, 0});
    for (const float step : {1.0F, 2.0F, 3.0F, 4.0F}) {
        addSolid({2.5F + 0.5F * step, 0, 49}, {20, 0.25F * step, 55});
    }
    add(named("onStairs", {0, 0, 50}), {1, 0, 0});
    FpsCameraSettings fps;
    fps.look.mouse = MouseLook::Off;
    fps.character.world = world();
    attach(camera("eyeOnStairs", {0, 1.65F, 53}), fps)->setMoveDirection({1, 0, 0});
    fps.fly = true;
    auto* flyer = attach(camera("flying", {0, 5, 60}), fps);
    flyer->setView(70, 20);
    flyer->setMoveInput({0, 0, 1});
    fps.fly = false;
    fps.character.world = nullptr;
    convey(named("ship", {0, 0, 70}), {1, 0, 0});
    attach(camera("aboard", {0, 1.65F, 0}, node("ship")), fps)->setMoveInput({0.3F, 0, 0.2F});
    body.acceleration = 1;
    body.clips = clips();
    add(robot("accelerating", {0, 0, 80}), {0, 0, 1});
    runTo(1);
    jumper->jump();
    leaper->jump();
    skidder->setVelocity({12, 0, 0});
    runTo(1.24);
    croucher->setCrouching(false);
    find<CharacterAnimator>(node("standing"))->jump();
    write();
}

TEST_F(Record, balls) {
    BounceSettings ball;
    ball.world = floor();
    ball.radius = 0.25F;
    const auto add = [&](const char* name, const vector3df& position, const vector3df& velocity) {
        ball.initialVelocity = velocity;
        return attach(named(name, position), ball);
    };
    add("flying", {0, 9, 0}, {1, 3, 0});
    add("spinning", {0, 3, 3}, {2, 1, 0})->setAngularVelocity({100, 200, 0});
    add("sliding", {0, 0.25F, 6}, {30, 0, 0});
    add("rolling", {0, 0.25F, 9}, {2, 0, 0});
    add("resting", {0, 0.25F, 12}, {});
    world()->addQuad({-5, 0, 14}, {15, 4, 14}, {15, 4, 18}, {-5, 0, 18});
    add("onSlope", {10, 3.26F, 16}, {});
    platform("lift", {0, 1, 30}, {0, 0.25F, 0});
    add("onLift", {0, 1.25F, 30}, {0, 0.25F, 0});
    ball.world = nullptr;
    ball.gravity = {1, 0, 0};
    add("free", {0, 0, 40}, {0, 1, 1});
    runTo(1.24);
    write();
}

TEST_F(Record, cameras) {
    CharacterSettings body;
    body.world = floor();
    ISceneNode* player = named("player", {});
    attach(player, body)->setMoveDirection({0.6F, 0, 0.3F});
    addSolid({-3, 0, -2.5F}, {3, 5, -2});
    FollowCameraSettings follow;
    follow.target = player;
    follow.pivot = {0, 1.6F, 0};
    auto* orbited = attach(camera("orbited", {}), follow);
    orbited->orbit(100, 15);
    orbited->zoom(2);
    orbited->setInputEnabled(false);
    follow.world = world();
    attach(camera("pulledIn", {}), follow);
    follow.behindTarget = true;
    follow.shoulder = 0.5F;
    follow.lag = 1;
    ICameraSceneNode* behind = camera("behind", {});
    attach(behind, follow);
    CharacterInputSettings keys;
    keys.character = named("steered", {0, 0, 20});
    attach(keys.character, body);
    attach(behind, keys);
    ClickToMoveSettings click;
    click.walker = named("sent", {0, 0, 30});
    click.world = world();
    attach(click.walker, WaypointSettings());
    attach(behind, click);
    runTo(0.5);
    Stage::click(320, 400);
    runTo(1.24);
    write();
}

TEST_F(Record, colliders) {
    const auto shape = [](float x) {
        return std::vector<irr::core::triangle3df>{{{x - 3, 1, -3}, {x + 3, 2, -3}, {x, 1, 3}}};
    };
    world()->addPlane({vector3df(0, 2, 0), 0.0F});
    world()->removeCollider(*world()->addPlane({vector3df(0, 1, 0), -3.0F}));
    world()->setColliderEnabled(*world()->addPlane({vector3df(0, 1, 0), -4.0F}), false);
    world()->addPlane({vector3df(0, 1, 0), -5.0F}, {2, {}, {}});
    world()->addQuad({8, 1, -2}, {12, 2, -2}, {12, 2, 2}, {8, 1, 2}, {1, 0.9F, 0.1F});
    world()->addTriangles(shape(20));
    ISceneNode* group = named("group", {30, 0, 0});
    scene->addCubeSceneNode(2, group, -1, {}, {10, 20, 0});
    scene->addSphereSceneNode(2, 8, group, -1, {10, 0, 0});
    world()->addNode(group);
    irr::scene::IMeshSceneNode* cube = scene->addCubeSceneNode(3, nullptr, -1, {50, 0, 0}, {0, 0, 5});
    irr::scene::ITriangleSelector* selector = scene->createTriangleSelector(cube->getMesh(), cube);
    world()->addSelector(selector);
    selector->drop();
    world()->addCapsule(named("capsule", {60.2F, 0, 0}), Capsule(3));
    irr::scene::IAnimatedMesh* lift = scene->getMesh("lift.b3d");
    world()->addNode(scene->addMeshSceneNode(lift, nullptr, -1, {70, 2, 0}));
    world()->addNode(scene->addOctreeSceneNode(lift->getMesh(0)));
    world()->addNode(scene->addAnimatedMeshSceneNode(lift, nullptr, -1, {80, 3, 0}));
    // The engine saves the file's name, which is absolute for a file that it opens itself.
    irr::io::IReadFile* onDisk = scene->getFileSystem()->createAndOpenFile("heightmap.png");
    irr::io::IReadFile* heights =
        scene->getFileSystem()->createLimitReadFile("heightmap.png", onDisk, 0, onDisk->getSize());
    world()->addNode(scene->addTerrainSceneNode(heights, nullptr, -1, {85, 1, -5}, {}, {0.04F, 0.004F, 0.04F}));
    heights->drop();
    onDisk->drop();
    BounceSettings ball;
    ball.world = world();
    ball.layers = 1;
    float x = 0;
    for (const char* name : {"onOctree", "onQuad", "onTriangles", "onCube", "onSphere", "onSelector", "onCapsule",
                             "onMesh", "onAnimatedMesh", "onTerrain", "onPlane"}) {
        attach(named(name, {x + 0.1F, 25, 0.2F}), ball);
        x += 10;
    }
    runTo(1.24);
    write();
}

} // namespace
} // namespace irranim::test
