#pragma once

#include <irrlicht.h>

#include <optional>
#include <unordered_map>
#include <vector>

/// Brute-force geometry in double precision that shares no code or method with the library.
namespace irranim::test::reference {

using Point = irr::core::vector3d<double>;
using Triangle = irr::core::triangle3df;

inline Point point(const irr::core::vector3df& v) {
    return {v.X, v.Y, v.Z};
}

double distance(const Point& from, const Triangle& triangle);
/// The share of the segment at which a sphere first touches the triangle, from the quadratics of its face,
/// its edges' cylinders and its corners' spheres. With radius 0, of a ray.
std::optional<double> cast(const Point& from, const Point& to, double radius, const Triangle& triangle);
std::optional<double> cast(const Point& from, const Point& to, double radius, const std::vector<Triangle>& triangles);

/// Triangles sorted into cells, for asking the same of a level.
class Grid {
public:
    Grid(std::vector<Triangle> triangles, double cellSize);

    [[nodiscard]] bool crosses(const Point& from, const Point& to) const;
    [[nodiscard]] bool isClear(const Point& centre, double radius) const;

private:
    template <class Visit> void forEachCell(const Point& a, const Point& b, double margin, const Visit& visit) const;
    template <class Test> bool anyNear(const Point& a, const Point& b, double margin, const Test& test) const;

    std::vector<Triangle> triangles_;
    std::vector<std::size_t> huge_;
    std::unordered_map<long long, std::vector<std::size_t>> cells_;
    double cellSize_;
};

} // namespace irranim::test::reference
