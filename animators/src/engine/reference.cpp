#include "engine/reference.h"

#include "engine/grabbed.h"
#include "engine/host.h"

#include <irranim/collision_world.h>

#include <utility>

irranim::CollisionQuery::~CollisionQuery() {
    if (link_) {
        link_->query = nullptr;
        detail::Link::release(link_);
    }
}

namespace irranim::detail {

/// Kept from a clone until the node's next frame.
struct Link::Cloning {
    Reference latestCopy;
    std::unordered_map<Reference*, Wanted> waiting;
    /// Set on a placeholder: the link whose copy its one reference must have.
    Reference awaited;
};

namespace {

const ISceneNode* ancestorOf(const ISceneNode* node, int levels) {
    for (; node && levels > 0; --levels) {
        node = node->getParent();
    }
    return node;
}

bool isWanted(const ISceneNode* copy, const Link::Wanted& wanted) {
    return copy && ancestorOf(copy, wanted.levels) == wanted.ancestor;
}

Link::Cloning& cloningOf(Link& link) {
    if (!link.cloning) {
        link.cloning = std::make_unique<Link::Cloning>();
    }
    return *link.cloning;
}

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
    Link::release(link);
}

} // namespace

Link::Link() = default;
Link::~Link() = default;

void Link::release(Link* link) {
    if (link && --link->users == 0) {
        delete link;
    }
}

void Reference::share(Link* link) {
    if (link) {
        ++link->users;
    }
    if (link_ && link_->cloning) {
        Link* awaited = link_->cloning->awaited.link_;
        if (Link* list = awaited ? awaited : link_; list->cloning) {
            list->cloning->waiting.erase(this);
        }
    }
    Link::release(std::exchange(link_, link));
}

bool Reference::set(ISceneNode* node) {
    if (node ? node == livingNode() : !this->node()) {
        return false;
    }
    share(node ? &Anchor::linkOf(*node) : nullptr);
    return true;
}

bool Reference::set(CollisionQuery* query) {
    if (query ? link_ && link_->query == query : !this->query()) {
        return false;
    }
    if (!query) {
        clear();
    } else if (ISceneNode* node = query->asSceneNode()) {
        share(&Anchor::linkOf(*node));
        link_->query = query;
    } else {
        if (!query->link_) {
            query->link_ = new Link;
            query->link_->query = query;
        }
        share(query->link_);
    }
    return true;
}

void Reference::lose() {
    clear();
    link_ = new Link;
}

bool Reference::isUncloned() const {
    return link_ && link_->cloning && link_->cloning->awaited.isSet();
}

// The engine does not say where a clone's top is. But if the target is cloned along with the referrer, their
// copies meet at the copy of their nearest common ancestor, and no other copy of the target is found there.
void Reference::copyForClone(const Reference& other, const ISceneNode* original, const ISceneNode& copy) {
    share(other.link_);
    const ISceneNode* target = livingNode();
    const ISceneNode* common = original;
    const ISceneNode* commonCopy = &copy;
    while (target && common && commonCopy && !isUnder(target, common)) {
        common = common->getParent();
        commonCopy = commonCopy->getParent();
    }
    if (!target || !common || !commonCopy || commonCopy == common) {
        return;
    }
    Link::Wanted wanted{commonCopy, 0};
    while (ancestorOf(target, wanted.levels) != common) {
        ++wanted.levels;
    }
    Link& targetLink = *link_;
    Link::Cloning& cloning = cloningOf(targetLink);
    if (isWanted(cloning.latestCopy.livingNode(), wanted)) {
        share(cloning.latestCopy.link_);
        return;
    }
    const bool wholeScene = !common->getParent() && !commonCopy->getParent() && isInScene(*commonCopy);
    if (common == original || wholeScene) { // The target is inside what is being cloned, so only its copy will do.
        lose();
        cloningOf(*link_).awaited.share(&targetLink);
    }
    cloning.waiting[this] = wanted;
}

void Reference::catchUp(const Pulse& pulse) const {
    if (!link_ || !link_->node || (link_->caughtUp && link_->timeMs == pulse.timeMs && link_->inScene)) {
        return;
    }
    link_->timeMs = pulse.timeMs;
    link_->caughtUp = true;
    link_->inScene = isInScene(*link_->node);

    if (link_->inScene) {
        detail::catchUp(*link_->node, pulse);
    }
}

/// Holds a link for a node whose animators were all removed, until an anchor can be added again: the engine
/// is emptying that list when the old one is destroyed. Nothing saves, clones, draws or picks it.
class Anchor::Keeper final : public ISceneNode {
public:
    explicit Keeper(Link& link) : ISceneNode(link.node, link.node->getSceneManager()), link_(&link) {
        IsVisible = false;
        IsDebugObject = true;
    }
    ~Keeper() override {
        if (link_) {
            cut(link_);
        }
    }

    void OnAnimate(irr::u32 /*timeMs*/) override {
        if (link_) {
            ISceneNode* node = link_->node;
            node->addAnimator(Grabbed<Anchor>(new Anchor(*std::exchange(link_, nullptr))).get());
            SceneManager->addToDeletionQueue(this);
        }
    }
    void render() override {}
    [[nodiscard]] const irr::core::aabbox3df& getBoundingBox() const override { return box_; }

private:
    Link* link_;
    irr::core::aabbox3df box_{0, 0, 0, 0, 0, 0};
};

Anchor* Anchor::find(const ISceneNode& node) {
    return static_cast<Anchor*>(
        findAnimator(node, [](const ISceneNodeAnimator* animator) { return animator->getType() == typeId; }));
}

Anchor* Anchor::add(ISceneNode& node) {
    auto* link = new Link;
    link->node = &node;
    link->key = node.getSceneManager() ? newKey(*node.getSceneManager()) : 0;
    auto* anchor = new Anchor(*link);
    node.addAnimator(anchor);
    return anchor;
}

Link& Anchor::linkOf(ISceneNode& node) {
    const Anchor* anchor = find(node);
    return anchor ? *anchor->link_ : *Grabbed<Anchor>(add(node))->link_;
}

Anchor::~Anchor() {
    // In the node's own destructor its count is 0.
    if (link_->users > 1 && link_->node->getReferenceCount() > 0) {
        (new Keeper(*link_))->drop(); // NOLINT(bugprone-unhandled-exception-at-new)
    } else {
        cut(link_);
    }
}

void Anchor::animateNode(ISceneNode* node, irr::u32 /*timeMs*/) {
    if (link_->cloning) {
        link_->cloning.reset();
    }
    if (link_->users == 1) {
        leaveNode(*node, *this);
    }
}

ISceneNodeAnimator* Anchor::createClone(ISceneNode* node, ISceneManager* /*newManager*/) {
    Link& copy = linkOf(*node); // This adds the copy's anchor, so there is none to return.
    copy.query = link_->query ? static_cast<CollisionWorld*>(node) : nullptr;
    Link::Cloning& cloning = cloningOf(*link_);
    cloning.latestCopy.share(&copy);
    for (const auto& [reference, wanted] : std::exchange(cloning.waiting, {})) {
        if (isWanted(node, wanted)) {
            reference->share(&copy);
        }
    }
    return nullptr;
}

void Anchor::serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* /*options*/) const {
    out->addString("Key", std::to_string(link_->key).c_str());
}

void Anchor::deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* /*options*/) {
    loadedKey_ = static_cast<std::uint32_t>(std::strtoul(in->getAttributeAsString("Key").c_str(), nullptr, 10));
}

} // namespace irranim::detail
