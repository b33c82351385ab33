#include "scene/parent_space.h"

namespace irranim::detail {
namespace {

/// Whether the axes are the world's, turned about Y and scaled alike.
bool isUpright(const Transform& t) {
    return t.x.Y == 0 && t.z.Y == 0 && t.y.X == 0 && t.y.Z == 0 && t.x.X == t.z.Z && t.x.Z == -t.z.X &&
           std::abs(t.y.Y * std::abs(t.y.Y) - dot(t.z, t.z)) <= floatNoise * dot(t.z, t.z);
}

} // namespace

std::optional<ParentSpace> ParentSpace::of(const ISceneNode& node) {
    std::optional<ParentSpace> space(std::in_place);
    if (isInWorldSpace(node)) {
        return space;
    }
    const Transform& toWorld = space->toWorld_ = parentTransform(node);
    if (const auto inverse = toWorld.inverse()) {
        space->toLocal_ = *inverse;
        space->originNoise_ = floatNoise * maxAbs(inverse->origin);
        space->yaw_ = isUpright(toWorld) ? std::optional(anglesOf(toWorld.z, {}).yaw) : std::nullopt;
        space->isWorld_ = false;
    } else {
        space.reset();
    }
    return space;
}

Vec3f ParentSpace::eulerFor(const Transform& rotation) const {
    return eulerOf(yaw_ == 0.0 ? rotation
                               : rotationAlong(toLocal_.direction(rotation.z), toLocal_.direction(rotation.y)));
}

Vec3f ParentSpace::eulerUnderTilt(const ModelAxis& model, const Angles& heading) const {
    // Forward is mapped first, so that it is exact under a stretched or mirrored parent.
    const Transform local = toLocal_.linear() * rotationOf(heading);
    return model.eulerFor(rotationAlong(local.z, local.y));
}

} // namespace irranim::detail
