#pragma once

#include "geometry/function_ref.h"
#include "geometry/wide_node.h"

#include <vector>

namespace irranim::detail {

/// A bounding-volume tree that is built once.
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

    /// Reorders the items.
    void build(std::vector<Item>& items, std::size_t leafSize, MakeLeaf makeLeaf);

    /// As WideNode::search.
    template <class Visit> void search(const Probe& probe, const float& limit, const Visit& visit) const {
        if (!nodes_.empty()) {
            WideNode::search(nodes_.data(), 0, probe, limit, visit);
        }
    }

private:
    class Builder;

    std::vector<WideNode> nodes_;
};

} // namespace irranim::detail
