#include "engine/camera.h"

namespace irranim::detail {
namespace {

/// From the view's space to the world, as the engine draws it.
Transform viewOf(const ICameraSceneNode& camera) {
    const Vec3 eye = worldPosition(camera);
    const Vec3 forward = unit(widen(camera.getTarget()) - eye);
    Vec3 up = unit(widen(camera.getUpVector()));
    if (irr::core::equals(std::abs(narrow(forward).dotProduct(narrow(up))), 1.0F)) {
        up.X += 0.5; // The engine's way out of looking along it.
    }
    const Vec3 right = unit(cross(up, forward));
    return Transform{right, cross(forward, right), forward, eye} *
           Transform::from(camera.getViewMatrixAffector()).inverse().value_or(Transform());
}

/// The point at this depth of the view's space that a projection puts at (x, y), each from -1 to 1.
Vec3 unproject(const irr::core::matrix4& m, double x, double y, double depth) {
    const auto row = [&](irr::u32 axis, double at) {
        return Vec3(m[axis] - at * m[3], m[4 + axis] - at * m[7],
                    (m[8 + axis] - at * m[11]) * depth + m[12 + axis] - at * m[15]);
    };
    const Vec3 meeting = cross(row(0, x), row(1, y));
    return {meeting.X / meeting.Z, meeting.Y / meeting.Z, depth};
}

} // namespace

Vec3f aimCamera(ICameraSceneNode& camera, const Vec3& position, const Vec3& direction) {
    // Far enough off that rounding the target does not bend the view.
    const Vec3f target = narrow(position + unit(direction) * std::max(100.0, maxAbs(position)));
    const bool bound = camera.getTargetAndRotationBinding();
    camera.bindTargetAndRotation(false);
    camera.setTarget(target);
    camera.bindTargetAndRotation(bound);
    return target;
}

Vec3f aimCamera(ICameraSceneNode& camera, const Vec3& position, const Angles& view) {
    return aimCamera(camera, position, rotationOf(Angles{view.yaw, std::clamp(view.pitch, -89.8, 89.8)}).z);
}

void fitNearPlane(ICameraSceneNode& camera, double clearance) {
    const double halfHeight = std::tan(0.5 * camera.getFOV());
    const double most = 0.95 * clearance / std::sqrt(1 + square(halfHeight) * (1 + square(camera.getAspectRatio())));
    if (!(most > 0 && camera.getNearValue() > most * 1.01)) {
        return;
    }
    // Setting the near value builds the projection afresh.
    const auto built = irr::core::matrix4().buildProjectionMatrixPerspectiveFovLH(
        camera.getFOV(), camera.getAspectRatio(), camera.getNearValue(), camera.getFarValue());
    if (built.equals(camera.getProjectionMatrix(), 1e-5F * std::max({built[0], built[5], -built[14]}))) {
        camera.setNearValue(static_cast<float>(most));
    }
}

std::optional<std::pair<Vec3, Vec3>> rayThrough(const ICameraSceneNode& camera, const irr::core::position2di& pixel) {
    const irr::core::recti port = camera.getSceneManager()->getVideoDriver()->getViewPort();
    if (!port.isPointInside(pixel) || port.getArea() <= 0) {
        return std::nullopt;
    }
    const irr::core::matrix4& m = camera.getProjectionMatrix();
    const double x = 2.0 * (pixel.X - port.UpperLeftCorner.X) / port.getWidth() - 1;
    const double y = 1 - 2.0 * (pixel.Y - port.UpperLeftCorner.Y) / port.getHeight();
    // A projection of the user's own may reach further than the far value, and may look along -Z.
    const double farPlane = std::abs((static_cast<double>(m[15]) - m[14]) / (static_cast<double>(m[10]) - m[11]));
    const double depth = std::max<double>(farPlane < 1e9 ? farPlane : 0, camera.getFarValue());
    const Transform view = viewOf(camera);
    const Vec3 from = view.point(unproject(m, x, y, 0));
    const Vec3 to = view.point(unproject(m, x, y, std::copysign(depth, m[10])));
    return isFinite(from + to) ? std::optional(std::pair(from, to)) : std::nullopt;
}

} // namespace irranim::detail
