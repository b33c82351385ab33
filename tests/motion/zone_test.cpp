#include "geometry/angles.h"
#include "motion/zone.h"
#include "support/dice.h"

#include <gtest/gtest.h>

namespace irranim::detail {
namespace {

/// By ternary search along the capsule's axis.
double gapToBox(const Transform& pose, const Vec3& half, const Vec3& low, double rise) {
    const Transform toLocal = *pose.inverse();
    const auto distanceAt = [&](double height) {
        const Vec3 p = toLocal.point(low + upward(height));
        return length({std::max(std::abs(p.X) - half.X, 0.0), std::max(std::abs(p.Y) - half.Y, 0.0),
                       std::max(std::abs(p.Z) - half.Z, 0.0)});
    };
    double from = 0;
    double to = rise;
    while (to - from > 1e-6) {
        const double third = (to - from) / 3;
        distanceAt(from + third) < distanceAt(to - third) ? to -= third : from += third;
    }
    return distanceAt(from);
}

} // namespace

TEST(Zone, StaysAgreeWithSampledDistances) {
    test::Dice dice(3);
    int inside = 0;
    for (int round = 0; round < 400; ++round) {
        const Vec3 half(dice.between(0, 2), dice.between(0, 2), dice.between(0, 0.2F));
        const double radius = round % 2 == 0 ? 0 : dice.between(0, 1);
        Transform from = rotationAbout(widen(dice.inCube(2)));
        Transform to = round % 3 == 0 ? from : rotationAbout(widen(dice.inCube(1.5F))) * from;
        from.origin = widen(dice.inCube(2));
        to.origin = widen(dice.inCube(2));
        Zone zone;
        zone.setShape(half, radius);
        zone.place(from);
        zone.move(to, 1);
        const Figure figure{dice.between(0.02F, 0.5F), dice.between(0, 2), 0, 1};
        const TrackPiece piece{{widen(dice.inCube(3)), widen(dice.inCube(6)), widen(dice.inCube(12))}, 1, 1, figure, 0};
        std::vector<Stay> stays;
        zone.forEachStay(piece, 1, [&](const Stay& stay) { stays.push_back(stay); });

        const Screw screw(from, to);
        for (int sample = 0; sample <= 100; ++sample) {
            const double time = sample / 100.0;
            const Vec3 low = figure.lowAt(piece.path.at(time));
            const double gap = gapToBox(screw.at(time), half, low, figure.rise()) - radius - figure.radius;
            const bool isStaying = std::any_of(stays.begin(), stays.end(), [&](const Stay& stay) {
                return stay.touch <= time - 1 && time - 1 <= stay.to;
            });
            ASSERT_TRUE(std::abs(gap) < 1e-4 || isStaying == (gap < 0)) << "round " << round << " at " << time;
            ASSERT_TRUE(gap > 0 ||
                        zone.bounds().overlaps(Box::around(low, low + upward(figure.rise()), figure.radius)));
            inside += isStaying ? 1 : 0;
        }
    }
    EXPECT_GT(inside, 1000);
}

} // namespace irranim::detail
