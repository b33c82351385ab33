#pragma once

#include "engine/placement.h"
#include "engine/reference.h"
#include "files/attributes.h"
#include "motion/track.h"
#include "runtime/clock.h"
#include "runtime/frame.h"

#include <irranim/animator.h>
#include <irranim/debug_draw.h>

namespace irranim::detail {

class LoadContext;
class Traveller;

/// What every animator of the library does alike. animator_core.cpp has its one node, its clock and its messages;
/// animator_settings.cpp its references and editing; animator_saving.cpp files and clones.
class AnimatorCore {
public:
    /// In the order in which they run on one node.
    enum class Role : std::uint8_t {
        Mover, ///< Sets the position; one to a node.
        LookAt,
        Input,
        Trigger
    };
    struct Kind {
        const char* name;     ///< In messages.
        const char* typeName; ///< In scene files.
        Role role;
        Stage stage;     ///< When it has a collision world.
        Follows follows; ///< What it needs of its target.
        bool needsCamera = false;
    };

    /// Null for an animator that is not ours, or is detached.
    static AnimatorCore* of(ISceneNodeAnimator* animator);
    /// Whether a node can take an animator of this kind; says why not.
    static bool canAttach(const Kind& kind, ISceneNode* node);

    /// Its slot: brings the node up to the frame's time.
    void advance(ISceneNode& node, Frame& frame);
    /// Takes this as its node, so that getters have answers before the first frame.
    void adopt(ISceneNode& node);
    void detach() {
        detached_ = true;
        atHome_ = false;
    }

    [[nodiscard]] const Kind& kind() const { return kind_; }
    /// Whether it has run on another node, to which it then keeps.
    [[nodiscard]] bool belongsElsewhere(const ISceneNode& node) const { return bound_ && owner_ != &node; }
    virtual Animator& animator() = 0;
    /// The settings' world, and the node among them, if they have such.
    [[nodiscard]] const Placement& placement() const { return placement_; }
    [[nodiscard]] const Reference& world() const { return world_; }
    [[nodiscard]] const Reference& target() const { return target_; }
    /// Whether it sets the node's rotation in a mover's place.
    [[nodiscard]] virtual bool overridesFacing() const { return false; }
    /// Whether the player is steering this node through it, by the view.
    [[nodiscard]] virtual bool isSteering(const ISceneNode& /*node*/) const { return false; }
    /// Whether walkers go through a collider that it moves, so that two of them cannot block each other for good.
    [[nodiscard]] virtual bool letsWalkersThrough(bool /*isCapsule*/) const { return false; }
    /// Its part in a crowd, if it can have one.
    [[nodiscard]] virtual const Traveller* traveller() const { return nullptr; }
    /// Its shape about its node, if it is a walker, a body or a ball.
    [[nodiscard]] virtual std::optional<Figure> figure() const { return std::nullopt; }
    virtual void drawDebug(ISceneNode& /*node*/, const DebugLineSink& /*sink*/) {}

    Slot slot;
    bool skipped = false; ///< A pass that waited for the engine to call it never did.

protected:
    /// Faults that last get one message each.
    enum class Fault : std::uint8_t {
        SharedAnimator,
        WrongNode,
        FlatParent,
        LostWorld,
        DroppedTime,
        NotInstalled,
        Missing
    };
    struct ReferenceChanges {
        bool world = false;
        bool target = false;
        bool hadWorld = false;
    };

    explicit AnimatorCore(const Kind& kind) : kind_(kind) {}
    ~AnimatorCore() = default;

    /// Reads where the node stands. It comes before every full step, and once from adopt().
    virtual void read(ISceneNode& /*node*/, const ParentSpace& /*parent*/) {}
    virtual void stepIn(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) = 0;
    /// Before its settings give it another target.
    virtual void leaveTarget() {}
    virtual void pauseChanged() {}
    virtual void exchange(Progress& /*progress*/) {}
    /// Before its progress is saved or copied.
    virtual void prepareSave() {}
    /// Its progress has come from a file or a clone, and its references are in place.
    virtual void finishRestore() {}
    virtual void prepareClone(ISceneNode& /*clone*/) const {}
    /// For progress that names nodes: at the end of a load, and for a clone.
    virtual void resolveProgress(LoadContext& /*load*/) {}
    virtual void copyProgressReferences(AnimatorCore& /*clone*/, const ISceneNode& /*cloneNode*/) const {}

    /// Takes its slot without planning, if it is on its node and the frame has nothing left that it could need.
    bool takeSlotAtOnce(const ISceneNode* node, std::uint32_t timeMs) {
        if (!atHome_ || node != owner_ || !frame_->isIdleAt(timeMs) || slot.pass == frame_->pass() ||
            !hasPlannedReferences(frame_->pass()) || (node->getAnimators().size() > 1 && waitsOnItsNode(*node))) {
            return false;
        }
        slot.pass = frame_->pass();
        slot.state = Slot::State::Done;
        slot.called = true;
        slot.jumped = jumpedEarly_ = false;
        slot.capsule = nullptr;
        return true;
    }
    /// Otherwise, when the engine calls.
    void awaitSlot(ISceneNode* node, std::uint32_t timeMs);
    void stepUnderParent(ISceneNode& node, Frame& frame, std::uint32_t milliseconds);
    /// For a tick in the middle of this frame, before its slot: calls step(parent, milliseconds) to get there.
    void stepEarly(ISceneNode& node, std::uint32_t timeMs, FunctionRef<void(const ParentSpace&, std::uint32_t)> step);
    Frame& frame() { return *frame_; }
    Clock& clock() { return clock_; }
    [[nodiscard]] const Clock& clock() const { return clock_; }
    /// The clock, once a load's first pass has started it.
    Clock& resumedClock();

    /// A step that does not take the short cut begins with this. The result keeps it alive through callbacks.
    [[nodiscard]] Grabbed<ISceneNodeAnimator> beginFullStep(ISceneNode& node, const ParentSpace& parent);
    /// At the end of a full step: lets frames take the short cut, until a call that changes its motion ends that.
    void beginQuiet(const ISceneNode& node, const ParentSpace& parent) {
        quiet_ = !detached_ && isPlain(node);
        quietInWorld_ = parent.isWorld();
    }
    void endQuiet() { quiet_ = false; }
    /// Under a parent it places its node in every frame, and so it must once more on leaving that.
    template <class Space> [[nodiscard]] bool isQuiet(const Space& parent) const {
        return quiet_ && quietInWorld_ == parent.isWorld();
    }

    void setPaused(bool paused);
    /// With each call that sets it going another way. If it is hidden, it then starts when it is shown.
    void noteOrder() {
        quiet_ = false;
        awaitsShowing_ = true;
    }
    [[nodiscard]] bool awaitsShowing() const { return awaitsShowing_; }
    /// After beginFullStep(): the step less the time that it was hidden, if it has been placed or given orders since.
    std::uint32_t sinceShown(std::uint32_t milliseconds);

    [[nodiscard]] bool isDetached() const { return detached_; }
    /// Whether its state came from a file or a clone, and it has yet to read its node.
    [[nodiscard]] bool isRestored() const { return restored_; }
    /// Whether this is a new animator's first frame, or before it: until then a parent may still move the node.
    [[nodiscard]] bool isNew() const { return !started_ && !restored_; }
    /// For comparing only: outside a step it may dangle.
    [[nodiscard]] const ISceneNode* owner() const { return owner_; }

    /// The place in the world that someone else has moved the node to, if any. `shown` is where its state has it.
    std::optional<Vec3> takeMove(const ISceneNode& node, const ParentSpace& parent, const Vec3& shown);
    /// The axes in the world that someone else has turned the node to, if any.
    std::optional<Transform> takeRotation(const ISceneNode& node, const ParentSpace& parent);

    /// After a callback: whether to go on with the step.
    [[nodiscard]] bool isStillOn(const ISceneNode& node);
    [[nodiscard]] static bool isFacingOverridden(const ISceneNode& node) {
        return node.getAnimators().size() > 1 && hasOverrider(node);
    }
    void reportOnce(Fault fault, const ISceneNode& node, const std::string& message);
    /// Whether the world is set but gone, which it says once.
    bool hasLostWorld(const ISceneNode& node);
    void reportDroppedTime(const ISceneNode& node);
    [[nodiscard]] std::string subjectFor(const ISceneNode* node) const;

    /// Takes the references from settings' fields, which are left null.
    ReferenceChanges takeReferences(const Fields& fields);
    void fillReferences(const Fields& fields) const;
    [[nodiscard]] std::vector<SettingInfo> list(const Fields& fields) const;
    /// Parses one setting into `fields`; false, with a message, if it or the whole is then not valid.
    bool edit(Describe fields, std::string_view name, std::string_view value, std::string* error) const;

    /// Its node, found without trusting any pointer, in the scene of `hint` or an installed one; or null.
    ISceneNode* locateOwner(const ISceneNode* hint = nullptr);
    /// Gives `clone`, which has the same settings, this one's progress and references.
    void finishClone(AnimatorCore& clone, ISceneNode* cloneNode);
    void write(irr::io::IAttributes& out, const Fields& fields);
    /// Reads the progress now, and the references when the load ends; `then` follows them. What is missing from
    /// the progress, or all if it makes no sense, is that of `fresh`, which has the same settings and has not run.
    void restore(AttributeReader& in, int version, const Fields& fields, ISceneNode* node, AnimatorCore& fresh,
                 std::function<void()> then);

    Reference world_, target_;
    Placement placement_;
    bool paused_ = false;
    bool jumpedEarly_ = false; ///< In a step before its slot, which is to say so.

private:
    static bool hasOverrider(const ISceneNode& node);
    [[nodiscard]] bool hasPlannedReferences(std::uint32_t pass) const {
        return (!world_.link() || world_.link()->plannedIn == pass) &&
               (!target_.link() || target_.link()->plannedIn == pass);
    }
    [[nodiscard]] bool waitsOnItsNode(const ISceneNode& node) const;
    bool leaveOwnerFor(const ISceneNode& node, std::uint32_t timeMs);
    bool bind(ISceneNode& node);
    void joinFrameOf(const ISceneNode& node);
    void silence(Fault fault) { reported_ |= 1U << static_cast<unsigned>(fault); }
    Reference& referenceFor(const Field& field) { return field.isWorld() ? world_ : target_; }
    void exchangeAll(Progress& progress);
    void copyProgressTo(AnimatorCore& other);
    void readProgress(AttributeReader& in, int version, AnimatorCore& fresh);
    void resolve(bool isWorld, const std::string& text, const std::string& subject, LoadContext& load);

    const Kind& kind_;
    ISceneNode* owner_ = nullptr;
    Grabbed<Frame> frame_;
    Clock clock_;
    bool atHome_ = false; ///< It has taken a slot on its node, in the scene of `frame_`.
    bool quiet_ = false;
    bool quietInWorld_ = false;
    bool started_ = false;
    bool bound_ = false;
    bool detached_ = false;
    bool restored_ = false;
    bool awaitsShowing_ = false;
    bool ownerIdle_ = false; ///< Another node has called since its own did.
    unsigned reported_ = 0;  ///< A bit for each Fault.
    /// After a load: its clock starts this many milliseconds before that pass, whether or not it is shown then.
    Frame::NextPass resumesAt_;
    std::uint32_t loadedBehind_ = 0;
};

/// Whether a node with one of our movers, this one or one above it, has been put in a new place rather than taken
/// there. The mover has not seen that if it is hidden, or if a callback did it after its step.
bool hasJumped(const ISceneNode* node, std::uint32_t pass);

} // namespace irranim::detail
