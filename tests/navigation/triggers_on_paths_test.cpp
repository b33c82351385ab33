#include "support/stage.h"

#include <irranim/navigation.h>

namespace irranim::test {
namespace {

/// Notes the times of its enters and exits.
void addTimedSphere(Stage& stage, const vector3df& place, std::vector<double>& times) {
    TriggerSettings settings;
    settings.world = stage.world();
    settings.radius = 0.2F;
    TriggerAnimator* trigger = attach(stage.addNode(place), settings);
    const auto note = [&times](const Crossing& crossing) { times.push_back(crossing.time); };
    trigger->onEnter(note);
    trigger->onExit(note);
}

WaypointAnimator* addPathWalker(Stage& stage, const vector3df& goal) {
    WaypointSettings walk;
    walk.world = stage.world();
    walk.speed = 2;
    walk.waypoints = {goal};
    return attach(stage.addNode(), walk);
}

} // namespace

IRRANIM_MEETING_SUITE(TriggersOnPaths);

TEST_P(TriggersOnPaths, AWalkerInACrowdCrossesAtItsExactTimes) {
    installNavigation(device);
    addSolid({-5, -1, -5}, {15, 0, 5});
    addPathWalker(*this, {10, 0, 0});
    std::vector<double> times;
    addTimedSphere(*this, {4.03F, 1, 0}, times);
    runTo(4);
    ASSERT_EQ(times.size(), 2U);
    EXPECT_NEAR(times[0], 1.765, 1e-5);
    EXPECT_NEAR(times[1], 2.265, 1e-5);
}

TEST_P(TriggersOnPaths, ALinkIsFollowedUnlessItTakesNoTime) {
    installNavigation(device);
    addSolid({-2, -1, -2}, {2, 0, 2});
    addSolid({8, -1, -2}, {12, 0, 2});
    addSolid({18, -1, -2}, {22, 0, 2});
    PathLink link;
    link.from = {1, 0, 0};
    link.to = {9, 0, 0};
    link.seconds = 0.08F;
    world()->addLink(link);
    link.from = {11, 0, 0};
    link.to = {19, 0, 0};
    link.seconds = 0;
    world()->addLink(link);
    const WaypointAnimator* walker = addPathWalker(*this, {21, 0, 0});
    std::vector<double> flown;
    std::vector<double> skipped;
    addTimedSphere(*this, {8, 1, 0}, flown);
    addTimedSphere(*this, {15, 1, 0}, skipped);
    runTo(5);
    EXPECT_TRUE(walker->hasFinished());
    ASSERT_EQ(flown.size(), 2U);
    EXPECT_NEAR(flown[1] - flown[0], 0.01, 1e-5);
    EXPECT_TRUE(skipped.empty());
}

} // namespace irranim::test
