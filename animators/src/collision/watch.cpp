#include "collision/watch.h"

namespace irranim::detail {

void Watch::join(Watches* watches) {
    if (watches == watches_) {
        return;
    }
    if (watches_) {
        watches_->remove(*this);
    }
    watches_ = watches;
    region_ = {{}, {}};
    changed = true;
    if (watches) {
        if (++watches->count_ > watches->stale_.capacity()) { // So that setRegion() never allocates.
            watches->stale_.reserve(2 * watches->count_);
        }
        watches->markStale(*this);
    }
}

void Watch::setRegion(const Box& region) {
    region_ = region;
    if (watches_) {
        watches_->markStale(*this);
    }
}

Watches::~Watches() {
    const auto release = [](Watch& watch) {
        watch.watches_ = nullptr;
        watch.proxy_ = watch.staleIndex_ = Watch::none;
        watch.changed = true;
    };
    regions_.search(Box::everywhere(), release);
    std::for_each(stale_.begin(), stale_.end(), [&](Watch* watch) { release(*watch); });
}

void Watches::markStale(Watch& watch) {
    if (watch.staleIndex_ == Watch::none) {
        watch.staleIndex_ = static_cast<std::uint32_t>(stale_.size());
        stale_.push_back(&watch);
    }
}

void Watches::remove(Watch& watch) {
    if (watch.proxy_ != Watch::none) {
        regions_.remove(watch.proxy_);
    }
    if (watch.staleIndex_ != Watch::none) {
        stale_.back()->staleIndex_ = watch.staleIndex_;
        stale_[watch.staleIndex_] = stale_.back();
        stale_.pop_back();
    }
    watch.proxy_ = watch.staleIndex_ = Watch::none;
    --count_;
}

void Watches::refresh() {
    for (Watch* watch : stale_) {
        watch->staleIndex_ = Watch::none;
        if (watch->proxy_ == Watch::none) {
            watch->proxy_ = regions_.add(*watch, watch->region_);
            regions_.reserveForMoves();
        } else {
            regions_.update(watch->proxy_, watch->region_, {});
        }
    }
    stale_.clear();
}

template <class Visit> void Watches::forEachIn(const Box& box, const Visit& visit) {
    if (count_ == 0) {
        return;
    }
    refresh();
    regions_.search(box, [&](Watch& watch) {
        if (watch.region_.overlaps(box)) {
            visit(watch);
        }
    });
}

void Watches::noteChange(const Box& box) {
    forEachIn(box, [](Watch& watch) { watch.changed = true; });
}

void Watches::noteMovement(const ColliderPart& part, const Box& swept) {
    forEachIn(swept, [&](Watch& watch) { watch.stirred = watch.stirred || part.passes(watch.filter); });
}

} // namespace irranim::detail
