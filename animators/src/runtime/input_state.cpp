#include "runtime/input_state.h"

#include "engine/host.h"

#include <utility>

namespace irranim::detail {
namespace {

using irr::SEvent;

unsigned bitOf(Action action) {
    return 1U << static_cast<unsigned>(action);
}

/// Shift arrives as left or right shift, and so on.
bool matches(irr::EKEY_CODE bound, irr::EKEY_CODE pressed) {
    const bool sided = pressed >= irr::KEY_LSHIFT && pressed <= irr::KEY_RMENU;
    return bound != 0 && (bound == pressed || (sided && bound == irr::KEY_SHIFT + (pressed - irr::KEY_LSHIFT) / 2));
}

bool isFrom(const SEvent& event, int gamepad) {
    return event.EventType == irr::EET_JOYSTICK_INPUT_EVENT && event.JoystickEvent.Joystick == gamepad;
}

} // namespace

void addGamepadFields(Fields& fields, int& gamepad, float& deadZone) {
    fields.insert(fields.end(),
                  {{"Gamepad", &gamepad, Unit::None, {-1, 255}}, {"DeadZone", &deadZone, Unit::None, {0, 0.99F}}});
}

void addFields(Fields& fields, MoveControls& controls) {
    static constexpr std::array<const char*, KeyMap::actionCount> names{
        "ForwardKeys", "BackKeys", "LeftKeys", "RightKeys", "JumpKeys", "CrouchKeys", "RunKeys"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        fields.push_back({names[i], ActionKeys{&controls.keys, static_cast<Action>(i)}});
    }
    addGamepadFields(fields, controls.gamepad, controls.deadZone);
}

Field buttonField(const char* name, MouseButton& button) {
    static constexpr std::array<const char*, 3> names{"Left", "Right", "Middle"};
    return {name, Choice(button, names)};
}

void addFields(Fields& fields, LookControls& controls) {
    static constexpr std::array<const char*, 3> modes{"Off", "Captured", "Drag"};
    constexpr Range axes{0, SEvent::SJoystickEvent::NUMBER_OF_AXES - 1};
    fields.insert(fields.end(), {{"Mouse", Choice(controls.mouse, modes)},
                                 buttonField("DragButton", controls.dragButton),
                                 {"InvertY", &controls.invertY},
                                 {"DegreesPerPixel", &controls.degreesPerPixel, Unit::DegreesPerPixel, {0, 360}},
                                 {"StickTurnRate", &controls.stickTurnRate, Unit::DegreesPerSecond, fromZero},
                                 {"StickAxisX", &controls.stickAxisX, Unit::None, axes},
                                 {"StickAxisY", &controls.stickAxisY, Unit::None, axes}});
}

InputGate::Status InputGate::update(ICameraSceneNode& camera) {
    const irr::IrrlichtDevice* device = Host::deviceOf(camera.getSceneManager()->getVideoDriver());
    return update(camera, device && device->isWindowActive());
}

InputGate::Status InputGate::update(ICameraSceneNode& camera, bool windowActive) {
    ISceneManager& scene = *camera.getSceneManager();
    const bool justLost = std::exchange(windowWasActive_, windowActive) && !windowActive;
    windowLost_ = !windowActive && (windowLost_ || justLost);

    const irr::gui::IGUIElement* focus = scene.getGUIEnvironment() ? scene.getGUIEnvironment()->getFocus() : nullptr;
    const bool guiTookFocus = std::exchange(guiFocus_, focus) != focus && focus;

    const bool listening = enabled && scene.getActiveCamera() == &camera && camera.isInputReceiverEnabled();
    return {!listening || justLost || guiTookFocus, listening && !windowLost_};
}

Vec3 Stick::tilt(float deadZone) const {
    const Vec3 raw = Vec3(axes_[0], 0, -axes_[1]) / 32767.0;
    const double size = length(raw);
    return size > deadZone ? raw * (std::min((size - deadZone) / (1 - deadZone), 1.0) / size) : Vec3();
}

void MoveInput::handle(const SEvent& event, const MoveControls& controls) {
    const bool jumpWasHeld = isHeld(Action::Jump);
    if (event.EventType == irr::EET_KEY_INPUT_EVENT) {
        for (std::size_t bit = 0; bit < KeyMap::actionCount * KeyMap::maxKeysPerAction; ++bit) {
            if (matches(controls.keys.getKey(static_cast<Action>(bit / KeyMap::maxKeysPerAction),
                                             bit % KeyMap::maxKeysPerAction),
                        event.KeyInput.Key)) {
                keys_ = event.KeyInput.PressedDown ? keys_ | 1U << bit : keys_ & ~(1U << bit);
            }
        }
    } else if (isFrom(event, controls.gamepad)) {
        const auto& pad = event.JoystickEvent;
        stick_.read(pad, SEvent::SJoystickEvent::AXIS_X, SEvent::SJoystickEvent::AXIS_Y);
        buttons_ = static_cast<std::uint8_t>((pad.IsButtonPressed(0) ? bitOf(Action::Jump) : 0) |
                                             (pad.IsButtonPressed(1) ? bitOf(Action::Crouch) : 0) |
                                             (pad.IsButtonPressed(4) ? bitOf(Action::Run) : 0));
    }
    jumpPressed_ = jumpPressed_ || (!jumpWasHeld && isHeld(Action::Jump));
}

bool MoveInput::isHeld(Action action) const {
    constexpr unsigned slots = (1U << KeyMap::maxKeysPerAction) - 1;
    return (keys_ >> (static_cast<unsigned>(action) * KeyMap::maxKeysPerAction) & slots) != 0 ||
           (buttons_ & bitOf(action)) != 0;
}

Vec3 MoveInput::direction(const MoveControls& controls) const {
    const auto axis = [&](Action more, Action less) { return (isHeld(more) ? 1.0 : 0.0) - (isHeld(less) ? 1.0 : 0.0); };
    return limitLength(Vec3(axis(Action::Right, Action::Left), 0, axis(Action::Forward, Action::Back)) +
                           stick_.tilt(controls.deadZone),
                       1);
}

bool MoveInput::takeJump() {
    return std::exchange(jumpPressed_, false);
}

ButtonDrag::Change ButtonDrag::handle(const SEvent::SMouseInput& event, MouseButton button) {
    const auto index = static_cast<int>(button);
    const bool statesSayHeld = (event.ButtonStates & 1U << index) != 0;
    if (event.Event == irr::EMIE_LMOUSE_PRESSED_DOWN + index) {
        held_ = true;
        statesKnown_ = statesSayHeld;
        return Change::Pressed;
    }
    if (event.Event == irr::EMIE_LMOUSE_LEFT_UP + index) {
        return std::exchange(held_, false) ? Change::Released : Change::None;
    }
    if (event.Event != irr::EMIE_MOUSE_MOVED) {
        return Change::None;
    }
    held_ = held_ && (statesSayHeld || !statesKnown_); // The GUI may have swallowed the release.
    return held_ ? Change::Moved : Change::None;
}

Angles LookInput::turnFor(int x, int y, const LookControls& controls) {
    const auto last = std::exchange(lastPixel_, {x, y});
    const double perPixel = controls.degreesPerPixel;
    return {(static_cast<double>(x) - last.X) * perPixel,
            (static_cast<double>(y) - last.Y) * (controls.invertY ? -perPixel : perPixel)};
}

Angles LookInput::handle(const SEvent& event, const LookControls& controls, int gamepad) {
    if (isFrom(event, gamepad)) {
        stick_.read(event.JoystickEvent, controls.stickAxisX, controls.stickAxisY);
    } else if (event.EventType == irr::EET_MOUSE_INPUT_EVENT && controls.mouse == MouseLook::Drag) {
        if (const auto change = drag_.handle(event.MouseInput, controls.dragButton);
            change != ButtonDrag::Change::None) {
            const Angles turn = turnFor(event.MouseInput.X, event.MouseInput.Y, controls);
            return change == ButtonDrag::Change::Moved ? turn : Angles();
        }
    }
    return {};
}

irr::gui::ICursorControl* LookInput::cursor() const {
    irr::IrrlichtDevice* device = ownCursor_ ? nullptr : Host::deviceOf(driver_);
    return device ? device->getCursorControl() : ownCursor_.get();
}

bool LookInput::poll(ICameraSceneNode& camera, const LookControls& controls, bool ownsPointer, Angles& turn) {
    driver_ = camera.getSceneManager()->getVideoDriver();
    if (controls.mouse != MouseLook::Captured || !ownsPointer) {
        freePointer();
        return true;
    }
    irr::gui::ICursorControl* pointer = cursor();
    if (!pointer) {
        return false;
    }
    if (pointer->isVisible()) {
        pointer->setVisible(false);
    }
    const irr::core::position2di now = pointer->getPosition();
    const Angles moved = turnFor(now.X, now.Y, controls);
    turn = std::exchange(captured_, true) ? moved : Angles();
    const auto screen = driver_->getScreenSize();
    if (const irr::core::position2di centre(static_cast<int>(screen.Width / 2), static_cast<int>(screen.Height / 2));
        now != centre) {
        // Some desktops ignore the move, so the next frame counts from where the pointer really is.
        pointer->setPosition(centre);
        const irr::core::position2di after = pointer->getPosition();
        turnFor(after.X, after.Y, controls);
    }
    return true;
}

Angles LookInput::stickRate(const LookControls& controls, float deadZone) const {
    const Vec3 tilt = stick_.tilt(deadZone) * controls.stickTurnRate;
    return {tilt.X, controls.invertY ? tilt.Z : -tilt.Z};
}

void LookInput::freePointer() {
    if (irr::gui::ICursorControl* pointer = std::exchange(captured_, false) ? cursor() : nullptr) {
        pointer->setVisible(true);
    }
}

void LookInput::release() {
    freePointer();
    drag_.release();
    stick_ = {};
}

void LookInput::setCursor(irr::gui::ICursorControl* cursor) {
    freePointer();
    // The device's own cursor is no use once its window has closed, so that one is only ever borrowed.
    for (const Host* host = Host::first(); host; host = host->next()) {
        cursor = host->device() && host->device()->getCursorControl() == cursor ? nullptr : cursor;
    }
    ownCursor_ = grab(cursor);
}

} // namespace irranim::detail
