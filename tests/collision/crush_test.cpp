#include "collision/crush.h"
#include "support/parts.h"

namespace irranim::detail::deviceless {
namespace {

/// A ball of radius 0.5 at the origin, between what is over it and what is under it.
class WeakestPart : public ::testing::Test, public Parts {
protected:
    static constexpr double frame = 0.02;
    static constexpr int over = 1;
    static constexpr int under = -1;

    WeakestPart() { set.beginFrame(frame); }

    /// `speed` is towards the ball.
    ColliderPart& slab(int side, float halfWidth, double speed) {
        return closeIn(addBox({halfWidth, 0.25F, halfWidth}, shiftBy(upward(0.75 * side))), side, speed);
    }
    /// With its ceiling or its floor on that side of the ball.
    ColliderPart& room(int side, float half, double speed) {
        return closeIn(addBox(Vec3f(half), shiftBy(upward((0.5 - half) * side))), side, speed);
    }
    void expectWeakest(const ColliderPart& a, const ColliderPart& b, const ColliderPart* expected) const {
        for (const bool swapped : {false, true}) {
            PartList parts;
            parts.push_back(swapped ? &b : &a);
            parts.push_back(swapped ? &a : &b);
            EXPECT_EQ(weakestOf(parts, {&set, {}}, {}, 0.5, frame), expected) << swapped;
        }
    }

private:
    ColliderPart& closeIn(ColliderPart& part, int side, double speed) {
        set.move(part, shiftBy(upward(-side * speed * frame)) * part.pose().toWorld);
        return part;
    }
};

TEST_F(WeakestPart, APlaneHoldsAgainstARoom) {
    const ColliderPart& lift = room(over, 2, 1);
    expectWeakest(addPlane(upward(-0.5), upward(1)), lift, &lift);
}

TEST_F(WeakestPart, AMovingRoomHoldsAgainstWhatStandsStill) {
    const ColliderPart& beam = slab(over, 1, 0);
    expectWeakest(room(under, 3, 1), beam, &beam);
}

TEST_F(WeakestPart, TheNearerOfTwoRoomsHolds) {
    const ColliderPart& hall = room(over, 20, 0);
    expectWeakest(room(under, 2, 1), hall, &hall);
}

TEST_F(WeakestPart, WhatStandsStillHoldsAgainstALargerPress) {
    const ColliderPart& press = slab(over, 10, 1);
    expectWeakest(slab(under, 0.2F, 0), press, &press);
}

TEST_F(WeakestPart, OfTwoThatMoveTheOneThatSurroundsItMoreHolds) {
    const ColliderPart& rod = slab(under, 0.2F, 1);
    expectWeakest(slab(over, 10, 1), rod, &rod);
}

TEST_F(WeakestPart, ACapsuleNeverHolds) {
    const ColliderPart& capsule = addCapsule(upward(-2.5), 0.3, 2);
    expectWeakest(slab(over, 0.2F, 1), capsule, &capsule);
}

TEST_F(WeakestPart, StillPartsCrushNothing) {
    const ColliderPart& floor = slab(under, 1, 0);
    expectWeakest(floor, slab(over, 1, 0), nullptr);
}

TEST_F(WeakestPart, PartsThatMoveAsOneCrushNothing) {
    const ColliderPart& floor = slab(under, 1, 1.5625); // Its way in a frame is exact in binary.
    expectWeakest(floor, slab(over, 1, -1.5625), nullptr);
}

} // namespace
} // namespace irranim::detail::deviceless
