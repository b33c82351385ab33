#pragma once

#include "engine/nodes.h"

namespace irranim::detail {

using irr::scene::IAnimatedMeshSceneNode;
using irr::scene::ISkinnedMesh;

/// The node, if it is an animated mesh node that has a mesh.
IAnimatedMeshSceneNode* asAnimated(ISceneNode& node);
/// That mesh, if it has joints.
ISkinnedMesh* skinnedMeshOf(ISceneNode& node);

/// Sets the joints' local matrices to a frame. Nodes share their mesh, so this lasts only until the next uses it.
void animateJoints(ISkinnedMesh& mesh, float frame);
/// The node's mesh as it draws it at a frame, for as long. Null if that frame has none.
irr::scene::IMesh* meshAtFrame(IAnimatedMeshSceneNode& node, float frame);

/// Readies a node that has a skinned mesh for being posed through bone nodes of its own.
void prepareBones(IAnimatedMeshSceneNode& node);
/// The engine's clone of a node with bones goes on using the original's, and crashes when they are gone.
/// This keeps them alive until the clone has been given its own.
void lendBones(IAnimatedMeshSceneNode& original, ISceneNode& clone);

} // namespace irranim::detail
