#include "collision/collider_set.h"

#include "engine/host.h"
#include "geometry/sweep.h"
#include "runtime/animator_core.h"

#include <utility>

namespace irranim::detail {
namespace {

/// Fewer parts than this are quicker to try one by one.
constexpr std::size_t leastForTree = 5;

auto rangeOf(const ColliderSet::Parts& parts, ColliderId id) {
    const auto first =
        std::partition_point(parts.begin(), parts.end(), [&](const auto& part) { return part->id < id; });
    return std::pair(first, std::partition_point(first, parts.end(), [&](const auto& part) { return part->id == id; }));
}

/// Whether one of our animators on the node or above it passes the test.
template <class Test> bool isMovedBy(const ISceneNode* node, const Test& test) {
    for (; node; node = node->getParent()) {
        for (ISceneNodeAnimator* animator : node->getAnimators()) {
            if (const AnimatorCore* core = AnimatorCore::of(animator); core && test(*core)) {
                return true;
            }
        }
    }
    return false;
}

/// How far any point of a part went between its last two poses.
double greatestMove(const ColliderPart& part) {
    const Box moves = (part.after - part.before).box(part.mesh ? part.mesh->bounds() : Box{{}, {}});
    return length(moves.centre()) + 0.5 * length(moves.high - moves.low);
}

} // namespace

void ColliderSet::PartTree::forgetRemoved() {
    std::replace_if(
        parts_.begin(), parts_.end(), [](const ColliderPart* part) { return part && part->removed; }, nullptr);
}

void ColliderSet::PartTree::build() const {
    parts_.erase(std::remove(parts_.begin(), parts_.end(), nullptr), parts_.end());
    items_.clear();
    extent_ = 0;
    for (std::uint32_t i = 0; i < parts_.size() && parts_.size() >= leastForTree; ++i) {
        if (const Box& box = parts_[i]->swept; !box.isEmpty()) {
            items_.emplace_back(FloatBox::covering(box), i);
            extent_ = std::max({extent_, maxAbs(box.low), maxAbs(box.high)});
        }
    }
    tree_.build(items_, 1, [](const BoxTree::Item* item, std::size_t /*count*/) { return item->index(); });
    built_ = true;
}

template <class Visit>
void ColliderSet::PartTree::search(const Vec3& from, const Vec3& to, double radius, const float& limit,
                                   const Visit& visit) const {
    if (!built_) {
        build();
    }
    if (parts_.size() >= leastForTree) {
        tree_.search(Probe(from, to, radius, extent_), limit, [&](std::uint32_t index) {
            if (parts_[index]) {
                visit(*parts_[index]);
            }
        });
        return;
    }
    if (parts_.size() == 1 && parts_[0]) { // Its own tree starts with as good a test.
        visit(*parts_[0]);
        return;
    }
    const Box reach = Box::around(from, to, radius + floatNoise * (maxAbs(from) + maxAbs(to)));
    for (const ColliderPart* part : parts_) {
        if (part && part->swept.overlaps(reach)) {
            visit(*part);
        }
    }
}

template <class Visit>
void ColliderSet::forEachPart(const Vec3& from, const Vec3& to, double radius, const Filter& filter, const float& limit,
                              const Visit& visit) const {
    for (const ColliderPart* plane : planes_) {
        if (plane->passes(filter)) {
            visit(*plane);
        }
    }
    for (const PartTree* tree : {&fixed_, &loose_}) {
        if (!tree->empty()) {
            tree->search(from, to, radius, limit, [&](const ColliderPart& part) {
                if (part.loose == (tree == &loose_) && part.passes(filter)) {
                    visit(part);
                }
            });
        }
    }
}

void ColliderSet::add(std::unique_ptr<ColliderPart> part) {
    // A clone's node may be yet to come, so it brings a pose.
    ISceneNode* node = part->node.livingNode();
    part->before = part->after = node ? part->poseOf(*node) : part->after;
    part->setPose(part->after);
    part->swept = part->bounds;
    noteChange(part->bounds);
    (part->source == ColliderPart::Source::Plane ? planes_ : fixed_.edit()).push_back(part.get());
    if (part->node.isSet()) {
        followers_.push_back(part.get());
    }
    const auto place = rangeOf(parts_, part->id).second;
    parts_.insert(place, std::move(part));
}

const ColliderPart* ColliderSet::firstOf(ColliderId id) const {
    const auto [first, last] = rangeOf(parts_, id);
    const auto found = std::find_if(first, last, [](const auto& part) { return part->exists(); });
    return found == last ? nullptr : found->get();
}

bool ColliderSet::change(ColliderId id, FunctionRef<void(ColliderPart&)> edit) {
    if (!firstOf(id)) {
        return false;
    }
    Box place;
    const auto [first, last] = rangeOf(parts_, id);
    std::for_each(first, last, [&](const auto& part) {
        edit(*part);
        place.add(part->swept);
        hasRemoved_ = hasRemoved_ || part->removed;
    });
    noteChange(place);
    return true;
}

void ColliderSet::purge() {
    const auto erase = [](auto& parts) {
        parts.erase(std::remove_if(parts.begin(), parts.end(), [](const auto& part) { return part->removed; }),
                    parts.end());
    };
    fixed_.forgetRemoved();
    loose_.forgetRemoved();
    erase(planes_);
    erase(followers_);
    erase(parts_);
    hasRemoved_ = false;
}

void ColliderSet::look(const Pulse& pulse) {
    if (looking_) {
        return;
    }
    if (hasRemoved_) {
        purge();
    }
    const auto elapsed = static_cast<std::int32_t>(pulse.timeMs - timeMs_);
    const bool timePassed = looked_ && elapsed > 0;
    timeMs_ = pulse.timeMs;
    looked_ = looking_ = true;
    if (timePassed) {
        frameSeconds_ = elapsed * 1e-3;
        for (ColliderPart* part : followers_) {
            if (part->moving) {
                part->before = part->after;
            }
        }
    }

    // By index: catching up runs callbacks, which may add colliders.
    late_.clear();
    for (std::size_t i = 0; i < followers_.size(); ++i) { // NOLINT(modernize-loop-convert)
        ColliderPart& part = *followers_[i];
        // What colliders push around must first see how the others have moved.
        if (isMovedBy(part.node.livingNode(), [](const AnimatorCore& core) { return core.kind().collides; })) {
            late_.push_back(&part);
        } else {
            part.node.catchUp(pulse);
            poll(part, timePassed);
        }
    }
    for (ColliderPart* part : late_) {
        part->node.catchUp(pulse);
        poll(*part, timePassed);
    }
    calm_ = calm_ ||
            std::none_of(followers_.begin(), followers_.end(), [](const ColliderPart* part) { return part->moving; });
    looking_ = false;
}

void ColliderSet::poll(ColliderPart& part, bool timePassed) {
    const bool fresh = std::exchange(part.fresh, false);
    const bool wasPresent = part.present;
    const bool wasMoving = part.moving;
    ISceneNode* node = part.node.node();
    if (!node) {
        part.present = part.moving = false;
        if (!part.node.livingNode()) {
            if (part.node.isUncloned()) {
                report("CollisionWorld: Collider" + std::to_string(static_cast<std::uint32_t>(part.id)) +
                       " is an unresolved reference: the engine did not clone its node");
            }
            part.removed = hasRemoved_ = true;
        }
        if (wasPresent) {
            noteChange(part.swept);
        }
        return;
    }

    const Transform pose = part.poseOf(*node);
    if (wasPresent && pose == part.pose.toWorld && (!wasMoving || (!timePassed && !fresh))) {
        return;
    }
    Box place = part.swept;
    const Box previous = part.bounds;
    part.setPose(pose);
    if (!wasPresent && !part.present) {
        return;
    }
    if (fresh || !wasPresent || !part.present ||
        isMovedBy(node, [](const AnimatorCore& core) { return core.wasTeleported(); })) {
        part.before = part.after = pose;
        part.moving = false;
    } else if (timePassed) {
        part.after = pose;
        part.moving = !(part.before == part.after);
    } else {
        part.moving = true;
    }
    part.swept = part.bounds;
    if (part.moving) {
        part.swept.add(timePassed ? part.before.box(part.mesh ? part.mesh->bounds() : part.shape.bounds()) : place);
        part.swept.add(previous);
        calm_ = false;
    }
    if (!part.moving || !wasMoving) {
        place.add(part.swept);
        noteChange(place);
    }
    // A part that has only been put in its first place stays fixed.
    auto& loose = (fresh && !part.loose ? fixed_ : loose_).edit();
    if (!fresh && !std::exchange(part.loose, true)) {
        loose.push_back(&part);
    }
}

bool ColliderSet::hasChanged(std::uint32_t revision, const Box& box) const {
    if (revision_ - revision > changes_.size()) {
        return true;
    }
    while (revision != revision_) {
        if (changes_[++revision % changes_.size()].overlaps(box)) {
            return true;
        }
    }
    return false;
}

bool ColliderSet::hasMovement(const Box& box, const Filter& filter) const {
    const Vec3 centre = box.centre();
    float limit = 1;
    loose_.search(centre, centre, maxAbs(box.high - centre), limit, [&](const ColliderPart& part) {
        if (part.moving && part.swept.overlaps(box) && part.passes(filter)) {
            limit = -1;
        }
    });
    return limit < 0;
}

void ColliderSet::search(const Search& search, const Filter& filter, Visitor visit) const {
    float limit = 1;
    const auto offer = [&](const Obstacle& obstacle) {
        limit = std::min(limit, static_cast<float>(visit(obstacle) + 1e-6));
    };
    const auto visitPart = [&](const ColliderPart& part) {
        if (part.moving && search.among != Search::Among::AllAsStill) {
            if (search.among != Search::Among::Still) {
                searchMoving(part, search, limit, offer);
            }
        } else if (search.among != Search::Among::Moving) {
            part.search(part.pose, search.from, search.to, search.radius, limit, [&](const Shape& shape) {
                offer({shape, &part});
            });
        }
    };
    forEachPart(search.from, search.to, search.radius, filter, limit, visitPart);
}

void ColliderSet::searchMoving(const ColliderPart& part, const Search& search, const float& limit,
                               FunctionRef<void(const Obstacle&)> visit) const {
    const bool inFrame = frameSeconds_ > 0 && search.ago <= frameSeconds_ + 1e-6;
    ColliderPart::Pose pose;
    // Half-way through a half turn the mix is flat.
    if (!pose.set(mix(part.after, part.before, inFrame ? std::min(search.ago / frameSeconds_, 1.0) : 1)) &&
        !pose.set(part.after)) {
        return;
    }
    const double perSecond = inFrame ? 1 / frameSeconds_ : 0;
    const Transform motion = ((part.after - part.before) * perSecond) * pose.toLocal;
    const double reach = search.radius + (search.duration > 0 ? greatestMove(part) * perSecond * search.duration : 0);
    part.search(pose, search.from, search.to, reach, limit, [&](const Shape& shape) {
        visit({shape, &part, &motion});
    });
}

std::optional<Hit> ColliderSet::cast(const Vec3& from, const Vec3& to, double radius, const Filter& filter) const {
    const Vec3 delta = to - from;
    const ColliderPart* nearest = nullptr;
    double fraction = 1;
    float limit = 1;
    Vec3 normal;
    Vec3 point;
    const auto take = [&](const ColliderPart& part, double at, const Vec3& hitNormal, const Vec3& hitPoint) {
        nearest = &part;
        fraction = at;
        limit = static_cast<float>(at + 1e-6);
        normal = hitNormal;
        point = hitPoint;
    };
    forEachPart(from, to, radius, filter, limit, [&](const ColliderPart& part) {
        part.search(part.pose, from, to, radius, limit, [&](const Shape& shape) {
            if (radius == 0) {
                if (const auto hit = shape.castRay(from, delta, fraction)) {
                    take(part, hit->fraction, hit->normal, from + delta * hit->fraction);
                }
            } else if (const auto touch = firstTouch([&](const Vec3& at) { return shape.separation(at); },
                                                     shape.atLeast(from, 1.001 * radius), {from, delta, {}}, radius,
                                                     fraction, 1e-7 * radius)) {
                take(part, touch->time, touch->separation.normal, touch->separation.point);
            }
        });
    });
    if (!nearest) {
        return std::nullopt;
    }
    return Hit{static_cast<float>(fraction), narrow(point), narrow(normal), nearest->id, nodeOf(*nearest)};
}

} // namespace irranim::detail
