#include "runtime/input_gate.h"
#include "runtime/input_state.h"
#include "support/stage.h"

#include <utility>

namespace irranim::test {
namespace {

FpsCameraSettings walker(float speed = 100) {
    FpsCameraSettings settings;
    settings.character.speed = speed;
    settings.look.degreesPerPixel = 0.1F;
    return settings;
}

/// Like a remote desktop's: it stays where the user puts it.
class StubbornCursor final : public irr::gui::ICursorControl {
public:
    void setVisible(bool visible) override { visible_ = visible; }
    [[nodiscard]] bool isVisible() const override { return visible_; }
    void setPosition(const irr::core::position2df& /*position*/) override {}
    void setPosition(irr::f32 /*x*/, irr::f32 /*y*/) override {}
    void setPosition(const irr::core::position2di& /*position*/) override {}
    void setPosition(irr::s32 /*x*/, irr::s32 /*y*/) override {}
    const irr::core::position2di& getPosition() override { return place; }
    irr::core::position2df getRelativePosition() override { return {}; }
    void setReferenceRect(irr::core::recti* /*rect*/) override {}

    irr::core::position2di place{320, 240};

private:
    bool visible_ = true;
};

} // namespace

IRRANIM_PACED_SUITE(Fps);
using FpsCamera = OnStage;

TEST_P(Fps, HasTheSameSpeedOnDiagonalsAtAnyPitch) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto* fps = attach(camera, walker());
    key(irr::KEY_KEY_W, true);
    key(irr::KEY_RIGHT, true);
    for (const float pitch : {0.0F, 60.0F, 88.0F}) {
        fps->setView(45, pitch);
        const vector3df start = camera->getPosition();
        runTo(seconds() + 1);
        EXPECT_TRUE(near(camera->getPosition() - start, {100, 0, 0}, 1e-3));
        EXPECT_NEAR(viewOf(camera).Y, -std::sin(pitch * degree), 1e-5);
    }
}

TEST_P(Fps, TurnsOnlyOnceForACursorThatCannotBeRecentred) {
    auto* fps = attach(scene->addCameraSceneNode(), walker());
    auto* cursor = new StubbornCursor;
    fps->setCursorControl(cursor);
    cursor->drop();
    runTo(0);
    cursor->place.X += 50;
    for (int i = 0; i < 100; ++i) {
        runTo(seconds() + 0.02);
    }
    EXPECT_TRUE(nearAngle(fps->getYaw(), 5));
    EXPECT_FALSE(cursor->isVisible());

    fps->setInputEnabled(false);
    EXPECT_TRUE(cursor->isVisible());
    cursor->place.X += 200;
    fps->setInputEnabled(true);
    frame();
    EXPECT_TRUE(nearAngle(fps->getYaw(), 5));
}

TEST_P(Fps, FliesAlongItsViewAndRuns) {
    ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {}, {0, 3, 4});
    auto settings = walker(10);
    settings.fly = true;
    attach(camera, settings);
    key(irr::KEY_UP, true);
    key(irr::KEY_LSHIFT, true);
    runTo(1);
    EXPECT_TRUE(near(camera->getPosition(), {0, 12, 16}));
    key(irr::KEY_UP, false);
    key(irr::KEY_LSHIFT, false);
    key(irr::KEY_SPACE, true);
    runTo(2);
    EXPECT_TRUE(near(camera->getPosition(), {0, 22, 16}));
}

TEST_P(Fps, GamepadSticksMoveAndTurnOutsideTheDeadZone) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto* fps = attach(camera, walker(10));
    gamepad({3000, -3000, 0, 3000, 3000, 0});
    runTo(1);
    EXPECT_TRUE(near(camera->getPosition(), {}, 0));
    EXPECT_EQ(fps->getYaw(), 0);
    gamepad({0, -18841, 0, 0, 0, 0}); // Half-way from the dead zone's edge to the end.
    runTo(2);
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, 5}, 1e-3));
    gamepad({0, 0, 0, 32767, 0, 0});
    runTo(2.5);
    EXPECT_TRUE(nearAngle(fps->getYaw(), 90));
}

TEST_P(Fps, RidesAndTurnsWithItsParent) {
    ISceneNode* vehicle = addNode({100, 0, 0});
    vehicle->setScale({2, 2, 2});
    WaypointSettings drive;
    drive.waypoints = {{1000, 0, 0}};
    drive.speed = 10;
    drive.turnRate = 0;
    attach(vehicle, drive);
    ICameraSceneNode* camera = scene->addCameraSceneNode(vehicle, {0, 1, 0});
    attach(camera, walker(3))->setMoveInput({0, 0, 1});
    runTo(2);
    EXPECT_TRUE(near(placeOf(camera), {126, 2, 0}));
    EXPECT_TRUE(near(viewOf(camera), {1, 0, 0}));
}

TEST_P(Fps, WithAWorldIsCarriedByItsParentOnlyOnce) {
    for (const bool isFloor : {false, true}) {
        const float z = isFloor ? 20 : 0;
        ISceneNode* vehicle = addNode({0, 0, z});
        world()->addNode(scene->addCubeSceneNode(1, isFloor ? vehicle : nullptr, -1, {0, -0.5F, 0}, {}, {19, 1, 9}));
        WaypointSettings drive;
        drive.waypoints = {{100, 0, z}};
        drive.speed = 2;
        drive.faceTravel = false;
        attach(vehicle, drive);
        auto settings = walker();
        settings.character.world = world();
        ICameraSceneNode* camera = scene->addCameraSceneNode(vehicle, {0, settings.eyeHeight, 0});
        attach(camera, settings);
        frame();
        runTo(seconds() + 2);
        EXPECT_TRUE(near(placeOf(camera), {4, settings.eyeHeight, z}, 2e-3));
    }
}

TEST_P(Fps, IsSmootherOverStairsThanItsFeet) {
    for (int i = 0; i < 8; ++i) {
        addSolid({-5, 0, 1 + 0.6F * static_cast<float>(i)}, {5, 0.3F * static_cast<float>(i + 1), 30});
    }
    auto settings = walker(2);
    settings.character.world = floor();
    ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {0, settings.eyeHeight, 0});
    attach(camera, settings)->setMoveInput({0, 0, 1});
    float lastHeight = settings.eyeHeight;
    double lastTime = 0;
    runTo(4, [&] {
        // The stairs rise at 1 a second on average; the feet take the start of each step at about 8.
        const double rise = camera->getPosition().Y - std::exchange(lastHeight, camera->getPosition().Y);
        ASSERT_GE(rise, -1e-4);
        ASSERT_LE(rise, 2.5 * (seconds() - std::exchange(lastTime, seconds())) + 1e-4);
    });
    EXPECT_NEAR(camera->getPosition().Y, 2.4 + settings.eyeHeight, 1e-3);
}

TEST_P(Fps, NeverLetsItsNearPlaneIntoAWallOrACeiling) {
    addSolid({-2, 0, -2}, {2, 1.9F, 6});
    addSolid({-2, 1.15F, 1}, {2, 3, 3});
    auto settings = walker(4);
    settings.character.world = world();
    ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {0, settings.eyeHeight, 0});
    auto* fps = attach(camera, settings);
    Dice dice(9);
    for (int i = 0; i < 40; ++i) {
        fps->setView(i < 10 ? 0 : dice.between(0, 360), dice.between(-89, 89));
        fps->setMoveInput({0, 0, 1});
        fps->setCrouching(i % 8 > 1);
        key(irr::KEY_SPACE, i % 2 == 0);
        runTo(seconds() + 0.25, [&] {
            const irr::scene::SViewFrustum& view = *camera->getViewFrustum();
            const vector3df eye = camera->getPosition();
            for (const vector3df& far :
                 {view.getFarLeftUp(), view.getFarLeftDown(), view.getFarRightUp(), view.getFarRightDown()}) {
                const vector3df ray = far - eye;
                ASSERT_FALSE(
                    world()->castRay(eye, eye + ray * (camera->getNearValue() / ray.dotProduct(viewOf(camera)))))
                    << seconds();
            }
        });
    }
}

TEST_F(FpsCamera, AnEyeJustAboveRoughGroundStandsUpOnIt) {
    for (const float x : {-1.0F, 1.0F}) {
        world()->addQuad({0, 0, -9}, {9 * x, 2, -9}, {9 * x, 2, 9}, {0, 0, 9});
    }
    auto settings = walker(1);
    settings.character.world = world();
    for (const float height : {0.05F, 0.7F, 1.2F}) {
        ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {0, height, 0});
        attach(camera, settings);
        runTo(seconds() + 1);
        EXPECT_TRUE(near(camera->getPosition(), {0, settings.eyeHeight + 0.3F * (std::sqrt(85.0F) / 9 - 1), 0}));
    }
}

TEST_F(FpsCamera, TheCapturedPointerTurnsItInDegreesPerPixel) {
    auto settings = walker();
    auto* fps = attach(scene->addCameraSceneNode(), settings);
    irr::gui::ICursorControl* cursor = device->getCursorControl();
    cursor->setPosition(10, 10);
    frame();
    EXPECT_EQ(fps->getYaw(), 0);
    cursor->setPosition(420, 340);
    frame();
    EXPECT_TRUE(nearAngle(fps->getYaw(), 10));
    EXPECT_TRUE(nearAngle(fps->getPitch(), 10));
    settings.look.invertY = true;
    settings.look.degreesPerPixel = 1;
    fps->setSettings(settings);
    cursor->setPosition(320, 440);
    frame();
    EXPECT_EQ(fps->getPitch(), -89);
    detach(fps);
    frame();
    EXPECT_TRUE(cursor->isVisible());
}

TEST_F(FpsCamera, TheClassicPresetDragsWithTheRightButton) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto settings = walker(1);
    settings.useClassicControls();
    auto* fps = attach(camera, settings);
    mouse(irr::EMIE_MOUSE_MOVED, 50, 50);
    mouse(irr::EMIE_RMOUSE_PRESSED_DOWN, 100, 100, irr::EMBSM_RIGHT);
    mouse(irr::EMIE_MOUSE_MOVED, 110, 100, irr::EMBSM_RIGHT);
    mouse(irr::EMIE_MOUSE_MOVED, 300, 100); // The GUI swallowed the release.
    EXPECT_TRUE(nearAngle(fps->getYaw(), 5.73));
    fps->setView(0, 0);
    const std::array<std::pair<irr::EKEY_CODE, vector3df>, 4> steps{{{irr::KEY_KEY_E, {0, 0, 1}},
                                                                     {irr::KEY_KEY_F, {1, 0, 1}},
                                                                     {irr::KEY_KEY_D, {1, 0, 0}},
                                                                     {irr::KEY_KEY_S, {0, 0, 0}}}};
    for (const auto& [code, place] : steps) {
        key(code, true);
        runTo(seconds() + 1);
        key(code, false);
        EXPECT_TRUE(near(camera->getPosition(), place));
    }
}

TEST_F(FpsCamera, TakesTheEnginesKeyMap) {
    const std::array<irr::SKeyMap, 2> keys{
        {{irr::EKA_MOVE_FORWARD, irr::KEY_KEY_I}, {irr::EKA_STRAFE_LEFT, irr::KEY_KEY_J}}};
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto settings = walker(1);
    settings.move.keys = KeyMap(keys.data(), keys.size());
    attach(camera, settings);
    key(irr::KEY_KEY_J, true);
    key(irr::KEY_KEY_W, true);
    runTo(1);
    EXPECT_TRUE(near(camera->getPosition(), {-1, 0, 0}));
    for (const irr::EKEY_CODE code : {irr::KEY_KEY_1, irr::KEY_KEY_2, irr::KEY_KEY_3}) {
        EXPECT_TRUE(settings.move.keys.bind(Action::Forward, code));
    }
    EXPECT_FALSE(settings.move.keys.bind(Action::Forward, irr::KEY_KEY_4));
    EXPECT_TRUE(said({"KeyMap", "four"}));
}

TEST_F(FpsCamera, NoKeySticksAfterAnotherCameraOrTheGuiTookItsRelease) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    attach(camera, walker(1));
    key(irr::KEY_KEY_W, true);
    runTo(1);
    scene->addCameraSceneNode();
    runTo(2);
    EXPECT_TRUE(device->getCursorControl()->isVisible());
    scene->setActiveCamera(camera);
    runTo(3);
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, 1}));

    key(irr::KEY_KEY_W, true);
    runTo(4);
    device->getGUIEnvironment()->addMessageBox(L"", L"");
    runTo(5);
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, 2}));
}

TEST_F(FpsCamera, LosingTheWindowLetsGoAndRegainingItDoesNotTurnTheView) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto* cursor = new StubbornCursor;
    detail::InputGate gate;
    detail::LookInput pointer;
    pointer.setCursor(cursor);
    cursor->drop();
    const auto turnWith = [&](bool windowActive, bool interrupts) {
        cursor->place.X += 50;
        EXPECT_EQ(gate.notePass(*scene, camera, 0, windowActive), interrupts);
        detail::Angles turn;
        pointer.poll(*camera, walker().look, gate.mayCapturePointer(), turn);
        return turn.yaw;
    };
    EXPECT_EQ(turnWith(false, false), 0); // Attached while the window has no focus.
    EXPECT_TRUE(cursor->isVisible());
    EXPECT_EQ(turnWith(true, false), 0);
    EXPECT_NEAR(turnWith(true, false), 5, 1e-6);
    EXPECT_EQ(turnWith(false, true), 0);
    EXPECT_EQ(turnWith(false, false), 0);
    EXPECT_TRUE(cursor->isVisible());
    EXPECT_EQ(turnWith(true, false), 0);
    EXPECT_NEAR(turnWith(true, false), 5, 1e-6);
}

TEST_F(FpsCamera, RespectsAPositionTargetOrRotationThatTheUserSets) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    auto* fps = attach(camera, walker());
    runTo(0.1);
    camera->setPosition({100, 5, 0});
    runTo(0.2);
    EXPECT_TRUE(near(camera->getPosition(), {100, 5, 0}));
    EXPECT_TRUE(near(viewOf(camera), {0, 0, 1}));
    camera->setTarget({90, 5, 0});
    runTo(0.3);
    EXPECT_TRUE(nearAngle(fps->getYaw(), 270));
    camera->setRotation({20, 30, 0});
    runTo(0.4);
    ASSERT_TRUE(fps->turn(1, 2));
    EXPECT_TRUE(nearAngle(fps->getYaw(), 31));
    EXPECT_TRUE(nearAngle(fps->getPitch(), 22));
}

TEST_F(FpsCamera, AViewSetBeforeItsFirstFrameOrBeforeSavingHolds) {
    FpsCameraAnimator* fps = FpsCameraAnimator::create(walker());
    scene->addCameraSceneNode()->addAnimator(fps);
    fps->drop();
    fps->setView(90, 0);
    frame();
    EXPECT_TRUE(near(viewOf(scene->getActiveCamera()), {1, 0, 0}));
    fps->setView(180, 0);
    const std::string file = save();
    scene->clear();
    load(file);
    frame();
    EXPECT_TRUE(near(viewOf(scene->getActiveCamera()), {0, 0, -1}));
}

TEST_F(FpsCamera, AutoRepeatDoesNotJumpAgainAndAQuickTapDoes) {
    auto settings = walker();
    settings.character.world = floor();
    auto* fps = attach(scene->addCameraSceneNode(nullptr, {0, settings.eyeHeight, 0}), settings);
    int landings = 0;
    fps->onLand([&](const BodyContact& /*contact*/) { ++landings; });
    runTo(3, [&] { key(irr::KEY_SPACE, true); });
    EXPECT_EQ(landings, 1);
    for (const bool down : {false, true, false}) {
        key(irr::KEY_SPACE, down);
    }
    runTo(5);
    EXPECT_EQ(landings, 2);
}

TEST(FpsAtAnyFrameRate, EndsInTheSamePlace) {
    expectSameAtEveryFrameRate(
        [](Stage& stage) {
            stage.addSolid({-4, 0, -4}, {4, 5, 4});
            stage.addSolid({0, 0, 0}, {4, 0.3F, 4});
            auto settings = walker(3);
            settings.character.world = stage.world();
            ICameraSceneNode* camera = stage.scene->addCameraSceneNode(nullptr, {-1, 2, -1});
            attach(camera, settings);
            stage.gamepad({0, -32767, 0, 12000, 0, 0});
            stage.runTo(3.33);
            stage.key(irr::KEY_SPACE, true);
            stage.key(irr::KEY_KEY_A, true);
            stage.runTo(9);
            return std::vector{camera->getPosition(), viewOf(camera)};
        },
        1e-4);
}

} // namespace irranim::test
