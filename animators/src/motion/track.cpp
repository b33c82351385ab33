#include "motion/track.h"

namespace irranim::detail {
namespace {

/// Seconds: the rounding of a sum of pieces.
constexpr double trackRounding = 1e-9;

} // namespace

void Track::begin(const std::shared_ptr<TrackPieces>& pieces, std::size_t visitor, double frameSeconds) {
    if (pieces_ != pieces) {
        pieces_ = pieces;
    }
    visitor_ = visitor;
    ago_ = frameSeconds;
    hasPlace_ = hasPiece_ = false;
    drift = {};
}

void Track::write(const Trajectory& path, double ago, double seconds) {
    pieces_->push_back(
        {{path.origin - drift * ago, path.velocity + drift, path.acceleration}, ago, seconds, figure, visitor_});
}

void Track::add(const Trajectory& path, double ago, double seconds) {
    const bool leavesGap = ago_ - ago > trackRounding;
    if (leavesGap) {
        write({path.origin, {}, {}}, ago_, ago_ - ago);
    }
    if (seconds > 0 || !(leavesGap || (hasPiece_ && same(path.origin, place_)))) {
        write(path, ago, seconds);
    }
    place_ = path.at(seconds);
    ago_ = ago - seconds;
    hasPlace_ = hasPiece_ = true;
}

void Track::addLine(const Vec3& from, const Vec3& to, double ago, double seconds) {
    add(seconds > 0 ? Trajectory{from, (to - from) / seconds, {}} : Trajectory{to, {}, {}}, ago, seconds);
    place_ = to;
}

void Track::goTo(const Vec3& place, double ago) {
    if (ago_ - ago > trackRounding) {
        addLine(hasPlace_ ? place_ : place, place, ago_, ago_ - ago);
    } else {
        hasPiece_ = hasPiece_ && same(place, place_);
        hasPlace_ = true;
        place_ = place;
        ago_ = ago;
    }
}

} // namespace irranim::detail
