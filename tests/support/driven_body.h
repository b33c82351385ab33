#pragma once

#include "motion/body/body_driver.h"
#include "support/parts.h"

namespace irranim::detail::deviceless {

/// A body that goes where it is told, and keeps a record of what it meets.
class DrivenBody : public BodyDriver {
public:
    /// How far from a surface it may come to stand: a thousandth of the default radius.
    static constexpr double contactTolerance = 3e-4;

    DrivenBody(Parts& parts, const Vec3& feet) {
        surroundings = parts.seenBy(watch_);
        body.teleport(feet);
    }
    virtual ~DrivenBody() = default;

    /// Gives it a capsule, for the shared tick.
    void addCapsuleTo(Parts& parts) {
        capsule = &parts.addCapsule(body.feet(), settings.radius, settings.height);
        capsule->hasOwner = true;
        surroundings.filter.ignore = watch_.filter.ignore = capsule;
        surroundings.filter.inGroup = watch_.filter.inGroup = true;
        watch_.join(&parts.set.watches(true));
    }

    Intent intent() override { return {direction}; }
    void afterTick(bool /*wasCrouching*/) override {}
    bool announce(const Body::Events& events) override {
        if (events.hit) {
            hits.push_back(*events.hit);
        }
        if (events.landing) {
            landings.push_back(*events.landing);
        }
        return true;
    }
    void pass(double /*seconds*/, double /*groundTurn*/) override {}
    void finishShared() override { watch_.stirred = false; }
    void settle(double ago) override { body.settle(settings, surroundings, false, 0, ago); }
    [[nodiscard]] Vec3 origin() const override { return body.feet(); }
    [[nodiscard]] const BodySettings& bodySettings() const override { return settings; }

    BodySettings settings;
    Vec3 direction;
    std::vector<Collision> hits, landings;

private:
    Watch watch_;
};

} // namespace irranim::detail::deviceless
