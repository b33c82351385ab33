#include "scene/animator_core.h"
#include "scene/world.h"

namespace irranim {

void forEachDebugLine(irr::scene::ISceneManager* scene, const DebugLineSink& sink, const DebugOptions& options) {
    if (!scene || !sink) {
        return;
    }
    detail::forEachNode(options.only ? *options.only : *scene->getRootSceneNode(), [&](irr::scene::ISceneNode& node) {
        if (options.colliders && node.getType() == CollisionWorld::typeId) {
            static_cast<const detail::World&>(node).drawDebug(sink);
        }
        for (irr::scene::ISceneNodeAnimator* animator : node.getAnimators()) {
            if (detail::AnimatorCore* core = detail::AnimatorCore::of(animator);
                core && options.animators && node.isTrulyVisible()) {
                core->drawDebug(node, sink);
            }
        }
    });
}

void drawDebug(irr::scene::ISceneManager* scene, const DebugOptions& options) {
    const irr::scene::ICameraSceneNode* camera = scene ? scene->getActiveCamera() : nullptr;
    if (!camera) {
        return;
    }
    irr::video::IVideoDriver& driver = *scene->getVideoDriver();
    irr::video::SMaterial unlit;
    unlit.Lighting = false;
    driver.setMaterial(unlit);
    driver.setTransform(irr::video::ETS_WORLD, irr::core::IdentityMatrix);
    // A little towards the eye, so that lines on a surface are not lost in it.
    const irr::core::vector3df eye = camera->getAbsolutePosition();
    const auto lifted = [&](const irr::core::vector3df& point) {
        return camera->isOrthogonal() ? point : point + (eye - point) * 0.004F;
    };
    forEachDebugLine(
        scene,
        [&](const auto& from, const auto& to, irr::video::SColor colour) {
            driver.draw3DLine(lifted(from), lifted(to), colour);
        },
        options);
}

} // namespace irranim
