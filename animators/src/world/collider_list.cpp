#include "world/collider_list.h"

namespace irranim::detail {

NodePart& ColliderList::add(std::unique_ptr<NodePart> part) {
    Parts& parts = colliders_[part->key.id];
    if (byNode_) {
        index(*part);
    }
    return *parts.emplace_back(std::move(part));
}

void ColliderList::index(NodePart& part) const {
    part.indexedAs = part.node.livingNode();
    if (part.indexedAs) {
        byNode_->emplace(part.indexedAs, &part);
    }
}

void ColliderList::remove(NodePart& part) {
    part.removed = true;
    if (withRemoved_.empty() || withRemoved_.back() != part.key.id) {
        withRemoved_.push_back(part.key.id);
    }
    if (part.indexedAs) {
        const auto [first, last] = byNode_->equal_range(part.indexedAs);
        byNode_->erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == &part; }));
    }
}

void ColliderList::purge() {
    for (const ColliderId id : withRemoved_) {
        if (const auto found = colliders_.find(id); found != colliders_.end()) {
            Parts& parts = found->second;
            parts.erase(std::remove_if(parts.begin(), parts.end(), [](const auto& part) { return part->removed; }),
                        parts.end());
            if (parts.empty()) {
                colliders_.erase(found);
            }
        }
    }
    withRemoved_.clear();
}

void ColliderList::forEach(FunctionRef<void(NodePart&)> visit) const {
    for (const auto& [id, parts] : colliders_) {
        for (const auto& part : parts) {
            if (part->exists()) {
                visit(*part);
            }
        }
    }
}

bool ColliderList::forEachOf(ColliderId id, FunctionRef<void(NodePart&)> visit) const {
    if (!firstOf(id)) {
        return false;
    }
    for (const auto& part : colliders_.at(id)) {
        if (part->exists()) {
            visit(*part);
        }
    }
    return true;
}

const NodePart* ColliderList::firstOf(ColliderId id) const {
    const auto found = colliders_.find(id);
    if (found == colliders_.end()) {
        return nullptr;
    }
    const auto first =
        std::find_if(found->second.begin(), found->second.end(), [](const auto& part) { return part->exists(); });
    return first == found->second.end() ? nullptr : first->get();
}

std::optional<ColliderId> ColliderList::idOf(const ISceneNode* node) const {
    if (!byNode_) {
        byNode_.emplace();
        forEach([&](NodePart& part) { index(part); });
    }
    std::optional<ColliderId> lowest;
    for (auto [entry, last] = byNode_->equal_range(node); entry != last; ++entry) {
        if (const NodePart& part = *entry->second; part.node.livingNode() == node) { // Not a dead one's address again.
            lowest = std::min(lowest.value_or(part.key.id), part.key.id);
        }
    }
    return lowest;
}

} // namespace irranim::detail
