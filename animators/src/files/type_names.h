#pragma once

/// The animators' names in scene files.
namespace irranim::detail::names {

inline constexpr const char* waypoint = "irranimWaypoint";
inline constexpr const char* lookAt = "irranimLookAt";
inline constexpr const char* character = "irranimCharacter";
inline constexpr const char* fpsCamera = "irranimFpsCamera";
inline constexpr const char* followCamera = "irranimFollowCamera";
inline constexpr const char* bounce = "irranimBounce";
inline constexpr const char* clickToMove = "irranimClickToMove";
inline constexpr const char* characterInput = "irranimCharacterInput";

} // namespace irranim::detail::names
