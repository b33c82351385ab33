#pragma once

#include "animators/adapter.h"
#include "engine/debug_lines.h"
#include "motion/body/body.h"
#include "world/world.h"

#include <irranim/character_animator.h>

namespace irranim::detail {

/// The fields of the body, its world and its layers.
Fields bodyFields(CharacterSettings& settings);
BodyContact contactOf(const Collision& collision);
void drawBody(const DebugLineSink& sink, const Body& body, const BodySettings& settings);

/// What the character and the FPS camera have in common. `Self` also supplies:
///  - `Intent intent(const ParentSpace&)` for the tick that starts now, and `void afterTick(bool wasCrouching)`
///  - `void pass(double seconds, double groundTurn, const ParentSpace&)` as time goes by
///  - `double heldAt()`, as Body::settle takes it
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
        body_.setVelocity(widen(velocity));
        return true;
    }
    void setRunning(bool running) final { running_ = running; }
    void setCrouching(bool crouching) final { crouching_ = crouching; }
    void jump() final { body_.jump(); }

    [[nodiscard]] bool isGrounded() const final { return body_.isGrounded(); }
    [[nodiscard]] bool isCrouching() const final { return body_.isCrouching(); }
    [[nodiscard]] Vec3f getVelocity() const final { return world_.isLost() ? Vec3f() : narrow(body_.velocity()); }
    [[nodiscard]] Vec3f getGroundNormal() const final { return narrow(body_.groundNormal()); }
    void onLand(std::function<void(const BodyContact&)> callback) final { onLand_.set(std::move(callback)); }
    void onHit(std::function<void(const BodyContact&)> callback) final { onHit_.set(std::move(callback)); }

protected:
    void getBody(CharacterSettings& settings) const {
        static_cast<BodySettings&>(settings) = limits_;
        settings.world = World::of(world_);
        settings.layers = layers_;
    }

    /// Returns whether the world changed.
    bool applyBody(const CharacterSettings& settings) {
        limits_ = settings;
        layers_ = settings.layers;
        body_.wake();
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
            Body::unitsPerMs;
        // What carries it has moved for the whole gap, even if the body counts only part of that.
        const double worldSecondsPerUnit = allUnits > 0 ? milliseconds * 1e-3 / allUnits : 0;
        Surroundings around = surroundings();
        body_.settle(limits_, around, flying, self.heldAt());
        for (int unitsLeft = allUnits; unitsLeft > 0;) {
            const double ago = unitsLeft * worldSecondsPerUnit;
            if (body_.unitsToTick() == 0) {
                const bool wasCrouching = body_.isCrouching();
                const Body::Events events = body_.tick(self.intent(parent), limits_, around, ago);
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
                    body_.settle(limits_, around, flying, self.heldAt());
                }
            }
            const int units = std::min(unitsLeft, body_.unitsToTick());
            self.pass(units * Body::secondsPerUnit,
                      body_.ride(units, limits_, around, ago, units * worldSecondsPerUnit), parent);
            unitsLeft -= units;
        }
        return true;
    }

    void exchangeBody(Archive& archive) {
        archive(direction_, running_, crouching_);
        body_.exchange(archive);
    }

    Placement placement_;
    Reference world_;
    Body body_;
    BodySettings limits_;
    std::uint32_t layers_ = allLayers;
    Vec3f direction_;
    bool running_ = false;
    bool crouching_ = false;

private:
    std::vector<AnimatorCore::NamedReference> references() final { return {{"World", &world_, true}}; }
    void prepare(ISceneNode& /*node*/, const Pulse& pulse) final { World::catchUp(world_, pulse); }

    bool announce(ISceneNode& node, const Body::Events& events) {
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
