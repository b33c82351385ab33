#pragma once

#include "engine/nodes.h"
#include "geometry/triangle_mesh.h"

namespace irranim::detail {

/// Which frame of an animated mesh.
enum class MeshPose : std::uint8_t {
    Now,
    Lasting ///< The one that it holds still at, or else the first of its loop.
};

std::vector<Triangle> transformed(std::vector<Triangle> triangles, const Transform& transform);

/// Whether the node is of a type that has a surface to collide with.
bool isSolidType(const ISceneNode& node);

/// Those of the node and its descendants that make up its surface. Water and debug objects below it do not.
void forEachSolid(ISceneNode& top, FunctionRef<void(ISceneNode&)> visit);

/// Whether the engine can make a solid node of this type from a scene file.
bool isLoadable(const ISceneNode& node);
/// Whether the node's lasting triangles can be had from it again after a load, which starts a mesh at frame 0.
bool loadsSameTriangles(ISceneNode& node);

/// Without copying any.
std::size_t countTriangles(ISceneNode& node);

/// The node's own triangles as it draws them, in its own space; not its descendants'.
std::vector<Triangle> trianglesOf(ISceneNode& node, MeshPose pose);

/// From that space to the world. A terrain ignores its parent and turns about a pivot.
Transform surfaceTransform(ISceneNode& node);

/// From that space to where the node's selectors put their triangles.
Transform selectorTransform(ISceneNode& node);

} // namespace irranim::detail
