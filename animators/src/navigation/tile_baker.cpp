#include "navigation/tile_baker.h"

#include "navigation/voxels.h"

#include <RecastAlloc.h>

#include <algorithm>
#include <utility>

namespace irranim::detail::nav {
namespace {

/// Cells by which an outline may leave the edge of the cells. It smooths the stairs of a slanting wall, and keeps a
/// jog of a whole cell.
constexpr float maxOutlineError = 0.9F;
/// Searches are quicker on few large polygons.
constexpr int maxVertices = 12;
/// In Recast's polygons, with the side's number.
constexpr unsigned onSide = 0x8000;

/// By region.
std::vector<HeightMap> heightMapsOf(const Voxels& voxels, const Point& origin) {
    const rcCompactHeightfield& cells = *voxels.cells();
    const auto forEachCell = [&](const auto& visit) {
        for (int z = 0; z < tileCells; ++z) {
            for (int x = 0; x < tileCells; ++x) {
                const rcCompactCell& column = cells.cells[x + voxels.border() + (z + voxels.border()) * cells.width];
                std::for_each(cells.spans + column.index, cells.spans + column.index + column.count,
                              [&](const rcCompactSpan& span) {
                                  if (span.reg != 0 && span.reg <= cells.maxRegions) {
                                      visit(span.reg, x / 2, z / 2, voxels.heightOf(span.y));
                                  }
                              });
            }
        }
    };
    std::vector<Box> extents(cells.maxRegions + std::size_t{1});
    forEachCell([&](unsigned region, int x, int z, double y) { extents[region].add(Vec3(x, y, z)); });
    std::vector<HeightMap> maps(extents.size());
    for (std::size_t region = 0; region < maps.size(); ++region) {
        const Box& extent = extents[region];
        HeightMap& map = maps[region];
        map.level = extent.isEmpty() ? 0 : static_cast<float>(extent.centre().Y);
        if (extent.high.Y > extent.low.Y) {
            map.low = origin + onMap(extent.low) * 2;
            map.width = static_cast<int>(extent.high.X - extent.low.X) + 1;
            map.depth = static_cast<int>(extent.high.Z - extent.low.Z) + 1;
            map.samples.assign(static_cast<std::size_t>(map.width) * map.depth,
                               std::numeric_limits<float>::quiet_NaN());
        }
    }
    forEachCell([&](unsigned region, int x, int z, double y) {
        if (HeightMap& map = maps[region]; !map.samples.empty()) {
            const Vec3& low = extents[region].low;
            map.samples[(z - static_cast<int>(low.Z)) * map.width + x - static_cast<int>(low.X)] =
                static_cast<float>(y);
        }
    });
    return maps;
}

/// Whether a region has floors side by side that are a storey apart, as on a winding stair. Its outline would cross
/// itself.
bool touchesItself(const HeightMap& map, double storey) {
    const auto width = static_cast<std::size_t>(map.width);
    for (std::size_t i = 0; i < map.samples.size(); ++i) {
        const auto differs = [&](std::size_t other) {
            return other < map.samples.size() && std::abs(map.samples[other] - map.samples[i]) > storey;
        };
        if (((i + 1) % width != 0 && differs(i + 1)) || differs(i + width)) {
            return true;
        }
    }
    return false;
}

/// Layers are few and large; monotone regions are for where those fail. None is too small: it may be a piece of the
/// next tile's.
bool findRegions(rcContext& context, const Voxels& voxels, double height, Tile& tile) {
    if (!rcBuildLayerRegions(&context, *voxels.cells(), voxels.border(), 0)) {
        return false;
    }
    tile.heightMaps = heightMapsOf(voxels, tile.key.low());
    if (std::any_of(tile.heightMaps.begin(), tile.heightMaps.end(),
                    [&](const HeightMap& map) { return touchesItself(map, 0.8 * height); })) {
        if (!rcBuildRegionsMonotone(&context, *voxels.cells(), voxels.border(), 0, 0)) {
            return false;
        }
        tile.heightMaps = heightMapsOf(voxels, tile.key.low());
    }
    return true;
}

/// Recast gives a region of one cell no outline. In a corner of the tile, that may be the way between two others.
bool addLoneCorners(const Voxels& voxels, rcContourSet& outlines) {
    const rcCompactHeightfield& cells = *voxels.cells();
    const auto addOutline = [&](int x, int z, const rcCompactSpan& span) {
        const std::array<int, 16> vertices{x,     span.y, z + 1, 0, x + 1, span.y, z + 1, 0,
                                           x + 1, span.y, z,     0, x,     span.y, z,     0};
        auto* all = static_cast<rcContour*>(rcAlloc(sizeof(rcContour) * (outlines.nconts + 1), RC_ALLOC_PERM));
        auto* copy = static_cast<int*>(rcAlloc(sizeof vertices, RC_ALLOC_PERM));
        if (!all || !copy) {
            rcFree(all);
            rcFree(copy);
            return;
        }
        std::copy(vertices.begin(), vertices.end(), copy);
        *std::copy_n(outlines.conts, outlines.nconts++, all) = {copy, 4, nullptr, 0, span.reg, RC_WALKABLE_AREA};
        rcFree(std::exchange(outlines.conts, all));
    };
    for (const int z : {0, tileCells - 1}) {
        for (const int x : {0, tileCells - 1}) {
            const rcCompactCell& column = cells.cells[x + voxels.border() + (z + voxels.border()) * cells.width];
            std::for_each(cells.spans + column.index, cells.spans + column.index + column.count,
                          [&](const rcCompactSpan& span) {
                              if (span.reg != 0 && span.reg <= cells.maxRegions &&
                                  std::none_of(outlines.conts, outlines.conts + outlines.nconts,
                                               [&](const rcContour& outline) { return outline.reg == span.reg; })) {
                                  addOutline(x, z, span);
                              }
                          });
        }
    }
    return outlines.nconts > 0;
}

/// Recast would take out those where two regions meet the tile's side, and make polygons that have no one region.
rcContourSet& keepingAllVertices(rcContourSet& outlines) {
    std::for_each(outlines.conts, outlines.conts + outlines.nconts, [](rcContour& outline) {
        for (int vertex = 0; vertex < outline.nverts; ++vertex) {
            outline.verts[4 * vertex + 3] &= ~RC_BORDER_VERTEX;
        }
    });
    return outlines;
}

void copyPolygons(const rcPolyMesh& mesh, const Voxels& voxels, Tile& tile) {
    const auto verticesOf = [&](std::size_t polygon) { return mesh.polys + polygon * 2 * maxVertices; };
    const auto countOf = [&](std::size_t polygon) {
        return static_cast<std::uint32_t>(
            std::find(verticesOf(polygon), verticesOf(polygon) + maxVertices, RC_MESH_NULL_IDX) - verticesOf(polygon));
    };
    tile.polygons.resize(static_cast<std::size_t>(mesh.npolys));
    std::vector<bool> touchesWall(static_cast<std::size_t>(mesh.nverts));
    std::size_t edgeCount = 0;
    for (std::size_t index = 0; index < tile.polygons.size(); ++index) {
        const unsigned short* vertices = verticesOf(index);
        const std::uint32_t count = tile.polygons[index].count = countOf(index);
        edgeCount += count;
        for (std::uint32_t i = 0; i < count; ++i) {
            // Recast does not tell a wall that runs along the tile's side from a way into the next tile.
            if (vertices[maxVertices + i] >= onSide) {
                touchesWall[vertices[i]] = touchesWall[vertices[(i + 1) % count]] = true;
            }
        }
    }
    tile.edges.resize(edgeCount);
    Edge* edge = tile.edges.data();
    for (std::size_t index = 0; index < tile.polygons.size(); ++index) {
        Polygon& polygon = tile.polygons[index];
        polygon.edges = edge;
        polygon.tile = &tile;
        polygon.heights = &tile.heightMaps[mesh.regs[index]];
        Box bounds;
        for (std::uint32_t i = polygon.count; i-- > 0; ++edge) { // Recast goes round the other way.
            const unsigned vertex = verticesOf(index)[(i + 1) % polygon.count];
            const unsigned short* place = mesh.verts + std::size_t{3} * vertex;
            const unsigned across = verticesOf(index)[maxVertices + i];
            edge->from = tile.key.low() + Point{static_cast<double>(place[0]), static_cast<double>(place[2])};
            edge->y = static_cast<float>(voxels.heightOf(place[1]));
            edge->touchesWall = touchesWall[vertex];
            if (across < onSide) {
                edge->across = &tile.polygons[across];
            } else if (across != RC_MESH_NULL_IDX) {
                edge->side = static_cast<std::int8_t>(across - onSide);
            }
            bounds.add(atHeight(edge->from, 0));
        }
        polygon.low = onMap(bounds.low);
        polygon.high = onMap(bounds.high);
    }
}

void makeOneSquare(Tile& tile, double height) {
    tile.heightMaps.emplace_back().level = static_cast<float>(height);
    tile.edges.resize(4);
    constexpr std::array<Point, 4> corners{{{0, 0}, {tileCells, 0}, {tileCells, tileCells}, {0, tileCells}}};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        Edge& edge = tile.edges[i];
        edge.from = tile.key.low() + corners[i];
        edge.y = static_cast<float>(height);
        edge.side = static_cast<std::int8_t>(3 - i);
        edge.touchesWall = true;
    }
    Polygon& polygon = tile.polygons.emplace_back();
    polygon.edges = tile.edges.data();
    polygon.count = 4;
    polygon.tile = &tile;
    polygon.heights = tile.heightMaps.data();
    polygon.low = tile.edges[0].from;
    polygon.high = tile.edges[2].from;
}

void findPatches(Tile& tile) {
    tile.patches.reserve(tile.polygons.size()); // So that they keep their addresses.
    for (Polygon& first : tile.polygons) {
        if (first.patch) {
            continue;
        }
        Patch& patch = tile.patches.emplace_back();
        patch.tile = &tile;
        first.patch = &patch;
        patch.polygons.push_back(&first);
        for (std::size_t next = 0; next < patch.polygons.size(); ++next) {
            const Polygon& polygon = *patch.polygons[next];
            std::for_each(polygon.edges, polygon.edges + polygon.count, [&](const Edge& edge) {
                patch.bounds.add(atHeight(edge.from, edge.y));
                if (edge.across && !std::exchange(edge.across->patch, &patch)) {
                    patch.polygons.push_back(edge.across);
                }
            });
        }
    }
}

} // namespace

std::unique_ptr<Tile> bakeTile(const Scenery::View& scenery, const BodyProfile& body, TileKey key) {
    auto tile = std::make_unique<Tile>();
    tile->key = key;
    const Voxels voxels(scenery, body, key);
    if (voxels.openFloor()) {
        makeOneSquare(*tile, *voxels.openFloor());
        findPatches(*tile);
        return tile;
    }
    rcContext context(false);
    const RecastPointer<rcContourSet, rcFreeContourSet> outlines(rcAllocContourSet());
    const RecastPointer<rcPolyMesh, rcFreePolyMesh> mesh(rcAllocPolyMesh());
    if (voxels.cells() && outlines && mesh &&
        findRegions(context, voxels, body.height / body.radius * cellsPerRadius, *tile) &&
        rcBuildContours(&context, *voxels.cells(), maxOutlineError, 0, *outlines, 0) &&
        addLoneCorners(voxels, *outlines) &&
        rcBuildPolyMesh(&context, keepingAllVertices(*outlines), maxVertices, *mesh)) {
        copyPolygons(*mesh, voxels, *tile);
        findPatches(*tile);
        tile->drops = voxels.findDrops();
    }
    return tile;
}

} // namespace irranim::detail::nav
