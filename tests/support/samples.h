#pragma once

#include <irrlicht.h>

#include <vector>

/// Irrlicht's sample media, which CMake unpacks from Debian's libirrlicht-doc if that is installed.
namespace irranim::test {

inline constexpr const char* noSamples = "Irrlicht's sample media is missing: install libirrlicht-doc";

bool haveSamples();
irr::scene::IAnimatedMeshSceneNode* addSampleModel(irr::scene::ISceneManager& scene, const char* file);
/// The Quake 3 map, at 32 units to the metre times `scale`.
irr::scene::IMeshSceneNode* addCastle(irr::scene::ISceneManager& scene, float scale = 1);
irr::scene::ITerrainSceneNode* addSampleTerrain(irr::scene::ISceneManager& scene, float scale = 1);

/// In world space, read through the engine's own selectors.
std::vector<irr::core::triangle3df> worldTriangles(irr::scene::ISceneNode& node);
/// A hidden cube node just outside a box, to close a level in.
irr::scene::IMeshSceneNode* addEnclosure(irr::scene::ISceneManager& scene, const irr::core::aabbox3df& box);

} // namespace irranim::test
