#pragma once

#include "motion/walker/leg.h"

#include <memory>
#include <optional>
#include <vector>

namespace irranim::detail {

/// A waypoint, and the direction in which the route is being gone through.
struct RouteCursor {
    std::uint32_t index = 0;
    bool backwards = false;
};

/// Waypoints, the order of visiting them and the legs between them.
class Route {
public:
    /// The waypoints are borrowed. Whoever changes them says so.
    explicit Route(const std::vector<Waypoint>& waypoints) : waypoints_(waypoints) {}
    void noteChanged() { lengths_.clear(); }
    void noteAppended();

    [[nodiscard]] const std::vector<Waypoint>& waypoints() const { return waypoints_; }
    [[nodiscard]] bool hasSamePlaces(const std::vector<Waypoint>& other) const;
    /// Changes whenever a waypoint's place does.
    [[nodiscard]] std::uint32_t digest() const;

    /// Nothing at the end. A route that would repeat without time passing ends too.
    [[nodiscard]] std::optional<RouteCursor> after(RouteCursor cursor, Repeat repeat, bool onMap) const;
    /// The leg that goes on from the end of `previous` to a waypoint.
    [[nodiscard]] Leg legTo(RouteCursor cursor, const Leg& previous, Repeat repeat, bool onMap) const;
    /// From the end of `leg`, which leads to the cursor's waypoint, to the end of this pass.
    [[nodiscard]] double lengthAfter(RouteCursor cursor, const Leg& leg, const GaitSettings& gait, bool onMap) const;

    /// The shape of the leg that is being walked. It is kept, as a curve's is asked for again for every piece.
    const LegShape& curveOf(const Leg& leg, const GaitSettings& gait, bool onMap);

private:
    struct Curve {
        Leg leg;
        float cornerRadius;
        Corners corners;
        bool onMap;
        LegShape shape;
    };

    [[nodiscard]] bool takesTime(bool onMap) const;

    const std::vector<Waypoint>& waypoints_;
    /// From the first waypoint to each, worked out when first asked for.
    mutable std::vector<double> lengths_;
    std::unique_ptr<Curve> curve_;
};

} // namespace irranim::detail
