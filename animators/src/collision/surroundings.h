#pragma once

#include "geometry/function_ref.h"
#include "geometry/shape.h"
#include "geometry/transform.h"

#include <irranim/collision_world.h>

namespace irranim::detail {

/// What an obstacle belongs to. A pointer to one is good until hasChanged() says so for its place.
struct Solid {
    ColliderId id{};
    Surface surface;
};

struct Obstacle {
    Shape shape;
    const Solid* solid = nullptr;
    /// Maps a point to its velocity. Null if it is still; good only during the visit.
    const Transform* motion = nullptr;

    [[nodiscard]] Vec3 velocityAt(const Vec3& point) const { return motion ? motion->point(point) : Vec3(); }
};

/// A search for obstacles within `radius` of a segment.
struct Search {
    enum class Among : std::uint8_t { Still, Moving, All, AllAsStill };

    Vec3 from, to;
    double radius = 0;
    Among among = Among::Still;
    double ago = 0;      ///< Moving ones stand where they did this many seconds before the frame's time,
    double duration = 0; ///< and are found if they come near within this many seconds of then.
};

/// How motion sees a collision world.
class Obstacles {
public:
    /// Returns the share of the segment that is still of interest.
    using Visitor = FunctionRef<double(const Obstacle&)>;

    virtual void search(const Search& search, const Filter& filter, Visitor visit) const = 0;

    /// Whether a still obstacle in the box came, went or changed after `revision`.
    [[nodiscard]] virtual bool hasChanged(std::uint32_t revision, const Box& box) const = 0;
    /// Whether something moved through the box in this frame.
    [[nodiscard]] virtual bool hasMovement(const Box& box, const Filter& filter) const = 0;

    [[nodiscard]] std::uint32_t revision() const { return revision_; }
    /// Whether nothing at all has moved in this frame.
    [[nodiscard]] bool isCalm() const { return calm_; }
    /// Seconds since the previous frame, over which the moving ones moved.
    [[nodiscard]] double frameSeconds() const { return frameSeconds_; }

protected:
    ~Obstacles() = default;

    std::uint32_t revision_ = 0;
    bool calm_ = true;
    double frameSeconds_ = 0;
};

/// One animator's view of a world, or of empty space.
struct Surroundings {
    const Obstacles* world = nullptr;
    Filter filter;
    bool frozen = false; ///< Takes what moves as standing where it is now, for predictions.

    void search(Search search, Obstacles::Visitor visit) const {
        if (world) {
            search.among = frozen ? Search::Among::AllAsStill : search.among;
            world->search(search, filter, visit);
        }
    }
    [[nodiscard]] bool isCalm() const { return !world || frozen || world->isCalm(); }
    [[nodiscard]] bool hasMovement(const Box& box) const { return !isCalm() && world->hasMovement(box, filter); }
    [[nodiscard]] std::uint32_t revision() const { return world ? world->revision() : 0; }
    /// Brings `seen` up to date, and tells whether anything in the box has changed since it was.
    template <class GetBox> bool catchUp(std::uint32_t& seen, const GetBox& box) const {
        const bool changed = world && seen != world->revision() && world->hasChanged(seen, box());
        seen = revision();
        return changed;
    }
};

/// A meeting with a surface that is worth an event.
struct Collision {
    Vec3 point, normal;
    double speed = 0; ///< Into the surface.
    const Solid* solid = nullptr;
};

} // namespace irranim::detail
