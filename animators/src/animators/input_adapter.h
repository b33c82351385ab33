#pragma once

#include "runtime/input_state.h"

namespace irranim::detail {

/// What the animators that read input do alike, on top of an Adapter. `Self` supplies:
///  - `bool handle(const irr::SEvent&)`, which is true if the event must go no further
///  - `void letGo()`, which forgets whatever is held down
template <class Self, class Base> class InputAdapter : public Base {
public:
    void setInputEnabled(bool enabled) final {
        gate_.enabled = enabled;
        if (!enabled) {
            static_cast<Self*>(this)->letGo();
        }
    }
    [[nodiscard]] bool isInputEnabled() const final { return gate_.enabled; }

    [[nodiscard]] bool isEventReceiverEnabled() const final { return true; }
    bool OnEvent(const irr::SEvent& event) final {
        return gate_.enabled && !this->isDetached() && static_cast<Self*>(this)->handle(event);
    }

protected:
    /// Once a frame: lets go if it may have missed a release. Returns whether it may capture the pointer.
    bool watchFocus(ICameraSceneNode& camera) {
        const InputGate::Status status = gate_.update(camera);
        if (status.interrupted) {
            static_cast<Self*>(this)->letGo();
        }
        return status.ownsPointer;
    }

    InputGate gate_;
};

} // namespace irranim::detail
