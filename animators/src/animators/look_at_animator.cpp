#include "animators/adapter.h"
#include "engine/camera.h"
#include "engine/debug_lines.h"
#include "files/type_names.h"
#include "geometry/joint_pose.h"
#include "motion/aim.h"
#include "runtime/joint_control.h"
#include "settings/text.h"

#include <irranim/look_at_animator.h>

#include <utility>

namespace irranim::detail {
namespace {

class LookAtAdapter final : public Adapter<LookAtAdapter, LookAtAnimator, LookAtSettings>, private JointTurner {
public:
    static constexpr Kind info{"LookAtAnimator", names::lookAt, Role::LookAt, Stage::Carriers, Follows::Position};

    static Fields describe(LookAtSettings& s) {
        static constexpr std::array<const char*, 3> axes{"Both", "Yaw", "Pitch"};
        constexpr Range halfTurn{0, 180};
        return {{"Target", &s.target},
                {"Offset", &s.offset, Unit::Length},
                {"Point", &s.point, Unit::Length},
                {"Forward", &s.forward, Unit::Direction},
                {"Axes", Choice(s.axes, axes)},
                {"TurnRate", &s.turnRate, Unit::DegreesPerSecond, fromZero},
                {"YawLimit", &s.yawLimit, Unit::Degrees, halfTurn},
                {"PitchUpLimit", &s.pitchUpLimit, Unit::Degrees, halfTurn},
                {"PitchDownLimit", &s.pitchDownLimit, Unit::Degrees, halfTurn},
                {"Tolerance", &s.tolerance, Unit::Degrees, halfTurn},
                {"ShotSpeed", &s.shotSpeed, Unit::Speed, fromZero},
                {"Joint", &s.joint}};
    }

    void settingsChanged(const LookAtSettings& before, const ReferenceChanges& changes) {
        const LookAtSettings& s = settings_;
        const bool turnsAnother = s.joint != before.joint || !same(s.forward, before.forward);
        if (turnsAnother || changes.target || !samePoint(before.point) || !same(s.offset, before.offset)) {
            aim_.forgetTarget();
        }
        if (changes.target || s.shotSpeed == 0) {
            lead_ = {};
        }
        if (turnsAnother) {
            hasRest_ = hasSight_ = false;
            joints_.release();
        }
        model_ = ModelAxis(s.forward);
        free_ = rules().isFree();
    }

    bool setTarget(ISceneNode* target) override {
        if (target_.set(target) || settings_.point) {
            lead_ = {};
            aim_.forgetTarget();
            noteOrder();
        }
        settings_.point.reset();
        endQuiet();
        return true;
    }

    bool setPoint(const Vec3f& point) override {
        if (!check(info.name, "Point", point)) {
            return false;
        }
        if (target_.isSet() || !samePoint(point)) {
            target_.clear();
            aim_.forgetTarget();
            noteOrder();
        }
        settings_.point = point;
        endQuiet();
        return true;
    }

    [[nodiscard]] bool isOnTarget() const override {
        const auto goal = goalPosition();
        return goal && errorTo(*goal) <= settings_.tolerance + 1e-4;
    }
    [[nodiscard]] bool overridesFacing() const override { return settings_.joint.empty() && hasGoal(); }

    template <class Space> void step(ISceneNode& node, const Space& parent, std::uint32_t milliseconds) {
        // The short cut. A free look-at has no use for a rotation that someone else has given the node.
        const ISceneNode* target = target_.livingNode();
        if (isQuiet(parent) && target && (free_ || !placement_.wasPlainlyTurned(node))) {
            face(node, parent, node.ISceneNode::getPosition(), goalOn(*target), milliseconds * 1e-3);
        } else {
            stepFully(node, parent, milliseconds);
        }
    }

    void drawDebug(ISceneNode& node, const DebugLineSink& sink) override {
        const auto goal = goalPosition();
        const ISceneNode* bone = joints_.isActive() ? asAnimated(node)->getJointNode(settings_.joint.c_str()) : nullptr;
        const Transform space = bone ? worldTransform(node) : parentTransform(node);
        const Vec3 origin = worldPosition(bone ? *bone : node);
        const auto along = [&](const Angles& angles) { return unit(space.direction(rotationOf(angles).z)); };
        const double reach =
            goal ? length(*goal - origin) : length(widen(node.getTransformedBoundingBox().getExtent()));
        DebugLines(sink, DebugLines::aim).line(origin, origin + along(aim_.heading()) * reach);

        const DebugLines limits(sink, DebugLines::limit);
        const auto fan = [&](const Angles& middle, const Angles& quarterTurn, double from, double to) {
            const Vec3 x = along(middle) * (0.25 * reach);
            const Vec3 y = along(quarterTurn) * (0.25 * reach);
            limits.arc(origin, x, y, from, to);
            for (const double end : {from, to}) {
                limits.line(origin,
                            origin + x * std::cos(end * radiansPerDegree) + y * std::sin(end * radiansPerDegree));
            }
        };
        const Angles& rest = aim_.rest();
        if (settings_.yawLimit < 180) {
            fan({rest.yaw, 0}, {rest.yaw + 90, 0}, -settings_.yawLimit, settings_.yawLimit);
        }
        if (std::min(settings_.pitchUpLimit, settings_.pitchDownLimit) < 180) {
            const double yaw = aim_.heading().yaw;
            fan({yaw, 0}, {yaw, 90}, std::max(rest.pitch - settings_.pitchUpLimit, -90.0),
                std::min(rest.pitch + settings_.pitchDownLimit, 90.0));
        }
    }

private:
    /// Where it aims from, which lets it judge a new goal without its node: that may be gone between frames.
    struct Sight {
        Vec3 eye;
        Transform fromWorld;          ///< To the space that it aims in, which is also the eye's.
        std::optional<Angles> facing; ///< Unless that is the aim's heading.
    };

    void pauseChanged() override { aim_.forgetTarget(); }
    void prepareClone(ISceneNode& clone) const override { joints_.prepareClone(clone); }

    [[nodiscard]] bool samePoint(const std::optional<Vec3f>& point) const {
        return point && settings_.point ? same(*point, *settings_.point) : !point && !settings_.point;
    }
    [[nodiscard]] Aim::Rules rules() const {
        const LookAtSettings& s = settings_;
        return {s.turnRate, s.yawLimit, s.pitchUpLimit, s.pitchDownLimit, s.axes};
    }
    [[nodiscard]] Vec3 goalOn(const ISceneNode& target) const {
        return worldPosition(target) + widen(settings_.offset);
    }
    [[nodiscard]] bool hasGoal() const { return settings_.point || target_.node(); }
    [[nodiscard]] std::optional<Vec3> goalPosition() const {
        if (const ISceneNode* target = target_.node()) {
            return goalOn(*target) + lead_.offset;
        }
        return settings_.point ? std::optional(widen(*settings_.point)) : std::nullopt;
    }

    /// In degrees.
    [[nodiscard]] double errorTo(const Vec3& goal) const {
        if (!isZero(aim_.direction())) {
            return Aim::error(aim_.heading(), aim_.direction(), settings_.axes);
        }
        const auto errorFrom = [&](const Sight& sight) {
            return Aim::error(sight.facing.value_or(aim_.heading()), sight.fromWorld.point(goal) - sight.eye,
                              settings_.axes);
        };
        // Searching the scene is slow, but ends with the next frame.
        if (ISceneNode* node =
                hasSight_ && !isNew() ? nullptr : const_cast<LookAtAdapter*>(this)->locateOwner(target_.node())) {
            const auto sight = sightOf(*node);
            return sight ? errorFrom(*sight) : infinity;
        }
        return hasSight_ ? errorFrom(sight_) : infinity;
    }

    /// As the node stands now.
    [[nodiscard]] std::optional<Sight> sightOf(ISceneNode& node) const {
        if (settings_.joint.empty()) {
            const auto parent = ParentSpace::of(node);
            const Angles heading = model_.headingOf(rotationOf(node.getRotation()));
            return parent ? std::optional(
                                Sight{widen(node.getPosition()), parent->toLocal(), viewOf(node, *parent, heading)})
                          : std::nullopt;
        }
        const auto joint = findJoint(node);
        const auto toMesh = worldTransform(node).inverse();
        if (!joint || !toMesh) {
            return std::nullopt;
        }
        const Transform pose = JointControl::shownPose(*asAnimated(node), *joint);
        const bool isYetToShowItsTurn = isRestored() && hasRest_ && !aim_.isAtRest();
        return Sight{pose.origin, *toMesh,
                     isYetToShowItsTurn ? std::nullopt : std::optional(facingOf(pose, faceOf(node, *joint)))};
    }

    /// Where a camera looks; for any other node, `heading`.
    static Angles viewOf(ISceneNode& node, const ParentSpace& parent, const Angles& heading) {
        const ICameraSceneNode* camera = asCamera(node);
        const Vec3 view = camera ? parent.local(widen(camera->getTarget())) - widen(node.getPosition()) : Vec3();
        return camera && isFinite(view) ? anglesOf(view, heading) : heading;
    }

    /// Returns the new heading.
    Angles turnAfter(const Vec3& direction, double noise, double seconds) {
        if (!(dot(direction, direction) < 1e60)) {
            aim_.forgetTarget();
        } else if (free_) {
            return aim_.snapTo(direction, noise);
        } else {
            aim_.follow(direction, noise, seconds, rules());
        }
        return aim_.heading();
    }

    /// Turns a node, whose position in its parent's space is `place`, after a point of the world.
    template <class Space>
    void face(ISceneNode& node, const Space& parent, const Vec3f& place, const Vec3& goal, double seconds) {
        const Vec3 from = sight_.eye = widen(place);
        if constexpr (!std::is_same_v<Space, WorldSpace>) {
            sight_.fromWorld = parent.toLocal();
        }
        placement_.setLocalRotation(
            node, model_.eulerFor(turnAfter(parent.local(goal) - from, parent.noiseAt(from), seconds)));
    }

    void stepFully(ISceneNode& node, const ParentSpace& parent, std::uint32_t milliseconds) {
        const auto held = beginFullStep(node, parent);
        const double seconds = sinceShown(milliseconds) * 1e-3;
        if (const ISceneNode* target = settings_.shotSpeed > 0 ? target_.node() : nullptr) {
            lead_.follow(worldPosition(*target), seconds);
            lead_.aim(goalOn(*target) - worldPosition(node), settings_.shotSpeed);
        }
        if (settings_.joint.empty()) {
            turnNode(node, parent, seconds);
        } else {
            stepJoint(node, seconds);
        }
    }

    /// Takes over a rotation that someone else has given the node. A camera's is where it looks.
    void read(ISceneNode& node, const ParentSpace& parent) override {
        if (!settings_.joint.empty()) {
            if (const auto sight = isNew() ? sightOf(node) : std::nullopt) {
                keep(*sight);
            }
            return;
        }
        keep({widen(node.getPosition()), parent.toLocal(), std::nullopt});
        hasRest_ = hasRest_ && !isNew();
        if (!hasRest_) {
            placement_.forgetRotation();
        }
        const auto axes = placement_.takeTurn(node, ParentSpace());
        Angles heading = axes ? model_.headingOf(*axes) : aim_.heading();
        if (!hasRest_ || (!hasGoal() && !isRestored())) {
            heading = viewOf(node, parent, heading);
        }
        // A file keeps the rotation to six decimals, and the state keeps it exactly. A copy that has been
        // turned further than that is being set up anew.
        if (!hasRest_ || (isRestored() && turnBetween(heading, aim_.heading()) > 0.01)) {
            aim_.setRest(heading);
            aim_.setHeading(heading);
            hasRest_ = true;
        } else if (!isRestored()) {
            aim_.setHeading(heading);
        }
    }

    void keep(const Sight& sight) {
        sight_ = sight;
        hasSight_ = true;
    }

    void turnNode(ISceneNode& node, const ParentSpace& parent, double seconds) {
        const auto goal = goalPosition();
        if (!goal || paused_) {
            aim_.forgetTarget();
            return;
        }
        face(node, parent, node.getPosition(), *goal, seconds);
        ICameraSceneNode* camera = asCamera(node);
        if (!camera) {
            settings_.shotSpeed > 0 ? void() : beginQuiet(node, parent);
        } else if (const Vec3 position = parent.toWorld().point(widen(node.getPosition())); isFinite(position)) {
            aimCamera(*camera, position,
                      anglesOf(parent.toWorld().direction(rotationOf(aim_.heading()).z), aim_.heading()));
        }
    }

    [[nodiscard]] std::optional<irr::u32> findJoint(ISceneNode& node) const {
        const ISkinnedMesh* mesh = skinnedMeshOf(node);
        const irr::s32 index = mesh ? mesh->getJointNumber(settings_.joint.c_str()) : -1;
        return index < 0 ? std::nullopt : std::optional(static_cast<irr::u32>(index));
    }

    /// The model's forward and up, as Z and Y, in a joint's own space. They are the bind pose's rather than the
    /// clip's, so that the clip's sway does not spoil the aim.
    [[nodiscard]] Transform faceOf(ISceneNode& node, irr::u32 joint) const {
        const Transform bind = Transform::from(skinnedMeshOf(node)->getAllJoints()[joint]->GlobalMatrix);
        return bind.linear().inverse().value_or(Transform()) * rotationOf(model_.headingOf({}));
    }
    [[nodiscard]] Angles facingOf(const Transform& pose, const Transform& face) const {
        return anglesOf(pose.direction(face.z), aim_.heading());
    }

    /// The joint turns when the skeleton is posed, as only then is its place known.
    void stepJoint(ISceneNode& node, double seconds) {
        const auto joint = findJoint(node);
        if (!joint || !worldTransform(node).inverse()) {
            reportOnce(Fault::Missing, node,
                       "Joint is " + inQuotes(settings_.joint) +
                           ", but the node has no skinned mesh with such a joint, or has a scale of 0");
            return;
        }
        if (!std::exchange(hasRest_, true)) {
            aim_.setRest(model_.headingOf({}));
            aim_.setHeading(aim_.rest());
        }
        unspentSeconds_ += seconds;
        joints_.take(*asAnimated(node), *joint, *this);
        joints_.showChange(frame().timeMs());
    }

    std::optional<Transform> turn(IAnimatedMeshSceneNode& node, const PosedJoint& joint,
                                  std::uint32_t timeMs) override {
        const double seconds = std::exchange(unspentSeconds_, 0);
        const auto toMesh = worldTransform(node).inverse();
        if (!toMesh || findJoint(node) != joint.index) {
            return std::nullopt;
        }
        const Transform pose = joint.above * joint.local;
        const Transform face = faceOf(node, joint.index);
        const auto goal = goalPosition();
        // Until its step, its target may be where it was a frame ago.
        const bool hasStepped = clock().timeMs() == timeMs && !paused_;
        if (hasStepped && goal) {
            const Vec3 place = toMesh->point(*goal);
            turnAfter(place - pose.origin, floatNoise * maxAbs(place), seconds);
        } else if (hasStepped) {
            aim_.returnToRest(seconds, rules());
        }
        const auto toParent = joint.above.inverse();
        if (!toParent || (!goal && aim_.isAtRest())) {
            keep({pose.origin, *toMesh, facingOf(pose, face)});
            return std::nullopt;
        }
        keep({pose.origin, *toMesh, std::nullopt});
        return aligned(joint.local, face, *toParent * rotationOf(aim_.heading()));
    }

    void exchange(Progress& progress) override {
        bool settled = hasRest_ && !isNew();
        progress("HasRest", settled);
        hasRest_ = settled;
        aim_.exchange(progress);
        lead_.exchange(progress);
    }

    ModelAxis model_;
    bool free_ = true;
    bool hasRest_ = false;
    bool hasSight_ = false;
    Aim aim_;
    Sight sight_;
    Lead lead_;
    double unspentSeconds_ = 0; ///< Of the steps since its joint last turned.
    JointControl joints_;
};

} // namespace
} // namespace irranim::detail

namespace irranim {

LookAtSettings::LookAtSettings(float unitsPerMetre) {
    detail::scaleDefaults<detail::LookAtAdapter>(*this, unitsPerMetre);
}

LookAtAnimator* LookAtAnimator::create(const LookAtSettings& settings) {
    return detail::LookAtAdapter::make(settings);
}

LookAtAnimator* attach(irr::scene::ISceneNode* node, const LookAtSettings& settings) {
    return detail::LookAtAdapter::attachTo(node, settings);
}

} // namespace irranim
