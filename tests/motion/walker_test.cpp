#include "motion/walker/walker.h"
#include "support/parts.h"

#include <irranim/limits.h>

namespace irranim::detail::deviceless {
namespace {

/// From the origin around a triangle with sides of 3, 4 and 5. The parameter is the seconds of a step.
class WalkerSteps : public ::testing::TestWithParam<double> {
protected:
    /// Where it is due at a time. It goes straight and steadily from each to the next.
    struct Stop {
        double time;
        Vec3 place;
    };

    WalkerSteps() {
        gait.speed = 2;
        walker.moveTo({});
    }

    void step() {
        now = ++steps_ * GetParam();
        if (walker.coast(GetParam())) {
            return;
        }
        Walker::Step step{gait, nullptr, std::nullopt, GetParam(), GetParam(), limits::maxEventsPerFrame};
        for (auto event = walker.advance(step); event != Walker::Event::None; event = walker.advance(step)) {
            (event == Walker::Event::Finish ? finishes : arrivals).push_back(now - step.secondsLeft);
        }
    }
    /// The stops from `repeatsFrom` seconds on come round again; without that it stays at the last.
    void expectToKeepTo(const std::vector<Stop>& stops, std::optional<double> repeatsFrom = {}) {
        const double end = stops.back().time;
        while (now < 3 * end) {
            step();
            const double time = repeatsFrom && now > end
                                    ? *repeatsFrom + std::fmod(now - *repeatsFrom, end - *repeatsFrom)
                                    : std::min(now, end);
            const auto to =
                std::find_if(stops.begin() + 1, stops.end(), [&](const Stop& stop) { return stop.time >= time; });
            const auto from = to - 1;
            const Vec3 expected = mix(from->place, to->place, (time - from->time) / (to->time - from->time));
            ASSERT_TRUE(closeTo(walker.position(), expected, 1e-8)) << now;
        }
    }

    const Vec3 a{3, 0, 0};
    const Vec3 b{3, 0, 4};
    std::vector<Waypoint> waypoints{{3, 0, 0}, {3, 0, 4}, {0, 0, 0}};
    GaitSettings gait;
    Walker walker{waypoints};
    double now = 0;
    std::vector<double> arrivals, finishes;

private:
    int steps_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Seconds, WalkerSteps, ::testing::Values(0.001, 1.0 / 60, 0.5, 4.3));

TEST_P(WalkerSteps, KeepsToWaitsAndToEachLegsSpeed) {
    waypoints[0].wait = 0.75F;
    waypoints[1].speed = 8;
    expectToKeepTo({{0, {}}, {1.5, a}, {2.25, a}, {2.75, b}, {5.25, {}}});
    ASSERT_EQ(arrivals.size(), 3U);
    EXPECT_NEAR(arrivals[0], 1.5, 1e-8);
    EXPECT_NEAR(arrivals[1], 2.75, 1e-8);
    EXPECT_NEAR(arrivals[2], 5.25, 1e-8);
    ASSERT_EQ(finishes.size(), 1U);
    EXPECT_NEAR(finishes[0], 5.25, 1e-8);
}

TEST_P(WalkerSteps, Loops) {
    gait.repeat = Repeat::Loop;
    expectToKeepTo({{0, {}}, {1.5, a}, {3.5, b}, {6, {}}}, 0);
    EXPECT_TRUE(finishes.empty());
}

TEST_P(WalkerSteps, GoesBackAndForthOverItsWaypoints) {
    gait.repeat = Repeat::PingPong;
    expectToKeepTo({{0, {}}, {1.5, a}, {3.5, b}, {6, {}}, {8.5, b}, {10.5, a}}, 1.5);
}

TEST_P(WalkerSteps, StandsForAsLongAsEachTurnTakes) {
    gait.stopToTurn = true;
    gait.turnRate = 90;
    waypoints.pop_back();
    // From facing +Z, a quarter turn to +X and one back.
    expectToKeepTo({{0, {}}, {1, {}}, {2.5, a}, {3.5, a}, {5.5, b}});
}

TEST_P(WalkerSteps, KnowsTheDistanceLeft) {
    while (now < 7) {
        step();
        ASSERT_NEAR(walker.distanceLeft({gait, false, {}}), std::max(12 - 2 * now, 0.0), 1e-8) << now;
    }
}

} // namespace
} // namespace irranim::detail::deviceless
