#include "collision/collider_set.h"
#include "support/parts.h"
#include "support/reference.h"

#include <irranim/collision_world.h>

namespace irranim::detail::deviceless {
namespace {

using ConstWorld = const CollisionWorld&;
static_assert(std::is_same_v<decltype(std::declval<ConstWorld>().castRay({}, {})), std::optional<irranim::Hit>>);
static_assert(std::is_same_v<decltype(std::declval<ConstWorld>().castSphere({}, {}, 1)), std::optional<irranim::Hit>>);

/// Boxes that come, go, move and jump at random, beside plain lists of their triangles.
class ShuffledParts : public ::testing::Test, public Parts {
protected:
    struct Crate {
        ColliderPart* part;
        Vec3f half;
        Transform pose;
        bool present = true;
        std::vector<Triangle> triangles{};
    };
    /// The reference's triangles are rounded to floats.
    static constexpr double rounding = 1e-4;

    ShuffledParts() {
        for (int i = 0; i < 40; ++i) {
            const Vec3f half = dice.inCube(0.5) + Vec3f(1);
            const Transform pose = anyPose();
            crates.push_back({&addBox(half, pose), half, pose});
        }
    }

    void shuffle() {
        set.beginFrame(0.05);
        for (Crate& crate : crates) {
            const std::size_t roll = dice.below(20);
            if (roll == 0) {
                set.remove(*crate.part);
            } else if (roll == 1) {
                set.place(*crate.part, crate.pose = anyPose());
            } else if (roll == 2) {
                set.jump(*crate.part, crate.pose = anyPose());
            } else if (roll < 7) {
                crate.pose = turnAbout(upward(1), 0.2, crate.pose.origin) * crate.pose;
                crate.pose.origin += widen(dice.inCube(1));
                set.move(*crate.part, crate.pose);
            } else if (crate.present) {
                set.move(*crate.part, crate.pose);
            }
            crate.present = roll != 0 && (roll < 7 || crate.present);
            crate.triangles = crate.present ? boxTriangles(crate.half) : std::vector<Triangle>();
            for (Triangle& triangle : crate.triangles) {
                for (Vec3f* corner : {&triangle.pointA, &triangle.pointB, &triangle.pointC}) {
                    *corner = narrow(crate.pose.point(widen(*corner)));
                }
            }
        }
    }
    static double distanceTo(const Crate& crate, const Vec3& point) {
        double nearest = infinity;
        for (const Triangle& triangle : crate.triangles) {
            nearest = std::min(nearest, test::reference::distance(point, triangle));
        }
        return nearest;
    }

    Dice dice{41};
    std::vector<Crate> crates;

private:
    Transform anyPose() {
        const Transform turn = dice.below(2) == 0 ? Transform() : turnAbout(unit(widen(dice.direction())), 1);
        return shiftBy(widen(dice.inCube(8))) * turn;
    }
};

std::vector<const ColliderPart*> partsFoundBy(const ColliderSet& set, const Search& search,
                                              const PartFilter& filter = {}) {
    std::vector<const ColliderPart*> found;
    set.search(search, filter, [&](const Obstacle& obstacle) {
        if (found.empty() || found.back() != obstacle.part) {
            found.push_back(obstacle.part);
        }
        return 1.0;
    });
    return found;
}

TEST_F(ShuffledParts, CastsHitWhatBruteForceHits) {
    int hits = 0;
    for (int frame = 0; frame < 150; ++frame) {
        shuffle();
        const Vec3 from = widen(dice.direction()) * 30.0; // Clear of them all.
        const Vec3 to = widen(dice.inCube(6));
        for (const double radius : {0.0, 0.6}) {
            double first = infinity;
            const ColliderPart* expected = nullptr;
            for (const Crate& crate : crates) {
                const double share = test::reference::cast(from, to, radius, crate.triangles).value_or(infinity);
                expected = share < first ? crate.part : expected;
                first = std::min(first, share);
            }
            const auto hit = set.cast(from, to, radius, {}).value_or(ColliderSet::Hit{});
            ASSERT_EQ(hit.part, expected) << frame;
            if (expected) {
                ++hits;
                ASSERT_NEAR(hit.fraction, first, rounding / length(to - from)) << frame;
            }
        }
    }
    EXPECT_GT(hits, 50);
}

TEST_F(ShuffledParts, SearchesOfferTheNearestFaceOfEveryPartInReachInKeyOrder) {
    constexpr double reach = 3;
    int inReach = 0;
    for (int frame = 0; frame < 100; ++frame) {
        shuffle();
        const Vec3 point = widen(dice.inCube(8));
        std::vector<double> offered(crates.size(), infinity);
        PartKey last;
        set.search({point, point, reach, Search::Among::All}, {}, [&](const Obstacle& obstacle) {
            EXPECT_FALSE(obstacle.part->key < last);
            last = obstacle.part->key;
            double& nearest = offered.at(static_cast<std::size_t>(last.id) - 1);
            nearest = std::min(nearest, obstacle.shape.separation(point).distance);
            return 1.0;
        });
        for (std::size_t i = 0; i < crates.size(); ++i) {
            const double expected = distanceTo(crates[i], point);
            inReach += expected < reach ? 1 : 0;
            ASSERT_NEAR(std::min(offered[i], reach), std::min(expected, reach), rounding) << frame;
        }
    }
    EXPECT_GT(inReach, 50);
}

TEST(ColliderSet, ASearchHasRoomForAnyNumberOfParts) {
    Parts parts;
    std::vector<const ColliderPart*> all;
    for (int i = 300; i > 0; --i) {
        all.push_back(&parts.addBox(Vec3f(1), shiftBy({0.001 * i, 0, 0})));
    }
    EXPECT_EQ(partsFoundBy(parts.set, {{}, {}, 2}), all);
}

TEST(ColliderSet, SearchesKeepToTheirFilter) {
    Parts parts;
    const ColliderPart& floor = parts.addFloor();
    ColliderPart& other = parts.addBox(Vec3f(1), {});
    const ColliderPart& passing = parts.addBox(Vec3f(1), {});
    parts.addBox(Vec3f(1), {}).enabled = false;
    other.surface.layers = 2;

    const std::vector<PartKey> keys{passing.key};
    PartFilter filter;
    filter.passing = &keys;
    EXPECT_EQ(partsFoundBy(parts.set, {{}, {}, 2}, filter), (std::vector<const ColliderPart*>{&floor, &other}));
    EXPECT_EQ(partsFoundBy(parts.set, {{}, {}, 2}, {1}), (std::vector{&floor, &passing}));
}

TEST(ColliderSet, APartThatMovesAndTurnsHasTheVelocityOfARigidBody) {
    constexpr double frame = 0.1;
    const Vec3 axis = unit({1, 2, -1});
    const Vec3 hinge(2, 0, 1);
    const Vec3 spin = axis * 4.0;
    const Vec3 slide = axis * 3.0;
    const auto poseAt = [&](double seconds) {
        return shiftBy(slide * seconds) * turnAbout(axis, length(spin) * seconds, hinge) * shiftBy({-1, 1, 0});
    };
    Parts parts;
    ColliderPart& door = parts.addBox({1, 2, 0.1F}, poseAt(0));
    parts.set.beginFrame(frame);
    parts.set.move(door, poseAt(frame));
    EXPECT_TRUE(closeTo(parts.set.spinOf(door), spin, 1e-9));

    for (const double ago : {frame, 0.06, 0.02}) {
        const Vec3 corner = poseAt(frame - ago).point({1, 2, 0.1F});
        const Vec3 later = poseAt(frame - ago + 0.02).point({1, 2, 0.1F});
        for (const bool mean : {false, true}) {
            const Vec3 expected = mean ? (later - corner) / 0.02 : cross(spin, corner - hinge) + slide;
            double nearest = infinity;
            const Search search{corner, corner, 0.01, Search::Among::Moving, {ago, 0.02}, mean};
            parts.set.search(search, {}, [&](const Obstacle& obstacle) {
                nearest = std::min(nearest, obstacle.shape.separation(corner).distance);
                EXPECT_TRUE(closeTo(obstacle.velocityAt(corner), expected, 1e-9)) << ago;
                return 1.0;
            });
            EXPECT_NEAR(nearest, 0, 1e-9) << ago;
        }
    }
}

TEST(ColliderSet, AMovePassesThroughWhatAJumpLeavesOut) {
    Parts parts;
    ColliderPart& moved = parts.addBox(Vec3f(1), shiftBy({-10, 0, 0}));
    ColliderPart& jumped = parts.addBox(Vec3f(1), shiftBy({-10, 0, 0}));
    parts.set.beginFrame(0.1);
    parts.set.move(moved, shiftBy({10, 0, 0}));
    parts.set.jump(jumped, shiftBy({10, 0, 0}));

    EXPECT_EQ(partsFoundBy(parts.set, {{}, {}, 0.1, Search::Among::All, {0.1, 0.1}}),
              std::vector<const ColliderPart*>{&moved});
    EXPECT_EQ(partsFoundBy(parts.set, {{9, 0, 0}, {9, 0, 0}, 0.1, Search::Among::Still}),
              std::vector<const ColliderPart*>{&jumped});
    EXPECT_TRUE(parts.set.hasMovement(Box::around({}, {}, 0.1), {}));
    EXPECT_FALSE(parts.set.hasMovement(Box::around({0, 2, 0}, {0, 2, 0}, 0.1), {}));
    ASSERT_TRUE(jumped.jumpedFrom());
    EXPECT_TRUE(closeTo(jumped.jumpedFrom()->origin, {-10, 0, 0}, 0));
    EXPECT_TRUE(parts.set.hasJumps());

    for (int frame = 0; frame < 5; ++frame) {
        parts.set.beginFrame(0.1);
        parts.set.move(moved, shiftBy({10, 0, 0}));
        parts.set.move(jumped, shiftBy({10, 0, 0}));
        EXPECT_FALSE(parts.set.hasJumps());
    }
    EXPECT_TRUE(parts.set.isCalm());
}

TEST(ColliderSet, APartIsLeftOutWhileItsPoseIsUnusable) {
    const Transform flat{{1, 0, 0}, {}, {0, 0, 1}, {}};
    for (const Transform& pose : {flat, shiftBy({std::nan(""), 0, 0}), shiftBy({1e30, 0, 0})}) {
        Parts parts;
        ColliderPart& box = parts.addBox(Vec3f(1), {});
        parts.set.beginFrame(0.1);
        parts.set.move(box, pose);
        EXPECT_FALSE(box.isPresent());
        EXPECT_FALSE(parts.set.cast(upward(5), {}, 0, {}));
        parts.set.beginFrame(0.1);
        parts.set.move(box, {});
        EXPECT_NEAR(parts.set.cast(upward(5), {}, 0, {}).value_or(ColliderSet::Hit{}).fraction, 0.8, 1e-12);
        EXPECT_TRUE(parts.set.isCalm());
    }
}

} // namespace
} // namespace irranim::detail::deviceless
