#pragma once

#include "engine/nodes.h"

#include <irranim/collision_query.h>

#include <memory>
#include <optional>

namespace irranim::detail {

/// One who waits for the engine's pass to get through a node's animators.
class PassListener {
public:
    virtual void onPassed(ISceneNode& node) = 0;
    /// The node has been destroyed instead.
    virtual void onGone() = 0;

protected:
    ~PassListener() = default;
};

/// What all references to one node or query share. It outlives its subject, which clears it on the way out.
struct Link {
    struct Cloning;

    Link();
    ~Link();
    void grab() { ++users; }
    static void release(Link* link);

    ISceneNode* node = nullptr;
    int users = 1;
    /// The time of the latest pass that has got through the node's animators.
    std::optional<std::uint32_t> passedAt;
    bool needed = false;  ///< It keeps its anchor through the next pass, even if nothing refers to it.
    bool skipped = false; ///< A pass that waited for it never came to it.
    PassListener* listener = nullptr;
    std::unique_ptr<Cloning> cloning;
    std::uint32_t plannedIn = 0; ///< The latest frame whose plan has all that moves the node, and found it in a scene.
    std::uint32_t trackedIn = 0; ///< The latest of the triggers' frames in which its mover left a track.
    std::uint32_t key = 0;       ///< Names the node in scene files.
    CollisionQuery* query = nullptr;
};

struct ReleaseLink {
    void operator()(Link* link) const { Link::release(link); }
};
using LinkHandle = std::unique_ptr<Link, ReleaseLink>;

inline LinkHandle handleTo(Link* link) {
    if (link) {
        link->grab();
    }
    return LinkHandle(link);
}

} // namespace irranim::detail
