#pragma once

#include <irranim/bounce_animator.h>

#include <functional>

namespace irranim {

struct DebugOptions {
    bool animators = true; ///< Routes, aim lines and limits, capsules and ground normals, arcs, camera arms.
    bool colliders = true;
    irr::scene::ISceneNode* only = nullptr; ///< If set, just this node and its descendants.
    bool navigation = true;                 ///< The meshes as far as they are baked, drops and links.
};

/// Draws what the animators and worlds of a scene are doing. Call it after drawAll().
void drawDebug(irr::scene::ISceneManager* scene, const DebugOptions& options = {});

/// Draws a ball's predicted path, as for aiming a throw. Call it after drawAll().
void drawPath(irr::scene::ISceneManager* scene, const Prediction& prediction, irr::video::SColor colour = 0xFFFFFFFF);

using DebugLineSink =
    std::function<void(const irr::core::vector3df& from, const irr::core::vector3df& to, irr::video::SColor colour)>;

/// The same lines, in world space, for a renderer of your own.
void forEachDebugLine(irr::scene::ISceneManager* scene, const DebugLineSink& sink, const DebugOptions& options = {});

} // namespace irranim
