#include "engine/reference.h"

#include "engine/anchor.h"

#include <utility>

irranim::CollisionQuery::~CollisionQuery() {
    if (link_) {
        link_->query = nullptr;
        detail::Link::release(link_);
    }
}

namespace irranim::detail {

namespace {

const ISceneNode* ancestorOf(const ISceneNode* node, int levels) {
    for (; node && levels > 0; --levels) {
        node = node->getParent();
    }
    return node;
}

bool isWanted(const ISceneNode* copy, const Link::Cloning::Wanted& wanted) {
    return copy && ancestorOf(copy, wanted.levels) == wanted.ancestor;
}

Link::Cloning& cloningOf(Link& link) {
    if (!link.cloning) {
        link.cloning = std::make_unique<Link::Cloning>();
    }
    return *link.cloning;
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
    if (node ? node == livingNode() : !link_) {
        return false;
    }
    share(node ? &Anchor::linkOf(*node) : nullptr);
    return true;
}

bool Reference::set(CollisionQuery* query) {
    if (query ? link_ && link_->query == query : !link_) {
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
    Link::Cloning::Wanted wanted{commonCopy, 0};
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

void Reference::noteCopy(Link& original, Link& copy) {
    Link::Cloning& cloning = cloningOf(original);
    cloning.latestCopy.share(&copy);
    for (const auto& [reference, wanted] : std::exchange(cloning.waiting, {})) {
        if (isWanted(copy.node, wanted)) {
            reference->share(&copy);
        }
    }
}

} // namespace irranim::detail
