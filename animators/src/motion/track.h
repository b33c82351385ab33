#pragma once

#include "geometry/sweep.h"

#include <memory>
#include <vector>

namespace irranim::detail {

/// A mover as triggers and overlap queries see it: an upright capsule, or a sphere.
struct Figure {
    double radius = 0;
    double height = 0;     ///< From end to end.
    double footOffset = 0; ///< Of the point by which it is placed, above its lower end.
    std::uint32_t layers = 0;

    [[nodiscard]] double rise() const { return std::max(height - 2 * radius, 0.0); }
    /// The centre of its lower end.
    [[nodiscard]] Vec3 lowAt(const Vec3& place) const { return place + upward(radius - footOffset); }
    [[nodiscard]] Figure byFeet() const { return {radius, height, 0, layers}; }
};

/// A stretch of one mover's way through a frame.
struct TrackPiece {
    Trajectory path;
    double ago = 0; ///< Seconds from its start to the frame's time.
    double seconds = 0;
    Figure figure;
    std::size_t visitor = 0;
};
using TrackPieces = std::vector<TrackPiece>;

/// Where a mover writes down its way through one frame, in the order of time. A piece that does not start where the
/// last one ended is a jump. In time that is left out, it stood where the next piece starts.
class Track {
public:
    /// `pieces` are shared, as a callback may destroy their world in the middle of a step.
    void begin(const std::shared_ptr<TrackPieces>& pieces, std::size_t visitor, double frameSeconds);
    [[nodiscard]] bool writesTo(const std::shared_ptr<TrackPieces>& pieces) const { return pieces_ == pieces; }

    void add(const Trajectory& path, double ago, double seconds);
    void addLine(const Vec3& from, const Vec3& to, double ago, double seconds);
    /// Straight on from the end of the last piece. If that takes no time, it is a jump.
    void goTo(const Vec3& place, double ago);
    /// Where it is at the frame's time.
    void end(const Vec3& place) { add({place, {}, {}}, 0, 0); }
    /// The latest place that it has been given in this frame, or null.
    [[nodiscard]] const Vec3* place() const { return hasPlace_ ? &place_ : nullptr; }

    Figure figure;
    /// Of what carries it, if its places are given as they will be at the frame's time.
    Vec3 drift;

private:
    void write(const Trajectory& path, double ago, double seconds);

    std::shared_ptr<TrackPieces> pieces_;
    std::size_t visitor_ = 0;
    double ago_ = 0; ///< It is written up to here,
    Vec3 place_;     ///< and has got here.
    bool hasPlace_ = false;
    bool hasPiece_ = false; ///< One that ends at that place.
};

} // namespace irranim::detail
