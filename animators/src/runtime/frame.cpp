// One frame, from start to end. slot.h lists the stages, and docs/architecture.md walks through them.

#include "runtime/frame.h"

#include "runtime/animator_core.h"

namespace irranim::detail {

Grabbed<Frame> Frame::of(const ISceneManager* scene) {
    for (Frame* frame = newest; frame; frame = frame->next_) {
        if (frame->scene_ == scene) {
            return detail::grab(frame);
        }
    }
    return Grabbed<Frame>(new Frame(scene));
}

Frame::~Frame() {
    abandon();
    if (passEnd_) {
        passEnd_->orphan();
    }
    Frame** place = &newest;
    while (*place != this) {
        place = &(*place)->next_;
    }
    *place = next_;
}

Frame::NextPass Frame::nextPass() {
    hasNewcomers_ = true;
    return nextPass_ = nextPass_ ? nextPass_ : std::make_shared<NextPass::element_type>();
}

void Frame::remove(const StagedWorld& world) {
    for (Member& member : worlds_) {
        member.world = member.world == &world ? nullptr : member.world;
    }
}

void Frame::animate(AnimatorCore& core, ISceneNode& node, std::uint32_t timeMs) {
    if (running_) { // A callback is drawing the scene.
        return;
    }
    const auto held = detail::grab(this);
    const auto heldAnimator = detail::grab(&core.animator());
    const bool isFirst = isNewPass(timeMs, core.slot.pass == pass_ && core.slot.called);
    if (isFirst) {
        beginPass(node, timeMs);
    }
    Slot& slot = plan_.slotOf(core);
    slot.called = true;
    core.skipped = false;
    if (isFirst) {
        planStages(node);
    }
    proceed(node);
    if (slot.state != Slot::State::Unplanned) {
        return;
    }

    plan_.addCalled(core, node, stage_ == Stage::Rest);
    idle_ = idle_ && plan_.stages.back().empty();
    running_ = true;
    for (const Job& job : plan_.ready) {
        run(job);
        finish(job, node);
    }
    running_ = false;
    plan_.ready.clear();
    proceed(node);
}

void Frame::animate(const ISceneNode& world, std::uint32_t timeMs, std::uint32_t& pass) {
    if (running_) {
        return;
    }
    const auto held = detail::grab(this);
    if (isNewPass(timeMs, pass == pass_)) {
        beginPass(world, timeMs);
        planStages(world);
    }
    pass = pass_;
    proceed(world);
}

/// Passes can have the same time. Being called a second time shows a new one too, but not to those who are new.
bool Frame::isNewPass(std::uint32_t timeMs, bool calledAgain) const {
    return timeMs != timeMs_ || calledAgain || (hasNewcomers_ && idle_);
}

void Frame::beginPass(const ISceneNode& current, std::uint32_t timeMs) {
    if (ISceneManager* scene = current.getSceneManager()) {
        passes.follow(*scene, timeMs);
    }
    hasNewcomers_ = false;
    abandon();
    const bool repeated = pass_ != 0 && timeMs == timeMs_;
    pass_ = passCount = std::max(passCount + 1, 1U);
    plan_.begin(pass_, timeMs, repeated);
    timeMs_ = timeMs;
    if (const NextPass awaited = std::exchange(nextPass_, nullptr)) {
        *awaited = timeMs;
    }
    forgetSpace();
}

void Frame::planStages(const ISceneNode& current) {
    worlds_.erase(std::remove_if(worlds_.begin(), worlds_.end(), [](const Member& member) { return !member.world; }),
                  worlds_.end());
    for (Member& member : worlds_) {
        member.takesPart = member.world->beginFrame(timeMs_, plan_, current);
    }
    for (const Member& member : worlds_) {
        if (member.takesPart) {
            member.world->planColliders(plan_, current);
        }
    }
    plan_.finishStages();
    keepPassEnd(current);
    stage_ = Stage::Carriers;
    idle_ = false;
}

void Frame::keepPassEnd(const ISceneNode& current) {
    const auto awaitsEnd = [](const Member& member) { return member.takesPart && member.world->awaitsPassEnd(); };
    if (current.getSceneManager() && std::any_of(worlds_.begin(), worlds_.end(), awaitsEnd)) {
        if (!passEnd_) {
            passEnd_.reset(new PassEnd(*current.getSceneManager(), *this));
        }
        passEnd_->goLast();
    } else if (passEnd_) {
        std::exchange(passEnd_, nullptr)->remove();
    }
}

void Frame::finishPass() {
    if (running_) {
        return;
    }
    const auto held = detail::grab(this);
    running_ = true;
    // By index, as a callback may add a world.
    for (std::size_t i = 0; i < worlds_.size(); ++i) { // NOLINT(modernize-loop-convert)
        if (worlds_[i].world && worlds_[i].takesPart) {
            worlds_[i].world->finishPass(pass_);
        }
    }
    running_ = false;
}

/// Runs as much of the frame as can be run while the engine is at `current`.
void Frame::proceed(const ISceneNode& current) {
    // The engine holds its place in the node's list, and will call those that come later there in a moment.
    const auto isYetToBeCalled = [&](ISceneNodeAnimator* animator) {
        const AnimatorCore* core = AnimatorCore::of(animator);
        return core && core->slot.pass == pass_ && core->slot.state == Slot::State::Queued && !core->slot.called;
    };
    if (idle_ || findAnimator(current, isYetToBeCalled)) {
        return;
    }
    running_ = true;
    while (!idle_ && runStage(current)) {
        idle_ = stage_ == Stage::Rest;
        stage_ = idle_ ? stage_ : static_cast<Stage>(static_cast<int>(stage_) + 1);
    }
    running_ = false;
}

/// False if it has to wait.
bool Frame::runStage(const ISceneNode& current) {
    std::vector<Job>& jobs = plan_.stages[static_cast<std::size_t>(stage_)];
    // Bodies only sign up for the shared tick here. The world then takes them through it together.
    const bool together = stage_ == Stage::Bodies;
    for (; nextJob_ < jobs.size(); ++nextJob_) {
        const Job& job = jobs[nextJob_];
        if (mustWait(job)) {
            return false;
        }
        run(job);
        if (!together) {
            finish(job, current);
        }
    }
    // By index, as a callback may add a world.
    for (std::size_t i = 0; i < worlds_.size() && stage_ != Stage::Rest; ++i) {
        if (worlds_[i].world && worlds_[i].takesPart) {
            worlds_[i].world->finishStage(stage_, pass_);
        }
    }
    for (std::size_t i = 0; together && i < jobs.size(); ++i) {
        finish(std::exchange(jobs[i], {}), current);
    }
    jobs.clear();
    nextJob_ = 0;
    return true;
}

bool Frame::mustWait(const Job& job) {
    if (job.awaited && job.awaited->node && job.awaited->passedAt != timeMs_) {
        job.awaited->listener = this;
        return true;
    }
    return job.awaitsCall && !job.core->slot.called;
}

void Frame::run(const Job& job) {
    // A callback may have taken it off its node since it was planned.
    if (job.core && hasAnimator(*job.node, job.animator.get())) {
        job.core->advance(*job.node, *this);
    }
}

void Frame::finish(const Job& job, const ISceneNode& current) {
    if (job.core) {
        job.core->slot.state = Slot::State::Done;
        if (job.core->slot.called && job.node.get() != &current) { // The engine has left the node behind.
            updateAbsolutePositions(*job.node);
        }
    }
}

/// Drops what a pass has left waiting, as when it hid a node on its way or covered only part of the scene. Those
/// animators make up the time in the next pass, which does not wait for the same again.
void Frame::abandon() {
    if (idle_) {
        return;
    }
    idle_ = true;
    stage_ = Stage::Rest;
    nextJob_ = 0;
    for (std::vector<Job>& jobs : plan_.stages) {
        for (const Job& job : jobs) {
            if (job.awaited) {
                job.awaited->listener = nullptr;
                job.awaited->skipped = job.awaited->passedAt != timeMs_;
            } else {
                job.core->skipped = !job.core->slot.called;
            }
        }
    }
    for (std::vector<Job>& jobs : plan_.stages) {
        jobs.clear();
    }
}

void Frame::onPassed(ISceneNode& node) {
    const auto held = detail::grab(this);
    if (!running_) {
        proceed(node);
    }
}

void Frame::onGone() {
    const auto held = detail::grab(this);
    if (!running_) {
        abandon();
    }
}

const std::optional<ParentSpace>& Frame::spaceOf(const ISceneNode& node) {
    if (node.getParent() != spaceParent_ || !spaceParent_) {
        spaceParent_ = node.getParent();
        space_ = ParentSpace::of(node);
    }
    return space_;
}

} // namespace irranim::detail
