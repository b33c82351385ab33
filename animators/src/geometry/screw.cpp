#include "geometry/screw.h"

#include "geometry/angles.h"

namespace irranim::detail {
namespace {

/// The shorter turn that gives a rotation, by way of its quaternion.
Vec3 turnOf(const Transform& r) {
    const Vec3 twiceSine(r.y.Z - r.z.Y, r.z.X - r.x.Z, r.x.Y - r.y.X);
    const double twiceCosine = r.x.X + r.y.Y + r.z.Z - 1;
    Vec3 axis = twiceSine;
    if (twiceCosine < 0) { // Near half a turn the sine is lost in rounding, but the symmetric part has the axis.
        const std::array<Vec3, 3> columns{Vec3(2 * r.x.X - twiceCosine, r.x.Y + r.y.X, r.x.Z + r.z.X),
                                          Vec3(r.x.Y + r.y.X, 2 * r.y.Y - twiceCosine, r.y.Z + r.z.Y),
                                          Vec3(r.x.Z + r.z.X, r.y.Z + r.z.Y, 2 * r.z.Z - twiceCosine)};
        axis = *std::max_element(columns.begin(), columns.end(),
                                 [](const Vec3& a, const Vec3& b) { return dot(a, a) < dot(b, b); });
        axis *= std::copysign(1.0, dot(axis, twiceSine));
    }
    return unit(axis) * std::atan2(length(twiceSine), twiceCosine);
}

/// Rodrigues' formula, and its integral over the turn, for one turn and any vector.
class Turning {
public:
    explicit Turning(const Vec3& turn) : turn_(turn) {
        const double angle2 = dot(turn, turn);
        if (angle2 < 1e-6) { // Series, where the closed forms would cancel.
            first_ = 1 - angle2 / 6 * (1 - angle2 / 20);
            second_ = 0.5 - angle2 / 24;
            third_ = 1.0 / 6 - angle2 / 120;
        } else {
            const double angle = std::sqrt(angle2);
            first_ = std::sin(angle) / angle;
            second_ = (1 - std::cos(angle)) / angle2;
            third_ = (1 - first_) / angle2;
        }
    }

    [[nodiscard]] Vec3 turned(const Vec3& v) const { return series(v, first_, second_); }
    [[nodiscard]] Transform turned(const Transform& axes) const {
        return {turned(axes.x), turned(axes.y), turned(axes.z), {}};
    }
    /// Where a point gets to whose velocity `v` turns along.
    [[nodiscard]] Vec3 way(const Vec3& v) const { return series(v, second_, third_); }
    /// The velocity that gives this way.
    [[nodiscard]] Vec3 velocityFor(const Vec3& way) const {
        const double angle2 = dot(turn_, turn_);
        return series(way, -0.5, angle2 < 1e-6 ? 1.0 / 12 : (1 - first_ / (2 * second_)) / angle2);
    }

private:
    [[nodiscard]] Vec3 series(const Vec3& v, double once, double twice) const {
        const Vec3 side = cross(turn_, v);
        return v + side * once + cross(turn_, side) * twice;
    }

    Vec3 turn_;
    double first_, second_, third_;
};

} // namespace

Screw::Screw(const Transform& from, const Transform& to) : from_(from), slide_(to.origin - from.origin) {
    if (from.hasSameAxes(to)) {
        return;
    }
    // Of the poses' own axes, so that stretching along them is not taken for a turn.
    turn_ = turnOf(rotationAlong(to.z, to.y) * transposed(rotationAlong(from.z, from.y)));
    slide_ = Turning(turn_).velocityFor(slide_);
    stretch_ = Turning(-turn_).turned(to) - from.linear();
}

Transform Screw::at(double share) const {
    Transform pose = from_ + stretch_ * share;
    if (isZero(turn_)) {
        pose.origin += slide_ * share;
        return pose;
    }
    const Turning turning(turn_ * share);
    pose = turning.turned(pose);
    pose.origin = from_.origin + turning.way(slide_ * share);
    return pose;
}

Transform Screw::velocityAt(double share, const Transform& toLocal) const {
    if (isZero(turn_)) {
        return Transform{stretch_.x, stretch_.y, stretch_.z, slide_} * toLocal;
    }
    const Turning turning(turn_ * share);
    const Transform axes = from_ + stretch_ * share;
    Transform rate =
        turning.turned(Transform{cross(turn_, axes.x), cross(turn_, axes.y), cross(turn_, axes.z), {}} + stretch_);
    rate.origin = turning.turned(slide_);
    return rate * toLocal;
}

double Screw::longestWay(const Box& local) const {
    const auto furthest = [&](const Transform& map) {
        const Box images = map.box(local);
        return length(images.centre()) + 0.5 * length(images.high - images.low);
    };
    const Transform rigid{cross(turn_, from_.x), cross(turn_, from_.y), cross(turn_, from_.z), slide_};
    return furthest(rigid) + (1 + length(turn_)) * furthest(stretch_);
}

} // namespace irranim::detail
