#pragma once

#include "engine/reference.h"

namespace irranim::detail {

using irr::scene::IAnimatedMeshSceneNode;

/// The node, if it is an animated mesh node that has a mesh.
IAnimatedMeshSceneNode* asAnimated(ISceneNode& node);
/// The same, if that mesh has joints.
irr::scene::ISkinnedMesh* skinnedMeshOf(ISceneNode& node);

/// While it lives, bone nodes drive a skinned mesh, which then moves only when pose() is called.
class JointControl {
public:
    JointControl() = default;
    JointControl(const JointControl&) = delete;
    JointControl& operator=(const JointControl&) = delete;
    ~JointControl() { release(); }

    [[nodiscard]] bool isActive() const { return node_.livingNode() != nullptr; }
    void take(IAnimatedMeshSceneNode& node);
    /// Sets the bones to the clip's current frame.
    static void pose(IAnimatedMeshSceneNode& node);
    void release();

    /// The engine's clone of a node with bones goes on using the original's, and crashes when they are gone.
    /// This keeps them alive until the clone has been given its own.
    void prepareClone(ISceneNode& clone) const;

private:
    Reference node_;
};

} // namespace irranim::detail
