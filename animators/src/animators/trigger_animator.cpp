#include "animators/adapter.h"
#include "engine/callback.h"
#include "engine/debug_lines.h"
#include "files/load_context.h"
#include "files/type_names.h"
#include "world/world.h"

#include <irranim/trigger_animator.h>

#include <list>

namespace irranim::detail {
namespace {

class TriggerAdapter final : public Adapter<TriggerAdapter, TriggerAnimator, TriggerSettings>, private Trigger {
public:
    static constexpr Kind info{"TriggerAnimator", names::trigger, Role::Trigger, Stage::Rest, Follows::Nothing};

    static Fields describe(TriggerSettings& s) {
        return {{"World", &s.world},
                {"Layers", &s.layers},
                {"Size", &s.size, Unit::Length, fromZero},
                {"Radius", &s.radius, Unit::Length, fromZero}};
    }

    void settingsChanged(const TriggerSettings& /*before*/, const ReferenceChanges& /*changes*/) {
        setShape(widen(settings_.size), settings_.radius, settings_.layers);
        enterWorld();
    }

    void onEnter(std::function<void(const Crossing&)> callback) override { onEnter_.set(std::move(callback)); }
    void onExit(std::function<void(const Crossing&)> callback) override { onExit_.set(std::move(callback)); }
    void snap() override { snapPose(); }

    [[nodiscard]] std::vector<ISceneNode*> getInside() const override {
        std::vector<ISceneNode*> nodes;
        forEachInside([&](const Link& link) {
            if (link.node && isInScene(*link.node)) {
                nodes.push_back(link.node);
            }
        });
        return nodes;
    }

    template <class Space> void step(ISceneNode& node, const Space& parent, std::uint32_t milliseconds) {
        if (isQuiet(parent) && isInWorld()) {
            ageMs_ += milliseconds;
            takePart(node, std::is_same_v<Space, WorldSpace>);
        } else {
            stepFully(node, parent, milliseconds);
        }
    }

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        DebugLines(sink, inside_.empty() ? DebugLines::trigger : DebugLines::aim)
            .roundedBox(poseOf(node), widen(settings_.size) * 0.5, settings_.radius);
    }

private:
    template <class Visit> void forEachInside(const Visit& visit) const {
        for (const Reference& each : restoredInside_) {
            visit(*each.link());
        }
        for (const LinkHandle& each : inside_) {
            visit(*each);
        }
    }

    void enterWorld() {
        World* world = World::of(world_);
        join(world ? &world->stages().triggers : nullptr);
    }

    void stepFully(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        enterWorld();
        for (; !restoredInside_.empty(); restoredInside_.pop_front()) {
            addInside(restoredInside_.front().link());
        }
        if (paused_) {
            return;
        }
        ageMs_ += milliseconds;
        if (!hasLostWorld(node) && isInWorld()) {
            takePart(node);
            beginQuiet(node, parent);
        }
        while (!isInWorld() && !inside_.empty() && isStillOn(node)) {
            const LinkHandle left = std::move(inside_.front());
            inside_.erase(inside_.begin());
            announce(false, left->node, 0);
        }
    }

    [[nodiscard]] bool isListening() const override { return !isDetached() && !paused_; }
    void announce(bool enters, ISceneNode* node, double ago) override {
        (enters ? onEnter_ : onExit_)({std::max(static_cast<double>(ageMs_) * 1e-3 - ago, 0.0), node});
    }

    void exchange(Progress& progress) override {
        double time = static_cast<double>(ageMs_) / 1000;
        progress("Time", time);
        progress.require(time >= 0 && time < 1e12);
        keys_.clear();
        forEachInside([&](const Link& link) { keys_.push_back(link.node && isInScene(*link.node) ? link.key : 0); });
        progress("Inside", keys_);
        progress.require(std::all_of(keys_.begin(), keys_.end(), [](double key) {
            return key >= 0 && key <= std::numeric_limits<std::uint32_t>::max() && key == std::floor(key);
        }));
        if (progress.isReading() && progress.isValid()) {
            ageMs_ = static_cast<std::uint64_t>(std::llround(time * 1000));
            inside_.clear();
            restoredInside_.clear();
        }
    }

    /// One that is gone is still owed its exit.
    void resolveProgress(LoadContext& load) override {
        for (const double key : std::exchange(keys_, {})) {
            ISceneNode* node = key > 0 ? load.resolve('@' + numberText(static_cast<std::uint32_t>(key)),
                                                      std::string(info.name) + ": Inside")
                                       : nullptr;
            Reference& reference = restoredInside_.emplace_back();
            node ? void(reference.set(node)) : reference.lose();
        }
    }

    void copyProgressReferences(AnimatorCore& clone, const ISceneNode& cloneNode) const override {
        forEachInside([&](const Link& link) {
            Reference original;
            link.node ? void(original.set(link.node)) : original.lose();
            static_cast<TriggerAdapter&>(clone).restoredInside_.emplace_back().copyForClone(original, owner(),
                                                                                            cloneNode);
        });
    }

    void finishRestore() override { enterWorld(); }

    Callback<const Crossing&> onEnter_, onExit_;
    std::vector<double> keys_;            ///< Of those inside, as a file names them.
    std::list<Reference> restoredInside_; ///< From a load or a clone, until its first frame.
};

} // namespace
} // namespace irranim::detail

namespace irranim {

TriggerSettings::TriggerSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::TriggerAdapter>(*this, unitsPerMetre);
}

TriggerAnimator* TriggerAnimator::create(const TriggerSettings& settings) {
    return detail::TriggerAdapter::make(settings);
}

TriggerAnimator* attach(irr::scene::ISceneNode* node, const TriggerSettings& settings) {
    return detail::TriggerAdapter::attachTo(node, settings);
}

} // namespace irranim
