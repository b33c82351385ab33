#pragma once

#include "engine/grabbed.h"
#include "engine/nodes.h"

namespace irranim::detail {

class Frame;

/// The engine has no hook for the end of its pass, so this hidden node is kept last among the root's children. As a
/// debug object it is not saved.
class PassEnd final : public ISceneNode {
public:
    PassEnd(ISceneManager& scene, Frame& frame);

    /// Not during its own OnAnimate.
    void goLast();
    /// Its frame is gone. The engine may be at it just now, so it leaves the scene later.
    void orphan() { frame_ = nullptr; }

    void OnAnimate(irr::u32 timeMs) override;
    void render() override {}
    [[nodiscard]] const irr::core::aabbox3df& getBoundingBox() const override { return box_; }

private:
    Frame* frame_;
    bool leaves_ = false;
    irr::core::aabbox3df box_{0, 0, 0, 0, 0, 0};
};

} // namespace irranim::detail
