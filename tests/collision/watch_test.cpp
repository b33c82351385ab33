#include "collision/watch.h"
#include "support/parts.h"

namespace irranim::detail::deviceless {
namespace {

/// Watches of radius 1, every 10 units along X.
class RowOfWatches : public ::testing::Test, public Parts {
protected:
    using Indices = std::vector<std::size_t>;

    RowOfWatches() {
        for (std::size_t i = 0; i < watches.size(); ++i) {
            watches[i].join(&set.watches());
            watches[i].setRegion(Box::around(beside(i).origin, beside(i).origin, 1));
        }
        take(&Watch::changed);
    }

    static Transform beside(std::size_t watch, double height = 0) {
        return shiftBy({10.0 * static_cast<double>(watch), height, 0});
    }
    /// Those that have the flag, which it clears.
    Indices take(bool Watch::*flag) {
        Indices flagged;
        for (std::size_t i = 0; i < watches.size(); ++i) {
            if (std::exchange(watches[i].*flag, false)) {
                flagged.push_back(i);
            }
        }
        return flagged;
    }

    std::array<Watch, 300> watches;
};

TEST_F(RowOfWatches, AChangeWakesOnlyWhatIsNear) {
    ColliderPart& box = addBox(Vec3f(1), beside(7));
    EXPECT_EQ(take(&Watch::changed), Indices{7});
    set.place(box, beside(7));
    EXPECT_EQ(take(&Watch::changed), Indices{});
    set.jump(box, beside(20));
    EXPECT_EQ(take(&Watch::changed), (Indices{7, 20}));
    set.noteAltered(box);
    EXPECT_EQ(take(&Watch::changed), Indices{20});
    set.remove(box);
    EXPECT_EQ(take(&Watch::changed), Indices{20});
    set.place(box, beside(20, 2.01));
    EXPECT_EQ(take(&Watch::changed), Indices{});
    EXPECT_EQ(take(&Watch::stirred), Indices{});
}

TEST_F(RowOfWatches, APlaneWakesAll) {
    addFloor();
    EXPECT_EQ(take(&Watch::changed).size(), watches.size());
}

TEST_F(RowOfWatches, MovementStirsThoseOnItsWayThatFeelIt) {
    ColliderPart& box = addBox(Vec3f(1), beside(2));
    watches[7].filter.layers = 2;
    set.beginFrame(0.1);
    set.move(box, beside(5));
    EXPECT_EQ(take(&Watch::stirred), (Indices{2, 3, 4, 5}));
    take(&Watch::changed);
    set.beginFrame(0.1);
    set.move(box, beside(8));
    EXPECT_EQ(take(&Watch::stirred), (Indices{5, 6, 8}));
    EXPECT_EQ(take(&Watch::changed), Indices{});
}

TEST_F(RowOfWatches, AnyNumberOfChangesWakesTheSameOnes) {
    for (const std::size_t count : {1, 64, 65, 1000}) {
        addBox(Vec3f(1), beside(3));
        for (std::size_t i = 0; i < count; ++i) {
            addBox(Vec3f(1), beside(i % watches.size(), 5));
        }
        addBox(Vec3f(1), beside(250));
        EXPECT_EQ(take(&Watch::changed), (Indices{3, 250})) << count;
    }
}

TEST_F(RowOfWatches, WatchesThatMoveLeaveAndReturnHearWhatOverlapsThem) {
    Dice dice(51);
    const auto anyBox = [&] {
        const Vec3 centre = widen(dice.inCube(20));
        return Box::around(centre, centre, dice.between(0, 4));
    };
    std::vector<std::optional<Box>> regions(watches.size());
    for (Watch& watch : watches) {
        watch.join(nullptr);
    }
    for (int round = 0; round < 40; ++round) {
        for (int turn = 0; turn < 100; ++turn) {
            const std::size_t i = dice.below(watches.size());
            const bool joins = dice.below(4) != 0;
            const Box region = anyBox();
            watches[i].join(joins ? &set.watches() : nullptr);
            watches[i].setRegion(region);
            regions[i] = joins ? std::optional(region) : std::nullopt;
        }
        take(&Watch::changed);
        std::vector<Box> changes(round % 2 == 0 ? 5 : 200);
        for (Box& change : changes) {
            set.watches().noteChange(change = anyBox());
        }
        Indices expected;
        for (std::size_t i = 0; i < regions.size(); ++i) {
            const Box region = regions[i].value_or(Box());
            if (std::any_of(changes.begin(), changes.end(), [&](const Box& box) { return box.overlaps(region); })) {
                expected.push_back(i);
            }
        }
        ASSERT_EQ(take(&Watch::changed), expected) << round;
    }
}

TEST(Watch, OutlivesItsWorld) {
    Watch indexed;
    Watch fresh;
    {
        Watches world;
        indexed.join(&world);
        world.noteChange(Box::everywhere());
        fresh.join(&world);
        indexed.changed = fresh.changed = false;
    }
    Watches next;
    for (Watch* watch : {&indexed, &fresh}) {
        EXPECT_TRUE(watch->changed);
        watch->join(&next);
        watch->changed = false;
        next.noteChange(Box::everywhere());
        EXPECT_TRUE(watch->changed);
    }
}

} // namespace
} // namespace irranim::detail::deviceless
