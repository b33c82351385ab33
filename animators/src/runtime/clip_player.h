#pragma once

#include "engine/reference.h"
#include "motion/progress.h"
#include "runtime/joint_control.h"
#include "settings/field.h"

namespace irranim::detail {

/// Appends the clips' fields; run and jump only `forCharacter`.
void addFields(Fields& fields, Clips& clips, bool forCharacter);

bool hasAnyClip(const Clips& clips);

/// Plays the clip that goes with what a node is doing.
class ClipPlayer {
public:
    enum class Activity : std::uint8_t { Idle, Walk, Run, Jump, None };

    void noteChange(const Clips& before, const Clips& after);
    void prepareClone(ISceneNode& clone) const { joints_.prepareClone(clone); }
    /// Whether play() has anything to do.
    [[nodiscard]] bool isInUse() const { return inUse_; }

    /// `speed` is in units/s. Returns what is missing from the node or its mesh, when a clip cannot start.
    std::optional<std::string> play(ISceneNode& node, const Clips& clips, Activity activity, double speed);
    void exchange(Progress& progress);

private:
    std::optional<std::string> start(ISceneNode& node, const Clips& clips, Activity activity);
    /// Leaves the node playing as one without clips does.
    void handBack(ISceneNode* node);

    Reference node_;
    JointControl joints_;
    Fade restoredFade_;
    float meshRate_ = 0; ///< Frames/s of the current clip when it has none of its own.
    float frame_ = 0;
    Activity wanted_ = Activity::None;
    Activity playing_ = Activity::None; ///< Differs if the wanted one is missing.
    bool resuming_ = false;             ///< From a file or a clone: the clip starts at `frame_`.
    bool inUse_ = false;
};

} // namespace irranim::detail
