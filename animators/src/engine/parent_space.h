#pragma once

#include "engine/nodes.h"

namespace irranim::detail {

/// The space that a node's position and rotation are in.
class ParentSpace {
public:
    /// The world's.
    ParentSpace();
    ParentSpace(const Transform& toWorld, const Transform& toLocal);
    static const ParentSpace world;
    /// Nothing for a parent of zero scale.
    static std::optional<ParentSpace> of(const ISceneNode& node);

    [[nodiscard]] bool isWorld() const { return isWorld_; }
    [[nodiscard]] const Transform& toWorld() const { return toWorld_; }
    [[nodiscard]] const Transform& toLocal() const { return toLocal_; }
    /// A point of the world in this space.
    [[nodiscard]] Vec3 local(const Vec3& point) const { return isWorld_ ? point : toLocal_.point(point); }
    /// How far rounding to floats, here or in the world, may have moved a place in this space.
    [[nodiscard]] double noiseAt(const Vec3& place) const { return floatNoise * maxAbs(place) + originNoise_; }
    /// The node rotation that points a model this way in the world.
    [[nodiscard]] Vec3f eulerFor(const ModelAxis& model, const Angles& heading) const {
        return yaw_ ? model.eulerFor(Angles{wrap180(heading.yaw - *yaw_), heading.pitch})
                    : model.eulerFor(localAxes(rotationOf(heading)));
    }
    /// The node rotation that gives these axes in the world.
    [[nodiscard]] Vec3f eulerFor(const Transform& rotation) const;

private:
    [[nodiscard]] Transform localAxes(const Transform& rotation) const;

    Transform toWorld_, toLocal_;
    double originNoise_ = 0;
    std::optional<double> yaw_ = 0; ///< Unless it is tilted, stretched or mirrored.
    bool isWorld_ = true;
};

/// The ParentSpace of most nodes, known to the compiler.
struct WorldSpace {
    operator const ParentSpace&() const { return ParentSpace::world; }
    static constexpr bool isWorld() { return true; }
    static const Vec3& local(const Vec3& point) { return point; }
    static double noiseAt(const Vec3& place) { return floatNoise * maxAbs(place); }
    static Vec3f eulerFor(const ModelAxis& model, const Angles& heading) { return model.eulerFor(heading); }
    static Vec3f eulerFor(const Transform& rotation) { return eulerOf(rotation); }
};

} // namespace irranim::detail
