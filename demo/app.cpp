#include "app.h"

#include "shadows.h"

#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <thread>
#include <utility>

namespace demo {

App::App(Kit kit, Options options, std::vector<Scene> scenes)
    : kit_(std::move(kit)), options_(std::move(options)), scenes_(std::move(scenes)), hud_(kit_, scenes_, options_.fps),
      panel_(kit_) {
    irranim::install(&kit_.device);
    kit_.loadTextures();
    irr::core::array<irr::SJoystickInfo> gamepads;
    kit_.device.activateJoysticks(gamepads);
    kit_.device.setEventReceiver(this);
    kit_.device.getLogger()->setLogLevel(irr::ELL_WARNING);
    kit_.device.setWindowCaption(L"irranim demo");
    kit_.device.setResizable(true);
    hud_.setOn(Hud::ToggleLines, options_.lines);
    hud_.setOn(Hud::TogglePanel, true);
}

void App::run(std::size_t firstScene) {
    hud_.showScene(firstScene);
    perform(Hud::Restart);
    if (options_.frames) {
        std::filesystem::create_directories(*options_.frames);
    }
    options_.seconds ? runSimulated(*options_.seconds) : runLive();
    if (options_.screenshot) {
        saveFrame(*options_.screenshot);
    }
}

void App::runSimulated(double seconds) {
    const double step = 1 / options_.fps;
    for (double left = seconds; kit_.device.run(); left -= step) {
        update(std::min(left, step));
        const bool last = left <= step + 1e-9;
        if (last || !options_.screenshot || options_.frames) {
            draw();
        }
        if (last) {
            return;
        }
    }
}

void App::runLive() {
    using Clock = std::chrono::steady_clock;
    for (auto last = Clock::now(); kit_.device.run();) {
        const auto now = Clock::now();
        update(std::min(std::chrono::duration<double>(now - std::exchange(last, now)).count(), 1.0));
        draw();
        const double cap = hud_.frameCap() > 0 ? hud_.frameCap() : 1000;
        std::this_thread::sleep_until(now + std::chrono::duration<double>(1 / cap));
    }
}

void App::update(double seconds) {
    for (const Hud::Command command : std::exchange(commands_, {})) {
        perform(command);
    }
    if (std::exchange(dropFocus_, false)) { // A focused control would swallow Space and the arrows.
        kit_.device.getGUIEnvironment()->setFocus(nullptr);
    }
    applyPointerMode();
    const double took = session_->advance(hud_.isOn(Hud::Pause) ? 0 : seconds * hud_.speed());
    animationSeconds_ = animationSeconds_ == 0 ? took : 0.9 * animationSeconds_ + 0.1 * took;
}

/// Returns the part of the window that is left for the scene.
irr::core::recti App::layOut() {
    const std::string sceneStatus = session_->controls().status();
    irr::core::recti view =
        hud_.update(session_->scene(), (sceneStatus.empty() ? "" : sceneStatus + "    |    ") + "Animation " +
                                           fixed(animationSeconds_ * 1000, 3) +
                                           " ms    |    Tab: free the pointer    Esc: quit    " + notice_);
    panel_.setVisible(hud_.isOn(Hud::TogglePanel) && view.getWidth() > 2 * SettingsPanel::width);
    irr::core::recti beside = view;
    beside.UpperLeftCorner.X = view.LowerRightCorner.X - SettingsPanel::width;
    panel_.layOut(beside);
    panel_.update();
    view.LowerRightCorner.X -= panel_.isVisible() ? SettingsPanel::width : 0;
    return view;
}

void App::draw() {
    irr::video::IVideoDriver& driver = *kit_.device.getVideoDriver();
    const irr::core::recti window({0, 0}, driver.getScreenSize());
    irr::core::recti view = layOut();
    view = options_.bare || view.getHeight() <= 0 ? window : view;
    kit_.scene.getActiveCamera()->setAspectRatio(static_cast<float>(view.getWidth()) /
                                                 static_cast<float>(view.getHeight()));

    driver.beginScene(true, true, Hud::backdrop);
    driver.setViewPort(window);
    driver.draw2DRectangle(0xFFCEE0EE, view); // For levels that have no sky.
    driver.setViewPort(view);
    kit_.scene.drawAll();
    drawContactShadows(kit_);
    session_->controls().draw();
    if (hud_.isOn(Hud::ToggleLines)) {
        session_->controls().drawLines();
    }
    if (!options_.bare) {
        hud_.draw(session_->controls());
    }
    driver.endScene();
    driver.setViewPort(view); // Clicks are picked against it.
    if (options_.frames) {
        saveFrame(*options_.frames / (std::to_string(100000 + framesSaved_++).substr(1) + ".png"));
    }
}

void App::saveFrame(const std::filesystem::path& file) const {
    irr::video::IVideoDriver& driver = *kit_.device.getVideoDriver();
    irr::video::IImage* image = driver.createScreenShot();
    const bool knownFormat = irr::core::hasFileExtension(file.string().c_str(), "png", "jpg", "bmp");
    const bool written = image && knownFormat && driver.writeImageToFile(image, file.string().c_str());
    if (image) {
        image->drop();
    }
    if (!written) {
        throw std::runtime_error("cannot write " + file.string() +
                                 "; it needs an existing folder and .png, .jpg or .bmp");
    }
}

void App::perform(Hud::Command command) {
    switch (command) {
    case Hud::ChooseScene:
    case Hud::Restart:
        panel_.forget();
        session_.emplace(kit_, scenes_[hud_.scene()]);
        notice_.clear();
        break;
    case Hud::Step:
        hud_.setOn(Hud::Pause, true);
        session_->advance(1 / (hud_.frameCap() > 0 ? hud_.frameCap() : 60));
        break;
    case Hud::Save:
        notice_ = (session_->save(options_.saveFile) ? "Saved " : "Cannot write ") + options_.saveFile.string();
        std::cout << notice_ << std::endl;
        break;
    case Hud::Reload:
        panel_.forget();
        notice_ = session_->reload(options_.saveFile) ? "Reloaded" : "Save this scene first";
        break;
    default: // The toolbar itself holds the rest.
        break;
    }
}

void App::applyPointerMode() const {
    if (auto* fps = irranim::find<irranim::FpsCameraAnimator>(kit_.scene.getActiveCamera())) {
        fps->setInputEnabled(!pointerFree_ || fps->getSettings().look.mouse != irranim::MouseLook::Captured);
    }
}

bool App::onKey(const irr::SEvent::SKeyInput& key) {
    if (!key.PressedDown) {
        keysDown_.erase(key.Key);
        return false;
    }
    const bool repeated = !keysDown_.insert(key.Key).second;
    const irr::gui::IGUIElement* focus = kit_.device.getGUIEnvironment()->getFocus();
    if (focus && focus->getType() == irr::gui::EGUIET_EDIT_BOX) {
        dropFocus_ = key.Key == irr::KEY_ESCAPE;
        return false;
    }
    static const std::map<irr::EKEY_CODE, Hud::Command> shortcuts{
        {irr::KEY_KEY_R, Hud::Restart},     {irr::KEY_KEY_P, Hud::Pause},    {irr::KEY_KEY_N, Hud::Step},
        {irr::KEY_KEY_L, Hud::ToggleLines}, {irr::KEY_F2, Hud::TogglePanel}, {irr::KEY_F5, Hud::Save},
        {irr::KEY_F9, Hud::Reload}};
    const auto shortcut = shortcuts.find(key.Key);
    if (repeated && key.Key != irr::KEY_KEY_N) {
        return key.Key == irr::KEY_TAB;
    }
    if (key.Key == irr::KEY_ESCAPE) {
        kit_.device.closeDevice();
    } else if (key.Key == irr::KEY_TAB) {
        pointerFree_ = !pointerFree_;
    } else if (shortcut == shortcuts.end()) {
        session_->controls().onKey(key.Key);
        panel_.update();
        return false;
    } else if (const Hud::Command command = shortcut->second;
               command == Hud::Pause || command == Hud::ToggleLines || command == Hud::TogglePanel) {
        hud_.setOn(command, !hud_.isOn(command));
    } else {
        commands_.push_back(command);
    }
    return true;
}

bool App::OnEvent(const irr::SEvent& event) {
    using namespace irr::gui;
    if (!session_) {
        return false;
    }
    if (event.EventType == irr::EET_GUI_EVENT) {
        const EGUI_EVENT_TYPE type = event.GUIEvent.EventType;
        const bool chosen = type == EGET_BUTTON_CLICKED || type == EGET_COMBO_BOX_CHANGED;
        dropFocus_ = dropFocus_ || chosen || type == EGET_CHECKBOX_CHANGED;
        if (chosen && event.GUIEvent.Caller->getID() >= Hud::ChooseScene) {
            commands_.push_back(static_cast<Hud::Command>(event.GUIEvent.Caller->getID()));
        }
    } else if (event.EventType == irr::EET_KEY_INPUT_EVENT) {
        return onKey(event.KeyInput);
    } else if (event.EventType == irr::EET_MOUSE_INPUT_EVENT) {
        session_->controls().onMouse(event.MouseInput);
    }
    return panel_.onEvent(event);
}

} // namespace demo
