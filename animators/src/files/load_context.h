#pragma once

#include "engine/grabbed.h"
#include "engine/nodes.h"

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace irranim::detail {

class Reference;

/// How a scene file names a reference's target: "@" and its anchor's key.
std::string referenceText(const Reference& reference);

/// One reading of a scene file. References wait for its end, and look among its own nodes first, so a file
/// that is loaded twice gives two independent copies.
class LoadContext {
public:
    using Task = std::function<void(LoadContext&)>;

    /// Runs the task at the end of the scene's current load; at once, against the whole scene, if there is none.
    static void whenLoaded(ISceneManager* scene, Task task);

    /// The scene's current load, or null.
    static LoadContext* of(const ISceneManager* scene);
    /// The node of the animator whose attributes a load is reading, or null.
    static ISceneNode* nodeOf(const ISceneNodeAnimator& animator);

    /// It is the scene's current load while it lives.
    explicit LoadContext(ISceneManager* scene);
    LoadContext(const LoadContext&) = delete;
    LoadContext& operator=(const LoadContext&) = delete;
    ~LoadContext() { innermost = outer_; }

    void noteNode(ISceneNode& node) { nodes_.push_back(grab(&node)); }
    /// Runs the tasks.
    void finish();

    /// The node that "@key", "#id" or a name stands for. Null, with a message that starts with `subject`, if
    /// there is not exactly one.
    ISceneNode* resolve(const std::string& text, const std::string& subject);

    /// The animator whose attributes come next, and its node.
    const ISceneNodeAnimator* animator = nullptr;
    ISceneNode* animatorNode = nullptr;

private:
    class Index {
    public:
        void add(ISceneNode& node, std::uint32_t key);
        /// Nothing if no node answers to it, and null if several do. A key or an id comes before a name.
        [[nodiscard]] std::optional<ISceneNode*> find(const std::string& text) const;

    private:
        using Nodes = std::unordered_map<std::string, ISceneNode*>;

        Nodes byNumber_, byName_;
    };

    static inline LoadContext* innermost = nullptr;

    LoadContext* outer_; ///< A user's serializer may load another file.
    ISceneManager* scene_;
    std::vector<Grabbed<ISceneNode>> nodes_;
    std::vector<Task> tasks_;
    std::optional<Index> loaded_, others_;
    bool fromFile_ = true;
};

} // namespace irranim::detail
