#pragma once

#include "collision/caster.h"

#include <irranim/collision_query.h>

namespace irranim::detail {

/// Casts through the public interface, and trusts nothing that a user's own physics gives back.
class QueryCaster final : public Caster {
public:
    QueryCaster(CollisionQuery* query, const Filter& filter) : query_(query), filter_(filter) {}

    /// Null without a query.
    [[nodiscard]] const Caster* ifAny() const { return query_ ? this : nullptr; }

    [[nodiscard]] std::optional<Hit> castRay(const Vec3& from, const Vec3& to) const override {
        return checked(query_->castRay(narrow(from), narrow(to), filter_));
    }
    [[nodiscard]] std::optional<Hit> castSphere(const Vec3& from, const Vec3& to, double radius) const override {
        return checked(query_->castSphere(narrow(from), narrow(to), static_cast<float>(radius), filter_));
    }

private:
    static std::optional<Hit> checked(const std::optional<irranim::Hit>& hit) {
        if (!hit || !isFinite(widen(hit->point) + widen(hit->normal))) {
            return std::nullopt;
        }
        return Hit{std::min(std::max(0.0, static_cast<double>(hit->fraction)), 1.0), widen(hit->point),
                   widen(hit->normal)};
    }

    CollisionQuery* query_;
    Filter filter_;
};

} // namespace irranim::detail
