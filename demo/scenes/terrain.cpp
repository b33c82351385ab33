#include "scene.h"

#include <cmath>

namespace demo {
namespace {

constexpr float terrainUnitsPerMetre = 12;
constexpr std::uint32_t groundLayer = 1;
constexpr std::uint32_t treeLayer = 2;

ISceneNode* addHills(const Kit& kit) {
    auto* terrain = kit.scene.addTerrainSceneNode(kit.path("heightmap.png"), nullptr, -1, {-320, 0, -320}, {},
                                                  {2.5F, 0.4F, 2.5F}, 0xFFFFFFFF, 3, irr::scene::ETPS_17, 2);
    terrain->setMaterialFlag(irr::video::EMF_LIGHTING, false);
    terrain->setMaterialType(irr::video::EMT_DETAIL_MAP);
    terrain->setMaterialTexture(0, kit.texture("terrain.png"));
    terrain->setMaterialTexture(1, kit.texture("detail.png"));
    terrain->scaleTexture(1, 24);
    return terrain;
}

void addTrees(const Kit& kit) {
    for (int i = 3; i < 90; ++i) { // A sunflower's spiral spreads them evenly.
        const auto index = static_cast<float>(i);
        const vector3df above =
            vector3df(0, 137.5F * index, 0).rotationToDirection() * (33 * std::sqrt(index)) + vector3df(0, 200, 0);
        if (const auto ground = kit.world()->castRay(above, above - vector3df(0, 201, 0), {groundLayer})) {
            const float scale = terrainUnitsPerMetre * (1.1F + 0.3F * std::sin(index));
            kit.world()->addNode(kit.addProp("tree", ground->point, scale), {treeLayer, {}, {}});
        }
    }
}

void buildTerrain(const Kit& kit) {
    constexpr float metre = terrainUnitsPerMetre;
    kit.addGround(-1, metre);
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    world->addNode(addHills(kit));
    addTrees(kit);

    ISceneNode* robot = kit.addRobot("robot", {0, 0, -40}, metre);
    irranim::WaypointSettings walk(metre);
    walk.waypoints.emplace_back(70, 0, 10);
    walk.speed = 50;
    walk.world = world;
    walk.layers = groundLayer | treeLayer; // It goes round only what it collides with.
    walk.forward = Kit::robotForward;
    walk.clips = Kit::robotClips(metre);
    walk.clips.walk = walk.clips.run;
    irranim::attach(robot, walk);

    // A child's position is in the robot's space: just before its face.
    ICameraSceneNode* eye = kit.addCamera("first person", {0.3F, 1.65F, 0}, {}, metre);
    eye->setParent(robot);
    irranim::FpsCameraSettings look(metre);
    look.move.keys = irranim::KeyMap::none();
    look.look.mouse = irranim::MouseLook::Drag;
    irranim::attach(eye, look)->setView(90, 10);

    ICameraSceneNode* overhead = kit.addCamera("overhead", {0, 420, -120}, {}, metre);

    ICameraSceneNode* follower = kit.addCamera("following", {}, {}, metre);
    irranim::FollowCameraSettings follow(metre);
    follow.target = robot;
    follow.world = world;
    follow.pivot = {0, 1.4F * metre, 0};
    follow.pitch = 45;
    follow.distance = 11 * metre;
    irranim::attach(follower, follow);

    irranim::ClickToMoveSettings click;
    click.walker = robot;
    click.world = world;
    click.layers = groundLayer; // A goal is on the ground, never in a tree's crown.
    click.bounds = {-190, 0, -190, 190, 0, 190};
    click.clampWorldGoals = false;
    for (ICameraSceneNode* camera : {eye, overhead, follower}) {
        irranim::attach(camera, click);
    }
    kit.addProp("marker", {}, 4);
}

class TerrainControls final : public Controls {
public:
    using Controls::Controls;

    void update(float /*seconds*/) override {
        const auto route = walker_->getSettings().waypoints;
        const vector3df goal = route.empty() ? vector3df() : route.back().position;
        const auto ground = kit.world()->castRay({goal.X, 200, goal.Z}, {goal.X, -1, goal.Z}, {groundLayer});
        kit.node("marker")->setPosition(ground ? ground->point + vector3df(0, 0.5F, 0) : goal);
        kit.node("marker")->setVisible(!walker_->hasFinished());
    }

    void onKey(irr::EKEY_CODE key) override {
        if (key == irr::KEY_KEY_V) {
            kit.activateNextCamera();
        }
    }

    void onMouse(const irr::SEvent::SMouseInput& mouse) override {
        ICameraSceneNode* camera = kit.camera("overhead");
        if (kit.scene.getActiveCamera() == camera && mouse.Event == irr::EMIE_MOUSE_MOVED && mouse.ButtonStates != 0) {
            const vector3df pan =
                vector3df(static_cast<float>(last_.X - mouse.X), 0, static_cast<float>(mouse.Y - last_.Y)) * 0.6F;
            camera->setPosition(camera->getPosition() + pan);
            camera->setTarget(camera->getTarget() + pan);
        }
        last_.set(mouse.X, mouse.Y);
    }

    void drawLines() const override {
        irranim::DebugOptions options;
        options.colliders = !hasNavigation; // The terrain's triangles would hide the mesh.
        irranim::drawDebug(&kit.scene, options);
    }

    [[nodiscard]] std::string status() const override {
        const bool moving = walker_->getState() == irranim::WalkState::Moving;
        const char* doing =
            walker_->isTurning() ? (moving ? "Moving and turning" : "Turning") : (moving ? "Moving" : "Idle");
        const bool blocked = walker_->getState() == irranim::WalkState::Blocked;
        return (blocked ? "Blocked" : doing) + std::string("    View: ") + kit.scene.getActiveCamera()->getName();
    }

private:
    irranim::WaypointAnimator* walker_ = irranim::find<irranim::WaypointAnimator>(kit.node("robot"));
    irr::core::position2di last_;
};

} // namespace

Scene terrainScene() {
    return {"terrain", "Click to move, with the feet on the ground",
            "Click: go there    V: next view    Right drag: orbit, look or pan    Wheel: zoom", buildTerrain,
            makeControls<TerrainControls>};
}

} // namespace demo
