// Giving an animator its own settings changes nothing, but makes its next frame a full step.

#include "support/stage.h"

namespace irranim::test {
namespace {

/// Walkers, look-ats and balls under several parents, to which a seed's mishaps happen.
class Yard {
public:
    explicit Yard(unsigned seed) : dice_(seed) {
        stage_.addSolid({-20, -9, -20}, {20, -8, 20});
        send(target_, dice_.inCube(30), 3);
        parents_[2]->setRotation(dice_.inCube(180));
        parents_[2]->setScale({1, 2, 1});
        for (ISceneNode*& node : nodes_) {
            node = stage_.addNode(dice_.inCube(3), parents_[dice_.below(3)]);
            equip(node);
        }
    }

    void play(bool inFullSteps) {
        for (int mishap = 0; mishap < 3; ++mishap) {
            disturb(nodes_[dice_.below(nodes_.size())]);
        }
        for (ISceneNode* node : nodes_) {
            if (inFullSteps) {
                refresh(find<WaypointAnimator>(node));
                refresh(find<LookAtAnimator>(node));
                refresh(find<BounceAnimator>(node));
            }
        }
        time_ += dice_.below(10) == 0 ? 0 : static_cast<irr::u32>(dice_.below(60));
        stage_.scene->getRootSceneNode()->OnAnimate(time_);
    }

    [[nodiscard]] const auto& nodes() const { return nodes_; }

private:
    template <class AnimatorType> static void refresh(AnimatorType* animator) {
        if (animator) {
            animator->setSettings(animator->getSettings());
        }
    }

    void equip(ISceneNode* node) {
        const auto kind = dice_.below(5);
        if (kind < 3) {
            WaypointSettings walk;
            for (int i = 0; i < 3; ++i) {
                walk.waypoints.emplace_back(dice_.inCube(3)).wait = std::max(dice_.between(-1, 1), 0.0F);
            }
            walk.repeat = static_cast<Repeat>(dice_.below(3));
            walk.corners = static_cast<Corners>(dice_.below(3));
            walk.speed = dice_.between(1, 5);
            walk.turnRate = std::max(dice_.between(-100, 300), 0.0F);
            walk.stopToTurn = dice_.below(2) == 0;
            walk.pitchWithRoute = dice_.below(2) == 0;
            attach(node, walk);
        }
        if (kind == 2 || kind == 3) {
            LookAtSettings look;
            look.target = target_;
            look.turnRate = std::max(dice_.between(-300, 300), 0.0F);
            look.yawLimit = std::min(dice_.between(20, 400), 180.0F);
            attach(node, look);
        }
        if (kind == 4) {
            BounceSettings ball;
            ball.world = stage_.world();
            ball.initialVelocity = dice_.inCube(3);
            attach(node, ball);
        }
    }

    void disturb(ISceneNode* node) {
        auto* walker = find<WaypointAnimator>(node);
        switch (dice_.below(walker ? 9 : 5)) {
        case 0:
            return node->setPosition(dice_.inCube(3));
        case 1:
            return node->setRotation({0, dice_.between(0, 360), 0});
        case 2:
            return node->setParent(parents_[dice_.below(3)]);
        case 3:
            return parents_[1]->setRotation({0, dice_.between(0, 360), 0});
        case 4:
            return node->setVisible(dice_.below(4) != 0);
        case 5:
            return walker->pause();
        case 6:
            return walker->resume();
        case 7:
            walker->setSetting("FaceTravel", dice_.below(2) == 0 ? "true" : "false");
            return;
        default:
            walker->goTo(dice_.inCube(3));
        }
    }

    Stage stage_;
    Dice dice_;
    ISceneNode* target_ = stage_.addNode();
    std::array<ISceneNode*, 3> parents_{stage_.scene->getRootSceneNode(), stage_.addNode(), stage_.addNode()};
    std::array<ISceneNode*, 50> nodes_{};
    irr::u32 time_ = 0xFFFFF800;
};

} // namespace

TEST(ShortCut, GivesWhatFullStepsGive) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Yard coasting(seed);
        Yard stepping(seed);
        for (int frame = 0; frame < 150; ++frame) {
            coasting.play(false);
            stepping.play(true);
            for (std::size_t i = 0; i < coasting.nodes().size(); ++i) {
                const auto actual = coasting.nodes()[i]->getRelativeTransformation();
                ASSERT_TRUE(actual.equals(stepping.nodes()[i]->getRelativeTransformation(), 1e-4F))
                    << "seed " << seed << ", frame " << frame << ", node " << i;
            }
        }
    }
}

} // namespace irranim::test
