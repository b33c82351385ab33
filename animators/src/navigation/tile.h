#pragma once

#include "geometry/vector.h"

#include <irranim/pathfinder.h>

#include <array>
#include <cstdint>
#include <vector>

/// In here lengths are in cells, which are half a body's radius wide. The corners of polygons are whole numbers, so
/// it is exact to ask on which side of a line through two of them a third one lies.
namespace irranim::detail::nav {

inline constexpr double cellsPerRadius = 2;
inline constexpr int tileCells = 64;
/// Searches that are kept for others who go to the same goal.
inline constexpr std::size_t keptSearches = 4;

/// On the map.
struct Point {
    double x = 0, z = 0;

    Point operator+(const Point& other) const { return {x + other.x, z + other.z}; }
    Point operator-(const Point& other) const { return {x - other.x, z - other.z}; }
    Point operator*(double factor) const { return {x * factor, z * factor}; }
    bool operator==(const Point& other) const { return x == other.x && z == other.z; }
};
/// Above 0 if `b` is to the left of `a`. Polygons have their insides to the left of their edges.
inline double cross(const Point& a, const Point& b) {
    return a.x * b.z - a.z * b.x;
}
inline double dot(const Point& a, const Point& b) {
    return a.x * b.x + a.z * b.z;
}
inline double length(const Point& a) {
    return std::sqrt(dot(a, a));
}
inline Point onMap(const Vec3& place) {
    return {place.X, place.Z};
}
inline Vec3 atHeight(const Point& point, double y) {
    return {point.x, y, point.z};
}

struct TileKey {
    std::int32_t x = 0, z = 0;

    static TileKey of(const Point& point);
    bool operator==(const TileKey& other) const { return x == other.x && z == other.z; }
    [[nodiscard]] Point low() const { return {static_cast<double>(x) * tileCells, static_cast<double>(z) * tileCells}; }
    [[nodiscard]] double distanceTo(const Point& point) const;

    struct Hash {
        std::size_t operator()(const TileKey& key) const {
            return static_cast<std::size_t>(key.x) * 73856093U + static_cast<std::size_t>(key.z) * 19349663U;
        }
    };
};

/// Both ends included.
struct TileRange {
    TileKey low, high;

    [[nodiscard]] bool contains(const TileKey& key) const {
        return key.x >= low.x && key.x <= high.x && key.z >= low.z && key.z <= high.z;
    }
    [[nodiscard]] double count() const { return (high.x - low.x + 1.0) * (high.z - low.z + 1.0); }
    template <class Visit> void forEach(const Visit& visit) const {
        for (TileKey key = low; key.z <= high.z; ++key.z) {
            for (key.x = low.x; key.x <= high.x; ++key.x) {
                visit(key);
            }
        }
    }
};

struct Corner;
struct Leap;
struct Polygon;
struct Tile;

/// The directions from `right` round to `left`, which is less than half a turn. With both zero, all directions.
struct Cone {
    Point right, left;

    [[nodiscard]] bool has(const Point& way) const { return cross(right, way) >= 0 && cross(way, left) >= 0; }
};

/// A cone that enters a polygon between two points.
struct Beam {
    Cone cone;
    Point from, to;
    Polygon* polygon = nullptr;
};

/// What is in sight from a corner, to one side. Searches share it.
struct View {
    struct Sighting {
        Corner* corner;
        Point way;
        double cost;
        Cone onward;
    };

    std::vector<Sighting> corners; ///< That a shortest path could turn at.
    std::vector<Leap*> leaps;      ///< That end in it.
    std::vector<Beam> beyond;      ///< Where it has not looked further.
    int uses = 0;
};

/// Up to 1e-4 cells. Of two ways that are as long it picks one, and so always the same, whatever has been searched
/// before.
inline double costOfTurnAt(const Point& point) {
    const double mixed = point.x * 0.7548776662 + point.z * 0.5698402910;
    return 1e-6 + 1e-4 * (mixed - static_cast<double>(static_cast<std::int64_t>(mixed)) + 1) / 2;
}

/// What one of the kept searches has noted on something. It holds only if `search` is that one's number.
template <class Value> struct Mark {
    std::uint32_t search = 0;
    Value value{};
};

/// A place at which shortest paths may turn: a vertex where a wall sticks out, or the start of a drop or a link.
struct Corner {
    Point point;
    double y = 0;
    Point wallBefore, wallAfter; ///< From it along its two walls; zero if it has none.
    std::vector<Polygon*> polygons;
    std::array<Mark<std::int32_t>, keptSearches> nearestRoot;
    std::array<View, 2> views;
    std::optional<Vec3f> onPaths; ///< In the world, once a path has turned here.
};

/// A drop or a link, one way.
struct Leap {
    Vec3 from, to;
    double cost = 0;
    std::optional<LinkId> link;
    Polygon* fromPolygon = nullptr; ///< These two are looked up when first needed.
    Polygon* toPolygon = nullptr;
    Corner* start = nullptr;
};

/// The stretch of an edge on a tile's side that leads into one polygon of the next tile.
struct Portal {
    Point from, to;
    Polygon* polygon;
};

/// From a polygon's vertex to its next.
struct Edge {
    static constexpr std::int8_t inside = -1;
    static constexpr std::uint16_t notJoined = 0xFFFF;

    Point from;
    Polygon* across = nullptr; ///< In the same tile.
    Corner* corner = nullptr;  ///< At `from`, once that has been looked at.
    float y = 0;
    std::uint16_t firstPortal = notJoined;
    std::uint8_t portalCount = 0;
    std::int8_t side = inside; ///< Of the tile, as Recast numbers them: -X, +Z, +X, -Z.
    bool touchesWall = false;  ///< Or the tile's side, at `from`.
    bool mayBeCorner = false;  ///< It touches a wall, and has not been found to be flat or hollow.

    [[nodiscard]] bool isWall() const { return !across && side == inside; }
};

/// The polygons of a tile that are connected within it.
struct Patch {
    Tile* tile = nullptr;
    std::vector<Polygon*> polygons;
    Box bounds;
    /// Those that one gets to from it, and those from which one gets to it; looked up when first needed.
    std::array<std::optional<std::vector<Patch*>>, 2> neighbours;
    Patch* joined = nullptr; ///< Leads to one that stands for all which it is known to walk to, and they to it.
    std::array<std::uint32_t, 2> reachedIn{}; ///< The latest floods, forwards and backwards.
};

/// The ground's height over a Recast region, which never overlaps itself: one sample for four cells.
struct HeightMap {
    [[nodiscard]] double at(const Point& point) const;

    Point low;
    int width = 0, depth = 0;
    float level = 0;            ///< All of it, if there are no samples.
    std::vector<float> samples; ///< NaN where the region is not.
};

/// Convex.
struct Polygon {
    [[nodiscard]] const Point& endOf(std::size_t edge) const { return edges[edge + 1 == count ? 0 : edge + 1].from; }
    /// Its outline counts.
    [[nodiscard]] bool contains(const Point& point) const;
    [[nodiscard]] Point nearestTo(const Point& point) const;
    [[nodiscard]] Point middle() const;

    Edge* edges = nullptr;
    std::uint32_t count = 0;
    Tile* tile = nullptr;
    Patch* patch = nullptr;
    const HeightMap* heights = nullptr;
    Point low, high;
    std::array<Mark<std::int32_t>, keptSearches> latestArrival;
    std::vector<Leap*> leapsIn;
    std::vector<std::pair<Corner*, Cone>> seenFrom; ///< In their views.
};

struct Tile {
    TileKey key;
    std::vector<Polygon> polygons;
    std::vector<Edge> edges;
    std::vector<Patch> patches;
    std::vector<HeightMap> heightMaps;
    std::vector<Leap> drops;   ///< With either end in it.
    bool isSurrounded = false; ///< Those round it have been found to be baked.

    /// The rest, and all that leads out of the tile, holds for this version of the mesh.
    std::uint32_t version = 0;
    std::vector<Portal> portals;
    std::vector<Leap*> leapsOut;
};

/// A point of the mesh.
struct Spot {
    Polygon* polygon = nullptr;
    Point point;

    explicit operator bool() const { return polygon != nullptr; }
    [[nodiscard]] Vec3 place() const { return atHeight(point, polygon->heights->at(point)); }
};

/// Moved towards the middle of its polygon, so that it lies on no edge and in line with no two vertices.
Spot inside(const Spot& spot, double by = 1e-5);

} // namespace irranim::detail::nav
