#pragma once

#include <irranim/character_animator.h>
#include <irranim/input.h>

namespace irranim {

struct FpsCameraSettings {
    explicit FpsCameraSettings(float unitsPerMetre = 1);
    /// E, D, S and F move, and dragging with the right button looks around.
    void useClassicControls();

    /// The body, the world and the layers. A camera has no model: clips and a foot offset get a message.
    CharacterSettings character;
    float eyeHeight = 1.65F; ///< Above the feet; with a world, below the body's height.
    float maxPitch = 89;     ///< Degrees up or down.
    bool fly = false;        ///< Moves along the view, without gravity. A world still stops it.
    MoveControls move;
    LookControls look;
};

/// A first-person camera. It takes over any position or target that you give the camera, rides and turns
/// with a parent, and with a world shortens the near plane so that it never cuts into a wall.
class FpsCameraAnimator : public BodyAnimator {
public:
    static constexpr auto typeId = detail::animatorType('F');
    /// Null for bad settings. The caller drops the result.
    static FpsCameraAnimator* create(const FpsCameraSettings& settings);

    [[nodiscard]] virtual FpsCameraSettings getSettings() const = 0;
    virtual bool setSettings(const FpsCameraSettings& settings) = 0;

    /// Degrees from the parent's axes: yaw in [0, 360), and a positive pitch looks down.
    [[nodiscard]] virtual float getYaw() const = 0;
    [[nodiscard]] virtual float getPitch() const = 0;
    virtual bool setView(float yaw, float pitch) = 0;
    virtual bool turn(float yaw, float pitch) = 0;
    /// Input from code, as X right, Y up (when flying) and Z forward. Held until changed; adds to the keys.
    virtual bool setMoveInput(const irr::core::vector3df& input) = 0;

    /// False lets go of the keys and frees the pointer, for a menu.
    virtual void setInputEnabled(bool enabled) = 0;
    [[nodiscard]] virtual bool isInputEnabled() const = 0;
    /// Captures this cursor instead of the installed device's. It is grabbed; null goes back.
    virtual void setCursorControl(irr::gui::ICursorControl* cursor) = 0;
};

/// The camera owns the result. Null, with a message, for bad settings or a camera that already has a mover.
FpsCameraAnimator* attach(irr::scene::ICameraSceneNode* camera, const FpsCameraSettings& settings);

} // namespace irranim
