#include "world/collider_builder.h"

#include "engine/host.h"
#include "engine/node_triangles.h"
#include "settings/field_text.h"
#include "settings/text.h"

namespace irranim::detail {
namespace {

/// Around what the node draws, or else its descendants, or else its bounding box.
Box boundsOf(ISceneNode& node, const Transform& fromWorld) {
    Box box;
    const auto addCorners = [&](ISceneNode& each) {
        const Transform place = fromWorld * surfaceTransform(each);
        for (const Triangle& triangle : trianglesOf(each, MeshPose::Now)) {
            for (const Vec3f& corner : {triangle.pointA, triangle.pointB, triangle.pointC}) {
                box.add(place.point(widen(corner)));
            }
        }
    };
    if (countTriangles(node) > 0) {
        addCorners(node);
    } else {
        forEachSolid(node, addCorners);
    }
    const irr::core::aabbox3df& own = node.getBoundingBox();
    return box.low.Y <= box.high.Y ? box
                                   : (fromWorld * worldTransform(node)).box({widen(own.MinEdge), widen(own.MaxEdge)});
}

} // namespace
} // namespace irranim::detail

irranim::Capsule::Capsule(float unitsPerMetre) {
    detail::scale(detail::fieldsOf(*this), unitsPerMetre);
}

irranim::Capsule irranim::Capsule::around(const irr::scene::ISceneNode& node) {
    using namespace detail;
    // Stood upright but not yawed, so that the width does not depend on the way it faces.
    const Transform pose = worldTransform(node);
    const Transform upright =
        transposed(rotationOf(Angles{ModelAxis().headingOf(pose).yaw, 0})) * Transform::translation(-pose.origin);
    const Box box = boundsOf(const_cast<ISceneNode&>(node), upright); // The engine has no const way to a mesh.
    const Vec3f size = narrow(box.high - box.low);
    Capsule capsule;
    capsule.radius = 0.5F * std::min({size.X, size.Y, size.Z});
    capsule.height = size.Y;
    capsule.footOffset = static_cast<float>(-box.low.Y);
    return capsule;
}

namespace irranim::detail {

using Complaint = ColliderBuilder::Complaint;

Complaint ColliderBuilder::tooMany(std::size_t count) {
    if (count <= limits::maxTriangles) {
        return std::nullopt;
    }
    return numberText(count) + " triangles are more than the " + numberText(limits::maxTriangles) +
           " that one collider may have";
}

Fields fieldsOf(Surface& surface) {
    return {{"Layers", &surface.layers},
            {"Restitution", &surface.restitution, Unit::None, zeroToOne},
            {"Friction", &surface.friction, Unit::None, fromZero},
            {"Boost", &surface.boost, Unit::Speed, fromZero}};
}

Fields fieldsOf(Capsule& capsule) {
    return {{"Radius", &capsule.radius, Unit::Length, positive},
            {"Height", &capsule.height, Unit::Length, {2 * capsule.radius}},
            {"FootOffset", &capsule.footOffset, Unit::Length}};
}

NodePart& ColliderBuilder::addPart(NodePart::Source source) {
    NodePart& part = *parts.emplace_back(std::make_unique<NodePart>());
    part.source = source;
    return part;
}

Complaint ColliderBuilder::addPlane(const irr::core::plane3df& plane) {
    const double size = length(widen(plane.Normal));
    if (!anyValue.contains(plane.Normal) || !anyValue.contains(plane.D / size)) {
        return "the plane has normal " + textOf(plane.Normal) + " and D " + textOf(plane.D) +
               ", but needs a normal that is not zero, and must pass within " + textOf(limits::maxMagnitude) +
               " of the origin";
    }
    const Vec3 normal = widen(plane.Normal) / size;
    NodePart& part = addPart(NodePart::Source::Plane);
    part.shape = Shape::plane(normal * (-plane.D / size), normal);
    part.given = {plane.Normal.X, plane.Normal.Y, plane.Normal.Z, plane.D};
    return std::nullopt;
}

Complaint ColliderBuilder::addQuad(const std::array<Vec3f, 4>& corners) {
    // Split along a diagonal that lies inside, which matters if the quad is concave.
    for (std::size_t first = 0; first < 2; ++first) {
        const Triangle one(corners[first], corners[first + 1], corners[first + 2]);
        const Triangle other(corners[first], corners[first + 2], corners[(first + 3) % 4]);
        if (!(dot(normalOf(one), normalOf(other)) < 0)) {
            return addTriangles({one, other}, nullptr);
        }
    }
    return "the quad's sides cross: its corners must go around its outline";
}

Complaint ColliderBuilder::addTriangles(const std::vector<Triangle>& triangles, ISceneNode* follows) {
    NodePart& part = addPart(NodePart::Source::Triangles);
    const bool inRange = part.setTriangles(triangles, follows);
    if (!inRange || part.mesh->size() == 0) {
        parts.pop_back();
    }
    if (!inRange) {
        return "a corner" + (follows ? " of " + describeNode(follows) : "") + " is not finite, or is more than " +
               textOf(limits::maxMagnitude) + " from the origin";
    }
    return std::nullopt;
}

Complaint ColliderBuilder::addMesh(ISceneNode& node) {
    const std::size_t before = parts.size();
    auto complaint = addTriangles(trianglesOf(node, MeshPose::Lasting), &node);
    if (parts.size() > before && loadsSameTriangles(node)) {
        parts.back()->source = NodePart::Source::Mesh;
    }
    return complaint;
}

Complaint ColliderBuilder::addNode(ISceneNode* node) {
    if (!node) {
        return "the node is null";
    }
    std::size_t count = 0;
    forEachSolid(*node, [&](ISceneNode& each) { count += countTriangles(each); });
    if (count == 0) {
        return describeNode(node) + " and its descendants have no triangles; a collider needs a node that draws a mesh";
    }
    Complaint complaint = tooMany(count);
    forEachSolid(*node, [&](ISceneNode& each) { complaint = complaint ? complaint : addMesh(each); });
    return complaint;
}

Complaint ColliderBuilder::addSelector(irr::scene::ITriangleSelector* selector) {
    if (!selector) {
        return "the selector is null";
    }
    Complaint complaint = tooMany(static_cast<std::size_t>(std::max(selector->getTriangleCount(), 0)));
    // A plain selector is its own only child. Through a meta selector, triangles can name the wrong node.
    const irr::u32 count = selector->getSelectorCount();
    if (!complaint && (count == 0 || selector->getSelector(0) == selector || !selector->getSelector(0))) {
        return addLeafSelector(*selector);
    }
    for (irr::u32 i = 0; i < count && !complaint; ++i) {
        complaint = addSelector(selector->getSelector(i));
    }
    return complaint;
}

Complaint ColliderBuilder::addLeafSelector(irr::scene::ITriangleSelector& selector) {
    const irr::s32 room = selector.getTriangleCount();
    if (room <= 0) {
        return std::nullopt;
    }
    std::vector<Triangle> all(static_cast<std::size_t>(room));
    irr::s32 count = 0;
    selector.getTriangles(all.data(), room, count);
    count = std::clamp(count, 0, room);
    for (irr::s32 next = 0; next < count;) {
        ISceneNode* node = selector.getSceneNodeForTriangle(static_cast<irr::u32>(next));
        const Transform toNode = node ? selectorTransform(*node).inverse().value_or(Transform()) : Transform();
        std::vector<Triangle> own;
        for (; next < count && selector.getSceneNodeForTriangle(static_cast<irr::u32>(next)) == node; ++next) {
            own.push_back(all[static_cast<std::size_t>(next)]);
        }
        if (auto complaint = addTriangles(transformed(std::move(own), toNode), node)) {
            return complaint;
        }
    }
    return std::nullopt;
}

Complaint ColliderBuilder::addCapsule(ISceneNode* node, Capsule capsule) {
    if (std::string complaint = node ? firstComplaint(fieldsOf(capsule)) : "the node is null"; !complaint.empty()) {
        return complaint;
    }
    NodePart& part = addPart(NodePart::Source::Capsule);
    const double radius = capsule.radius;
    part.shape = Shape::capsule(upward(radius - capsule.footOffset), capsule.height - 2 * radius, radius);
    part.given = {capsule.radius, capsule.height, capsule.footOffset};
    part.node.set(node);
    return std::nullopt;
}

} // namespace irranim::detail
