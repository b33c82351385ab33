#pragma once

#include "animators/adapter.h"
#include "engine/callback.h"
#include "engine/debug_lines.h"
#include "world/world.h"

#include <irranim/character_animator.h>

namespace irranim::detail {

static_assert(BodyAnimator::tick == Body::tickSeconds);

/// The fields of the body, its world and its layers.
Fields bodyFields(CharacterSettings& settings);
BodyContact contactOf(const Collision& collision);
void drawBody(const DebugLineSink& sink, const Body& body, const BodySettings& settings);

/// What the character and the FPS camera have in common. `Self` also supplies:
///  - `const CharacterSettings& character()`, `bool flies()` and `bool canCrouch()`
///  - `Intent wish()` for the tick that starts now, and `double heldAt()`, as Body::settle takes it
///  - `void show(ISceneNode&)`, and `void finishStep(ISceneNode&)` for the end of a frame
///  - `void takeSteering()`, when it is given a direction, and `void beforeTicks(ISceneNode&, milliseconds)`
template <class Self, class Interface, class Settings>
class BodyAdapter : public Adapter<Self, Interface, Settings>,
                    protected BodyDriver,
                    protected Occupant,
                    protected Traveller {
public:
    bool setMoveDirection(const Vec3f& direction) final {
        if (!check(Self::info.name, "the move direction", direction, Unit::None)) {
            return false;
        }
        if (!same(std::exchange(direction_, direction), direction)) {
            this->noteOrder();
        }
        if (!isZero(direction)) {
            self().takeSteering();
        }
        return true;
    }
    bool setVelocity(const Vec3f& velocity) final {
        if (!check(Self::info.name, "the velocity", velocity, Unit::Speed)) {
            return false;
        }
        body.setVelocity(widen(velocity));
        this->noteOrder();
        return true;
    }
    void setRunning(bool running) final { running_ = running; }
    void setCrouching(bool crouching) final { crouching_ = crouching; }
    void jump() final {
        body.jump();
        this->noteOrder();
    }

    [[nodiscard]] bool isGrounded() const final { return body.isGrounded(); }
    [[nodiscard]] bool isCrouching() const final {
        return body.isCrouching() || (crouching_ && static_cast<const Self&>(*this).canCrouch());
    }
    [[nodiscard]] Vec3f getVelocity() const final {
        const bool isHeld = this->world_.isLost() || (this->paused_ && !body.hasSetVelocity());
        return isHeld ? Vec3f() : narrow(body.velocity());
    }
    [[nodiscard]] Vec3f getGroundNormal() const final { return narrow(body.groundNormal()); }
    void onLand(std::function<void(const BodyContact&)> callback) final { onLand_.set(std::move(callback)); }
    void onHit(std::function<void(const BodyContact&)> callback) final { onHit_.set(std::move(callback)); }

protected:
    /// Takes the body through the frame and calls finishStep(): now, or after the shared tick if it joins that.
    void advanceBody(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        node_ = &node;
        parent_ = &parent;
        stopped = this->hasLostWorld(node);
        if (stopped) {
            self().finishStep(node);
            return;
        }
        World* world = enterWorld();
        milliseconds = this->sinceShown(milliseconds);
        if (hasBeenAway() && !this->slot.jumped) {
            body.followJump(bodySettings(), surroundings);
        }
        noteSeen();
        self().beforeTicks(node, milliseconds);
        if (!node_ || stopped) {
            return;
        }
        world = World::of(this->world_);
        const Slot& slot = this->slot;
        track = isTracked() ? trackOf(node, figure()->byFeet()) : nullptr;
        if (this->paused_) {
            ridePaused(std::exchange(milliseconds, 0));
        }
        if (milliseconds > 0 && slot.capsule && slot.stage == Stage::Bodies &&
            world->stages().joinTick(*this, *slot.capsule, milliseconds)) {
            parent_ = parent.isWorld() ? &ParentSpace::world : &keptParent_.emplace(parent);
            callbacksSeen_ = callbackCount;
            setInGroup(true);
            return;
        }
        if (milliseconds == 0 && slot.capsule && slot.jumped) {
            placeAmongOthers();
        } else {
            advanceAlone(milliseconds);
        }
        finishBody();
    }

    /// In a crowd, as one who is steered. The crowd's ticks come before its own in a frame.
    bool propose(CrowdAgent& agent, std::uint32_t timeMs, bool /*onBeat*/) override {
        const CapsuleSize size = body.size(bodySettings());
        agent.feet = placeAt(timeMs);
        agent.lastMove = this->paused_ ? Vec3() : level(body.velocity()) * crowdTickSeconds;
        agent.stride = length(agent.lastMove);
        agent.radius = size.radius;
        agent.height = size.height;
        agent.isGhost = !self().character().avoidOthers;
        return !hasBeenAway() && !this->isDetached();
    }
    [[nodiscard]] Vec3 placeAt(std::uint32_t timeMs) const override {
        return body.feet() +
               level(body.velocity()) *
                   (this->paused_ ? 0 : std::min(this->clock().behind(timeMs) * 1e-3, double{limits::maxPlayerStep}));
    }
    [[nodiscard]] double crowdRadius() const final {
        const CharacterSettings& character = static_cast<const Self&>(*this).character();
        return character.avoidOthers ? character.radius : 0;
    }
    [[nodiscard]] const Traveller* traveller() const final { return this; }
    [[nodiscard]] std::optional<Figure> figure() const final {
        const CapsuleSize size = body.size(bodySettings());
        return Figure{size.radius, size.height, origin().Y - body.feet().Y,
                      static_cast<const Self&>(*this).character().layers};
    }

    /// After the user has been called in a step.
    void readAfterCallback() {
        if (!this->isStillOn(*node_)) {
            node_ = nullptr;
            stopped = true;
            return;
        }
        const ColliderSet* worldBefore = surroundings.world;
        this->read(*node_, parent());
        enterWorld();
        stopped = stopped || this->hasLostWorld(*node_) || (inGroup_ && surroundings.world != worldBefore);
    }

    /// These two only during a step. Hidden or paused, it wants nothing.
    [[nodiscard]] bool isIdle() const { return !node_ || this->paused_; }
    [[nodiscard]] const ParentSpace& parent() const { return *parent_; }
    [[nodiscard]] const BodySettings& bodySettings() const final { return static_cast<const Self&>(*this).character(); }

    void finishRestore() override { enterWorld(); }
    void exchangeBody(Progress& progress) {
        progress("MoveDirection", direction_);
        progress("Running", running_);
        progress("Crouching", crouching_);
        progress("SharesTick", sharesTick);
        body.exchange(progress);
        this->placement_.exchange(progress, this->world_.isSet());
    }

    Vec3f direction_;
    bool running_ = false;
    bool crouching_ = false;

private:
    Self& self() { return static_cast<Self&>(*this); }

    /// Paused, its own time stands still, but what it stands on does not leave without it.
    void ridePaused(std::uint32_t milliseconds) {
        if (milliseconds > 0 && body.isGrounded() && !body.isLeftAlone(bodySettings(), surroundings)) {
            const Vec3 from = body.feet();
            pass(0, body.rideOnly(bodySettings(), surroundings, milliseconds * 1e-3));
            if (track) {
                track->addLine(from, body.feet(), milliseconds * 1e-3, milliseconds * 1e-3);
            }
        }
    }

    World* enterWorld() {
        World* world = World::of(this->world_);
        occupy(world ? &world->stages().occupants : nullptr);
        travelIn(world ? world->stages().travellers.ifInstalled() : nullptr);
        surroundings = surroundingsIn(world, self().character().layers, this->owner(), &watch_, inGroup_);
        return world;
    }

    /// What it has cached depends on whether the others' capsules are part of the world for it.
    void setInGroup(bool inGroup) {
        if (std::exchange(inGroup_, inGroup) != inGroup) {
            enterWorld();
            body.wake();
        }
    }

    void advanceAlone(std::uint32_t milliseconds) {
        if (milliseconds > 0) {
            setInGroup(false);
            sharesTick = false;
        }
        detail::advanceAlone(*this, milliseconds);
        watch_.stirred = watch_.stirred && milliseconds == 0;
    }

    /// An overlap with another capsule is left to the shared tick, where each gives way by half.
    void placeAmongOthers() {
        surroundings.filter.capsules = false;
        advanceAlone(0);
        surroundings.filter.capsules = true;
        body.wake();
    }

    void finishBody() {
        if (Track* written = std::exchange(track, nullptr); written && node_) {
            written->end(body.feet());
        }
        if (node_) {
            self().finishStep(*node_);
        }
    }

    void noticeCallbacks() final {
        if (std::exchange(callbacksSeen_, callbackCount) != callbackCount && node_) {
            readAfterCallback();
        }
    }

    void finishShared() final {
        watch_.stirred = false;
        noticeCallbacks();
        finishBody();
    }

    /// Hidden, it wants nothing, and stands still in time until something moves near it.
    void passUnseen(std::uint32_t timeMs) final {
        Clock& clock = this->resumedClock();
        const World* world = enterWorld();
        if (!world || !clock.isRunning() || this->isDetached()) {
            return;
        }
        node_ = nullptr;
        parent_ = &ParentSpace::world;
        stopped = false;
        track = nullptr;
        const Vec3 before = body.feet();
        body.followJump(bodySettings(), surroundings);
        if (!body.isLeftAlone(bodySettings(), surroundings)) {
            const auto frame = static_cast<std::uint32_t>(std::lround(world->colliders().frameSeconds() * 1000));
            const std::uint32_t milliseconds = std::min(clock.advanceTo(timeMs), frame);
            this->paused_ ? ridePaused(milliseconds) : advanceAlone(milliseconds);
        }
        if (!isZero(body.feet() - before)) {
            this->placement_.noteLeftBehind();
        }
    }
    void prepareSave() final { keepUp(); }

    Intent intent() final { return isIdle() ? Intent{{}, false, body.isCrouching(), self().flies()} : self().wish(); }
    void settle(double ago) final { body.settle(bodySettings(), surroundings, self().flies(), self().heldAt(), ago); }

    bool announce(const Body::Events& events) final {
        if (!node_ || !((events.landing && onLand_) || (events.hit && onHit_)) || !this->isStillOn(*node_)) {
            return false;
        }
        ISceneNode& node = *node_;
        // Both first: the one's callback may remove the other's collider.
        const BodyContact landing = events.landing ? contactOf(*events.landing) : BodyContact();
        const BodyContact hit = events.hit ? contactOf(*events.hit) : BodyContact();
        this->read(node, parent());
        self().show(node);
        if (events.hit) {
            onHit_(hit);
        }
        if (events.landing && this->isStillOn(node)) {
            onLand_(landing);
        }
        readAfterCallback();
        return true;
    }

    ISceneNode* node_ = nullptr; ///< During a step, unless it is hidden or has been taken off it.
    const ParentSpace* parent_ = &ParentSpace::world;
    bool inGroup_ = false;
    std::uint32_t callbacksSeen_ = 0;
    Watch watch_;
    Callback<const BodyContact&> onLand_, onHit_;
    std::optional<ParentSpace> keptParent_; ///< Until the shared tick.
};

} // namespace irranim::detail
