#pragma once

#include "support/stage.h"

namespace irranim::test {

/// A scene with every animator and every kind of collider, all under one node and all in motion.
/// No node has an id, only the top one has a name of its own, and followers come before what they follow.
ISceneNode* addZoo(Stage& stage, unsigned seed);

/// Where each node under `top` is and faces, in the order of the tree.
std::vector<vector3df> posesUnder(ISceneNode* top);
::testing::AssertionResult samePoses(const std::vector<vector3df>& actual, const std::vector<vector3df>& expected,
                                     double tolerance);
std::vector<ISceneNode*> nodesUnder(ISceneNode* top);

} // namespace irranim::test
