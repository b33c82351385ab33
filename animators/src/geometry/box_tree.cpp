#include "geometry/box_tree.h"

#include "geometry/box_split.h"

namespace irranim::detail {

class BoxTree::Builder {
public:
    Builder(std::vector<WideNode>& nodes, const FloatBox& whole, std::size_t leafSize, MakeLeaf makeLeaf)
        : nodes_(nodes), roomy_(whole.girth() / 30), leafSize_(leafSize), makeLeaf_(makeLeaf) {}

    std::uint32_t addNode(const ItemRange& whole, std::size_t depth) {
        // Past this depth only even splits are made, which bounds the depth for any input.
        const bool even = depth >= WideNode::maxDepth - 16;
        std::array<ItemRange, width> parts{whole};
        std::array<float, width> urgencies{urgencyOf(whole, depth, even)};
        std::size_t count = 1;
        for (; count < parts.size(); ++count) {
            const auto next = static_cast<std::size_t>(std::max_element(urgencies.begin(), urgencies.begin() + count) -
                                                       urgencies.begin());
            if (urgencies[next] < 0) {
                break;
            }
            parts[count] = split(parts[next], even);
            urgencies[next] = urgencyOf(parts[next], depth, even);
            urgencies[count] = urgencyOf(parts[count], depth, even);
        }

        const auto index = static_cast<std::uint32_t>(nodes_.size());
        nodes_.emplace_back();
        WideNode node{};
        for (std::size_t lane = 0; lane < count; ++lane) {
            const ItemRange& part = parts[lane];
            node.children[lane] = part.size() <= leafSize_ ? makeLeaf_(part.begin, part.size()) | WideNode::leafBit
                                                           : addNode(part, depth + 1);
        }
        const Float4 far(std::numeric_limits<float>::infinity());
        for (std::size_t lane = count; lane < width; ++lane) {
            parts[lane].box = {far, 0.0F - far};
        }
        for (std::size_t half = 0; half < node.boxes.size(); ++half) {
            const ItemRange* four = &parts[4 * half];
            const auto low = transposed(four[0].box.low, four[1].box.low, four[2].box.low, four[3].box.low);
            const auto high = transposed(four[0].box.high, four[1].box.high, four[2].box.high, four[3].box.high);
            node.boxes[half] = {low[0], low[1], low[2], high[0], high[1], high[2]};
        }
        nodes_[index] = node;
        return index;
    }

private:
    static constexpr std::size_t width = WideNode::width;

    /// How much a part wants one more of its node's lanes; negative for not at all.
    [[nodiscard]] float urgencyOf(const ItemRange& part, std::size_t depth, bool even) const {
        const Float4 size = part.box.size();
        // A leaf with a room's walls in it would be tried by every search inside the room.
        const bool holdsRoom = depth < 2 && part.size() > 3 && std::min({size[0], size[1], size[2]}) > roomy_;
        if (part.size() <= leafSize_ && !holdsRoom) {
            return -1;
        }
        return even ? static_cast<float>(part.size()) : part.box.area();
    }

    std::vector<WideNode>& nodes_;
    float roomy_; ///< A box that is this thick every way is a large part of the whole.
    std::size_t leafSize_;
    MakeLeaf makeLeaf_;
};

void BoxTree::build(std::vector<Item>& items, std::size_t leafSize, MakeLeaf makeLeaf) {
    if (!items.empty()) {
        nodes_.reserve(items.size() / leafSize + 1);
        const auto all = ItemRange::of(items.data(), items.data() + items.size());
        Builder(nodes_, all.box, leafSize, makeLeaf).addNode(all, 0);
        nodes_.shrink_to_fit();
    }
}

} // namespace irranim::detail
