#include "settings_panel.h"
#include "support/stage.h"

namespace irranim::test {
namespace {

class DemoPanel : public OnStage {
protected:
    DemoPanel() {
        panel.layOut({0, 0, demo::SettingsPanel::width, 400});
        panel.update();
    }

    /// The control beside the label with this text.
    [[nodiscard]] irr::gui::IGUIElement* field(const wchar_t* name) const {
        std::vector<irr::gui::IGUIElement*> elements{gui->getRootGUIElement()};
        for (std::size_t i = 0; i < elements.size(); ++i) {
            if (std::wstring(elements[i]->getText()) == name) {
                return elements.at(i + 1);
            }
            for (irr::gui::IGUIElement* child : elements[i]->getChildren()) {
                elements.push_back(child);
            }
        }
        return nullptr;
    }
    void enter(irr::gui::IGUIElement* box, const wchar_t* text) {
        box->setText(text);
        irr::SEvent event{};
        event.EventType = irr::EET_GUI_EVENT;
        event.GUIEvent = {box, nullptr, irr::gui::EGET_EDITBOX_ENTER};
        EXPECT_TRUE(panel.onEvent(event));
        panel.update();
    }

    irr::gui::IGUIEnvironment* gui = device->getGUIEnvironment();
    WaypointAnimator* walker = attach(addNode(), WaypointSettings());
    demo::Kit kit{*device, ""};
    demo::SettingsPanel panel{kit};
};

TEST_F(DemoPanel, ARefusedValueKeepsTheFocusUntilItIsCorrected) {
    irr::gui::IGUIElement* speed = field(L"Speed");
    gui->setFocus(speed);
    enter(speed, L"-7");
    EXPECT_EQ(gui->getFocus(), speed);
    EXPECT_STREQ(speed->getText(), L"-7");
    EXPECT_EQ(walker->getSettings().speed, 1.4F);
    enter(speed, L"7");
    EXPECT_EQ(gui->getFocus(), nullptr);
    EXPECT_EQ(walker->getSettings().speed, 7);
}

TEST_F(DemoPanel, ARefusedValueGoesWhenItsFieldIsLeft) {
    irr::gui::IGUIElement* speed = field(L"Speed");
    gui->setFocus(speed);
    enter(speed, L"fast");
    gui->setFocus(nullptr);
    panel.update();
    EXPECT_STREQ(speed->getText(), L"1.4");
}

TEST_F(DemoPanel, EveryFieldFollowsItsSettingUnlessItIsBeingEdited) {
    gui->setFocus(field(L"Speed"));
    field(L"Speed")->setText(L"2.");
    WaypointSettings settings = walker->getSettings();
    settings.speed = 3;
    settings.faceTravel = false;
    settings.repeat = Repeat::PingPong;
    walker->setSettings(settings);
    walker->goTo({4, 0, 5});
    panel.update();
    EXPECT_STREQ(field(L"Speed")->getText(), L"2.");
    EXPECT_STREQ(field(L"Waypoints")->getText(), L"4, 0, 5");
    EXPECT_FALSE(static_cast<irr::gui::IGUICheckBox*>(field(L"FaceTravel"))->isChecked());

    settings.waypoints = {{1, 0, 0}, {2, 0, 0}};
    walker->setSettings(settings);
    panel.update();
    const auto* repeat = static_cast<irr::gui::IGUIComboBox*>(field(L"Repeat"));
    EXPECT_STREQ(repeat->getItem(static_cast<irr::u32>(repeat->getSelected())), L"PingPong");
}

} // namespace
} // namespace irranim::test
