#pragma once

#include "support/stage.h"

#include <irranim/navigation.h>

#include <deque>

namespace irranim::test {

enum class Mover : std::uint8_t { Walker, Character };
inline constexpr std::array<Mover, 2> movers{Mover::Walker, Mover::Character};

/// A walker or a character, and what it has said.
struct Unit {
    ISceneNode* node = nullptr;
    RouteFollower* route = nullptr;
    int finishes = 0;
    int blocks = 0;
    double finishedAt = -1; ///< Seconds, to the frame.

    [[nodiscard]] vector3df place() const { return node->getPosition(); }
};

/// A stage with navigation, on which bodies go at 2 units a second.
class CourseStage : public Stage {
public:
    explicit CourseStage(Pace pace = {20}) : Stage(pace) { installNavigation(device); }

    template <class Settings = CharacterSettings> Settings body(float radius = 0.3F) {
        Settings settings;
        settings.world = world();
        settings.speed = 2;
        settings.radius = radius;
        return settings;
    }
    template <class Settings> Unit& add(const Settings& settings, const vector3df& place) {
        Unit& unit = units.emplace_back();
        unit.node = addNode(place);
        unit.route = attach(unit.node, settings);
        unit.route->onFinish([&] {
            ++unit.finishes;
            unit.finishedAt = seconds();
        });
        unit.route->onBlocked([&] { ++unit.blocks; });
        return unit;
    }
    Unit& add(Mover mover, const vector3df& place, float radius = 0.3F) {
        return mover == Mover::Walker ? add(body<WaypointSettings>(radius), place) : add(body(radius), place);
    }
    Unit& send(Mover mover, const vector3df& from, const vector3df& to) {
        Unit& unit = add(mover, from);
        unit.route->goTo(to);
        return unit;
    }
    /// A wall along Z at x = 0, with doors of this width.
    void addWall(std::initializer_list<float> doors, float width = 1) {
        float from = -30;
        for (const float door : doors) {
            addSolid({-0.1F, 0, from}, {0.1F, 3, door - width / 2});
            from = door + width / 2;
        }
        addSolid({-0.1F, 0, from}, {0.1F, 3, 30});
    }
    /// Over x and z from -30 to 30.
    void addYard() { addSolid({-30, -1, -30}, {30, 0, 30}); }
    /// At y = 3 over x from 0 to 10, with a solid ramp down to x = 16. Both reach from z = -2 to 2.
    void addDeck() {
        floor();
        addSolid({0, 2.8F, -2}, {10, 3, 2});
        world()->addQuad({10, 3, -2}, {16, 0, -2}, {16, 0, 2}, {10, 3, 2});
        world()->addQuad({10, 0, -2}, {10, 3, -2}, {10, 3, 2}, {10, 0, 2});
        world()->addTriangles({{{10, 0, -2}, {10, 3, -2}, {16, 0, -2}}, {{10, 0, 2}, {10, 3, 2}, {16, 0, 2}}});
    }

    /// Runs until all have finished, or for this long. Returns the time at which the last did.
    double runUntilFinished(double most, const std::function<void()>& afterEach = {}) {
        const auto watch = [&] {
            for (auto one = units.begin(); one != units.end(); ++one) {
                for (auto other = units.begin(); other != one; ++other) {
                    const vector3df offset = one->place() - other->place();
                    nearest = std::abs(offset.Y) < 1.5F ? std::min(nearest, std::hypot(offset.X, offset.Z)) : nearest;
                }
            }
            afterEach ? afterEach() : void();
        };
        const auto isBusy = [](const Unit& unit) {
            return unit.route->getState() == WalkState::Moving || unit.finishes == 0;
        };
        while (seconds() < most && std::any_of(units.begin(), units.end(), isBusy)) {
            runTo(seconds() + 0.2, watch);
        }
        double last = 0;
        for (const Unit& unit : units) {
            if (unit.finishes == 0) {
                return std::numeric_limits<double>::infinity();
            }
            last = std::max(last, unit.finishedAt);
        }
        return last;
    }

    std::deque<Unit> units;
    float nearest = 1e9F; ///< That two have been on the map, in runUntilFinished().
};

inline double lengthOf(const Path& path) {
    double sum = 0;
    for (std::size_t i = 1; i < path.points.size(); ++i) {
        sum += std::hypot(path.points[i].X - path.points[i - 1].X, path.points[i].Z - path.points[i - 1].Z);
    }
    return sum;
}

/// The side of a mesh's cell for the default radius.
inline constexpr double cell = 0.15;

class OnCourse : public ::testing::Test, public CourseStage {};
/// Runs for a walker and for a character.
class EachMover : public ::testing::TestWithParam<Mover>, public CourseStage {};
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name
#define IRRANIM_MOVER_SUITE(name)                                                                                      \
    using name = EachMover;                                                                                            \
    INSTANTIATE_TEST_SUITE_P(Movers, name, ::testing::ValuesIn(movers))
// NOLINTEND(bugprone-macro-parentheses)

} // namespace irranim::test
