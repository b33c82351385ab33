#pragma once

#include "kit.h"

namespace demo {

/// Units to the metre for a level that does not say, judged by its size.
float guessScale(const irr::core::aabbox3df& bounds);

/// Level ground with room to stand and walk, low down and near the middle.
std::optional<vector3df> findStandingPlace(irranim::CollisionWorld& world, float unitsPerMetre);

/// The level direction in which one can see furthest from here.
vector3df longestView(irranim::CollisionWorld& world, const vector3df& eye, float unitsPerMetre);

} // namespace demo
