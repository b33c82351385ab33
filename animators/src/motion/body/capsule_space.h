#pragma once

#include "collision/surroundings.h"
#include "geometry/small_vector.h"
#include "geometry/sweep.h"

#include <vector>

namespace irranim::detail {

/// An upright capsule's size. Its position is that of its lowest point, the feet.
struct CapsuleSize {
    double radius = 0;
    double height = 0;

    [[nodiscard]] Box bounds(const Vec3& feet, const Vec3& move, double margin) const {
        Box box = Box::around(feet, feet + move, margin);
        return {box.low - Vec3(radius, 0, radius), box.high + Vec3(radius, height, radius)};
    }
    /// From the axis, so the capsule touches at a distance of one radius.
    [[nodiscard]] Separation separation(const Shape& shape, const Vec3& feet) const {
        return shape.separation(feet + upward(radius), height - 2 * radius);
    }
    /// Where, as a share of the move, the shape stops the capsule.
    [[nodiscard]] std::optional<Touch> sweep(const Shape& shape, const Vec3& feet, const Vec3& move,
                                             double slack) const {
        return firstBlock([&](const Vec3& at) { return separation(shape, at); }, separation(shape, feet),
                          {feet, move, {}}, radius, slack, 1, true);
    }
};

/// The obstacles near one capsule, kept from tick to tick so that most ticks search no tree.
class ObstacleCache {
public:
    ObstacleCache();
    void clear() { region_ = {}; }

private:
    friend class CapsuleSpace;
    struct Entry {
        FloatBox box;
        Shape shape;
        const ColliderPart* part;
    };

    std::vector<Entry> entries_; ///< The still ones, then the moving ones.
    std::size_t stillCount_ = 0;
    Box region_;
};

using Obstacles = SmallVector<Obstacle, 16>;

/// Answers a capsule's questions about the space around it at one instant.
class CapsuleSpace {
public:
    struct Blocker : Touch {
        Shape shape;
        const ColliderPart* part = nullptr;
    };

    /// `ago` places the moving obstacles, which are left out without it. `others` count besides the world's. The
    /// cache reaches `margin` further than it needs to.
    CapsuleSpace(ObstacleCache& cache, const Surroundings& surroundings, const CapsuleSize& capsule, double slack,
                 const Vec3& margin, std::optional<double> ago, const Obstacles* others);

    [[nodiscard]] std::optional<Blocker> sweep(const Vec3& feet, const Vec3& move);
    /// The normal and height of the first surface straight below.
    struct Floor {
        double height;
        Vec3 normal;
    };
    [[nodiscard]] std::optional<Floor> floorBelow(const Vec3& from, double depth);
    [[nodiscard]] bool isClear(const Vec3& from, const Vec3& to) { return !castRay(from, to); }
    /// Visits what is within the slack of touching the capsule.
    void forEachTouching(const Vec3& feet, FunctionRef<void(const Separation&)> visit);

    CapsuleSize size;
    const double slack;

private:
    std::optional<RayHit> castRay(const Vec3& from, const Vec3& to);
    void cover(const Box& box);
    void collect(Search::Among among);
    void collectMoving();

    ObstacleCache& cache_;
    Surroundings surroundings_;
    Vec3 margin_;
    std::optional<double> ago_;
    const Obstacles* others_;
};

} // namespace irranim::detail
