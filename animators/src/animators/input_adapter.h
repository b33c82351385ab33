#pragma once

#include "runtime/frame.h"
#include "runtime/input_gate.h"
#include "runtime/input_state.h"

namespace irranim::detail {

/// What the animators that read input do alike, on top of an Adapter. `Self` supplies:
///  - `bool handle(const irr::SEvent&)`, which is true if the event must go no further
///  - `void letGo()`, which forgets whatever is held down
///  - `void gateUpdated()`, called before each pass, also while its camera is hidden
template <class Self, class Base> class InputAdapter : public Base, private PassObserver {
public:
    ~InputAdapter() override { observe(nullptr); }

    void setInputEnabled(bool enabled) final {
        inputEnabled_ = enabled;
        if (!enabled) {
            self().letGo();
        }
    }
    [[nodiscard]] bool isInputEnabled() const final { return inputEnabled_; }

    [[nodiscard]] bool isEventReceiverEnabled() const final { return true; }
    bool OnEvent(const irr::SEvent& event) final {
        if (event.EventType == irr::EET_LOG_TEXT_EVENT) { // These come at any time, also under a minimap's camera.
            return false;
        }
        if (gate_.noteEvent(event)) {
            self().letGo();
        }
        return takesInput() && self().handle(event);
    }

protected:
    /// In each step. The root's pass comes first, unless this is the first step or the pass leaves the root out.
    void watchInput(ISceneNode& camera) {
        observe(&this->frame());
        if (!std::exchange(passSeen_, false)) {
            updateGate(*camera.getSceneManager(), this->frame().timeMs());
        }
    }
    /// Whether what is held counts now.
    [[nodiscard]] bool isListening() const { return takesInput() && gate_.isListening(); }
    [[nodiscard]] bool ownsPointer() const { return takesInput() && gate_.mayCapturePointer(); }

    void pauseChanged() override {
        Base::pauseChanged();
        self().letGo();
    }

    bool inputEnabled_ = true;

private:
    Self& self() { return static_cast<Self&>(*this); }
    [[nodiscard]] bool takesInput() const { return inputEnabled_ && !this->isPaused() && !this->isDetached(); }

    void observe(Frame* frame) {
        if (frame != observed_.get()) {
            if (observed_) {
                observed_->passes.remove(*this);
            }
            observed_ = detail::grab(frame);
            if (frame) {
                frame->passes.add(*this);
            }
        }
    }

    void onPass(ISceneManager& scene, std::uint32_t timeMs) final {
        passSeen_ = true;
        updateGate(scene, timeMs);
    }

    void updateGate(ISceneManager& scene, std::uint32_t timeMs) {
        if (gate_.notePass(scene, this->owner(), timeMs, InputGate::hasFocus(scene))) {
            self().letGo();
        }
        self().gateUpdated();
    }

    InputGate gate_;
    Grabbed<Frame> observed_;
    bool passSeen_ = false;
};

} // namespace irranim::detail
