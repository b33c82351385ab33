#include "geometry/angles.h"

namespace irranim::detail {
namespace {

Transform fromEuler(double aboutX, double aboutY, double aboutZ) {
    const double cx = std::cos(aboutX * radiansPerDegree);
    const double sx = std::sin(aboutX * radiansPerDegree);
    const double cy = std::cos(aboutY * radiansPerDegree);
    const double sy = std::sin(aboutY * radiansPerDegree);
    const double cz = std::cos(aboutZ * radiansPerDegree);
    const double sz = std::sin(aboutZ * radiansPerDegree);
    return {{cy * cz, cy * sz, -sy},
            {sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy},
            {cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy},
            {}};
}

} // namespace

Transform rotationOf(const Angles& angles) {
    const double cy = std::cos(angles.yaw * radiansPerDegree);
    const double sy = std::sin(angles.yaw * radiansPerDegree);
    const double cp = std::cos(angles.pitch * radiansPerDegree);
    const double sp = std::sin(angles.pitch * radiansPerDegree);
    return {{cy, 0, -sy}, {sp * sy, cp, sp * cy}, {cp * sy, -sp, cp * cy}, {}};
}

Transform rotationOf(const Vec3f& euler) {
    return isZero(euler) ? Transform() : fromEuler(euler.X, euler.Y, euler.Z);
}

Vec3f eulerOf(const Transform& rotation) {
    // Of the two answers, the one with the least roll: the engine would give yaw 120 as (180, 60, 180).
    const Vec3& x = rotation.x;
    const double cosYaw2 = square(x.X) + square(x.Y);
    const bool locked = cosYaw2 < 1e-14;
    // Both times the size of the yaw's cosine.
    const double cosRoll = locked ? 1 : std::abs(x.X);
    const double sinRoll = locked ? 0 : x.Y * std::copysign(1.0, x.X);
    const auto [aboutX, aboutZ] = wrap360(atan2Degrees({sinRoll * rotation.z.X - cosRoll * rotation.z.Y, sinRoll},
                                                       {cosRoll * rotation.y.Y - sinRoll * rotation.y.X, cosRoll}));
    return {aboutX, wrap360(atan2Degrees(square(x.Z), -x.Z, cosYaw2, x.X))[0], aboutZ};
}

Transform rotationAlong(const Vec3& forward, const Vec3& up) {
    const Vec3 z = isZero(forward) ? Vec3(0, 0, 1) : unit(forward);
    const Vec3 side = cross(up, z);
    const Vec3 x = dot(side, side) > 1e-20 * dot(up, up) ? unit(side) : perpendicular(z);
    return {x, cross(z, x), z, {}};
}

Transform rotationAbout(const Vec3& turn) {
    const double angle = length(turn);
    if (angle == 0) {
        return {};
    }
    const Vec3 axis = turn * (1 / angle);
    // A node's rotation is floats, whose sine and cosine are much quicker.
    const auto reduced = static_cast<float>(angle - 2 * pi * std::floor(angle * (0.5 / pi) + 0.5));
    const double cosine = std::cos(reduced);
    const Vec3 s = axis * static_cast<double>(std::sin(reduced));
    const Vec3 k = axis * (1 - cosine);
    return {k * axis.X + Vec3(cosine, s.Z, -s.Y),
            k * axis.Y + Vec3(-s.Z, cosine, s.X),
            k * axis.Z + Vec3(s.Y, -s.X, cosine),
            {}};
}

Transform transposed(const Transform& rotation) {
    const Transform& r = rotation;
    return {{r.x.X, r.y.X, r.z.X}, {r.x.Y, r.y.Y, r.z.Y}, {r.x.Z, r.y.Z, r.z.Z}, {}};
}

ModelAxis::ModelAxis(const Vec3f& forward) {
    const Angles angles = anglesOf(widen(forward), {});
    yaw_ = static_cast<float>(angles.yaw);
    pitch_ = static_cast<float>(angles.pitch);
}

Vec3f ModelAxis::eulerForAny(Angles heading) const {
    return std::abs(heading.yaw) > 180 ? eulerFor(Angles{wrap180(heading.yaw), heading.pitch})
                                       : eulerFor(rotationOf(heading));
}

Transform ModelAxis::rotationFor(const Transform& heading) const {
    return yaw_ == 0 && pitch_ == 0 ? heading : heading * transposed(rotationOf(Angles{yaw_, pitch_}));
}

Angles ModelAxis::headingOf(const Transform& node) const {
    const Transform model = yaw_ == 0 && pitch_ == 0 ? node : node * rotationOf(Angles{yaw_, pitch_});
    // Facing straight up or down, the top of the head shows the yaw.
    const double noise = 1e-6 * maxAbs(model.z);
    const Angles heading = anglesOf(model.z, {}, noise);
    if (std::abs(heading.pitch) < 90) {
        return heading;
    }
    return {anglesOf(model.y * heading.pitch, {}).yaw, heading.pitch};
}

} // namespace irranim::detail
