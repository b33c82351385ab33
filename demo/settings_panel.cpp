#include "settings_panel.h"

namespace demo {
namespace {

using irr::core::recti;
using irr::core::stringw;
using Kind = irranim::SettingInfo::Kind;

constexpr int rowHeight = 26;
constexpr int margin = 8;
constexpr int messageHeight = 76;
constexpr const wchar_t* hint = L"Type a value and press Enter.";

} // namespace

SettingsPanel::SettingsPanel(const Kit& kit)
    : kit_(kit), gui_(*kit.device.getGUIEnvironment()), panel_(gui_.addTab({})),
      choice_(gui_.addComboBox({margin, margin, width - margin, margin + rowHeight}, panel_)),
      window_(gui_.addTab({}, panel_)), rows_(gui_.addTab({}, window_)),
      scroll_(gui_.addScrollBar(false, {0, 0, 14, 100}, panel_)),
      message_(gui_.addStaticText(hint, {}, false, true, panel_)) {
    choice_->setMaxSelectionRows(20);
    scroll_->setSmallStep(rowHeight);
}

void SettingsPanel::layOut(const recti& area) {
    const int top = 2 * margin + rowHeight;
    const int bottom = std::max(area.getHeight() - messageHeight, top + rowHeight);
    panel_->setRelativePosition(area);
    window_->setRelativePosition({margin, top, width - margin - 18, bottom});
    scroll_->setRelativePosition({width - margin - 14, top, width - margin, bottom});
    message_->setRelativePosition({margin, bottom + 4, width - margin, area.getHeight()});
    scrollTo(scroll_->getPos());
}

void SettingsPanel::scrollTo(int position) {
    const int height = rowHeight * static_cast<int>(settings_.size());
    scroll_->setMax(std::max(height - window_->getRelativePosition().getHeight(), 0));
    scroll_->setPos(position);
    rows_->setRelativePosition({0, -scroll_->getPos(), width, height - scroll_->getPos()});
}

irranim::Animator* SettingsPanel::selected() const {
    const auto index = static_cast<std::size_t>(choice_->getSelected());
    return index < animators_.size() ? animators_[index] : nullptr;
}

void SettingsPanel::update() {
    // Of a crowd with one name, the first stands for all.
    std::vector<irranim::Animator*> animators;
    std::vector<std::string> names;
    for (ISceneNode* node : nodesUnder(kit_.scene.getRootSceneNode())) {
        for (irranim::Animator* animator : irranim::findAll(node)) {
            const std::string name =
                std::string(node->getName()) + ": " + (animator->getTypeName() + std::string_view("irranim").size());
            if (std::find(names.begin(), names.end(), name) == names.end()) {
                animators.push_back(animator);
                names.push_back(name);
            }
        }
    }
    bool sameNames = names.size() == choice_->getItemCount();
    for (irr::u32 i = 0; sameNames && i < names.size(); ++i) {
        sameNames = stringw(names[i].c_str()) == choice_->getItem(i);
    }
    const irranim::Animator* before = selected();
    animators_ = animators;
    if (!sameNames) {
        choice_->clear();
        for (const std::string& name : names) {
            choice_->addItem(stringw(name.c_str()).c_str());
        }
        const auto kept = std::find(animators.begin(), animators.end(), before);
        choice_->setSelected(kept == animators.end() ? 0 : static_cast<int>(kept - animators.begin()));
    }
    if (selected() != before) {
        showSettings();
    } else {
        showValues();
    }
}

void SettingsPanel::showSettings() {
    if (rows_->isMyChild(gui_.getFocus())) {
        gui_.setFocus(nullptr);
    }
    while (!rows_->getChildren().empty()) {
        (*rows_->getChildren().begin())->remove();
    }
    settings_ = selected() ? selected()->listSettings() : std::vector<irranim::SettingInfo>();
    for (int row = 0; row < static_cast<int>(settings_.size()); ++row) {
        const irranim::SettingInfo& setting = settings_[static_cast<std::size_t>(row)];
        const recti place(136, row * rowHeight + 1, width - 2 * margin - 18, (row + 1) * rowHeight - 1);
        gui_.addStaticText(stringw(setting.name.c_str()).c_str(), {0, row * rowHeight + 4, 134, (row + 1) * rowHeight},
                           false, false, rows_)
            ->setToolTipText(stringw(setting.allowed.c_str()).c_str());
        if (setting.kind == Kind::Switch) {
            gui_.addCheckBox(false, place, rows_, row);
        } else if (setting.kind == Kind::Choice) {
            irr::gui::IGUIComboBox* box = gui_.addComboBox(place, rows_, row);
            for (const std::string& choice : setting.choices) {
                box->addItem(stringw(choice.c_str()).c_str());
            }
        } else {
            gui_.addEditBox(L"", place, true, rows_, row)->setEnabled(setting.kind != Kind::Reference);
        }
    }
    message_->setText(hint);
    message_->enableOverrideColor(false);
    scrollTo(0);
    showValues();
}

void SettingsPanel::showValues() {
    const auto current = selected() ? selected()->listSettings() : std::vector<irranim::SettingInfo>();
    for (std::size_t row = 0; row < current.size(); ++row) {
        const irranim::SettingInfo& setting = current[row];
        irr::gui::IGUIElement* editor = rows_->getElementFromId(static_cast<int>(row));
        if (!editor || editor == gui_.getFocus() || editor->isMyChild(gui_.getFocus())) {
            continue;
        }
        if (setting.kind == Kind::Switch) {
            static_cast<irr::gui::IGUICheckBox*>(editor)->setChecked(setting.value == "true");
        } else if (setting.kind == Kind::Choice) {
            const auto chosen = std::find(setting.choices.begin(), setting.choices.end(), setting.value);
            static_cast<irr::gui::IGUIComboBox*>(editor)->setSelected(
                static_cast<int>(chosen - setting.choices.begin()));
        } else if (const stringw value = setting.value.c_str(); value != editor->getText()) {
            editor->setText(value.c_str());
        }
    }
}

void SettingsPanel::apply(irr::gui::IGUIElement& editor) {
    const irranim::SettingInfo& setting = settings_[static_cast<std::size_t>(editor.getID())];
    std::string value = irr::core::stringc(editor.getText()).c_str();
    if (setting.kind == Kind::Switch) {
        value = static_cast<irr::gui::IGUICheckBox&>(editor).isChecked() ? "true" : "false";
    } else if (setting.kind == Kind::Choice) {
        value = setting.choices[static_cast<std::size_t>(static_cast<irr::gui::IGUIComboBox&>(editor).getSelected())];
    }
    std::string error;
    const bool accepted = selected()->setSetting(setting.name, value, &error);
    message_->setText(
        stringw((accepted ? setting.name + " is now " + value + ' ' + setting.unit : error).c_str()).c_str());
    message_->setOverrideColor(accepted ? 0xFF96E6A0 : 0xFFFF9688);
    if (accepted && editor.getType() == irr::gui::EGUIET_EDIT_BOX) { // A refused text stays, to be corrected.
        gui_.removeFocus(&editor);
    }
}

bool SettingsPanel::onEvent(const irr::SEvent& event) {
    using namespace irr::gui;
    if (event.EventType == irr::EET_MOUSE_INPUT_EVENT && event.MouseInput.Event == irr::EMIE_MOUSE_WHEEL &&
        isVisible() && window_->isPointInside({event.MouseInput.X, event.MouseInput.Y})) {
        scrollTo(scroll_->getPos() - static_cast<int>(event.MouseInput.Wheel * 2 * rowHeight));
        return true;
    }
    if (event.EventType != irr::EET_GUI_EVENT) {
        return false;
    }
    IGUIElement* caller = event.GUIEvent.Caller;
    const EGUI_EVENT_TYPE type = event.GUIEvent.EventType;
    if (caller == scroll_ && type == EGET_SCROLL_BAR_CHANGED) {
        scrollTo(scroll_->getPos());
    } else if (caller == choice_ && type == EGET_COMBO_BOX_CHANGED) {
        showSettings();
    } else if (caller->getParent() == rows_ &&
               (type == EGET_EDITBOX_ENTER || type == EGET_CHECKBOX_CHANGED || type == EGET_COMBO_BOX_CHANGED)) {
        apply(*caller);
    } else {
        return false;
    }
    return true;
}

} // namespace demo
