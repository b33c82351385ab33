#pragma once

#include "workloads.h"

/// The work that every pathfinder is given, in metres.
namespace irranim::bench::journeys {

inline constexpr float radius = 0.3F;
inline constexpr float height = bodyHeight / metre;
inline constexpr float step = stepHeight / metre;
inline constexpr float maxSlope = 60;
inline constexpr float speed = 1.4F;

/// One contestant in one level.
class Navigator {
public:
    struct Way {
        std::vector<vector3df> points;
        bool complete = false;
    };

    virtual ~Navigator() = default;

    /// The whole mesh. It comes before every other call.
    virtual void bake() = 0;
    virtual Way findPath(const vector3df& from, const vector3df& to) = 0;

    virtual void addCrowd(const std::vector<vector3df>& places) = 0;
    virtual void send(std::size_t agent, const vector3df& goal) = 0;
    virtual void advance() = 0;
    [[nodiscard]] virtual vector3df position(std::size_t agent) const = 0;

    struct Searches {
        double seconds = 0;
        double length = 0; ///< Of all the paths together.
    };
    /// Finds the way from every place to each goal in turn.
    virtual Searches gather(const std::vector<vector3df>& places, const std::vector<vector3df>& goals,
                            bool byChasing) = 0;
    /// Shuts a door before someone who goes from `from` to `to`. Gives the seconds of the dearest frame or, for a
    /// peer that leaves it to the game to spread the work, of one tile.
    virtual double shut(const std::vector<Triangle>& door, const vector3df& from, const vector3df& to) = 0;

    Engine* engine = nullptr; ///< For animators, whose nodes cost time without them.
};

using MakeNavigator = std::function<std::unique_ptr<Navigator>(const std::vector<Triangle>& level)>;

/// These two register "Navigation: work/contestant".
void enterTraffic(const std::string& contestant, const MakeNavigator& make);
void enterSearches(const std::string& contestant, const MakeNavigator& make);

double lengthOf(const std::vector<vector3df>& points);

} // namespace irranim::bench::journeys
