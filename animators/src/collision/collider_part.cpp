#include "collision/collider_part.h"

#include <irranim/limits.h>

namespace irranim::detail {

bool PartPose::set(const Transform& pose) {
    toWorld = pose;
    onlyMoved = pose.hasSameAxes({});
    const auto inverse = onlyMoved ? Transform{pose.x, pose.y, pose.z, -pose.origin} : pose.inverse();
    toLocal = inverse.value_or(Transform());
    shrink = onlyMoved ? 1 : toLocal.maxStretch();
    return inverse && isFinite(pose.origin) && maxAbs(pose.origin) <= 2.0 * limits::maxMagnitude;
}

void ColliderPart::copyShapeOf(const ColliderPart& other) {
    key = other.key;
    surface = other.surface;
    enabled = other.enabled;
    mirrored = other.mirrored;
    mesh = other.mesh;
    shape = other.shape;
}

std::optional<ColliderPart::RayHit> ColliderPart::castRay(const PartPose& at, const Vec3& from,
                                                          const Vec3& delta) const {
    const bool flipped = mirrored != at.toWorld.isMirrored();
    std::optional<RayHit> first;
    float limit = 1;
    search(at, from, from + delta, 0, limit, [&](const Shape& face) {
        if (const auto hit = face.castRay(from, delta, first ? first->fraction : 1)) {
            first = {*hit, (dot(face.normal, delta) > 0) != flipped};
            limit = searchLimitAfter(hit->fraction);
        }
    });
    return first;
}

bool ColliderPart::encloses(const PartPose& at, const Vec3& point) const {
    if (!mesh || !mesh->bounds().contains({at.toLocal.point(point), at.toLocal.point(point)})) {
        return false;
    }
    const Box box = at.toWorld.box(mesh->bounds());
    const double reach = length(box.high - box.low);
    bool seesABack = false;
    for (const Vec3& axis : {Vec3(reach, 0, 0), Vec3(0, reach, 0), Vec3(0, 0, reach)}) {
        for (const Vec3& delta : {axis, -axis}) {
            const auto hit = castRay(at, point, delta);
            if (!hit) {
                return false;
            }
            seesABack = seesABack || hit->fromBehind;
        }
    }
    return seesABack;
}

} // namespace irranim::detail
