#pragma once

#include <benchmark/benchmark.h>
#include <irrlicht.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// The work that every contestant is given, in Irrlicht's units at 32 to the metre.
namespace irranim::bench {

using irr::core::vector3df;
using Triangle = irr::core::triangle3df;

inline constexpr float metre = 32;
inline constexpr float gravity = 9.81F * metre;
inline constexpr int frameCount = 600; ///< 10 s at 60 frames a second.
inline constexpr float ballRadius = 8;
inline constexpr float bodyRadius = 15;
inline constexpr float bodyHeight = 56;
inline constexpr float stepHeight = 18;
inline constexpr float walkSpeed = 160;

/// Each closed in by a box, which is all that Box is. Yard is flat, with a door 2 m wide at the origin.
enum class LevelName { Castle, Terrain, Million, Box, Yard };

struct Level {
    explicit Level(LevelName name);
    /// Places with this much room, above something.
    [[nodiscard]] std::vector<vector3df> freePlaces(std::size_t count, float room) const;

    std::vector<Triangle> triangles;
    irr::core::aabbox3df bounds;
};

struct BallWork {
    std::string name;
    LevelName level;
    std::size_t count;
    float restitution, friction;
    bool meet = false;
    std::optional<float> speed{}; ///< Unset, each has its own.
};
struct CharacterWork {
    std::string name;
    LevelName level;
};
struct CastWork {
    std::string name;
    LevelName level;
    float radius;
};

/// The same for every contestant.
std::vector<vector3df> throwVelocities(std::size_t count);
std::vector<vector3df> throwVelocities(const BallWork& work);

class Engine;

/// One contestant's way of doing each kind of work. Null where it has none.
struct Contestant {
    struct Balls {
        virtual ~Balls() = default;
        virtual void step() = 0;
        [[nodiscard]] virtual vector3df position(std::size_t ball) const = 0;
        [[nodiscard]] virtual vector3df velocity(std::size_t ball) const = 0;
        Engine* engine = nullptr; ///< For animators, whose nodes cost time without them.
    };
    struct Characters {
        virtual ~Characters() = default;
        /// `turned` tells whether the headings are new.
        virtual void step(const std::vector<vector3df>& headings, bool turned) = 0;
        [[nodiscard]] virtual vector3df centre(std::size_t character) const = 0;
        Engine* engine = nullptr;
    };
    struct World {
        virtual ~World() = default;
        /// The share of the way at which it hits, or more than 1.
        virtual float cast(const vector3df& from, const vector3df& to, float radius) = 0;
    };

    std::string name;
    std::function<std::unique_ptr<Balls>(const Level&, const BallWork&, const std::vector<vector3df>& places)> balls;
    std::function<std::unique_ptr<Characters>(const Level&, const std::vector<vector3df>& centres)> characters;
    std::function<std::unique_ptr<World>(const Level&)> world;
    /// Characters that bump into each other.
    decltype(characters) crowd = {};
};

/// Registers "work/contestant" for all the work that it can do.
void enter(const Contestant& contestant);
void enterBalls(const Contestant& contestant, const BallWork& work);
void enterMeetingBalls(const Contestant& contestant);
void enterCrowds(const Contestant& contestant, bool atDoorToo);

/// 100, 1,000 and 10,000, for rows that show how a cost grows.
inline const std::vector<std::pair<std::string, std::size_t>> scales{{"100", 100}, {"1,000", 1000}, {"10,000", 10'000}};
/// Rows of a square on the ground, centred on X and going from -`spacing` towards -Z.
std::vector<vector3df> gridPlaces(std::size_t count, float spacing, float height);

/// Registers a case that runs once and reports its own time.
void addCase(const std::string& name, const std::function<void(benchmark::State&)>& run);

template <class Work> double secondsFor(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Times frames, and reports the mean for each of `count` things and the slowest frame. With an engine, the
/// time of its bare copy is taken off. `isDone` can end it early, and is asked every tenth frame.
void timeFrames(benchmark::State& state, std::size_t count, Engine* engine, const std::function<void(int frame)>& step,
                const std::function<void(int frame)>& untimedAfter = {}, int frames = frameCount,
                const std::function<bool()>& isDone = {});

/// A null device whose scene is animated at 60 frames a second.
class Engine {
public:
    Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    void animate() { scene->getRootSceneNode()->OnAnimate(timeOf(frames_++)); }
    /// Copies the scene as it is now, before the animators that are to be timed are added.
    void keepBareCopy() { bare_ = scene->createNewSceneManager(true); }
    void animateBareCopy() { bare_->getRootSceneNode()->OnAnimate(timeOf(bareFrames_++)); }
    [[nodiscard]] std::vector<irr::scene::ISceneNode*> addNodes(const std::vector<vector3df>& places) const;

    irr::IrrlichtDevice* device;
    irr::scene::ISceneManager* scene;

private:
    static irr::u32 timeOf(irr::u32 frame) { return 1000 + frame * 1000 / 60; }

    irr::scene::ISceneManager* bare_ = nullptr;
    irr::u32 frames_ = 0;
    irr::u32 bareFrames_ = 0;
};

} // namespace irranim::bench
