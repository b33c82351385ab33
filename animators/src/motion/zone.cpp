#include "motion/zone.h"

#include "geometry/angles.h"

#include <utility>

namespace irranim::detail {
namespace {

Vec3 nearestInBox(const Vec3& point, const Vec3& half) {
    return {std::clamp(point.X, -half.X, half.X), std::clamp(point.Y, -half.Y, half.Y),
            std::clamp(point.Z, -half.Z, half.Z)};
}

/// The share of a segment that is nearest to a box. The squared distance is convex, and its slope is linear between
/// the planes of the faces.
double shareNearestToBox(const Vec3& from, const Vec3& delta, const Vec3& half) {
    const auto slopeAt = [&](double share) {
        const Vec3 point = from + delta * share;
        return dot(point - nearestInBox(point, half), delta);
    };
    if (slopeAt(0) >= 0 || slopeAt(1) <= 0) {
        return slopeAt(0) >= 0 ? 0 : 1;
    }
    double low = 0;
    double high = 1;
    for (const auto axis : {&Vec3::X, &Vec3::Y, &Vec3::Z}) {
        for (const double face : {-(half.*axis), half.*axis}) {
            if (const double share = delta.*axis != 0 ? (face - from.*axis) / delta.*axis : 0;
                share > low && share < high) {
                (slopeAt(share) < 0 ? low : high) = share;
            }
        }
    }
    return mix(low, high, slopeAt(low) / (slopeAt(low) - slopeAt(high)));
}

} // namespace

/// One piece as the zone sees it, searched by conservative advancement. Times count from the piece's start.
class Zone::Approach {
public:
    Approach(const Zone& zone, const TrackPiece& piece)
        : zone_(zone), piece_(piece), reach_(zone.radius_ + piece.figure.radius),
          slack_(slackFor(piece.figure.radius, piece.path.origin)) {}

    [[nodiscard]] bool isAtZone(double time) const { return viewAt(time).distance <= reach_ + slack_; }

    /// The zone lies behind the plane at its nearest point, which neither end of the capsule can reach any sooner.
    [[nodiscard]] double firstTouch(double time) const {
        for (int step = 0; time <= piece_.seconds; ++step) {
            const View view = viewAt(time);
            if (view.distance <= reach_ + precision * slack_) {
                return time;
            }
            const Vec3 normal = (view.point - view.nearest) / view.distance;
            const auto timeFor = [&](const Vec3& end, const Vec3& velocity) {
                const double gap = std::max(dot(end - view.nearest, normal), view.distance) - reach_;
                return timeToClose(gap, dot(velocity, normal), dot(view.acceleration, normal) - view.bending);
            };
            time += std::max(std::min(timeFor(view.low, view.lowVelocity), timeFor(view.high, view.highVelocity)),
                             leastStep(step));
        }
        return infinity;
    }

    /// A sphere about the nearest point lies within reach, and the capsule cannot be clear before it has left that.
    /// Returns when it is clear, and when it last touched.
    [[nodiscard]] std::pair<double, double> firstClear(double time) const {
        for (int step = 0; time < piece_.seconds; ++step) {
            const View view = viewAt(time);
            const Vec3 offset = view.point - view.nearest;
            const double outwards = dot(offset, view.velocity);
            if (view.distance >= reach_ + (1 - precision) * slack_) {
                return {time, outwards > 0 ? time - (view.distance - reach_) * view.distance / outwards : time};
            }
            const Vec3 toFaces =
                zone_.halfSize_ - Vec3(std::abs(view.nearest.X), std::abs(view.nearest.Y), std::abs(view.nearest.Z));
            const double room = reach_ + slack_ + std::min({toFaces.X, toFaces.Y, toFaces.Z});
            const double acceleration = length(view.acceleration) + view.bending;
            const double topSpeed2 = dot(view.velocity, view.velocity) + 4 * acceleration * room;
            const double speed2 =
                std::min(topSpeed2, square(length(view.velocity) + acceleration * (piece_.seconds - time)));
            time += std::max(
                timeToClose(square(room) - square(view.distance), -2 * outwards, -2 * (speed2 + room * acceleration)),
                leastStep(step));
        }
        return {piece_.seconds, piece_.seconds};
    }

private:
    /// A share of the slack.
    static constexpr double precision = 1e-3;

    /// In the zone's own space.
    struct View {
        Vec3 low, high, lowVelocity, highVelocity; ///< The ends of the capsule's axis,
        Vec3 point, velocity;                      ///< and its point that is nearest to the box.
        Vec3 nearest;                              ///< In the box.
        double distance = 0;
        Vec3 acceleration;
        double bending = 0; ///< The most that the zone's turning adds to that in the rest of the piece.
    };

    /// One that keeps grazing the boundary still gets to its end.
    [[nodiscard]] double leastStep(int step) const { return step < 1024 ? 0 : piece_.seconds / 4096 + 1e-12; }

    [[nodiscard]] View viewAt(double time) const {
        const bool moves = zone_.seconds_ > 0;
        const double share = moves ? 1 - (piece_.ago - time) / zone_.seconds_ : 1;
        const Transform pose = moves ? zone_.screw_.at(share) : zone_.pose_;
        Transform toLocal = transposed(pose.linear());
        toLocal.origin = -toLocal.direction(pose.origin);
        const Vec3 low = piece_.figure.lowAt(piece_.path.at(time));
        const Vec3 high = low + upward(piece_.figure.rise());
        const Vec3 velocity = piece_.path.velocityAt(time);

        View view;
        view.low = toLocal.point(low);
        view.high = toLocal.point(high);
        view.lowVelocity = view.highVelocity = toLocal.direction(velocity);
        view.acceleration = toLocal.direction(piece_.path.acceleration);
        if (moves) {
            const Transform flow = zone_.screw_.velocityAt(share, toLocal) * (1 / zone_.seconds_);
            view.lowVelocity -= toLocal.direction(flow.point(low));
            view.highVelocity -= toLocal.direction(flow.point(high));
            const double spin = length(zone_.screw_.turn()) / zone_.seconds_;
            const double gain = length(view.acceleration) * (piece_.seconds - time);
            const double own = length(velocity) + gain;
            const double relative = std::max(length(view.lowVelocity), length(view.highVelocity)) + gain +
                                    spin * own * (piece_.seconds - time);
            view.bending = spin * (own + relative + gain);
        }
        const double along = shareNearestToBox(view.low, view.high - view.low, zone_.halfSize_);
        view.point = mix(view.low, view.high, along);
        view.velocity = mix(view.lowVelocity, view.highVelocity, along);
        view.nearest = nearestInBox(view.point, zone_.halfSize_);
        view.distance = length(view.point - view.nearest);
        return view;
    }

    const Zone& zone_;
    const TrackPiece& piece_;
    double reach_, slack_;
};

void Zone::setShape(const Vec3& halfSize, double radius) {
    halfSize_ = halfSize;
    radius_ = radius;
}

void Zone::place(const Transform& pose) {
    pose_ = pose;
    seconds_ = 0;
}

void Zone::move(const Transform& pose, double seconds) {
    screw_ = Screw(pose_, pose);
    pose_ = pose;
    seconds_ = seconds;
}

Box Zone::bounds() const {
    const Box local{-halfSize_, halfSize_};
    Box box = pose_.box(local);
    if (seconds_ > 0) {
        box.add(screw_.at(0).box(local));
        box = box.grown(screw_.strayOf(local));
    }
    return box.grown(radius_);
}

void Zone::forEachStay(const TrackPiece& piece, double seconds, FunctionRef<void(const Stay&)> visit) const {
    const double start = std::max(piece.ago - seconds, 0.0);
    if (start > piece.seconds + 1e-9) {
        return;
    }
    const Approach approach(*this, piece);
    double time = std::min(start, piece.seconds);
    bool lingers = approach.isAtZone(time);
    do {
        const double touch = approach.firstTouch(time);
        const double from = std::exchange(lingers, false) ? time : touch;
        if (from == infinity) {
            return;
        }
        const auto [clear, parting] = approach.firstClear(from);
        Stay stay{from - piece.ago, clear - piece.ago, infinity, std::max(parting, from) - piece.ago};
        if (touch <= clear) {
            stay.touch = touch - piece.ago;
        }
        visit(stay);
        // Far from the origin, a time may be too coarse to get from touching to clear.
        if (clear <= time) {
            return;
        }
        time = clear;
    } while (time < piece.seconds);
}

} // namespace irranim::detail
