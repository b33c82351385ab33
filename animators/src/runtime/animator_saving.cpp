// An animator in scene files and clones.

#include "engine/host.h"
#include "files/load_context.h"
#include "files/migration.h"
#include "files/progress_text.h"
#include "runtime/animator_core.h"
#include "settings/text.h"

namespace irranim::detail {

ISceneNode* AnimatorCore::locateOwner(const ISceneNode* hint) {
    const auto search = [&](ISceneManager* scene) {
        return scene ? findNode(*scene->getRootSceneNode(),
                                [&](ISceneNode& node) { return hasAnimator(node, &animator()); })
                     : nullptr;
    };
    if (ISceneNode* loading = LoadContext::nodeOf(animator())) {
        return loading;
    }
    ISceneNode* found = hint ? search(hint->getSceneManager()) : nullptr;
    for (const Host* host = Host::first(); host && !found; host = host->next()) {
        found = search(&host->scene());
    }
    return found;
}

void AnimatorCore::exchangeAll(Progress& progress) {
    progress("Paused", paused_);
    exchange(progress);
}

void AnimatorCore::copyProgressTo(AnimatorCore& other) {
    Progress progress;
    exchangeAll(progress);
    progress.rewind();
    other.exchangeAll(progress);
}

void AnimatorCore::finishClone(AnimatorCore& clone, ISceneNode* cloneNode) {
    prepareSave();
    copyProgressTo(clone);
    clone.restored_ = true;
    if (cloneNode) {
        prepareClone(*cloneNode);
        copyProgressReferences(clone, *cloneNode);
        clone.owner_ = cloneNode;
        // The engine clones only the animators of a living node, so the owner is safe to use here.
        for (const auto member : {&AnimatorCore::world_, &AnimatorCore::target_}) {
            const ISceneNode* target = (this->*member).node();
            (clone.*member).copyForClone(this->*member, owner_ || !target ? owner_ : locateOwner(target), *cloneNode);
        }
    }
    clone.finishRestore();
}

void AnimatorCore::write(irr::io::IAttributes& out, const Fields& fields) {
    writeVersion(out);
    for (const Field& field : fields) {
        if (field.isReference()) {
            // A target that is gone is as good as none, but without its world an animator must not go on.
            const Reference& reference = referenceFor(field);
            const bool isSet = field.isWorld() ? reference.isSet() : reference.node() != nullptr;
            writeAttribute(out, field.name, isSet ? referenceText(reference) : "");
        } else {
            writeAttribute(out, field.name, field.text());
        }
    }
    prepareSave();
    Progress progress;
    exchangeAll(progress);
    bool hasClock = (resumedClock().isRunning() || resumesAt_) && !awaitsShowing_;
    double behind = (clock_.isRunning() ? clock_.behind(frame_->timeMs()) : loadedBehind_) / 1000.0;
    progress.ifPresent("Behind", hasClock, behind);
    writeAttribute(out, "State", textOf(progress));
}

void AnimatorCore::readProgress(AttributeReader& in, int version, AnimatorCore& fresh) {
    const auto text = in.take("State");
    if (!text || text->empty()) {
        return;
    }
    if (!isNew()) {
        fresh.copyProgressTo(*this);
    }
    // A hand-written file may have names and no Version.
    const bool isUnnamed = version == 1 && Words(*text).number<double>();
    auto progress = isUnnamed ? progressFromVersion1(kind().typeName, *text) : progressFrom(*text);
    bool hasClock = false;
    double behind = 0;
    if (progress) {
        exchangeAll(*progress);
        progress->ifPresent("Behind", hasClock, behind);
        progress->require(behind >= 0 && behind * 1000 <= std::numeric_limits<std::int32_t>::max());
    }
    restored_ = true;
    if (!progress || !progress->isValid()) {
        in.complain("State is damaged or does not fit the settings, so it starts afresh");
        fresh.copyProgressTo(*this);
        return;
    }
    for (const Progress::Entry& entry : progress->entries()) {
        if (!entry.taken && version <= formatVersion) {
            in.complain("State has " + inQuotes(entry.name) + ", which is unknown or given twice; the rest is used");
        }
    }
    if (hasClock && frame_) {
        resumesAt_ = frame_->nextPass();
        loadedBehind_ = static_cast<std::uint32_t>(std::llround(behind * 1000));
    }
}

void AnimatorCore::resolve(bool isWorld, const std::string& text, const std::string& subject, LoadContext& load) {
    ISceneNode* node = text.empty() ? nullptr : load.resolve(text, subject);
    if (!isWorld) {
        target_.set(node);
    } else if (text.empty() || (node && node->getType() == CollisionWorld::typeId)) {
        world_.set(static_cast<CollisionQuery*>(static_cast<CollisionWorld*>(node)));
    } else {
        if (node) {
            report(subject + " is " + inQuotes(text) + ", which is not a collision world");
        }
        world_.lose();
        silence(Fault::LostWorld);
    }
}

void AnimatorCore::restore(AttributeReader& in, int version, const Fields& fields, ISceneNode* node,
                           AnimatorCore& fresh, std::function<void()> then) {
    if (node) {
        owner_ = node;
        joinFrameOf(*node);
    }
    clock_ = {};
    resumesAt_.reset();
    readProgress(in, version, fresh);
    started_ = atHome_ = quiet_ = awaitsShowing_ = false;

    struct Wanted {
        bool isWorld;
        std::string text, subject;
    };
    std::vector<Wanted> references;
    for (const Field& field : fields) {
        if (field.isReference()) {
            references.push_back({field.isWorld(), in.take(field.name).value_or(""), in.subject() + ": " + field.name});
        }
    }
    const std::shared_ptr<Animator> held = grab(&animator());
    LoadContext::whenLoaded(node ? node->getSceneManager() : nullptr, [this, held, references = std::move(references),
                                                                       then = std::move(then)](LoadContext& load) {
        for (const Wanted& wanted : references) {
            resolve(wanted.isWorld, wanted.text, wanted.subject, load);
        }
        if (restored_) {
            resolveProgress(load);
            finishRestore();
        }
        then();
    });
}

} // namespace irranim::detail
