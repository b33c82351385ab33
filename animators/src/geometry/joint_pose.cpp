#include "geometry/joint_pose.h"

#include "geometry/angles.h"
#include "geometry/screw.h"

namespace irranim::detail {
namespace {

/// Whose axes lie along the matrix's, but for X in a mirror. Axes of no length follow from the others.
Transform rotationIn(const Transform& matrix) {
    const Vec3 x = unit(matrix.isMirrored() ? -matrix.x : matrix.x);
    const Vec3 y = unit(matrix.y);
    const Vec3 z = unit(matrix.z);
    // Each axis is averaged with what the other two make of it, which shares any shear out among them.
    const Vec3 both = z + cross(x, y);
    const Vec3 forward = isZero(both) ? perpendicular(x + y) : unit(both);
    return rotationAlong(forward, y + cross(isZero(z) ? forward : z, x));
}

Transform placedAt(Transform axes, const Vec3& position) {
    axes.origin = position;
    return axes;
}

} // namespace

JointPose::JointPose(const Transform& matrix)
    : rotation_(rotationIn(matrix)), stretch_(placedAt(transposed(rotation_) * matrix, matrix.origin)) {}

Transform JointPose::withoutShear() const {
    const Vec3 size = scale();
    return {rotation_.x * size.X, rotation_.y * size.Y, rotation_.z * size.Z, position()};
}

Transform JointPose::towards(const JointPose& to, double share, Vec3& turn) const {
    const Vec3 shorter = Screw(rotation_, to.rotation_).turn();
    const Vec3 longer = shorter - unit(shorter) * (2 * pi);
    turn = length(longer - turn) < length(shorter - turn) ? longer : shorter;
    const Transform stretch = mix(stretch_, to.stretch_, share);
    return placedAt(rotationAbout(turn * share) * rotation_ * stretch, stretch.origin);
}

Transform aligned(const Transform& matrix, const Transform& own, const Transform& wanted) {
    const Transform now = rotationAlong(matrix.direction(own.z), matrix.direction(own.y));
    return placedAt(rotationAlong(wanted.z, wanted.y) * transposed(now) * matrix, matrix.origin);
}

} // namespace irranim::detail
