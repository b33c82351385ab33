#include "geometry/dynamic_tree.h"
#include "support/parts.h"

#include <map>

namespace irranim::detail::deviceless {
namespace {

/// Whether a segment meets a box, by clipping it to each pair of sides.
bool segmentMeetsBox(const Vec3& from, const Vec3& to, const Box& box) {
    double enters = 0;
    double leaves = 1;
    for (const auto axis : {&Vec3::X, &Vec3::Y, &Vec3::Z}) {
        const double first = (box.low.*axis - from.*axis) / (to.*axis - from.*axis);
        const double second = (box.high.*axis - from.*axis) / (to.*axis - from.*axis);
        enters = std::max(enters, std::min(first, second));
        leaves = std::min(leaves, std::max(first, second));
    }
    return enters <= leaves;
}

/// A tree beside a plain list of its boxes. Their corners are floats, so both hold the same.
class TreeAndList {
public:
    using Leaf = DynamicTree::Leaf;

    static Box boxAround(const Vec3f& centre, float half) {
        return {widen(centre - Vec3f(half)), widen(centre + Vec3f(half))};
    }

    void insert(const Box& box) { ASSERT_TRUE(boxes.emplace(tree.insert(inFloats(box)), box).second); }
    void move(Leaf leaf, const Box& box) {
        tree.move(leaf, inFloats(box));
        boxes.at(leaf) = box;
    }
    void remove(Leaf leaf) {
        tree.remove(leaf);
        boxes.erase(leaf);
    }
    Leaf anyLeaf(Dice& dice) const {
        return std::next(boxes.begin(), static_cast<std::ptrdiff_t>(dice.below(boxes.size())))->first;
    }

    void checkSearch(const Box& place) const {
        std::vector<Leaf> expected;
        for (const auto& [leaf, box] : boxes) {
            if (box.overlaps(place)) {
                expected.push_back(leaf);
            }
        }
        std::vector<Leaf> found;
        tree.search(inFloats(place), [&](Leaf leaf) { found.push_back(leaf); });
        std::sort(found.begin(), found.end());
        ASSERT_EQ(found, expected);
    }
    /// A probe is widened a little for rounding, so it may find near misses.
    void checkSearch(const Vec3& from, const Vec3& to, double radius) const {
        std::vector<Leaf> found;
        tree.search(Probe(from, to, radius, 0), 1.0F, [&](Leaf leaf) { found.push_back(leaf); });
        for (const Leaf leaf : found) {
            ASSERT_EQ(boxes.count(leaf), 1U);
            ASSERT_TRUE(segmentMeetsBox(from, to, boxes.at(leaf).grown(radius + 1e-3)));
        }
        for (const auto& [leaf, box] : boxes) {
            if (segmentMeetsBox(from, to, box.grown(radius))) {
                ASSERT_EQ(std::count(found.begin(), found.end(), leaf), 1);
            }
        }
    }
    /// Every node has at least two children.
    void checkDepth() const {
        ASSERT_EQ(tree.size(), boxes.size());
        ASSERT_LE(static_cast<double>(tree.depth()), std::log2(std::max<std::size_t>(boxes.size(), 2)));
    }

    DynamicTree tree;
    std::map<Leaf, Box> boxes;

private:
    static FloatBox inFloats(const Box& box) {
        const Vec3f low = narrow(box.low);
        const Vec3f high = narrow(box.high);
        return {{low.X, low.Y, low.Z, 0}, {high.X, high.Y, high.Z, 0}};
    }
};

class ChangingTree : public ::testing::Test, public TreeAndList {
protected:
    Box anyBox() {
        const float half = dice.between(0, 3);
        return boxAround(dice.inCube(20), half);
    }
    void checkAnywhere() {
        checkDepth();
        checkSearch(anyBox().grown(2));
        const Vec3 from = widen(dice.inCube(25));
        const Vec3 to = widen(dice.inCube(25));
        checkSearch(from, to, dice.below(2) == 0 ? 0 : 1.5);
    }

    Dice dice{11};
};

TEST_F(ChangingTree, FindsWhatAListFindsWhileItFillsAndEmpties) {
    for (const std::size_t goal : {300, 0, 40, 1, 150}) {
        while (boxes.size() != goal) {
            const std::size_t roll = dice.below(6);
            if (roll < 2 && !boxes.empty()) {
                const Leaf leaf = anyLeaf(dice);
                move(leaf, anyBox());
            } else if (boxes.empty() || (roll < 5) == (boxes.size() < goal)) {
                insert(anyBox());
            } else {
                remove(anyLeaf(dice));
            }
            ASSERT_NO_FATAL_FAILURE(checkAnywhere()) << boxes.size() << " on the way to " << goal;
        }
        checkSearch(boxAround({}, 100));
    }
}

TEST_F(ChangingTree, StaysShallowWhenBoxesComeAndGoInOrder) {
    constexpr int count = 2000;
    const auto inRow = [](int i) { return boxAround({static_cast<float>(i), 0, 0}, 0.25F); };
    std::deque<Leaf> queue;
    for (int i = 0; i < count; ++i) {
        insert(inRow(i));
        queue.push_back(boxes.rbegin()->first);
    }
    checkDepth();
    for (int i = count; i < 2 * count; ++i) { // The last in the row goes to its front.
        move(queue.front(), inRow(i));
        queue.push_back(queue.front());
        queue.pop_front();
    }
    checkDepth();
    for (int i = 0; i < 2 * count; i += 97) {
        checkSearch(inRow(i).grown(3));
    }
    for (std::size_t i = 0; i < queue.size(); ++i) {
        if (i % 200 != 0) {
            remove(queue[i]);
        }
    }
    checkDepth();
    checkSearch(boxAround({}, 2 * count));
}

TEST_F(ChangingTree, HoldsManyBoxesInOnePlace) {
    for (int i = 0; i < 500; ++i) {
        insert(boxAround({1, 2, 3}, 0));
    }
    checkDepth();
    checkSearch(boxAround({1, 2, 3}, 0));
    checkSearch(boxAround({1, 2, 4}, 0.5F));
}

TEST_F(ChangingTree, OneVeryFarBoxChangesNothingNearby) {
    const Box distant = boxAround({1e9F, -1e9F, 1e9F}, 1000);
    insert(distant);
    for (int i = 0; i < 300; ++i) {
        insert(anyBox());
        ASSERT_NO_FATAL_FAILURE(checkAnywhere());
    }
    checkSearch(distant);
}

TEST_F(ChangingTree, ARayThatHasHitLooksNoFurther) {
    constexpr int count = 2000;
    insert(boxAround({1e9F, 0, 0}, 1000));
    for (int i = 0; i < count; ++i) {
        insert(boxAround({static_cast<float>(i), 0, 0}, 0.25F));
    }
    for (int start = 0; start < count - 1; start += 37) {
        const Vec3 from(start + 0.5, 0, 0);
        float limit = 1;
        double nearest = infinity;
        std::size_t visits = 0;
        tree.search(Probe(from, from + Vec3(count, 0, 0), 0, 0), limit, [&](Leaf leaf) {
            ++visits;
            nearest = std::min(nearest, boxes.at(leaf).low.X - from.X);
            limit = searchLimitAfter(nearest / count);
        });
        EXPECT_EQ(nearest, 0.25) << start;
        EXPECT_LE(visits, WideNode::width) << start;
    }
}

} // namespace
} // namespace irranim::detail::deviceless
