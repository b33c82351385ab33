#pragma once

#include "support/dice.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <irrlicht.h>

#include <memory>
#include <vector>

namespace irranim::test {

/// The peer that our paths are compared with: Recast's usual tiled pipeline, with watershed regions and a detail
/// mesh, searched by Detour. Cells are half a radius wide, and surfaces are two-sided, as ours are.
class DetourMesh {
public:
    static constexpr int cellsPerTile = 64;

    struct Path {
        std::vector<vector3df> points; ///< The corners. There are none if the start is off the mesh.
        bool complete = false;
    };

    /// `maxSlope` is in degrees. Aborts, with a message, if Recast or Detour fails.
    DetourMesh(std::vector<irr::core::triangle3df> triangles, float radius, float height, float stepHeight,
               float maxSlope);

    /// Neither the node pool, which is the largest that Detour has, nor a buffer cuts it short: it aborts instead.
    [[nodiscard]] Path findPath(const vector3df& from, const vector3df& to);
    /// Evenly by area, islands and roofs included. The mesh must not be empty.
    [[nodiscard]] vector3df randomPoint(Dice& dice);
    /// The nearest polygon within about a body's size, or 0, and the nearest point on it.
    [[nodiscard]] std::pair<dtPolyRef, vector3df> locate(const vector3df& place) const;
    /// Adds triangles within the mesh's bounds, bakes the tiles that they touch again, and says how many those are.
    std::size_t add(const std::vector<irr::core::triangle3df>& triangles);

    [[nodiscard]] dtNavMesh& navMesh() { return *mesh_; }

private:
    std::vector<int> sortIntoTiles(std::size_t firstTriangle);
    void bake(int tile);
    void measureFloor();

    std::vector<irr::core::triangle3df> triangles_;
    float radius_, height_, stepHeight_, maxSlope_;
    irr::core::aabbox3df bounds_;
    int columns_ = 0;
    int rows_ = 0;
    std::vector<std::vector<std::size_t>> trianglesByTile_;
    std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_{dtAllocNavMesh(), dtFreeNavMesh};
    std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)> query_{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
    dtQueryFilter filter_;
    std::vector<dtPolyRef> corridor_;
    std::vector<vector3df> corners_;
    std::vector<irr::core::triangle3df> floor_; ///< The detail mesh, once a random point has been asked for.
    std::vector<double> areaUpTo_;
};

} // namespace irranim::test
