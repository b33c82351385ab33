// Questions about a ColliderSet's parts.

#include "collision/collider_set.h"
#include "geometry/small_vector.h"
#include "geometry/sweep.h"

namespace irranim::detail {

double ColliderSet::shareAt(double ago) const {
    return frameSeconds_ > 0 ? std::clamp(1 - ago / frameSeconds_, 0.0, 1.0) : 0;
}

PartPose ColliderSet::poseAt(const ColliderPart& part, double ago) const {
    PartPose pose;
    return part.moving_ && pose.set(part.motion_->at(shareAt(ago))) ? pose : part.pose_;
}

SurfaceMotion ColliderSet::motionOf(const ColliderPart& part, const PartPose& pose, const Span& span, bool mean) const {
    if (!part.moving_ || frameSeconds_ == 0) {
        return {};
    }
    const PartMotion& motion = *part.motion_;
    const double share = shareAt(span.ago);
    if (mean && span.seconds > 0) {
        const double endShare = shareAt(span.ago - span.seconds);
        return {((motion.at(endShare) - pose.toWorld) * (1 / span.seconds)) * pose.toLocal,
                motion.turn() * ((endShare - share) / span.seconds), span.seconds};
    }
    // Frames are whole milliseconds, so less than this is rounding.
    if (const double untilFrame = span.ago - frameSeconds_; untilFrame > 1e-6) {
        return {{{}, {}, {}, {}}, {}, untilFrame};
    }
    const double end = motion.steadyUntil(share);
    return {motion.velocityAt(share, pose.toLocal) * (1 / frameSeconds_), spinOf(part),
            end < 1 ? (end - share) * frameSeconds_ : infinity};
}

double ColliderSet::velocityNoise(const ColliderPart& part, const Vec3& point) const {
    constexpr double ofPosition = 1.3e-7; // A float's last place.
    constexpr double ofAngle = 8e-7;      // The last place of 360 degrees, and the matrix's own, in radians.
    const double lever = length(point - part.pose_.toWorld.origin);
    return frameSeconds_ > 0 ? (ofPosition * length(point) + ofAngle * lever) / frameSeconds_ : 0;
}

bool ColliderSet::hasAny(const Box& box, const PartFilter& filter) const {
    bool found = std::any_of(planes_.begin(), planes_.end(), [&](const ColliderPart* plane) {
        return plane->passes(filter) &&
               plane->shape.separation(box.centre()).distance <= length(box.high - box.centre());
    });
    parts_.search(
        box, [&](const ColliderPart& part) { found = found || (part.passes(filter) && part.bounds().overlaps(box)); });
    return found;
}

bool ColliderSet::hasMovement(const Box& box, const PartFilter& filter) const {
    bool found = false;
    parts_.search(box, [&](const ColliderPart& part) {
        found = found || (part.moving_ && part.motion_->swept.overlaps(box) && part.passes(filter));
    });
    return found;
}

template <class Visit>
void ColliderSet::forEachInOrder(const Vec3& from, const Vec3& to, double radius, const PartFilter& filter,
                                 const Visit& visit) const {
    SmallVector<const ColliderPart*, 64> found;
    const auto note = [&](const ColliderPart& part) {
        if (part.passes(filter)) {
            found.push_back(&part);
        }
    };
    std::for_each(planes_.begin(), planes_.end(), [&](const ColliderPart* plane) { note(*plane); });
    parts_.search(from, to, radius, 1.0F, note);
    if (found.size() > 1) {
        std::sort(found.begin(), found.end(),
                  [](const ColliderPart* a, const ColliderPart* b) { return a->key < b->key; });
    }
    std::for_each(found.begin(), found.end(), [&](const ColliderPart* part) { visit(*part); });
}

void ColliderSet::forEachPart(const Vec3& from, const Vec3& to, double radius, const PartFilter& filter,
                              FunctionRef<void(const ColliderPart&)> visit) const {
    forEachInOrder(from, to, radius, filter, visit);
}

void ColliderSet::search(const Search& search, const PartFilter& filter, Visitor visit) const {
    float limit = 1;
    const auto offer = [&](const Obstacle& obstacle) { limit = std::min(limit, searchLimitAfter(visit(obstacle))); };
    forEachInOrder(search.from, search.to, search.radius, filter, [&](const ColliderPart& part) {
        if (part.moving_ && search.among != Search::Among::AllAsStill) {
            if (search.among != Search::Among::Still) {
                searchMoving(part, search, limit, offer);
            }
        } else if (search.among != Search::Among::Moving) {
            part.search(part.pose_, search.from, search.to, search.radius, limit, [&](const Shape& shape) {
                offer({shape, &part});
            });
        }
    });
}

void ColliderSet::searchMoving(const ColliderPart& part, const Search& search, const float& limit,
                               FunctionRef<void(const Obstacle&)> visit) const {
    if (!part.motion_->swept.overlaps(Box::around(search.from, search.to, search.radius))) {
        return;
    }
    const Span& span = search.span;
    const PartPose pose = poseAt(part, span.ago);
    const SurfaceMotion motion = motionOf(part, pose, span, search.meanVelocities);
    const double way = part.motion_->topSpeed() * (shareAt(span.ago - span.seconds) - shareAt(span.ago));
    part.search(pose, search.from, search.to, search.radius + way, limit, [&](const Shape& shape) {
        visit({shape, &part, &motion});
    });
}

std::optional<ColliderSet::Hit> ColliderSet::cast(const Vec3& from, const Vec3& to, double radius,
                                                  const PartFilter& filter) const {
    const Vec3 delta = to - from;
    Hit first{1, {}, {}, nullptr};
    float limit = 1;
    const auto take = [&](const Hit& hit) {
        first = hit;
        limit = searchLimitAfter(hit.fraction);
    };
    const auto tryPart = [&](const ColliderPart& part) {
        if (!part.passes(filter)) {
            return;
        }
        part.search(part.pose_, from, to, radius, limit, [&](const Shape& shape) {
            // The exact distance matters only within the radius, and a touch is found as finely as a float shows it.
            if (radius == 0) {
                if (const auto hit = shape.castRay(from, delta, first.fraction)) {
                    take({hit->fraction, from + delta * hit->fraction, hit->normal, &part});
                }
            } else if (const auto touch = firstTouch([&](const Vec3& at) { return shape.separation(at); },
                                                     shape.atLeast(from, 1.001 * radius), {from, delta, {}}, radius,
                                                     first.fraction, 1e-7 * radius)) {
                take({touch->time, touch->separation.point, touch->separation.normal, &part});
            }
        });
    };
    std::for_each(planes_.begin(), planes_.end(), [&](const ColliderPart* plane) { tryPart(*plane); });
    parts_.search(from, to, radius, limit, tryPart);
    return first.part ? std::optional(first) : std::nullopt;
}

bool ColliderSet::meetsABack(const Vec3& from, const Vec3& to, const PartFilter& filter) const {
    const auto first = cast(from, to, 0, filter);
    const auto face =
        first && first->part->mesh ? first->part->castRay(first->part->pose_, from, to - from) : std::nullopt;
    return face && face->fromBehind;
}

std::optional<ColliderSet::Hit> ColliderSet::castCapsule(const Vec3& from, const Vec3& to, double radius, double rise,
                                                         const PartFilter& filter) const {
    const Vec3 middle = mix(from, to, 0.5);
    const double slack = 4 * slackFor(radius, from);
    double nearest = radius;
    const auto castWith = [&](double size) {
        std::optional<Hit> first;
        search({middle, middle + upward(rise), size + 0.5 * length(to - from), Search::Among::AllAsStill}, filter,
               [&](const Obstacle& obstacle) {
                   const auto measure = [&](const Vec3& at) { return obstacle.shape.separation(at, rise); };
                   const Separation start = measure(from);
                   nearest = std::abs(start.normal.Y) < 0.1 ? std::min(nearest, start.distance) : nearest;
                   const auto touch = firstBlock(measure, start, {from, to - from, {}}, size, slack, 1, true);
                   if (touch && (!first || touch->time < first->fraction)) {
                       first = {touch->time, touch->separation.point, touch->separation.normal, obstacle.part};
                   }
                   return 1.0;
               });
        return first;
    };
    // One that starts in a wall may go along it, past its seams, as long as it gets no deeper.
    const auto first = castWith(radius);
    return first && nearest < radius - 2 * slack && nearest > 2 * slack ? castWith(nearest) : first;
}

} // namespace irranim::detail
