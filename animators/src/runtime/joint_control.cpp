#include "runtime/joint_control.h"

#include "engine/anchor.h"
#include "engine/grabbed.h"
#include "geometry/joint_pose.h"
#include "runtime/clock.h"

#include <utility>
#include <vector>

namespace irranim::detail {

/// Sets the bones of its parent for all the JointControls of that node. As its first child, it has its turn when the
/// node's frame and place are final, and before what hangs on the bones. It is neither saved nor cloned.
class Poser final : public ISceneNode {
public:
    static constexpr auto typeId = static_cast<irr::scene::ESCENE_NODE_TYPE>(MAKE_IRR_ID('i', 'r', 'a', 'p'));

    static Poser* find(const ISceneNode& node) {
        for (ISceneNode* child : node.getChildren()) {
            if (child->getType() == typeId && static_cast<Poser*>(child)->node()) {
                return static_cast<Poser*>(child);
            }
        }
        return nullptr;
    }

    /// The caller drops the result.
    static Poser* join(IAnimatedMeshSceneNode& node, const JointControl& control) {
        Poser* poser = find(node);
        poser = poser ? detail::grab(poser).release() : new Poser(node);
        poser->controls_.push_back(&control);
        return poser;
    }

    void leave(const JointControl& control) {
        controls_.erase(std::find(controls_.begin(), controls_.end(), &control));
        if (controls_.empty() && node()) {
            node_.setJointMode(irr::scene::EJUOR_READ);
            remove();
        }
    }

    /// Null once that is gone.
    [[nodiscard]] IAnimatedMeshSceneNode* node() const { return Parent == &node_ ? &node_ : nullptr; }
    [[nodiscard]] const Fade& fade() const { return fade_; }

    [[nodiscard]] std::optional<Transform> shownPose(irr::u32 index) const {
        const auto joint =
            std::find_if(joints_.begin(), joints_.end(), [&](const Joint& j) { return j.index == index; });
        return clock_.isRunning() && mesh_.get() == node_.getMesh() && joint != joints_.end()
                   ? std::optional(joint->shown)
                   : std::nullopt;
    }

    void beginFade(const Fade& fade, std::uint32_t timeMs) {
        if (!advanceTo(timeMs)) {
            return;
        }
        animateJoints(*mesh_, fade.fromFrame);
        for (Joint& joint : joints_) {
            joint.fadesFrom = JointPose(fadedLocal(joint));
            joint.fadeTurn = {};
        }
        fade_ = fade;
    }

    void showChange(std::uint32_t timeMs) {
        if (!clock_.isRunning() || clock_.timeMs() == timeMs) {
            OnAnimate(timeMs);
        }
    }

    void OnAnimate(irr::u32 timeMs) override {
        if (!advanceTo(timeMs)) {
            return;
        }
        animateJoints(*mesh_, node_.getFrameNr());
        bool leavesClip = !fade_.isOver();
        for (Joint& joint : joints_) {
            leavesClip = pose(joint) || leavesClip;
        }
        // Left to itself the engine is quicker, and keeps the shear that bones cannot pass on.
        node_.setJointMode(leavesClip ? irr::scene::EJUOR_CONTROL : irr::scene::EJUOR_NONE);
        for (const Joint& joint : joints_) {
            if (!joint.parent) {
                node_.getJointNode(joint.index)->updateAbsolutePositionOfAllChildren();
            }
        }
    }
    void render() override {}
    [[nodiscard]] const irr::core::aabbox3df& getBoundingBox() const override { return box_; }
    [[nodiscard]] irr::scene::ESCENE_NODE_TYPE getType() const override { return typeId; }

private:
    struct Joint {
        irr::u32 index = 0; ///< In the mesh.
        const Joint* parent = nullptr;
        Transform wanted; ///< In the mesh's space.
        Transform shown;  ///< The same, as near as bones come to it.
        JointPose fadesFrom;
        Vec3 fadeTurn;
    };

    explicit Poser(IAnimatedMeshSceneNode& node) : ISceneNode(&node, node.getSceneManager()), node_(node) {
        IsDebugObject = true;
        // The engine only appends children, and forgets a bone that is taken off to be put behind.
        auto& siblings = const_cast<irr::scene::ISceneNodeList&>(node.getChildren());
        auto last = siblings.getLast();
        siblings.erase(last);
        siblings.push_front(this);
    }

    /// Returns whether there is a skinned mesh to pose.
    bool advanceTo(std::uint32_t timeMs) {
        fade_.elapsed += clock_.advanceTo(timeMs) * 1e-3;
        ISkinnedMesh* mesh = node() ? skinnedMeshOf(node_) : nullptr;
        if (mesh != mesh_.get()) {
            mesh_ = detail::grab(mesh);
            fade_ = {};
            listJoints();
        }
        return mesh != nullptr;
    }

    void listJoints() {
        joints_.clear();
        if (!mesh_) {
            return;
        }
        prepareBones(node_);
        joints_.reserve(node_.getJointCount()); // So that they keep their addresses.
        const auto addChildrenOf = [&](const ISceneNode* bone, const Joint* parent) {
            for (irr::u32 i = 0; i < node_.getJointCount(); ++i) {
                if (node_.getJointNode(i)->getParent() == bone) {
                    joints_.push_back({i, parent, {}, {}, {}, {}});
                }
            }
        };
        addChildrenOf(&node_, nullptr);
        for (std::size_t next = 0; next < joints_.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
            addChildrenOf(node_.getJointNode(joints_[next].index), &joints_[next]);
        }
    }

    /// From the frame that the mesh is animated to.
    Transform fadedLocal(Joint& joint) {
        const Transform clip = Transform::from(mesh_->getAllJoints()[joint.index]->LocalAnimatedMatrix);
        return fade_.isOver()
                   ? clip
                   : joint.fadesFrom.towards(JointPose(clip), fade_.elapsed / fade_.duration, joint.fadeTurn);
    }

    /// Sets the joint's bone. Returns whether something turns it.
    bool pose(Joint& joint) {
        const Transform local = fadedLocal(joint);
        const Transform above = joint.parent ? joint.parent->shown : Transform();
        joint.wanted = joint.parent ? joint.parent->wanted * local : local;
        // From where its parent is shown, so that the shear which that has lost does not move it.
        const auto toParent = above.inverse();
        JointPose pose(toParent ? *toParent * joint.wanted : local);
        bool turned = false;
        for (const JointControl* control : controls_) {
            if (!control->turner_ || control->joint_ != joint.index) {
                continue;
            }
            if (const auto matrix =
                    control->turner_->turn(node_, {joint.index, above, pose.withoutShear()}, clock_.timeMs())) {
                pose = JointPose(*matrix);
                joint.wanted = above * *matrix;
                turned = true;
            }
        }
        joint.shown = above * pose.withoutShear();

        ISceneNode& bone = *node_.getJointNode(joint.index);
        bone.setPosition(narrow(pose.position()));
        bone.setRotation(eulerOf(pose.rotation()));
        bone.setScale(narrow(pose.scale()));
        bone.setIsDebugObject(true); // The engine would save it as a node of no type, and complain on loading.
        return turned || findAnimator(bone, [](ISceneNodeAnimator* each) { return each->getType() != Anchor::typeId; });
    }

    IAnimatedMeshSceneNode& node_;
    Grabbed<ISkinnedMesh> mesh_;
    std::vector<Joint> joints_; ///< Parents first.
    std::vector<const JointControl*> controls_;
    Fade fade_;
    Clock clock_;
    irr::core::aabbox3df box_{0, 0, 0, 0, 0, 0};
};

Transform JointControl::shownPose(IAnimatedMeshSceneNode& node, irr::u32 joint) {
    const Poser* poser = Poser::find(node);
    if (const auto pose = poser ? poser->shownPose(joint) : std::nullopt) {
        return *pose;
    }
    meshAtFrame(node, node.getFrameNr());
    return Transform::from(skinnedMeshOf(node)->getAllJoints()[joint]->GlobalAnimatedMatrix);
}

bool JointControl::isActive() const {
    return poser_ && poser_->node();
}

void JointControl::take(IAnimatedMeshSceneNode& node) {
    if (!poser_ || poser_->node() != &node) {
        release();
        poser_ = Poser::join(node, *this);
    }
}

void JointControl::take(IAnimatedMeshSceneNode& node, irr::u32 joint, JointTurner& turner) {
    take(node);
    joint_ = joint;
    turner_ = &turner;
}

void JointControl::release() {
    if (const Grabbed<Poser> poser{std::exchange(poser_, nullptr)}) {
        poser->leave(*this);
    }
    turner_ = nullptr;
}

void JointControl::prepareClone(ISceneNode& clone) const {
    if (isActive()) {
        lendBones(*poser_->node(), clone);
    }
}

const Fade& JointControl::fade() const {
    return poser_->fade();
}

void JointControl::beginFade(const Fade& fade, std::uint32_t timeMs) {
    poser_->beginFade(fade, timeMs);
}

void JointControl::showChange(std::uint32_t timeMs) {
    poser_->showChange(timeMs);
}

} // namespace irranim::detail
