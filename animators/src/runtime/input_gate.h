#pragma once

#include "engine/nodes.h"

namespace irranim::detail {

/// Whether a camera is the player's, and the moments after which it may have missed a key's or a button's release.
///
/// A game may draw a minimap or a mirror under another camera in each frame. Those passes have the frame's time, so
/// a camera stays the player's until a whole frame has gone by without it. If the timer ticks between passes, it
/// learns how many come between its own.
class InputGate {
public:
    /// Once in each pass. `camera` is only compared. Returns whether to let go of everything.
    bool notePass(ISceneManager& scene, const ISceneNode* camera, std::uint32_t timeMs, bool hasFocus);
    /// An event has come, so the camera is active. Returns whether to let go of what was held before.
    bool noteEvent(const irr::SEvent& event);

    /// Whether what is held counts in this pass.
    [[nodiscard]] bool isListening() const { return activeInFrame_ || (isPlayers_ && sharesFrames_); }
    [[nodiscard]] bool mayCapturePointer() const { return isListening() && windowIsOurs_; }

    /// Whether the scene's window has the keyboard. True if it has no window, or is not installed.
    static bool hasFocus(ISceneManager& scene);

private:
    /// While the timer is stopped all passes have one time, so this many without the camera count as a frame. It is
    /// more than two cube maps take.
    static constexpr int maxPassesAway = 16;

    const irr::gui::IGUIElement* guiFocus_ = nullptr; ///< Only compared.
    std::optional<std::uint32_t> frameMs_;
    int passesAway_ = 0;
    int passesSinceReturn_ = maxPassesAway;
    int usualPassesAway_ = 0;
    bool isPlayers_ = true;
    bool activeInFrame_ = false;
    bool otherInFrame_ = false;
    bool sharesFrames_ = false; ///< It has seen a frame with passes under this camera and under another.
    bool hadFocus_ = false;
    bool reportsFocus_ = false; ///< Some windows never do, and then a key or a click counts instead.
    bool windowIsOurs_ = false;
};

} // namespace irranim::detail
