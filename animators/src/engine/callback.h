#pragma once

#include "engine/grabbed.h"

#include <cstdint>
#include <functional>

namespace irranim::detail {

/// While this stays the same, the user's code has had no chance to change the scene.
inline std::uint32_t callbackCount = 0;

/// Calls a user's callback, which may replace itself or destroy its holder. Copying it allocates nothing.
template <class... Args> class Callback {
public:
    void set(std::function<void(Args...)> function) { held_.reset(function ? new Held(std::move(function)) : nullptr); }
    explicit operator bool() const { return held_ != nullptr; }
    void operator()(Args... args) const {
        if (const auto held = grab(held_.get())) {
            ++callbackCount;
            held->function(args...);
        }
    }

private:
    struct Held : irr::IReferenceCounted {
        explicit Held(std::function<void(Args...)> callback) : function(std::move(callback)) {}
        std::function<void(Args...)> function;
    };
    Grabbed<Held> held_;
};

} // namespace irranim::detail
