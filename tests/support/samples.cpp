#include "support/samples.h"

#include <filesystem>

namespace irranim::test {
namespace {

irr::io::path samplePath(const char* file) {
    return irr::io::path(IRRANIM_SAMPLES_DIR "/") + file;
}

} // namespace

bool haveSamples() {
    return std::filesystem::exists(samplePath("map-20kdm2.pk3").c_str());
}

irr::scene::IAnimatedMeshSceneNode* addSampleModel(irr::scene::ISceneManager& scene, const char* file) {
    return scene.addAnimatedMeshSceneNode(scene.getMesh(samplePath(file)));
}

irr::scene::IMeshSceneNode* addCastle(irr::scene::ISceneManager& scene, float scale) {
    scene.getFileSystem()->addFileArchive(samplePath("map-20kdm2.pk3"));
    return scene.addMeshSceneNode(scene.getMesh("20kdm2.bsp")->getMesh(0), nullptr, -1, {}, {},
                                  irr::core::vector3df(scale));
}

irr::scene::ITerrainSceneNode* addSampleTerrain(irr::scene::ISceneManager& scene, float scale) {
    return scene.addTerrainSceneNode(samplePath("terrain-heightmap.bmp"), nullptr, -1, {}, {},
                                     irr::core::vector3df(40, 4.4F, 40) * scale, 0xFFFFFFFF, 5, irr::scene::ETPS_17, 4);
}

std::vector<irr::core::triangle3df> worldTriangles(irr::scene::ISceneNode& node) {
    irr::scene::ISceneManager& scene = *node.getSceneManager();
    node.updateAbsolutePosition();
    irr::scene::ITriangleSelector* selector =
        node.getType() == irr::scene::ESNT_TERRAIN
            ? scene.createTerrainTriangleSelector(static_cast<irr::scene::ITerrainSceneNode*>(&node))
            : scene.createTriangleSelector(static_cast<irr::scene::IMeshSceneNode&>(node).getMesh(), &node);
    std::vector<irr::core::triangle3df> triangles(static_cast<std::size_t>(selector->getTriangleCount()));
    irr::s32 count = 0;
    selector->getTriangles(triangles.data(), selector->getTriangleCount(), count);
    selector->drop();
    triangles.resize(static_cast<std::size_t>(count));
    return triangles;
}

irr::scene::IMeshSceneNode* addEnclosure(irr::scene::ISceneManager& scene, const irr::core::aabbox3df& box) {
    irr::scene::IMeshSceneNode* cube =
        scene.addCubeSceneNode(1, nullptr, -1, box.getCenter(), {}, box.getExtent() * 1.02F);
    cube->setVisible(false);
    return cube;
}

} // namespace irranim::test
