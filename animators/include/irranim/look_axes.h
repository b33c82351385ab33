#pragma once

#include <cstdint>

namespace irranim {

enum class LookAxes : std::uint8_t { Both, Yaw, Pitch };

} // namespace irranim
