#pragma once

#include "geometry/screw.h"

#include <optional>
#include <vector>

namespace irranim::detail {

/// How a collider's part got to its latest pose. Shares are of the frame, from 0 to 1.
class PartMotion {
public:
    /// Steadily, over the whole frame. `local` is the part's box in its own space.
    void set(const Transform& from, const Transform& to, const Box& local);
    /// Or else, for a part that does not turn, in straight stretches from here.
    void beginTrack(const Transform& from);
    /// A stretch that ends at this share.
    void extend(double share, const Vec3& origin);
    /// Before another extend(): that stretch starts here, and the gap gives no velocity.
    void skipTo(const Vec3& origin);
    /// `around` is the part's box as seen from its origin.
    void endTrack(const Box& around);

    [[nodiscard]] Transform at(double share) const;
    /// Maps a point to its velocity in units a frame. `toLocal` undoes at(share).
    [[nodiscard]] Transform velocityAt(double share, const Transform& toLocal) const;
    /// The share up to which the motion at `share` goes on without a kink.
    [[nodiscard]] double steadyUntil(double share) const;
    /// Radians a frame, about the vector.
    [[nodiscard]] Vec3 turn() const { return keys_.empty() ? screw_.turn() : Vec3(); }
    /// Of any point, in units a frame.
    [[nodiscard]] double topSpeed() const { return topSpeed_; }
    [[nodiscard]] const Transform& end() const { return end_; }

    Box swept;           ///< Around all that it passed through.
    double stillFor = 0; ///< Seconds since it last went anywhere.
    /// Where it stood, if it got here by a jump instead.
    std::optional<Transform> jumpedFrom;

private:
    struct Key {
        double share;
        Vec3 origin;
    };

    /// The key at which the stretch that goes on from `share` ends.
    [[nodiscard]] const Key* keyAfter(double share) const;

    Transform end_;
    std::vector<Key> keys_; ///< If there are any, they replace the screw.
    double topSpeed_ = 0;
    Screw screw_;
};

} // namespace irranim::detail
