#pragma once

#include "geometry/transform.h"

namespace irranim::detail {

/// A joint's matrix as a stretch and then a rotation. The engine's own split is wrong for half turns and mirrors.
class JointPose {
public:
    JointPose() = default;
    explicit JointPose(const Transform& matrix);

    [[nodiscard]] const Vec3& position() const { return stretch_.origin; }
    [[nodiscard]] const Transform& rotation() const { return rotation_; }
    /// Negative in X if it is mirrored.
    [[nodiscard]] Vec3 scale() const { return {stretch_.x.X, stretch_.y.Y, stretch_.z.Z}; }
    /// The matrix that those three give, as a node's do.
    [[nodiscard]] Transform withoutShear() const;

    /// A share of the way to another pose. `turn` is the whole turn in radians, kept from call to call and zero at
    /// first: it sets out the shorter way round, and keeps to that way while `to` moves.
    [[nodiscard]] Transform towards(const JointPose& to, double share, Vec3& turn) const;

private:
    Transform rotation_;
    Transform stretch_; ///< Its origin is the position.
};

/// Turns a matrix in place until it maps `own.z` along `wanted.z`, and `own.y` as near to `wanted.y` as it can.
Transform aligned(const Transform& matrix, const Transform& own, const Transform& wanted);

} // namespace irranim::detail
