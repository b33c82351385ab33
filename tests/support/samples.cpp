#include "support/samples.h"

#include <algorithm>
#include <array>
#include <cstring>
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

irr::scene::IMeshSceneNode* addArena(irr::scene::ISceneManager& scene, const std::string& name, float scale) {
    namespace quake3 = irr::scene::quake3;
    if (!scene.getFileSystem()->addFileArchive("/usr/share/games/openarena/baseoa/pak1-maps.pk3")) {
        return nullptr;
    }
    // The textures are in another package. The loader takes its options as a file of this name.
    quake3::Q3LevelLoadParameter options;
    options.cleanUnResolvedMeshes = 0;
    irr::io::IReadFile* file =
        scene.getFileSystem()->createMemoryReadFile(&options, sizeof options, "levelparameter.cfg");
    scene.getMesh(file);
    file->drop();
    irr::scene::IAnimatedMesh* map = scene.getMesh((name + ".bsp").c_str());
    auto* faces = new irr::scene::SMesh;
    for (const int part : {quake3::E_Q3_MESH_GEOMETRY, quake3::E_Q3_MESH_ITEMS, quake3::E_Q3_MESH_UNRESOLVED}) {
        for (irr::u32 i = 0; i < map->getMesh(part)->getMeshBufferCount(); ++i) {
            faces->addMeshBuffer(map->getMesh(part)->getMeshBuffer(i));
        }
    }
    irr::scene::IMeshSceneNode* node = scene.addMeshSceneNode(faces, nullptr, -1, {}, {}, irr::core::vector3df(scale));
    faces->drop();
    return node;
}

std::vector<std::string> otherPeoplesModels() {
    std::vector<std::string> files;
    for (const char* folder : {IRRANIM_SAMPLES_DIR, "/usr/share/assimp/models", "/usr/share/games/minetest"}) {
        std::error_code missing;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, missing)) {
            const irr::io::path file = entry.path().string().c_str();
            if (irr::core::hasFileExtension(file, "b3d", "x", "ms3d") ||
                irr::core::hasFileExtension(file, "md2", "md3")) {
                files.emplace_back(file.c_str());
            }
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

irr::scene::IAnimatedMesh* makeMd3(irr::scene::ISceneManager& scene) {
    using namespace irr::scene;
    constexpr std::size_t frames = 10;
    struct File {
        SMD3Header header;
        SMD3MeshHeader mesh;
        std::array<irr::s32, 12> indices;
        std::array<float, 8> textureCoordinates;
        std::array<std::array<irr::s16, 16>, frames> vertices; ///< X, Z and Y in 64ths, and a normal.
    };
    File file{{}, {}, {0, 1, 2, 0, 1, 3, 1, 2, 3, 2, 0, 3}, {}, {}};
    for (std::size_t i = 0; i < frames; ++i) {
        const auto top = static_cast<irr::s16>(64 * (30 + i));
        file.vertices[i] = {-320, -320, -512, 0, 320, -320, -512, 0, 0, 320, -512, 0, 0, 0, top, 0};
    }
    std::memcpy(file.header.headerID, "IDP3", 4);
    file.header.numFrames = file.mesh.numFrames = frames;
    file.header.numMeshes = 1;
    file.header.tagStart = file.header.tagEnd = offsetof(File, mesh);
    file.mesh.numVertices = file.mesh.numTriangles = 4;
    file.mesh.offset_triangles = offsetof(File, indices) - offsetof(File, mesh);
    file.mesh.offset_st = offsetof(File, textureCoordinates) - offsetof(File, mesh);
    file.mesh.vertexStart = offsetof(File, vertices) - offsetof(File, mesh);
    irr::io::IReadFile* reader = scene.getFileSystem()->createMemoryReadFile(&file, sizeof file, "tetrahedron.md3");
    IAnimatedMesh* mesh = scene.getMesh(reader);
    reader->drop();
    return mesh;
}

std::vector<irr::core::vector3df> drawnCorners(irr::scene::IAnimatedMeshSceneNode& node) {
    node.updateAbsolutePosition();
    node.render(); // Leaves the mesh as it was drawn.
    const irr::scene::IAnimatedMesh& mesh = *node.getMesh();
    std::vector<irr::core::vector3df> corners;
    for (irr::u32 i = 0; i < mesh.getMeshBufferCount(); ++i) {
        const irr::scene::IMeshBuffer& buffer = *mesh.getMeshBuffer(i);
        irr::core::matrix4 toWorld = node.getAbsoluteTransformation();
        if (mesh.getMeshType() == irr::scene::EAMT_SKINNED) {
            toWorld *= static_cast<const irr::scene::SSkinMeshBuffer&>(buffer).Transformation;
        }
        for (irr::u32 k = 0; k < buffer.getIndexCount(); ++k) {
            toWorld.transformVect(corners.emplace_back(), buffer.getPosition(buffer.getIndices()[k]));
        }
    }
    return corners;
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
