#pragma once

#include "geometry/function_ref.h"
#include "geometry/lanes.h"
#include "geometry/vector.h"

#include <cstdint>
#include <cstring>
#include <vector>

namespace irranim::detail {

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

/// A bounding-volume tree with eight children to a node.
class BoxTree {
public:
    /// The fourth lanes of the box carry the caller's index, so that an item is two vectors.
    class Item {
    public:
        Item(const FloatBox& box, std::uint32_t index) : box_(box) {
            box_.low[3] = static_cast<float>(index & 0xFFFFU);
            box_.high[3] = static_cast<float>(index >> 16U);
        }
        [[nodiscard]] const FloatBox& box() const { return box_; }
        [[nodiscard]] std::uint32_t index() const {
            return static_cast<std::uint32_t>(box_.low[3]) | static_cast<std::uint32_t>(box_.high[3]) << 16U;
        }

    private:
        FloatBox box_;
    };
    /// Names a leaf of `count` items with a number below 2^31.
    using MakeLeaf = FunctionRef<std::uint32_t(const Item* items, std::size_t count)>;

    /// Reorders the items. Building again with as many allocates nothing.
    void build(std::vector<Item>& items, std::size_t leafSize, MakeLeaf makeLeaf);
    void shrink() { nodes_.shrink_to_fit(); }

    /// Calls visit(leaf) for the leaves that the probe passes before `limit`, nearest first.
    /// `limit` is a share of the probe's length, and visit may lower it.
    template <class Visit> void search(const Probe& probe, const float& limit, const Visit& visit) const;

private:
    class Builder;
    static constexpr std::uint32_t leafBit = 0x80000000;
    static constexpr std::size_t maxDepth = 40;

    static constexpr std::size_t width = 8;
    /// Four boxes: low x, y, z, then high x, y, z.
    using Boxes = std::array<Float4, 6>;
    struct Node {
        std::array<Boxes, width / 4> boxes;
        std::array<std::uint32_t, width> children;
    };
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

    std::vector<Node> nodes_;
};

template <class Visit> void BoxTree::search(const Probe& probe, const float& limit, const Visit& visit) const {
    if (nodes_.empty()) {
        return;
    }
    const Slab x(0, probe.origin.x, probe.delta.x, probe.radius);
    const Slab y(1, probe.origin.y, probe.delta.y, probe.radius);
    const Slab z(2, probe.origin.z, probe.delta.z, probe.radius);
    struct Pending {
        std::uint32_t child;
        float entry;
    };
    std::array<Pending, (width - 1) * maxDepth + 1> stack;
    std::size_t size = 0;
    std::uint32_t current = 0;
    for (;;) {
        if (current & leafBit) {
            visit(current & ~leafBit);
        } else {
            const Node& node = nodes_[current];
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

} // namespace irranim::detail
