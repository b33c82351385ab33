#pragma once

#include "world/triggers.h"

#include <cstdint>
#include <vector>

namespace irranim::detail {

class Occupants;

/// A ball, a body or a walker in a collision world. The engine does not call a hidden node's animators, and a
/// frame's motion is forgotten in the next, so the world has them keep up with it meanwhile.
class Occupant {
public:
    Occupant(const Occupant&) = delete;
    Occupant& operator=(const Occupant&) = delete;

protected:
    Occupant() = default;
    ~Occupant() { occupy(nullptr); }

    /// Goes through the world's latest frame, which ended at this time, without its node and without callbacks.
    virtual void passUnseen(std::uint32_t timeMs) = 0;

    /// Leaves the world that it is in for this one, or for none.
    void occupy(Occupants* occupants);
    /// In each of its steps.
    void noteSeen();
    /// Before that: whether it has missed a frame since its last.
    [[nodiscard]] bool hasBeenAway() const;
    /// Passes the latest frame now if it has missed it, as a save must.
    void keepUp();
    /// Whether its world has triggers, which need its way through each frame.
    [[nodiscard]] bool isTracked() const;
    /// Where to write that, during a step in which its node is shown; null if it is not needed.
    Track* trackOf(ISceneNode& node, const Figure& figure) { return isTracked() ? &openTrack(node, figure) : nullptr; }

private:
    friend class Occupants;

    struct Tracked {
        Track track;
        Reference node;
    };
    Track& openTrack(ISceneNode& node, const Figure& figure);

    Occupants* occupants_ = nullptr;
    std::uint32_t seenIn_ = 0;   ///< The latest of the world's frames in which it took a step,
    std::uint32_t passedIn_ = 0; ///< and which it has been through in any way.
    std::size_t index_ = 0;
    std::unique_ptr<Tracked> tracked_;
};

class Occupants {
public:
    explicit Occupants(Triggers& triggers) : triggers_(triggers) {}
    Occupants(const Occupants&) = delete;
    Occupants& operator=(const Occupants&) = delete;
    ~Occupants();

    /// Something has moved or jumped in this frame.
    void noteMovement() { eventful_ = true; }
    /// Ends the frame before, for those that missed it. A frame at a repeated time is part of that one.
    void beginFrame(std::uint32_t timeMs, bool timePassed);

private:
    friend class Occupant;

    Triggers& triggers_;
    std::vector<Occupant*> all_;
    std::size_t passedCount_ = 0;
    std::uint32_t frame_ = 0;
    std::uint32_t timeMs_ = 0;
    bool timePassed_ = false;
    bool eventful_ = false;
};

inline bool Occupant::isTracked() const {
    return occupants_ && !occupants_->triggers_.isEmpty();
}

inline void Occupant::noteSeen() {
    if (occupants_) {
        occupants_->passedCount_ += passedIn_ != occupants_->frame_ ? 1 : 0;
        seenIn_ = passedIn_ = occupants_->frame_;
    }
}

} // namespace irranim::detail
