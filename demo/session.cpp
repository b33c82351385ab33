#include "session.h"

#ifdef IRRANIM_DEMO_NAVIGATION
#include <irranim/navigation.h>
#endif

#include <chrono>
#include <cmath>

namespace demo {
namespace {

/// Animated meshes take a time of 0 to mean that they have not started.
constexpr irr::u32 firstTimeMs = 1000;

/// The name of the scene's root in a file: the scene, and the camera that was active.
std::string rootNameIn(const Kit& kit, const std::filesystem::path& file) {
    irr::io::IXMLReader* reader = kit.device.getFileSystem()->createXMLReader(file.string().c_str());
    irr::core::stringc name;
    while (reader && reader->read() && (name = reader->getAttributeValueSafe(L"value")).empty()) {
    }
    if (reader) {
        reader->drop();
    }
    return name.c_str();
}

} // namespace

Session::Session(const Kit& kit, Scene scene) : kit_(kit), scene_(std::move(scene)) {
    irr::ITimer& timer = *kit.device.getTimer();
    while (!timer.isStopped()) {
        timer.stop();
    }
    timer.setTime(firstTimeMs);
    clear();
#ifdef IRRANIM_DEMO_NAVIGATION
    irranim::installNavigation(&kit.device);
#endif
    scene_.build(kit);
    controls_ = scene_.control(kit);
    advance(0);
}

void Session::clear() {
    controls_.reset();
    kit_.scene.clear();
    kit_.scene.getMeshCache()->clearUnusedMeshes();
}

double Session::advance(double seconds) {
    irr::ITimer& timer = *kit_.device.getTimer();
    seconds_ += seconds;
    const irr::u32 timeMs = firstTimeMs + static_cast<irr::u32>(std::llround(seconds_ * 1000));
    const irr::u32 elapsedMs = timeMs - timer.getTime();
    timer.setTime(timeMs);
    controls_->update(static_cast<float>(elapsedMs) / 1000);

    // drawAll() would do this; it is done apart only to be timed.
    const auto start = std::chrono::steady_clock::now();
    kit_.scene.getRootSceneNode()->OnAnimate(timeMs);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool Session::save(const std::filesystem::path& file) const {
    kit_.scene.getRootSceneNode()->setName((scene_.name + ':' + kit_.scene.getActiveCamera()->getName()).c_str());
    return kit_.scene.saveScene(file.string().c_str());
}

bool Session::reload(const std::filesystem::path& file) {
    const std::string prefix = scene_.name + ':';
    const std::string rootName = std::filesystem::exists(file) ? rootNameIn(kit_, file) : "";
    if (rootName.rfind(prefix, 0) != 0) {
        return false;
    }
    clear();
    loadSceneFile(kit_, file);
    if (ISceneNode* camera = kit_.node(rootName.c_str() + prefix.size());
        camera && camera->getType() == irr::scene::ESNT_CAMERA) {
        kit_.scene.setActiveCamera(static_cast<ICameraSceneNode*>(camera));
    }
    controls_ = scene_.control(kit_);
    advance(0);
    return true;
}

} // namespace demo
