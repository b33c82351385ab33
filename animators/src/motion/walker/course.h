#pragma once

#include "motion/progress.h"
#include "motion/walker/walk_mesh.h"

#include <irranim/pathfinder.h>

namespace irranim::detail {

/// A path that is being followed.
class Course {
public:
    /// How one gets to a turn.
    enum class By : std::uint8_t { Walking, Drop, Link };
    struct Turn {
        Vec3f place;
        By by = By::Walking;
        LinkId link{};
        float seconds = -1;    ///< That a link takes, if it says.
        bool isSwerve = false; ///< It is there to be trodden on, though the next is in sight.
    };

    void clear() { turns_.clear(); }
    /// Without any points it goes straight to the goal, off the mesh.
    void set(const Path& path, const Vec3f& from, const Vec3f& goal, bool onMesh,
             FunctionRef<std::optional<float>(LinkId)> secondsOf);

    [[nodiscard]] bool isEmpty() const { return turns_.empty(); }
    [[nodiscard]] bool isFor(const Vec3f& goal) const { return !isEmpty() && same(goal, goal_); }
    [[nodiscard]] const Vec3f& goal() const { return goal_; }
    [[nodiscard]] bool isComplete() const { return complete_; }
    [[nodiscard]] bool isOnMesh() const { return !isEmpty() && onMesh_; }

    /// The rest need it not to be empty. The first of these is the one that it goes to.
    [[nodiscard]] const Turn& turn(std::size_t ahead = 0) const { return turns_[next_ + ahead]; }
    [[nodiscard]] std::size_t turnsLeft() const { return turns_.size() - next_; }
    /// The one that it has come from, if it has walked from there.
    [[nodiscard]] const Turn* lastTurn() const {
        return next_ > 0 && turns_[next_ - 1].by == By::Walking ? &turns_[next_ - 1] : nullptr;
    }
    [[nodiscard]] const Vec3f& end() const { return turns_.back().place; }
    /// On the map, from the turn that it goes to.
    [[nodiscard]] double lengthAfterTurn() const { return lengthAfterTurn_; }
    [[nodiscard]] double lengthFrom(const Vec3& place) const {
        return (turn().seconds == 0 ? 0 : length(level(widen(turn().place) - place))) + lengthAfterTurn_;
    }
    void moveEndTo(const Vec3f& goal) { turns_.back().place = goal_ = goal; }
    void moveTurnTo(const Vec3f& place) { turns_[next_].place = place; }
    /// Puts a turn before its first.
    void swerveBy(const Vec3f& place) {
        turns_.insert(turns_.begin(), {place, By::Walking, {}, -1, true});
        goTo(0);
    }
    void passTurn() { goTo(next_ + 1); }
    void backToLastTurn() { goTo(next_ - 1); }
    /// Whether the way from `place` on may touch a box, or a way through that box may be shorter.
    enum class Bearing : std::uint8_t { None, Shorter, Touches };
    [[nodiscard]] Bearing bearingOf(const Box& box, const Vec3& place) const;

    void exchange(Progress& progress);

private:
    void goTo(std::size_t turn);

    std::vector<Turn> turns_;
    std::size_t next_ = 0;
    double lengthAfterTurn_ = 0;
    Vec3f goal_;
    bool complete_ = true;
    bool onMesh_ = false;
};

/// Finds courses for bodies of one profile.
class Wayfinder {
public:
    virtual void plan(const Vec3f& from, const Vec3f& goal, Course& course) = 0;
    /// Whether anything in the box is not as the mesh has it.
    [[nodiscard]] virtual bool isUnsettled(const Box& box) const = 0;
    /// Whether there is something in the box that no mesh is going to have.
    [[nodiscard]] virtual bool hasLeftOut(const Box& box) const = 0;
    [[nodiscard]] virtual bool isAllSettled() const = 0;

    WalkMesh* mesh = nullptr; ///< A user's own pathfinder has none.

protected:
    ~Wayfinder() = default;
};

} // namespace irranim::detail
