#pragma once

#include "navigation/nav_mesh.h"

namespace irranim::detail::nav {

/// Shortest paths to one goal, at any angle, after Polyanya (Cui, Harabor and Grastien, 2017). It spreads cones of
/// sight through the polygons, and starts new ones at the corners that they graze. It goes backwards from the goal and
/// keeps all that it has found, so a second start costs only what is new about it. What corners see is kept for all.
class Search {
public:
    /// A turn of a path. With a leap, the path goes on by that.
    struct Turn {
        Corner* corner;
        const Leap* leap;
    };

    /// `slot` is which of the marks are its own.
    Search(NavMesh& mesh, std::size_t slot) : mesh_(mesh), slot_(slot) {}

    /// A search from afar goes straight for its start, and may miss the shortest path by under 1%. An exact one would
    /// look along every line that is shorter than the path. It must be new, or earlier ones would have a say.
    static bool isFar(const Spot& start, const Spot& goal) { return length(start.point - goal.point) > 64 * tileCells; }
    /// `number` has not been used in the mesh before.
    void begin(const Spot& goal, std::uint32_t number);
    [[nodiscard]] bool isFor(const Spot& goal) const {
        return version_ == mesh_.version() && goal.polygon == goal_.polygon && goal.point == goal_.point;
    }
    [[nodiscard]] bool hasBeenTo(const Polygon& polygon) const;
    /// Fills in the turns between a start and the goal. False if there is no way within the area.
    bool findFrom(const Spot& start, const TileRange& area, std::vector<Turn>& turns, std::size_t maxNodes = SIZE_MAX);
    /// Whether the last findFrom() failed only because it came to `maxNodes`.
    [[nodiscard]] bool hasGivenUp() const { return hasGivenUp_; }

private:
    static constexpr std::int32_t none = -1;

    /// The goal or a turn, from which cones spread.
    struct Root {
        Point point;
        Cone cone;
        double cost = 0; ///< From here to the goal.
        std::int32_t parent = none;
        Corner* corner = nullptr;
        const Leap* leap = nullptr;
    };
    /// Without a polygon, a root that is yet to be looked from.
    struct Node : Beam {
        std::int32_t root = 0;
        std::int32_t earlier = none; ///< That arrived in the same polygon.
    };
    struct Finder;
    struct Queued {
        double estimate;
        std::int32_t node;

        bool operator<(const Queued& other) const { return estimate > other.estimate; }
    };

    [[nodiscard]] std::int32_t latestArrivalIn(const Polygon& polygon) const {
        return polygon.latestArrival[slot_].search == number_ ? polygon.latestArrival[slot_].value : none;
    }
    /// Whether a shorter way to its corner has turned up.
    [[nodiscard]] bool isOvertaken(std::int32_t root) const {
        return roots_[root].corner && roots_[root].corner->nearestRoot[slot_].value != root;
    }
    [[nodiscard]] double estimateOf(const Node& node) const;
    [[nodiscard]] double estimateByLinks(const Point& point) const;
    void queue(std::int32_t node);
    void expand(std::int32_t index);
    /// Adds the nodes that come of one, without queueing them.
    void spreadThrough(std::int32_t index);
    void takeView(std::int32_t root, const View& view);
    void addRoot(const Root& root);
    void offerAsLast(std::int32_t root, const Cone& cone);

    NavMesh& mesh_;
    std::size_t slot_;
    std::uint32_t number_ = 0;
    std::uint32_t version_ = 0;
    Spot goal_;
    std::vector<Root> roots_;
    std::vector<Node> nodes_;
    std::vector<Queued> queue_;
    std::vector<std::int32_t> shelf_; ///< Nodes that are of no use for the present start.

    bool isFar_ = false;
    bool hasGivenUp_ = false;
    Spot start_;
    TileRange area_;
    std::vector<Point> shortcutEnds_; ///< Of links that are quicker than walking.
    double shortcutCost_ = 0;         ///< The least from the start to one of those.
    double bestCost_ = infinity;
    std::int32_t bestRoot_ = none;
};

} // namespace irranim::detail::nav
