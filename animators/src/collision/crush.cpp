#include "collision/crush.h"

#include "geometry/sweep.h"

namespace irranim::detail {
namespace {

/// A cube's faces and corners, seen from its middle.
constexpr std::size_t directionCount = 14;
/// A room may have a door or a window in this many of them.
constexpr std::size_t maxOpenings = 2;

Vec3 direction(std::size_t index) {
    const auto sign = [&](unsigned bit) { return (index >> bit & 1U) != 0 ? 1.0 : -1.0; };
    if (index < 8) {
        return unit({sign(0), sign(1), sign(2)});
    }
    const std::size_t axis = (index - 8) / 2;
    return Vec3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0) * sign(0);
}

/// Ranks the parts that crush something, by what else around it moves as they do.
class Ranking {
public:
    /// Parts whose velocities differ by less than `alike` move as one.
    Ranking(const Surroundings& surroundings, const Vec3& centre, double ago, double reach, double alike)
        : surroundings_(surroundings), centre_(centre), ago_(ago), reach_(reach), alike_(alike) {}

    /// The higher, the better it holds.
    [[nodiscard]] double rankOf(const ColliderPart& part, const SurfaceMotion& motion) const {
        const bool still = length(motion.velocity.point(centre_)) <= alike_;
        if (!part.mesh) {
            return part.isPlane() ? 5 : (still ? -1 : -2);
        }
        std::size_t covered = 0;
        double distance = 0;
        for (std::size_t i = 0; i < directionCount; ++i) {
            const auto share = nearestAlike(direction(i) * reach_, motion);
            covered += share ? 1 : 0;
            distance += share.value_or(1) / directionCount;
        }
        if (covered + maxOpenings >= directionCount) {
            return 4 - distance;
        }
        return still ? 2 : static_cast<double>(covered) / directionCount;
    }

private:
    [[nodiscard]] std::optional<double> nearestAlike(const Vec3& delta, const SurfaceMotion& motion) const {
        std::optional<double> share;
        surroundings_.search({centre_, centre_ + delta, 0, Search::Among::All, {ago_}}, [&](const Obstacle& obstacle) {
            if (const auto hit = obstacle.shape.castRay(centre_, delta, share.value_or(1));
                hit && !obstacle.part->isCapsule()) {
                const Vec3 point = centre_ + delta * hit->fraction;
                if (length(obstacle.velocityAt(point) - motion.velocity.point(point)) <= alike_) {
                    share = hit->fraction;
                }
            }
            return share.value_or(1);
        });
        return share;
    }

    const Surroundings& surroundings_;
    Vec3 centre_;
    double ago_, reach_, alike_;
};

} // namespace

const ColliderPart* weakestOf(const PartList& parts, const Surroundings& surroundings, const Vec3& centre,
                              double radius, double ago) {
    const ColliderSet& world = *surroundings.world;
    const auto motionOf = [&](const ColliderPart& part) {
        return world.motionOf(part, world.poseAt(part, ago), {ago}, false);
    };
    double closing = 0;
    double noise = 0;
    double reach = 100 * radius; // Or across the largest part, which may be one wall of a room.
    const Vec3 first = motionOf(*parts[0]).velocity.point(centre);
    for (const ColliderPart* part : parts) {
        closing = std::max(closing, length(motionOf(*part).velocity.point(centre) - first));
        noise = std::max(noise, part->isMoving() ? world.velocityNoise(*part, centre) : 0);
        reach = std::max(reach, part->mesh ? 2 * length(part->bounds().high - part->bounds().low) : 0);
    }
    if (closing == 0) {
        return nullptr;
    }
    const Ranking ranking(surroundings, centre, ago, reach, std::clamp(noise, 0.1 * closing, 0.5 * closing));
    const ColliderPart* weakest = nullptr;
    std::pair lowest(infinity, 0.0);
    for (const ColliderPart* part : parts) {
        // Of equals the faster passes, so that the order of adding does not decide.
        const SurfaceMotion motion = motionOf(*part);
        if (const std::pair rank(ranking.rankOf(*part, motion), -length(motion.velocity.point(centre)));
            rank < lowest) {
            weakest = part;
            lowest = rank;
        }
    }
    // Two walls of one room only seem to close, by rounding or as the room turns.
    return lowest.first >= 3 && closing <= 2 * noise + 4 * radius * length(motionOf(*weakest).spin) ? nullptr : weakest;
}

bool Passing::addJumpsOnto(const Vec3& point, const Surroundings& surroundings) {
    if (!surroundings.world || !surroundings.world->hasJumps()) {
        return false;
    }
    const std::size_t before = keys_.size();
    surroundings.world->forEachPart(point, point, 0, leftOutOf(surroundings).filter, [&](const ColliderPart& part) {
        if (PartPose old; part.jumpedFrom() && part.encloses(part.pose(), point) && old.set(*part.jumpedFrom()) &&
                          !part.encloses(old, point)) {
            add(part);
        }
    });
    return keys_.size() > before;
}

void Passing::addCapsulesAt(const Vec3& centre, double radius, const Surroundings& surroundings) {
    leftOutOf(surroundings).search({centre, centre, radius, Search::Among::AllAsStill}, [&](const Obstacle& obstacle) {
        if (obstacle.part->isCapsule() &&
            obstacle.shape.separation(centre).distance < radius - 2 * slackFor(radius, centre)) {
            add(*obstacle.part);
        }
        return 1.0;
    });
}

bool Passing::releaseAny(const Volume& volume, const Surroundings& surroundings) {
    const Vec3 high = volume.low + upward(volume.rise);
    const double touching = volume.radius - slackFor(volume.radius, volume.low);
    auto kept = keys_.begin();
    const auto keepIfHeld = [&](const ColliderPart& part) {
        const auto key = std::find(kept, keys_.end(), part.key);
        if (key == keys_.end()) {
            return;
        }
        bool overlaps = false;
        part.search(part.pose(), volume.low, high, volume.radius, 1.0F, [&](const Shape& shape) {
            overlaps = overlaps || shape.separation(volume.low, volume.rise).distance < touching;
        });
        if (overlaps || part.encloses(part.pose(), volume.centre())) {
            std::iter_swap(kept++, key);
        }
    };
    if (surroundings.world) {
        surroundings.world->forEachPart(volume.low, high, volume.radius, {}, keepIfHeld);
    }
    const bool released = kept != keys_.end();
    keys_.erase(kept, keys_.end());
    return released;
}

std::optional<Transform> jumpOfFloor(const Vec3& point, const Vec3& down, const Surroundings& surroundings) {
    if (!surroundings.world || !surroundings.world->hasJumps()) {
        return std::nullopt;
    }
    std::optional<Transform> jump;
    double nearest = infinity;
    surroundings.world->forEachPart(point, point + down, 0, surroundings.filter, [&](const ColliderPart& part) {
        PartPose before = part.pose();
        if (part.jumpedFrom()) {
            before.set(*part.jumpedFrom());
        }
        if (const auto hit = part.castRay(before, point, down); hit && hit->fraction < nearest && !part.isCapsule()) {
            nearest = hit->fraction;
            jump = part.jumpedFrom() ? std::optional(part.pose().toWorld * before.toLocal) : std::nullopt;
        }
    });
    return jump;
}

} // namespace irranim::detail
