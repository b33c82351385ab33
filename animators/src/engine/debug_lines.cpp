#include "engine/debug_lines.h"

namespace irranim::detail {

void DebugLines::arc(const Vec3& centre, const Vec3& x, const Vec3& y, double fromDegrees, double toDegrees) const {
    const int steps = static_cast<int>(std::min(std::abs(toDegrees - fromDegrees), 360.0) / 15) + 1;
    const auto pointAt = [&](int step) {
        const double angle = mix(fromDegrees, toDegrees, static_cast<double>(step) / steps) * radiansPerDegree;
        return centre + x * std::cos(angle) + y * std::sin(angle);
    };
    for (int step = 0; step < steps; ++step) {
        line(pointAt(step), pointAt(step + 1));
    }
}

void DebugLines::cross(const Vec3& centre, double size) const {
    for (const Vec3& arm : {Vec3(size, 0, 0), Vec3(0, size, 0), Vec3(0, 0, size)}) {
        line(centre - arm, centre + arm);
    }
}

void DebugLines::capsule(const Vec3& feet, double radius, double height) const {
    const Vec3 low = feet + upward(radius);
    const Vec3 high = feet + upward(height - radius);
    const Vec3 x(radius, 0, 0);
    const Vec3 z(0, 0, radius);
    arc(low, x, z, 0, 360);
    arc(high, x, z, 0, 360);
    for (const Vec3& side : {x, z}) {
        arc(high, side, upward(radius), 0, 180);
        arc(low, side, upward(radius), 180, 360);
        line(low + side, high + side);
        line(low - side, high - side);
    }
}

} // namespace irranim::detail
