#include "scene.h"
#include "standing_place.h"

#include <stdexcept>

namespace demo {
namespace {

constexpr float quakeUnitsPerMetre = 32;

struct Loaded {
    ISceneNode* top = nullptr;
    std::optional<float> unitsPerMetre;
};

irr::io::path mapInArchive(const Kit& kit, const irr::io::path& file) {
    irr::io::IFileArchive* archive = nullptr;
    if (kit.device.getFileSystem()->addFileArchive(file, true, true, irr::io::EFAT_ZIP, "", &archive) && archive) {
        const irr::io::IFileList& list = *archive->getFileList();
        for (irr::u32 i = 0; i < list.getFileCount(); ++i) {
            if (irr::core::hasFileExtension(list.getFileName(i), "bsp")) {
                return list.getFullFileName(i);
            }
        }
    }
    throw std::runtime_error(std::string(file.c_str()) + " is not an archive with a .bsp map in it");
}

Loaded load(const Kit& kit, const std::filesystem::path& file) {
    irr::io::path name = file.string().c_str();
    if (irr::core::hasFileExtension(name, "irr")) {
        loadSceneFile(kit, file);
        return {kit.scene.getRootSceneNode(), {}};
    }
    if (irr::core::hasFileExtension(name, "pk3", "zip")) {
        name = mapInArchive(kit, name);
    }
    irr::scene::IAnimatedMesh* mesh = kit.scene.getMesh(name);
    if (!mesh) {
        throw std::runtime_error(file.string() + " is not a level or a mesh that Irrlicht can read");
    }
    kit.addSkyAndSun();
    ISceneNode* level = kit.scene.addMeshSceneNode(mesh->getMesh(0));
    return {level, mesh->getMeshType() == irr::scene::EAMT_BSP ? std::optional(quakeUnitsPerMetre) : std::nullopt};
}

void buildLevel(const Kit& kit, const std::filesystem::path& file) {
    const Loaded level = load(kit, file);
    if (kit.world() && kit.scene.getActiveCamera()) {
        return; // A scene that was made for this library runs as it is.
    }
    irranim::CollisionWorld* world = kit.world();
    if (!world) {
        irr::core::array<ISceneNode*> nodes;
        kit.scene.getSceneNodesFromType(irr::scene::ESNT_ANY, nodes);
        world = irranim::addCollisionWorld(&kit.scene);
        if (nodes.size() > 1) {
            world->addNode(level.top);
        }
    }
    const auto bounds = world->getColliderBounds();
    const float metre = level.unitsPerMetre.value_or(bounds ? guessScale(*bounds) : 1);
    const auto place = findStandingPlace(*world, metre);
    if (!place) {
        throw std::runtime_error(file.string() + " has no level ground to stand on");
    }
    irranim::FpsCameraSettings fps(metre);
    fps.character.world = world;
    fps.character.stepHeight = 0.6F * metre;
    const vector3df eye = *place + vector3df(0, fps.eyeHeight, 0);
    irranim::attach(kit.addCamera("eye", eye, eye + longestView(*world, eye, metre) * metre, metre), fps);
}

class LevelControls final : public Controls {
public:
    using Controls::Controls;

    void update(float /*seconds*/) override {
        if (fps_ && bounds_ && camera_->getPosition().Y < bounds_->MinEdge.Y - 30 * metre_) {
            camera_->setPosition(start_);
        }
    }

    void onKey(irr::EKEY_CODE key) override {
        const ICameraSceneNode& camera = *kit.scene.getActiveCamera();
        if (key == irr::KEY_KEY_F) {
            kit.throwBall(camera.getAbsolutePosition(), (viewDirection(camera) * 12 + vector3df(0, 2, 0)) * metre_,
                          metre_);
        } else if (key == irr::KEY_KEY_V) {
            kit.activateNextCamera();
        }
    }

    [[nodiscard]] std::string status() const override {
        return std::to_string(triangles_) + " triangles, " + fixed(metre_, 2) + " units to the metre";
    }

private:
    ICameraSceneNode* camera_ = kit.scene.getActiveCamera();
    irranim::FpsCameraAnimator* fps_ = irranim::find<irranim::FpsCameraAnimator>(camera_);
    float metre_ = fps_ ? fps_->getSettings().character.height / irranim::BodySettings().height : 1;
    vector3df start_ = camera_->getPosition();
    std::optional<irr::core::aabbox3df> bounds_ = kit.world()->getColliderBounds();
    std::size_t triangles_ = kit.world()->getTriangleCount();
};

} // namespace

Scene levelScene(const std::filesystem::path& file) {
    return {"level", file.filename().string(),
            "WASD: move    Mouse: look    Shift: run    Space: jump    C: crouch    F: throw    V: next camera",
            [file](const Kit& kit) { buildLevel(kit, file); }, makeControls<LevelControls>};
}

} // namespace demo
