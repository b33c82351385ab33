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

void LoadContext::addToIndex(Index& index, ISceneNode& node, std::uint32_t key) {
    const auto add = [&](const std::string& name) {
        ISceneNode*& entry = index.try_emplace(name, &node).first->second;
        entry = entry == &node ? entry : nullptr;
    };
    if (key != 0) {
        add('@' + numberText(key));
    }
    if (node.getID() != -1) {
        add('#' + numberText(node.getID()));
    }
    if (const std::string_view name = trimmed(node.getName()); !name.empty() && name[0] != '@' && name[0] != '#') {
        add(std::string(name));
    }
}

ISceneNode* LoadContext::resolve(const std::string& text, const std::string& subject) {
    if (!loaded_) {
        loaded_.emplace();
        for (const auto& node : nodes_) {
            const Anchor* anchor = Anchor::find(*node);
            addToIndex(*loaded_, *node, anchor ? anchor->loadedKey() : 0);
        }
    }
    const Index* index = &*loaded_;
    if (index->count(text) == 0 && scene_) {
        if (!others_) {
            others_.emplace();
            forEachNode(*scene_->getRootSceneNode(), [&](ISceneNode& node) {
                // A file's keys mean nothing outside it.
                const Anchor* anchor = fromFile_ ? nullptr : Anchor::find(node);
                addToIndex(*others_, node, anchor ? anchor->key() : 0);
            });
        }
        index = &*others_;
    }
    const auto found = index->find(text);
    if (found != index->end() && found->second) {
        return found->second;
    }
    const char* cause =
        text.rfind('@', 0) == 0 ? "what it referred to was not saved with it" : "no node has that name or id";
    report(subject + " is " + quoted(text) +
           ", an unresolved reference: " + (found == index->end() ? cause : "several nodes have that name or id"));
    return nullptr;
}

} // namespace irranim::detail
