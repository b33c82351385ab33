#pragma once

#include "engine/skeleton.h"

namespace irranim::detail {

class Poser;

/// A joint in the mesh's space, as the clip and the joints above it have it.
struct PosedJoint {
    irr::u32 index;
    Transform above; ///< Its parent's.
    Transform local;
};

/// What turns one joint over the clip.
class JointTurner {
public:
    /// The joint's new local matrix, if it is to be turned. It may be asked more than once in a frame.
    virtual std::optional<Transform> turn(IAnimatedMeshSceneNode& node, const PosedJoint& joint,
                                          std::uint32_t timeMs) = 0;

protected:
    ~JointTurner() = default;
};

/// A cross-fade to the clip that a node plays.
struct Fade {
    float fromFrame = 0;
    double elapsed = 0;  ///< Seconds.
    double duration = 0; ///< Seconds.

    [[nodiscard]] bool isOver() const { return elapsed >= duration; }
};

/// An animator's share in posing a skinned mesh. While a node has any, its bones are set in each frame, after its
/// animators: to its clip, then the fade, then the turns from the root down.
class JointControl {
public:
    JointControl() = default;
    JointControl(const JointControl&) = delete;
    JointControl& operator=(const JointControl&) = delete;
    ~JointControl() { release(); }

    /// A joint of a skinned mesh as it is shown, in the mesh's space, whether or not anything controls it.
    static Transform shownPose(IAnimatedMeshSceneNode& node, irr::u32 joint);

    [[nodiscard]] bool isActive() const;
    /// The node must have a skinned mesh.
    void take(IAnimatedMeshSceneNode& node);
    /// The turner must last until the release.
    void take(IAnimatedMeshSceneNode& node, irr::u32 joint, JointTurner& turner);
    void release();
    void prepareClone(ISceneNode& clone) const;

    /// The rest need it to be active. This is over if there is none.
    [[nodiscard]] const Fade& fade() const;
    /// A fade that is under way is the start of the next.
    void beginFade(const Fade& fade, std::uint32_t timeMs);
    /// After a change: shows it at once if the engine's pass may have left the node behind.
    void showChange(std::uint32_t timeMs);

private:
    friend class Poser;

    Poser* poser_ = nullptr; ///< Grabbed.
    JointTurner* turner_ = nullptr;
    irr::u32 joint_ = 0;
};

} // namespace irranim::detail
