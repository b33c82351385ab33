#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define IRRANIM_LANEWISE(instruction, lane) Float4(instruction)
#define IRRANIM_SSE2
#else
#define IRRANIM_LANEWISE(instruction, lane) Float4::generate([&](std::size_t i) { return lane; })
#endif

namespace irranim::detail {

/// Four floats worked on at once: SSE2, which every x86-64 has, or loops for the compiler to vectorise.
class alignas(16) Float4 {
public:
    Float4() = default;
    Float4(float all) : Float4(all, all, all, all) {}

    float operator[](std::size_t lane) const { return lanes_[lane]; }
    float& operator[](std::size_t lane) { return lanes_[lane]; }

#ifdef IRRANIM_SSE2
    Float4(float a, float b, float c, float d) : Float4(_mm_setr_ps(a, b, c, d)) {}
    explicit Float4(__m128 lanes) {
        _mm_store_ps(lanes_.data(), lanes);
    }
    [[nodiscard]] __m128 sse() const {
        return _mm_load_ps(lanes_.data());
    }
#else
    Float4(float a, float b, float c, float d) : lanes_{a, b, c, d} {}
    template <class Lane> static Float4 generate(Lane lane) {
        return {lane(0), lane(1), lane(2), lane(3)};
    }
#endif

private:
    std::array<float, 4> lanes_;
};

inline Float4 operator+(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(_mm_add_ps(a.sse(), b.sse()), a[i] + b[i]);
}
inline Float4 operator-(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(_mm_sub_ps(a.sse(), b.sse()), a[i] - b[i]);
}
inline Float4 operator*(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(_mm_mul_ps(a.sse(), b.sse()), a[i] * b[i]);
}
inline Float4 operator/(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(_mm_div_ps(a.sse(), b.sse()), a[i] / b[i]);
}
inline Float4 squareRoot(const Float4& a) {
    return IRRANIM_LANEWISE(_mm_sqrt_ps(a.sse()), std::sqrt(a[i]));
}
/// These two give `b` where either is NaN.
inline Float4 least(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(_mm_min_ps(a.sse(), b.sse()), a[i] < b[i] ? a[i] : b[i]);
}
inline Float4 most(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(_mm_max_ps(a.sse(), b.sse()), a[i] > b[i] ? a[i] : b[i]);
}

/// The size of `a` with the sign of `b`.
inline Float4 copySign(const Float4& a, const Float4& b) {
    return IRRANIM_LANEWISE(
        _mm_or_ps(_mm_andnot_ps(_mm_set1_ps(-0.0F), a.sse()), _mm_and_ps(_mm_set1_ps(-0.0F), b.sse())),
        std::copysign(a[i], b[i]));
}

/// Bit i is set where a[i] <= b[i].
inline unsigned atMost(const Float4& a, const Float4& b) {
#ifdef IRRANIM_SSE2
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a.sse(), b.sse())));
#else
    return (a[0] <= b[0] ? 1U : 0U) | (a[1] <= b[1] ? 2U : 0U) | (a[2] <= b[2] ? 4U : 0U) | (a[3] <= b[3] ? 8U : 0U);
#endif
}

/// Clears the lowest bit of an eight-bit mask and returns its number.
inline std::size_t takeLane(unsigned& mask) {
    static constexpr auto lowestBit = [] {
        std::array<std::uint8_t, 256> table{};
        for (std::size_t bits = 2; bits < table.size(); bits += 2) {
            table[bits] = static_cast<std::uint8_t>(table[bits / 2] + 1);
        }
        return table;
    }();
    const std::size_t lane = lowestBit[mask];
    mask &= mask - 1;
    return lane;
}

/// Four vectors.
struct Vec3x4 {
    Float4 x, y, z;

    Vec3x4 operator-(const Vec3x4& b) const { return {x - b.x, y - b.y, z - b.z}; }
    [[nodiscard]] Float4 dot(const Vec3x4& b) const { return x * b.x + y * b.y + z * b.z; }
    [[nodiscard]] Vec3x4 cross(const Vec3x4& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
};

} // namespace irranim::detail
