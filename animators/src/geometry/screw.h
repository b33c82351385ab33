#pragma once

#include "geometry/transform.h"

namespace irranim::detail {

/// The steadiest way from one pose to another: a turn about a fixed axis, with a slide along it (Chasles'
/// theorem). The axis does not depend on where a pose has its origin, so a door keeps its hinge, and parts that
/// move as one stay together. A change of scale is spread evenly over the way. Shares run from 0 to 1.
class Screw {
public:
    Screw() = default;
    /// `from` must not flatten space.
    Screw(const Transform& from, const Transform& to);

    [[nodiscard]] Transform at(double share) const;
    /// At that share, maps a point to its velocity in whole ways.
    [[nodiscard]] Transform velocityAt(double share, const Transform& toLocal) const;
    /// About the vector, by its length in radians.
    [[nodiscard]] const Vec3& turn() const { return turn_; }
    /// No point of a box in the poses' own space goes further than this.
    [[nodiscard]] double longestWay(const Box& local) const;
    /// Nor does one stray further than this from its chord.
    [[nodiscard]] double strayOf(const Box& local) const { return longestWay(local) * length(turn_) / 8; }

private:
    Transform from_;
    Transform stretch_{{}, {}, {}, {}}; ///< What is added to the axes on the way, before they are turned.
    Vec3 turn_;
    Vec3 slide_; ///< The origin's velocity as it sets out.
};

} // namespace irranim::detail
