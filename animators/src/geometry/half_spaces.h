#pragma once

#include "geometry/vector.h"

#include <array>
#include <optional>

namespace irranim::detail {

/// A few constraints of the form dot(normal, x) >= least, on a move, a velocity or an acceleration.
class HalfSpaces {
public:
    static constexpr std::size_t capacity = 12;

    struct Projection {
        Vec3 point;
        std::array<double, capacity> pushes{}; ///< How far it was pushed along each normal.
    };

    /// `normal` has unit length. Constraints past the capacity are ignored.
    void add(const Vec3& normal, double least = 0) {
        if (size_ < capacity) {
            planes_[size_++] = {normal.X, normal.Y, normal.Z, least};
        }
    }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Vec3 normal(std::size_t i) const { return {planes_[i].x, planes_[i].y, planes_[i].z}; }

    /// The nearest point that meets them all; nothing if they contradict each other.
    [[nodiscard]] std::optional<Projection> project(const Vec3& wanted) const;
    /// The same for constraints that zero meets.
    [[nodiscard]] Vec3 clip(const Vec3& wanted) const {
        const auto projection = project(wanted);
        return projection ? projection->point : Vec3();
    }

private:
    /// Plain numbers, so that an unused one costs no initialisation.
    struct Plane {
        double x, y, z, least;
    };

    std::array<Plane, capacity> planes_;
    std::size_t size_ = 0;
};

} // namespace irranim::detail
