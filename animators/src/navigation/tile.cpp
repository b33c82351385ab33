#include "navigation/tile.h"

#include <algorithm>

namespace irranim::detail::nav {

TileKey TileKey::of(const Point& point) {
    const auto index = [](double at) {
        return static_cast<std::int32_t>(std::clamp(std::floor(at / tileCells), -1e9, 1e9));
    };
    return {index(point.x), index(point.z)};
}

double TileKey::distanceTo(const Point& point) const {
    const Point offset = point - low();
    return length(offset -
                  Point{std::clamp<double>(offset.x, 0, tileCells), std::clamp<double>(offset.z, 0, tileCells)});
}

double HeightMap::at(const Point& point) const {
    if (samples.empty()) {
        return level;
    }
    const int middleX = static_cast<int>(std::clamp((point.x - low.x) / 2, 0.0, width - 1.0));
    const int middleZ = static_cast<int>(std::clamp((point.z - low.z) / 2, 0.0, depth - 1.0));
    if (const float sample = samples[middleZ * width + middleX]; !std::isnan(sample)) {
        return sample;
    }
    // A polygon may reach a cell or so beyond its region, towards another floor of the same.
    double height = level;
    double least = infinity;
    for (int z = std::max(middleZ - 2, 0); z <= std::min(middleZ + 2, depth - 1); ++z) {
        for (int x = std::max(middleX - 2, 0); x <= std::min(middleX + 2, width - 1); ++x) {
            const Point offset = low + Point{2.0 * x + 1, 2.0 * z + 1} - point;
            if (const float sample = samples[z * width + x]; !std::isnan(sample) && dot(offset, offset) < least) {
                least = dot(offset, offset);
                height = sample;
            }
        }
    }
    return height;
}

bool Polygon::contains(const Point& point) const {
    if (point.x < low.x || point.x > high.x || point.z < low.z || point.z > high.z) {
        return false;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (cross(endOf(i) - edges[i].from, point - edges[i].from) < 0) {
            return false;
        }
    }
    return true;
}

Point Polygon::nearestTo(const Point& point) const {
    if (contains(point)) {
        return point;
    }
    Point nearest;
    double least = infinity;
    for (std::size_t i = 0; i < count; ++i) {
        const Point& from = edges[i].from;
        const Point along = endOf(i) - from;
        const Point onEdge =
            from + along * std::clamp(dot(point - from, along) / std::max(dot(along, along), 1.0), 0.0, 1.0);
        if (const double squared = dot(onEdge - point, onEdge - point); squared < least) {
            least = squared;
            nearest = onEdge;
        }
    }
    return nearest;
}

Point Polygon::middle() const {
    Point sum;
    std::for_each(edges, edges + count, [&](const Edge& edge) { sum = sum + edge.from; });
    return sum * (1.0 / count);
}

Spot inside(const Spot& spot, double by) {
    const Point way = spot.polygon->middle() + Point{1e-4, 0.61803e-4} - spot.point;
    return {spot.polygon, spot.point + way * std::min(by / length(way), 1.0)};
}

} // namespace irranim::detail::nav
