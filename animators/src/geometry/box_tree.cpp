#include "geometry/box_tree.h"

namespace irranim::detail {

class BoxTree::Builder {
public:
    struct Range {
        Item* begin = nullptr;
        Item* end = nullptr;
        FloatBox box;

        static Range of(Item* begin, Item* end) {
            Range range{begin, end, {}};
            std::for_each(begin, end, [&](const Item& item) { range.box.add(item.box()); });
            return range;
        }
        [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - begin); }
    };

    Builder(std::vector<Node>& nodes, std::size_t leafSize, MakeLeaf makeLeaf)
        : nodes_(nodes), leafSize_(leafSize), makeLeaf_(makeLeaf) {}

    std::uint32_t addNode(const Range& whole, std::size_t depth) {
        // Past this depth only even splits are made, which bounds the depth for any input.
        const bool even = depth >= maxDepth - 16;
        std::array<Range, 4> parts{whole};
        std::size_t count = 1;
        for (; count < parts.size(); ++count) {
            const auto urgency = [&](const Range& range) {
                if (range.size() <= leafSize_) {
                    return -1.0F;
                }
                return even ? static_cast<float>(range.size()) : halfArea(range.box);
            };
            Range& widest = *std::max_element(parts.begin(), parts.begin() + count,
                                              [&](const Range& a, const Range& b) { return urgency(a) < urgency(b); });
            if (widest.size() <= leafSize_) {
                break;
            }
            parts[count] = split(widest, even);
        }

        const auto index = static_cast<std::uint32_t>(nodes_.size());
        nodes_.emplace_back();
        Node node{};
        for (std::size_t lane = 0; lane < parts.size(); ++lane) {
            const Range& part = parts[lane];
            for (std::size_t axis = 0; axis < 3; ++axis) {
                node.sides[axis][lane] = lane < count ? part.box.low[axis] : std::numeric_limits<float>::infinity();
                node.sides[axis + 3][lane] =
                    lane < count ? part.box.high[axis] : -std::numeric_limits<float>::infinity();
            }
            if (lane < count) {
                node.children[lane] =
                    part.size() <= leafSize_ ? makeLeaf_(part.begin, part.size()) | leafBit : addNode(part, depth + 1);
            }
        }
        nodes_[index] = node;
        return index;
    }

private:
    static constexpr std::size_t binCount = 8;
    struct Bin {
        FloatBox box;
        std::uint32_t count = 0;
    };

    static float halfArea(const FloatBox& box) {
        const Float4 size = box.high - box.low;
        return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
    }
    /// Twice the centre.
    static Float4 middle(const Item& item) { return item.box().low + item.box().high; }

    /// Leaves one side in `range` and returns the other.
    Range split(Range& range, bool even) const {
        FloatBox centres;
        std::for_each(range.begin, range.end, [&](const Item& item) { centres.add({middle(item), middle(item)}); });
        const Float4 spread = centres.high - centres.low;
        std::size_t axis = spread[1] > spread[0] ? 1 : 0;
        axis = spread[2] > spread[axis] ? 2 : axis;
        if (even || range.size() <= 2 * leafSize_ || !(spread[axis] > 1e-30F)) {
            return splitEvenly(range, axis);
        }
        return splitByArea(range, axis, centres.low[axis], (binCount - 0.01F) / spread[axis]);
    }

    static Range splitEvenly(Range& range, std::size_t axis) {
        Item* cut = range.begin + range.size() / 2;
        std::nth_element(range.begin, cut, range.end,
                         [&](const Item& a, const Item& b) { return middle(a)[axis] < middle(b)[axis]; });
        const Range second = Range::of(cut, range.end);
        range = Range::of(range.begin, cut);
        return second;
    }

    /// The binned surface-area heuristic. The first and the last bin are never empty.
    static Range splitByArea(Range& range, std::size_t axis, float start, float binsPerUnit) {
        const auto binOf = [&](const Item& item) {
            return static_cast<std::uint32_t>((item.box().low[axis] + item.box().high[axis] - start) * binsPerUnit);
        };
        std::array<Bin, binCount> below{};
        for (const Item* item = range.begin; item != range.end; ++item) {
            Bin& bin = below[binOf(*item)];
            bin.box.add(item->box());
            ++bin.count;
        }
        std::array<Bin, binCount> above = below;
        for (std::size_t i = 1; i < binCount; ++i) {
            below[i].box.add(below[i - 1].box);
            below[i].count += below[i - 1].count;
            above[binCount - 1 - i].box.add(above[binCount - i].box);
            above[binCount - 1 - i].count += above[binCount - i].count;
        }
        std::size_t best = 1;
        float leastCost = std::numeric_limits<float>::infinity();
        for (std::size_t i = 1; i < binCount; ++i) {
            const float cost = halfArea(below[i - 1].box) * static_cast<float>(below[i - 1].count) +
                               halfArea(above[i].box) * static_cast<float>(above[i].count);
            best = cost < leastCost ? i : best;
            leastCost = std::min(cost, leastCost);
        }
        // std::partition would mispredict half its branches.
        Item* cut = range.begin;
        for (Item* item = range.begin; item != range.end; ++item) {
            const bool goesFirst = binOf(*item) < best;
            std::swap(*item, *cut);
            cut += goesFirst ? 1 : 0;
        }
        const Range second{cut, range.end, above[best].box};
        range = {range.begin, cut, below[best - 1].box};
        return second;
    }

    std::vector<Node>& nodes_;
    std::size_t leafSize_;
    MakeLeaf makeLeaf_;
};

void BoxTree::build(std::vector<Item>& items, std::size_t leafSize, MakeLeaf makeLeaf) {
    nodes_.clear();
    if (!items.empty()) {
        nodes_.reserve(items.size() / leafSize + 1);
        Builder(nodes_, leafSize, makeLeaf).addNode(Builder::Range::of(items.data(), items.data() + items.size()), 0);
    }
}

} // namespace irranim::detail
