#pragma once

#include "geometry/vector.h"

namespace irranim::detail {

/// What tells stairs from a rough wall, for bodies and walkers alike. The edge of a step can be stood on if this way
/// from it is clear: half a radius `inward`, rising by the steepest walkable slope or by 45 degrees.
inline std::pair<Vec3, Vec3> wayOverTread(const Vec3& edge, const Vec3& inward, double radius, double maxSlope) {
    const Vec3 from = edge + upward(0.01 * radius);
    return {from, from + (inward + upward(std::tan(std::max(maxSlope, 45.0) * radiansPerDegree))) * (0.49 * radius)};
}

} // namespace irranim::detail
