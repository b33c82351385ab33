#pragma once

#include "motion/progress.h"

#include <optional>

namespace irranim::detail {

/// The value of a State attribute, such as "Phase Moving; Position 1 0 2".
std::string textOf(const Progress& progress);
/// Ready to be read. Nothing if the text is not of that form.
std::optional<Progress> progressFrom(std::string_view text);

} // namespace irranim::detail
