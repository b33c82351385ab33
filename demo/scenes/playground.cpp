#include "scene.h"

#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr std::array<const char*, 3> guardNames{"stair guard", "yard guard", "tunnel guard"};
constexpr float sightRange = 5;
constexpr float giveUpDistance = 9; ///< Along the guard's path.
constexpr float chaseHaste = 1.5F;
constexpr std::size_t coinCount = 10;

void addCoins(const Kit& kit) {
    // In the yard, the pit and the tunnel, and on the terrace, the tower and a crate.
    const std::array<vector3df, coinCount> grounds{{{2, 0, -2},
                                                    {2, 0, 0},
                                                    {2, 0, 2},
                                                    {-1.5F, 0, -2.5F},
                                                    {4.5F, 0, -8},
                                                    {-7.8F, 0, -3},
                                                    {0.5F, 2, 8},
                                                    {-9.5F, 2, 9},
                                                    {10, 4, 9},
                                                    {9.8F, 1.6F, -7.2F}}};
    irranim::TriggerSettings reach;
    reach.world = kit.world();
    reach.radius = 0.25F;
    for (const vector3df& ground : grounds) {
        ISceneNode* coin = kit.addProp("coin", ground + vector3df(0, 0.8F, 0));
        irr::scene::ISceneNodeAnimator* spin = kit.scene.createRotationAnimator({0, 1.5F, 0});
        coin->addAnimator(spin);
        spin->drop();
        irranim::attach(coin, reach);
    }
}

void addBallPit(const Kit& kit) {
    const vector3df middle(4.5F, 0, -8);
    kit.world()->addNode(kit.addProp("pit", middle));
    irranim::BounceSettings ball;
    ball.world = kit.world();
    ball.radius = 0.14F;
    ball.hitsBalls = true;
    ball.mass = 0.3F;
    ball.restitution = 0.3F;
    ball.friction = 0.2F;
    constexpr std::array<const char*, 4> meshes{"red_ball", "yellow_ball", "blue_ball", "green_ball"};
    for (std::size_t row = 0; row < 8; ++row) {
        for (std::size_t column = row % 2; column < 15; column += 2) { // Rows of eight and seven.
            const vector3df offset(0.17F * (static_cast<float>(column) - 7), ball.radius,
                                   0.33F * (static_cast<float>(row) - 3.5F));
            ISceneNode* node =
                kit.addProp(meshes[(column / 2 + 3 * row) % meshes.size()], middle + offset, ball.radius);
            node->setName("pit ball");
            irranim::attach(node, ball);
        }
    }
}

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
    world->addCapsule(player, irranim::Capsule(), {2, {}, {}}); // It is capsules that push balls aside.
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

    addCoins(kit);
    addBallPit(kit);

    irranim::Capsule belowEye;
    belowEye.footOffset = irranim::FpsCameraSettings().eyeHeight;
    world->setColliderEnabled(world->addCapsule(kit.addCamera("first person", {}, {}), belowEye, {2, {}, {}}).value(),
                              false);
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
    explicit PlaygroundControls(const Kit& sceneKit) : Controls(sceneKit) {
        for (ISceneNode* coin : irranim::findNodes<irranim::TriggerAnimator>(&kit.scene)) {
            irranim::find<irranim::TriggerAnimator>(coin)->onEnter([this, coin](const irranim::Crossing& crossing) {
                if (crossing.node == player_ || crossing.node == eye_) { // Not guards or balls.
                    coin->remove();
                }
            });
        }
    }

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

    [[nodiscard]] std::string status() const override {
        return std::to_string(coinCount - kit.count("coin")) + " of " + std::to_string(coinCount) + " coins";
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

    /// Only the body in use has its capsule, or each would bump into the other's.
    void swapCapsules(const ISceneNode* from, const ISceneNode* to) const {
        irranim::CollisionWorld& world = *kit.world();
        const auto unused = world.findCollider(from);
        const auto used = world.findCollider(to);
        if (unused && used) { // A loaded scene may have none.
            world.setColliderEnabled(*unused, false);
            world.setColliderEnabled(*used, true);
            world.snapCollider(*used);
        }
    }

    void toFirstPerson() {
        irranim::FpsCameraSettings fps;
        fps.character = playerBody(kit);
        eye_->setPosition(player_->getPosition() + vector3df(0, fps.eyeHeight, 0));
        irranim::attach(eye_, fps)->setView(follower_->getYaw(), 0);
        player_->setVisible(false);
        swapCapsules(player_, eye_);
        kit.scene.setActiveCamera(eye_);
    }

    void toThirdPerson() {
        auto* fps = irranim::find<irranim::FpsCameraAnimator>(eye_);
        follower_->orbit(fps->getYaw() - follower_->getYaw(), 0);
        irranim::detach(fps);
        player_->setVisible(true);
        swapCapsules(eye_, player_);
        kit.scene.setActiveCamera(kit.camera("third person"));
    }

    ISceneNode* player_ = kit.node("player");
    ICameraSceneNode* eye_ = kit.camera("first person");
    irranim::FollowCameraAnimator* follower_ = irranim::find<irranim::FollowCameraAnimator>(kit.node("third person"));
    float untilShot_ = 1.5F;
};

} // namespace

Scene playgroundScene() {
    return {"playground", "Stairs, ramps, a tunnel, a lift, a turntable, a turret, guards, coins and a ball pit",
            "WASD: move    Shift: run    Space: jump    C: crouch    F: throw    V: first or third person    Right "
            "drag: orbit",
            buildPlayground, makeControls<PlaygroundControls>};
}

} // namespace demo
