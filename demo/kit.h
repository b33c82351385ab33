#pragma once

#include <irranim/irranim.h>

#include <filesystem>

namespace demo {

using irr::core::vector3df;
using irr::scene::ICameraSceneNode;
using irr::scene::ISceneNode;

/// The engine, and the props that scenes are dressed with. Every mesh comes from a file, so scenes can be saved.
class Kit {
public:
    /// The robot model's.
    static inline const vector3df robotForward{1, 0, 0};
    /// The robot's clips when it is shown at this scale.
    static irranim::Clips robotClips(float scale = 1);

    Kit(irr::IrrlichtDevice& engine, std::filesystem::path media)
        : device(engine), scene(*engine.getSceneManager()), media_(std::move(media)) {}

    [[nodiscard]] irr::io::path path(const std::string& file) const { return (media_ / file).string().c_str(); }
    [[nodiscard]] irr::video::ITexture* texture(const std::string& file) const {
        return device.getVideoDriver()->getTexture(path(file));
    }
    [[nodiscard]] ISceneNode* node(const char* name) const { return scene.getSceneNodeFromName(name); }
    /// How many nodes have this name.
    [[nodiscard]] std::size_t count(const std::string& name) const;
    [[nodiscard]] ICameraSceneNode* camera(const char* name) const {
        return static_cast<ICameraSceneNode*>(node(name));
    }
    [[nodiscard]] irranim::CollisionWorld* world() const { return irranim::findCollisionWorld(&scene); }

    /// Call it before the first frame: Mesa 22's software OpenGL can hang on a texture that is made later.
    void loadTextures() const;
    void addSkyAndSun() const;
    /// With the sky: a plaza of 20 metres' radius, in grass.
    void addGround(float height = 0, float unitsPerMetre = 1) const;
    /// A mesh of media/ by its name, which the node gets too.
    ISceneNode* addProp(const std::string& name, const vector3df& position = {}, float scale = 1,
                        ISceneNode* parent = nullptr) const;
    irr::scene::IAnimatedMeshSceneNode* addRobot(const char* name, const vector3df& position, float scale = 1) const;
    /// It becomes the active one.
    ICameraSceneNode* addCamera(const char* name, const vector3df& position, const vector3df& target,
                                float unitsPerMetre = 1) const;

    /// Throws a ball, and takes away the oldest when there are many.
    void throwBall(const vector3df& from, const vector3df& velocity, float unitsPerMetre = 1) const;
    void activateNextCamera() const;

    irr::IrrlichtDevice& device;
    irr::scene::ISceneManager& scene;

private:
    std::filesystem::path media_;
};

/// The node and its descendants, parents first.
std::vector<ISceneNode*> nodesUnder(ISceneNode* top);
/// From the camera towards what it looks at, of unit length.
vector3df viewDirection(const ICameraSceneNode& camera);
std::string fixed(double value, int decimals = 1);

} // namespace demo
