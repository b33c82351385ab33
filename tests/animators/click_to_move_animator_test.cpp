#include "support/stage.h"

namespace irranim::test {
namespace {

struct Clicker {
    explicit Clicker(Stage& stage)
        : node(stage.addNode({50, 0, 0})), camera(stage.scene->addCameraSceneNode(nullptr, {0, 100, -100}, {})) {
        WaypointSettings walk;
        walk.speed = 10;
        attach(node, walk);
        settings.walker = node;
        animator = attach(camera, settings);
        animator->onClick([this](const vector3df& goal) { goals.push_back(goal); });
    }

    ISceneNode* node;
    ICameraSceneNode* camera;
    ClickToMoveSettings settings;
    ClickToMoveAnimator* animator;
    std::vector<vector3df> goals;
};

} // namespace

IRRANIM_PACED_SUITE(Click);
using ClickToMove = OnStage;

TEST_P(Click, SendsTheWalkerToThePickedPointAndIgnoresTheSky) {
    Clicker clicker(*this);
    click(320, 240);
    ASSERT_EQ(clicker.goals.size(), 1U);
    EXPECT_TRUE(near(clicker.goals[0], {}));
    runTo(1);
    clicker.camera->setTarget({0, 100, 0});
    click(320, 200);
    runTo(2);
    EXPECT_EQ(clicker.goals.size(), 1U);
    EXPECT_TRUE(near(clicker.node->getPosition(), {30, 0, 0}));
    clicker.camera->setTarget({30, 0, 40});
    click(320, 240);
    runTo(3);
    EXPECT_TRUE(near(clicker.node->getPosition(), {30, 0, 10}));
}

TEST_F(ClickToMove, PicksWhatTheEngineDrawsAtThatPixel) {
    Clicker clicker(*this);
    for (const bool orthogonal : {false, true}) {
        if (orthogonal) {
            clicker.camera->setProjectionMatrix(irr::core::matrix4().buildProjectionMatrixOrthoLH(200, 150, 1, 1000),
                                                true);
        }
        frame();
        const auto pixel = scene->getSceneCollisionManager()->getScreenCoordinatesFrom3DPosition(
            clicker.animator->pick({500, 100}).value());
        EXPECT_NEAR(pixel.X, 500, 1);
        EXPECT_NEAR(pixel.Y, 100, 1);
    }
}

TEST_F(ClickToMove, PrefersTheWorldAndClampsToItsBox) {
    Clicker clicker(*this);
    addSolid({-5, 0, -15}, {5, 10, -5});
    clicker.settings.world = world();
    clicker.settings.bounds = {-20, -20, -2, 20, 20, 2};
    clicker.animator->setSettings(clicker.settings);
    EXPECT_TRUE(near(clicker.animator->pick({320, 240}).value(), {0, 10, -2}));
    EXPECT_TRUE(near(clicker.animator->pick({639, 240}).value(), {20, 0, 0}));
    clicker.settings.clampWorldGoals = false;
    clicker.settings.useGroundPlane = false;
    clicker.animator->setSettings(clicker.settings);
    EXPECT_TRUE(near(clicker.animator->pick({320, 240}).value(), {0, 10, -10}));
    EXPECT_FALSE(clicker.animator->pick({639, 240}));
}

TEST_F(ClickToMove, LeavesDragsAndTheGuiAlone) {
    Clicker clicker(*this);
    mouse(irr::EMIE_LMOUSE_PRESSED_DOWN, 320, 240);
    mouse(irr::EMIE_MOUSE_MOVED, 360, 240);
    mouse(irr::EMIE_MOUSE_MOVED, 320, 240);
    mouse(irr::EMIE_LMOUSE_LEFT_UP, 320, 240);
    device->getGUIEnvironment()->addButton({0, 300, 100, 400});
    click(50, 350);
    clicker.animator->setInputEnabled(false);
    click(320, 240);
    EXPECT_TRUE(clicker.goals.empty());
    clicker.animator->setInputEnabled(true);
    click(320, 240);
    EXPECT_EQ(clicker.goals.size(), 1U);
}

TEST_F(ClickToMove, MayBeRemovedByItsCallback) {
    Clicker clicker(*this);
    clicker.animator->onClick([&](const vector3df& /*goal*/) { clicker.camera->removeAnimator(clicker.animator); });
    click(320, 240);
    EXPECT_EQ(find<ClickToMoveAnimator>(clicker.camera), nullptr);
}

} // namespace irranim::test
