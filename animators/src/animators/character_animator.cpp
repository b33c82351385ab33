#include "animators/body_adapter.h"
#include "files/type_names.h"
#include "motion/turning.h"
#include "runtime/clip_player.h"

#include <utility>

namespace irranim::detail {
namespace {

class CharacterAdapter final : public BodyAdapter<CharacterAdapter, CharacterAnimator, CharacterSettings> {
public:
    static constexpr Kind info{"CharacterAnimator", names::character, Role::Mover, Stage::Bodies, Follows::Nothing};

    static Fields describe(CharacterSettings& s) {
        Fields fields = bodyFields(s);
        fields.insert(fields.end(), {{"FootOffset", &s.footOffset, Unit::Length},
                                     {"FaceTravel", &s.faceTravel},
                                     {"Forward", &s.forward, Unit::Direction},
                                     {"TurnRate", &s.turnRate, Unit::DegreesPerSecond, fromZero}});
        addFields(fields, s.clips, true);
        return fields;
    }

    void settingsChanged(const CharacterSettings& before, const ReferenceChanges& /*changes*/) {
        body.wake();
        if (settings_.faceTravel && !before.faceTravel) { // It turns from however the node faces.
            placement_.forgetRotation();
        }
        model_ = ModelAxis(settings_.forward);
        clips_.noteChange(before.clips, settings_.clips);
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        advanceBody(node, parent, milliseconds);
    }

    void drawDebug(ISceneNode& /*node*/, const DebugLineSink& sink) override { drawBody(sink, body, settings_); }

private:
    friend BodyAdapter;

    void prepareClone(ISceneNode& clone) const override { clips_.prepareClone(clone); }
    [[nodiscard]] const CharacterSettings& character() const { return settings_; }
    static bool flies() { return false; }
    static bool canCrouch() { return true; }
    [[nodiscard]] Vec3 origin() const override { return body.feet() + upward(settings_.footOffset); }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(node, parent, origin())) {
            body.teleport(*place - upward(settings_.footOffset));
        }
        if (const auto axes = takeRotation(node, parent)) {
            yaw_ = model_.headingOf(*axes).yaw;
        }
    }

    [[nodiscard]] Intent wish() const { return {limitLength(level(widen(direction_)), 1), running_, crouching_}; }
    void afterTick(bool /*wasCrouching*/) override {}
    [[nodiscard]] double heldAt() const {
        const double height = body.size(settings_).height;
        return std::clamp<double>(settings_.footOffset, 0.5 * height, height);
    }

    void pass(double seconds, double groundTurn) override {
        const double before = yaw_;
        const Angles heading{wrap180(yaw_ + groundTurn), 0};
        const Angles goal = isIdle() ? heading : anglesOf(level(widen(direction_)), heading);
        yaw_ = turnTowards(heading, goal, turnAllowed(settings_.turnRate, seconds)).yaw;
        turned_ = turned_ || yaw_ != before;
    }

    void show(ISceneNode& node) {
        placement_.setPosition(node, parent(), origin());
        turned_ = placement_.takeLeftBehind() || turned_ || !parent().isWorld();
        if (std::exchange(turned_, false) && settings_.faceTravel && !isFacingOverridden(node)) {
            placement_.setHeading(node, parent(), model_, {yaw_, 0});
        }
    }

    void finishStep(ISceneNode& node) {
        if (!world_.isLost()) {
            show(node);
        }
        if (clips_.isInUse()) {
            playClip(node);
        }
    }

    void playClip(ISceneNode& node) {
        using Activity = ClipPlayer::Activity;
        const double speed = world_.isLost() || paused_ ? 0 : length(level(body.stride())) / tick;
        const bool moves = speed > 0.02 * settings_.speed;
        Activity activity = running_ && !body.isCrouching() ? Activity::Run : Activity::Walk;
        // A moment's drop is not worth a change of clip.
        if (!body.isGrounded() && (body.stride().Y > 0 || body.ticksInAir() > 6)) {
            activity = Activity::Jump;
        } else if (!moves) {
            activity = Activity::Idle;
        }
        if (const auto missing = clips_.play(node, settings_.clips, activity, moves ? speed : 0)) {
            reportOnce(Fault::Missing, node, *missing);
        }
    }

    void exchange(Progress& progress) override {
        exchangeBody(progress);
        progress("Yaw", yaw_);
        clips_.exchange(progress);
    }

    bool turned_ = false;
    ModelAxis model_;
    double yaw_ = 0;
    ClipPlayer clips_;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

CharacterSettings::CharacterSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::CharacterAdapter>(*this, unitsPerMetre);
}

CharacterAnimator* CharacterAnimator::create(const CharacterSettings& settings) {
    return detail::CharacterAdapter::make(settings);
}

CharacterAnimator* attach(irr::scene::ISceneNode* node, const CharacterSettings& settings) {
    return detail::CharacterAdapter::attachTo(node, settings);
}

} // namespace irranim
