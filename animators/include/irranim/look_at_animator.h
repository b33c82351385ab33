#pragma once

#include <irranim/animator.h>
#include <irranim/look_axes.h>

#include <cstdint>
#include <optional>

namespace irranim {

/// Yaw and pitch are about the parent's axes, or the body's for a joint. Limits are measured from the
/// rest pose: the rotation that the node has in its first frame, or the joint's bind pose.
struct LookAtSettings {
    explicit LookAtSettings(float unitsPerMetre = 1);

    irr::scene::ISceneNode* target = nullptr;
    irr::core::vector3df offset;               ///< From the target's origin, in world space.
    std::optional<irr::core::vector3df> point; ///< World space; used when there is no target.
    irr::core::vector3df forward{0, 0, 1};     ///< The way the model faces.
    float turnRate = 0;                        ///< Degrees/s. 0 turns at once.
    float yawLimit = 180;                      ///< Degrees either way. Under 180 it never turns through its back.
    float pitchUpLimit = 180;                  ///< Degrees.
    float pitchDownLimit = 180;                ///< Degrees.
    float tolerance = 1;                       ///< Degrees of error that count as on target.
    float shotSpeed = 0;                       ///< Units/s. If set, it aims where such a shot would meet the target.
    LookAxes axes = LookAxes::Both;
    std::string joint; ///< Turns this joint of a skinned mesh instead of the node.
};

/// Aims a node, a camera or a joint. With nothing to aim at, a node stays as it is and a joint turns back.
class LookAtAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('L');
    /// Null for bad settings. The caller drops the result.
    static LookAtAnimator* create(const LookAtSettings& settings);

    [[nodiscard]] virtual LookAtSettings getSettings() const = 0;
    virtual bool setSettings(const LookAtSettings& settings) = 0;

    /// Each replaces both the target and the point; a null target stops aiming.
    virtual bool setTarget(irr::scene::ISceneNode* target) = 0;
    virtual bool setPoint(const irr::core::vector3df& point) = 0;

    /// Within the tolerance, on the axes that it turns. A new target, point or setting counts at once.
    [[nodiscard]] virtual bool isOnTarget() const = 0;
};

/// The node owns the result. Null, with a message, for bad settings.
LookAtAnimator* attach(irr::scene::ISceneNode* node, const LookAtSettings& settings);

} // namespace irranim
