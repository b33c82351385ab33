#include "geometry/overlap_grid.h"

#include <array>
#include <numeric>

namespace irranim::detail {
namespace {

/// Two rings of a packed crowd. More only take more memory.
constexpr std::size_t usualOverlaps = 18;
/// With rows of between half this and this width, a box is in no more than three on average, whatever their sizes.
constexpr double rowInRmsWidths = 2;
constexpr std::size_t mostRowsOnAverage = 4;

double rowWidthFor(const std::vector<Box>& boxes) {
    double squares = 0;
    double furthest = 0;
    for (const Box& box : boxes) {
        squares += square(box.high.Z - box.low.Z);
        furthest = std::max({furthest, -box.low.Z, box.high.Z});
    }
    // A power of two, so that the sum's rounding has no say. Rows' numbers must fit 32 bits.
    const double width =
        std::max({rowInRmsWidths * std::sqrt(squares / static_cast<double>(boxes.size())), 1e-8 * furthest, 1e-30});
    return std::ldexp(1.0, std::ilogb(width));
}

/// Bits that sort as the numbers do.
std::uint32_t keyOf(double x) {
    const float number = static_cast<float>(x) + 0.0F;
    std::uint32_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits ^ (0x80000000U | (0U - (bits >> 31U)));
}

/// At least this much, so that memory stays the same while the count varies a little.
std::size_t powerOfTwoFrom(std::size_t count) {
    std::size_t power = 16;
    while (power < count) {
        power *= 2;
    }
    return power;
}

} // namespace

void OverlapGrid::findOverlaps(const std::vector<Box>& boxes) {
    pairCount_ = 0;
    widest_ = 0;
    bounds_ = {};
    if (!boxes.empty()) {
        sortAlongX(boxes);
        fillRows(boxes);
        sweep(boxes);
    }
    groupByBox(boxes.size());
}

/// A radix sort, and then by Z where that has ties.
void OverlapGrid::sortAlongX(const std::vector<Box>& boxes) {
    std::array<std::array<std::uint32_t, 256>, 4> counts{};
    const auto digitOf = [](const Item& item, std::size_t digit) { return item.key >> (8 * digit) & 0xFFU; };
    items_.resize(boxes.size());
    spareItems_.resize(boxes.size());
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        items_[box] = {keyOf(boxes[box].low.X), box};
        for (std::size_t digit = 0; digit < counts.size(); ++digit) {
            ++counts[digit][digitOf(items_[box], digit)];
        }
    }
    for (std::size_t digit = 0; digit < counts.size(); ++digit) {
        std::exclusive_scan(counts[digit].begin(), counts[digit].end(), counts[digit].begin(), 0U);
        for (const Item& item : items_) {
            spareItems_[counts[digit][digitOf(item, digit)]++] = item;
        }
        items_.swap(spareItems_);
    }
    const auto tie = [](const Item& a, const Item& b) { return a.key == b.key; };
    for (auto first = items_.begin(); (first = std::adjacent_find(first, items_.end(), tie)) != items_.end();) {
        const auto last = std::find_if_not(first, items_.end(), [&](const Item& item) { return tie(item, *first); });
        std::sort(first, last, [&](const Item& a, const Item& b) { return boxes[a.box].low.Z < boxes[b.box].low.Z; });
        first = last;
    }
}

/// A counting sort, which keeps the order along X. Rows that are far apart may share a bucket.
void OverlapGrid::fillRows(const std::vector<Box>& boxes) {
    rowsPerUnit_ = 1 / rowWidthFor(boxes);
    const std::size_t room = powerOfTwoFrom(boxes.size());
    bucketMask_ = static_cast<std::uint32_t>(room - 1);
    starts_.assign(room + 1, 0);
    for (const Box& box : boxes) {
        widest_ = std::max(widest_, box.high.X - box.low.X);
        bounds_.low.Z = std::min(bounds_.low.Z, box.low.Z);
        bounds_.high.Z = std::max(bounds_.high.Z, box.high.Z);
        for (std::int32_t row = rowOf(box.low.Z); row <= rowOf(box.high.Z); ++row) {
            ++starts_[bucketOf(row)];
        }
    }
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
    entries_.reserve(mostRowsOnAverage * room);
    entries_.resize(starts_.back() + 1);
    for (const Item& item : items_) {
        const Box& box = boxes[item.box];
        for (std::int32_t first = rowOf(box.low.Z), row = first; row <= rowOf(box.high.Z); ++row) {
            const std::uint64_t bucket = std::uint64_t{bucketOf(row)} << 32U;
            entries_[starts_[bucketOf(row)]++] = {bucket | item.key, bucket | keyOf(box.high.X), row, row == first,
                                                  item.box};
        }
    }
    entries_.back().start = std::numeric_limits<std::uint64_t>::max();
}

void OverlapGrid::sweep(const std::vector<Box>& boxes) {
    for (auto entry = entries_.begin(); entry + 1 != entries_.end(); ++entry) {
        if (pairs_.size() < pairCount_ + entries_.size()) {
            pairs_.resize(std::max(2 * pairCount_, usualOverlaps * powerOfTwoFrom(boxes.size())) + entries_.size());
        }
        const Box& box = boxes[entry->box];
        for (auto next = entry + 1; next->start <= entry->end; ++next) {
            // Without branches, as they would go either way. Two that share several rows count in the first.
            const Box& other = boxes[next->box];
            const double gap = std::max({box.low.X - other.high.X, other.low.X - box.high.X, box.low.Y - other.high.Y,
                                         other.low.Y - box.high.Y, box.low.Z - other.high.Z, other.low.Z - box.high.Z});
            pairs_[pairCount_] = {entry->box, next->box};
            pairCount_ += static_cast<std::size_t>(gap <= 0) & static_cast<std::size_t>(next->row == entry->row) &
                          (static_cast<std::size_t>(entry->isFirstRow) | static_cast<std::size_t>(next->isFirstRow));
        }
    }
}

void OverlapGrid::forEachNear(const Box& box, FunctionRef<void(std::uint32_t)> visit) const {
    if (box.low.Z > bounds_.high.Z || box.high.Z < bounds_.low.Z) {
        return;
    }
    const std::int32_t first = rowOf(std::max(box.low.Z, bounds_.low.Z));
    const std::int32_t rows =
        std::min(rowOf(std::min(box.high.Z, bounds_.high.Z)) - first, static_cast<std::int32_t>(bucketMask_));
    for (std::int32_t row = first; row <= first + rows; ++row) {
        const std::uint64_t bucket = std::uint64_t{bucketOf(row)} << 32U;
        auto entry = std::lower_bound(entries_.begin(), entries_.end(), bucket | keyOf(box.low.X - widest_),
                                      [](const Entry& each, std::uint64_t start) { return each.start < start; });
        for (const std::uint64_t end = bucket | keyOf(box.high.X); entry->start <= end; ++entry) {
            visit(entry->box);
        }
    }
}

/// A counting sort of both ends of each pair.
void OverlapGrid::groupByBox(std::size_t count) {
    const auto pairsEnd = pairs_.begin() + static_cast<std::ptrdiff_t>(pairCount_);
    starts_.assign(count + 1, 0);
    std::for_each(pairs_.begin(), pairsEnd, [&](const auto& pair) {
        ++starts_[pair.first];
        ++starts_[pair.second];
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    others_.resize(2 * pairs_.size());
    std::for_each(pairs_.begin(), pairsEnd, [&](const auto& pair) {
        others_[--starts_[pair.first]] = pair.second;
        others_[--starts_[pair.second]] = pair.first;
    });
}

} // namespace irranim::detail
