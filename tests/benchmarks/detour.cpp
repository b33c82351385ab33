// Recast, Detour and DetourCrowd.

#include "support/detour.h"
#include "journeys.h"

#include <DetourCrowd.h>

#include <optional>

namespace irranim::bench::journeys {
namespace {

struct Tuning {
    unsigned char depth; ///< Of the sampling of velocities: RecastDemo's low quality is 1, and its medium 2.
    float rangeInRadii;
    float separation;
};

// The two ends of a sweep of quality, range, acceleration and separation. At RecastDemo's range of 12 radii it takes
// nearly twice as long as the first, and in a crush its agents go right through each other.
constexpr Tuning quickest{1, 3, 0.5F};
constexpr Tuning leastOverlap{2, 4, 2};

class DetourNavigator final : public Navigator {
public:
    DetourNavigator(std::vector<Triangle> level, const Tuning& tuning) : level_(std::move(level)), tuning_(tuning) {}

    void bake() override { mesh_.emplace(std::move(level_), radius, height, step, maxSlope); }
    Way findPath(const vector3df& from, const vector3df& to) override {
        test::DetourMesh::Path path = mesh_->findPath(from, to);
        return {std::move(path.points), path.complete};
    }

    void addCrowd(const std::vector<vector3df>& places) override {
        crowd_.init(static_cast<int>(places.size()), radius, &mesh_->navMesh());
        dtObstacleAvoidanceParams avoidance = *crowd_.getObstacleAvoidanceParams(0);
        avoidance.velBias = 0.5F;
        avoidance.adaptiveDivs = 5;
        avoidance.adaptiveRings = 2;
        avoidance.adaptiveDepth = tuning_.depth;
        crowd_.setObstacleAvoidanceParams(0, &avoidance);

        dtCrowdAgentParams agent{};
        agent.radius = radius;
        agent.height = height;
        agent.maxSpeed = speed;
        agent.maxAcceleration = 20;
        agent.collisionQueryRange = tuning_.rangeInRadii * radius;
        agent.pathOptimizationRange = 30 * radius;
        agent.separationWeight = tuning_.separation;
        agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                            DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_SEPARATION;
        for (const vector3df& place : places) {
            crowd_.addAgent(&place.X, &agent);
        }
        agents_ = crowd_.getAgent(0);
    }
    void send(std::size_t agent, const vector3df& goal) override {
        const auto [polygon, place] = mesh_->locate(goal);
        crowd_.requestMoveTarget(static_cast<int>(agent), polygon, &place.X);
    }
    void advance() override { crowd_.update(1.0F / 60, nullptr); }
    [[nodiscard]] vector3df position(std::size_t agent) const override {
        return {agents_[agent].npos[0], agents_[agent].npos[1], agents_[agent].npos[2]};
    }

    Searches gather(const std::vector<vector3df>& places, const std::vector<vector3df>& goals,
                    bool /*byChasing*/) override {
        Searches searches;
        searches.seconds = secondsFor([&] {
            for (const vector3df& goal : goals) {
                for (const vector3df& place : places) {
                    searches.length += lengthOf(mesh_->findPath(place, goal).points);
                }
            }
        });
        return searches;
    }
    double shut(const std::vector<Triangle>& door, const vector3df& /*from*/, const vector3df& /*to*/) override {
        std::size_t tiles = 0;
        const double seconds = secondsFor([&] { tiles = mesh_->add(door); });
        return seconds / static_cast<double>(tiles);
    }

private:
    std::vector<Triangle> level_;
    Tuning tuning_;
    std::optional<test::DetourMesh> mesh_;
    dtCrowd crowd_;
    const dtCrowdAgent* agents_ = nullptr;
};

MakeNavigator tunedTo(const Tuning& tuning) {
    return [tuning](const std::vector<Triangle>& level) { return std::make_unique<DetourNavigator>(level, tuning); };
}

const bool enteredDetour = [] {
    enterTraffic("DetourCrowd", tunedTo(quickest));
    enterTraffic("DetourCrowd with care", tunedTo(leastOverlap));
    enterSearches("Detour", tunedTo(quickest));
    return true;
}();

} // namespace
} // namespace irranim::bench::journeys
