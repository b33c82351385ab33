#include "geometry/triangle_mesh.h"

namespace irranim::detail {
namespace {

Float4 lanesOf(const Vec3f& v) {
    return {v.X, v.Y, v.Z, 0};
}

Vec3x4 packed(const std::array<Float4, 4>& vectors) {
    const auto [x, y, z] = transposed(vectors[0], vectors[1], vectors[2], vectors[3]);
    return {x, y, z};
}

} // namespace

TriangleMesh::TriangleMesh(const std::vector<Triangle>& triangles) {
    std::vector<BoxTree::Item> items;

    items.reserve(triangles.size());
    FloatBox all;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        const Triangle& triangle = triangles[i];
        const Vec3 ab = widen(triangle.pointB) - widen(triangle.pointA);
        const Vec3 ac = widen(triangle.pointC) - widen(triangle.pointA);
        if (const Vec3 normal = normalOf(triangle); dot(normal, normal) > 1e-18 * square(dot(ab, ab) + dot(ac, ac))) {
            const Float4 a = lanesOf(triangle.pointA);
            const Float4 b = lanesOf(triangle.pointB);
            const Float4 c = lanesOf(triangle.pointC);
            const FloatBox box{least(least(a, b), c), most(most(a, b), c)};
            items.emplace_back(box, i);
            all.add(box);
        }
    }
    size_ = items.size();
    bounds_ = {{all.low[0], all.low[1], all.low[2]}, {all.high[0], all.high[1], all.high[2]}};
    extent_ = std::max(maxAbs(bounds_.low), maxAbs(bounds_.high));

    // The packets are filled afterwards, when their number is known.
    std::vector<std::pair<const BoxTree::Item*, std::size_t>> leaves;
    leaves.reserve(size_ / 2);
    tree_.build(items, 4, [&](const BoxTree::Item* first, std::size_t count) {
        leaves.emplace_back(first, count);
        return static_cast<std::uint32_t>(leaves.size() - 1);
    });
    const Float4 nan(std::numeric_limits<float>::quiet_NaN());
    packets_.reserve(leaves.size());
    for (const auto& [first, count] : leaves) {
        std::array<Float4, 4> normal{nan, nan, nan, nan};
        auto a = normal;
        auto b = normal;
        auto c = normal;
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Triangle& triangle = triangles[first[lane].index()];
            normal[lane] = lanesOf(narrow(unit(normalOf(triangle))));
            a[lane] = lanesOf(triangle.pointA);
            b[lane] = lanesOf(triangle.pointB);
            c[lane] = lanesOf(triangle.pointC);
        }
        packets_.push_back({packed(normal), packed(a), packed(b), packed(c)});
    }
}

std::vector<Triangle> TriangleMesh::triangles() const {
    std::vector<Triangle> result;
    result.reserve(size_);
    for (const Packet& packet : packets_) {
        for (std::size_t lane = 0; lane < 4 && !std::isnan(packet.a.x[lane]); ++lane) {
            result.emplace_back(narrow(corner(packet.a, lane)), narrow(corner(packet.b, lane)),
                                narrow(corner(packet.c, lane)));
        }
    }
    return result;
}

} // namespace irranim::detail
