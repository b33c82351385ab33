#include "engine/nodes.h"

namespace irranim::detail {

Transform parentTransform(const ISceneNode& node) {
    return !node.getParent() || isInWorldSpace(node) ? Transform() : worldTransform(*node.getParent());
}

Transform worldTransform(const ISceneNode& node) {
    const Transform own = Transform::from(node.getRelativeTransformation());
    return !node.getParent() || isInWorldSpace(node) ? own : worldTransform(*node.getParent()) * own;
}

bool isInScene(const ISceneNode& node) {
    const ISceneNode* top = &node;
    while (top->getParent()) {
        top = top->getParent();
    }
    return top->getType() == irr::scene::ESNT_SCENE_MANAGER;
}

bool hasAnimator(const ISceneNode& node, const ISceneNodeAnimator* animator) {
    return findAnimator(node, [&](const ISceneNodeAnimator* candidate) { return candidate == animator; }) != nullptr;
}

ICameraSceneNode* asCamera(ISceneNode& node) {
    return node.getType() == irr::scene::ESNT_CAMERA ? static_cast<ICameraSceneNode*>(&node) : nullptr;
}

ISceneNode* findNode(ISceneNode& top, FunctionRef<bool(ISceneNode&)> matches) {
    if (matches(top)) {
        return &top;
    }
    for (ISceneNode* child : top.getChildren()) {
        if (ISceneNode* found = findNode(*child, matches)) {
            return found;
        }
    }
    return nullptr;
}

bool comesBefore(const ISceneNode& node, const ISceneNode& current) {
    if (isUnder(&node, &current) || isUnder(&current, &node)) {
        return &node != &current && isUnder(&current, &node);
    }
    const ISceneNode* branch = &node;
    while (branch->getParent() && !isUnder(&current, branch->getParent())) {
        branch = branch->getParent();
    }
    if (!branch->getParent()) {
        return true; // It is in another scene, which has a pass of its own.
    }
    for (const ISceneNode* sibling : branch->getParent()->getChildren()) {
        if (sibling == branch || isUnder(&current, sibling)) {
            return sibling == branch;
        }
    }
    return false;
}

void updateAbsolutePositions(ISceneNode& node) {
    if (node.isVisible()) {
        node.updateAbsolutePosition();
        for (ISceneNode* child : node.getChildren()) {
            updateAbsolutePositions(*child);
        }
    }
}

bool canLeave(const ISceneNode& node) {
    // Bones have no type of their own: they are the typeless nodes below an animated mesh.
    for (const ISceneNode* above = &node; above && above->getType() == irr::scene::ESNT_UNKNOWN;) {
        above = above->getParent();
        if (above && above->getType() == irr::scene::ESNT_ANIMATED_MESH) {
            return false;
        }
    }
    return true;
}

void leaveNode(ISceneNode& node, ISceneNodeAnimator& animator) {
    if (canLeave(node)) {
        node.removeAnimator(&animator);
    }
}

} // namespace irranim::detail
