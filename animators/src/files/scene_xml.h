#pragma once

#include "engine/grabbed.h"

namespace irranim::detail {

/// A copy of a scene file that the engine's loader will not misread, or null if the file will do as it is.
///
/// The engine reads <float value="fast"/> as 0 and ignores elements that it does not know, so in our animators
/// and worlds every attribute becomes a string. Loading under a parent, it would give that parent the scene's
/// attributes, and so a scale of 0: `underParent` leaves those out.
Grabbed<irr::io::IReadFile> prepareSceneXml(irr::io::IFileSystem& files, irr::io::IReadFile& file, bool underParent);

} // namespace irranim::detail
