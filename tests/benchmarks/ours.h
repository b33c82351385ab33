#pragma once

#include "workloads.h"

#include <irranim/irranim.h>

namespace irranim::bench {

inline CollisionWorld* addWorld(const Engine& engine, const Level& level) {
    CollisionWorld* world = addCollisionWorld(engine.scene);
    world->addTriangles(level.triangles);
    return world;
}

} // namespace irranim::bench
