#include "kit.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace demo {

irranim::Clips Kit::robotClips(float scale) {
    return {{0, 60}, {70, 100, 1.45F * scale}, {110, 130, 4.2F * scale}, {140, 152}};
}

std::size_t Kit::count(const std::string& name) const {
    const auto nodes = nodesUnder(scene.getRootSceneNode());
    return static_cast<std::size_t>(
        std::count_if(nodes.begin(), nodes.end(), [&](const ISceneNode* each) { return each->getName() == name; }));
}

void Kit::loadTextures() const {
    for (const auto& file : std::filesystem::directory_iterator(media_)) {
        if (file.path().extension() == ".png") {
            device.getVideoDriver()->getTexture(file.path().string().c_str());
        }
    }
}

void Kit::addSkyAndSun() const {
    scene.addSkyDomeSceneNode(texture("sky.png"), 32, 32, 1, 2, 20);
    scene.setAmbientLight({0.52F, 0.54F, 0.6F});
    irr::scene::ILightSceneNode* sun = scene.addLightSceneNode(nullptr, {}, {0.62F, 0.59F, 0.5F});
    sun->setLightType(irr::video::ELT_DIRECTIONAL);
    sun->setRotation(vector3df(0.45F, -0.75F, 0.48F).getHorizontalAngle());
}

void Kit::addGround(float height, float unitsPerMetre) const {
    addSkyAndSun();
    addProp("ground", {0, height, 0}, unitsPerMetre);
}

ISceneNode* Kit::addProp(const std::string& name, const vector3df& position, float scale, ISceneNode* parent) const {
    ISceneNode* prop = scene.addMeshSceneNode(scene.getMesh(path(name + ".b3d"))->getMesh(0), parent, -1, position, {},
                                              vector3df(scale));
    prop->setName(name.c_str());
    prop->setMaterialFlag(irr::video::EMF_TRILINEAR_FILTER, true);
    prop->setMaterialFlag(irr::video::EMF_NORMALIZE_NORMALS, true);
    return prop;
}

irr::scene::IAnimatedMeshSceneNode* Kit::addRobot(const char* name, const vector3df& position, float scale) const {
    auto* robot =
        scene.addAnimatedMeshSceneNode(scene.getMesh(path("robot.b3d")), nullptr, -1, position, {}, vector3df(scale));
    robot->setName(name);
    robot->setMaterialFlag(irr::video::EMF_NORMALIZE_NORMALS, true);
    robot->setFrameLoop(0, 60);
    return robot;
}

ICameraSceneNode* Kit::addCamera(const char* name, const vector3df& position, const vector3df& target,
                                 float unitsPerMetre) const {
    ICameraSceneNode* added = scene.addCameraSceneNode(nullptr, position, target);
    added->setName(name);
    added->setFOV(55 * irr::core::DEGTORAD);
    added->setNearValue(0.2F * unitsPerMetre);
    added->setFarValue(600 * unitsPerMetre);
    return added;
}

void Kit::throwBall(const vector3df& from, const vector3df& velocity, float unitsPerMetre) const {
    constexpr const char* name = "thrown ball";
    if (count(name) >= 24) {
        node(name)->remove();
    }
    irranim::BounceSettings settings(unitsPerMetre);
    settings.world = world();
    settings.radius = 0.2F * unitsPerMetre;
    settings.initialVelocity = velocity;
    settings.hitsBalls = true;
    ISceneNode* ball = addProp("ball", from, settings.radius);
    ball->setName(name);
    irranim::attach(ball, settings);
}

void Kit::activateNextCamera() const {
    irr::core::array<ISceneNode*> cameras;
    scene.getSceneNodesFromType(irr::scene::ESNT_CAMERA, cameras);
    const auto next = static_cast<irr::u32>(cameras.linear_search(scene.getActiveCamera()) + 1);
    scene.setActiveCamera(static_cast<ICameraSceneNode*>(cameras[next % cameras.size()]));
}

std::vector<ISceneNode*> nodesUnder(ISceneNode* top) {
    std::vector<ISceneNode*> nodes{top};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (ISceneNode* child : nodes[i]->getChildren()) {
            nodes.push_back(child);
        }
    }
    return nodes;
}

vector3df viewDirection(const ICameraSceneNode& camera) {
    return (camera.getTarget() - camera.getAbsolutePosition()).normalize();
}

std::string fixed(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

} // namespace demo
