#include "animators/body_adapter.h"

namespace irranim::detail {

Fields bodyFields(CharacterSettings& s) {
    return {{"World", &s.world},
            {"Layers", &s.layers},
            {"Radius", &s.radius, Unit::Length, {positive.low, 0.5F * limits::maxMagnitude}},
            {"Height", &s.height, Unit::Length, {2 * s.radius}},
            {"CrouchHeight", &s.crouchHeight, Unit::Length, fromZero},
            {"StepHeight", &s.stepHeight, Unit::Length, fromZero},
            {"MaxSlope", &s.maxSlope, Unit::Degrees, {0, 89}},
            {"Speed", &s.speed, Unit::Speed, fromZero},
            {"RunFactor", &s.runFactor, Unit::None, {0, 1000}},
            {"CrouchFactor", &s.crouchFactor, Unit::None, {0, 1000}},
            {"Acceleration", &s.acceleration, Unit::Acceleration, fromZero},
            {"Braking", &s.braking, Unit::Acceleration, fromZero},
            {"AirAcceleration", &s.airAcceleration, Unit::Acceleration, fromZero},
            {"JumpHeight", &s.jumpHeight, Unit::Length, fromZero},
            {"GravityStrength", &s.gravityStrength, Unit::Acceleration, fromZero},
            {"LateJumpTime", &s.lateJumpTime, Unit::Seconds, {0, 60}},
            {"JumpBufferTime", &s.jumpBufferTime, Unit::Seconds, {0, 60}}};
}

BodyContact contactOf(const Collision& collision) {
    return {narrow(collision.point), narrow(collision.normal), static_cast<float>(collision.speed),
            collision.part->key.id, nodeOf(*collision.part)};
}

void drawBody(const DebugLineSink& sink, const Body& body, const BodySettings& settings) {
    const CapsuleSize size = body.size(settings);
    DebugLines(sink, DebugLines::body).capsule(body.feet(), size.radius, size.height);
    if (body.isGrounded()) {
        DebugLines(sink, DebugLines::normal).line(body.feet(), body.feet() + body.groundNormal() * (3 * size.radius));
    }
}

} // namespace irranim::detail
