#pragma once

#include "geometry/function_ref.h"
#include "geometry/vector.h"

#include <cstdint>
#include <vector>

namespace irranim::detail {

/// Finds which of many boxes overlap each other, when all of them move at once: sweep and prune along X, in rows
/// across Z. It starts afresh each time, and keeps its memory.
class OverlapGrid {
public:
    /// Indices of the boxes that overlap one.
    struct Others {
        std::uint32_t* first;
        std::uint32_t* last;

        [[nodiscard]] std::uint32_t* begin() const { return first; }
        [[nodiscard]] std::uint32_t* end() const { return last; }
    };

    /// The boxes are finite.
    void findOverlaps(const std::vector<Box>& boxes);
    /// Their order follows from where the boxes are, not from their indices, unless two start at one place on the map.
    /// The caller may change it.
    Others overlapping(std::size_t box) { return {others_.data() + starts_[box], others_.data() + starts_[box + 1]}; }
    /// Visits, perhaps more than once, each box that overlaps this one on the map, and a few that do not.
    void forEachNear(const Box& box, FunctionRef<void(std::uint32_t)> visit) const;

private:
    struct Item {
        std::uint32_t key; ///< Sorts as its least X does.
        std::uint32_t box;
    };
    /// A box in one of the rows that it covers.
    struct Entry {
        std::uint64_t start, end; ///< Along the sweep: its row's bucket, and then its X.
        std::int32_t row;
        bool isFirstRow;
        std::uint32_t box;
    };

    /// From far below 0, where cutting off the fraction rounds down.
    [[nodiscard]] std::int32_t rowOf(double z) const { return static_cast<std::int32_t>(z * rowsPerUnit_ + 0x1p30); }
    [[nodiscard]] std::uint32_t bucketOf(std::int32_t row) const {
        return static_cast<std::uint32_t>(row) & bucketMask_;
    }
    void sortAlongX(const std::vector<Box>& boxes);
    void fillRows(const std::vector<Box>& boxes);
    void sweep(const std::vector<Box>& boxes);
    void groupByBox(std::size_t count);

    double rowsPerUnit_ = 1;
    std::uint32_t bucketMask_ = 0;
    double widest_ = 0; ///< Along X.
    Box bounds_;
    std::vector<Item> items_, spareItems_;
    std::vector<Entry> entries_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;
    std::size_t pairCount_ = 0;
    std::vector<std::uint32_t> starts_, others_;
};

} // namespace irranim::detail
