#pragma once

#include "motion/progress.h"

#include <optional>

namespace irranim::detail {

/// The progress in a State of format version 1, which is a row of numbers without names, ready to be read. Nothing
/// if it does not fit the animator's type.
std::optional<Progress> progressFromVersion1(std::string_view typeName, std::string_view state);

} // namespace irranim::detail
