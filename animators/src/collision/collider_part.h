#pragma once

#include "collision/surroundings.h"
#include "engine/reference.h"
#include "geometry/triangle_mesh.h"

namespace irranim::detail {

/// A plane, a capsule or a mesh in a world, perhaps following a node. A collider is one or more of them.
struct ColliderPart : Solid {
    /// Where it came from, which is how it is saved.
    enum class Source : std::uint8_t { Plane, Triangles, Mesh, Capsule };

    /// Takes triangles in the node's space, or the world's if there is none. False if a corner is out of range.
    bool setTriangles(const std::vector<Triangle>& triangles, ISceneNode* follows);
    /// In the node's space again.
    [[nodiscard]] std::vector<Triangle> triangles() const;
    /// The pose that the node gives it now.
    [[nodiscard]] Transform poseOf(ISceneNode& follows) const;
    void setPose(const Transform& pose);

    [[nodiscard]] bool exists() const { return !removed && (!node.isSet() || node.livingNode()); }
    [[nodiscard]] bool isSolid() const { return enabled && present && exists(); }
    [[nodiscard]] bool passes(const Filter& filter) const {
        return (surface.layers & filter.layers) != 0 && isSolid() &&
               !(filter.ignore && isUnder(node.livingNode(), filter.ignore)) &&
               !(filter.alsoIgnore && isUnder(node.livingNode(), filter.alsoIgnore));
    }

    /// A pose, with what searching in it needs.
    struct Pose {
        /// False for one that flattens the part.
        bool set(const Transform& pose);

        Transform toWorld, toLocal;
        double shrink = 1; ///< No length grows by more than this going to local space.
        bool onlyMoved = true;
    };

    /// Calls visit(shape) for what may be within `radius` of the segment before `limit`.
    template <class Visit>
    void search(const Pose& at, const Vec3& from, const Vec3& to, double radius, const float& limit,
                const Visit& visit) const {
        const Transform& t = at.toWorld;
        if (source == Source::Plane) {
            const double fromHeight = dot(shape.normal, from - shape.a);
            const double toHeight = dot(shape.normal, to - shape.a);
            const double reach = radius + 1e-6 * std::abs(fromHeight - toHeight);
            if (std::min(fromHeight, toHeight) <= reach && std::max(fromHeight, toHeight) >= -reach) {
                visit(shape);
            }
        } else if (source == Source::Capsule) {
            visit(Shape::capsule(shape.a + t.origin, shape.b.Y - shape.a.Y, shape.radius));
        } else {
            const auto toWorld = [&](const Vec3& point) { return at.onlyMoved ? point + t.origin : t.point(point); };
            const auto toLocal = [&](const Vec3& point) {
                return at.onlyMoved ? point - t.origin : at.toLocal.point(point);
            };
            mesh->search(toLocal(from), toLocal(to), radius * at.shrink, limit,
                         [&](const Vec3& a, const Vec3& b, const Vec3& c) {
                             visit(Shape::triangle(toWorld(a), toWorld(b), toWorld(c)));
                         });
        }
    }

    Source source = Source::Triangles;
    bool enabled = true;
    bool present = true; ///< Its node is in the scene, and neither flattened nor out of range.
    bool removed = false;
    bool loose = false;  ///< It has moved, so the tree of fixed parts no longer knows where it is.
    bool moving = false; ///< In this frame.
    bool fresh = true;   ///< The next change of pose is a jump, not motion.
    Reference node;
    /// Built with the node's first rotation and scale applied, so that most searches need no matrix.
    std::shared_ptr<const TriangleMesh> mesh;
    Box bounds; ///< In the latest pose.
    Pose pose;  ///< The latest.

    Shape shape;              ///< A plane, or a capsule around the node's origin.
    std::vector<float> given; ///< The numbers that it was made from.
    Transform meshToNode;     ///< Undoes that first rotation and scale.
    Transform before, after;  ///< At the last two times.
    Box swept;                ///< Around both, and the latest.
};

std::vector<Triangle> transformed(std::vector<Triangle> triangles, const Transform& transform);

/// The node that a solid follows, if it has one and that is alive.
inline ISceneNode* nodeOf(const Solid& solid) {
    return static_cast<const ColliderPart&>(solid).node.livingNode();
}

} // namespace irranim::detail
