#pragma once

#include "motion/archive.h"
#include "motion/ball/ball_contacts.h"

#include <utility>

namespace irranim::detail {

/// A sphere's motion as a chain of arcs of constant acceleration, in flight or along surfaces. Each arc is
/// planned when it starts, so a frame only evaluates it and frames have no say in where the ball goes.
class Ball {
public:
    /// One call's worth of time.
    struct Step {
        const BallSettings& settings;
        Surroundings surroundings;
        double secondsLeft = 0;
        int eventsLeft = 0;
        bool nearMovement = false;
        bool crushed = false; ///< Moving obstacles are ignored for the rest of the step.
    };

    /// Moves on if the current arc lasts that long and nothing has come near it; otherwise does nothing.
    bool coast(double seconds, const Surroundings& surroundings, double radius) {
        const bool quiet = surroundings.isCalm() && surroundings.revision() == revision_;
        if (!fits(seconds) || !(quiet || isClear(seconds, surroundings, radius))) {
            return false;
        }
        elapsed_ += seconds;
        return true;
    }

    /// Uses up the step's time or its events, but returns early with each impact.
    std::optional<Collision> advance(Step& step);

    /// Starts a new arc from here, after a change of settings.
    void replan();
    void setPosition(const Vec3& position);
    void setVelocity(const Vec3& velocity);
    void setAngularVelocity(const Vec3& radiansPerSecond);
    void setAttitude(const Transform& rotation);

    [[nodiscard]] Vec3 position() const { return path_.at(elapsed_); }
    [[nodiscard]] Vec3 velocity() const { return path_.velocityAt(elapsed_); }
    /// Radians/s.
    [[nodiscard]] Vec3 angularVelocity() const { return spin_ + spinRate_ * elapsed_; }
    [[nodiscard]] Transform attitude() const;
    [[nodiscard]] bool isSpinning() const { return spinning_; }
    [[nodiscard]] bool isResting() const { return resting_; }
    /// Seconds since it began.
    [[nodiscard]] double time() const { return startTime_ + elapsed_; }

    /// An arc is stored as its start, from which the same arc is planned again.
    void exchange(Archive& archive);

private:
    static constexpr double timePrecision = 1e-10;
    static constexpr double unplanned = -1;
    enum class Ending : std::uint8_t { Unknown, OpenAir, Face };

    [[nodiscard]] bool fits(double seconds) const { return elapsed_ + seconds < duration_ - timePrecision; }
    [[nodiscard]] bool isClear(double seconds, const Surroundings& surroundings, double radius) const;
    [[nodiscard]] Box arcBounds(double from, double to, double margin) const;
    void noticeSurroundings(Step& step);
    void jam();
    std::optional<Collision> startArc(Step& step);
    void gather(Step& step, BallContacts& contacts, double slack);
    bool rebound(const BallSettings& settings, const Collision& collision, const Vec3& surfaceVelocity);
    double planSupported(Step& step, BallContacts& contacts);
    void findEnd(const Step& step, double longest, double slack, const BallContacts& supports, bool gathered);

    Path path_;
    double elapsed_ = 0;
    double duration_ = unplanned;
    std::uint32_t revision_ = 0;
    bool resting_ = false;
    bool spinning_ = false;
    Ending ending_ = Ending::Unknown;
    std::uint8_t emptySearches_ = 0; ///< In a row; searches reach further the longer nothing is near.

    std::uint8_t emptySearchesAtStart_ = 0;
    std::uint8_t stalls_ = 0;
    bool restored_ = false;        ///< Read from an archive, and the arc is yet to be planned again.
    std::uint8_t bouncesHere_ = 0; ///< Without time passing.
    Vec3f forward_{0, 0, 1};       ///< The attitude at the arc's start.
    Vec3f up_{0, 1, 0};
    Vec3 spin_, spinRate_; ///< Radians/s and radians/s².
    Vec3 endNormal_;       ///< For Ending::Face.
    const Solid* endSolid_ = nullptr;
    double startTime_ = 0;
};

} // namespace irranim::detail
