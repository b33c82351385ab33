#pragma once

#include "settings/text.h"

/// The animators' names in scene files.
namespace irranim::detail::names {

inline constexpr std::string_view prefix = "irranim";

inline constexpr const char* waypoint = "irranimWaypoint";
inline constexpr const char* lookAt = "irranimLookAt";
inline constexpr const char* character = "irranimCharacter";
inline constexpr const char* fpsCamera = "irranimFpsCamera";
inline constexpr const char* followCamera = "irranimFollowCamera";
inline constexpr const char* bounce = "irranimBounce";
inline constexpr const char* trigger = "irranimTrigger";
inline constexpr const char* clickToMove = "irranimClickToMove";
inline constexpr const char* characterInput = "irranimCharacterInput";

/// Whether the type of an animator or a node is meant to be one of this library's.
inline bool isOurs(std::string_view type) {
    return equalIgnoringCase(trimmed(type).substr(0, prefix.size()), prefix);
}

} // namespace irranim::detail::names
