#pragma once

#include "geometry/small_vector.h"
#include "geometry/vector.h"

#include <optional>

namespace irranim::detail {

/// Constraints of the form dot(normal, x) >= least, on a move, a velocity or an acceleration.
class HalfSpaces {
public:
    struct Push {
        std::size_t plane = 0;
        double size = 0;
    };
    struct Projection {
        Vec3 point;
        std::array<Push, 3> pushes; ///< No more than three planes hold the point where it is.
        std::size_t pushCount = 0;

        /// How far it was pushed along a plane's normal.
        [[nodiscard]] double pushOf(std::size_t plane) const;
    };

    /// `normal` has unit length.
    void add(const Vec3& normal, double least = 0) { planes_.push_back({normal, least}); }
    [[nodiscard]] std::size_t size() const { return planes_.size(); }
    [[nodiscard]] const Vec3& normal(std::size_t i) const { return planes_[i].normal; }

    /// The nearest point that meets them all; nothing if they contradict each other.
    [[nodiscard]] std::optional<Projection> project(const Vec3& wanted) const;
    /// The same for constraints that zero meets.
    [[nodiscard]] Vec3 clip(const Vec3& wanted) const {
        if (planes_.empty()) {
            return wanted;
        }
        const auto projection = project(wanted);
        return projection ? projection->point : Vec3();
    }

private:
    struct Plane {
        Vec3 normal;
        double least;
    };

    [[nodiscard]] double shortfall(std::size_t i, const Vec3& point) const {
        return planes_[i].least - dot(normal(i), point);
    }
    /// Takes one more plane into account, besides those that hold `result`.
    bool extend(Projection& result, std::size_t added, const Vec3& wanted, double tolerance) const;

    SmallVector<Plane, 12> planes_;
};

} // namespace irranim::detail
