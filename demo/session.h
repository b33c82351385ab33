#pragma once

#include "scene.h"

namespace demo {

/// One scene being played, on a clock of its own. It needs no window.
class Session {
public:
    /// Replaces whatever the scene manager holds, and installs navigation if the build has it.
    Session(const Kit& kit, Scene scene);

    /// Lets this much scene time pass and animates the scene. Returns the seconds that the animation took.
    double advance(double seconds);

    [[nodiscard]] bool save(const std::filesystem::path& file) const;
    /// False, with nothing changed, if this scene has not been saved to that file.
    bool reload(const std::filesystem::path& file);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] Controls& controls() const { return *controls_; }

private:
    void clear();

    const Kit& kit_;
    Scene scene_;
    std::unique_ptr<Controls> controls_;
    double seconds_ = 0;
};

} // namespace demo
