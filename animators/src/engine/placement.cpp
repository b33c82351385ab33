#include "engine/placement.h"

namespace irranim::detail {
namespace {

Transform axesOf(const ISceneNode& node, const ParentSpace& parent) {
    const Transform axes = parent.toWorld().linear() * rotationOf(node.getRotation());
    return rotationAlong(axes.z, axes.y);
}

} // namespace

std::optional<Vec3> Placement::takeMove(const ISceneNode& node, const ParentSpace& parent) {
    if (!wasMoved(node)) {
        return std::nullopt;
    }
    position_ = node.getPosition();
    const Vec3 place = parent.toWorld().point(widen(position_));
    return isFinite(place) ? std::optional(place) : std::nullopt;
}

std::optional<Transform> Placement::takeTurn(const ISceneNode& node, const ParentSpace& parent) {
    if (!wasTurned(node)) {
        return std::nullopt;
    }
    rotation_ = node.getRotation();
    return isFinite(widen(rotation_)) ? std::optional(axesOf(node, parent)) : std::nullopt;
}

void Placement::expect(const ISceneNode& node, const ParentSpace& parent, const Vec3& position) {
    // Scene files keep six decimals, and the engine reads them back to a few units in the last place.
    const Vec3 local = parent.local(position);
    const double rounding = 2e-6 * (1 + maxAbs(local) + maxAbs(parent.toLocal().origin));
    position_ = maxAbs(local - widen(node.getPosition())) <= rounding ? node.getPosition() : Vec3f(unset);
}

} // namespace irranim::detail
