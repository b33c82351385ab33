#pragma once

#include "geometry/vector.h"

#include <cstdint>
#include <optional>

namespace irranim::detail {

/// Casts against whatever an animator was given as its world, which may be the user's own physics.
class Caster {
public:
    struct Hit {
        double fraction = 0; ///< From 0 to 1.
        Vec3 point, normal;  ///< Finite.
    };

    [[nodiscard]] virtual std::optional<Hit> castRay(const Vec3& from, const Vec3& to) const = 0;
    [[nodiscard]] virtual std::optional<Hit> castSphere(const Vec3& from, const Vec3& to, double radius) const = 0;
    /// Whether the ray's first hit is known to be on the back of a face.
    [[nodiscard]] virtual bool meetsABack(const Vec3& from, const Vec3& to) const = 0;
    enum class Among : std::uint8_t {
        All,
        Unsettled, ///< What navigation does not have on its meshes.
        Walls      ///< No capsules.
    };
    /// An upright capsule whose axis goes up by `rise` from the point that is cast. Grazing a surface is no hit.
    [[nodiscard]] virtual std::optional<Hit> castCapsule(const Vec3& from, const Vec3& to, double radius, double rise,
                                                         Among among) const = 0;

protected:
    ~Caster() = default;
};

} // namespace irranim::detail
