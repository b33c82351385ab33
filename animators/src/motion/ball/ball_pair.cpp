#include "motion/ball/ball_pair.h"

namespace irranim::detail {
namespace {

constexpr int maxReflections = 1000;
constexpr int maxRelaxations = 200;
/// Of the blow's speed: closing more slowly than this is rounding.
constexpr double leastShare = 1e-9;
/// With losses the rounds may never end. From this share on, what is left is stopped.
constexpr double collapsedShare = 1e-4;

/// Brings contacts to where none closes. Without their restitution, that is a projection.
template <class Iterator>
void stopClosing(std::vector<Sphere>& spheres, Iterator first, Iterator last, double precision) {
    double change = infinity;
    for (int relaxation = 0; relaxation < maxRelaxations && change > precision; ++relaxation) {
        change = 0;
        std::for_each(first, last, [&](PairContact& contact) {
            change =
                std::max(change, std::abs(contact.relaxLoad(spheres[contact.a], spheres[contact.b], 0)) / contact.mass);
        });
        change = last - first == 1 ? 0 : change;
    }
}

} // namespace

bool passBlowOn(std::vector<Sphere>& spheres, std::vector<PairContact>& contacts, std::vector<Knock>& knocks) {
    const auto closingOf = [&](const PairContact& contact) {
        return -contact.parting(spheres[contact.a], spheres[contact.b]);
    };
    double blow = 0;
    for (int round = 0; round < maxReflections; ++round) {
        double fastest = 0;
        for (PairContact& contact : contacts) {
            fastest = std::max(fastest, closingOf(contact));
            contact.load = 0;
            contact.grip = {};
        }
        blow = std::max(blow, fastest);
        const auto closing = std::partition(contacts.begin(), contacts.end(), [&](const PairContact& contact) {
            return closingOf(contact) > leastShare * blow;
        });
        if (closing == contacts.begin()) {
            return true;
        }
        double restitution = 1;
        std::for_each(contacts.begin(), closing, [&](const PairContact& contact) {
            const Sphere& one = spheres[contact.a];
            restitution = std::min({restitution, one.restitution, spheres[contact.b].restitution});
            const auto isKnown = [&](const Knock& knock) { return knock.a == contact.a && knock.b == contact.b; };
            if (closingOf(contact) > collapsedShare * blow && std::none_of(knocks.begin(), knocks.end(), isKnown)) {
                knocks.push_back({contact.a,
                                  contact.b,
                                  {one.position - contact.normal * one.radius, contact.normal, closingOf(contact)}});
            }
        });
        if (restitution < 1 && fastest < collapsedShare * blow) {
            stopClosing(spheres, contacts.begin(), contacts.end(), leastShare * blow);
            return true;
        }
        stopClosing(spheres, contacts.begin(), closing, 1e-15 * blow);
        std::for_each(contacts.begin(), closing, [&](PairContact& contact) {
            contact.push(spheres[contact.a], spheres[contact.b], restitution * contact.load);
            contact.load *= 1 + restitution;
        });
        // Several times over, so that it matters little which is first.
        for (int relaxation = 0; relaxation < (closing - contacts.begin() > 1 ? 16 : 1); ++relaxation) {
            std::for_each(contacts.begin(), closing,
                          [&](PairContact& contact) { contact.relaxGrip(spheres[contact.a], spheres[contact.b]); });
        }
    }
    return false;
}

std::optional<double> timeOfImpact(const Trajectory& relative, double radii, double slack, double limit) {
    // Most pairs fly under one gravity, and pass each other or part.
    if (const double approach = -dot(relative.origin, relative.velocity);
        isZero(relative.acceleration) &&
        (approach <= 0 ||
         square(approach) < relative.velocity.getLengthSQ() * (relative.origin.getLengthSQ() - square(radii)))) {
        return std::nullopt;
    }
    const auto measure = [](const Vec3& offset) {
        const double distance = length(offset);
        return Separation{distance, {}, distance > 0 ? offset / distance : upward(1), {}, Feature::Face};
    };
    const Separation start = measure(relative.origin);
    const auto touch = mayTouch(start, relative, radii, limit)
                           ? firstBlock(measure, start, relative, radii, slack, limit, true)
                           : std::nullopt;
    return touch ? std::optional(touch->time) : std::nullopt;
}

} // namespace irranim::detail
