#include "support/stage.h"

namespace irranim::test {

using Overlaps = OnStage;

TEST_F(Overlaps, CollidersAndMoversComeNearestFirst) {
    floor();
    ISceneNode* crate = addSolid({2, 0, -1}, {4, 2, 1});
    addSolid({2.5F, 0, 2.5F}, {4, 2, 4}); // Within the sphere's box, but not the sphere.
    CharacterSettings character;
    character.world = world();
    ISceneNode* solid = addNode({0, 0, 1.5F});
    ISceneNode* ghost = addNode({0, 0, -2.5F});
    attach(solid, character);
    attach(ghost, character);
    const auto capsule = world()->addCapsule(solid);
    BounceSettings bounce;
    bounce.world = world();
    bounce.radius = 0.1F;
    bounce.gravity = {};
    ISceneNode* ball = addNode({-0.5F, 1, 0});
    attach(ball, bounce);
    frame();

    const std::vector<Overlap> found = world()->overlapSphere({0, 1, 0}, 3);
    const std::vector<std::pair<ISceneNode*, vector3df>> expected{
        {ball, {-0.4F, 1, 0}}, {nullptr, {0, 0, 0}}, {solid, {0, 1, 1.2F}}, {crate, {2, 1, 0}}, {ghost, {0, 1, -2.2F}}};
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_EQ(found[i].node, expected[i].first);
        EXPECT_TRUE(near(found[i].point, expected[i].second));
        EXPECT_NEAR(found[i].distance, expected[i].second.getDistanceFrom({0, 1, 0}), 1e-4);
    }
    EXPECT_EQ(found[2].collider, capsule);
    EXPECT_FALSE(found[0].collider);
    EXPECT_EQ(world()->overlapSphere({0, 1, 0}, 3, {allLayers, ball, solid}).size(), 3U);
    EXPECT_TRUE(world()->overlapSphere({0, 1, 0}, 3, {0}).empty());
}

TEST_F(Overlaps, ACentreInsideASolidIsAtNoDistance) {
    ISceneNode* crate = addSolid({-5, -5, -5}, {5, 5, 5});
    const std::vector<Overlap> found = world()->overlapSphere({1, 2, 3}, 0.5F);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].node, crate);
    EXPECT_EQ(found[0].distance, 0);
    EXPECT_TRUE(near(found[0].point, {1, 2, 3}));
}

TEST_F(Overlaps, BadInputGetsAMessage) {
    EXPECT_TRUE(floor()->overlapSphere({}, -1).empty());
    EXPECT_TRUE(said({"overlapSphere", "radius"}));
}

} // namespace irranim::test
