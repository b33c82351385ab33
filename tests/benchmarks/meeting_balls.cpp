// Balls that hit each other, for every contestant.

#include "support/dice.h"
#include "workloads.h"

namespace irranim::bench {
namespace {

/// A closed box on the floor y = 0.
Level roomOf(float width, float height) {
    Level room(LevelName::Box);
    const irr::core::aabbox3df before = room.bounds;
    room.bounds = {-width / 2, 0, -width / 2, width / 2, height, width / 2};
    const auto moved = [&](const vector3df& corner) {
        const vector3df centre = before.getCenter();
        return vector3df(corner.X < centre.X ? -width / 2 : width / 2, corner.Y < centre.Y ? 0 : height,
                         corner.Z < centre.Z ? -width / 2 : width / 2);
    };
    for (Triangle& triangle : room.triangles) {
        triangle = {moved(triangle.pointA), moved(triangle.pointB), moved(triangle.pointC)};
    }
    return room;
}

/// In layers, each a little off its place.
std::vector<vector3df> lattice(std::size_t count, std::size_t side, float spacing) {
    test::Dice dice(41);
    std::vector<vector3df> places;
    for (std::size_t i = 0; i < count; ++i) {
        const auto along = [&](std::size_t index) {
            return (static_cast<float>(index % side) - static_cast<float>(side - 1) / 2) * spacing;
        };
        const std::size_t layer = i / side / side;
        places.push_back(vector3df(along(i), (static_cast<float>(layer) + 0.5F) * spacing, along(i / side)) +
                         dice.inCube(0.45F * spacing - ballRadius));
    }
    return places;
}

float deepestOverlap(const Contestant::Balls& balls, std::size_t count) {
    std::vector<vector3df> places;
    for (std::size_t i = 0; i < count; ++i) {
        places.push_back(balls.position(i));
    }
    std::sort(places.begin(), places.end(), [](const vector3df& a, const vector3df& b) { return a.X < b.X; });
    float least = 2 * ballRadius;
    for (auto one = places.begin(); one != places.end(); ++one) {
        for (auto other = one + 1; other != places.end() && other->X - one->X < least; ++other) {
            least = std::min(least, one->getDistanceFrom(*other));
        }
    }
    return 1 - least / (2 * ballRadius);
}

/// Times the first `frames`, and checks up to 20 s.
void runMeeting(benchmark::State& state, const Contestant& contestant, const BallWork& work, const Level& level,
                const std::vector<vector3df>& places, int frames) {
    const auto balls = contestant.balls(level, work, places);
    const auto energy = [&] {
        double sum = 0;
        for (std::size_t i = 0; i < work.count; ++i) {
            sum += 0.5 * balls->velocity(i).getLengthSQ() + gravity * balls->position(i).Y;
        }
        return sum;
    };
    const double before = energy();
    float overlap = 0;
    timeFrames(
        state, work.count, balls->engine, [&](int /*frame*/) { balls->step(); },
        [&](int frame) { overlap = frame % 3 == 0 ? std::max(overlap, deepestOverlap(*balls, work.count)) : overlap; },
        frames);
    state.counters["check deepest overlap"] = overlap;
    state.counters["check energy kept"] = energy() / before;
    for (int frame = frames; frame < 1200 && work.restitution < 1; ++frame) {
        balls->step();
    }
    double escaped = 0;
    double moving = 0;
    for (std::size_t i = 0; i < work.count; ++i) {
        escaped += level.bounds.isPointInside(balls->position(i)) ? 0 : 1;
        moving += balls->velocity(i) == vector3df() ? 0 : 1;
    }
    state.counters["check escaped"] = escaped;
    if (work.restitution < 1) {
        state.counters["check not at rest"] = moving;
    }
}

} // namespace

void enterMeetingBalls(const Contestant& contestant) {
    const auto add = [&](const BallWork& work, float width, float height, std::size_t side, float spacing, int frames) {
        addCase(work.name + '/' + contestant.name, [=](benchmark::State& state) {
            runMeeting(state, contestant, work, roomOf(width * metre, height * metre),
                       lattice(work.count, side, spacing * metre), frames);
        });
    };
    add({"1,000 balls that meet in a box, restitution 1", LevelName::Box, 1000, 1, 0, true, 10 * metre}, 20, 20, 10, 2,
        frameCount);
    add({"10,000 balls that meet in a box, restitution 1", LevelName::Box, 10'000, 1, 0, true, 10 * metre}, 64, 20, 32,
        2, 180);
    add({"100 balls poured into a pit", LevelName::Box, 100, 0.3F, 0.5F, true, 0}, 3, 20, 4, 0.7F, 180);
    add({"1,000 balls poured into a pit", LevelName::Box, 1000, 0.3F, 0.5F, true, 0}, 6, 20, 8, 0.7F, 240);
}

} // namespace irranim::bench
