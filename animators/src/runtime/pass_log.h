#pragma once

#include "engine/link.h"
#include "runtime/clock.h"

#include <vector>

namespace irranim::detail {

/// One who must hear of every pass over a scene, also while its own node is hidden.
class PassObserver {
public:
    /// Before any node is animated.
    virtual void onPass(ISceneManager& scene, std::uint32_t timeMs) = 0;

protected:
    ~PassObserver() = default;
};

/// The times of a scene's latest passes. All of our animators may be hidden, so it hears of them from an anchor on
/// the root.
class PassLog final : private PassListener {
public:
    PassLog() = default;
    PassLog(const PassLog&) = delete;
    PassLog& operator=(const PassLog&) = delete;
    ~PassLog();

    /// During a pass: starts to follow the scene, unless it does already.
    void follow(ISceneManager& scene, std::uint32_t timeMs);
    void add(PassObserver& observer) { observers_.push_back(&observer); }
    void remove(const PassObserver& observer);

    /// Milliseconds from the pass before to the one at this time. Nothing if the root had no part in it.
    [[nodiscard]] std::optional<std::uint32_t> stepTo(std::uint32_t timeMs) const {
        return timeMs == latest_.timeMs() ? step_ : std::nullopt;
    }

private:
    void onPassed(ISceneNode& root) override;
    void onGone() override {}

    LinkHandle root_;
    Clock latest_;
    std::optional<std::uint32_t> step_;
    std::vector<PassObserver*> observers_;
};

} // namespace irranim::detail
