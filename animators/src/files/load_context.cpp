#include "files/load_context.h"

#include "engine/anchor.h"
#include "engine/host.h"
#include "engine/reference.h"
#include "settings/text.h"

#include <utility>

namespace irranim::detail {

std::string referenceText(const Reference& reference) {
    return '@' + numberText(reference.key());
}

LoadContext::LoadContext(ISceneManager* scene) : outer_(std::exchange(innermost, this)), scene_(scene) {}

LoadContext* LoadContext::of(const ISceneManager* scene) {
    LoadContext* load = innermost;
    while (load && !(load->fromFile_ && load->scene_ == scene)) {
        load = load->outer_;
    }
    return load;
}

ISceneNode* LoadContext::nodeOf(const ISceneNodeAnimator& animator) {
    return innermost && innermost->animator == &animator ? innermost->animatorNode : nullptr;
}

void LoadContext::whenLoaded(ISceneManager* scene, Task task) {
    if (LoadContext* load = of(scene)) {
        load->tasks_.push_back(std::move(task));
        return;
    }
    LoadContext load(scene);
    load.fromFile_ = false;
    task(load);
}

void LoadContext::finish() {
    for (const Task& task : std::exchange(tasks_, {})) {
        task(*this);
    }
    loaded_.reset();
    others_.reset();
}

void LoadContext::Index::add(ISceneNode& node, std::uint32_t key) {
    const auto enter = [&](Nodes& nodes, const std::string& text) {
        ISceneNode*& entry = nodes.try_emplace(text, &node).first->second;
        entry = entry == &node ? entry : nullptr;
    };
    if (key != 0) {
        enter(byNumber_, '@' + numberText(key));
    }
    if (node.getID() != -1) {
        enter(byNumber_, '#' + numberText(node.getID()));
    }
    if (const std::string_view name = trimmed(node.getName()); !name.empty()) {
        enter(byName_, std::string(name));
    }
}

std::optional<ISceneNode*> LoadContext::Index::find(const std::string& text) const {
    for (const Nodes* nodes : {&byNumber_, &byName_}) {
        if (const auto found = nodes->find(text); found != nodes->end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

ISceneNode* LoadContext::resolve(const std::string& text, const std::string& subject) {
    if (!loaded_) {
        loaded_.emplace();
        for (const auto& node : nodes_) {
            const Anchor* anchor = Anchor::find(*node);
            loaded_->add(*node, anchor ? anchor->loadedKey() : 0);
        }
    }
    std::optional<ISceneNode*> found = loaded_->find(text);
    if (!found && scene_) {
        if (!others_) {
            others_.emplace();
            forEachNode(*scene_->getRootSceneNode(), [&](ISceneNode& node) {
                // A file's keys mean nothing outside it.
                const Anchor* anchor = fromFile_ ? nullptr : Anchor::find(node);
                others_->add(node, anchor ? anchor->key() : 0);
            });
        }
        found = others_->find(text);
    }
    if (found && *found) {
        return *found;
    }
    const bool isKey = text.rfind('@', 0) == 0 && text.find_first_not_of("0123456789", 1) == std::string::npos;
    const char* cause = isKey ? "what it referred to was not saved with it" : "no node has that name or id";
    report(subject + " is " + inQuotes(text) +
           ", an unresolved reference: " + (found ? "several nodes have that name or id" : cause));
    return nullptr;
}

} // namespace irranim::detail
