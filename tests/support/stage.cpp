#include "support/stage.h"

#include <cstring>
#include <utility>

namespace irranim::test {
namespace {

class StringFile final : public irr::io::IWriteFile {
public:
    irr::s32 write(const void* buffer, irr::u32 size) override {
        bytes.append(static_cast<const char*>(buffer), size);
        return static_cast<irr::s32>(size);
    }
    bool seek(long /*position*/, bool /*relative*/) override { return false; }
    [[nodiscard]] long getPos() const override { return static_cast<long>(bytes.size()); }
    [[nodiscard]] const irr::io::path& getFileName() const override { return name_; }

    std::string bytes;

private:
    irr::io::path name_ = "scene.irr";
};

void updateFromRoot(ISceneNode* node) {
    if (node->getParent()) {
        updateFromRoot(node->getParent());
    }
    node->updateAbsolutePosition();
}

} // namespace

Stage::Stage(Pace pace) : pace_(pace) {
    irr::SIrrlichtCreationParameters parameters;
    parameters.DriverType = irr::video::EDT_NULL;
    parameters.LoggingLevel = irr::ELL_WARNING;
    parameters.WindowSize = {640, 480};
    parameters.EventReceiver = this;
    device = irr::createDeviceEx(parameters);
    scene = device->getSceneManager();
    while (!device->getTimer()->isStopped()) {
        device->getTimer()->stop();
    }
    device->getTimer()->setTime(now_);
    install(device);
}

Stage::~Stage() {
    dropDevice();
    for (const std::string& message : messages_) {
        ADD_FAILURE() << "unexpected message: " << message;
    }
}

void Stage::dropDevice() {
    if (device) {
        std::exchange(device, nullptr)->drop();
    }
}

bool Stage::OnEvent(const irr::SEvent& event) {
    if (event.EventType != irr::EET_LOG_TEXT_EVENT) {
        return false;
    }
    if (std::strncmp(event.LogEvent.Text, "irranim: ", 9) == 0) {
        messages_.emplace_back(event.LogEvent.Text);
    }
    return true;
}

std::vector<std::string> Stage::takeMessages() {
    return std::exchange(messages_, {});
}

::testing::AssertionResult Stage::said(std::initializer_list<const char*> parts) {
    const auto messages = takeMessages();
    const auto isIn = [&](const char* part) { return messages[0].find(part) != std::string::npos; };
    if (messages.size() == 1 && std::all_of(parts.begin(), parts.end(), isIn)) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "the messages were " << ::testing::PrintToString(messages);
}

void Stage::frameAt(irr::u32 timeMs) {
    now_ = timeMs;
    started_ = true;
    device->getTimer()->setTime(timeMs);
    scene->drawAll();
}

void Stage::runTo(double seconds, const std::function<void()>& afterEach) {
    if (!started_) {
        frame();
    }
    const auto end = static_cast<irr::u32>(std::llround(seconds * 1000));
    while (now_ - start_ < end) {
        if (std::round(due_) <= now_ - start_) {
            due_ = std::max<double>(due_, now_ - start_ - 0.5) +
                   (pace_.milliseconds > 0 ? pace_.milliseconds : static_cast<double>(random_() % 71));
        }
        frameAt(start_ + std::clamp(static_cast<irr::u32>(std::llround(due_)), now_ - start_, end));
        if (afterEach) {
            afterEach();
        }
    }
}

ISceneNode* Stage::addNode(const vector3df& position, ISceneNode* parent) const {
    ISceneNode* node = scene->addEmptySceneNode(parent);
    node->setPosition(position);
    return node;
}

ISceneNode* Stage::addSolid(const vector3df& low, const vector3df& high) {
    ISceneNode* box = scene->addCubeSceneNode(1, nullptr, -1, (low + high) * 0.5F, {}, high - low);
    world()->addNode(box);
    return box;
}

void Stage::reload() {
    const std::string file = save();
    scene->clear();
    load(file);
    world_ = findCollisionWorld(scene);
    frame();
}

CollisionWorld* Stage::world() {
    return world_ = world_ ? world_ : addCollisionWorld(scene);
}

CollisionWorld* Stage::floor() {
    return slope(0);
}

CollisionWorld* Stage::slope(double degrees) {
    world()->addPlane(
        {vector3df(static_cast<float>(-std::sin(degrees * degree)), static_cast<float>(std::cos(degrees * degree)), 0),
         0.0F});
    return world();
}

void Stage::key(irr::EKEY_CODE code, bool down) const {
    irr::SEvent event{};
    event.EventType = irr::EET_KEY_INPUT_EVENT;
    event.KeyInput.Key = code;
    event.KeyInput.PressedDown = down;
    device->postEventFromUser(event);
}

void Stage::mouse(irr::EMOUSE_INPUT_EVENT kind, int x, int y, irr::u32 buttons, float wheel) const {
    irr::SEvent event{};
    event.EventType = irr::EET_MOUSE_INPUT_EVENT;
    event.MouseInput = {x, y, wheel, false, false, buttons, kind};
    device->postEventFromUser(event);
}

void Stage::click(int x, int y) const {
    mouse(irr::EMIE_LMOUSE_PRESSED_DOWN, x, y, irr::EMBSM_LEFT);
    mouse(irr::EMIE_LMOUSE_LEFT_UP, x, y);
}

void Stage::gamepad(const std::array<irr::s16, 6>& axes, irr::u32 buttons) const {
    irr::SEvent event{};
    event.EventType = irr::EET_JOYSTICK_INPUT_EVENT;
    event.JoystickEvent = {};
    std::copy(axes.begin(), axes.end(), std::begin(event.JoystickEvent.Axis));
    event.JoystickEvent.ButtonStates = buttons;
    device->postEventFromUser(event);
}

std::string Stage::save(ISceneNode* only) const {
    StringFile file;
    EXPECT_TRUE(scene->saveScene(&file, nullptr, only));
    return file.bytes;
}

void Stage::load(const std::string& bytes, ISceneNode* parent) const {
    std::string copy = bytes;
    irr::io::IReadFile* file =
        device->getFileSystem()->createMemoryReadFile(copy.data(), static_cast<irr::s32>(copy.size()), "scene.irr");
    EXPECT_TRUE(scene->loadScene(file, nullptr, parent));
    file->drop();
}

::testing::AssertionResult near(const vector3df& actual, const vector3df& expected, double tolerance) {
    if ((actual - expected).getLength() <= tolerance) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << ::testing::PrintToString(actual) << " is "
                                         << (actual - expected).getLength() << " from "
                                         << ::testing::PrintToString(expected);
}

::testing::AssertionResult nearAngle(double actual, double expected, double tolerance) {
    if (std::abs(std::remainder(actual - expected, 360.0)) <= tolerance) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << actual << " degrees is not " << expected;
}

void send(ISceneNode* node, const vector3df& to, float speed) {
    WaypointSettings settings;
    settings.waypoints.emplace_back(to);
    settings.speed = speed;
    attach(node, settings);
}

void convey(ISceneNode* node, const vector3df& velocity) {
    send(node, node->getPosition() + velocity * 100, velocity.getLength());
    find<WaypointAnimator>(node)->setSetting("FaceTravel", "false");
}

LookAtAnimator* aimAt(ISceneNode* node, ISceneNode* target) {
    LookAtSettings settings;
    settings.target = target;
    return attach(node, settings);
}

void drive(ISceneNode* node, std::function<void(ISceneNode&, double)> move) {
    struct Driver final : irr::scene::ISceneNodeAnimator {
        void animateNode(ISceneNode* driven, irr::u32 timeMs) override {
            start = start.value_or(timeMs);
            move(*driven, (timeMs - *start) / 1000.0);
        }
        ISceneNodeAnimator* createClone(ISceneNode* /*node*/, ISceneManager* /*scene*/) override { return nullptr; }
        std::function<void(ISceneNode&, double)> move;
        std::optional<irr::u32> start;
    };
    auto* driver = new Driver;
    driver->move = std::move(move);
    node->addAnimator(driver);
    driver->drop();
}

vector3df placeOf(ISceneNode* node) {
    updateFromRoot(node);
    return node->getAbsolutePosition();
}

vector3df axisOf(ISceneNode* node, const vector3df& local) {
    updateFromRoot(node);
    vector3df axis = local;
    node->getAbsoluteTransformation().rotateVect(axis);
    return axis.normalize();
}

vector3df viewOf(ICameraSceneNode* camera) {
    return (camera->getTarget() - placeOf(camera)).normalize();
}

void expectSameAtEveryFrameRate(const std::function<std::vector<vector3df>(Stage&)>& story, double tolerance) {
    std::vector<vector3df> first;
    for (const Pace& pace : framePaces) {
        Stage stage(pace);
        const std::vector<vector3df> values = story(stage);
        ASSERT_FALSE(values.empty());
        first = first.empty() ? values : first;
        ASSERT_EQ(values.size(), first.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            EXPECT_TRUE(near(values[i], first[i], tolerance))
                << "value " << i << " at frames of " << pace.milliseconds << " ms";
        }
    }
}

} // namespace irranim::test
