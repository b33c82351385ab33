#pragma once

#include "world/collider_builder.h"
#include "world/world_stages.h"

#include <irranim/debug_draw.h>

namespace irranim::detail {

class AttributeReader;

class World final : public CollisionWorld {
public:
    static constexpr const char* typeName = "irranimWorld";

    /// The parent owns it.
    static World* add(ISceneNode& parent, ISceneManager& scene);
    /// The world that a reference names, if it is alive and in a scene. Null for a user's own query.
    static World* of(const Reference& reference) { return static_cast<World*>(reference.node()); }
    ~World() override { frame_->remove(stages_); }

    WorldStages& stages() { return stages_; }
    [[nodiscard]] const ColliderSet& colliders() const { return stages_.set; }
    void drawDebug(const DebugLineSink& sink) const;
    void drawNavigation(const DebugLineSink& sink) const;

    std::optional<ColliderId> addPlane(const irr::core::plane3df& plane, const Surface& surface) override;
    std::optional<ColliderId> addQuad(const Vec3f& a, const Vec3f& b, const Vec3f& c, const Vec3f& d,
                                      const Surface& surface) override;
    std::optional<ColliderId> addTriangles(const std::vector<Triangle>& triangles, const Surface& surface) override;
    std::optional<ColliderId> addNode(ISceneNode* node, const Surface& surface) override;
    std::optional<ColliderId> addSelector(irr::scene::ITriangleSelector* selector, const Surface& surface) override;
    std::optional<ColliderId> addCapsule(ISceneNode* node, const Capsule& capsule, const Surface& surface) override;
    bool removeCollider(ColliderId id) override;
    bool setColliderEnabled(ColliderId id, bool enabled) override;
    bool setSurface(ColliderId id, const Surface& surface) override;
    bool snapCollider(ColliderId id) override;
    [[nodiscard]] bool isColliderEnabled(ColliderId id) const override;
    [[nodiscard]] std::optional<Surface> getSurface(ColliderId id) const override;
    [[nodiscard]] std::optional<ColliderId> findCollider(const ISceneNode* node) const override;
    [[nodiscard]] std::size_t getTriangleCount() const override;
    [[nodiscard]] std::optional<irr::core::aabbox3df> getColliderBounds() const override;
    std::optional<LinkId> addLink(const PathLink& link) override;
    bool removeLink(LinkId id) override;
    [[nodiscard]] std::optional<PathLink> getLink(LinkId id) const override;

    std::optional<Hit> castRay(const Vec3f& from, const Vec3f& to, const Filter& filter) override {
        return cast(from, to, 0, filter);
    }
    [[nodiscard]] std::optional<Hit> castRay(const Vec3f& from, const Vec3f& to, const Filter& filter) const override {
        return cast(from, to, 0, filter);
    }
    std::optional<Hit> castSphere(const Vec3f& from, const Vec3f& to, float radius, const Filter& filter) override {
        return cast(from, to, radius, filter);
    }
    [[nodiscard]] std::optional<Hit> castSphere(const Vec3f& from, const Vec3f& to, float radius,
                                                const Filter& filter) const override {
        return cast(from, to, radius, filter);
    }
    [[nodiscard]] std::vector<Overlap> overlapSphere(const Vec3f& centre, float radius,
                                                     const Filter& filter) const override;

    void OnAnimate(irr::u32 timeMs) override;
    void render() override {}
    [[nodiscard]] const irr::core::aabbox3df& getBoundingBox() const override { return noBox_; }
    [[nodiscard]] irr::scene::ESCENE_NODE_TYPE getType() const override { return typeId; }
    ISceneNode* clone(ISceneNode* newParent, ISceneManager* newManager) override;
    void serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* options) const override;
    void deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* options) override;

private:
    World(ISceneNode* parent, ISceneManager* scene);

    [[nodiscard]] std::optional<Hit> cast(const Vec3f& from, const Vec3f& to, float radius, const Filter& filter) const;

    std::optional<ColliderId> addCollider(const char* call, Surface surface,
                                          FunctionRef<ColliderBuilder::Complaint(ColliderBuilder&)> build);
    void insert(ColliderBuilder& built, ColliderId id, const Surface& surface, bool enabled);
    bool change(const char* call, ColliderId id, FunctionRef<void(NodePart&)> edit) const;

    [[nodiscard]] const std::map<LinkId, PathLink>& links() const { return stages_.travellers.scenery().links; }
    void writeNavigation(irr::io::IAttributes& out) const;
    void readNavigation(AttributeReader& in);

    WorldStages stages_{*this};
    Grabbed<Frame> frame_;
    std::uint32_t pass_ = 0; ///< The latest in which the engine came to it.
    std::uint32_t lastId_ = 0;
    std::uint32_t lastLinkId_ = 0;
    irr::core::aabbox3df noBox_{0, 0, 0, 0, 0, 0};
};

/// For one who moves in a world, or in none: it collides with `layers` but not with its own node. A watch is moved
/// to that world.
Surroundings surroundingsIn(World* world, std::uint32_t layers, const ISceneNode* own, Watch* watch = nullptr,
                            bool inGroup = false);

} // namespace irranim::detail
