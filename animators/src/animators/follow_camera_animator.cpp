#include "animators/adapter.h"
#include "animators/input_adapter.h"
#include "engine/camera.h"
#include "engine/debug_lines.h"
#include "files/type_names.h"
#include "motion/camera/camera_arm.h"
#include "world/query_caster.h"

#include <irranim/follow_camera_animator.h>

namespace irranim::detail {
namespace {

class FollowCameraAdapter final
    : public InputAdapter<FollowCameraAdapter,
                          Adapter<FollowCameraAdapter, FollowCameraAnimator, FollowCameraSettings>> {
public:
    static constexpr Kind info{"FollowCameraAnimator", names::followCamera, Role::Mover,
                               Stage::Followers,       Follows::Pose,       true};

    static Fields describe(FollowCameraSettings& s) {
        Fields fields{{"Target", &s.target},
                      {"Pivot", &s.pivot, Unit::Length},
                      {"Shoulder", &s.shoulder, Unit::Length},
                      {"Distance", &s.distance, Unit::Length, positive},
                      {"Yaw", &s.yaw, Unit::Degrees},
                      {"Pitch", &s.pitch, Unit::Degrees, {-90, 90}},
                      {"BehindTarget", &s.behindTarget},
                      {"Forward", &s.forward, Unit::Direction},
                      {"Lag", &s.lag, Unit::Seconds, fromZero},
                      {"World", &s.world},
                      {"Layers", &s.layers},
                      {"Radius", &s.radius, Unit::Length, fromZero},
                      {"ReturnTime", &s.returnTime, Unit::Seconds, fromZero},
                      {"MinPitch", &s.minPitch, Unit::Degrees, {-90, 90}},
                      {"MaxPitch", &s.maxPitch, Unit::Degrees, {s.minPitch, 90}},
                      {"MinDistance", &s.minDistance, Unit::Length, positive},
                      {"MaxDistance", &s.maxDistance, Unit::Length, {s.minDistance}},
                      {"ZoomStep", &s.zoomStep, Unit::None, {1, 10}}};
        addGamepadFields(fields, s.gamepad, s.deadZone);
        addFields(fields, s.look);
        return fields;
    }

    void settingsChanged(const FollowCameraSettings& before, const ReferenceChanges& changes) {
        const FollowCameraSettings& s = settings_;
        if (changes.target || s.behindTarget != before.behindTarget || s.pivot.Y != before.pivot.Y) {
            arm_.forgetTarget();
        }
        view_.yaw = s.yaw != before.yaw ? s.yaw : view_.yaw;
        view_.pitch = s.pitch != before.pitch ? s.pitch : view_.pitch;
        distance_ = s.distance != before.distance ? s.distance : distance_;
        steer({}, 0);
    }

    void snap() override { arm_.snap(); }

    bool orbit(float yaw, float pitch) override {
        return check(info.name, "the yaw", yaw, Unit::Degrees) && check(info.name, "the pitch", pitch, Unit::Degrees) &&
               steer({yaw, pitch}, 0);
    }
    bool zoom(float notches) override {
        return check(info.name, "the notches", notches, Unit::None) && steer({}, notches);
    }

    [[nodiscard]] float getYaw() const override { return wrap360(view_.yaw); }
    [[nodiscard]] float getPitch() const override { return static_cast<float>(view_.pitch); }
    [[nodiscard]] float getDistance() const override { return static_cast<float>(distance_); }

    void setCursorControl(irr::gui::ICursorControl* cursor) override { pointer_.setCursor(cursor); }

    void letGo() { pointer_.release(); }

    void gateUpdated() {
        if (!ownsPointer()) {
            pointer_.freePointer();
        }
    }

    bool handle(const irr::SEvent& event) {
        const bool wheel = event.EventType == irr::EET_MOUSE_INPUT_EVENT &&
                           event.MouseInput.Event == irr::EMIE_MOUSE_WHEEL && std::isfinite(event.MouseInput.Wheel);
        steer(pointer_.handle(event, settings_.look, settings_.gamepad), wheel ? event.MouseInput.Wheel : 0);
        return false;
    }

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        const DebugLines lines(sink, DebugLines::limit);
        const Vec3 position = worldPosition(node);
        lines.cross(arm_.pivot(), settings_.radius);
        if (node.getSceneManager()->getActiveCamera() != &node) {
            lines.line(arm_.pivot(), position);
            lines.capsule(position - upward(settings_.radius), settings_.radius, 2.0 * settings_.radius);
        }
    }

private:
    friend Adapter;

    /// Within the player's limits.
    bool steer(const Angles& turn, double notches) {
        const FollowCameraSettings& s = settings_;
        view_ = {
            wrap180(view_.yaw + turn.yaw),
            std::clamp<double>(view_.pitch + turn.pitch, std::min(s.minPitch, s.pitch), std::max(s.maxPitch, s.pitch))};
        const double zoomed = notches == 0 ? distance_ : distance_ * std::pow(s.zoomStep, -notches);
        distance_ =
            std::clamp<double>(zoomed, std::min(s.minDistance, s.distance), std::max(s.maxDistance, s.distance));
        return true;
    }

    void readInput(ICameraSceneNode& camera, double seconds) {
        watchInput(camera);
        Angles turn;
        if (!pointer_.poll(camera, settings_.look, ownsPointer(), turn)) {
            reportOnce(Fault::NotInstalled, camera, LookInput::needsInstall);
        }
        const Angles rate = isListening() ? pointer_.stickRate(settings_.look, settings_.deadZone) : Angles();
        steer({turn.yaw + rate.yaw * seconds, turn.pitch + rate.pitch * seconds}, 0);
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        const FollowCameraSettings& s = settings_;
        ICameraSceneNode& camera = *asCamera(node);
        milliseconds = std::min(milliseconds, static_cast<std::uint32_t>(limits::maxPlayerStep * 1000));
        readInput(camera, milliseconds * 1e-3);
        const ISceneNode* target = target_.node();
        if (target && isUnder(target, &node)) {
            reportOnce(Fault::Missing, node, "its Target is the camera itself or rides on it, so it holds still");
            target = nullptr;
        }
        const Transform followed = target ? worldTransform(*target) : Transform();
        if (hasLostWorld(node) || paused_ || !target || !followed.isFinite()) {
            arm_.forgetTarget();
            return;
        }
        // Steering by the view while the view goes by the heading would lead in circles.
        const auto steers = [&](ISceneNodeAnimator* other) { return of(other) && of(other)->isSteering(*target); };
        double heading = s.behindTarget ? ModelAxis(s.forward).headingOf(followed).yaw : 0;
        if (s.behindTarget && findAnimator(node, steers)) {
            // The body now takes up the player's orbit, so that must not count again from its heading.
            const auto heldHeading = arm_.holdHeading(wrap180(view_.yaw - s.yaw));
            view_.yaw = heldHeading ? s.yaw : view_.yaw;
            heading = heldHeading.value_or(heading);
        }
        PartFilter walls{s.layers, target, &node};
        walls.capsules = false;
        const QueryCaster caster(world_, walls);
        const CameraArm::Pose pose =
            arm_.advance({followed.origin + widen(s.pivot), heading}, milliseconds,
                         {view_, distance_, s.shoulder, s.lag, s.radius, s.returnTime, caster.ifAny()});
        placement_.setPosition(node, parent, pose.position);
        if (!isFacingOverridden(node)) {
            placement_.setHeading(node, parent, {}, pose.view);
            aimCamera(camera, pose.position, pose.view);
        }
        if (world_.isSet()) {
            fitNearPlane(camera, s.radius);
        }
    }

    void exchange(Progress& progress) override {
        progress("View", view_);
        progress("Distance", distance_);
        progress("InputEnabled", inputEnabled_);
        arm_.exchange(progress);
    }

    Angles view_{settings_.yaw, settings_.pitch};
    double distance_ = settings_.distance;
    CameraArm arm_;
    LookInput pointer_;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

FollowCameraSettings::FollowCameraSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::FollowCameraAdapter>(*this, unitsPerMetre);
}

FollowCameraAnimator* FollowCameraAnimator::create(const FollowCameraSettings& settings) {
    return detail::FollowCameraAdapter::make(settings);
}

FollowCameraAnimator* attach(irr::scene::ICameraSceneNode* camera, const FollowCameraSettings& settings) {
    return detail::FollowCameraAdapter::attachTo(camera, settings);
}

} // namespace irranim
