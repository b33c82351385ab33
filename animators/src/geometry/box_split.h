#pragma once

#include "geometry/box_tree.h"

namespace irranim::detail {

/// A run of a tree's items, with what splitting it needs to know.
struct ItemRange {
    static ItemRange of(BoxTree::Item* begin, BoxTree::Item* end);
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - begin); }

    BoxTree::Item* begin = nullptr;
    BoxTree::Item* end = nullptr;
    FloatBox box;
    FloatBox middles;  ///< Around twice the items' centres.
    Float4 largest{0}; ///< The greatest size of an item along each axis.
};

/// Reorders two or more items into two sides, `even` in number or else as is best for searches. Leaves one side
/// in `range` and returns the other.
ItemRange split(ItemRange& range, bool even);

} // namespace irranim::detail
