#pragma once

#include <irranim/animator.h>
#include <irranim/surface.h>

#include <functional>

namespace irranim {

class CollisionWorld;

/// Sizes are in world units, whatever the node's scale.
struct TriggerSettings {
    explicit TriggerSettings(float unitsPerMetre = 1);

    CollisionWorld* world = nullptr;
    irr::core::vector3df size{0, 0, 0}; ///< From side to side of a box about the node, which turns with it,
    float radius = 0;                   ///< grown by this: with no size, a sphere.
    std::uint32_t layers = allLayers;   ///< It reports those whose own `layers` include any of these.
};

struct Crossing {
    double time = 0;                        ///< Seconds since the trigger's first frame.
    irr::scene::ISceneNode* node = nullptr; ///< Borrowed. Null in the exit of one that has been destroyed.
};

/// Reports the walkers, characters, FPS cameras, balls and capsules of a world that touch it. It stops nothing.
class TriggerAnimator : public Animator {
public:
    static constexpr auto typeId = detail::animatorType('T');
    /// Null for bad settings. The caller drops the result.
    static TriggerAnimator* create(const TriggerSettings& settings);

    [[nodiscard]] virtual TriggerSettings getSettings() const = 0;
    virtual bool setSettings(const TriggerSettings& settings) = 0;

    /// Called when all nodes have been animated, in the order of time over all triggers of the world.
    virtual void onEnter(std::function<void(const Crossing&)> callback) = 0;
    virtual void onExit(std::function<void(const Crossing&)> callback) = 0;
    /// In the order in which they entered. The pointers are borrowed.
    [[nodiscard]] virtual std::vector<irr::scene::ISceneNode*> getInside() const = 0;
    /// Takes its node's next move as a jump, which touches nothing on the way.
    virtual void snap() = 0;
};

/// The node owns the result. Null, with a message, for bad settings.
TriggerAnimator* attach(irr::scene::ISceneNode* node, const TriggerSettings& settings);

} // namespace irranim
