// Places and ways in a NavMesh.

#include "navigation/nav_mesh.h"

#include <algorithm>

namespace irranim::detail::nav {
namespace {

constexpr std::array<TileKey, 4> sideSteps{{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}};

bool isOnSegment(const Point& point, const Point& from, const Point& to) {
    return cross(from - point, to - point) == 0 && dot(from - point, to - point) <= 0;
}

} // namespace

Spot NavMesh::locate(const Vec3& place) {
    const Point point = onMap(place);
    Spot spot;
    double least = sameFloor();
    for (Polygon& polygon : tileAt(TileKey::of(point)).polygons) {
        if (const double off = polygon.contains(point) ? std::abs(polygon.heights->at(point) - place.Y) : infinity;
            off < least) {
            least = off;
            spot = {&polygon, point};
        }
    }
    return spot;
}

Spot NavMesh::nearestIn(Tile& tile, const Vec3& place, double reach, FunctionRef<bool(const Spot&)> isGood) const {
    const Point point = onMap(place);
    Spot best;
    double least = infinity;
    for (Polygon& polygon : tile.polygons) {
        if (point.x < polygon.low.x - reach || point.x > polygon.high.x + reach || point.z < polygon.low.z - reach ||
            point.z > polygon.high.z + reach) {
            continue;
        }
        const Spot spot{&polygon, polygon.nearestTo(point)};
        const Vec3 offset = spot.place() - place;
        if (const double distance = detail::length(offset);
            distance < least && length(onMap(offset)) <= reach && std::abs(offset.Y) < sameFloor() && isGood(spot)) {
            least = distance;
            best = spot;
        }
    }
    return best;
}

Spot NavMesh::nearest(const Vec3& place, double reach, FunctionRef<bool(const Spot&)> isGood) {
    const Point corner{reach, reach};
    Spot best;
    TileRange{TileKey::of(onMap(place) - corner), TileKey::of(onMap(place) + corner)}.forEach([&](const TileKey& key) {
        const Spot spot = nearestIn(tileAt(key), place, reach, isGood);
        if (spot && (!best || detail::length(spot.place() - place) < detail::length(best.place() - place))) {
            best = spot;
        }
    });
    return best;
}

/// The two tiles cover the same stretches of their common side, but may divide them differently.
void NavMesh::join(const Polygon& polygon, std::size_t index) {
    Edge& edge = polygon.edges[index];
    const TileKey step = sideSteps[static_cast<std::uint8_t>(edge.side)];
    Tile& own = *polygon.tile;
    Tile& next = tileAt({own.key.x + step.x, own.key.z + step.z});
    const double edgeLength = length(polygon.endOf(index) - edge.from);
    const Point along = Point{std::round((polygon.endOf(index).x - edge.from.x) / std::max(edgeLength, 1.0)),
                              std::round((polygon.endOf(index).z - edge.from.z) / std::max(edgeLength, 1.0))};
    const std::size_t first = own.portals.size();
    for (Polygon& other : next.polygons) {
        for (std::size_t i = 0; i < other.count; ++i) {
            if (other.edges[i].side != (edge.side + 2) % 4) {
                continue;
            }
            const double from = std::max(dot(other.endOf(i) - edge.from, along), 0.0);
            const double to = std::min(dot(other.edges[i].from - edge.from, along), edgeLength);
            const Point middle = edge.from + along * (0.5 * (from + to));
            if (from < to && std::abs(polygon.heights->at(middle) - other.heights->at(middle)) < sameFloor()) {
                own.portals.push_back({edge.from + along * from, edge.from + along * to, &other});
            }
        }
    }
    edge.firstPortal = static_cast<std::uint16_t>(first);
    edge.portalCount = static_cast<std::uint8_t>(own.portals.size() - first);
}

Corner* NavMesh::findCorner(Polygon& polygon, std::size_t index) {
    Corner corner;
    const Point point = corner.point = polygon.edges[index].from;
    corner.y = polygon.edges[index].y;
    corner.polygons.push_back(&polygon);
    std::vector<Edge*> edgesFromIt;
    for (std::size_t next = 0; next < corner.polygons.size(); ++next) {
        const Polygon& around = *corner.polygons[next];
        for (std::size_t i = 0; i < around.count; ++i) {
            Edge& edge = around.edges[i];
            if (!isOnSegment(point, edge.from, around.endOf(i))) {
                continue;
            }
            bool leadsOn = false;
            forEachWayOut(around, i, [&](Polygon& other, const Point& from, const Point& to) {
                const auto& known = corner.polygons;
                leadsOn = leadsOn || isOnSegment(point, from, to);
                if (isOnSegment(point, from, to) && std::find(known.begin(), known.end(), &other) == known.end()) {
                    corner.polygons.push_back(&other);
                }
            });
            if (edge.from == point) {
                edgesFromIt.push_back(&edge);
                corner.wallAfter = leadsOn ? corner.wallAfter : around.endOf(i) - point;
            } else if (!leadsOn) {
                corner.wallBefore = edge.from - point;
            }
        }
    }
    Corner* kept = cross(corner.wallBefore, corner.wallAfter) > 0 ? &corners_.emplace_back(std::move(corner)) : nullptr;
    for (Edge* edge : edgesFromIt) {
        edge->corner = kept;
        edge->mayBeCorner = kept != nullptr;
    }
    return kept;
}

/// Each tile has its own copy of a drop between two, in which only the end in that tile has met the mesh.
Polygon* NavMesh::polygonOf(Vec3& end, Polygon*& polygon) {
    if (!polygon) {
        Tile& tile = tileAt(TileKey::of(onMap(end))); // For a link, this finds it.
        if (const Spot spot = polygon ? Spot() : nearestIn(tile, end, 1.5, [](const Spot&) { return true; })) {
            polygon = spot.polygon;
            end = inside(spot).place();
        }
    }
    return polygon;
}

Corner* NavMesh::startOf(Leap& leap) {
    if (!leap.start && polygonOf(leap.from, leap.fromPolygon)) {
        leap.start = &corners_.emplace_back();
        leap.start->point = onMap(leap.from);
        leap.start->y = leap.from.Y;
        leap.start->polygons.push_back(leap.fromPolygon);
    }
    return leap.start;
}

NavMesh::Trace NavMesh::trace(const Spot& from, const Point& to) {
    const Point way = to - from.point;
    Trace trace{1, {}, from.polygon};
    // Each polygon is entered once, unless rounding leads round a vertex.
    for (int stalls = 0, entered = 0; stalls < 32; ++entered) {
        const Polygon& polygon = *trace.last;
        std::size_t exit = polygon.count;
        double share = 1;
        double off = infinity;
        for (std::size_t i = 0; i < polygon.count; ++i) {
            const Point start = polygon.edges[i].from - from.point;
            const Point end = polygon.endOf(i) - from.point;
            const double outwards = cross(way, end - start);
            if (outwards <= 0) {
                continue;
            }
            // Of edges in one line, the one that it really crosses.
            const double at = cross(start, end) / outwards;
            const double beside = std::max({cross(way, start), -cross(way, end), 0.0});
            if (beside < off) {
                exit = i;
                share = at;
                off = beside;
            }
        }
        if (exit == polygon.count || share >= 1) {
            trace.share = 1;
            return trace;
        }
        stalls = entered > 0 && share <= trace.share ? stalls + 1 : 0;
        trace.share = std::max(share, 0.0);
        const Point crossing = from.point + way * share;
        Polygon* next = nullptr;
        forEachWayOut(polygon, exit, [&](Polygon& other, const Point& start, const Point& end) {
            next = polygon.edges[exit].across || dot(start - crossing, end - crossing) <= 1e-6 ? &other : next;
        });
        const Point along = polygon.endOf(exit) - polygon.edges[exit].from;
        if (!next) {
            trace.wallNormal = Point{-along.z, along.x} * (1 / length(along));
            return trace;
        }
        trace.last = next;
    }
    trace.wallNormal = way * (-1 / length(way));
    return trace;
}

} // namespace irranim::detail::nav
