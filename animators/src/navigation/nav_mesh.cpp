// Keeping the tiles. nav_mesh_queries.cpp finds places and ways in them.

#include "navigation/nav_mesh.h"

#include "navigation/tile_baker.h"

#include <algorithm>

namespace irranim::detail::nav {
namespace {

/// Cells from a collider within which it changes the mesh: erosion, and with drops their reach.
constexpr double reachOfChange = 6;
constexpr double reachWithDrops = 13;

} // namespace

Tile& NavMesh::tileAt(TileKey key) {
    if (latest_ && latest_->key == key) {
        return *latest_;
    }
    std::unique_ptr<Tile>& held = tiles_[key];
    if (!held) {
        held = bakeTile(scenery_.current(), body_, key);
    }
    Tile& tile = *held;
    if (tile.version != version_) {
        refresh(tile);
    }
    return *(latest_ = &tile);
}

bool NavMesh::isSurrounded(Tile& tile, const TileRange& area) const {
    if (!std::exchange(tile.isSurrounded, true)) {
        const auto [x, z] = tile.key;
        TileRange{{x - 1, z - 1}, {x + 1, z + 1}}.forEach(
            [&](const TileKey& key) { tile.isSurrounded = tile.isSurrounded && (!area.contains(key) || has(key)); });
    }
    return tile.isSurrounded;
}

void NavMesh::add(std::unique_ptr<Tile> tile) {
    const TileKey key = tile->key;
    tiles_.try_emplace(key, std::move(tile));
}

void NavMesh::forEachTile(FunctionRef<void(const Tile&)> visit) const {
    for (const auto& [key, tile] : tiles_) {
        visit(*tile);
    }
}

void NavMesh::refresh(Tile& tile) {
    tile.version = version_;
    tile.portals.clear();
    tile.leapsOut.clear();
    for (Edge& edge : tile.edges) {
        edge.corner = nullptr;
        edge.firstPortal = Edge::notJoined;
        edge.mayBeCorner = edge.touchesWall;
    }
    for (Patch& patch : tile.patches) {
        patch.neighbours = {};
        patch.joined = &patch;
    }
    for (Polygon& polygon : tile.polygons) {
        polygon.leapsIn.clear();
        polygon.seenFrom.clear();
    }
    for (Leap& drop : tile.drops) {
        drop.fromPolygon = drop.toPolygon = nullptr;
        drop.start = nullptr;
    }
    addLeaps(tile, tile.drops);
    addLeaps(tile, links());
}

/// An end meets the mesh in the tile that it lies in, so that no other need be baked.
void NavMesh::addLeaps(Tile& tile, std::vector<Leap>& leaps) {
    const auto meet = [&](Vec3& end, Polygon*& polygon, double reach) {
        const Spot spot = TileKey::of(onMap(end)) == tile.key
                              ? nearestIn(tile, end, reach, [](const Spot&) { return true; })
                              : Spot();
        if (spot) {
            polygon = spot.polygon;
            end = inside(spot).place();
        }
        return spot.polygon;
    };
    for (Leap& leap : leaps) {
        const double reach = leap.link ? 3 * cellsPerRadius : 1.5;
        if (meet(leap.from, leap.fromPolygon, reach)) {
            tile.leapsOut.push_back(&leap);
        }
        if (Polygon* polygon = meet(leap.to, leap.toPolygon, reach)) {
            polygon->leapsIn.push_back(&leap);
        }
    }
}

std::vector<Leap>& NavMesh::links() {
    if (!links_) {
        links_.emplace();
        for (const auto& [id, link] : scenery_.links) {
            const Vec3 from = widen(link.from) / cellSize();
            const Vec3 to = widen(link.to) / cellSize();
            // A person walks about five radii a second.
            const double cost = link.seconds ? 5 * cellsPerRadius * *link.seconds : detail::length(to - from);
            if ((link.layers & body_.layers) != 0) {
                links_->push_back({from, to, cost, id});
                if (link.bothWays) {
                    links_->push_back({to, from, cost, id});
                }
            }
        }
    }
    return *links_;
}

TileRange NavMesh::tilesUnder(const Box& box) const {
    const Point reach = Point{1, 1} * (body_.maxDrop > body_.stepHeight ? reachWithDrops : reachOfChange);
    return {TileKey::of(onMap(box.low / cellSize()) - reach), TileKey::of(onMap(box.high / cellSize()) + reach)};
}

void NavMesh::expectChange(const Box& box) {
    changing_.push_back(tilesUnder(box));
    bakesAhead_ = true;
}

std::vector<TileKey> NavMesh::changingTiles() const {
    std::vector<TileKey> keys;
    for (const TileRange& range : changing_) {
        const auto note = [&](const TileKey& key) {
            if (range.contains(key) && has(key)) {
                keys.push_back(key);
            }
        };
        if (range.count() > static_cast<double>(tiles_.size())) {
            forEachTile([&](const Tile& tile) { note(tile.key); });
        } else {
            range.forEach(note);
        }
    }
    return keys;
}

bool NavMesh::bakeAhead() {
    if (std::exchange(bakesAhead_, false)) {
        for (const TileKey& key : changingTiles()) {
            bakedAhead_.try_emplace(key);
        }
    }
    const auto next =
        std::find_if(bakedAhead_.begin(), bakedAhead_.end(), [](const auto& entry) { return !entry.second; });
    if (next == bakedAhead_.end()) {
        return false;
    }
    next->second = bakeTile(scenery_.coming(), body_, next->first);
    return true;
}

void NavMesh::takeChanges() {
    const std::vector<TileKey> keys = changingTiles();
    for (const TileKey& key : keys) {
        tiles_.erase(key);
    }
    for (auto& [key, tile] : bakedAhead_) {
        if (tile) {
            add(std::move(tile));
        }
    }
    changing_.clear();
    bakedAhead_.clear();
    bakesAhead_ = false;
    if (!keys.empty()) {
        unjoin();
    }
}

void NavMesh::unjoin() {
    ++version_;
    latest_ = nullptr;
    corners_.clear();
    links_.reset();
}

} // namespace irranim::detail::nav
