#include "animators/adapter.h"
#include "animators/input_adapter.h"
#include "files/type_names.h"

#include <irranim/character_animator.h>
#include <irranim/character_input_animator.h>

#include <utility>

namespace irranim::detail {
namespace {

/// The character is steered at each event and after each frame's motion, so it goes by the view that the
/// player last saw, wherever the two nodes are in the scene.
class CharacterInputAdapter final
    : public InputAdapter<CharacterInputAdapter,
                          Adapter<CharacterInputAdapter, CharacterInputAnimator, CharacterInputSettings>> {
public:
    static constexpr Kind info{"CharacterInputAnimator", names::characterInput, Role::Input,
                               Stage::Followers,         Follows::Position,     true};

    CharacterInputAdapter() = default;
    ~CharacterInputAdapter() override { letGo(); }

    static Fields describe(CharacterInputSettings& s) {
        Fields fields{{"Character", &s.character}};
        addFields(fields, s.move);
        return fields;
    }

    void settingsChanged(const CharacterInputSettings& before, const ReferenceChanges& /*changes*/) {
        if (settings_.move.keys != before.move.keys) {
            letGo();
        }
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t /*milliseconds*/) {
        const auto held = beginFullStep(node, parent);
        watchInput(node);
        if (target_.node() && !find<CharacterAnimator>(target_.node())) {
            reportOnce(Fault::Missing, node, "its Character has no CharacterAnimator");
        }
        steer();
    }

    void letGo() {
        keys_.release();
        steer();
    }

    void gateUpdated() { steer(); }
    [[nodiscard]] bool isSteering(const ISceneNode& node) const override {
        return moves_ && &node == target_.livingNode();
    }

    bool handle(const irr::SEvent& event) {
        if (event.EventType != irr::EET_MOUSE_INPUT_EVENT) {
            keys_.handle(event, settings_.move);
            steer();
        }
        return false;
    }

private:
    /// Passes on only what is pressed or has just been let go, which leaves the rest to the program.
    void steer() {
        const bool jumps = keys_.takeJump();
        const ISceneNode* node = target_.livingNode();
        auto* character = node && node->getReferenceCount() > 0 ? find<CharacterAnimator>(target_.node()) : nullptr;
        if (!character) {
            return;
        }
        const Vec3 input = isListening() ? keys_.direction(settings_.move) : Vec3();
        if (std::exchange(moves_, !isZero(input)) || moves_) {
            character->setMoveDirection(narrow(rotationOf(Angles{viewYaw_, 0}).direction(input)));
        }
        if (std::exchange(runs_, keys_.isHeld(Action::Run)) || runs_) {
            character->setRunning(runs_);
        }
        if (std::exchange(crouches_, keys_.isHeld(Action::Crouch)) || crouches_) {
            character->setCrouching(crouches_);
        }
        if (jumps) {
            character->jump();
        }
    }

    void leaveTarget() override { letGo(); }

    void read(ISceneNode& node, const ParentSpace& /*parent*/) override {
        const ICameraSceneNode& camera = *asCamera(node);
        const Vec3 view = widen(camera.getTarget()) - worldPosition(node);
        if (isFinite(view + widen(camera.getUpVector()))) {
            viewYaw_ = ModelAxis().headingOf(rotationAlong(view, widen(camera.getUpVector()))).yaw;
        }
    }

    /// Held keys are not saved, but that they were steering is, so that the character stops after a load.
    void exchange(Progress& progress) override {
        progress("InputEnabled", inputEnabled_);
        progress("Moves", moves_);
        progress("Runs", runs_);
        progress("Crouches", crouches_);
    }

    MoveInput keys_;
    double viewYaw_ = 0;
    bool moves_ = false;
    bool runs_ = false;
    bool crouches_ = false;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

CharacterInputSettings::CharacterInputSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::CharacterInputAdapter>(*this, unitsPerMetre);
}

CharacterInputAnimator* CharacterInputAnimator::create(const CharacterInputSettings& settings) {
    return detail::CharacterInputAdapter::make(settings);
}

CharacterInputAnimator* attach(irr::scene::ICameraSceneNode* camera, const CharacterInputSettings& settings) {
    return detail::CharacterInputAdapter::attachTo(camera, settings);
}

} // namespace irranim
