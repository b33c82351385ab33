#include "engine/host.h"

#include <irranim/input.h>

namespace irranim {

using namespace irr;

KeyMap::KeyMap()
    : keys_{{{KEY_KEY_W, KEY_UP},
             {KEY_KEY_S, KEY_DOWN},
             {KEY_KEY_A, KEY_LEFT},
             {KEY_KEY_D, KEY_RIGHT},
             {KEY_SPACE},
             {KEY_KEY_C, KEY_CONTROL},
             {KEY_SHIFT}}} {}

KeyMap::KeyMap(const SKeyMap* keys, std::size_t count) {
    static_assert(static_cast<int>(Action::Left) == EKA_STRAFE_LEFT && static_cast<int>(Action::Crouch) == EKA_CROUCH);
    for (std::size_t i = 0; keys && i < count; ++i) {
        if (keys[i].Action < EKA_COUNT) {
            bind(static_cast<Action>(keys[i].Action), keys[i].KeyCode);
        }
    }
}

KeyMap KeyMap::none() {
    return {nullptr, 0};
}

KeyMap KeyMap::classic() {
    KeyMap map;
    map.keys_[0] = {KEY_KEY_E};
    map.keys_[1] = {KEY_KEY_D};
    map.keys_[2] = {KEY_KEY_S};
    map.keys_[3] = {KEY_KEY_F};
    return map;
}

bool KeyMap::bind(Action action, EKEY_CODE key) {
    const auto index = static_cast<std::size_t>(action);
    if (index < actionCount && key > 0 && key < KEY_KEY_CODES_COUNT) {
        for (std::uint8_t& slot : keys_[index]) {
            if (slot == 0 || slot == key) {
                slot = static_cast<std::uint8_t>(key);
                return true;
            }
        }
    }
    detail::report("KeyMap: cannot bind key " + std::to_string(key) + " to action " + std::to_string(index) +
                   ": an action takes up to four of the engine's key codes");
    return false;
}

void KeyMap::unbind(Action action) {
    if (const auto index = static_cast<std::size_t>(action); index < actionCount) {
        keys_[index] = {};
    }
}

EKEY_CODE KeyMap::getKey(Action action, std::size_t slot) const {
    const auto index = static_cast<std::size_t>(action);
    return static_cast<EKEY_CODE>(index < actionCount && slot < maxKeysPerAction ? keys_[index][slot] : 0);
}

std::vector<EKEY_CODE> KeyMap::getKeys(Action action) const {
    std::vector<EKEY_CODE> keys;
    while (getKey(action, keys.size()) != 0) {
        keys.push_back(getKey(action, keys.size()));
    }
    return keys;
}

} // namespace irranim
