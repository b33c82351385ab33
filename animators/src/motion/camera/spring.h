#pragma once

#include <cmath>

namespace irranim::detail {

/// A critically damped follower, solved exactly for a goal that moves in a straight line.
template <class T> struct Spring {
    T position{};
    T velocity{};

    /// A goal at steady speed v ends up trailed by v * lag.
    void follow(const T& goalBefore, const T& goalAfter, double seconds, double lag) {
        if (lag <= 0) {
            *this = {goalAfter, T{}};
        } else if (seconds > 0) {
            const double frequency = 2 / lag;
            const T goalVelocity = (goalAfter - goalBefore) / seconds;
            const T error = position - goalBefore + goalVelocity * lag;
            const T growth = velocity - goalVelocity + error * frequency;
            const double decay = std::exp(-frequency * seconds);
            const T errorAfter = (error + growth * seconds) * decay;
            position = goalAfter - goalVelocity * lag + errorAfter;
            velocity = goalVelocity + growth * decay - errorAfter * frequency;
        }
    }
};

} // namespace irranim::detail
