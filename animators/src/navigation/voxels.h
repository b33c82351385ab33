#pragma once

#include "navigation/tile.h"
#include "world/scenery.h"

#include <Recast.h>

#include <memory>

namespace irranim::detail::nav {

template <class T, void (*release)(T*)> struct RecastDeleter {
    void operator()(T* object) const { release(object); }
};
template <class T, void (*release)(T*)> using RecastPointer = std::unique_ptr<T, RecastDeleter<T, release>>;

/// The cells of one tile, and of a border round it, on which a body's middle may be.
class Voxels {
public:
    Voxels(const Scenery::View& scenery, const BodyProfile& body, TileKey key);

    /// The height, if there is nothing but one level floor in and round the tile. It has no cells then.
    [[nodiscard]] const std::optional<double>& openFloor() const { return openFloor_; }
    /// Null if there is no ground.
    [[nodiscard]] rcCompactHeightfield* cells() const { return cells_.get(); }
    [[nodiscard]] int border() const { return border_; }
    /// Of the ground that is this many of Recast's height units up.
    [[nodiscard]] double heightOf(int units) const { return bottom_ + (units - 0.5) * heightUnit_; }
    /// Those with either end in the tile.
    [[nodiscard]] std::vector<Leap> findDrops() const;

private:
    /// Triangles, in cells from `origin_`.
    struct Soup {
        std::vector<Vec3> corners;
        std::vector<unsigned char> areas;
        double lowestGround = infinity, highestGround = -infinity;
    };
    struct Cell {
        int x, z;
        unsigned span;
    };

    void gather(Soup& soup) const;
    void addTriangle(Soup& soup, const std::array<Vec3, 3>& corners) const;
    void addPlane(Soup& soup, const Shape& plane) const;
    void addCapsule(Soup& soup, const Shape& capsule) const;
    [[nodiscard]] std::optional<double> findOpenFloor(const Soup& soup) const;
    void rasterize(const Soup& soup);
    void erode();
    [[nodiscard]] std::optional<Cell> neighbourOf(const Cell& cell, int direction) const;
    [[nodiscard]] Vec3 placeOf(const Cell& cell) const;
    /// Cells from the body's axis to the nearest wall, or `most`. `ofCorners` takes off what the cell's corners
    /// stick out further than its sides do.
    [[nodiscard]] double clearanceAt(const Cell& cell, double most, bool ofCorners) const;
    /// Whether the body fits here, between two walls that leave it little room.
    [[nodiscard]] bool fitsInPassage(const Cell& cell) const;
    /// Calls visit(cells, normal) for the walls near the body's axis.
    template <class Visit> void forEachWall(const Cell& cell, double reach, const Visit& visit) const;
    [[nodiscard]] std::optional<Leap> dropFrom(const Cell& cell, int direction) const;
    template <class Visit> void forEachCell(const Visit& visit) const;

    const Scenery::View& scenery_;
    BodyProfile body_;
    double cellSize_; ///< In world units.
    int border_;
    int width_;
    Point origin_;
    std::optional<double> openFloor_;
    double bottom_ = 0;
    double heightUnit_ = 1;
    RecastPointer<rcCompactHeightfield, rcFreeCompactHeightfield> cells_;
};

} // namespace irranim::detail::nav
