#pragma once

#include "collision/collider_part.h"
#include "engine/reference.h"

namespace irranim::detail {

/// A part of a collider as a CollisionWorld has it: perhaps following a node, and ready to be saved.
class NodePart final : public ColliderPart {
public:
    /// Where it came from, which is how it is saved.
    enum class Source : std::uint8_t { Plane, Triangles, Mesh, Capsule };

    /// Takes triangles in the node's space, or the world's if there is none. False if a corner is out of range.
    bool setTriangles(const std::vector<Triangle>& triangles, ISceneNode* follows);
    /// In the node's space again.
    [[nodiscard]] std::vector<Triangle> triangles() const;
    /// The pose that the node gives it now.
    [[nodiscard]] Transform poseOf(ISceneNode& follows) const;
    /// The same part for a clone of its world, but for its node and its pose.
    [[nodiscard]] std::unique_ptr<NodePart> twin() const;

    [[nodiscard]] bool exists() const { return !removed && (!node.isSet() || node.livingNode()); }
    [[nodiscard]] bool isSolid() const { return enabled && isPresent() && exists(); }

    Source source = Source::Triangles;
    bool removed = false;
    bool carriedAbout = false; ///< By a walker, a body or a ball, as far as the Scenery has seen.
    Reference node;
    std::array<float, 4> given{}; ///< The numbers that a plane or a capsule was made from.
    std::uint32_t followerIndex = 0;
    std::uint32_t capsuleIndex = 0;
    const ISceneNode* indexedAs = nullptr;

private:
    [[nodiscard]] bool isLeftOutBy(const PartFilter& filter) const override;

    /// The mesh is built with the node's first rotation and scale applied, so that most searches need no matrix.
    /// This undoes them.
    Transform meshToNode_;
};

/// The node that a part of a CollisionWorld follows, if it has one and that is alive.
inline ISceneNode* nodeOf(const ColliderPart& part) {
    return static_cast<const NodePart&>(part).node.livingNode();
}

} // namespace irranim::detail
