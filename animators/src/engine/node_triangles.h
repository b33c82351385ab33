#pragma once

#include "engine/nodes.h"
#include "geometry/triangle_mesh.h"

namespace irranim::detail {

/// Whether the node is of a type that has a surface to collide with.
bool isSolidType(const ISceneNode& node);

/// Without copying any.
std::size_t countTriangles(ISceneNode& node);

/// The node's own triangles in its own space, not its descendants'.
std::vector<Triangle> trianglesOf(ISceneNode& node);

/// From that space to the world. A terrain ignores its parent and turns about a pivot.
Transform surfaceTransform(ISceneNode& node);

/// From that space to where the node's selectors put their triangles.
Transform selectorTransform(ISceneNode& node);

} // namespace irranim::detail
