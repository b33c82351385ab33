#include "runtime/pass_end.h"

#include "runtime/frame.h"

namespace irranim::detail {

PassEnd::PassEnd(ISceneManager& scene, Frame& frame) : ISceneNode(nullptr, &scene), frame_(&frame) {
    IsVisible = false;
    IsDebugObject = true;
}

void PassEnd::goLast() {
    ISceneNode& root = *SceneManager->getRootSceneNode();
    if (Parent != &root || *root.getChildren().getLast() != this) {
        root.addChild(this);
    }
}

void PassEnd::OnAnimate(irr::u32 /*timeMs*/) {
    if (frame_) {
        frame_->finishPass();
    } else if (!std::exchange(leaves_, true)) {
        SceneManager->addToDeletionQueue(this);
    }
}

} // namespace irranim::detail
