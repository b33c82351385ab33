#include "animators/adapter.h"
#include "animators/type_names.h"
#include "engine/debug_lines.h"
#include "engine/host.h"
#include "motion/walker/walker.h"
#include "runtime/clip_player.h"
#include "settings/text.h"
#include "world/world.h"

#include <utility>

namespace irranim::detail {
namespace {

class WaypointAdapter final : public Adapter<WaypointAdapter, WaypointAnimator, WaypointSettings> {
public:
    static constexpr Kind info{"WaypointAnimator", names::waypoint, Role::Mover};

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
                      {"Radius", &s.radius, Unit::Length, positive}};
        addFields(fields, s.clips, false);
        return fields;
    }

    [[nodiscard]] WaypointSettings getSettings() const override {
        WaypointSettings settings;
        static_cast<GaitSettings&>(settings) = gait_;
        settings.waypoints = walker_.route().waypoints();
        settings.chase = chase_.node();
        settings.forward = forward_;
        settings.world = world_.query();
        settings.layers = layers_;
        settings.clips = clips_.clips();
        return settings;
    }

    void apply(const WaypointSettings& settings) {
        const bool reshaped = settings.corners != gait_.corners || settings.cornerRadius != gait_.cornerRadius ||
                              (settings.repeat != gait_.repeat && settings.corners != Corners::Sharp);
        if (settings.turnRate != gait_.turnRate) {
            walker_.setHeading(walker_.heading(gait_));
        }
        if (settings.faceTravel && !gait_.faceTravel) { // It turns from however the node faces.
            placement_.forgetRotation();
        }
        const bool hadWorld = world_.isSet();
        if (world_.set(settings.world) ||
            (hadWorld && (settings.layers != layers_ || settings.footOffset != gait_.footOffset))) {
            const Vec3 place = walker_.position();
            walker_.moveTo(
                {place.X, hadWorld ? height_ - (settings.world ? gait_.footOffset : 0) : place.Y - settings.footOffset,
                 place.Z});
        }
        const bool sameRoute = walker_.route().hasWaypoints(settings.waypoints);
        walker_.route().setWaypoints(settings.waypoints);
        if (!sameRoute) {
            walker_.restart();
        } else if (reshaped) {
            walker_.rejoin();
        }
        gait_ = settings;

        layers_ = settings.layers;
        forward_ = settings.forward;
        model_ = ModelAxis(forward_);
        setChase(settings.chase);
        walker_.carryOn(gait_.repeat, world_.isSet());
        clips_.setClips(settings.clips, false);
    }

    bool goTo(const Vec3f& point) override { return check(info.name, "the point", point) && setRoute({point}); }

    bool setRoute(const std::vector<Waypoint>& waypoints) override {
        if (!areValid(waypoints)) {
            return false;
        }
        chase_.clear();
        walker_.route().setWaypoints(waypoints);
        walker_.restart();
        return true;
    }

    bool append(const Waypoint& waypoint) override {
        if (walker_.route().waypoints().size() == limits::maxWaypoints) {
            report(std::string(info.name) + ": a route can have no more than " + numberText(limits::maxWaypoints) +
                   " waypoints");
            return false;
        }
        if (!areValid({waypoint})) {
            return false;
        }
        walker_.route().append(waypoint);
        if (walker_.route().waypoints().size() == 1) {
            walker_.restart();
        }
        walker_.carryOn(gait_.repeat, world_.isSet());
        return true;
    }

    bool chase(ISceneNode* target, float stopDistance) override {
        if (!check(info.name, "StopDistance", stopDistance, Unit::Length, fromZero)) {
            return false;
        }
        gait_.stopDistance = stopDistance;
        setChase(target);
        if (!target) {
            chase_.clear();
        }
        return true;
    }

    void pause() override { walker_.setPaused(true); }
    void resume() override { walker_.setPaused(false); }

    [[nodiscard]] WalkState getState() const override { return world_.isLost() ? WalkState::Blocked : walker_.state(); }
    [[nodiscard]] bool isTurning() const override { return walker_.isTurning(gait_); }
    [[nodiscard]] Vec3f getVelocity() const override { return world_.isLost() ? Vec3f() : narrow(walker_.velocity()); }
    [[nodiscard]] std::size_t getWaypointIndex() const override { return walker_.waypointIndex(); }
    [[nodiscard]] bool hasFinished() const override { return walker_.hasFinished() && !chase_.node(); }

    [[nodiscard]] float getDistanceLeft() const override {
        if (const ISceneNode* quarry = chase_.node()) {
            const Vec3 offset = worldPosition(*quarry) - walker_.position();
            return static_cast<float>(
                std::max(length(world_.isSet() ? level(offset) : offset) - gait_.stopDistance, 0.0));
        }
        return static_cast<float>(walker_.distanceLeft(gait_, world_.isSet()));
    }

    void onWaypoint(std::function<void(std::size_t)> callback) override { onWaypoint_.set(std::move(callback)); }
    void onFinish(std::function<void()> callback) override { onFinish_.set(std::move(callback)); }

    template <class Space> bool coast(ISceneNode& node, const Space& parent, std::uint32_t /*timeMs*/, double seconds) {
        if (placement_.wasPlainlyMoved(node) || placement_.wasPlainlyTurned(node) || !walker_.coast(seconds)) {
            return false;
        }
        placement_.setPosition(node, parent, walker_.position());
        if (walker_.coastsTurning() || (!parent.isWorld() && gait_.faceTravel)) {
            const Angles heading = walker_.coastTurn();
            if (!isFacingOverridden(node)) {
                placement_.setHeading(node, parent, model_, heading);
            }
        }
        if (clips_.hasClips()) {
            playClip(node);
        }
        return true;
    }

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        const DebugLines lines(sink, DebugLines::route);
        if (const ISceneNode* quarry = chase_.node()) {
            lines.line(worldPosition(node), worldPosition(*quarry));
            return;
        }
        for (const Waypoint& waypoint : walker_.route().waypoints()) {
            lines.cross(widen(waypoint.position), 0.5 * gait_.radius);
        }
        walker_.traceRoute(gait_, [&](const Vec3& from, const Vec3& to) { lines.line(from, to); });
    }

private:
    static bool areValid(const std::vector<Waypoint>& waypoints) {
        return check(info.name, {{"Waypoints", const_cast<std::vector<Waypoint>*>(&waypoints), Unit::Length}});
    }

    void setChase(ISceneNode* target) {
        if (chase_.set(target)) {
            tracksQuarry_ = false;
            endSteady();
            walker_.rejoin();
        }
    }

    std::vector<NamedReference> references() override { return {{"Chase", &chase_}, {"World", &world_, true}}; }
    void prepareClone(ISceneNode& clone) const override { clips_.prepareClone(clone); }

    void prepare(ISceneNode& /*node*/, const Pulse& pulse) override {
        World::catchUp(world_, pulse);
        chase_.catchUp(pulse);
    }

    [[nodiscard]] Vec3 shownPosition() const {
        const Vec3 place = walker_.position();
        return {place.X, world_.isSet() ? height_ : place.Y, place.Z};
    }

    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (const auto place = takeMove(placement_, node, parent, shownPosition())) {
            walker_.moveTo(*place - upward(world_.isSet() ? gait_.footOffset : 0));
            height_ = static_cast<float>(place->Y);
        }
        if (const auto axes = takeTurn(placement_, node, parent)) {
            const Angles heading = model_.headingOf(*axes);
            if (!isRestored() || std::abs(wrap180(heading.yaw - walker_.heading(gait_).yaw)) > 0.01) {
                walker_.setHeading({heading.yaw, gait_.pitchWithRoute ? heading.pitch : 0});
            }
        }
    }

    /// Callbacks can change the world and the chase in the middle of a step.
    void refresh(Walker::Step& step) {
        step.world = world_.query();
        step.filter.layers = layers_;
        const ISceneNode* quarry = chase_.node();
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

    void step(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) override {
        const double seconds = milliseconds * 1e-3;
        Walker::Step step{gait_,
                          nullptr,
                          {layers_, &node},
                          std::nullopt,
                          seconds,
                          seconds,
                          limits::maxEventsPerFrame * Walker::workPerEvent};
        if (const World* ours = World::of(world_);
            milliseconds > 0 && (ours ? !ours->colliders().isCalm() : world_.query() != nullptr)) {
            refresh(step);
            walker_.followFloor(step, {ours ? &ours->colliders() : nullptr, step.filter});
        }
        const Angles headingBefore = walker_.heading(gait_);
        const Vec3 before = walker_.position();
        while (!hasLost(world_, node)) {
            refresh(step);
            if (!std::exchange(hasSetOut_, true) && gait_.startDistance > 0) {
                walker_.skip(gait_.startDistance, step);
            }
            const Walker::Event event = walker_.advance(step);
            if (event == Walker::Event::Waypoint ? !onWaypoint_ : event == Walker::Event::Finish && !onFinish_) {
                continue;
            }
            show(node, parent, step, !same(before, walker_.position()) || !(headingBefore == walker_.heading(gait_)));
            if (event == Walker::Event::None) {
                break;
            }
            event == Walker::Event::Waypoint ? onWaypoint_(walker_.waypointIndex()) : onFinish_();
            if (!isStillOn(node)) {
                return;
            }
            read(node, parent);
        }
        if (step.workLeft <= 0) {
            reportDroppedTime(node);
        }
        playClip(node);
        if (!world_.isSet() && !chase_.isSet() && !asCamera(node)) {
            beginSteady(node, parent);
        }
    }

    void playClip(ISceneNode& node) {
        const double speed = world_.isLost() ? 0 : walker_.speed();
        if (const auto missing =
                clips_.play(node, speed > 0 ? ClipPlayer::Activity::Walk : ClipPlayer::Activity::Idle, speed)) {
            reportOnce(Fault::Missing, node, *missing);
        }
    }

    /// A walker that has not moved leaves its node's rotation as the user set it.
    void show(ISceneNode& node, const ParentSpace& parent, const Walker::Step& step, bool moved) {
        const Vec3 feet = walker_.feet(step);
        const Vec3 position = feet + upward(step.world ? gait_.footOffset : 0);
        height_ = static_cast<float>(position.Y);
        placement_.setPosition(node, parent, position);
        const bool tilts = gait_.tiltWithGround && step.world;
        if (!gait_.faceTravel || (!moved && !tilts && parent.isWorld()) || isFacingOverridden(node)) {
            return;
        }
        const Angles heading = walker_.heading(gait_);
        if (tilts) {
            const Vec3 up = Ground(*step.world, step.filter, gait_, gait_.speed).normalAt(feet);
            const Vec3 ahead = rotationOf(Angles{heading.yaw, 0}).z;
            placement_.setRotation(node, parent,
                                   model_.rotationFor(rotationAlong(ahead - upward(dot(ahead, up) / up.Y), up)));
        } else {
            placement_.setHeading(node, parent, model_, heading);
        }
        if (ICameraSceneNode* camera = asCamera(node)) {
            aimCamera(*camera, position, heading);
        }
    }

    void exchange(Archive& archive) override {
        // Progress is of no use once someone has edited the route.
        const std::uint32_t digest = walker_.route().digest();
        std::uint32_t savedDigest = digest;
        archive(savedDigest, hasSetOut_, height_, tracksQuarry_, quarry_);
        archive.require(savedDigest == digest);
        walker_.exchange(archive);
        clips_.exchange(archive);
    }

    // What coast() reads comes first, after two flags that fit in the base class's padding.
    bool tracksQuarry_ = false;
    bool hasSetOut_ = false;
    Placement placement_;
    ModelAxis model_;
    ClipPlayer clips_;
    Walker walker_;
    GaitSettings gait_;
    Vec3f forward_;
    std::uint32_t layers_ = allLayers;
    Vec3f quarry_;     ///< Where the chased node was in the last frame, if tracksQuarry_.
    float height_ = 0; ///< The node's, when there is a world.
    Reference world_, chase_;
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
