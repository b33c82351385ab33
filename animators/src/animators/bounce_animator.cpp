#include "animators/adapter.h"
#include "engine/callback.h"
#include "engine/debug_lines.h"
#include "engine/host.h"
#include "files/type_names.h"
#include "motion/ball/ball.h"
#include "world/world.h"

#include <irranim/bounce_animator.h>

#include <utility>

namespace irranim::detail {
namespace {

Impact impactOf(const Collision& collision, double time) {
    return {time,
            narrow(collision.point),
            narrow(collision.normal),
            static_cast<float>(collision.speed),
            collision.part->key.id,
            nodeOf(*collision.part)};
}

/// Runs a copy of the ball, so that what is predicted is what will happen.
Prediction predictPath(Ball ball, const BallSettings& settings, Surroundings surroundings, double seconds) {
    surroundings.frozen = true;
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

class BounceAdapter final : public Adapter<BounceAdapter, BounceAnimator, BounceSettings>, private Occupant {
public:
    static constexpr Kind info{"BounceAnimator", names::bounce, Role::Mover, Stage::Riders, Follows::Nothing};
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

    void settingsChanged(const BounceSettings& before, const ReferenceChanges& changes) {
        const BounceSettings& s = settings_;
        const bool sameBall = s.radius == before.radius && s.restitution == before.restitution &&
                              s.friction == before.friction && s.rollingResistance == before.rollingResistance &&
                              same(s.gravity, before.gravity) && s.layers == before.layers;
        if (changes.world || !sameBall) {
            ball_.replan();
        }
        if (!launched_ && !same(s.initialVelocity, before.initialVelocity)) {
            ball_.setVelocity(widen(s.initialVelocity));
        }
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
        if (!isPredictable(seconds) || world_.isLost()) {
            return {};
        }
        Ball copy = ball_;
        if (watch_.isDisturbed()) {
            copy.replan();
        }
        return predictPath(copy, settings_, surroundingsIn(World::of(world_), settings_.layers, owner()), seconds);
    }

    template <class Space> void step(ISceneNode& node, const Space& parent, std::uint32_t milliseconds) {
        // The short cut: the world has told of nothing near it, and its arc outlasts the frame.
        if (isQuiet(parent) && !watch_.isDisturbed() && placement_.isPlainlyUntouched(node) &&
            (isFrozen() || ball_.coast(milliseconds * 1e-3))) {
            noteSeen();
            show(node, parent, !ball_.isResting(), ball_.isSpinning());
        } else {
            stepFully(node, parent, milliseconds);
        }
    }

    void drawDebug(ISceneNode& /*node*/, const DebugLineSink& sink) override {
        DebugLines(sink, DebugLines::body)
            .capsule(ball_.position() - upward(settings_.radius), settings_.radius, 2.0 * settings_.radius);
        const Prediction path = predict(2);
        const DebugLines lines(sink, DebugLines::route);
        for (std::size_t i = 1; i < path.points.size(); ++i) {
            lines.line(widen(path.points[i - 1]), widen(path.points[i]));
        }
        for (const Impact& impact : path.impacts) {
            DebugLines(sink, DebugLines::normal)
                .line(widen(impact.point), widen(impact.point + impact.normal * (2 * settings_.radius)));
        }
    }

private:
    /// What happened while its node was hidden. The collider's node may go before it is told.
    struct MissedImpact {
        Impact impact;
        LinkHandle node;
        Vec3 position;
    };

    bool launch(const Vec3& velocity) {
        ball_.setVelocity(velocity);
        noteOrder();
        liesPaused_ = liesPaused_ && isZero(velocity);
        launched_ = true;
        return true;
    }

    void pauseChanged() override { liesPaused_ = paused_ && ball_.isLying(); }
    /// Paused, its time stands still, unless it lay at rest, where only what moves can disturb it.
    [[nodiscard]] bool isFrozen() const { return paused_ && !liesPaused_; }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(node, parent, ball_.position())) {
            ball_.setPosition(*place);
            liesPaused_ = false;
        }
        if (const auto axes = takeRotation(node, parent)) {
            ball_.setAttitude(*axes);
        }
    }

    template <class Space> void show(ISceneNode& node, const Space& parent, bool moved, bool spun) {
        if (moved || !parent.isWorld()) {
            placement_.setPosition(node, parent, ball_.position());
        }
        if (spun && settings_.spin && !isFacingOverridden(node)) {
            placement_.setRotation(node, parent, ball_.attitude());
        }
    }

    Surroundings enterWorld() {
        World* world = World::of(world_);
        occupy(world ? &world->stages().occupants : nullptr);
        return surroundingsIn(world, settings_.layers, owner(), &watch_);
    }

    /// Returns whether to go on with the step.
    bool announce(ISceneNode& node, const ParentSpace& parent, const Impact& impact) {
        onBounce_(impact);
        if (!isStillOn(node)) {
            return false;
        }
        read(node, parent);
        return true;
    }

    bool announceMissed(ISceneNode& node, const ParentSpace& parent) {
        for (MissedImpact& missed : std::exchange(missed_, {})) {
            if (slot.jumped) { // It has been put somewhere else, and these are no longer its story.
                break;
            }
            missed.impact.node = missed.node ? missed.node->node : nullptr;
            placement_.setPosition(node, parent, missed.position);
            if (!announce(node, parent, missed.impact)) {
                return false;
            }
        }
        return true;
    }

    void stepFully(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        launched_ = true;
        milliseconds = sinceShown(milliseconds);
        if (!missed_.empty() && !announceMissed(node, parent)) {
            return;
        }
        Ball::Step step{settings_, enterWorld(), 0, limits::maxEventsPerFrame};
        step.secondsLeft = isFrozen() ? 0 : milliseconds * 1e-3;
        if (hasBeenAway() && !slot.jumped) {
            ball_.followJump(settings_, step.surroundings);
        }
        noteSeen();
        bool spun = placement_.takeLeftBehind() || ball_.isSpinning();
        while (step.surroundings.world || !hasLostWorld(node)) {
            const auto collision = ball_.advance(step);
            spun = spun || !isZero(ball_.angularVelocity());
            if (collision && !onBounce_) {
                continue;
            }
            show(node, parent, true, spun);
            if (!collision) {
                watch_.stirred = watch_.stirred && milliseconds == 0;
                beginQuiet(node, parent);
                break;
            }
            if (!announce(node, parent, impactOf(*collision, ball_.time()))) {
                return;
            }
            step.surroundings = enterWorld();
            step.secondsLeft = isFrozen() ? 0 : step.secondsLeft;
        }
        if (step.eventsLeft == 0) {
            reportDroppedTime(node);
        }
    }

    void passUnseen(std::uint32_t timeMs) override {
        Ball::Step step{settings_, enterWorld(), 0, limits::maxEventsPerFrame};
        if (!step.surroundings.world || !resumedClock().isRunning() || isDetached() ||
            (awaitsShowing() && !ball_.isLying()) || isFrozen()) {
            return;
        }
        endQuiet();
        placement_.noteLeftBehind();
        step.secondsLeft = clock().advanceTo(timeMs) * 1e-3;
        ball_.followJump(settings_, step.surroundings);
        while (const auto collision = ball_.advance(step)) {
            if (onBounce_ && missed_.size() < limits::maxEventsPerFrame) {
                const Reference& node = static_cast<const NodePart*>(collision->part)->node;
                missed_.push_back({impactOf(*collision, ball_.time()), handleTo(node.link()), ball_.position()});
            }
        }
        watch_.stirred = false;
    }
    void prepareSave() override { keepUp(); }
    void finishRestore() override { enterWorld(); }

    void exchange(Progress& progress) override {
        progress("Launched", launched_);
        progress("LiesPaused", liesPaused_);
        ball_.exchange(progress);
        placement_.exchange(progress, world_.isSet());
        if (progress.isReading() && !launched_) {
            ball_.setVelocity(widen(settings_.initialVelocity));
        }
    }

    Watch watch_;
    Ball ball_;
    bool launched_ = false; ///< The initial velocity is no longer its velocity.
    bool liesPaused_ = false;
    Callback<const Impact&> onBounce_;
    std::vector<MissedImpact> missed_;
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
    return predictPath(ball, settings, surroundingsIn(static_cast<World*>(settings.world), settings.layers, nullptr),
                       seconds);
}

} // namespace irranim
