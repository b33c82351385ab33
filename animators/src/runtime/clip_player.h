#pragma once

#include "engine/skeleton.h"
#include "motion/archive.h"
#include "settings/field.h"

#include <memory>

namespace irranim::detail {

/// Appends the clips' fields; run and jump only `forCharacter`.
void addFields(Fields& fields, Clips& clips, bool forCharacter);

/// Plays the clip that goes with what a node is doing.
class ClipPlayer {
public:
    enum class Activity : std::uint8_t { Idle, Walk, Run, Jump };

    [[nodiscard]] Clips clips() const;
    void setClips(const Clips& clips, bool forCharacter);
    [[nodiscard]] bool hasClips() const { return state_ != nullptr; }
    void prepareClone(ISceneNode& clone) const {
        if (state_) {
            state_->joints.prepareClone(clone);
        }
    }

    /// `speed` is in units/s. Returns what is missing from the node or its mesh, when a clip cannot start.
    std::optional<std::string> play(ISceneNode& node, Activity activity, double speed);
    void exchange(Archive& archive);

private:
    static constexpr std::uint8_t none = 4;

    struct Slot {
        std::unique_ptr<const std::string> name;
        int firstFrame = 0;
        int lastFrame = -1;
        float framesPerSecond = 0;
        float speed = 0;

        [[nodiscard]] bool isSet() const { return name || lastFrame >= 0; }
    };
    /// Most nodes have no clips, and do not pay for this.
    struct State {
        std::unique_ptr<Slot[]> slots; // NOLINT(modernize-avoid-c-arrays): a vector is three times the size
        JointControl joints;
        float fadeTime = 0;
        float meshRate = 0; ///< Frames/s of the current clip when it has none of its own.
        float frame = 0;
        std::uint8_t slotCount = 0;
        std::uint8_t wanted = none;
        std::uint8_t playing = none; ///< Differs if the wanted one is missing.
        bool resuming = false;       ///< From a file or a clone: the clip starts at `frame`.
    };

    std::optional<std::string> start(ISceneNode& node, std::uint8_t index);

    std::unique_ptr<State> state_;
};

} // namespace irranim::detail
