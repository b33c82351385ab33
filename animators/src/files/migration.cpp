// Each function follows the order in which version 1 wrote its numbers, which can never change.

#include "files/migration.h"

#include "files/type_names.h"
#include "geometry/sweep.h"
#include "settings/text.h"

namespace irranim::detail {
namespace {

/// Takes numbers from the row, and gives them names.
class OldState {
public:
    explicit OldState(std::string_view text) {
        Words words(text);
        row_ = words.numbers<double>(maxNumbers);
        fits_ = words.atEnd();
    }

    double number() {
        fits_ = fits_ && next_ < row_.size();
        return fits_ ? row_[next_++] : 0;
    }
    bool flag() { return number() != 0; }
    Vec3 vector() {
        const double x = number();
        const double y = number();
        return {x, y, number()};
    }
    Angles angles() {
        const double yaw = number();
        return {yaw, number()};
    }

    template <class... Values> void put(const char* name, Values... values) { progress_(name, values...); }
    template <class... Values> void putIf(bool present, const char* name, Values... values) {
        progress_.ifPresent(name, present, values...);
    }
    void putWord(const char* name, const char* word) { progress_.add(name, word); }
    /// The next numbers, as they are.
    void copy(const char* name, int count) {
        progress_.add(name);
        for (int i = 0; i < count; ++i) {
            progress_.addNumber(number());
        }
    }
    void copyFlags(std::initializer_list<const char*> names) {
        for (const char* name : names) {
            put(name, flag());
        }
    }

    std::optional<Progress> finish() {
        progress_.rewind();
        return fits_ && next_ == row_.size() ? std::optional(std::move(progress_)) : std::nullopt;
    }

private:
    static constexpr std::size_t maxNumbers = 100;

    std::vector<double> row_;
    std::size_t next_ = 0;
    bool fits_;
    Progress progress_;
};

template <std::size_t count> const char* wordAt(const std::array<const char*, count>& words, double index) {
    return index >= 0 && index < count ? words[static_cast<std::size_t>(index)] : "Unknown";
}

void migrateClip(OldState& old) {
    old.putWord("Clip", wordAt(std::array{"Idle", "Walk", "Run", "Jump", "None"}, old.number()));
    old.copy("ClipFrame", 1);
}

void migrateWalker(OldState& old) {
    old.copy("RouteDigest", 1);
    old.copyFlags({"SetOut"});
    old.copy("Height", 1);
    const bool chases = old.flag();
    old.putIf(chases, "Quarry", old.vector());
    old.putWord("Phase", wordAt(std::array{"Departing", "Turning", "Moving", "Blocked", "Arrived", "Waiting",
                                           "Finished", "Chasing", "InRange"},
                                old.number()));
    old.copyFlags({"Paused"});
    old.copy("Waypoint", 1);
    old.copyFlags({"Backwards"});
    old.number(); // Its piece,
    old.number(); // of this many.
    old.copy("Leg", 12);
    const Vec3 origin = old.vector();
    const Vec3 direction = old.vector();
    const double length = old.number();
    const double travelled = old.number();
    old.put("Position", origin + direction * travelled);
    old.put("Moving", direction, old.number());
    old.copy("WaitLeft", 1);
    const Angles from = old.angles();
    const Angles goal = old.angles();
    const Angles change = old.angles();
    const double share = length > 0 ? travelled / length : 0;
    old.put("Turn", from, Angles{wrap180(goal.yaw + change.yaw * share), goal.pitch + change.pitch * share},
            old.number());
    const bool placed = old.flag();
    old.copyFlags({"OverGround"});
    const Vec3 floor = old.vector();
    old.putIf(placed, "Floor", floor, old.number());
    migrateClip(old);
}

void migrateLookAt(OldState& old) {
    old.copyFlags({"HasRest"});
    old.copy("Heading", 2);
    old.copy("Rest", 2);
    old.copy("ToTarget", 3);
}

void migrateBody(OldState& old) {
    old.copy("MoveDirection", 3);
    old.copyFlags({"Running", "Crouching"});
    old.copy("Feet", 3);
    old.copy("Stride", 3);
    old.copy("Velocity", 3);
    const Vec3 groundNormal = old.vector();
    const double groundHeight = old.number();
    old.copyFlags({"OnFace"});
    old.copy("Carried", 3);
    old.copy("Wall", 3);
    old.copy("TicksInAir", 1);
    old.copy("TicksSinceJump", 1);
    old.put("ToNextTick", old.number() / 3000);
    old.putIf(old.flag(), "Ground", groundNormal, groundHeight);
    old.copyFlags({"Crouched", "Jumped", "Placed", "VelocitySet", "Skidding"});
}

void migrateFpsCamera(OldState& old) {
    migrateBody(old);
    old.copy("EyeLag", 2);
    old.copy("View", 2);
    old.copyFlags({"ViewSet"});
    old.copy("MoveInput", 3);
    old.copyFlags({"InputEnabled"});
}

void migrateFollowCamera(OldState& old) {
    old.copy("View", 2);
    old.copy("Distance", 1);
    old.copyFlags({"InputEnabled"});
    old.copy("Followed", 4);
    const Vec3 pivot = old.vector();
    const Vec3 pivotRate = old.vector();
    const double heading = old.number();
    old.put("TrailingRate", pivotRate, old.number());
    old.copy("Extension", 1);
    old.put("SinceTick", old.number() / 1000);
    old.putIf(old.flag(), "Trailing", pivot, heading);
    old.copyFlags({"Tracking"});
}

/// It saved the start of the ball's arc, and how far along that it was.
void migrateBall(OldState& old) {
    old.copyFlags({"Launched"});
    const Trajectory arc{old.vector(), old.vector(), old.vector()};
    const Vec3 spin = old.vector();
    const Vec3 spinRate = old.vector();
    old.copy("Attitude", 6);
    const double start = old.number();
    const double elapsed = old.number();
    old.put("Position", arc.at(elapsed));
    old.put("Velocity", arc.velocityAt(elapsed));
    old.put("Spin", (spin + spinRate * elapsed) / radiansPerDegree);
    old.put("Time", start + elapsed);
    old.copy("EmptySearches", 1);
    old.copyFlags({"Resting"});
    old.flag(); // Whether it spins.
}

} // namespace

std::optional<Progress> progressFromVersion1(std::string_view typeName, std::string_view state) {
    OldState old(state);
    if (typeName == names::waypoint) {
        migrateWalker(old);
    } else if (typeName == names::lookAt) {
        migrateLookAt(old);
    } else if (typeName == names::character) {
        migrateBody(old);
        migrateClip(old);
    } else if (typeName == names::fpsCamera) {
        migrateFpsCamera(old);
    } else if (typeName == names::followCamera) {
        migrateFollowCamera(old);
    } else if (typeName == names::bounce) {
        migrateBall(old);
    } else if (typeName == names::clickToMove) {
        old.copyFlags({"InputEnabled"});
    } else if (typeName == names::characterInput) {
        old.copyFlags({"InputEnabled", "Moves", "Runs", "Crouches"});
    }
    return old.finish();
}

} // namespace irranim::detail
