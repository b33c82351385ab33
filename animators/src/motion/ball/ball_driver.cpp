#include "motion/ball/ball_driver.h"

#include "motion/ball/ball_group.h"

namespace irranim::detail {

void Company::exchange(Progress& progress) {
    static constexpr std::array<const char*, 3> modes{"Free", "Packed", "Asleep"};
    constexpr std::size_t perLoad = 4;
    std::vector<double> numbers;
    for (const Load& load : loads) {
        numbers.insert(numbers.end(), {static_cast<double>(load.other), load.force.X, load.force.Y, load.force.Z});
    }
    bool isHeld = mode != Mode::Free;
    progress("BallId", id);
    progress.choice("Company", mode, modes);
    progress.ifSet("Pressed", pressed);
    progress("Impacts", impacts);
    progress.ifPresent("Heap", isHeld, calmTicks, afterTick, resistance);
    progress("Loads", numbers);
    progress.require(numbers.size() % perLoad == 0 && std::max(calmTicks, impacts) < 1'000'000);
    if (progress.isReading()) {
        loads.clear();
    }
    for (std::size_t i = 0; progress.isReading() && progress.isValid() && i < numbers.size(); i += perLoad) {
        progress.require(numbers[i] >= 0 && numbers[i] < 4e9);
        loads.push_back({progress.isValid() ? static_cast<std::uint32_t>(numbers[i]) : 0,
                         {numbers[i + 1], numbers[i + 2], numbers[i + 3]}});
    }
}

void BallDriver::join(BallGroup* group) {
    if (group == group_) {
        return;
    }
    if (group_) {
        group_->remove(*this);
    }
    group_ = group;
    if (group) {
        group->add(*this);
    }
}

void BallDriver::catchUp() const {
    if (active_) {
        group_->catchUp(*this);
    }
}

void BallDriver::noteChange() {
    loadedSinceTick_.reset();
    if (active_) {
        group_->noteChange(*this);
    }
}

void BallDriver::noteDisturbance() {
    if (active_) {
        group_->noteDisturbance(*this);
    }
}

/// A heap multiplies the least rounding, so a loaded ball plans its arc again from the very numbers that it began with.
void BallDriver::exchange(Progress& progress) {
    bool isOnArc = loadedSinceTick_ || (active_ && !changed_);
    std::uint32_t sinceTick = active_ ? group_->sinceTickMs() : loadedSinceTick_.value_or(0);
    std::int64_t ticksAgo = (active_ ? group_->tick() : 0) - company.arcTick;
    Ball::ArcStart& arc = company.arc;
    company.exchange(progress);
    progress.ifPresent("Arc", isOnArc, sinceTick, ticksAgo, company.arcTime, arc.origin, arc.velocity, arc.spin,
                       arc.glideSeconds, arc.emptySearches, arc.bouncesHere, arc.inOpenAir);
    progress.require(sinceTick <= ballTickMs && ticksAgo >= 0 && ticksAgo < 1'000'000'000'000'000 &&
                     arc.glideSeconds >= 0 && std::abs(company.arcTime) <= 1e9);
    if (progress.isReading()) {
        company.arcTick = -ticksAgo;
        loadedSinceTick_ = isOnArc && progress.isValid() ? std::optional(sinceTick) : std::nullopt;
    }
}

} // namespace irranim::detail
