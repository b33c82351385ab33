#pragma once

#include "engine/nodes.h"

namespace irranim::detail {

/// The space that a node's position and rotation are in.
class ParentSpace {
public:
    /// The world's.
    ParentSpace();
    ParentSpace(const Transform& toWorld, const Transform& toLocal);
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
    static constexpr bool isWorld() { return true; }
    static const Vec3& local(const Vec3& point) { return point; }
    static double noiseAt(const Vec3& place) { return floatNoise * maxAbs(place); }
    static Vec3f eulerFor(const ModelAxis& model, const Angles& heading) { return model.eulerFor(heading); }
    static Vec3f eulerFor(const Transform& rotation) { return eulerOf(rotation); }
};

/// The space of a crowd's parent, which the first of them works out in each frame.
class SharedSpace final : public irr::IReferenceCounted {
public:
    /// Fewer animators than this each work out their own.
    static constexpr std::size_t leastCrowd = 16;

    const std::optional<ParentSpace>& of(const ISceneNode& node, std::uint32_t timeMs) {
        const ISceneNode& parent = *node.getParent();
        // A parent that is moved between two frames at one time shows it in the engine's matrix. One that a child's
        // callback moves does not, and the engine too draws the rest of the frame where it was.
        const irr::core::matrix4& shown = parent.getAbsoluteTransformation();
        if (&parent != parent_ || timeMs != timeMs_ || !sameBits(shown, shown_)) {
            parent_ = &parent;
            timeMs_ = timeMs;
            shown_ = shown;
            space_ = ParentSpace::of(node);
        }
        return space_;
    }

private:
    const ISceneNode* parent_ = nullptr; ///< Only compared.
    std::uint32_t timeMs_ = 0;
    irr::core::matrix4 shown_;
    std::optional<ParentSpace> space_;
};

} // namespace irranim::detail
