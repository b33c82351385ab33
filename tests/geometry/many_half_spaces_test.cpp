#include "geometry/half_spaces.h"
#include "support/parts.h"

namespace irranim::detail::deviceless {
namespace {

struct ReferencePlane {
    Vec3 normal;
    double least;
};

/// The nearest allowed point is the nearest on some plane, line or corner. This tries them all.
Vec3 nearestOfAllFaces(const std::vector<ReferencePlane>& planes, const Vec3& wanted) {
    Vec3 best(infinity);
    const auto offer = [&](const Vec3& point) {
        if (length(point - wanted) < length(best - wanted) &&
            std::all_of(planes.begin(), planes.end(),
                        [&](const ReferencePlane& plane) { return dot(plane.normal, point) >= plane.least - 1e-9; })) {
            best = point;
        }
    };
    const auto slideOnto = [](const ReferencePlane& plane, const Vec3& point, const Vec3& way) {
        return point + way * ((plane.least - dot(plane.normal, point)) / dot(plane.normal, way));
    };
    offer(wanted);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Vec3 onPlane = slideOnto(planes[i], wanted, planes[i].normal);
        offer(onPlane);
        for (std::size_t j = 0; j < i; ++j) {
            const Vec3 onLine = slideOnto(planes[j], onPlane, across(planes[j].normal, planes[i].normal));
            const Vec3 line = cross(planes[i].normal, planes[j].normal);
            offer(onLine);
            for (std::size_t k = 0; k < j; ++k) {
                offer(slideOnto(planes[k], onLine, line));
            }
        }
    }
    return best;
}

TEST(ManyHalfSpaces, ProjectionIsTheNearestOfAllFacesEdgesAndCorners) {
    Dice dice(31);
    for (const int count : {13, 25, 60}) {
        for (int trial = 0; trial < 12; ++trial) {
            const Vec3 inside = widen(dice.inCube(1));
            std::vector<ReferencePlane> planes;
            HalfSpaces spaces;
            for (int i = 0; i < count; ++i) { // About equally far, so that most of them are faces.
                const Vec3 normal = unit(widen(dice.direction()));
                planes.push_back({normal, dot(normal, inside) - dice.between(1, 1.05)});
                spaces.add(normal, planes.back().least);
            }
            const Vec3 wanted = widen(dice.inCube(4));
            const auto result = spaces.project(wanted);
            ASSERT_TRUE(closeTo(result ? result->point : Vec3(infinity), nearestOfAllFaces(planes, wanted), 1e-7))
                << count << " planes, trial " << trial;
        }
    }
}

TEST(ManyHalfSpaces, EverySideOfAFunnelCounts) {
    constexpr int sides = 300;
    const auto outwards = [](int side) {
        return Vec3(std::cos(2 * pi * side / sides), 0, std::sin(2 * pi * side / sides));
    };
    HalfSpaces funnel;
    for (int side = 0; side < sides; ++side) {
        funnel.add(unit(upward(1) - outwards(side)));
    }
    for (int side = 0; side < sides; ++side) { // The sides rise at 45 degrees.
        ASSERT_TRUE(closeTo(funnel.clip(outwards(side) * 2.0), outwards(side) + upward(1), 1e-9)) << side;
    }
    const auto tip = funnel.project({0.1, -5, 0.2});
    EXPECT_TRUE(closeTo(tip ? tip->point : Vec3(infinity), {}, 1e-9));

    funnel.add(upward(-1), 0.01); // A lid below the tip.
    EXPECT_FALSE(funnel.project({0.1, -5, 0.2}));
}

} // namespace
} // namespace irranim::detail::deviceless
