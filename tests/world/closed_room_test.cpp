// Bodies and balls in a closed room that moves and turns, with panels, presses and each other's capsules.

#include "support/zoo.h"

namespace irranim::test {
namespace {

const vector3df roomSize(8, 4, 8);
constexpr int bodyCount = 4;
constexpr int ballCount = 4;
constexpr float ballRadius = 0.125F;
/// The room and its machines go at up to 2 and 3 units/s, a body runs at 6, and a ball is thrown at 6 and falls 4.
constexpr float topSpeed = 40;

/// Files keep six decimals of a node's position, so numbers that are to survive them are sixteenths.
float sixteenths(Dice& dice, float low, float high) {
    return std::round(dice.between(low, high) * 16) / 16;
}

vector3df inSpaceOf(ISceneNode* space, const vector3df& point) {
    placeOf(space);
    irr::core::matrix4 toLocal;
    space->getAbsoluteTransformation().getInverse(toLocal);
    vector3df local = point;
    toLocal.transformVect(local);
    return local;
}

class Room {
public:
    /// `order` only shuffles the order in which the same things are added.
    Room(unsigned seed, unsigned order, Pace pace) : stage(pace), dice_(seed) {
        std::vector<std::function<void()>> additions;
        room_ = stage.addNode();
        room_->setName("room");
        stage.world();
        addShell(additions);
        addMachines(additions);
        for (int i = 0; i < bodyCount + ballCount; ++i) {
            addRider(additions, i);
        }
        Dice shuffle(order);
        for (; !additions.empty(); additions.pop_back()) {
            std::swap(additions[shuffle.below(additions.size())], additions.back());
            additions.back()();
        }
        stage.frame();
    }

    static std::string nameOf(int rider) { return (rider < bodyCount ? "body" : "ball") + std::to_string(rider); }
    [[nodiscard]] ISceneNode* rider(int index) const { return stage.node(nameOf(index).c_str()); }
    [[nodiscard]] vector3df centreOf(int index) const {
        return rider(index)->getPosition() + vector3df(0, index < bodyCount ? 0.9F : 0, 0);
    }

    /// What a game does between frames.
    void meddle(Dice& dice) const {
        const auto index = static_cast<int>(dice.below(bodyCount + ballCount));
        const vector3df direction = dice.direction();
        const std::size_t choice = dice.below(4);
        ISceneNode* node = rider(index);
        if (choice == 0 || !node->isVisible()) {
            node->setVisible(!node->isVisible());
        } else if (auto* body = find<CharacterAnimator>(node)) {
            body->setMoveDirection(direction);
            body->setRunning(choice == 1);
            if (choice == 2) {
                body->jump();
            }
        } else {
            find<BounceAnimator>(node)->setVelocity(direction * 6);
        }
    }

    void reload() {
        stage.reload();
        driveAll();
    }

    /// The room and its machines move by time alone, as a game's own animators would move them.
    void driveAll() {
        const double start = stage.seconds();
        const auto driveFromNow = [&](const char* name, auto move) {
            drive(stage.node(name), [=](ISceneNode& node, double t) { move(node, std::min(start + t, stopsAt)); });
        };
        driveFromNow("room", [way = way_, turn = turn_](ISceneNode& node, double t) {
            node.setPosition(way * static_cast<float>(std::sin(0.7 * t)));
            node.setRotation({static_cast<float>(turn.X * std::sin(t)), static_cast<float>(turn.Y * t), 0});
        });
        const auto stroke = [](double t, double period) {
            return static_cast<float>(0.5 - 0.5 * std::cos(360 * degree * t / period));
        };
        driveFromNow("panel", [=](ISceneNode& node, double t) {
            node.setPosition({-4.25F + 8.5F * stroke(t, stopsAt), 2, 0});
        });
        driveFromNow("press", [=, place = pressAt_](ISceneNode& node, double t) {
            node.setPosition(place - vector3df(0, 3 * stroke(t, stopsAt / 3), 0));
        });
        stage.frame();
    }

    /// Then the panel is behind its wall again and the press is up.
    static constexpr double stopsAt = 12;
    Stage stage;

private:
    using Additions = std::vector<std::function<void()>>;

    void addBox(Additions& additions, const char* name, const vector3df& centre, const vector3df& size) {
        additions.emplace_back([=] {
            ISceneNode* box = stage.scene->addCubeSceneNode(1, room_, -1, centre, {}, size);
            box->setName(name);
            stage.world()->addNode(box);
        });
    }

    void addShell(Additions& additions) {
        way_ = dice_.inCube(1.5);
        turn_ = {dice_.below(2) == 0 ? dice_.between(0, 8) : 0, dice_.between(-25, 25), 0};
        if (dice_.below(2) == 0) {
            addBox(additions, "", {0, 2, 0}, roomSize);
            return;
        }
        for (const float side : {-1.0F, 1.0F}) {
            addBox(additions, "", {4.25F * side, 2, 0}, {0.5F, 5, 9});
            addBox(additions, "", {0, 2, 4.25F * side}, {9, 5, 0.5F});
            addBox(additions, "", {0, 2 + 2.25F * side, 0}, {9, 0.5F, 9});
        }
    }

    void addMachines(Additions& additions) {
        pressAt_ = {sixteenths(dice_, -2, 2), 4.5F, sixteenths(dice_, -2, 2)};
        addBox(additions, "panel", {-4.25F, 2, 0}, {0.25F, 4, sixteenths(dice_, 4, 8)});
        addBox(additions, "press", pressAt_, {3, 3, 3});
    }

    void addRider(Additions& additions, int index) {
        const vector3df place(-3 + 2 * static_cast<float>(index % 4), index < bodyCount ? 0 : 0.5F,
                              sixteenths(dice_, 0.5, 3) * (index < bodyCount ? 1.0F : -1.0F));
        const float restitution = std::min(dice_.between(0, 1.3), 1.0F);
        const float friction = std::max(dice_.between(-0.2, 0.8), 0.0F);
        additions.emplace_back([=] {
            ISceneNode* node = stage.addNode(place);
            node->setName(nameOf(index).c_str());
            CharacterSettings body;
            BounceSettings ball;
            ball.world = body.world = stage.world();
            ball.radius = ballRadius;
            ball.restitution = restitution;
            ball.friction = friction;
            index < bodyCount ? static_cast<void>(attach(node, body)) : static_cast<void>(attach(node, ball));
            if (index < bodyCount - 1) {
                stage.world()->addCapsule(node);
            }
        });
    }

    Dice dice_;
    ISceneNode* room_ = nullptr;
    vector3df way_, turn_, pressAt_;
};

unsigned seedCount(unsigned quick) {
    return std::getenv("IRRANIM_LONG_RUN") ? 50 * quick : quick;
}

} // namespace

TEST(ClosedRoom, NothingLeavesIsTrappedOrGainsSpeedWithoutEnd) {
    for (unsigned seed = 0; seed < seedCount(20); ++seed) {
        Room room(seed, seed, meetingPaces[seed % meetingPaces.size()]);
        room.driveAll();
        const auto check = [&] {
            ISceneNode* shell = room.stage.node("room");
            for (int i = 0; i < bodyCount + ballCount; ++i) {
                const vector3df place = inSpaceOf(shell, room.centreOf(i)) - vector3df(0, 2, 0);
                const auto* ball = find<BounceAnimator>(room.rider(i));
                const float speed =
                    (ball ? ball->getVelocity() : find<CharacterAnimator>(room.rider(i))->getVelocity()).getLength();
                const bool inside = irr::core::aabbox3df(roomSize * -0.5F, roomSize * 0.5F).isPointInside(place);
                ASSERT_TRUE((inside || !room.rider(i)->isVisible()) && speed < topSpeed)
                    << "seed " << seed << ": " << Room::nameOf(i) << " is at " << ::testing::PrintToString(place)
                    << " with speed " << speed << " after " << room.stage.seconds();
            }
        };
        Dice dice(seed);
        while (room.stage.seconds() < Room::stopsAt && !HasFailure()) {
            room.meddle(dice);
            if (dice.below(20) == 0) {
                room.reload();
            }
            room.stage.runTo(room.stage.seconds() + dice.between(0.01, 0.4), check);
        }
        for (int i = 0; i < bodyCount + ballCount; ++i) {
            room.rider(i)->setVisible(true);
        }
        room.stage.runTo(room.stage.seconds() + 1.5, check);
        for (int i = 0; i < bodyCount + ballCount; ++i) {
            const vector3df inPress = inSpaceOf(room.stage.node("press"), room.centreOf(i));
            EXPECT_FALSE(irr::core::aabbox3df(-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F).isPointInside(inPress))
                << "seed " << seed << ": " << Room::nameOf(i);
        }
        ASSERT_FALSE(HasFailure());
    }
}

// Bounces multiply any difference, and the engine's files round nodes' angles, so each comparison is a short one.
// Even so that rounding shows in 6 of 1,000 seeds, so the long run has more seeds only for the order of adding.
TEST(ClosedRoom, GoesOnAlikeAfterALoadAndInAnyOrderOfAdding) {
    for (unsigned seed = 0; seed < seedCount(20); ++seed) {
        for (const bool reloads : {false, true}) {
            if (reloads && seed >= 20) {
                continue;
            }
            std::array<std::vector<vector3df>, 2> ends;
            for (const unsigned twin : {0U, 1U}) {
                Room room(seed, reloads ? 0 : twin, meetingPaces[seed % meetingPaces.size()]);
                room.driveAll();
                Dice dice(seed);
                const double end = reloads ? dice.between(0.5, 8) : 1;
                while (room.stage.seconds() < end) {
                    room.meddle(dice);
                    room.stage.runTo(room.stage.seconds() + dice.between(0.01, 0.3));
                }
                if (reloads && twin == 1) {
                    room.reload();
                }
                room.stage.runTo(room.stage.seconds() + 0.25);
                for (int i = 0; i < bodyCount + ballCount; ++i) {
                    room.rider(i)->setVisible(true);
                }
                room.stage.runTo(room.stage.seconds() + 0.25);
                for (int i = 0; i < bodyCount + ballCount; ++i) {
                    ends[twin].push_back(room.centreOf(i));
                }
            }
            for (std::size_t i = 0; i < ends[0].size(); ++i) {
                EXPECT_TRUE(near(ends[1][i], ends[0][i], 2e-3))
                    << "seed " << seed << (reloads ? ", loaded: " : ", shuffled: ")
                    << Room::nameOf(static_cast<int>(i));
            }
        }
    }
}

} // namespace irranim::test
