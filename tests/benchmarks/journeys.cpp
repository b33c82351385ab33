#include "journeys.h"

#include "support/detour.h"
#include "support/samples.h"

#include <algorithm>
#include <cmath>
#include <ctime>

namespace irranim::bench::journeys {
namespace {

using Places = std::vector<vector3df>;
using Trip = std::pair<vector3df, vector3df>;

enum class Traffic { Circle, Door, DoorBothWays };

void addPanel(std::vector<Triangle>& triangles, const vector3df& from, const vector3df& to, const vector3df& across) {
    triangles.insert(triangles.end(), {{from, to, to + across}, {to + across, from + across, from}});
}

std::vector<Triangle> squareFloor(float half) {
    std::vector<Triangle> triangles;
    addPanel(triangles, {-half, 0, -half}, {-half, 0, half}, {2 * half, 0, 0});
    return triangles;
}

/// A wall 0.2 thick along X parts it, with a door 1.5 wide at the origin.
std::vector<Triangle> twoRooms() {
    constexpr float half = 25;
    std::vector<Triangle> triangles = squareFloor(half);
    const vector3df up(0, 3, 0);
    for (const float side : {-1.0F, 1.0F}) {
        const float jamb = 0.75F * side;
        addPanel(triangles, {jamb, 0, -0.1F}, {half * side, 0, -0.1F}, up);
        addPanel(triangles, {jamb, 0, 0.1F}, {half * side, 0, 0.1F}, up);
        addPanel(triangles, {jamb, 0, -0.1F}, {jamb, 0, 0.1F}, up);
    }
    return triangles;
}

/// Detour's mesh chooses the places, for every contestant.
struct Castle {
    Castle() : triangles(load()), mesh(triangles, radius, height, step, maxSlope) {}

    static std::vector<Triangle> load() {
        const Engine engine;
        return test::worldTriangles(*test::addCastle(*engine.scene, 1 / metre));
    }
    std::vector<Trip> trips(std::size_t count, bool reachable) {
        std::vector<Trip> found;
        while (found.size() < count) {
            const Trip trip{mesh.randomPoint(dice), mesh.randomPoint(dice)};
            if (mesh.findPath(trip.first, trip.second).complete == reachable) {
                found.push_back(trip);
            }
        }
        return found;
    }
    /// On the largest connected floor, with room for a body on each.
    Places connectedPlaces(std::size_t count) {
        const std::vector<Trip> sample = trips(20, true);
        const auto reach = [&](const Trip& hub) {
            return std::count_if(sample.begin(), sample.end(),
                                 [&](const Trip& other) { return mesh.findPath(hub.first, other.first).complete; });
        };
        const vector3df hub = std::max_element(sample.begin(), sample.end(), [&](const Trip& a, const Trip& b) {
                                  return reach(a) < reach(b);
                              })->first;
        Places places;
        while (places.size() < count) {
            const vector3df place = mesh.randomPoint(dice);
            const auto isNear = [&](const vector3df& other) { return place.getDistanceFrom(other) < 2.2F * radius; };
            if (std::none_of(places.begin(), places.end(), isNear) && mesh.findPath(place, hub).complete) {
                places.push_back(place);
            }
        }
        return places;
    }

    std::vector<Triangle> triangles;
    test::DetourMesh mesh;
    test::Dice dice{31};
};

std::unique_ptr<Navigator> baked(const MakeNavigator& make, const std::vector<Triangle>& level) {
    auto navigator = make(level);
    navigator->bake();
    return navigator;
}

double mapDistance(const vector3df& a, const vector3df& b) {
    return std::hypot(a.X - b.X, a.Z - b.Z);
}

/// One to 10 square metres. Each gets a new goal, 30 to 50 m off, every 20 s. The first second is not timed.
void runTrips(benchmark::State& state, const MakeNavigator& make, std::size_t count, int frames) {
    constexpr std::size_t framesPerTrip = 20 * std::size_t{60};
    const float half = std::sqrt(10 * static_cast<float>(count)) / 2;
    test::Dice dice(32);
    const auto goalFrom = [&](const vector3df& place) {
        for (;;) {
            const vector3df heading = vector3df(0, dice.between(0, 360), 0).rotationToDirection();
            const vector3df goal = place + heading * dice.between(30, 50);
            if (std::max(std::abs(goal.X), std::abs(goal.Z)) < half) {
                return goal;
            }
        }
    };
    const float spacing = 2 * half / std::ceil(std::sqrt(static_cast<float>(count)));
    Places places = gridPlaces(count, spacing, 0);
    for (vector3df& place : places) {
        place += vector3df(0, 0, half + spacing / 2) + dice.inCube(spacing / 2 - radius) * vector3df(1, 0, 1);
    }
    const auto crowd = baked(make, squareFloor(half + 2));
    crowd->addCrowd(places);
    Places nextGoals;
    for (std::size_t i = 0; i < count; ++i) {
        crowd->send(i, goalFrom(places[i]));
        nextGoals.push_back(goalFrom(places[i]));
    }
    for (int frame = 0; frame < 60; ++frame) {
        crowd->advance();
    }
    double walked = 0;
    const auto measure = [&] {
        for (std::size_t i = 0; i < count; ++i) {
            walked += mapDistance(places[i], crowd->position(i));
            places[i] = crowd->position(i);
        }
    };
    measure();
    walked = 0;
    timeFrames(
        state, count, crowd->engine,
        [&](int frame) {
            const auto turn = static_cast<std::size_t>(frame);
            for (std::size_t i = turn * count / framesPerTrip; i < (turn + 1) * count / framesPerTrip; ++i) {
                crowd->send(i, nextGoals[i]);
            }
            crowd->advance();
        },
        [&](int frame) { frame % 30 == 29 ? measure() : void(); }, frames);
    state.counters["check mean speed"] = walked / static_cast<double>(count) / (frames / 60.0);
    state.counters["check escaped"] = static_cast<double>(
        std::count_if(places.begin(), places.end(), [](const vector3df& feet) { return std::abs(feet.Y) > radius; }));
}

std::vector<Trip> acrossCircle() {
    std::vector<Trip> trips;
    for (int i = 0; i < 100; ++i) {
        const vector3df place = vector3df(0, 3.6F * static_cast<float>(i), 0).rotationToDirection() * 16;
        trips.emplace_back(place, -place);
    }
    return trips;
}

/// From rows 1 m apart that begin 3 m before the door, to rows 1.5 m apart that begin 4.5 m behind it. The first
/// row goes furthest.
std::vector<Trip> throughDoor(bool bothWays) {
    const Places starts = gridPlaces(bothWays ? 50 : 100, 1, 0);
    std::vector<Trip> trips;
    for (const vector3df& place : starts) {
        const Trip trip(place - vector3df(0, 0, 2), vector3df(place.X, 0, place.Z - starts.back().Z + 3) * 1.5F);
        trips.push_back(trip);
        if (bothWays) {
            trips.emplace_back(-trip.first, -trip.second);
        }
    }
    return trips;
}

/// Runs until all are within 0.5 m of their goals at once, or for five minutes.
void runUntilHome(benchmark::State& state, const MakeNavigator& make, Traffic traffic) {
    const bool isCircle = traffic == Traffic::Circle;
    const std::vector<Trip> trips = isCircle ? acrossCircle() : throughDoor(traffic == Traffic::DoorBothWays);
    Places places(trips.size());
    std::transform(trips.begin(), trips.end(), places.begin(), [](const Trip& trip) { return trip.first; });
    const auto crowd = baked(make, isCircle ? squareFloor(25) : twoRooms());
    crowd->addCrowd(places);
    for (std::size_t i = 0; i < trips.size(); ++i) {
        crowd->send(i, trips[i].second);
    }
    std::size_t away = trips.size();
    float nearestSquared = 4 * radius * radius;
    double seconds = 0;
    const auto measure = [&](int frame) {
        if (away == 0) {
            return;
        }
        seconds = (frame + 1) / 60.0;
        away = 0;
        for (std::size_t i = 0; i < trips.size(); ++i) {
            places[i] = crowd->position(i) * vector3df(1, 0, 1);
            away += mapDistance(places[i], trips[i].second) > 0.5 ? 1 : 0;
            for (std::size_t k = 0; k < i; ++k) {
                nearestSquared = std::min(nearestSquared, places[i].getDistanceFromSQ(places[k]));
            }
        }
    };
    timeFrames(
        state, trips.size(), crowd->engine, [&](int /*frame*/) { crowd->advance(); }, measure, 300 * 60,
        [&] { return away == 0; });
    state.counters["check not home"] = static_cast<double>(away);
    state.counters["check seconds to get home"] = seconds;
    state.counters["check overlap"] = 1 - std::sqrt(nearestSquared) / (2 * radius);
}

void runPaths(benchmark::State& state, const MakeNavigator& make, bool reachable) {
    constexpr std::size_t count = 5000;
    Castle castle;
    const std::vector<Trip> trips = castle.trips(count, reachable);
    const auto navigator = baked(make, castle.triangles);
    double agreed = 0;
    double length = 0;
    double seconds = 0;
    for (const Trip& trip : trips) {
        Navigator::Way way;
        seconds += secondsFor([&] { way = navigator->findPath(trip.first, trip.second); });
        agreed += !way.points.empty() && way.complete == reachable ? 1 : 0;
        length += lengthOf(way.points);
    }
    state.SetIterationTime(seconds / count);
    state.counters["check same outcome"] = agreed / count;
    if (reachable) {
        state.counters["check mean length"] = length / count;
    }
}

void runGathering(benchmark::State& state, const MakeNavigator& make, bool byChasing) {
    constexpr std::size_t count = 1000;
    constexpr std::size_t rounds = 10;
    Castle castle;
    Places places = castle.connectedPlaces(count + rounds);
    const Places goals(places.begin() + count, places.end());
    places.resize(count);
    const Navigator::Searches searches = baked(make, castle.triangles)->gather(places, goals, byChasing);
    state.SetIterationTime(std::max(searches.seconds / (count * rounds), 1e-12));
    state.counters["check mean length"] = searches.length / (count * rounds);
}

void runBake(benchmark::State& state, const MakeNavigator& make) {
    const auto navigator = make(Castle::load());
    const std::clock_t start = std::clock();
    state.SetIterationTime(secondsFor([&] { navigator->bake(); }));
    state.counters["check processor seconds"] = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Ten doors 1.5 m wide, one after another, each across a straight and level walk. Their mean counts.
void runDoors(benchmark::State& state, const MakeNavigator& make) {
    constexpr std::size_t count = 10;
    Castle castle;
    const auto navigator = baked(make, castle.triangles);
    const Places places = castle.connectedPlaces(500);
    double seconds = 0;
    double missed = 0;
    std::size_t doors = 0;
    for (std::size_t i = 1; i < places.size() && doors < count; ++i) {
        const Places corners = castle.mesh.findPath(places[i - 1], places[i]).points;
        if (corners.size() < 3 || mapDistance(corners[0], corners[1]) < 6 ||
            std::abs(corners[0].Y - corners[1].Y) > 0.1F) {
            continue;
        }
        const vector3df ahead = ((corners[1] - corners[0]) * vector3df(1, 0, 1)).normalize();
        const vector3df sill = corners[0] + ahead * 4;
        const vector3df side = ahead.crossProduct({0, 0.75F, 0});
        std::vector<Triangle> door;
        addPanel(door, sill - side - vector3df(0, step, 0), sill + side - vector3df(0, step, 0), {0, 3, 0});
        seconds += navigator->shut(door, places[i - 1], places[i]);
        castle.mesh.add(door);
        const Navigator::Way way = navigator->findPath(sill - ahead, sill + ahead);
        missed += way.complete && lengthOf(way.points) < 2.5 ? 1 : 0;
        ++doors;
    }
    state.SetIterationTime(seconds / count);
    state.counters["check missed"] = missed + static_cast<double>(count - doors);
}

auto adder(const std::string& contestant, const MakeNavigator& make) {
    return [=](const std::string& work, auto run, auto... arguments) {
        addCase("Navigation: " + work + '/' + contestant,
                [=](benchmark::State& state) { run(state, make, arguments...); });
    };
}

} // namespace

double lengthOf(const std::vector<vector3df>& points) {
    double length = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        length += mapDistance(points[i - 1], points[i]);
    }
    return length;
}

void enterTraffic(const std::string& contestant, const MakeNavigator& make) {
    const auto add = adder(contestant, make);
    add("1,000 on random trips", runTrips, 1000, 300);
    add("10,000 on random trips", runTrips, 10'000, 120);
    add("100 across a circle", runUntilHome, Traffic::Circle);
    add("100 through a door", runUntilHome, Traffic::Door);
    add("50 each way through a door", runUntilHome, Traffic::DoorBothWays);
}

void enterSearches(const std::string& contestant, const MakeNavigator& make) {
    const auto add = adder(contestant, make);
    add("a path in the castle", runPaths, true);
    add("a path in the castle, unreachable", runPaths, false);
    add("1,000 sent to one goal, a search", runGathering, false);
    add("1,000 chasing one node, a search", runGathering, true);
    add("baking the castle, wall time, ours on threads", runBake);
    add("a door shuts, our worst frame and their one tile", runDoors);
}

} // namespace irranim::bench::journeys
