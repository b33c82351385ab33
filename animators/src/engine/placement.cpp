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
    const auto isNear = [&](const Vec3f& actual, const Vec3& wanted) {
        return maxAbs(wanted - widen(actual)) <= 2e-6 * (1 + maxAbs(wanted) + maxAbs(parent.toLocal().origin));
    };
    const bool wasLeft = leftBehind_ && hasPosition();
    position_ = isNear(node.getPosition(), wasLeft ? widen(position_) : parent.local(position)) ? node.getPosition()
                                                                                                : Vec3f(unset);
    rotation_ = wasLeft && isNear(node.getRotation(), widen(rotation_)) ? node.getRotation() : Vec3f(unset);
}

void Placement::exchange(Progress& progress, bool mayBeLeftBehind) {
    bool known = mayBeLeftBehind && !std::isnan(position_.X + rotation_.X);
    progress.ifPresent("NodeLeftAt", known, position_, rotation_);
    progress("LeftBehind", leftBehind_);
}

} // namespace irranim::detail
