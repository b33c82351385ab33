#include "animators/adapter.h"
#include "animators/input_adapter.h"
#include "engine/callback.h"
#include "files/type_names.h"

#include <irranim/click_to_move_animator.h>

namespace irranim::detail {
namespace {

/// From the camera as it stands now: the engine's ray uses the last frame drawn and ignores the viewport's offset.
std::optional<std::pair<Vec3, Vec3>> rayThrough(const ICameraSceneNode& camera, const irr::core::position2di& pixel) {
    const irr::core::recti port = camera.getSceneManager()->getVideoDriver()->getViewPort();
    if (!port.isPointInside(pixel) || port.getArea() <= 0) {
        return std::nullopt;
    }
    const irr::core::matrix4& projection = camera.getProjectionMatrix();
    const Vec3 inView((2.0 * (pixel.X - port.UpperLeftCorner.X) / port.getWidth() - 1) / projection[0],
                      (1 - 2.0 * (pixel.Y - port.UpperLeftCorner.Y) / port.getHeight()) / projection[5], 0);
    const Vec3 eye = worldPosition(camera);
    const Transform view = rotationAlong(widen(camera.getTarget()) - eye, widen(camera.getUpVector()));
    const Vec3 from = camera.isOrthogonal() ? eye + view.direction(inView) : eye;
    const Vec3 to = from + (camera.isOrthogonal() ? view.z : view.z + view.direction(inView)) * camera.getFarValue();
    return isFinite(from + to) ? std::optional(std::pair(from, to)) : std::nullopt;
}

class ClickToMoveAdapter final
    : public InputAdapter<ClickToMoveAdapter, Adapter<ClickToMoveAdapter, ClickToMoveAnimator, ClickToMoveSettings>> {
public:
    static constexpr Kind info{"ClickToMoveAnimator", names::clickToMove, Role::Input,
                               Stage::Followers,      Follows::Nothing,   true};

    static Fields describe(ClickToMoveSettings& s) {
        return {{"Walker", &s.walker},
                {"World", &s.world},
                {"Layers", &s.layers},
                {"UseGroundPlane", &s.useGroundPlane},
                {"GroundHeight", &s.groundHeight, Unit::Length},
                {"Bounds", &s.bounds, Unit::Length},
                {"ClampWorldGoals", &s.clampWorldGoals},
                buttonField("Button", s.button),
                {"DragPixels", &s.dragPixels, Unit::Pixels, {0, 10000}}};
    }

    static void settingsChanged(const ClickToMoveSettings& /*before*/, const ReferenceChanges& /*changes*/) {}

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t /*milliseconds*/) {
        const auto held = beginFullStep(node, parent);
        hasLostWorld(node);
        watchFocus(*asCamera(node));
    }

    [[nodiscard]] std::optional<Vec3f> pick(const irr::core::position2di& pixel) const override {
        ISceneNode* camera = camera_.node();
        const auto ray = camera && !world_.isLost() ? rayThrough(*asCamera(*camera), pixel) : std::nullopt;
        if (!ray) {
            return std::nullopt;
        }
        const auto& [from, to] = *ray;
        if (CollisionQuery* world = world_.query()) {
            if (const auto hit = world->castRay(narrow(from), narrow(to), {settings_.layers, target_.node(), camera})) {
                return settings_.clampWorldGoals ? clamped(hit->point) : hit->point;
            }
        }
        const double share = (settings_.groundHeight - from.Y) / (to.Y - from.Y);
        if (!settings_.useGroundPlane || !(share >= 0)) {
            return std::nullopt;
        }
        const Vec3f goal = clamped(narrow(level(mix(from, to, share)) + upward(settings_.groundHeight)));
        return anyValue.contains(goal) ? std::optional(goal) : std::nullopt;
    }

    void onClick(std::function<void(const Vec3f&)> callback) override { onClick_.set(std::move(callback)); }

    void letGo() { button_.release(); }

    bool handle(const irr::SEvent& event) {
        if (event.EventType != irr::EET_MOUSE_INPUT_EVENT) {
            return false;
        }
        const irr::core::position2di pixel(event.MouseInput.X, event.MouseInput.Y);
        const ButtonDrag::Change change = button_.handle(event.MouseInput, settings_.button);
        if (change == ButtonDrag::Change::Pressed) {
            pressedAt_ = pixel;
        } else if (change != ButtonDrag::Change::None &&
                   std::hypot(pixel.X - pressedAt_.X, pixel.Y - pressedAt_.Y) > settings_.dragPixels) {
            button_.release();
        } else if (change == ButtonDrag::Change::Released) {
            return click(pixel);
        }
        return false;
    }

private:
    [[nodiscard]] Vec3f clamped(const Vec3f& goal) const {
        if (!settings_.bounds) {
            return goal;
        }
        const Vec3f& low = settings_.bounds->MinEdge;
        const Vec3f& high = settings_.bounds->MaxEdge;
        return {std::clamp(goal.X, low.X, high.X), std::clamp(goal.Y, low.Y, high.Y),
                std::clamp(goal.Z, low.Z, high.Z)};
    }

    /// True only if the callback removed this animator or the camera: the engine then must not go on through
    /// the camera's list.
    bool click(const irr::core::position2di& pixel) {
        const auto goal = pick(pixel);
        if (!goal) {
            return false;
        }
        const auto camera = detail::grab(camera_.node());
        if (auto* walker = find<WaypointAnimator>(target_.node())) {
            walker->goTo(*goal);
        } else if (target_.node()) {
            reportOnce(Fault::Missing, *camera, "its Walker has no WaypointAnimator");
        }
        const auto held = detail::grab(&animator());
        onClick_(*goal);
        return !hasAnimator(*camera, this) || camera->getReferenceCount() == 1;
    }

    void read(ISceneNode& node, const ParentSpace& /*parent*/) override { camera_.set(&node); }

    void exchange(Progress& progress) override { progress("InputEnabled", gate_.enabled); }

    Reference camera_;
    ButtonDrag button_;
    irr::core::position2di pressedAt_;
    Callback<const Vec3f&> onClick_;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

ClickToMoveSettings::ClickToMoveSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::ClickToMoveAdapter>(*this, unitsPerMetre);
}

ClickToMoveAnimator* ClickToMoveAnimator::create(const ClickToMoveSettings& settings) {
    return detail::ClickToMoveAdapter::make(settings);
}

ClickToMoveAnimator* attach(irr::scene::ICameraSceneNode* camera, const ClickToMoveSettings& settings) {
    return detail::ClickToMoveAdapter::attachTo(camera, settings);
}

} // namespace irranim
