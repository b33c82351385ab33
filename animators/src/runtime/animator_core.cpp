#include "runtime/animator_core.h"

#include "engine/host.h"
#include "files/load_context.h"
#include "settings/text.h"

#include <utility>

namespace irranim::detail {
namespace {

/// Followers in a chain past this length trail by a frame, which keeps the stack bounded.
constexpr int maxFollowDepth = 100;

bool hasMoverBefore(const ISceneNode& node, const ISceneNodeAnimator* stop) {
    for (ISceneNodeAnimator* animator : node.getAnimators()) {
        if (animator == stop) {
            break;
        }
        if (const AnimatorCore* core = AnimatorCore::of(animator);
            core && core->kind().role == AnimatorCore::Role::Mover) {
            return true;
        }
    }
    return false;
}

/// Why a node cannot have an animator of this kind; null if it can.
const char* objection(const AnimatorCore::Kind& kind, ISceneNode& node, const ISceneNodeAnimator* animator) {
    if (kind.needsCamera && !asCamera(node)) {
        return "it needs a camera";
    }
    if (kind.role != AnimatorCore::Role::Input &&
        (node.getType() == irr::scene::ESNT_DUMMY_TRANSFORMATION || node.getType() == irr::scene::ESNT_SCENE_MANAGER)) {
        return "the root and dummy transformation nodes cannot be animated; use an empty node";
    }
    return kind.role == AnimatorCore::Role::Mover && hasMoverBefore(node, animator)
               ? "the node already has an animator that moves it; detach that first"
               : nullptr;
}

/// Visits our animators, and the engine's that only evaluate a formula of time.
void runRepeatable(ISceneNode& node, const Pulse& pulse) {
    const auto& animators = node.getAnimators();
    for (auto next = animators.begin(); next != animators.end();) {
        ISceneNodeAnimator* animator = *next++; // A callback may remove this one.
        const auto type = animator->getType();
        if (type == irr::scene::ESNAT_FLY_CIRCLE || type == irr::scene::ESNAT_FLY_STRAIGHT ||
            type == irr::scene::ESNAT_FOLLOW_SPLINE || type == irr::scene::ESNAT_ROTATION) {
            animator->animateNode(&node, pulse.timeMs);
        } else if (AnimatorCore* core = AnimatorCore::of(animator)) {
            core->run(node, pulse, false);
        }
    }
}

/// Returns whether the engine animates the node, which it does not below a hidden one.
bool catchUpFromRoot(ISceneNode& node, const Pulse& pulse) {
    if ((node.getParent() && !catchUpFromRoot(*node.getParent(), pulse)) || !node.isVisible()) {
        return false;
    }
    runRepeatable(node, pulse);
    return true;
}

} // namespace

void catchUp(ISceneNode& node, const Pulse& pulse) {
    if (pulse.depth < maxFollowDepth) {
        catchUpFromRoot(node, {pulse.timeMs, pulse.depth + 1});
    }
}

AnimatorCore* AnimatorCore::of(ISceneNodeAnimator* animator) {
    const auto type = animator->getType();
    const auto withoutLetter = static_cast<std::uint32_t>(type) & 0xFFFFFFU;
    if (withoutLetter != static_cast<std::uint32_t>(animatorType(0)) || type == Anchor::typeId) {
        return nullptr;
    }
    AnimatorCore& core = static_cast<Animator*>(animator)->core();
    return core.detached_ ? nullptr : &core;
}

bool AnimatorCore::canAttach(const Kind& kind, ISceneNode* node) {
    const char* reason = node ? objection(kind, *node, nullptr) : "the node is null";
    if (reason) {
        report(std::string(kind.name) + (node ? " on " + describeNode(node) : "") + ": " + reason);
    }
    return reason == nullptr;
}

std::string AnimatorCore::subjectFor(const ISceneNode* node) const {
    return kind().name + (node ? " on " + describeNode(node) : "");
}

void AnimatorCore::reportOnce(Fault fault, const ISceneNode& node, const std::string& message) {
    const auto bit = static_cast<std::uint8_t>(1U << static_cast<unsigned>(fault));
    if ((reported_ & bit) == 0) {
        reported_ |= bit;
        report(subjectFor(&node) + ": " + message);
    }
}

bool AnimatorCore::hasLost(const Reference& world, const ISceneNode& node) {
    if (!world.isLost()) {
        reported_ &= static_cast<std::uint8_t>(~(1U << static_cast<unsigned>(Fault::LostWorld)));
        return false;
    }
    reportOnce(Fault::LostWorld, node, "its World is gone, so it holds still");
    return true;
}

void AnimatorCore::reportDroppedTime(const ISceneNode& node) {
    reportOnce(Fault::DroppedTime, node,
               "more than " + numberText(limits::maxEventsPerFrame) +
                   " events in one frame; the rest of the step is dropped");
}

void AnimatorCore::adopt(ISceneNode& node) {
    owner_ = &node;
    if (const auto parent = ParentSpace::of(node); parent && !restored_) {
        read(node, *parent);
    }
}

/// New children come last, so it goes backwards as far as animators that it has seen before.
void AnimatorCore::linkSiblings(const ISceneNode& parent) {
    const auto forEachRecent = [&](const auto& visit) {
        std::size_t seenOrBare = 0;
        for (auto child = parent.getChildren().getLast();
             child != parent.getChildren().end() && seenOrBare < 4 * Lookahead::distance; --child) {
            ++seenOrBare;
            for (ISceneNodeAnimator* const& animator : (*child)->getAnimators()) {
                if (AnimatorCore* core = of(animator)) {
                    seenOrBare = core->linked_ ? seenOrBare : 0;
                    visit(*core, Lookahead::Places{animator, &animator, *child});
                }
            }
        }
    };
    Grabbed<SharedSpace> space;
    if (parent.getParent()) {
        std::size_t crowd = 0;
        forEachRecent([&](const AnimatorCore& core, const Lookahead::Places& /*places*/) {
            ++crowd;
            if (core.sharedSpace_) {
                space = grab(core.sharedSpace_.get());
            }
        });
        if (!space && crowd >= SharedSpace::leastCrowd) {
            space.reset(new SharedSpace);
        }
    }
    std::array<Lookahead::Places, Lookahead::distance> later{};
    std::size_t count = 0;
    forEachRecent([&](AnimatorCore& core, const Lookahead::Places& places) {
        core.linked_ = true;
        core.sharedSpace_ = grab(space.get());
        core.upcoming_ = {&core, places.node, std::exchange(later[count++ % later.size()], places)};
    });
}

void AnimatorCore::beginSteady(const ISceneNode& node, const ParentSpace& parent) {
    if (!detached_ && !teleported_ && isPlain(node)) {
        steady_ = parent.isWorld() ? Steady::InWorld : Steady::UnderParent;
    }
}

void AnimatorCore::animate(ISceneNode* node, std::uint32_t timeMs) {
    if (!node) {
        return;
    }
    const auto milliseconds = static_cast<std::int32_t>(timeMs - timeMs_);
    const auto coastsIn = [&](const std::optional<ParentSpace>& parent) {
        return parent && !parent->isWorld() && coastUnder(*node, *parent, timeMs, milliseconds * 1e-3);
    };
    // At a repeated time the parent may have been moved since the crowd looked.
    if (steady_ == Steady::UnderParent && node == owner_ && milliseconds > 0 && node->getParent() &&
        (sharedSpace_ ? coastsIn(sharedSpace_->of(*node, timeMs)) : coastsIn(ParentSpace::of(*node)))) {
        timeMs_ = timeMs;
    } else {
        run(*node, {timeMs}, true);
    }
}

bool AnimatorCore::bind(ISceneNode& node, std::uint32_t timeMs) {
    if (bound_ && owner_ != &node) {
        // It has been moved, rather than shared, if nothing else holds it or its node has stopped calling.
        if (animator().getReferenceCount() > 1 && !(ownerIdle_ && timeMs != timeMs_)) {
            if (timeMs == timeMs_) {
                reportOnce(Fault::SharedAnimator, node,
                           "this animator already belongs to another node; create one for each");
            }
            ownerIdle_ = timeMs != timeMs_;
            endSteady();
            return false;
        }
        started_ = false;
    }
    if (const char* reason = objection(kind(), node, &animator())) {
        reportOnce(Fault::WrongNode, node, reason);
        return false;
    }
    owner_ = &node;
    bound_ = true;
    if (!linked_ && node.getParent()) {
        linkSiblings(*node.getParent());
    }
    for (const NamedReference& named : references()) {
        if (named.reference->isUncloned()) {
            report(subjectFor(&node) + ": " + named.name +
                   " is an unresolved reference: the engine did not clone that node");
            named.reference->lose();
        }
    }
    return true;
}

// A look-at cannot simply run a later mover first: the engine is holding that mover's place in the list, and
// the mover's callback may remove it.
bool AnimatorCore::yieldsToLaterMover(const ISceneNode& node) {
    bool passed = false;
    for (ISceneNodeAnimator* other : node.getAnimators()) {
        if (AnimatorCore* core = of(other); core && core->kind().role == Role::Mover) {
            if (passed && (!core->bound_ || core->owner_ == &node) &&
                (core->reported_ & (1U << static_cast<unsigned>(Fault::WrongNode))) == 0) {
                core->hasRiders_ = true;
                core->endSteady();
                return true;
            }
            return false;
        }
        passed = passed || other == &animator();
    }
    return false;
}

void AnimatorCore::run(ISceneNode& node, const Pulse& pulse, bool byEngine) {
    if (detached_) {
        if (byEngine) {
            leaveNode(node, animator());
        }
        return;
    }
    if ((!bound_ || owner_ != &node) && !bind(node, pulse.timeMs)) {
        return;
    }
    ownerIdle_ = false;
    if (kind().role == Role::LookAt && node.getAnimators().size() > 1 && yieldsToLaterMover(node)) {
        endSteady();
        return;
    }
    const auto held = grab(&animator());
    advance(node, pulse);
    if (hasRiders_) {
        hasRiders_ = false;
        for (ISceneNodeAnimator* other : node.getAnimators()) {
            if (AnimatorCore* core = of(other);
                core && core->kind().role == Role::LookAt && core->bound_ && core->owner_ == &node) {
                core->advance(node, pulse);
                core->endSteady();
            }
        }
    }
}

void AnimatorCore::advance(ISceneNode& node, const Pulse& pulse) {
    // What it follows may follow it in turn. That call then takes the step, and this one finds no time left.
    if (!preparing_) {
        preparing_ = true;
        prepare(node, pulse);
        preparing_ = false;
    }
    const auto elapsed = static_cast<std::int32_t>(pulse.timeMs - timeMs_);
    const auto milliseconds = static_cast<std::uint32_t>(started_ ? std::max(elapsed, 0) : 0);
    timeMs_ = pulse.timeMs;
    endSteady();
    if (const auto parent = ParentSpace::of(node); !parent) {
        reportOnce(Fault::FlatParent, node, "its parent has a scale of 0, so it holds still");
    } else if (!detached_) {
        teleported_ = teleported_ && milliseconds == 0;
        read(node, *parent);
        restored_ = false;
        started_ = true;
        step(node, *parent, milliseconds);
    }
}

std::optional<Vec3> AnimatorCore::takeMove(Placement& placement, const ISceneNode& node, const ParentSpace& parent,
                                           const Vec3& shown) {
    if (restored_) {
        placement.expect(node, parent, shown);
    } else if (!started_) {
        placement.forgetPosition();
    }
    auto place = placement.takeMove(node, parent);
    teleported_ = teleported_ || (place && started_);
    return place;
}

std::optional<Transform> AnimatorCore::takeTurn(Placement& placement, const ISceneNode& node,
                                                const ParentSpace& parent) const {
    if (isNew()) {
        placement.forgetRotation();
    }
    return placement.takeTurn(node, parent);
}

bool AnimatorCore::hasOverrider(const ISceneNode& node) {
    return findAnimator(node, [](ISceneNodeAnimator* animator) {
               return of(animator) && of(animator)->overridesFacing();
           }) != nullptr;
}

ISceneNode* AnimatorCore::locateOwner(const ISceneNode* hint) {
    const auto search = [&](ISceneManager* scene) {
        return scene ? findNode(*scene->getRootSceneNode(),
                                [&](ISceneNode& node) { return hasAnimator(node, &animator()); })
                     : nullptr;
    };
    for (const Host* host = Host::first(); host; host = host->next()) {
        if (host->load && host->load->animator == &animator()) {
            return host->load->animatorNode;
        }
    }
    ISceneNode* found = hint ? search(hint->getSceneManager()) : nullptr;
    for (const Host* host = Host::first(); host && !found; host = host->next()) {
        found = search(&host->scene());
    }
    return found;
}

void AnimatorCore::copyProgressTo(AnimatorCore& other) {
    Archive progress;
    exchange(progress);
    progress.rewind();
    other.exchange(progress);
}

void AnimatorCore::finishClone(AnimatorCore& clone, ISceneNode* cloneNode) {
    copyProgressTo(clone);
    clone.restored_ = true;
    if (!cloneNode) {
        return;
    }
    prepareClone(*cloneNode);
    clone.owner_ = cloneNode;
    // The engine clones only the animators of a living node, so the owner is safe to use here.
    const auto mine = references();
    const auto theirs = clone.references();
    for (std::size_t i = 0; i < mine.size(); ++i) {
        const ISceneNode* target = mine[i].reference->node();
        theirs[i].reference->copyForClone(*mine[i].reference, owner_ || !target ? owner_ : locateOwner(target),
                                          *cloneNode);
    }
}

void AnimatorCore::write(irr::io::IAttributes& out, const Fields& fields) {
    writeVersion(out);
    for (const Field& field : fields) {
        if (!field.isReference()) {
            writeAttribute(out, field.name, field.text());
        }
    }
    for (const auto& [name, reference, isWorld] : references()) {
        // A target that is gone is as good as none, but without its world an animator must not go on.
        writeAttribute(out, name,
                       (isWorld ? reference->isSet() : reference->node() != nullptr) ? referenceText(*reference) : "");
    }
    Archive state;
    exchange(state);
    if (!state.numbers().empty()) {
        writeAttribute(out, "State", numbersText(state.numbers()));
    }
}

void AnimatorCore::restore(AttributeReader& in, bool knownVersion, ISceneNode* node, AnimatorCore& fresh,
                           std::function<void()> then) {
    if (const auto text = in.take("State"); text && !text->empty() && knownVersion) {
        Words words(*text);
        Archive state(words.numbers<double>(1000));
        exchange(state);
        restored_ = true;
        if (!state.isValid() || !words.atEnd()) {
            in.complain("State is damaged or does not fit the settings, so it starts afresh");
            fresh.copyProgressTo(*this);
        }
    }
    owner_ = node ? node : owner_;
    started_ = false;
    endSteady();

    std::vector<std::string> targets;
    for (const NamedReference& named : references()) {
        targets.push_back(in.take(named.name).value_or(""));
    }
    const std::shared_ptr<Animator> held = grab(&animator());
    LoadContext::whenLoaded(node ? node->getSceneManager() : nullptr, [this, held, targets, then = std::move(then),
                                                                       subject = in.subject()](LoadContext& load) {
        const auto all = references();
        for (std::size_t i = 0; i < all.size(); ++i) {
            const auto& [name, reference, isWorld] = all[i];
            ISceneNode* target = targets[i].empty() ? nullptr : load.resolve(targets[i], subject + ": " + name);
            reference->clear();
            if (!isWorld) {
                reference->set(target);
            } else if (target && target->getType() == CollisionWorld::typeId) {
                reference->set(static_cast<CollisionQuery*>(static_cast<CollisionWorld*>(target)));
            } else if (!targets[i].empty()) {
                if (target) {
                    report(subject + ": " + name + " is " + quoted(targets[i]) + ", which is not a collision world");
                }
                reference->lose();
                reported_ |= 1U << static_cast<unsigned>(Fault::LostWorld);
            }
        }
        then();
    });
}

std::vector<SettingInfo> AnimatorCore::list(const Fields& fields) {
    std::vector<SettingInfo> settings;
    for (const Field& field : fields) {
        SettingInfo& info = settings.emplace_back(field.info());
        for (const NamedReference& named : references()) {
            if (const ISceneNode* node = named.reference->node(); node && info.name == named.name) {
                info.value = *node->getName() ? node->getName() : referenceText(*named.reference);
            }
        }
    }
    return settings;
}

bool AnimatorCore::edit(Describe fields, std::string_view name, std::string_view value, std::string* error) const {
    const Fields all = fields();
    const auto field =
        std::find_if(all.begin(), all.end(), [&](const Field& f) { return equalIgnoringCase(f.name, name); });
    std::string complaint;
    if (field == all.end()) {
        complaint = "unknown setting " + quoted(name);
    } else if (field->isReference()) {
        complaint = std::string(field->name) + " is a reference, which only setSettings() can change";
    } else {
        complaint = field->parse(value) ? firstComplaint(fields()) : field->complaint(value);
    }
    if (error) {
        *error = complaint;
    } else if (!complaint.empty()) {
        report(std::string(kind().name) + ": " + complaint);
    }
    return complaint.empty();
}

} // namespace irranim::detail
