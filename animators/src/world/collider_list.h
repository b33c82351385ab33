#pragma once

#include "geometry/function_ref.h"
#include "world/node_part.h"

#include <map>

namespace irranim::detail {

/// Owns a world's parts, by collider and by node.
class ColliderList {
public:
    using Parts = std::vector<std::unique_ptr<NodePart>>;

    NodePart& add(std::unique_ptr<NodePart> part);
    /// It is freed in the next purge(), as a ball or a body may still point at it.
    void remove(NodePart& part);
    void purge();

    /// Visits the parts that exist, in the order of their keys.
    void forEach(FunctionRef<void(NodePart&)> visit) const;
    /// Those of one collider; false if there is none.
    bool forEachOf(ColliderId id, FunctionRef<void(NodePart&)> visit) const;
    [[nodiscard]] const NodePart* firstOf(ColliderId id) const;
    /// The lowest that follows the node.
    [[nodiscard]] std::optional<ColliderId> idOf(const ISceneNode* node) const;

private:
    using Index = std::unordered_multimap<const ISceneNode*, const NodePart*>;

    void index(NodePart& part) const;

    std::map<ColliderId, Parts> colliders_;
    std::vector<ColliderId> withRemoved_;
    /// Made when first asked for: a clone's parts get their nodes only after they are added.
    mutable std::optional<Index> byNode_;
};

} // namespace irranim::detail
