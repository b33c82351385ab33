#pragma once

#include "motion/walker/walk_mesh.h"
#include "navigation/reachability.h"
#include "navigation/search.h"

namespace irranim::detail::nav {

/// A NavMesh as the core sees it, in world units.
class MeshPathfinder final : public Pathfinder, public WalkMesh {
public:
    MeshPathfinder(const Scenery& scenery, const BodyProfile& body);

    Path findPath(const Vec3f& from, const Vec3f& to) override;
    std::optional<Trace> trace(Foothold& foothold, const Vec3& from, const Vec3& to) override;
    bool isLevel(Foothold& foothold, const Vec3& from, const Vec3& to) override;
    void expectChange(const Box& box) override { mesh_.expectChange(box); }
    bool bakeAhead() override { return mesh_.bakeAhead(); }
    void takeChanges() override { mesh_.takeChanges(); }
    void noteNewLinks() override { mesh_.unjoin(); }
    void forEachLine(FunctionRef<void(const Vec3&, const Vec3&, Line)> visit) const override;

    NavMesh& mesh() { return mesh_; }

private:
    WalkMesh* asMesh() override { return this; }

    [[nodiscard]] std::optional<ColliderSet::Hit> castRay(const Vec3& from, const Vec3& to) const;
    /// Null off the mesh.
    Polygon* polygonAt(Foothold& foothold, const Vec3& place);
    /// Where on the mesh a body gets that is put at a place: on the floor below, and a radius from walls.
    Spot spotFor(const Vec3& place);
    /// The same on the floor above, for a place that was given a height inside the ground.
    Spot spotAbove(const Vec3& place);
    /// All that a path between two points can need.
    [[nodiscard]] TileRange areaFor(const Vec3& from, const Vec3& to);
    Search& searchFor(const Spot& start, const Spot& goal);
    /// These two fill in turns_.
    bool findTurns(const Spot& start, const Spot& goal, const TileRange& area);
    bool findTurnsInStages(const Spot& start, const Spot& goal, const TileRange& area);
    bool seesCorner(const Corner& from, const Corner& to);
    [[nodiscard]] Vec3f onGround(const Vec3& place) const;
    /// The same for an end of a path, which stays as it was given if that is on the ground.
    [[nodiscard]] Vec3f onGround(const Spot& spot, const Vec3f& given) const;
    void writePath(const Spot& start, const Vec3f& from, const Spot& end, const Vec3f& to, Path& path) const;

    NavMesh mesh_;
    std::vector<Corner> stages_; ///< Of the latest path that was found in stages.
    double perCell_ = 1 / mesh_.cellSize();
    Reachability reachability_{mesh_};
    std::vector<std::unique_ptr<Search>> searches_; ///< The latest first.
    std::uint32_t searchCount_ = 0;
    std::vector<Search::Turn> turns_;
};

} // namespace irranim::detail::nav
