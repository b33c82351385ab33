#include "engine/anchor.h"
#include "files/load_context.h"
#include "files/scene_file_reader.h"
#include "files/type_names.h"
#include "settings/text.h"
#include "world/world.h"

#include <irranim/irranim.h>

namespace irranim::detail {
namespace {

using irr::scene::ESCENE_NODE_ANIMATOR_TYPE;
using irr::scene::ESCENE_NODE_TYPE;

struct AnimatorType {
    ESCENE_NODE_ANIMATOR_TYPE id;
    const char* name;
    /// Also adds it to the node, if there is one; the caller drops it.
    ISceneNodeAnimator* (*create)(ISceneNode*);
};

template <class Interface, class Settings> constexpr AnimatorType typeOf(const char* name) {
    return {Interface::typeId, name, [](ISceneNode* node) -> ISceneNodeAnimator* {
                Interface* animator = Interface::create(Settings());
                if (node) {
                    node->addAnimator(animator);
                }
                return animator;
            }};
}

ISceneNodeAnimator* createAnchor(ISceneNode* node) {
    return node ? grab(&Anchor::of(*node)).release() : nullptr;
}

/// The anchor comes last and is not offered to editors.
constexpr std::array<AnimatorType, 10> animatorTypes{
    typeOf<WaypointAnimator, WaypointSettings>(names::waypoint),
    typeOf<LookAtAnimator, LookAtSettings>(names::lookAt),
    typeOf<CharacterAnimator, CharacterSettings>(names::character),
    typeOf<FpsCameraAnimator, FpsCameraSettings>(names::fpsCamera),
    typeOf<FollowCameraAnimator, FollowCameraSettings>(names::followCamera),
    typeOf<BounceAnimator, BounceSettings>(names::bounce),
    typeOf<ClickToMoveAnimator, ClickToMoveSettings>(names::clickToMove),
    typeOf<CharacterInputAnimator, CharacterInputSettings>(names::characterInput),
    typeOf<TriggerAnimator, TriggerSettings>(names::trigger),
    AnimatorType{Anchor::typeId, Anchor::typeName, createAnchor}};

template <class Matches> const AnimatorType* findType(const Matches& matches) {
    for (const AnimatorType& type : animatorTypes) {
        if (matches(type)) {
            return &type;
        }
    }
    return nullptr;
}

const AnimatorType* typeNamed(std::string_view name) {
    return findType([&](const AnimatorType& type) { return equalIgnoringCase(type.name, name); });
}

class AnimatorFactory final : public irr::scene::ISceneNodeAnimatorFactory {
public:
    /// Register it next.
    explicit AnimatorFactory(std::shared_ptr<Host> host)
        : host_(std::move(host)), earlierFactories_(host_->scene().getRegisteredSceneNodeAnimatorFactoryCount()) {}

    ISceneNodeAnimator* createSceneNodeAnimator(ESCENE_NODE_ANIMATOR_TYPE id, ISceneNode* target) override {
        return create(findType([&](const AnimatorType& type) { return type.id == id; }), target);
    }
    ISceneNodeAnimator* createSceneNodeAnimator(const irr::c8* typeName, ISceneNode* target) override {
        const std::string_view name = trimmed(typeName ? typeName : "");
        const AnimatorType* found = typeNamed(name);
        if (!found && target && !name.empty() && (names::isOurs(name) || LoadContext::of(&host_->scene()))) {
            return createOthers(typeName, *target);
        }
        return create(found, target);
    }
    [[nodiscard]] irr::u32 getCreatableSceneNodeAnimatorTypeCount() const override { return animatorTypes.size() - 1; }
    [[nodiscard]] ESCENE_NODE_ANIMATOR_TYPE getCreateableSceneNodeAnimatorType(irr::u32 index) const override {
        return index < animatorTypes.size() ? animatorTypes[index].id : irr::scene::ESNAT_UNKNOWN;
    }
    [[nodiscard]] const irr::c8* getCreateableSceneNodeAnimatorTypeName(irr::u32 index) const override {
        return getCreateableSceneNodeAnimatorTypeName(getCreateableSceneNodeAnimatorType(index));
    }
    [[nodiscard]] const irr::c8* getCreateableSceneNodeAnimatorTypeName(ESCENE_NODE_ANIMATOR_TYPE id) const override {
        const AnimatorType* found = findType([&](const AnimatorType& type) { return type.id == id; });
        return found ? found->name : nullptr;
    }

private:
    ISceneNodeAnimator* create(const AnimatorType* type, ISceneNode* target) const {
        ISceneNodeAnimator* animator = type ? type->create(target) : nullptr;
        if (LoadContext* load = LoadContext::of(&host_->scene())) {
            load->animator = animator;
            load->animatorNode = target;
        }
        return animator;
    }

    /// Asks the factories that the engine would ask next, as it says nothing if none of them knows the name.
    ISceneNodeAnimator* createOthers(const irr::c8* typeName, ISceneNode& target) const {
        for (irr::u32 i = earlierFactories_; i-- > 0;) {
            if (auto* made =
                    host_->scene().getSceneNodeAnimatorFactory(i)->createSceneNodeAnimator(typeName, &target)) {
                return made;
            }
        }
        const std::string fullName = std::string(names::prefix).append(trimmed(typeName));
        const AnimatorType* meant = typeNamed(fullName);
        report(describeNode(&target) + ": Type is " + inQuotes(typeName) +
               ", which is not an animator of this library or of another factory" +
               (meant ? std::string("; write ") + meant->name : ""));
        return nullptr;
    }

    std::shared_ptr<Host> host_;
    irr::u32 earlierFactories_;
};

class NodeFactory final : public irr::scene::ISceneNodeFactory {
public:
    explicit NodeFactory(ISceneManager& scene) : scene_(scene) {}

    ISceneNode* addSceneNode(ESCENE_NODE_TYPE type, ISceneNode* parent) override {
        return type == World::typeId ? World::add(parent ? *parent : *scene_.getRootSceneNode(), scene_) : nullptr;
    }
    ISceneNode* addSceneNode(const irr::c8* typeName, ISceneNode* parent) override {
        if (typeName && parent && std::strcmp(typeName, Anchor::typeName) == 0) {
            return Anchor::addLoadedKeeper(*parent);
        }
        return typeName && equalIgnoringCase(trimmed(typeName), World::typeName) ? addSceneNode(World::typeId, parent)
                                                                                 : nullptr;
    }
    [[nodiscard]] irr::u32 getCreatableSceneNodeTypeCount() const override { return 1; }
    [[nodiscard]] ESCENE_NODE_TYPE getCreateableSceneNodeType(irr::u32 index) const override {
        return index == 0 ? World::typeId : irr::scene::ESNT_UNKNOWN;
    }
    [[nodiscard]] const irr::c8* getCreateableSceneNodeTypeName(irr::u32 index) const override {
        return index == 0 ? World::typeName : nullptr;
    }
    [[nodiscard]] const irr::c8* getCreateableSceneNodeTypeName(ESCENE_NODE_TYPE type) const override {
        return type == World::typeId ? World::typeName : (type == Anchor::keeperTypeId ? Anchor::typeName : nullptr);
    }

private:
    ISceneManager& scene_; ///< It owns this, so it is not grabbed.
};

} // namespace
} // namespace irranim::detail

void irranim::install(irr::IrrlichtDevice* device, irr::scene::ISceneManager* scene) {
    using namespace detail;
    if (!device) {
        report("install: the device is null");
        return;
    }
    ISceneManager& manager = scene ? *scene : *device->getSceneManager();
    if (Host::of(&manager)) {
        return;
    }
    const auto host = std::make_shared<Host>(*device, manager);
    manager.registerSceneNodeAnimatorFactory(Grabbed<AnimatorFactory>(new AnimatorFactory(host)).get());
    manager.registerSceneNodeFactory(Grabbed<NodeFactory>(new NodeFactory(manager)).get());
    manager.addExternalSceneLoader(Grabbed<SceneFileReader>(new SceneFileReader(host)).get());
}

void irranim::installPathfinder(irr::IrrlichtDevice* device, PathfinderFactory factory,
                                irr::scene::ISceneManager* scene) {
    install(device, scene);
    if (device) {
        detail::Host::of(scene ? scene : device->getSceneManager())->pathfinders =
            factory ? std::make_shared<const PathfinderFactory>(std::move(factory)) : nullptr;
    }
}
