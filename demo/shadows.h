#pragma once

#include "kit.h"

namespace demo {

/// Draws a soft patch on the ground below each robot, prop and ball. Call it after drawAll().
void drawContactShadows(const Kit& kit);

} // namespace demo
