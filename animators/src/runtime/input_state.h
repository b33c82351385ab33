#pragma once

#include "engine/grabbed.h"
#include "engine/nodes.h"
#include "runtime/held_keys.h"
#include "settings/field.h"

namespace irranim::detail {

void addFields(Fields& fields, MoveControls& controls);
void addFields(Fields& fields, LookControls& controls);
void addGamepadFields(Fields& fields, int& gamepad, float& deadZone);
Field buttonField(const char* name, MouseButton& button);

/// A gamepad's stick, with a round dead zone.
class Stick {
public:
    void read(const irr::SEvent::SJoystickEvent& event, int axisX, int axisY) {
        axes_ = {event.Axis[axisX], event.Axis[axisY]};
    }
    /// X is right and Z is away from the player, up to unit length.
    [[nodiscard]] Vec3 tilt(float deadZone) const;

private:
    std::array<irr::s16, 2> axes_{};
};

/// The keys and the gamepad that move something.
class MoveInput {
public:
    void handle(const irr::SEvent& event, const MoveControls& controls);
    void release();

    [[nodiscard]] bool isHeld(Action action) const { return ((keyActions_ | buttons_) & bitOf(action)) != 0; }
    /// X is right and Z is forward, up to unit length.
    [[nodiscard]] Vec3 direction(const MoveControls& controls) const;
    /// Whether jump went down since the last call, even if it is up again.
    bool takeJump();

private:
    static unsigned bitOf(Action action) { return 1U << static_cast<unsigned>(action); }

    HeldKeys keys_;
    Stick stick_;
    unsigned keyActions_ = 0; ///< A bit for each action, here and below.
    unsigned buttons_ = 0;
    bool jumpPressed_ = false;
};

/// Follows one mouse button from its press to its release.
class ButtonDrag {
public:
    enum class Change : std::uint8_t { None, Pressed, Moved, Released };

    Change handle(const irr::SEvent::SMouseInput& event, MouseButton button);
    void release() { held_ = false; }

private:
    bool held_ = false;
    bool statesKnown_ = false; ///< Events that a program posts itself may leave them out.
};

/// The mouse and the stick that turn a view.
class LookInput {
public:
    static constexpr const char* needsInstall = "capturing the pointer needs irranim::install(device)";

    LookInput() = default;
    LookInput(const LookInput&) = delete;
    LookInput& operator=(const LookInput&) = delete;
    ~LookInput() {
        ownCursor_.reset(); // Nothing tells whether its window is still open.
        freePointer();
    }

    /// Returns the degrees dragged.
    Angles handle(const irr::SEvent& event, const LookControls& controls, int gamepad);
    /// Once a frame: the degrees that a captured pointer has moved. False if it wants a cursor and has none.
    bool poll(ICameraSceneNode& camera, const LookControls& controls, bool ownsPointer, Angles& turn);
    /// Degrees/s.
    [[nodiscard]] Angles stickRate(const LookControls& controls, float deadZone) const;

    void freePointer();
    void release();
    void setCursor(irr::gui::ICursorControl* cursor);

private:
    using Pixel = irr::core::position2di;

    [[nodiscard]] irr::gui::ICursorControl* cursor() const;
    /// Pixels since the last call.
    Pixel moveOf(const Pixel& now);
    void recentre(irr::gui::ICursorControl& pointer);

    Grabbed<irr::gui::ICursorControl> ownCursor_;
    const irr::video::IVideoDriver* driver_ = nullptr; ///< Only compared, to find the device.
    Pixel lastPixel_;
    Pixel lastMove_;
    std::optional<Pixel> warpedTo_; ///< A move of the pointer that has yet to show.
    bool warpsAtOnce_ = false;
    Stick stick_;
    ButtonDrag drag_;
    bool captured_ = false;
};

} // namespace irranim::detail
