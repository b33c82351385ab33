#pragma once

#include "geometry/angles.h"

#include <irranim/debug_draw.h>

namespace irranim::detail {

/// Shapes made of lines, in one colour.
class DebugLines {
public:
    static constexpr irr::u32 route = 0xFFFF8C00;
    static constexpr irr::u32 aim = 0xFFFF5050;
    static constexpr irr::u32 limit = 0xFFA050FF;
    static constexpr irr::u32 body = 0xFF50FF78;
    static constexpr irr::u32 normal = 0xFFFFFFFF;
    static constexpr irr::u32 collider = 0xFF3CB4FF;
    static constexpr irr::u32 meshEdge = 0xFF00E6C8;
    static constexpr irr::u32 meshInner = 0xFF1E8C82;
    static constexpr irr::u32 link = 0xFFFFE632;
    static constexpr irr::u32 trigger = 0xFFFF78DC;

    DebugLines(const DebugLineSink& sink, irr::u32 colour) : sink_(sink), colour_(colour) {}

    void line(const Vec3& from, const Vec3& to) const { sink_(narrow(from), narrow(to), colour_); }
    /// From `x` towards `y`, which are at right angles and as long as the radius.
    void arc(const Vec3& centre, const Vec3& x, const Vec3& y, double fromDegrees, double toDegrees) const;
    void cross(const Vec3& centre, double size) const;
    /// A sphere if the height is twice the radius.
    void capsule(const Vec3& feet, double radius, double height) const;
    /// A box about the origin of the pose, grown by the radius.
    void roundedBox(const Transform& pose, const Vec3& halfSize, double radius) const;

private:
    const DebugLineSink& sink_;
    irr::video::SColor colour_;
};

} // namespace irranim::detail
