#include "motion/body/body_group.h"
#include "support/driven_body.h"

namespace irranim::detail::deviceless {
namespace {

/// A body at the origin of a floor. The parameter is the milliseconds of a frame.
class BodyAlone : public ::testing::TestWithParam<std::uint32_t>, public Parts {
protected:
    static constexpr double contact = DrivenBody::contactTolerance;

    BodyAlone() { addFloor(); }

    void frame() {
        now = ++frames_ * GetParam() * 1e-3;
        set.beginFrame(GetParam() * 1e-3);
        advanceAlone(driver, GetParam());
    }
    void runTo(double seconds) {
        while (now < seconds) {
            frame();
        }
    }

    DrivenBody driver{*this, {}};
    double now = 0;

private:
    std::uint32_t frames_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Milliseconds, BodyAlone, ::testing::Values(1U, 7U, 16U, 50U, 200U));

TEST_P(BodyAlone, WalksAtItsSpeed) {
    driver.direction = {0.6, 0, -0.8};
    while (now < 2) {
        frame();
        ASSERT_TRUE(closeTo(driver.body.feet(), driver.direction * (3 * now), 1e-9)) << now;
        ASSERT_TRUE(driver.body.isGrounded());
    }
}

TEST_P(BodyAlone, SpeedsUpAtItsAcceleration) {
    driver.settings.acceleration = 4;
    driver.direction = {1, 0, 0};
    runTo(1);
    // It reaches 3 units/s after 0.75 seconds, at a mean of half that.
    EXPECT_TRUE(closeTo(driver.body.feet(), {1.5 * 0.75 + 3 * (now - 0.75), 0, 0}, 1e-9));
}

TEST_P(BodyAlone, StopsARadiusFromAWall) {
    const ColliderPart& wall = addBox({0.5F, 5, 20}, shiftBy({2.52, 0, 0}));
    driver.direction = {1, 0, 0};
    runTo(2);
    EXPECT_TRUE(closeTo(driver.body.feet(), {2.02 - 0.3, 0, 0}, contact));
    ASSERT_EQ(driver.hits.size(), 1U);
    EXPECT_EQ(driver.hits[0].part, &wall);
    EXPECT_TRUE(closeTo(driver.hits[0].normal, {-1, 0, 0}, 1e-9));
    EXPECT_NEAR(driver.hits[0].speed, 3, 1e-9);
}

TEST_P(BodyAlone, KeepsItsSpeedAlongAWall) {
    addBox({0.5F, 5, 20}, shiftBy({2.5, 0, 0}));
    driver.direction = {0.8, 0, 0.6};
    runTo(2);
    EXPECT_TRUE(closeTo(driver.body.feet(), {2 - 0.3, 0, 0.6 * 3 * now}, contact));
}

TEST_P(BodyAlone, JumpsAlongTheParabolaOfItsJumpHeight) {
    driver.settings.gravityStrength = 10;
    driver.settings.jumpHeight = 1.25F; // So it leaves at 5 units/s, for one second.
    driver.body.jump();
    const double chordError = 10 * square(Body::tickSeconds) / 8; // It goes straight from tick to tick.
    while (now < 1.5) {
        frame();
        const double height = std::max(1.25 - 5 * square(now - 0.5), 0.0);
        ASSERT_TRUE(closeTo(driver.body.feet(), upward(height), chordError + 1e-9)) << now;
    }
    EXPECT_TRUE(driver.body.isGrounded());
    ASSERT_EQ(driver.landings.size(), 1U);
    EXPECT_NEAR(driver.landings[0].speed, 5, 1e-6);
}

} // namespace
} // namespace irranim::detail::deviceless
