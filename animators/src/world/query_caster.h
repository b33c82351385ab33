#pragma once

#include "collision/caster.h"
#include "collision/collider_set.h"
#include "engine/reference.h"

namespace irranim::detail {

/// Casts against an animator's world. A user's own physics gets what a Filter can say, and nothing that it gives back
/// is trusted. Without a world nothing is hit.
class QueryCaster final : public Caster {
public:
    /// Capsules are cast with `bodyFilter`.
    QueryCaster(const Reference& world, const PartFilter& filter, const PartFilter& bodyFilter = {});

    /// Null without a world.
    [[nodiscard]] const Caster* ifAny() const { return query_ ? this : nullptr; }

    [[nodiscard]] std::optional<Hit> castRay(const Vec3& from, const Vec3& to) const override;
    [[nodiscard]] std::optional<Hit> castSphere(const Vec3& from, const Vec3& to, double radius) const override;
    [[nodiscard]] bool meetsABack(const Vec3& from, const Vec3& to) const override {
        return colliders_ && colliders_->meetsABack(from, to, filter_);
    }
    [[nodiscard]] std::optional<Hit> castCapsule(const Vec3& from, const Vec3& to, double radius, double rise,
                                                 Among among) const override;

private:
    CollisionQuery* query_;
    const ColliderSet* colliders_; ///< Of a CollisionWorld.
    PartFilter filter_, bodyFilter_;
};

} // namespace irranim::detail
