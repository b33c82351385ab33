#include "support/detour.h"

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace irranim::test {
namespace {

using irr::core::triangle3df;

// RecastDemo's defaults, in cells.
constexpr int cellsPerRadius = 2;
constexpr int layersPerRadius = 3;
constexpr int borderCells = cellsPerRadius + 3;
constexpr int smallestRegion = 8 * 8;
constexpr int mergedRegion = 20 * 20;
constexpr int longestEdge = 40;
constexpr float edgeError = 1.3F;
constexpr float detailSpacing = 6;

constexpr int largestNodePool = 65535;
constexpr int tileAndPolygonBits = 22;

void insist(bool succeeded, const char* step) {
    if (!succeeded) {
        std::fprintf(stderr, "DetourMesh: %s failed\n", step);
        std::abort();
    }
}

void insistOnWhole(dtStatus status, const char* step) {
    insist(dtStatusSucceed(status) && !dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL), step);
}

template <class T> auto ownedBy(T* object, void (*release)(T*)) {
    return std::unique_ptr<T, void (*)(T*)>(object, release);
}

irr::core::aabbox3df boundsOfTriangle(const triangle3df& triangle) {
    irr::core::aabbox3df box(triangle.pointA);
    box.addInternalPoint(triangle.pointB);
    box.addInternalPoint(triangle.pointC);
    return box;
}

} // namespace

DetourMesh::DetourMesh(std::vector<triangle3df> triangles, float radius, float height, float stepHeight, float maxSlope)
    : triangles_(std::move(triangles)), radius_(radius), height_(height), stepHeight_(stepHeight), maxSlope_(maxSlope),
      corridor_(largestNodePool), corners_(largestNodePool) {
    insist(!triangles_.empty(), "finding triangles");
    bounds_.reset(triangles_[0].pointA);
    for (const triangle3df& triangle : triangles_) {
        bounds_.addInternalBox(boundsOfTriangle(triangle));
    }
    bounds_.MaxEdge.Y += height;

    dtNavMeshParams layout{};
    dtVcopy(layout.orig, &bounds_.MinEdge.X);
    layout.tileWidth = layout.tileHeight = cellsPerTile * radius / cellsPerRadius;
    columns_ = static_cast<int>(bounds_.getExtent().X / layout.tileWidth) + 1;
    rows_ = static_cast<int>(bounds_.getExtent().Z / layout.tileWidth) + 1;
    const int tiles = columns_ * rows_;
    layout.maxTiles = static_cast<int>(dtNextPow2(static_cast<unsigned>(tiles)));
    layout.maxPolys = (1 << tileAndPolygonBits) / layout.maxTiles;
    insistOnWhole(mesh_->init(&layout), "dtNavMesh::init");
    insistOnWhole(query_->init(mesh_.get(), largestNodePool), "dtNavMeshQuery::init");

    trianglesByTile_.resize(static_cast<std::size_t>(tiles));
    for (const int tile : sortIntoTiles(0)) {
        bake(tile);
    }
}

std::size_t DetourMesh::add(const std::vector<triangle3df>& triangles) {
    triangles_.insert(triangles_.end(), triangles.begin(), triangles.end());
    const std::vector<int> touched = sortIntoTiles(triangles_.size() - triangles.size());
    for (const int tile : touched) {
        bake(tile);
    }
    floor_.clear();
    return touched.size();
}

std::vector<int> DetourMesh::sortIntoTiles(std::size_t firstTriangle) {
    const vector3df border(borderCells * radius_ / cellsPerRadius);
    const float tileWidth = mesh_->getParams()->tileWidth;
    std::vector<int> touched;
    for (std::size_t i = firstTriangle; i < triangles_.size(); ++i) {
        const irr::core::aabbox3df box = boundsOfTriangle(triangles_[i]);
        const vector3df low = (box.MinEdge - border - bounds_.MinEdge) / tileWidth;
        const vector3df high = (box.MaxEdge + border - bounds_.MinEdge) / tileWidth;
        for (int z = std::max(static_cast<int>(low.Z), 0); z <= std::min(static_cast<int>(high.Z), rows_ - 1); ++z) {
            for (int x = std::max(static_cast<int>(low.X), 0); x <= std::min(static_cast<int>(high.X), columns_ - 1);
                 ++x) {
                const int tile = z * columns_ + x;
                std::vector<std::size_t>& held = trianglesByTile_[static_cast<std::size_t>(tile)];
                if (held.empty() || held.back() < firstTriangle) {
                    touched.push_back(tile);
                }
                held.push_back(i);
            }
        }
    }
    return touched;
}

void DetourMesh::bake(int tile) {
    const int x = tile % columns_;
    const int z = tile / columns_;
    mesh_->removeTile(mesh_->getTileRefAt(x, z, 0), nullptr, nullptr);

    const float cell = radius_ / cellsPerRadius;
    const float layer = radius_ / layersPerRadius;
    constexpr float rounding = 1e-3F; // So that a size of exactly so many layers counts as that many.
    const int headroom = static_cast<int>(std::ceil(height_ / layer - rounding));
    const int climb = static_cast<int>(std::floor(stepHeight_ / layer + rounding));
    constexpr int side = cellsPerTile + 2 * borderCells;
    const vector3df low = bounds_.MinEdge + vector3df(static_cast<float>(x * cellsPerTile - borderCells), 0,
                                                      static_cast<float>(z * cellsPerTile - borderCells)) *
                                                cell;
    const vector3df high = low + vector3df(side * cell, bounds_.getExtent().Y, side * cell);

    rcContext context(false);
    const auto solid = ownedBy(rcAllocHeightfield(), rcFreeHeightField);
    insist(rcCreateHeightfield(&context, *solid, side, side, &low.X, &high.X, cell, layer), "rcCreateHeightfield");
    const float leastUp = std::cos(maxSlope_ * irr::core::DEGTORAD);
    for (const std::size_t i : trianglesByTile_[static_cast<std::size_t>(tile)]) {
        const triangle3df& triangle = triangles_[i];
        const vector3df normal = triangle.getNormal();
        const bool isWalkable = std::abs(normal.Y) > leastUp * normal.getLength();
        insist(rcRasterizeTriangle(&context, &triangle.pointA.X, &triangle.pointB.X, &triangle.pointC.X,
                                   isWalkable ? RC_WALKABLE_AREA : RC_NULL_AREA, *solid, climb),
               "rcRasterizeTriangle");
    }
    rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
    rcFilterLedgeSpans(&context, headroom, climb, *solid);
    rcFilterWalkableLowHeightSpans(&context, headroom, *solid);

    const auto open = ownedBy(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto contours = ownedBy(rcAllocContourSet(), rcFreeContourSet);
    insist(rcBuildCompactHeightfield(&context, headroom, climb, *solid, *open) &&
               rcErodeWalkableArea(&context, cellsPerRadius, *open) && rcBuildDistanceField(&context, *open) &&
               rcBuildRegions(&context, *open, borderCells, smallestRegion, mergedRegion) &&
               rcBuildContours(&context, *open, edgeError, longestEdge, *contours),
           "finding regions");
    if (contours->nconts == 0) {
        return;
    }
    const auto polygons = ownedBy(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = ownedBy(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    insist(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
               rcBuildPolyMeshDetail(&context, *polygons, *open, detailSpacing * cell, layer, *detail),
           "making polygons");
    if (polygons->npolys == 0) {
        return;
    }
    insist(polygons->npolys <= mesh_->getParams()->maxPolys, "numbering polygons");
    std::fill_n(polygons->flags, polygons->npolys, 1); // The default filter passes any flag.

    dtNavMeshCreateParams parts{};
    parts.verts = polygons->verts;
    parts.vertCount = polygons->nverts;
    parts.polys = polygons->polys;
    parts.polyAreas = polygons->areas;
    parts.polyFlags = polygons->flags;
    parts.polyCount = polygons->npolys;
    parts.nvp = polygons->nvp;
    parts.detailMeshes = detail->meshes;
    parts.detailVerts = detail->verts;
    parts.detailVertsCount = detail->nverts;
    parts.detailTris = detail->tris;
    parts.detailTriCount = detail->ntris;
    parts.walkableHeight = height_;
    parts.walkableRadius = radius_;
    parts.walkableClimb = stepHeight_;
    parts.tileX = x;
    parts.tileY = z;
    dtVcopy(parts.bmin, polygons->bmin);
    dtVcopy(parts.bmax, polygons->bmax);
    parts.cs = cell;
    parts.ch = layer;
    parts.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    insist(dtCreateNavMeshData(&parts, &data, &size), "dtCreateNavMeshData");
    insistOnWhole(mesh_->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr), "dtNavMesh::addTile");
}

std::pair<dtPolyRef, vector3df> DetourMesh::locate(const vector3df& place) const {
    const vector3df reach(2 * radius_, height_ / 2, 2 * radius_);
    std::pair<dtPolyRef, vector3df> found(0, place);
    query_->findNearestPoly(&place.X, &reach.X, &filter_, &found.first, &found.second.X);
    return found;
}

DetourMesh::Path DetourMesh::findPath(const vector3df& from, const vector3df& to) {
    const auto [first, start] = locate(from);
    auto [last, end] = locate(to);
    if (!first || !last) {
        return first ? Path{{start}, false} : Path();
    }
    int length = 0;
    insistOnWhole(query_->findPath(first, last, &start.X, &end.X, &filter_, corridor_.data(), &length, largestNodePool),
                  "findPath");
    const dtPolyRef reached = corridor_[static_cast<std::size_t>(length - 1)];
    if (reached != last) {
        query_->closestPointOnPoly(reached, &to.X, &end.X, nullptr);
    }
    int count = 0;
    insistOnWhole(query_->findStraightPath(&start.X, &end.X, corridor_.data(), length, &corners_.front().X, nullptr,
                                           nullptr, &count, largestNodePool),
                  "findStraightPath");
    return {{corners_.begin(), corners_.begin() + count}, reached == last};
}

void DetourMesh::measureFloor() {
    areaUpTo_.clear();
    const dtNavMesh& mesh = *mesh_;
    for (int i = 0; i < mesh.getMaxTiles(); ++i) {
        const dtMeshTile& tile = *mesh.getTile(i);
        for (int k = 0; tile.header && k < tile.header->polyCount; ++k) {
            const dtPoly& polygon = tile.polys[k];
            const dtPolyDetail& detail = tile.detailMeshes[k];
            const auto corner = [&](std::size_t index) {
                const float* at = index < polygon.vertCount
                                      ? tile.verts + 3 * std::size_t{polygon.verts[index]}
                                      : tile.detailVerts + 3 * (detail.vertBase + index - polygon.vertCount);
                return vector3df(at[0], at[1], at[2]);
            };
            for (std::size_t t = detail.triBase; t < detail.triBase + detail.triCount; ++t) {
                const unsigned char* indices = tile.detailTris + 4 * t;
                floor_.emplace_back(corner(indices[0]), corner(indices[1]), corner(indices[2]));
                areaUpTo_.push_back(std::abs(floor_.back().getNormal().Y));
            }
        }
    }
    insist(!floor_.empty(), "finding a floor");
    std::partial_sum(areaUpTo_.begin(), areaUpTo_.end(), areaUpTo_.begin());
}

vector3df DetourMesh::randomPoint(Dice& dice) {
    if (floor_.empty()) {
        measureFloor();
    }
    const auto chosen = std::lower_bound(areaUpTo_.begin(), areaUpTo_.end(), dice.between(0, 1) * areaUpTo_.back());
    const triangle3df& triangle = floor_[static_cast<std::size_t>(chosen - areaUpTo_.begin())];
    const float out = std::sqrt(dice.between(0, 1));
    const float across = dice.between(0, 1);
    return triangle.pointA + (triangle.pointB - triangle.pointA + (triangle.pointC - triangle.pointB) * across) * out;
}

} // namespace irranim::test
