#pragma once

#include <irrlicht.h>

namespace irranim {

/// Connects the library to a device: scene files, pointer capture and messages to its logger.
/// Call it once for each scene manager (null: the device's own). Repeating it is harmless.
void install(irr::IrrlichtDevice* device, irr::scene::ISceneManager* scene = nullptr);

} // namespace irranim
