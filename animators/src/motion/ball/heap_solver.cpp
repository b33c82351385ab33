#include "motion/ball/heap_solver.h"

#include "motion/ball/air.h"

namespace irranim::detail {
namespace {

/// Of two passes over the contacts each, one of them with friction.
constexpr int rounds = 4;
/// Shifts go on until no overlap is deeper than this many radii, for at most so many rounds.
constexpr double settledOverlap = 0.02;
constexpr int maxShiftRounds = 8;
/// Of the speed from falling half a radius.
constexpr double calmShare = 0.01;
/// In radii: the overlap that is left alone, the one that keeps two pressed together, and how fast a deep one is
/// undone.
constexpr double allowedOverlap = 2e-4;
constexpr double pressingOverlap = 0.005;
constexpr double partingRate = 6;
/// In radii: an overlap at which two balls have no room.
constexpr double crushedOverlap = 0.15;
/// In radii: a way so short that it cannot take a ball through a surface that it knows of.
constexpr double safeWay = 0.3;
/// Of a tick: what is solved for less than this says nothing of forces.
constexpr double leastTickShare = 0.1;

} // namespace

void HeapSolver::begin(double seconds) {
    seconds_ = seconds;
    spheres_.clear();
    members_.clear();
    memberOf_.clear();
    pairs_.clear();
    idlePairs_.clear();
    walls_.clear();
}

std::uint32_t HeapSolver::add(BallDriver& driver, const Ball::Step& step) {
    const BallSettings& settings = driver.settings;
    const Ball& ball = driver.ball;
    const auto index = static_cast<std::uint32_t>(members_.size());
    const auto own = static_cast<std::uint32_t>(spheres_.size());
    const Vec3 pull = pullOn(settings, ball.velocity()).acceleration * seconds_;
    const Vec3 velocity = ball.velocity();
    spheres_.emplace_back(settings, ball.position(), velocity + pull, ball.angularVelocity());
    memberOf_.push_back(index);
    const double reach = length(velocity + pull) * seconds_ + safeWay * settings.radius;
    Member member{&driver, own, static_cast<std::uint32_t>(walls_.size()), 0, reach, {}};
    BallContacts near;
    member.nearMovement = ball.gatherWithin(reach, seconds_, step, near);
    for (const BallContact& surface : near) {
        spheres_.emplace_back().motion.linear = surface.velocity;
        memberOf_.push_back(index);
        Contact contact{
            contactBetween(spheres_, own, static_cast<std::uint32_t>(spheres_.size() - 1), surface.normal())};
        contact.friction = surface.friction;
        contact.gap = surface.separation.distance - settings.radius;
        contact.closing = surface.approach(velocity);
        contact.part = surface.part;
        startFrom(contact, driver.company, 0, surface.part->surface.restitution.value_or(settings.restitution),
                  Ball::hopSpeed2(settings, surface.normal(), Ball::leastHop));
        walls_.push_back(contact);
    }
    member.floorSpin = near.empty() ? Vec3() : near.floor(widen(settings.gravity)).spin * double{settings.radius};
    member.endOfWalls = static_cast<std::uint32_t>(walls_.size());
    members_.push_back(member);
    return index;
}

void HeapSolver::addPair(std::uint32_t a, std::uint32_t b) {
    if (members_[a].driver->company.id > members_[b].driver->company.id) { // The first keeps their load.
        std::swap(a, b);
    }
    const BallDriver& first = *members_[a].driver;
    const BallDriver& second = *members_[b].driver;
    const Sphere& one = spheres_[members_[a].sphere];
    const Sphere& other = spheres_[members_[b].sphere];
    const double radii = one.radius + other.radius;
    const Vec3 offset = one.position - other.position;
    const Vec3 velocity = first.ball.velocity() - second.ball.velocity();
    // They are kept apart across the plane in which they would touch, or pass each other.
    Vec3 normal = offset;
    if (const double rate2 = dot(velocity, velocity), approach = -dot(offset, velocity);
        approach > 0 && rate2 * square(seconds_) > square(0.02 * radii)) {
        const double discriminant = square(approach) - rate2 * (dot(offset, offset) - square(radii));
        normal += velocity * std::clamp((approach - std::sqrt(std::max(discriminant, 0.0))) / rate2, 0.0, seconds_);
    }
    if (maxAbs(normal) < 1e-6 * radii) { // Made on one spot: each pair parts in a way of its own, and mostly sideways.
        const double angle = 2.399963 * (first.company.id + 7.0 * second.company.id);
        normal = inPlaneOf(first.settings, {std::cos(angle), 0.01, std::sin(angle)});
    }
    Contact contact{contactBetween(spheres_, members_[a].sphere, members_[b].sphere, unit(normal))};
    contact.gap = dot(contact.normal, offset) - radii;
    contact.closing = -dot(contact.normal, velocity);
    startFrom(contact, first.company, second.company.id, std::min(one.restitution, other.restitution),
              2 * maxAbs(widen(first.settings.gravity)) * Ball::leastHop * radii);
    (contact.load > 0 || contact.gap < contact.closing * seconds_ + 0.01 * radii ? pairs_ : idlePairs_)
        .push_back(contact);
}

void HeapSolver::startFrom(Contact& contact, const Company& company, std::uint32_t other, double restitution,
                           double hopSpeed2) const {
    const double bounce = restitution * contact.closing;
    // What gravity gives it in a tick is no impact.
    contact.bounce = bounce > 0 && square(bounce) > 4 * hopSpeed2 ? bounce : 0;
    for (const Company::Load& load : company.loads) {
        const double along = load.other == other ? dot(load.force, contact.normal) : 0;
        if (along * seconds_ > contact.load &&
            (other != 0 || square(along) * (1 + square(contact.friction)) > 0.9 * dot(load.force, load.force))) {
            contact.load = along * seconds_;
            contact.grip = limitLength(across(load.force, contact.normal) * seconds_, contact.friction * contact.load);
        }
    }
}

/// A capsule that presses balls into each other gives way, as it does to a single ball that has no room: it passes
/// through the one that it meets most squarely.
void HeapSolver::letCapsulePass() {
    const auto advance = [&](const Contact& wall) {
        const double speed = dot(wall.normal, spheres_[wall.b].motion.linear);
        return wall.part->isCapsule() && wall.gap < speed * seconds_ ? speed : 0;
    };
    const auto worst = std::max_element(walls_.begin(), walls_.end(),
                                        [&](const Contact& a, const Contact& b) { return advance(a) < advance(b); });
    const auto isCrushed = [&](const Contact& pair) {
        return pair.gap < -crushedOverlap * std::min(spheres_[pair.a].radius, spheres_[pair.b].radius);
    };
    if (worst == walls_.end() || advance(*worst) <= 0 || std::none_of(pairs_.begin(), pairs_.end(), isCrushed)) {
        return;
    }
    const std::uint32_t index = memberOf_[worst->a];
    members_[index].driver->ball.letPass(*worst->part);
    walls_.erase(worst);
    for (std::size_t i = index; i < members_.size(); ++i) {
        members_[i].firstWall -= i > index ? 1 : 0;
        --members_[i].endOfWalls;
    }
    for (std::vector<Contact>* contacts : {&pairs_, &walls_}) { // Its load would throw them apart.
        for (Contact& contact : *contacts) {
            contact.load = 0;
            contact.grip = {};
        }
    }
}

void HeapSolver::engageContacts() {
    for (std::size_t i = 0; i < idlePairs_.size();) {
        Contact& contact = idlePairs_[i];
        if (contact.gap + contact.parting(spheres_[contact.a], spheres_[contact.b]) * seconds_ < 0) {
            pairs_.push_back(std::exchange(contact, idlePairs_.back()));
            idlePairs_.pop_back();
        } else {
            ++i;
        }
    }
}

void HeapSolver::relax(bool withFriction) {
    for (std::vector<Contact>* contacts : {&pairs_, &walls_}) {
        for (Contact& contact : *contacts) {
            Sphere& one = spheres_[contact.a];
            Sphere& other = spheres_[contact.b];
            contact.relaxLoad(one, other, std::min(-contact.gap, 0.0) / seconds_);
            if (withFriction && (contact.load * contact.friction > 0 || !isZero(contact.grip))) {
                contact.relaxGrip(one, other);
                loads_[contact.a] += contact.load;
                loads_[contact.b] += contact.load;
            }
        }
    }
    for (std::size_t i = 0; withFriction && i < members_.size(); ++i) {
        Member& member = members_[i];
        Sphere& sphere = spheres_[member.sphere];
        const double most = spinPerImpulse *
                            std::min<double>(member.driver->settings.rollingResistance, sphere.friction) *
                            std::exchange(loads_[member.sphere], 0.0) * sphere.inverseMass;
        const Vec3 total = limitLength(member.resistance + member.floorSpin - sphere.motion.spin, most);
        sphere.motion.spin += total - std::exchange(member.resistance, total);
    }
}

double HeapSolver::shiftApart(const Contact& contact) {
    const Sphere& one = spheres_[contact.a];
    const Sphere& other = spheres_[contact.b];
    Vec3& shift = shifts_[contact.a];
    Vec3& otherShift = shifts_[contact.b];
    const double radius = contact.part ? one.radius : std::min(one.radius, other.radius);
    const double gap = std::max(contact.gap + allowedOverlap * radius, -partingRate * radius * seconds_);
    const double overlap = -gap - contact.parting(one, other) * seconds_ - dot(contact.normal, shift - otherShift);
    const double push = std::max(overlap, 0.0) * contact.mass;
    shift += contact.normal * (push * one.inverseMass);
    otherShift -= contact.normal * (push * other.inverseMass);
    return overlap / radius;
}

/// From where their velocities would take them, which also makes up for a solve that has not come to its end.
void HeapSolver::shiftApart() {
    double deepest = infinity;
    for (int round = 0; round < maxShiftRounds && deepest > settledOverlap; ++round) {
        deepest = 0;
        tight_.clear();
        for (const std::vector<Contact>* contacts : {&idlePairs_, &pairs_, &walls_}) {
            for (const Contact& contact : *contacts) {
                const double overlap = shiftApart(contact);
                deepest = std::max(deepest, overlap);
                if (overlap > -settledOverlap) {
                    tight_.push_back(&contact);
                }
            }
        }
        for (int again = 0; again < 3 && deepest > settledOverlap; ++again) {
            std::for_each(tight_.begin(), tight_.end(), [&](const Contact* contact) { shiftApart(*contact); });
        }
    }
    for (Member& member : members_) {
        member.shift = shifts_[member.sphere];
    }
}

/// However hard others press.
void HeapSolver::keepOutOfWalls(Member& member) {
    Vec3& velocity = spheres_[member.sphere].motion.linear;
    velocity = inPlaneOf(member.driver->settings, velocity);
    member.shift = inPlaneOf(member.driver->settings, member.shift);
    if (member.firstWall == member.endOfWalls) {
        return;
    }
    HalfSpaces allowed;
    double fastestWall = 0;
    std::for_each(walls_.begin() + member.firstWall, walls_.begin() + member.endOfWalls, [&](const Contact& wall) {
        fastestWall = std::max(fastestWall, length(spheres_[wall.b].motion.linear));
        allowed.add(wall.normal, dot(wall.normal, spheres_[wall.b].motion.linear) - std::max(wall.gap, 0.0) / seconds_);
    });
    const auto own = allowed.project(velocity);
    const auto whole = allowed.project(velocity + member.shift / seconds_);
    // What a wedge would squeeze out faster is crushed, as a single ball is.
    if (own && whole && length(own->point) <= 1.001 * length(velocity) + maxSqueeze * fastestWall) {
        velocity = own->point;
        member.shift = limitLength((whole->point - velocity) * seconds_, 2 * length(member.shift));
    }
}

/// Those that hit in this tick slow down to touch at its end, and leave from there.
void HeapSolver::bounce(std::vector<Knock>& knocks) {
    for (const std::vector<Contact>* contacts : {&pairs_, &walls_}) {
        for (const Contact& contact : *contacts) {
            if (contact.bounce == 0 || contact.load == 0) {
                continue;
            }
            const Sphere& one = spheres_[contact.a];
            const Sphere& other = spheres_[contact.b];
            Vec3& after = members_[memberOf_[contact.a]].driver->company.afterTick;
            Vec3 none;
            Vec3& otherAfter = contact.part ? none : members_[memberOf_[contact.b]].driver->company.afterTick;
            const double parting = contact.parting(one, other) + dot(contact.normal, after - otherAfter);
            // No faster than the blow that it has taken gives, so that none gains energy.
            const double impulse = std::clamp((contact.bounce - parting) * contact.mass, 0.0,
                                              std::max(-2 * parting * contact.mass, 0.0) +
                                                  contact.load * contact.bounce / contact.closing);
            after += contact.normal * (impulse * one.inverseMass);
            otherAfter -= contact.normal * (impulse * other.inverseMass);
            knocks.push_back({memberOf_[contact.a],
                              memberOf_[contact.b],
                              {one.position - contact.normal * (one.radius + contact.gap), contact.normal,
                               contact.closing, contact.part}});
        }
    }
}

void HeapSolver::keepLoads() {
    const bool tellsForces = seconds_ > leastTickShare * ballTickSeconds;
    for (const Member& member : members_) {
        Company& company = member.driver->company;
        company.pressed = !tellsForces;
        company.resistance = tellsForces ? member.resistance / seconds_ : company.resistance;
        company.loads.resize(tellsForces ? 0 : company.loads.size());
    }
    for (const std::vector<Contact>* contacts : {&pairs_, &walls_}) {
        for (const Contact& contact : *contacts) {
            const bool bears = contact.load > 0 && contact.bounce == 0;
            if (!tellsForces || (!bears && contact.gap > -pressingOverlap * spheres_[contact.a].radius)) {
                continue;
            }
            Company& one = members_[memberOf_[contact.a]].driver->company;
            Company& other = members_[memberOf_[contact.b]].driver->company;
            one.pressed = one.pressed || !contact.part;
            other.pressed = other.pressed || !contact.part;
            if (bears) {
                one.loads.push_back(
                    {contact.part ? 0 : other.id, (contact.normal * contact.load + contact.grip) / seconds_});
            }
        }
    }
}

double HeapSolver::energy() const {
    double sum = 0;
    for (const Member& member : members_) {
        const BallVelocity& motion = spheres_[member.sphere].motion;
        sum += (dot(motion.linear, motion.linear) + dot(motion.spin, motion.spin) / spinPerImpulse) *
               member.driver->settings.mass;
    }
    return sum;
}

/// Neither loads that no longer hold nor a wedge of moving surfaces may throw the heap about.
void HeapSolver::limitGain(double energyBefore, double fastestSquared) {
    const bool isPushed =
        std::any_of(members_.begin(), members_.end(), [](const Member& member) { return member.nearMovement; });
    const double after = energy();
    for (std::size_t i = 0; after > energyBefore && i < members_.size(); ++i) {
        BallVelocity& motion = spheres_[members_[i].sphere].motion;
        const double share = std::sqrt(energyBefore / after);
        const double most = std::sqrt(fastestSquared);
        motion = isPushed ? BallVelocity{limitLength(motion.linear, most), limitLength(motion.spin, 2 * most)}
                          : BallVelocity{motion.linear * share, motion.spin * share};
    }
}

void HeapSolver::solve(std::vector<Knock>& knocks) {
    letCapsulePass();
    const double before = energy();
    double fastest = 0;
    for (const Sphere& sphere : spheres_) {
        fastest =
            std::max(fastest, sphere.motion.linear.getLengthSQ() * (sphere.inverseMass > 0 ? 1 : square(maxSqueeze)));
    }
    loads_.assign(spheres_.size(), 0);
    shifts_.assign(spheres_.size(), {});
    for (const std::vector<Contact>* contacts : {&pairs_, &walls_}) {
        for (const Contact& contact : *contacts) {
            if (contact.load > 0) {
                contact.push(spheres_[contact.a], spheres_[contact.b], contact.load);
                contact.rub(spheres_[contact.a], spheres_[contact.b], contact.grip);
            }
        }
    }
    for (Member& member : members_) {
        member.resistance = member.driver->company.resistance * seconds_;
        spheres_[member.sphere].motion.spin += member.resistance;
    }
    for (int round = 0; round < rounds; ++round) {
        relax(true);
        engageContacts();
        relax(false);
    }
    limitGain(before, fastest);
    if (seconds_ > leastTickShare * ballTickSeconds) {
        shiftApart();
    }
    for (Member& member : members_) {
        keepOutOfWalls(member);
    }
    bounce(knocks);
    keepLoads();
    for (const Member& member : members_) {
        member.driver->company.afterTick -= member.shift / seconds_;
    }
}

HeapSolver::Result HeapSolver::resultOf(std::uint32_t index) const {
    const Member& member = members_[index];
    const Sphere& sphere = spheres_[member.sphere];
    const Vec3 velocity = sphere.motion.linear + member.shift / seconds_;
    const double known = member.firstWall == member.endOfWalls ? member.reach : safeWay * sphere.radius;
    const double calm2 = square(calmShare) * maxAbs(widen(member.driver->settings.gravity)) * sphere.radius;
    return {{velocity, sphere.motion.spin},
            !member.nearMovement && dot(velocity, velocity) * square(seconds_) <= square(known),
            !member.nearMovement &&
                std::max(dot(velocity, velocity), dot(sphere.motion.spin, sphere.motion.spin)) <= calm2};
}

} // namespace irranim::detail
