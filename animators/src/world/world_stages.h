#pragma once

#include "engine/node_snapshot.h"
#include "motion/ball/ball_group.h"
#include "motion/body/body_group.h"
#include "runtime/clock.h"
#include "runtime/frame.h"
#include "world/collider_list.h"
#include "world/occupant.h"
#include "world/travellers.h"

namespace irranim::detail {

/// A world from frame to frame: it sees what its colliders' nodes do, gives them their poses stage by stage, and
/// takes the crowd, and the bodies that have capsules, through their ticks.
class WorldStages final : public StagedWorld {
public:
    explicit WorldStages(ISceneNode& world) : travellers(world, list, set), world_(world) {}

    /// Without a living node, it stands at `pose`.
    void add(std::unique_ptr<NodePart> part, const Transform& pose = {});
    void remove(NodePart& part);
    /// After a change of its surface, or of whether it is enabled.
    void noteAltered(NodePart& part);
    /// Its node's next move is a jump.
    void snap(const NodePart& part);
    /// Signs a body up for this frame's shared tick. False if it has to go alone, as its step is not the frame's.
    bool joinTick(BodyDriver& driver, ColliderPart& capsule, std::uint32_t milliseconds);

    bool beginFrame(std::uint32_t timeMs, FramePlan& plan, const ISceneNode& current) override;
    void planColliders(FramePlan& plan, const ISceneNode& current) override;
    void finishStage(Stage stage, std::uint32_t pass) override;
    [[nodiscard]] bool awaitsPassEnd() const override { return !triggers.isEmpty(); }
    void finishPass(std::uint32_t pass) override;

    ColliderList list;
    ColliderSet set;
    Triggers triggers;
    Occupants occupants{triggers};
    Travellers travellers;
    BallGroup balls;

private:
    /// A part that follows a node. Side by side, so that looking at still ones costs little.
    struct Follower {
        NodeSnapshot still; ///< Of a node that nothing was moving.
        LinkHandle link;
        NodePart* part = nullptr;
        bool fresh = true; ///< It has had no frame, so nobody has seen it where it is.
        bool snapped = false;
        bool dormant = false; ///< Its animators are hidden, so it jumps when they catch up.
        bool animated = false;
        bool onTick = false;
    };

    Follower& followerOf(const ColliderPart& part) {
        return followers_[static_cast<const NodePart&>(part).followerIndex];
    }
    void dropIfGone(NodePart& part);
    /// Returns whether the node has a body to take it.
    bool offerCapsule(NodePart& part, ISceneNode& node, FramePlan& plan) const;
    void planCollider(NodePart& part, FramePlan& plan, const ISceneNode& current);
    void takePose(NodePart& part, std::uint32_t pass);

    ISceneNode& world_;
    std::vector<Follower> followers_;
    std::vector<NodePart*> active_;                         ///< Those that may move in this frame,
    std::array<std::vector<NodePart*>, stageCount> staged_; ///< and the stages after which they have.
    BodyGroup bodies_;
    Clock clock_;
    std::uint32_t milliseconds_ = 0;
};

} // namespace irranim::detail
