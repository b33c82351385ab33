#pragma once

#include <irranim/input.h>

#include <array>
#include <bitset>

namespace irranim::detail {

/// Which keys are down, from events as each of the engine's devices sends them.
class HeldKeys {
public:
    /// The map settles events that could be either of two keys.
    void handle(const irr::SEvent::SKeyInput& event, const KeyMap& map);
    void release() {
        heldAs_ = {};
        held_.reset();
    }
    [[nodiscard]] bool isHeld(Action action, const KeyMap& map) const;

private:
    /// The key that has really been pressed.
    irr::EKEY_CODE keyOf(const irr::SEvent::SKeyInput& event, const KeyMap& map);

    std::array<std::uint8_t, 256> heldAs_{}; ///< For each code that is down, the key that it stands for.
    std::bitset<256> held_;                  ///< Those keys.
    bool reportsShift_ = false;              ///< Events that a program posts itself may leave that flag out.
    bool sendsKeycodes_ = false;             ///< The layout has no Latin letters, and the player uses those keys.
};

} // namespace irranim::detail
