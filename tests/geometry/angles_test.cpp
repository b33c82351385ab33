#include "geometry/angles.h"
#include "support/stage.h"

namespace irranim::test {

TEST(Angles, ArcTangentIsWithinItsStatedError) {
    for (int step = -18000; step <= 18000; ++step) {
        const double angle = step / 100.0;
        ASSERT_TRUE(nearAngle(detail::atan2Degrees(3 * std::sin(angle * degree), 3 * std::cos(angle * degree))[0],
                              angle, 1e-5));
    }
    EXPECT_EQ(detail::atan2Degrees(0.0, 0.0)[0], 0);
}

// Floats near 360 are 3e-5 apart.
TEST(Angles, WrappingNeverGives360) {
    for (const double angle : {-1e-9, -1.4e-5, -2e-5, -2.1e-5, -0.0, 360.0, 719.9999999}) {
        EXPECT_TRUE(detail::wrap360(angle) >= 0 && detail::wrap360(angle) < 360 &&
                    nearAngle(detail::wrap360(angle), angle, 3e-5))
            << angle;
    }
}

TEST(Angles, EulerAnglesGiveTheEnginesMatrixBackEvenAtTheLock) {
    Dice dice(1);
    for (int i = 0; i < 2000; ++i) {
        vector3df euler = dice.inCube(360);
        euler.Y = i % 4 == 0 ? 90.0F * static_cast<float>(dice.below(4)) : euler.Y;
        irr::core::matrix4 original;
        irr::core::matrix4 again;
        original.setRotationDegrees(euler);
        again.setRotationDegrees(detail::eulerOf(detail::rotationOf(euler)));
        ASSERT_TRUE(again.equals(original, 1e-5F)) << ::testing::PrintToString(euler);
    }
}

TEST(Angles, APureYawStaysAPureYaw) {
    EXPECT_TRUE(near(detail::eulerOf(detail::rotationOf(vector3df(0, 120, 0))), {0, 120, 0}));
}

} // namespace irranim::test
