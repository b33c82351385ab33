#pragma once

#include "navigation/tile.h"
#include "world/scenery.h"

#include <deque>
#include <memory>
#include <unordered_map>

namespace irranim::detail::nav {

/// The tiles for one profile of body. Each is baked, and joined to the next, when something first gets there.
class NavMesh {
public:
    NavMesh(const Scenery& scenery, const BodyProfile& body) : scenery_(scenery), body_(body) {}

    [[nodiscard]] const Scenery& scenery() const { return scenery_; }
    [[nodiscard]] const BodyProfile& body() const { return body_; }
    /// In world units.
    [[nodiscard]] double cellSize() const { return body_.radius / cellsPerRadius; }
    /// Heights that differ by less than this are one floor.
    [[nodiscard]] double sameFloor() const { return 0.6 * body_.height / cellSize(); }
    /// All pointers into the mesh hold while this stays the same.
    [[nodiscard]] std::uint32_t version() const { return version_; }

    Tile& tileAt(TileKey key);
    /// The polygon that a place is on.
    Spot locate(const Vec3& place);
    /// The nearest spot within `reach` on the map, on the place's floor, that passes the test.
    Spot nearest(const Vec3& place, double reach, FunctionRef<bool(const Spot&)> isGood);

    /// Calls visit(polygon, from, to) for each stretch of an edge that leads into another polygon.
    template <class Visit> void forEachWayOut(const Polygon& polygon, std::size_t index, const Visit& visit) {
        Edge& edge = polygon.edges[index];
        if (edge.across) {
            visit(*edge.across, edge.from, polygon.endOf(index));
        } else if (edge.side != Edge::inside) {
            if (edge.firstPortal == Edge::notJoined) {
                join(polygon, index);
            }
            for (std::size_t i = 0; i < edge.portalCount; ++i) {
                const Portal portal = polygon.tile->portals[edge.firstPortal + i];
                visit(*portal.polygon, portal.from, portal.to);
            }
        }
    }
    /// At the start of an edge that mayBeCorner; null if there is none after all.
    Corner* cornerAt(Polygon& polygon, std::size_t index) {
        return polygon.edges[index].corner ? polygon.edges[index].corner : findCorner(polygon, index);
    }
    /// These two are null for an end that is not on the mesh.
    Corner* startOf(Leap& leap);
    /// Given one of a leap's ends and its polygon, which it fills in.
    Polygon* polygonOf(Vec3& end, Polygon*& polygon);
    /// The user's, one for each way.
    std::vector<Leap>& links();

    struct Trace {
        double share = 1;
        Point wallNormal;
        Polygon* last = nullptr;
    };
    Trace trace(const Spot& from, const Point& to);

    /// Those that a box of the world touches, or would if its edge were a wall.
    [[nodiscard]] TileRange tilesUnder(const Box& box) const;
    [[nodiscard]] bool has(TileKey key) const { return tiles_.count(key) != 0; }
    /// Whether those round it are baked, as far as they are in `area`.
    bool isSurrounded(Tile& tile, const TileRange& area) const;
    void add(std::unique_ptr<Tile> tile);
    void forEachTile(FunctionRef<void(const Tile&)> visit) const;

    /// As WalkMesh has them.
    void expectChange(const Box& box);
    bool bakeAhead();
    void takeChanges();
    /// Forgets all that leads from one tile to another.
    void unjoin();

private:
    using Tiles = std::unordered_map<TileKey, std::unique_ptr<Tile>, TileKey::Hash>;

    void refresh(Tile& tile);
    void join(const Polygon& polygon, std::size_t index);
    Corner* findCorner(Polygon& polygon, std::size_t index);
    void addLeaps(Tile& tile, std::vector<Leap>& leaps);
    Spot nearestIn(Tile& tile, const Vec3& place, double reach, FunctionRef<bool(const Spot&)> isGood) const;
    /// Those that are baked, and that the expected changes touch.
    [[nodiscard]] std::vector<TileKey> changingTiles() const;

    const Scenery& scenery_;
    BodyProfile body_;
    Tiles tiles_;
    Tile* latest_ = nullptr; ///< That was asked for.
    std::uint32_t version_ = 1;
    std::deque<Corner> corners_;
    std::optional<std::vector<Leap>> links_;

    std::vector<TileRange> changing_;
    Tiles bakedAhead_;        ///< Null for those that are yet to be.
    bool bakesAhead_ = false; ///< It has yet to list them.
};

} // namespace irranim::detail::nav
