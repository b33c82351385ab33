#include "world/world.h"

#include "engine/debug_lines.h"
#include "engine/grabbed.h"
#include "engine/host.h"
#include "settings/text.h"

namespace irranim {

CollisionWorld* addCollisionWorld(irr::scene::ISceneManager* scene) {
    if (!scene) {
        detail::report("addCollisionWorld: the scene is null");
        return nullptr;
    }
    return detail::World::add(*scene->getRootSceneNode(), *scene);
}

CollisionWorld* findCollisionWorld(irr::scene::ISceneManager* scene, const char* name) {
    const auto matches = [&](irr::scene::ISceneNode& node) {
        return node.getType() == CollisionWorld::typeId && (!name || std::strcmp(name, node.getName()) == 0);
    };
    return scene ? static_cast<CollisionWorld*>(detail::findNode(*scene->getRootSceneNode(), matches)) : nullptr;
}

} // namespace irranim

namespace irranim::detail {

World* World::add(ISceneNode& parent, ISceneManager& scene) {
    auto* world = new World(&parent, &scene);
    world->drop();
    return world;
}

void World::catchUp(const Reference& reference, const Pulse& pulse) {
    reference.catchUp(pulse);
    if (auto* world = static_cast<World*>(reference.nodeAt(pulse.timeMs));
        world && !world->colliders_.hasLookedAt(pulse.timeMs)) {
        detail::grab(world)->colliders_.look(pulse);
    }
}

void World::OnAnimate(irr::u32 timeMs) {
    // An animator may have looked already in this frame; in a second frame at the same time none does.
    if (!colliders_.hasLookedAt(timeMs) || animatedAt_ == timeMs) {
        colliders_.look({timeMs});
    }
    animatedAt_ = timeMs;
    ISceneNode::OnAnimate(timeMs);
}

std::optional<ColliderId> World::addCollider(const char* call, Surface surface,
                                             FunctionRef<ColliderBuilder::Complaint(ColliderBuilder&)> build) {
    ColliderBuilder builder;
    std::string complaint = firstComplaint(fieldsOf(surface));
    if (complaint.empty()) {
        complaint = build(builder).value_or("");
    }
    if (complaint.empty() && builder.parts.empty()) {
        complaint = "there is no triangle with an area";
    }
    if (!complaint.empty()) {
        report(std::string("CollisionWorld::") + call + ": " + complaint);
        return std::nullopt;
    }
    const ColliderId id{++lastId_};
    insert(builder, id, surface, true);
    return id;
}

void World::insert(ColliderBuilder& built, ColliderId id, const Surface& surface, bool enabled) {
    for (auto& part : built.parts) {
        part->id = id;
        part->surface = surface;
        part->enabled = enabled;
        colliders_.add(std::move(part));
    }
}

std::optional<ColliderId> World::addPlane(const irr::core::plane3df& plane, const Surface& surface) {
    return addCollider("addPlane", surface, [&](ColliderBuilder& builder) { return builder.addPlane(plane); });
}

std::optional<ColliderId> World::addQuad(const Vec3f& a, const Vec3f& b, const Vec3f& c, const Vec3f& d,
                                         const Surface& surface) {
    return addCollider("addQuad", surface, [&](ColliderBuilder& builder) { return builder.addQuad({a, b, c, d}); });
}

std::optional<ColliderId> World::addTriangles(const std::vector<Triangle>& triangles, const Surface& surface) {
    return addCollider("addTriangles", surface, [&](ColliderBuilder& builder) {
        const auto complaint = ColliderBuilder::tooMany(triangles.size());
        return complaint ? complaint : builder.addTriangles(triangles, nullptr);
    });
}

std::optional<ColliderId> World::addNode(ISceneNode* node, const Surface& surface) {
    return addCollider("addNode", surface, [&](ColliderBuilder& builder) { return builder.addNode(node); });
}

std::optional<ColliderId> World::addSelector(irr::scene::ITriangleSelector* selector, const Surface& surface) {
    return addCollider("addSelector", surface, [&](ColliderBuilder& builder) { return builder.addSelector(selector); });
}

std::optional<ColliderId> World::addCapsule(ISceneNode* node, const Capsule& capsule, const Surface& surface) {
    return addCollider("addCapsule", surface,
                       [&](ColliderBuilder& builder) { return builder.addCapsule(node, capsule); });
}

bool World::change(const char* call, ColliderId id, FunctionRef<void(ColliderPart&)> edit) {
    if (colliders_.change(id, edit)) {
        return true;
    }
    report(std::string("CollisionWorld::") + call + ": there is no collider " +
           numberText(static_cast<std::uint32_t>(id)));
    return false;
}

bool World::removeCollider(ColliderId id) {
    return change("removeCollider", id, [](ColliderPart& part) { part.removed = true; });
}

bool World::setColliderEnabled(ColliderId id, bool enabled) {
    return change("setColliderEnabled", id, [&](ColliderPart& part) { part.enabled = enabled; });
}

bool World::setSurface(ColliderId id, const Surface& surface) {
    Surface checked = surface;
    return check("CollisionWorld::setSurface", fieldsOf(checked)) &&
           change("setSurface", id, [&](ColliderPart& part) { part.surface = surface; });
}

bool World::snapCollider(ColliderId id) {
    return change("snapCollider", id, [](ColliderPart& part) { part.fresh = true; });
}

bool World::isColliderEnabled(ColliderId id) const {
    const ColliderPart* part = colliders_.firstOf(id);
    return part && part->enabled;
}

std::optional<Surface> World::getSurface(ColliderId id) const {
    const ColliderPart* part = colliders_.firstOf(id);
    return part ? std::optional(part->surface) : std::nullopt;
}

std::optional<ColliderId> World::findCollider(const ISceneNode* node) const {
    for (const auto& part : colliders_.parts()) {
        if (node && !part->removed && nodeOf(*part) == node) {
            return part->id;
        }
    }
    return std::nullopt;
}

std::size_t World::getTriangleCount() const {
    std::size_t count = 0;
    for (const auto& part : colliders_.parts()) {
        count += part->mesh && part->exists() ? part->mesh->size() : 0;
    }
    return count;
}

std::optional<irr::core::aabbox3df> World::getColliderBounds() const {
    Box all;
    for (const auto& part : colliders_.parts()) {
        if (part->isSolid() && part->source != ColliderPart::Source::Plane) {
            all.add(part->bounds);
        }
    }
    return all.isEmpty() ? std::nullopt : std::optional(irr::core::aabbox3df(narrow(all.low), narrow(all.high)));
}

std::optional<Hit> World::castRay(const Vec3f& from, const Vec3f& to, const Filter& filter) {
    return castSphere(from, to, 0, filter);
}

std::optional<Hit> World::castSphere(const Vec3f& from, const Vec3f& to, float radius, const Filter& filter) {
    const Vec3 start = widen(from);
    const Vec3 end = widen(to);
    if (!isFinite(start + end) || !fromZero.contains(radius)) {
        const char* subject = radius == 0 ? "CollisionWorld::castRay" : "CollisionWorld::castSphere";
        (void)(check(subject, "from", from) && check(subject, "to", to) &&
               check(subject, "radius", radius, Unit::Length, fromZero));
        return std::nullopt;
    }
    return colliders_.cast(start, end, radius, filter);
}

ISceneNode* World::clone(ISceneNode* newParent, ISceneManager* newManager) {
    ISceneNode* parent = newParent ? newParent : Parent;
    auto* copy = new World(parent, newManager ? newManager : SceneManager);
    copy->cloneMembers(this, newManager);
    copy->lastId_ = lastId_;
    for (const auto& part : colliders_.parts()) {
        if (part->exists()) {
            auto twin = std::make_unique<ColliderPart>();
            static_cast<Solid&>(*twin) = *part;
            twin->source = part->source;
            twin->enabled = part->enabled;
            twin->mesh = part->mesh;
            twin->meshToNode = part->meshToNode;
            twin->shape = part->shape;
            twin->given = part->given;
            twin->after = part->pose.toWorld;
            twin->node.copyForClone(part->node, this, *copy);
            copy->colliders_.add(std::move(twin));
        }
    }
    if (parent) {
        copy->drop();
    }
    return copy;
}

void World::drawDebug(const DebugLineSink& sink) const {
    const DebugLines lines(sink, DebugLines::collider);
    const auto bounds = getColliderBounds();
    for (const auto& part : colliders_.parts()) {
        if (!part->isSolid()) {
            continue;
        }
        const Transform& pose = part->pose.toWorld;
        const Shape& shape = part->shape;
        if (part->mesh) {
            for (const Triangle& triangle : part->mesh->triangles()) {
                const Vec3 a = pose.point(widen(triangle.pointA));
                const Vec3 b = pose.point(widen(triangle.pointB));
                const Vec3 c = pose.point(widen(triangle.pointC));
                lines.line(a, b);
                lines.line(b, c);
                lines.line(c, a);
            }
        } else if (part->source == ColliderPart::Source::Capsule) {
            lines.capsule(pose.point(shape.a - upward(shape.radius)), shape.radius,
                          shape.b.Y - shape.a.Y + 2 * shape.radius);
        } else {
            const double cell = bounds ? maxAbs(widen(bounds->getExtent())) / 10 : 1;
            const Vec3 u = perpendicular(shape.normal) * cell;
            const Vec3 v = cross(shape.normal, u);
            for (int i = -10; i <= 10; ++i) {
                lines.line(shape.a + u * i - v * 10, shape.a + u * i + v * 10);
                lines.line(shape.a + v * i - u * 10, shape.a + v * i + u * 10);
            }
        }
    }
}

} // namespace irranim::detail
