#include "motion/body/body_group.h"
#include "support/driven_body.h"

namespace irranim::detail::deviceless {
namespace {

/// Bodies on a floor. The parameters are the milliseconds of a frame, and whether they come in reverse order.
class BodiesInAGroup : public ::testing::TestWithParam<std::tuple<std::uint32_t, bool>>, public Parts {
protected:
    static constexpr double contact = DrivenBody::contactTolerance;

    BodiesInAGroup() { addFloor(); }

    DrivenBody& addBody(const Vec3& feet, const Vec3& direction) {
        DrivenBody& driver =
            std::get<bool>(GetParam()) ? drivers_.emplace_front(*this, feet) : drivers_.emplace_back(*this, feet);
        driver.direction = direction;
        return driver;
    }
    /// Once, for two seconds. The last frame is shortened to land there.
    void run(const std::function<void()>& afterEach = {}) {
        for (DrivenBody& driver : drivers_) {
            driver.addCapsuleTo(*this);
        }
        BodyGroup group;
        for (std::uint32_t left = 2000; left > 0 && !HasFatalFailure();) {
            const std::uint32_t milliseconds = std::min(left, std::get<std::uint32_t>(GetParam()));
            left -= milliseconds;
            set.beginFrame(milliseconds * 1e-3);
            for (DrivenBody& driver : drivers_) {
                group.add(driver);
            }
            group.advance(set, milliseconds);
            if (afterEach) {
                afterEach();
            }
        }
    }

private:
    std::deque<DrivenBody> drivers_;
};

INSTANTIATE_TEST_SUITE_P(MillisecondsAndOrder, BodiesInAGroup,
                         ::testing::Combine(::testing::Values(1U, 7U, 16U, 50U, 200U), ::testing::Bool()));

TEST_P(BodiesInAGroup, TwoHeadOnDivideTheGapByTheirSpeeds) {
    const DrivenBody& fast = addBody({-2, 0, 0}, {1, 0, 0});
    DrivenBody& slow = addBody({2.03, 0, 0}, {-1, 0, 0});
    slow.settings.speed = 1;
    slow.settings.radius = 0.5F;
    run([&] { ASSERT_GE(slow.origin().X - fast.origin().X, 0.8 - contact); });
    const double gap = 4.03 - 0.8;
    EXPECT_TRUE(closeTo(fast.origin(), {-2 + 0.75 * gap, 0, 0}, contact));
    EXPECT_TRUE(closeTo(slow.origin(), {2.03 - 0.25 * gap, 0, 0}, contact));
    for (const DrivenBody* driver : {&fast, &std::as_const(slow)}) {
        EXPECT_TRUE(closeTo(driver->capsule->pose().toWorld.origin, driver->origin(), 1e-9));
    }
}

TEST_P(BodiesInAGroup, OneThatStandsIsNotPushed) {
    const DrivenBody& walking = addBody({-2.02, 0, 0}, {1, 0, 0});
    const DrivenBody& standing = addBody({}, {});
    run();
    EXPECT_TRUE(closeTo(walking.origin(), {-0.6, 0, 0}, contact));
    EXPECT_TRUE(closeTo(standing.origin(), {}, 1e-9));
}

TEST_P(BodiesInAGroup, TwoThatJustMissWalkOn) {
    const DrivenBody& one = addBody({-2, 0, 0}, {1, 0, 0});
    const DrivenBody& other = addBody({2, 0, 0.61}, {-1, 0, 0});
    run();
    EXPECT_TRUE(closeTo(one.origin(), {4, 0, 0}, 1e-9));
    EXPECT_TRUE(closeTo(other.origin(), {-4, 0, 0.61}, 1e-9));
}

TEST_P(BodiesInAGroup, OneTeleportedIntoAnotherSharesTheWayOut) {
    const DrivenBody& left = addBody({-0.1, 0, 0}, {});
    DrivenBody& right = addBody({5, 0, 0}, {});
    bool teleported = false;
    run([&] {
        if (!std::exchange(teleported, true)) {
            right.body.teleport({0.1, 0, 0});
        }
    });
    EXPECT_TRUE(closeTo(left.origin(), {-0.3, 0, 0}, contact));
    EXPECT_TRUE(closeTo(right.origin(), {0.3, 0, 0}, contact));
}

TEST_P(BodiesInAGroup, TwoThatOverlapPartEvenly) {
    const DrivenBody& left = addBody({-0.1, 0, 0}, {});
    const DrivenBody& right = addBody({0.1, 0, 0}, {});
    run();
    EXPECT_TRUE(closeTo(left.origin(), {-0.3, 0, 0}, contact));
    EXPECT_TRUE(closeTo(right.origin(), {0.3, 0, 0}, contact));
}

} // namespace
} // namespace irranim::detail::deviceless
