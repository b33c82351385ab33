#include "world/occupant.h"

namespace irranim::detail {

void Occupant::occupy(Occupants* occupants) {
    if (occupants == occupants_) {
        return;
    }
    if (occupants_) {
        std::vector<Occupant*>& all = occupants_->all_;
        occupants_->passedCount_ -= passedIn_ == occupants_->frame_ ? 1 : 0;
        all.back()->index_ = index_;
        all[index_] = all.back();
        all.pop_back();
    }
    occupants_ = occupants;
    if (occupants) {
        index_ = occupants->all_.size();
        occupants->all_.push_back(this);
        seenIn_ = passedIn_ = occupants->frame_;
        ++occupants->passedCount_;
    }
}

bool Occupant::hasBeenAway() const {
    return occupants_ && occupants_->frame_ - seenIn_ > (occupants_->timePassed_ ? 1U : 0U);
}

void Occupant::keepUp() {
    if (occupants_ && occupants_->eventful_ && passedIn_ != occupants_->frame_) {
        passedIn_ = occupants_->frame_;
        ++occupants_->passedCount_;
        passUnseen(occupants_->timeMs_);
    }
}

Track& Occupant::openTrack(ISceneNode& node, const Figure& figure) {
    if (!tracked_) {
        tracked_ = std::make_unique<Tracked>();
    }
    tracked_->node.set(&node);
    occupants_->triggers_.open(tracked_->track, *tracked_->node.link());
    tracked_->track.figure = figure;
    return tracked_->track;
}

Occupants::~Occupants() {
    for (Occupant* occupant : all_) {
        occupant->occupants_ = nullptr;
    }
}

void Occupants::beginFrame(std::uint32_t timeMs, bool timePassed) {
    timePassed_ = timePassed;
    if (timePassed) {
        // Backwards, as one that has been given another world leaves.
        for (std::size_t i = all_.size(); i-- > 0 && eventful_ && passedCount_ < all_.size();) {
            all_[i]->keepUp();
        }
        ++frame_;
        passedCount_ = 0;
        eventful_ = false;
    }
    timeMs_ = timeMs;
}

} // namespace irranim::detail
