#pragma once

#include "collision/surroundings.h"
#include "geometry/small_vector.h"

namespace irranim::detail {

/// A wedge that would squeeze something out at more than this many times the speed of its sides crushes it instead.
inline constexpr double maxSqueeze = 2.5;

using PartList = SmallVector<const ColliderPart*, 12>;

/// Of parts that leave no room for a thing at `centre`, the one that has to pass through it; null if they do not
/// close on each other. What holds, from strongest: a plane; the nearest closed room, moving or not; what stands
/// still; what surrounds it more. A capsule never does.
const ColliderPart* weakestOf(const PartList& parts, const Surroundings& surroundings, const Vec3& centre,
                              double radius, double ago);

/// The parts that are passing through a ball or a body. It does not feel them until it is clear of them.
class Passing {
public:
    /// The segment that goes up from `low` by `rise`, and all within `radius` of it.
    struct Volume {
        Vec3 low;
        double rise = 0;
        double radius = 0;

        [[nodiscard]] Vec3 centre() const { return low + upward(0.5 * rise); }
    };

    [[nodiscard]] Surroundings leftOutOf(Surroundings surroundings) const {
        surroundings.filter.passing = keys_.empty() ? nullptr : &keys_;
        return surroundings;
    }
    void add(const ColliderPart& part) { keys_.push_back(part.key); }
    /// Adds the solids that have just jumped to where they hold the point. Returns whether there was one.
    bool addJumpsOnto(const Vec3& point, const Surroundings& surroundings);
    /// Adds the capsules that a sphere overlaps.
    void addCapsulesAt(const Vec3& centre, double radius, const Surroundings& surroundings);
    /// Forgets those that, in their latest poses, neither overlap the volume nor hold it. Returns whether it did.
    bool release(const Volume& volume, const Surroundings& surroundings) {
        return !keys_.empty() && releaseAny(volume, surroundings);
    }
    std::vector<PartKey>& keys() { return keys_; }
    [[nodiscard]] const std::vector<PartKey>& keys() const { return keys_; }

private:
    bool releaseAny(const Volume& volume, const Surroundings& surroundings);

    std::vector<PartKey> keys_;
};

/// If the first thing along `down` from the point has just jumped away: from its old place to its new.
std::optional<Transform> jumpOfFloor(const Vec3& point, const Vec3& down, const Surroundings& surroundings);

} // namespace irranim::detail
