#include "runtime/input_state.h"

#include "engine/host.h"

#include <utility>

namespace irranim::detail {
namespace {

using irr::SEvent;

double distance(const irr::core::position2di& a, const irr::core::position2di& b) {
    return std::hypot(static_cast<double>(a.X) - b.X, static_cast<double>(a.Y) - b.Y);
}

Angles turnFor(double right, double down, const LookControls& controls) {
    const double perPixel = controls.degreesPerPixel;
    return {right * perPixel, down * (controls.invertY ? -perPixel : perPixel)};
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

Vec3 Stick::tilt(float deadZone) const {
    const Vec3 raw = Vec3(axes_[0], 0, -axes_[1]) / 32767.0;
    const double size = length(raw);
    return size > deadZone ? raw * (std::min((size - deadZone) / (1 - deadZone), 1.0) / size) : Vec3();
}

void MoveInput::handle(const SEvent& event, const MoveControls& controls) {
    const bool jumpWasHeld = isHeld(Action::Jump);
    if (event.EventType == irr::EET_KEY_INPUT_EVENT) {
        keys_.handle(event.KeyInput, controls.keys);
        keyActions_ = 0;
        for (std::size_t index = 0; index < KeyMap::actionCount; ++index) {
            const auto action = static_cast<Action>(index);
            keyActions_ |= keys_.isHeld(action, controls.keys) ? bitOf(action) : 0;
        }
    } else if (isFrom(event, controls.gamepad)) {
        const auto& pad = event.JoystickEvent;
        stick_.read(pad, SEvent::SJoystickEvent::AXIS_X, SEvent::SJoystickEvent::AXIS_Y);
        buttons_ = (pad.IsButtonPressed(0) ? bitOf(Action::Jump) : 0) |
                   (pad.IsButtonPressed(1) ? bitOf(Action::Crouch) : 0) |
                   (pad.IsButtonPressed(4) ? bitOf(Action::Run) : 0);
    }
    jumpPressed_ = jumpPressed_ || (!jumpWasHeld && isHeld(Action::Jump));
}

void MoveInput::release() {
    keys_.release();
    stick_ = {};
    keyActions_ = buttons_ = 0;
    jumpPressed_ = false;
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

Angles LookInput::handle(const SEvent& event, const LookControls& controls, int gamepad) {
    if (isFrom(event, gamepad)) {
        stick_.read(event.JoystickEvent, controls.stickAxisX, controls.stickAxisY);
    } else if (event.EventType == irr::EET_MOUSE_INPUT_EVENT && controls.mouse == MouseLook::Drag) {
        if (const auto change = drag_.handle(event.MouseInput, controls.dragButton);
            change != ButtonDrag::Change::None) {
            const Pixel now(event.MouseInput.X, event.MouseInput.Y);
            const Pixel last = std::exchange(lastPixel_, now);
            return change == ButtonDrag::Change::Moved
                       ? turnFor(static_cast<double>(now.X) - last.X, static_cast<double>(now.Y) - last.Y, controls)
                       : Angles();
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
    if (captured_) {
        const Pixel move = moveOf(pointer->getPosition());
        turn = turnFor(move.X, move.Y, controls);
    } else {
        lastPixel_ = pointer->getPosition();
        lastMove_ = Pixel();
        warpedTo_.reset();
        warpsAtOnce_ = false;
    }
    recentre(*pointer);
    captured_ = true;
    return true;
}

/// With a warp pending, it has come either from there or from where it was: whichever is more like its last move.
LookInput::Pixel LookInput::moveOf(const Pixel& now) {
    if (now == lastPixel_) {
        return {};
    }
    if (warpedTo_ && distance(now, *warpedTo_ + lastMove_) < distance(now, lastPixel_ + lastMove_)) {
        lastPixel_ = *std::exchange(warpedTo_, std::nullopt);
    }
    return lastMove_ = now - std::exchange(lastPixel_, now);
}

/// On SDL and macOS a warp shows only after the next events, and a remote desktop may ignore it. So until one has
/// shown at once, the pointer is only warped a long way, which cannot be taken for a move of the mouse.
void LookInput::recentre(irr::gui::ICursorControl& pointer) {
    const auto screen = driver_->getScreenSize();
    const Pixel centre(static_cast<int>(screen.Width / 2), static_cast<int>(screen.Height / 2));
    const int longWay = std::min(centre.X, centre.Y) / 2;
    const bool isNear = distance(lastPixel_, centre) < longWay;
    if (warpsAtOnce_ ? lastPixel_ == centre : isNear && captured_) {
        return;
    }
    const bool isTrial = isNear && !warpsAtOnce_;
    const Pixel goal = centre + Pixel(isTrial ? (lastPixel_.X > centre.X ? -longWay : longWay) : 0, 0);
    pointer.setPosition(goal);
    const Pixel after = pointer.getPosition();
    warpsAtOnce_ = distance(after, goal) < distance(after, lastPixel_);
    warpedTo_ = warpsAtOnce_ ? std::nullopt : std::optional(goal);
    lastPixel_ = warpsAtOnce_ ? after : lastPixel_;
    if (isTrial && warpsAtOnce_) {
        recentre(pointer);
    }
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
