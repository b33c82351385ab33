#pragma once

#include "collision/watch.h"
#include "geometry/function_ref.h"

namespace irranim::detail {

/// How a part moves at one moment.
struct SurfaceMotion {
    Transform velocity{{}, {}, {}, {}}; ///< Maps a point to its velocity.
    Vec3 spin;                          ///< Radians/s.
    double steadyFor = infinity;        ///< Seconds.
};

struct Obstacle {
    Shape shape;
    const ColliderPart* part = nullptr;
    const SurfaceMotion* motion = nullptr; ///< Null if it is still; good only during the visit.

    [[nodiscard]] Vec3 velocityAt(const Vec3& point) const { return motion ? motion->velocity.point(point) : Vec3(); }
};

/// A stretch of the latest frame. Before that frame, what moves stands where it began.
struct Span {
    double ago = 0;     ///< Seconds from its start to the frame's time.
    double seconds = 0; ///< Its length.
};

/// A search for obstacles within `radius` of a segment.
struct Search {
    enum class Among : std::uint8_t { Still, Moving, All, AllAsStill };

    Vec3 from, to;
    double radius = 0;
    Among among = Among::Still;
    /// Moving ones are given as they stand at its start, and are found if they come near before its end.
    Span span{};
    /// Their velocities are then means over the span, which take each point to exactly where it gets.
    bool meanVelocities = false;
};

/// The parts of a world in a broad phase: where they are, how they got there, and who is to be told. It borrows
/// the parts, and poses are pushed in. A part's motion stands until it is given its next pose, so those who move
/// before it in a frame see the motion of the frame before.
class ColliderSet {
public:
    /// Returns the share of the segment that is still of interest.
    using Visitor = FunctionRef<double(const Obstacle&)>;
    struct Hit {
        double fraction;
        Vec3 point, normal;
        const ColliderPart* part;
    };

    /// With 0 for a frame at a repeated time, whose moves show in casts at once and are motion in the next frame.
    void beginFrame(double seconds);
    /// Puts a part in, or somewhere else with no way between. It is left out if the pose flattens it or is out of
    /// range.
    void place(ColliderPart& part, const Transform& pose);
    /// The same for one that others have seen where it was.
    void jump(ColliderPart& part, const Transform& pose);
    /// It has travelled here in this frame. One that isMoving() or has jumped needs this in every frame.
    void move(ColliderPart& part, const Transform& pose);
    void remove(ColliderPart& part);
    /// After a change of its surface, or of whether it is enabled.
    void noteAltered(const ColliderPart& part);

    /// A capsule that is in a group is moved by this instead: in straight stretches, tick by tick.
    void moveAlong(ColliderPart& part, const PartMotion::Track& track);
    void joinGroup(ColliderPart& part) { setInGroup(part, true); }
    void leaveGroup(ColliderPart& part) { setInGroup(part, false); }

    [[nodiscard]] std::optional<Hit> cast(const Vec3& from, const Vec3& to, double radius,
                                          const PartFilter& filter) const;
    /// These two as a Caster has them.
    [[nodiscard]] bool meetsABack(const Vec3& from, const Vec3& to, const PartFilter& filter) const;
    [[nodiscard]] std::optional<Hit> castCapsule(const Vec3& from, const Vec3& to, double radius, double rise,
                                                 const PartFilter& filter) const;
    /// Parts come in the order of their keys, so the result does not depend on the tree's history.
    void search(const Search& search, const PartFilter& filter, Visitor visit) const;
    /// The same order. It includes parts that moved or jumped through the place.
    void forEachPart(const Vec3& from, const Vec3& to, double radius, const PartFilter& filter,
                     FunctionRef<void(const ColliderPart&)> visit) const;
    /// Whether a part's bounds overlap the box, or a plane cuts it.
    [[nodiscard]] bool hasAny(const Box& box, const PartFilter& filter) const;
    [[nodiscard]] const std::vector<ColliderPart*>& planes() const { return planes_; }
    /// Whether something moved through the box in this frame.
    [[nodiscard]] bool hasMovement(const Box& box, const PartFilter& filter) const;

    [[nodiscard]] PartPose poseAt(const ColliderPart& part, double ago) const;
    /// At the start of the span, or as the mean over it. `pose` is the part's at that start.
    [[nodiscard]] SurfaceMotion motionOf(const ColliderPart& part, const PartPose& pose, const Span& span,
                                         bool mean) const;
    /// Radians/s.
    [[nodiscard]] Vec3 spinOf(const ColliderPart& part) const {
        return part.moving_ && frameSeconds_ > 0 ? part.motion_->turn() / frameSeconds_ : Vec3();
    }
    /// How wrong the velocity at a point of a moving part may be, since nodes' positions and angles are floats.
    [[nodiscard]] double velocityNoise(const ColliderPart& part, const Vec3& point) const;

    /// Whether nothing moves. Those in the group leave each other out of that.
    [[nodiscard]] bool isCalm(bool inGroup = false) const { return movingCount_ == (inGroup ? movingInGroup_ : 0); }
    [[nodiscard]] bool hasJumps() const { return jumpCount_ > 0; }
    /// Of the latest frame in which time passed.
    [[nodiscard]] double frameSeconds() const { return frameSeconds_; }
    /// The share of that frame which had passed this many seconds before its end.
    [[nodiscard]] double shareAt(double ago) const;
    /// The group's are kept apart, so that a crowd does not tell itself of its own movement.
    Watches& watches(bool inGroup = false) { return inGroup ? groupWatches_ : watches_; }

private:
    template <class Visit>
    void forEachInOrder(const Vec3& from, const Vec3& to, double radius, const PartFilter& filter,
                        const Visit& visit) const;
    void searchMoving(const ColliderPart& part, const Search& search, const float& limit,
                      FunctionRef<void(const Obstacle&)> visit) const;
    static PartMotion& ensureMotion(ColliderPart& part);
    void setMoving(ColliderPart& part, bool moving);
    void setInGroup(ColliderPart& part, bool inGroup);
    void noteChange(const ColliderPart& part, const Box& box);
    void forgetJump(ColliderPart& part);
    void finishMove(ColliderPart& part, const Vec3& way);

    BroadPhase<ColliderPart> parts_;
    std::vector<ColliderPart*> planes_;
    Watches watches_, groupWatches_;
    double frameSeconds_ = 0;
    bool timePassed_ = false;
    std::size_t movingCount_ = 0;
    std::size_t movingInGroup_ = 0;
    std::size_t jumpCount_ = 0;
};

} // namespace irranim::detail
