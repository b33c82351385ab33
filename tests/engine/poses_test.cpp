// Clips, fades and joint look-ats, against a plain node of the same mesh.

#include "support/samples.h"
#include "support/stage.h"

#include <utility>

namespace irranim::test {
namespace {

using irr::core::matrix4;
using irr::scene::IAnimatedMeshSceneNode;
using irr::scene::ISkinnedMesh;
using MeshJoint = ISkinnedMesh::SJoint;

ISkinnedMesh& skinOf(IAnimatedMeshSceneNode* node) {
    return *static_cast<ISkinnedMesh*>(node->getMesh());
}

/// In world space, as the engine skins the vertices with them.
std::vector<matrix4> drawnJoints(IAnimatedMeshSceneNode* node) {
    node->render();
    std::vector<matrix4> joints;
    for (irr::u32 i = 0; i < node->getJointCount(); ++i) {
        joints.push_back(node->getAbsoluteTransformation() * skinOf(node).getAllJoints()[i]->GlobalAnimatedMatrix);
    }
    return joints;
}

vector3df column(const matrix4& m, irr::u32 axis) {
    return {m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]};
}

/// The largest cosine between two axes.
float shearOf(const matrix4& m) {
    float most = 0;
    for (irr::u32 i = 0; i < 3; ++i) {
        most = std::max(most, std::abs(column(m, i).normalize().dotProduct(column(m, (i + 1) % 3).normalize())));
    }
    return most;
}

/// The largest difference of an axis, as a share of the longest.
float axesApart(const matrix4& a, const matrix4& b) {
    float apart = 0;
    float longest = 1e-30F;
    for (irr::u32 i = 0; i < 3; ++i) {
        apart = std::max(apart, column(a, i).getDistanceFrom(column(b, i)));
        longest = std::max(longest, column(b, i).getLength());
    }
    return apart / longest;
}

irr::core::quaternion keyFor(const vector3df& euler) {
    return irr::core::quaternion(euler * irr::core::DEGTORAD).makeInverse(); // The engine transposes keys.
}

void addKeys(ISkinnedMesh& mesh, MeshJoint* joint, float frame, const vector3df& position,
             const irr::core::quaternion& rotation, const vector3df& scale) {
    *mesh.addPositionKey(joint) = {frame, position};
    *mesh.addRotationKey(joint) = {frame, rotation};
    *mesh.addScaleKey(joint) = {frame, scale};
}

/// Gives the joint a triangle as a rigid part.
void addRigidPart(ISkinnedMesh& mesh, MeshJoint* joint) {
    joint->AttachedMeshes.push_back(mesh.getMeshBufferCount());
    irr::scene::SSkinMeshBuffer* buffer = mesh.addMeshBuffer();
    for (irr::u16 i = 0; i < 3; ++i) {
        buffer->Vertices_Standard.push_back({column(matrix4(), i), {0, 1, 0}, 0xFFFFFFFF, {}});
        buffer->Indices.push_back(i);
    }
}

IAnimatedMeshSceneNode* addFinished(ISceneManager& scene, ISkinnedMesh* mesh) {
    mesh->finalize();
    scene.getMeshCache()->addMesh("made.x", mesh);
    IAnimatedMeshSceneNode* node = scene.addAnimatedMeshSceneNode(mesh);
    mesh->drop();
    return node;
}

/// Twelve joints, named by their numbers, and 40 frames. Keys that are under 36 degrees apart make the engine shear.
IAnimatedMeshSceneNode* addRandomSkeleton(ISceneManager& scene, unsigned seed, float degreesBetweenKeys) {
    Dice dice(seed);
    ISkinnedMesh* mesh = scene.createSkinnedMesh();
    for (std::size_t i = 0; i < 12; ++i) {
        MeshJoint* joint = mesh->addJoint(i < 2 ? nullptr : mesh->getAllJoints()[static_cast<irr::u32>(dice.below(i))]);
        joint->Name = std::to_string(i).c_str();
        const auto quarters = [&] { return 90.0F * static_cast<float>(dice.below(4)); };
        const auto sign = [&] { return dice.below(4) == 0 ? -1.0F : 1.0F; };
        const vector3df euler = dice.below(3) == 0 ? dice.inCube(180) : vector3df{quarters(), quarters(), quarters()};
        const vector3df size = dice.below(2) == 0 ? vector3df(1) : vector3df(1.1F) + dice.inCube(0.4);
        const vector3df scale = vector3df{sign(), sign(), sign()} * size;
        const vector3df position = dice.inCube(1);
        joint->LocalMatrix = matrix4().setRotationDegrees(euler).setTranslation(position) * matrix4().setScale(scale);
        irr::core::quaternion rotation = keyFor(euler);
        const bool moves = i == 0 || dice.below(3) > 0;
        for (int key = 0; moves && key <= 4; ++key) {
            addKeys(*mesh, joint, 10.0F * static_cast<float>(key), position + dice.inCube(0.2), rotation,
                    scale * (1 + 0.05F * static_cast<float>(key)));
            rotation = rotation * irr::core::quaternion().fromAngleAxis(degreesBetweenKeys * irr::core::DEGTORAD,
                                                                        dice.direction());
        }
        addRigidPart(*mesh, joint);
    }
    // Loaders may list children before their parents.
    std::swap(mesh->getAllJoints()[0], mesh->getAllJoints()[11]);
    return addFinished(scene, mesh);
}

WaypointAnimator* idle(ISceneNode* node, const Clip& clip, float fadeTime = 0.2F) {
    WaypointSettings settings;
    settings.clips.idle = clip;
    settings.clips.fadeTime = fadeTime;
    return attach(node, settings);
}

void changeIdle(ISceneNode* node, const Clip& clip) {
    auto* walker = find<WaypointAnimator>(node);
    WaypointSettings settings = walker->getSettings();
    settings.clips.idle = clip;
    walker->setSettings(settings);
}

LookAtAnimator* aimJoint(ISceneNode* node, const char* joint, const vector3df& point) {
    LookAtSettings settings;
    settings.joint = joint;
    settings.point = point;
    return attach(node, settings);
}

/// Checks a model against a plain node, which is hidden so that it keeps the frame that it is given.
class PoseCheck {
public:
    explicit PoseCheck(IAnimatedMeshSceneNode* model)
        : model_(model), plain_(model->getSceneManager()->addAnimatedMeshSceneNode(model->getMesh())) {
        plain_->setVisible(false);
        firstFrame_ = drawnCorners(*plain_);
    }

    /// The joints that are not at or below `turned` are where the plain node has them at that frame, and all bones
    /// are where they are drawn.
    void expectFrame(float frame, const ISceneNode* turned = nullptr) {
        const std::vector<matrix4> actual = drawnJoints(model_);
        const std::vector<matrix4> expected = drawnJoints(plainAt(frame));
        float size = 1;
        for (const matrix4& joint : expected) {
            size = std::max(size, joint.getTranslation().getLength());
        }
        for (irr::u32 i = 0; i < actual.size(); ++i) {
            bool isTurned = false;
            double allowed = 1e-4; // A bone has no shear, so its axes are off by that of the joints down to it.
            for (ISceneNode* bone = model_->getJointNode(i); bone != model_; bone = bone->getParent()) {
                isTurned = isTurned || bone == turned;
                const irr::u32 index = static_cast<irr::scene::IBoneSceneNode*>(bone)->getBoneIndex();
                allowed += 2 * shearOf(skinOf(model_).getAllJoints()[index]->LocalAnimatedMatrix);
            }
            const matrix4& bone = model_->getJointNode(i)->getAbsoluteTransformation();
            ASSERT_TRUE(near(bone.getTranslation(), actual[i].getTranslation(), 1e-5 * size)) << "bone " << i;
            ASSERT_LE(axesApart(bone, actual[i]), allowed) << "bone " << i;
            if (!isTurned) {
                ASSERT_TRUE(near(actual[i].getTranslation(), expected[i].getTranslation(), 1e-5 * size)) << i;
                ASSERT_LE(axesApart(actual[i], expected[i]), allowed) << "joint " << i;
            }
        }
    }

    /// The model leaves nothing behind in the mesh that they share.
    void expectPlainNodeUnchanged() {
        model_->render();
        plain_->setPosition({});
        plain_->setRotation({});
        plain_->setScale(vector3df(1));
        plain_->setFrameLoop(0, 1'000'000);
        const std::vector<vector3df> now = drawnCorners(*plain_);
        const float slack = 1e-5F * plain_->getBoundingBox().getExtent().getLength();
        EXPECT_TRUE(std::equal(now.begin(), now.end(), firstFrame_.begin(), firstFrame_.end(),
                               [&](const vector3df& a, const vector3df& b) { return a.equals(b, slack); }));
    }

    void expectSameVertices() {
        const std::vector<vector3df> actual = drawnCorners(*model_);
        EXPECT_TRUE(actual == drawnCorners(*plainAt(model_->getFrameNr())));
    }

    /// The joint's axis that is +Z in the bind pose points there, and it is as mirrored as the plain node's.
    void expectAim(const char* name, const vector3df& point) {
        const auto index = static_cast<irr::u32>(skinOf(model_).getJointNumber(name));
        const matrix4 joint = drawnJoints(model_)[index];
        vector3df face(0, 0, 1);
        matrix4(skinOf(model_).getAllJoints()[index]->GlobalMatrix, matrix4::EM4CONST_INVERSE).rotateVect(face);
        joint.rotateVect(face);
        EXPECT_TRUE(near(face.normalize(), (point - joint.getTranslation()).normalize(), 1e-4)) << name;
        const auto isMirrored = [](const matrix4& m) {
            return column(m, 0).crossProduct(column(m, 1)).dotProduct(column(m, 2)) < 0;
        };
        EXPECT_EQ(isMirrored(joint), isMirrored(drawnJoints(plainAt(model_->getFrameNr()))[index])) << name;
    }

private:
    IAnimatedMeshSceneNode* plainAt(float frame) {
        plain_->setPosition(model_->getPosition());
        plain_->setRotation(model_->getRotation());
        plain_->setScale(model_->getScale());
        plain_->updateAbsolutePosition();
        const bool isSkinned = model_->getJointCount() > 0; // Others blend their last frame into their loop's first.
        plain_->setFrameLoop(isSkinned ? 0 : model_->getStartFrame(), isSkinned ? 1'000'000 : model_->getEndFrame());
        plain_->setCurrentFrame(frame);
        return plain_;
    }

    IAnimatedMeshSceneNode* model_;
    IAnimatedMeshSceneNode* plain_;
    std::vector<vector3df> firstFrame_;
};

/// One clip, a fade to another, and those again under a look-at on the joint, if there is one.
void expectPosesOfThePlainNode(Stage& stage, IAnimatedMeshSceneNode* model, const char* joint) {
    const int last = std::max(static_cast<int>(model->getMesh()->getFrameCount()) - 1, 0);
    const vector3df point(300, 200, -100);
    PoseCheck check(model);
    idle(model, Clip(0, last / 2));
    const ISceneNode* turned = nullptr;
    const auto runAndCheck = [&](double seconds, const std::optional<float>& frame = {}) {
        stage.runTo(stage.seconds() + seconds);
        check.expectFrame(frame.value_or(model->getFrameNr()), turned);
        if (turned) {
            check.expectAim(joint, point);
        }
    };
    for (int round = 0; round < (joint ? 2 : 1); ++round) {
        runAndCheck(0.23);
        const float before = model->getFrameNr();
        changeIdle(model, Clip(last / 2, last));
        stage.frame();
        runAndCheck(0, before);
        runAndCheck(0.21);
        if (!turned) {
            check.expectSameVertices();
        }
        // A fade from one frame to the same.
        changeIdle(model, Clip(last / 3, last / 3));
        runAndCheck(0.35);
        WaypointSettings settings = find<WaypointAnimator>(model)->getSettings();
        settings.clips.walk = settings.clips.idle;
        settings.waypoints = {model->getPosition() + vector3df(1, 0, 1)};
        find<WaypointAnimator>(model)->setSettings(settings);
        stage.frame();
        runAndCheck(0.1);
        find<WaypointAnimator>(model)->setSetting("Waypoints", "");

        changeIdle(model, Clip(0, last / 2));
        if (joint && !turned) {
            aimJoint(model, joint, point);
            turned = model->getJointNode(joint);
        }
        stage.frame();
    }
    check.expectPlainNodeUnchanged();
}

TEST(Poses, OfRandomSkeletonsAreThePlainNodes) {
    for (unsigned seed = 0; seed < 60 && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Stage stage({70});
        IAnimatedMeshSceneNode* model = addRandomSkeleton(*stage.scene, seed, seed % 3 == 0 ? 30 : 50);
        model->setPosition({3, 4, 5});
        model->setScale(seed % 2 == 0 ? vector3df(1) : vector3df(-2, 1, 3));
        expectPosesOfThePlainNode(stage, model, std::to_string(seed % 12).c_str());
    }
}

TEST(Poses, OfOtherPeoplesModelsAreThePlainNodes) {
    const std::vector<std::string> files = otherPeoplesModels();
    if (files.empty()) {
        GTEST_SKIP() << noModels;
    }
    int loaded = 0;
    for (const std::string& file : files) {
        SCOPED_TRACE(file);
        Stage stage({70});
        if (auto* model = stage.scene->addAnimatedMeshSceneNode(stage.scene->getMesh(file.c_str()))) {
            const irr::u32 count = model->getJointCount();
            const char* joint = count > 0 ? skinOf(model).getJointName(count / 2) : "";
            expectPosesOfThePlainNode(stage, model, *joint ? joint : nullptr);
            ++loaded;
        }
    }
    EXPECT_GT(loaded, 0);
    RecordProperty("models", loaded);
}

TEST(Poses, AFadeIsSmoothAndAlikeAtAnyFrameRate) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        expectSameAtEveryFrameRate(
            [&](Stage& stage) {
                IAnimatedMeshSceneNode* model = addRandomSkeleton(*stage.scene, seed, 50);
                idle(model, Clip(0, 19), 0.4F);
                aimJoint(model, "5", {30, 20, 10});
                std::vector<vector3df> places;
                for (const double time : {0.3, 0.5, 0.6, 0.8, 1.0}) {
                    stage.runTo(time);
                    if (time == 0.3 || time == 0.5) { // The second comes in the midst of the first.
                        changeIdle(model, time == 0.3 ? Clip(20, 39) : Clip(5, 39));
                        stage.frame();
                    }
                    for (const vector3df& corner : drawnCorners(*model)) {
                        places.push_back(corner);
                    }
                }
                return places;
            },
            2e-3);
    }
    for (unsigned seed = 0; seed < 20; ++seed) {
        Stage stage({2});
        IAnimatedMeshSceneNode* model = addRandomSkeleton(*stage.scene, seed, 110);
        idle(model, Clip(0, 19), 0.4F);
        stage.runTo(0.01);
        std::vector<matrix4> before;
        const auto expectSmallSteps = [&] {
            before.resize(model->getJointCount());
            for (irr::u32 i = 0; i < before.size(); ++i) {
                // Even a whole turn in the fade is 0.03 radians a frame, and the clip adds 0.01.
                const matrix4 now = model->getJointNode(i)->getRelativeTransformation();
                ASSERT_TRUE(stage.seconds() < 0.013 || axesApart(now, before[i]) < 0.05) << seed << ' ' << i;
                before[i] = now;
            }
        };
        stage.runTo(0.02, expectSmallSteps);
        changeIdle(model, Clip(20, 39));
        stage.runTo(0.2, expectSmallSteps);
        changeIdle(model, Clip(10, 39));
        stage.runTo(0.65, expectSmallSteps);
    }
}

/// One mirrored joint, which in frames 0 and 10 is at x = 0 and 4, at yaws of 150 and 230, and of size 1 and 3.
IAnimatedMeshSceneNode* addTurningJoint(ISceneManager& scene) {
    ISkinnedMesh* mesh = scene.createSkinnedMesh();
    MeshJoint* joint = mesh->addJoint();
    joint->Name = "joint";
    addKeys(*mesh, joint, 0, {0, 0, 0}, keyFor({0, 150, 0}), {1, -1, 1});
    addKeys(*mesh, joint, 10, {4, 0, 0}, keyFor({0, 230, 0}), {3, -3, 3});
    addKeys(*mesh, joint, 11, {4, 0, 0}, keyFor({0, 230, 0}), {3, -3, 3});
    addRigidPart(*mesh, joint);
    return addFinished(scene, mesh);
}

IRRANIM_PACED_SUITE(Posing);

TEST_P(Posing, AFadeGoesEvenlyThroughAHalfTurnAlsoInACloneAndAfterALoad) {
    IAnimatedMeshSceneNode* model = addTurningJoint(*scene);
    model->setName("model");
    idle(model, Clip(0, 0), 1);
    runTo(1);
    changeIdle(model, Clip(10, 10));
    frame();
    const auto expectFade = [&] {
        const auto share = static_cast<float>(std::min(seconds() - 1, 1.0));
        const matrix4 expected = matrix4().setRotationDegrees({0, 150 + 80 * share, 0}) *
                                 matrix4().setScale(vector3df(1, -1, 1) * (1 + 2 * share));
        const matrix4 joint = drawnJoints(model).at(0);
        ASSERT_LT(axesApart(joint, expected), 1e-5) << share;
        ASSERT_TRUE(near(joint.getTranslation(), {4 * share, 0, 0}));
    };
    runTo(1.3, expectFade);
    std::exchange(model, static_cast<IAnimatedMeshSceneNode*>(model->clone()))->remove();
    frame();
    runTo(1.6, expectFade);
    reload();
    model = static_cast<IAnimatedMeshSceneNode*>(node("model"));
    runTo(2.2, expectFade);
}

TEST_P(Posing, WhatHangsOnABoneFollowsWhateverMovesTheModelAndWhenever) {
    IAnimatedMeshSceneNode* model = addRandomSkeleton(*scene, 3, 50);
    const ISceneNode* sword = addNode({1, 2, 3}, model->getJointNode(7U));
    ISceneNode* carrier = addNode(); // It and the capsule make the model's animators run out of the pass's order.
    model->setParent(carrier);
    world()->addCapsule(model);
    drive(carrier, [](ISceneNode& node, double time) { node.setPosition({0, static_cast<float>(time), 0}); });
    idle(model, Clip(0, 19));
    aimJoint(model, "0", {30, 20, 10});
    aimAt(model, addNode({5, 0, 5}));
    const auto expectInPlace = [&] {
        vector3df place(1, 2, 3);
        drawnJoints(model)[7].transformVect(place);
        ASSERT_TRUE(near(sword->getAbsolutePosition(), place));
    };
    runTo(0.2, expectInPlace);
    changeIdle(model, Clip(20, 39));
    runTo(0.5, expectInPlace);
}

TEST_P(Posing, JointsAimInEitherOrderAndAtTargetsThatMoveLater) {
    for (const bool headFirst : {false, true}) {
        auto* robot = scene->addAnimatedMeshSceneNode(scene->getMesh(IRRANIM_SOURCE_DIR "/media/robot.b3d"));
        PoseCheck check(robot);
        ISceneNode* target = addNode({1, 2, 1});
        drive(target, [](ISceneNode& node, double time) {
            node.setPosition({1, 2, 1 - 9 * static_cast<float>(time)});
        });
        idle(robot, Clip(110, 130));
        for (const bool isHead : {headFirst, !headFirst}) {
            aimJoint(robot, isHead ? "head" : "torso", {})->setTarget(target);
        }
        runTo(seconds() + 0.1, [&] {
            check.expectFrame(robot->getFrameNr(), robot->getJointNode("torso"));
            check.expectAim("torso", target->getPosition());
            check.expectAim("head", target->getPosition());
        });
        robot->remove();
    }
}

using Bones = OnStage;

TEST_F(Bones, OneWithAnAnimatorOfItsOwnIsTurnedByIt) {
    IAnimatedMeshSceneNode* model = addTurningJoint(*scene);
    drive(model->getJointNode(0U), [](ISceneNode& bone, double /*time*/) { bone.setRotation({0, 90, 0}); });
    idle(model, Clip(0, 0));
    runTo(0.1);
    EXPECT_TRUE(near(column(drawnJoints(model).at(0), 2), {1, 0, 0}));
}

TEST_F(Bones, OfAMeshWithNoFramesTurnItsRigidPartsButNotAnotherNodes) {
    for (const bool hasKey : {false, true}) {
        ISkinnedMesh* mesh = scene->createSkinnedMesh();
        MeshJoint* turret = mesh->addJoint();
        turret->Name = "turret";
        if (hasKey) {
            addKeys(*mesh, turret, 0, {}, {}, {1, 1, 1});
        }
        addRigidPart(*mesh, turret);
        IAnimatedMeshSceneNode* tank = addFinished(*scene, mesh);
        IAnimatedMeshSceneNode* other = scene->addAnimatedMeshSceneNode(tank->getMesh());
        aimJoint(tank, "turret", {10, 0, 0});
        frame();
        EXPECT_TRUE(near(drawnCorners(*tank).at(2), {1, 0, 0}));
        EXPECT_TRUE(near(drawnCorners(*other).at(2), {0, 0, 1}));
    }
}

TEST_F(Bones, ThatAreFlattenedKeepTheirOtherAxes) {
    for (const vector3df& scale : {vector3df(0, 2, 3), vector3df(1, 0, -3), vector3df(-1, 2, 0), vector3df(1, 0, 0),
                                   vector3df(0, -2, 0), vector3df(0, 0, 3), vector3df(0, 0, 0)}) {
        ISkinnedMesh* mesh = scene->createSkinnedMesh();
        MeshJoint* flat = mesh->addJoint();
        for (const float frame : {0.0F, 5.0F}) {
            addKeys(*mesh, flat, frame, {1, 2, 3}, keyFor({20, 30, 40}), scale);
        }
        mesh->addJoint(flat)->LocalMatrix.setTranslation({1, 1, 1});
        mesh->addJoint()->Name = "head";
        IAnimatedMeshSceneNode* model = addFinished(*scene, mesh);
        PoseCheck check(model);
        aimJoint(model, "head", {10, 0, 0});
        frame();
        check.expectFrame(model->getFrameNr(), model->getJointNode("head"));
    }
}

TEST_F(Bones, FollowTheNodeToAnotherMesh) {
    IAnimatedMeshSceneNode* model = addRandomSkeleton(*scene, 1, 50);
    idle(model, Clip(0, 5));
    aimJoint(model, "3", {30, 20, 10});
    runTo(0.1);
    changeIdle(model, Clip(2, 8));
    runTo(0.2);
    model->setMesh(addTurningJoint(*scene)->getMesh());
    runTo(0.3);
    PoseCheck(model).expectFrame(model->getFrameNr());
    model->setMesh(makeMd3(*scene));
    runTo(0.4);
    EXPECT_EQ(model->getEndFrame(), 8);
    EXPECT_TRUE(said({"Joint is \"3\""}));
}

} // namespace
} // namespace irranim::test
