#pragma once

#include "engine/grabbed.h"
#include "engine/link.h"
#include "runtime/slot.h"

#include <vector>

namespace irranim::detail {

class AnimatorCore;

/// How much of a node is needed. Its own look-ats do not change its position.
enum class Follows : std::uint8_t { Nothing, Position, Pose };

/// An animator to run, or else a node to wait for: one that the engine's or the user's animators move.
struct Job {
    AnimatorCore* core = nullptr;
    Grabbed<ISceneNodeAnimator> animator; ///< These two are held, as a callback may remove them.
    Grabbed<ISceneNode> node;
    bool awaitsCall = false; ///< It must not run before the engine comes to it.
    LinkHandle awaited;
};

/// Puts animators in order, each after all that moves what it follows or rides on. Where they follow each other in
/// a circle, one sees the other as it was a frame ago. Planning runs nothing.
class FramePlan {
public:
    /// What moves a node.
    struct Movers {
        Stage stage = Stage::Carriers; ///< After which it is in place.
        bool animated = false;         ///< It or an ancestor has an animator,
        bool dormant = false;          ///< which the engine does not run, as it is hidden.
    };

    /// At a repeated time nothing is waited for.
    void begin(std::uint32_t pass, std::uint32_t timeMs, bool repeated);
    /// The animator's, made new if it is of an earlier pass.
    Slot& slotOf(AnimatorCore& core) const;

    /// Plans the stages: a collider's node is to be in place by the end of one. `current` is where the engine is.
    Movers addCollider(ISceneNode& node, Follows follows, const ISceneNode& current);
    void finishStages();
    /// Plans an animator that the engine has come to. What can run at once goes into `ready`, and the rest is queued.
    void addCalled(AnimatorCore& core, ISceneNode& node, bool stagesDone);

    std::array<std::vector<Job>, stageCount> stages;
    std::vector<Job> ready;

private:
    struct Entry {
        AnimatorCore* core;
        ISceneNode* node;
        bool opened = false;
    };
    /// What an animator or a collider comes after.
    struct Needs : Movers {
        bool queued = false;
        bool awaitsCall = false;
        Link* awaited = nullptr;
    };

    void need(AnimatorCore& core, ISceneNode& node, Needs& needs);
    /// Returns the deepest node at or above it that others' animators move.
    ISceneNode* needChain(ISceneNode& node, Follows follows, Needs& needs);
    void needNode(ISceneNode& node, Follows follows, Needs& needs);
    Needs needsOf(const Entry& entry);
    void planStack();
    void emit(const Entry& entry, const Needs& needs);

    std::vector<Entry> stack_; ///< Explicit, so that a chain of followers may be of any length.
    std::vector<std::pair<Stage, LinkHandle>> colliderWaits_;
    const ISceneNode* current_ = nullptr;
    std::uint32_t pass_ = 0;
    std::uint32_t timeMs_ = 0;
    Stage groundStage_ = Stage::Walkers;
    bool repeated_ = false;
    bool inStages_ = false;
    bool stagesDone_ = false;
};

} // namespace irranim::detail
