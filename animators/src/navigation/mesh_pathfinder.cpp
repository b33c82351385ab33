#include "navigation/mesh_pathfinder.h"

#include <irranim/limits.h>

#include <algorithm>

namespace irranim::detail::nav {
namespace {

/// Cells from a place to the mesh, at most, for one who stands against a wall or in a corner.
constexpr double standingOff = 1.5 * cellsPerRadius + 2;
/// In heights: how far below a place its floor may be.
constexpr double floorReach = 1000;
/// Cells by which a path keeps off the corners that it turns at, so that rounding does not take it off the mesh.
constexpr double cornerMargin = 0.03;
/// Cells by which the mesh's heights may be off on level ground.
constexpr double heightPrecision = 0.05;
/// A search from afar that takes more than this many nodes is done in stages of this many cells.
constexpr std::size_t maxFarNodes = 500000;
constexpr double stageLength = 32 * tileCells;

} // namespace

MeshPathfinder::MeshPathfinder(const Scenery& scenery, const BodyProfile& body) : mesh_(scenery, body) {
    for (std::size_t slot = 0; slot < keptSearches; ++slot) {
        searches_.push_back(std::make_unique<Search>(mesh_, slot));
    }
}

std::optional<ColliderSet::Hit> MeshPathfinder::castRay(const Vec3& from, const Vec3& to) const {
    return mesh_.scenery().current().colliders.cast(from * mesh_.cellSize(), to * mesh_.cellSize(), 0,
                                                    {mesh_.body().layers});
}

Spot MeshPathfinder::spotFor(const Vec3& place) {
    const BodyProfile& body = mesh_.body();
    const Vec3 knee = upward((body.stepHeight + 0.5 * body.radius) / mesh_.cellSize());
    if (const Spot spot = mesh_.locate(place); spot && std::abs(spot.place().Y - place.Y) < 0.5 * knee.Y) {
        return spot;
    }
    const auto isInSight = [&](const Vec3& feet) {
        return [&, feet](const Spot& spot) { return !castRay(feet + knee, spot.place() + knee); };
    };
    const auto floor = castRay(place + knee, place - upward(floorReach * body.height / mesh_.cellSize()));
    const Vec3 feet = floor ? floor->point / mesh_.cellSize() : place;
    const Spot spot = mesh_.locate(feet);
    return spot ? spot : mesh_.nearest(feet, standingOff, isInSight(feet));
}

Spot MeshPathfinder::spotAbove(const Vec3& place) {
    const Vec3 from = place + upward(1);
    const Vec3 up = upward(floorReach * mesh_.body().height / mesh_.cellSize());
    const auto above = castRay(from, from + up);
    const bool isBuried = above && mesh_.scenery().current().colliders.meetsABack(
                                       from * mesh_.cellSize(), (from + up) * mesh_.cellSize(), {mesh_.body().layers});
    return isBuried ? spotFor(above->point / mesh_.cellSize()) : Spot();
}

TileRange MeshPathfinder::areaFor(const Vec3& from, const Vec3& to) {
    const Scenery::View& scenery = mesh_.scenery().current();
    const double cell = mesh_.cellSize();
    Box box = scenery.bounds;
    if (!scenery.colliders.planes().empty()) { // They have no end.
        box.add(Box::around(from * cell, to * cell, 0));
        for (const Leap& link : mesh_.links()) {
            box.add(Box::around(link.from * cell, link.to * cell, 0));
        }
    }
    return mesh_.tilesUnder(box.grown(2 * standingOff * cell));
}

Search& MeshPathfinder::searchFor(const Spot& start, const Spot& goal) {
    const auto found =
        std::find_if(searches_.begin(), searches_.end() - 1, [&](const auto& search) { return search->isFor(goal); });
    std::rotate(searches_.begin(), found, found + 1);
    if (!searches_.front()->isFor(goal) || Search::isFar(start, goal)) {
        searches_.front()->begin(goal, ++searchCount_);
    }
    return *searches_.front();
}

bool MeshPathfinder::findTurns(const Spot& start, const Spot& goal, const TileRange& area) {
    Search& search = searchFor(start, goal);
    if (search.findFrom(start, area, turns_, Search::isFar(start, goal) ? maxFarNodes : SIZE_MAX)) {
        return true;
    }
    return search.hasGivenUp() &&
           (findTurnsInStages(start, goal, area) || searchFor(start, goal).findFrom(start, area, turns_));
}

bool MeshPathfinder::seesCorner(const Corner& from, const Corner& to) {
    return std::any_of(from.polygons.begin(), from.polygons.end(), [&](Polygon* polygon) {
        const NavMesh::Trace line = mesh_.trace(inside({polygon, from.point}), to.point);
        return (1 - line.share) * length(to.point - from.point) < 0.01 &&
               std::abs(line.last->heights->at(to.point) - to.y) < mesh_.sameFloor();
    });
}

/// From place to place on the straight line, and then pulled taut at each of those.
bool MeshPathfinder::findTurnsInStages(const Spot& start, const Spot& goal, const TileRange& area) {
    const auto count = static_cast<std::size_t>(length(goal.point - start.point) / stageLength) + 1;
    stages_.clear();
    stages_.reserve(count + 1); // So that they keep their addresses.
    std::vector<Search::Turn> all;
    const auto addStage = [&](const Spot& spot) {
        Corner& stage = stages_.emplace_back();
        stage.point = spot.point;
        stage.y = spot.place().Y;
        stage.polygons = {spot.polygon};
        stage.onPaths = onGround(spot.place());
        all.push_back({&stage, nullptr});
    };
    addStage(start);
    reachability_.startFrom(*start.polygon->patch, area);
    Spot from = start;
    for (std::size_t stage = 1; stage <= count; ++stage) {
        const Vec3 place = mix(start.place(), goal.place(), static_cast<double>(stage) / static_cast<double>(count));
        Spot to = stage == count ? goal : spotFor(place);
        to = to ? to : spotAbove(place);
        if (!to || !reachability_.reaches(*to.polygon->patch)) {
            continue;
        }
        to = inside(to);
        if (!searchFor(from, to).findFrom(from, area, turns_)) { // It has dropped into a dead end.
            return false;
        }
        all.insert(all.end(), turns_.begin(), turns_.end());
        addStage(from = to);
    }
    turns_.clear();
    Search::Turn last = all.front();
    for (std::size_t i = 1; i + 1 < all.size(); ++i) {
        if (last.leap || all[i].leap || !seesCorner(*last.corner, *all[i + 1].corner)) {
            turns_.push_back(last = all[i]);
        }
    }
    return from.polygon == goal.polygon;
}

Vec3f MeshPathfinder::onGround(const Vec3& place) const {
    const Vec3 reach = upward(0.7 * mesh_.sameFloor());
    const auto floor = castRay(place + reach, place - reach);
    const Vec3 scaled = place * mesh_.cellSize();
    return narrow({scaled.X, floor ? floor->point.Y : scaled.Y, scaled.Z});
}

Vec3f MeshPathfinder::onGround(const Spot& spot, const Vec3f& given) const {
    const Vec3 place = spot.place();
    if (!(spot.point == onMap(widen(given) * perCell_))) {
        return onGround(place);
    }
    return {given.X, std::abs(place.Y - given.Y * perCell_) < heightPrecision ? given.Y : onGround(place).Y, given.Z};
}

void MeshPathfinder::writePath(const Spot& start, const Vec3f& from, const Spot& end, const Vec3f& to,
                               Path& path) const {
    path.points.reserve(turns_.size() + 2);
    path.points.push_back(onGround(start, from));
    Point last = start.point;
    for (auto turn = turns_.begin(); turn != turns_.end(); ++turn) {
        Corner& corner = *turn->corner;
        if (turn->leap) {
            path.leaps.push_back({path.points.size(), turn->leap->link});
            path.points.insert(path.points.end(), {onGround(turn->leap->from), onGround(turn->leap->to)});
            last = onMap(turn->leap->to);
            continue;
        }
        const Point next = turn + 1 == turns_.end() ? end.point : (turn + 1)->corner->point;
        if (cross(corner.point - last, next - corner.point) != 0) {
            if (!corner.onPaths) {
                const Point inwards = corner.wallBefore * (1 / length(corner.wallBefore)) +
                                      corner.wallAfter * (1 / length(corner.wallAfter));
                corner.onPaths =
                    onGround(atHeight(corner.point - inwards * (cornerMargin / length(inwards)), corner.y));
            }
            path.points.push_back(*corner.onPaths);
            last = corner.point;
        }
    }
    path.points.push_back(onGround(end, to));
}

Path MeshPathfinder::findPath(const Vec3f& from, const Vec3f& to) {
    const Vec3 origin = widen(from) * perCell_;
    const Vec3 target = widen(to) * perCell_;
    const bool isInRange =
        std::max(maxAbs(level(origin)), maxAbs(level(target))) <= limits::maxPathRadii * cellsPerRadius;
    Spot start = isInRange ? spotFor(origin) : Spot();
    start = start || !isInRange ? start : spotAbove(origin);
    if (!start) {
        return {};
    }
    // Where an end has had to move to meet the mesh, it stays there.
    const auto settled = [](const Spot& spot, const Vec3& wanted) {
        return spot.point == onMap(wanted) ? spot : inside(spot, cornerMargin);
    };
    start = settled(start, origin);
    Spot end = spotFor(target);
    Path path;
    path.complete = true;
    turns_.clear();
    const auto isStraightAhead = [&](const Spot& spot) {
        const NavMesh::Trace line = mesh_.trace(inside(start), inside(spot).point);
        return line.share == 1 && line.last == spot.polygon;
    };
    const TileRange area = areaFor(origin, target);
    end = end ? settled(end, target) : end;
    Spot goal = end ? inside(end) : end;
    const auto wasSearched = [&](const auto& search) {
        return search->isFor(goal) && search->hasBeenTo(*start.polygon);
    };
    if (!end || Search::isFar(start, goal) || std::none_of(searches_.begin(), searches_.end(), wasSearched)) {
        if (end && mesh_.links().empty() && isStraightAhead(end)) {
            writePath(start, from, end, to, path);
            return path;
        }
        reachability_.startFrom(*start.polygon->patch, area);
        if (!end || !reachability_.reaches(*end.polygon->patch)) {
            const Vec3 wanted = end ? end.place() : target;
            end = spotAbove(target);
            path.complete = end && reachability_.reaches(*end.polygon->patch);
            end = settled(path.complete ? end : reachability_.nearestTo(wanted, start), target);
            goal = inside(end);
        }
    }
    if (!findTurns(inside(start), goal, area)) {
        end = start;
        path.complete = false;
    }
    writePath(start, from, end, to, path);
    return path;
}

Polygon* MeshPathfinder::polygonAt(Foothold& foothold, const Vec3& place) {
    const Spot last{foothold.version == mesh_.version() ? static_cast<Polygon*>(foothold.polygon) : nullptr,
                    onMap(place)};
    if (last && last.polygon->contains(last.point) && std::abs(last.place().Y - place.Y) <= mesh_.sameFloor()) {
        return last.polygon;
    }
    const Spot exact = mesh_.locate(place);
    // Rounding may have taken it just over an edge.
    Polygon* polygon =
        exact ? exact.polygon : mesh_.nearest(place, cornerMargin, [](const Spot&) { return true; }).polygon;
    foothold = {polygon, mesh_.version()};
    return polygon;
}

std::optional<WalkMesh::Trace> MeshPathfinder::trace(Foothold& foothold, const Vec3& from, const Vec3& to) {
    Polygon* polygon = polygonAt(foothold, from * perCell_);
    if (!polygon) {
        return std::nullopt;
    }
    const Point end = onMap(to * perCell_);
    const NavMesh::Trace line =
        polygon->contains(end) ? NavMesh::Trace{1, {}, polygon} : mesh_.trace({polygon, onMap(from * perCell_)}, end);
    return Trace{line.share, atHeight(line.wallNormal, 0), line.last->heights->at(end) * mesh_.cellSize()};
}

bool MeshPathfinder::isLevel(Foothold& foothold, const Vec3& from, const Vec3& to) {
    const Polygon* polygon = polygonAt(foothold, from * perCell_);
    return polygon && polygon->heights->samples.empty() && polygon->contains(onMap(to * perCell_));
}

void MeshPathfinder::forEachLine(FunctionRef<void(const Vec3&, const Vec3&, Line)> visit) const {
    const double cell = mesh_.cellSize();
    mesh_.forEachTile([&](const Tile& tile) {
        for (const Polygon& polygon : tile.polygons) {
            for (std::size_t i = 0; i < polygon.count; ++i) {
                const Edge& edge = polygon.edges[i];
                if (edge.across > &polygon) {
                    continue;
                }
                // In pieces, to follow ground that is not level.
                const Point along = polygon.endOf(i) - edge.from;
                const int pieces = polygon.heights->samples.empty() ? 1 : static_cast<int>(length(along) / 8) + 1;
                const auto placeAt = [&](int piece) {
                    const Point point = edge.from + along * (static_cast<double>(piece) / pieces);
                    return atHeight(point, polygon.heights->at(point) + 0.3) * cell;
                };
                for (int piece = 0; piece < pieces; ++piece) {
                    visit(placeAt(piece), placeAt(piece + 1), edge.isWall() ? Line::Wall : Line::Inner);
                }
            }
        }
        for (const Leap& drop : tile.drops) {
            visit(drop.from * cell, drop.to * cell, Line::Drop);
        }
    });
}

} // namespace irranim::detail::nav
