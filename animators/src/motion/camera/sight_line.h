#pragma once

#include "collision/caster.h"

namespace irranim::detail {

/// The line from a point on a camera's target to where the camera would like to be. Shares are of its length.
class SightLine {
public:
    /// `radius` is the camera's clearance.
    SightLine(const Caster& world, const Vec3& from, const Vec3& to, double radius)
        : world_(world), from_(from), way_(to - from), radius_(radius) {}

    /// The greatest share, up to `most`, at which the camera is clear of all surfaces and no wall hides the target.
    [[nodiscard]] double clearShare(double most) const;
    /// Whether it ends in ground that rises behind the target, such as a hill or stairs.
    [[nodiscard]] bool meetsGround() const;

private:
    [[nodiscard]] Vec3 at(double share) const { return from_ + way_ * share; }
    /// Up to the first thing that is wider than the camera both ways. A pole or a rail hides nothing.
    [[nodiscard]] double visibleShare() const;
    /// `likely` is the normal of the surface that is most likely to be in the way.
    [[nodiscard]] bool isClearAt(double share, const Vec3& likely) const;

    const Caster& world_;
    Vec3 from_, way_;
    double radius_;
};

} // namespace irranim::detail
