#include "engine/host.h"
#include "runtime/animator_core.h"

#include <irranim/character_animator.h>

namespace irranim {

std::vector<Animator*> findAll(irr::scene::ISceneNode* node) {
    std::vector<Animator*> found;
    if (node) {
        for (irr::scene::ISceneNodeAnimator* animator : node->getAnimators()) {
            if (detail::AnimatorCore* core = detail::AnimatorCore::of(animator)) {
                found.push_back(&core->animator());
            }
        }
    }
    return found;
}

Animator* find(irr::scene::ISceneNode* node, irr::scene::ESCENE_NODE_ANIMATOR_TYPE type) {
    const auto matches = [&](irr::scene::ISceneNodeAnimator* animator) {
        return animator->getType() == type && detail::AnimatorCore::of(animator);
    };
    return node ? static_cast<Animator*>(detail::findAnimator(*node, matches)) : nullptr;
}

RouteFollower* findRouteFollower(irr::scene::ISceneNode* node) {
    RouteFollower* walker = find<WaypointAnimator>(node);
    return walker ? walker : find<CharacterAnimator>(node);
}

std::vector<irr::scene::ISceneNode*> findNodes(irr::scene::ISceneManager* scene,
                                               irr::scene::ESCENE_NODE_ANIMATOR_TYPE type) {
    std::vector<irr::scene::ISceneNode*> nodes;
    if (scene) {
        detail::forEachNode(*scene->getRootSceneNode(), [&](irr::scene::ISceneNode& node) {
            if (find(&node, type)) {
                nodes.push_back(&node);
            }
        });
    }
    return nodes;
}

void detach(irr::scene::ISceneNodeAnimator* animator) {
    if (detail::AnimatorCore* core = animator ? detail::AnimatorCore::of(animator) : nullptr) {
        core->detach();
    } else if (animator && animator->getType() != irr::scene::ESNAT_UNKNOWN) {
        detail::report("detach: that animator is not one of this library's; use removeAnimator()");
    }
}

} // namespace irranim
