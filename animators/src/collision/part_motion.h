#pragma once

#include "geometry/screw.h"
#include "geometry/small_vector.h"

#include <optional>
#include <vector>

namespace irranim::detail {

/// How a collider's part got to its latest pose. Shares are of the frame, from 0 to 1.
class PartMotion {
public:
    struct Key {
        double share;
        Vec3 origin;
    };
    /// Straight stretches from key to key. Between two keys of one share lies a gap, which gives no velocity.
    using Track = SmallVector<Key, 4>;

    /// Steadily, over the whole frame. `local` is the part's box in its own space.
    void set(const Transform& from, const Transform& to, const Box& local);
    /// Or else, for a part that is never turned or scaled, along a track from share 0 to 1.
    void follow(const Track& track, const Box& local);

    [[nodiscard]] Transform at(double share) const;
    /// Maps a point to its velocity in units a frame. `toLocal` undoes at(share).
    [[nodiscard]] Transform velocityAt(double share, const Transform& toLocal) const;
    /// The share up to which the motion at `share` goes on without a kink.
    [[nodiscard]] double steadyUntil(double share) const;
    /// Radians a frame, about the vector.
    [[nodiscard]] Vec3 turn() const { return keys_.empty() ? screw_.turn() : Vec3(); }
    /// Of any point, in units a frame.
    [[nodiscard]] double topSpeed() const { return topSpeed_; }
    [[nodiscard]] Transform end() const;

    Box swept;           ///< Around all that it passed through.
    double stillFor = 0; ///< Seconds since it last went anywhere.

    /// Where it stood, if it got here by a jump instead.
    std::optional<Transform> jumpedFrom;

private:
    /// The key at which the stretch that goes on from `share` ends.
    [[nodiscard]] const Key* keyAfter(double share) const;

    double topSpeed_ = 0;
    Track keys_; ///< If there are any, they replace the screw.
    Transform end_;
    Screw screw_;
};

} // namespace irranim::detail
