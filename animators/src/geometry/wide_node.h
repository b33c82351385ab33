#pragma once

#include "geometry/lanes.h"
#include "geometry/vector.h"

#include <cstdint>
#include <cstring>

namespace irranim::detail {

template <class Number> Number halfArea(const Number& x, const Number& y, const Number& z) {
    return x * y + (x + y) * z;
}

/// A box in floats; the fourth lane is unused.
struct FloatBox {
    Float4 low{std::numeric_limits<float>::max()};
    Float4 high{std::numeric_limits<float>::lowest()};

    /// Never smaller than `box`.
    static FloatBox covering(const Box& box) {
        const double noise = floatNoise * std::max(maxAbs(box.low), maxAbs(box.high));
        const Vec3f low = narrow(box.low - Vec3(noise));
        const Vec3f high = narrow(box.high + Vec3(noise));
        return {{low.X, low.Y, low.Z, 0}, {high.X, high.Y, high.Z, 0}};
    }
    void add(const FloatBox& other) {
        low = least(low, other.low);
        high = most(high, other.high);
    }
    [[nodiscard]] Float4 size() const { return high - low; }
    /// Twice the centre.
    [[nodiscard]] Float4 middle() const { return low + high; }
    [[nodiscard]] float girth() const {
        const Float4 sides = size();
        return sides[0] + sides[1] + sides[2];
    }
    /// Half the surface, which is in proportion to the chance that a search meets it.
    [[nodiscard]] float area() const {
        const Float4 sides = size();
        return halfArea(sides[0], sides[1], sides[2]);
    }
    [[nodiscard]] bool contains(const FloatBox& other) const {
        return (atMost(low, other.low) & atMost(other.high, high)) == 15;
    }
    [[nodiscard]] bool overlaps(const FloatBox& other) const {
        return atMost(most(low, other.low), least(high, other.high)) == 15;
    }
};

/// A segment with a thickness, widened so that rounding to floats can lose no candidate.
struct Probe {
    /// `extent` is the largest coordinate of what is searched.
    Probe(const Vec3& from, const Vec3& to, double thickness, double extent) {
        const Vec3f start = narrow(from);
        const Vec3f span = narrow(to - from);
        origin = {start.X, start.Y, start.Z};
        delta = {span.X, span.Y, span.Z};
        radius =
            static_cast<float>(thickness * (1 + floatNoise) + 4 * floatNoise * (maxAbs(from) + maxAbs(to) + extent));
    }

    Vec3x4 origin;
    Vec3x4 delta;
    Float4 radius;
};

/// The limit for a search that has found something at this share. Searches are in floats, so it has a margin.
inline float searchLimitAfter(double share) {
    return static_cast<float>(share + 1e-6);
}

/// A node of a bounding-volume tree: the boxes of eight children, which are tested at once.
struct WideNode {
    static constexpr std::size_t width = 8;
    /// Marks a child that is a leaf rather than the index of a node.
    static constexpr std::uint32_t leafBit = 0x80000000;
    static constexpr std::size_t maxDepth = 40;
    /// Four boxes: low x, y, z, then high x, y, z. An unused lane is inside out.
    using Boxes = std::array<Float4, 6>;

    /// Calls visit(leaf) for the leaves that the probe passes before `limit`, nearest first.
    /// `limit` is a share of the probe's length, and visit may lower it.
    template <class Visit>
    static void search(const WideNode* nodes, std::uint32_t root, const Probe& probe, const float& limit,
                       const Visit& visit);
    /// Calls visit(leaf) for the leaves that overlap the box.
    template <class Visit>
    static void search(const WideNode* nodes, std::uint32_t root, const FloatBox& box, const Visit& visit);

    std::array<Boxes, width / 4> boxes;
    std::array<std::uint32_t, width> children;

private:
    /// A probe's crossing of boxes along one axis.
    struct Slab {
        Slab(std::size_t axis, const Float4& origin, const Float4& delta, const Float4& radius) {
            const auto backwards = static_cast<std::size_t>(std::signbit(delta[0]));
            const Float4 lead = copySign(radius, delta);
            nearSide = axis + 3 * backwards;
            farSide = axis + 3 - 3 * backwards;
            nearOrigin = origin + lead;
            farOrigin = origin - lead;
            rate = 1.0F / copySign(most(copySign(delta, 1.0F), 1e-25F), delta);
        }
        [[nodiscard]] Float4 enters(const Boxes& boxes) const { return (boxes[nearSide] - nearOrigin) * rate; }
        [[nodiscard]] Float4 leaves(const Boxes& boxes) const { return (boxes[farSide] - farOrigin) * rate; }

        std::size_t nearSide, farSide;
        Float4 nearOrigin, farOrigin, rate;
    };
};

template <class Visit>
void WideNode::search(const WideNode* nodes, std::uint32_t root, const Probe& probe, const float& limit,
                      const Visit& visit) {
    const Slab x(0, probe.origin.x, probe.delta.x, probe.radius);
    const Slab y(1, probe.origin.y, probe.delta.y, probe.radius);
    const Slab z(2, probe.origin.z, probe.delta.z, probe.radius);
    struct Pending {
        std::uint32_t child;
        float entry;
    };
    std::array<Pending, (width - 1) * maxDepth + 1> stack;
    std::size_t size = 0;
    std::uint32_t current = root;
    for (;;) {
        if (current & leafBit) {
            visit(current & ~leafBit);
        } else {
            const WideNode& node = nodes[current];
            std::array<float, width> entry;
            unsigned mask = 0;
            for (std::size_t half = 0; half < node.boxes.size(); ++half) {
                const Boxes& boxes = node.boxes[half];
                const Float4 enters = most(most(x.enters(boxes), y.enters(boxes)), most(z.enters(boxes), 0.0F));
                const Float4 leaves = least(least(x.leaves(boxes), y.leaves(boxes)), least(z.leaves(boxes), limit));
                std::memcpy(&entry[4 * half], &enters, sizeof enters);
                mask |= atMost(enters, leaves) << (4 * half);
            }
            if (mask != 0) {
                std::size_t nearest = takeLane(mask);
                while (mask != 0) {
                    const std::size_t lane = takeLane(mask);
                    const std::size_t later = entry[lane] < entry[nearest] ? nearest : lane;
                    nearest ^= lane ^ later;
                    stack[size++] = {node.children[later], entry[later]};
                }
                current = node.children[nearest];
                continue;
            }
        }
        do {
            if (size == 0) {
                return;
            }
        } while (stack[--size].entry > limit);
        current = stack[size].child;
    }
}

template <class Visit>
void WideNode::search(const WideNode* nodes, std::uint32_t root, const FloatBox& box, const Visit& visit) {
    const Vec3x4 low{box.low[0], box.low[1], box.low[2]};
    const Vec3x4 high{box.high[0], box.high[1], box.high[2]};
    std::array<std::uint32_t, (width - 1) * maxDepth + 1> stack;
    stack[0] = root;
    for (std::size_t size = 1; size > 0;) {
        const WideNode& node = nodes[stack[--size]];
        unsigned mask = 0;
        for (std::size_t half = 0; half < node.boxes.size(); ++half) {
            const Boxes& b = node.boxes[half];
            const Float4 below = most(most(b[0] - high.x, b[1] - high.y), b[2] - high.z);
            const Float4 above = most(most(low.x - b[3], low.y - b[4]), low.z - b[5]);
            mask |= atMost(most(below, above), 0.0F) << (4 * half);
        }
        while (mask != 0) {
            if (const std::uint32_t child = node.children[takeLane(mask)]; child & leafBit) {
                visit(child & ~leafBit);
            } else {
                stack[size++] = child;
            }
        }
    }
}

} // namespace irranim::detail
