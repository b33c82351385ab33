#pragma once

#include <irranim/animator.h>
#include <irranim/collision_query.h>
#include <irranim/input.h>

#include <functional>

namespace irranim {

struct ClickToMoveSettings {
    explicit ClickToMoveSettings(float unitsPerMetre = 1);

    irr::scene::ISceneNode* walker = nullptr; ///< A node with a WaypointAnimator or a CharacterAnimator.
    CollisionQuery* world = nullptr;          ///< Picked first.
    std::uint32_t layers = allLayers;
    bool useGroundPlane = true;                 ///< Picks a level plane where the world is missed.
    float groundHeight = 0;                     ///< That plane's Y.
    std::optional<irr::core::aabbox3df> bounds; ///< Goals on the plane are clamped to this box.
    bool clampWorldGoals = true;                ///< And those on the world too.
    MouseButton button = MouseButton::Left;
    int dragPixels = 4; ///< A press that moves further than this is a drag, not a click.
};

/// Sends a walker or a character to wherever the player clicks. It goes on the camera, which is where events arrive.
class ClickToMoveAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('M');
    /// Null for bad settings. The caller drops the result.
    static ClickToMoveAnimator* create(const ClickToMoveSettings& settings);

    [[nodiscard]] virtual ClickToMoveSettings getSettings() const = 0;
    virtual bool setSettings(const ClickToMoveSettings& settings) = 0;

    /// The goal that a click on this pixel of the window would give.
    [[nodiscard]] virtual std::optional<irr::core::vector3df> pick(const irr::core::position2di& pixel) const = 0;
    virtual void onClick(std::function<void(const irr::core::vector3df& goal)> callback) = 0;
    /// The node of the collider that the latest click met, as during onClick(). Null for none, or once it is gone.
    [[nodiscard]] virtual irr::scene::ISceneNode* getClickedNode() const = 0;

    virtual void setInputEnabled(bool enabled) = 0;
    [[nodiscard]] virtual bool isInputEnabled() const = 0;
};

/// The camera owns the result. Null, with a message, for bad settings.
ClickToMoveAnimator* attach(irr::scene::ICameraSceneNode* camera, const ClickToMoveSettings& settings);

} // namespace irranim
