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

Vec3f aimCamera(ICameraSceneNode& camera, const Vec3& position, const Vec3& direction) {
    // Far enough off that rounding the target does not bend the view.
    const Vec3f target = narrow(position + unit(direction) * std::max(100.0, maxAbs(position)));
    const bool bound = camera.getTargetAndRotationBinding();
    camera.bindTargetAndRotation(false);
    camera.setTarget(target);
    camera.bindTargetAndRotation(bound);
    return target;
}

Vec3f aimCamera(ICameraSceneNode& camera, const Vec3& position, const Angles& view) {
    return aimCamera(camera, position, rotationOf(Angles{view.yaw, std::clamp(view.pitch, -89.8, 89.8)}).z);
}

void fitNearPlane(ICameraSceneNode& camera, double clearance) {
    const double halfHeight = std::tan(0.5 * camera.getFOV());
    const double most = 0.95 * clearance / std::sqrt(1 + square(halfHeight) * (1 + square(camera.getAspectRatio())));
    if (most > 0 && camera.getNearValue() > most * 1.01 && !camera.isOrthogonal()) {
        camera.setNearValue(static_cast<float>(most));
    }
}

} // namespace irranim::detail
