#include "files/hand_written.h"
#include "support/zoo.h"

namespace irranim::test {

using SceneFile = OnStage;

TEST(SavedScene, GoesOnAsTheOriginalDoes) {
    for (unsigned seed = 0; seed < 25; ++seed) {
        const double savedAt = 0.02 * static_cast<double>(Dice(seed).below(200));
        std::string file;
        std::vector<vector3df> expected;
        {
            Stage original;
            ISceneNode* zoo = addZoo(original, seed);
            if (seed > 0) {
                original.runTo(savedAt);
            }
            file = original.save();
            original.runTo(original.seconds() + 3);
            expected = posesUnder(zoo);
        }
        Stage loaded;
        loaded.load(file);
        if (seed % 2 == 0) { // Saving what has only been loaded loses nothing either.
            file = loaded.save();
            loaded.scene->clear();
            loaded.load(file);
        }
        loaded.runTo(3);
        EXPECT_TRUE(samePoses(posesUnder(loaded.node("zoo")), expected, 2e-3)) << "seed " << seed;
    }
}

TEST_F(SceneFile, KeepsEverySettingExactly) {
    ISceneNode* zoo = addZoo(*this, 1);
    Dice dice(14);
    const auto settingsUnder = [](ISceneNode* top) {
        std::vector<std::string> lines;
        for (ISceneNode* node : nodesUnder(top)) {
            for (const Animator* animator : findAll(node)) {
                for (const SettingInfo& setting : animator->listSettings()) {
                    const bool isReference = setting.kind == SettingInfo::Kind::Reference;
                    lines.push_back(setting.name + '=' +
                                    (isReference ? std::to_string(setting.value.empty()) : setting.value));
                }
            }
        }
        return lines;
    };
    int changed = 0;
    for (ISceneNode* node : nodesUnder(zoo)) {
        for (Animator* animator : findAll(node)) {
            for (const SettingInfo& setting : animator->listSettings()) {
                std::string error;
                for (const std::string& value :
                     {setting.choices.empty() ? "0.000000" + std::to_string(dice.below(99999999))
                                              : setting.choices.back(),
                      std::string("4e-7, 1.23456e-4, 3"), std::string("3 to 9 fps 12.5 speed 0.1"),
                      std::string("F5 Numpad3 Code186 LShift"), std::string("a&b")}) {
                    if (animator->setSetting(setting.name, value, &error)) {
                        ++changed;
                        break;
                    }
                }
            }
        }
    }
    EXPECT_GT(changed, 200);
    find<LookAtAnimator>(*zoo->getChildren().begin())->setSetting("Joint", "a&b");
    const auto expected = settingsUnder(zoo);
    const std::string file = save();
    scene->clear();
    load(file);
    EXPECT_EQ(settingsUnder(node("zoo")), expected);
}

TEST_F(SceneFile, LoadingTwiceOrUnderAParentGivesIndependentCopies) {
    ISceneNode* original = addZoo(*this, 2);
    runTo(1);
    const std::string file = save();
    ISceneNode* parent = addNode();
    parent->setName("parent");
    load(file, parent);
    load(file, parent);
    EXPECT_STREQ(parent->getName(), "parent");
    ASSERT_EQ(parent->getChildren().size(), 2U);
    frame();
    runTo(2);
    const auto expected = posesUnder(original);
    original->remove();
    ISceneNode* first = *parent->getChildren().begin();
    ISceneNode* second = *parent->getChildren().getLast();
    EXPECT_TRUE(samePoses(posesUnder(first), expected, 2e-3));
    EXPECT_TRUE(samePoses(posesUnder(second), expected, 2e-3));
    first->remove();
    runTo(3);
    EXPECT_EQ(find<LookAtAnimator>(*second->getChildren().begin())->getSettings().target->getParent(), second);
}

TEST_F(SceneFile, KeepsColliderIdsAndSurfaces) {
    world()->removeCollider(*world()->addPlane({vector3df(0, 1, 0), 0.0F}));
    const ColliderId id = world()->addPlane({vector3df(0, 1, 0), -3.0F}, {6, 0.25F, {}}).value();
    world()->removeCollider(*world()->addPlane({vector3df(0, 1, 0), 0.0F}));
    const std::string file = save();
    scene->clear();
    load(file);
    CollisionWorld* loaded = findCollisionWorld(scene);
    EXPECT_EQ(loaded->castRay({0, 9, 0}, {}).value().collider, id);
    const Surface surface = loaded->getSurface(id).value();
    EXPECT_TRUE(surface.layers == 6 && surface.restitution == 0.25F && !surface.friction);
    EXPECT_EQ(loaded->addPlane({vector3df(0, 1, 0), 0.0F}), ColliderId{4});
}

TEST_F(SceneFile, ReportsWhatTheEngineCannotSave) {
    irr::scene::IMesh* mesh = scene->getGeometryCreator()->createCubeMesh();
    ISceneNode* built = scene->addMeshSceneNode(mesh);
    mesh->drop();
    built->setName("built");
    world()->addNode(built);
    ISceneNode* watcher = addNode();
    LookAtSettings look;
    look.target = built;
    attach(watcher, look);
    const std::string whole = save();
    const std::string part = save(watcher);
    load(whole);
    EXPECT_TRUE(said({"Collider1", "unresolved reference", "\"built\""}));
    load(part);
    EXPECT_TRUE(said({"LookAtAnimator", "Target", "unresolved reference"}));
}

TEST_F(SceneFile, CanBeWrittenByHandInAnyLetterCaseWithAnyTypes) {
    load(sceneXml(
        nodeXml("walker", attribute("type", "IRRANIMwaypoint") +
                              attribute("waypoints", "(10, 0, 0) wait 1;\n +10 0 10 SPEED 2.5f;") +
                              attribute("SPEED", "5", "float") + attribute("repeat", " pingpong ", "enum") +
                              attribute("FaceTravel", "No", "bool") + attribute("World", "world") +
                              attribute("Forward", "1,0,0", "vector3d") + attribute("TurnRate", "0", "double")) +
        nodeXml("watcher", attribute("Type", "irranimLookAt") + attribute("Target", "walker"), "0, 0, -5") +
        nodeXml("ball", attribute("Type", "irranimBounce") + attribute("UnitsPerMetre", "100", "int")) +
        worldXml(attribute("collider1", "PLANE 0 1 0 -2") + attribute("Collider1.friction", "0.5", "float") +
                 attribute("Collider2", "node crate") + attribute("Collider3", "quad 50,9,0; 51,9,0; 51,9,1; 50,9,1") +
                 attribute("Collider4", "capsule 1 4 0 on watcher")) +
        nodeXml("crate", "", "0, 50, 0", "cube")));
    runTo(5);
    EXPECT_TRUE(near(node("walker")->getPosition(), {10, 2, 5}));
    EXPECT_TRUE(near(node("walker")->getRotation(), {}));
    EXPECT_TRUE(near(axisOf(node("watcher")), vector3df(10, 2, 10).normalize()));
    EXPECT_EQ(find<WaypointAnimator>(node("walker"))->getSettings().repeat, Repeat::PingPong);
    EXPECT_FLOAT_EQ(find<BounceAnimator>(node("ball"))->getSettings().radius, 11);
    EXPECT_EQ(findCollisionWorld(scene)->getTriangleCount(), 14U);
    EXPECT_EQ(findCollisionWorld(scene)->castRay({0, 9, -5}, {0, 0, -5}).value().node, node("watcher"));
}

TEST_F(SceneFile, EachMistakeGetsOneMessageAndTheRestLoads) {
    const std::vector<std::pair<std::string, const char*>> mistakes{
        {attribute("Speed", "fast"), "Speed is \"fast\""},
        {attribute("Speed", "fast", "float"), "Speed is \"fast\""},
        {attribute("Speed", "1,5", "float"), "Speed is \"1,5\""},
        {attribute("Speed", "-3"), "Speed is \"-3\", but must be a number from 0"},
        {attribute("Speed", "1e99"), "Speed"},
        {attribute("Speed", "1") + attribute("speed", "1.4"), "more than once"},
        {attribute("Forward", "1, 0", "vector3d"), "Forward"},
        {attribute("Forward", "1,5 2"), "Forward"},
        {attribute("Repeat", "Twice"), "Once, Loop or PingPong"},
        {attribute("StopToTurn", "maybe", "bool"), "true or false"},
        {attribute("WalkClip", "9 to 3"), "WalkClip"},
        {attribute("Sped", "3"), "unknown attribute \"Sped\""},
        {R"(<stringwarray name="Points" count="2000000000"/>)", "unknown attribute \"Points\""},
        {attribute("Chase", "nobody"), "Chase is \"nobody\", an unresolved reference"},
        {attribute("Chase", "twin"), "several nodes"},
        {attribute("Version", "3"), "Version is \"3\""},
        {attribute("State", "1 2 3"), "State"},
        {attribute("UnitsPerMetre", "0"), "UnitsPerMetre"},
    };
    for (const auto& [mistake, message] : mistakes) {
        scene->clear();
        load(sceneXml(
            nodeXml("robot", std::string(walkerType).append(mistake).append(attribute("Waypoints", "100 0 0"))) +
            nodeXml("twin") + nodeXml("twin")));
        EXPECT_TRUE(said({"\"robot\"", message})) << mistake;
        frame();
        runTo(seconds() + 1);
        EXPECT_TRUE(near(node("robot")->getPosition(), {1.4F, 0, 0})) << mistake;
    }
}

TEST_F(SceneFile, MistakesInWorldsTypesAndLinkedRangesAreNamed) {
    const std::vector<std::pair<std::string, const char*>> mistakes{
        {worldXml(attribute("Collider1", "plane 0 1 0")), "must be one of"},
        {worldXml(attribute("Collider1", "plane 0 0 0 1")), "normal"},
        {worldXml(attribute("Collider1", "node nothing")), "unresolved"},
        {worldXml(attribute("Collider1", "plane 0 1 0 0") + attribute("Collider1.Restitution", "7")),
         "Collider1.Restitution is \"7\""},
        {worldXml(attribute("Collider1.Layers", "7")), "no shape"},
        {worldXml(attribute("Collider2000000000", "plane 0 1 0 0")), "unknown attribute"},
        {nodeXml("a", attribute("Type", "irranimWalker")), "not an animator"},
        {nodeXml("a", walkerType + attribute("World", "a")), "not a collision world"},
        {nodeXml("a", walkerType + attribute("Waypoints", "1 2 3; 4 5 6 wait -1")), "at index 1"},
        {nodeXml("a", attribute("Type", "irranimCharacter") + attribute("Radius", "15")),
         "Height is \"1.8\", but must be a number from 30"},
        {nodeXml("a",
                 attribute("Type", "irranimFpsCamera") + attribute("EyeHeight", "15") + attribute("World", "world")) +
             worldXml(""),
         "EyeHeight"},
    };
    for (const auto& [mistake, message] : mistakes) {
        scene->clear();
        load(sceneXml(mistake));
        EXPECT_TRUE(said({message})) << mistake;
    }
}

TEST_F(SceneFile, AnEditedPositionOrRouteWinsOverSavedProgress) {
    WaypointSettings walk;
    walk.waypoints = {{100, 0, 0}};
    walk.speed = 1;
    auto* walker = attach(addNode(), walk);
    runTo(1);
    irr::io::IAttributes* attributes = device->getFileSystem()->createEmptyAttributes();
    walker->serializeAttributes(attributes);
    ISceneNode* moved = addNode({100, 0, 50});
    attach(moved, WaypointSettings())->deserializeAttributes(attributes);
    attributes->setAttribute("Waypoints", "1, 0, 100");
    ISceneNode* rerouted = addNode({1, 0, 0});
    attach(rerouted, WaypointSettings())->deserializeAttributes(attributes);
    attributes->drop();
    EXPECT_TRUE(said({"State", "starts afresh"}));
    frame();
    runTo(2);
    EXPECT_TRUE(near(moved->getPosition(), {100, 0, 49}));
    EXPECT_TRUE(near(rerouted->getPosition(), {1, 0, 1}));
}

TEST_F(SceneFile, EditorsCanListCreateAndFillAnimatorsWithTypedAttributes) {
    install(device);
    ASSERT_EQ(scene->getRegisteredSceneNodeAnimatorFactoryCount(), 2U);
    irr::scene::ISceneNodeAnimatorFactory* factory = scene->getSceneNodeAnimatorFactory(1);
    ASSERT_EQ(factory->getCreatableSceneNodeAnimatorTypeCount(), 9U);
    for (irr::u32 i = 0; i < 8; ++i) {
        auto* animator = static_cast<Animator*>(
            factory->createSceneNodeAnimator(factory->getCreateableSceneNodeAnimatorType(i), nullptr));
        EXPECT_STREQ(animator->getTypeName(), factory->getCreateableSceneNodeAnimatorTypeName(i));
        EXPECT_TRUE(animator->drop());
    }
    irr::scene::ISceneNodeFactory* nodes = scene->getSceneNodeFactory(1);
    ASSERT_EQ(nodes->getCreatableSceneNodeTypeCount(), 1U);
    EXPECT_EQ(scene->addSceneNode(nodes->getCreateableSceneNodeTypeName(0U))->getType(),
              nodes->getCreateableSceneNodeType(0));

    ISceneNode* target = addNode();
    target->setID(12);
    auto* look = attach(addNode(), LookAtSettings());
    irr::io::IAttributes* attributes = device->getFileSystem()->createEmptyAttributes();
    attributes->addFloat("TurnRate", 4e-7F);
    attributes->addVector3d("Offset", {1e-7F, 2, 3});
    attributes->addEnum("Axes", "Yaw", nullptr);
    attributes->addString("Target", "#12");
    look->deserializeAttributes(attributes);
    attributes->drop();
    const LookAtSettings settings = look->getSettings();
    EXPECT_TRUE(settings.turnRate == 4e-7F && settings.offset.X == 1e-7F && settings.axes == LookAxes::Yaw &&
                settings.target == target);
}

TEST_F(SceneFile, AUsersSerializerStillRunsAndSeesResolvedReferencesAtTheEnd) {
    struct Serializer final : irr::scene::ISceneUserDataSerializer {
        void OnCreateNode(ISceneNode* created) override {
            if (!created->getParent()) {
                target = find<LookAtAnimator>(*created->getChildren().begin())->getSettings().target;
            }
        }
        void OnReadUserData(ISceneNode* /*node*/, irr::io::IAttributes* data) override {
            health = data->getAttributeAsInt("Health");
        }
        irr::io::IAttributes* createUserData(ISceneNode* /*node*/) override { return nullptr; }
        ISceneNode* target = nullptr;
        int health = 0;
    } serializer;
    std::string text = sceneXml(nodeXml("a", attribute("Type", "irranimLookAt") + attribute("Target", "b") +
                                                 attribute("TurnRate", "1", "float")) +
                                nodeXml("b") + "<userData><attributes>" + attribute("Health", "7", "int") +
                                "</attributes></userData>");
    irr::io::IReadFile* file =
        device->getFileSystem()->createMemoryReadFile(text.data(), static_cast<irr::s32>(text.size()), "a.irr");
    scene->loadScene(file, &serializer);
    file->drop();
    EXPECT_EQ(serializer.target, node("b"));
    EXPECT_EQ(serializer.health, 7);
}

TEST_F(SceneFile, AReferenceIntoAnotherSceneIsNotMistakenForOneOfTheFilesOwn) {
    ISceneManager* other = scene->createNewSceneManager();
    LookAtSettings settings;
    settings.target = addNode();
    attach(addNode(), settings);
    settings.target = other->addEmptySceneNode();
    ISceneNode* watcher = addNode();
    watcher->setName("watcher");
    attach(watcher, settings);
    const std::string file = save();
    scene->clear();
    other->drop();
    load(file);
    EXPECT_TRUE(said({"watcher", "Target", "unresolved"}));
    EXPECT_EQ(find<LookAtAnimator>(node("watcher"))->getSettings().target, nullptr);
}

} // namespace irranim::test
