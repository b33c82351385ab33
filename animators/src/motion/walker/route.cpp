#include "motion/walker/route.h"

#include <cstring>

namespace irranim::detail {

bool Route::hasSamePlaces(const std::vector<Waypoint>& other) const {
    return std::equal(waypoints_.begin(), waypoints_.end(), other.begin(), other.end(),
                      [](const Waypoint& a, const Waypoint& b) { return same(a.position, b.position); });
}

std::uint32_t Route::digest() const {
    std::uint32_t digest = 0;
    for (const Waypoint& waypoint : waypoints_) {
        for (const float coordinate : {waypoint.position.X, waypoint.position.Y, waypoint.position.Z}) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, &coordinate, sizeof bits);
            digest = (digest ^ bits ^ digest >> 15U) * 16777619U + 1;
        }
    }
    return digest;
}

void Route::noteAppended() {
    // The old last leg now has a corner at its end.
    lengths_.resize(std::min(lengths_.size(), std::max<std::size_t>(waypoints_.size(), 2) - 2));
}

bool Route::takesTime(bool onMap) const {
    const Vec3f& first = waypoints_.front().position;
    return std::any_of(waypoints_.begin(), waypoints_.end(), [&](const Waypoint& waypoint) {
        const Vec3f& place = waypoint.position;
        return waypoint.wait > 0 || place.X != first.X || place.Z != first.Z || (!onMap && place.Y != first.Y);
    });
}

std::optional<RouteCursor> Route::after(RouteCursor cursor, Repeat repeat, bool onMap) const {
    const auto last = static_cast<std::uint32_t>(waypoints_.size() - 1);
    if (cursor.index != (cursor.backwards ? 0 : last)) {
        return RouteCursor{cursor.backwards ? cursor.index - 1 : cursor.index + 1, cursor.backwards};
    }
    if (repeat == Repeat::Once || last == 0 || !takesTime(onMap)) {
        return std::nullopt;
    }
    if (cursor.backwards) {
        return RouteCursor{1, false};
    }
    return repeat == Repeat::Loop ? RouteCursor{0, false} : RouteCursor{last - 1, true};
}

Leg Route::legTo(RouteCursor cursor, const Leg& previous, Repeat repeat, bool onMap) const {
    const Waypoint& goal = waypoints_[cursor.index];
    const auto next = goal.wait > 0 ? std::nullopt : after(cursor, repeat, onMap);
    return {same(previous.after, previous.to) ? previous.to : previous.from, previous.to, goal.position,
            next ? waypoints_[next->index].position : goal.position};
}

const LegShape& Route::curveOf(const Leg& leg, const GaitSettings& gait, bool onMap) {
    const auto measure = [&] { return Curve{leg, gait.cornerRadius, gait.corners, onMap, {leg, gait, onMap}}; };
    if (!curve_) {
        curve_ = std::make_unique<Curve>(measure());
    } else if (!sameBits(curve_->leg, leg) || curve_->cornerRadius != gait.cornerRadius ||
               curve_->corners != gait.corners || curve_->onMap != onMap) {
        *curve_ = measure();
    }
    return curve_->shape;
}

double Route::lengthAfter(RouteCursor cursor, const Leg& leg, const GaitSettings& gait, bool onMap) const {
    const auto lengthOf = [&](const Leg& other) { return LegShape(other, gait, onMap).lengthFrom(0); };
    const std::size_t end = cursor.backwards ? 0 : waypoints_.size() - 1;
    if (cursor.index == end) {
        return 0;
    }
    for (auto i = static_cast<std::uint32_t>(lengths_.size()); i < waypoints_.size(); ++i) {
        if (i == 0) {
            lengths_.push_back(0);
            continue;
        }
        const Vec3f& before = waypoints_[i > 1 ? i - 2 : 0].position;
        const Leg arrival = legTo({i - 1, false}, Leg::straight(before, before), gait.repeat, onMap);
        lengths_.push_back(lengths_.back() + lengthOf(legTo({i, false}, arrival, gait.repeat, onMap)));
    }
    // The next leg's shape depends on where this one came from; those after it do not.
    const RouteCursor next = *after(cursor, gait.repeat, onMap);
    return lengthOf(legTo(next, leg, gait.repeat, onMap)) + std::abs(lengths_[end] - lengths_[next.index]);
}

} // namespace irranim::detail
