#include "motion/walker/course.h"

#include <algorithm>

namespace irranim::detail {

void Course::set(const Path& path, const Vec3f& from, const Vec3f& goal, bool onMesh,
                 FunctionRef<std::optional<float>(LinkId)> secondsOf) {
    goal_ = goal;
    complete_ = path.complete || path.points.empty();
    onMesh_ = onMesh && !path.points.empty();
    turns_.clear();
    for (const Vec3f& point : path.points) {
        turns_.push_back({point});
    }
    for (const Path::Leap& leap : path.leaps) {
        if (leap.start < turns_.size() && leap.start + 1 < turns_.size()) {
            turns_[leap.start + 1].by = leap.link ? By::Link : By::Drop;
            turns_[leap.start + 1].link = leap.link.value_or(LinkId{});
            turns_[leap.start + 1].seconds = leap.link ? secondsOf(*leap.link).value_or(-1) : -1;
        }
    }
    const bool startsHere = turns_.size() > 1 && turns_[1].by == By::Walking &&
                            maxAbs(level(widen(turns_[0].place - from))) <= floatNoise * maxAbs(widen(from));
    if (startsHere) {
        turns_.erase(turns_.begin());
    } else if (turns_.empty()) {
        turns_.push_back({goal});
    }
    goTo(0);
}

void Course::goTo(std::size_t turn) {
    next_ = turn;
    lengthAfterTurn_ = 0;
    for (std::size_t i = turn + 1; i < turns_.size(); ++i) {
        lengthAfterTurn_ +=
            turns_[i].seconds == 0 ? 0 : length(level(widen(turns_[i].place) - widen(turns_[i - 1].place)));
    }
}

Course::Bearing Course::bearingOf(const Box& box, const Vec3& place) const {
    const auto distanceTo = [&](const Vec3& point) {
        return length(level(point) -
                      Vec3(std::clamp(point.X, box.low.X, box.high.X), 0, std::clamp(point.Z, box.low.Z, box.high.Z)));
    };
    // No way between two points through the box is shorter than this.
    const auto wayThrough = [&](const Vec3& from, const Vec3& to) { return distanceTo(from) + distanceTo(to); };
    Vec3 from = place;
    for (std::size_t i = next_; i < turns_.size(); from = widen(turns_[i++].place)) {
        if (const Vec3 to = widen(turns_[i].place); wayThrough(from, to) <= length(level(to - from))) {
            return Bearing::Touches;
        }
    }
    const double left = lengthFrom(place);
    return !complete_ || !onMesh_ || wayThrough(place, widen(goal_)) < left ? Bearing::Shorter : Bearing::None;
}

void Course::exchange(Progress& progress) {
    constexpr std::size_t perTurn = 7;
    std::vector<double> numbers;
    for (const Turn& turn : turns_) {
        numbers.insert(numbers.end(), {turn.place.X, turn.place.Y, turn.place.Z, static_cast<double>(turn.by),
                                       static_cast<double>(turn.link), turn.seconds, turn.isSwerve ? 1.0 : 0.0});
    }
    auto next = static_cast<std::uint32_t>(next_);
    if (progress("Path", numbers)) {
        progress("PathGoal", goal_, next);
        progress("PathComplete", complete_);
        progress("PathOnMesh", onMesh_);
        progress.require(numbers.size() % perTurn == 0 && next < numbers.size() / perTurn);
    }
    if (!progress.isReading()) {
        return;
    }
    turns_.clear();
    for (std::size_t i = 0; i < numbers.size() && progress.isValid(); i += perTurn) {
        const double* turn = &numbers[i];
        progress.require(turn[3] >= 0 && turn[3] <= 2 && turn[4] >= 0 && turn[4] < 4e9);
        if (progress.isValid()) {
            turns_.push_back({narrow({turn[0], turn[1], turn[2]}), static_cast<By>(static_cast<int>(turn[3])),
                              LinkId{static_cast<std::uint32_t>(turn[4])}, static_cast<float>(turn[5]), turn[6] != 0});
        }
    }
    goTo(progress.isValid() ? next : 0);
}

} // namespace irranim::detail
