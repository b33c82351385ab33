#pragma once

#include "support/zoo.h"

#include <filesystem>
#include <map>

namespace irranim::test {

/// How a scene goes on: for "node at seconds", its place, its Z and Y axes and its clip's frame.
using Future = std::map<std::string, std::array<vector3df, 4>>;

/// Runs the scene on for three seconds, looking at every named node now and then.
inline Future watchFuture(Stage& stage) {
    Future future;
    const double start = stage.seconds();
    for (const int milliseconds : {0, 100, 500, 1000, 2000, 3000}) {
        stage.runTo(start + milliseconds / 1000.0);
        for (ISceneNode* node : nodesUnder(stage.scene->getRootSceneNode())) {
            const bool isCamera = node->getType() == irr::scene::ESNT_CAMERA;
            const float frame = node->getType() == irr::scene::ESNT_ANIMATED_MESH
                                    ? static_cast<irr::scene::IAnimatedMeshSceneNode*>(node)->getFrameNr()
                                    : 0;
            if (node->getParent() && *node->getName() != 0) {
                future[std::string(node->getName()) + '@' + std::to_string(milliseconds)] = {
                    placeOf(node), isCamera ? viewOf(static_cast<ICameraSceneNode*>(node)) : axisOf(node),
                    axisOf(node, {0, 1, 0}), vector3df(frame, 0, 0)};
            }
        }
    }
    return future;
}

/// While it lives, the working folder is media/, where the saved scenes' meshes are.
class InMediaFolder {
public:
    InMediaFolder() { std::filesystem::current_path(IRRANIM_SOURCE_DIR "/media"); }
    InMediaFolder(const InMediaFolder&) = delete;
    InMediaFolder& operator=(const InMediaFolder&) = delete;
    ~InMediaFolder() { std::filesystem::current_path(before_); }

private:
    std::filesystem::path before_ = std::filesystem::current_path();
};

} // namespace irranim::test
