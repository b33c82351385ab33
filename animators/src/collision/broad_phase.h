#pragma once

#include "geometry/dynamic_tree.h"

namespace irranim::detail {

/// Finds what may be near a place. Each item has a box with room to spare, so that most moves leave the tree alone.
template <class Item> class BroadPhase {
public:
    using Proxy = DynamicTree::Leaf;
    /// Boxes are cut off here, so that floats hold their areas.
    static constexpr double maxCoordinate = 1e18;

    Proxy add(Item& item, const Box& box) {
        const Proxy proxy = tree_.insert(inFloats(box));
        slots_.resize(std::max<std::size_t>(slots_.size(), proxy + std::size_t{1}));
        slots_[proxy] = {inFloats(box), &item};
        only_ = tree_.size() == 1 ? &item : nullptr;
        return proxy;
    }

    void remove(Proxy proxy) {
        tree_.remove(proxy);
        only_ = nullptr;
        if (tree_.size() == 1) {
            tree_.search(inFloats(Box::everywhere()), [&](Proxy left) { only_ = slots_[left].item; });
        }
    }

    /// `lead` is how far it is likely to go soon.
    void update(Proxy proxy, const Box& box, const Vec3& lead) {
        FloatBox& held = slots_[proxy].box;
        const FloatBox needed = inFloats(box);
        const auto leadLength = static_cast<float>(std::abs(lead.X) + std::abs(lead.Y) + std::abs(lead.Z));
        if (held.contains(needed) && held.girth() <= 3 * (needed.girth() + leadLength)) {
            return;
        }
        const Vec3 size = box.high - box.low;
        Box roomy = box.grown(0.25 * std::min({size.X, size.Y, size.Z}));
        roomy.add(Box{roomy.low + lead, roomy.high + lead});
        held = inFloats(roomy);
        tree_.move(proxy, held);
    }

    void reserveForMoves() { tree_.reserveForMoves(); }

    template <class Visit> void search(const Box& box, const Visit& visit) const {
        tree_.search(inFloats(box), [&](Proxy proxy) { visit(*slots_[proxy].item); });
    }

    /// Along a thick segment, nearest first. `limit` is a share of the segment, and visit may lower it.
    template <class Visit>
    void search(const Vec3& from, const Vec3& to, double radius, const float& limit, const Visit& visit) const {
        if (only_) { // A level in one piece starts with as good a test of its own.
            visit(*only_);
        } else if (tree_.size() > 0) {
            // Each box allows for its own rounding, so one far away does not widen the probe.
            tree_.search(Probe(from, to, radius, 0), limit, [&](Proxy proxy) { visit(*slots_[proxy].item); });
        }
    }

private:
    struct Slot {
        FloatBox box;
        Item* item = nullptr;
    };

    static FloatBox inFloats(const Box& box) {
        const auto cut = [](const Vec3& v) {
            return Vec3(std::clamp(v.X, -maxCoordinate, maxCoordinate), std::clamp(v.Y, -maxCoordinate, maxCoordinate),
                        std::clamp(v.Z, -maxCoordinate, maxCoordinate));
        };
        return FloatBox::covering({cut(box.low), cut(box.high)});
    }

    DynamicTree tree_;
    std::vector<Slot> slots_;
    Item* only_ = nullptr;
};

} // namespace irranim::detail
