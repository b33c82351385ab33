#pragma once

#include "geometry/function_ref.h"
#include "geometry/screw.h"
#include "motion/track.h"

namespace irranim::detail {

/// A time that a mover spends at a zone, in seconds from the frame's time. It lasts until the mover is clear by a
/// slack, so one that lies on the boundary does not flicker.
struct Stay {
    double from = 0, to = 0;
    double touch = infinity; ///< When it first touches, if it does.
    double parting = 0;      ///< When it last does.
};

/// A trigger's rounded box, and how that moves in the latest frame. Poses neither scale nor mirror.
class Zone {
public:
    void setShape(const Vec3& halfSize, double radius);
    void place(const Transform& pose);
    /// It gets there steadily, in the last `seconds` of the frame.
    void move(const Transform& pose, double seconds);

    [[nodiscard]] const Transform& pose() const { return pose_; }
    /// Around all that it passes through.
    [[nodiscard]] Box bounds() const;
    /// In order, within the last `seconds` of the frame.
    void forEachStay(const TrackPiece& piece, double seconds, FunctionRef<void(const Stay&)> visit) const;

private:
    class Approach;

    Vec3 halfSize_;
    double radius_ = 0;
    Transform pose_;
    Screw screw_;
    double seconds_ = 0; ///< 0 if it stands.
};

} // namespace irranim::detail
