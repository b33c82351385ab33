#pragma once

#include "scene/nodes.h"

namespace irranim::detail {

/// The space that a node's position and rotation are in.
class ParentSpace {
public:
    /// Nothing for a parent of zero scale.
    static std::optional<ParentSpace> of(const ISceneNode& node);

    [[nodiscard]] bool isWorld() const { return isWorld_; }
    [[nodiscard]] const Transform& toWorld() const { return toWorld_; }
    [[nodiscard]] const Transform& toLocal() const { return toLocal_; }

private:
    Transform toWorld_, toLocal_;
    bool isWorld_ = true;
};

/// Puts a node at places in the world, and notices when someone else has moved or turned it since.
class Placement {
public:
    [[nodiscard]] bool wasMoved(const ISceneNode& node) const { return !sameBits(node.getPosition(), position_); }
    [[nodiscard]] bool wasTurned(const ISceneNode& node) const { return !sameBits(node.getRotation(), rotation_); }

    /// The place in the world that someone else has moved the node to, if any.
    std::optional<Vec3> takeMove(const ISceneNode& node, const ParentSpace& parent);
    /// The node's axes in the world, if someone else has turned it.
    std::optional<Transform> takeTurn(const ISceneNode& node, const ParentSpace& parent);
    /// After a load or a clone: counts the node as untouched if it is here, to within the engine's rounding.
    void expect(const ISceneNode& node, const ParentSpace& parent, const Vec3& position);

    /// The next takeMove() counts the node as moved.
    void forgetPosition() { position_ = Vec3f(unset); }
    void forgetRotation() { rotation_ = Vec3f(unset); }

    void setLocalPosition(ISceneNode& node, const Vec3f& position) {
        position_ = position;
        node.setPosition(position);
    }
    void setLocalRotation(ISceneNode& node, const Vec3f& rotation) {
        rotation_ = rotation;
        node.setRotation(rotation);
    }
    void setPosition(ISceneNode& node, const ParentSpace& parent, const Vec3& position);
    void setRotation(ISceneNode& node, const ParentSpace& parent, const Transform& rotation);
    void setHeading(ISceneNode& node, const ParentSpace& parent, const ModelAxis& model, const Angles& heading);

private:
    static constexpr float unset = std::numeric_limits<float>::quiet_NaN();

    Vec3f position_{unset};
    Vec3f rotation_{unset};
};

} // namespace irranim::detail
