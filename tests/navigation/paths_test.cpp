#include "navigation/course_stage.h"

#include <queue>

namespace irranim::test {
namespace {

using irr::core::aabbox3df;

/// The shortest way on the map round boxes, by a graph of all their corners. Infinite if there is none.
double shortestRound(const std::vector<aabbox3df>& boxes, float margin, const vector3df& from, const vector3df& to) {
    // Corners are rounded, in eight pieces each.
    std::vector<vector3df> places{from, to};
    for (const aabbox3df& box : boxes) {
        for (int step = 0; step < 36; ++step) {
            const int corner = step / 9;
            const double angle = (corner * 90 + step % 9 * 11.25) * degree;
            places.emplace_back((corner == 0 || corner == 3 ? box.MaxEdge.X : box.MinEdge.X) +
                                    1.006 * margin * std::cos(angle),
                                0, (corner < 2 ? box.MaxEdge.Z : box.MinEdge.Z) + 1.006 * margin * std::sin(angle));
        }
    }
    const auto isClear = [&](const vector3df& a, const vector3df& b) {
        const irr::core::line3df line(a, b);
        return std::none_of(boxes.begin(), boxes.end(), [&](const aabbox3df& box) {
            const auto crosses = [&](const vector3df& grown) {
                return aabbox3df(box.MinEdge - grown, box.MaxEdge + grown).intersectsWithLine(line);
            };
            const auto isNear = [&](float x, float z) {
                return line.getClosestPoint({x, 0, z}).getDistanceFrom({x, 0, z}) < margin;
            };
            return crosses({margin, 1, margin}) &&
                   (crosses({margin, 1, 0}) || crosses({0, 1, margin}) || isNear(box.MinEdge.X, box.MinEdge.Z) ||
                    isNear(box.MinEdge.X, box.MaxEdge.Z) || isNear(box.MaxEdge.X, box.MinEdge.Z) ||
                    isNear(box.MaxEdge.X, box.MaxEdge.Z));
        });
    };
    std::vector<double> costs(places.size(), std::numeric_limits<double>::infinity());
    std::priority_queue<std::pair<double, std::size_t>> queue;
    costs[0] = 0;
    for (queue.emplace(0, 0); !queue.empty() && queue.top().second != 1;) {
        const std::size_t at = queue.top().second;
        queue.pop();
        for (std::size_t next = 1; next < places.size(); ++next) {
            if (const double cost = costs[at] + places[at].getDistanceFrom(places[next]);
                cost < costs[next] - 1e-6 && cost + places[next].getDistanceFrom(to) < costs[1] + 1e-6 &&
                isClear(places[at], places[next])) {
                costs[next] = cost;
                queue.emplace(-cost - places[next].getDistanceFrom(to), next);
            }
        }
    }
    return costs[1];
}

} // namespace

using Paths = OnCourse;

TEST_F(Paths, AreStraightPastPillars) {
    floor();
    for (const float x : {-6.F, 0.F, 6.F}) {
        addSolid({x - 0.5F, 0, 2.5F}, {x + 0.5F, 3, 3.5F});
    }
    const Path path = findPath(body(), {-15, 0, 0}, {15, 0, 0});
    EXPECT_TRUE(path.complete);
    ASSERT_EQ(path.points.size(), 2U);
    EXPECT_NEAR(lengthOf(path), 30, 1e-4);
}

TEST_F(Paths, TakeTheShorterSideOfABlock) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    const Path path = findPath(body(), {-5, 0, 0}, {5, 0, 0});
    EXPECT_NEAR(lengthOf(path), 10.415, cell);
    for (std::size_t i = 1; i + 1 < path.points.size(); ++i) {
        EXPECT_NEAR(path.points[i].Z, 1.3, cell + 0.01);
    }
}

TEST_F(Paths, EndAsNearAsTheyCanGet) {
    addSolid({0, -1, 0}, {4, 0, 4});
    addSolid({6, -1, 0}, {10, 0, 4});
    const Path path = findPath(body(), {1, 0, 2}, {8, 0, 2});
    EXPECT_FALSE(path.complete);
    ASSERT_FALSE(path.points.empty());
    EXPECT_TRUE(near(path.points.back(), {3.7F, 0, 2}, cell));
}

TEST_F(Paths, StartOnTheFloorAndOffTheWall) {
    floor();
    world()->addQuad({0, 0, -9}, {0, 4, -9}, {0, 4, 9}, {0, 0, 9});
    const Path path = findPath(body(), {0.1F, 1.5F, 0}, {5, 0, 0});
    ASSERT_TRUE(path.complete);
    EXPECT_TRUE(near(path.points.front(), {0.3F, 0, 0}, cell + 0.01));
}

TEST_F(Paths, AreRefusedWithTheCause) {
    addSolid({0, -1, 0}, {4, 0, 4});
    EXPECT_TRUE(findPath(body(), {20, 0, 0}, {1, 0, 1}).points.empty());
    EXPECT_TRUE(said({"findPath", "no floor"}));
    EXPECT_TRUE(findPath(body(), {1, 0, 1}, {NAN, 0, 1}).points.empty());
    EXPECT_TRUE(said({"findPath", "the goal"}));
    EXPECT_TRUE(findPath(body(), {1, 0, 1}, {1e6F, 0, 1}).points.empty());
    EXPECT_TRUE(said({"findPath", "the goal"}));
    EXPECT_TRUE(findPath(body(-1), {1, 0, 1}, {2, 0, 1}).points.empty());
    EXPECT_TRUE(said({"Radius"}));
    EXPECT_FALSE(prepareNavigation(CharacterSettings()));
    EXPECT_TRUE(said({"prepareNavigation", "CollisionWorld"}));
    installPathfinder(device, {});
    EXPECT_TRUE(findPath(body(), {1, 0, 1}, {2, 0, 1}).points.empty());
    EXPECT_TRUE(said({"installNavigation"}));
}

TEST_F(Paths, ReachADeckByItsRamp) {
    addDeck();
    const Path path = findPath(body(), {5, 0, 0}, {5, 3, 0});
    ASSERT_TRUE(path.complete);
    EXPECT_TRUE(near(path.points.back(), {5, 3, 0}));
    // The ramp is more than a step high before x = 15.2.
    EXPECT_TRUE(
        std::any_of(path.points.begin(), path.points.end(), [](const vector3df& point) { return point.X > 15.1F; }));
}

TEST_F(Paths, GetOnStairsAtTheirFoot) {
    floor();
    for (int step = 0; step < 12; ++step) {
        const float x = 0.3F * static_cast<float>(step);
        addSolid({x, 0, 0}, {step == 11 ? 6 : x + 0.3F, 0.18F * static_cast<float>(step + 1), 2});
    }
    const Path path = findPath(body(), {2.85F, 0, -1}, {2.85F, 1.8F, 1});
    ASSERT_TRUE(path.complete);
    EXPECT_TRUE(near(path.points.back(), {2.85F, 1.8F, 1}));
    for (std::size_t i = 1; i < path.points.size(); ++i) {
        if (const vector3df& a = path.points[i - 1], &b = path.points[i]; a.Z < 0 && b.Z >= 0) {
            EXPECT_LT(a.X + (b.X - a.X) * a.Z / (a.Z - b.Z), 0.6F);
        }
    }
}

TEST_F(Paths, FitEachBodysRadius) {
    addSolid({-8, -1, -2}, {8, 0, 2});
    addSolid({-8, 0, -2.2F}, {8, 3, -2});
    addSolid({-8, 0, 2}, {8, 3, 2.2F});
    EXPECT_TRUE(findPath(body(0.6F), {-5, 0, 1}, {5, 0, 1}).complete);
    addSolid({-1, 0, -2}, {1, 1.5F, -0.5F});
    addSolid({-1, 0, 0.5F}, {1, 1.5F, 2});
    EXPECT_TRUE(findPath(body(0.3F), {-5, 0, 1}, {5, 0, 1}).complete);
    EXPECT_FALSE(findPath(body(0.6F), {-5, 0, 1}, {5, 0, 1}).complete);
}

TEST_F(Paths, MindTheBodysLayersAndHeight) {
    addYard();
    addWall({0});
    const auto beam = world()->findCollider(addSolid({-0.1F, 1.5F, -1}, {0.1F, 2, 1}));
    Surface surface;
    surface.layers = 2;
    world()->setSurface(*beam, surface);
    CharacterSettings settings = body();
    EXPECT_FALSE(findPath(settings, {-3, 0, 0}, {3, 0, 0}).complete);
    settings.layers = 1;
    EXPECT_TRUE(findPath(settings, {-3, 0, 0}, {3, 0, 0}).complete);
    settings = body();
    settings.height = 1.4F;
    EXPECT_TRUE(findPath(settings, {-3, 0, 0}, {3, 0, 0}).complete);
}

TEST_F(Paths, DropFromLedgesButDoNotClimbThem) {
    floor();
    addSolid({-5, 0, -5}, {0, 1.2F, 5});
    const Path down = findPath(body(), {-3, 1.2F, 0}, {3, 0, 0});
    EXPECT_TRUE(down.complete);
    ASSERT_EQ(down.leaps.size(), 1U);
    EXPECT_FALSE(down.leaps[0].link);
    EXPECT_FALSE(findPath(body(), {3, 0, 0}, {-3, 1.2F, 0}).complete);
    EXPECT_FALSE(findPath(body<WaypointSettings>(), {-3, 1.2F, 0}, {3, 0, 0}).complete);
    CharacterSettings careful = body();
    careful.maxDrop = 1;
    EXPECT_FALSE(findPath(careful, {-3, 1.2F, 0}, {3, 0, 0}).complete);
}

TEST_F(Paths, TakeALinkOnlyWhereItIsQuickerAndOnlyItsWay) {
    floor();
    PathLink link{{1, 0, 0}, {40, 0, 0}, false, 0};
    const auto id = world()->addLink(link);
    EXPECT_EQ(findPath(body(), {0, 0, 0}, {41, 0, 0}).leaps.at(0).link, id);
    EXPECT_TRUE(findPath(body(), {41, 0, 0}, {0, 0, 0}).leaps.empty());
    EXPECT_TRUE(findPath(body(), {0, 0, 0}, {15, 0, 0}).leaps.empty());
    EXPECT_TRUE(world()->removeLink(*id));
    EXPECT_TRUE(findPath(body(), {0, 0, 0}, {41, 0, 0}).leaps.empty());
    EXPECT_FALSE(world()->removeLink(*id));
    EXPECT_TRUE(said({"removeLink"}));
    link.seconds = -1;
    EXPECT_FALSE(world()->addLink(link));
    EXPECT_TRUE(said({"addLink", "Seconds"}));
}

TEST_F(Paths, AreNotCutShortInALongMaze) {
    constexpr int walls = 150;
    addSolid({-1, -1, 0}, {2 * walls + 1, 0, 12});
    for (int wall = 0; wall < walls; ++wall) {
        const float x = 2 * static_cast<float>(wall) + 1;
        addSolid({x - 0.1F, 0, wall % 2 == 0 ? 0.F : 2.F}, {x + 0.1F, 3, wall % 2 == 0 ? 10.F : 12.F});
    }
    const Path path = findPath(body<WaypointSettings>(), {0, 0, 1}, {2 * walls, 0, 1});
    EXPECT_TRUE(path.complete);
    EXPECT_GT(lengthOf(path), 8 * walls);
}

TEST_F(Paths, BakeOnlyWhatTheyNeed) {
    addSolid({0, -1, 0}, {1000, 0, 1000});
    addSolid({20, 0, 20}, {24, 3, 24});
    EXPECT_TRUE(findPath(body(), {15, 0, 22}, {30, 0, 22}).complete);
    EXPECT_FALSE(findPath(body(), {15, 0, 22}, {22, 3, 22}).complete);
    float furthest = 0;
    DebugOptions meshOnly;
    meshOnly.colliders = false;
    forEachDebugLine(
        scene,
        [&](const vector3df& from, const vector3df&, irr::video::SColor) {
            furthest = std::max({furthest, from.X, from.Z});
        },
        meshOnly);
    EXPECT_GT(furthest, 30);
    EXPECT_LT(furthest, 60);
}

TEST_F(Paths, ArePreparedWithProgress) {
    addSolid({-50, -1, -50}, {50, 0, 50});
    std::vector<float> shares;
    EXPECT_TRUE(prepareNavigation(body(), [&](float share) { shares.push_back(share); }));
    EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
    ASSERT_FALSE(shares.empty());
    EXPECT_EQ(shares.back(), 1);
    aabbox3df baked(0, 0, 0, 0, 0, 0);
    DebugOptions meshOnly;
    meshOnly.colliders = false;
    forEachDebugLine(
        scene, [&](const vector3df& from, const vector3df&, irr::video::SColor) { baked.addInternalPoint(from); },
        meshOnly);
    EXPECT_NEAR(baked.getExtent().X, 99.4, 2 * cell);
}

/// The mesh keeps between one radius, less a third of a cell, and one radius and a cell and a half from walls.
TEST(RandomFloors, HavePathsAsLongAsAVisibilityGraphs) {
    double worst = 0;
    for (int seed = 0; seed < 4; ++seed) {
        CourseStage stage;
        stage.floor();
        Dice dice(seed);
        std::vector<aabbox3df> boxes;
        for (int cell = 0; cell < 25; ++cell) {
            const int row = cell / 5;
            const vector3df low(static_cast<float>(cell % 5 * 6) + dice.between(0, 2), 0,
                                static_cast<float>(row * 6) + dice.between(0, 2));
            boxes.emplace_back(low, low + vector3df(dice.between(0.3F, 3), 3, dice.between(0.3F, 3)));
            stage.addSolid(boxes.back().MinEdge, boxes.back().MaxEdge);
        }
        for (int trip = 0; trip < 4; ++trip) {
            const vector3df from(-1, 0, dice.between(0, 30));
            const vector3df to(30, 0, dice.between(0, 30));
            const double length = lengthOf(findPath(stage.body(), from, to));
            EXPECT_GT(length + 1e-4, shortestRound(boxes, 0.25F, from, to)) << seed;
            worst = std::max(worst, length / shortestRound(boxes, 0.3F, from, to));
        }
    }
    EXPECT_LT(worst, 1.01);
}

/// Many of the walls lie along the sides of tiles, which are 9.6 wide.
TEST(RandomFloors, HaveTheSamePathsWhateverHasBeenBakedOrSearched) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        std::array<CourseStage, 2> stages;
        for (CourseStage& stage : stages) {
            Dice dice(seed);
            stage.floor();
            for (int block = 0; block < 30; ++block) {
                const auto side = [&] { return 2.4F * std::floor(dice.between(-5, 5)) + 0.35F; };
                const vector3df low{side(), 0, side()};
                stage.addSolid(low, low + vector3df(block % 2 == 0 ? 1.7F : 4.1F, 3, block % 3 == 0 ? 4.1F : 1.7F));
            }
        }
        prepareNavigation(stages[1].body());
        Dice dice(seed);
        const auto place = [&] { return dice.inCube(14) * vector3df(1, 0, 1); };
        for (int trip = 0; trip < 30; ++trip) {
            const vector3df from = place().normalize() * 24;
            const vector3df to = place();
            for (int other = 0; other < 5; ++other) {
                findPath(stages[1].body(), place().normalize() * 24, other % 2 == 0 ? to : place());
            }
            EXPECT_EQ(findPath(stages[0].body(), from, to).points, findPath(stages[1].body(), from, to).points) << seed;
        }
    }
}

} // namespace irranim::test
