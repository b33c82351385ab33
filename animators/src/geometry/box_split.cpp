#include "geometry/box_split.h"

namespace irranim::detail {
namespace {

using Item = BoxTree::Item;

/// Items are sorted into bins in four ways at once: along each axis, and by girth, as a few huge triangles
/// would otherwise swell the boxes all the way down.
constexpr std::size_t ways = 4;
constexpr std::size_t byGirth = 3;
/// In a longer range, a sample of this many finds as good a split.
constexpr std::size_t sampleSize = 512;

/// What lies in one bin, or in a run of them, for each way.
struct Bin {
    void add(const Bin& other) {
        for (std::size_t way = 0; way < ways; ++way) {
            boxes[way].add(other.boxes[way]);
        }
        counts = counts + other.counts;
    }
    /// Infinite for an empty one, so that a split with an empty side is never the best. Entering
    /// a box costs about as much as one and a half of its items.
    [[nodiscard]] Float4 costs() const {
        const auto [x, y, z] = transposed(boxes[0].size(), boxes[1].size(), boxes[2].size(), boxes[3].size());
        return halfArea(x, y, z) * (counts + 1.5F);
    }

    std::array<FloatBox, ways> boxes;
    Float4 counts{0};
};

/// The way, and the number of bins on the first side, that the surface-area heuristic finds best.
template <std::size_t binCount> std::pair<std::size_t, float> bestCut(const std::array<Bin, binCount>& bins) {
    std::array<Float4, binCount> costsAbove;
    Bin side;
    for (std::size_t i = binCount - 1; i > 0; --i) {
        side.add(bins[i]);
        costsAbove[i] = side.costs();
    }
    side = {};
    Float4 leastCosts(std::numeric_limits<float>::infinity());
    Float4 cuts(0);
    for (std::size_t i = 1; i < binCount; ++i) {
        side.add(bins[i - 1]);
        const Float4 costs = side.costs() + costsAbove[i];
        cuts = most(cuts, whereLess(costs, leastCosts, static_cast<float>(i)));
        leastCosts = least(costs, leastCosts);
    }
    std::size_t best = 0;
    for (std::size_t way = 1; way < ways; ++way) {
        best = leastCosts[way] < leastCosts[best] ? way : best;
    }
    return {best, cuts[best]};
}

/// std::partition would mispredict half its branches.
template <class Test> Item* partition(const ItemRange& range, const Test& goesFirst) {
    Item* cut = range.begin;
    for (Item* item = range.begin; item != range.end; ++item) {
        const bool first = goesFirst(item->box());
        std::swap(*item, *cut);
        cut += first ? 1 : 0;
    }
    return cut;
}

template <std::size_t binCount> Item* cutByArea(const ItemRange& range) {
    constexpr float allBins = binCount - 0.01F;
    const Float4 start = range.middles.low;
    const Float4 binsPerUnit = allBins / most(range.middles.size(), 1e-30F);
    const float greatestGirth = FloatBox{0.0F, range.largest}.girth();
    const float binsPerGirth = allBins / std::max(greatestGirth, 1e-30F);

    std::array<Bin, binCount> bins;
    const auto sort = [&](const FloatBox box, float weight) {
        const Float4 places = (box.middle() - start) * binsPerUnit;
        for (std::size_t way = 0; way < ways; ++way) {
            const float place = way == byGirth ? box.girth() * binsPerGirth : places[way];
            Bin& bin = bins[static_cast<std::uint32_t>(static_cast<int>(place))];
            bin.boxes[way].add(box);
            bin.counts[way] += weight;
        }
    };
    const std::size_t stride = range.size() / sampleSize + 1;
    for (std::size_t i = 0; i < range.size(); i += stride) {
        sort(range.begin[i].box(), static_cast<float>(stride));
    }
    if (const float huge = 0.25F * range.box.girth(); stride > 1 && greatestGirth > huge) { // None may be missed.
        std::for_each(range.begin, range.end, [&](const Item& item) {
            if (item.box().girth() > huge) {
                sort(item.box(), 0);
            }
        });
    }

    const auto [way, cut] = bestCut(bins);
    if (way == byGirth) {
        return partition(range, [&, cut = cut](const FloatBox& box) { return box.girth() * binsPerGirth < cut; });
    }
    return partition(range, [axis = way, cut = cut, low = start[way], rate = binsPerUnit[way]](const FloatBox& box) {
        return (box.low[axis] + box.high[axis] - low) * rate < cut;
    });
}

Item* cutByArea(const ItemRange& range) {
    if (range.size() <= 16) {
        return cutByArea<6>(range);
    }
    return range.size() <= 128 ? cutByArea<12>(range) : cutByArea<32>(range);
}

Item* cutEvenly(const ItemRange& range) {
    const Float4 spread = range.middles.size();
    std::size_t axis = spread[1] > spread[0] ? 1 : 0;
    axis = spread[2] > spread[axis] ? 2 : axis;
    Item* cut = range.begin + range.size() / 2;
    std::nth_element(range.begin, cut, range.end,
                     [&](const Item& a, const Item& b) { return a.box().middle()[axis] < b.box().middle()[axis]; });
    return cut;
}

} // namespace

ItemRange ItemRange::of(Item* begin, Item* end) {
    FloatBox box;
    FloatBox middles;
    Float4 largest(0);
    std::for_each(begin, end, [&](const Item& item) {
        box.add(item.box());
        middles.add({item.box().middle(), item.box().middle()});
        largest = most(largest, item.box().size());
    });
    return {begin, end, box, middles, largest};
}

ItemRange split(ItemRange& range, bool even) {
    Item* cut = even ? range.begin : cutByArea(range);
    if (cut == range.begin || cut == range.end) {
        cut = cutEvenly(range);
    }
    const ItemRange second = ItemRange::of(cut, range.end);
    range = ItemRange::of(range.begin, cut);
    return second;
}

} // namespace irranim::detail
