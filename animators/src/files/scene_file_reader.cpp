#include "files/scene_file_reader.h"

#include "files/load_context.h"
#include "files/scene_xml.h"

namespace irranim::detail {
namespace {

/// Notes the nodes of a load, and passes everything on to the user's own serializer.
class NodeRecorder final : public irr::scene::ISceneUserDataSerializer {
public:
    NodeRecorder(LoadContext& load, const ISceneNode* top, ISceneUserDataSerializer* users)
        : load_(load), top_(top), users_(users) {}

    void OnCreateNode(ISceneNode* node) override {
        load_.noteNode(*node);
        if (node == top_) { // The last call, which users take to mean that all is loaded.
            load_.finish();
        }
        if (users_) {
            users_->OnCreateNode(node);
        }
    }
    void OnReadUserData(ISceneNode* node, irr::io::IAttributes* userData) override {
        if (users_) {
            users_->OnReadUserData(node, userData);
        }
    }
    irr::io::IAttributes* createUserData(ISceneNode* /*node*/) override { return nullptr; }

private:
    LoadContext& load_;
    const ISceneNode* top_;
    ISceneUserDataSerializer* users_;
};

} // namespace

bool SceneFileReader::loadScene(irr::io::IReadFile* file, irr::scene::ISceneUserDataSerializer* userData,
                                ISceneNode* parent) {
    ISceneManager& scene = host_->scene();
    ISceneNode* root = scene.getRootSceneNode();
    LoadContext load(&scene);
    NodeRecorder recorder(load, parent ? parent : root, userData);
    const long start = file->getPos();

    bool loaded = false;
    for (irr::u32 i = earlierLoaders_; i-- > 0 && !loaded;) {
        irr::scene::ISceneLoader* loader = scene.getSceneLoader(i);
        file->seek(start);
        if (loader->isALoadableFileFormat(file)) {
            const bool isEngines = i == 0;
            const auto prepared =
                isEngines ? prepareSceneXml(*scene.getFileSystem(), *file, parent && parent != root) : nullptr;
            file->seek(start);
            loaded = loader->loadScene(prepared ? prepared.get() : file, &recorder, parent);
        }
    }
    load.finish();
    return loaded;
}

} // namespace irranim::detail
