#pragma once

#include <algorithm>
#include <cstdint>

namespace irranim::detail {

/// Turns the engine's times, which wrap and may go back, into the milliseconds that have passed.
class Clock {
public:
    /// Since the last call: 0 for the first, and for an earlier time, which becomes the new base.
    std::uint32_t advanceTo(std::uint32_t timeMs) {
        const std::uint32_t milliseconds = behind(timeMs);
        timeMs_ = timeMs;
        running_ = true;
        return milliseconds;
    }
    [[nodiscard]] std::uint32_t behind(std::uint32_t timeMs) const {
        return running_ ? static_cast<std::uint32_t>(std::max(static_cast<std::int32_t>(timeMs - timeMs_), 0)) : 0;
    }
    [[nodiscard]] bool isRunning() const { return running_; }
    [[nodiscard]] std::uint32_t timeMs() const { return timeMs_; }

private:
    std::uint32_t timeMs_ = 0;
    bool running_ = false;
};

} // namespace irranim::detail
