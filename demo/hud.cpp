#include "hud.h"

namespace demo {
namespace {

using irr::core::recti;
using irr::core::stringw;

const irr::video::SColor textColour(255, 236, 240, 245);

void applyTheme(const Kit& kit) {
    using namespace irr::gui;
    IGUIEnvironment& gui = *kit.device.getGUIEnvironment();
    IGUISkin* skin = gui.createSkin(EGST_WINDOWS_CLASSIC);
    gui.setSkin(skin);
    skin->drop();
    skin->setFont(gui.getFont(kit.path("font.xml")));
    const auto paint = [&](irr::video::SColor colour, std::initializer_list<EGUI_DEFAULT_COLOR> parts) {
        for (const EGUI_DEFAULT_COLOR part : parts) {
            skin->setColor(part, colour);
        }
    };
    paint({255, 56, 65, 82}, {EGDC_3D_FACE, EGDC_3D_LIGHT, EGDC_3D_SHADOW, EGDC_3D_DARK_SHADOW, EGDC_3D_HIGH_LIGHT,
                              EGDC_TOOLTIP_BACKGROUND});
    paint({255, 36, 42, 54}, {EGDC_WINDOW, EGDC_EDITABLE, EGDC_GRAY_EDITABLE, EGDC_FOCUSED_EDITABLE, EGDC_SCROLLBAR});
    paint(textColour, {EGDC_BUTTON_TEXT, EGDC_HIGH_LIGHT_TEXT, EGDC_WINDOW_SYMBOL, EGDC_TOOLTIP, EGDC_ICON});
    paint({255, 150, 160, 176}, {EGDC_GRAY_TEXT, EGDC_GRAY_WINDOW_SYMBOL});
    paint({255, 214, 116, 28}, {EGDC_HIGH_LIGHT});
}

} // namespace

Hud::Hud(const Kit& kit, const std::vector<Scene>& scenes, double frameCap)
    : kit_(kit), gui_(*kit.device.getGUIEnvironment()) {
    applyTheme(kit);
    const auto addBar = [&] {
        irr::gui::IGUIStaticText* bar = gui_.addStaticText(L"", {});
        bar->setBackgroundColor(backdrop);
        return bar;
    };
    text_ = gui_.addStaticText(L"", {}, false, true, addBar());
    toolbar_ = addBar();
    const auto addButton = [&](Command command, const wchar_t* title, bool staysDown = false) {
        const auto width = static_cast<int>(gui_.getSkin()->getFont()->getDimension(title).Width) + 20;
        gui_.addButton({0, 0, width, 26}, toolbar_, command, title)->setIsPushButton(staysDown);
    };
    scenes_ = gui_.addComboBox({0, 0, 130, 26}, toolbar_, ChooseScene);
    addButton(Restart, L"Restart (R)");
    addButton(Pause, L"Pause (P)", true);
    addButton(Step, L"Step (N)");
    speed_ = gui_.addComboBox({0, 0, 124, 26}, toolbar_, ChooseSpeed);
    frameCap_ = gui_.addComboBox({0, 0, 124, 26}, toolbar_, ChooseFrameCap);
    addButton(ToggleLines, L"Lines (L)", true);
    addButton(TogglePanel, L"Settings (F2)", true);
    addButton(Save, L"Save (F5)");
    addButton(Reload, L"Reload (F9)");

    for (const Scene& scene : scenes) {
        scenes_->addItem(stringw(scene.name.c_str()).c_str());
    }
    for (const double speed : speeds) {
        speed_->addItem(stringw(("Speed " + fixed(100 * speed, 0) + '%').c_str()).c_str());
    }
    if (std::find(frameCaps_.begin(), frameCaps_.end(), frameCap) == frameCaps_.end()) {
        frameCaps_.push_back(frameCap);
    }
    for (const double cap : frameCaps_) {
        const irr::u32 index =
            frameCap_->addItem(stringw((cap > 0 ? fixed(cap, 0) + " fps" : "No fps cap").c_str()).c_str());
        frameCap_->setSelected(cap == frameCap ? static_cast<int>(index) : frameCap_->getSelected());
    }
    scenes_->setMaxSelectionRows(10);
    frameCap_->setMaxSelectionRows(10);
}

irr::gui::IGUIButton& Hud::button(Command command) const {
    return *static_cast<irr::gui::IGUIButton*>(toolbar_->getElementFromId(command));
}

recti Hud::update(const Scene& scene, const std::string& status) {
    const irr::core::dimension2di screen(kit_.device.getVideoDriver()->getScreenSize());
    irr::core::position2di next(6, 6);
    for (int command = ChooseScene; command <= Reload; ++command) {
        irr::gui::IGUIElement& control = *toolbar_->getElementFromId(command);
        const int width = control.getRelativePosition().getWidth();
        next = next.X + width > screen.Width ? irr::core::position2di(6, next.Y + 32) : next;
        control.setRelativePosition(next);
        next.X += width + 6;
    }
    const int top = next.Y + 32;
    toolbar_->setRelativePosition({0, 0, screen.Width, top});

    text_->setText(
        stringw((scene.summary + '\n' + (scene.keys.empty() ? "" : scene.keys + '\n') + status).c_str()).c_str());
    text_->setRelativePosition({10, 6, screen.Width - 10, screen.Height});
    const int bottom = screen.Height - text_->getTextHeight() - 12;
    text_->getParent()->setRelativePosition({0, bottom, screen.Width, screen.Height});
    return {0, top, screen.Width, bottom};
}

void Hud::draw(const Controls& controls) const {
    const std::vector<Label> labels = controls.labels();
    irr::video::IVideoDriver& driver = *kit_.device.getVideoDriver();
    const recti view = driver.getViewPort();
    std::vector<irr::core::position2di> places;
    places.reserve(labels.size());
    for (const Label& label : labels) {
        places.push_back(
            view.UpperLeftCorner +
            kit_.scene.getSceneCollisionManager()->getScreenCoordinatesFrom3DPosition(label.position, nullptr, true));
    }
    driver.setViewPort({{0, 0}, driver.getScreenSize()});
    for (std::size_t i = 0; i < labels.size(); ++i) {
        drawLabel(labels[i].text.c_str(), places[i]);
    }
    if (auto box = controls.dragBox()) {
        box->clipAgainst(view);
        driver.draw2DRectangle(0x40F78C2C, *box);
        driver.draw2DRectangleOutline(*box, 0xFFF78C2C);
    }
    gui_.drawAll();
    // The flat theme has no other sign of a button that is down.
    for (const Command toggle : {Pause, ToggleLines, TogglePanel}) {
        recti underline = button(toggle).getAbsolutePosition();
        underline.UpperLeftCorner.Y = underline.LowerRightCorner.Y - 3;
        if (isOn(toggle)) {
            driver.draw2DRectangle(gui_.getSkin()->getColor(irr::gui::EGDC_HIGH_LIGHT), underline);
        }
    }
}

void Hud::drawLabel(const stringw& text, const irr::core::position2di& place) const {
    irr::gui::IGUIFont& font = *gui_.getSkin()->getFont();
    const irr::core::dimension2di size(font.getDimension(text.c_str()));
    const recti box(place.X - size.Width / 2 - 6, place.Y - 3, place.X + size.Width / 2 + 6, place.Y + size.Height + 3);
    kit_.device.getVideoDriver()->draw2DRectangle(backdrop, box);
    font.draw(text, box, textColour, true, true);
}

} // namespace demo
