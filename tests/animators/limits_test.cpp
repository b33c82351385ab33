#include "support/zoo.h"

namespace irranim::test {

using Limits = OnStage;
constexpr irr::u32 day = 86'400'000;

TEST_F(Limits, ALoopOfNoLengthEnds) {
    WaypointSettings settings;
    settings.waypoints = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    settings.repeat = Repeat::Loop;
    auto* walker = attach(addNode(), settings);
    int events = 0;
    walker->onWaypoint([&](std::size_t /*index*/) { ++events; });
    runTo(2);
    EXPECT_EQ(events, 3);
    EXPECT_TRUE(walker->hasFinished());
}

TEST_F(Limits, ASphereBetweenPlanesTooCloseForItStaysBetweenThem) {
    floor()->addPlane({vector3df(0, 1, 0), -0.1F});
    ISceneNode* node = addNode({0, 0.05F, 0});
    BounceSettings settings;
    settings.world = world();
    settings.restitution = 1;
    settings.friction = 0;
    settings.initialVelocity = {1, 5, 0};
    attach(node, settings);
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {2, 0.05F, 0}));
}

TEST_F(Limits, AStepOfADayIsHonouredOrDroppedWithOneMessage) {
    WaypointSettings walk;
    walk.waypoints = {{0, 0, 0}, {7, 0, 0}};
    walk.speed = 1;
    walk.repeat = Repeat::Loop;
    ISceneNode* slow = addNode();
    attach(slow, walk);
    BounceSettings ball;
    ball.world = floor();
    ball.restitution = 1;
    ball.radius = 0.5F;
    ball.gravity = {0, -10, 0};
    ISceneNode* bouncing = addNode({0, 5.5F, 0});
    attach(bouncing, ball);
    walk.speed = 1000;
    attach(addNode(), walk);
    frameAt(0);
    frameAt(day);
    EXPECT_TRUE(near(slow->getPosition(), {86400 % 14, 0, 0}));
    EXPECT_TRUE(near(bouncing->getPosition(), {0, 5.5F, 0}, 1e-3));
    frameAt(2 * day);
    EXPECT_TRUE(said({"WaypointAnimator", "100000 events", "dropped"}));
}

TEST_F(Limits, EveryAnimatorTakesAStepOfADay) {
    ISceneNode* zoo = addZoo(*this, 6);
    frameAt(0);
    frameAt(day);
    for (const vector3df& pose : posesUnder(zoo)) {
        EXPECT_LT(pose.getLength(), 30);
    }
    for (const std::string& message : takeMessages()) {
        EXPECT_NE(message.find("dropped"), std::string::npos);
    }
}

TEST_F(Limits, ACallbackThatNeverLetsTimePassCannotHangAFrame) {
    auto* walker = attach(addNode(), WaypointSettings());
    walker->onFinish([&] { walker->goTo({}); });
    walker->goTo({});
    runTo(0.02);
    EXPECT_TRUE(said({"dropped"}));
}

TEST_F(Limits, AMillionWaypointsWork) {
    WaypointSettings settings;
    settings.speed = 1000;
    for (int i = 1; i <= 1'000'000; ++i) {
        settings.waypoints.emplace_back(static_cast<float>(i), 0, 0);
    }
    ISceneNode* node = addNode();
    auto* walker = attach(node, settings);
    for (irr::u32 second = 0; second <= 990; second += 90) {
        frameAt(1000 * second);
    }
    EXPECT_EQ(node->getPosition().X, 990'000);
    EXPECT_NEAR(walker->getDistanceLeft(), 10'000, 1e-2);
}

TEST_F(Limits, AMillionTrianglesWork) {
    constexpr int side = 708;
    std::vector<irr::core::triangle3df> triangles;
    const auto at = [](int x, int z) {
        return vector3df(static_cast<float>(x), static_cast<float>(x + z) / 4, static_cast<float>(z));
    };
    for (int x = 0; x < side; ++x) {
        for (int z = 0; z < side; ++z) {
            triangles.insert(triangles.end(),
                             {{at(x, z), at(x + 1, z), at(x, z + 1)}, {at(x + 1, z), at(x + 1, z + 1), at(x, z + 1)}});
        }
    }
    ASSERT_TRUE(world()->addTriangles(triangles));
    EXPECT_GT(world()->getTriangleCount(), 1'000'000U);
    EXPECT_NEAR(world()->castRay({500.5F, 999, 300.5F}, {500.5F, 0, 300.5F}).value().point.Y, 200.25, 1e-3);
}

TEST_F(Limits, ManyTrianglesInOnePlaceOrOfWildSizesStillBuild) {
    std::vector<irr::core::triangle3df> triangles(5000, {{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}});
    for (int power = 0; power < 400; ++power) {
        const float size = 1e-9F * std::pow(1.1F, static_cast<float>(power));
        triangles.emplace_back(vector3df(size, -size, 0), vector3df(size, -size, size),
                               vector3df(1.1F * size, -size, 0));
    }
    ASSERT_TRUE(world()->addTriangles(triangles));
    EXPECT_EQ(world()->castRay({-0.1F, 1, 0}, {-0.1F, -1, 0}).value().fraction, 0.5F);
}

TEST_F(Limits, TooManyTrianglesAreRefusedBeforeAnyIsCopied) {
    struct Boastful final : irr::scene::ITriangleSelector {
        using Triangle = irr::core::triangle3df;
        [[nodiscard]] irr::s32 getTriangleCount() const override { return 2'000'000'000; }
        void getTriangles(Triangle* /*out*/, irr::s32 /*room*/, irr::s32& /*count*/,
                          const irr::core::matrix4* /*transform*/) const override {
            ADD_FAILURE();
        }
        void getTriangles(Triangle* /*out*/, irr::s32 /*room*/, irr::s32& /*count*/,
                          const irr::core::aabbox3df& /*box*/, const irr::core::matrix4* /*transform*/) const override {
        }
        void getTriangles(Triangle* /*out*/, irr::s32 /*room*/, irr::s32& /*count*/, const irr::core::line3df& /*line*/,
                          const irr::core::matrix4* /*transform*/) const override {}
        [[nodiscard]] ISceneNode* getSceneNodeForTriangle(irr::u32 /*index*/) const override { return nullptr; }
        [[nodiscard]] irr::u32 getSelectorCount() const override { return 0; }
        ITriangleSelector* getSelector(irr::u32 /*index*/) override { return nullptr; }
        [[nodiscard]] const ITriangleSelector* getSelector(irr::u32 /*index*/) const override { return nullptr; }
    } selector;
    EXPECT_FALSE(world()->addSelector(&selector));
    EXPECT_TRUE(said({"2000000000 triangles", "20000000"}));
}

} // namespace irranim::test
