#pragma once

#include "navigation/tile.h"
#include "world/scenery.h"

#include <memory>

namespace irranim::detail::nav {

/// The result depends on the arguments alone, and several may be baked at once on different threads.
std::unique_ptr<Tile> bakeTile(const Scenery::View& scenery, const BodyProfile& body, TileKey key);

} // namespace irranim::detail::nav
