#pragma once

#include <irrlicht.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// What the engine needs in order to read its own attributes rightly.
namespace irranim::detail {

/// The engine saves numbers with the locale's decimal mark, but reads only a point. This gives "1.500000, 2.000000"
/// for "1,500000, 2,000000", and nothing for a value that it did not save like that.
std::optional<std::string> withDecimalPoints(std::string_view value, bool isOneNumber);

/// What a new node has. The engine reads an attribute that is left out as 0, which hides a node or deafens a camera.
struct NodeDefault {
    const char* type;
    const char* name;
    std::string value;
    bool onlyForCameras = false;
};
std::vector<NodeDefault> nodeDefaults(const irr::video::IVideoDriver& driver);

/// Finds the meshes and textures of a scene file. The engine saves their paths relative to that file, but looks
/// for them only from the working folder.
class AssetFinder {
public:
    AssetFinder(irr::io::IFileSystem& files, const irr::io::path& sceneFile);

    /// A path that the engine can open; empty if there is none.
    const std::string& find(const std::string& path);

private:
    irr::io::IFileSystem& files_;
    std::string folder_;
    std::unordered_map<std::string, std::string> found_;
};

} // namespace irranim::detail
