#pragma once

#include "hud.h"
#include "options.h"
#include "session.h"
#include "settings_panel.h"

#include <set>

namespace demo {

/// The window: its loop, its clock and its commands.
class App final : private irr::IEventReceiver {
public:
    App(Kit kit, Options options, std::vector<Scene> scenes);
    App(const App&) = delete;
    App& operator=(const App&) = delete;
    ~App() override { kit_.device.setEventReceiver(nullptr); }

    void run(std::size_t firstScene);

private:
    bool OnEvent(const irr::SEvent& event) override;
    bool onKey(const irr::SEvent::SKeyInput& key);
    void perform(Hud::Command command);
    void applyPointerMode() const;
    void update(double seconds);
    irr::core::recti layOut();
    void draw();
    void saveFrame(const std::filesystem::path& file) const;
    void runSimulated(double seconds);
    void runLive();

    Kit kit_;
    Options options_;
    std::vector<Scene> scenes_;
    Hud hud_;
    SettingsPanel panel_;
    std::optional<Session> session_;
    std::vector<Hud::Command> commands_; ///< Done between frames, not inside the GUI's event handling.
    std::set<irr::EKEY_CODE> keysDown_;  ///< To tell presses from auto-repeat.
    std::string notice_;
    double animationSeconds_ = 0; ///< Smoothed.
    int framesSaved_ = 0;
    bool pointerFree_ = false;
    bool dropFocus_ = false;
};

} // namespace demo
