#pragma once

#include <cstdint>
#include <optional>

namespace irranim {

enum class ColliderId : std::uint32_t {};

inline constexpr std::uint32_t allLayers = 0xFFFFFFFF;

struct Surface {
    std::uint32_t layers = 1;         ///< Bits; an animator collides if it shares one.
    std::optional<float> restitution; ///< 0 to 1. If set, replaces a ball's own.
    std::optional<float> friction;    ///< From 0. If set, replaces a ball's own.
    float boost = 0;                  ///< Units/s that it adds to a ball's bounce, as a bumper does.
};

} // namespace irranim
