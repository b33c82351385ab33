#pragma once

#include "kit.h"

#include <memory>

namespace demo {

#ifdef IRRANIM_DEMO_NAVIGATION
inline constexpr bool hasNavigation = true;
#else
inline constexpr bool hasNavigation = false;
#endif

struct Label {
    std::string text;
    vector3df position;
};

/// What a scene does beyond its animators. It finds its nodes by name, so it works on a reloaded scene too.
class Controls {
public:
    explicit Controls(const Kit& sceneKit) : kit(sceneKit) {}
    virtual ~Controls() = default;

    /// Before each frame, with the seconds of scene time since the last.
    virtual void update(float /*seconds*/) {}
    virtual void onKey(irr::EKEY_CODE /*key*/) {}
    virtual void onMouse(const irr::SEvent::SMouseInput& /*mouse*/) {}
    /// After the scene, in every frame that is drawn.
    virtual void draw() const {}
    virtual void drawLines() const { irranim::drawDebug(&kit.scene); }
    [[nodiscard]] virtual std::string status() const { return ""; }
    [[nodiscard]] virtual std::vector<Label> labels() const { return {}; }
    /// The box that is being dragged, in the window's pixels.
    [[nodiscard]] virtual std::optional<irr::core::recti> dragBox() const { return {}; }

protected:
    const Kit& kit;
};

template <class SceneControls> std::unique_ptr<Controls> makeControls(const Kit& kit) {
    return std::make_unique<SceneControls>(kit);
}

struct Scene {
    std::string name;
    std::string summary;
    std::string keys;
    /// Throws std::runtime_error for a level that cannot be used.
    std::function<void(const Kit&)> build;
    std::function<std::unique_ptr<Controls>(const Kit&)> control = makeControls<Controls>;
};

Scene playgroundScene();
Scene robotScene();
Scene turretsScene();
Scene houseScene();
Scene terrainScene();
Scene planesScene();
Scene compareScene();
Scene swarmScene();
Scene poolScene();
/// Only with navigation.
Scene townScene();
/// The user's own level.
Scene levelScene(const std::filesystem::path& file);

inline std::vector<Scene> allScenes() {
    std::vector<Scene> scenes{playgroundScene(), robotScene(),   turretsScene(), houseScene(), terrainScene(),
                              planesScene(),     compareScene(), swarmScene(),   poolScene()};
    if constexpr (hasNavigation) {
        scenes.push_back(townScene());
    }
    return scenes;
}

inline bool loadSceneFile(const Kit& kit, const std::filesystem::path& file) {
    return irranim::loadScene(&kit.scene, file.string().c_str());
}

} // namespace demo
