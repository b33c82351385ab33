#include "animators/adapter.h"
#include "engine/callback.h"
#include "engine/camera.h"
#include "engine/debug_lines.h"
#include "engine/host.h"
#include "files/type_names.h"
#include "motion/walker/walker.h"
#include "runtime/clip_player.h"
#include "settings/text.h"
#include "world/query_caster.h"
#include "world/world.h"

#include <utility>

namespace irranim::detail {
namespace {

class WaypointAdapter final : public Adapter<WaypointAdapter, WaypointAnimator, WaypointSettings>, private Occupant {
public:
    static constexpr Kind info{"WaypointAnimator", names::waypoint, Role::Mover, Stage::Walkers, Follows::Position};

    static Fields describe(WaypointSettings& s) {
        static constexpr std::array<const char*, 3> repeats{"Once", "Loop", "PingPong"};
        static constexpr std::array<const char*, 3> corners{"Sharp", "Rounded", "Smooth"};
        Fields fields{{"Waypoints", &s.waypoints, Unit::Length},
                      {"Speed", &s.speed, Unit::Speed, fromZero},
                      {"Repeat", Choice(s.repeat, repeats)},
                      {"Corners", Choice(s.corners, corners)},
                      {"CornerRadius", &s.cornerRadius, Unit::Length, fromZero},
                      {"StartDistance", &s.startDistance, Unit::Length, fromZero},
                      {"Chase", &s.chase},
                      {"StopDistance", &s.stopDistance, Unit::Length, fromZero},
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
                      {"MaxSlope", &s.maxSlope, Unit::Degrees, {0, 89}}};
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
        walker_.route().noteChanged();
        if (!walker_.route().hasSamePlaces(before.waypoints)) {
            walker_.restart();
            noteOrder();
        } else if (s.corners != before.corners || s.cornerRadius != before.cornerRadius ||
                   (s.repeat != before.repeat && s.corners != Corners::Sharp)) {
            walker_.rejoin();
        }
        if (changes.target) {
            noteNewQuarry();
        }
        model_ = ModelAxis(s.forward);
        walker_.carryOn(s.repeat, world_.isSet());
        clips_.noteChange(before.clips, s.clips);
    }

    bool goTo(const Vec3f& point) override { return check(info.name, "the point", point) && setRoute({point}); }

    bool setRoute(const std::vector<Waypoint>& waypoints) override {
        if (!areValid(waypoints)) {
            return false;
        }
        target_.clear();
        settings_.waypoints = waypoints;
        walker_.route().noteChanged();
        walker_.restart();
        noteOrder();
        return true;
    }

    bool append(const Waypoint& waypoint) override {
        if (settings_.waypoints.size() == limits::maxWaypoints) {
            report(std::string(info.name) + ": a route can have no more than " + numberText(limits::maxWaypoints) +
                   " waypoints");
            return false;
        }
        if (!areValid({waypoint})) {
            return false;
        }
        settings_.waypoints.push_back(waypoint);
        walker_.route().noteAppended();
        walker_.hasFinished() ? noteOrder() : endQuiet();
        if (settings_.waypoints.size() == 1) {
            walker_.restart();
        }
        walker_.carryOn(settings_.repeat, world_.isSet());
        return true;
    }

    bool chase(ISceneNode* target, float stopDistance) override {
        if (!check(info.name, "StopDistance", stopDistance, Unit::Length, fromZero)) {
            return false;
        }
        settings_.stopDistance = stopDistance;
        if (target_.set(target)) {
            noteNewQuarry();
        }
        return true;
    }

    [[nodiscard]] WalkState getState() const override {
        if (world_.isLost()) {
            return WalkState::Blocked;
        }
        return paused_ ? WalkState::Paused : walker_.state(settings_, world_.isSet(), quarryPlace());
    }
    [[nodiscard]] bool isTurning() const override { return !paused_ && walker_.isTurning(settings_); }
    [[nodiscard]] Vec3f getVelocity() const override {
        const Vec3 own = paused_ ? Vec3() : walker_.velocity(settings_, world_.isSet(), quarryPlace());
        if (!world_.query()) {
            return world_.isLost() ? Vec3f() : narrow(own);
        }
        const Vec3 feet = shownPosition() - upward(settings_.footOffset);
        return narrow(own + upward(Ground(caster(), settings_, length(own)).gradientAt(feet, own)) + floorVelocity_);
    }
    [[nodiscard]] std::size_t getWaypointIndex() const override { return walker_.waypointIndex(); }
    [[nodiscard]] bool hasFinished() const override { return walker_.hasFinished() && !target_.node(); }

    [[nodiscard]] float getDistanceLeft() const override {
        if (const auto quarry = quarryPlace()) {
            const Vec3 offset = *quarry - walker_.position();
            return static_cast<float>(
                std::max(length(world_.isSet() ? level(offset) : offset) - settings_.stopDistance, 0.0));
        }
        return static_cast<float>(walker_.distanceLeft(settings_, world_.isSet()));
    }

    [[nodiscard]] bool letsWalkersThrough(bool isCapsule) const override {
        return isCapsule || (world_.isSet() && walker_.isBlocked());
    }

    void onWaypoint(std::function<void(std::size_t)> callback) override { onWaypoint_.set(std::move(callback)); }
    void onFinish(std::function<void()> callback) override { onFinish_.set(std::move(callback)); }

    template <class Space> void step(ISceneNode& node, const Space& parent, std::uint32_t milliseconds) {
        // The short cut: with no world and no quarry, it stays on its piece of the route or in its wait.
        if (isQuiet(parent) && placement_.isPlainlyUntouched(node) && (paused_ || walker_.coast(milliseconds * 1e-3))) {
            placement_.setPosition(node, parent, walker_.position());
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

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        const DebugLines lines(sink, DebugLines::route);
        if (const ISceneNode* quarry = target_.node()) {
            lines.line(worldPosition(node), worldPosition(*quarry));
            return;
        }
        for (const Waypoint& waypoint : settings_.waypoints) {
            lines.cross(widen(waypoint.position), 0.5 * settings_.radius);
        }
        walker_.traceRoute(settings_, [&](const Vec3& from, const Vec3& to) { lines.line(from, to); });
    }

private:
    static bool areValid(const std::vector<Waypoint>& waypoints) {
        return check(info.name, {{"Waypoints", const_cast<std::vector<Waypoint>*>(&waypoints), Unit::Length}});
    }

    void noteNewQuarry() {
        tracksQuarry_ = false;
        walker_.rejoin();
        walker_.forgetCatch();
        noteOrder();
    }
    [[nodiscard]] std::optional<Vec3> quarryPlace() const {
        return target_.node() ? std::optional(worldPosition(*target_.node())) : std::nullopt;
    }

    void prepareClone(ISceneNode& clone) const override { clips_.prepareClone(clone); }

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
        return surroundingsIn(world, settings_.layers, owner());
    }

    /// Its body does not stop for what it chases, which it may have to touch.
    [[nodiscard]] QueryCaster caster() const {
        PartFilter body{settings_.layers, owner(), target_.livingNode()};
        body.walkers = false;
        return {world_, {settings_.layers, owner()}, body};
    }

    /// Callbacks can change the world and the chase in the middle of a step.
    void refreshQuarry(Walker::Step& step) {
        const ISceneNode* quarry = target_.node();
        if (quarry && (!step.quarry || !tracksQuarry_)) {
            const Vec3f place = narrow(worldPosition(*quarry));
            step.quarry = Walker::Quarry{widen(tracksQuarry_ ? quarry_ : place), widen(place)};
            quarry_ = place;
        }
        if (!quarry || !isFinite(widen(quarry_))) {
            step.quarry.reset();
            if (tracksQuarry_) {
                walker_.rejoin();
            }
        }
        tracksQuarry_ = step.quarry.has_value();
    }

    /// Returns false if a callback has taken it off its node, and so may have destroyed it.
    bool stepFully(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        const double seconds = sinceShown(milliseconds) * 1e-3;
        QueryCaster ground = caster();
        Walker::Step step{settings_, ground.ifAny(), std::nullopt,
                          seconds,   seconds,        limits::maxEventsPerFrame * Walker::workPerEvent};
        const Angles headingBefore = walker_.heading(settings_);
        const Vec3 before = walker_.position();
        const bool wasLeft = placement_.takeLeftBehind();
        if (const Surroundings surroundings = enterWorld(); step.world) {
            refreshQuarry(step);
            if (hasBeenAway()) {
                walker_.followJump(step, surroundings);
            }
            noteSeen();
            if (seconds > 0) {
                const bool mayMove = !(surroundings.world && surroundings.isCalm());
                const bool stands = paused_ || walker_.isStanding();
                floorVelocity_ = mayMove ? walker_.followFloor(step, surroundings, stands) / seconds : Vec3();
            }
        }
        while (!hasLostWorld(node)) {
            refreshQuarry(step);
            if (!std::exchange(hasSetOut_, true) && settings_.startDistance > 0) {
                walker_.skip(settings_.startDistance, step);
            }
            walker_.findFloor(step);
            const Walker::Event event = paused_ ? Walker::Event::None : walker_.advance(step);
            if (event == Walker::Event::Waypoint ? !onWaypoint_ : event == Walker::Event::Finish && !onFinish_) {
                continue;
            }
            show(node, parent, step,
                 wasLeft || !same(before, walker_.position()) || !(headingBefore == walker_.heading(settings_)));
            if (event == Walker::Event::None) {
                break;
            }
            event == Walker::Event::Waypoint ? onWaypoint_(walker_.waypointIndex()) : onFinish_();
            if (!isStillOn(node)) {
                return false;
            }
            read(node, parent);
            ground = caster();
            step.world = ground.ifAny();
        }
        if (step.workLeft <= 0) {
            reportDroppedTime(node);
        } else if (!world_.isSet() && !target_.isSet() && !asCamera(node)) {
            // A step of no time shows no heading, so the first frame that moves must.
            headingUnshown_ = !paused_ && (walker_.speed() > 0 || walker_.isTurning(settings_));
            beginQuiet(node, parent);
        }
        return true;
    }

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
        if (!tracksQuarry_) {
            walker_.findPlace(settings_, world_.isSet());
        }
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

    /// A walker that has not moved leaves its node's rotation as the user set it.
    void show(ISceneNode& node, const ParentSpace& parent, const Walker::Step& step, bool moved) {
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
        walker_.exchange(progress);
        progress("SetOut", hasSetOut_);
        progress("Height", height_);
        progress.ifPresent("Quarry", tracksQuarry_, quarry_);
        placement_.exchange(progress, world_.isSet());
        clips_.exchange(progress);
    }

    bool headingUnshown_ = false; ///< The short cut has a heading to show, as it is new or still changing.
    bool tracksQuarry_ = false;
    bool hasSetOut_ = false;
    ModelAxis model_;
    ClipPlayer clips_;
    Walker walker_{settings_.waypoints};
    Vec3f quarry_;       ///< Where the chased node was in the last frame, if tracksQuarry_.
    double height_ = 0;  ///< The node's, when there is a world.
    Vec3 floorVelocity_; ///< As far as it goes along.
    Callback<std::size_t> onWaypoint_;
    Callback<> onFinish_;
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
