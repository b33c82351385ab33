#include "animators/body_adapter.h"
#include "animators/route_adapter.h"
#include "files/type_names.h"
#include "motion/body/trail.h"
#include "motion/turning.h"
#include "runtime/clip_player.h"

#include <utility>

namespace irranim::detail {
namespace {

/// Seconds between the tries of one whose body cannot go where its route leads.
constexpr double stuckRetryTime = 0.25;
/// Times its radius that it takes up in a crowd. At a corner, its body is a little to one side of its leader.
constexpr double leeway = 1.05;

class CharacterAdapter final
    : public RouteAdapter<CharacterAdapter, BodyAdapter<CharacterAdapter, CharacterAnimator, CharacterSettings>> {
public:
    static constexpr Kind info{"CharacterAnimator", names::character, Role::Mover, Stage::Bodies, Follows::Position};

    static Fields describe(CharacterSettings& s) {
        Fields fields = bodyFields(s);
        fields.insert(fields.end(), {{"FootOffset", &s.footOffset, Unit::Length},
                                     {"FaceTravel", &s.faceTravel},
                                     {"Forward", &s.forward, Unit::Direction},
                                     {"TurnRate", &s.turnRate, Unit::DegreesPerSecond, fromZero}});
        addRouteFields(fields, s, s.waypoints, s.chase);
        fields.push_back({"MaxDrop", &s.maxDrop, Unit::Length, fromZero});
        addFields(fields, s.clips, true);
        return fields;
    }

    void settingsChanged(const CharacterSettings& before, const ReferenceChanges& changes) {
        body.wake();
        gait_ = gaitOf(settings_);
        routeChanged(before, changes.target);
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

    void drawDebug(ISceneNode& /*node*/, const DebugLineSink& sink) override {
        drawBody(sink, body, settings_);
        if (isFollowing()) {
            drawRoute(sink, walker_, gait_, quarryPlace());
        }
    }

private:
    friend BodyAdapter;
    friend RouteAdapter;

    void prepareClone(ISceneNode& clone) const override { clips_.prepareClone(clone); }
    [[nodiscard]] const CharacterSettings& character() const { return settings_; }
    static bool flies() { return false; }
    static bool canCrouch() { return true; }
    [[nodiscard]] Vec3 origin() const override { return body.feet() + upward(settings_.footOffset); }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(node, parent, origin())) {
            body.teleport(*place - upward(settings_.footOffset));
            if (leads_) {
                bringLeaderBack();
            }
        }
        if (const auto axes = takeRotation(node, parent)) {
            const double before = std::exchange(yaw_, model_.headingOf(*axes).yaw);
            if (!isRestored() || std::abs(wrap180(yaw_ - before)) > 0.01) {
                walker_.setHeading({yaw_, 0});
            }
        }
    }

    // Its Walker leads, and its body follows the trail of that.
    [[nodiscard]] const GaitSettings& gait() const { return gait_; }
    void stopDistanceChanged() { gait_.stopDistance = settings_.stopDistance; }
    static bool isOnMap() { return true; }
    [[nodiscard]] bool isFollowing() const { return target_.isSet() || !settings_.waypoints.empty(); }
    [[nodiscard]] float maxDrop() const { return maxDropOf(settings_); }
    [[nodiscard]] double gravity() const { return std::max(settings_.gravityStrength, 1e-9F); }
    [[nodiscard]] WalkState stateOf(WalkState leader) const {
        if (!isFollowing()) {
            return isZero(direction_) ? WalkState::Idle : WalkState::Moving;
        }
        // Callbacks see it where its Walker is.
        const bool isBehind = leader == WalkState::Idle && !inEvent_ && !trail_.hasCaughtUpWith(walker_.position());
        return trail_.isStuck() ? WalkState::Blocked : (isBehind ? WalkState::Moving : leader);
    }
    void takeOrder() {
        if (isFollowing() && !std::exchange(leads_, true)) {
            direction_ = {};
            trail_ = {};
            bringLeaderBack();
        }
        leads_ = isFollowing();
    }
    void takeSteering() {
        if (isFollowing()) {
            setRoute({});
        }
    }
    void bringLeaderBack() {
        walker_.moveTo(body.feet());
        walker_.setHeading({yaw_, 0});
        trail_.startAt(body.feet(), yaw_);
    }

    void showForEvent(ISceneNode& node, const ParentSpace& parent, const Walker::Step& step) {
        placement_.setPosition(node, parent, walker_.feet(step) + upward(settings_.footOffset));
    }

    /// Takes the leader on to this many milliseconds into the frame. False if a callback has taken it off its node.
    bool lead(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        if (!leads_) {
            takeOrder();
        }
        const int from =
            std::exchange(unitsLed_, static_cast<int>(std::min(milliseconds, maxStepMs)) * Body::unitsPerMs);
        const int to = paused_ ? from : std::max(unitsLed_, from);
        gait_.speed = settings_.speed * (isCrouching() ? settings_.crouchFactor : (running_ ? settings_.runFactor : 1));
        findWays(node);
        QueryCaster ground = caster();
        Walker::Step whole = stepOf(ground, (to - from) * Body::secondsPerUnit);
        refreshQuarry(whole);
        const auto quarryAt = [&](int units) {
            return mix(whole.quarry->before, whole.quarry->after,
                       to > from ? (units - from) / static_cast<double>(to - from) : 1);
        };
        int now = from;
        do {
            const int sinceTick = (now + Body::unitsPerTick - body.unitsToTick()) % Body::unitsPerTick;
            if (sinceTick == 0 && now < to) {
                trail_.add(
                    {walker_.expectedFeet(), walker_.heading(gait_).yaw, walker_.isOnLink(), walker_.isLeaping()});
            }
            const int next = std::min(now + Body::unitsPerTick - sinceTick, to);
            Walker::Step step = stepOf(ground, (next - now) * Body::secondsPerUnit);
            step.quarry = whole.quarry ? std::optional(Walker::Quarry{quarryAt(now), quarryAt(next)}) : std::nullopt;
            if (!walk(node, parent, step, ground)) {
                return false;
            }
            if (std::exchange(teleported_, false)) {
                trail_.jumpTo(widen(walker_.leap().place));
                body.teleport(widen(walker_.leap().place));
                slot.jumped = true;
            }
            now = next;
        } while (now < to && isFollowing());
        return true;
    }
    void beforeTicks(ISceneNode& node, std::uint32_t milliseconds) {
        if (!isFollowing() && !leads_) {
            return;
        }
        const std::uint32_t callbacksBefore = callbackCount;
        if (!lead(node, parent(), milliseconds) || callbackCount != callbacksBefore) {
            readAfterCallback();
        }
        unitsLed_ = 0;
        watchQuarry(clock().timeMs());
        endOrders();
    }

    void stepToTick(std::uint32_t timeMs) override {
        if (ISceneNode* node = leads_ && !hasBeenAway() ? nodeInCrowd() : nullptr) {
            stepEarly(*node, timeMs, [&](const ParentSpace& parent, std::uint32_t milliseconds) {
                const auto held = beginFullStep(*node, parent);
                ledToMs_ = milliseconds <= maxStepMs ? std::optional(timeMs) : std::nullopt;
                lead(*node, parent, milliseconds);
            });
        }
    }
    bool propose(CrowdAgent& agent, std::uint32_t timeMs, bool onBeat) override {
        if (!leads_ || hasBeenAway() || !nodeInCrowd()) {
            return BodyAdapter::propose(agent, timeMs, onBeat);
        }
        proposeRoute(agent, timeMs, onBeat, ledToMs_ == timeMs);
        agent.radius *= leeway;
        return true;
    }
    [[nodiscard]] Vec3 placeAt(std::uint32_t timeMs) const override {
        return leads_ ? walker_.expectedFeet() : BodyAdapter::placeAt(timeMs);
    }

    Intent wish() {
        Intent intent{limitLength(level(widen(direction_)), 1), running_, crouching_};
        if (leads_ && !trail_.follow(body, settings_, hasMesh(), intent)) {
            bringLeaderBack();
            walker_.swerveNext(trail_.swerve());
            if (trail_.isStuck()) {
                walker_.block(stuckRetryTime);
            }
        }
        return intent;
    }
    void afterTick(bool /*wasCrouching*/) override {}
    [[nodiscard]] double heldAt() const {
        const double height = body.size(settings_).height;
        return std::clamp<double>(settings_.footOffset, 0.5 * height, height);
    }

    [[nodiscard]] Angles ledHeading(const Angles& own) const {
        return body.isCarried() && walker_.isStanding() ? own : Angles{trail_.yaw(), 0};
    }
    void pass(double seconds, double groundTurn) override {
        const double before = yaw_;
        const Angles heading{wrap180(yaw_ + groundTurn), 0};
        const Angles goal =
            isIdle() ? heading : (leads_ ? ledHeading(heading) : anglesOf(level(widen(direction_)), heading));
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
        if (leads_) {
            trail_.endFrame();
            if (trail_.hasCaughtUpWith(walker_.position()) &&
                length(level(walker_.position() - body.feet())) > 0.1 * settings_.radius) {
                bringLeaderBack();
            }
        }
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
        progress.ifSet("Leads", leads_);
        if (leads_) {
            exchangeRoute(progress);
            trail_.exchange(progress);
        }
        clips_.exchange(progress);
    }

    void finishRestore() override {
        BodyAdapter::finishRestore();
        finishRestoringRoute();
    }

    static constexpr auto maxStepMs = static_cast<std::uint32_t>(limits::maxPlayerStep * 1000);

    bool turned_ = false;
    bool leads_ = false; ///< Its Walker has set out from its body.
    ModelAxis model_;
    double yaw_ = 0;
    ClipPlayer clips_;
    GaitSettings gait_;
    Trail trail_;
    int unitsLed_ = 0;                     ///< Of this frame.
    std::optional<std::uint32_t> ledToMs_; ///< The crowd's latest tick, if it had the time to get there.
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
