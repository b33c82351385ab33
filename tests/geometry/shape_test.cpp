#include "geometry/sweep.h"
#include "support/reference.h"
#include "support/stage.h"

namespace irranim::test {
namespace {

detail::Shape shapeOf(const reference::Triangle& t) {
    return detail::Shape::triangle(detail::widen(t.pointA), detail::widen(t.pointB), detail::widen(t.pointC));
}

} // namespace

TEST(Shape, AnUprightSegmentIsAsFarAsItsNearestPoint) {
    Dice dice(3);
    for (int trial = 0; trial < 3000; ++trial) {
        const reference::Triangle triangle{dice.inCube(2), dice.inCube(2), dice.inCube(2)};
        const detail::Vec3 low = detail::widen(dice.inCube(2));
        const double rise = dice.between(0, 3);
        // The distance is convex along the segment, so a ternary search finds its least.
        const auto at = [&](double y) { return reference::distance(low + detail::upward(y), triangle); };
        double from = 0;
        double to = rise;
        for (int step = 0; step < 70; ++step) {
            const double third = (to - from) / 3;
            at(from + third) < at(to - third) ? to -= third : from += third;
        }
        ASSERT_NEAR(std::max(shapeOf(triangle).separation(low, rise).distance, 0.0), at(from), 1e-8) << trial;
    }
}

TEST(Sweep, AParabolaTouchesWhereFineStepsFirstDo) {
    Dice dice(4);
    int touches = 0;
    for (int trial = 0; trial < 400; ++trial) {
        const reference::Triangle triangle{dice.inCube(2), dice.inCube(2), dice.inCube(2)};
        const detail::Trajectory path{detail::widen(dice.inCube(2)), detail::widen(dice.inCube(4)),
                                      detail::widen(dice.inCube(10))};
        constexpr double radius = 0.5;
        constexpr double slack = 1e-6;
        if (reference::distance(path.origin, triangle) <= radius) {
            continue;
        }
        double time = 0;
        while (time <= 1 && reference::distance(path.at(time), triangle) > radius) {
            time += 2e-4;
        }
        const auto touch =
            detail::firstBlock([&](const detail::Vec3& at) { return shapeOf(triangle).separation(at); },
                               shapeOf(triangle).atLeast(path.origin, 2 * radius), path, radius, slack, 1, true);
        ASSERT_EQ(touch.has_value(), time <= 1) << trial;
        if (touch) {
            ++touches;
            EXPECT_NEAR(touch->time, time - 1e-4, 1.001e-4);
            EXPECT_NEAR(reference::distance(path.at(touch->time), triangle), radius, 1e-9);
        }
    }
    EXPECT_GT(touches, 30);
}

} // namespace irranim::test
