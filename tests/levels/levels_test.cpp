// Crowds of characters and balls on Irrlicht's sample levels, checked against independent geometry.
// IRRANIM_LONG_RUN=1 makes them 200 characters and 1,000 balls for a minute.

#include "support/reference.h"
#include "support/samples.h"
#include "support/stage.h"

#include <cstdlib>

namespace irranim::test {
namespace {

using reference::point;

const bool longRun = std::getenv("IRRANIM_LONG_RUN") != nullptr;

struct LevelChoice {
    bool castle;
    float scale;
};
void PrintTo(const LevelChoice& choice, std::ostream* out) {
    *out << (choice.castle ? "castle x" : "terrain x") << choice.scale;
}

class Level : public ::testing::TestWithParam<LevelChoice>, public Stage {
protected:
    Level() : Stage({1000.0 / 60}) {}

    void SetUp() override {
        if (!haveSamples()) {
            GTEST_SKIP() << noSamples;
        }
        ISceneNode* level =
            GetParam().castle ? static_cast<ISceneNode*>(addCastle(*scene, scale)) : addSampleTerrain(*scene, scale);
        auto triangles = worldTriangles(*level);
        bounds = irr::core::aabbox3df(triangles[0].pointA);
        for (const auto& triangle : triangles) {
            bounds.addInternalPoint(triangle.pointA);
        }
        bounds.MaxEdge.Y += 200 * scale;
        ISceneNode* enclosure = addEnclosure(*scene, bounds);
        const auto walls = worldTriangles(*enclosure);
        triangles.insert(triangles.end(), walls.begin(), walls.end());
        grid.emplace(std::move(triangles), 64 * scale);
        level->setVisible(false);
        world()->addNode(level);
        world()->addNode(enclosure);
    }

    /// A place above the level with this much room around it.
    vector3df freePlace(float room) {
        for (;;) {
            const vector3df place = bounds.getCenter() + dice.inCube(0.5) * bounds.getExtent();
            const auto below = world()->castRay(place, {place.X, bounds.MinEdge.Y, place.Z});
            if (below && below->fraction < 0.5F && grid->isClear(point(place), room)) {
                return place;
            }
        }
    }

    const float scale = GetParam().scale;
    const float metre = 32 * scale;
    const double duration = longRun ? 60 : 8;
    Dice dice{11};
    irr::core::aabbox3df bounds;
    std::optional<reference::Grid> grid;
};

INSTANTIATE_TEST_SUITE_P(Samples, Level,
                         ::testing::Values(LevelChoice{true, 1}, LevelChoice{true, 0.01F}, LevelChoice{true, 100},
                                           LevelChoice{false, 1}, LevelChoice{false, 0.01F}, LevelChoice{false, 100}));

TEST_P(Level, CharactersNeverPassThroughGetCaughtOrJitter) {
    CharacterSettings settings(metre);
    settings.world = world();
    settings.radius = 15 * scale;
    settings.height = 56 * scale;
    settings.stepHeight = 18 * scale;
    settings.speed = 160 * scale;
    settings.footOffset = 28 * scale;
    struct Wanderer {
        ISceneNode* node;
        CharacterAnimator* animator;
        vector3df last;
    };
    std::vector<Wanderer> crowd;
    for (int i = 0; i < (longRun ? 200 : 30); ++i) {
        ISceneNode* node = addNode(freePlace(30 * scale));
        crowd.push_back({node, attach(node, settings), node->getPosition()});
    }
    const auto checkWalls = [&] {
        for (Wanderer& wanderer : crowd) {
            const vector3df now = wanderer.node->getPosition();
            ASSERT_FALSE(grid->crosses(point(wanderer.last), point(now)))
                << ::testing::PrintToString(now / scale) << " at " << seconds();
            wanderer.last = now;
        }
    };
    for (int second = 1; second <= duration; ++second) {
        for (Wanderer& wanderer : crowd) {
            // At a whole second it is between ticks, so the capsule must be clear.
            for (const float y : {-13.0F, 0.0F, 13.0F}) {
                ASSERT_TRUE(grid->isClear(point(wanderer.last + vector3df(0, y * scale, 0)), 0.995 * settings.radius))
                    << ::testing::PrintToString(wanderer.last / scale);
            }
            wanderer.animator->setMoveDirection(vector3df(0, dice.between(0, 360), 0).rotationToDirection());
            if (dice.below(5) == 0) {
                wanderer.animator->jump();
            }
        }
        runTo(second, checkWalls);
    }

    for (Wanderer& wanderer : crowd) {
        wanderer.animator->setMoveDirection({});
    }
    runTo(duration + 12, checkWalls);
    runTo(duration + 13, [&] {
        for (const Wanderer& wanderer : crowd) {
            ASSERT_TRUE(wanderer.animator->isGrounded()) << ::testing::PrintToString(wanderer.last / scale);
            ASSERT_TRUE(near(wanderer.node->getPosition(), wanderer.last, 1e-3 * settings.radius));
        }
    });

    std::vector<float> furthest(crowd.size());
    for (int heading = 0; heading < 8; ++heading) {
        for (Wanderer& wanderer : crowd) {
            wanderer.animator->setMoveDirection(
                vector3df(0, 135.0F * static_cast<float>(heading), 0).rotationToDirection());
            wanderer.animator->jump();
        }
        runTo(seconds() + 0.5, [&] {
            for (std::size_t i = 0; i < crowd.size(); ++i) {
                const vector3df moved = crowd[i].node->getPosition() - crowd[i].last;
                furthest[i] = std::max(furthest[i], std::hypot(moved.X, moved.Z));
            }
        });
    }
    for (std::size_t i = 0; i < crowd.size(); ++i) {
        EXPECT_GT(furthest[i], settings.radius) << "caught at " << ::testing::PrintToString(crowd[i].last / scale);
    }
}

TEST_P(Level, BallsOfAnySizePutAnywhereComeToRest) {
    std::vector<BounceAnimator*> balls;
    for (int i = 0; i < (longRun ? 2000 : 60); ++i) {
        BounceSettings settings(metre);
        settings.world = world();
        settings.radius = dice.between(1, 60) * scale;
        settings.friction = dice.between(0.1, 1);
        settings.initialVelocity = dice.direction() * 10 * metre;
        balls.push_back(attach(addNode(bounds.getCenter() + dice.inCube(0.45) * bounds.getExtent()), settings));
    }
    for (irr::u32 second = 0; second < 300; second += 2) {
        frameAt(1000 * second);
    }
    EXPECT_TRUE(std::all_of(balls.begin(), balls.end(), [](const BounceAnimator* ball) { return ball->isResting(); }));
}

TEST_P(Level, BallsNeverPassThroughJitterOrGainOrLoseEnergy) {
    struct Thrown {
        ISceneNode* node;
        BounceAnimator* animator;
        vector3df last;
        double energy; ///< 0 for one that loses some.
        bool wasResting;
    };
    const auto energyOf = [&](const Thrown& ball) {
        return 0.5 * point(ball.animator->getVelocity()).getLengthSQ() +
               9.81 * metre * (ball.node->getPosition().Y - bounds.MinEdge.Y);
    };
    std::vector<Thrown> balls(longRun ? 1000 : 60);
    const auto checkPath = [&](Thrown& ball) {
        const vector3df now = ball.node->getPosition();
        if (now.X != ball.last.X || now.Y != ball.last.Y || now.Z != ball.last.Z) {
            ASSERT_FALSE(grid->crosses(point(ball.last), point(now)))
                << ::testing::PrintToString(now / scale) << " at " << seconds();
            ASSERT_TRUE(grid->isClear(point(now), 0.995 * 8 * scale))
                << ::testing::PrintToString(now / scale) << " at " << seconds();
        }
        ball.last = now;
    };
    for (std::size_t i = 0; i < balls.size(); ++i) {
        BounceSettings settings(metre);
        settings.world = world();
        settings.radius = 8 * scale;
        settings.initialVelocity = dice.direction() * metre * std::pow(10.0F, i < 2 ? 3 : dice.between(0, 3));
        const bool lossless = i % 3 == 0;
        settings.restitution = lossless ? 1 : dice.between(0, 0.9);
        settings.friction = lossless || i % 9 == 1 ? 0 : dice.between(0.1, 1);
        Thrown& ball = balls[i];
        ball.node = addNode(freePlace(9 * scale));
        ball.animator = attach(ball.node, settings);
        ball.last = ball.node->getPosition();
        ball.energy = lossless ? energyOf(ball) : 0;
        ball.animator->onBounce([&](const Impact& /*impact*/) { checkPath(ball); });
    }
    double worstChange = 0;
    runTo(duration, [&] {
        for (Thrown& ball : balls) {
            if (ball.wasResting) {
                ASSERT_TRUE(near(ball.node->getPosition(), ball.last, 1e-3 * 8 * scale));
            }
            checkPath(ball);
            ball.wasResting = ball.animator->isResting();
            worstChange = std::max(worstChange, ball.energy > 0 ? std::abs(energyOf(ball) / ball.energy - 1) : 0);
        }
    });
    EXPECT_LT(worstChange, 1e-4);
    if (longRun) {
        std::cout << "worst change of energy " << worstChange << "; at rest "
                  << std::count_if(balls.begin(), balls.end(), [](const Thrown& ball) { return ball.wasResting; })
                  << '\n';
    }
}

} // namespace
} // namespace irranim::test
