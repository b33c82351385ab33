#pragma once

#include "runtime/animator_core.h"

namespace irranim::detail {

/// The part of an animator that depends only on its settings' type. `Self` supplies:
///  - `static constexpr Kind info`
///  - `static Fields describe(Settings&)`
///  - `void settingsChanged(const Settings& before, const ReferenceChanges&)`; at first, `before` is the defaults
///  - `void step(ISceneNode&, const Space& parent, std::uint32_t milliseconds)`, for a ParentSpace and the WorldSpace
template <class Self, class Interface, class Settings> class Adapter : public Interface, public AnimatorCore {
public:
    static Self* make(const Settings& settings) { return isValid(settings) ? makeUnchecked(settings) : nullptr; }

    static Self* attachTo(ISceneNode* node, const Settings& settings) {
        Self* animator = canAttach(Self::info, node) ? make(settings) : nullptr;
        if (animator) {
            node->addAnimator(animator);
            animator->adopt(*node);
            animator->drop();
        }
        return animator;
    }

    [[nodiscard]] Settings getSettings() const final {
        Settings settings = settings_;
        fillReferences(Self::describe(settings));
        return settings;
    }

    bool setSettings(const Settings& settings) final {
        if (!isValid(settings)) {
            return false;
        }
        change(settings);
        return true;
    }

    void animateNode(ISceneNode* node, irr::u32 timeMs) final {
        if (!takeSlotAtOnce(node, timeMs)) {
            awaitSlot(node, timeMs);
        } else if (isInWorldSpace(*node)) {
            self().step(*node, WorldSpace(), clock().advanceTo(timeMs));
        } else {
            stepUnderParent(*node, frame(), clock().advanceTo(timeMs));
        }
    }

    /// A detached animator has no type, so it is neither found nor saved.
    [[nodiscard]] irr::scene::ESCENE_NODE_ANIMATOR_TYPE getType() const final {
        return isDetached() ? irr::scene::ESNAT_UNKNOWN : Interface::typeId;
    }
    [[nodiscard]] const char* getTypeName() const final { return Self::info.typeName; }
    Animator& animator() final { return *this; }

    ISceneNodeAnimator* createClone(ISceneNode* node, ISceneManager* /*newManager*/) final {
        if (isDetached()) {
            return nullptr;
        }
        Self* clone = makeUnchecked(getSettings());
        finishClone(*clone, node);
        return clone;
    }

    void serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* /*options*/) const final {
        if (out && !isDetached()) {
            // The functions that both read and write state are not const, though this only reads.
            auto& writable = const_cast<Adapter&>(*this);
            writable.write(*out, Self::describe(writable.settings_));
        }
    }

    void deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* /*options*/) final {
        if (!in) {
            return;
        }
        ISceneNode* node = locateOwner();
        AttributeReader reader(*in, subjectFor(node));
        reader.take("Type");
        const int version = reader.takeVersion();
        Settings defaults(reader.takeScale());
        Settings settings = defaults;
        reader.takeFields([&] { return Self::describe(settings); }, Self::describe(defaults));
        change(settings);
        restore(reader, version, Self::describe(settings), node, *Grabbed<Self>(makeUnchecked(settings)),
                [this, defaults, subject = reader.subject()]() mutable {
                    // Some ranges depend on references.
                    Settings resolved = getSettings();
                    if (repair([&] { return Self::describe(resolved); }, Self::describe(defaults), subject)) {
                        changeValues(std::move(resolved));
                    }
                });
        reader.finish();
    }

    [[nodiscard]] std::vector<SettingInfo> listSettings() const final {
        Settings settings = getSettings();
        return list(Self::describe(settings));
    }

    bool setSetting(std::string_view name, std::string_view value, std::string* error) final {
        Settings settings = getSettings();
        if (!edit([&] { return Self::describe(settings); }, name, value, error)) {
            return false;
        }
        changeValues(std::move(settings));
        return true;
    }

    void pause() final { setPaused(true); }
    void resume() final { setPaused(false); }
    [[nodiscard]] bool isPaused() const final { return paused_; }

protected:
    Adapter() : AnimatorCore(Self::info) {}

    /// Describing settings only points at them, so they need not be copied to be checked.
    static bool isValid(const Settings& settings) {
        return check(Self::info.name, Self::describe(const_cast<Settings&>(settings)));
    }

    /// Its references mean nothing here: world_ and target_ hold them.
    Settings settings_;

private:
    static Self* makeUnchecked(const Settings& settings) {
        auto* animator = new Self;
        animator->change(settings);
        return animator;
    }
    Self& self() { return static_cast<Self&>(*this); }
    void stepIn(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) final {
        self().step(node, parent, milliseconds);
    }
    void change(Settings settings) {
        const ReferenceChanges changes = takeReferences(Self::describe(settings));
        store(std::move(settings), changes);
    }
    /// Leaves the references as they are, even one that is lost and so reads as null.
    void changeValues(Settings settings) { store(std::move(settings), {false, false, world_.isSet()}); }
    void store(Settings settings, const ReferenceChanges& changes) {
        endQuiet();
        self().settingsChanged(std::exchange(settings_, std::move(settings)), changes);
    }
    AnimatorCore& core() final { return *this; }
};

/// Scales the defaults of new settings.
template <class Self, class Settings> void scaleDefaults(Settings& settings, float unitsPerMetre) {
    if (unitsPerMetre != 1) {
        scale(Self::describe(settings), unitsPerMetre);
    }
}

} // namespace irranim::detail
