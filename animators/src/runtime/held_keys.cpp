#include "runtime/held_keys.h"

#include <array>
#include <string_view>

namespace irranim::detail {
namespace {

using namespace irr;

#ifdef _IRR_COMPILE_WITH_X11_DEVICE_
constexpr bool hasX11 = true;
#else
constexpr bool hasX11 = false;
#endif

/// X11's device sends the number pad as if Num Lock were off. Only the character tells it from the arrows.
constexpr std::array<EKEY_CODE, 10> padDigits{KEY_INSERT, KEY_END,   KEY_DOWN, KEY_NEXT, KEY_LEFT,
                                              KEY_HOME,   KEY_RIGHT, KEY_HOME, KEY_UP,   KEY_PRIOR};

/// For a letter that is not Latin it sends X11's own keycode, which is the key's place on the keyboard.
EKEY_CODE letterAtKeycode(EKEY_CODE code) {
    constexpr int first = 24;
    constexpr std::string_view letters = "QWERTYUIOP....ASDFGHJKL.....ZXCVBNM";
    const auto index = static_cast<std::size_t>(code - first);
    return static_cast<EKEY_CODE>(index < letters.size() && letters[index] != '.' ? letters[index] : 0);
}

bool isBound(EKEY_CODE key, const KeyMap& map) {
    for (std::size_t slot = 0; slot < KeyMap::actionCount * KeyMap::maxKeysPerAction; ++slot) {
        if (map.getKey(static_cast<Action>(slot / KeyMap::maxKeysPerAction), slot % KeyMap::maxKeysPerAction) == key) {
            return true;
        }
    }
    return false;
}

} // namespace

EKEY_CODE HeldKeys::keyOf(const SEvent::SKeyInput& event, const KeyMap& map) {
    const EKEY_CODE code = event.Key;
    const auto typed = std::uint32_t{static_cast<std::make_unsigned_t<wchar_t>>(event.Char)};
    const std::uint32_t digit = typed - '0';
    if (const auto pad = static_cast<EKEY_CODE>(KEY_NUMPAD0 + digit % 10);
        digit < padDigits.size() && padDigits[digit] == code) {
        return isBound(pad, map) ? pad : code;
    }
    const EKEY_CODE letter = hasX11 ? letterAtKeycode(code) : EKEY_CODE{};
    // The keycodes of Q, W and E are no key's code there. Those of A, S and D are three of the arrows', so without a
    // character they go by what the player has used last: those letters, or the fourth arrow.
    const bool isLetter = letter != 0 && (typed > 0x7F || code < KEY_ESCAPE);
    sendsKeycodes_ = isLetter ? typed == 0 : sendsKeycodes_ && code != KEY_LEFT;
    return isLetter || (letter != 0 && sendsKeycodes_ && typed == 0) ? letter : code;
}

void HeldKeys::handle(const SEvent::SKeyInput& event, const KeyMap& map) {
    if (static_cast<std::size_t>(event.Key) >= heldAs_.size()) {
        return;
    }
    // By the event's own code, as the character may be another by the time that it is let go.
    heldAs_[event.Key] = static_cast<std::uint8_t>(event.PressedDown ? keyOf(event, map) : 0);
    if (event.Key == KEY_LSHIFT || event.Key == KEY_RSHIFT) {
        // Of two that are down, Windows reports only the last release.
        if (!event.PressedDown && !event.Shift && reportsShift_) {
            heldAs_[KEY_LSHIFT] = heldAs_[KEY_RSHIFT] = 0;
        }
        reportsShift_ = event.PressedDown ? event.Shift : reportsShift_;
    }
    held_.reset();
    for (const std::uint8_t key : heldAs_) {
        held_[key] = key != 0;
    }
}

bool HeldKeys::isHeld(Action action, const KeyMap& map) const {
    for (std::size_t slot = 0; slot < KeyMap::maxKeysPerAction; ++slot) {
        const EKEY_CODE key = map.getKey(action, slot);
        // Shift, Control and Menu stand for both their keys, and macOS sends them for either.
        const bool bothSides = key >= KEY_SHIFT && key <= KEY_MENU;
        const bool oneSide = key >= KEY_LSHIFT && key <= KEY_RMENU;
        const int left = KEY_LSHIFT + 2 * (key - KEY_SHIFT);
        if (held_[key] || (bothSides && (held_[left] || held_[left + 1])) ||
            (oneSide && held_[KEY_SHIFT + (key - KEY_LSHIFT) / 2])) {
            return true;
        }
    }
    return false;
}

} // namespace irranim::detail
