#include "scene.h"

#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr std::array<const char*, 3> guardNames{"stair guard", "yard guard", "tunnel guard"};
constexpr float sightRange = 5;
constexpr float giveUpDistance = 9; ///< Along the guard's path.
constexpr float chaseHaste = 1.5F;

void addMachines(const Kit& kit, irranim::CollisionWorld* world) {
    ISceneNode* lift = kit.addProp("lift", {6.7F, 0.2F, 9});
    irranim::WaypointSettings haul;
    haul.waypoints = {{6.7F, 4, 9}, {6.7F, 0.2F, 9}};
    haul.waypoints[0].wait = haul.waypoints[1].wait = 1.5F;
    haul.repeat = irranim::Repeat::Loop;
    irranim::attach(lift, haul);
    world->addNode(lift);

    ISceneNode* turntable = kit.addProp("turntable", {7, 0, 0.5F});
    irr::scene::ISceneNodeAnimator* spin = kit.scene.createRotationAnimator({0, 0.4F, 0});
    turntable->addAnimator(spin);
    spin->drop();
    world->addNode(turntable);
}

void addGuard(const Kit& kit, const char* name, const std::vector<irranim::Waypoint>& route, irranim::Repeat repeat,
              ISceneNode* player) {
    ISceneNode* guard = kit.addRobot(name, route.back().position);
    irranim::WaypointSettings patrol;
    patrol.waypoints = route;
    patrol.repeat = repeat;
    patrol.corners = irranim::Corners::Rounded;
    patrol.world = kit.world();
    patrol.layers = 1;
    patrol.forward = Kit::robotForward;
    patrol.clips = Kit::robotClips();
    irranim::attach(guard, patrol);
    kit.world()->addCapsule(guard, irranim::Capsule(), {2, {}, {}});

    irranim::LookAtSettings watch;
    watch.target = player;
    watch.offset = {0, 1.6F, 0};
    watch.joint = "head";
    watch.forward = Kit::robotForward;
    watch.turnRate = 200;
    watch.yawLimit = 70;
    watch.pitchUpLimit = watch.pitchDownLimit = 30;
    irranim::attach(guard, watch);
}

irranim::CharacterSettings playerBody(const Kit& kit) {
    irranim::CharacterSettings body;
    body.world = kit.world();
    body.speed = 2.5F;
    body.acceleration = body.braking = 30;
    return body;
}

void buildPlayground(const Kit& kit) {
    kit.addGround(-0.05F, 0.7F);
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    world->addNode(kit.addProp("playground"));
    world->addPlane({vector3df(0, -0.05F, 0), vector3df(0, 1, 0)});

    ISceneNode* player = kit.addRobot("player", {0.5F, 0, -4.5F});
    player->setRotation({0, 300, 0});
    irranim::CharacterSettings body = playerBody(kit);
    body.forward = Kit::robotForward;
    body.clips = Kit::robotClips();
    irranim::attach(player, body);
    addMachines(kit, world);

    addGuard(kit, guardNames[0], {{0.5F, 0, 9}, {-3.2F, 0, 9}, {-3.2F, 0, -0.5F}, {0.5F, 0, -0.5F}},
             irranim::Repeat::Loop, player);
    addGuard(kit, guardNames[1], {{3, 0, -2.5F}, {3.3F, 0, 5}, {11, 0, 4.5F}, {11, 0, -3.5F}, {6, 0, -3.5F}},
             irranim::Repeat::Loop, player);
    addGuard(kit, guardNames[2], {{-5, 0, -7}, {-5, 0, 0}}, irranim::Repeat::PingPong, player);

    world->addNode(kit.addProp("post", {-6.5F, 2, 9}));
    irranim::LookAtSettings track;
    track.target = player;
    track.offset = {0, 1, 0};
    track.turnRate = 90;
    irranim::attach(kit.addProp("gun", {-6.5F, 3, 9}), track);

    kit.addCamera("first person", {}, {});
    ICameraSceneNode* camera = kit.addCamera("third person", {}, {});
    irranim::FollowCameraSettings follow;
    follow.target = player;
    follow.world = world;
    follow.layers = 1;
    follow.pivot = {0, 1.6F, 0};
    follow.distance = 6;
    follow.pitch = 16;
    irranim::attach(camera, follow);
    irranim::CharacterInputSettings keys;
    keys.character = player;
    irranim::attach(camera, keys);
}

/// Near, ahead of the guard, and with no wall between them.
bool sees(const Kit& kit, const ISceneNode& guard, const ISceneNode& player) {
    const vector3df way = player.getPosition() - guard.getPosition();
    const vector3df ahead = guard.getRotation().rotationToDirection(Kit::robotForward);
    return way.getLength() < sightRange && way.dotProduct(ahead) > 0 &&
           !kit.world()->castRay(guard.getPosition() + vector3df(0, 1.6F, 0), player.getPosition() + vector3df(0, 1, 0),
                                 {1});
}

/// All that a guard remembers is in its walker, and so is saved with the scene.
void keepWatch(const Kit& kit, ISceneNode* guard, ISceneNode* player) {
    auto* walker = irranim::find<irranim::WaypointAnimator>(guard);
    irranim::WaypointSettings walk = walker->getSettings();
    const bool onTrail =
        walk.chase && walker->getState() != irranim::WalkState::Blocked && walker->getDistanceLeft() < giveUpDistance;
    ISceneNode* quarry = onTrail || sees(kit, *guard, *player) ? player : nullptr;
    if (quarry != walk.chase) {
        walk.chase = quarry; // Null takes up the patrol again.
        walk.speed *= quarry ? chaseHaste : 1 / chaseHaste;
        walker->setSettings(walk);
    }
}

class PlaygroundControls final : public Controls {
public:
    using Controls::Controls;

    void update(float seconds) override {
        if (isFirstPerson()) { // The hidden robot goes along, for the guards to watch.
            player_->setPosition(eye_->getPosition() - vector3df(0, irranim::FpsCameraSettings().eyeHeight, 0));
        }
        if (hasNavigation) { // Without it a guard would not find its way back.
            for (const char* name : guardNames) {
                keepWatch(kit, kit.node(name), player_);
            }
        }
        if ((untilShot_ -= seconds) <= 0) {
            untilShot_ = 1.1F;
            const ISceneNode* gun = kit.node("gun");
            const vector3df aim = gun->getRotation().rotationToDirection();
            kit.throwBall(gun->getPosition() + aim * 1.2F, aim * 5 + vector3df(0, 3, 0));
        }
    }

    void onKey(irr::EKEY_CODE key) override {
        if (key == irr::KEY_KEY_V) {
            isFirstPerson() ? toThirdPerson() : toFirstPerson();
        } else if (key == irr::KEY_KEY_F) {
            const vector3df aim = viewDirection(*kit.scene.getActiveCamera());
            kit.throwBall(player_->getPosition() + vector3df(0, 1, 0), aim * 10 + vector3df(0, 4, 0));
        }
    }

    [[nodiscard]] std::vector<Label> labels() const override {
        std::vector<Label> alarms;
        for (const char* name : guardNames) {
            if (ISceneNode* guard = kit.node(name);
                irranim::find<irranim::WaypointAnimator>(guard)->getSettings().chase) {
                alarms.push_back({"!", guard->getPosition() + vector3df(0, 2.3F, 0)});
            }
        }
        return alarms;
    }

private:
    [[nodiscard]] bool isFirstPerson() const { return kit.scene.getActiveCamera() == eye_; }

    void toFirstPerson() {
        irranim::FpsCameraSettings fps;
        fps.character = playerBody(kit);
        eye_->setPosition(player_->getPosition() + vector3df(0, fps.eyeHeight, 0));
        irranim::attach(eye_, fps)->setView(follower_->getYaw(), 0);
        player_->setVisible(false);
        kit.scene.setActiveCamera(eye_);
    }

    void toThirdPerson() {
        auto* fps = irranim::find<irranim::FpsCameraAnimator>(eye_);
        follower_->orbit(fps->getYaw() - follower_->getYaw(), 0);
        irranim::detach(fps);
        player_->setVisible(true);
        kit.scene.setActiveCamera(kit.camera("third person"));
    }

    ISceneNode* player_ = kit.node("player");
    ICameraSceneNode* eye_ = kit.camera("first person");
    irranim::FollowCameraAnimator* follower_ = irranim::find<irranim::FollowCameraAnimator>(kit.node("third person"));
    float untilShot_ = 1.5F;
};

} // namespace

Scene playgroundScene() {
    return {"playground", "Stairs, ramps, a tunnel, a lift, a turntable, a turret and guards",
            "WASD: move    Shift: run    Space: jump    C: crouch    F: throw    V: first or third person    Right "
            "drag: orbit",
            buildPlayground, makeControls<PlaygroundControls>};
}

} // namespace demo
