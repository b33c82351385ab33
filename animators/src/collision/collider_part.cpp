#include "collision/collider_part.h"

#include "engine/node_triangles.h"
#include "settings/field.h"

namespace irranim::detail {

std::vector<Triangle> transformed(std::vector<Triangle> triangles, const Transform& transform) {
    if (transform == Transform()) {
        return triangles;
    }
    for (Triangle& triangle : triangles) {
        for (Vec3f* corner : {&triangle.pointA, &triangle.pointB, &triangle.pointC}) {
            *corner = narrow(transform.point(widen(*corner)));
        }
    }
    return triangles;
}

bool ColliderPart::setTriangles(const std::vector<Triangle>& triangles, ISceneNode* follows) {
    const auto build = [&](const std::vector<Triangle>& placed) {
        const auto inRange = [](const Triangle& t) {
            return anyValue.contains(t.pointA) && anyValue.contains(t.pointB) && anyValue.contains(t.pointC);
        };
        if (!std::all_of(placed.begin(), placed.end(), inRange)) {
            return false;
        }
        mesh = std::make_shared<const TriangleMesh>(placed);
        node.set(follows);
        return true;
    };
    const Transform first = follows ? surfaceTransform(*follows).linear() : Transform();
    const auto inverse = first.inverse();
    if (!inverse || first == Transform()) {
        return build(triangles);
    }
    meshToNode = *inverse;
    return build(transformed(triangles, first));
}

std::vector<Triangle> ColliderPart::triangles() const {
    return transformed(mesh->triangles(), meshToNode);
}

Transform ColliderPart::poseOf(ISceneNode& follows) const {
    Transform result;
    if (source == Source::Capsule) {
        result.origin = worldPosition(follows);
        return result;
    }
    const Transform now = surfaceTransform(follows);
    const Transform turned = now * meshToNode;
    result.origin = now.origin;
    return maxAbs(turned.x - result.x) + maxAbs(turned.y - result.y) + maxAbs(turned.z - result.z) < 1e-12 ? result
                                                                                                           : turned;
}

bool ColliderPart::Pose::set(const Transform& pose) {
    toWorld = pose;
    onlyMoved = pose.hasSameAxes({});
    const auto inverse = pose.inverse();
    toLocal = inverse.value_or(Transform());
    shrink = onlyMoved ? 1 : toLocal.maxStretch();
    return inverse && maxAbs(pose.origin) <= 2.0 * limits::maxMagnitude;
}

void ColliderPart::setPose(const Transform& newPose) {
    present = pose.set(newPose);
    if (source == Source::Plane) {
        bounds = Box::everywhere();
    } else if (present) {
        // The tree's floats must hold the box and its area.
        const Box box = newPose.box(mesh ? mesh->bounds() : shape.bounds());
        present = std::max(maxAbs(box.low), maxAbs(box.high)) < 1e18;
        bounds = present ? box : bounds;
    }
}

} // namespace irranim::detail
