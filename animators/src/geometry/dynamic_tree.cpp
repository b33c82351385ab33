#include "geometry/dynamic_tree.h"

namespace irranim::detail {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

/// Orders entries so that those before the returned index make one good node, and the rest another: the
/// surface-area heuristic along each axis, and by girth, which sets a huge box apart.
template <class Entries> std::size_t orderForSplit(Entries& entries, std::size_t leastOnASide) {
    Entries best = entries;
    std::size_t bestCut = entries.size() / 2;
    double bestCost = infinity;
    for (std::size_t way = 0; way < 4; ++way) {
        const auto key = [&](const FloatBox& box) { return way < 3 ? box.middle()[way] : box.girth(); };
        std::sort(entries.begin(), entries.end(),
                  [&](const auto& a, const auto& b) { return key(a.box) < key(b.box); });
        std::array<double, std::tuple_size_v<Entries>> costsAfter{};
        FloatBox side;
        for (std::size_t i = entries.size(); i-- > 0;) {
            side.add(entries[i].box);
            costsAfter[i] = double{side.area()} * static_cast<double>(entries.size() - i);
        }
        side = {};
        for (std::size_t cut = 1; cut + leastOnASide <= entries.size(); ++cut) {
            side.add(entries[cut - 1].box);
            const double cost = double{side.area()} * static_cast<double>(cut) + costsAfter[cut];
            const bool tiesEvenly = cost == bestCost && cut == entries.size() / 2;
            if (cut >= leastOnASide && (cost < bestCost || tiesEvenly)) {
                best = entries;
                bestCut = cut;
                bestCost = cost;
            }
        }
    }
    entries = best;
    return bestCut;
}

} // namespace

DynamicTree::Leaf DynamicTree::insert(const FloatBox& box) {
    if (freeLeaves_.empty()) {
        freeLeaves_.push_back(static_cast<Leaf>(leafParents_.size()));
        leafParents_.push_back(0);
    }
    if (nodes_.empty()) {
        root_ = newNode(0);
    }
    const Leaf leaf = freeLeaves_.back();
    freeLeaves_.pop_back();
    place({box, leaf | WideNode::leafBit}, 0);
    return leaf;
}

void DynamicTree::remove(Leaf leaf) {
    removeFrom(leafParents_[leaf], leaf | WideNode::leafBit);
    freeLeaves_.push_back(leaf);
}

// With two children to a node there are fewer nodes than leaves.
void DynamicTree::reserveForMoves() {
    const std::size_t room = leafParents_.capacity() + 1;
    nodes_.reserve(room);
    links_.reserve(room);
    freeNodes_.reserve(room);
}

void DynamicTree::move(Leaf leaf, const FloatBox& box) {
    reserveForMoves();
    removeFrom(leafParents_[leaf], leaf | WideNode::leafBit);
    place({box, leaf | WideNode::leafBit}, 0);
}

std::uint32_t DynamicTree::newNode(std::uint8_t height) {
    if (freeNodes_.empty()) {
        freeNodes_.push_back(static_cast<std::uint32_t>(nodes_.size()));
        nodes_.emplace_back();
        links_.emplace_back();
    }
    const std::uint32_t node = freeNodes_.back();
    freeNodes_.pop_back();
    clear(node);
    links_[node].height = height;
    return node;
}

void DynamicTree::clear(std::uint32_t node) {
    nodes_[node].boxes.fill({endless, endless, endless, -endless, -endless, -endless});
    links_[node].count = 0;
}

DynamicTree::Entry DynamicTree::entryOf(std::uint32_t node, std::size_t lane) const {
    const WideNode::Boxes& b = nodes_[node].boxes[lane / 4];
    const std::size_t i = lane % 4;
    return {{{b[0][i], b[1][i], b[2][i], 0}, {b[3][i], b[4][i], b[5][i], 0}}, nodes_[node].children[lane]};
}

void DynamicTree::setBox(std::uint32_t node, std::size_t lane, const FloatBox& box) {
    WideNode::Boxes& boxes = nodes_[node].boxes[lane / 4];
    for (std::size_t axis = 0; axis < 3; ++axis) {
        boxes[axis][lane % 4] = box.low[axis];
        boxes[axis + 3][lane % 4] = box.high[axis];
    }
}

FloatBox DynamicTree::boxOf(std::uint32_t node) const {
    FloatBox box;
    for (std::size_t lane = 0; lane < links_[node].count; ++lane) {
        box.add(entryOf(node, lane).box);
    }
    return box;
}

std::size_t DynamicTree::laneOf(std::uint32_t node, std::uint32_t child) const {
    const auto& children = nodes_[node].children;
    return static_cast<std::size_t>(std::find(children.begin(), children.end(), child) - children.begin());
}

/// Growing a box costs searches for all that it holds, and the newcomer costs them for the whole box.
std::size_t DynamicTree::cheapestLane(std::uint32_t node, const FloatBox& box) const {
    constexpr float usualChildren = 6;
    std::array<Float4, width / 4> costs;
    for (std::size_t half = 0; half < costs.size(); ++half) {
        const WideNode::Boxes& b = nodes_[node].boxes[half];
        const auto joined = [&](std::size_t axis) {
            return most(b[axis + 3], box.high[axis]) - least(b[axis], box.low[axis]);
        };
        const Float4 after = halfArea(joined(0), joined(1), joined(2));
        costs[half] = after + (after - halfArea(b[3] - b[0], b[4] - b[1], b[5] - b[2])) * usualChildren;
    }
    std::size_t best = 0;
    for (std::size_t lane = 1; lane < links_[node].count; ++lane) {
        best = costs[lane / 4][lane % 4] < costs[best / 4][best % 4] ? lane : best;
    }
    return best;
}

void DynamicTree::append(std::uint32_t node, const Entry& entry) {
    const std::size_t lane = links_[node].count++;
    setBox(node, lane, entry.box);
    nodes_[node].children[lane] = entry.child;
    (entry.child & WideNode::leafBit ? leafParents_[entry.child & ~WideNode::leafBit] : links_[entry.child].parent) =
        node;
}

/// Puts an entry into the best node of this height.
void DynamicTree::place(const Entry& entry, std::uint8_t height) {
    std::uint32_t node = root_;
    while (links_[node].height > height) {
        const std::size_t lane = cheapestLane(node, entry.box);
        Entry chosen = entryOf(node, lane);
        chosen.box.add(entry.box);
        setBox(node, lane, chosen.box);
        node = chosen.child;
    }
    addTo(node, entry);
}

/// The boxes above the node hold the entry already.
void DynamicTree::addTo(std::uint32_t node, const Entry& entry) {
    if (links_[node].count < width) {
        append(node, entry);
        return;
    }
    std::array<Entry, width + 1> entries;
    for (std::size_t lane = 0; lane < width; ++lane) {
        entries[lane] = entryOf(node, lane);
    }
    entries[width] = entry;
    const std::size_t cut = orderForSplit(entries, leastChildren);
    const std::uint32_t sibling = newNode(links_[node].height);
    clear(node);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        append(i < cut ? node : sibling, entries[i]);
    }
    if (node == root_) {
        root_ = newNode(static_cast<std::uint8_t>(links_[node].height + 1));
        append(root_, {boxOf(node), node});
    }
    const std::uint32_t parent = links_[node].parent;
    setBox(parent, laneOf(parent, node), boxOf(node));
    addTo(parent, {boxOf(sibling), sibling});
}

void DynamicTree::removeFrom(std::uint32_t node, std::uint32_t child) {
    const std::size_t lane = laneOf(node, child);
    const std::size_t last = --links_[node].count;
    const Entry moved = entryOf(node, last);
    setBox(node, lane, moved.box);
    nodes_[node].children[lane] = moved.child;
    setBox(node, last, {endless, -endless});

    const std::uint8_t height = links_[node].height;
    if (last >= leastChildren || (node == root_ && height == 0)) {
        refitAbove(node);
        return;
    }
    const Entry orphan = entryOf(node, 0);
    freeNodes_.push_back(node);
    if (node == root_) {
        root_ = orphan.child;
    } else {
        removeFrom(links_[node].parent, node);
        place(orphan, height);
    }
}

void DynamicTree::refitAbove(std::uint32_t node) {
    for (; node != root_; node = links_[node].parent) {
        const std::uint32_t parent = links_[node].parent;
        const std::size_t lane = laneOf(parent, node);
        const FloatBox box = boxOf(node);
        if (sameBits(box, entryOf(parent, lane).box)) {
            return;
        }
        setBox(parent, lane, box);
    }
}

} // namespace irranim::detail
