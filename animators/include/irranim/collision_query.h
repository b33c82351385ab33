#pragma once

#include <irranim/surface.h>

#include <irrlicht.h>

#include <cstdint>
#include <optional>

namespace irranim {

namespace detail {
class Reference;
struct Link;
} // namespace detail

/// What a cast can hit.
struct Filter {
    std::uint32_t layers = allLayers;                   ///< Colliders on any of these layers.
    const irr::scene::ISceneNode* ignore = nullptr;     ///< Not this node, nor its descendants.
    const irr::scene::ISceneNode* alsoIgnore = nullptr; ///< A follow camera ignores both its target and itself.
};

/// In world space.
struct Hit {
    float fraction = 0;          ///< Of the way from `from` to `to`.
    irr::core::vector3df point;  ///< On the surface.
    irr::core::vector3df normal; ///< Unit length, towards the side that the cast came from.
    ColliderId collider{};
    irr::scene::ISceneNode* node = nullptr; ///< Borrowed; null for planes, quads and raw triangles.
};

/// The casts that ground following, picking and camera clearance need. Implement it to let your own
/// physics engine stand in for the world. Animators notice when it is destroyed; it is not saved.
class CollisionQuery {
public:
    CollisionQuery() = default;
    CollisionQuery(const CollisionQuery&) = delete;
    CollisionQuery& operator=(const CollisionQuery&) = delete;
    virtual ~CollisionQuery();

    /// The first surface on the segment, ends included.
    virtual std::optional<Hit> castRay(const irr::core::vector3df& from, const irr::core::vector3df& to,
                                       const Filter& filter = {}) = 0;
    /// The first surface that the sphere touches. One that it already overlaps counts, at fraction 0,
    /// only if the sphere moves deeper into it.
    virtual std::optional<Hit> castSphere(const irr::core::vector3df& from, const irr::core::vector3df& to,
                                          float radius, const Filter& filter = {}) = 0;

private:
    friend class detail::Reference;
    /// The scene node that this is, if any.
    virtual irr::scene::ISceneNode* asSceneNode() { return nullptr; }
    detail::Link* link_ = nullptr;
};

} // namespace irranim
