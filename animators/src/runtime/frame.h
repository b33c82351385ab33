#pragma once

#include "engine/parent_space.h"
#include "runtime/frame_plan.h"
#include "runtime/pass_end.h"
#include "runtime/pass_log.h"

#include <utility>

namespace irranim::detail {

/// A collision world's part in a frame.
class StagedWorld {
public:
    /// Before anything moves. Returns whether it takes part.
    virtual bool beginFrame(std::uint32_t timeMs, FramePlan& plan, const ISceneNode& current) = 0;
    /// Adds the nodes of the colliders that may move.
    virtual void planColliders(FramePlan& plan, const ISceneNode& current) = 0;
    /// The stage's animators have run.
    virtual void finishStage(Stage stage, std::uint32_t pass) = 0;
    /// Whether it needs finishPass(), which comes when the engine has animated all nodes.
    [[nodiscard]] virtual bool awaitsPassEnd() const = 0;
    virtual void finishPass(std::uint32_t pass) = 0;

protected:
    ~StagedWorld() = default;
};

/// The order of one scene's frame. The engine has no hook for a frame, only its pass over the nodes, so the first
/// animator or world that it comes to starts the stages. They wait where they need a node that the engine's or the
/// user's own animators have yet to move, and go on from there when the pass has got that far.
class Frame final : public irr::IReferenceCounted, private PassListener {
public:
    /// The time of a pass that is yet to come.
    using NextPass = std::shared_ptr<std::optional<std::uint32_t>>;

    static Grabbed<Frame> of(const ISceneManager* scene);
    ~Frame() override;

    [[nodiscard]] const ISceneManager* scene() const { return scene_; }
    [[nodiscard]] std::uint32_t timeMs() const { return timeMs_; }
    [[nodiscard]] std::uint32_t pass() const { return pass_; }
    NextPass nextPass();

    void add(StagedWorld& world) {
        worlds_.push_back({&world});
        hasNewcomers_ = true;
    }
    void remove(const StagedWorld& world);

    /// Whether the stages of this time are over and nothing is queued.
    [[nodiscard]] bool isIdleAt(std::uint32_t timeMs) const { return idle_ && timeMs == timeMs_; }
    /// The engine has come to an animator.
    void animate(AnimatorCore& core, ISceneNode& node, std::uint32_t timeMs);
    /// The engine has come to a world, which it last did in `pass`.
    void animate(const ISceneNode& world, std::uint32_t timeMs, std::uint32_t& pass);
    /// The engine has come to the end of the scene.
    void finishPass();

    /// Siblings come one after another, so their parent's space is kept from one to the next.
    const std::optional<ParentSpace>& spaceOf(const ISceneNode& node);
    /// After a callback, which may have moved it.
    void forgetSpace() { spaceParent_ = nullptr; }

    PassLog passes;

private:
    struct Member {
        StagedWorld* world; ///< Null once it is gone.
        bool takesPart = false;
    };

    explicit Frame(const ISceneManager* scene) : scene_(scene), next_(std::exchange(newest, this)) {}

    [[nodiscard]] bool isNewPass(std::uint32_t timeMs, bool calledAgain) const;
    void beginPass(const ISceneNode& current, std::uint32_t timeMs);
    void planStages(const ISceneNode& current);
    void keepPassEnd(const ISceneNode& current);
    void proceed(const ISceneNode& current);
    bool runStage(const ISceneNode& current);
    bool mustWait(const Job& job);
    void run(const Job& job);
    static void finish(const Job& job, const ISceneNode& current);
    void abandon();

    void onPassed(ISceneNode& node) override;
    void onGone() override;

    static inline Frame* newest = nullptr;
    /// Of all scenes, as an animator may follow a node of another.
    static inline std::uint32_t passCount = 0;

    std::uint32_t timeMs_ = 0;
    std::uint32_t pass_ = 0; ///< 0 before the first.
    bool idle_ = true;
    bool running_ = false;
    bool hasNewcomers_ = true; ///< A world or a loaded animator is yet to see a pass begin.
    Stage stage_ = Stage::Rest;
    std::size_t nextJob_ = 0;
    FramePlan plan_;
    std::vector<Member> worlds_;
    NextPass nextPass_;
    Grabbed<PassEnd> passEnd_;                ///< While a world awaits that.
    const ISceneNode* spaceParent_ = nullptr; ///< Only compared.
    std::optional<ParentSpace> space_;
    const ISceneManager* scene_; ///< Only compared.
    Frame* next_;
};

} // namespace irranim::detail
