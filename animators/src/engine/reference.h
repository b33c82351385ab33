#pragma once

#include "engine/link.h"

#include <unordered_map>

namespace irranim::detail {

/// A weak reference to a node, a world or a user's query. It keeps nothing alive and never dangles.
class Reference {
public:
    Reference() = default;
    Reference(const Reference&) = delete;
    Reference& operator=(const Reference&) = delete;
    ~Reference() { clear(); }

    /// These return whether it changed.
    bool set(ISceneNode* node);
    bool set(CollisionQuery* query);
    void clear() { share(nullptr); }
    /// Set, but to nothing that exists.
    void lose();
    /// For the clone `copy` of `original`: the same target, or its copy if that is cloned along with it.
    void copyForClone(const Reference& other, const ISceneNode* original, const ISceneNode& copy);
    /// A target has been cloned: those who were waiting for this copy of it get it.
    static void noteCopy(Link& original, Link& copy);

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
    [[nodiscard]] Link* link() const { return link_; }

private:
    void share(Link* link);

    Link* link_ = nullptr;
};

/// Kept from a clone until the node's next frame.
struct Link::Cloning {
    /// A clone's reference that is waiting to see if its target is cloned too: the copy that it wants has
    /// `ancestor` this many `levels` above it.
    struct Wanted {
        const ISceneNode* ancestor;
        int levels;
    };

    Reference latestCopy;
    std::unordered_map<Reference*, Wanted> waiting;
    /// Set on a placeholder: the link whose copy its one reference must have.
    Reference awaited;
};

} // namespace irranim::detail
