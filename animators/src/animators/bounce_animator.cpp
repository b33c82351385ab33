#include "animators/adapter.h"
#include "animators/type_names.h"
#include "engine/debug_lines.h"
#include "engine/host.h"
#include "motion/ball/ball.h"
#include "world/world.h"

#include <utility>

namespace irranim::detail {
namespace {

Impact impactOf(const Collision& collision, double time) {
    return {time,
            narrow(collision.point),
            narrow(collision.normal),
            static_cast<float>(collision.speed),
            collision.solid->id,
            nodeOf(*collision.solid)};
}

/// Runs a copy of the ball, so that what is predicted is what will happen.
Prediction predictPath(Ball ball, const BallSettings& settings, const World* world, const Filter& filter,
                       double seconds) {
    const Surroundings surroundings{world ? &world->colliders() : nullptr, filter, true};
    Ball::Step step{settings, surroundings, 0, limits::maxEventsPerFrame};
    const int samples = static_cast<int>(std::ceil(seconds * 30));
    Prediction prediction;
    for (int sample = 0; sample <= samples && step.eventsLeft > 0 && (sample == 0 || !ball.isResting()); ++sample) {
        step.secondsLeft = sample == 0 ? 0 : seconds / samples;
        while (const auto collision = ball.advance(step)) {
            prediction.impacts.push_back(impactOf(*collision, ball.time()));
            prediction.points.push_back(narrow(ball.position()));
        }
        prediction.points.push_back(narrow(ball.position()));
    }
    return prediction;
}

class BounceAdapter final : public Adapter<BounceAdapter, BounceAnimator, BounceSettings> {
public:
    static constexpr Kind info{"BounceAnimator", names::bounce, Role::Mover, false, true};
    using Adapter::isValid;

    static Fields describe(BounceSettings& s) {
        return {{"World", &s.world},
                {"Layers", &s.layers},
                {"Radius", &s.radius, Unit::Length, positive},
                {"Restitution", &s.restitution, Unit::None, zeroToOne},
                {"Friction", &s.friction, Unit::None, fromZero},
                {"RollingResistance", &s.rollingResistance, Unit::None, fromZero},
                {"InitialVelocity", &s.initialVelocity, Unit::Speed},
                {"Gravity", &s.gravity, Unit::Acceleration},
                {"Spin", &s.spin}};
    }

    static bool isPredictable(float seconds) {
        return check(info.name, "the time to predict", seconds, Unit::Seconds, {0, limits::maxPrediction});
    }

    [[nodiscard]] BounceSettings getSettings() const override {
        BounceSettings settings;
        static_cast<BallSettings&>(settings) = limits_;
        settings.world = World::of(world_);
        settings.layers = layers_;
        settings.initialVelocity = initialVelocity_;
        settings.spin = showsSpin_;
        return settings;
    }

    void apply(const BounceSettings& s) {
        const bool sameBall = s.radius == limits_.radius && s.restitution == limits_.restitution &&
                              s.friction == limits_.friction && s.rollingResistance == limits_.rollingResistance &&
                              same(s.gravity, limits_.gravity) && s.layers == layers_;
        if (world_.set(static_cast<CollisionQuery*>(s.world)) || !sameBall) {
            ball_.replan();
        }
        if (!launched_ && !same(s.initialVelocity, initialVelocity_)) {
            ball_.setVelocity(widen(s.initialVelocity));
        }
        limits_ = s;
        layers_ = s.layers;
        initialVelocity_ = s.initialVelocity;
        showsSpin_ = s.spin;
    }

    [[nodiscard]] Vec3f getVelocity() const override { return world_.isLost() ? Vec3f() : narrow(ball_.velocity()); }
    [[nodiscard]] Vec3f getAngularVelocity() const override {
        return narrow(ball_.angularVelocity() / radiansPerDegree);
    }
    [[nodiscard]] bool isResting() const override { return ball_.isResting(); }
    void onBounce(std::function<void(const Impact&)> callback) override { onBounce_.set(std::move(callback)); }

    bool setVelocity(const Vec3f& velocity) override {
        return check(info.name, "the velocity", velocity, Unit::Speed) && launch(widen(velocity));
    }
    bool applyImpulse(const Vec3f& impulse) override {
        return check(info.name, "the impulse", impulse, Unit::Speed) && launch(ball_.velocity() + widen(impulse));
    }

    bool setAngularVelocity(const Vec3f& degreesPerSecond) override {
        if (!check(info.name, "the angular velocity", degreesPerSecond, Unit::DegreesPerSecond)) {
            return false;
        }
        ball_.setAngularVelocity(widen(degreesPerSecond) * radiansPerDegree);
        return true;
    }

    [[nodiscard]] Prediction predict(float seconds) const override {
        return isPredictable(seconds) && !world_.isLost()
                   ? predictPath(ball_, limits_, World::of(world_), {layers_, owner()}, seconds)
                   : Prediction();
    }

    template <class Space> bool coast(ISceneNode& node, const Space& parent, std::uint32_t timeMs, double seconds) {
        const auto* world = static_cast<const World*>(world_.nodeAt(timeMs));
        if (!world || !world->colliders().hasLookedAt(timeMs) || placement_.wasPlainlyMoved(node) ||
            placement_.wasPlainlyTurned(node) ||
            !ball_.coast(seconds, {&world->colliders(), {layers_, &node}}, limits_.radius)) {
            return false;
        }
        if (!ball_.isResting() || !parent.isWorld()) {
            placement_.setPosition(node, parent, ball_.position());
        }
        if (ball_.isSpinning()) {
            showSpin(node, parent);
        }
        return true;
    }

    void drawDebug(ISceneNode& /*node*/, const DebugLineSink& sink) override {
        DebugLines(sink, DebugLines::body)
            .capsule(ball_.position() - upward(limits_.radius), limits_.radius, 2.0 * limits_.radius);
        const Prediction path = predict(2);
        const DebugLines lines(sink, DebugLines::route);
        for (std::size_t i = 1; i < path.points.size(); ++i) {
            lines.line(widen(path.points[i - 1]), widen(path.points[i]));
        }
        for (const Impact& impact : path.impacts) {
            DebugLines(sink, DebugLines::normal)
                .line(widen(impact.point), widen(impact.point + impact.normal * (2 * limits_.radius)));
        }
    }

private:
    bool launch(const Vec3& velocity) {
        ball_.setVelocity(velocity);
        launched_ = true;
        return true;
    }

    std::vector<NamedReference> references() override { return {{"World", &world_, true}}; }
    void prepare(ISceneNode& /*node*/, const Pulse& pulse) override { World::catchUp(world_, pulse); }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(placement_, node, parent, ball_.position())) {
            ball_.setPosition(*place);
        }
        if (const auto axes = takeTurn(placement_, node, parent)) {
            ball_.setAttitude(*axes);
        }
    }

    template <class Space> void showSpin(ISceneNode& node, const Space& parent) {
        if (showsSpin_ && !isFacingOverridden(node)) {
            placement_.setRotation(node, parent, ball_.attitude());
        }
    }

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) override {
        launched_ = true;
        Ball::Step step{limits_, {}, milliseconds * 1e-3, limits::maxEventsPerFrame};
        bool spun = ball_.isSpinning();
        while (!hasLost(world_, node)) {
            const World* world = World::of(world_);
            step.surroundings = {world ? &world->colliders() : nullptr, {layers_, &node}};
            const auto collision = ball_.advance(step);
            spun = spun || !isZero(ball_.angularVelocity());
            if (collision && !onBounce_) {
                continue;
            }
            placement_.setPosition(node, parent, ball_.position());
            if (spun) {
                showSpin(node, parent);
            }
            if (!collision) {
                beginSteady(node, parent);
                break;
            }
            onBounce_(impactOf(*collision, ball_.time()));
            if (!isStillOn(node)) {
                return;
            }
            read(node, parent);
        }
        if (step.eventsLeft == 0) {
            reportDroppedTime(node);
        }
    }

    void exchange(Archive& archive) override {
        archive(launched_);
        ball_.exchange(archive);
        if (archive.isReading() && !launched_) {
            ball_.setVelocity(widen(initialVelocity_));
        }
    }

    Reference world_;
    Placement placement_;
    Ball ball_;
    BallSettings limits_;
    std::uint32_t layers_ = allLayers;
    Vec3f initialVelocity_;
    bool showsSpin_ = true;
    bool launched_ = false; ///< The initial velocity is no longer its velocity.
    Callback<const Impact&> onBounce_;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

BounceSettings::BounceSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::BounceAdapter>(*this, unitsPerMetre);
}

BounceAnimator* BounceAnimator::create(const BounceSettings& settings) {
    return detail::BounceAdapter::make(settings);
}

BounceAnimator* attach(irr::scene::ISceneNode* node, const BounceSettings& settings) {
    return detail::BounceAdapter::attachTo(node, settings);
}

Prediction predict(const BounceSettings& settings, const irr::core::vector3df& start, float seconds) {
    using namespace detail;
    if (!BounceAdapter::isValid(settings) || !check(BounceAdapter::info.name, "the start", start) ||
        !BounceAdapter::isPredictable(seconds)) {
        return {};
    }
    Ball ball;
    ball.setPosition(widen(start));
    ball.setVelocity(widen(settings.initialVelocity));
    return predictPath(ball, settings, static_cast<const World*>(settings.world), {settings.layers}, seconds);
}

} // namespace irranim
