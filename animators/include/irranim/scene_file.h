#pragma once

#include <irrlicht.h>

namespace irranim {

/// Calls the scene's loadScene(), and returns false if the file is damaged. That call also gives the cause and leaves
/// the scene as it was, but the engine makes it return true for any file that opens. The scene needs install().
bool loadScene(irr::scene::ISceneManager* scene, irr::io::IReadFile* file,
               irr::scene::ISceneUserDataSerializer* userData = nullptr, irr::scene::ISceneNode* parent = nullptr);
bool loadScene(irr::scene::ISceneManager* scene, const irr::io::path& file,
               irr::scene::ISceneUserDataSerializer* userData = nullptr, irr::scene::ISceneNode* parent = nullptr);

} // namespace irranim
