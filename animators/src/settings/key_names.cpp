#include "settings/key_names.h"

#include "settings/text.h"

namespace irranim::detail {
namespace {

using namespace irr;

constexpr std::array<std::pair<EKEY_CODE, const char*>, 21> namedKeys{{
    {KEY_UP, "Up"},
    {KEY_DOWN, "Down"},
    {KEY_LEFT, "Left"},
    {KEY_RIGHT, "Right"},
    {KEY_SPACE, "Space"},
    {KEY_RETURN, "Return"},
    {KEY_TAB, "Tab"},
    {KEY_BACK, "Back"},
    {KEY_SHIFT, "Shift"},
    {KEY_LSHIFT, "LShift"},
    {KEY_RSHIFT, "RShift"},
    {KEY_CONTROL, "Control"},
    {KEY_LCONTROL, "LControl"},
    {KEY_RCONTROL, "RControl"},
    {KEY_MENU, "Menu"},
    {KEY_LMENU, "LMenu"},
    {KEY_RMENU, "RMenu"},
    {KEY_PRIOR, "Prior"},
    {KEY_NEXT, "Next"},
    {KEY_HOME, "Home"},
    {KEY_END, "End"},
}};

} // namespace

std::string keyName(EKEY_CODE key) {
    if ((key >= KEY_KEY_A && key <= KEY_KEY_Z) || (key >= KEY_KEY_0 && key <= KEY_KEY_9)) {
        return {static_cast<char>(key)};
    }
    if (key >= KEY_F1 && key <= KEY_F24) {
        return "F" + std::to_string(key - KEY_F1 + 1);
    }
    if (key >= KEY_NUMPAD0 && key <= KEY_NUMPAD9) {
        return "Numpad" + std::to_string(key - KEY_NUMPAD0);
    }
    for (const auto& [code, name] : namedKeys) {
        if (code == key) {
            return name;
        }
    }
    return "Code" + std::to_string(key);
}

std::optional<EKEY_CODE> keyNamed(std::string_view name) {
    while (equalIgnoringCase(name.substr(0, 4), "KEY_")) {
        name.remove_prefix(4);
    }
    for (int code = 1; code < KEY_KEY_CODES_COUNT; ++code) {
        if (equalIgnoringCase(name, keyName(static_cast<EKEY_CODE>(code)))) {
            return static_cast<EKEY_CODE>(code);
        }
    }
    return std::nullopt;
}

} // namespace irranim::detail
