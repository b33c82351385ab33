#include "navigation/voxels.h"

#include <algorithm>

namespace irranim::detail::nav {
namespace {

/// What erosion looks at beyond a cell.
constexpr int erosionReach = 4;
/// Cells from a cell's middle to a wall, at least, where there is no other way.
constexpr double tightClearance = cellsPerRadius + 0.02;
/// Cells from the top of a drop to where it lands, at most: two radii, across a ledge that runs at a slant.
constexpr int dropReach = 7;
/// Cells along a ledge from one drop to the next.
constexpr int dropSpacing = 4;
/// Recast keeps the room above a cell in a byte, which must hold a body that stands on a step; heights have 13 bits.
constexpr double maxUnitsOfBody = 250;
constexpr double maxUnits = 8000;

} // namespace

Voxels::Voxels(const Scenery::View& scenery, const BodyProfile& body, TileKey key)
    : scenery_(scenery), body_(body), cellSize_(body.radius / cellsPerRadius),
      border_(erosionReach + (body.maxDrop > body.stepHeight ? dropReach : 0)), width_(tileCells + 2 * border_),
      origin_(key.low() - Point{1, 1} * border_) {
    Soup soup;
    gather(soup);
    openFloor_ = findOpenFloor(soup);
    if (!openFloor_ && soup.lowestGround <= soup.highestGround) {
        rasterize(soup);
    }
    if (cells_) {
        erode();
    }
}

void Voxels::gather(Soup& soup) const {
    const Box& bounds = scenery_.bounds;
    const Vec3 middle = atHeight(origin_ + Point{0.5, 0.5} * width_, 0) * cellSize_;
    const PartFilter filter{body_.layers};
    if (!bounds.isEmpty()) {
        scenery_.colliders.search(
            {middle + upward(bounds.low.Y), middle + upward(bounds.high.Y), 0.71 * width_ * cellSize_}, filter,
            [&](const Obstacle& obstacle) {
                const Shape& shape = obstacle.shape;
                if (shape.kind == Shape::Kind::Triangle) {
                    addTriangle(soup, {shape.a, shape.b, shape.c});
                } else if (shape.kind == Shape::Kind::Capsule) {
                    addCapsule(soup, shape);
                }
                return 1.0;
            });
    }
    // Steep ones last, as they only have to reach from the lowest ground to the highest.
    for (const bool steep : {false, true}) {
        for (const ColliderPart* plane : scenery_.colliders.planes()) {
            if (plane->passes(filter) && steep == (std::abs(plane->shape.normal.Y) < 0.01)) {
                addPlane(soup, plane->shape);
            }
        }
    }
}

void Voxels::addTriangle(Soup& soup, const std::array<Vec3, 3>& corners) const {
    std::array<Vec3, 3> local;
    Box box;
    for (std::size_t i = 0; i < local.size(); ++i) {
        local[i] = corners[i] / cellSize_ - atHeight(origin_, 0);
        box.add(local[i]);
    }
    if (box.high.X < 0 || box.high.Z < 0 || box.low.X > width_ || box.low.Z > width_) {
        return;
    }
    // Surfaces are two-sided.
    const Vec3 normal = unit(detail::cross(local[1] - local[0], local[2] - local[0]));
    const bool isGround = std::abs(normal.Y) >= std::cos(body_.maxSlope * radiansPerDegree) - 1e-5;
    if (isGround) { // A large one may be far higher and lower elsewhere.
        const double middle = local[0].Y - detail::dot(level(normal), Vec3(0.5 * width_) - local[0]) / normal.Y;
        const double spread = 0.5 * width_ * (std::abs(normal.X) + std::abs(normal.Z)) / std::abs(normal.Y);
        soup.lowestGround = std::min(soup.lowestGround, std::max(box.low.Y, middle - spread));
        soup.highestGround = std::max(soup.highestGround, std::min(box.high.Y, middle + spread));
    }
    soup.corners.insert(soup.corners.end(), local.begin(), local.end());
    soup.areas.push_back(isGround ? RC_WALKABLE_AREA : RC_NULL_AREA);
}

void Voxels::addPlane(Soup& soup, const Shape& plane) const {
    const Vec3& normal = plane.normal;
    const double half = 0.5 * (width_ + 2) * cellSize_;
    Vec3 middle = atHeight(origin_ + Point{0.5, 0.5} * width_, 0) * cellSize_;
    std::array<Vec3, 2> axes;
    if (std::abs(normal.Y) >= 0.01) {
        middle.Y = detail::dot(normal, plane.a - middle) / normal.Y;
        axes = {Vec3(half, -half * normal.X / normal.Y, 0), Vec3(0, -half * normal.Z / normal.Y, half)};
    } else if (soup.lowestGround <= soup.highestGround) {
        middle.Y = 0.5 * (soup.lowestGround + soup.highestGround) * cellSize_;
        middle -= normal * detail::dot(normal, middle - plane.a);
        const Vec3 along = unit(detail::cross(normal, upward(1)));
        axes = {along * (1.5 * half), detail::cross(along, normal) *
                                          ((soup.highestGround - soup.lowestGround) * cellSize_ + 2 * body_.height)};
    } else {
        return;
    }
    for (const double side : {-1.0, 1.0}) {
        addTriangle(soup,
                    {middle - axes[0] - axes[1], middle + (axes[0] - axes[1]) * side, middle + axes[0] + axes[1]});
    }
}

/// As the sides of an eight-sided post.
void Voxels::addCapsule(Soup& soup, const Shape& capsule) const {
    const auto footAt = [&](int side) {
        return capsule.a + Vec3(std::cos(side * pi / 4), -1, std::sin(side * pi / 4)) * capsule.radius;
    };
    const Vec3 up = upward(capsule.b.Y - capsule.a.Y + 2 * capsule.radius);
    for (int side = 0; side < 8; ++side) {
        addTriangle(soup, {footAt(side), footAt(side + 1), footAt(side) + up});
        addTriangle(soup, {footAt(side) + up, footAt(side + 1), footAt(side + 1) + up});
    }
}

/// It looks for one triangle that covers all, or two with a common edge. What is below them must leave no room.
std::optional<double> Voxels::findOpenFloor(const Soup& soup) const {
    constexpr std::size_t maxCorners = 48;
    const std::vector<Vec3>& corners = soup.corners;
    const double top = soup.highestGround;
    if (corners.size() > maxCorners ||
        !(top >= soup.lowestGround && top - soup.lowestGround < 0.95 * body_.height / cellSize_) ||
        std::any_of(corners.begin(), corners.end(), [&](const Vec3& corner) { return corner.Y > top + 1e-4; })) {
        return std::nullopt;
    }
    const auto at = [&](std::size_t edge, std::size_t step) {
        return onMap(corners[edge - edge % 3 + (edge + step) % 3]);
    };
    const auto isOnTop = [&](std::size_t edge) {
        const std::size_t first = edge - edge % 3;
        return std::min({corners[first].Y, corners[first + 1].Y, corners[first + 2].Y}) > top - 1e-4;
    };
    const auto sideOf = [&](std::size_t edge, const Point& point) {
        return cross(at(edge, 1) - at(edge, 0), point - at(edge, 0));
    };
    const auto hasAllInside = [&](std::size_t edge, std::size_t step) {
        const std::size_t other = edge - edge % 3 + (edge + step) % 3;
        const double size = width_;
        const std::array<Point, 4> square{{{0, 0}, {size, 0}, {0, size}, {size, size}}};
        return std::all_of(square.begin(), square.end(),
                           [&](const Point& point) { return sideOf(other, point) * sideOf(other, at(other, 2)) > 0; });
    };
    const auto isOnlyGap = [&](std::size_t edge) {
        return isOnTop(edge) && hasAllInside(edge, 1) && hasAllInside(edge, 2);
    };
    for (std::size_t edge = 0; edge < corners.size(); ++edge) {
        if (!isOnlyGap(edge)) {
            continue;
        }
        bool isCovered = hasAllInside(edge, 0);
        for (std::size_t other = 0; other < edge && !isCovered; ++other) {
            const bool isShared = (at(edge, 0) == at(other, 0) && at(edge, 1) == at(other, 1)) ||
                                  (at(edge, 0) == at(other, 1) && at(edge, 1) == at(other, 0));
            isCovered = isShared && sideOf(edge, at(edge, 2)) * sideOf(edge, at(other, 2)) < 0 && isOnlyGap(other);
        }
        if (isCovered) {
            return top;
        }
    }
    return std::nullopt;
}

void Voxels::rasterize(const Soup& soup) {
    const double height = body_.height / cellSize_;
    // From one cell to the next, the steepest slope must count as a step.
    const double step = std::clamp(body_.stepHeight / cellSize_,
                                   std::min(std::tan(body_.maxSlope * radiansPerDegree), 0.5 * height), 0.9 * height) +
                        1e-3;
    const double range = soup.highestGround - soup.lowestGround + 2 * height;
    const double finest = std::max((height + step) / maxUnitsOfBody, range / maxUnits);
    const int stepUnits = std::max(static_cast<int>(step / finest), 1);
    heightUnit_ = std::max(step / stepUnits, finest);
    const int heightUnits = std::max(static_cast<int>(height / heightUnit_), 3);
    // Tiles round alike, and a floor at a round height does not lie between two units.
    bottom_ = (std::floor(soup.lowestGround / heightUnit_) - 1.5) * heightUnit_;

    std::vector<float> corners;
    corners.reserve(3 * soup.corners.size());
    for (const Vec3& corner : soup.corners) {
        const Vec3f local = narrow(corner - upward(bottom_));
        corners.insert(corners.end(), {local.X, local.Y, local.Z});
    }
    rcContext context(false);
    const std::array<float, 3> low{};
    const std::array<float, 3> high{static_cast<float>(width_), static_cast<float>(range), static_cast<float>(width_)};
    const RecastPointer<rcHeightfield, rcFreeHeightField> solid(rcAllocHeightfield());
    if (!solid ||
        !rcCreateHeightfield(&context, *solid, width_, width_, low.data(), high.data(), 1,
                             static_cast<float>(heightUnit_)) ||
        !rcRasterizeTriangles(&context, corners.data(), soup.areas.data(), static_cast<int>(soup.areas.size()), *solid,
                              stepUnits)) {
        return;
    }
    rcFilterLowHangingWalkableObstacles(&context, stepUnits, *solid);
    rcFilterWalkableLowHeightSpans(&context, heightUnits - 1, *solid);
    cells_.reset(rcAllocCompactHeightfield());
    if (cells_ &&
        (!rcBuildCompactHeightfield(&context, heightUnits - 1, stepUnits, *solid, *cells_) || cells_->spanCount == 0)) {
        cells_.reset();
    }
}

template <class Visit> void Voxels::forEachCell(const Visit& visit) const {
    for (int z = 0; z < width_; ++z) {
        for (int x = 0; x < width_; ++x) {
            const rcCompactCell& column = cells_->cells[x + z * width_];
            for (unsigned span = column.index, end = span + column.count; span < end; ++span) {
                visit(Cell{x, z, span});
            }
        }
    }
}

std::optional<Voxels::Cell> Voxels::neighbourOf(const Cell& cell, int direction) const {
    const int connection = rcGetCon(cells_->spans[cell.span], direction);
    if (connection == RC_NOT_CONNECTED) {
        return std::nullopt;
    }
    const int x = cell.x + rcGetDirOffsetX(direction);
    const int z = cell.z + rcGetDirOffsetY(direction);
    return Cell{x, z, cells_->cells[x + z * width_].index + static_cast<unsigned>(connection)};
}

Vec3 Voxels::placeOf(const Cell& cell) const {
    return atHeight(origin_ + Point{cell.x + 0.5, cell.z + 0.5}, heightOf(cells_->spans[cell.span].y));
}

template <class Visit> void Voxels::forEachWall(const Cell& cell, double reach, const Visit& visit) const {
    const double lift = std::min(body_.stepHeight + body_.radius, body_.height - body_.radius);
    const Vec3 low = placeOf(cell) * cellSize_ + upward(lift);
    const double rise = body_.height - body_.radius - lift;
    scenery_.colliders.search({low, low + upward(rise), reach * cellSize_}, {body_.layers},
                              [&](const Obstacle& obstacle) {
                                  if (const Separation separation = obstacle.shape.separation(low, rise);
                                      std::abs(separation.normal.Y) < 0.9) {
                                      visit(separation.distance / cellSize_, separation.normal);
                                  }
                                  return 1.0;
                              });
}

double Voxels::clearanceAt(const Cell& cell, double most, bool ofCorners) const {
    double nearest = most;
    forEachWall(cell, most, [&](double distance, const Vec3& normal) {
        const double slant = ofCorners ? std::max(std::abs(normal.X) + std::abs(normal.Z) - 1, 0.0) : 0;
        nearest = std::min(nearest, distance - 0.5 * slant);
    });
    return nearest;
}

bool Voxels::fitsInPassage(const Cell& cell) const {
    constexpr double widestPassage = 7.5;
    constexpr double reach = widestPassage - cellsPerRadius;
    std::vector<std::pair<double, Vec3>> walls;
    forEachWall(cell, reach, [&](double distance, const Vec3& normal) { walls.emplace_back(distance, normal); });
    const auto nearest =
        std::min_element(walls.begin(), walls.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    return nearest != walls.end() && nearest->first >= tightClearance &&
           std::any_of(walls.begin(), walls.end(), [&](const auto& wall) {
               return wall.first + nearest->first < widestPassage && detail::dot(wall.second, nearest->second) < -0.3;
           });
}

/// Two rings of cells along each edge go, which is up to a cell more than the radius. Along walls, the body itself
/// then decides about the second ring, so that a door is as wide as it really is.
void Voxels::erode() {
    constexpr std::uint8_t inner = 2;
    std::vector<std::uint8_t> rings(static_cast<std::size_t>(cells_->spanCount), inner);
    std::vector<Cell> outer;
    forEachCell([&](const Cell& cell) {
        const rcCompactSpan& span = cells_->spans[cell.span];
        if (std::max({rcGetCon(span, 0), rcGetCon(span, 1), rcGetCon(span, 2), rcGetCon(span, 3)}) ==
            RC_NOT_CONNECTED) {
            rings[cell.span] = 0;
            outer.push_back(cell);
        }
    });
    // Also the cell past the end of an edge, which touches it only at a corner.
    for (std::size_t i = 0, count = outer.size(); i < count; ++i) {
        for (int direction = 0; direction < 4; ++direction) {
            const auto beside = neighbourOf(outer[i], direction);
            const auto turnsOff = [&](int turn) {
                return !neighbourOf(outer[i], (direction + turn) % 4) && neighbourOf(*beside, (direction + turn) % 4);
            };
            if (beside && rings[beside->span] == inner && (turnsOff(1) || turnsOff(3))) {
                rings[beside->span] = 0;
                outer.push_back(*beside);
            }
        }
    }
    std::vector<Cell> second;
    for (const Cell& cell : outer) {
        cells_->areas[cell.span] = RC_NULL_AREA;
        for (int direction = 0; direction < 4; ++direction) {
            const auto beside = neighbourOf(cell, direction);
            for (const auto& next : {beside, beside ? neighbourOf(*beside, (direction + 1) % 4) : beside}) {
                if (next && rings[next->span] == inner) {
                    rings[next->span] = 1;
                    second.push_back(*next);
                }
            }
        }
    }
    for (const Cell& cell : second) {
        const auto isInner = [&](int direction) { return rings[neighbourOf(cell, direction)->span] == inner; };
        const auto isOuter = [&](int direction) { return rings[neighbourOf(cell, direction)->span] == 0; };
        const auto isNarrowAlong = [&](int way) {
            return !isInner(way) && !isInner(way + 2) && (isOuter(way) || isOuter(way + 2));
        };
        // In the open it may stick out by a quarter of a cell; where there is no other way, by half.
        const bool isNarrow = isNarrowAlong(0) || isNarrowAlong(1);
        const double least = isNarrow ? tightClearance : cellsPerRadius + 0.25;
        // With no wall as near as this, the edge is a cliff's.
        constexpr double furthestWall = cellsPerRadius + 1.6;
        const bool isOnRim = std::min(cell.x, cell.z) < 2 || std::max(cell.x, cell.z) >= width_ - 2;
        const double clearance = isOnRim ? 0 : clearanceAt(cell, furthestWall, !isNarrow);
        // The rings do not show a passage that runs at a slant.
        const bool mayFit = !isNarrow && clearance > tightClearance - 0.21;
        if ((clearance < least && !(mayFit && fitsInPassage(cell))) || clearance > furthestWall - 1e-3) {
            cells_->areas[cell.span] = RC_NULL_AREA;
        }
    }
}

std::optional<Leap> Voxels::dropFrom(const Cell& cell, int direction) const {
    const Vec3 top = placeOf(cell);
    for (int distance = 2 * static_cast<int>(cellsPerRadius); distance <= dropReach; ++distance) {
        const int x = cell.x + distance * rcGetDirOffsetX(direction);
        const int z = cell.z + distance * rcGetDirOffsetY(direction);
        if (std::min(x, z) < erosionReach || std::max(x, z) >= width_ - erosionReach) {
            break;
        }
        const rcCompactCell& column = cells_->cells[x + z * width_];
        for (unsigned span = column.index + column.count; span-- > column.index;) {
            const Vec3 landing = placeOf({x, z, span});
            const double fall = (top.Y - landing.Y) * cellSize_;
            if (fall <= body_.stepHeight || fall > body_.maxDrop + heightUnit_ * cellSize_ ||
                cells_->areas[span] == RC_NULL_AREA) {
                continue;
            }
            // The body has to get over the edge, and then all the way down.
            const double radius = body_.radius;
            const double lift = std::min(0.5 * body_.stepHeight + radius, static_cast<double>(body_.height) - radius);
            const double rise = body_.height - radius - lift;
            const Vec3 over = atHeight(onMap(landing), top.Y) * cellSize_ + upward(lift);
            const auto isClear = [&](const Vec3& from, const Vec3& to) {
                return !scenery_.colliders.castCapsule(from, to, radius, rise, {body_.layers});
            };
            if (isClear(top * cellSize_ + upward(lift), over) && isClear(over, over - upward(fall))) {
                return Leap{top, landing, distance + top.Y - landing.Y, std::nullopt};
            }
        }
    }
    return std::nullopt;
}

std::vector<Leap> Voxels::findDrops() const {
    std::vector<Leap> drops;
    if (border_ == erosionReach) {
        return drops;
    }
    const TileKey key = TileKey::of(origin_ + Point{0.5, 0.5} * width_);
    forEachCell([&](const Cell& cell) {
        if (cells_->areas[cell.span] == RC_NULL_AREA || std::min(cell.x, cell.z) < erosionReach ||
            std::max(cell.x, cell.z) >= width_ - erosionReach) {
            return;
        }
        for (int direction = 0; direction < 4; ++direction) {
            // Counted from the tile's own corner, so that the next tile finds the same ones.
            const int along = (direction % 2 == 0 ? cell.z : cell.x) - border_;
            const auto next = along % dropSpacing == 0 ? neighbourOf(cell, direction) : std::nullopt;
            const auto drop =
                next && cells_->areas[next->span] == RC_NULL_AREA ? dropFrom(cell, direction) : std::nullopt;
            if (drop && (TileKey::of(onMap(drop->from)) == key || TileKey::of(onMap(drop->to)) == key)) {
                drops.push_back(*drop);
            }
        }
    });
    return drops;
}

} // namespace irranim::detail::nav
