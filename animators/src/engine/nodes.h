#pragma once

#include "geometry/angles.h"
#include "geometry/function_ref.h"

#include <irrlicht.h>

namespace irranim::detail {

using irr::scene::ICameraSceneNode;
using irr::scene::ISceneManager;
using irr::scene::ISceneNode;
using irr::scene::ISceneNodeAnimator;

/// Whether the node keeps its position and rotation where ISceneNode does. Terrain does not.
inline bool isPlain(const ISceneNode& node) {
    return &node.getPosition() == &node.ISceneNode::getPosition() &&
           &node.getRotation() == &node.ISceneNode::getRotation();
}

/// Whether the node's own space is the world's: its parent is a root that nobody has moved.
inline bool isInWorldSpace(const ISceneNode& node) {
    const ISceneNode* parent = node.getParent();
    static constexpr std::array<float, 3> zeros{};
    static constexpr std::array<float, 3> ones{1, 1, 1};
    return parent && !parent->getParent() && sameBits(parent->ISceneNode::getPosition(), zeros) &&
           sameBits(parent->ISceneNode::getRotation(), zeros) && sameBits(parent->ISceneNode::getScale(), ones);
}

/// As the nodes stand now. The engine's absolute transform is a frame old while animators run.
Transform worldTransform(const ISceneNode& node);
Transform parentTransform(const ISceneNode& node);
inline Vec3 worldPosition(const ISceneNode& node) {
    return isInWorldSpace(node) && node.getType() != irr::scene::ESNT_DUMMY_TRANSFORMATION
               ? widen(node.getPosition())
               : worldTransform(node).origin;
}

bool isInScene(const ISceneNode& node);
/// Whether `node` is `ancestor` or below it. `ancestor` is only compared.
inline bool isUnder(const ISceneNode* node, const ISceneNode* ancestor) {
    for (; node; node = node->getParent()) {
        if (node == ancestor) {
            return true;
        }
    }
    return false;
}
/// The first of the node's animators that passes the test, or null. The engine's list has no standard iterators.
template <class Test> ISceneNodeAnimator* findAnimator(const ISceneNode& node, const Test& test) {
    for (ISceneNodeAnimator* animator : node.getAnimators()) {
        if (test(animator)) {
            return animator;
        }
    }
    return nullptr;
}
bool hasAnimator(const ISceneNode& node, const ISceneNodeAnimator* animator);
ICameraSceneNode* asCamera(ISceneNode& node);

/// The first of the node and its descendants, parents first, for which `matches` is true.
ISceneNode* findNode(ISceneNode& top, FunctionRef<bool(ISceneNode&)> matches);
template <class Visit> void forEachNode(ISceneNode& top, const Visit& visit) {
    findNode(top, [&](ISceneNode& node) {
        visit(node);
        return false;
    });
}

/// Whether the engine's pass is through with `node`'s animators by the time that it comes to `current`'s.
bool comesBefore(const ISceneNode& node, const ISceneNode& current);
/// Does what the engine's pass does after a node's animators, for it and all that shows below it.
void updateAbsolutePositions(ISceneNode& node);

/// Whether an animator can be taken off the node during its own animateNode. A bone's loop does not survive that.
bool canLeave(const ISceneNode& node);
/// Removes an animator during its own animateNode, if it can.
void leaveNode(ISceneNode& node, ISceneNodeAnimator& animator);

} // namespace irranim::detail
