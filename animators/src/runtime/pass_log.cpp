#include "runtime/pass_log.h"

#include "engine/anchor.h"

#include <algorithm>

namespace irranim::detail {

PassLog::~PassLog() {
    if (root_) {
        root_->listener = nullptr;
    }
}

void PassLog::follow(ISceneManager& scene, std::uint32_t timeMs) {
    if (!root_ || !root_->node) {
        root_ = handleTo(&Anchor::linkOf(*scene.getRootSceneNode()));
        root_->listener = this;
        latest_.advanceTo(timeMs);
        step_.reset();
    }
}

void PassLog::remove(const PassObserver& observer) {
    observers_.erase(std::find(observers_.begin(), observers_.end(), &observer));
}

void PassLog::onPassed(ISceneNode& root) {
    root_->listener = this;
    step_ = latest_.advanceTo(*root_->passedAt);
    for (PassObserver* observer : observers_) {
        observer->onPass(*root.getSceneManager(), latest_.timeMs());
    }
}

} // namespace irranim::detail
