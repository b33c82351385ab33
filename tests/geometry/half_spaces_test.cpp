#include "geometry/half_spaces.h"
#include "support/stage.h"

namespace irranim::test {

// The conditions of Karush, Kuhn and Tucker are necessary and sufficient for the nearest point.
TEST(HalfSpaces, ProjectionIsTheNearestAllowedPoint) {
    using namespace detail;
    Dice dice(2);
    for (int trial = 0; trial < 3000; ++trial) {
        const Vec3 inside = widen(dice.inCube(1));
        HalfSpaces spaces;
        std::vector<double> least;
        for (std::size_t count = 1 + dice.below(8); count > 0; --count) {
            const Vec3 normal = unit(widen(dice.direction()));
            least.push_back(dot(normal, inside) - dice.between(0, 1));
            spaces.add(normal, least.back());
        }
        const Vec3 wanted = widen(dice.inCube(5));
        const auto result = spaces.project(wanted);
        ASSERT_TRUE(result);
        Vec3 pushed = wanted;
        for (std::size_t i = 0; i < spaces.size(); ++i) {
            const double slack = dot(spaces.normal(i), result->point) - least[i];
            ASSERT_GE(slack, -1e-9);
            ASSERT_GE(result->pushOf(i), 0);
            ASSERT_NEAR(slack * result->pushOf(i), 0, 1e-7);
            pushed += spaces.normal(i) * result->pushOf(i);
        }
        ASSERT_LT(length(pushed - result->point), 1e-9);
    }
}

TEST(HalfSpaces, ContradictionsHaveNoAnswer) {
    detail::HalfSpaces spaces;
    spaces.add({1, 0, 0}, 1);
    spaces.add({-1, 0, 0}, 1);
    EXPECT_FALSE(spaces.project({}));
}

} // namespace irranim::test
