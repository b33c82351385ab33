#include "world/node_part.h"

#include "engine/node_triangles.h"
#include "runtime/animator_core.h"
#include "settings/field.h"

namespace irranim::detail {

bool NodePart::setTriangles(const std::vector<Triangle>& triangles, ISceneNode* follows) {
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
    meshToNode_ = *inverse;
    mirrored = first.isMirrored();
    return build(transformed(triangles, first));
}

std::vector<Triangle> NodePart::triangles() const {
    return transformed(mesh->triangles(), meshToNode_);
}

Transform NodePart::poseOf(ISceneNode& follows) const {
    Transform result;
    if (source == Source::Capsule) {
        result.origin = worldPosition(follows);
        return result;
    }
    const Transform now = surfaceTransform(follows);
    const Transform turned = now * meshToNode_;
    result.origin = now.origin;
    // If it has not turned since the mesh was built, only the rounding of doubles is left.
    return maxAbs(turned.x - result.x) + maxAbs(turned.y - result.y) + maxAbs(turned.z - result.z) < 1e-12 ? result
                                                                                                           : turned;
}

std::unique_ptr<NodePart> NodePart::twin() const {
    auto copy = std::make_unique<NodePart>();
    copy->copyShapeOf(*this);
    copy->source = source;
    copy->given = given;
    copy->meshToNode_ = meshToNode_;
    return copy;
}

bool NodePart::isLeftOutBy(const PartFilter& filter) const {
    const ISceneNode* own = node.livingNode();
    const auto letsThrough = [&](ISceneNodeAnimator* animator) {
        const AnimatorCore* core = AnimatorCore::of(animator);
        return core && core->letsWalkersThrough(isCapsule());
    };
    for (const ISceneNode* each = own; each && !filter.walkers; each = each->getParent()) {
        if (findAnimator(*each, letsThrough)) {
            return true;
        }
    }
    return !own || (filter.ignore && isUnder(own, static_cast<const ISceneNode*>(filter.ignore))) ||
           (filter.alsoIgnore && isUnder(own, static_cast<const ISceneNode*>(filter.alsoIgnore)));
}

} // namespace irranim::detail
