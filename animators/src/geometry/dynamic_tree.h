#pragma once

#include "geometry/wide_node.h"

#include <vector>

namespace irranim::detail {

/// A bounding-volume tree that changes in place: an R-tree, whose leaves are all at one depth. Inserting and
/// removing cost about log N.
class DynamicTree {
public:
    /// Names a leaf until it is removed; then the number is used again.
    using Leaf = std::uint32_t;

    Leaf insert(const FloatBox& box);
    void remove(Leaf leaf);
    void move(Leaf leaf, const FloatBox& box);
    /// Takes the memory that any moves can need, as otherwise the first move does.
    void reserveForMoves();

    [[nodiscard]] std::size_t size() const { return leafParents_.size() - freeLeaves_.size(); }
    /// In nodes, from the root to a leaf.
    [[nodiscard]] std::size_t depth() const { return nodes_.empty() ? 0 : links_[root_].height + 1U; }

    /// As WideNode::search.
    template <class... Query> void search(const Query&... query) const {
        if (size() > 0) {
            WideNode::search(nodes_.data(), root_, query...);
        }
    }

private:
    static constexpr std::size_t width = WideNode::width;
    static constexpr std::size_t leastChildren = 2;

    /// A leaf or a node, as its parent holds it.
    struct Entry {
        FloatBox box;
        std::uint32_t child;
    };
    struct Links {
        std::uint32_t parent = 0;
        std::uint8_t count = 0;
        std::uint8_t height = 0; ///< 0 for a node whose children are leaves.
    };

    std::uint32_t newNode(std::uint8_t height);
    [[nodiscard]] Entry entryOf(std::uint32_t node, std::size_t lane) const;
    [[nodiscard]] FloatBox boxOf(std::uint32_t node) const;
    [[nodiscard]] std::size_t laneOf(std::uint32_t node, std::uint32_t child) const;
    [[nodiscard]] std::size_t cheapestLane(std::uint32_t node, const FloatBox& box) const;
    void setBox(std::uint32_t node, std::size_t lane, const FloatBox& box);
    void append(std::uint32_t node, const Entry& entry);
    void clear(std::uint32_t node);
    void place(const Entry& entry, std::uint8_t height);
    void addTo(std::uint32_t node, const Entry& entry);
    void removeFrom(std::uint32_t node, std::uint32_t child);
    void refitAbove(std::uint32_t node);

    std::vector<WideNode> nodes_;
    std::vector<Links> links_;
    std::vector<std::uint32_t> leafParents_, freeLeaves_, freeNodes_;
    std::uint32_t root_ = 0;
};

} // namespace irranim::detail
