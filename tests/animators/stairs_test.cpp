// Stairs and doors against a plain geometric rule, for characters and walkers.

#include "support/stage.h"

#include <cstdlib>

namespace irranim::test {
namespace {

/// Steps that rise along +X from x = 0, each under a slab of ceiling, and wide enough for any approach.
struct Flight {
    int steps = 1;
    float rise = 0, tread = 0;
    float headroom = 0;        ///< The height of the tallest capsule that fits all the way.
    bool solidCourses = false; ///< Each is a slab under all the others, rather than a block of its own.

    [[nodiscard]] float top() const { return rise * static_cast<float>(steps); }
    [[nodiscard]] float length() const { return tread * static_cast<float>(steps - 1); }
    /// How much lower a capsule's round end can be than a flat one, beside an edge that is this far off its axis.
    static float relief(float beside, float radius) {
        return beside <= 0 ? 0 : (beside < radius ? radius - std::sqrt(radius * radius - beside * beside) : 1e3F);
    }
    /// The most by which the edges of the steps, and of ceilings at their heights, pinch a capsule.
    [[nodiscard]] float pinch(float radius) const {
        float most = 0;
        for (int sample = 0; sample <= 2000; ++sample) {
            const float x = (length() + radius) * static_cast<float>(sample) / 2000 - radius;
            float feet = 0;
            float head = top();
            for (int i = 0; i < steps; ++i) {
                const float edge = tread * static_cast<float>(i);
                const float y = rise * static_cast<float>(i + 1);
                feet = std::max(feet, y - relief(edge - x, radius));
                head = std::min(head, y + relief(std::max(x - edge - tread, -x), radius));
            }
            most = std::max(most, feet - head);
        }
        return most;
    }

    void build(Stage& stage, float radius) const {
        constexpr float half = 40;
        const float ceilingHeight = headroom + pinch(radius);
        stage.floor();
        for (int i = 0; i < steps; ++i) {
            const float x = tread * static_cast<float>(i);
            const float y = rise * static_cast<float>(i + 1);
            stage.addSolid({x, solidCourses ? y - rise : 0, -half},
                           {solidCourses || i + 1 == steps ? half : x + tread, y, half});
            const float ceiling = y + ceilingHeight;
            stage.addSolid({x, ceiling, -half}, {i + 1 == steps ? half : x + tread, ceiling + 3, half});
        }
    }
};

struct Climb {
    float angle = 0; ///< Degrees off straight.
    float speed = 3;
    bool crouched = false;
    bool down = false;
    bool walker = false;
};

void PrintTo(const Flight& flight, std::ostream* out) {
    *out << flight.steps << " steps of " << flight.rise << " by " << flight.tread << " under " << flight.headroom;
}
void PrintTo(const Climb& climb, std::ostream* out) {
    *out << (climb.walker ? "walker" : "character") << (climb.crouched ? " crouched" : "")
         << (climb.down ? " down" : " up") << " at " << climb.speed << "/s and " << climb.angle << " degrees";
}

struct Outcome {
    bool through = false;
    float highest = 0;
};

/// It has twice the time that the way takes on the flat.
Outcome attempt(const Flight& flight, const Climb& climb, Pace pace) {
    Stage stage(pace);
    flight.build(stage, 0.3F);
    const float way = flight.length() + 2;
    const vector3df direction = vector3df(0, 90 + climb.angle + (climb.down ? 180.0F : 0.0F), 0).rotationToDirection();
    const vector3df start = climb.down ? vector3df(way - 1, flight.top(), 0) : vector3df(-1, 0, 0);
    ISceneNode* node = stage.addNode(start);
    if (climb.walker) {
        WaypointSettings settings;
        settings.world = stage.world();
        settings.speed = climb.speed;
        settings.height = climb.crouched ? 1.1F : 1.8F;
        settings.waypoints.emplace_back(start + direction * (way / std::abs(direction.X)));
        attach(node, settings);
    } else {
        CharacterSettings settings;
        settings.world = stage.world();
        settings.speed = climb.speed;
        settings.crouchFactor = 1;
        // It starts in the open, so that it has room to crouch.
        settings.height = climb.crouched && climb.down ? 1.1F : 1.8F;
        auto* character = attach(node, settings);
        character->setCrouching(climb.crouched);
        character->setMoveDirection(direction);
    }
    Outcome outcome;
    const double seconds = 2 * way / (climb.speed * std::abs(direction.X));
    for (int part = 1; part <= 20 && !outcome.through; ++part) {
        stage.runTo(seconds * part / 20, [&] { outcome.highest = std::max(outcome.highest, node->getPosition().Y); });
        outcome.through = std::abs(node->getPosition().X - start.X) > way - 0.01F;
    }
    return outcome;
}

Climb anyClimb(Dice& dice) {
    return {dice.between(-60, 60), std::exp(dice.between(std::log(0.5), std::log(12))), dice.below(3) == 0,
            dice.below(3) == 0, dice.below(3) == 0};
}

const int stairSeeds = std::getenv("IRRANIM_LONG_RUN") ? 5000 : 150;

Pace paceFor(int seed) {
    return meetingPaces[1 + static_cast<std::size_t>(seed) % 4];
}

IRRANIM_MEETING_SUITE(Doors);

TEST_P(Doors, WithASillLetInWhatFits) {
    for (const bool walker : {false, true}) {
        for (const bool crouched : {false, true}) {
            const Climb climb{0, 3, crouched, false, walker};
            EXPECT_TRUE(attempt({1, 0.1F, 1, crouched ? 1.2F : 2.0F}, climb, GetParam()).through);
        }
    }
}

TEST_P(Doors, AWallOfCoursesIsNoStair) {
    for (const bool walker : {false, true}) {
        const Outcome outcome = attempt({30, 0.1F, 0.02F, 5, true}, {0, 3, false, false, walker}, GetParam());
        EXPECT_FALSE(outcome.through);
        EXPECT_LT(outcome.highest, 0.01);
    }
}

TEST_P(Doors, NorIsOneOfHighCoursesClimbedByJumping) {
    Flight{12, 0.5F, 0.1F, 9, true}.build(*this, 0.3F);
    CharacterSettings settings;
    settings.world = world();
    ISceneNode* node = addNode({-1, 0, 0});
    auto* character = attach(node, settings);
    character->setMoveDirection({1, 0, 0});
    runTo(4, [&] {
        character->jump();
        ASSERT_LT(node->getPosition().Y, settings.jumpHeight + 0.01);
    });
}

TEST_P(Doors, AKerbOfCoursesIsOneStep) {
    for (const bool walker : {false, true}) {
        EXPECT_TRUE(attempt({3, 0.12F, 0.02F, 5, true}, {0, 3, false, false, walker}, GetParam()).through);
    }
}

TEST(Stairs, ABodyThatFitsGetsThrough) {
    for (int seed = 0; seed < stairSeeds; ++seed) {
        Dice dice(static_cast<unsigned>(seed));
        const Climb climb = anyClimb(dice);
        const float spare = dice.below(2) == 0 ? dice.between(0.01, 0.1) : dice.between(0.1, 1);
        const Flight flight{dice.below(2) == 0 ? 1 : 2 + static_cast<int>(dice.below(8)), dice.between(0.02, 0.39),
                            dice.between(0.16, 0.6), (climb.crouched ? 1.1F : 1.8F) + spare, dice.below(2) == 0};
        EXPECT_TRUE(attempt(flight, climb, paceFor(seed)).through)
            << seed << ": " << ::testing::PrintToString(flight) << ", " << ::testing::PrintToString(climb);
    }
}

TEST(Stairs, NoneGetsThroughWhereItDoesNotFitOrGainsHeightWhereItCouldNotStand) {
    for (int seed = 0; seed < stairSeeds; ++seed) {
        Dice dice(static_cast<unsigned>(seed));
        Climb climb = anyClimb(dice);
        climb.down = false;
        const float height = climb.crouched ? 1.1F : 1.8F;
        const float tread = dice.between(0.01, 0.14);
        const float rise = tread * std::tan(dice.between(climb.walker ? 66 : 50, 85) * static_cast<float>(degree));
        const std::array<Flight, 3> flights{{{1, dice.between(0.41, 1.5), 1, 5},
                                             {1, dice.between(0.02, 0.39), 1, height - dice.between(0.01, 0.3)},
                                             {static_cast<int>(2 / rise) + 2, rise, tread, 5, dice.below(2) == 0}}};
        const std::size_t kind = dice.below(3);
        const Outcome outcome = attempt(flights[kind], climb, paceFor(seed));
        // At the foot of a rough slope it may stand on what is no higher than a step.
        EXPECT_TRUE(!outcome.through && outcome.highest <= (kind == 0 ? 0.001F : 0.401F))
            << seed << ": " << ::testing::PrintToString(flights[kind]) << ", " << ::testing::PrintToString(climb)
            << " got to " << outcome.highest;
    }
}

IRRANIM_MEETING_SUITE(KnockBack);

TEST_P(KnockBack, SteeringInTheAirNeverBrakesTheWayThatItPoints) {
    CharacterSettings settings;
    settings.world = floor();
    ISceneNode* node = addNode();
    auto* character = attach(node, settings);
    float landed = 0;
    character->onLand([&](const BodyContact& landing) { landed = landing.point.X; });
    runTo(0.1);
    character->setMoveDirection({1, 0, 0});
    character->setVelocity({15, 8, 0});
    runTo(2);
    EXPECT_NEAR(landed, 15 * 2 * 8 / 9.81, 0.01);
}

} // namespace
TEST(Stairs, AreClimbedAlongAWallThatLeansOver) {
    Stage stage;
    stage.floor();
    for (int step = 1; step <= 4; ++step) {
        stage.addSolid({static_cast<float>(step), 0, -1}, {9, 0.25F * static_cast<float>(step), 3});
    }
    stage.world()->addQuad({-2, 0, -0.5F}, {9, 0, -0.5F}, {9, 5, 0}, {-2, 5, 0});
    CharacterSettings body;
    body.world = stage.world();
    ISceneNode* node = stage.addNode();
    attach(node, body)->setMoveDirection({1, 0, -0.2F});
    stage.runTo(2);
    EXPECT_NEAR(node->getPosition().Y, 1, 1e-3);
}

} // namespace irranim::test
