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
        std::array<Range, width> parts{whole};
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
                node.boxes[lane / 4][axis][lane % 4] =
                    lane < count ? part.box.low[axis] : std::numeric_limits<float>::infinity();
                node.boxes[lane / 4][axis + 3][lane % 4] =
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
    static constexpr std::size_t binCount = 12;
    struct Bin {
        FloatBox box;
        float count = 0;

        void add(const Bin& other) {
            box.add(other.box);
            count += other.count;
        }
        /// NaN for an empty one, so that a split with an empty side is never the best. Entering
        /// a box costs about as much as one and a half of its items.
        [[nodiscard]] float cost() const { return halfArea(box) * (count == 0 ? 0 : count + 1.5F); }
    };

    static float halfArea(const FloatBox& box) {
        const Float4 size = box.high - box.low;
        return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
    }
    /// Twice the centre.
    static Float4 middle(const Item& item) { return item.box().low + item.box().high; }

    /// Leaves one side in `range` and returns the other.
    static Range split(Range& range, bool even) {
        FloatBox centres;
        std::for_each(range.begin, range.end, [&](const Item& item) { centres.add({middle(item), middle(item)}); });
        const Float4 spread = centres.high - centres.low;
        std::size_t axis = spread[1] > spread[0] ? 1 : 0;
        axis = spread[2] > spread[axis] ? 2 : axis;
        if (even || !(spread[axis] > 1e-30F)) {
            return splitEvenly(range, axis);
        }
        return splitByArea(range, centres.low, Float4(binCount - 0.01F) / most(spread, 1e-30F));
    }

    static Range splitEvenly(Range& range, std::size_t axis) {
        Item* cut = range.begin + range.size() / 2;
        std::nth_element(range.begin, cut, range.end,
                         [&](const Item& a, const Item& b) { return middle(a)[axis] < middle(b)[axis]; });
        const Range second = Range::of(cut, range.end);
        range = Range::of(range.begin, cut);
        return second;
    }

    /// The binned surface-area heuristic, along each axis and, in the fourth lane, by size: a few huge
    /// triangles would otherwise swell the boxes all the way down.
    static Range splitByArea(Range& range, const Float4& start, const Float4& binsPerUnit) {
        const Float4 whole = range.box.high - range.box.low;
        const float binsPerSize = (binCount - 0.01F) / (whole[0] + whole[1] + whole[2]);
        const auto binsOf = [&](const Item& item) {
            const Float4 size = item.box().high - item.box().low;
            Float4 bins = (middle(item) - start) * binsPerUnit;
            bins[3] = (size[0] + size[1] + size[2]) * binsPerSize;
            return bins;
        };
        std::array<std::array<Bin, binCount>, 4> bins{};
        // In a long range, a sample finds as good a split.
        const std::size_t stride = range.size() / 256 + 1;
        for (std::size_t i = 0; i < range.size(); i += stride) {
            const Float4 place = binsOf(range.begin[i]);
            for (std::size_t lane = 0; lane < 4; ++lane) {
                bins[lane][static_cast<std::uint32_t>(static_cast<int>(place[lane]))].add({range.begin[i].box(), 1});
            }
        }
        std::size_t bestLane = 0;
        float bestCut = 0;
        float leastCost = std::numeric_limits<float>::infinity();
        for (std::size_t lane = 0; lane < 4; ++lane) {
            std::array<float, binCount> aboveCost;
            Bin side;
            for (std::size_t i = binCount - 1; i > 0; --i) {
                side.add(bins[lane][i]);
                aboveCost[i] = side.cost();
            }
            side = {};
            for (std::size_t i = 1; i < binCount; ++i) {
                side.add(bins[lane][i - 1]);
                const float cost = side.cost() + aboveCost[i];
                bestLane = cost < leastCost ? lane : bestLane;
                bestCut = cost < leastCost ? static_cast<float>(i) : bestCut;
                leastCost = cost < leastCost ? cost : leastCost;
            }
        }
        // std::partition would mispredict half its branches.
        Item* cut = range.begin;
        for (Item* item = range.begin; item != range.end; ++item) {
            const bool goesFirst = binsOf(*item)[bestLane] < bestCut;
            std::swap(*item, *cut);
            cut += goesFirst ? 1 : 0;
        }
        if (cut == range.begin || cut == range.end) {
            return splitEvenly(range, 0);
        }
        const Range second = Range::of(cut, range.end);
        range = Range::of(range.begin, cut);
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
