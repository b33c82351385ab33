#pragma once

#include "collision/part_motion.h"
#include "geometry/shape.h"
#include "geometry/triangle_mesh.h"

#include <irranim/surface.h>

#include <memory>

namespace irranim::detail {

/// Names a part for good, also through a save: its collider, and its number there from 1.
struct PartKey {
    ColliderId id{};
    std::uint32_t number = 1;

    bool operator==(const PartKey& other) const { return id == other.id && number == other.number; }
    bool operator<(const PartKey& other) const { return id != other.id ? id < other.id : number < other.number; }
};

/// Which parts a search is for.
struct PartFilter {
    std::uint32_t layers = allLayers;
    /// Owners whose parts are left out. Only a part knows whether it is theirs.
    const void* ignore = nullptr;
    const void* alsoIgnore = nullptr;
    bool inGroup = false;                          ///< For a body on the shared tick, which meets the others there.
    const std::vector<PartKey>* passing = nullptr; ///< Parts that are passing through the searcher.
    bool capsules = true;
    bool onlyUnsettled = false;
    bool walkers = true; ///< Those of walkers that let each other through. Only a part knows that too.

    [[nodiscard]] bool isPassing(const PartKey& key) const {
        return passing && std::find(passing->begin(), passing->end(), key) != passing->end();
    }
};

/// A pose, with what searching in it needs.
struct PartPose {
    /// False for one that flattens the part, or is out of range.
    bool set(const Transform& pose);

    Transform toWorld, toLocal;
    double shrink = 1; ///< No length grows by more than this going to local space.
    bool onlyMoved = true;
};

/// A plane, a capsule or a mesh. A collider is one or more of them.
class ColliderPart {
public:
    ColliderPart() = default;
    ColliderPart(const ColliderPart&) = delete;
    ColliderPart& operator=(const ColliderPart&) = delete;
    virtual ~ColliderPart() = default;

    /// All but its owner and its pose.
    void copyShapeOf(const ColliderPart& other);

    [[nodiscard]] bool isPlane() const { return shape.kind == Shape::Kind::Plane; }
    [[nodiscard]] bool isCapsule() const { return shape.kind == Shape::Kind::Capsule; }
    [[nodiscard]] Box localBounds() const { return mesh ? mesh->bounds() : shape.bounds(); }

    /// Whether it has a usable pose in a set.
    [[nodiscard]] bool isPresent() const { return present_; }
    /// In the latest frame, or so lately that it is likely to go on.
    [[nodiscard]] bool isMoving() const { return moving_; }
    [[nodiscard]] bool hasJustMoved() const { return moving_ && motion_->stillFor == 0; }
    /// Where it stood before its latest change of pose, if that was a jump.
    [[nodiscard]] const Transform* jumpedFrom() const {
        return motion_ && motion_->jumpedFrom ? &*motion_->jumpedFrom : nullptr;
    }
    [[nodiscard]] bool isInGroup() const { return inGroup_; }
    [[nodiscard]] const PartPose& pose() const { return pose_; }
    [[nodiscard]] Box bounds() const { return isPlane() ? Box::everywhere() : pose_.toWorld.box(localBounds()); }

    [[nodiscard]] bool passes(const PartFilter& filter) const {
        return !(filter.inGroup && inGroup_) && (filter.capsules || !isCapsule()) &&
               (unsettled || !filter.onlyUnsettled) && (solidLayers() & filter.layers) != 0 && !filter.isPassing(key) &&
               !(hasOwner && isLeftOutBy(filter));
    }
    /// None while it is switched off or has no pose.
    [[nodiscard]] std::uint32_t solidLayers() const { return enabled && present_ ? surface.layers : 0; }

    /// Calls visit(shape) for what may be within `radius` of the segment before `limit`.
    template <class Visit>
    void search(const PartPose& at, const Vec3& from, const Vec3& to, double radius, const float& limit,
                const Visit& visit) const {
        const Transform& t = at.toWorld;
        if (mesh) {
            const auto toWorld = [&](const Vec3& point) { return at.onlyMoved ? point + t.origin : t.point(point); };
            const auto toLocal = [&](const Vec3& point) {
                return at.onlyMoved ? point - t.origin : at.toLocal.point(point);
            };
            mesh->search(toLocal(from), toLocal(to), radius * at.shrink, limit,
                         [&](const Vec3& a, const Vec3& b, const Vec3& c) {
                             visit(Shape::triangle(toWorld(a), toWorld(b), toWorld(c)));
                         });
        } else if (isCapsule()) {
            visit(capsuleAt(t.origin));
        } else {
            const double fromHeight = dot(shape.normal, from - shape.a);
            const double toHeight = dot(shape.normal, to - shape.a);
            const double reach = radius + 1e-6 * std::abs(fromHeight - toHeight); // A ray's end counts.
            if (std::min(fromHeight, toHeight) <= reach && std::max(fromHeight, toHeight) >= -reach) {
                visit(shape);
            }
        }
    }
    [[nodiscard]] Shape capsuleAt(const Vec3& origin) const {
        return Shape::capsule(shape.a + origin, shape.b.Y - shape.a.Y, shape.radius);
    }
    struct RayHit : detail::RayHit {
        bool fromBehind; ///< It met the back of a face.
    };
    [[nodiscard]] std::optional<RayHit> castRay(const PartPose& at, const Vec3& from, const Vec3& delta) const;
    /// Whether the point is inside a closed mesh. One whose faces all look at the point is a room, not a solid.
    [[nodiscard]] bool encloses(const PartPose& at, const Vec3& point) const;

    PartKey key;
    Surface surface;
    bool enabled = true;
    bool hasOwner = false;  ///< Then isLeftOutBy() is asked.
    bool mirrored = false;  ///< The mesh's faces look inwards for outwards.
    bool unsettled = false; ///< Navigation does not have it as it is.
    std::shared_ptr<const TriangleMesh> mesh;
    Shape shape; ///< Without a mesh: a plane, or a capsule around the origin.

protected:
    /// Whether the filter ignores its owner, or the owner is gone.
    [[nodiscard]] virtual bool isLeftOutBy(const PartFilter& /*filter*/) const { return false; }

private:
    friend class ColliderSet;

    bool present_ = false;
    bool moving_ = false;
    bool inGroup_ = false; ///< The capsule of a body on the shared tick.
    std::uint32_t proxy_ = 0;
    PartPose pose_;
    std::unique_ptr<PartMotion> motion_; ///< Most parts never move, and do not pay for this.
};

} // namespace irranim::detail
