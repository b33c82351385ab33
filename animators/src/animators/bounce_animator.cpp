#include "animators/adapter.h"
#include "engine/callback.h"
#include "engine/debug_lines.h"
#include "engine/host.h"
#include "files/type_names.h"
#include "motion/ball/air.h"
#include "motion/ball/prediction.h"
#include "world/world.h"

#include <irranim/bounce_animator.h>

#include <utility>

namespace irranim::detail {
namespace {

class BounceAdapter;

/// What a ball with hitsBalls has besides.
class Meeter final : public BallDriver {
public:
    Meeter(BounceAdapter& adapter, Ball& own, const BallSettings& ownSettings)
        : BallDriver(own, ownSettings), adapter_(adapter) {}

    bool prepare(std::uint32_t timeMs, std::uint32_t milliseconds) override;
    void announce(const Collision& collision, const BallDriver* other) override;
    void leaveArc(double ago) override {
        if (track) {
            ball.trace(track, std::clamp(std::exchange(tracedTo, ago) - ago, 0.0, std::max(ball.elapsed(), 0.0)), ago);
        }
    }

    Track* track = nullptr; ///< During a frame, if the world has triggers.
    double tracedTo = 0;    ///< Seconds before the frame's time.
    Reference node;         ///< The group's turn comes before the engine calls it.

private:
    BounceAdapter& adapter_;
};

Impact impactOf(const Collision& collision, double time, const BallDriver* other = nullptr) {
    const Impact impact{time, narrow(collision.point), narrow(collision.normal), static_cast<float>(collision.speed)};
    if (!collision.part) {
        return {time,         impact.point, impact.normal,
                impact.speed, {},           other ? static_cast<const Meeter*>(other)->node.node() : nullptr};
    }
    return {time, impact.point, impact.normal, impact.speed, collision.part->key.id, nodeOf(*collision.part)};
}

/// `own` is the ball's node, if it has one.
Prediction predictionFor(const Ball& ball, const BounceSettings& settings, World* world, const ISceneNode* own,
                         double seconds) {
    struct Recorder final : Forecast {
        void pass(const Vec3& centre) override { prediction.points.push_back(narrow(centre)); }
        void hit(const Collision& collision, double time, const BallDriver* other) override {
            prediction.impacts.push_back(impactOf(collision, time, other));
        }
        Prediction prediction;
    } recorder;
    std::vector<const BallDriver*> others;
    if (world && settings.hitsBalls) {
        world->stages().balls.forEachBall([&](const BallDriver& other) {
            // One that lies where it starts is the one that is meant.
            const ISceneNode* node = static_cast<const Meeter&>(other).node.node();
            if (node && node != own && node->isTrulyVisible() &&
                length(other.ball.position() - ball.position()) > settings.radius) {
                others.push_back(&other);
            }
        });
    }
    predictPath(ball, settings, surroundingsIn(world, settings.layers, own), others, seconds, recorder);
    return std::move(recorder.prediction);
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
                {"Spin", &s.spin},
                {"HitsBalls", &s.hitsBalls},
                {"Mass", &s.mass, Unit::None, {1e-9F, limits::maxMagnitude}},
                {"Drag", &s.drag, Unit::None, fromZero},
                {"Wind", &s.wind, Unit::Speed},
                {"MaxSpeed", &s.maxSpeed, Unit::Speed, fromZero},
                {"PlaneNormal", &s.planeNormal, Unit::Direction},
                {"FaceTravel", &s.faceTravel},
                {"Forward", &s.forward, Unit::Direction},
                {"Sticks", &s.sticks}};
    }

    static bool isPredictable(float seconds) {
        return check(info.name, "the time to predict", seconds, Unit::Seconds, {0, limits::maxPrediction});
    }

    void settingsChanged(const BounceSettings& before, const ReferenceChanges& changes) {
        const BounceSettings& s = settings_;
        const bool sameBall = s.radius == before.radius && s.restitution == before.restitution &&
                              s.friction == before.friction && s.rollingResistance == before.rollingResistance &&
                              same(s.gravity, before.gravity) && s.layers == before.layers && s.drag == before.drag &&
                              same(s.wind, before.wind) && s.mass == before.mass &&
                              same(s.planeNormal.value_or(Vec3f()), before.planeNormal.value_or(Vec3f())) &&
                              s.hitsBalls == before.hitsBalls;
        if (changes.world || !sameBall) {
            changedBall().replan();
        }
        if (before.sticks && !s.sticks && ball_.isStuck()) {
            launch({});
        }
        if (s.hitsBalls && !meeter_) {
            meeter_ = std::make_unique<Meeter>(*this, ball_, settings_);
            meeter_->listens = static_cast<bool>(onBounce_);
        }
        if (meeter_ && (changes.world || !s.hitsBalls)) {
            meeter_->join(nullptr);
        }
        model_ = ModelAxis(s.forward);
        isPlain_ = !meeter_ && !s.faceTravel && !s.sticks;
        if (!launched_ && !same(s.initialVelocity, before.initialVelocity)) {
            changedBall().setVelocity(widen(s.initialVelocity));
        }
    }

    [[nodiscard]] Vec3f getVelocity() const override { return world_.isLost() ? Vec3f() : narrow(ball().velocity()); }
    [[nodiscard]] Vec3f getAngularVelocity() const override {
        return narrow(ball().angularVelocity() / radiansPerDegree);
    }
    [[nodiscard]] bool isResting() const override { return ball_.isResting(); }
    void onBounce(std::function<void(const Impact&)> callback) override {
        onBounce_.set(std::move(callback));
        if (meeter_) {
            meeter_->listens = static_cast<bool>(onBounce_);
        }
    }
    [[nodiscard]] bool isStuck() const override { return ball_.isStuck(); }

    bool setVelocity(const Vec3f& velocity) override {
        return check(info.name, "the velocity", velocity, Unit::Speed) && launch(widen(velocity));
    }
    bool applyImpulse(const Vec3f& impulse) override {
        return check(info.name, "the impulse", impulse, Unit::Speed) &&
               launch(changedBall().velocity() + widen(impulse));
    }

    bool setAngularVelocity(const Vec3f& degreesPerSecond) override {
        if (!check(info.name, "the angular velocity", degreesPerSecond, Unit::DegreesPerSecond)) {
            return false;
        }
        changedBall().setAngularVelocity(widen(degreesPerSecond) * radiansPerDegree);
        return true;
    }

    [[nodiscard]] Prediction predict(float seconds) const override {
        if (!isPredictable(seconds) || world_.isLost()) {
            return {};
        }
        Ball copy = ball();
        if (watch_.isDisturbed() || (meeter_ && meeter_->company.mode == Company::Mode::Packed)) {
            copy.replan();
        }
        return predictionFor(copy, settings_, World::of(world_), owner(), seconds);
    }

    template <class Space> void step(ISceneNode& node, const Space& parent, std::uint32_t milliseconds) {
        // The short cut: the world has told of nothing near it, and its arc outlasts the frame.
        if (!isPlain_ && meeter_ && meeter_->isMoved()) {
            showInGroup(node, parent);
        } else if (isQuiet(parent) && !watch_.isDisturbed() && placement_.isPlainlyUntouched(node) &&
                   (isFrozen() || ball_.coast(milliseconds * 1e-3))) {
            noteSeen();
            if (isTracked()) {
                ball_.trace(trackOf(node, *figure()), isFrozen() ? 0 : milliseconds * 1e-3);
            }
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

    /// Before the group's frame. It takes part if that is its own step too.
    bool prepareForGroup(std::uint32_t timeMs, std::uint32_t milliseconds) {
        ISceneNode* node = isDetached() || paused_ || ball_.isStuck() ? nullptr : meeter_->node.node();
        if (!node || resumedClock().behind(timeMs) != milliseconds || !node->isTrulyVisible() ||
            !hasAnimator(*node, this) || (!isInWorldSpace(*node) && !ParentSpace::of(*node))) {
            return false;
        }
        if (!isQuiet(WorldSpace()) || !placement_.isPlainlyUntouched(*node)) {
            stepEarly(*node, timeMs,
                      [&](const ParentSpace& parent, std::uint32_t /*milliseconds*/) { read(*node, parent); });
        }
        meeter_->surroundings.filter.layers = settings_.layers;
        meeter_->track = isTracked() ? trackOf(*node, *figure()) : nullptr;
        meeter_->tracedTo = milliseconds * 1e-3;
        if (watch_.isDisturbed()) {
            meeter_->noteDisturbance();
        }
        return true;
    }

    void announceInGroup(const Collision& collision, const BallDriver* other) {
        ISceneNode* node = !isDetached() ? meeter_->node.node() : nullptr;
        if (node && hasAnimator(*node, this)) {
            const auto held = detail::grab<ISceneNodeAnimator>(this);
            stepEarly(*node, frame().timeMs(), [&](const ParentSpace& parent, std::uint32_t /*milliseconds*/) {
                if (!placement_.wasMoved(*node)) {
                    show(*node, parent, true, true);
                }
                announce(*node, parent, impactOf(collision, ball_.time(), other));
            });
        }
    }

private:
    /// What happened while its node was hidden. The collider's node may go before it is told.
    struct MissedImpact {
        Impact impact;
        LinkHandle node;
        Vec3 position;
    };

    [[nodiscard]] std::optional<Figure> figure() const override {
        return Figure{settings_.radius, 2.0 * settings_.radius, settings_.radius, settings_.layers};
    }

    /// In a callback, one of a group may be behind that.
    [[nodiscard]] const Ball& ball() const {
        if (meeter_) {
            meeter_->catchUp();
        }
        return ball_;
    }
    Ball& changedBall() {
        if (meeter_) {
            meeter_->noteChange();
        }
        return ball_;
    }

    template <class Space> void showInGroup(ISceneNode& node, const Space& parent) {
        noteSeen();
        meeter_->catchUp();
        watch_.stirred = false;
        if (isTracked()) {
            meeter_->track = trackOf(node, *figure());
            meeter_->leaveArc(0);
            meeter_->track = nullptr;
        }
        if (ball_.releasePassing(settings_, meeter_->surroundings)) {
            meeter_->noteDisturbance();
        }
        if (!isQuiet(parent) || !placement_.isPlainlyUntouched(node)) {
            const ParentSpace space = *ParentSpace::of(node);
            const auto held = beginFullStep(node, space);
            (void)sinceShown(0);
            beginQuiet(node, space);
            wasMoving_ = true;
        }
        const bool moved = std::exchange(wasMoving_, !ball_.isResting()) || !ball_.isResting();
        show(node, parent, moved, moved && (ball_.isSpinning() || ball_.isResting()));
    }

    bool launch(const Vec3& velocity) {
        changedBall().setVelocity(velocity);
        noteOrder();
        liesPaused_ = liesPaused_ && isZero(velocity);
        launched_ = true;
        return true;
    }

    void pauseChanged() override { liesPaused_ = paused_ && ball_.isLying(); }
    /// Paused, its time stands still, unless it lay at rest, where only what moves can disturb it.
    [[nodiscard]] bool isFrozen() const { return paused_ && !liesPaused_; }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(node, parent, ball().position())) {
            changedBall().setPosition(*place);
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
        if (!isPlain_ && (settings_.faceTravel || ball_.isStuck())) {
            face(node, parent);
        } else if (spun && settings_.spin && !isFacingOverridden(node)) {
            placement_.setRotation(node, parent, ball_.attitude());
        }
    }

    /// An arrow at rest keeps the way that it last went.
    template <class Space> void face(ISceneNode& node, const Space& parent) {
        if (isFacingOverridden(node)) {
            return;
        }
        if (ball_.isStuck() && (settings_.faceTravel || settings_.spin)) {
            placement_.setRotation(node, parent,
                                   settings_.faceTravel ? model_.rotationFor(ball_.attitude()) : ball_.attitude());
        } else if (!ball_.isLying() && !isZero(ball_.velocity())) {
            placement_.setHeading(node, parent, model_, anglesOf(ball_.velocity(), {}));
        }
    }

    Surroundings enterWorld() {
        World* world = World::of(world_);
        occupy(world ? &world->stages().occupants : nullptr);
        const Surroundings surroundings = surroundingsIn(world, settings_.layers, owner(), &watch_);
        if (settings_.hitsBalls) {
            meeter_->join(world ? &world->stages().balls : nullptr);
            meeter_->surroundings = surroundings;
        }
        return surroundings;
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
        if (settings_.hitsBalls) {
            meeter_->node.set(&node);
            if (!world_.isSet()) {
                reportOnce(Fault::Missing, node, "HitsBalls needs a World, which may be empty");
            }
        }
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
        step.track = trackOf(node, *figure());
        bool spun = placement_.takeLeftBehind() || ball_.isSpinning();
        while (step.surroundings.world || !hasLostWorld(node)) {
            const auto collision = ball_.advance(step);
            spun = spun || !isZero(ball_.angularVelocity());
            if (collision && !onBounce_) {
                continue;
            }
            show(node, parent, true, spun);
            if (!collision) {
                ball_.trace(step.track, 0);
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
        progress.isReading() ? (void)changedBall() : (void)ball();
        ball_.exchange(progress);
        if (settings_.hitsBalls) {
            meeter_->exchange(progress);
        }
        placement_.exchange(progress, world_.isSet());
        if (progress.isReading() && !launched_) {
            ball_.setVelocity(widen(settings_.initialVelocity));
        }
    }

    bool isPlain_ = true; ///< It has none of the settings that a frame has to look at.
    Watch watch_;
    Ball ball_;
    bool launched_ = false; ///< The initial velocity is no longer its velocity.
    bool liesPaused_ = false;
    bool wasMoving_ = false; ///< In its group's last frame.
    ModelAxis model_;
    std::unique_ptr<Meeter> meeter_; ///< Once it has had hitsBalls.
    Callback<const Impact&> onBounce_;
    std::vector<MissedImpact> missed_;
};

bool Meeter::prepare(std::uint32_t timeMs, std::uint32_t milliseconds) {
    return adapter_.prepareForGroup(timeMs, milliseconds);
}

void Meeter::announce(const Collision& collision, const BallDriver* other) {
    adapter_.announceInGroup(collision, other);
}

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
    return predictionFor(ball, settings, static_cast<World*>(settings.world), nullptr, seconds);
}

std::optional<irr::core::vector3df> launchVelocity(const BounceSettings& settings, const irr::core::vector3df& from,
                                                   const irr::core::vector3df& to, float speed, Arc arc) {
    using namespace detail;
    constexpr const char* call = "launchVelocity";
    if (!BounceAdapter::isValid(settings) || !check(call, "the start", from) || !check(call, "the goal", to) ||
        !check(call, "the speed", speed, Unit::Speed, positive)) {
        return std::nullopt;
    }
    const auto velocity = launchVelocityFor(settings, widen(to) - widen(from), speed, arc == Arc::High);
    return velocity ? std::optional(narrow(*velocity)) : std::nullopt;
}

} // namespace irranim
