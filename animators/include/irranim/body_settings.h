#pragma once

namespace irranim {

/// An upright capsule and how it moves. Speeds are measured on the map.
struct BodySettings {
    float radius = 0.3F;
    float height = 1.8F;           ///< At least twice the radius.
    float crouchHeight = 1.1F;     ///< Kept between twice the radius and the height.
    float stepHeight = 0.4F;       ///< The highest ledge that it walks up or down.
    float maxSlope = 45;           ///< Degrees. It slides down anything steeper.
    float speed = 3;               ///< Units/s.
    float runFactor = 2;           ///< Times the speed.
    float crouchFactor = 0.5F;     ///< Times the speed.
    float acceleration = 0;        ///< Units/s². 0 reaches the speed at once.
    float braking = 0;             ///< Units/s². 0 stops at once.
    float airAcceleration = 15;    ///< Units/s² of steering in the air. 0: none.
    float jumpHeight = 1;          ///< 0 cannot jump.
    float gravityStrength = 9.81F; ///< Units/s², downwards.
    float lateJumpTime = 0.1F;     ///< Seconds after leaving a ledge in which a jump still works.
    float jumpBufferTime = 0.1F;   ///< Seconds before landing in which a jump is remembered.
};

} // namespace irranim
