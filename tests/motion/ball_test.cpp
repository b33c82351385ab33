#include "motion/ball/ball.h"
#include "support/parts.h"

#include <irranim/limits.h>

namespace irranim::detail::deviceless {
namespace {

/// The parameter is the seconds of a step.
class BallSteps : public ::testing::TestWithParam<double>, public Parts {
protected:
    struct Bounce {
        double time, speed;
    };

    BallSteps() {
        settings.radius = 0.25F;
        settings.restitution = 0.75F;
        settings.gravity = {0, -10, 0};
    }

    /// One step, in which `moveParts` may move the world to the step's end.
    void step(const std::function<void()>& moveParts = {}) {
        now = ++steps_ * GetParam();
        set.beginFrame(GetParam());
        if (moveParts) {
            moveParts();
        }
        Ball::Step step{settings, seenBy(watch_), GetParam(), limits::maxEventsPerFrame};
        while (const auto collision = ball.advance(step)) {
            bounces.push_back({ball.time(), collision->speed});
        }
        watch_.stirred = false;
    }
    void stepTo(double seconds, const std::function<void()>& moveParts = {}) {
        while (now < seconds) {
            step(moveParts);
        }
    }

    BallSettings settings;
    Ball ball;
    double now = 0;
    std::vector<Bounce> bounces;

private:
    Watch watch_;
    int steps_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Seconds, BallSteps, ::testing::Values(0.001, 1.0 / 60, 0.23, 1.7));

TEST_P(BallSteps, FliesAlongAParabola) {
    ball.setPosition({1, 2, 3});
    ball.setVelocity({4, 5, -6});
    while (now < 3) {
        step();
        ASSERT_TRUE(closeTo(ball.position(), {1 + 4 * now, 2 + 5 * now - 5 * now * now, 3 - 6 * now}, 1e-9));
        ASSERT_TRUE(closeTo(ball.velocity(), {4, 5 - 10 * now, -6}, 1e-9));
    }
}

// From 5 units it lands after a second at 10 units/s. Each bounce keeps 3/4 of the speed, and so 9/16 of the height.
TEST_P(BallSteps, BouncesInAGeometricSeries) {
    const auto heightAt = [](double time) {
        double speed = 10;
        for (time += 1; time > speed / 5; speed *= 0.75) {
            time -= speed / 5;
        }
        return 0.25 + (speed - 5 * time) * time;
    };
    addFloor();
    ball.setPosition(upward(5.25));
    while (now < 5) {
        step();
        ASSERT_TRUE(closeTo(ball.position(), upward(heightAt(now)), 1e-6)) << now;
    }
    stepTo(7.01); // The sum of the series is 7 seconds.
    EXPECT_TRUE(ball.isResting());
    EXPECT_TRUE(closeTo(ball.position(), upward(0.25), 1e-6));
    ASSERT_GE(bounces.size(), 10U);
    for (int i = 0; i < 10; ++i) {
        EXPECT_NEAR(bounces[i].time, 7 - 6 * std::pow(0.75, i), 1e-6);
        EXPECT_NEAR(bounces[i].speed, 10 * std::pow(0.75, i), 1e-6);
    }
}

TEST_P(BallSteps, KeepsItsHeightIfItLosesNothing) {
    settings.restitution = 1;
    addBox({5, 1, 5}, shiftBy(upward(-1)));
    ball.setPosition(upward(5.25));
    stepTo(40);
    EXPECT_GE(bounces.size(), 20U);
    EXPECT_NEAR(ball.position().Y + square(ball.velocity().Y) / 20, 5.25, 1e-6);
}

TEST_P(BallSteps, SlidesUntilItRollsAtFiveSevenths) {
    settings.rollingResistance = 0;
    addFloor();
    ball.setPosition(upward(0.25));
    ball.setVelocity({7, 0, 0});
    stepTo(1);
    // Friction of 0.5 takes the 2 units/s in 0.4 seconds, at a mean speed of 6.
    EXPECT_TRUE(closeTo(ball.position(), {6 * 0.4 + 5 * (now - 0.4), 0.25, 0}, 1e-6));
    EXPECT_TRUE(closeTo(ball.velocity(), {5, 0, 0}, 1e-6));
    EXPECT_TRUE(closeTo(ball.angularVelocity(), {0, 0, -5 / 0.25}, 1e-6));
}

TEST_P(BallSteps, LeavesABatAtItsSpeedPlusTheRebound) {
    settings.gravity = {};
    ColliderPart& bat = addBox({0.25F, 2, 2}, shiftBy({-3.5, 0, 0}));
    ball.setPosition({});
    stepTo(2, [&] { set.move(bat, shiftBy({-3.5 + 4 * now, 0, 0})); });
    ASSERT_EQ(bounces.size(), 1U);
    EXPECT_NEAR(bounces[0].time, 0.75, 1e-6);
    EXPECT_TRUE(closeTo(ball.position(), {4 * 1.75 * (now - 0.75), 0, 0}, 1e-6));
}

} // namespace
} // namespace irranim::detail::deviceless
