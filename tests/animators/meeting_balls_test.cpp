#include "support/samples.h"
#include "support/zoo.h"

namespace irranim::test {
namespace {

/// Balls that meet: by default of radius 0.1, with no gravity and no losses.
class BallTable : public Stage {
public:
    explicit BallTable(Pace pace = {20}) : Stage(pace) {
        settings.world = world();
        settings.hitsBalls = true;
        settings.radius = 0.1F;
        settings.restitution = 1;
        settings.friction = 0;
        settings.gravity = {};
    }

    BounceAnimator* add(const vector3df& place, const vector3df& velocity = {}) {
        settings.initialVelocity = velocity;
        nodes.push_back(addNode(place));
        return balls.emplace_back(attach(nodes.back(), settings));
    }
    /// As in a game.
    void takeDefaults() {
        const float radius = settings.radius;
        settings = BounceSettings();
        settings.world = floor();
        settings.hitsBalls = true;
        settings.radius = radius;
    }
    void addWalls(float halfX, float halfZ) {
        for (const vector3df& inward :
             {vector3df(1, 0, 0), vector3df(-1, 0, 0), vector3df(0, 0, 1), vector3df(0, 0, -1)}) {
            world()->addPlane({-inward * vector3df(halfX, 0, halfZ), inward});
        }
    }
    /// Fifteen that touch, with the first at the origin, along +X.
    void addRack() {
        for (int row = 0; row < 5; ++row) {
            for (int seat = 0; seat <= row; ++seat) {
                add(vector3df(std::sqrt(3.F) * static_cast<float>(row), 0, static_cast<float>(2 * seat - row)) *
                    settings.radius);
            }
        }
    }
    void pour(int count, unsigned seed) {
        Dice dice(seed);
        for (int i = 0; i < count; ++i) {
            const int layer = i / 9;
            const int row = i / 3 % 3;
            add(vector3df(static_cast<float>(i % 3 - 1), static_cast<float>(layer + 1), static_cast<float>(row - 1)) *
                    0.26F +
                dice.inCube(0.02F));
        }
    }
    /// After a load.
    void findBalls() {
        nodes = findNodes<BounceAnimator>(scene);
        balls.clear();
        for (ISceneNode* each : nodes) {
            balls.push_back(find<BounceAnimator>(each));
        }
    }

    [[nodiscard]] std::vector<vector3df> places() const {
        std::vector<vector3df> all;
        for (const ISceneNode* each : nodes) {
            all.push_back(each->getPosition());
        }
        return all;
    }
    [[nodiscard]] double energy() const {
        double sum = 0;
        for (std::size_t i = 0; i < balls.size(); ++i) {
            const BounceSettings ball = balls[i]->getSettings();
            const double rim = balls[i]->getAngularVelocity().getLength() * degree * ball.radius;
            sum += ball.mass * (0.5 * balls[i]->getVelocity().getLengthSQ() + 0.2 * rim * rim -
                                ball.gravity.dotProduct(nodes[i]->getPosition()));
        }
        return sum;
    }
    /// As a share of a diameter, for balls of one size.
    [[nodiscard]] float deepestOverlap() const {
        float deepest = 0;
        const std::vector<vector3df> all = places();
        for (std::size_t i = 0; i < all.size(); ++i) {
            for (std::size_t k = 0; k < i; ++k) {
                deepest = std::max(deepest, 1 - all[i].getDistanceFrom(all[k]) / (2 * settings.radius));
            }
        }
        return deepest;
    }
    [[nodiscard]] bool allRest() const {
        return std::all_of(balls.begin(), balls.end(), std::mem_fn(&BounceAnimator::isResting));
    }

    BounceSettings settings;
    std::vector<ISceneNode*> nodes;
    std::vector<BounceAnimator*> balls;
};

class MeetingBalls : public ::testing::TestWithParam<Pace>, public BallTable {
protected:
    MeetingBalls() : BallTable(GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(Paces, MeetingBalls, ::testing::ValuesIn(meetingPaces));

class BallHeap : public ::testing::Test, public BallTable {};

TEST_P(MeetingBalls, PassABlowAlongARow) {
    for (const float x : {0.F, 0.2F, 0.4F, 0.6F}) {
        add({x, 0, 0});
    }
    add({-1.2F, 0, 0}, {1, 0, 0});
    runTo(2);
    const std::array<float, 5> expected{0, 0.2F, 0.4F, 1.6F, -0.2F};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_TRUE(near(nodes[i]->getPosition(), {expected[i], 0, 0}, 1e-6));
        EXPECT_TRUE(near(balls[i]->getVelocity(), {i == 3 ? 1.F : 0.F, 0, 0}, 1e-6));
    }
}

TEST_P(MeetingBalls, ShareTheirSpeedByRestitutionAndMass) {
    struct Row {
        float restitution, mass, first, second;
    };
    for (const Row& row :
         {Row{1, 1, 0, 1}, Row{0.5F, 1, 0.25F, 0.75F}, Row{0, 1, 0.5F, 0.5F}, Row{1, 3, -0.5F, 0.5F}}) {
        for (const float speed : {0.01F, 1.F, 100.F}) {
            BallTable table(GetParam());
            table.settings.restitution = row.restitution;
            table.add({-0.2F - 0.1F * speed, 0, 0}, {speed, 0, 0});
            table.settings.mass = row.mass;
            table.add({});
            table.runTo(0.3);
            EXPECT_TRUE(near(table.balls[0]->getVelocity(), {row.first * speed, 0, 0}, 1e-6 * speed));
            EXPECT_TRUE(near(table.nodes[1]->getPosition(), {0.2F * row.second * speed, 0, 0}, 1e-6 * (1 + speed)));
        }
    }
}

TEST_P(MeetingBalls, HitTwoAtOnceAlike) {
    add({-1, 0, 0}, {1, 0, 0});
    add({0, 0, 0.1F});
    add({0, 0, -0.1F});
    runTo(1);
    const float along = 0.4F * std::sqrt(3.F); // 0.693
    EXPECT_TRUE(near(balls[0]->getVelocity(), {-0.2F, 0, 0}));
    EXPECT_TRUE(near(balls[1]->getVelocity(), vector3df(std::sqrt(0.75F), 0, 0.5F) * along));
    EXPECT_TRUE(near(balls[2]->getVelocity(), vector3df(std::sqrt(0.75F), 0, -0.5F) * along));
}

TEST_P(MeetingBalls, CutThinlyOrMiss) {
    settings.radius = 0.028575F;
    for (const float y : {0.F, 1.F}) {
        add({0, y, 0}, {10, 0, 0});
        add({1, y, y == 0 ? 0.055F : 0.058F});
    }
    add({0, 2, 0}, {-10, 0, 0});
    add({0.05715F, 2, 0});
    runTo(0.2);
    EXPECT_TRUE(near(balls[1]->getVelocity(), {0.738F, 0, 2.615F}, 1e-3));
    EXPECT_TRUE(near(balls[3]->getVelocity(), {}, 0));
    EXPECT_TRUE(near(balls[5]->getVelocity(), {}, 0));
}

/// The slip of 2 is stopped by an impulse of 2/7; a friction of 0.1 gives only a tenth of the blow of 0.9.
TEST_P(MeetingBalls, ThrowEachOtherBySpinAsTextbooksSay) {
    settings.restitution = 0.8F;
    for (const float friction : {0.1F, 1.F}) {
        settings.friction = friction;
        BounceAnimator* cue = add({-1, 9 * friction, 0}, {1, 0, 0});
        BounceAnimator* object = add({0, 9 * friction, 0});
        cue->setAngularVelocity({0, static_cast<float>(20 / degree), 0}); // Its front goes towards -Z.
        runTo(seconds() + 1);
        const float sideways = std::min(friction * 0.9F, 2.F / 7);
        EXPECT_TRUE(near(cue->getVelocity(), {0.1F, 0, sideways}));
        EXPECT_TRUE(near(object->getVelocity(), {0.9F, 0, -sideways}));
        EXPECT_NEAR(cue->getAngularVelocity().Y * degree, 20 - 2.5 * sideways / 0.1, 1e-3);
        EXPECT_NEAR(object->getAngularVelocity().Y * degree, -2.5 * sideways / 0.1, 1e-3);
    }
}

TEST_P(MeetingBalls, NameEachOtherAtTheExactTime) {
    std::vector<Impact> impacts;
    for (BounceAnimator* ball : {add({-1, 0, 0}, {3, 0, 0}), add({})}) {
        ball->onBounce([&](const Impact& impact) { impacts.push_back(impact); });
    }
    frame();
    const Prediction prediction = balls[0]->predict(1);
    ASSERT_EQ(prediction.impacts.size(), 1U);
    EXPECT_EQ(prediction.impacts[0].node, nodes[1]);
    EXPECT_TRUE(near(prediction.points.back(), {-0.2F, 0, 0}));
    settings.initialVelocity = {3, 0, 0};
    EXPECT_TRUE(near(predict(settings, {-1, 0, 0}, 1).points.back(), {-0.2F, 0, 0}));
    runTo(1);
    ASSERT_EQ(impacts.size(), 2U);
    for (std::size_t i = 0; i < impacts.size(); ++i) {
        EXPECT_EQ(impacts[i].node, nodes[1 - i]);
        EXPECT_NEAR(impacts[i].time, 0.8 / 3, 1e-7);
        EXPECT_FLOAT_EQ(impacts[i].speed, 3);
        EXPECT_TRUE(near(impacts[i].point, {-0.1F, 0, 0}));
        EXPECT_TRUE(near(impacts[i].normal, {i == 0 ? -1.F : 1.F, 0, 0}));
    }
}

TEST_P(MeetingBalls, GoThroughOneThatDoesNotHitOrIsHidden) {
    add({-1, 0, 0}, {2, 0, 0});
    add({0.5F, 0, 0});
    settings.hitsBalls = false;
    add({});
    runTo(0.1);
    nodes[1]->setVisible(false);
    runTo(1);
    EXPECT_TRUE(near(nodes[0]->getPosition(), {1, 0, 0}));
}

TEST_P(MeetingBalls, RestOnEachOtherAndFallWhenTheirSupportGoes) {
    settings.gravity = {0, -9.81F, 0};
    settings.restitution = BounceSettings().restitution;
    floor();
    addWalls(0.2F, 0.1F);
    add({-0.1F, 0.1F, 0});
    add({0.1F, 0.1F, 0});
    add({0, 0.6F, 0});
    runTo(5);
    EXPECT_TRUE(allRest());
    EXPECT_TRUE(near(nodes[2]->getPosition(), {0, 0.2732F, 0}, 1e-3));
    nodes[0]->remove();
    runTo(10);
    EXPECT_NEAR(nodes[2]->getPosition().Y, 0.1, 1e-3);
}

TEST_P(MeetingBalls, AreStruckAtRestByWhatMoves) {
    takeDefaults();
    settings.friction = 0;
    settings.restitution = 0.5F;
    for (int lane = 0; lane < 4; ++lane) { // At four moments of a tick, each while all the others rest or are gone.
        const auto x = static_cast<float>(10 * lane);
        const float gap = 0.5F + 0.004F * static_cast<float>(lane);
        BounceAnimator* ball = add({x, 0.1F, gap + 0.1F});
        ISceneNode* pusher = addSolid({x - 1, 0, -1}, {x + 1, 1, 0});
        runTo(seconds() + 1);
        ASSERT_TRUE(ball->isResting());
        convey(pusher, {0, 0, 1});
        runTo(seconds() + 1);
        EXPECT_TRUE(near(ball->getVelocity(), {0, 0, 1.5F}, 1e-3));
        const float sinceBlow = pusher->getPosition().Z + 0.5F - gap; // Its middle is half a metre behind its front.
        EXPECT_NEAR(nodes.back()->getPosition().Z, gap + 0.1F + 1.5F * sinceBlow, 1e-3);
        nodes.back()->remove();
        pusher->remove();
    }
}

TEST_P(MeetingBalls, StackInATube) {
    takeDefaults();
    addWalls(0.1F, 0.1F);
    for (const float y : {0.2F, 0.5F, 0.9F}) {
        add({0, y, 0});
    }
    runTo(5);
    EXPECT_TRUE(allRest());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        EXPECT_NEAR(nodes[i]->getPosition().Y, 0.1 + 0.2 * static_cast<double>(i), 1e-3);
    }
}

TEST_P(MeetingBalls, PartGentlyWhenMadeOnOneSpot) {
    takeDefaults();
    for (int i = 0; i < 6; ++i) {
        add({0, 0.1F, 0});
    }
    runTo(4, [&] {
        for (const BounceAnimator* ball : balls) {
            ASSERT_LT(ball->getVelocity().getLength(), 3);
        }
    });
    EXPECT_LT(deepestOverlap(), 0.01F);
}

TEST(MeetingBallsAtAnyRate, BreakLosesNothingAndIsTheSame) {
    std::vector<vector3df> first;
    for (const Pace& pace : framePaces) {
        BallTable table(pace);
        table.settings.radius = 0.028575F;
        table.addWalls(1.27F, 0.635F);
        table.addRack();
        table.add({-0.9F, 0, 0.001F}, {10, 0, 0});
        table.runTo(3, [&] { ASSERT_NEAR(table.energy(), 50, 50 * 1e-4); });
        first = first.empty() ? table.places() : first;
        EXPECT_TRUE(samePoses(table.places(), first, 0)) << pace.milliseconds;
    }
}

TEST(MeetingBallsAtAnyRate, HeapIsTheSameAlsoAfterALoad) {
    std::vector<vector3df> first;
    for (std::size_t run = 0; run < 2 * framePaces.size(); ++run) {
        BallTable table(framePaces[run % framePaces.size()]);
        table.takeDefaults();
        table.addWalls(0.45F, 0.45F);
        table.pour(45, 1);
        if (run >= framePaces.size()) {
            table.runTo(0.313 * static_cast<double>(run - 5));
            table.reload();
            table.findBalls();
        }
        table.runTo(3);
        first = first.empty() ? table.places() : first;
        EXPECT_TRUE(samePoses(table.places(), first, 1e-5)) << run;
    }
}

TEST_F(BallHeap, SleepsAndWakesWhenItIsHitOrItsFloorGoes) {
    takeDefaults();
    addWalls(0.45F, 0.45F);
    ISceneNode* shelf = addSolid({-1, -0.5F, -1}, {1, 0.05F, 1});
    pour(90, 2);
    runTo(10, [&] { ASSERT_LT(deepestOverlap(), 0.02F); });
    ASSERT_TRUE(allRest());
    const std::vector<vector3df> asleep = places();
    runTo(11);
    EXPECT_TRUE(samePoses(places(), asleep, 0));

    settings.mass = 10;
    add({0.02F, 3, 0}, {0, -8, 0});
    runTo(11.5);
    std::vector<vector3df> woken = places();
    woken.pop_back();
    EXPECT_FALSE(samePoses(woken, asleep, 0.01));
    runTo(21);
    ASSERT_TRUE(allRest());
    const double before = energy();
    shelf->remove();
    runTo(31);
    EXPECT_TRUE(allRest());
    EXPECT_LT(energy(), before - 0.9 * 100 * 9.81 * 0.05);
}

TEST_F(BallHeap, RidesInALift) {
    takeDefaults();
    ISceneNode* car = addSolid({-0.45F, 1, -0.45F}, {0.45F, 5, 0.45F});
    pour(27, 3);
    for (ISceneNode* each : nodes) {
        each->setPosition(each->getPosition() + vector3df(0, 1, 0));
    }
    runTo(6);
    convey(car, {0.3F, 1, 0});
    runTo(10, [&] {
        ASSERT_LT(deepestOverlap(), 0.02F);
        for (const vector3df& place : places()) {
            const vector3df inCar = place - car->getPosition();
            ASSERT_TRUE(std::max(std::abs(inCar.X), std::abs(inCar.Z)) < 0.36F && inCar.Y > -1.91F);
        }
    });
    for (const BounceAnimator* ball : balls) {
        EXPECT_TRUE(near(ball->getVelocity(), {0.3F, 1, 0}, 0.05));
    }
}

TEST(BallsAgainstAWall, LetACapsulePassThatLeavesThemNoRoom) {
    for (const int count : {2, 3, 6}) {
        for (const float speed : {0.2F, 0.5F, 1.4F}) {
            SCOPED_TRACE(testing::Message() << count << " balls, " << speed << " m/s");
            BallTable table({16});
            table.takeDefaults();
            table.settings.restitution = 0.3F;
            table.addWalls(5, 2);
            for (int i = 0; i < count; ++i) {
                table.add({0, 0.1F, 1.9F - 0.2F * static_cast<float>(i)});
            }
            ISceneNode* wader = table.addNode({});
            table.world()->addCapsule(wader);
            convey(wader, {0, 0, speed});
            float deepest = 0;
            table.runTo(1.7 / speed, [&] {
                deepest = std::max(deepest, table.deepestOverlap());
                for (const vector3df& place : table.places()) {
                    ASSERT_TRUE(place.Z < 1.901F && place.Y > 0.099F);
                }
            });
            // What counts as no room, and the way of two ticks.
            EXPECT_LT(deepest, 0.075F + 2 * 0.016F * speed / 0.2F);
        }
    }
}

TEST_F(BallHeap, SurvivesWhateverCallbacksDo) {
    takeDefaults();
    addWalls(0.45F, 0.45F);
    pour(60, 4);
    Dice dice(4);
    for (BounceAnimator* ball : balls) {
        ball->onBounce([&](const Impact&) {
            const auto index = static_cast<std::size_t>(dice.between(0, 59.9F));
            const int deed = static_cast<int>(dice.between(0, 60));
            if (!nodes[index]) {
                return;
            }
            if (deed == 0) {
                scene->addToDeletionQueue(std::exchange(nodes[index], nullptr));
            } else if (deed == 1) {
                nodes[index] = nullptr;
                detach(balls[index]);
            } else if (deed == 2) {
                nodes[index]->setPosition({0, 2, 0});
            } else if (deed == 3) {
                balls[index]->applyImpulse(dice.inCube(2));
            } else if (deed == 4) {
                balls[index]->setSetting("HitsBalls", balls[index]->getSettings().hitsBalls ? "false" : "true");
            } else if (deed == 5) {
                EXPECT_FALSE(balls[index]->predict(0.1F).points.empty());
            }
        });
    }
    runTo(6, [&] {
        for (const ISceneNode* each : nodes) {
            const vector3df place = each ? each->getPosition() : vector3df(0, 1, 0);
            ASSERT_TRUE(std::max(std::abs(place.X), std::abs(place.Z)) < 0.351F && place.Y > 0.099F);
        }
    });
}

TEST_F(BallHeap, NeedsAWorld) {
    settings.world = nullptr;
    add({});
    runTo(1);
    EXPECT_TRUE(said({"HitsBalls", "World"}));
}

/// Until the sweepers start, nothing gives the balls energy.
TEST(BallsInTheCastle, NeitherEscapeNorGainEnergy) {
    if (!haveSamples()) {
        GTEST_SKIP() << noSamples;
    }
    for (unsigned seed = 0; seed < (std::getenv("IRRANIM_LONG_RUN") ? 12U : 1U); ++seed) {
        BallTable table(meetingPaces[2 + seed % 3]);
        table.settings.gravity = BounceSettings().gravity;
        table.world()->addNode(addCastle(*table.scene, 1.F / 32));
        const irr::core::aabbox3df room(44, 5.5F, 54, 60, 12, 60);
        table.world()->addNode(addEnclosure(*table.scene, room));
        Dice dice(seed);
        for (int i = 0; i < 300; ++i) {
            const int layer = i / 60;
            const int row = i / 10 % 6;
            table.settings.radius = dice.between(0.08F, 0.3F);
            table.settings.mass = dice.between(0.2F, 5);
            table.settings.restitution = dice.between(0, 1);
            table.settings.friction = dice.between(0, 0.8F);
            table.add(vector3df(47, 7, 55) +
                          vector3df(static_cast<float>(i % 10) * 0.5F, static_cast<float>(layer),
                                    static_cast<float>(row) * 0.7F) +
                          vector3df(0, i % 2 == 0 ? 0.F : 0.45F, 0),
                      dice.inCube(8));
        }
        table.frame();
        double least = table.energy();
        const double scale = least - 9.81 * 5.5 * 2.6 * 300;
        const irr::core::aabbox3df walls(room.getCenter() - room.getExtent() * 0.51F,
                                         room.getCenter() + room.getExtent() * 0.51F);
        const auto noneEscapes = [&] {
            for (const vector3df& place : table.places()) {
                ASSERT_TRUE(walls.isPointInside(place)) << seed;
            }
        };
        table.runTo(4, [&] {
            noneEscapes();
            ASSERT_LT(table.energy(), least + 1e-3 * scale) << seed;
            least = std::min(least, table.energy());
        });
        for (const float x : {46.F, 50.F}) {
            drive(table.addSolid({x - 0.1F, 12.9F, 54}, {x + 0.1F, 15, 60}), [x](ISceneNode& node, double time) {
                node.setPosition({x + static_cast<float>(std::sin(x / 25 * time)),
                                  static_cast<float>(std::max(13.95 - 7 * time, 6.95)), 57});
                node.setRotation({0, static_cast<float>(x * time), 0});
            });
        }
        table.runTo(8, [&] {
            noneEscapes();
            for (const BounceAnimator* ball : table.balls) {
                ASSERT_LT(ball->getVelocity().getLength(), 40) << seed;
            }
        });
    }
}

} // namespace
} // namespace irranim::test
