#pragma once

#include "settings/field.h"
#include "world/collider_list.h"

namespace irranim::detail {

Fields fieldsOf(Surface& surface);
Fields fieldsOf(Capsule& capsule);

/// Makes the parts of one collider. Each call returns what is wrong with its input; nothing if all is well.
class ColliderBuilder {
public:
    using Complaint = std::optional<std::string>;

    static Complaint tooMany(std::size_t count);
    Complaint addPlane(const irr::core::plane3df& plane);
    Complaint addQuad(const std::array<Vec3f, 4>& corners);
    /// In the node's space, or the world's without one.
    Complaint addTriangles(const std::vector<Triangle>& triangles, ISceneNode* follows);
    Complaint addMesh(ISceneNode& node);
    Complaint addNode(ISceneNode* node);
    Complaint addSelector(irr::scene::ITriangleSelector* selector);
    Complaint addCapsule(ISceneNode* node, Capsule capsule);

    ColliderList::Parts parts;

private:
    NodePart& addPart(NodePart::Source source);
    Complaint addLeafSelector(irr::scene::ITriangleSelector& selector);
};

} // namespace irranim::detail
