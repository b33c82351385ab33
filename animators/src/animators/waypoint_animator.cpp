#include "animators/route_adapter.h"
#include "engine/camera.h"
#include "files/type_names.h"
#include "runtime/clip_player.h"

#include <utility>

namespace irranim::detail {
namespace {

class WaypointAdapter;

class WalkerInWorld : public Adapter<WaypointAdapter, WaypointAnimator, WaypointSettings>,
                      protected Occupant,
                      protected Traveller {};

class WaypointAdapter final : public RouteAdapter<WaypointAdapter, WalkerInWorld> {
public:
    static constexpr Kind info{"WaypointAnimator", names::waypoint, Role::Mover, Stage::Walkers, Follows::Position};

    static Fields describe(WaypointSettings& s) {
        Fields fields;
        addRouteFields(fields, s, s.waypoints, s.chase);
        fields.insert(fields.begin() + 1, {"Speed", &s.speed, Unit::Speed, fromZero});
        fields.insert(fields.end(), {{"StartDistance", &s.startDistance, Unit::Length, fromZero},
                                     {"FaceTravel", &s.faceTravel},
                                     {"Forward", &s.forward, Unit::Direction},
                                     {"TurnRate", &s.turnRate, Unit::DegreesPerSecond, fromZero},
                                     {"StopToTurn", &s.stopToTurn},
                                     {"PitchWithRoute", &s.pitchWithRoute},
                                     {"World", &s.world},
                                     {"Layers", &s.layers},
                                     {"FootOffset", &s.footOffset, Unit::Length},
                                     {"StepHeight", &s.stepHeight, Unit::Length, fromZero},
                                     {"TiltWithGround", &s.tiltWithGround},
                                     {"StopAtObstacles", &s.stopAtObstacles},
                                     {"Radius", &s.radius, Unit::Length, positive},
                                     {"Height", &s.height, Unit::Length, fromZero},
                                     {"MaxSlope", &s.maxSlope, Unit::Degrees, {0, 89}}});
        addFields(fields, s.clips, false);
        return fields;
    }

    void settingsChanged(const WaypointSettings& before, const ReferenceChanges& changes) {
        const WaypointSettings& s = settings_;
        if (s.turnRate != before.turnRate) {
            walker_.setHeading(walker_.heading(before));
        }
        if (s.speed != before.speed) {
            noteOrder();
        }
        if (s.faceTravel && !before.faceTravel) { // It turns from however the node faces.
            placement_.forgetRotation();
        }
        if (changes.world || (changes.hadWorld && (s.layers != before.layers || s.footOffset != before.footOffset))) {
            const Vec3 place = walker_.position();
            const double height =
                changes.hadWorld ? height_ - (world_.isSet() ? before.footOffset : 0) : place.Y - s.footOffset;
            walker_.moveTo({place.X, height, place.Z});
        }
        routeChanged(before, changes.target);
        model_ = ModelAxis(s.forward);
        clips_.noteChange(before.clips, s.clips);
    }

    [[nodiscard]] Vec3f getVelocity() const override {
        const Vec3 own = paused_ ? Vec3() : walker_.velocity(outlook());
        if (!world_.query() || walker_.isLeaping()) {
            return world_.isLost() ? Vec3f() : narrow(own);
        }
        const Vec3 feet = shownPosition() - upward(settings_.footOffset);
        return narrow(own + upward(Ground(caster(), settings_, length(own)).gradientAt(feet, own)) + floorVelocity_);
    }

    [[nodiscard]] bool letsWalkersThrough(bool isCapsule) const override {
        return isCapsule || (world_.isSet() && walker_.isBlocked());
    }

    template <class Space> void step(ISceneNode& node, const Space& parent, std::uint32_t milliseconds) {
        // The short cut: with no quarry, it stays on its piece of the route or in its wait.
        if (isQuiet(parent) && placement_.isPlainlyUntouched(node) &&
            (world_.isSet() ? coastInWorld(node, milliseconds) : paused_ || walker_.coast(milliseconds * 1e-3))) {
            placement_.setPosition(node, parent, shownPosition());
            if (headingUnshown_ || !parent.isWorld()) {
                showHeading(node, parent);
            }
        } else if (!stepFully(node, parent, milliseconds)) {
            return;
        }
        if (clips_.isInUse()) {
            playClip(node);
        }
    }

    void drawDebug(ISceneNode& /*node*/, const DebugLineSink& sink) override {
        drawRoute(sink, walker_, settings_, quarryPlace());
    }

private:
    friend RouteAdapter;

    [[nodiscard]] const GaitSettings& gait() const { return settings_; }
    [[nodiscard]] bool isOnMap() const { return world_.isSet(); }
    static bool isFollowing() { return true; }
    static WalkState stateOf(WalkState state) { return state; }
    static float maxDrop() { return 0; }
    static double gravity() { return 1; } // It takes no drops, but a user's own path may have one.
    static void takeOrder() {}

    void prepareClone(ISceneNode& clone) const override { clips_.prepareClone(clone); }

    [[nodiscard]] std::optional<Figure> figure() const override {
        return Figure{settings_.radius, Walker::heightOf(settings_), settings_.footOffset, settings_.layers};
    }
    Track* trackOfFeet(ISceneNode& node) { return isTracked() ? trackOf(node, figure()->byFeet()) : nullptr; }

    [[nodiscard]] Vec3 shownPosition() const {
        const Vec3 place = walker_.position();
        return {place.X, world_.isSet() ? height_ : place.Y, place.Z};
    }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(node, parent, shownPosition())) {
            walker_.moveTo(*place - upward(world_.isSet() ? settings_.footOffset : 0));
            height_ = place->Y;
        }
        if (const auto axes = takeRotation(node, parent)) {
            const Angles heading = model_.headingOf(*axes);
            if (!isRestored() || std::abs(wrap180(heading.yaw - walker_.heading(settings_).yaw)) > 0.01) {
                walker_.setHeading({heading.yaw, settings_.pitchWithRoute ? heading.pitch : 0});
            }
        }
    }

    Surroundings enterWorld() {
        World* world = World::of(world_);
        occupy(world ? &world->stages().occupants : nullptr);
        travelIn(world && settings_.stopAtObstacles ? world->stages().travellers.ifInstalled() : nullptr);
        return surroundingsIn(world, settings_.layers, owner());
    }

    /// Walks for this long. False if a callback has taken it off its node, and so may have destroyed it.
    bool walkFor(ISceneNode& node, const ParentSpace& parent, Walker::Step& step, QueryCaster& ground) {
        const Angles headingBefore = walker_.heading(settings_);
        const Vec3 before = walker_.position();
        if (!hasSetOut_ && !world_.isLost()) {
            hasSetOut_ = true;
            refreshQuarry(step);
            if (settings_.startDistance > 0) {
                walker_.skip(settings_.startDistance, step);
            }
        }
        step.track = trackOfFeet(node);
        if (step.track) {
            step.endsAgo = clock().behind(frame().timeMs()) * 1e-3;
            step.track->drift = earlyMs_ == 0 ? floorVelocity_ : Vec3();
        }
        if (!walk(node, parent, step, ground)) {
            return false;
        }
        slot.jumped = std::exchange(teleported_, false) || slot.jumped;
        moved_ = moved_ || !same(before, walker_.position()) || !(headingBefore == walker_.heading(settings_));
        return true;
    }

    /// The short cut on the floor, for this long and up to this time.
    bool coastTo(ISceneNode& node, std::uint32_t milliseconds, std::uint32_t timeMs) {
        if (!isTracked()) {
            return coastOnFloor(milliseconds, frame().timeMs());
        }
        const Vec3 from = walker_.expectedFeet();
        if (!coastOnFloor(milliseconds, frame().timeMs())) {
            return false;
        }
        trackOfFeet(node)->addLine(from, walker_.expectedFeet(), (frame().timeMs() - timeMs + milliseconds) * 1e-3,
                                   milliseconds * 1e-3);
        return true;
    }

    bool coastInWorld(ISceneNode& node, std::uint32_t milliseconds) {
        if (hasBeenAway() || !coastTo(node, milliseconds, clock().timeMs())) {
            return false;
        }
        noteSeen();
        endOrders();
        earlyMs_ = 0;
        height_ = walker_.expectedFeet().Y + settings_.footOffset;
        return true;
    }

    bool stepFully(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        milliseconds = sinceShown(milliseconds);
        findWays(node);
        QueryCaster ground = caster();
        Walker::Step step = stepOf(ground, milliseconds * 1e-3);
        moved_ = placement_.takeLeftBehind() || moved_;
        const double frameSeconds = (milliseconds + std::exchange(earlyMs_, 0)) * 1e-3;
        if (const Surroundings surroundings = enterWorld(); step.world) {
            refreshQuarry(step);
            if (hasBeenAway()) {
                walker_.followJump(step, surroundings);
            }
            noteSeen();
            if (frameSeconds > 0) {
                const bool mayMove = !(surroundings.world && surroundings.isCalm());
                const bool stands = paused_ || walker_.isStanding();
                floorVelocity_ = mayMove ? walker_.followFloor(step, surroundings, stands) / frameSeconds : Vec3();
                moved_ = moved_ || !isZero(level(floorVelocity_));
            }
        }
        if (!walkFor(node, parent, step, ground)) {
            return false;
        }
        if (!world_.isLost()) {
            show(node, parent, step);
        }
        if (step.track) {
            step.track->end(shownPosition() - upward(settings_.footOffset));
        }
        watchQuarry(clock().timeMs());
        const bool isOnlyWalking =
            !world_.isSet() || (hasWays() && !settings_.tiltWithGround && isZero(floorVelocity_));
        if (endOrders() && step.workLeft > 0 && isOnlyWalking && !target_.isSet() && !asCamera(node)) {
            // A step of no time shows no heading, so the first frame that moves must.
            headingUnshown_ = !paused_ && (walker_.speed() > 0 || walker_.isTurning(settings_));
            beginQuiet(node, parent);
        }
        return true;
    }

    void stepToTick(std::uint32_t timeMs) override {
        ISceneNode* node = nodeInCrowd();
        if (!node) {
            return;
        }
        if (const std::uint32_t milliseconds = clock().behind(timeMs);
            isQuiet(WorldSpace()) && placement_.isPlainlyUntouched(*node) && isInWorldSpace(*node) &&
            coastTo(*node, milliseconds, timeMs)) {
            earlyMs_ += clock().advanceTo(timeMs);
            moved_ = moved_ || headingUnshown_;
            return;
        }
        stepEarly(*node, timeMs, [&](const ParentSpace& parent, std::uint32_t /*milliseconds*/) {
            const auto held = beginFullStep(*node, parent);
            const std::uint32_t milliseconds = sinceShown(clock().advanceTo(timeMs));
            earlyMs_ += milliseconds;
            findWays(*node);
            QueryCaster ground = caster();
            Walker::Step step = stepOf(ground, milliseconds * 1e-3);
            walkFor(*node, parent, step, ground);
        });
    }
    bool propose(CrowdAgent& agent, std::uint32_t timeMs, bool onBeat) override {
        if (!nodeInCrowd()) {
            return false;
        }
        proposeRoute(agent, timeMs, onBeat, clock().timeMs() == timeMs);
        return true;
    }
    void accept(const CrowdAgent& agent) override {
        RouteAdapter::accept(agent);
        headingUnshown_ =
            headingUnshown_ || (agent.crowded && agent.role != CrowdAgent::Role::Standing) || agent.isSteered;
    }
    [[nodiscard]] Vec3 placeAt(std::uint32_t /*timeMs*/) const override { return walker_.expectedFeet(); }
    [[nodiscard]] double crowdRadius() const override { return settings_.avoidOthers ? settings_.radius : 0; }
    [[nodiscard]] const Traveller* traveller() const override { return this; }

    /// Hidden, it stays on its floor, and makes up its own way later.
    void passUnseen(std::uint32_t /*timeMs*/) override {
        if (const Surroundings surroundings = enterWorld(); surroundings.world) {
            const QueryCaster ground = caster();
            const Walker::Step step{settings_, &ground, std::nullopt};
            walker_.followJump(step, surroundings);
            if (!isZero(level(walker_.followFloor(step, surroundings, paused_ || walker_.isStanding())))) {
                placement_.noteLeftBehind();
            }
        }
    }
    void prepareSave() override { keepUp(); }
    void finishRestore() override {
        enterWorld();
        finishRestoringRoute();
    }

    void playClip(ISceneNode& node) {
        const double speed = world_.isLost() || paused_ ? 0 : walker_.speed();
        if (const auto missing = clips_.play(
                node, settings_.clips, speed > 0 ? ClipPlayer::Activity::Walk : ClipPlayer::Activity::Idle, speed)) {
            reportOnce(Fault::Missing, node, *missing);
        }
    }

    template <class Space> void showHeading(ISceneNode& node, const Space& parent) {
        const Angles heading = walker_.heading(settings_);
        headingUnshown_ = !walker_.keeps(heading);
        if (settings_.faceTravel && !isFacingOverridden(node)) {
            placement_.setHeading(node, parent, model_, heading);
        }
    }

    void showForEvent(ISceneNode& node, const ParentSpace& parent, const Walker::Step& step) {
        moved_ = moved_ || walker_.speed() > 0 || step.secondsLeft < step.seconds;
        show(node, parent, step);
    }
    /// A walker that has not moved leaves its node's rotation as the user set it.
    void show(ISceneNode& node, const ParentSpace& parent, const Walker::Step& step) {
        const bool moved = std::exchange(moved_, false);
        const Vec3 feet = walker_.feet(step);
        const Vec3 position = feet + upward(step.world ? settings_.footOffset : 0);
        height_ = position.Y;
        placement_.setPosition(node, parent, position);
        const bool tilts = settings_.tiltWithGround && step.world;
        if (!settings_.faceTravel || (!moved && !tilts && parent.isWorld()) || isFacingOverridden(node)) {
            return;
        }
        if (tilts) {
            const Vec3 up = Ground(*step.world, settings_, settings_.speed).normalAt(feet);
            const Vec3 ahead = rotationOf(Angles{walker_.heading(settings_).yaw, 0}).z;
            placement_.setRotation(node, parent,
                                   model_.rotationFor(rotationAlong(ahead - upward(dot(ahead, up) / up.Y), up)));
        } else {
            showHeading(node, parent);
        }
        if (ICameraSceneNode* camera = asCamera(node)) {
            aimCamera(*camera, position, walker_.heading(settings_));
        }
    }

    void exchange(Progress& progress) override {
        exchangeRoute(progress);
        progress("SetOut", hasSetOut_);
        progress("Height", height_);
        placement_.exchange(progress, world_.isSet());
        clips_.exchange(progress);
    }

    bool headingUnshown_ = false; ///< The short cut has a heading to show, as it is new or still changing.
    bool moved_ = false;          ///< Or turned, since it was last shown.
    bool hasSetOut_ = false;
    ModelAxis model_;
    ClipPlayer clips_;
    std::uint32_t earlyMs_ = 0; ///< Of this frame, that it has walked for the crowd's ticks.
    double height_ = 0;         ///< The node's, when there is a world.
    Vec3 floorVelocity_;        ///< As far as it goes along.
};

} // namespace
} // namespace irranim::detail

namespace irranim {

WaypointSettings::WaypointSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::WaypointAdapter>(*this, unitsPerMetre);
}

WaypointAnimator* WaypointAnimator::create(const WaypointSettings& settings) {
    return detail::WaypointAdapter::make(settings);
}

WaypointAnimator* attach(irr::scene::ISceneNode* node, const WaypointSettings& settings) {
    return detail::WaypointAdapter::attachTo(node, settings);
}

} // namespace irranim
