#pragma once

#include "scene.h"

#include <array>

namespace demo {

/// The toolbar and the text over a scene.
class Hud {
public:
    enum Command {
        ChooseScene = 1000,
        Restart,
        Pause,
        Step,
        ChooseSpeed,
        ChooseFrameCap,
        ToggleLines,
        TogglePanel,
        Save,
        Reload
    };

    static constexpr irr::u32 backdrop = 0xFF1C222C;

    /// `frameCap` is 0 for none.
    Hud(const Kit& kit, const std::vector<Scene>& scenes, double frameCap);

    /// Fits itself to the window, and returns the area that it leaves free.
    irr::core::recti update(const Scene& scene, const std::string& status);
    /// With the rest of the GUI. The viewport must be the scene's, and is the whole window afterwards.
    void draw(const Controls& controls) const;

    [[nodiscard]] std::size_t scene() const { return static_cast<std::size_t>(scenes_->getSelected()); }
    void showScene(std::size_t index) { scenes_->setSelected(static_cast<int>(index)); }
    [[nodiscard]] double speed() const { return speeds[static_cast<std::size_t>(speed_->getSelected())]; }
    [[nodiscard]] double frameCap() const { return frameCaps_[static_cast<std::size_t>(frameCap_->getSelected())]; }
    /// For the buttons that stay down.
    [[nodiscard]] bool isOn(Command command) const { return button(command).isPressed(); }
    void setOn(Command command, bool on) { button(command).setPressed(on); }

private:
    static constexpr std::array<double, 4> speeds{1, 0.5, 0.25, 0.1};

    [[nodiscard]] irr::gui::IGUIButton& button(Command command) const;
    void drawLabel(const irr::core::stringw& text, const irr::core::position2di& place) const;

    const Kit& kit_;
    irr::gui::IGUIEnvironment& gui_;
    irr::gui::IGUIElement* toolbar_;
    irr::gui::IGUIComboBox* scenes_;
    irr::gui::IGUIComboBox* speed_;
    irr::gui::IGUIComboBox* frameCap_;
    irr::gui::IGUIStaticText* text_;
    std::vector<double> frameCaps_{0, 5, 10, 20, 30, 60, 144};
};

} // namespace demo
