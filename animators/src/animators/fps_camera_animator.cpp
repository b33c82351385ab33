#include "animators/body_adapter.h"
#include "animators/input_adapter.h"
#include "animators/type_names.h"
#include "motion/body/eye.h"
#include "motion/turning.h"

#include <irranim/fps_camera_animator.h>

namespace irranim::detail {
namespace {

/// The body is in world space when there is a world to meet. Without one it is in the parent's space, less
/// that one's scale, which lets it ride exactly.
class FpsCameraAdapter final
    : public InputAdapter<FpsCameraAdapter, BodyAdapter<FpsCameraAdapter, FpsCameraAnimator, FpsCameraSettings>> {
public:
    static constexpr Kind info{"FpsCameraAnimator", names::fpsCamera, Role::Mover, true, true};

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

    [[nodiscard]] FpsCameraSettings getSettings() const override {
        FpsCameraSettings settings;
        getBody(settings.character);
        settings.eyeHeight = eyeHeight_;
        settings.maxPitch = maxPitch_;
        settings.fly = fly_;
        settings.move = move_;
        settings.look = look_;
        return settings;
    }

    void apply(const FpsCameraSettings& settings) {
        if (applyBody(settings.character) || (settings.eyeHeight != eyeHeight_ && !world_.isSet())) {
            placement_.forgetPosition();
        }
        if (settings.move.keys != move_.keys) {
            keys_.release();
        }
        eyeHeight_ = settings.eyeHeight;
        maxPitch_ = settings.maxPitch;
        fly_ = settings.fly;
        move_ = settings.move;
        look_ = settings.look;
        turnBy({});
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

    bool handle(const irr::SEvent& event) {
        keys_.handle(event, move_);
        turnBy(pointer_.handle(event, look_, move_.gamepad));
        return false;
    }

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        if (world_.isSet() && node.getSceneManager()->getActiveCamera() != &node) {
            drawBody(sink, body_, limits_);
        }
    }

private:
    friend BodyAdapter;

    void turnBy(const Angles& turn) {
        view_ = {wrap180(view_.yaw + turn.yaw), std::clamp<double>(view_.pitch + turn.pitch, -maxPitch_, maxPitch_)};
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

    [[nodiscard]] Vec3 bodyEye() const { return body_.feet() + upward(eye_.height(body_, limits_, eyeHeight_)); }
    [[nodiscard]] Vec3 worldEye(const ParentSpace& parent) const {
        return world_.isSet() ? bodyEye() : parent.toWorld().point(bodyEye() / scaleOf(parent));
    }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(placement_, node, parent, worldEye(parent))) {
            eye_ = {};
            const Vec3 eye = world_.isSet() ? *place : widen(node.getPosition()) * scaleOf(parent);
            body_.teleport(eye - upward(eye_.height(body_, limits_, eyeHeight_)));
        }

        // The engine's default target says nothing of where a child of something should look.
        const Vec3f& target = asCamera(node)->getTarget();
        const bool aimed = !sameBits(target, target_) && (parent.isWorld() || !same(target, {0, 0, 100}));
        const auto axes = placement_.takeTurn(node, ParentSpace());
        const Vec3 direction = aimed ? (parent.local(widen(target)) - widen(node.getPosition())) * scaleOf(parent)
                                     : (axes ? axes->z : Vec3());
        // On first sight, the camera's target is older than a view that has been set since.
        const bool outdated = viewUnshown_ && (isRestored() || std::isnan(target_.X));
        target_ = target;
        if (!outdated && !isZero(direction) && isFinite(direction)) {
            const Angles view = anglesOf(direction, view_);
            if (!isRestored() || turnBetween(view, view_) > 0.01) {
                view_ = view;
                turnBy({});
            }
        }
    }

    [[nodiscard]] Intent intent(const ParentSpace& parent) const {
        const bool up = keys_.isHeld(Action::Jump);
        const bool down = keys_.isHeld(Action::Crouch);
        const Vec3 input = keys_.direction(move_) + widen(codeInput_) + upward((up ? 1.0 : 0.0) - (down ? 1.0 : 0.0));
        Vec3 direction = rotationOf(Angles{view_.yaw, fly_ ? view_.pitch : 0}).direction(level(input));
        Vec3 steered = widen(direction_);
        if (!parent.isWorld() && world_.isSet()) {
            const Vec3 inWorld = viewToWorld(direction, parent);
            direction = unit(fly_ ? inWorld : level(inWorld)) * length(direction);
        } else if (!parent.isWorld()) {
            steered = parent.toLocal().direction(steered) * scaleOf(parent);
        }
        direction += steered + upward(input.Y);
        return {limitLength(fly_ ? direction : level(direction), 1), running_ || keys_.isHeld(Action::Run),
                world_.isSet() && (crouching_ || down), fly_};
    }

    [[nodiscard]] double heldAt() const { return eye_.height(body_, limits_, eyeHeight_); }

    void afterTick(bool wasCrouching) { eye_.afterTick(body_, wasCrouching, limits_, surroundings(), eyeHeight_); }

    void pass(double seconds, double groundTurn, const ParentSpace& parent) {
        const Angles rate = pointer_.stickRate(look_, move_.deadZone);
        turnBy({rate.yaw * seconds + (parent.toWorld().hasSameAxes({}) ? groundTurn : 0), rate.pitch * seconds});
    }

    void show(ISceneNode& node, const ParentSpace& parent) {
        ICameraSceneNode& camera = *asCamera(node);
        const Vec3 eye = worldEye(parent);
        viewUnshown_ = false;
        placement_.setPosition(node, parent, eye);
        if (!isFacingOverridden(node)) {
            placement_.setLocalRotation(node, ModelAxis().eulerFor(view_));
            target_ = aimCamera(camera, eye, viewToWorld(rotationOf(view_).z, parent));
        }
        if (world_.isSet()) {
            fitNearPlane(camera, Eye::clearance(limits_, eyeHeight_));
        }
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) override {
        ICameraSceneNode& camera = *asCamera(node);
        const bool ownsPointer = watchFocus(camera);
        Angles mouseTurn;
        if (!pointer_.poll(camera, look_, ownsPointer, mouseTurn)) {
            reportOnce(Fault::NotInstalled, node, LookInput::needsInstall);
        }
        turnBy(mouseTurn);
        if (keys_.takeJump()) {
            body_.jump();
        }
        if (!hasLost(world_, node)) {
            const Vec3 withParent = parent.toWorld().point(widen(node.getPosition())) - worldEye(parent);
            const bool parentMoved =
                world_.isSet() && !parent.isWorld() &&
                maxAbs(withParent) > floatNoise * (maxAbs(bodyEye()) + maxAbs(parent.toWorld().origin));
            if (!advanceBody(node, parent, milliseconds, fly_)) {
                return;
            }
            // A parent that is also the ground has carried it already.
            if (parentMoved && !body_.isCarried() && isFinite(withParent)) {
                body_.shift(withParent, limits_, surroundings());
            }
        }
        show(node, parent);
    }

    void exchange(Archive& archive) override {
        exchangeBody(archive);
        eye_.exchange(archive);
        archive(view_, viewUnshown_, codeInput_, gate_.enabled);
        archive.require(std::abs(view_.pitch) < 90);
    }

    bool fly_ = false;
    bool viewUnshown_ = false; ///< Set by code since the last frame.
    float eyeHeight_ = 0;
    float maxPitch_ = 0;
    MoveControls move_;
    LookControls look_;
    MoveInput keys_;
    Eye eye_;
    Vec3f codeInput_;
    Vec3f target_{std::numeric_limits<float>::quiet_NaN()}; ///< The camera's, when last seen.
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
