#include "motion/ball/prediction.h"

#include <irranim/limits.h>

namespace irranim::detail {
namespace {

constexpr double samplesPerSecond = 30;

/// Within so many seconds of the ball's arc: when it first hits one of the others, and which.
std::pair<double, const BallDriver*> firstBallHit(const Ball& ball, double radius,
                                                  const std::vector<const BallDriver*>& others, double seconds) {
    std::pair<double, const BallDriver*> first{seconds, nullptr};
    for (const BallDriver* other : others) {
        const Trajectory relative{ball.position() - other->ball.position(), ball.velocity(), ball.path().acceleration};
        const double radii = radius + other->settings.radius;
        if (const auto time = timeOfImpact(relative, radii, slackFor(radii, ball.position()), 2 * seconds);
            time && *time <= first.first) {
            first = {*time, other};
        }
    }
    return first;
}

} // namespace

void predictPath(Ball ball, const BallSettings& settings, Surroundings surroundings,
                 const std::vector<const BallDriver*>& others, double seconds, Forecast& forecast) {
    surroundings.frozen = true;
    Ball::Step step{settings, surroundings, 0, limits::maxEventsPerFrame};
    const auto plan = [&] {
        while (const auto collision = ball.isStuck() ? std::nullopt : ball.plan(step)) {
            forecast.hit(*collision, ball.time(), nullptr);
            forecast.pass(ball.position());
        }
    };
    plan();
    forecast.pass(ball.position());
    const int samples = static_cast<int>(std::ceil(seconds * samplesPerSecond));
    for (int sample = 0; sample < samples && !ball.isResting(); ++sample) {
        for (double left = seconds / samples; left > 0 && !ball.isResting();) {
            const double ofArc = ball.duration() - ball.elapsed();
            const auto [time, other] = firstBallHit(ball, settings.radius, others, std::min(left, ofArc));
            ball.setElapsed(ball.elapsed() + time);
            left -= time;
            if (other) {
                const Vec3 normal = unit(ball.position() - other->ball.position());
                forecast.hit(
                    {ball.position() - normal * double{settings.radius}, normal, -dot(normal, ball.velocity())},
                    ball.time(), other);
                forecast.pass(ball.position());
                return;
            }
            if (time >= ofArc) {
                ball.endArc(step);
                plan();
            }
        }
        forecast.pass(ball.position());
        if (ball.releasePassing(settings, surroundings)) {
            ball.replan();
            plan();
        }
    }
}

} // namespace irranim::detail
