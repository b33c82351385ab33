// Levels that we did not make, with Detour's mesh to choose the places and to say which are connected.

#include "navigation/course_stage.h"
#include "support/detour.h"
#include "support/samples.h"

namespace irranim::test {
namespace {

struct LevelAtScale {
    std::string name;
    float metre = 1;
};
void PrintTo(const LevelAtScale& level, std::ostream* out) {
    *out << level.name << " at " << level.metre;
}

class RealLevel : public ::testing::TestWithParam<LevelAtScale>, public CourseStage {
protected:
    struct Trip {
        Unit* unit;
        vector3df goal, last;
    };

    RealLevel() : CourseStage({50}) {}

    void SetUp() override {
        const std::string& name = GetParam().name;
        const bool isSample = name == "castle" || name == "terrain";
        if (isSample && haveSamples()) {
            level = name == "castle" ? static_cast<ISceneNode*>(addCastle(*scene, metre / 32))
                                     : addSampleTerrain(*scene, metre / 96);
        } else if (!isSample) {
            level = addArena(*scene, name, metre / 32);
        }
        if (!level) {
            GTEST_SKIP() << (isSample ? noSamples : noArenas);
        }
        world()->addNode(level);
        walker.world = character.world = world();
        character.speed = walker.speed = 5 * metre;
        walker.maxSlope = character.maxSlope;
        detour.emplace(worldTriangles(*level), character.radius, character.height, character.stepHeight,
                       character.maxSlope);
    }

    template <class Settings> void addTrips(const Settings& settings, std::size_t count) {
        for (const std::size_t end = trips.size() + count; trips.size() < end;) {
            const vector3df from = detour->randomPoint(dice);
            if (const Path path = findPath(settings, from, detour->randomPoint(dice)); path.complete) {
                trips.push_back({&add(settings, path.points.front()), path.points.back(), path.points.front()});
                trips.back().unit->route->goTo(path.points.back());
                longest = std::max(longest, lengthOf(path));
            }
        }
        takeMessages(); // Of starts that are on Detour's mesh alone.
    }
    /// Returns how many end further than this from their goals. Nobody's chest may cross a surface.
    std::size_t walk(double timesLongest, float tolerance) {
        const vector3df chest(0, 0.9F * metre, 0);
        frame();
        runTo(timesLongest * longest / character.speed + 8, [&] {
            for (Trip& trip : trips) {
                const vector3df place = trip.unit->place();
                EXPECT_FALSE(place != trip.last && world()->castRay(trip.last + chest, place + chest, {1}))
                    << ::testing::PrintToString(place);
                trip.last = place;
            }
        });
        return static_cast<std::size_t>(std::count_if(trips.begin(), trips.end(), [&](const Trip& trip) {
            return trip.unit->finishes != 1 || trip.last.getDistanceFrom(trip.goal) > tolerance * metre;
        }));
    }

    const float metre = GetParam().metre;
    const std::size_t tripCount = std::getenv("IRRANIM_LONG_RUN") ? 2000 : 200;
    ISceneNode* level = nullptr;
    CharacterSettings character{metre};
    WaypointSettings walker{metre};
    std::optional<DetourMesh> detour;
    Dice dice{5};
    std::vector<Trip> trips;
    double longest = 0;
};

using CrowdedLevel = RealLevel;

INSTANTIATE_TEST_SUITE_P(Levels, RealLevel,
                         ::testing::ValuesIn(std::vector<LevelAtScale>{{"castle"},
                                                                       {"terrain"},
                                                                       {"aggressor"},
                                                                       {"am_galmevish"},
                                                                       {"cbctf1"},
                                                                       {"ce1m7"},
                                                                       {"ctf_gate1"},
                                                                       {"czest1dm"},
                                                                       {"czest1tourney"},
                                                                       {"dm4ish"},
                                                                       {"dm6ish"},
                                                                       {"fan"},
                                                                       {"castle", 0.01F},
                                                                       {"castle", 100},
                                                                       {"terrain", 0.01F},
                                                                       {"aggressor", 100}}));
INSTANTIATE_TEST_SUITE_P(Levels, CrowdedLevel,
                         ::testing::Values(LevelAtScale{"castle"}, LevelAtScale{"aggressor", 32}));

TEST_P(RealLevel, HasThePathsThatDetourFindsAndTheyCanBeWalked) {
    std::size_t found = 0;
    for (std::size_t connected = 0; connected < tripCount;) {
        const vector3df from = detour->randomPoint(dice);
        const vector3df to = detour->randomPoint(dice);
        if (detour->findPath(from, to).complete) {
            ++connected;
            found += findPath(walker, from, to).complete ? 1 : 0;
        }
    }
    EXPECT_GE(100 * found, 99 * tripCount);

    walker.avoidOthers = character.avoidOthers = false;
    addTrips(walker, tripCount);
    addTrips(character, tripCount);
    // On a slope or a stair's edge a capsule's feet are above the ground, and it stays a radius from walls.
    const std::size_t failed = walk(1.2, 0.45F);
    EXPECT_LE(200 * failed, tripCount);
    RecordProperty("found", static_cast<int>(found));
    RecordProperty("failed", static_cast<int>(failed));
}

TEST_P(CrowdedLevel, LetsAllArrive) {
    addTrips(walker, 40);
    addTrips(character, 40);
    for (std::size_t i = 0; i < trips.size(); i += 2) {
        world()->addCapsule(trips[i].unit->node, Capsule(metre), {2, {}, {}});
    }
    EXPECT_EQ(walk(2, 1.5F), 0U);
}

} // namespace
} // namespace irranim::test
