#pragma once

#include <irrlicht.h>

#include <string>
#include <vector>

/// Irrlicht's sample media, which CMake unpacks from Debian's libirrlicht-doc if that is installed.
namespace irranim::test {

inline constexpr const char* noSamples = "Irrlicht's sample media is missing: install libirrlicht-doc";

bool haveSamples();
irr::scene::IAnimatedMeshSceneNode* addSampleModel(irr::scene::ISceneManager& scene, const char* file);
/// The Quake 3 map, at 32 units to the metre times `scale`.
irr::scene::IMeshSceneNode* addCastle(irr::scene::ISceneManager& scene, float scale = 1);
irr::scene::ITerrainSceneNode* addSampleTerrain(irr::scene::ISceneManager& scene, float scale = 1);

inline constexpr const char* noArenas = "install openarena-081-maps";
/// All the faces of one of OpenArena's maps, sky and water too, at 32 units to the metre times `scale`. Null if that
/// is not installed.
irr::scene::IMeshSceneNode* addArena(irr::scene::ISceneManager& scene, const std::string& name, float scale = 1);

inline constexpr const char* noModels = "install libirrlicht-doc, assimp-testmodels or minetest-data";
/// The .b3d, .x, .ms3d, .md2 and .md3 files of the samples, and of Debian's assimp-testmodels and minetest-data.
std::vector<std::string> otherPeoplesModels();
/// A tetrahedron that stands on y = -8 and is 38 tall and 10 wide in its first frame, and 1 taller in each of the
/// next nine. None of those packages has an MD3.
irr::scene::IAnimatedMesh* makeMd3(irr::scene::ISceneManager& scene);
/// The corners of the triangles that the engine draws for an animated mesh node, in world space.
std::vector<irr::core::vector3df> drawnCorners(irr::scene::IAnimatedMeshSceneNode& node);

/// In world space, read through the engine's own selectors.
std::vector<irr::core::triangle3df> worldTriangles(irr::scene::ISceneNode& node);
/// A hidden cube node just outside a box, to close a level in.
irr::scene::IMeshSceneNode* addEnclosure(irr::scene::ISceneManager& scene, const irr::core::aabbox3df& box);

} // namespace irranim::test
