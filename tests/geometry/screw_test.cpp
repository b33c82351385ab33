#include "geometry/screw.h"
#include "support/parts.h"

namespace irranim::detail::deviceless {
namespace {

/// A turn about a line with a slide along it, from any pose.
struct Helix {
    Helix(Dice& dice, double turn)
        : axis(unit(widen(dice.direction()))), through(widen(dice.inCube(5))), radians(turn),
          slide(dice.between(-3, 3)) {
        start = turnAbout(unit(widen(dice.direction())), 2);
        start.x *= 2;
        start.z *= 0.5;
        start.origin = widen(dice.inCube(5));
    }

    [[nodiscard]] Transform at(double share) const {
        return shiftBy(axis * (slide * share)) * turnAbout(axis, radians * share, through) * start;
    }
    [[nodiscard]] Vec3 velocityAt(const Vec3& point) const {
        return cross(axis * radians, point - through) + axis * slide;
    }

    Vec3 axis, through;
    double radians, slide;
    Transform start;
};

/// None, both sides of where series take over, both sides of a quarter turn, and nearly half a turn.
constexpr std::array helixTurns{0.0, 1e-7, 9e-4, 1.1e-3, 0.3, 1.5, 1.6, 3.0, pi - 1e-6};

TEST(Screw, FollowsTheHelixBetweenItsEnds) {
    Dice dice(21);
    for (const double radians : helixTurns) {
        SCOPED_TRACE(radians);
        for (int trial = 0; trial < 30; ++trial) {
            const Helix helix(dice, radians);
            const Screw screw(helix.at(0), helix.at(1));
            ASSERT_TRUE(closeTo(screw.turn(), helix.axis * radians, 1e-12));
            const Vec3 local = widen(dice.inCube(2));
            for (const double share : {0.0, 0.25, 0.7, 1.0}) {
                const Vec3 point = helix.at(share).point(local);
                const Transform toLocal = helix.at(share).inverse().value_or(Transform());
                ASSERT_TRUE(closeTo(screw.at(share).point(local), point, 1e-8));
                ASSERT_TRUE(closeTo(screw.velocityAt(share, toLocal).point(point), helix.velocityAt(point), 1e-8));
            }
        }
    }
}

TEST(Screw, NoCornerGoesFurtherThanTheLongestWay) {
    Dice dice(22);
    for (const double radians : helixTurns) {
        for (int trial = 0; trial < 30; ++trial) {
            const Helix helix(dice, radians);
            const Vec3 a = widen(dice.inCube(3));
            const Vec3 b = widen(dice.inCube(3));
            const double longest = Screw(helix.at(0), helix.at(1)).longestWay(Box::around(a, b, 0));
            for (unsigned i = 0; i < 8; ++i) { // A point keeps its speed along a helix.
                const Vec3 corner(i & 1U ? a.X : b.X, i & 2U ? a.Y : b.Y, i & 4U ? a.Z : b.Z);
                ASSERT_LE(length(helix.velocityAt(helix.start.point(corner))), longest + 1e-8) << radians;
            }
        }
    }
}

TEST(Screw, TakesTheShorterWayRound) {
    const Screw screw({}, turnAbout(upward(1), 1.5 * pi));
    EXPECT_TRUE(closeTo(screw.turn(), upward(-0.5 * pi), 1e-12));
    EXPECT_TRUE(closeTo(screw.at(0.5).point({1, 0, 0}), unit({1, 0, 1}), 1e-12));
}

TEST(Screw, ADoorKeepsItsHingeThroughHalfATurn) {
    const Vec3 hinge(3, 0, -2);
    const Screw screw({}, turnAbout(upward(1), pi, hinge));
    EXPECT_NEAR(std::abs(screw.turn().Y), pi, 1e-12);
    for (const double share : {0.1, 0.5, 0.9}) {
        EXPECT_TRUE(closeTo(screw.at(share).point(hinge), hinge, 1e-12));
    }
}

TEST(Screw, SpreadsAChangeOfScaleEvenly) {
    const auto poseAt = [](double share) {
        return turnAbout(upward(1), share) * Transform{{1 + 2 * share, 0, 0}, {0, 1 - share / 2, 0}, {0, 0, 1}, {}};
    };
    const Screw screw(poseAt(0), poseAt(1));
    const Vec3 local(1, 2, 3);
    for (const double share : {0.0, 0.4, 1.0}) {
        const Vec3 point = poseAt(share).point(local);
        const Vec3 growth = turnAbout(upward(1), share).direction({2 * local.X, -local.Y / 2, 0});
        const Transform toLocal = poseAt(share).inverse().value_or(Transform());
        EXPECT_TRUE(closeTo(screw.at(share).point(local), point, 1e-12));
        EXPECT_TRUE(closeTo(screw.velocityAt(share, toLocal).point(point), cross(upward(1), point) + growth, 1e-12));
    }
}

} // namespace
} // namespace irranim::detail::deviceless
