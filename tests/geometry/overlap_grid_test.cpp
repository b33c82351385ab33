#include "geometry/overlap_grid.h"
#include "support/dice.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace irranim::detail {
namespace {

TEST(OverlapGrid, FindsEachPairOnceAsComparingAllDoes) {
    OverlapGrid grid;
    for (unsigned seed = 0; seed < 40; ++seed) {
        test::Dice dice(seed);
        const Vec3 middle = widen(dice.inCube(seed % 2 == 0 ? 1 : 1e8));
        std::vector<Box> boxes(std::size_t{seed} * 7);
        for (Box& box : boxes) {
            const Vec3 centre = middle + widen(dice.inCube(8));
            const bool isGiant = &box == boxes.data() && seed % 3 == 0;
            box = Box::around(centre, centre + widen(dice.inCube(2)), isGiant ? 1e4 : 0);
        }
        grid.findOverlaps(boxes);
        for (std::uint32_t one = 0; one < boxes.size(); ++one) {
            std::vector<std::uint32_t> expected;
            for (std::uint32_t other = 0; other < boxes.size(); ++other) {
                if (other != one && boxes[one].overlaps(boxes[other])) {
                    expected.push_back(other);
                }
            }
            const OverlapGrid::Others found = grid.overlapping(one);
            std::sort(found.begin(), found.end());
            ASSERT_EQ(std::vector(found.begin(), found.end()), expected) << "seed " << seed;
        }
    }
}

} // namespace
} // namespace irranim::detail
