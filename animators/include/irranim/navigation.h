#pragma once

// The second library, irranim::navigation, which needs Recast.

#include <irranim/irranim.h>

namespace irranim {

/// install(), and every walker and character that has a CollisionWorld goes round what is in its way, and round the
/// others. Call it once for each scene manager (null: the device's own).
void installNavigation(irr::IrrlichtDevice* device, irr::scene::ISceneManager* scene = nullptr);

/// The shortest path for a body with these settings, among the colliders as they stand now. It has no points, with a
/// message, for bad input or a start that has no floor.
Path findPath(const CharacterSettings& body, const irr::core::vector3df& from, const irr::core::vector3df& to);
Path findPath(const WaypointSettings& body, const irr::core::vector3df& from, const irr::core::vector3df& to);

/// Bakes the whole of a body's mesh now, rather than each tile when it is first needed. `progress` is called with the
/// share that is done, up to 1, and may draw a frame. False, with a message, for bad input.
bool prepareNavigation(const CharacterSettings& body, const std::function<void(float)>& progress = {});
bool prepareNavigation(const WaypointSettings& body, const std::function<void(float)>& progress = {});

} // namespace irranim
