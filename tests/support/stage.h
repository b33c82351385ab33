#pragma once

#include "support/dice.h"

#include <irranim/irranim.h>

#include <gtest/gtest.h>

#include <cmath>
#include <memory>

namespace irranim::test {

using irr::scene::ICameraSceneNode;
using irr::scene::ISceneManager;
using irr::scene::ISceneNode;

inline constexpr double degree = 3.14159265358979323846 / 180;

/// How long frames last.
struct Pace {
    double milliseconds; ///< 0: uneven, from 0 to 70.
};
inline void PrintTo(const Pace& pace, std::ostream* out) {
    *out << pace.milliseconds << " ms";
}

inline constexpr std::array<Pace, 5> casePaces{{{1}, {4}, {20}, {50}, {0}}};
/// For things that meet.
inline constexpr std::array<Pace, 5> meetingPaces{{{1}, {7}, {16}, {50}, {0}}};
/// 1000, 144, 60, 30 and 5 frames a second, and uneven.
inline constexpr std::array<Pace, 6> framePaces{{{1}, {1000.0 / 144}, {1000.0 / 60}, {1000.0 / 30}, {200}, {0}}};

/// A null device with the library installed, a stopped clock and a record of the library's messages.
class Stage : private irr::IEventReceiver {
public:
    explicit Stage(Pace pace = {20});
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    /// Fails the test if there are messages that it has not taken.
    ~Stage() override;

    /// One frame at a time of the device's clock.
    void frameAt(irr::u32 timeMs);
    /// A frame at the current time.
    void frame() { frameAt(now_); }
    /// Frames at its pace until this many seconds after the first, which it runs if need be.
    /// The last is shortened to land there.
    void runTo(double seconds, const std::function<void()>& afterEach = {});
    [[nodiscard]] double seconds() const { return (now_ - start_) / 1000.0; }

    ISceneNode* addNode(const vector3df& position = {}, ISceneNode* parent = nullptr) const;
    /// Adds a box to the world.
    ISceneNode* addSolid(const vector3df& low, const vector3df& high);
    /// Saves the scene, clears it, loads it and runs the frame that starts its clocks.
    void reload();
    /// Made on first use.
    CollisionWorld* world();
    /// Adds the plane y = 0.
    CollisionWorld* floor();
    /// Adds the plane through the origin that rises along +X.
    CollisionWorld* slope(double degrees);

    void key(irr::EKEY_CODE code, bool down) const;
    void mouse(irr::EMOUSE_INPUT_EVENT kind, int x, int y, irr::u32 buttons = 0, float wheel = 0) const;
    void click(int x, int y) const;
    void gamepad(const std::array<irr::s16, 6>& axes, irr::u32 buttons = 0) const;

    /// The scene as the bytes of a file.
    [[nodiscard]] std::string save(ISceneNode* only = nullptr) const;
    void load(const std::string& bytes, ISceneNode* parent = nullptr) const;
    [[nodiscard]] ISceneNode* node(const char* name) const { return scene->getSceneNodeFromName(name); }

    std::vector<std::string> takeMessages();
    /// Takes the messages: there must be exactly one, and it must contain all of these.
    ::testing::AssertionResult said(std::initializer_list<const char*> parts);
    void dropDevice();

    irr::IrrlichtDevice* device = nullptr;
    ISceneManager* scene = nullptr;

private:
    bool OnEvent(const irr::SEvent& event) override;

    Pace pace_;
    std::mt19937 random_{7};
    irr::u32 start_ = 1000;
    irr::u32 now_ = 1000;
    double due_ = 0; ///< Milliseconds from the start to the next frame.
    bool started_ = false;
    CollisionWorld* world_ = nullptr;
    std::vector<std::string> messages_;
};

/// A test that runs at each of the paces of the reference cases.
class AtEveryPace : public ::testing::TestWithParam<Pace>, public Stage {
protected:
    AtEveryPace() : Stage(GetParam()) {}
};
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name
#define IRRANIM_PACED_SUITE(name)                                                                                      \
    using name = AtEveryPace;                                                                                          \
    INSTANTIATE_TEST_SUITE_P(Paces, name, ::testing::ValuesIn(casePaces))
#define IRRANIM_MEETING_SUITE(name)                                                                                    \
    using name = AtEveryPace;                                                                                          \
    INSTANTIATE_TEST_SUITE_P(Paces, name, ::testing::ValuesIn(meetingPaces))
// NOLINTEND(bugprone-macro-parentheses)

class OnStage : public ::testing::Test, public Stage {};

::testing::AssertionResult near(const vector3df& actual, const vector3df& expected, double tolerance = 1e-4);
/// Modulo 360.
::testing::AssertionResult nearAngle(double actual, double expected, double tolerance = 1e-3);

/// Walks a node straight to a place, facing its way.
void send(ISceneNode* node, const vector3df& to, float speed);
/// Moves a node steadily, without turning it.
void convey(ISceneNode* node, const vector3df& velocity);
/// Attaches a look-at with default settings.
LookAtAnimator* aimAt(ISceneNode* node, ISceneNode* target);

/// A user's own animator, which calls `move` with the node and the seconds since its first frame.
void drive(ISceneNode* node, std::function<void(ISceneNode&, double seconds)> move);

/// By the engine's own matrices, not the library's.
vector3df placeOf(ISceneNode* node);
vector3df axisOf(ISceneNode* node, const vector3df& local = {0, 0, 1});
vector3df viewOf(ICameraSceneNode* camera);

/// Plays the same story at each frame pace, and expects the same values from all.
void expectSameAtEveryFrameRate(const std::function<std::vector<vector3df>(Stage&)>& story, double tolerance);

} // namespace irranim::test

namespace irr::core {
inline void PrintTo(const vector3df& v, std::ostream* out) {
    *out << '(' << v.X << ", " << v.Y << ", " << v.Z << ')';
}
} // namespace irr::core
