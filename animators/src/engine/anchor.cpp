#include "engine/anchor.h"

#include "engine/grabbed.h"
#include "engine/host.h"
#include "engine/reference.h"

#include <irranim/collision_world.h>

#include <utility>

namespace irranim::detail {
namespace {

/// The scenes of a device count together, as a reference may lead from one into another.
std::uint32_t newKey(ISceneManager& scene) {
    static constexpr const char* counter = "irranimLastKey";
    const auto forEachScene = [&](const auto& visit) {
        visit(*scene.getParameters());
        for (const Host* host = Host::first(); host; host = host->next()) {
            if (host->scene().getVideoDriver() == scene.getVideoDriver()) {
                visit(*host->scene().getParameters());
            }
        }
    };
    std::uint32_t key = 0;
    forEachScene([&](irr::io::IAttributes& of) {
        key = std::max(key, static_cast<std::uint32_t>(of.getAttributeAsInt(counter)) + 1);
    });
    forEachScene([&](irr::io::IAttributes& of) { of.setAttribute(counter, static_cast<irr::s32>(key)); });
    return key;
}

void cut(Link* link) {
    link->node = nullptr;
    link->query = nullptr;
    link->cloning.reset();
    if (PassListener* listener = std::exchange(link->listener, nullptr)) {
        listener->onGone();
    }
    Link::release(link);
}

void copyLink(Link& original, ISceneNode& copyOfNode) {
    Link& copy = Anchor::linkOf(copyOfNode);
    copy.query = original.query ? static_cast<CollisionWorld*>(&copyOfNode) : nullptr;
    Reference::noteCopy(original, copy);
}

void writeKey(irr::io::IAttributes& out, const Link& link) {
    out.addString("Key", std::to_string(link.key).c_str());
}

} // namespace

/// Holds a link for a node whose animators were all removed, until an anchor can be added again: the engine
/// is emptying that list when the old one is destroyed. Meanwhile it is saved and cloned in the anchor's place.
class Anchor::Keeper final : public ISceneNode {
public:
    Keeper(ISceneNode& parent, Link* link) : ISceneNode(&parent, parent.getSceneManager()), link_(link) {
        IsVisible = false;
    }
    ~Keeper() override {
        if (link_) {
            cut(link_);
        }
    }

    /// The link that one of the node's children keeps for it, if any.
    static Link* takeLink(ISceneNode& node) {
        for (ISceneNode* child : node.getChildren()) {
            if (auto* keeper = child->getType() == keeperTypeId ? static_cast<Keeper*>(child) : nullptr;
                keeper && keeper->link_ && keeper->link_->node == &node) {
                keeper->IsDebugObject = true; // So that it is no longer saved.
                return std::exchange(keeper->link_, nullptr);
            }
        }
        return nullptr;
    }

    void OnAnimate(irr::u32 timeMs) override {
        if (link_ && link_->node == Parent) {
            of(*Parent).animateNode(Parent, timeMs);
        }
        SceneManager->addToDeletionQueue(this);
    }
    /// Also on the way to another parent, where it would not hear of its node's end.
    void remove() override {
        if (link_ && link_->node == Parent) {
            of(*Parent);
        }
        ISceneNode::remove();
    }
    void render() override {}
    [[nodiscard]] const irr::core::aabbox3df& getBoundingBox() const override { return box_; }
    [[nodiscard]] irr::scene::ESCENE_NODE_TYPE getType() const override { return keeperTypeId; }
    ISceneNode* clone(ISceneNode* newParent, ISceneManager* /*newManager*/) override {
        if (link_ && newParent) {
            copyLink(*link_, *newParent);
        }
        return nullptr;
    }
    void serializeAttributes(irr::io::IAttributes* out,
                             irr::io::SAttributeReadWriteOptions* /*options*/) const override {
        if (link_) {
            writeKey(*out, *link_);
        }
    }
    void deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* options) override {
        of(*Parent).deserializeAttributes(in, options);
        IsDebugObject = true;
    }

private:
    Link* link_;
    irr::core::aabbox3df box_{0, 0, 0, 0, 0, 0};
};

Anchor* Anchor::find(const ISceneNode& node) {
    return static_cast<Anchor*>(
        findAnimator(node, [](const ISceneNodeAnimator* animator) { return animator->getType() == typeId; }));
}

Anchor& Anchor::of(ISceneNode& node) {
    if (Anchor* anchor = find(node)) {
        return *anchor;
    }
    Link* link = Keeper::takeLink(node);
    if (!link) {
        link = new Link;
        link->node = &node;
        link->key = node.getSceneManager() ? newKey(*node.getSceneManager()) : 0;
    }
    link->passedAt.reset();
    auto* anchor = new Anchor(*link);
    node.addAnimator(anchor);
    anchor->drop();
    return *anchor;
}

ISceneNode* Anchor::addLoadedKeeper(ISceneNode& parent) {
    auto* keeper = new Keeper(parent, nullptr);
    keeper->drop();
    return keeper;
}

Anchor::~Anchor() {
    // In the node's own destructor its count is 0.
    if (link_->users > 1 && link_->node->getReferenceCount() > 0) {
        (new Keeper(*link_->node, link_))->drop(); // NOLINT(bugprone-unhandled-exception-at-new)
    } else {
        cut(link_);
    }
}

void Anchor::animateNode(ISceneNode* node, irr::u32 timeMs) {
    Link& link = *link_;
    if (*node->getAnimators().getLast() != this && canLeave(*node)) { // The engine then comes to it again.
        node->addAnimator(this);
        node->removeAnimator(this);
        return;
    }
    link.passedAt = timeMs;
    link.skipped = false;
    if (link.cloning) {
        link.cloning.reset();
    }
    if (link.listener) {
        std::exchange(link.listener, nullptr)->onPassed(*node);
    } else if (!std::exchange(link.needed, false) && link.users == 1) {
        leaveNode(*node, *this);
    }
}

ISceneNodeAnimator* Anchor::createClone(ISceneNode* node, ISceneManager* /*newManager*/) {
    copyLink(*link_, *node); // This adds the copy's anchor, so there is none to return.
    return nullptr;
}

void Anchor::serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* /*options*/) const {
    writeKey(*out, *link_);
}

void Anchor::deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* /*options*/) {
    loadedKey_ = static_cast<std::uint32_t>(std::strtoul(in->getAttributeAsString("Key").c_str(), nullptr, 10));
}

} // namespace irranim::detail
