#pragma once

#include "engine/nodes.h"

namespace irranim::detail {

/// Points a camera's view, which ignores its rotation. Returns the target that it set.
Vec3f aimCamera(ICameraSceneNode& camera, const Vec3& position, const Vec3& direction);
/// The same, but short of the poles, where the engine's view snaps sideways.
Vec3f aimCamera(ICameraSceneNode& camera, const Vec3& position, const Angles& view);
/// Shortens the near plane until its corners are within `clearance` of the eye. A projection of the user's own is kept.
void fitNearPlane(ICameraSceneNode& camera, double clearance);

/// The ends of the ray through a pixel of the window, from the camera as it stands now: the engine's ray uses the last
/// frame drawn, and ignores the viewport's offset.
std::optional<std::pair<Vec3, Vec3>> rayThrough(const ICameraSceneNode& camera, const irr::core::position2di& pixel);

} // namespace irranim::detail
