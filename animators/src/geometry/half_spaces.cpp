#include "geometry/half_spaces.h"

namespace irranim::detail {

// The nearest point lies on at most three planes, each of which pushes outwards, so try every such set.
std::optional<HalfSpaces::Projection> HalfSpaces::project(const Vec3& wanted) const {
    std::array<double, capacity> shortfall;
    double scale = maxAbs(wanted);
    for (std::size_t i = 0; i < size_; ++i) {
        shortfall[i] = planes_[i].least - dot(normal(i), wanted);
        scale += std::abs(planes_[i].least);
    }

    struct Push {
        std::size_t plane;
        double size;
    };
    Projection result;
    const auto works = [&](std::initializer_list<Push> pushes) {
        Vec3 shift;
        for (const Push& push : pushes) {
            if (!(push.size >= 0)) {
                return false;
            }
            shift += normal(push.plane) * push.size;
        }
        for (std::size_t i = 0; i < size_; ++i) {
            if (dot(normal(i), shift) < shortfall[i] - 1e-11 * scale) {
                return false;
            }
        }
        result.point = wanted + shift;
        for (const Push& push : pushes) {
            result.pushes[push.plane] = push.size;
        }
        return true;
    };

    if (works({})) {
        return result;
    }
    for (std::size_t i = 0; i < size_; ++i) {
        if (works({{i, shortfall[i]}})) {
            return result;
        }
    }
    for (std::size_t i = 0; i < size_; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double cosine = dot(normal(i), normal(j));
            const double sine2 = 1 - cosine * cosine;
            if (sine2 > 1e-12 && works({{i, (shortfall[i] - cosine * shortfall[j]) / sine2},
                                        {j, (shortfall[j] - cosine * shortfall[i]) / sine2}})) {
                return result;
            }
        }
    }
    for (std::size_t i = 0; i < size_; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            for (std::size_t k = 0; k < j; ++k) {
                const Vec3 jk = cross(normal(j), normal(k));
                const Vec3 ki = cross(normal(k), normal(i));
                const Vec3 ij = cross(normal(i), normal(j));
                const double volume = dot(normal(i), jk);
                if (std::abs(volume) < 1e-7) {
                    continue;
                }
                const Vec3 shift = (jk * shortfall[i] + ki * shortfall[j] + ij * shortfall[k]) / square(volume);
                if (works({{i, dot(shift, jk)}, {j, dot(shift, ki)}, {k, dot(shift, ij)}})) {
                    return result;
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace irranim::detail
