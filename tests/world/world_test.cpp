#include "support/reference.h"
#include "support/samples.h"
#include "support/stage.h"

namespace irranim::test {
namespace {

using reference::point;

std::optional<float> heightAt(CollisionWorld* world, float x, float z, const Filter& filter = {}) {
    const auto hit = world->castRay({x, 100, z}, {x, -100, z}, filter);
    return hit ? std::optional(std::round(hit->point.Y * 1000) / 1000) : std::nullopt;
}

/// Casts must agree with brute force to within 1e-5 of the scene's size along the normal.
void expectCastsAgree(CollisionWorld& world, const std::vector<reference::Triangle>& triangles,
                      const irr::core::aabbox3df& space, Dice& dice, int count) {
    const double size = space.getExtent().getLength();
    int hits = 0;
    for (int i = 0; i < count; ++i) {
        const vector3df from = space.getCenter() + dice.inCube(0.5) * space.getExtent();
        vector3df delta = dice.direction() * dice.between(0, size);
        delta = i % 5 == 0 ? vector3df(0, delta.Y, 0) : delta;
        const vector3df to = from + delta;
        const float radius = i % 2 == 0 ? 0 : dice.between(0, 0.02 * size);
        if (std::any_of(triangles.begin(), triangles.end(),
                        [&](const auto& t) { return reference::distance(point(from), t) <= radius; })) {
            continue;
        }
        const auto expected = reference::cast(point(from), point(to), radius, triangles);
        const auto hit = radius == 0 ? world.castRay(from, to) : world.castSphere(from, to, radius);
        ASSERT_EQ(hit.has_value(), expected.has_value()) << i;
        if (hit) {
            ++hits;
            ASSERT_NEAR((hit->fraction - *expected) * delta.dotProduct(hit->normal), 0, 1e-5 * size) << i;
            ASSERT_LT(delta.dotProduct(hit->normal), 0);
            ASSERT_TRUE(near(hit->point + hit->normal * radius, from + delta * hit->fraction, 1e-5 * size));
        }
    }
    EXPECT_GT(hits, count / 20);
}

} // namespace

using World = OnStage;

TEST_F(World, CastsAgreeWithBruteForceOnRandomScenesOfAnySize) {
    for (unsigned seed = 0; seed < 9; ++seed) {
        Dice dice(seed);
        const float size = std::pow(100.0F, static_cast<float>(seed % 3) - 1);
        CollisionWorld* random = addCollisionWorld(scene);
        std::vector<reference::Triangle> triangles;
        for (int i = 0; i < 150; ++i) {
            const vector3df corner = dice.inCube(size);
            const vector3df edge = dice.inCube(0.3 * size);
            triangles.emplace_back(
                corner, corner + edge,
                corner + (i % 10 == 0 ? edge * 0.5F + dice.inCube(1e-3 * size) : dice.inCube(0.3 * size)));
        }
        triangles.push_back(triangles[1]);
        triangles.emplace_back(vector3df(size), vector3df(size), vector3df(size));
        ASSERT_TRUE(random->addTriangles(triangles));
        std::vector<ISceneNode*> nodes;
        nodes.reserve(8);
        for (int i = 0; i < 8; ++i) {
            nodes.push_back(i % 2 == 0 ? scene->addCubeSceneNode(0.3F * size, i > 0 && i % 4 == 0 ? nodes[0] : nullptr)
                                       : scene->addSphereSceneNode(0.2F * size, 5));
        }
        const auto scatter = [&](ISceneNode* node) {
            node->setPosition(dice.inCube(0.7 * size));
            node->setRotation(dice.inCube(180));
            node->setScale({dice.between(0.5, 2), dice.between(0.5, 2), dice.between(-2, -0.5)});
        };
        std::for_each(nodes.begin(), nodes.end(), scatter);
        for (ISceneNode* node : nodes) {
            ASSERT_TRUE(node->getParent() == nodes[0] || random->addNode(node));
        }
        runTo(seconds() + 0.04);
        std::for_each(nodes.begin(), nodes.begin() + 3, scatter);
        runTo(seconds() + 0.02);
        for (ISceneNode* node : nodes) {
            const auto own = worldTriangles(*node);
            triangles.insert(triangles.end(), own.begin(), own.end());
        }
        expectCastsAgree(*random, triangles, {vector3df(-size), vector3df(size)}, dice, 600);
    }
}

TEST_F(World, CastsAgreeWithBruteForceOnTheCastleAndOnTurnedTerrain) {
    if (!haveSamples()) {
        GTEST_SKIP() << noSamples;
    }
    Dice dice(12);
    irr::scene::IMeshSceneNode* castle = addCastle(*scene);
    ASSERT_TRUE(world()->addNode(scene->addOctreeSceneNode(castle->getMesh())));
    expectCastsAgree(*world(), worldTriangles(*castle), *world()->getColliderBounds(), dice, 200);

    CollisionWorld* hills = addCollisionWorld(scene);
    irr::scene::ITerrainSceneNode* terrain = addSampleTerrain(*scene);
    ASSERT_TRUE(hills->addNode(terrain));
    EXPECT_NEAR(hills->castRay({3000, 2000, 4000}, {3000, -10, 4000}).value().point.Y, terrain->getHeight(3000, 4000),
                1e-2);
    terrain->setPosition({3000, 10, -500});
    terrain->setRotation({5, 40, 0});
    frame();
    expectCastsAgree(*hills, worldTriangles(*terrain), *hills->getColliderBounds(), dice, 30);
}

TEST_F(World, NoRaySlipsThroughASeamOrATJunction) {
    const auto at = [](float u, float v) {
        return vector3df(100.1F, 3.3F, -77.7F) + vector3df(0.7F, 0.31F, 0.1F) * u + vector3df(-0.2F, 0.13F, 0.9F) * v;
    };
    world()->addTriangles(
        {{at(0, 0), at(0, 9), at(-9, 0)}, {at(0, 0), at(0, 3.1F), at(9, 0)}, {at(0, 3.1F), at(0, 9), at(9, 0)}});
    Dice dice(13);
    for (int i = 0; i < 3000; ++i) {
        const vector3df onSeam = at(0, dice.between(0.1, 8.9));
        const vector3df slant = dice.inCube(1) + vector3df(0, 3, 0);
        ASSERT_TRUE(world()->castRay(onSeam + slant, onSeam - slant)) << i;
    }
}

TEST_F(World, CastsCountTheirEndsAndSpheresMayLeaveWhatTheyTouch) {
    floor();
    EXPECT_EQ(world()->castRay({0, 1, 0}, {0, 0, 0}).value().fraction, 1);
    EXPECT_TRUE(near(world()->castRay({0, -1, 0}, {0, 1, 0}).value().normal, {0, -1, 0}));
    EXPECT_EQ(world()->castSphere({0, 0.4F, 0}, {0, -1, 0}, 0.5F).value().fraction, 0);
    EXPECT_FALSE(world()->castSphere({0, 0.4F, 0}, {5, 0.4F, 0}, 0.5F));
    EXPECT_FALSE(world()->castSphere({0, 0.4F, 0}, {0, 1, 0}, 0.5F));
    EXPECT_FALSE(world()->castRay({0, 1, 0}, {0, 1, 0}));
}

TEST_F(World, FollowsItsNodesAndNamesTheRightOne) {
    ISceneNode* group = addNode();
    ISceneNode* left = scene->addCubeSceneNode(2, group, -1, {-5, 0, 0});
    ISceneNode* right = scene->addCubeSceneNode(2, group, -1, {5, 0, 0});
    right->setVisible(false);
    const auto id = world()->addNode(group);
    EXPECT_EQ(world()->findCollider(right), id);
    EXPECT_EQ(world()->getTriangleCount(), 24U);
    EXPECT_EQ(world()->castRay({}, {9, 0, 0}).value().node, right);
    EXPECT_EQ(world()->castRay({}, {-9, 0, 0}).value().node, left);
    EXPECT_FALSE(world()->castRay({}, {9, 0, 0}, {allLayers, group}));

    runTo(0.1);
    group->setPosition({0, 3, 0});
    frame();
    EXPECT_EQ(heightAt(world(), 5, 0), 4);
    left->remove();
    EXPECT_EQ(heightAt(world(), -5, 0), std::nullopt);

    right->grab();
    right->remove();
    runTo(0.2);
    EXPECT_EQ(heightAt(world(), 5, 0), std::nullopt);
    right->setParent(scene->getRootSceneNode());
    right->drop();
    right->setScale({1, 0, 1});
    runTo(0.3);
    right->setScale({1, 2, 1});
    right->removeAnimators();
    runTo(0.4);
    EXPECT_EQ(heightAt(world(), 5, 0), 2);
}

TEST_F(World, CollidersAreSwitchedAndChangedById) {
    const ColliderId upper = world()->addPlane({vector3df(0, 1, 0), -2.0F}, {2, {}, {}}).value();
    floor();
    EXPECT_EQ(heightAt(world(), 0, 0), 2);
    EXPECT_EQ(heightAt(world(), 0, 0, {1}), 0);
    ASSERT_TRUE(world()->setColliderEnabled(upper, false));
    EXPECT_FALSE(world()->isColliderEnabled(upper));
    EXPECT_EQ(heightAt(world(), 0, 0), 0);
    ASSERT_TRUE(world()->setColliderEnabled(upper, true) && world()->setSurface(upper, {1, 0.5F, {}}));
    EXPECT_EQ(world()->getSurface(upper).value().restitution, 0.5F);
    EXPECT_EQ(heightAt(world(), 0, 0, {1}), 2);
    ASSERT_TRUE(world()->removeCollider(upper));
    EXPECT_EQ(heightAt(world(), 0, 0), 0);
    EXPECT_FALSE(world()->removeCollider(upper));
    EXPECT_TRUE(said({"removeCollider", "no collider 1"}));
}

TEST_F(World, TakesSelectorsAndKeepsNone) {
    irr::scene::IMetaTriangleSelector* all = scene->createMetaTriangleSelector();
    std::vector<ISceneNode*> nodes;
    for (int i = 0; i < 3; ++i) {
        irr::scene::IMeshSceneNode* cube =
            scene->addCubeSceneNode(2, nullptr, -1, {10.0F * static_cast<float>(i), 0, 0}, {0, 45, 0}, {1, 2, 1});
        irr::scene::ITriangleSelector* selector =
            i == 0 ? scene->createTriangleSelectorFromBoundingBox(cube)
                   : (i == 1 ? scene->createOctreeTriangleSelector(cube->getMesh(), cube, 4)
                             : scene->createTriangleSelector(cube->getMesh(), cube));
        all->addTriangleSelector(selector);
        selector->drop();
        nodes.push_back(cube);
    }
    ASSERT_TRUE(world()->addSelector(all));
    EXPECT_TRUE(all->drop());
    nodes[1]->setPosition({10, 5, 0});
    frame();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const float x = 10.0F * static_cast<float>(i) + 1.3F;
        const Hit hit = world()->castRay({x, 50, 0}, {x, -50, 0}).value();
        EXPECT_EQ(hit.node, nodes[i]);
        EXPECT_NEAR(hit.point.Y, i == 1 ? 7 : 2, 1e-4);
    }
}

TEST_F(World, Reads32BitIndicesAndConcaveQuads) {
    auto* buffer = new irr::scene::CDynamicMeshBuffer(irr::video::EVT_TANGENTS, irr::video::EIT_32BIT);
    buffer->getVertexBuffer().set_used(70003);
    irr::u32 index = 70000;
    for (const vector3df& corner : {vector3df(-1, 3, -1), {1, 3, -1}, {0, 3, 1}}) {
        buffer->getVertexBuffer()[index].Pos = corner;
        buffer->getIndexBuffer().push_back(index++);
    }
    auto* mesh = new irr::scene::SMesh;
    mesh->addMeshBuffer(buffer);
    buffer->drop();
    ASSERT_TRUE(world()->addNode(scene->addMeshSceneNode(mesh)));
    mesh->drop();
    EXPECT_EQ(heightAt(world(), 0, 0), 3);

    ASSERT_TRUE(world()->addQuad({10, 0, 0}, {12, 0, 1}, {14, 0, 0}, {12, 0, 4}));
    EXPECT_EQ(heightAt(world(), 12, 0.5F), std::nullopt);
    EXPECT_EQ(heightAt(world(), 12, 2), 0);
}

TEST_F(World, RefusesBadInputWithAReason) {
    const float nan = std::nanf("");
    EXPECT_TRUE(!world()->addPlane({vector3df(), 1.0F}) && said({"addPlane", "normal"}));
    EXPECT_TRUE(!world()->addQuad({}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}) && said({"addQuad", "cross"}));
    EXPECT_TRUE(!world()->addQuad({}, {nan, 0, 1}, {1, 0, 0}, {0, 0, 1}) && said({"addQuad", "finite"}));
    EXPECT_TRUE(!world()->addTriangles({{{}, {1, 0, 0}, {2, 0, 0}}}) && said({"addTriangles", "area"}));
    EXPECT_TRUE(!world()->addTriangles({{{}, {1, 0, 0}, {0, 0, 2e9F}}}) && said({"1e+09"}));
    EXPECT_TRUE(!world()->addNode(nullptr) && said({"null"}));
    EXPECT_TRUE(!world()->addNode(addNode()) && said({"no triangles"}));
    EXPECT_TRUE(!world()->addSelector(nullptr) && said({"null"}));
    EXPECT_TRUE(!world()->addCapsule(addNode(), Capsule(-1)) && said({"Radius"}));
    EXPECT_TRUE(!world()->addPlane({vector3df(0, 1, 0), 0.0F}, {1, 2.0F, {}}) &&
                said({"Restitution", "\"2\"", "from 0 to 1"}));
    EXPECT_TRUE(!world()->castRay({nan, 0, 0}, {}) && said({"castRay", "from"}));
    EXPECT_TRUE(!world()->castSphere({}, {}, -1) && said({"castSphere", "radius"}));
    EXPECT_TRUE(!addCollisionWorld(nullptr) && said({"null"}));
    EXPECT_FALSE(world()->getColliderBounds());
}

TEST_F(World, ACapsuleCanBeFittedToANode) {
    const Capsule capsule = Capsule::around(*scene->addCubeSceneNode(1, nullptr, -1, {5, 6, 7}, {0, 40, 0}, {2, 8, 3}));
    EXPECT_TRUE(near({capsule.radius, capsule.height, capsule.footOffset}, {1, 8, 4}));
}

TEST_F(World, IsFoundByName) {
    world()->setName("first");
    CollisionWorld* second = addCollisionWorld(scene);
    second->setName("second");
    EXPECT_EQ(findCollisionWorld(scene), world());
    EXPECT_EQ(findCollisionWorld(scene, "second"), second);
    EXPECT_EQ(findCollisionWorld(scene, "third"), nullptr);
}

TEST_F(World, AUsersOwnPhysicsStandsInUntilItIsDestroyed) {
    class Plateau final : public CollisionQuery {
    public:
        std::optional<Hit> castRay(const vector3df& from, const vector3df& to, const Filter& filter) override {
            return castSphere(from, to, 0, filter);
        }
        std::optional<Hit> castSphere(const vector3df& from, const vector3df& to, float radius,
                                      const Filter& /*filter*/) override {
            const float share = (from.Y - 7 - radius) / (from.Y - to.Y);
            const vector3df centre = from + (to - from) * share;
            return share >= 0 && share <= 1 ? std::optional(Hit{share, {centre.X, 7, centre.Z}, {0, 1, 0}})
                                            : std::nullopt;
        }
    };
    auto physics = std::make_unique<Plateau>();
    ISceneNode* node = addNode({0, 10, 0});
    WaypointSettings walk;
    walk.waypoints = {{100, 0, 0}};
    walk.speed = 1;
    walk.world = physics.get();
    attach(node, walk);
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    FollowCameraSettings follow;
    follow.target = addNode({0, 9.2F, 0});
    follow.pitch = -30;
    follow.world = physics.get();
    auto* follower = attach(camera, follow);
    runTo(1);
    EXPECT_TRUE(near(node->getPosition(), {1, 7, 0}));
    EXPECT_NEAR(camera->getPosition().Y, 7.2, 1e-4);
    detach(follower);
    camera->setTarget({0, 7, 0});
    ClickToMoveSettings click;
    click.world = physics.get();
    auto* picker = attach(camera, click);
    EXPECT_TRUE(near(picker->pick({320, 240}).value(), {0, 7, 0}, 1e-3));
    detach(picker);

    physics.reset();
    runTo(2);
    EXPECT_TRUE(near(node->getPosition(), {1, 7, 0}));
    EXPECT_TRUE(said({"WaypointAnimator", "World is gone"}));
}

TEST_F(World, AColliderScaledPastTheRangeOfFloatsIsLeftOutUntilItShrinks) {
    std::vector<ISceneNode*> crates;
    for (int i = 0; i < 40; ++i) {
        crates.push_back(scene->addCubeSceneNode(10, nullptr, -1, {20.0F * static_cast<float>(i), 0, 0}));
        world()->addNode(crates.back());
        convey(crates.back(), {0, 0, 1});
    }
    for (const float scale : {1.0F, 3e37F, 1.0F}) {
        crates[0]->setScale(vector3df(scale));
        runTo(seconds() + 0.1);
        EXPECT_EQ(world()->castRay({0, 50, 0}, {0, 0, 0}).has_value(), scale == 1);
        EXPECT_EQ(world()->castRay({20, 50, 0}, {20, 0, 0}).value_or(Hit()).node, crates[1]);
    }
}

} // namespace irranim::test
