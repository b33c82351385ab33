// Jolt, in metres: no damping, and LinearCast on unless balls meet, which is quicker without. Characters meet only in a
// crowd, by their inner bodies. Casts go straight to the mesh, past the broad phase and its locks.

#include "workloads.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

namespace irranim::bench {
namespace {

constexpr JPH::ObjectLayer fixedLayer = 0;
constexpr JPH::ObjectLayer movingLayer = 1;
constexpr float frameSeconds = 1.0F / 60;

JPH::Vec3 toJolt(const vector3df& v) {
    return JPH::Vec3(v.X, v.Y, v.Z) / metre;
}
vector3df fromJolt(JPH::Vec3Arg v) {
    return vector3df(v.GetX(), v.GetY(), v.GetZ()) * metre;
}

class JoltWorld final : public Contestant::World {
public:
    explicit JoltWorld(const Level& level) {
        JPH::TriangleList triangles;
        triangles.reserve(level.triangles.size());
        for (const Triangle& triangle : level.triangles) {
            triangles.emplace_back(toJolt(triangle.pointA), toJolt(triangle.pointB), toJolt(triangle.pointC));
        }
        mesh = JPH::MeshShapeSettings(triangles).Create().Get();
        settings_.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
    }

    float cast(const vector3df& from, const vector3df& to, float radius) override {
        if (radius == 0) {
            JPH::RayCastResult hit;
            return mesh->CastRay({toJolt(from), toJolt(to - from)}, {}, hit) ? hit.mFraction : 2;
        }
        const JPH::ShapeCast cast(sphere_, JPH::Vec3::sOne(), JPH::Mat44::sTranslation(toJolt(from)),
                                  toJolt(to - from));
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> hit;
        JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(cast, settings_, mesh, JPH::Vec3::sOne(), {},
                                                            JPH::Mat44::sIdentity(), {}, {}, hit);
        return hit.HadHit() ? hit.mHit.mFraction : 2;
    }

    JPH::RefConst<JPH::Shape> mesh;

private:
    JPH::RefConst<JPH::Shape> sphere_ = new JPH::SphereShape(ballRadius / metre);
    JPH::ShapeCastSettings settings_;
};

struct JoltScene {
    explicit JoltScene(const Level& level, bool ballsMeet = false) {
        if (ballsMeet) {
            pairs.EnableCollision(movingLayer, movingLayer);
        }
        pairs.EnableCollision(fixedLayer, movingLayer);
        layers.MapObjectToBroadPhaseLayer(fixedLayer, JPH::BroadPhaseLayer(0));
        layers.MapObjectToBroadPhaseLayer(movingLayer, JPH::BroadPhaseLayer(1));
        broadPhase = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(layers, 2, pairs, 2);
        physics.Init(16384, 0, ballsMeet ? 32768 : 8192, ballsMeet ? 16384 : 8192, layers, *broadPhase, pairs);
        JPH::BodyCreationSettings ground(JoltWorld(level).mesh, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                         JPH::EMotionType::Static, fixedLayer);
        ground.mFriction = 0.5F;
        physics.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    }

    JPH::ObjectLayerPairFilterTable pairs{2};
    JPH::BroadPhaseLayerInterfaceTable layers{2, 2};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> broadPhase;
    JPH::TempAllocatorImpl scratch{32 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem physics;
};

class JoltBalls final : public Contestant::Balls {
public:
    JoltBalls(const Level& level, const BallWork& work, const std::vector<vector3df>& places)
        : scene_(level, work.meet) {
        JPH::BodyCreationSettings ball(new JPH::SphereShape(ballRadius / metre), JPH::RVec3::sZero(),
                                       JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, movingLayer);
        ball.mMotionQuality = work.meet ? JPH::EMotionQuality::Discrete : JPH::EMotionQuality::LinearCast;
        ball.mRestitution = work.restitution;
        ball.mFriction = work.friction;
        ball.mLinearDamping = ball.mAngularDamping = 0;
        const auto velocities = throwVelocities(work);
        for (std::size_t i = 0; i < places.size(); ++i) {
            ball.mPosition = toJolt(places[i]);
            ball.mLinearVelocity = toJolt(velocities[i]);
            ids_.push_back(scene_.physics.GetBodyInterface().CreateAndAddBody(ball, JPH::EActivation::Activate));
        }
        scene_.physics.OptimizeBroadPhase();
    }
    void step() override { scene_.physics.Update(frameSeconds, 1, &scene_.scratch, &scene_.jobs); }
    [[nodiscard]] vector3df position(std::size_t ball) const override {
        return fromJolt(scene_.physics.GetBodyInterface().GetPosition(ids_[ball]));
    }
    [[nodiscard]] vector3df velocity(std::size_t ball) const override {
        return fromJolt(scene_.physics.GetBodyInterface().GetLinearVelocity(ids_[ball]));
    }

private:
    JoltScene scene_;
    std::vector<JPH::BodyID> ids_;
};

class JoltCharacters final : public Contestant::Characters {
public:
    JoltCharacters(const Level& level, const std::vector<vector3df>& centres, bool bump) : scene_(level), bump_(bump) {
        const float halfRise = (bodyHeight / 2 - bodyRadius) / metre;
        JPH::CharacterVirtualSettings settings;
        settings.mShape = new JPH::CapsuleShape(halfRise, bodyRadius / metre);
        settings.mMaxSlopeAngle = JPH::DegreesToRadians(45);
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), halfRise);
        if (bump) {
            settings.mInnerBodyShape = settings.mShape;
            settings.mInnerBodyLayer = movingLayer;
        }
        for (const vector3df& centre : centres) {
            characters_.emplace_back(
                new JPH::CharacterVirtual(&settings, toJolt(centre), JPH::Quat::sIdentity(), &scene_.physics));
        }
        stairs_.mWalkStairsStepUp = toJolt({0, stepHeight, 0});
        stairs_.mStickToFloorStepDown = -stairs_.mWalkStairsStepUp;
        scene_.physics.OptimizeBroadPhase();
    }
    void step(const std::vector<vector3df>& headings, bool /*turned*/) override {
        const JPH::Vec3 pull = scene_.physics.GetGravity();
        for (std::size_t i = 0; i < characters_.size(); ++i) {
            JPH::CharacterVirtual& character = *characters_[i];
            const bool grounded = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
            const JPH::Vec3 fall(0, grounded ? 0 : character.GetLinearVelocity().GetY(), 0);
            character.SetLinearVelocity(toJolt(headings[i] * walkSpeed) + fall + pull * frameSeconds);
            character.ExtendedUpdate(frameSeconds, pull, stairs_, {}, {}, {}, {}, scene_.scratch);
        }
        if (bump_) { // It keeps the broad phase tight.
            scene_.physics.Update(frameSeconds, 1, &scene_.scratch, &scene_.jobs);
        }
    }
    [[nodiscard]] vector3df centre(std::size_t character) const override {
        return fromJolt(characters_[character]->GetPosition());
    }

private:
    JoltScene scene_;
    bool bump_;
    JPH::CharacterVirtual::ExtendedUpdateSettings stairs_;
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters_;
};

const bool enteredJolt = [] {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    const Contestant jolt{
        "Jolt",
        [](const Level& level, const BallWork& work, const auto& places) {
            return std::make_unique<JoltBalls>(level, work, places);
        },
        [](const Level& level, const auto& centres) { return std::make_unique<JoltCharacters>(level, centres, false); },
        [](const Level& level) { return std::make_unique<JoltWorld>(level); },
        [](const Level& level, const auto& centres) { return std::make_unique<JoltCharacters>(level, centres, true); }};
    enter(jolt);
    enterMeetingBalls(jolt);
    return true;
}();

} // namespace
} // namespace irranim::bench
