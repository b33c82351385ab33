#include "world/scenery.h"

#include "runtime/animator_core.h"

#include <irranim/limits.h>

#include <algorithm>

namespace irranim::detail {
namespace {

/// What moves for this many ticks on end is no door on its way to another place, so it is taken out.
constexpr int maxTicksMoving = 40;
/// What has not moved for this long is at rest.
constexpr std::uint32_t restingMs = 100;
/// In a scene file: a part's key, its ticks moving, its time to rest, and the poses of its two copies, which are zeros
/// for none.
constexpr std::size_t numbersPerPose = 12;
constexpr std::size_t numbersPerPending = 4 + 2 * numbersPerPose;

/// Whether a walker, a body or a ball of some world takes the part about. That is never scenery, or it would stand in
/// its own way.
bool isCarriedAbout(const NodePart& part) {
    const auto isInAWorld = [](ISceneNodeAnimator* animator) {
        const AnimatorCore* core = AnimatorCore::of(animator);
        return core && core->kind().role == AnimatorCore::Role::Mover && core->world().isSet();
    };
    const ISceneNode* node = part.node.livingNode();
    while (node && !findAnimator(*node, isInAWorld)) {
        node = node->getParent();
    }
    return node != nullptr;
}

bool isScenery(const NodePart* part) {
    return part && part->solidLayers() != 0 && !part->carriedAbout;
}

} // namespace

bool Scenery::isCopyOf(const ColliderPart* copy, const NodePart* live) {
    if (!copy || !isScenery(live)) {
        return !copy && !isScenery(live);
    }
    return copy->surface.layers == live->surface.layers && copy->pose().toWorld == live->pose().toWorld;
}

void Scenery::note(NodePart& part) {
    const bool wasCarried = std::exchange(part.carriedAbout, isCarriedAbout(part));
    if (wasCarried && part.carriedAbout && part.isCapsule()) { // A crowd's, in each frame.
        return;
    }
    Entry& entry = entries_[part.key];
    if (entry.live != &part) { // A load may have given its key to another part.
        entry.live = &part;
        list(entry, part.key);
    } else if (!entry.listed && (part.carriedAbout != wasCarried || !isCopyOf(entry.current.get(), &part))) {
        list(entry, part.key);
    }
}

void Scenery::noteRemoved(NodePart& part) {
    if (const auto found = entries_.find(part.key); found != entries_.end() && found->second.live == &part) {
        found->second.live = nullptr;
        list(found->second, part.key);
    }
}

void Scenery::list(Entry& entry, const PartKey& key) {
    if (!std::exchange(entry.listed, true)) {
        unsettled_.emplace_back(key, &entry);
    }
    markUnsettled(entry, true);
}

/// Crowds go round each other's capsules, so nobody feels for those.
void Scenery::markUnsettled(Entry& entry, bool unsettled) {
    if (entry.live) {
        entry.live->unsettled = unsettled && !(entry.live->carriedAbout && entry.live->isCapsule());
    }
    if (entry.current) {
        entry.current->unsettled = unsettled;
    }
}

void Scenery::replace(View& view, std::unique_ptr<ColliderPart>& copy, const ColliderPart* original,
                      const Transform& pose) {
    if (copy) {
        view.colliders.remove(*copy);
    }
    copy = original ? std::make_unique<ColliderPart>() : nullptr;
    if (original) {
        copy->copyShapeOf(*original);
        view.colliders.place(*copy, pose);
        view.bounds.add(copy->isPlane() ? Box() : copy->bounds());
    }
}

void Scenery::countFrame(std::uint32_t milliseconds) {
    for (const auto& [key, entry] : unsettled_) {
        const bool moves = entry->live && entry->live->hasJustMoved();
        entry->msToRest = moves ? restingMs : entry->msToRest - std::min(entry->msToRest, milliseconds);
    }
}

void Scenery::countTick() {
    for (const auto& [key, entry] : unsettled_) {
        entry->ticksMoving = entry->msToRest > 0 ? std::min(entry->ticksMoving + 1, maxTicksMoving) : 0;
    }
}

void Scenery::change(Entry& entry, const ColliderPart* original, const Transform& pose) {
    const auto noteBounds = [&] {
        if (entry.coming) {
            changes_.emplace_back(entry.coming->bounds(), entry.coming->surface.layers);
        }
    };
    noteBounds();
    replace(coming_, entry.coming, original, pose);
    noteBounds();
    changing_.push_back(&entry);
}

void Scenery::gatherChanges() {
    for (const auto& [key, entry] : unsettled_) {
        const bool moves = entry->live && entry->msToRest > 0;
        const NodePart* wanted = moves || !isScenery(entry->live) ? nullptr : entry->live;
        if ((moves && entry->ticksMoving < maxTicksMoving) || isCopyOf(entry->coming.get(), wanted)) {
            continue;
        }
        change(*entry, wanted, wanted ? wanted->pose().toWorld : Transform());
    }
    if (changing_.empty()) {
        dropSettled();
    }
}

void Scenery::applyChanges() {
    for (Entry* entry : changing_) {
        replace(current_, entry->current, entry->coming.get(),
                entry->coming ? entry->coming->pose().toWorld : Transform());
        markUnsettled(*entry, true);
    }
    changing_.clear();
    changes_.clear();
    dropSettled();
}

void Scenery::dropSettled() {
    const auto settle = [&](const std::pair<PartKey, Entry*>& listed) {
        Entry& entry = *listed.second;
        const NodePart* live = entry.live;
        const bool isRestless =
            live && (live->carriedAbout ? !live->isCapsule() : entry.msToRest > 0 || live->hasJustMoved());
        if (isRestless || !isCopyOf(entry.current.get(), live)) {
            return false;
        }
        entry.listed = false;
        markUnsettled(entry, false);
        if (!live) {
            entries_.erase(listed.first);
        }
        return true;
    };
    unsettled_.erase(std::remove_if(unsettled_.begin(), unsettled_.end(), settle), unsettled_.end());
}

std::vector<double> Scenery::pending() const {
    std::vector<double> numbers;
    for (const auto& [key, entry] : unsettled_) {
        if (!isScenery(entry->live)) {
            continue;
        }
        numbers.insert(numbers.end(), {static_cast<double>(key.id), static_cast<double>(key.number),
                                       static_cast<double>(entry->ticksMoving), static_cast<double>(entry->msToRest)});
        for (const ColliderPart* copy : {entry->current.get(), entry->coming.get()}) {
            const Transform pose = copy ? copy->pose().toWorld : Transform{{}, {}, {}, {}};
            for (const Vec3& part : {pose.x, pose.y, pose.z, pose.origin}) {
                numbers.insert(numbers.end(), {part.X, part.Y, part.Z});
            }
        }
    }
    return numbers;
}

bool Scenery::isPending(const std::vector<double>& numbers) {
    bool isValid = numbers.size() % numbersPerPending == 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        isValid =
            isValid && std::abs(numbers[i]) <= limits::maxMagnitude && (i % numbersPerPending >= 4 || numbers[i] >= 0);
    }
    return isValid;
}

void Scenery::restore(const std::vector<double>& pending, bool asItWasComing) {
    for (std::size_t first = 0; first < pending.size(); first += numbersPerPending) {
        const double* numbers = &pending[first];
        const PartKey key{ColliderId{static_cast<std::uint32_t>(numbers[0])}, static_cast<std::uint32_t>(numbers[1])};
        const auto found = entries_.find(key);
        const double* current = numbers + 4;
        const double* coming = current + numbersPerPose;
        if (found == entries_.end() || !isScenery(found->second.live) ||
            (asItWasComing && std::equal(current, coming, coming))) {
            continue;
        }
        const auto vector = [at = asItWasComing ? coming : current](std::size_t i) {
            return Vec3(at[3 * i], at[3 * i + 1], at[3 * i + 2]);
        };
        const Transform pose{vector(0), vector(1), vector(2), vector(3)};
        Entry& entry = found->second;
        entry.ticksMoving = static_cast<int>(std::min<double>(numbers[2], maxTicksMoving));
        entry.msToRest = static_cast<std::uint32_t>(std::min<double>(numbers[3], restingMs));
        list(entry, key);
        change(entry, std::abs(dot(cross(pose.x, pose.y), pose.z)) > 1e-30 ? entry.live : nullptr, pose);
    }
}

bool Scenery::isUnsettled(const ColliderSet& live, const Box& box, PartFilter filter) const {
    filter.onlyUnsettled = true;
    return live.hasAny(box, filter) || current_.colliders.hasAny(box, filter);
}

bool Scenery::hasLeftOut(const ColliderSet& live, const Box& box, PartFilter filter) const {
    filter.onlyUnsettled = true;
    bool found = false;
    live.forEachPart(
        box.centre(), box.centre(), 0.5 * length(box.high - box.low), filter, [&](const ColliderPart& part) {
            const auto entry = entries_.find(part.key);
            found = found || (entry != entries_.end() && entry->second.live &&
                              (entry->second.live->carriedAbout || entry->second.ticksMoving == maxTicksMoving));
        });
    return found;
}

} // namespace irranim::detail
