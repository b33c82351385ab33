// Colliders and Capsule::around, against where the engine draws a mesh.

#include "support/samples.h"
#include "support/stage.h"

#include <filesystem>
#include <utility>

namespace irranim::test {
namespace {

using irr::core::aabbox3df;
using irr::scene::IAnimatedMeshSceneNode;

aabbox3df boxAround(const std::vector<vector3df>& corners) {
    aabbox3df box(corners.at(0));
    for (const vector3df& corner : corners) {
        box.addInternalPoint(corner);
    }
    return box;
}

/// The world's bounds are the triangles', and a ray through the middle of one meets a collider there.
void expectColliderAt(const CollisionWorld& world, const std::vector<vector3df>& corners) {
    const aabbox3df box = boxAround(corners);
    const float slack = 1e-4F * (box.getExtent().getLength() + box.getCenter().getLength());
    const aabbox3df bounds = world.getColliderBounds().value_or(aabbox3df());
    EXPECT_TRUE(near(bounds.MinEdge, box.MinEdge, slack));
    EXPECT_TRUE(near(bounds.MaxEdge, box.MaxEdge, slack));
    for (std::size_t i = 0; i < corners.size(); i += 3 * (1 + corners.size() / 100)) {
        vector3df normal = (corners[i + 1] - corners[i]).crossProduct(corners[i + 2] - corners[i]);
        if (normal.getLength() > 100 * slack * slack) {
            const vector3df middle = (corners[i] + corners[i + 1] + corners[i + 2]) / 3;
            const vector3df reach = normal.normalize() * slack;
            ASSERT_TRUE(world.castRay(middle + reach, middle - reach)) << "triangle " << i / 3;
        }
    }
}

void expectCapsuleAround(const Capsule& capsule, const std::vector<vector3df>& corners, float originHeight) {
    const aabbox3df box = boxAround(corners);
    const vector3df size = box.getExtent();
    const float slack = 1e-5F * (size.getLength() + originHeight);
    EXPECT_NEAR(capsule.height, size.Y, slack);
    EXPECT_NEAR(2 * capsule.radius, std::min({size.X, size.Y, size.Z}), slack);
    EXPECT_NEAR(capsule.footOffset, originHeight - box.MinEdge.Y, slack);
}

/// Before its first frame, while another node has left the mesh in another pose; and after a load.
void expectSolidWhereDrawn(Stage& stage, irr::scene::IAnimatedMesh* mesh) {
    IAnimatedMeshSceneNode* other = stage.scene->addAnimatedMeshSceneNode(mesh);
    other->setCurrentFrame(static_cast<float>(other->getEndFrame()));
    other->render();
    IAnimatedMeshSceneNode* model = stage.scene->addAnimatedMeshSceneNode(mesh, nullptr, -1, {1, 2, 3}, {}, {2, 3, 2});
    other->render();
    const Capsule capsule = Capsule::around(*model);
    other->render();
    ASSERT_TRUE(stage.world()->addNode(model));
    const std::vector<vector3df> corners = drawnCorners(*model);
    expectCapsuleAround(capsule, corners, 2);
    expectColliderAt(*stage.world(), corners);
    stage.reload();
    expectColliderAt(*stage.world(), corners);
}

using DrawnMeshes = OnStage;

TEST_F(DrawnMeshes, AnMd3IsMeasuredBeforeItsFirstFrame) {
    const Capsule capsule = Capsule::around(*scene->addAnimatedMeshSceneNode(makeMd3(*scene)));
    EXPECT_FLOAT_EQ(capsule.height, 38);
    EXPECT_FLOAT_EQ(capsule.radius, 5);
    EXPECT_FLOAT_EQ(capsule.footOffset, 8);
    expectSolidWhereDrawn(*this, makeMd3(*scene));
}

TEST_F(DrawnMeshes, ARigidPartIsWhereItsFrameIsButNotInAPlainMeshNode) {
    std::string text = "xof 0303txt 0032\nFrame Floor {\nFrameTransformMatrix {\n1,0,0,0,0,1,0,0,0,0,1,0,0,5,0,1;;\n}\n"
                       "Mesh {\n3;\n-1;0;-1;,\n0;0;1;,\n1;0;-1;;\n1;\n3;0,1,2;;\n}\n}\n";
    irr::io::IReadFile* file =
        device->getFileSystem()->createMemoryReadFile(text.data(), static_cast<irr::s32>(text.size()), "floor.x");
    irr::scene::IAnimatedMesh* mesh = scene->getMesh(file);
    file->drop();
    ISceneNode* animated = scene->addAnimatedMeshSceneNode(mesh);
    EXPECT_FLOAT_EQ(Capsule::around(*animated).footOffset, -5);
    world()->addNode(animated);
    world()->addNode(scene->addMeshSceneNode(mesh, nullptr, -1, {10, 0, 0}));
    for (int round = 0; round < 2; ++round) {
        EXPECT_TRUE(near(world()->castRay({0, 9, 0}, {0, -9, 0}).value_or(Hit()).point, {0, 5, 0}));
        EXPECT_TRUE(near(world()->castRay({10, 9, 0}, {10, -9, 0}).value_or(Hit()).point, {10, 0, 0}));
        reload();
    }
}

TEST_F(DrawnMeshes, AnAnimatedOneGivesTheFrameThatItHoldsOrTheFirstOfItsLoop) {
    for (const auto& [speed, top] : {std::pair(25.0F, 33.0F), std::pair(0.0F, 36.0F)}) {
        IAnimatedMeshSceneNode* model = scene->addAnimatedMeshSceneNode(makeMd3(*scene));
        model->setFrameLoop(3, 8);
        model->setCurrentFrame(6);
        model->setAnimationSpeed(speed);
        EXPECT_FLOAT_EQ(Capsule::around(*model).height, 44);
        world()->addNode(model);
        for (int round = 0; round < 2; ++round) {
            EXPECT_NEAR(world()->getColliderBounds().value_or(aabbox3df()).MaxEdge.Y, top, 1e-3);
            reload();
        }
    }
}

TEST_F(DrawnMeshes, ANodeWithNoMeshIsMeasuredByThoseBelowItOrElseByItsBox) {
    ISceneNode* pivot = addNode({5, 6, 7});
    EXPECT_FLOAT_EQ(Capsule::around(*pivot).height, pivot->getBoundingBox().getExtent().Y);
    scene->addCubeSceneNode(1, pivot, -1, {0, 3, 0}, {}, {1, 4, 2});
    const Capsule capsule = Capsule::around(*pivot);
    EXPECT_FLOAT_EQ(capsule.height, 4);
    EXPECT_FLOAT_EQ(capsule.radius, 0.5F);
    EXPECT_FLOAT_EQ(capsule.footOffset, -1);
}

TEST_F(DrawnMeshes, WaterIsSolidOnlyIfItIsAddedItself) {
    ISceneNode* level = scene->addCubeSceneNode(1);
    irr::scene::IMesh* plane = scene->addHillPlaneMesh("pond", {10, 10}, {1, 1})->getMesh(0);
    ISceneNode* water = scene->addWaterSurfaceSceneNode(plane, 0, 300, 10, level, -1, {0, 4, 0});
    world()->addNode(level);
    EXPECT_FALSE(world()->castRay({3, 9, 2}, {3, 0, 2}));
    world()->addNode(water);
    EXPECT_TRUE(near(world()->castRay({3, 9, 2}, {3, 0, 2}).value_or(Hit()).point, {3, 4, 2}));
}

TEST_F(DrawnMeshes, Quake3ShaderNodesAreSolidAlsoAfterALoad) {
    if (!haveSamples()) {
        GTEST_SKIP() << noSamples;
    }
    addCastle(*scene)->remove();
    auto* map = static_cast<irr::scene::IQ3LevelMesh*>(scene->getMesh("20kdm2.bsp"));
    const irr::scene::IMesh* items = map->getMesh(irr::scene::quake3::E_Q3_MESH_ITEMS);
    ISceneNode* level = addNode({10, 20, 30});
    std::vector<vector3df> corners;
    for (irr::u32 i = 0; i < items->getMeshBufferCount(); ++i) {
        const irr::scene::IMeshBuffer* buffer = items->getMeshBuffer(i);
        const auto shader = static_cast<irr::u32>(buffer->getMaterial().MaterialTypeParam2);
        if (scene->addQuake3SceneNode(buffer, map->getShader(shader), level)) {
            for (irr::u32 k = 0; k < buffer->getIndexCount(); ++k) {
                corners.push_back(buffer->getPosition(buffer->getIndices()[k]) + level->getPosition());
            }
        }
    }
    ASSERT_TRUE(world()->addNode(level));
    expectColliderAt(*world(), corners);
    reload();
    expectColliderAt(*world(), corners);
}

TEST(DrawnModels, OfOtherPeopleAreSolidWhereTheyAreDrawn) {
    const std::vector<std::string> files = otherPeoplesModels();
    if (files.empty()) {
        GTEST_SKIP() << noModels;
    }
    for (const std::string& file : files) {
        SCOPED_TRACE(file);
        Stage stage;
        if (irr::scene::IAnimatedMesh* mesh = stage.scene->getMesh(file.c_str())) {
            expectSolidWhereDrawn(stage, mesh);
        }
    }
}

TEST(DrawnModels, OfTheDemoLoadWithoutAComplaint) {
    struct Log : irr::IEventReceiver {
        bool OnEvent(const irr::SEvent& event) override {
            if (event.EventType == irr::EET_LOG_TEXT_EVENT && std::string(event.LogEvent.Text).find("Loaded ") != 0) {
                lines.emplace_back(event.LogEvent.Text);
            }
            return event.EventType == irr::EET_LOG_TEXT_EVENT;
        }
        std::vector<std::string> lines;
    } log;
    Stage stage;
    stage.device->setEventReceiver(&log);
    stage.device->getLogger()->setLogLevel(irr::ELL_INFORMATION);
    for (const auto& entry : std::filesystem::directory_iterator(IRRANIM_SOURCE_DIR "/media")) {
        const irr::io::path file = entry.path().generic_string().c_str();
        if (entry.path().extension() == ".b3d") {
            EXPECT_TRUE(stage.scene->getMesh(file));
        } else if (entry.path().extension() == ".png") {
            EXPECT_TRUE(stage.device->getVideoDriver()->getTexture(file));
        } else if (entry.path().extension() == ".xml") {
            EXPECT_TRUE(stage.device->getGUIEnvironment()->getFont(file));
        }
        EXPECT_EQ(std::exchange(log.lines, {}), std::vector<std::string>()) << file.c_str();
    }
}

} // namespace
} // namespace irranim::test
