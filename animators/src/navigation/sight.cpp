#include "navigation/sight.h"

#include <algorithm>

namespace irranim::detail::nav {
namespace {

/// That a view goes through. In the open, a search has no use for most of what lies further off.
constexpr std::size_t maxPolygons = 32;

/// Takes down what a corner sees.
struct Recorder {
    const Corner& origin;
    View& view;
    std::vector<Beam>& beams;

    void operator()(Corner& corner) const {
        const Point way = corner.point - origin.point;
        const auto isKnown = [&](const View::Sighting& known) { return known.corner == &corner; };
        if (const auto onward = coneRound(corner, way);
            onward && std::none_of(view.corners.begin(), view.corners.end(), isKnown)) {
            view.corners.push_back({&corner, way, length(way) + costOfTurnAt(corner.point), *onward});
        }
    }
    void operator()(Leap& leap) const { view.leaps.push_back(&leap); }
    void operator()(const Beam& beam) const { beams.push_back(beam); }
};

} // namespace

const View* viewFrom(NavMesh& mesh, Corner& corner, const Cone& cone, const TileRange& area) {
    const bool turnsLeft = cone.left == corner.wallBefore;
    View& view = corner.views[turnsLeft ? 1 : 0];
    if (view.uses < 2 && ++view.uses == 2) {
        const Cone all =
            turnsLeft ? Cone{corner.wallAfter * -1, corner.wallBefore} : Cone{corner.wallAfter, corner.wallBefore * -1};
        std::vector<Beam> beams;
        for (Polygon* polygon : corner.polygons) {
            beams.push_back({all, {}, {}, polygon});
        }
        for (std::size_t i = 0; i < beams.size(); ++i) {
            const Beam beam = beams[i];
            // It must not bake what no path needs.
            if (i < corner.polygons.size() || (i < maxPolygons && mesh.isSurrounded(*beam.polygon->tile, area))) {
                beam.polygon->seenFrom.emplace_back(&corner, beam.cone);
                lookThrough(mesh, *beam.polygon, corner.point, beam.cone, Recorder{corner, view, beams});
            } else {
                view.beyond.push_back(beam);
            }
        }
    }
    return view.uses == 2 ? &view : nullptr;
}

} // namespace irranim::detail::nav
