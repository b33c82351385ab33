#pragma once

#include "engine/nodes.h"

#include <vector>

namespace irranim::detail {

/// How a node and its ancestors stood, for telling without any maths that nothing has happened to them.
class NodeSnapshot {
public:
    /// Only a node whose pose follows from positions, rotations and scales can be seen to be unchanged.
    void take(const ISceneNode& node);
    void forget() { own_ = {}; }

    /// For a node that is known to be in world space.
    [[nodiscard]] bool matchesInWorld(const ISceneNode& node) const { return own_.matches(node) && above_.empty(); }
    [[nodiscard]] bool matches(const ISceneNode& node) const {
        if (!own_.matches(node)) {
            return false;
        }
        const ISceneNode* top = &node;
        for (const Level& level : above_) {
            if (top = top->getParent(); !level.matches(*top)) {
                return false;
            }
        }
        return isInWorldSpace(*top);
    }

private:
    struct Level {
        static Level of(const ISceneNode& node);
        [[nodiscard]] bool matches(const ISceneNode& node) const {
            return node.getParent() == parent && node.getAnimators().size() == animatorCount &&
                   sameBits(node.ISceneNode::getPosition(), position) &&
                   sameBits(node.ISceneNode::getRotation(), rotation) && sameBits(node.ISceneNode::getScale(), scale);
        }

        const ISceneNode* parent = nullptr;
        Vec3f position, rotation, scale;
        irr::u32 animatorCount = ~0U; ///< So that at first it matches no node.
    };

    Level own_;
    std::vector<Level> above_; ///< Up to a child of the root.
};

} // namespace irranim::detail
