#pragma once

#include "engine/parent_space.h"
#include "motion/progress.h"

#include <utility>

namespace irranim::detail {

/// Puts a node at places in the world, and notices when someone else has moved or turned it since.
class Placement {
public:
    [[nodiscard]] bool wasMoved(const ISceneNode& node) const { return !sameBits(node.getPosition(), position_); }
    [[nodiscard]] bool hasPosition() const { return !std::isnan(position_.X); }
    [[nodiscard]] bool wasTurned(const ISceneNode& node) const { return !sameBits(node.getRotation(), rotation_); }

    /// Neither, without the engine's virtual calls, for a node that isPlain().
    [[nodiscard]] bool isPlainlyUntouched(const ISceneNode& node) const {
        return sameBits(node.ISceneNode::getPosition(), position_) && !wasPlainlyTurned(node);
    }
    [[nodiscard]] bool wasPlainlyTurned(const ISceneNode& node) const {
        return !sameBits(node.ISceneNode::getRotation(), rotation_);
    }

    /// The place in the world that someone else has moved the node to, if any.
    std::optional<Vec3> takeMove(const ISceneNode& node, const ParentSpace& parent);
    /// The node's axes in the world, if someone else has turned it.
    std::optional<Transform> takeTurn(const ISceneNode& node, const ParentSpace& parent);
    /// After a load or a clone: counts the node as untouched if it is as it was left, or else at `position`, to
    /// within the engine's rounding.
    void expect(const ISceneNode& node, const ParentSpace& parent, const Vec3& position);
    /// The motion has gone on without the node, which is hidden.
    void noteLeftBehind() { leftBehind_ = true; }
    [[nodiscard]] bool isLeftBehind() const { return leftBehind_; }
    /// What is not behind yet may fall behind after a load, before its node is shown.
    void exchange(Progress& progress, bool mayBeLeftBehind);

    /// The next takeMove() counts the node as moved.
    void forgetPosition() { position_ = Vec3f(unset); }
    void forgetRotation() { rotation_ = Vec3f(unset); }
    /// Whether the node was left behind, and is about to catch up.
    bool takeLeftBehind() { return std::exchange(leftBehind_, false); }

    void setLocalRotation(ISceneNode& node, const Vec3f& rotation) {
        rotation_ = rotation;
        node.setRotation(rotation);
    }
    /// These take a ParentSpace or the WorldSpace.
    template <class Space> void setPosition(ISceneNode& node, const Space& parent, const Vec3& position) {
        const Vec3f local = narrow(parent.local(position));
        if (std::is_same_v<Space, WorldSpace> || isFinite(widen(local))) {
            position_ = local;
            node.setPosition(local);
        }
    }
    template <class Space> void setRotation(ISceneNode& node, const Space& parent, const Transform& rotation) {
        setLocalRotation(node, parent.eulerFor(rotation));
    }
    template <class Space>
    void setHeading(ISceneNode& node, const Space& parent, const ModelAxis& model, const Angles& heading) {
        setLocalRotation(node, parent.eulerFor(model, heading));
    }

private:
    static constexpr float unset = std::numeric_limits<float>::quiet_NaN();

    Vec3f position_{unset};
    Vec3f rotation_{unset};
    bool leftBehind_ = false;
};

} // namespace irranim::detail
