#include "files/hand_written.h"
#include "support/scratch_folder.h"
#include "support/stage.h"

#include <fstream>

namespace irranim::test {
namespace {

/// A game's own format, of files that start with "cube".
class CubeLoader final : public irr::scene::ISceneLoader {
public:
    explicit CubeLoader(ISceneManager& scene) : scene_(scene) {}

    [[nodiscard]] bool isALoadableFileExtension(const irr::io::path& /*name*/) const override { return false; }
    bool isALoadableFileFormat(irr::io::IReadFile* file) const override {
        std::string start(4, ' ');
        file->read(start.data(), 4);
        return start == "cube";
    }
    bool loadScene(irr::io::IReadFile* /*file*/, irr::scene::ISceneUserDataSerializer* /*userData*/,
                   ISceneNode* parent) override {
        return scene_.addCubeSceneNode(1, parent) != nullptr;
    }

private:
    ISceneManager& scene_;
};

using SceneLoading = OnStage;

TEST_F(SceneLoading, AShortMissingOrUnknownTypeIsNamed) {
    const std::vector<std::pair<std::string, const char*>> mistakes{
        {attribute("Type", "Waypoint"), "write irranimWaypoint"},
        {attribute("type", "lookat"), "write irranimLookAt"},
        {attribute("Type", "flyCirle"), "\"flyCirle\", which is not an animator"},
        {attribute("Speed", "2"), "on line 8 has no Type"},
        {attribute("Type", "") + attribute("Speed", "2"), "has no Type"}};
    for (const auto& [mistake, message] : mistakes) {
        load(sceneXml(nodeXml("guard", mistake)));
        EXPECT_TRUE(said({"\"guard\"", message})) << mistake;
    }
}

TEST_F(SceneLoading, OtherFactoriesAnimatorsLoadOnceAndWithTheirTypes) {
    load(sceneXml(nodeXml("fan", attribute("Type", "rotation") + attribute("Rotation", "0, 0.5, 0", "vector3d"))));
    ASSERT_EQ(node("fan")->getAnimators().size(), 1U);
    irr::io::IAttributes* attributes = device->getFileSystem()->createEmptyAttributes();
    (*node("fan")->getAnimators().begin())->serializeAttributes(attributes);
    EXPECT_TRUE(near(attributes->getAttributeAsVector3d("Rotation"), {0, 0.5F, 0}));
    attributes->drop();
}

TEST_F(SceneLoading, OtherLoadersWorkWhetherAddedBeforeOrAfterInstall) {
    const ScratchFolder folder;
    const std::string file = (folder.path / "level.cube").string();
    std::ofstream(file) << "cube <";
    for (const bool before : {true, false}) {
        ISceneManager* other = scene->createNewSceneManager();
        if (!before) {
            install(device, other);
        }
        auto* loader = new CubeLoader(*other);
        other->addExternalSceneLoader(loader);
        loader->drop();
        install(device, other);
        EXPECT_TRUE(loadScene(other, file.c_str()));
        EXPECT_EQ(other->getRootSceneNode()->getChildren().size(), 1U);
        other->drop();
    }
}

TEST_F(SceneLoading, NeedsAFileAndAnInstalledScene) {
    EXPECT_FALSE(loadScene(scene, "no such file.irr"));
    EXPECT_FALSE(loadScene(nullptr, "a.irr"));
    EXPECT_TRUE(said({"null"}));
    ISceneManager* other = scene->createNewSceneManager();
    EXPECT_FALSE(loadScene(other, "a.irr"));
    EXPECT_TRUE(said({"install()"}));
    other->drop();
}

TEST_F(SceneLoading, ABareCameraIsLikeANewOneAndTakesInput) {
    const ICameraSceneNode* fresh = scene->addCameraSceneNode();
    load(sceneXml("<node type=\"camera\"><attributes>" + attribute("Name", "eye") +
                  "</attributes><animators><attributes>" + attribute("Type", "irranimFpsCamera") +
                  "</attributes></animators></node>"));
    const ICameraSceneNode* eye = scene->getActiveCamera();
    EXPECT_TRUE(eye->getProjectionMatrix().equals(fresh->getProjectionMatrix(), 1e-5));
    EXPECT_TRUE(near(eye->getUpVector(), fresh->getUpVector()));
    EXPECT_TRUE(near(eye->getScale(), fresh->getScale()));
    EXPECT_EQ(eye->getID(), fresh->getID());
    frame();
    key(irr::KEY_KEY_W, true);
    runTo(1);
    EXPECT_GT(node("eye")->getPosition().Z, 1);
}

TEST_F(SceneLoading, ACameraThatWasSavedDeafAndHiddenStaysSo) {
    ICameraSceneNode* camera = scene->addCameraSceneNode();
    camera->setInputReceiverEnabled(false);
    camera->setVisible(false);
    reload();
    EXPECT_FALSE(scene->getActiveCamera()->isInputReceiverEnabled());
    EXPECT_FALSE(scene->getActiveCamera()->isVisible());
}

TEST_F(SceneLoading, AParentTakesTheRootsAttributesAsInTheEngineAlone) {
    const ScratchFolder folder;
    const std::string file = (folder.path / "room.irr").string();
    std::ofstream(file) << sceneXml("<attributes>" + attribute("Name", "room") + attribute("Id", "4", "int") +
                                    attribute("Position", "1, 2, 3", "vector3d") +
                                    attribute("Scale", "2, 2, 2", "vector3d") + attribute("Visible", "true", "bool") +
                                    "</attributes>" + nodeXml("chair", "", "1, 0, 0"));
    ISceneManager* plain = scene->createNewSceneManager();
    for (ISceneManager* each : {plain, scene}) {
        ISceneNode* parent = each->addEmptySceneNode();
        EXPECT_TRUE(each->loadScene(file.c_str(), nullptr, parent));
        EXPECT_STREQ(parent->getName(), "room");
        EXPECT_EQ(parent->getID(), 4);
        EXPECT_TRUE(near(placeOf(each->getSceneNodeFromName("chair")), {3, 2, 3}));
    }
    plain->drop();
}

TEST_F(SceneLoading, AParentKeepsWhatTheRootDoesNotGive) {
    const std::string unnamed = save();
    scene->getRootSceneNode()->setName("room");
    const std::string named = save();
    ISceneNode* parent = scene->addCubeSceneNode(1, nullptr, 9, {1, 2, 3}, {0, 40, 0}, {2, 2, 2});
    parent->setName("cube");
    parent->setMaterialFlag(irr::video::EMF_WIREFRAME, true);
    load(unnamed, parent);
    EXPECT_STREQ(parent->getName(), "cube");
    load(named, parent);
    EXPECT_TRUE(parent->getMaterial(0).Wireframe);
    load(sceneXml("<attributes>" + attribute("Position", "4, 5, 6", "vector3d") + "</attributes>"), parent);
    EXPECT_STREQ(parent->getName(), "room");
    EXPECT_EQ(parent->getID(), 9);
    EXPECT_TRUE(parent->isVisible());
    EXPECT_TRUE(near(parent->getPosition(), {4, 5, 6}));
    EXPECT_TRUE(near(parent->getRotation(), {0, 40, 0}));
    EXPECT_TRUE(near(parent->getScale(), {2, 2, 2}));
}

TEST_F(SceneLoading, MeshesAndTexturesAreFoundFromTheFilesFolder) {
    const ScratchFolder folder;
    std::filesystem::create_directory(folder.path / "saves");
    const auto pathOf = [&](const char* name) { return irr::io::path((folder.path / name).string().c_str()); };
    std::ofstream(folder.path / "floor.obj") << "v 0 0 0\nv 4 0 0\nv 0 0 4\nf 1 2 3\n";
    std::filesystem::copy_file(IRRANIM_SOURCE_DIR "/media/sky.png", folder.path / "paint.png");
    ISceneNode* floor = scene->addMeshSceneNode(scene->getMesh(pathOf("floor.obj")));
    floor->setName("floor");
    floor->setMaterialTexture(0, device->getVideoDriver()->getTexture(pathOf("paint.png")));
    world()->addNode(floor);
    ASSERT_TRUE(scene->saveScene(pathOf("saves/first.irr")));

    for (const char* file : {"saves/first.irr", "saves/again.irr"}) {
        Stage later;
        ASSERT_TRUE(loadScene(later.scene, pathOf(file)));
        EXPECT_EQ(findCollisionWorld(later.scene)->getTriangleCount(), 1U);
        EXPECT_NE(later.node("floor")->getMaterial(0).getTexture(0), nullptr);
        EXPECT_EQ(later.node("floor")->getMaterial(0).getTexture(1), nullptr);
        ASSERT_TRUE(later.scene->saveScene(pathOf("saves/again.irr")));
    }
}

} // namespace
} // namespace irranim::test
