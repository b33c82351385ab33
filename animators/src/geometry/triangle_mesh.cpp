#include "geometry/triangle_mesh.h"

namespace irranim::detail {
namespace {

Float4 lanesOf(const Vec3f& v) {
    return {v.X, v.Y, v.Z, 0};
}

void setLane(Vec3x4& vectors, std::size_t lane, const Vec3f& v) {
    vectors.x[lane] = v.X;
    vectors.y[lane] = v.Y;
    vectors.z[lane] = v.Z;
}

} // namespace

TriangleMesh::TriangleMesh(const std::vector<Triangle>& triangles) {
    std::vector<BoxTree::Item> items;
    std::vector<Vec3f> normals(triangles.size());
    items.reserve(triangles.size());
    FloatBox all;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        const Triangle& triangle = triangles[i];
        const Vec3 ab = widen(triangle.pointB) - widen(triangle.pointA);
        const Vec3 ac = widen(triangle.pointC) - widen(triangle.pointA);
        const Vec3 normal = cross(ab, ac);
        if (dot(normal, normal) > 1e-18 * square(dot(ab, ab) + dot(ac, ac))) {
            normals[i] = narrow(unit(normal));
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
    tree_.shrink();
    const Float4 nan(std::numeric_limits<float>::quiet_NaN());
    const Vec3x4 unused{nan, nan, nan};
    packets_.reserve(leaves.size());
    for (const auto& [first, count] : leaves) {
        Packet& packet = packets_.emplace_back(Packet{unused, unused, unused, unused});
        for (std::size_t lane = 0; lane < count; ++lane) {
            const std::uint32_t index = first[lane].index();
            setLane(packet.normal, lane, normals[index]);
            setLane(packet.a, lane, triangles[index].pointA);
            setLane(packet.b, lane, triangles[index].pointB);
            setLane(packet.c, lane, triangles[index].pointC);
        }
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
