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

World::World(ISceneNode* parent, ISceneManager* scene)
    : CollisionWorld(parent, scene), frame_(Frame::of(SceneManager)) {
    frame_->add(stages_);
}

Surroundings surroundingsIn(World* world, std::uint32_t layers, const ISceneNode* own, Watch* watch, bool inGroup) {
    const PartFilter filter{layers, own, nullptr, inGroup};
    if (watch) {
        watch->join(world ? &world->stages().set.watches(inGroup) : nullptr);
        watch->filter = filter;
    }
    return {world ? &world->colliders() : nullptr, filter, watch};
}

void World::OnAnimate(irr::u32 timeMs) {
    if (frame_->scene() != SceneManager) {
        frame_->remove(stages_);
        frame_ = Frame::of(SceneManager);
        frame_->add(stages_);
    }
    frame_->animate(*this, timeMs, pass_);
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
    std::uint32_t number = 0;
    for (auto& part : built.parts) {
        number = std::max(number + 1, part->key.number); // One from a file keeps its own.
        part->key = {id, number};
        part->surface = surface;
        part->enabled = enabled;
        stages_.add(std::move(part));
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

bool World::change(const char* call, ColliderId id, FunctionRef<void(NodePart&)> edit) const {
    if (stages_.list.forEachOf(id, edit)) {
        return true;
    }
    report(std::string("CollisionWorld::") + call + ": there is no collider " +
           numberText(static_cast<std::uint32_t>(id)));
    return false;
}

bool World::removeCollider(ColliderId id) {
    return change("removeCollider", id, [&](NodePart& part) { stages_.remove(part); });
}

bool World::setColliderEnabled(ColliderId id, bool enabled) {
    return change("setColliderEnabled", id, [&](NodePart& part) {
        part.enabled = enabled;
        stages_.noteAltered(part);
    });
}

bool World::setSurface(ColliderId id, const Surface& surface) {
    Surface checked = surface;
    return check("CollisionWorld::setSurface", fieldsOf(checked)) && change("setSurface", id, [&](NodePart& part) {
               part.surface = surface;
               stages_.noteAltered(part);
           });
}

bool World::snapCollider(ColliderId id) {
    return change("snapCollider", id, [&](const NodePart& part) { stages_.snap(part); });
}

bool World::isColliderEnabled(ColliderId id) const {
    const NodePart* part = stages_.list.firstOf(id);
    return part && part->enabled;
}

std::optional<Surface> World::getSurface(ColliderId id) const {
    const NodePart* part = stages_.list.firstOf(id);
    return part ? std::optional(part->surface) : std::nullopt;
}

std::optional<ColliderId> World::findCollider(const ISceneNode* node) const {
    return stages_.list.idOf(node);
}

std::size_t World::getTriangleCount() const {
    std::size_t count = 0;
    stages_.list.forEach([&](const NodePart& part) { count += part.mesh ? part.mesh->size() : 0; });
    return count;
}

std::optional<irr::core::aabbox3df> World::getColliderBounds() const {
    Box all;
    stages_.list.forEach([&](const NodePart& part) {
        if (part.isSolid() && !part.isPlane()) {
            all.add(part.bounds());
        }
    });
    return all.isEmpty() ? std::nullopt : std::optional(irr::core::aabbox3df(narrow(all.low), narrow(all.high)));
}

std::optional<Hit> World::cast(const Vec3f& from, const Vec3f& to, float radius, const Filter& filter) const {
    const Vec3 start = widen(from);
    const Vec3 end = widen(to);
    if (!isFinite(start + end) || !fromZero.contains(radius)) {
        const char* subject = radius == 0 ? "CollisionWorld::castRay" : "CollisionWorld::castSphere";
        (void)(check(subject, "from", from) && check(subject, "to", to) &&
               check(subject, "radius", radius, Unit::Length, fromZero));
        return std::nullopt;
    }
    const auto hit = stages_.set.cast(start, end, radius, {filter.layers, filter.ignore, filter.alsoIgnore});
    if (!hit) {
        return std::nullopt;
    }
    return Hit{static_cast<float>(hit->fraction), narrow(hit->point), narrow(hit->normal), hit->part->key.id,
               nodeOf(*hit->part)};
}

ISceneNode* World::clone(ISceneNode* newParent, ISceneManager* newManager) {
    ISceneNode* parent = newParent ? newParent : Parent;
    auto* copy = new World(parent, newManager ? newManager : SceneManager);
    copy->cloneMembers(this, newManager);
    copy->lastId_ = lastId_;
    copy->lastLinkId_ = lastLinkId_;
    copy->stages_.travellers.scenery().links = links();
    Progress progress;
    stages_.travellers.exchange(progress);
    progress.rewind();
    copy->stages_.travellers.exchange(progress);
    stages_.list.forEach([&](const NodePart& part) {
        auto twin = part.twin();
        twin->node.copyForClone(part.node, this, *copy);
        copy->stages_.add(std::move(twin), part.pose().toWorld); // Its node may be yet to come.
    });
    if (parent) {
        copy->drop();
    }
    return copy;
}

void World::drawDebug(const DebugLineSink& sink) const {
    const DebugLines lines(sink, DebugLines::collider);
    const auto bounds = getColliderBounds();
    stages_.list.forEach([&](const NodePart& part) {
        if (!part.isSolid()) {
            return;
        }
        const Transform& pose = part.pose().toWorld;
        const Shape& shape = part.shape;
        if (part.mesh) {
            for (const Triangle& triangle : part.mesh->triangles()) {
                const Vec3 a = pose.point(widen(triangle.pointA));
                const Vec3 b = pose.point(widen(triangle.pointB));
                const Vec3 c = pose.point(widen(triangle.pointC));
                lines.line(a, b);
                lines.line(b, c);
                lines.line(c, a);
            }
        } else if (part.isCapsule()) {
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
    });
}

} // namespace irranim::detail
