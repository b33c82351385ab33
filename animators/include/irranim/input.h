#pragma once

#include <irrlicht.h>

#include <array>
#include <cstdint>
#include <vector>

namespace irranim {

/// In fly mode, Jump rises and Crouch sinks.
enum class Action : std::uint8_t { Forward, Back, Left, Right, Jump, Crouch, Run };

class KeyMap {
public:
    static constexpr std::size_t actionCount = 7;
    static constexpr std::size_t maxKeysPerAction = 4;

    /// WASD and the arrows; Space jumps, C or Ctrl crouches, Shift runs.
    KeyMap();
    /// From the array that addCameraSceneNodeFPS takes.
    KeyMap(const irr::SKeyMap* keys, std::size_t count);
    /// As the default, but E and D go forward and back, S and F left and right.
    static KeyMap classic();
    static KeyMap none();

    /// Adds a key. KEY_SHIFT, KEY_CONTROL and KEY_MENU stand for both their keys.
    bool bind(Action action, irr::EKEY_CODE key);
    void unbind(Action action);
    [[nodiscard]] std::vector<irr::EKEY_CODE> getKeys(Action action) const;
    /// Key number `slot` of an action; 0 for none.
    [[nodiscard]] irr::EKEY_CODE getKey(Action action, std::size_t slot) const;

    bool operator==(const KeyMap& other) const { return keys_ == other.keys_; }
    bool operator!=(const KeyMap& other) const { return keys_ != other.keys_; }

private:
    std::array<std::array<std::uint8_t, maxKeysPerAction>, actionCount> keys_{};
};

/// Keys, and a gamepad's left stick and buttons: 0 jumps, 1 crouches, 4 runs.
/// Gamepads need device->activateJoysticks().
struct MoveControls {
    KeyMap keys;
    int gamepad = 0;        ///< Its index; -1 for none.
    float deadZone = 0.15F; ///< The share of a stick's travel that is ignored.
};

enum class MouseLook : std::uint8_t { Off, Captured, Drag };
enum class MouseButton : std::uint8_t { Left, Right, Middle };

/// The mouse and a gamepad's right stick.
struct LookControls {
    MouseLook mouse = MouseLook::Captured; ///< Captured needs install().
    MouseButton dragButton = MouseButton::Right;
    bool invertY = false;
    float degreesPerPixel = 0.15F;
    float stickTurnRate = 180; ///< Degrees/s at full tilt.
    int stickAxisX = 3;        ///< Gamepads number the right stick's axes differently.
    int stickAxisY = 4;
};

} // namespace irranim
