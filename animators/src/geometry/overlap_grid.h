#pragma once

#include "geometry/vector.h"

#include <cstdint>
#include <vector>

namespace irranim::detail {

/// Finds which of many boxes overlap each other, when all of them move at once: a hashed grid on the map, which is
/// filled afresh each time. Its memory is kept.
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
    /// In no set order, which the caller may change.
    Others overlapping(std::size_t box) { return {others_.data() + starts_[box], others_.data() + starts_[box + 1]}; }

private:
    struct Cell {
        std::int32_t x, z;
    };
    /// A box in one of the cells that it covers.
    struct Entry {
        Cell cell;
        std::uint32_t box;
        std::uint32_t next; ///< In the same bucket.
    };

    void groupByBox(std::size_t count);

    std::vector<Cell> firstCells_; ///< Each box's lowest.
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> buckets_; ///< The latest entry of each.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;
    std::vector<std::uint32_t> starts_, others_;
};

} // namespace irranim::detail
