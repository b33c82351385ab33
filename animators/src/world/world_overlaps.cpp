// What is within a sphere.

#include "motion/track.h"
#include "runtime/animator_core.h"
#include "world/world.h"

namespace irranim::detail {
namespace {

Overlap overlapOf(const Separation& nearest, const Vec3f& centre, bool isInside, ISceneNode* node) {
    Overlap overlap;
    overlap.distance = isInside ? 0 : static_cast<float>(nearest.distance);
    overlap.point = isInside ? centre : narrow(nearest.point);
    overlap.node = node;
    return overlap;
}

/// One for each collider and node: the parts of a collider may follow different nodes.
void addColliderOverlaps(const ColliderSet& set, const Vec3f& centre, double radius, const Filter& filter,
                         std::vector<Overlap>& found) {
    const Vec3 at = widen(centre);
    set.forEachPart(at, at, radius, {filter.layers, filter.ignore, filter.alsoIgnore}, [&](const ColliderPart& part) {
        Separation nearest;
        part.search(part.pose(), at, at, radius, 1.0F, [&](const Shape& shape) {
            const Separation each = shape.separation(at);
            nearest = each.distance < nearest.distance ? each : nearest;
        });
        const bool isInside = nearest.distance < 0 || part.encloses(part.pose(), at);
        if (!isInside && nearest.distance > radius) {
            return;
        }
        Overlap overlap = overlapOf(nearest, centre, isInside, nodeOf(part));
        overlap.collider = part.key.id;
        if (found.empty() || found.back().collider != overlap.collider || found.back().node != overlap.node) {
            found.push_back(overlap);
        } else if (overlap.distance < found.back().distance) {
            found.back() = overlap;
        }
    });
}

std::optional<Figure> figureIn(const World& world, const ISceneNode& node) {
    for (ISceneNodeAnimator* animator : node.getAnimators()) {
        const AnimatorCore* core = AnimatorCore::of(animator);
        if (const auto figure = core && core->world().livingNode() == &world ? core->figure() : std::nullopt) {
            return figure;
        }
    }
    return std::nullopt;
}

/// A world keeps no index of its movers, which would cost each of them in every frame, so this goes through the scene.
void addMoverOverlaps(const World& world, ISceneNode& node, const Vec3f& centre, double radius, const Filter& filter,
                      std::vector<Overlap>& found) {
    if (!node.isVisible() || &node == filter.ignore || &node == filter.alsoIgnore) {
        return;
    }
    if (const auto figure = figureIn(world, node); figure && (figure->layers & filter.layers) != 0) {
        const Separation nearest = Shape::capsule(figure->lowAt(worldPosition(node)), figure->rise(), figure->radius)
                                       .separation(widen(centre));
        // One that has a collider is found as that.
        if (const auto own = nearest.distance <= radius ? world.findCollider(&node) : std::nullopt;
            nearest.distance <= radius && !(own && world.isColliderEnabled(*own))) {
            found.push_back(overlapOf(nearest, centre, nearest.distance < 0, &node));
        }
    }
    for (ISceneNode* child : node.getChildren()) {
        addMoverOverlaps(world, *child, centre, radius, filter, found);
    }
}

} // namespace

std::vector<Overlap> World::overlapSphere(const Vec3f& centre, float radius, const Filter& filter) const {
    constexpr const char* subject = "CollisionWorld::overlapSphere";
    std::vector<Overlap> found;
    if (check(subject, "centre", centre) && check(subject, "radius", radius, Unit::Length, fromZero)) {
        addColliderOverlaps(stages_.set, centre, radius, filter, found);
        if (isInScene(*this)) {
            addMoverOverlaps(*this, *SceneManager->getRootSceneNode(), centre, radius, filter, found);
        }
        std::stable_sort(found.begin(), found.end(),
                         [](const Overlap& a, const Overlap& b) { return a.distance < b.distance; });
    }
    return found;
}

} // namespace irranim::detail
