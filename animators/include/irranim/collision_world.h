#pragma once

#include <irranim/collision_query.h>
#include <irranim/pathfinder.h>

#include <vector>

namespace irranim {

/// Upright in the world, whatever its node's rotation and scale.
struct Capsule {
    explicit Capsule(float unitsPerMetre = 1);
    /// As tall as the node's mesh is drawn now, and as wide as its narrower side. A node with no mesh is measured
    /// by its descendants' meshes, or else by its bounding box.
    static Capsule around(const irr::scene::ISceneNode& node);

    float radius = 0.3F;
    float height = 1.8F;  ///< From end to end: at least twice the radius.
    float footOffset = 0; ///< The node's origin above the capsule's lower end.
};

/// Something within a sphere, in world space.
struct Overlap {
    float distance = 0;                     ///< From the sphere's centre; 0 if that is inside it.
    irr::core::vector3df point;             ///< Its nearest point.
    std::optional<ColliderId> collider;     ///< Nothing for a walker, a body or a ball that has none.
    irr::scene::ISceneNode* node = nullptr; ///< Borrowed; null for planes, quads and raw triangles.
};

/// Everything that animators collide with. Surfaces are two-sided. Colliders are in world space and
/// follow their nodes, which the world looks at once a frame; the world's own transform has no effect.
/// The add functions return nothing for bad input, with a message.
class CollisionWorld : public irr::scene::ISceneNode, public CollisionQuery {
public:
    static constexpr auto typeId = static_cast<irr::scene::ESCENE_NODE_TYPE>(MAKE_IRR_ID('i', 'r', 'a', 'w'));

    virtual std::optional<ColliderId> addPlane(const irr::core::plane3df& plane, const Surface& surface = {}) = 0;
    /// The corners go around the outline, either way.
    virtual std::optional<ColliderId> addQuad(const irr::core::vector3df& a, const irr::core::vector3df& b,
                                              const irr::core::vector3df& c, const irr::core::vector3df& d,
                                              const Surface& surface = {}) = 0;
    virtual std::optional<ColliderId> addTriangles(const std::vector<irr::core::triangle3df>& triangles,
                                                   const Surface& surface = {}) = 0;
    /// Copies the triangles of the node and its descendants where they are drawn, visible or not: mesh, octree,
    /// cube, sphere, terrain and Quake 3 shader nodes. An animated mesh gives the frame that it holds still at, or
    /// else the first of its loop. Water counts only if it is the node itself.
    virtual std::optional<ColliderId> addNode(irr::scene::ISceneNode* node, const Surface& surface = {}) = 0;
    /// Copies the triangles, which then follow the nodes that the selector names. It is not kept.
    virtual std::optional<ColliderId> addSelector(irr::scene::ITriangleSelector* selector,
                                                  const Surface& surface = {}) = 0;
    virtual std::optional<ColliderId> addCapsule(irr::scene::ISceneNode* node, const Capsule& capsule = Capsule(),
                                                 const Surface& surface = {}) = 0;

    /// These four return false for an id that the world does not have.
    virtual bool removeCollider(ColliderId id) = 0;
    virtual bool setColliderEnabled(ColliderId id, bool enabled) = 0;
    virtual bool setSurface(ColliderId id, const Surface& surface) = 0;
    /// Takes its nodes' next move as a jump, which carries and pushes nothing on the way.
    virtual bool snapCollider(ColliderId id) = 0;

    [[nodiscard]] virtual bool isColliderEnabled(ColliderId id) const = 0;
    [[nodiscard]] virtual std::optional<Surface> getSurface(ColliderId id) const = 0;
    /// A collider that follows this node. Ids also stay the same through saving and cloning.
    [[nodiscard]] virtual std::optional<ColliderId> findCollider(const irr::scene::ISceneNode* node) const = 0;
    [[nodiscard]] virtual std::size_t getTriangleCount() const = 0;
    /// Around every enabled collider but the planes; nothing if there is none.
    [[nodiscard]] virtual std::optional<irr::core::aabbox3df> getColliderBounds() const = 0;

    /// Paths may take it from now on. Its ends stay where they are in the world.
    virtual std::optional<LinkId> addLink(const PathLink& link) = 0;
    virtual bool removeLink(LinkId id) = 0;
    [[nodiscard]] virtual std::optional<PathLink> getLink(LinkId id) const = 0;

    /// A cast changes nothing, so a const world takes them too.
    using CollisionQuery::castRay;
    using CollisionQuery::castSphere;
    [[nodiscard]] virtual std::optional<Hit> castRay(const irr::core::vector3df& from, const irr::core::vector3df& to,
                                                     const Filter& filter = {}) const = 0;
    [[nodiscard]] virtual std::optional<Hit> castSphere(const irr::core::vector3df& from,
                                                        const irr::core::vector3df& to, float radius,
                                                        const Filter& filter = {}) const = 0;
    /// The colliders, walkers, characters, FPS cameras and balls that touch the sphere, nearest first.
    [[nodiscard]] virtual std::vector<Overlap> overlapSphere(const irr::core::vector3df& centre, float radius,
                                                             const Filter& filter = {}) const = 0;

protected:
    using ISceneNode::ISceneNode;

private:
    irr::scene::ISceneNode* asSceneNode() final { return this; }
};

/// The scene owns the world: it is saved, cloned and removed like any node.
CollisionWorld* addCollisionWorld(irr::scene::ISceneManager* scene);

/// The scene's first world, or the first of that name; null if there is none.
CollisionWorld* findCollisionWorld(irr::scene::ISceneManager* scene, const char* name = nullptr);

} // namespace irranim
