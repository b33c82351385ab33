#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define IRRANIM_SSE2
#define IRRANIM_LANEWISE(floats, doubles, lane)                                                                        \
    if constexpr (count == 4) {                                                                                        \
        return Lanes(floats);                                                                                          \
    } else {                                                                                                           \
        return Lanes(doubles);                                                                                         \
    }
#else
#define IRRANIM_LANEWISE(floats, doubles, lane)                                                                        \
    Lanes result;                                                                                                      \
    for (std::size_t i = 0; i < count; ++i) {                                                                          \
        result[i] = (lane);                                                                                            \
    }                                                                                                                  \
    return result;
#endif

namespace irranim::detail {

/// Sixteen bytes of numbers worked on at once: SSE2, which every x86-64 has, or loops for the compiler to vectorise.
template <class Number> class alignas(16) Lanes {
public:
    static constexpr std::size_t count = 16 / sizeof(Number);

    Lanes() = default;
    Lanes(Number all) : Lanes(spread(all)) {}
#ifdef IRRANIM_SSE2
    Lanes(float a, float b, float c, float d) : Lanes(_mm_setr_ps(a, b, c, d)) {}
    Lanes(double a, double b) : Lanes(_mm_setr_pd(a, b)) {}
#else
    Lanes(float a, float b, float c, float d) : lanes_{a, b, c, d} {}
    Lanes(double a, double b) : lanes_{a, b} {}
#endif

    Number operator[](std::size_t lane) const {
        return lanes_[lane];
    }
    Number& operator[](std::size_t lane) {
        return lanes_[lane];
    }

    friend Lanes operator+(const Lanes& a, const Lanes& b) {
        IRRANIM_LANEWISE(_mm_add_ps(a.sse(), b.sse()), _mm_add_pd(a.sse(), b.sse()), a[i] + b[i])
    }
    friend Lanes operator-(const Lanes& a, const Lanes& b) {
        IRRANIM_LANEWISE(_mm_sub_ps(a.sse(), b.sse()), _mm_sub_pd(a.sse(), b.sse()), a[i] - b[i])
    }
    friend Lanes operator*(const Lanes& a, const Lanes& b) {
        IRRANIM_LANEWISE(_mm_mul_ps(a.sse(), b.sse()), _mm_mul_pd(a.sse(), b.sse()), a[i] * b[i])
    }
    friend Lanes operator/(const Lanes& a, const Lanes& b) {
        IRRANIM_LANEWISE(_mm_div_ps(a.sse(), b.sse()), _mm_div_pd(a.sse(), b.sse()), a[i] / b[i])
    }
    friend Lanes squareRoot(const Lanes& a) {
        IRRANIM_LANEWISE(_mm_sqrt_ps(a.sse()), _mm_sqrt_pd(a.sse()), std::sqrt(a[i]))
    }
    /// These two give `b` where either is NaN.
    friend Lanes least(const Lanes& a, const Lanes& b) {
        IRRANIM_LANEWISE(_mm_min_ps(a.sse(), b.sse()), _mm_min_pd(a.sse(), b.sse()), a[i] < b[i] ? a[i] : b[i])
    }
    friend Lanes most(const Lanes& a, const Lanes& b) {
        IRRANIM_LANEWISE(_mm_max_ps(a.sse(), b.sse()), _mm_max_pd(a.sse(), b.sse()), a[i] > b[i] ? a[i] : b[i])
    }
    /// The size of `a` with the sign of `b`.
    friend Lanes copySign(const Lanes& a, const Lanes& b) {
        [[maybe_unused]] const Lanes sign(-0.0F);
        IRRANIM_LANEWISE(_mm_or_ps(_mm_andnot_ps(sign.sse(), a.sse()), _mm_and_ps(sign.sse(), b.sse())),
                         _mm_or_pd(_mm_andnot_pd(sign.sse(), a.sse()), _mm_and_pd(sign.sse(), b.sse())),
                         std::copysign(a[i], b[i]))
    }
    /// `value` where a < b, and 0 elsewhere.
    friend Lanes whereLess(const Lanes& a, const Lanes& b, const Lanes& value) {
        IRRANIM_LANEWISE(_mm_and_ps(_mm_cmplt_ps(a.sse(), b.sse()), value.sse()),
                         _mm_and_pd(_mm_cmplt_pd(a.sse(), b.sse()), value.sse()), a[i] < b[i] ? value[i] : 0)
    }

    /// For floats: the first three lanes of four vectors, as three vectors.
    friend std::array<Lanes, 3> transposed(const Lanes& a, const Lanes& b, const Lanes& c, const Lanes& d) {
#ifdef IRRANIM_SSE2
        const __m128 lowAB = _mm_unpacklo_ps(a.sse(), b.sse());
        const __m128 lowCD = _mm_unpacklo_ps(c.sse(), d.sse());
        return {Lanes(_mm_movelh_ps(lowAB, lowCD)), Lanes(_mm_movehl_ps(lowCD, lowAB)),
                Lanes(_mm_movelh_ps(_mm_unpackhi_ps(a.sse(), b.sse()), _mm_unpackhi_ps(c.sse(), d.sse())))};
#else
        return {Lanes(a[0], b[0], c[0], d[0]), Lanes(a[1], b[1], c[1], d[1]), Lanes(a[2], b[2], c[2], d[2])};
#endif
    }

    /// For floats: bit i is set where a[i] <= b[i].
    friend unsigned atMost(const Lanes& a, const Lanes& b) {
#ifdef IRRANIM_SSE2
        return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a.sse(), b.sse())));
#else
        return (a[0] <= b[0] ? 1U : 0U) | (a[1] <= b[1] ? 2U : 0U) | (a[2] <= b[2] ? 4U : 0U) |
               (a[3] <= b[3] ? 8U : 0U);
#endif
    }

private:
    static Lanes spread(Number all) {
        IRRANIM_LANEWISE(_mm_set1_ps(all), _mm_set1_pd(all), all)
    }

#ifdef IRRANIM_SSE2
    explicit Lanes(__m128 lanes) {
        _mm_store_ps(lanes_.data(), lanes);
    }
    explicit Lanes(__m128d lanes) {
        _mm_store_pd(lanes_.data(), lanes);
    }
    [[nodiscard]] auto sse() const {
        if constexpr (count == 4) {
            return _mm_load_ps(lanes_.data());
        } else {
            return _mm_load_pd(lanes_.data());
        }
    }
#endif

    std::array<Number, count> lanes_;
};

using Float4 = Lanes<float>;
using Double2 = Lanes<double>;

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
