#pragma once

#include <irrlicht.h>

#include <string>
#include <vector>

namespace irranim::detail {

/// A scene file, checked and written again so that the engine's loader will not misread it.
struct SceneXml {
    /// Why it must not be loaded; empty if it may be.
    std::string damage;
    /// Mistakes that leave the rest fit to load.
    std::vector<std::string> complaints;
    /// Each with a byte order mark, for the engine's reader. Under a parent, the scene's own attributes are apart.
    std::wstring scene, attributesForParent;
};

SceneXml prepareSceneXml(irr::scene::ISceneManager& scene, irr::io::IReadFile& file, bool underParent);

} // namespace irranim::detail
