#pragma once

#include "collision/surroundings.h"
#include "support/dice.h"

#include <gtest/gtest.h>

#include <deque>
#include <functional>

/// Tests of the layers that need no device. In here the internal names win over the other tests' fixtures.
namespace irranim::detail::deviceless {

using test::Dice;

inline ::testing::AssertionResult closeTo(const Vec3& actual, const Vec3& expected, double tolerance) {
    if (length(actual - expected) <= tolerance) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << '(' << actual.X << ", " << actual.Y << ", " << actual.Z << ") is "
                                         << length(actual - expected) << " from (" << expected.X << ", " << expected.Y
                                         << ", " << expected.Z << ')';
}

inline Transform shiftBy(const Vec3& way) {
    Transform pose;
    pose.origin = way;
    return pose;
}

/// About the line through a point. `axis` has unit length.
inline Transform turnAbout(const Vec3& axis, double radians, const Vec3& through = {}) {
    const auto turned = [&](const Vec3& v) {
        const Vec3 along = axis * dot(axis, v);
        return along + (v - along) * std::cos(radians) + cross(axis, v) * std::sin(radians);
    };
    return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), through - turned(through)};
}

/// Around the origin, with the faces looking outwards.
inline std::vector<Triangle> boxTriangles(const Vec3f& half) {
    const std::array<Vec3f, 3> axes{{{half.X, 0, 0}, {0, half.Y, 0}, {0, 0, half.Z}}};
    std::vector<Triangle> triangles;
    for (std::size_t i = 0; i < 3; ++i) {
        for (const float side : {-1.0F, 1.0F}) {
            const Vec3f middle = axes[i] * side;
            const Vec3f u = axes[(i + 1) % 3] * side;
            const Vec3f& v = axes[(i + 2) % 3];
            triangles.emplace_back(middle - u - v, middle + u - v, middle + u + v);
            triangles.emplace_back(middle - u - v, middle + u + v, middle - u + v);
        }
    }
    return triangles;
}

/// A ColliderSet, and the parts that it borrows. Their keys rise in the order of adding.
class Parts {
public:
    ColliderPart& addBox(const Vec3f& half, const Transform& pose) {
        return add({}, std::make_shared<TriangleMesh>(boxTriangles(half)), pose);
    }
    ColliderPart& addPlane(const Vec3& point, const Vec3& normal) { return add(Shape::plane(point, normal), {}, {}); }
    ColliderPart& addFloor() { return addPlane({}, upward(1)); }
    ColliderPart& addCapsule(const Vec3& feet, double radius, double height) {
        return add(Shape::capsule(upward(radius), height - 2 * radius, radius), {}, shiftBy(feet));
    }

    /// With a watch, which joins the set.
    Surroundings seenBy(Watch& watch) {
        watch.join(&set.watches());
        return {&set, {}, &watch};
    }

    ColliderSet set;

private:
    /// It is its own owner, so a filter can ignore it by its address.
    class Part : public ColliderPart {
        [[nodiscard]] bool isLeftOutBy(const PartFilter& filter) const override { return filter.ignore == this; }
    };

    ColliderPart& add(const Shape& shape, std::shared_ptr<const TriangleMesh> mesh, const Transform& pose) {
        ColliderPart& part = parts_.emplace_back();
        part.key.id = static_cast<ColliderId>(parts_.size());
        part.shape = shape;
        part.mesh = std::move(mesh);
        set.place(part, pose);
        return part;
    }

    std::deque<Part> parts_;
};

} // namespace irranim::detail::deviceless
