#include "workloads.h"

#include "support/dice.h"
#include "support/reference.h"
#include "support/samples.h"

#include <cmath>

namespace irranim::bench {
namespace {

using test::Dice;
using test::reference::point;

std::vector<Triangle> rollingGround(int side) {
    const auto at = [](int x, int z) {
        const vector3df place(16.0F * static_cast<float>(x), 0, 16.0F * static_cast<float>(z));
        return place + vector3df(0, 90 * std::sin(place.X / 310) * std::cos(place.Z / 270), 0);
    };
    std::vector<Triangle> triangles;
    for (int x = 0; x < side; ++x) {
        for (int z = 0; z < side; ++z) {
            triangles.insert(triangles.end(),
                             {{at(x, z), at(x, z + 1), at(x + 1, z)}, {at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)}});
        }
    }
    return triangles;
}

std::vector<std::vector<vector3df>> headingsBySecond(std::size_t count) {
    Dice dice(24);
    std::vector<std::vector<vector3df>> seconds(frameCount / 60);
    for (std::size_t character = 0; character < count; ++character) {
        for (std::vector<vector3df>& headings : seconds) {
            headings.push_back(vector3df(0, dice.between(0, 360), 0).rotationToDirection());
        }
    }
    return seconds;
}

std::vector<Triangle> wallWithDoor(float halfLength) {
    std::vector<Triangle> triangles;
    for (const float side : {-1.0F, 1.0F}) {
        const vector3df jamb(side * metre, 0, 0);
        const vector3df end(side * halfLength, 0, 0);
        const vector3df up(0, 4 * metre, 0);
        triangles.insert(triangles.end(), {{jamb, end, end + up}, {end + up, jamb + up, jamb}});
    }
    return triangles;
}

void runBalls(benchmark::State& state, const Contestant& contestant, const BallWork& work) {
    const Level level(work.level);
    const auto places = level.freePlaces(work.count, 1.5F * ballRadius);
    const auto velocities = throwVelocities(work.count);
    const auto balls = contestant.balls(level, work, places);
    timeFrames(state, work.count, balls->engine, [&](int /*frame*/) { balls->step(); });
    const auto energy = [&](const vector3df& place, const vector3df& velocity) {
        return 0.5 * velocity.getLengthSQ() + gravity * (place.Y - level.bounds.MinEdge.Y);
    };
    double before = 0;
    double after = 0;
    double escaped = 0;
    for (std::size_t i = 0; i < work.count; ++i) {
        before += energy(places[i], velocities[i]);
        after += energy(balls->position(i), balls->velocity(i));
        escaped += level.bounds.isPointInside(balls->position(i)) ? 0 : 1;
    }
    state.counters["check energy kept"] = after / before;
    state.counters["check escaped"] = escaped;
}

void runCharacters(benchmark::State& state, const Contestant& contestant, const CharacterWork& work) {
    constexpr std::size_t count = 200;
    const Level level(work.level);
    auto last = level.freePlaces(count, 0.55F * bodyHeight);
    const auto characters = contestant.characters(level, last);
    double walked = 0;
    const auto headings = headingsBySecond(count);
    timeFrames(
        state, count, characters->engine,
        [&](int frame) { characters->step(headings[static_cast<std::size_t>(frame / 60)], frame % 60 == 0); },
        [&](int frame) {
            for (std::size_t i = 0; i < count && frame % 60 == 59; ++i) {
                const vector3df moved = characters->centre(i) - last[i];
                walked += std::hypot(moved.X, moved.Z);
                last[i] += moved;
            }
        });
    state.counters["check mean speed"] = walked / count / 10;
    state.counters["check escaped"] = static_cast<double>(std::count_if(
        last.begin(), last.end(), [&](const vector3df& place) { return !level.bounds.isPointInside(place); }));
}

/// All make for the door from a packed square, or all go the same way 5 m apart. They turn four times a second.
void runCrowd(benchmark::State& state, const Contestant& contestant, std::size_t count, bool atDoor) {
    constexpr int frames = 180;
    const Level level(LevelName::Yard);
    const auto starts = gridPlaces(count, (atDoor ? 1.1F : 5) * metre, 0.51F * bodyHeight);
    const auto crowd = contestant.crowd(level, starts);
    std::vector<vector3df> headings(count);
    const auto turn = [&](int frame) {
        for (std::size_t i = 0; i < count; ++i) {
            const vector3df place = crowd->centre(i);
            headings[i] = !atDoor ? vector3df(0, static_cast<float>(90 + frame), 0).rotationToDirection()
                                  : vector3df(place.X, 0, place.Z).normalize() * (place.Z < 0 ? -1.0F : 1.0F);
        }
    };
    turn(0);
    timeFrames(
        state, count, crowd->engine, [&](int frame) { crowd->step(headings, frame % 15 == 0); },
        [&](int frame) { frame % 15 == 14 ? turn(frame) : void(); }, frames);
    double escaped = 0;
    double through = 0;
    double way = 0;
    for (std::size_t i = 0; i < count; ++i) {
        escaped += level.bounds.isPointInside(crowd->centre(i)) ? 0 : 1;
        through += crowd->centre(i).Z > 0 ? 1 : 0;
        way += crowd->centre(i).getDistanceFrom(starts[i]);
    }
    state.counters["check escaped"] = escaped;
    state.counters[atDoor ? "check through the door" : "check mean speed"] =
        atDoor ? through : way / static_cast<double>(count) / (frames / 60.0);
}

void runCasts(benchmark::State& state, const Contestant& contestant, const CastWork& work) {
    constexpr std::size_t count = 100'000;
    const Level level(work.level);
    const auto starts = level.freePlaces(count / 5, 1.5F * ballRadius);
    Dice dice(22);
    std::vector<std::pair<vector3df, vector3df>> casts;
    for (std::size_t i = 0; i < count; ++i) {
        casts.emplace_back(starts[i % starts.size()], starts[i % starts.size()] + dice.direction() * 300);
    }
    const auto world = contestant.world(level);
    double hits = 0;
    double shares = 0;
    state.SetIterationTime(secondsFor([&] {
                               for (const auto& [from, to] : casts) {
                                   const float share = world->cast(from, to, work.radius);
                                   hits += share <= 1 ? 1 : 0;
                                   shares += std::min(share, 1.0F);
                               }
                           }) /
                           count);
    state.counters["check hits"] = hits / count;
    state.counters["check mean share"] = shares / count;
}

void runBuild(benchmark::State& state, const Contestant& contestant, LevelName name) {
    const Level level(name);
    contestant.world(Level(LevelName::Box)); // Whatever happens only once is not part of it.
    std::unique_ptr<Contestant::World> world;
    const vector3df top(level.bounds.getCenter().X + 3, level.bounds.MaxEdge.Y - 1, level.bounds.getCenter().Z + 5);
    float share = 0;
    state.SetIterationTime(secondsFor([&] {
        world = contestant.world(level);
        share = world->cast(top, {top.X, level.bounds.MinEdge.Y - 1, top.Z}, 0);
    }));
    state.counters["check first cast"] = share;
}

} // namespace

Level::Level(LevelName name) : bounds(0, 0, 0, 1000, 300, 1000) {
    static const Engine engine;
    if (name == LevelName::Castle) {
        triangles = test::worldTriangles(*test::addCastle(*engine.scene));
    } else if (name == LevelName::Terrain) {
        triangles = test::worldTriangles(*test::addSampleTerrain(*engine.scene));
    } else if (name == LevelName::Million) {
        triangles = rollingGround(708);
    }
    for (const Triangle& triangle : triangles) {
        &triangle == triangles.data() ? bounds.reset(triangle.pointA) : bounds.addInternalPoint(triangle.pointA);
    }
    if (name == LevelName::Yard) {
        bounds = {-300 * metre, 0, -550 * metre, 300 * metre, 4 * metre, 50 * metre};
        triangles = wallWithDoor(bounds.MaxEdge.X);
    }
    bounds.MaxEdge.Y += name == LevelName::Castle ? 0 : 100;
    irr::scene::IMeshSceneNode* box = test::addEnclosure(*engine.scene, bounds);
    for (const Triangle& wall : test::worldTriangles(*box)) {
        triangles.emplace_back(wall.pointA, wall.pointC, wall.pointB); // Facing in, for one-sided peers.
    }
    bounds = box->getTransformedBoundingBox();
}

std::vector<vector3df> Level::freePlaces(std::size_t count, float room) const {
    const test::reference::Grid grid(triangles, 48);
    Dice dice(21);
    std::vector<vector3df> places;
    while (places.size() < count) {
        const vector3df place = bounds.getCenter() + dice.inCube(0.48) * bounds.getExtent();
        if (grid.isClear(point(place), room) && grid.crosses(point(place), point(place - vector3df(0, 250, 0)))) {
            places.push_back(place);
        }
    }
    return places;
}

std::vector<vector3df> throwVelocities(std::size_t count) {
    Dice dice(23);
    std::vector<vector3df> velocities(count);
    std::generate(velocities.begin(), velocities.end(), [&] { return dice.direction() * (10 * metre); });
    return velocities;
}

std::vector<vector3df> gridPlaces(std::size_t count, float spacing, float height) {
    const auto side = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
    std::vector<vector3df> places;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = i / side;
        places.emplace_back(spacing * (static_cast<float>(i % side) - 0.5F * static_cast<float>(side - 1)), height,
                            -spacing * static_cast<float>(row + 1));
    }
    return places;
}

void addCase(const std::string& name, const std::function<void(benchmark::State&)>& run) {
    benchmark::RegisterBenchmark(name.c_str(),
                                 [run](benchmark::State& state) {
                                     while (state.KeepRunning()) {
                                         run(state);
                                     }
                                 })
        ->Iterations(1)
        ->UseManualTime();
}

void timeFrames(benchmark::State& state, std::size_t count, Engine* engine, const std::function<void(int)>& step,
                const std::function<void(int)>& untimedAfter, int frames, const std::function<bool()>& isDone) {
    // The two scenes take turns, so that a slow spell of the machine falls on both, but not so often that each
    // finds the caches cold.
    constexpr int turn = 10;
    double total = 0;
    double slowest = 0;
    int first = 0;
    for (; first < frames && !(isDone && isDone()); first += turn) {
        double bare = 0;
        for (int frame = 0; engine && frame < turn; ++frame) {
            bare += secondsFor([&] { engine->animateBareCopy(); }) / turn;
        }
        for (int frame = first; frame < first + turn; ++frame) {
            const double seconds = secondsFor([&] { step(frame); }) - bare;
            total += seconds;
            slowest = std::max(slowest, seconds);
            if (untimedAfter) {
                untimedAfter(frame);
            }
        }
    }
    state.SetIterationTime(std::max(total / first / static_cast<double>(count), 1e-12));
    state.counters["slowest frame"] = slowest;
}

std::vector<vector3df> throwVelocities(const BallWork& work) {
    std::vector<vector3df> velocities = throwVelocities(work.count);
    for (vector3df& velocity : velocities) {
        velocity = work.speed ? vector3df(velocity).setLength(*work.speed) : velocity;
    }
    return velocities;
}

void enterBalls(const Contestant& contestant, const BallWork& work) {
    addCase(work.name + '/' + contestant.name, [=](benchmark::State& state) { runBalls(state, contestant, work); });
}

void enterCrowds(const Contestant& contestant, bool atDoorToo) {
    for (const auto& [size, number] : scales) {
        addCase(size + " characters with capsules, far apart/" + contestant.name,
                [contestant, count = number](benchmark::State& state) { runCrowd(state, contestant, count, false); });
        if (atDoorToo) {
            addCase(
                size + " characters at a door/" + contestant.name,
                [contestant, count = number](benchmark::State& state) { runCrowd(state, contestant, count, true); });
        }
    }
}

void enter(const Contestant& contestant) {
    const std::vector<BallWork> ballWork{{"1,000 balls, restitution 1", LevelName::Castle, 1000, 1, 0},
                                         {"1,000 balls, restitution 0.8", LevelName::Castle, 1000, 0.8F, 0},
                                         {"1,000 rolling balls", LevelName::Castle, 1000, 0.5F, 0.5F},
                                         {"1,000 rolling balls on terrain", LevelName::Terrain, 1000, 0.5F, 0.5F},
                                         {"1,000 balls on 1,000,000 triangles", LevelName::Million, 1000, 0.8F, 0},
                                         {"10 balls in a box", LevelName::Box, 10, 1, 0}};
    for (const BallWork& work : contestant.balls ? ballWork : std::vector<BallWork>()) {
        enterBalls(contestant, work);
    }
    const std::vector<CharacterWork> characterWork{{"200 characters", LevelName::Castle},
                                                   {"200 characters on terrain", LevelName::Terrain}};
    for (const CharacterWork& work : characterWork) {
        addCase(work.name + '/' + contestant.name,
                [=](benchmark::State& state) { runCharacters(state, contestant, work); });
    }
    if (contestant.crowd) {
        enterCrowds(contestant, true);
    }
    if (!contestant.world) {
        return;
    }
    const std::vector<std::pair<std::string, LevelName>> levels{{"", LevelName::Castle},
                                                                {" on terrain", LevelName::Terrain},
                                                                {" on 1,000,000 triangles", LevelName::Million},
                                                                {" in a box", LevelName::Box}};
    for (const auto& [where, level] : levels) {
        for (const CastWork& work :
             {CastWork{"Sphere casts" + where, level, ballRadius}, CastWork{"Ray casts" + where, level, 0}}) {
            addCase(work.name + '/' + contestant.name,
                    [=](benchmark::State& state) { runCasts(state, contestant, work); });
        }
        if (level != LevelName::Box) {
            addCase("Building the world" + where + '/' + contestant.name,
                    [contestant, name = level](benchmark::State& state) { runBuild(state, contestant, name); });
        }
    }
}

Engine::Engine() {
    irr::SIrrlichtCreationParameters parameters;
    parameters.DriverType = irr::video::EDT_NULL;
    parameters.LoggingLevel = irr::ELL_NONE;
    device = irr::createDeviceEx(parameters);
    scene = device->getSceneManager();
}

Engine::~Engine() {
    if (bare_) {
        bare_->drop();
    }
    device->drop();
}

std::vector<irr::scene::ISceneNode*> Engine::addNodes(const std::vector<vector3df>& places) const {
    std::vector<irr::scene::ISceneNode*> nodes;
    for (const vector3df& place : places) {
        nodes.push_back(scene->addEmptySceneNode());
        nodes.back()->setPosition(place);
    }
    return nodes;
}

} // namespace irranim::bench
