#pragma once

#include "navigation/nav_mesh.h"

namespace irranim::detail::nav {

/// Tells whether one can get from a patch to another, by flooding from both ends in turn. So a goal on an island
/// costs as much as the island, however large the rest is.
class Reachability {
public:
    explicit Reachability(NavMesh& mesh) : mesh_(mesh) {}

    /// For the questions that follow. Floods stay within `area`.
    void startFrom(Patch& start, const TileRange& area);
    bool reaches(Patch& goal);
    /// The nearest spot that can be reached from `start`. Of sides that are as near, it takes the start's.
    Spot nearestTo(const Vec3& place, const Spot& start);

private:
    enum Way : std::uint8_t { Forwards, Backwards };
    struct Entry {
        double distance;
        Patch* patch;

        bool operator<(const Entry& other) const { return distance > other.distance; }
    };

    const std::vector<Patch*>& neighboursOf(Patch& patch, Way way);
    /// Takes the patch that is nearest to `towards`. Returns whether it has met the other flood.
    bool spread(Way way, const Vec3& towards);

    Spot onSideOf(const Spot& start, const Spot& best, const Vec3& place);

    NavMesh& mesh_;
    std::vector<std::pair<double, Spot>> nearSpots_; ///< With their distances.
    TileRange area_;
    Patch* start_ = nullptr;
    std::array<std::vector<Entry>, 2> frontiers_;
    std::array<std::uint32_t, 2> floods_{};
    std::uint32_t firstFailed_ = 0; ///< Backward floods from this one on, but the latest, did not meet the start.
};

} // namespace irranim::detail::nav
