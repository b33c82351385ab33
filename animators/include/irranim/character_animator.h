#pragma once

#include <irranim/body_animator.h>
#include <irranim/clips.h>
#include <irranim/collision_world.h>
#include <irranim/route_follower.h>

namespace irranim {

struct CharacterSettings : BodySettings, RouteSettings {
    explicit CharacterSettings(float unitsPerMetre = 1);

    CollisionWorld* world = nullptr; ///< Without one the body keeps its height and meets nothing.
    std::uint32_t layers = allLayers;
    float footOffset = 0;                  ///< The model's origin above its feet.
    float turnRate = 720;                  ///< Degrees/s. 0 turns at once.
    irr::core::vector3df forward{0, 0, 1}; ///< The way the model faces.
    bool faceTravel = true;                ///< False leaves the rotation alone.
    Clips clips;
    std::vector<Waypoint> waypoints;         ///< The walk starts from where the node stands.
    irr::scene::ISceneNode* chase = nullptr; ///< If set, goes after this node instead.
    float maxDrop = 1.5F;                    ///< With navigation: the highest ledge that its paths drop from.
};

/// Walks a node through a collision world, as it is steered or along a route. A move direction other than zero ends
/// the route or the chase.
class CharacterAnimator : public BodyAnimator, public RouteFollower {
public:
    static constexpr auto typeId = detail::animatorType('C');
    /// Null for bad settings. The caller drops the result.
    static CharacterAnimator* create(const CharacterSettings& settings);

    [[nodiscard]] virtual CharacterSettings getSettings() const = 0;
    virtual bool setSettings(const CharacterSettings& settings) = 0;
};

/// The node owns the result. Null, with a message, for bad settings or a node that already has a mover.
CharacterAnimator* attach(irr::scene::ISceneNode* node, const CharacterSettings& settings);

} // namespace irranim
