#pragma once

#include "runtime/animator_core.h"

namespace irranim::detail {

/// The part of an animator that depends only on its settings' type. `Self` supplies:
///  - `static constexpr Kind info`
///  - `static Fields describe(Settings&)`
///  - `getSettings()`, and `void apply(const Settings&)` for settings that have been checked.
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

    bool setSettings(const Settings& settings) final {
        if (!isValid(settings)) {
            return false;
        }
        change(settings);
        return true;
    }

    void animateNode(ISceneNode* node, irr::u32 timeMs) final {
        const std::int32_t milliseconds = steadyFor(node, timeMs);
        if (milliseconds >= 0 && static_cast<Self*>(this)->coast(*node, WorldSpace(), timeMs, milliseconds * 1e-3)) {
            setTime(timeMs);
        } else {
            animate(node, timeMs);
        }
    }

    /// The short cut: a frame in which nothing happens but time passing. False, with nothing changed, if this is
    /// not one. An animator that has its own allows it with beginSteady(); its node then isPlain().
    template <class Space>
    static bool coast(ISceneNode& /*node*/, const Space& /*parent*/, std::uint32_t /*timeMs*/, double /*seconds*/) {
        return false;
    }

    /// A detached animator has no type, so it is neither found nor saved.
    [[nodiscard]] irr::scene::ESCENE_NODE_ANIMATOR_TYPE getType() const final {
        return isDetached() ? irr::scene::ESNAT_UNKNOWN : Interface::typeId;
    }
    [[nodiscard]] const char* getTypeName() const final { return Self::info.typeName; }
    [[nodiscard]] const Kind& kind() const final { return Self::info; }
    Animator& animator() final { return *this; }

    ISceneNodeAnimator* createClone(ISceneNode* node, ISceneManager* /*newManager*/) final {
        if (isDetached()) {
            return nullptr;
        }
        Self* clone = makeUnchecked(this->getSettings());
        finishClone(*clone, node);
        return clone;
    }

    void serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* /*options*/) const final {
        if (out && !isDetached()) {
            Settings settings = this->getSettings();
            unconst().write(*out, Self::describe(settings));
        }
    }

    void deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* /*options*/) final {
        if (!in) {
            return;
        }
        ISceneNode* node = locateOwner();
        AttributeReader reader(*in, subjectFor(node));
        reader.take("Type");
        const bool knownVersion = reader.takeVersion();
        Settings defaults(reader.takeScale());
        Settings settings = defaults;
        reader.takeFields([&] { return Self::describe(settings); }, Self::describe(defaults));
        change(settings);
        restore(reader, knownVersion, node, *Grabbed<Self>(makeUnchecked(settings)),
                [this, defaults, subject = reader.subject()]() mutable {
                    // Some ranges depend on references.
                    Settings resolved = this->getSettings();
                    if (repair([&] { return Self::describe(resolved); }, Self::describe(defaults), subject)) {
                        change(resolved);
                    }
                });
        reader.finish();
    }

    [[nodiscard]] std::vector<SettingInfo> listSettings() const final {
        Settings settings = this->getSettings();
        return unconst().list(Self::describe(settings));
    }

    bool setSetting(std::string_view name, std::string_view value, std::string* error) final {
        Settings settings = this->getSettings();
        if (!edit([&] { return Self::describe(settings); }, name, value, error)) {
            return false;
        }
        change(settings);
        return true;
    }

protected:
    /// Describing settings only points at them, so they need not be copied to be checked.
    static bool isValid(const Settings& settings) {
        return check(Self::info.name, Self::describe(const_cast<Settings&>(settings)));
    }

private:
    static Self* makeUnchecked(const Settings& settings) {
        auto* animator = new Self;
        animator->apply(settings);
        return animator;
    }
    bool coastUnder(ISceneNode& node, const ParentSpace& parent, std::uint32_t timeMs, double seconds) final {
        return static_cast<Self*>(this)->coast(node, parent, timeMs, seconds);
    }
    void change(const Settings& settings) {
        endSteady();
        static_cast<Self*>(this)->apply(settings);
    }
    /// The functions that both read and write state are not const, though these callers only read.
    [[nodiscard]] Adapter& unconst() const { return const_cast<Adapter&>(*this); }
    AnimatorCore& core() final { return *this; }
};

/// Scales the defaults of new settings.
template <class Self, class Settings> void scaleDefaults(Settings& settings, float unitsPerMetre) {
    if (unitsPerMetre != 1) {
        scale(Self::describe(settings), unitsPerMetre);
    }
}

} // namespace irranim::detail
