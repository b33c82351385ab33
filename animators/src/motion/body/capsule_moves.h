#pragma once

#include "geometry/half_spaces.h"
#include "motion/body/capsule_space.h"

#include <irranim/body_settings.h>

namespace irranim::detail {

/// What a capsule stands on.
struct Support {
    Vec3 normal;       ///< Of the contact.
    double height = 0; ///< Of the surface, which on the lip of a step is above the feet.
    bool onFace = true;
};

/// The ways a capsule gets about in one tick: sliding, stepping up and settling onto the ground.
/// Every move is swept, so none can cross a surface.
class CapsuleMoves {
public:
    CapsuleMoves(CapsuleSpace& space, const BodySettings& body, const Vec3& start);

    /// Moves out of whatever it overlaps, if there is room.
    void escape();
    /// Goes `move` on the map over the ground and up steps. Returns the support there, if any.
    std::optional<Support> walk(const Vec3& move, const Support& from);
    /// Goes through the air, and returns the support if it lands, which it can only when `falling`.
    std::optional<Support> fall(const Vec3& move, bool falling);
    /// Slides along whatever is in the way, with no regard for up and down.
    void fly(const Vec3& move);
    /// Goes down to a support within `depth`, or else stays.
    std::optional<Support> settle(double depth, const Vec3& heading);

    [[nodiscard]] bool isWalkable(const Vec3& normal) const { return normal.Y >= leastGroundY_; }

    Vec3 feet;
    HalfSpaces walls;                             ///< The surfaces that stopped it, other than ground.
    std::optional<CapsuleSpace::Blocker> wall;    ///< The last of them.
    std::optional<CapsuleSpace::Blocker> landing; ///< What it last settled on.

private:
    void slideOnGround(const Vec3& move, Vec3 groundNormal, const Support* stepFrom);
    bool stepUp(const Vec3& move, const CapsuleSpace::Blocker& riser, const Support& from);
    /// Goes up by `most`, or by less if that is the only way under what is overhead, and on. Returns the lift.
    double liftAndGo(const Vec3& move, double most);
    bool canStandOn(const Separation& contact);
    bool isTread(const Vec3& edge, const Vec3& inward);
    std::optional<Support> lipOf(const CapsuleSpace::Blocker& blocker, const Vec3& heading);
    void noteWall(const CapsuleSpace::Blocker& blocker);

    CapsuleSpace& space_;
    const BodySettings& body_;
    double leastGroundY_; ///< The cosine of the steepest walkable slope.
};

} // namespace irranim::detail
