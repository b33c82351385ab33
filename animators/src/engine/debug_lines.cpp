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

void DebugLines::roundedBox(const Transform& pose, const Vec3& halfSize, double radius) const {
    const std::array<Vec3, 3> axes{pose.x, pose.y, pose.z};
    const std::array<Vec3, 3> halves{pose.x * halfSize.X, pose.y * halfSize.Y, pose.z * halfSize.Z};
    // Each edge becomes two, with a quarter circle between them at either end.
    for (std::size_t along = 0; along < 3; ++along) {
        const std::size_t first = (along + 1) % 3;
        const std::size_t second = (along + 2) % 3;
        const Vec3& half = halves[along];
        for (const auto& [a, b] : {std::pair(1, 1), std::pair(1, -1), std::pair(-1, 1), std::pair(-1, -1)}) {
            const Vec3 middle = pose.origin + halves[first] * a + halves[second] * b;
            const Vec3 x = axes[first] * (a * radius);
            const Vec3 y = axes[second] * (b * radius);
            if (!isZero(half)) {
                line(middle + x - half, middle + x + half);
            }
            if (radius > 0) {
                arc(middle + half, x, y, 0, 90);
            }
            if (radius > 0 && !isZero(half)) {
                line(middle + y - half, middle + y + half);
                arc(middle - half, x, y, 0, 90);
            }
        }
    }
}

} // namespace irranim::detail
