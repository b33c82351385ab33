#include "runtime/animator_core.h"
#include "world/world.h"

namespace irranim {
namespace {

/// Sets the driver up for lines in world space. Empty without a camera.
DebugLineSink penFor(irr::scene::ISceneManager* scene) {
    const irr::scene::ICameraSceneNode* camera = scene ? scene->getActiveCamera() : nullptr;
    if (!camera) {
        return {};
    }
    irr::video::IVideoDriver* driver = scene->getVideoDriver();
    irr::video::SMaterial unlit;
    unlit.Lighting = false;
    unlit.Thickness = 2;
    driver->setMaterial(unlit);
    driver->setTransform(irr::video::ETS_WORLD, irr::core::IdentityMatrix);
    // A little towards the eye, so that lines on a surface are not lost in it.
    const float lift = camera->isOrthogonal() ? 0 : 0.004F;
    return [=, eye = camera->getAbsolutePosition()](const auto& from, const auto& to, irr::video::SColor colour) {
        driver->draw3DLine(from + (eye - from) * lift, to + (eye - to) * lift, colour);
    };
}

} // namespace

void forEachDebugLine(irr::scene::ISceneManager* scene, const DebugLineSink& sink, const DebugOptions& options) {
    if (!scene || !sink) {
        return;
    }
    detail::forEachNode(options.only ? *options.only : *scene->getRootSceneNode(), [&](irr::scene::ISceneNode& node) {
        if (options.colliders && node.getType() == CollisionWorld::typeId) {
            static_cast<const detail::World&>(node).drawDebug(sink);
        }
        if (options.navigation && node.getType() == CollisionWorld::typeId) {
            static_cast<const detail::World&>(node).drawNavigation(sink);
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
    forEachDebugLine(scene, penFor(scene), options);
}

void drawPath(irr::scene::ISceneManager* scene, const Prediction& prediction, irr::video::SColor colour) {
    const DebugLineSink pen = penFor(scene);
    for (std::size_t i = 1; pen && i < prediction.points.size(); ++i) {
        pen(prediction.points[i - 1], prediction.points[i], colour);
    }
}

} // namespace irranim
