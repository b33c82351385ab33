#include "collision/part_motion.h"

namespace irranim::detail {

void PartMotion::set(const Transform& from, const Transform& to, const Box& local) {
    screw_ = Screw(from, to);
    end_ = to;
    keys_.clear();
    topSpeed_ = from.hasSameAxes(to) ? length(to.origin - from.origin) : screw_.longestWay(local);
    swept = from.box(local);
    swept.add(to.box(local));
    swept = swept.grown(topSpeed_ * length(turn()) / 8); // How far an arc strays from its chord.
}

void PartMotion::follow(const Track& track, const Box& local) {
    keys_.clear();
    topSpeed_ = 0;
    Box origins;
    for (const Key& key : track) {
        if (!keys_.empty()) {
            const double share = key.share - keys_.back().share;
            topSpeed_ = std::max(topSpeed_, length(key.origin - keys_.back().origin) / (share > 0 ? share : 1));
        }
        keys_.push_back(key);
        origins.add(key.origin);
    }
    swept = {origins.low + local.low, origins.high + local.high};
}

Transform PartMotion::end() const {
    return keys_.empty() ? end_ : Transform::translation(keys_[keys_.size() - 1].origin);
}

const PartMotion::Key* PartMotion::keyAfter(double share) const {
    constexpr double rounding = 1e-7; // One who has come to a key by adding up times may be just short of it.
    return std::find_if(keys_.begin() + 1, keys_.end() - 1,
                        [&](const Key& key) { return key.share > share + rounding; });
}

Transform PartMotion::at(double share) const {
    if (keys_.empty()) {
        return share >= 1 ? end_ : screw_.at(share);
    }
    const Key* to = keyAfter(share);
    const Key* from = to - 1;
    return Transform::translation(
        mix(from->origin, to->origin, std::min((share - from->share) / (to->share - from->share), 1.0)));
}

Transform PartMotion::velocityAt(double share, const Transform& toLocal) const {
    if (keys_.empty()) {
        return screw_.velocityAt(share, toLocal);
    }
    const Key* to = keyAfter(share);
    const Key* from = to - 1;
    return {{}, {}, {}, (to->origin - from->origin) / (to->share - from->share)};
}

double PartMotion::steadyUntil(double share) const {
    return keys_.empty() ? 1 : keyAfter(share)->share;
}

} // namespace irranim::detail
