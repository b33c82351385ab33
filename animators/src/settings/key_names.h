#pragma once

#include <irrlicht.h>

#include <optional>
#include <string>
#include <string_view>

namespace irranim::detail {

/// "W", "Up", "F5", or the code in decimal after "Code" for a key without a name.
std::string keyName(irr::EKEY_CODE key);
/// Also takes the engine's names, such as KEY_KEY_W.
std::optional<irr::EKEY_CODE> keyNamed(std::string_view name);

} // namespace irranim::detail
