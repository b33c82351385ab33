#include "engine/skeleton.h"

#include "engine/grabbed.h"

#include <vector>

namespace irranim::detail {
namespace {

using Bones = std::vector<Grabbed<ISceneNode>>;

Bones bonesOf(IAnimatedMeshSceneNode& node) {
    Bones bones;
    for (irr::u32 i = 0; i < node.getJointCount(); ++i) {
        bones.push_back(grab<ISceneNode>(node.getJointNode(i)));
    }
    return bones;
}

bool hasForeignBones(IAnimatedMeshSceneNode& node) {
    return !isUnder(node.getJointNode(0U), &node);
}

/// Setting the mesh again is the only way to have new bones made, and it resets much else.
void renewBones(IAnimatedMeshSceneNode& node) {
    std::vector<irr::video::SMaterial> materials;
    for (irr::u32 i = 0; i < node.getMaterialCount(); ++i) {
        materials.push_back(node.getMaterial(i));
    }
    const irr::s32 first = node.getStartFrame();
    const irr::s32 last = node.getEndFrame();
    const float frame = node.getFrameNr();
    node.setMesh(node.getMesh());
    for (irr::u32 i = 0; i < node.getMaterialCount() && i < materials.size(); ++i) {
        node.getMaterial(i) = materials[i];
    }
    node.setFrameLoop(first, last);
    node.setCurrentFrame(frame);
}

/// Sits on a clone until its first frame, because the engine copies the bone pointers only after it has
/// cloned the animators.
class BoneHolder final : public ISceneNodeAnimator {
public:
    BoneHolder(ISceneNode& clone, Bones bones) : clone_(clone), bones_(std::move(bones)) {}
    ~BoneHolder() override {
        if (clone_.getReferenceCount() > 0 && hasForeignBones(*asAnimated(clone_))) {
            renewBones(*asAnimated(clone_));
        }
    }
    void animateNode(ISceneNode* node, irr::u32 /*timeMs*/) override { node->removeAnimator(this); }
    ISceneNodeAnimator* createClone(ISceneNode* node, ISceneManager* /*newManager*/) override {
        return new BoneHolder(*node, bonesOf(*asAnimated(clone_)));
    }

private:
    ISceneNode& clone_;
    Bones bones_;
};

} // namespace

IAnimatedMeshSceneNode* asAnimated(ISceneNode& node) {
    auto* animated =
        node.getType() == irr::scene::ESNT_ANIMATED_MESH ? static_cast<IAnimatedMeshSceneNode*>(&node) : nullptr;
    return animated && animated->getMesh() ? animated : nullptr;
}

irr::scene::ISkinnedMesh* skinnedMeshOf(ISceneNode& node) {
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    return animated && animated->getJointCount() > 0 ? static_cast<irr::scene::ISkinnedMesh*>(animated->getMesh())
                                                     : nullptr;
}

void JointControl::take(IAnimatedMeshSceneNode& node) {
    if (!node_.set(&node)) {
        return;
    }
    if (hasForeignBones(node)) {
        renewBones(node);
    }
    // The engine would save bones as nodes of no type, and complain of each on loading.
    for (const auto& bone : bonesOf(node)) {
        bone->setIsDebugObject(true);
    }
}

void JointControl::pose(IAnimatedMeshSceneNode& node) {
    node.setJointMode(irr::scene::EJUOR_CONTROL);
    node.updateAbsolutePosition(); // Bones place what is attached to them from this, and only here.
    node.animateJoints();
}

void JointControl::release() {
    if (ISceneNode* node = node_.livingNode(); node && node->getReferenceCount() > 0) {
        asAnimated(*node)->setJointMode(irr::scene::EJUOR_READ);
    }
    node_.clear();
}

void JointControl::prepareClone(ISceneNode& clone) const {
    if (isActive() && skinnedMeshOf(clone)) {
        clone.addAnimator(Grabbed<BoneHolder>(new BoneHolder(clone, bonesOf(*asAnimated(*node_.livingNode())))).get());
    }
}

} // namespace irranim::detail
