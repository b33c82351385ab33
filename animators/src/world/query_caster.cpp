#include "world/query_caster.h"

#include "world/world.h"

namespace irranim::detail {
namespace {

/// A user's physics casts no capsules. Spheres this many radii apart reach 97% as far as one does.
constexpr double sphereSpacing = 0.5;
constexpr double maxSpheres = 64;

Filter filterFor(const PartFilter& filter) {
    return {filter.layers, static_cast<const ISceneNode*>(filter.ignore),
            static_cast<const ISceneNode*>(filter.alsoIgnore)};
}

std::optional<Caster::Hit> hitOf(const std::optional<Hit>& hit) {
    if (!hit || !isFinite(widen(hit->point) + widen(hit->normal))) {
        return std::nullopt;
    }
    return Caster::Hit{std::min(std::max(0.0, static_cast<double>(hit->fraction)), 1.0), widen(hit->point),
                       widen(hit->normal)};
}

std::optional<Caster::Hit> hitOf(const std::optional<ColliderSet::Hit>& hit) {
    return hit ? std::optional(Caster::Hit{hit->fraction, hit->point, hit->normal}) : std::nullopt;
}

} // namespace

QueryCaster::QueryCaster(const Reference& world, const PartFilter& filter, const PartFilter& bodyFilter)
    : query_(world.query()), colliders_(World::of(world) ? &World::of(world)->colliders() : nullptr), filter_(filter),
      bodyFilter_(bodyFilter) {}

std::optional<Caster::Hit> QueryCaster::castRay(const Vec3& from, const Vec3& to) const {
    return colliders_ ? hitOf(colliders_->cast(from, to, 0, filter_))
                      : hitOf(query_ ? query_->castRay(narrow(from), narrow(to), filterFor(filter_)) : std::nullopt);
}

std::optional<Caster::Hit> QueryCaster::castSphere(const Vec3& from, const Vec3& to, double radius) const {
    return colliders_
               ? hitOf(colliders_->cast(from, to, radius, filter_))
               : hitOf(query_->castSphere(narrow(from), narrow(to), static_cast<float>(radius), filterFor(filter_)));
}

std::optional<Caster::Hit> QueryCaster::castCapsule(const Vec3& from, const Vec3& to, double radius, double rise,
                                                    Among among) const {
    if (colliders_) {
        PartFilter filter = bodyFilter_;
        filter.onlyUnsettled = among == Among::Unsettled;
        filter.capsules = among != Among::Walls;
        return hitOf(colliders_->castCapsule(from, to, radius, rise, filter));
    }
    const auto gaps = static_cast<int>(std::min(std::ceil(rise / (sphereSpacing * radius)), maxSpheres));
    std::optional<Hit> first;
    for (int i = 0; query_ && i <= gaps; ++i) {
        const Vec3 lift = upward(i == 0 ? 0 : rise * i / gaps);
        const auto hit = hitOf(query_->castSphere(narrow(from + lift), narrow(to + lift), static_cast<float>(radius),
                                                  filterFor(bodyFilter_)));
        first = hit && (!first || hit->fraction < first->fraction) ? hit : first;
    }
    return first;
}

} // namespace irranim::detail
