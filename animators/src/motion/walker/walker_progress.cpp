// A walker's progress in files and clones. The pieces of its leg are not part of that: it finds them again.

#include "motion/walker/walker.h"

namespace irranim::detail {

void Walker::exchange(Progress& progress) {
    static constexpr std::array<const char*, 14> phases{"Departing", "Turning",  "Moving",  "Blocked", "Arrived",
                                                        "Waiting",   "Finished", "Chasing", "InRange", "OutOfReach",
                                                        "Steered",   "Stranded", "AtLeap",  "Leaping"};
    // Progress is of no use once someone has edited the route.
    const std::uint32_t digest = route_.digest();
    std::uint32_t savedDigest = digest;
    Vec3 place = position();
    Angles goal = goalHeading();
    progress("RouteDigest", savedDigest);
    progress.choice("Phase", phase_, phases);
    caught_ = progress.isReading() ? phase_ == Phase::InRange : caught_;
    progress("Caught", caught_);
    progress("Position", place);
    progress("Moving", direction_, speed_);
    progress("Waypoint", cursor_.index);
    progress("Backwards", cursor_.backwards);
    const bool hasLeg = progress("Leg", leg_.before, leg_.from, leg_.to, leg_.after);
    progress("WaitLeft", waitLeft_);
    progress("Turn", startHeading_, goal, turnSeconds_);
    progress.ifPresent("Floor", placed_, lastLook_, untilLook_);
    progress("OverGround", overGround_);
    progress.ifSet("Displaced", displaced_);
    progress.ifPresent("BlockedAt", blockedAt_);
    exchangeWays(progress);
    if (progress.isReading()) {
        progress.require(savedDigest == digest && cursor_.index < std::max<std::size_t>(route_.waypoints().size(), 1) &&
                         waitLeft_ >= 0 && speed_ >= 0 && turnSeconds_ >= 0 && maxAbs(direction_) < 1.001);
        origin_ = place;
        travelled_ = length_ = 0;
        goal_ = goal;
        goalChange_ = {};
        lastLook_ = placed_ ? lastLook_ : place;
        leg_ = hasLeg ? leg_ : Leg::straight(narrow(place), narrow(place));
    }
}

/// Each is there only when it matters, so a walker that finds no way has none of them.
void Walker::exchangeWays(Progress& progress) {
    bool hasSlope = !isZero(floorSlope_);
    bool glides = glideLeft_ > 0;
    bool leaps = isLeaping();
    bool replans = ticksToReplan_ > 0;
    bool swerves = swerve_ > 0;
    bool hasStood = !isZero(standsFor_);
    bool byLink = leap_.by == Course::By::Link;
    if (progress.isReading()) {
        stopGliding();
        floorSlope_ = {};
        ticksToReplan_ = swerve_ = 0;
    }
    course_.exchange(progress);
    progress.ifPresent("FloorSlope", hasSlope, floorSlope_);
    progress.ifSet("FloorKnown", floorIsKnown_);
    progress.ifPresent("Glide", glides, glide_, glideLeft_);
    progress.ifPresent("Leap", leaps, leapSeconds_, fallSeconds_);
    if (leaps) {
        auto link = static_cast<std::uint32_t>(leap_.link);
        progress("ByLink", byLink);
        progress("LeapLink", link);
        leap_.link = LinkId{link};
        leap_.by = byLink ? Course::By::Link : Course::By::Drop;
    }
    progress.ifPresent("TicksToReplan", replans, ticksToReplan_);
    progress.ifPresent("Swerve", swerves, swerve_);
    progress.ifPresent("StandsFor", hasStood, standsFor_);
    progress.ifPresent("Home", home_);
    progress.ifSet("Arrives", arrives_);
    progress.ifSet("HeldUp", heldUp_);
    progress.ifSet("Settled", settled_);
    progress.ifPresent("QuarryStood", quarryStood_);
    progress.ifSet("MetWall", metWall_);
    manners_.exchange(progress);
    progress.require(glideLeft_ >= 0 && glideLeft_ <= crowdTickSeconds && std::min(leapSeconds_, fallSeconds_) >= 0 &&
                     maxAbs(floorSlope_) < 1e6 && swerve_ < 100 &&
                     (!course_.isEmpty() || (!arrives_ && phase_ != Phase::AtLeap)));
}

void Walker::findPlace(const GaitSettings& gait, bool onMap) {
    if (phase_ != Phase::Turning && phase_ != Phase::Moving && phase_ != Phase::Blocked) {
        return;
    }
    const LegShape shape(leg_, gait, onMap);
    const auto place = route_.waypoints().empty() ? std::nullopt : shape.locate(onMap ? level(origin_) : origin_);
    const Leg wanted = place ? route_.legTo(cursor_, leg_, gait.repeat, onMap) : Leg();
    const bool hasCorner = gait.corners != Corners::Sharp && !same(leg_.after, leg_.to);
    if (!place ||
        (course_.isEmpty() && (!same(wanted.to, leg_.to) || (hasCorner && !same(wanted.after, leg_.after))))) {
        rejoin();
        return;
    }
    const Angles turnedFrom = startHeading_;
    const double turnSeconds = turnSeconds_;
    const double untilLook = untilLook_;
    piece_ = place->piece;
    loadPiece({gait, nullptr, std::nullopt}, shape);
    travelled_ = place->along;
    startHeading_ = turnedFrom;
    turnSeconds_ = turnSeconds;
    untilLook_ = untilLook;
}

} // namespace irranim::detail
