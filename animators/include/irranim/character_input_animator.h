#pragma once

#include <irranim/animator.h>
#include <irranim/input.h>

namespace irranim {

struct CharacterInputSettings {
    explicit CharacterInputSettings(float unitsPerMetre = 1);

    irr::scene::ISceneNode* character = nullptr; ///< A node with a CharacterAnimator.
    MoveControls move;
};

/// Steers a character by keys or gamepad, relative to the view. It goes on the camera, which is where
/// events arrive. While nothing is pressed, code may steer the character.
class CharacterInputAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('I');
    /// Null for bad settings. The caller drops the result.
    static CharacterInputAnimator* create(const CharacterInputSettings& settings);

    [[nodiscard]] virtual CharacterInputSettings getSettings() const = 0;
    virtual bool setSettings(const CharacterInputSettings& settings) = 0;

    /// False lets go of the keys, for a menu.
    virtual void setInputEnabled(bool enabled) = 0;
    [[nodiscard]] virtual bool isInputEnabled() const = 0;
};

/// The camera owns the result. Null, with a message, for bad settings.
CharacterInputAnimator* attach(irr::scene::ICameraSceneNode* camera, const CharacterInputSettings& settings);

} // namespace irranim
