// What colliders that move do to a body: they carry it, push it, or pass through it where there is no room.

#include "motion/body/body.h"

namespace irranim::detail {
namespace {

/// In radii: how far off a surface may be and still be found before the body is carried or pushed.
constexpr double nearbyRadii = 0.1;
/// Radians that an obstacle may turn while it is taken to go straight. A chord then strays by 1/200 of its length.
constexpr double straightTurn = 0.04;
constexpr int maxSubsteps = 64;
/// Each round finds what the last one's push runs into.
constexpr int maxRounds = 12;
/// In heights: how far below a body a floor still counts as the one that it is over.
constexpr double floorHeights = 10;

/// Floors lift a body straight up, and walls push it along the ground.
Vec3 wayOfPush(const Vec3& normal, bool grounded) {
    return normal.Y > 0.7 ? upward(1) : (grounded && normal.Y > -0.9 ? unit(level(normal)) : normal);
}

} // namespace

Search Body::searchAround(const BodySettings& settings, double margin, Search::Among among, const Span& span) const {
    const CapsuleSize capsule = size(settings);
    return {feet_ + upward(capsule.radius),
            feet_ + upward(capsule.height - capsule.radius),
            (1 + nearbyRadii) * capsule.radius + margin,
            among,
            span,
            true};
}

bool Body::isLeftAlone(const BodySettings& settings, const Surroundings& surroundings) const {
    return !isCarried() && !surroundings.hasMovement(size(settings).bounds(feet_, {}, nearbyRadii * settings.radius));
}

double Body::carry(const BodySettings& settings, const Surroundings& surroundings, const Span& span, double seconds) {
    if (grounded_) {
        inherited_ = {};
    }
    const CapsuleSize capsule = size(settings);
    const Vec3 drift = inherited_ * seconds;
    if (!surroundings.hasMovement(capsule.bounds(feet_, drift, nearbyRadii * settings.radius))) {
        shift(drift, settings, surroundings);
        return 0;
    }
    disturbed_ = true;

    double spin = 0;
    const Search near = searchAround(settings, length(drift), Search::Among::Moving, span);
    const Surroundings felt = passing_.leftOutOf(surroundings);
    felt.world->forEachPart(near.from, near.to, near.radius, felt.filter,
                            [&](const ColliderPart& part) { spin = std::max(spin, length(felt.world->spinOf(part))); });
    const int substeps = static_cast<int>(std::min<double>(spin * span.seconds / straightTurn + 1, maxSubsteps));

    double turn = 0;
    for (int done = 0; done < substeps; ++done) {
        const Span now{span.ago - span.seconds * done / substeps, span.seconds / substeps};
        Vec3 carried = grounded_ ? Vec3() : inherited_ * (seconds / substeps);
        bool hasGround = !grounded_;
        if (grounded_) {
            inherited_ = {};
            passing_.leftOutOf(surroundings)
                .search(searchAround(settings, 0, Search::Among::Moving, now), [&](const Obstacle& obstacle) {
                    // The contact that it stands on, allowing for how far the floor has tipped since the tick.
                    const Separation contact = hasGround ? Separation() : capsule.separation(obstacle.shape, feet_);
                    if (obstacle.motion && contact.distance < 1.02 * capsule.radius &&
                        dot(contact.normal, support_.normal) > (support_.onFace ? 0.995 : 0.5)) {
                        hasGround = true;
                        inherited_ = obstacle.velocityAt(feet_);
                        carried = inherited_ * now.seconds;
                        turn += obstacle.motion->spin.Y * now.seconds / radiansPerDegree;
                    }
                    return 1.0;
                });
        }
        for (;;) {
            PartList blockers;
            const Surroundings around = passing_.leftOutOf(surroundings);
            if (const auto move = pushedMove(carried, settings, around, now, blockers)) {
                moveBy(*move);
                break;
            }
            const ColliderPart* weakest =
                weakestOf(blockers, around, feet_ + upward(0.5 * capsule.height), capsule.radius, now.ago);
            if (!weakest) { // It is wedged in something that moves as one.
                shift(carried, settings, surroundings);
                break;
            }
            passing_.add(*weakest);
            wake();
        }
    }
    return turn;
}

std::optional<Vec3> Body::pushedMove(const Vec3& carried, const BodySettings& settings,
                                     const Surroundings& surroundings, const Span& span, PartList& blockers) {
    const CapsuleSize capsule = size(settings);
    const double tolerance = slack(settings);
    HalfSpaces allowed;
    HalfSpaces stillWalls;
    double longestPush = 0;
    Vec3 move = carried;
    for (int round = 0; round < maxRounds; ++round) {
        const std::size_t before = allowed.size();
        surroundings.search(
            searchAround(settings, length(move), Search::Among::All, span), [&](const Obstacle& obstacle) {
                const Vec3 ownWay =
                    obstacle.motion
                        ? obstacle.velocityAt(capsule.separation(obstacle.shape, feet_).point) * span.seconds
                        : Vec3();
                const Vec3 relative = move - ownWay;
                const auto touch =
                    isZero(relative) ? std::nullopt : capsule.sweep(obstacle.shape, feet_, relative, tolerance);
                if (!touch) {
                    return 1.0;
                }
                const Vec3& normal = touch->separation.normal;
                const bool pushes = dot(normal, ownWay - carried) > 0 && obstacle.motion;
                const Vec3 way = pushes ? wayOfPush(normal, grounded_) : normal;
                allowed.add(way, dot(way, move) - dot(normal, relative) * (1 - touch->time) / dot(normal, way));
                longestPush = std::max(longestPush, length(ownWay - carried));
                if (!obstacle.motion) {
                    stillWalls.add(normal);
                }
                if (std::find(blockers.begin(), blockers.end(), obstacle.part) == blockers.end()) {
                    blockers.push_back(obstacle.part);
                }
                return 1.0;
            });
        if (allowed.size() == before) {
            inherited_ = grounded_ ? inherited_ : stillWalls.clip(inherited_);
            return move;
        }
        const auto pushed = allowed.project(carried);
        if (!pushed || length(pushed->point - carried) > maxSqueeze * longestPush + tolerance) {
            break;
        }
        move = pushed->point;
    }
    return std::nullopt;
}

void Body::moveBy(const Vec3& move) {
    feet_ += move;
    support_.height += move.Y;
    disturbed_ = true;
}

void Body::shift(const Vec3& move, const BodySettings& settings, const Surroundings& surroundings) {
    if (isZero(move)) {
        return;
    }
    CapsuleSpace around = space(settings, surroundings, std::nullopt);
    CapsuleMoves moves(around, settings, feet_);
    moves.fly(move);
    if (!grounded_) {
        inherited_ = moves.walls.clip(inherited_);
    }
    moveBy(moves.feet - feet_);
}

void Body::followJump(const BodySettings& settings, const Surroundings& surroundings) {
    if (const auto jump =
            jumpOfFloor(feet_ + upward(settings.radius), upward(-floorHeights * settings.height), surroundings)) {
        moveBy(jump->point(feet_) - feet_);
        passing_ = {};
        placed_ = false; // It was not there when the floor arrived, so that is no solid that has jumped onto it.
        wake();
    }
}

void Body::finishFrame(const BodySettings& settings, const Surroundings& surroundings) {
    const CapsuleSize capsule = size(settings);
    if (passing_.release({feet_ + upward(capsule.radius), capsule.height - 2 * capsule.radius, capsule.radius},
                         surroundings)) {
        wake();
    }
}

} // namespace irranim::detail
