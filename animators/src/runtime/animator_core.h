#pragma once

#include "engine/grabbed.h"
#include "engine/placement.h"
#include "engine/reference.h"
#include "files/attributes.h"
#include "motion/archive.h"
#include "runtime/lookahead.h"

#include <irranim/debug_draw.h>

namespace irranim::detail {

/// What every animator of the library does alike: its clock, its one node, the order of updates, messages,
/// and the parts of saving and cloning that do not depend on its settings' type.
class AnimatorCore {
public:
    enum class Role : std::uint8_t {
        Mover,  ///< Sets the position; one to a node.
        LookAt, ///< Runs after the node's mover.
        Input
    };
    struct Kind {
        const char* name;     ///< In messages.
        const char* typeName; ///< In scene files.
        Role role;
        bool needsCamera = false;
        bool collides = false; ///< Moving colliders push it.
    };

    /// Null for an animator that is not ours, or is detached.
    static AnimatorCore* of(ISceneNodeAnimator* animator);
    /// Whether a node can take an animator of this kind; says why not.
    static bool canAttach(const Kind& kind, ISceneNode* node);

    /// Brings the node up to a time. `byEngine` is false when a follower calls.
    void run(ISceneNode& node, const Pulse& pulse, bool byEngine);
    /// Takes this as its node, so that getters have answers before the first frame.
    void adopt(ISceneNode& node);
    void detach() {
        detached_ = true;
        endSteady();
    }

    [[nodiscard]] virtual const Kind& kind() const = 0;
    virtual Animator& animator() = 0;
    /// Whether it found its node in a new place in the latest frame, rather than taking it there.
    [[nodiscard]] bool wasTeleported() const { return teleported_; }
    /// Whether it sets the node's rotation in a mover's place.
    [[nodiscard]] virtual bool overridesFacing() const { return false; }
    virtual void drawDebug(ISceneNode& /*node*/, const DebugLineSink& /*sink*/) {}

protected:
    struct NamedReference {
        const char* name; ///< Its field's.
        Reference* reference;
        bool isWorld = false;
    };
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

    ~AnimatorCore() = default;

    virtual std::vector<NamedReference> references() { return {}; }
    /// Brings up to date whatever it follows.
    virtual void prepare(ISceneNode& /*node*/, const Pulse& /*pulse*/) {}
    /// Reads where the node stands. It comes before every step, and once from adopt().
    virtual void read(ISceneNode& /*node*/, const ParentSpace& /*parent*/) {}
    virtual void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) = 0;
    /// The short cut, for a node that is not in world space.
    virtual bool coastUnder(ISceneNode& node, const ParentSpace& parent, std::uint32_t timeMs, double seconds) = 0;
    virtual void exchange(Archive& /*archive*/) {}
    virtual void prepareClone(ISceneNode& /*clone*/) const {}

    /// The milliseconds since the last frame, if it is on its node, in world space, and may take its short cut;
    /// otherwise negative.
    [[nodiscard]] std::int32_t steadyFor(const ISceneNode* node, std::uint32_t timeMs) const {
        upcoming_.prefetch(this, node);
        return steady_ == Steady::InWorld && node == owner_ && isInWorldSpace(*node)
                   ? static_cast<std::int32_t>(timeMs - timeMs_)
                   : -1;
    }
    /// Any other frame of the engine's.
    void animate(ISceneNode* node, std::uint32_t timeMs);
    void setTime(std::uint32_t timeMs) { timeMs_ = timeMs; }
    /// At the end of a step: lets frames take the short cut, until endSteady() or the next full step.
    void beginSteady(const ISceneNode& node, const ParentSpace& parent);
    void endSteady() { steady_ = Steady::No; }
    [[nodiscard]] bool isDetached() const { return detached_; }
    /// Whether its state came from a file or a clone, and it has yet to read its node.
    [[nodiscard]] bool isRestored() const { return restored_; }
    /// For comparing only: outside a step it may dangle.
    [[nodiscard]] const ISceneNode* owner() const { return owner_; }

    /// The place in the world that someone else has moved the node to, if any. `shown` is where its state has it.
    std::optional<Vec3> takeMove(Placement& placement, const ISceneNode& node, const ParentSpace& parent,
                                 const Vec3& shown);
    /// The axes in the world that someone else has turned the node to, if any.
    std::optional<Transform> takeTurn(Placement& placement, const ISceneNode& node, const ParentSpace& parent) const;
    /// Whether this is a new animator's first frame, or before it: until then a parent may still move the node.
    [[nodiscard]] bool isNew() const { return !started_ && !restored_; }

    /// After a callback: whether to go on with the step.
    [[nodiscard]] bool isStillOn(const ISceneNode& node) { return !detached_ && hasAnimator(node, &animator()); }
    [[nodiscard]] static bool isFacingOverridden(const ISceneNode& node) {
        return node.getAnimators().size() > 1 && hasOverrider(node);
    }
    void reportOnce(Fault fault, const ISceneNode& node, const std::string& message);
    /// Whether the world is set but gone, which it says once.
    bool hasLost(const Reference& world, const ISceneNode& node);
    void reportDroppedTime(const ISceneNode& node);

    /// Its node, found without trusting any pointer, in the scene of `hint` or an installed one; or null.
    ISceneNode* locateOwner(const ISceneNode* hint = nullptr);
    [[nodiscard]] std::string subjectFor(const ISceneNode* node) const;
    /// Gives `clone`, which has the same settings, this one's progress and references.
    void finishClone(AnimatorCore& clone, ISceneNode* cloneNode);
    void write(irr::io::IAttributes& out, const Fields& fields);
    /// Reads the progress now, and the references when the load ends; `then` follows them. Progress that makes
    /// no sense is replaced with that of `fresh`, which has the same settings and has not run.
    void restore(AttributeReader& in, bool knownVersion, ISceneNode* node, AnimatorCore& fresh,
                 std::function<void()> then);
    std::vector<SettingInfo> list(const Fields& fields);
    /// Parses one setting into `fields`; false, with a message, if it or the whole is then not valid.
    bool edit(Describe fields, std::string_view name, std::string_view value, std::string* error) const;

private:
    enum class Steady : std::uint8_t { No, InWorld, UnderParent };

    static bool hasOverrider(const ISceneNode& node);
    static void linkSiblings(const ISceneNode& parent);
    bool bind(ISceneNode& node, std::uint32_t timeMs);
    bool yieldsToLaterMover(const ISceneNode& node);
    void advance(ISceneNode& node, const Pulse& pulse);
    void copyProgressTo(AnimatorCore& other);

    ISceneNode* owner_ = nullptr;
    Grabbed<SharedSpace> sharedSpace_; ///< In a crowd that has a parent.
    std::uint32_t timeMs_ = 0;
    Lookahead upcoming_;
    Steady steady_ = Steady::No;
    std::uint8_t reported_ = 0; ///< A bit for each Fault.
    bool started_ : 1;
    bool bound_ : 1;
    bool linked_ : 1; ///< upcoming_ has been set.
    bool detached_ : 1;
    bool preparing_ : 1;
    bool restored_ : 1;
    bool teleported_ : 1;
    bool hasRiders_ : 1; ///< Look-ats before it in the node's list wait for it to run them.
    bool ownerIdle_ : 1; ///< Another node has called since its own did.

protected:
    AnimatorCore()
        : started_(false), bound_(false), linked_(false), detached_(false), preparing_(false), restored_(false),
          teleported_(false), hasRiders_(false), ownerIdle_(false) {}
};

/// Calls a user's callback, which may replace itself or destroy its holder. Copying it allocates nothing.
template <class... Args> class Callback {
public:
    void set(std::function<void(Args...)> function) { held_.reset(function ? new Held(std::move(function)) : nullptr); }
    explicit operator bool() const { return held_ != nullptr; }
    void operator()(Args... args) const {
        if (const auto held = grab(held_.get())) {
            held->function(args...);
        }
    }

private:
    struct Held : irr::IReferenceCounted {
        explicit Held(std::function<void(Args...)> callback) : function(std::move(callback)) {}
        std::function<void(Args...)> function;
    };
    Grabbed<Held> held_;
};

} // namespace irranim::detail
