#include "scene.h"

#include <irranim/navigation.h>

#include <random>

namespace demo {
namespace {

constexpr int townsfolkCount = 300;

/// It slides into the wall and back.
void addGate(const Kit& kit, const vector3df& shut, float yaw, float secondsShut) {
    ISceneNode* gate = kit.addProp("gate", shut);
    gate->setRotation({0, yaw, 0});
    irranim::WaypointSettings slide;
    slide.waypoints = {shut, shut + gate->getRotation().rotationToDirection({3.1F, 0, 0})};
    slide.waypoints[0].wait = secondsShut;
    slide.waypoints[1].wait = 14;
    slide.repeat = irranim::Repeat::Loop;
    slide.speed = 2;
    slide.faceTravel = false;
    irranim::attach(gate, slide);
    kit.world()->addNode(gate);
}

/// In a street or in the market; now and then on the terrace.
vector3df somewhereInTown(const Kit& kit, std::minstd_rand& random) {
    const auto within = [&](float half) { return half * (static_cast<float>(random() % 2001) / 1000 - 1); };
    if (random() % 40 == 0) {
        return {within(5), 2.5F, 15 + within(2)};
    }
    for (;;) {
        const vector3df place{within(25), 0, within(17)};
        if (!kit.world()->castSphere(place + vector3df(0, 9, 0), place + vector3df(0, 0.7F, 0), 0.6F)) {
            return place;
        }
    }
}

void buildTown(const Kit& kit) {
    kit.addGround(-0.1F, 0.8F);
    irranim::CollisionWorld* world = irranim::addCollisionWorld(&kit.scene);
    world->addNode(kit.addProp("town"));
    for (const float side : {-1.0F, 1.0F}) {
        addGate(kit, {0, 0, 7 * side}, 0, 6 + 4 * side);
        addGate(kit, {9 * side, 0, 0}, 90, 5 - side);
        kit.addProp("ladder", {4 * side, 0, 10.8F})->setRotation({25, 0, 0});
        world->addLink({{4 * side, 0, 10.2F}, {4 * side, 2.5F, 12.35F}, true, 1.5F});
        for (const vector3df& place : {vector3df(12, 0, 5), {12, 0, -5}, {24, 0, 9}, {13, 0, -14}, {24, 0, -10}}) {
            world->addNode(kit.addProp("tree", place * vector3df(side, 1, 1), 1.3F));
        }
    }

    const irranim::PathLink teleporter{{-24, 0.1F, -17}, {24, 0.1F, -17}, true, 0}; // Both ways, in no time.
    world->addLink(teleporter);
    kit.addProp("marker", teleporter.from, 0.8F);
    kit.addProp("marker", teleporter.to, 0.8F);

    irranim::WaypointSettings walk;
    walk.world = world;
    walk.height = 1;
    walk.maxSlope = 20; // No roofs.
    std::minstd_rand random(1);
    for (int i = 0; i < townsfolkCount; ++i) {
        walk.speed = 1.2F + 0.1F * static_cast<float>(i % 7);
        ISceneNode* person = kit.addProp("pawn", somewhereInTown(kit, random), 1.6F);
        kit.addProp("highlight", {}, 1, person)->setVisible(false);
        irranim::attach(person, walk);
    }

    ICameraSceneNode* camera = kit.addCamera("camera", {}, {});
    irranim::FollowCameraSettings orbit;
    orbit.target = kit.node("town");
    orbit.pivot = {0, 0, -3};
    orbit.pitch = 52;
    orbit.minPitch = 10;
    orbit.distance = 39;
    orbit.maxDistance = 60;
    irranim::attach(camera, orbit);
    irranim::ClickToMoveSettings click; // With no walker of its own, it only tells where.
    click.world = world;
    click.useGroundPlane = false;
    irranim::attach(camera, click);
}

class TownControls final : public Controls {
public:
    explicit TownControls(const Kit& sceneKit) : Controls(sceneKit) {
        for (ISceneNode* node : irranim::findNodes<irranim::WaypointAnimator>(&kit.scene)) {
            if (node->getName() == std::string("pawn")) {
                people_.push_back({node, *node->getChildren().begin(), irranim::findRouteFollower(node)});
            }
        }
        // Here rather than in buildTown(), so that a reloaded town is baked at once too.
        irranim::prepareNavigation(irranim::find<irranim::WaypointAnimator>(kit.node("pawn"))->getSettings());
        clicks_->onClick([this](const vector3df& goal) {
            for (const Person& person : people_) {
                if (person.isSelected()) {
                    person.walker->goTo(goal);
                }
            }
        });
    }

    void update(float /*seconds*/) override {
        for (const Person& person : people_) {
            const irranim::WalkState state = person.walker->getState();
            if (!person.isSelected() && (state == irranim::WalkState::Idle || state == irranim::WalkState::Blocked)) {
                irranim::Waypoint errand = somewhereInTown(kit, random_);
                errand.wait = 3;
                person.walker->setRoute({errand});
            }
        }
    }

    void onMouse(const irr::SEvent::SMouseInput& mouse) override {
        const irr::core::recti view = kit.device.getVideoDriver()->getViewPort();
        pointer_.set(mouse.X, mouse.Y);
        if (const auto box = dragBox()) {
            for (const Person& person : people_) {
                const auto pixel = kit.scene.getSceneCollisionManager()->getScreenCoordinatesFrom3DPosition(
                    person.node->getPosition(), nullptr, true);
                person.highlight->setVisible(box->isPointInside(view.UpperLeftCorner + pixel));
            }
        }
        if (mouse.Event == irr::EMIE_LMOUSE_PRESSED_DOWN && view.isPointInside(pointer_)) {
            pressedAt_ = pointer_;
        } else if (!mouse.isLeftPressed()) {
            pressedAt_.reset();
        }
    }

    [[nodiscard]] std::optional<irr::core::recti> dragBox() const override {
        if (!pressedAt_ || pressedAt_->getDistanceFrom(pointer_) <= clicks_->getSettings().dragPixels) {
            return {};
        }
        irr::core::recti box(*pressedAt_, pointer_);
        box.repair();
        return box;
    }

    /// All the paths would hide the mesh, so it shows those of the selected and of a few others.
    void drawLines() const override {
        irranim::DebugOptions meshOnly;
        meshOnly.animators = meshOnly.colliders = false;
        irranim::drawDebug(&kit.scene, meshOnly);
        for (std::size_t i = 0; i < people_.size(); ++i) {
            if (people_[i].isSelected() || i % 20 == 0) {
                irranim::DebugOptions path;
                path.only = people_[i].node;
                irranim::drawDebug(&kit.scene, path);
            }
        }
    }

    [[nodiscard]] std::string status() const override {
        return std::to_string(std::count_if(people_.begin(), people_.end(), std::mem_fn(&Person::isSelected))) +
               " selected";
    }

private:
    struct Person {
        [[nodiscard]] bool isSelected() const { return highlight->isVisible(); }

        ISceneNode* node;
        ISceneNode* highlight;
        irranim::RouteFollower* walker;
    };

    std::vector<Person> people_;
    std::minstd_rand random_{2};
    irranim::ClickToMoveAnimator* clicks_ = irranim::find<irranim::ClickToMoveAnimator>(kit.node("camera"));
    std::optional<irr::core::position2di> pressedAt_;
    irr::core::position2di pointer_;
};

} // namespace

Scene townScene() {
    return {
        "town", "300 people on errands, with gates that open and shut, ladders and a teleporter",
        "Drag: select    Click: send them there    Right drag: orbit    Wheel: zoom    L: the mesh, paths and links",
        buildTown, makeControls<TownControls>};
}

} // namespace demo
