#include "files/scene_file_reader.h"

#include "files/load_context.h"
#include "files/scene_xml.h"

#include <irranim/scene_file.h>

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

/// It reads the text in place.
Grabbed<irr::io::IReadFile> asFile(irr::io::IFileSystem& files, std::wstring& text, const irr::io::path& name) {
    return Grabbed<irr::io::IReadFile>(
        files.createMemoryReadFile(text.data(), static_cast<irr::s32>(text.size() * sizeof(wchar_t)), name));
}

/// The engine hands the parent the attributes of the file's root. It would read those that the file lacks as 0, and
/// so hide the parent and shrink it to nothing; here the parent's own follow the file's, and stand in for them.
void giveToParent(ISceneManager& scene, std::wstring& attributesXml, ISceneNode& parent) {
    irr::io::IFileSystem& files = *scene.getFileSystem();
    const auto attributesOf = [&](const ISceneNode* node) {
        Grabbed<irr::io::IAttributes> attributes(files.createEmptyAttributes(scene.getVideoDriver()));
        if (node) {
            node->serializeAttributes(attributes.get());
        }
        return attributes;
    };
    const auto given = attributesOf(nullptr);
    const Grabbed<irr::io::IXMLReader> reader(files.createXMLReader(asFile(files, attributesXml, "").get()));
    reader->read();
    given->read(reader.get());

    // Some nodes rebuild their meshes on reading attributes, which a saved scene's name, light and fog must not cause.
    const auto parents = attributesOf(&parent);
    const auto scenes = attributesOf(scene.getRootSceneNode());
    for (irr::s32 i = 0; i < static_cast<irr::s32>(given->getAttributeCount()); ++i) {
        const irr::core::stringc name = given->getAttributeName(i);
        if (name == "Name") {
            parent.setName(given->getAttributeAsString(i));
        } else if (name == "Id") {
            parent.setID(given->getAttributeAsInt(i));
        } else if (parents->existsAttribute(name.c_str()) || !scenes->existsAttribute(name.c_str())) {
            parent.serializeAttributes(given.get());
            parent.deserializeAttributes(given.get());
            return;
        }
    }
}

bool loadWith(irr::scene::ISceneLoader& loader, ISceneManager& scene, irr::io::IReadFile& file,
              irr::scene::ISceneUserDataSerializer* userData, ISceneNode* parent) {
    LoadContext load(&scene);
    NodeRecorder recorder(load, parent ? parent : scene.getRootSceneNode(), userData);
    const bool loaded = loader.loadScene(&file, &recorder, parent);
    load.finish();
    return loaded;
}

template <class File>
bool loadChecked(ISceneManager* scene, const File& file, irr::scene::ISceneUserDataSerializer* userData,
                 ISceneNode* parent) {
    Host* host = Host::of(scene);
    if (!host) {
        report(scene ? "loadScene: call install() for this scene manager first" : "loadScene: the scene is null");
        return false;
    }
    host->refusedFile = false;
    return scene->loadScene(file, userData, parent) && !host->refusedFile;
}

} // namespace

bool SceneFileReader::loadScene(irr::io::IReadFile* file, irr::scene::ISceneUserDataSerializer* userData,
                                ISceneNode* parent) {
    const long start = file->getPos();
    bool loaded = false;
    for (irr::u32 i = earlierLoaders_; i-- > 0 && !loaded;) {
        irr::scene::ISceneLoader& loader = *host_->scene().getSceneLoader(i);
        file->seek(start);
        if (loader.isALoadableFileFormat(file)) {
            file->seek(start);
            const bool isEngines = i == 0;
            loaded = isEngines ? loadXml(loader, *file, userData, parent)
                               : loadWith(loader, host_->scene(), *file, userData, parent);
        }
    }
    host_->refusedFile = !loaded;
    // On false the engine would go on to its own loader, which accepts anything and may crash on it.
    return true;
}

bool SceneFileReader::loadXml(irr::scene::ISceneLoader& loader, irr::io::IReadFile& file,
                              irr::scene::ISceneUserDataSerializer* userData, ISceneNode* parent) const {
    ISceneManager& scene = host_->scene();
    SceneXml xml = prepareSceneXml(scene, file, parent != nullptr);
    if (!xml.damage.empty()) {
        report(std::string("cannot load \"") + irr::core::stringc(file.getFileName()).c_str() + "\": " + xml.damage);
        return false;
    }
    for (const std::string& complaint : xml.complaints) {
        report(complaint);
    }
    if (!xml.attributesForParent.empty()) {
        giveToParent(scene, xml.attributesForParent, *parent);
    }
    return loadWith(loader, scene, *asFile(*scene.getFileSystem(), xml.scene, file.getFileName()), userData, parent);
}

} // namespace irranim::detail

bool irranim::loadScene(irr::scene::ISceneManager* scene, irr::io::IReadFile* file,
                        irr::scene::ISceneUserDataSerializer* userData, irr::scene::ISceneNode* parent) {
    return detail::loadChecked(scene, file, userData, parent);
}

bool irranim::loadScene(irr::scene::ISceneManager* scene, const irr::io::path& file,
                        irr::scene::ISceneUserDataSerializer* userData, irr::scene::ISceneNode* parent) {
    return detail::loadChecked(scene, file, userData, parent);
}
