// Input across passes, cameras and the engine's devices.

#include "support/stage.h"

namespace irranim::test {
namespace {

/// As on SDL and macOS: a warp shows only once the next events have been read.
class LateCursor final : public irr::gui::ICursorControl {
public:
    void readEvents(int right) {
        place_ = std::exchange(warp_, std::nullopt).value_or(place_);
        place_.X = std::clamp(place_.X + right, 0, 640);
    }
    void setVisible(bool visible) override { visible_ = visible; }
    [[nodiscard]] bool isVisible() const override { return visible_; }
    void setPosition(const irr::core::position2df& /*position*/) override {}
    void setPosition(irr::f32 /*x*/, irr::f32 /*y*/) override {}
    void setPosition(const irr::core::position2di& position) override { warp_ = position; }
    void setPosition(irr::s32 x, irr::s32 y) override { warp_.emplace(x, y); }
    const irr::core::position2di& getPosition() override { return place_; }
    irr::core::position2df getRelativePosition() override { return {}; }
    void setReferenceRect(irr::core::recti* /*rect*/) override {}

private:
    irr::core::position2di place_{320, 240};
    std::optional<irr::core::position2di> warp_;
    bool visible_ = true;
};

class PlayerInput : public OnStage {
protected:
    PlayerInput() { settings.character.speed = 1; }

    void type(int code, bool down, wchar_t character = 0, bool shift = false) const {
        irr::SEvent event{};
        event.EventType = irr::EET_KEY_INPUT_EVENT;
        event.KeyInput = {character, static_cast<irr::EKEY_CODE>(code), down, shift, false};
        device->postEventFromUser(event);
    }
    vector3df wayInASecond() {
        const vector3df start = camera->getPosition();
        runTo(seconds() + 1);
        return camera->getPosition() - start;
    }
    /// A second of frames, each with a pass under another camera before or after the player's.
    void runWithMinimap(bool first, const std::function<void(int)>& beforeFrame = {}) {
        for (int index = 0; index < 50; ++index) {
            if (beforeFrame) {
                beforeFrame(index);
            }
            scene->setActiveCamera(first ? minimap : camera);
            runTo(seconds() + 0.02);
            scene->setActiveCamera(first ? camera : minimap);
            frame();
            scene->setActiveCamera(camera);
        }
    }

    ICameraSceneNode* minimap = scene->addCameraSceneNode(nullptr, {0, 50, 1}, {});
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    FpsCameraSettings settings;
};

TEST_F(PlayerInput, KeysAndTheMouseWorkWithAMinimapDrawnFirstOrLast) {
    auto* fps = attach(camera, settings);
    irr::gui::ICursorControl* cursor = device->getCursorControl();
    for (const bool first : {false, true}) {
        runWithMinimap(first);
        key(irr::KEY_KEY_W, true);
        const vector3df start = camera->getPosition();
        runWithMinimap(first);
        key(irr::KEY_KEY_W, false);
        EXPECT_TRUE(near(camera->getPosition() - start, {0, 0, 1}));
        runWithMinimap(first, [&](int /*frame*/) {
            ASSERT_FALSE(cursor->isVisible());
            cursor->setPosition(cursor->getPosition() + irr::core::position2di(4, 0));
        });
        EXPECT_TRUE(nearAngle(fps->getYaw(), 30));
        fps->setView(0, 0);
    }
}

TEST_F(PlayerInput, KeysWorkThoughTheTimerTicksBetweenPasses) {
    attach(camera, settings);
    runTo(0);
    for (int index = 0; index < 60; ++index) {
        index == 10 ? key(irr::KEY_KEY_W, true) : void();
        runTo(seconds() + 0.015);
        scene->setActiveCamera(minimap);
        runTo(seconds() + 0.005);
        scene->setActiveCamera(camera);
    }
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, 1}));
}

TEST_F(PlayerInput, DragsClicksAndSteeringWorkWithAMinimap) {
    FollowCameraSettings view;
    view.target = addNode();
    auto* follower = attach(camera, view);
    attach(view.target, CharacterSettings());
    CharacterInputSettings keys;
    keys.character = view.target;
    attach(camera, keys);
    int clicks = 0;
    attach(camera, ClickToMoveSettings())->onClick([&](const vector3df& /*goal*/) { ++clicks; });
    for (const bool first : {false, true}) {
        runWithMinimap(first);
        const vector3df start = view.target->getPosition();
        key(irr::KEY_KEY_W, true);
        mouse(irr::EMIE_LMOUSE_PRESSED_DOWN, 320, 400);
        runWithMinimap(first);
        mouse(irr::EMIE_LMOUSE_LEFT_UP, 320, 400);
        key(irr::KEY_KEY_W, false);
        EXPECT_TRUE(near(view.target->getPosition() - start, {0, 0, 3}));
        mouse(irr::EMIE_RMOUSE_PRESSED_DOWN, 0, 0);
        runWithMinimap(first, [&](int frame) { mouse(irr::EMIE_MOUSE_MOVED, 4 * frame + 4, 0); });
        mouse(irr::EMIE_RMOUSE_LEFT_UP, 200, 0);
        EXPECT_TRUE(nearAngle(follower->getYaw(), 30));
        follower->orbit(-30, 0);
    }
    EXPECT_EQ(clicks, 2);
}

TEST_F(PlayerInput, ACameraThatIsHiddenAsAnotherTakesOverLetsGo) {
    attach(camera, settings);
    CharacterInputSettings keys;
    keys.character = addNode();
    attach(keys.character, CharacterSettings());
    attach(camera, keys);
    key(irr::KEY_KEY_W, true);
    runTo(1);
    const vector3df stopped = keys.character->getPosition();
    camera->setVisible(false);
    scene->setActiveCamera(minimap);
    runTo(1.02);
    EXPECT_TRUE(device->getCursorControl()->isVisible());
    runTo(2);
    camera->setVisible(true);
    scene->setActiveCamera(camera);
    runTo(3);
    EXPECT_TRUE(near(camera->getPosition(), {0, 0, 1}));
    EXPECT_TRUE(near(keys.character->getPosition(), stopped));
}

TEST_F(PlayerInput, AMenuCameraGetsThePointerWhileTheTimerIsStopped) {
    attach(camera, settings);
    runWithMinimap(false);
    scene->setActiveCamera(minimap);
    for (int pass = 0; pass < 20; ++pass) {
        frame();
    }
    EXPECT_TRUE(device->getCursorControl()->isVisible());
}

TEST_F(PlayerInput, CapturedLookTurnsWithACursorWhoseWarpsShowLate) {
    auto* fps = attach(camera, settings);
    auto* cursor = new LateCursor;
    fps->setCursorControl(cursor);
    cursor->drop();
    runTo(0);
    int pixels = 0;
    for (int index = 0; index < 400; ++index) {
        const auto right = static_cast<int>(index < 100 ? 10 : 110 * std::sin(0.1 * index));
        pixels += right;
        cursor->readEvents(right);
        runTo(seconds() + 0.02);
        if (index % 7 == 0) {
            frame(); // A second pass, with no events between.
        }
        ASSERT_TRUE(nearAngle(fps->getYaw(), 0.15 * pixels)) << index;
    }
}

TEST_F(PlayerInput, OneShiftKeyKeepsTheRunWhileTheOtherIsTapped) {
    attach(camera, settings);
    key(irr::KEY_KEY_W, true);
    for (const bool withFlags : {false, true}) {
        type(irr::KEY_LSHIFT, true);
        type(irr::KEY_RSHIFT, true, 0, withFlags);
        type(irr::KEY_RSHIFT, false, 0, withFlags);
        EXPECT_TRUE(near(wayInASecond(), {0, 0, 2}));
        type(irr::KEY_LSHIFT, false, 0, withFlags);
        EXPECT_TRUE(near(wayInASecond(), {0, 0, 1}));
    }
    // Windows reports only the last release.
    type(irr::KEY_LSHIFT, true, 0, true);
    type(irr::KEY_RSHIFT, true, 0, true);
    type(irr::KEY_RSHIFT, false);
    EXPECT_TRUE(near(wayInASecond(), {0, 0, 1}));
}

TEST_F(PlayerInput, AKeyOfOneSideWorksWhereEventsHaveNoSide) {
    settings.move.keys.bind(Action::Back, irr::KEY_LMENU);
    attach(camera, settings);
    key(irr::KEY_MENU, true);
    EXPECT_TRUE(near(wayInASecond(), {0, 0, -1}));
}

TEST_F(PlayerInput, TheNumberPadIsToldFromTheArrowsByItsCharacter) {
    settings.move.keys.bind(Action::Back, irr::KEY_NUMPAD6);
    attach(camera, settings);
    type(irr::KEY_RIGHT, true, L'6');
    EXPECT_TRUE(near(wayInASecond(), {0, 0, -1}));
    type(irr::KEY_RIGHT, false);
    type(irr::KEY_LEFT, true, L'4'); // Not bound, so it is the arrow.
    EXPECT_TRUE(near(wayInASecond(), {-1, 0, 0}));
}

#ifdef _IRR_COMPILE_WITH_X11_DEVICE_
TEST_F(PlayerInput, ALayoutWithoutLatinLettersMovesByTheKeysPlaces) {
    attach(camera, settings);
    const auto tap = [&](int keycode, wchar_t character) {
        type(keycode, true, character);
        const vector3df way = wayInASecond();
        type(keycode, false, character);
        return way;
    };
    // X11's keycodes of W and A, first with their Russian letters and then with none, as in the C locale.
    EXPECT_TRUE(near(tap(38, 0x444), {-1, 0, 0}));
    EXPECT_TRUE(near(tap(25, 0x446), {0, 0, 1}));
    EXPECT_TRUE(near(tap(irr::KEY_UP, 0), {0, 0, 1}));
    EXPECT_TRUE(near(tap(25, 0), {0, 0, 1}));
    EXPECT_TRUE(near(tap(38, 0), {-1, 0, 0}));
    EXPECT_TRUE(near(tap(irr::KEY_LEFT, 0), {-1, 0, 0}));
    EXPECT_TRUE(near(tap(irr::KEY_UP, 0), {0, 0, 1}));
}
#endif

TEST_F(PlayerInput, AClickAgreesWithTheEnginesRayForAnyViewAndProjection) {
    const auto* clicker = attach(camera, ClickToMoveSettings());
    for (const vector3df& eye : {vector3df(0, 50, 0), vector3df(10, 40, -30)}) {
        for (const float shift : {0.0F, 0.4F}) {
            irr::core::matrix4 projection;
            projection.buildProjectionMatrixPerspectiveFovLH(0.7F, 1.3F, 1, 500);
            projection[8] = shift;
            projection[9] = -0.5F * shift;
            camera->setProjectionMatrix(projection);
            camera->setPosition(eye);
            camera->setTarget({});
            frame();
            const auto ray = scene->getSceneCollisionManager()->getRayFromScreenCoordinates({500, 100});
            EXPECT_TRUE(near(clicker->pick({500, 100}).value(),
                             ray.start - ray.getVector() * (eye.Y / ray.getVector().Y), 0.01));
        }
    }
}

TEST_F(PlayerInput, ACameraKeepsAProjectionOfItsOwn) {
    settings.character.world = floor();
    FollowCameraSettings view;
    view.target = addNode();
    view.world = world();
    const auto projection = irr::core::matrix4().buildProjectionMatrixPerspectiveFovLH(0.5F, 2, 1, 300);
    camera->setProjectionMatrix(projection);
    minimap->setProjectionMatrix(projection);
    attach(camera, settings);
    attach(minimap, view);
    runTo(0.1);
    EXPECT_TRUE(camera->getProjectionMatrix() == projection && minimap->getProjectionMatrix() == projection);
}

IRRANIM_MEETING_SUITE(BehindTarget);

TEST_P(BehindTarget, AHeldKeyWalksStraightAndTheViewSwingsBehindAfterwards) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    FollowCameraSettings view;
    view.target = addNode();
    view.behindTarget = true;
    attach(view.target, CharacterSettings());
    auto* follower = attach(camera, view);
    CharacterInputSettings keys;
    keys.character = view.target;
    attach(camera, keys);
    runTo(0);
    for (const auto& [code, way] : {std::pair(irr::KEY_KEY_S, vector3df(0, 0, -1)), {irr::KEY_KEY_D, {-1, 0, 0}}}) {
        const vector3df start = view.target->getPosition();
        key(code, true);
        runTo(seconds() + 3);
        key(code, false);
        runTo(seconds() + 2);
        EXPECT_TRUE(near(view.target->getPosition() - start, way * 9, 1e-3));
        EXPECT_TRUE(near((viewOf(camera) * vector3df(1, 0, 1)).normalize(), way));
    }
    follower->orbit(90, 0);
    for (int press = 0; press < 2; ++press) {
        runTo(seconds() + 1);
        key(irr::KEY_KEY_W, true);
        runTo(seconds() + 1);
        key(irr::KEY_KEY_W, false);
    }
    runTo(seconds() + 2);
    EXPECT_TRUE(near((viewOf(camera) * vector3df(1, 0, 1)).normalize(), {0, 0, 1}));
}

} // namespace
} // namespace irranim::test
