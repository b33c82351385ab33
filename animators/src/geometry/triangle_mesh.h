#pragma once

#include "geometry/box_tree.h"

namespace irranim::detail {

using Triangle = irr::core::triangle3df;

/// Twice the area long.
inline Vec3 normalOf(const Triangle& triangle) {
    return cross(widen(triangle.pointB) - widen(triangle.pointA), widen(triangle.pointC) - widen(triangle.pointA));
}

/// Triangles behind a tree, in packets of four. It never changes once built.
class TriangleMesh {
public:
    /// Leaves out triangles without area.
    explicit TriangleMesh(const std::vector<Triangle>& triangles);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const Box& bounds() const { return bounds_; }
    [[nodiscard]] std::vector<Triangle> triangles() const;

    /// Calls visit(a, b, c) for every triangle within `radius` of the segment before `limit`, and for a few
    /// more. `limit` is a share of the segment, and visit may lower it.
    template <class Visit>
    void search(const Vec3& from, const Vec3& to, double radius, const float& limit, const Visit& visit) const {
        const Probe probe(from, to, radius, extent_);
        tree_.search(probe, limit, [&](std::uint32_t leaf) {
            const Packet& packet = packets_[leaf];
            for (unsigned mask = packet.near(probe, limit); mask != 0;) {
                const std::size_t lane = takeLane(mask);
                visit(corner(packet.a, lane), corner(packet.b, lane), corner(packet.c, lane));
            }
        });
    }

private:
    /// Unused lanes hold NaN, which fails every test.
    struct Packet {
        Vec3x4 normal, a, b, c;

        /// The lanes for which the probe comes near the plane, and is not wholly outside one edge while it is.
        [[nodiscard]] unsigned near(const Probe& probe, float limit) const {
            const Vec3x4 fromA = probe.origin - a;
            const Float4 height = normal.dot(fromA);
            const Float4 perDescent = Float4(-1) / normal.dot(probe.delta);
            const Float4 first = (height - probe.radius) * perDescent;
            const Float4 second = (height + probe.radius) * perDescent;
            const Float4 enters = most(least(first, second), 0.0F);
            const Float4 leaves = least(most(first, second), limit);
            const unsigned mask = atMost(enters, leaves);
            if (mask == 0) {
                return 0;
            }
            const auto within = [&](const Vec3x4& edge, const Vec3x4& offset) {
                const Vec3x4 outward = edge.cross(normal);
                const Float4 rate = outward.dot(probe.delta);
                const Float4 nearest = outward.dot(offset) + least(rate * enters, rate * leaves);
                return atMost(nearest, probe.radius * squareRoot(edge.dot(edge)));
            };
            return mask & within(b - a, fromA) & within(c - b, probe.origin - b) & within(a - c, fromA);
        }
    };

    static Vec3 corner(const Vec3x4& corners, std::size_t lane) {
        return {corners.x[lane], corners.y[lane], corners.z[lane]};
    }

    BoxTree tree_;
    std::vector<Packet> packets_;
    Box bounds_;
    double extent_ = 0;
    std::size_t size_ = 0;
};

} // namespace irranim::detail
