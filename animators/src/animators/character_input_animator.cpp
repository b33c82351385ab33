#include "animators/adapter.h"
#include "animators/input_adapter.h"
#include "animators/type_names.h"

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
    static constexpr Kind info{"CharacterInputAnimator", names::characterInput, Role::Input, true};

    CharacterInputAdapter() = default;
    ~CharacterInputAdapter() override { letGo(); }

    static Fields describe(CharacterInputSettings& s) {
        Fields fields{{"Character", &s.character}};
        addFields(fields, s.move);
        return fields;
    }

    [[nodiscard]] CharacterInputSettings getSettings() const override {
        CharacterInputSettings settings;
        settings.character = character_.node();
        settings.move = move_;
        return settings;
    }

    void apply(const CharacterInputSettings& settings) {
        if (settings.character != character_.node() || settings.move.keys != move_.keys) {
            letGo();
        }
        character_.set(settings.character);
        move_ = settings.move;
    }

    void letGo() {
        keys_.release();
        steer();
    }

    bool handle(const irr::SEvent& event) {
        if (event.EventType != irr::EET_MOUSE_INPUT_EVENT) {
            keys_.handle(event, move_);
            steer();
        }
        return false;
    }

private:
    /// Passes on only what is pressed or has just been let go, which leaves the rest to the program.
    void steer() {
        const bool jumps = keys_.takeJump();
        const ISceneNode* node = character_.livingNode();
        auto* character = node && node->getReferenceCount() > 0 ? find<CharacterAnimator>(character_.node()) : nullptr;
        if (!character) {
            return;
        }
        const Vec3 input = keys_.direction(move_);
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

    std::vector<NamedReference> references() override { return {{"Character", &character_}}; }
    void prepare(ISceneNode& /*node*/, const Pulse& pulse) override { character_.catchUp(pulse); }

    void read(ISceneNode& node, const ParentSpace& /*parent*/) override {
        const ICameraSceneNode& camera = *asCamera(node);
        const Vec3 view = widen(camera.getTarget()) - worldPosition(node);
        if (isFinite(view + widen(camera.getUpVector()))) {
            viewYaw_ = ModelAxis().headingOf(rotationAlong(view, widen(camera.getUpVector()))).yaw;
        }
    }

    void step(ISceneNode& node, const ParentSpace& /*parent*/, std::uint32_t /*milliseconds*/) override {
        watchFocus(*asCamera(node));
        if (character_.node() && !find<CharacterAnimator>(character_.node())) {
            reportOnce(Fault::Missing, node, "its Character has no CharacterAnimator");
        }
        steer();
    }

    /// Held keys are not saved, but that they were steering is, so that the character stops after a load.
    void exchange(Archive& archive) override { archive(gate_.enabled, moves_, runs_, crouches_); }

    Reference character_;
    MoveControls move_;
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
