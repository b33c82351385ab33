#pragma once

#include "kit.h"

namespace demo {

/// Edits any animator's settings while it runs, from what listSettings() says about them.
class SettingsPanel {
public:
    static constexpr int width = 310;

    explicit SettingsPanel(const Kit& kit);

    void layOut(const irr::core::recti& area);
    void setVisible(bool visible) { panel_->setVisible(visible); }
    [[nodiscard]] bool isVisible() const { return panel_->isVisible(); }

    /// When the scene is replaced.
    void forget() { animators_.clear(); }
    /// After anything that may have added or removed one: keeps the list of animators, and each field
    /// that is not being edited, up to date.
    void update();
    /// Returns whether the event was the panel's.
    bool onEvent(const irr::SEvent& event);

private:
    [[nodiscard]] irranim::Animator* selected() const;
    void showSettings();
    void showValues();
    void apply(irr::gui::IGUIElement& editor);
    void scrollTo(int position);

    const Kit& kit_;
    irr::gui::IGUIEnvironment& gui_;
    irr::gui::IGUIElement* panel_;
    irr::gui::IGUIComboBox* choice_;
    irr::gui::IGUIElement* window_;
    irr::gui::IGUIElement* rows_;
    irr::gui::IGUIScrollBar* scroll_;
    irr::gui::IGUIStaticText* message_;
    std::vector<irranim::Animator*> animators_; ///< As of the last update().
    std::vector<irranim::SettingInfo> settings_;
};

} // namespace demo
