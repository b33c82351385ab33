#include "animators/body_adapter.h"
#include "animators/type_names.h"
#include "motion/turning.h"
#include "runtime/clip_player.h"

#include <utility>

namespace irranim::detail {
namespace {

class CharacterAdapter final : public BodyAdapter<CharacterAdapter, CharacterAnimator, CharacterSettings> {
public:
    static constexpr Kind info{"CharacterAnimator", names::character, Role::Mover, false, true};

    static Fields describe(CharacterSettings& s) {
        Fields fields = bodyFields(s);
        fields.insert(fields.end(), {{"FootOffset", &s.footOffset, Unit::Length},
                                     {"FaceTravel", &s.faceTravel},
                                     {"Forward", &s.forward, Unit::Direction},
                                     {"TurnRate", &s.turnRate, Unit::DegreesPerSecond, fromZero}});
        addFields(fields, s.clips, true);
        return fields;
    }

    [[nodiscard]] CharacterSettings getSettings() const override {
        CharacterSettings settings;
        getBody(settings);
        settings.footOffset = footOffset_;
        settings.turnRate = turnRate_;
        settings.forward = forward_;
        settings.faceTravel = faceTravel_;
        settings.clips = clips_.clips();
        return settings;
    }

    void apply(const CharacterSettings& settings) {
        applyBody(settings);
        footOffset_ = settings.footOffset;
        turnRate_ = settings.turnRate;
        forward_ = settings.forward;
        if (settings.faceTravel && !faceTravel_) { // It turns from however the node faces.
            placement_.forgetRotation();
        }
        faceTravel_ = settings.faceTravel;
        clips_.setClips(settings.clips, true);
    }

    void drawDebug(ISceneNode& /*node*/, const DebugLineSink& sink) override { drawBody(sink, body_, limits_); }

private:
    friend BodyAdapter;

    void prepareClone(ISceneNode& clone) const override { clips_.prepareClone(clone); }
    [[nodiscard]] Vec3 position() const { return body_.feet() + upward(footOffset_); }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(placement_, node, parent, position())) {
            body_.teleport(*place - upward(footOffset_));
        }
        if (const auto axes = takeTurn(placement_, node, parent)) {
            yaw_ = ModelAxis(forward_).headingOf(*axes).yaw;
        }
    }

    [[nodiscard]] Intent intent(const ParentSpace& /*parent*/) const {
        return {limitLength(level(widen(direction_)), 1), running_, crouching_};
    }
    void afterTick(bool /*wasCrouching*/) {}
    [[nodiscard]] double heldAt() const {
        const double height = body_.size(limits_).height;
        return std::clamp<double>(footOffset_, 0.5 * height, height);
    }

    void pass(double seconds, double groundTurn, const ParentSpace& /*parent*/) {
        const double before = yaw_;
        const Angles heading{wrap180(yaw_ + groundTurn), 0};
        yaw_ = turnTowards(heading, anglesOf(level(widen(direction_)), heading), turnAllowed(turnRate_, seconds)).yaw;
        turned_ = turned_ || yaw_ != before;
    }

    void show(ISceneNode& node, const ParentSpace& parent) {
        placement_.setPosition(node, parent, position());
        if ((std::exchange(turned_, false) || !parent.isWorld()) && faceTravel_ && !isFacingOverridden(node)) {
            placement_.setHeading(node, parent, ModelAxis(forward_), {yaw_, 0});
        }
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) override {
        if (!hasLost(world_, node)) {
            if (!advanceBody(node, parent, milliseconds, false)) {
                return;
            }
            show(node, parent);
        }
        if (clips_.hasClips()) {
            playClip(node);
        }
    }

    void playClip(ISceneNode& node) {
        using Activity = ClipPlayer::Activity;
        const double speed = world_.isLost() ? 0 : length(level(body_.stride())) / tick;
        const bool moves = speed > 0.02 * limits_.speed;
        Activity activity = running_ && !body_.isCrouching() ? Activity::Run : Activity::Walk;
        // A moment's drop is not worth a change of clip.
        if (!body_.isGrounded() && (body_.stride().Y > 0 || body_.ticksInAir() > 6)) {
            activity = Activity::Jump;
        } else if (!moves) {
            activity = Activity::Idle;
        }
        if (const auto missing = clips_.play(node, activity, moves ? speed : 0)) {
            reportOnce(Fault::Missing, node, *missing);
        }
    }

    void exchange(Archive& archive) override {
        exchangeBody(archive);
        clips_.exchange(archive);
    }

    bool faceTravel_ = true;
    bool turned_ = false;
    float footOffset_ = 0;
    float turnRate_ = 0;
    Vec3f forward_;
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
