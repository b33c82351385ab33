#pragma once

#include <irrlicht.h>

#include <string>
#include <string_view>
#include <vector>

namespace irranim {

namespace detail {
class AnimatorCore;

/// ASCII only: the engine cannot save a type id whose top bit is set.
constexpr irr::scene::ESCENE_NODE_ANIMATOR_TYPE animatorType(char letter) {
    return static_cast<irr::scene::ESCENE_NODE_ANIMATOR_TYPE>(MAKE_IRR_ID('i', 'r', 'a', letter));
}
} // namespace detail

/// One setting in the form that scene files use, for editors and consoles.
struct SettingInfo {
    enum class Kind { Number, Switch, Choice, Text, Reference };

    std::string name;
    Kind kind = Kind::Text;
    std::string value;
    std::string unit;
    std::string allowed;              ///< The range, in words.
    std::vector<std::string> choices; ///< For Switch and Choice.
};

/// What every animator of this library is.
class Animator : public irr::scene::ISceneNodeAnimator {
public:
    /// The name in scene files, such as "irranimWaypoint".
    [[nodiscard]] virtual const char* getTypeName() const = 0;
    [[nodiscard]] virtual std::vector<SettingInfo> listSettings() const = 0;
    /// Sets one setting from text. A refused value changes nothing; its message goes to `error`,
    /// or to the log without one. References are set through setSettings().
    virtual bool setSetting(std::string_view name, std::string_view value, std::string* error = nullptr) = 0;

    /// Stops its time and its input until resume(), which goes on from there. It still takes orders.
    virtual void pause() = 0;
    virtual void resume() = 0;
    [[nodiscard]] virtual bool isPaused() const = 0;

private:
    friend class detail::AnimatorCore;
    virtual detail::AnimatorCore& core() = 0;
};

/// The node's animators of this library, in order. The pointers are borrowed.
std::vector<Animator*> findAll(irr::scene::ISceneNode* node);

/// The node's first animator of a type, or null: the way back to one after a load or a clone.
Animator* find(irr::scene::ISceneNode* node, irr::scene::ESCENE_NODE_ANIMATOR_TYPE type);

template <class AnimatorType> AnimatorType* find(irr::scene::ISceneNode* node) {
    return static_cast<AnimatorType*>(find(node, AnimatorType::typeId));
}

/// Every node of the scene that has an animator of a type, parents first.
std::vector<irr::scene::ISceneNode*> findNodes(irr::scene::ISceneManager* scene,
                                               irr::scene::ESCENE_NODE_ANIMATOR_TYPE type);

template <class AnimatorType> std::vector<irr::scene::ISceneNode*> findNodes(irr::scene::ISceneManager* scene) {
    return findNodes(scene, AnimatorType::typeId);
}

/// Stops one of our animators at once; it leaves its node in the next frame. Safe from any callback.
void detach(irr::scene::ISceneNodeAnimator* animator);

} // namespace irranim
