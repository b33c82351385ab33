#include "animators/body_adapter.h"
#include "animators/input_adapter.h"
#include "engine/camera.h"
#include "engine/host.h"
#include "files/type_names.h"
#include "motion/body/eye.h"
#include "motion/turning.h"
#include "runtime/clip_player.h"

#include <irranim/fps_camera_animator.h>

namespace irranim::detail {
namespace {

/// The body is in world space when there is a world to meet. Without one it is in the parent's space, less
/// that one's scale, which lets it ride exactly.
class FpsCameraAdapter final
    : public InputAdapter<FpsCameraAdapter, BodyAdapter<FpsCameraAdapter, FpsCameraAnimator, FpsCameraSettings>> {
public:
    static constexpr Kind info{"FpsCameraAnimator", names::fpsCamera, Role::Mover,
                               Stage::Bodies,       Follows::Nothing, true};

    static Fields describe(FpsCameraSettings& s) {
        Fields fields = bodyFields(s.character);
        const Range inBody{0.02F * s.character.radius, s.character.height - 0.02F * s.character.radius};
        fields.insert(fields.end(), {{"EyeHeight", &s.eyeHeight, Unit::Length, s.character.world ? inBody : fromZero},
                                     {"MaxPitch", &s.maxPitch, Unit::Degrees, {0, 89.8F}},
                                     {"Fly", &s.fly}});
        addFields(fields, s.move);
        addFields(fields, s.look);
        return fields;
    }

    void settingsChanged(const FpsCameraSettings& before, const ReferenceChanges& changes) {
        body.wake();
        if (changes.world || (settings_.eyeHeight != before.eyeHeight && !world_.isSet())) {
            placement_.forgetPosition();
        }
        if (settings_.move.keys != before.move.keys) {
            keys_.release();
        }
        dropModelSettings();
        turnBy({});
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        ICameraSceneNode& camera = *asCamera(node);
        watchInput(camera);
        Angles mouseTurn;
        if (!pointer_.poll(camera, settings_.look, ownsPointer(), mouseTurn)) {
            reportOnce(Fault::NotInstalled, node, LookInput::needsInstall);
        }
        turnBy(mouseTurn);
        if (keys_.takeJump()) {
            body.jump();
        }
        withParent_ = parent.toWorld().point(widen(node.getPosition())) - worldEye(parent);
        const bool parentMoved =
            world_.isSet() && !parent.isWorld() && !placement_.isLeftBehind() && isFinite(withParent_) &&
            maxAbs(withParent_) > floatNoise * (maxAbs(bodyEye()) + maxAbs(parent.toWorld().origin));
        withParent_ = parentMoved ? withParent_ : Vec3();
        advanceBody(node, parent, milliseconds);
    }

    [[nodiscard]] float getYaw() const override { return wrap360(view_.yaw); }
    [[nodiscard]] float getPitch() const override { return static_cast<float>(view_.pitch); }

    bool setView(float yaw, float pitch) override { return turnFrom({}, yaw, pitch); }
    bool turn(float yaw, float pitch) override { return turnFrom(view_, yaw, pitch); }

    bool setMoveInput(const Vec3f& input) override {
        if (!check(info.name, "the move input", input, Unit::None)) {
            return false;
        }
        codeInput_ = input;
        return true;
    }

    void setCursorControl(irr::gui::ICursorControl* cursor) override { pointer_.setCursor(cursor); }

    void letGo() {
        keys_.release();
        pointer_.release();
    }

    void gateUpdated() {
        if (!ownsPointer()) {
            pointer_.freePointer();
        }
    }

    bool handle(const irr::SEvent& event) {
        keys_.handle(event, settings_.move);
        turnBy(pointer_.handle(event, settings_.look, settings_.move.gamepad));
        return false;
    }

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        if (world_.isSet() && node.getSceneManager()->getActiveCamera() != &node) {
            drawBody(sink, body, character());
        }
    }

private:
    friend BodyAdapter;

    [[nodiscard]] const CharacterSettings& character() const { return settings_.character; }
    [[nodiscard]] bool flies() const { return settings_.fly; }
    [[nodiscard]] bool canCrouch() const { return world_.isSet() && !flies(); }
    static void takeSteering() {}
    static void beforeTicks(ISceneNode& /*node*/, std::uint32_t /*milliseconds*/) {}
    [[nodiscard]] Vec3 origin() const override { return bodyEye(); }

    /// One CharacterSettings often serves both a model and a camera, so these are not refused.
    void dropModelSettings() {
        CharacterSettings& character = settings_.character;
        if (character.footOffset != 0 || hasAnyClip(character.clips)) {
            report(std::string(info.name) + ": a camera has no model, so character.clips and character.footOffset are "
                                            "not used; eyeHeight sets its height");
        }
        if (!character.waypoints.empty() || character.chase) {
            report(std::string(info.name) +
                   ": the player steers it, so character.waypoints and character.chase are not used");
        }
        character.waypoints.clear();
        character.chase = nullptr;
        character.footOffset = 0;
        character.clips = {};
    }

    void turnBy(const Angles& turn) {
        view_ = {wrap180(view_.yaw + turn.yaw),
                 std::clamp<double>(view_.pitch + turn.pitch, -settings_.maxPitch, settings_.maxPitch)};
    }

    bool turnFrom(const Angles& from, float yaw, float pitch) {
        if (!check(info.name, "the yaw", yaw, Unit::Degrees) || !check(info.name, "the pitch", pitch, Unit::Degrees)) {
            return false;
        }
        view_ = from;
        turnBy({yaw, pitch});
        viewUnshown_ = true;
        return true;
    }

    static Vec3 scaleOf(const ParentSpace& parent) {
        const Transform& t = parent.toWorld();
        return parent.isWorld() ? Vec3(1) : Vec3(length(t.x), length(t.y), length(t.z));
    }
    static Vec3 viewToWorld(const Vec3& direction, const ParentSpace& parent) {
        return parent.toWorld().direction(direction / scaleOf(parent));
    }

    [[nodiscard]] Vec3 bodyEye() const {
        return body.feet() + upward(eye_.height(body, character(), settings_.eyeHeight));
    }
    [[nodiscard]] Vec3 worldEye(const ParentSpace& parent) const {
        return world_.isSet() ? bodyEye() : parent.toWorld().point(bodyEye() / scaleOf(parent));
    }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(node, parent, worldEye(parent))) {
            eye_ = {};
            const Vec3 eye = world_.isSet() ? *place : widen(node.getPosition()) * scaleOf(parent);
            body.teleport(eye - upward(eye_.height(body, character(), settings_.eyeHeight)));
        }

        // The engine's default target says nothing of where a child of something should look.
        const Vec3f& target = asCamera(node)->getTarget();
        const bool aimed = !sameBits(target, viewTarget_) && (parent.isWorld() || !same(target, {0, 0, 100}));
        const auto axes = placement_.takeTurn(node, ParentSpace());
        const Vec3 direction = aimed ? (parent.local(widen(target)) - widen(node.getPosition())) * scaleOf(parent)
                                     : (axes ? axes->z : Vec3());
        // On first sight, the camera's target is older than a view that has been set, or turned unseen, since.
        const bool outdated = (viewUnshown_ && (isRestored() || std::isnan(viewTarget_.X))) ||
                              (isRestored() && placement_.isLeftBehind());
        viewTarget_ = target;
        if (!outdated && !isZero(direction) && isFinite(direction)) {
            const Angles view = anglesOf(direction, view_);
            if (!isRestored() || turnBetween(view, view_) > 0.01) {
                view_ = view;
                turnBy({});
            }
        }
    }

    [[nodiscard]] Intent wish() const {
        const ParentSpace& parent = this->parent();
        const bool up = isListening() && keys_.isHeld(Action::Jump);
        const bool down = keys_.isHeld(Action::Crouch);
        const Vec3 input = (isListening() ? keys_.direction(settings_.move) : Vec3()) + widen(codeInput_) +
                           upward((up ? 1.0 : 0.0) - (down ? 1.0 : 0.0));
        Vec3 direction = rotationOf(Angles{view_.yaw, settings_.fly ? view_.pitch : 0}).direction(level(input));
        Vec3 steered = widen(direction_);
        if (!parent.isWorld() && world_.isSet()) {
            const Vec3 inWorld = viewToWorld(direction, parent);
            direction = unit(settings_.fly ? inWorld : level(inWorld)) * length(direction);
        } else if (!parent.isWorld()) {
            steered = parent.toLocal().direction(steered) * scaleOf(parent);
        }
        direction += steered + upward(input.Y);
        return {limitLength(settings_.fly ? direction : level(direction), 1), running_ || keys_.isHeld(Action::Run),
                world_.isSet() && (crouching_ || down), settings_.fly};
    }

    [[nodiscard]] double heldAt() const { return eye_.height(body, character(), settings_.eyeHeight); }

    void afterTick(bool wasCrouching) override {
        eye_.afterTick(body, wasCrouching, character(), surroundings, settings_.eyeHeight);
    }

    void pass(double seconds, double groundTurn) override {
        const Angles rate =
            isIdle() || !isListening() ? Angles() : pointer_.stickRate(settings_.look, settings_.move.deadZone);
        turnBy({rate.yaw * seconds + (parent().toWorld().hasSameAxes({}) ? groundTurn : 0), rate.pitch * seconds});
    }

    void show(ISceneNode& node) {
        const ParentSpace& parent = this->parent();
        placement_.takeLeftBehind();
        ICameraSceneNode& camera = *asCamera(node);
        const Vec3 eye = worldEye(parent);
        viewUnshown_ = false;
        placement_.setPosition(node, parent, eye);
        if (!isFacingOverridden(node)) {
            placement_.setLocalRotation(node, ModelAxis().eulerFor(view_));
            viewTarget_ = aimCamera(camera, eye, viewToWorld(rotationOf(view_).z, parent));
        }
        if (world_.isSet()) {
            fitNearPlane(camera, Eye::clearance(character(), settings_.eyeHeight));
        }
    }

    void finishStep(ISceneNode& node) {
        if (!stopped && !body.isCarried()) { // A parent that is also the ground has carried it already.
            body.shift(withParent_, character(), surroundings);
        }
        show(node);
    }

    void exchange(Progress& progress) override {
        exchangeBody(progress);
        eye_.exchange(progress);
        progress("View", view_);
        progress("ViewSet", viewUnshown_);
        progress("MoveInput", codeInput_);
        progress("InputEnabled", inputEnabled_);
        progress.require(std::abs(view_.pitch) < 90);
    }

    bool viewUnshown_ = false; ///< Set by code since the last frame.
    Vec3 withParent_;          ///< How far its parent has taken it in this frame.
    MoveInput keys_;
    Eye eye_;
    Vec3f codeInput_;
    Vec3f viewTarget_{std::numeric_limits<float>::quiet_NaN()}; ///< The camera's, when last seen.
    Angles view_;
    LookInput pointer_;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

FpsCameraSettings::FpsCameraSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::FpsCameraAdapter>(*this, unitsPerMetre);
}

void FpsCameraSettings::useClassicControls() {
    move.keys = KeyMap::classic();
    look.mouse = MouseLook::Drag;
    look.dragButton = MouseButton::Right;
    look.degreesPerPixel = 0.573F;
}

FpsCameraAnimator* FpsCameraAnimator::create(const FpsCameraSettings& settings) {
    return detail::FpsCameraAdapter::make(settings);
}

FpsCameraAnimator* attach(irr::scene::ICameraSceneNode* camera, const FpsCameraSettings& settings) {
    return detail::FpsCameraAdapter::attachTo(camera, settings);
}

} // namespace irranim
