#pragma once

#include "collision/broad_phase.h"
#include "collision/collider_part.h"

namespace irranim::detail {

class Watches;

/// The region of a world that a ball or a body has planned with. The world tells it of changes and movement there,
/// so what happens anywhere else costs it nothing.
class Watch {
public:
    Watch() = default;
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { join(nullptr); }

    /// Leaves the world that it is in for this one, or for none. That counts as a change.
    void join(Watches* watches);
    void setRegion(const Box& region);
    [[nodiscard]] const Box& region() const { return region_; }
    [[nodiscard]] bool isDisturbed() const { return changed || stirred; }

    bool changed = false; ///< Something that stood still there has come, gone, set off or been altered.
    bool stirred = false; ///< Something moves there.
    PartFilter filter;    ///< For what stirs it.

private:
    friend class Watches;
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    Watches* watches_ = nullptr;
    std::uint32_t proxy_ = none;
    std::uint32_t staleIndex_ = none;
    Box region_;
};

/// The watches of one world. Their tree is brought up to date only when there is news, so a world where nothing
/// happens never pays for it.
class Watches {
public:
    Watches() = default;
    Watches(const Watches&) = delete;
    Watches& operator=(const Watches&) = delete;
    ~Watches();

    void noteChange(const Box& box);
    void noteMovement(const ColliderPart& part, const Box& swept);

private:
    friend class Watch;

    void markStale(Watch& watch);
    void remove(Watch& watch);
    void refresh();
    template <class Visit> void forEachIn(const Box& box, const Visit& visit);

    BroadPhase<Watch> regions_;
    std::vector<Watch*> stale_; ///< Their regions are not in the tree as they are now.
    std::size_t count_ = 0;
};

} // namespace irranim::detail
