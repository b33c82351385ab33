#include "navigation/search.h"

#include "navigation/sight.h"

#include <algorithm>

namespace irranim::detail::nav {

/// Makes roots and nodes of what one root sees.
struct Search::Finder {
    Search& search;
    std::int32_t root;
    Point origin = search.roots_[root].point;
    double cost = search.roots_[root].cost;

    void operator()(Corner& corner) const {
        const Point way = corner.point - origin;
        if (const auto onward = coneRound(corner, way)) {
            search.addRoot({corner.point, *onward, cost + (length(way) + costOfTurnAt(corner.point)), root, &corner});
        }
    }
    void operator()(Leap& leap) const {
        if (Corner* corner = search.mesh_.startOf(leap)) {
            const double way = length(onMap(leap.to) - origin) + leap.cost + costOfTurnAt(corner->point);
            search.addRoot({corner->point, {}, cost + way, root, corner, &leap});
        }
    }
    void operator()(const Beam& beam) const { search.nodes_.push_back({beam, root}); }
};

bool Search::hasBeenTo(const Polygon& polygon) const {
    return latestArrivalIn(polygon) != none ||
           std::any_of(polygon.seenFrom.begin(), polygon.seenFrom.end(),
                       [&](const auto& seen) { return seen.first->nearestRoot[slot_].search == number_; });
}

void Search::begin(const Spot& goal, std::uint32_t number) {
    number_ = number;
    version_ = mesh_.version();
    goal_ = goal;
    roots_.assign(1, {goal.point, {}});
    nodes_.assign(1, {});
    queue_.clear();
    shelf_.assign(1, 0);
}

double Search::estimateByLinks(const Point& point) const {
    double least = infinity;
    for (const Point& end : shortcutEnds_) {
        least = std::min(least, length(end - point));
    }
    return least + shortcutCost_;
}

/// No path by this node is shorter, but for the haste of a search from afar.
double Search::estimateOf(const Node& node) const {
    const Root& root = roots_[node.root];
    Point way = start_.point - root.point;
    double rest = 0;
    double miss = 0;
    if (!node.polygon) {
        rest = length(way);
    } else if (!area_.contains(node.polygon->tile->key)) {
        return infinity;
    } else {
        // A start on the root's side of the edge is as far as its mirror image.
        const Point along = node.to - node.from;
        if (const double side = cross(along, start_.point - node.from); side > 0) {
            way = way + Point{along.z, -along.x} * (2 * side / dot(along, along));
        }
        const bool isRight = cross(node.cone.right, way) < 0;
        if (isRight || cross(way, node.cone.left) < 0) {
            const auto by = [&](const Point& ray) {
                const Point bend = ray * (cross(node.from - root.point, along) / cross(ray, along));
                return length(bend) + length(way - bend);
            };
            const Point& side = isRight ? node.cone.right : node.cone.left;
            rest = by(side);
            miss = isFar_ ? std::abs(cross(side, way)) / length(side) : 0;
        } else {
            rest = length(way);
        }
    }
    if (isFar_ && shortcutEnds_.empty()) {
        // First those that have come furthest, and of those the ones that miss the start by least.
        constexpr double haste = 0.004;
        rest += haste * rest + std::min(4 * miss, haste * rest);
    }
    return root.cost + (shortcutEnds_.empty() ? rest : std::min(rest, estimateByLinks(root.point)));
}

void Search::queue(std::int32_t node) {
    queue_.push_back({estimateOf(nodes_[node]), node});
    std::push_heap(queue_.begin(), queue_.end());
}

void Search::offerAsLast(std::int32_t root, const Cone& cone) {
    const Point way = start_.point - roots_[root].point;
    if (!cone.has(way) || !roots_[root].cone.has(way)) {
        return;
    }
    if (const double cost = roots_[root].cost + length(way); cost < bestCost_) {
        bestCost_ = cost;
        bestRoot_ = root;
    }
}

void Search::addRoot(const Root& root) {
    Mark<std::int32_t>& nearest = root.corner->nearestRoot[slot_];
    if (nearest.search != number_ || root.cost < roots_[nearest.value].cost) {
        nearest = {number_, static_cast<std::int32_t>(roots_.size())};
        nodes_.push_back({{}, nearest.value});
        roots_.push_back(root);
    }
}

void Search::spreadThrough(std::int32_t index) {
    Polygon& polygon = *nodes_[index].polygon;
    nodes_[index].earlier = latestArrivalIn(polygon);
    polygon.latestArrival[slot_] = {number_, index};
    const Cone cone = nodes_[index].cone;
    const Finder finder{*this, nodes_[index].root};
    if (&polygon == start_.polygon) {
        offerAsLast(finder.root, cone);
    }
    lookThrough(mesh_, polygon, finder.origin, cone, finder);
}

void Search::takeView(std::int32_t root, const View& view) {
    const Finder finder{*this, root};
    const Cone cone = roots_[root].cone;
    for (const auto& [corner, seen] : start_.polygon->seenFrom) {
        if (corner == roots_[root].corner) {
            offerAsLast(root, seen);
        }
    }
    for (const View::Sighting& seen : view.corners) {
        if (cone.has(seen.way)) {
            addRoot({finder.origin + seen.way, seen.onward, finder.cost + seen.cost, root, seen.corner});
        }
    }
    for (Leap* leap : view.leaps) {
        if (cone.has(onMap(leap->to) - finder.origin)) {
            finder(*leap);
        }
    }
    for (const Beam& beam : view.beyond) {
        if (const auto part = clipped(cone, beam.cone.right, beam.cone.left)) {
            finder(Beam{*part, beam.from, beam.to, beam.polygon});
        }
    }
}

void Search::expand(std::int32_t index) {
    const Node node = nodes_[index];
    const Root root = roots_[node.root];
    if (isOvertaken(node.root)) {
        return;
    }
    const auto size = [&] { return static_cast<std::int32_t>(nodes_.size()); };
    std::int32_t next = size();
    if (node.polygon) {
        spreadThrough(index);
        // A cone that neither splits nor turns goes on through its tile without queueing.
        while (next + 1 == size() && nodes_[next].polygon && nodes_[next].polygon->tile == node.polygon->tile) {
            spreadThrough(next++);
        }
    } else if (const View* view =
                   root.corner && !root.leap && !isFar_ ? viewFrom(mesh_, *root.corner, root.cone, area_) : nullptr) {
        takeView(node.root, *view);
    } else {
        const std::size_t count = root.corner ? root.corner->polygons.size() : 1;
        for (std::size_t i = 0; i < count; ++i) {
            nodes_.push_back({{root.cone, {}, {}, root.corner ? root.corner->polygons[i] : goal_.polygon}, node.root});
        }
        for (const std::int32_t end = size(); next < end; ++next) {
            spreadThrough(next);
        }
    }
    for (; next < size(); ++next) {
        queue(next);
    }
}

bool Search::findFrom(const Spot& start, const TileRange& area, std::vector<Turn>& turns, std::size_t maxNodes) {
    start_ = start;
    isFar_ = isFar(start, goal_);
    area_ = area;
    bestCost_ = shortcutCost_ = infinity;
    shortcutEnds_.clear();
    for (const Leap& link : mesh_.links()) {
        // Its ends may yet move to meet the mesh.
        constexpr double leeway = 6 * cellsPerRadius;
        if (link.cost < length(onMap(link.to - link.from))) {
            shortcutEnds_.push_back(onMap(link.to));
            shortcutCost_ = std::min(shortcutCost_, length(onMap(link.from) - start.point) + link.cost - leeway);
        }
    }
    for (std::int32_t node = latestArrivalIn(*start.polygon); node != none; node = nodes_[node].earlier) {
        offerAsLast(nodes_[node].root, nodes_[node].cone);
    }
    for (const auto& [corner, cone] : start.polygon->seenFrom) {
        if (const Mark<std::int32_t>& nearest = corner->nearestRoot[slot_]; nearest.search == number_) {
            offerAsLast(nearest.value, cone);
        }
    }
    for (const Queued& left : queue_) {
        shelf_.push_back(left.node);
    }
    queue_.clear();
    const auto takeDown = [&](std::int32_t node) {
        const Root& root = roots_[nodes_[node].root];
        const Point way = start.point - root.point;
        const bool isNear =
            !shortcutEnds_.empty() || (root.cost < bestCost_ && dot(way, way) < square(bestCost_ - root.cost));
        const double estimate = isNear && !isOvertaken(nodes_[node].root) ? estimateOf(nodes_[node]) : infinity;
        if (estimate < bestCost_) {
            queue_.push_back({estimate, node});
        }
        return estimate < bestCost_ || isOvertaken(nodes_[node].root);
    };
    shelf_.erase(std::remove_if(shelf_.begin(), shelf_.end(), takeDown), shelf_.end());
    std::make_heap(queue_.begin(), queue_.end());
    while (!queue_.empty() && queue_.front().estimate < bestCost_ && nodes_.size() < maxNodes) {
        std::pop_heap(queue_.begin(), queue_.end());
        const std::int32_t node = queue_.back().node;
        queue_.pop_back();
        expand(node);
    }

    hasGivenUp_ = bestCost_ == infinity && nodes_.size() >= maxNodes;
    turns.clear();
    for (std::int32_t root = bestCost_ < infinity ? bestRoot_ : 0; root != 0; root = roots_[root].parent) {
        turns.push_back({roots_[root].corner, roots_[root].leap});
    }
    return bestCost_ < infinity;
}

} // namespace irranim::detail::nav
