#include "motion/body/capsule_moves.h"

#include "motion/tread.h"

namespace irranim::detail {
namespace {

/// Surfaces that one move may meet. The rest of it is dropped.
constexpr int maxSlides = 6;

/// A plane's rise per unit on the map.
Vec3 gradientOf(const Vec3& normal) {
    return level(normal) / -normal.Y;
}

} // namespace

CapsuleMoves::CapsuleMoves(CapsuleSpace& space, const BodySettings& body, const Vec3& start)
    : feet(start), space_(space), body_(body), leastGroundY_(std::cos(body.maxSlope * radiansPerDegree) - 1e-5) {}

void CapsuleMoves::escape() {
    const double radius = space_.size.radius;
    for (int attempt = 0; attempt < 8; ++attempt) {
        HalfSpaces room;
        HalfSpaces touching;
        space_.forEachTouching(feet, [&](const Separation& contact) {
            const double depth = radius - contact.distance;
            // Straight up out of the ground, so that it stays where it was put on the map.
            if (depth > 2 * space_.slack && isWalkable(contact.normal)) {
                room.add(upward(1), depth / contact.normal.Y);
            } else if (depth > 2 * space_.slack) {
                room.add(contact.normal, depth);
            } else {
                touching.add(contact.normal);
            }
        });
        if (room.size() == 0) {
            return;
        }
        for (std::size_t i = 0; i < touching.size(); ++i) {
            room.add(touching.normal(i));
        }
        const auto way = room.project({});
        if (!way) {
            return;
        }
        const Vec3 move = limitLength(way->point, space_.size.height);
        const auto blocker = space_.sweep(feet, move);
        feet += move * (blocker ? blocker->time : 1);
    }
}

void CapsuleMoves::noteWall(const CapsuleSpace::Blocker& blocker) {
    walls.add(blocker.separation.normal);
    wall = blocker;
}

void CapsuleMoves::fly(const Vec3& move) {
    double left = 1;
    for (int slide = 0; slide < maxSlides; ++slide) {
        const Vec3 step = walls.clip(move) * left;
        const auto blocker = space_.sweep(feet, step);
        feet += step * (blocker ? blocker->time : 1);
        if (!blocker) {
            return;
        }
        left *= 1 - blocker->time;
        noteWall(*blocker);
    }
}

std::optional<Support> CapsuleMoves::fall(const Vec3& move, bool falling) {
    HalfSpaces slopes; // Too steep to gain height on, so upright for the move's level part.
    HalfSpaces surfaces;
    bool metGround = false;
    double left = 1;
    for (int slide = 0; slide < maxSlides; ++slide) {
        const Vec3 step = surfaces.clip(slopes.clip(level(move)) + upward(move.Y)) * left;
        const auto blocker = space_.sweep(feet, step);
        feet += step * (blocker ? blocker->time : 1);
        if (!blocker) {
            break;
        }
        left *= 1 - blocker->time;
        const Vec3& normal = blocker->separation.normal;
        const bool isGround = falling ? canStandOn(blocker->separation) : isWalkable(normal);
        if (falling && isGround) {
            const double height = blocker->separation.point.Y;
            auto support = walk(level(move) * left, {normal, height, true});
            landing = blocker;
            return support;
        }
        surfaces.add(normal);
        if (!isGround) {
            noteWall(*blocker);
            if (normal.Y > 0.01) {
                slopes.add(unit(level(normal)));
                metGround = true;
            }
        }
    }
    return falling && metGround ? settle(0.05 * space_.size.radius, {}) : std::nullopt;
}

std::optional<Support> CapsuleMoves::walk(const Vec3& move, const Support& from) {
    const double startY = feet.Y;
    if (!isZero(move)) {
        slideOnGround(move, isWalkable(from.normal) ? from.normal : upward(1), body_.stepHeight > 0 ? &from : nullptr);
    }
    const double steepest = std::sqrt(1 - square(leastGroundY_)) / leastGroundY_;
    const double drop = std::max<double>(body_.stepHeight, length(move) * steepest) + 4 * space_.slack;
    const Vec3 top = feet;
    auto support = settle(drop + std::max(feet.Y - startY, 0.0), move);
    // Contacts on slopes lie above the feet, so on faces it is the feet that tell how far it has dropped.
    if (support && (support->height >= from.height - drop || (from.onFace && feet.Y >= startY - drop))) {
        return support;
    }
    feet = top;
    return std::nullopt;
}

void CapsuleMoves::slideOnGround(const Vec3& move, Vec3 groundNormal, const Support* stepFrom) {
    double left = 1;
    for (int slide = 0; slide < maxSlides; ++slide) {
        // On the map, a wall is its crease with the ground.
        const Vec3 gradient = gradientOf(groundNormal);
        HalfSpaces creases;
        for (std::size_t i = 0; i < walls.size(); ++i) {
            creases.add(unit(level(walls.normal(i)) + gradient * walls.normal(i).Y));
        }
        const Vec3 onMap = creases.clip(move) * left;
        if (maxAbs(onMap) <= 1e-9 * maxAbs(move)) {
            return;
        }
        const Vec3 step = onMap + upward(dot(gradient, onMap));
        const auto blocker = space_.sweep(feet, step);
        feet += step * (blocker ? blocker->time : 1);
        if (!blocker) {
            return;
        }
        left *= 1 - blocker->time;
        if (isWalkable(blocker->separation.normal)) {
            groundNormal = blocker->separation.normal;
        } else if (stepFrom && stepUp(onMap * (1 - blocker->time), *blocker, *stepFrom)) {
            return;
        } else {
            noteWall(*blocker);
        }
    }
}

double CapsuleMoves::liftAndGo(const Vec3& move, double most) {
    const double shoulders = feet.Y + space_.size.height - space_.size.radius;
    const auto isOverhead = [&](const Separation& contact) {
        return contact.normal.Y < -0.01 || contact.point.Y > shoulders;
    };
    // Halves the range between lifts at which its foot is stopped, and those at which its head is.
    constexpr int maxHalvings = 12;
    double best = most;
    double furthest = -1;
    double low = 0;
    double high = most;
    for (int halving = 0; halving <= maxHalvings && furthest < 1 && low < high; ++halving) {
        const double lift = halving == 0 ? most : 0.5 * (low + high);
        const auto blocker = space_.sweep(feet + upward(lift), move);
        if (const double share = blocker ? blocker->time : 1; share > furthest) {
            furthest = share;
            best = lift;
        }
        (blocker && isOverhead(blocker->separation) ? high : low) = lift;
    }
    feet.Y += best;
    if (furthest == 1) {
        feet += move;
    } else {
        slideOnGround(move, upward(1), nullptr);
    }
    return best;
}

bool CapsuleMoves::isTread(const Vec3& edge, const Vec3& inward) {
    const auto [from, to] = wayOverTread(edge, inward, space_.size.radius, body_.maxSlope);
    return space_.isClear(from, to);
}

/// A round foot could rest on any little ledge of a rough wall.
bool CapsuleMoves::canStandOn(const Separation& contact) {
    return isWalkable(contact.normal) && (contact.feature == Feature::Face || contact.normal.Y > 0.999 ||
                                          isTread(contact.point, -unit(level(contact.normal))));
}

bool CapsuleMoves::stepUp(const Vec3& move, const CapsuleSpace::Blocker& riser, const Support& from) {
    const Separation& contact = riser.separation;
    const double highest = from.height + body_.stepHeight + 2 * space_.slack;
    const Vec3 aboveHighest(contact.point.X, highest, contact.point.Z);
    if (contact.normal.Y < -0.01 || highest <= feet.Y ||
        riser.shape.separation(aboveHighest).distance < 0.5 * space_.slack) {
        return false;
    }

    CapsuleMoves trial(space_, body_, feet);
    const Vec3 up = upward(highest - feet.Y);
    auto ceiling = space_.sweep(feet, up);
    if (const Vec3 normal = ceiling ? ceiling->separation.normal : Vec3(); ceiling && normal.Y > -0.7) {
        // A wall that leans over it, which it has to leave a little.
        const Vec3 away = level(normal) * (-dot(normal, up) * (1 - ceiling->time) / dot(normal, level(normal)));
        if (dot(away, move) > -0.5 * length(away) * length(move) && !space_.sweep(feet, away)) {
            trial.feet += away;
            ceiling = space_.sweep(trial.feet, up);
        }
    }
    const double lift = trial.liftAndGo(move, up.Y * (ceiling ? ceiling->time : 1));
    // Without headway into the riser, this would be brushing along a wall.
    const Vec3 into = -unit(level(contact.normal));
    if (dot(trial.feet - feet, into) <= 0.01 * dot(move, into)) {
        return false;
    }
    const Vec3 raised = trial.feet;
    if (const auto support = trial.settle(lift + 2 * space_.slack, move)) {
        // A face that it stands squarely on may slope up to the contact.
        const bool tooHigh = support->height > highest && !support->onFace;
        const Separation& landed = trial.landing->separation;
        const bool inNotch = !support->onFace && isWalkable(landed.normal) && !isTread(landed.point, into);
        if (tooHigh || inNotch || dot(trial.feet - feet, into) <= 0.5 * dot(raised - feet, into)) {
            return false;
        }
    } else if (space_.sweep(raised, upward(-lift))) {
        return false;
    } else {
        trial.feet.Y -= lift;
    }
    feet = trial.feet;
    if (trial.wall) {
        noteWall(*trial.wall);
    }
    return true;
}

std::optional<Support> CapsuleMoves::settle(double depth, const Vec3& heading) {
    const Vec3 start = feet;
    HalfSpaces slopes;
    Vec3 way = upward(-1);
    double flattest = 0;
    for (int slide = 0; slide < maxSlides; ++slide) {
        const Vec3 step = way * ((start.Y - depth - feet.Y) / way.Y);
        const auto blocker = space_.sweep(feet, step);
        if (!blocker) {
            break;
        }
        feet += step * blocker->time;
        landing = blocker;
        const Separation& contact = blocker->separation;
        if (canStandOn(contact)) {
            return Support{contact.normal, contact.point.Y, contact.feature == Feature::Face};
        }
        if (auto lip = lipOf(*blocker, heading)) {
            return lip;
        }
        // Steep faces hold it up where their crease is no steeper than ground.
        slopes.add(contact.normal);
        way = slopes.clip(upward(-1));
        flattest = std::max(flattest, contact.normal.Y);
        if (const Vec3 normal = unit(way + upward(1)); isWalkable(normal) && normal.Y > flattest + 1e-6) {
            return Support{normal, feet.Y, false};
        }
    }
    feet = start;
    return std::nullopt;
}

/// A round foot meets the edge of a step at a steep angle. That is support if there is ground just beyond
/// the edge, and the capsule is climbing onto it or has a stair below.
std::optional<Support> CapsuleMoves::lipOf(const CapsuleSpace::Blocker& blocker, const Vec3& heading) {
    const Separation& contact = blocker.separation;
    const double radius = space_.size.radius;
    if (contact.normal.Y <= 0 || blocker.shape.kind != Shape::Kind::Triangle) {
        return std::nullopt;
    }
    const Vec3 inward = -unit(level(contact.normal));
    const auto beyond = [&](double distance) {
        return space_.floorBelow(contact.point + inward * distance + upward(0.95 * radius), 0.97 * radius);
    };
    double height = contact.point.Y;
    auto top = beyond(0.02 * radius);
    if ((top ? !isWalkable(top->normal) : contact.feature == Feature::Face) || !isTread(contact.point, inward)) {
        // Past a bevel, or the last few courses of a kerb.
        const Vec3 above = contact.point + upward(0.95 * radius);
        const Vec3 past = above + inward * (0.5 * radius);
        top = beyond(0.5 * radius);
        if (!top || !isWalkable(top->normal) || !space_.isClear(above, past) ||
            !isTread({past.X, top->height, past.Z}, inward)) {
            return std::nullopt;
        }
        height = top->height;
    }
    if (dot(heading, inward) <= 0) {
        const auto stair = space_.floorBelow(feet + upward(radius), radius + body_.stepHeight);
        if (!stair || !isWalkable(stair->normal)) {
            return std::nullopt;
        }
    }
    return Support{contact.normal, height, false};
}

} // namespace irranim::detail
