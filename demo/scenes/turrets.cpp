#include "scene.h"

#include <array>

namespace demo {
namespace {

constexpr std::array<const char*, 5> turretNames{"instant", "40 degrees/s", "yaw only", "90 degree arc",
                                                 "base and barrel"};

void buildTurrets(const Kit& kit) {
    kit.addGround();
    kit.addCamera("camera", {0, 3.2F, -9}, {0, 1.9F, 0});

    ISceneNode* drone = kit.addProp("drone", {-5, 3.5F, 3});
    irranim::WaypointSettings flight;
    flight.waypoints = {{0, 4.5F, 4}, {6, 3, 2}, {4, 3.6F, -2.5F}, {-1, 2.4F, -3}, {-6, 3.5F, -1}};
    flight.speed = 4;
    flight.corners = irranim::Corners::Smooth;
    flight.repeat = irranim::Repeat::Loop;
    flight.pitchWithRoute = true;
    irranim::attach(drone, flight);

    irranim::LookAtSettings instant;
    instant.target = drone;
    std::array<irranim::LookAtSettings, turretNames.size()> aims{instant, instant, instant, instant, instant};
    aims[1].turnRate = 40;
    aims[2].axes = irranim::LookAxes::Yaw;
    aims[3].yawLimit = 45;
    aims[3].turnRate = 180;
    aims[4].axes = irranim::LookAxes::Yaw;

    for (std::size_t i = 0; i < aims.size(); ++i) {
        const float x = 2.4F * static_cast<float>(i) - 4.8F;
        kit.addProp("post", {x, 0, 0});
        ISceneNode* turret = kit.addProp(i == 4 ? "mount" : "gun", {x, i == 4 ? 1.2F : 1, 0});
        turret->setName(turretNames[i]);
        irranim::attach(turret, aims[i]);
    }
    irranim::LookAtSettings elevation = instant;
    elevation.axes = irranim::LookAxes::Pitch;
    irranim::attach(kit.addProp("gun", {}, 1, kit.node(turretNames[4])), elevation);
}

class TurretControls final : public Controls {
public:
    using Controls::Controls;

    [[nodiscard]] std::vector<Label> labels() const override {
        std::vector<Label> all;
        all.reserve(turretNames.size());
        for (const char* name : turretNames) {
            all.push_back({name, {kit.node(name)->getPosition().X, 0, -0.9F}});
        }
        return all;
    }
};

} // namespace

Scene turretsScene() {
    return {"turrets", "Five ways to track a flying target", "", buildTurrets, makeControls<TurretControls>};
}

} // namespace demo
