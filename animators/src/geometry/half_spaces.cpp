#include "geometry/half_spaces.h"

namespace irranim::detail {

double HalfSpaces::Projection::pushOf(std::size_t plane) const {
    for (std::size_t i = 0; i < pushCount; ++i) {
        if (pushes[i].plane == plane) {
            return pushes[i].size;
        }
    }
    return 0;
}

// An active-set method: each round takes in the plane that is broken worst, and moves further from `wanted`.
std::optional<HalfSpaces::Projection> HalfSpaces::project(const Vec3& wanted) const {
    double scale = maxAbs(wanted);
    for (const Plane& plane : planes_) {
        scale += std::abs(plane.least);
    }
    const double tolerance = 1e-11 * scale;

    Projection result{wanted, {}, 0};
    for (std::size_t round = 0; round <= 4 * size(); ++round) { // Only rounding could make it go round in circles.
        std::size_t worst = size();
        double worstShortfall = tolerance;
        for (std::size_t i = 0; i < size(); ++i) {
            if (const double missing = shortfall(i, result.point); missing > worstShortfall) {
                worst = i;
                worstShortfall = missing;
            }
        }
        if (worst == size()) {
            return result;
        }
        if (!extend(result, worst, wanted, tolerance)) {
            break;
        }
    }
    return std::nullopt;
}

// The new point lies on the added plane and on at most two of the old, each of which pushes outwards.
bool HalfSpaces::extend(Projection& result, std::size_t added, const Vec3& wanted, double tolerance) const {
    const Projection old = result;
    const auto works = [&](std::initializer_list<Push> pushes) {
        Vec3 point = wanted;
        for (const Push& push : pushes) {
            if (!(push.size >= 0)) {
                return false;
            }
            point += normal(push.plane) * push.size;
        }
        for (std::size_t i = 0; i < old.pushCount; ++i) {
            if (shortfall(old.pushes[i].plane, point) > tolerance) {
                return false;
            }
        }
        result.point = point;
        result.pushCount = pushes.size();
        std::copy(pushes.begin(), pushes.end(), result.pushes.begin());
        return true;
    };

    const std::size_t i = added;
    const double ofI = shortfall(i, wanted);
    if (works({{i, ofI}})) {
        return true;
    }
    for (std::size_t first = 0; first < old.pushCount; ++first) {
        const std::size_t j = old.pushes[first].plane;
        const double ofJ = shortfall(j, wanted);
        const double cosine = dot(normal(i), normal(j));
        const double sine2 = 1 - cosine * cosine;
        if (sine2 > 1e-12 && works({{i, (ofI - cosine * ofJ) / sine2}, {j, (ofJ - cosine * ofI) / sine2}})) {
            return true;
        }
    }
    for (std::size_t first = 0; first < old.pushCount; ++first) {
        for (std::size_t second = 0; second < first; ++second) {
            const std::size_t j = old.pushes[first].plane;
            const std::size_t k = old.pushes[second].plane;
            const Vec3 jk = cross(normal(j), normal(k));
            const Vec3 ki = cross(normal(k), normal(i));
            const Vec3 ij = cross(normal(i), normal(j));
            const double volume = dot(normal(i), jk);
            if (std::abs(volume) < 1e-7) {
                continue;
            }
            const Vec3 shift = (jk * ofI + ki * shortfall(j, wanted) + ij * shortfall(k, wanted)) / square(volume);
            if (works({{i, dot(shift, jk)}, {j, dot(shift, ki)}, {k, dot(shift, ij)}})) {
                return true;
            }
        }
    }
    return false;
}

} // namespace irranim::detail
