#pragma once

#include "navigation/nav_mesh.h"

namespace irranim::detail::nav {

/// The part of a cone that is also between two directions, if that has any width.
inline std::optional<Cone> clipped(const Cone& cone, const Point& from, const Point& to) {
    const bool startsInside = cone.has(from);
    if (!startsInside && !(cross(cone.right, from) < 0 && cross(cone.right, to) > 0)) {
        return std::nullopt;
    }
    const Cone part{startsInside ? from : cone.right, cross(to, cone.left) >= 0 ? to : cone.left};
    return cross(part.right, part.left) > 0 ? std::optional(part) : std::nullopt;
}

/// Follows a cone from `origin` through one polygon. Calls see(Corner&) and see(Leap&) for the corners and the ends
/// of leaps that it has there, and see(Beam) for each part of it that goes on into another.
template <class See>
void lookThrough(NavMesh& mesh, Polygon& polygon, const Point& origin, const Cone& cone, const See& see) {
    for (std::size_t i = 0; i < polygon.count; ++i) {
        const Edge& edge = polygon.edges[i];
        const Point from = edge.from - origin;
        const Point to = polygon.endOf(i) - origin;
        if (Corner* corner = edge.mayBeCorner && cone.has(from) ? mesh.cornerAt(polygon, i) : nullptr) {
            see(*corner);
        }
        if (edge.isWall() || cross(from, to) <= 0 || !clipped(cone, from, to)) {
            continue;
        }
        mesh.forEachWayOut(polygon, i, [&](Polygon& next, const Point& start, const Point& end) {
            if (const auto part = clipped(cone, start - origin, end - origin)) {
                see(Beam{*part, start, end, &next});
            }
        });
    }
    for (Leap* leap : polygon.leapsIn) {
        if (cone.has(onMap(leap->to) - origin)) {
            see(*leap);
        }
    }
}

/// Where a shortest path may go on that comes to a corner in this direction. It turns only round a wall that it has on
/// one side, and no further than to run along that.
inline std::optional<Cone> coneRound(const Corner& corner, const Point& way) {
    const double before = cross(way, corner.wallBefore);
    const double after = cross(way, corner.wallAfter);
    if (before > 0 && after >= 0) {
        return Cone{way, corner.wallBefore};
    }
    return after < 0 && before <= 0 ? std::optional(Cone{corner.wallAfter, way}) : std::nullopt;
}

/// What can be seen nearby from a corner, in all the directions that coneRound() gives for the side of this cone. It is
/// null the first time that it is asked for, as many corners are passed only once. Tiles outside `area` count as baked.
const View* viewFrom(NavMesh& mesh, Corner& corner, const Cone& cone, const TileRange& area);

} // namespace irranim::detail::nav
