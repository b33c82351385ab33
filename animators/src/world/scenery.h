#pragma once

#include "collision/collider_set.h"
#include "world/node_part.h"

#include <irranim/pathfinder.h>

#include <map>

namespace irranim::detail {

/// A world as navigation has it: copies of the colliders that are at rest, and the links. Changes gather, and then
/// take effect together a fixed time later. Meshes are baked ahead in that time, so when a tile is baked has no say in
/// where anything goes. A part that differs from its copy is `unsettled`, and walkers feel for it.
class Scenery {
public:
    /// One of the two versions.
    struct View {
        ColliderSet colliders;
        Box bounds; ///< Around all that it has ever had but planes.
    };

    /// After a part has been added, altered or given a pose, or once for each to begin with.
    void note(NodePart& part);
    void noteRemoved(NodePart& part);

    void countFrame(std::uint32_t milliseconds);
    /// On each tick.
    void countTick();
    /// On each tick while no change is under way: puts what has come to rest into coming(), and its places into
    /// changes().
    void gatherChanges();
    /// Makes current() the same as coming().
    void applyChanges();
    [[nodiscard]] const std::vector<std::pair<Box, std::uint32_t>>& changes() const { return changes_; }

    [[nodiscard]] const View& current() const { return current_; }
    [[nodiscard]] const View& coming() const { return coming_; }
    /// Whether something in the box is not as current() has it. `live` are the world's own colliders.
    [[nodiscard]] bool isUnsettled(const ColliderSet& live, const Box& box, PartFilter filter) const;

    /// Whether something in the box is carried about, or has moved for so long that it has been taken out.
    [[nodiscard]] bool hasLeftOut(const ColliderSet& live, const Box& box, PartFilter filter) const;

    [[nodiscard]] bool isAllSettled() const { return unsettled_.empty(); }

    /// The poses of the copies that differ from their parts, as numbers for a scene file.
    [[nodiscard]] std::vector<double> pending() const;
    static bool isPending(const std::vector<double>& numbers);
    /// Once all is settled after a load: gives coming() the poses that one of the two versions had, as changes.
    void restore(const std::vector<double>& pending, bool asItWasComing);

    std::map<LinkId, PathLink> links;

private:
    struct Entry {
        NodePart* live = nullptr; ///< Null once it is removed.
        std::unique_ptr<ColliderPart> current, coming;
        int ticksMoving = 0;
        std::uint32_t msToRest = 0; ///< It counts as moving for so long yet.
        bool listed = false;        ///< In unsettled_.
    };

    static bool isCopyOf(const ColliderPart* copy, const NodePart* live);
    static void replace(View& view, std::unique_ptr<ColliderPart>& copy, const ColliderPart* original,
                        const Transform& pose);
    void change(Entry& entry, const ColliderPart* original, const Transform& pose);
    void list(Entry& entry, const PartKey& key);
    static void markUnsettled(Entry& entry, bool unsettled);
    void dropSettled();

    std::map<PartKey, Entry> entries_;
    std::vector<std::pair<PartKey, Entry*>> unsettled_;
    std::vector<Entry*> changing_;
    std::vector<std::pair<Box, std::uint32_t>> changes_; ///< With their layers.
    View current_, coming_;
};

} // namespace irranim::detail
