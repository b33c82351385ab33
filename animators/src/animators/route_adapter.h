#pragma once

#include "animators/adapter.h"
#include "engine/callback.h"
#include "engine/debug_lines.h"
#include "engine/host.h"
#include "motion/walker/walker.h"
#include "world/query_caster.h"
#include "world/world.h"

#include <irranim/character_animator.h>

#include <utility>

namespace irranim::detail {

/// The fields that walkers and characters have alike.
void addRouteFields(Fields& fields, RouteSettings& route, std::vector<Waypoint>& waypoints, ISceneNode*& chase);
bool areValid(const char* subject, const std::vector<Waypoint>& waypoints);
bool hasRoomForWaypoint(const char* subject, const std::vector<Waypoint>& waypoints);
BodyProfile profileOf(const GaitSettings& gait, CollisionWorld* world, std::uint32_t layers, float maxDrop);
GaitSettings gaitOf(const CharacterSettings& character);
/// 0 for a body that would not come down.
float maxDropOf(const CharacterSettings& character);
void drawRoute(const DebugLineSink& sink, const Walker& walker, const GaitSettings& gait,
               const std::optional<Vec3>& quarry);

/// A Walker with its calls, its events and its place in a crowd, on top of an Adapter that is a Traveller. `Self`
/// supplies:
///  - `const GaitSettings& gait()`, `float maxDrop()` and `double gravity()`
///  - `void stopDistanceChanged()`, if its gait is a copy of its settings
///  - `bool isOnMap()`: whether heights are left to the ground
///  - `bool isFollowing()`, and `WalkState stateOf(WalkState)` for what it makes of its Walker's
///  - `void takeOrder()`, before each call that sends it somewhere
///  - `void showForEvent(ISceneNode&, const ParentSpace&, const Walker::Step&)`
template <class Self, class Base> class RouteAdapter : public Base, private Footing {
public:
    bool goTo(const Vec3f& point) final {
        if (!check(Self::info.name, "the point", point)) {
            return false;
        }
        std::vector<Waypoint>& waypoints = this->settings_.waypoints;
        const bool goesToAPoint =
            waypoints.size() == 1 && waypoints[0].wait == 0 && waypoints[0].speed == 0 && !this->target_.isSet();
        // Called in every frame, it goes on as it was.
        if (goesToAPoint && sentToPoint_ && !(inEvent_ && walker_.hasFinished()) &&
            walker_.keepsOnFor(point, waypoints[0].position, self().gait())) {
            waypoints[0].position = point;
        } else {
            this->target_.clear();
            waypoints.assign(1, point);
            restartRoute();
        }
        return sentToPoint_ = sentInThisFrame_ = true;
    }

    bool setRoute(const std::vector<Waypoint>& waypoints) final {
        if (!areValid(Self::info.name, waypoints)) {
            return false;
        }
        this->target_.clear();
        this->settings_.waypoints = waypoints;
        restartRoute();
        return true;
    }

    bool append(const Waypoint& waypoint) final {
        std::vector<Waypoint>& waypoints = this->settings_.waypoints;
        if (!hasRoomForWaypoint(Self::info.name, waypoints) || !areValid(Self::info.name, {waypoint})) {
            return false;
        }
        waypoints.push_back(waypoint);
        walker_.route().noteAppended();
        walker_.hasFinished() ? this->noteOrder() : this->endQuiet();
        if (waypoints.size() == 1) {
            restartRoute();
        }
        walker_.carryOn(self().gait().repeat, self().isOnMap());
        return true;
    }

    bool chase(ISceneNode* target, float stopDistance) final {
        if (!check(Self::info.name, "StopDistance", stopDistance, Unit::Length, fromZero)) {
            return false;
        }
        this->settings_.stopDistance = stopDistance;
        self().stopDistanceChanged();
        if (this->target_.set(target)) {
            noteNewQuarry();
        }
        return true;
    }

    [[nodiscard]] WalkState getState() const final {
        if (this->world_.isLost()) {
            return WalkState::Blocked;
        }
        return this->paused_ ? WalkState::Paused : self().stateOf(walker_.state(outlook()));
    }
    [[nodiscard]] bool isTurning() const final { return !this->paused_ && walker_.isTurning(self().gait()); }
    [[nodiscard]] std::size_t getWaypointIndex() const final { return walker_.waypointIndex(); }
    [[nodiscard]] float getDistanceLeft() const final { return static_cast<float>(walker_.distanceLeft(outlook())); }
    [[nodiscard]] bool hasFinished() const final {
        return self().isFollowing() && walker_.hasFinished() && !this->target_.node() &&
               self().stateOf(WalkState::Idle) == WalkState::Idle;
    }

    void onWaypoint(std::function<void(std::size_t)> callback) final { onWaypoint_.set(std::move(callback)); }
    void onFinish(std::function<void()> callback) final { onFinish_.set(std::move(callback)); }
    void onBlocked(std::function<void()> callback) final { onBlocked_.set(std::move(callback)); }
    void onLink(std::function<void(LinkId)> callback) final { onLink_.set(std::move(callback)); }

protected:
    static constexpr int workPerFrame = limits::maxEventsPerFrame * Walker::workPerEvent;

    void stopDistanceChanged() {}

    /// Its share of settingsChanged().
    template <class Settings> void routeChanged(const Settings& before, bool hasNewQuarry) {
        const Settings& s = this->settings_;
        walker_.route().noteChanged();
        if (!walker_.route().hasSamePlaces(before.waypoints)) {
            restartRoute();
        } else if (s.corners != before.corners || s.cornerRadius != before.cornerRadius ||
                   (s.repeat != before.repeat && s.corners != Corners::Sharp)) {
            walker_.rejoin();
        }
        if (hasNewQuarry) {
            noteNewQuarry();
        }
        walker_.carryOn(s.repeat, self().isOnMap());
    }

    /// In each full step: takes the pathfinder for its present size, or none.
    void findWays(ISceneNode& node) {
        const Ways* before = ways_.get();
        if (!isServed()) {
            ways_ = currentWays();
        }
        if (!self_.isSet() && World::of(this->world_) && World::of(this->world_)->stages().travellers.isInstalled()) {
            self_.set(&node);
        }
        // After a load its course is its own.
        if (ways_.get() != before ? before || !keepsCourse_ : keepsCourse_ && !ways_ && walker_.hasCourse()) {
            walker_.leaveWays();
        }
        keepsCourse_ = false;
    }
    [[nodiscard]] bool hasWays() const { return ways_ && !ways_->isRetired(); }
    [[nodiscard]] bool hasMesh() const { return ways_ && ways_->mesh; }
    /// The short cut for one who finds its way, in the frame of this time.
    bool coastOnFloor(std::uint32_t milliseconds, std::uint32_t frameTimeMs) {
        return ways_ && ways_->isAt(frameTimeMs) &&
               walker_.coastOnFloor(this->paused_ ? 0 : milliseconds * 1e-3, self().gait(), *ways_);
    }
    /// Its node, if that is there to be moved.
    [[nodiscard]] ISceneNode* nodeInCrowd() const {
        ISceneNode* node = !this->isDetached() ? self_.node() : nullptr;
        return node && node->isTrulyVisible() && hasAnimator(*node, this) ? node : nullptr;
    }

    /// Its body does not stop for what it chases, which it may have to touch.
    [[nodiscard]] QueryCaster caster() const {
        PartFilter body{this->settings_.layers, this->owner(), this->target_.livingNode()};
        body.walkers = false;
        return {this->world_, {this->settings_.layers, this->owner()}, body};
    }
    [[nodiscard]] Walker::Step stepOf(const QueryCaster& ground, double seconds) const {
        return {self().gait(), self().isOnMap() ? &ground : nullptr, std::nullopt,    seconds, seconds,
                workPerFrame,  hasWays() ? ways_.get() : nullptr,    self().gravity()};
    }
    [[nodiscard]] std::optional<Vec3> quarryPlace() const {
        return this->target_.node() ? std::optional(worldPosition(*this->target_.node())) : std::nullopt;
    }
    [[nodiscard]] Walker::Outlook outlook() const {
        outlookWays_ = walker_.isYetToPlan() && self().isFollowing() ? currentWays() : nullptr;
        return {self().gait(), self().isOnMap(), quarryPlace(), outlookWays_.get()};
    }

    /// Where the chased node was a step ago, and is now. Callbacks can change the chase in the middle of a step.
    void refreshQuarry(Walker::Step& step) {
        const ISceneNode* quarry = this->target_.node();
        if (quarry && (!step.quarry || !tracksQuarry_)) {
            const Vec3f place = narrow(worldPosition(*quarry));
            step.quarry = Walker::Quarry{widen(tracksQuarry_ ? quarry_ : place), widen(place)};
            quarry_ = step.ways && tracksQuarry_ ? quarry_ : place;
        }
        if (!quarry || !isFinite(widen(quarry_))) {
            step.quarry.reset();
            if (tracksQuarry_) {
                walker_.rejoin();
            }
        }
        tracksQuarry_ = step.quarry.has_value();
    }
    /// In a crowd, at the end of a frame's step: the next frame's ticks come before the quarry has moved.
    void watchQuarry(std::uint32_t timeMs) {
        const ISceneNode* quarry = tracksQuarry_ && ways_ ? this->target_.node() : nullptr;
        if (const std::uint32_t milliseconds = quarryClock_.advanceTo(timeMs); quarry) {
            const Vec3f place = narrow(worldPosition(*quarry));
            const Vec3 velocity = widen(place - std::exchange(quarry_, place)) / (std::max(milliseconds, 1U) * 1e-3);
            // Anything much faster than itself has been put there.
            const bool isSteady = milliseconds > 0 && length(velocity) < 4 * self().gait().speed;
            quarryVelocity_ = isSteady ? velocity : (milliseconds > 0 ? Vec3() : quarryVelocity_);
        }
    }

    /// At the end of a frame. Once it has arrived, a goTo() after a frame without one is a new order. Returns whether
    /// it need not be told of further frames.
    bool endOrders() {
        const bool wasSent = std::exchange(sentInThisFrame_, false);
        sentToPoint_ = sentToPoint_ && (wasSent || !walker_.hasFinished());
        return !(sentToPoint_ && walker_.hasFinished());
    }

    /// Uses up the step, with its events. False if a callback has taken it off its node, and so may have destroyed it.
    bool walk(ISceneNode& node, const ParentSpace& parent, Walker::Step& step, QueryCaster& ground) {
        while (!this->hasLostWorld(node) && self().isFollowing()) {
            refreshQuarry(step);
            walker_.findFloor(step);
            const Walker::Event event = this->paused_ ? Walker::Event::None : walker_.advance(step);
            if (event == Walker::Event::None) {
                break;
            }
            teleported_ = teleported_ || (event == Walker::Event::Link && walker_.leap().seconds == 0);
            if (!isListenedTo(event)) {
                continue;
            }
            self().showForEvent(node, parent, step);
            inEvent_ = true;
            tellOf(event);
            inEvent_ = false;
            if (!this->isStillOn(node)) {
                return false;
            }
            this->read(node, parent);
            ground = caster();
            findWays(node);
            step.world = self().isOnMap() ? &ground : nullptr;
            step.ways = hasWays() ? ways_.get() : nullptr;
        }
        if (step.workLeft <= 0) {
            this->reportDroppedTime(node);
        }
        return true;
    }

    /// It is `free` to go where the crowd says.
    void proposeRoute(CrowdAgent& agent, std::uint32_t timeMs, bool onBeat, bool free) {
        agent.isGhost = !self().gait().avoidOthers;
        if (!free || this->paused_ || !hasWays()) {
            walker_.proposeAsFixed(self().gait(), free && !this->paused_, agent);
            return;
        }
        agent.footing = this;
        tickGround_.emplace(caster());
        tickQuarry_ = tracksQuarry_ ? quarryAt(timeMs) : std::nullopt;
        Walker::Step step = tickStep();
        walker_.propose(step, onBeat, agent);
    }
    void accept(const CrowdAgent& agent) override {
        if (agent.footing) {
            Walker::Step step = tickStep();
            walker_.accept(step, agent);
        }
    }
    void noteChange(const Box& box, std::uint32_t layers) final {
        if ((layers & this->settings_.layers) != 0 && ways_) {
            walker_.noteChange(box, self().gait());
        }
    }

    void exchangeRoute(Progress& progress) {
        walker_.exchange(progress);
        progress.ifPresent("Quarry", tracksQuarry_, quarry_);
        bool quarryMoves = !isZero(quarryVelocity_);
        progress.ifPresent("QuarryVelocity", quarryMoves, quarryVelocity_);
        progress.ifSet("SentToPoint", sentToPoint_);
        keepsCourse_ = keepsCourse_ || progress.isReading();
    }
    void finishRestoringRoute() {
        if (!tracksQuarry_) {
            walker_.findPlace(self().gait(), self().isOnMap());
        }
    }

    Walker walker_{this->settings_.waypoints};
    bool inEvent_ = false;
    bool teleported_ = false; ///< By a link, since this was last cleared.

private:
    Self& self() { return static_cast<Self&>(*this); }
    const Self& self() const { return static_cast<const Self&>(*this); }

    [[nodiscard]] std::optional<BodyProfile> profile() const {
        const GaitSettings& gait = self().gait();
        World* world = gait.findWay && gait.stopAtObstacles ? World::of(this->world_) : nullptr;
        return world ? std::optional(profileOf(gait, world, this->settings_.layers, self().maxDrop())) : std::nullopt;
    }
    [[nodiscard]] bool isServed() const {
        const auto body = profile();
        return body ? ways_ && ways_->serves(*body) : !ways_;
    }
    [[nodiscard]] std::shared_ptr<Ways> currentWays() const {
        const auto body = profile();
        return body ? static_cast<World*>(body->world)->stages().travellers.waysFor(*body) : nullptr;
    }

    void restartRoute() {
        self().takeOrder();
        sentToPoint_ = false;
        walker_.route().noteChanged();
        walker_.restart();
        this->noteOrder();
    }
    void noteNewQuarry() {
        self().takeOrder();
        tracksQuarry_ = sentToPoint_ = false;
        quarryVelocity_ = {};
        walker_.rejoin();
        walker_.forgetCatch();
        this->noteOrder();
    }

    [[nodiscard]] bool isListenedTo(Walker::Event event) const {
        using Event = Walker::Event;
        return (event == Event::Waypoint && onWaypoint_) || (event == Event::Finish && onFinish_) ||
               (event == Event::Blocked && onBlocked_) || (event == Event::Link && onLink_);
    }
    void tellOf(Walker::Event event) const {
        if (event == Walker::Event::Waypoint) {
            onWaypoint_(walker_.waypointIndex());
        } else if (event == Walker::Event::Link) {
            onLink_(walker_.leap().link);
        } else {
            (event == Walker::Event::Finish ? onFinish_ : onBlocked_)();
        }
    }

    /// One of the same crowd is known at the tick. Any other goes on from where it was last seen.
    [[nodiscard]] std::optional<Walker::Quarry> quarryAt(std::uint32_t timeMs) const {
        const ISceneNode* node = this->target_.node();
        if (!node) {
            return std::nullopt;
        }
        for (ISceneNodeAnimator* animator : node->getAnimators()) {
            const AnimatorCore* core = AnimatorCore::of(animator);
            if (const Traveller* other = core ? core->traveller() : nullptr; other && other->travelsWith(*this)) {
                const Vec3 place = other->placeAt(timeMs);
                const double touching = this->crowdRadius() > 0 && other->crowdRadius() > 0
                                            ? this->crowdRadius() + other->crowdRadius()
                                            : 0;
                return Walker::Quarry{place, place, 1.02 * touching};
            }
        }
        const Vec3 place = widen(quarry_) + quarryVelocity_ * (quarryClock_.behind(timeMs) * 1e-3);
        return Walker::Quarry{place, place};
    }
    [[nodiscard]] Walker::Step tickStep() const {
        Walker::Step step = stepOf(*tickGround_, 0);
        step.quarry = tickQuarry_;
        return step;
    }
    std::optional<Wall> firstWall(const Vec3& feet, const Vec3& move) final {
        Walker::Step step = tickStep();
        return walker_.firstWall(step, feet, move, Self::info.stage == Stage::Bodies);
    }

    std::shared_ptr<Ways> ways_;
    Reference self_; ///< While it is in a crowd, whose ticks come before the engine calls it.
    bool tracksQuarry_ = false;
    bool sentToPoint_ = false; ///< Its route is a goTo().
    bool sentInThisFrame_ = false;
    bool keepsCourse_ = false;
    Vec3f quarry_; ///< Where the chased node was in the last frame, if tracksQuarry_.
    Vec3 quarryVelocity_;
    Clock quarryClock_;
    std::optional<QueryCaster> tickGround_; ///< These two from its proposal to the end of that tick.
    std::optional<Walker::Quarry> tickQuarry_;
    mutable std::shared_ptr<Ways> outlookWays_;
    Callback<std::size_t> onWaypoint_;
    Callback<> onFinish_, onBlocked_;
    Callback<LinkId> onLink_;
};

} // namespace irranim::detail
