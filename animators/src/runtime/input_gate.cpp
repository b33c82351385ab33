#include "runtime/input_gate.h"

#include "engine/host.h"

#include <utility>

namespace irranim::detail {

bool InputGate::hasFocus(ISceneManager& scene) {
    const irr::IrrlichtDevice* device = Host::deviceOf(scene.getVideoDriver());
    if (!device || scene.getVideoDriver()->getDriverType() == irr::video::EDT_NULL) {
        return true;
    }
    // On macOS a window is always active, and a full screen has no window to be focused.
    return !device->isWindowMinimized() &&
           (device->isWindowFocused() || (device->isFullscreen() && device->isWindowActive()));
}

bool InputGate::notePass(ISceneManager& scene, const ISceneNode* camera, std::uint32_t timeMs, bool hasFocus) {
    const ICameraSceneNode* active = scene.getActiveCamera();
    const bool isActive = active && active == camera;
    const bool isDeaf = isActive && !active->isInputReceiverEnabled();
    bool missedAFrame = false;
    if (const auto last = std::exchange(frameMs_, timeMs); last && *last != timeMs) {
        missedAFrame = !std::exchange(activeInFrame_, false) && passesAway_ > usualPassesAway_;
        otherInFrame_ = false;
    }
    passesSinceReturn_ = std::min(passesSinceReturn_ + 1, maxPassesAway);
    if (isActive && passesAway_ > 0 && std::exchange(passesSinceReturn_, 0) < maxPassesAway) {
        usualPassesAway_ = std::max(usualPassesAway_, passesAway_);
        sharesFrames_ = true;
    }
    passesAway_ = isActive ? 0 : std::min(passesAway_ + 1, maxPassesAway);
    const bool lostCamera = missedAFrame || isDeaf || passesAway_ == maxPassesAway;
    activeInFrame_ = (activeInFrame_ && !lostCamera) || (isActive && !isDeaf);
    otherInFrame_ = otherInFrame_ || !isActive;
    sharesFrames_ = sharesFrames_ || (activeInFrame_ && otherInFrame_);
    isPlayers_ = activeInFrame_ || (isPlayers_ && !lostCamera);

    const bool lostWindow = std::exchange(hadFocus_, hasFocus) && !hasFocus;
    reportsFocus_ = reportsFocus_ || hasFocus;
    windowIsOurs_ = hasFocus || (windowIsOurs_ && !lostWindow);

    const irr::gui::IGUIElement* focus = scene.getGUIEnvironment() ? scene.getGUIEnvironment()->getFocus() : nullptr;
    const bool guiTookFocus = std::exchange(guiFocus_, focus) != focus && focus;
    return lostCamera || lostWindow || guiTookFocus;
}

bool InputGate::noteEvent(const irr::SEvent& event) {
    const bool isPress =
        (event.EventType == irr::EET_KEY_INPUT_EVENT && event.KeyInput.PressedDown) ||
        (event.EventType == irr::EET_MOUSE_INPUT_EVENT && event.MouseInput.Event <= irr::EMIE_MMOUSE_PRESSED_DOWN);
    windowIsOurs_ = windowIsOurs_ || (isPress && !reportsFocus_);
    isPlayers_ = true;
    const bool wasAway = passesAway_ > usualPassesAway_;
    passesAway_ = wasAway ? 0 : passesAway_;
    otherInFrame_ = otherInFrame_ && activeInFrame_;
    return !std::exchange(activeInFrame_, true) && wasAway;
}

} // namespace irranim::detail
