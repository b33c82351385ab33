// Bullet, in metres: swept collision on, no contacts between balls or characters, no damping.

#include "workloads.h"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletDynamicsCommon.h>

namespace irranim::bench {
namespace {

btVector3 toBullet(const vector3df& v) {
    return btVector3(v.X, v.Y, v.Z) / metre;
}
vector3df fromBullet(const btVector3& v) {
    return vector3df(v.x(), v.y(), v.z()) * metre;
}
btTransform placedAt(const vector3df& place) {
    return btTransform(btQuaternion::getIdentity(), toBullet(place));
}

/// What it holds is never freed: each case has a process of its own.
class BulletWorld final : public Contestant::World {
public:
    explicit BulletWorld(const Level& level) {
        auto* mesh = new btTriangleMesh;
        for (const Triangle& triangle : level.triangles) {
            mesh->addTriangle(toBullet(triangle.pointA), toBullet(triangle.pointB), toBullet(triangle.pointC));
        }
        auto* ground = new btRigidBody(0, nullptr, new btBvhTriangleMeshShape(mesh, true));
        ground->setRestitution(1);
        ground->setFriction(1);
        physics->setGravity(toBullet({0, -gravity, 0}));
        physics->addRigidBody(ground);
        physics->getPairCache()->setInternalGhostPairCallback(new btGhostPairCallback);
    }

    float cast(const vector3df& from, const vector3df& to, float radius) override {
        if (radius == 0) {
            btCollisionWorld::ClosestRayResultCallback hit(toBullet(from), toBullet(to));
            physics->rayTest(toBullet(from), toBullet(to), hit);
            return hit.hasHit() ? hit.m_closestHitFraction : 2;
        }
        const btSphereShape sphere(radius / metre);
        btCollisionWorld::ClosestConvexResultCallback hit(toBullet(from), toBullet(to));
        physics->convexSweepTest(&sphere, placedAt(from), placedAt(to), hit);
        return hit.hasHit() ? hit.m_closestHitFraction : 2;
    }

    btCollisionConfiguration* configuration = new btDefaultCollisionConfiguration;
    btDiscreteDynamicsWorld* physics =
        new btDiscreteDynamicsWorld(new btCollisionDispatcher(configuration), new btDbvtBroadphase,
                                    new btSequentialImpulseConstraintSolver, configuration);
};

class BulletBalls final : public Contestant::Balls {
public:
    BulletBalls(const Level& level, const BallWork& work, const std::vector<vector3df>& places) : world_(level) {
        auto* sphere = new btSphereShape(ballRadius / metre);
        btVector3 inertia;
        sphere->calculateLocalInertia(1, inertia);
        const auto velocities = throwVelocities(places.size());
        for (std::size_t i = 0; i < places.size(); ++i) {
            btRigidBody* ball = balls_.emplace_back(new btRigidBody(1, nullptr, sphere, inertia));
            ball->setWorldTransform(placedAt(places[i]));
            ball->setLinearVelocity(toBullet(velocities[i]));
            ball->setRestitution(work.restitution);
            ball->setFriction(work.friction);
            ball->setCcdMotionThreshold(0.75F * ballRadius / metre);
            ball->setCcdSweptSphereRadius(0.9F * ballRadius / metre);
            world_.physics->addRigidBody(ball, btBroadphaseProxy::DebrisFilter, btBroadphaseProxy::StaticFilter);
        }
    }
    void step() override { world_.physics->stepSimulation(1.0F / 60, 0); }
    [[nodiscard]] vector3df position(std::size_t ball) const override {
        return fromBullet(balls_[ball]->getCenterOfMassPosition());
    }
    [[nodiscard]] vector3df velocity(std::size_t ball) const override {
        return fromBullet(balls_[ball]->getLinearVelocity());
    }

private:
    BulletWorld world_;
    std::vector<btRigidBody*> balls_;
};

class BulletCharacters final : public Contestant::Characters {
public:
    BulletCharacters(const Level& level, const std::vector<vector3df>& centres) : world_(level) {
        auto* capsule = new btCapsuleShape(bodyRadius / metre, (bodyHeight - 2 * bodyRadius) / metre);
        for (const vector3df& centre : centres) {
            auto* ghost = new btPairCachingGhostObject;
            ghost->setCollisionShape(capsule);
            ghost->setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
            auto* controller = controllers_.emplace_back(
                new btKinematicCharacterController(ghost, capsule, stepHeight / metre, {0, 1, 0}));
            ghost->setWorldTransform(placedAt(centre));
            controller->setGravity(toBullet({0, -gravity, 0}));
            world_.physics->addCollisionObject(ghost, btBroadphaseProxy::CharacterFilter,
                                               btBroadphaseProxy::StaticFilter);
            world_.physics->addAction(controller);
        }
    }
    void step(const std::vector<vector3df>& headings, bool /*turned*/) override {
        for (std::size_t i = 0; i < controllers_.size(); ++i) {
            controllers_[i]->setWalkDirection(toBullet(headings[i] * (walkSpeed / 60)));
        }
        world_.physics->stepSimulation(1.0F / 60, 0);
    }
    [[nodiscard]] vector3df centre(std::size_t character) const override {
        return fromBullet(controllers_[character]->getGhostObject()->getWorldTransform().getOrigin());
    }

private:
    BulletWorld world_;
    std::vector<btKinematicCharacterController*> controllers_;
};

const bool enteredBullet = [] {
    enter({"Bullet",
           [](const Level& level, const BallWork& work, const auto& places) {
               return std::make_unique<BulletBalls>(level, work, places);
           },
           [](const Level& level, const auto& centres) { return std::make_unique<BulletCharacters>(level, centres); },
           [](const Level& level) { return std::make_unique<BulletWorld>(level); }});
    return true;
}();

} // namespace
} // namespace irranim::bench
