#pragma once

#include <cstddef>

/// Input past these limits is refused with a message.
namespace irranim::limits {

/// The size of any coordinate, length, speed or duration.
inline constexpr float maxMagnitude = 1e9F;
inline constexpr std::size_t maxWaypoints = 10'000'000;
/// In one collider.
inline constexpr std::size_t maxTriangles = 20'000'000;
/// Waypoints, impacts and other changes of course that one animator handles in one frame.
/// The rest of a longer step is dropped.
inline constexpr int maxEventsPerFrame = 100'000;
/// Seconds of a gap between frames that count for whatever a player drives.
inline constexpr float maxPlayerStep = 0.25F;
/// In a body's radii: how far from the origin, along X or Z, it can find its way.
inline constexpr float maxPathRadii = 100'000;
/// Seconds ahead that a ball's path can be predicted.
inline constexpr float maxPrediction = 600;

} // namespace irranim::limits
