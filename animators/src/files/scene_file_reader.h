#pragma once

#include "engine/host.h"

#include <memory>

namespace irranim::detail {

/// Stands in front of a scene's other loaders, so that a load has a beginning and an end, a damaged file
/// is refused, and the rest is read as it was typed.
class SceneFileReader final : public irr::scene::ISceneLoader {
public:
    /// Add it to the scene next.
    explicit SceneFileReader(std::shared_ptr<Host> host)
        : host_(std::move(host)), earlierLoaders_(host_->scene().getSceneLoaderCount()) {}

    [[nodiscard]] bool isALoadableFileExtension(const irr::io::path& /*filename*/) const override { return false; }
    bool isALoadableFileFormat(irr::io::IReadFile* /*file*/) const override { return true; }
    bool loadScene(irr::io::IReadFile* file, irr::scene::ISceneUserDataSerializer* userData,
                   irr::scene::ISceneNode* parent) override;

private:
    bool loadXml(irr::scene::ISceneLoader& loader, irr::io::IReadFile& file,
                 irr::scene::ISceneUserDataSerializer* userData, irr::scene::ISceneNode* parent) const;

    std::shared_ptr<Host> host_;
    irr::u32 earlierLoaders_;
};

} // namespace irranim::detail
