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

/// Whether useAnimationFrom(), which goes by name, would leave each joint with its own keys.
bool findsKeysByName(const ISkinnedMesh& mesh) {
    using Joint = ISkinnedMesh::SJoint;
    const Joint* const* first = mesh.getAllJoints().const_pointer();
    const Joint* const* end = first + mesh.getJointCount();
    return std::all_of(first, end, [&](const Joint* joint) {
        const auto isNamesake = [&](const Joint* other) { return other->Name == joint->Name; };
        return joint->PositionKeys.size() + joint->RotationKeys.size() + joint->ScaleKeys.size() == 0 ||
               (!joint->Name.empty() && std::count_if(first, end, isNamesake) == 1);
    });
}

/// The nodes of a mesh with no frames are at frame -1, at which they show whatever pose another has left in it. If it
/// has no keys either, its rigid parts never move. A key that is there while the mesh counts its frames mends both.
void giveOneFrame(ISkinnedMesh& mesh, ISceneManager& scene) {
    auto& joints = mesh.getAllJoints();
    for (irr::u32 i = 0; i < joints.size(); ++i) {
        mesh.addPositionKey(joints[i])->frame = 1;
    }
    mesh.useAnimationFrom(&mesh);
    for (irr::u32 i = 0; i < joints.size(); ++i) {
        joints[i]->PositionKeys.erase(joints[i]->PositionKeys.size() - 1);
    }
    forEachNode(*scene.getRootSceneNode(), [&](ISceneNode& each) {
        if (skinnedMeshOf(each) == &mesh) {
            asAnimated(each)->setFrameLoop(0, 0);
        }
    });
}

} // namespace

IAnimatedMeshSceneNode* asAnimated(ISceneNode& node) {
    auto* animated =
        node.getType() == irr::scene::ESNT_ANIMATED_MESH ? static_cast<IAnimatedMeshSceneNode*>(&node) : nullptr;
    return animated && animated->getMesh() ? animated : nullptr;
}

ISkinnedMesh* skinnedMeshOf(ISceneNode& node) {
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    return animated && animated->getJointCount() > 0 ? static_cast<ISkinnedMesh*>(animated->getMesh()) : nullptr;
}

void animateJoints(ISkinnedMesh& mesh, float frame) {
    mesh.animateMesh(std::max(frame, 0.0F), 1); // The mesh takes -1 to mean that it is animated already.
}

irr::scene::IMesh* meshAtFrame(IAnimatedMeshSceneNode& node, float frame) {
    if (ISkinnedMesh* mesh = skinnedMeshOf(node)) {
        animateJoints(*mesh, frame);
        mesh->skinMesh();
        return mesh;
    }
    const float whole = std::floor(std::max(frame, 0.0F));
    const float thousandths = std::max(frame - whole, 0.0F) * 1000;
    return node.getMesh()->getMesh(static_cast<irr::s32>(whole), static_cast<irr::s32>(thousandths),
                                   node.getStartFrame(), node.getEndFrame());
}

void prepareBones(IAnimatedMeshSceneNode& node) {
    if (ISkinnedMesh& mesh = *skinnedMeshOf(node); mesh.getFrameCount() == 0 && findsKeysByName(mesh)) {
        giveOneFrame(mesh, *node.getSceneManager());
    }
    if (hasForeignBones(node)) {
        renewBones(node);
    }
}

void lendBones(IAnimatedMeshSceneNode& original, ISceneNode& clone) {
    if (skinnedMeshOf(clone)) {
        clone.addAnimator(Grabbed<BoneHolder>(new BoneHolder(clone, bonesOf(original))).get());
    }
}

} // namespace irranim::detail
