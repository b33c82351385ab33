#include "engine/parent_space.h"

namespace irranim::detail {
namespace {

/// Whether the axes are the world's, turned about Y and scaled alike.
bool isUpright(const Transform& t) {
    return t.x.Y == 0 && t.z.Y == 0 && t.y.X == 0 && t.y.Z == 0 && t.x.X == t.z.Z && t.x.Z == -t.z.X &&
           std::abs(t.y.Y * std::abs(t.y.Y) - dot(t.z, t.z)) <= floatNoise * dot(t.z, t.z);
}

} // namespace

const ParentSpace ParentSpace::world;

ParentSpace::ParentSpace() = default;

ParentSpace::ParentSpace(const Transform& toWorld, const Transform& toLocal)
    : toWorld_(toWorld), toLocal_(toLocal), originNoise_(floatNoise * maxAbs(toLocal.origin)),
      yaw_(isUpright(toWorld) ? std::optional(atan2Degrees(toWorld.z.X, toWorld.z.Z)[0]) : std::nullopt),
      isWorld_(false) {}

std::optional<ParentSpace> ParentSpace::of(const ISceneNode& node) {
    if (!node.getParent() || isInWorldSpace(node)) {
        return std::make_optional<ParentSpace>();
    }
    const Transform toWorld = worldTransform(*node.getParent());
    const auto toLocal = toWorld.inverse();
    return toLocal ? std::make_optional<ParentSpace>(toWorld, *toLocal) : std::nullopt;
}

Vec3f ParentSpace::eulerFor(const Transform& rotation) const {
    return eulerOf(yaw_ == 0.0 ? rotation : localAxes(rotation));
}

Transform ParentSpace::localAxes(const Transform& rotation) const {
    // Forward is mapped first, so that it is exact under a stretched or mirrored parent.
    return rotationAlong(toLocal_.direction(rotation.z), toLocal_.direction(rotation.y));
}

} // namespace irranim::detail
