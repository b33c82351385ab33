#include "world/triggers.h"

#include "runtime/animator_core.h"

#include <tuple>

namespace irranim::detail {
namespace {

/// Seconds: stays with less than this between them are one.
constexpr double stayRounding = 1e-8;

/// Empties a frame's list, and leaves room for a much busier frame.
template <class T> void clearWithRoom(std::vector<T>& list, std::size_t usual) {
    const std::size_t needed = std::max({list.size(), usual, std::size_t{32}});
    list.clear();
    if (list.capacity() < 2 * needed) {
        list.reserve(4 * needed);
    }
}

Box boundsOf(const TrackPiece& piece) {
    const Figure& figure = piece.figure;
    Box box =
        Box::around(figure.lowAt(piece.path.origin), figure.lowAt(piece.path.at(piece.seconds)),
                    figure.radius + slackFor(figure.radius, piece.path.origin) + piece.path.sagOver(piece.seconds));
    box.high.Y += figure.rise();
    return box;
}

} // namespace

void Trigger::join(Triggers* triggers) {
    if (triggers == triggers_) {
        return;
    }
    if (triggers_) {
        triggers_->remove(*this);
    }
    triggers_ = triggers;
    proxy_.reset();
    seenIn_ = 0;
    still_.forget();
    isListed_ = false;
    snapped_ = true;
    if (triggers) {
        triggers->add(*this);
    }
}

void Trigger::setShape(const Vec3& size, double radius, std::uint32_t layers) {
    zone_.setShape(size * 0.5, radius);
    snapped_ = snapped_ || isSphere_ != isZero(size);
    isSphere_ = isZero(size);
    layers_ = layers;
    still_.forget();
    inside_.reserve(4);
}

void Trigger::addInside(Link* link) {
    inside_.push_back(handleTo(link));
    if (triggers_) {
        triggers_->noteOccupied(*this);
    }
}

Transform Trigger::poseOf(const ISceneNode& node) const {
    const Transform own = worldTransform(node);
    // A sphere's own turning would only bend its way, but it swings round with its parent.
    const Transform axes = isSphere_ ? parentTransform(node) : own;
    Transform pose = axes.inverse() ? rotationAlong(axes.z, axes.y) : Transform();
    pose.origin = own.origin;
    return pose;
}

std::uint32_t Triggers::newFrame() {
    static std::uint32_t count = 0;
    return count = std::max(count + 1, 1U);
}

Triggers::~Triggers() {
    for (Trigger* trigger : all_) {
        trigger->triggers_ = nullptr;
    }
}

void Triggers::add(Trigger& trigger) {
    if (!pieces_) {
        pieces_ = std::make_shared<TrackPieces>();
    }
    seesAll_ = seesAll_ && !isEmpty();
    trigger.index_ = all_.size();
    trigger.order_ = ++added_;
    all_.push_back(&trigger);
    if (occupied_.capacity() < all_.size()) {
        occupied_.reserve(all_.capacity());
    }
    if (!trigger.inside_.empty()) {
        noteOccupied(trigger);
    }
}

void Triggers::remove(Trigger& trigger) {
    all_.back()->index_ = trigger.index_;
    all_[trigger.index_] = all_.back();
    all_.pop_back();
    if (trigger.proxy_) {
        zones_.remove(*trigger.proxy_);
    }
    if (trigger.isListed_) {
        occupied_.erase(std::find(occupied_.begin(), occupied_.end(), &trigger));
    }
    std::replace(stirred_.begin(), stirred_.end(), &trigger, static_cast<Trigger*>(nullptr));
    for (Event& event : events_) {
        event.trigger = event.trigger == &trigger ? nullptr : event.trigger;
    }
}

void Triggers::noteOccupied(Trigger& trigger) {
    if (!std::exchange(trigger.isListed_, true)) {
        occupied_.push_back(&trigger);
    }
}

void Triggers::addCapsule(NodePart& part) {
    part.capsuleIndex = static_cast<std::uint32_t>(capsules_.size());
    capsules_.push_back({&part, {}});
}

void Triggers::removeCapsule(const NodePart& part) {
    capsules_.back().part->capsuleIndex = part.capsuleIndex;
    capsules_[part.capsuleIndex] = capsules_.back();
    capsules_.pop_back();
}

void Triggers::beginFrame(double seconds) {
    seesAll_ = true;
    if (seconds == 0) {
        return;
    }
    // The last pass did not get to its end, or went on to nodes that a callback had added.
    if (!visitors_.empty() || !stirred_.empty()) {
        forgetFrame();
    }
    lastTimeFrom_ = std::exchange(thisTimeFrom_, frame_);
    seconds_ = seconds;
}

void Triggers::open(Track& track, Link& link) {
    // A callback may have given the node another mover in this frame.
    if (std::exchange(link.trackedIn, frame_) != frame_ || !track.writesTo(pieces_)) {
        track.begin(pieces_, visitors_.size(), seconds_);
        visitors_.push_back(handleTo(&link));
    }
}

void Triggers::finishFrame(std::uint32_t pass) {
    if (isEmpty() || !seesAll_) {
        return;
    }
    for (std::size_t i = 0; i < stirred_.size(); ++i) {
        if (stirred_[i]) {
            takePose(*stirred_[i], *stirredNodes_[i], pass);
        }
    }
    trackCapsules();
    recallVisits();
    findVisits();
    findEvents();
    forgetFrame();
    announceEvents();
}

void Triggers::forgetFrame() {
    frame_ = newFrame();
    seconds_ = 0;
    clearWithRoom(*pieces_, 2 * visitors_.size());
    clearWithRoom(visits_, visitors_.size());
    clearWithRoom(visitors_, 0);
    stirred_.clear();
    stirredNodes_.clear();
}

void Triggers::takePose(Trigger& trigger, const ISceneNode& node, std::uint32_t pass) {
    if (trigger.still_.matches(node)) {
        return;
    }
    const Transform pose = trigger.poseOf(node);
    if (!pose.isFinite() || !isInScene(node)) {
        trigger.seenIn_ = 0;
        return;
    }
    const Vec3 way = pose.origin - trigger.zone_.pose().origin;
    const bool stands = pose == trigger.zone_.pose();
    // A snap waits for the move that it is meant for, unless the trigger is new.
    const bool snapped = (!stands || !trigger.proxy_) && std::exchange(trigger.snapped_, false);
    if (stands || snapped || watchOf(trigger) == 0 || hasJumped(&node, pass)) {
        trigger.zone_.place(pose);
    } else {
        trigger.zone_.move(pose, seconds_);
    }
    stands ? trigger.still_.take(node) : trigger.still_.forget();
    if (trigger.proxy_) {
        zones_.update(*trigger.proxy_, trigger.zone_.bounds(), way * 4);
    } else {
        trigger.proxy_ = zones_.add(trigger, trigger.zone_.bounds());
    }
    trigger.lineage_.clear();
    for (const ISceneNode* each = &node; each->getParent(); each = each->getParent()) {
        trigger.lineage_.push_back(each);
    }
}

/// That of a mover which has left its own track does not count again.
void Triggers::trackCapsules() {
    Track track;
    for (Capsule& capsule : capsules_) {
        const NodePart& part = *capsule.part;
        const std::optional<Vec3> before = std::exchange(capsule.place, std::nullopt);
        if (!part.node.link() || part.node.link()->trackedIn == frame_ || part.solidLayers() == 0 ||
            !part.node.node()) {
            continue;
        }
        const Vec3& place = capsule.place.emplace(part.pose().toWorld.origin);
        const Shape& shape = part.shape;
        track.begin(pieces_, visitors_.size(), seconds_);
        visitors_.push_back(handleTo(part.node.link()));
        track.figure = {shape.radius, shape.b.Y - shape.a.Y + 2 * shape.radius, shape.radius - shape.a.Y,
                        part.solidLayers()};
        track.addLine(before && part.hasJustMoved() ? *before : place, place, seconds_, seconds_);
    }
}

/// Those who are inside have been there up to the start of the frame.
void Triggers::recallVisits() {
    const auto isVacant = [](Trigger* trigger) { return !(trigger->isListed_ = !trigger->inside_.empty()); };
    occupied_.erase(std::remove_if(occupied_.begin(), occupied_.end(), isVacant), occupied_.end());
    for (Trigger* trigger : occupied_) {
        const double start = -watchOf(*trigger);
        for (std::size_t i = 0; i < trigger->inside_.size() && trigger->seenIn_ == frame_; ++i) {
            visits_.push_back(
                {trigger, trigger->inside_[i].get(), visits_.size(), {-infinity, start, -infinity, start}});
        }
    }
}

void Triggers::findVisits() {
    for (const TrackPiece& piece : *pieces_) {
        zones_.search(boundsOf(piece), [&](Trigger& trigger) {
            Link* link = visitors_[piece.visitor].get();
            const auto& lineage = trigger.lineage_;
            if (trigger.seenIn_ == frame_ && (trigger.layers_ & piece.figure.layers) != 0 &&
                std::find(lineage.begin(), lineage.end(), link->node) == lineage.end()) {
                trigger.zone_.forEachStay(piece, watchOf(trigger), [&](const Stay& stay) {
                    visits_.push_back({&trigger, link, visits_.size(), stay});
                });
            }
        });
    }
}

/// Joins each node's stays at each trigger. The ends of what is left are the crossings.
void Triggers::findEvents() {
    const auto key = [](const Visit& visit) {
        return std::tuple(visit.trigger->order_, reinterpret_cast<std::uintptr_t>(visit.link), visit.stay.from,
                          visit.order);
    };
    std::sort(visits_.begin(), visits_.end(), [&](const Visit& a, const Visit& b) { return key(a) < key(b); });
    for (auto next = visits_.begin(); next != visits_.end();) {
        Visit visit = *next;
        Stay& stay = visit.stay;
        const auto isSamePair = [&] {
            return next != visits_.end() && next->trigger == visit.trigger && next->link == visit.link;
        };
        // One who is still there at the frame's time has a stay that says so, even if no time has passed.
        bool remains = false;
        for (; isSamePair() && next->stay.from <= stay.to + stayRounding; ++next) {
            stay.touch = std::min(stay.touch, next->stay.touch);
            stay.to = std::max(stay.to, next->stay.to);
            stay.parting = std::max(stay.parting, next->stay.parting);
            remains = remains || (next->stay.from > -infinity && next->stay.to >= -stayRounding);
        }
        const auto note = [&](double time, bool enters) {
            const ISceneNode* node = visit.link->node;
            events_.push_back({std::min(time, 0.0), 2 * visit.order + (enters ? 0 : 1), visit.trigger,
                               handleTo(visit.link), enters, node ? node->getPosition() : Vec3f()});
        };
        if (std::isfinite(stay.touch)) {
            note(stay.touch, true);
        }
        if (stay.touch < infinity && !remains) {
            note(std::max(stay.parting, stay.touch), false);
        }
    }
    std::sort(events_.begin(), events_.end(),
              [](const Event& a, const Event& b) { return std::tie(a.time, a.order) < std::tie(b.time, b.order); });
}

void Triggers::announceEvents() {
    for (Event& event : events_) {
        if (!event.trigger || !event.trigger->isListening()) {
            continue;
        }
        ISceneNode* node = event.link->node;
        std::vector<LinkHandle>& inside = event.trigger->inside_;
        if (event.enters) {
            // A callback has taken it away, so it never got here.
            if (!node || !isInScene(*node) || !sameBits(node->getPosition(), event.position)) {
                continue;
            }
            event.trigger->addInside(event.link.get());
        } else if (const auto place = std::find(inside.begin(), inside.end(), event.link); place != inside.end()) {
            inside.erase(place);
        } else {
            continue;
        }
        event.trigger->announce(event.enters, node, -event.time);
    }
    clearWithRoom(events_, 0);
}

} // namespace irranim::detail
