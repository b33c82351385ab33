#include "navigation/course_stage.h"

namespace irranim::test {
namespace {

/// Goes by way of one point.
class DetourByPost final : public Pathfinder {
public:
    Path findPath(const vector3df& from, const vector3df& to) override { return {{from, {0, 0, 4}, to}, true}; }
};

} // namespace

IRRANIM_MOVER_SUITE(Following);

TEST_P(Following, GoesRoundABlockAtItsSpeed) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    Unit& unit = send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    EXPECT_EQ(unit.route->getState(), WalkState::Moving);
    EXPECT_NEAR(unit.route->getDistanceLeft(), 10.415, cell);
    const double time = runUntilFinished(9, [&] {
        const vector3df place = unit.place();
        EXPECT_GT(std::hypot(std::max(std::abs(place.X) - 1, 0.F), std::max(place.Z - 1, 0.F)), 0.3 - cell);
    });
    EXPECT_NEAR(time, 10.415 / 2, 0.1);
    EXPECT_TRUE(near(unit.place(), {5, 0, 0}, 1e-3));
    EXPECT_EQ(unit.route->getState(), WalkState::Idle);
    EXPECT_EQ(unit.finishes, 1);
    EXPECT_EQ(unit.blocks, 0);
}

TEST_P(Following, IsBlockedAtAGap) {
    addSolid({0, -1, 0}, {4, 0, 4});
    addSolid({6, -1, 0}, {10, 0, 4});
    Unit& unit = send(GetParam(), {1, 0, 2}, {8, 0, 2});
    runTo(5);
    EXPECT_TRUE(near(unit.place(), {3.7F, 0, 2}, cell));
    EXPECT_EQ(unit.route->getState(), WalkState::Blocked);
    EXPECT_EQ(unit.blocks, 1);
    EXPECT_EQ(unit.finishes, 0);
}

TEST_P(Following, KeepsItsFeetOnTheGround) {
    world()->addQuad({0, 2, -3}, {4, 0, -3}, {4, 0, 3}, {0, 2, 3});
    world()->addQuad({8, 2, -3}, {4, 0, -3}, {4, 0, 3}, {8, 2, 3});
    Unit& unit = send(GetParam(), {1, 1.5F, 0}, {7, 1.5F, 0});
    // A capsule rests on a slope with its lower end above that.
    const double tolerance = GetParam() == Mover::Walker ? 1e-3 : 0.3 * (std::sqrt(1.25) - 1) + 0.02;
    EXPECT_LT(runUntilFinished(5, [&] { EXPECT_NEAR(unit.place().Y, 0.5 * std::abs(unit.place().X - 4), tolerance); }),
              3.1);
}

TEST_P(Following, TakesAnotherDoorWhenOneShuts) {
    addYard();
    addWall({0, 6});
    Unit& unit = send(GetParam(), {-6, 0, 0}, {6, 0, 0});
    runTo(1);
    addSolid({-0.1F, 0, -0.5F}, {0.1F, 3, 0.5F});
    EXPECT_LT(runUntilFinished(12, [&] { EXPECT_TRUE(std::abs(unit.place().X) > 0.3F || unit.place().Z > 5.5F); }), 10);
    EXPECT_EQ(unit.blocks, 0);
}

TEST_P(Following, WaitsWhileBothDoorsAreShut) {
    addYard();
    addWall({0, 6});
    ISceneNode* first = addSolid({-0.1F, 3, -0.5F}, {0.1F, 6, 0.5F});
    const auto second = world()->findCollider(addSolid({-0.1F, 0, 5.5F}, {0.1F, 3, 6.5F}));
    Unit& unit = send(GetParam(), {-3, 0, 0}, {6, 0, 0});
    runTo(0.5);
    WaypointSettings slide;
    slide.waypoints = {first->getPosition() - vector3df(0, 3, 0)};
    slide.speed = 3.3F;
    slide.faceTravel = false;
    attach(first, slide);
    runTo(6);
    EXPECT_EQ(unit.route->getState(), WalkState::Blocked);
    EXPECT_LT(unit.place().X, -0.39F);
    world()->setColliderEnabled(*second, false);
    EXPECT_LT(runUntilFinished(20), 15);
    EXPECT_EQ(unit.blocks, 1);
}

TEST_P(Following, KeepsWaitsAndEventsOfARoute) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    Unit& unit = add(GetParam(), {-5, 0, 0});
    Waypoint rest(5, 0, 0);
    rest.wait = 1;
    std::vector<vector3df> reached;
    unit.route->onWaypoint([&](std::size_t) { reached.push_back(unit.place()); });
    unit.route->setRoute({rest, {5, 0, 4}});
    runTo(5.7);
    EXPECT_EQ(unit.route->getState(), WalkState::Waiting);
    EXPECT_NEAR(runUntilFinished(12), 10.415 / 2 + 1 + 2, 0.1);
    ASSERT_EQ(reached.size(), 2U);
    EXPECT_TRUE(near(reached[0], {5, 0, 0}));
    EXPECT_TRUE(near(reached[1], {5, 0, 4}));
}

TEST_P(Following, ChasesRoundAWall) {
    addYard();
    addWall({6});
    Unit& unit = add(GetParam(), {-1, 0, 0});
    ISceneNode* quarry = addNode({0.4F, 0, 0});
    unit.route->chase(quarry, 1.5F);
    EXPECT_EQ(unit.route->getState(), WalkState::Moving);
    EXPECT_LT(runUntilFinished(10), 6);
    EXPECT_GT(unit.place().X, 0);
    EXPECT_NEAR(unit.place().getDistanceFrom(quarry->getPosition()), 1.5, 0.02);
    runTo(10);
    EXPECT_EQ(unit.finishes, 1);
    EXPECT_EQ(unit.route->getState(), WalkState::Idle);
}

TEST_P(Following, TakesGoToInEveryFrameAsOneCall) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    CourseStage other;
    other.floor();
    other.addSolid({-1, 0, -3}, {1, 3, 1});
    Unit& once = other.send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    Unit& often = send(GetParam(), {-5, 0, 0}, {5, 0, 0});
    runTo(7, [&] {
        often.route->goTo({5, 0, 0});
        other.runTo(seconds());
        ASSERT_TRUE(near(often.place(), once.place(), 0));
    });
    EXPECT_EQ(often.finishes, 1);
    runTo(7.1);
    often.route->goTo({5, 0, 0});
    runTo(7.2);
    EXPECT_EQ(often.finishes, 2);
}

TEST_P(Following, ClimbsALadderAndIsTeleported) {
    addSolid({-5, -1, -2}, {0, 0, 2});
    addSolid({0, -1, -2}, {5, 4, 2});
    addSolid({50, -1, -2}, {55, 0, 2});
    const auto ladder = world()->addLink({{-0.5F, 0, 0}, {0.5F, 4, 0}, true, 2});
    const auto gate = world()->addLink({{4, 4, 0}, {51, 0, 0}, true, 0});
    Unit& unit = send(GetParam(), {-4.5F, 0, 0}, {54, 0, 0});
    std::vector<LinkId> taken;
    unit.route->onLink([&](LinkId link) { taken.push_back(link); });
    EXPECT_NEAR(runUntilFinished(12, [&] { EXPECT_TRUE(unit.place().X < 4.1F || unit.place().X > 50.9F); }),
                2 + 2 + 1.75 + 1.5, 0.15);
    EXPECT_EQ(taken, (std::vector{*ladder, *gate}));
    EXPECT_TRUE(near(unit.place(), {54, 0, 0}, 1e-3));
}

TEST_P(Following, TakesAUsersOwnPath) {
    installPathfinder(device, [](const BodyProfile&) { return std::make_unique<DetourByPost>(); });
    floor();
    Unit& unit = send(GetParam(), {-3, 0, 0}, {3, 0, 0});
    runTo(2.5);
    EXPECT_TRUE(near(unit.place(), {0, 0, 4}, 0.04));
    EXPECT_NEAR(runUntilFinished(9), 5, 0.03);
}

TEST_P(Following, IsSentByAClick) {
    floor();
    ISceneNode* block = addSolid({-1, 0, -3}, {1, 0.2F, 1});
    Unit& unit = add(GetParam(), {-5, 0, 0});
    ClickToMoveSettings settings;
    settings.walker = unit.node;
    settings.world = world();
    auto* clicks = attach(scene->addCameraSceneNode(nullptr, {0, 5.2F, -5}, {0, 0.2F, 0}), settings);
    runTo(0.1);
    const auto screen = device->getVideoDriver()->getScreenSize();
    click(static_cast<int>(screen.Width / 2), static_cast<int>(screen.Height / 2));
    EXPECT_EQ(clicks->getClickedNode(), block);
    EXPECT_LT(runUntilFinished(5), 3);
    EXPECT_TRUE(near(unit.place(), {0, 0.2F, 0}, 0.05));
}

using Routes = OnCourse;

TEST_F(Routes, GoStraightIfToldTo) {
    floor();
    addSolid({-1, 0, -3}, {1, 3, 1});
    auto settings = body<WaypointSettings>();
    settings.findWay = false;
    settings.waypoints = {{5, 0, 0}};
    Unit& unit = add(settings, {-5, 0, 0});
    runTo(5);
    EXPECT_TRUE(near(unit.place(), {-1.3F, 0, 0}, 0.01));
    EXPECT_EQ(unit.blocks, 1);
}

TEST_F(Routes, KeepTheirRoundedCornersWhereThereIsRoom) {
    floor();
    auto settings = body<WaypointSettings>();
    settings.corners = Corners::Rounded;
    settings.waypoints = {{4, 0, 0}, {4, 0, 4}};
    add(settings, {0, 0, 0});
    EXPECT_NEAR(runUntilFinished(6), (6 + 90 * degree) / 2, 0.021);
    addSolid({10, 0, 0.45F}, {13.55F, 3, 4});
    settings.waypoints = {{14, 0, 0}, {14, 0, 4}};
    settings.cornerRadius = 2;
    add(settings, {10, 0, 0});
    const double start = seconds();
    EXPECT_NEAR(runUntilFinished(12) - start, 4, 0.05);
}

TEST_F(Routes, DropACharacterFromALedge) {
    floor();
    addSolid({-5, 0, -5}, {0, 1.2F, 5});
    Unit& unit = send(Mover::Character, {-3, 1.2F, 0}, {3, 0, 0});
    EXPECT_LT(runUntilFinished(6), 3.8);
    EXPECT_TRUE(near(unit.place(), {3, 0, 0}, 1e-3));
}

TEST_F(Routes, EndWhenACharacterIsSteered) {
    floor();
    Unit& unit = send(Mover::Character, {0, 0, 0}, {9, 0, 0});
    auto* character = find<CharacterAnimator>(unit.node);
    character->setMoveDirection({});
    runTo(1);
    character->setMoveDirection({0, 0, 1});
    runTo(2);
    EXPECT_TRUE(near(unit.place(), {2, 0, 2}, 0.04));
    EXPECT_TRUE(character->getSettings().waypoints.empty());
}

TEST_F(Routes, GoOnAfterAKnockBack) {
    floor();
    Unit& unit = send(Mover::Character, {0, 0, 0}, {9, 0, 0});
    runTo(1);
    find<CharacterAnimator>(unit.node)->setVelocity({0, 3, 5});
    runTo(1.6);
    EXPECT_GT(unit.place().Z, 1);
    EXPECT_LT(runUntilFinished(9), 7);
    EXPECT_TRUE(near(unit.place(), {9, 0, 0}, 1e-3));
    EXPECT_EQ(unit.blocks, 0);
}

TEST(CharacterRoutes, NeedNeitherNavigationNorAWorld) {
    Stage stage;
    CharacterSettings settings;
    settings.waypoints = {{3, 9, 0}, {3, 0, 3}};
    ISceneNode* node = stage.addNode({0, 1, 0});
    CharacterAnimator* character = attach(node, settings);
    stage.runTo(1.9);
    EXPECT_FALSE(character->hasFinished());
    stage.runTo(2.1);
    EXPECT_TRUE(character->hasFinished());
    EXPECT_TRUE(near(node->getPosition(), {3, 1, 3}));
}

TEST_F(Routes, KeepTheirLinksThroughASave) {
    const auto id = floor()->addLink({{1, 0, 0.1F}, {2, 3, 4}, false, 0.5F, 6});
    world()->removeLink(*world()->addLink({}));
    reload();
    const auto link = world()->getLink(*id);
    ASSERT_TRUE(link);
    EXPECT_TRUE(near(link->from, {1, 0, 0.1F}, 0) && near(link->to, {2, 3, 4}, 0));
    EXPECT_TRUE(!link->bothWays && link->seconds == 0.5F && link->layers == 6);
    EXPECT_EQ(world()->addLink({}), LinkId{3});
    EXPECT_TRUE(static_cast<CollisionWorld*>(world()->clone())->getLink(*id));
}

} // namespace irranim::test
