#pragma once

#include "motion/body/body.h"
#include "motion/track.h"

namespace irranim::detail {

/// A body, with whoever steers it and hears of what it meets.
class BodyDriver {
public:
    /// For the tick that starts now.
    virtual Intent intent() = 0;
    virtual void afterTick(bool wasCrouching) = 0;
    /// Returns whether it has called the user, who may change anything, `surroundings` and `stopped` included.
    virtual bool announce(const Body::Events& events) = 0;
    /// On the shared tick: takes in what another's callback has done to it.
    virtual void noticeCallbacks() {}
    /// As time goes by. `groundTurn` is in degrees.
    virtual void pass(double seconds, double groundTurn) = 0;
    /// At the end of a frame on the shared tick.
    virtual void finishShared() = 0;
    /// Body::settle, with what only the driver knows.
    virtual void settle(double ago) = 0;
    /// The point that `capsule` follows.
    [[nodiscard]] virtual Vec3 origin() const = 0;
    [[nodiscard]] virtual const BodySettings& bodySettings() const = 0;

    Body body;
    Surroundings surroundings;
    ColliderPart* capsule = nullptr; ///< By which others meet it, while it is on the shared tick.
    Track* track = nullptr;          ///< Of its feet, in a frame in which triggers need that.
    bool sharesTick = false;         ///< It did in its latest frame.
    bool stopped = false;            ///< It sits out the rest of the frame.

protected:
    ~BodyDriver() = default;
};

} // namespace irranim::detail
