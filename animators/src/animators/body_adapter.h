#pragma once

#include "animators/adapter.h"
#include "motion/mover.h"
#include "scene/debug_lines.h"
#include "scene/world.h"

#include <irranim/character_animator.h>

namespace irranim::detail {

/// The fields of the body, its world and its layers.
Fields bodyFields(CharacterSettings& settings);
BodyContact contactOf(const Collision& collision);
void drawBody(const DebugLineSink& sink, const Mover& mover, const BodySettings& body);

/// What the character and the FPS camera have in common. `Self` also supplies:
///  - `Intent intent(const ParentSpace&)` for the tick that starts now, and `void afterTick(bool wasCrouching)`
///  - `void pass(double seconds, double groundTurn, const ParentSpace&)` as time goes by
///  - `double heldAt()`, as Mover::settle takes it
///  - `void show(ISceneNode&, const ParentSpace&)`
template <class Self, class Interface, class Settings> class BodyAdapter : public Adapter<Self, Interface, Settings> {
public:
    bool setMoveDirection(const Vec3f& direction) final {
        if (!check(Self::info.name, "the move direction", direction, Unit::None)) {
            return false;
        }
        direction_ = direction;
        return true;
    }
    bool setVelocity(const Vec3f& velocity) final {
        if (!check(Self::info.name, "the velocity", velocity, Unit::Speed)) {
            return false;
        }
        mover_.setVelocity(widen(velocity));
        return true;
    }
    void setRunning(bool running) final { running_ = running; }
    void setCrouching(bool crouching) final { crouching_ = crouching; }
    void jump() final { mover_.jump(); }

    [[nodiscard]] bool isGrounded() const final { return mover_.isGrounded(); }
    [[nodiscard]] bool isCrouching() const final { return mover_.isCrouching(); }
    [[nodiscard]] Vec3f getVelocity() const final { return world_.isLost() ? Vec3f() : narrow(mover_.velocity()); }
    [[nodiscard]] Vec3f getGroundNormal() const final { return narrow(mover_.groundNormal()); }
    void onLand(std::function<void(const BodyContact&)> callback) final { onLand_.set(std::move(callback)); }
    void onHit(std::function<void(const BodyContact&)> callback) final { onHit_.set(std::move(callback)); }

protected:
    void getBody(CharacterSettings& settings) const {
        static_cast<BodySettings&>(settings) = body_;
        settings.world = World::of(world_);
        settings.layers = layers_;
    }

    /// Returns whether the world changed.
    bool applyBody(const CharacterSettings& settings) {
        body_ = settings;
        layers_ = settings.layers;
        mover_.wake();
        return world_.set(static_cast<CollisionQuery*>(settings.world));
    }

    [[nodiscard]] Surroundings surroundings() const {
        const World* world = World::of(world_);
        return {world ? &world->colliders() : nullptr, {layers_, this->owner()}};
    }

    /// Returns false if a callback has taken the animator off its node.
    bool advanceBody(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds, bool flying) {
        Self& self = static_cast<Self&>(*this);
        const int allUnits =
            static_cast<int>(std::min(milliseconds, static_cast<std::uint32_t>(limits::maxPlayerStep * 1000))) *
            Mover::unitsPerMs;
        // What carries it has moved for the whole gap, even if the body counts only part of that.
        const double worldSecondsPerUnit = allUnits > 0 ? milliseconds * 1e-3 / allUnits : 0;
        Surroundings around = surroundings();
        mover_.settle(body_, around, flying, self.heldAt());
        for (int unitsLeft = allUnits; unitsLeft > 0;) {
            const double ago = unitsLeft * worldSecondsPerUnit;
            if (mover_.unitsToTick() == 0) {
                const bool wasCrouching = mover_.isCrouching();
                const Mover::Events events = mover_.tick(self.intent(parent), body_, around, ago);
                self.afterTick(wasCrouching);
                if ((events.landing && onLand_) || (events.hit && onHit_)) {
                    self.show(node, parent);
                    if (!announce(node, events)) {
                        return false;
                    }
                    if (this->hasLost(world_, node)) {
                        break;
                    }
                    self.read(node, parent);
                    around = surroundings();
                    mover_.settle(body_, around, flying, self.heldAt());
                }
            }
            const int units = std::min(unitsLeft, mover_.unitsToTick());
            self.pass(units * Mover::secondsPerUnit,
                      mover_.ride(units, body_, around, ago, units * worldSecondsPerUnit), parent);
            unitsLeft -= units;
        }
        return true;
    }

    void exchangeBody(Archive& archive) {
        archive(direction_, running_, crouching_);
        mover_.exchange(archive);
    }

    Placement placement_;
    Reference world_;
    Mover mover_;
    BodySettings body_;
    std::uint32_t layers_ = allLayers;
    Vec3f direction_;
    bool running_ = false;
    bool crouching_ = false;

private:
    std::vector<AnimatorCore::NamedReference> references() final { return {{"World", &world_, true}}; }
    void prepare(ISceneNode& /*node*/, const Pulse& pulse) final { World::catchUp(world_, pulse); }

    bool announce(ISceneNode& node, const Mover::Events& events) {
        // Both first: the one's callback may remove the other's collider.
        const BodyContact landing = events.landing ? contactOf(*events.landing) : BodyContact();
        const BodyContact hit = events.hit ? contactOf(*events.hit) : BodyContact();
        if (events.hit) {
            onHit_(hit);
        }
        if (events.landing && this->isStillOn(node)) {
            onLand_(landing);
        }
        return this->isStillOn(node);
    }

    Callback<const BodyContact&> onLand_, onHit_;
};

} // namespace irranim::detail
