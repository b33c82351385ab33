#include "engine/node_snapshot.h"

namespace irranim::detail {

NodeSnapshot::Level NodeSnapshot::Level::of(const ISceneNode& node) {
    return {node.getParent(), node.getPosition(), node.getRotation(), node.getScale(), node.getAnimators().size()};
}

void NodeSnapshot::take(const ISceneNode& node) {
    above_.clear();
    bool valid = node.getParent() != nullptr;
    for (const ISceneNode* each = &node; valid && each->getParent(); each = each->getParent()) {
        // A dummy has a matrix of its own, a terrain has a pivot, and a node of no known type might have either.
        const auto type = each->getType();
        valid = isPlain(*each) && type != irr::scene::ESNT_DUMMY_TRANSFORMATION && type != irr::scene::ESNT_UNKNOWN &&
                each->getRelativeTransformation() == each->ISceneNode::getRelativeTransformation();
        if (each != &node) {
            above_.push_back(Level::of(*each));
        }
    }
    own_ = valid ? Level::of(node) : Level();
}

} // namespace irranim::detail
