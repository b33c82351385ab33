#include "scene/placement.h"

namespace irranim::detail {
namespace {

Transform axesOf(const ISceneNode& node, const ParentSpace& parent) {
    const Transform axes = parent.toWorld().linear() * rotationOf(node.getRotation());
    return rotationAlong(axes.z, axes.y);
}

} // namespace

std::optional<ParentSpace> ParentSpace::of(const ISceneNode& node) {
    ParentSpace space;
    if (!isInWorldSpace(node)) {
        space.toWorld_ = parentTransform(node);
        const auto inverse = space.toWorld_.inverse();
        if (!inverse) {
            return std::nullopt;
        }
        space.toLocal_ = *inverse;
        space.isWorld_ = false;
    }
    return space;
}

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
    const Vec3 local = parent.toLocal().point(position);
    const double rounding = 2e-6 * (1 + maxAbs(local) + maxAbs(parent.toLocal().origin));
    position_ = maxAbs(local - widen(node.getPosition())) <= rounding ? node.getPosition() : Vec3f(unset);
}

void Placement::setPosition(ISceneNode& node, const ParentSpace& parent, const Vec3& position) {
    const Vec3f local = narrow(parent.isWorld() ? position : parent.toLocal().point(position));
    if (isFinite(widen(local))) {
        setLocalPosition(node, local);
    }
}

void Placement::setRotation(ISceneNode& node, const ParentSpace& parent, const Transform& rotation) {
    const Transform& local = parent.toLocal();
    setLocalRotation(
        node,
        eulerOf(parent.isWorld() ? rotation : rotationAlong(local.direction(rotation.z), local.direction(rotation.y))));
}

void Placement::setHeading(ISceneNode& node, const ParentSpace& parent, const ModelAxis& model, const Angles& heading) {
    if (parent.isWorld() || parent.toWorld().hasSameAxes({})) {
        setLocalRotation(node, model.eulerFor(heading));
        return;
    }
    // Forward is mapped first, so that it is exact under a stretched or mirrored parent.
    const Transform local = parent.toLocal().linear() * rotationOf(heading);
    setLocalRotation(node, model.eulerFor(rotationAlong(local.z, local.y)));
}

} // namespace irranim::detail
