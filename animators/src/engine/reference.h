#pragma once

#include "engine/nodes.h"

#include <irranim/animator.h>
#include <irranim/collision_query.h>

#include <memory>
#include <unordered_map>

namespace irranim::detail {

/// One moment of the scene's time, as it is passed from follower to followed.
struct Pulse {
    std::uint32_t timeMs = 0;
    int depth = 0; ///< Followers so far.
};

class Reference;

/// What all references to one node or query share. It outlives its subject, which clears it on the way out.
struct Link {
    /// A clone's reference that is waiting to see if its target is cloned too: the copy that it wants has
    /// `ancestor` this many `levels` above it.
    struct Wanted {
        const ISceneNode* ancestor;
        int levels;
    };
    struct Cloning;

    Link();
    ~Link();
    static void release(Link* link);

    ISceneNode* node = nullptr;
    CollisionQuery* query = nullptr;
    int users = 1;
    std::uint32_t key = 0;    ///< Names the node in scene files.
    std::uint32_t timeMs = 0; ///< When the node was last brought up to date, if `caughtUp`.
    bool caughtUp = false;
    bool inScene = true; ///< At that time.
    std::unique_ptr<Cloning> cloning;
};

/// A weak reference to a node, a world or a user's query. It keeps nothing alive and never dangles.
class Reference {
public:
    Reference() = default;
    Reference(const Reference&) = delete;
    Reference& operator=(const Reference&) = delete;
    ~Reference() { clear(); }

    /// These return whether it changed. Null leaves a lost reference lost, as getSettings() shows it as null.
    bool set(ISceneNode* node);
    bool set(CollisionQuery* query);
    void clear() { share(nullptr); }
    /// Set, but to nothing that exists.
    void lose();
    /// For the clone `copy` of `original`: the same target, or its copy if that is cloned along with it.
    void copyForClone(const Reference& other, const ISceneNode* original, const ISceneNode& copy);

    [[nodiscard]] bool isSet() const { return link_ != nullptr; }
    /// Set, but its target is destroyed or out of the scene.
    [[nodiscard]] bool isLost() const { return link_ && !node() && !query(); }
    /// Set by a clone whose target the engine could not clone.
    [[nodiscard]] bool isUncloned() const;
    /// These are null unless the target is alive and in a scene.
    [[nodiscard]] ISceneNode* node() const {
        return link_ && link_->node && isInScene(*link_->node) ? link_->node : nullptr;
    }
    [[nodiscard]] CollisionQuery* query() const { return link_ && (!link_->node || node()) ? link_->query : nullptr; }
    /// Null only once destroyed.
    [[nodiscard]] ISceneNode* livingNode() const { return link_ ? link_->node : nullptr; }
    /// 0 for what a scene file cannot name.
    [[nodiscard]] std::uint32_t key() const { return node() ? link_->key : 0; }

    /// Runs whatever moves the target, once for each time, so that a follower does not trail it by a frame.
    void catchUp(const Pulse& pulse) const;
    /// The target, if it was in the scene when brought up to this time; otherwise null.
    [[nodiscard]] ISceneNode* nodeAt(std::uint32_t timeMs) const {
        return link_ && link_->timeMs == timeMs && link_->caughtUp && link_->inScene ? link_->node : nullptr;
    }

private:
    friend class Anchor;
    void share(Link* link);

    Link* link_ = nullptr;
};

/// The engine has no weak references, so a node that is referred to carries this marker. It reports the
/// node's end, gives it a key in scene files, and tells clones of its referrers about its copy.
class Anchor final : public ISceneNodeAnimator {
public:
    static constexpr auto typeId = animatorType('A');
    static constexpr const char* typeName = "irranimAnchor";

    /// The node's link, with an anchor added if it has none.
    static Link& linkOf(ISceneNode& node);
    static Anchor* find(const ISceneNode& node);
    /// Adds one to the node; the caller drops it.
    static Anchor* add(ISceneNode& node);
    ~Anchor() override;

    [[nodiscard]] std::uint32_t key() const { return link_->key; }
    /// The key that it had in the file that it came from.
    [[nodiscard]] std::uint32_t loadedKey() const { return loadedKey_; }

    void animateNode(ISceneNode* node, irr::u32 timeMs) override;
    ISceneNodeAnimator* createClone(ISceneNode* node, ISceneManager* newManager) override;
    [[nodiscard]] irr::scene::ESCENE_NODE_ANIMATOR_TYPE getType() const override { return typeId; }
    void serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* options) const override;
    void deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* options) override;

private:
    class Keeper;
    explicit Anchor(Link& link) : link_(&link) {}

    Link* link_;
    std::uint32_t loadedKey_ = 0;
};

/// Brings a node and its ancestors up to a time: runs our animators, and those of the engine's that a second
/// call cannot disturb.
void catchUp(ISceneNode& node, const Pulse& pulse);

} // namespace irranim::detail
