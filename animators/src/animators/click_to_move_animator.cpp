#include "animators/adapter.h"
#include "animators/input_adapter.h"
#include "engine/callback.h"
#include "engine/camera.h"
#include "files/type_names.h"

#include <irranim/click_to_move_animator.h>

namespace irranim::detail {
namespace {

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
        watchInput(node);
    }

    [[nodiscard]] std::optional<Vec3f> pick(const irr::core::position2di& pixel) const override {
        ISceneNode* unused = nullptr;
        return pick(pixel, unused);
    }
    [[nodiscard]] ISceneNode* getClickedNode() const override { return clicked_.node(); }

    [[nodiscard]] std::optional<Vec3f> pick(const irr::core::position2di& pixel, ISceneNode*& met) const {
        ISceneNode* camera = camera_.node();
        const auto ray = camera && !world_.isLost() ? rayThrough(*asCamera(*camera), pixel) : std::nullopt;
        if (!ray) {
            return std::nullopt;
        }
        const auto& [from, to] = *ray;
        if (CollisionQuery* world = world_.query()) {
            if (const auto hit = world->castRay(narrow(from), narrow(to), {settings_.layers, target_.node(), camera})) {
                met = hit->node;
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
    static void gateUpdated() {}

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
        ISceneNode* met = nullptr;
        const auto goal = pick(pixel, met);
        if (!goal) {
            return false;
        }
        clicked_.set(met);
        const auto camera = detail::grab(camera_.node());
        if (RouteFollower* walker = findRouteFollower(target_.node())) {
            walker->goTo(*goal);
        } else if (target_.node()) {
            reportOnce(Fault::Missing, *camera, "its Walker has no WaypointAnimator or CharacterAnimator");
        }
        const auto held = detail::grab(&animator());
        onClick_(*goal);
        return !hasAnimator(*camera, this) || camera->getReferenceCount() == 1;
    }

    void read(ISceneNode& node, const ParentSpace& /*parent*/) override { camera_.set(&node); }

    void exchange(Progress& progress) override { progress("InputEnabled", inputEnabled_); }

    Reference camera_, clicked_;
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
