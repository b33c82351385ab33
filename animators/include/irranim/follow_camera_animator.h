#pragma once

#include <irranim/animator.h>
#include <irranim/collision_query.h>
#include <irranim/input.h>

namespace irranim {

struct FollowCameraSettings {
    explicit FollowCameraSettings(float unitsPerMetre = 1);

    irr::scene::ISceneNode* target = nullptr;
    CollisionQuery* world = nullptr; ///< If set, no wall comes between the camera and the target.
    std::uint32_t layers = allLayers;
    float distance = 5;
    float yaw = 0;                         ///< Degrees: the view's direction, as getHorizontalAngle gives it.
    float pitch = 20;                      ///< Degrees; 45 looks down.
    bool behindTarget = false;             ///< The yaw counts from the target's heading.
    irr::core::vector3df forward{0, 0, 1}; ///< The way the target's model faces.
    irr::core::vector3df pivot;            ///< What it looks at, from the target's origin, in world space.
    float shoulder = 0;                    ///< Shifts the view to the right.
    float lag = 0.15F;                     ///< Seconds: a target at steady speed v is trailed by v * lag.
    float radius = 0.2F;                   ///< Clearance from walls.
    float returnTime = 0.3F;               ///< Seconds to ease about two thirds of the way back out.
    float minPitch = -30;                  ///< The player's limits, which widen to include pitch and distance.
    float maxPitch = 80;
    float minDistance = 1;
    float maxDistance = 20;
    float zoomStep = 1.15F; ///< The factor for one notch of the wheel. 1: no zoom.
    int gamepad = 0;        ///< Its index; -1 for none.
    float deadZone = 0.15F; ///< The share of a stick's travel that is ignored.
    LookControls look{MouseLook::Drag};
};

/// A third-person camera.
class FollowCameraAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('O');
    /// Null for bad settings. The caller drops the result.
    static FollowCameraAnimator* create(const FollowCameraSettings& settings);

    [[nodiscard]] virtual FollowCameraSettings getSettings() const = 0;
    /// A new yaw, pitch or distance replaces the one that the player has chosen.
    virtual bool setSettings(const FollowCameraSettings& settings) = 0;

    /// In place and at rest in the next frame: call it after teleporting the target.
    virtual void snap() = 0;
    /// Input from code, within the player's limits: degrees, and notches towards the target.
    virtual bool orbit(float yaw, float pitch) = 0;
    virtual bool zoom(float notches) = 0;

    /// The settings' values as the player has changed them.
    [[nodiscard]] virtual float getYaw() const = 0;
    [[nodiscard]] virtual float getPitch() const = 0;
    [[nodiscard]] virtual float getDistance() const = 0;

    /// False ignores the mouse and the gamepad and frees the pointer, for a menu.
    virtual void setInputEnabled(bool enabled) = 0;
    [[nodiscard]] virtual bool isInputEnabled() const = 0;
    /// Captures this cursor instead of the installed device's. It is grabbed; null goes back.
    virtual void setCursorControl(irr::gui::ICursorControl* cursor) = 0;
};

/// The camera owns the result. Null, with a message, for bad settings or a camera that already has a mover.
FollowCameraAnimator* attach(irr::scene::ICameraSceneNode* camera, const FollowCameraSettings& settings);

} // namespace irranim
