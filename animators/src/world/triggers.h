#pragma once

#include "collision/broad_phase.h"
#include "engine/grabbed.h"
#include "engine/node_snapshot.h"
#include "motion/zone.h"
#include "world/node_part.h"

namespace irranim::detail {

class Triggers;

/// A trigger as its world has it.
class Trigger {
public:
    Trigger(const Trigger&) = delete;
    Trigger& operator=(const Trigger&) = delete;

protected:
    Trigger() = default;
    ~Trigger() { join(nullptr); }

    /// Whether it is still to be told, as a callback may have stopped it.
    [[nodiscard]] virtual bool isListening() const = 0;
    /// Calls the user, who may destroy it. `ago` is in seconds before the frame's time.
    virtual void announce(bool enters, ISceneNode* node, double ago) = 0;

    /// Leaves the world that it is in for this one, or for none.
    void join(Triggers* triggers);
    void setShape(const Vec3& size, double radius, std::uint32_t layers);
    /// In each frame in which it is shown and running.
    void takePart(ISceneNode& node, bool knownInWorldSpace = false);
    /// Its next change of pose is a jump.
    void snapPose() { snapped_ = true; }
    void addInside(Link* link);

    [[nodiscard]] bool isInWorld() const { return triggers_ != nullptr; }
    /// The pose that a node gives it.
    [[nodiscard]] Transform poseOf(const ISceneNode& node) const;

    // First what a frame with nothing near needs.
    std::uint64_t ageMs_ = 0;

private:
    friend class Triggers;

    Triggers* triggers_ = nullptr;
    std::uint32_t seenIn_ = 0;   ///< The latest of the world's frames in which it took part,
    std::uint32_t joinedIn_ = 0; ///< and the first of those in a row.
    NodeSnapshot still_;

    Zone zone_;
    std::uint32_t layers_ = 0;
    bool isSphere_ = true;
    bool snapped_ = true;
    bool isListed_ = false; ///< As occupied.
    std::optional<BroadPhase<Trigger>::Proxy> proxy_;
    std::size_t index_ = 0;
    std::uint64_t order_ = 0;                ///< Breaks ties.
    std::vector<const ISceneNode*> lineage_; ///< Its node and those above, which it does not report. Only compared.

protected:
    std::vector<LinkHandle> inside_; ///< In the order in which they entered.
};

/// A world's triggers. Movers write their tracks here during a frame, and at its end those are matched with the
/// triggers near them. One who has left no track has left the world.
class Triggers {
public:
    Triggers() = default;
    Triggers(const Triggers&) = delete;
    Triggers& operator=(const Triggers&) = delete;
    ~Triggers();

    [[nodiscard]] bool isEmpty() const { return all_.empty(); }
    void addCapsule(NodePart& part);
    void removeCapsule(const NodePart& part);

    void beginFrame(double seconds);
    /// Starts the track of the mover on this node, unless it has one in this frame.
    void open(Track& track, Link& link);
    /// When all nodes have been animated in this pass.
    void finishFrame(std::uint32_t pass);

private:
    friend class Trigger;

    struct Capsule {
        NodePart* part;
        std::optional<Vec3> place; ///< In the last frame.
    };
    /// A stay of one node at one trigger.
    struct Visit {
        Trigger* trigger;
        Link* link;
        std::size_t order;
        Stay stay;
    };
    struct Event {
        double time;
        std::size_t order; ///< Among those of its trigger at that time.
        Trigger* trigger;  ///< Null once it is gone.
        LinkHandle link;
        bool enters;
        Vec3f position; ///< Of the node, before any callback.
    };

    void add(Trigger& trigger);
    void remove(Trigger& trigger);
    void noteOccupied(Trigger& trigger);
    /// The seconds at the end of this frame for which it has been watching.
    [[nodiscard]] double watchOf(const Trigger& trigger) const { return trigger.joinedIn_ == frame_ ? 0 : seconds_; }
    void takePose(Trigger& trigger, const ISceneNode& node, std::uint32_t pass);
    void trackCapsules();
    void findVisits();
    void recallVisits();
    void findEvents();
    void announceEvents();
    void forgetFrame();
    static std::uint32_t newFrame();

    std::vector<Trigger*> all_;
    std::vector<Trigger*> occupied_;
    std::vector<Trigger*> stirred_;                 ///< Those that may move in this frame,
    std::vector<Grabbed<ISceneNode>> stirredNodes_; ///< and their nodes.
    BroadPhase<Trigger> zones_;
    std::vector<Capsule> capsules_;
    std::shared_ptr<TrackPieces> pieces_;
    std::vector<LinkHandle> visitors_;
    std::vector<Visit> visits_;
    std::vector<Event> events_;
    std::uint32_t frame_ = newFrame();    ///< No two worlds' frames have the same number.
    std::uint32_t thisTimeFrom_ = frame_; ///< The first frame at the present time, which may be repeated,
    std::uint32_t lastTimeFrom_ = frame_; ///< and at the time before.
    std::uint64_t added_ = 0;
    double seconds_ = 0;
    bool seesAll_ = false; ///< It has had a trigger since the frame began, so no mover has left out its track.
};

inline void Trigger::takePart(ISceneNode& node, bool knownInWorldSpace) {
    Triggers& world = *triggers_;
    if (seenIn_ == world.frame_) {
        return;
    }
    joinedIn_ = seenIn_ >= world.lastTimeFrom_ ? joinedIn_ : world.frame_;
    seenIn_ = world.frame_;
    // Another animator on its node may be yet to run.
    if (node.getAnimators().size() > 1 || !(knownInWorldSpace ? still_.matchesInWorld(node) : still_.matches(node))) {
        world.stirred_.push_back(this);
        world.stirredNodes_.push_back(grab(&node));
    }
}

} // namespace irranim::detail
