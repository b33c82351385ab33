#include "world/travellers.h"

#include "engine/host.h"
#include "settings/field.h"

#include <algorithm>
#include <tuple>

namespace irranim::detail {
namespace {

/// Milliseconds from one beat to the next.
constexpr std::uint32_t beatMs = ticksPerBeat * crowdTickMs;
/// From a change's gathering to its taking effect: time to bake a dozen tiles, one a frame.
constexpr int ticksToBake = 4;
/// A larger change takes a tick for each three tiles, up to this many.
constexpr int maxTicksToBake = 40;
constexpr double tilesPerTick = 3;
constexpr double radiiPerTile = 32; ///< As in navigation/tile.h, which this library cannot see.
/// Pathfinders that nobody uses are kept for the next of their size, up to this many.
constexpr std::size_t maxIdleWays = 8;
/// Of one frame. In the rest of a longer gap, walkers go their ways without minding each other.
constexpr int maxTicks = 2000;

} // namespace

void Traveller::travelIn(Travellers* travellers) {
    if (travellers == travellers_) {
        return;
    }
    if (travellers_) {
        travellers_->members_[index_] = nullptr;
        ++travellers_->leftCount_;
    }
    travellers_ = travellers;
    if (travellers) {
        index_ = travellers->members_.size();
        travellers->members_.push_back(this);
    }
}

Ways::Ways(Travellers& travellers, const BodyProfile& body, std::unique_ptr<Pathfinder> pathfinder, WalkMesh* walkMesh)
    : travellers_(&travellers), body_(body), pathfinder_(std::move(pathfinder)) {
    mesh = walkMesh;
}

bool Ways::serves(const BodyProfile& body) const {
    const auto partsOf = [](const BodyProfile& b) {
        return std::tie(b.world, b.layers, b.radius, b.height, b.stepHeight, b.maxSlope, b.maxDrop);
    };
    return travellers_ && partsOf(body) == partsOf(body_);
}

void Ways::plan(const Vec3f& from, const Vec3f& goal, Course& course) {
    if (!travellers_->hasRun_) { // The game is still setting its level up.
        travellers_->catchUp();
    }
    Path path = pathfinder_ ? pathfinder_->findPath(from, goal) : Path();
    if (!std::all_of(path.points.begin(), path.points.end(),
                     [](const Vec3f& point) { return anyValue.contains(point); })) {
        report("Pathfinder: a point of its path is not finite, so the path is not used");
        path = {};
    }
    course.set(path, from, goal, mesh != nullptr, [&](LinkId id) {
        const auto found = travellers_->scenery_.links.find(id);
        return found == travellers_->scenery_.links.end() ? std::nullopt : found->second.seconds;
    });
}

bool Ways::isUnsettled(const Box& box) const {
    return travellers_->scenery_.isUnsettled(travellers_->colliders_, box, {body_.layers});
}

bool Ways::hasLeftOut(const Box& box) const {
    return travellers_->scenery_.hasLeftOut(travellers_->colliders_, box, {body_.layers});
}

template <class Visit> void Travellers::forEachMember(const Visit& visit) {
    // By index, as a callback may add and remove some.
    for (std::size_t i = 0; i < members_.size(); ++i) { // NOLINT(modernize-loop-convert)
        if (members_[i]) {
            visit(*members_[i]);
        }
    }
}

Travellers::~Travellers() {
    forEachMember([](Traveller& member) { member.travellers_ = nullptr; });
    retireWays();
}

void Travellers::retireWays() {
    for (const auto& ways : std::exchange(ways_, {})) {
        ways->travellers_ = nullptr;
        ways->mesh = nullptr;
        ways->pathfinder_.reset();
    }
}

void Travellers::lookUpFactory() {
    const Host* host = Host::of(world_.getSceneManager());
    if ((host ? host->pathfinders.get() : nullptr) != factory_.get()) {
        factory_ = host ? host->pathfinders : nullptr;
        retireWays();
    }
}

std::shared_ptr<Ways> Travellers::waysFor(const BodyProfile& body) {
    lookUpFactory();
    const auto found = std::find_if(ways_.begin(), ways_.end(), [&](const auto& ways) { return ways->serves(body); });
    if (found != ways_.end() || !factory_) {
        return factory_ ? *found : nullptr;
    }
    if (!std::exchange(active_, true)) {
        parts_.forEach([&](NodePart& part) { scenery_.note(part); });
        catchUp();
    }
    const auto isIdle = [](const auto& ways) { return ways.use_count() == 1; };
    if (static_cast<std::size_t>(std::count_if(ways_.begin(), ways_.end(), isIdle)) >= maxIdleWays) {
        ways_.erase(std::find_if(ways_.begin(), ways_.end(), isIdle));
    }
    std::unique_ptr<Pathfinder> pathfinder = (*factory_)(body);
    WalkMesh* mesh = pathfinder ? pathfinder->asMesh() : nullptr;
    for (std::size_t i = 0; mesh && i < scenery_.changes().size(); ++i) {
        mesh->expectChange(scenery_.changes()[i].first);
    }
    return ways_.emplace_back(std::make_shared<Ways>(*this, body, std::move(pathfinder), mesh));
}

void Travellers::forEachMesh(FunctionRef<void(const WalkMesh&)> visit) const {
    for (const auto& ways : ways_) {
        if (ways->mesh) {
            visit(*ways->mesh);
        }
    }
}

void Travellers::gatherChanges() {
    scenery_.gatherChanges();
    announceChanges();
}

/// By the size of the changes and of the crowd's smallest, as what is baked must have no say.
int Travellers::ticksForChanges() const {
    double side = infinity;
    for (const Traveller* member : members_) {
        side = member && member->crowdRadius() > 0 ? std::min(side, radiiPerTile * member->crowdRadius()) : side;
    }
    double tiles = 0;
    for (const auto& change : scenery_.changes()) {
        const Vec3 size = change.first.high - change.first.low;
        tiles += isFinite(size) ? (size.X / side + 1) * (size.Z / side + 1) : 0;
    }
    return static_cast<int>(std::clamp<double>(tiles / tilesPerTick, ticksToBake, maxTicksToBake));
}

void Travellers::announceChanges() {
    ticksToChange_ = scenery_.changes().empty() ? 0 : ticksForChanges();
    for (const auto& ways : ways_) {
        for (const auto& [box, layers] : scenery_.changes()) {
            if (ways->mesh && (layers & ways->body_.layers) != 0) {
                ways->mesh->expectChange(box);
            }
        }
    }
}

void Travellers::applyChanges() {
    for (const auto& change : scenery_.changes()) {
        forEachMember([&](Traveller& member) { member.noteChange(change.first, change.second); });
    }
    bakeChanges();
}

void Travellers::bakeChanges() {
    ticksToChange_ = 0;
    scenery_.applyChanges();
    for (const auto& ways : ways_) {
        if (ways->mesh) {
            ways->mesh->takeChanges();
        }
    }
}

/// Puts the scenery back as it was when it was saved, of which the members know already.
void Travellers::restoreChanges() {
    const std::vector<double> pending = std::exchange(loadedPending_, {});
    scenery_.restore(pending, false);
    announceChanges();
    bakeChanges();
    scenery_.restore(pending, true);
    announceChanges();
    ticksToChange_ = ticksToChange_ > 0 ? std::max(loadedTicksToChange_, 1) : 0;
}

void Travellers::exchange(Progress& progress) {
    const bool isLoaded = progress.isReading() || !loadedPending_.empty();
    std::vector<double> pending = isLoaded ? loadedPending_ : scenery_.pending();
    int ticksToChange = isLoaded ? loadedTicksToChange_ : ticksToChange_;
    std::uint32_t sinceBeatMs = sinceBeatMs_;
    progress("SinceBeat", sinceBeatMs);
    if (progress("Unsettled", pending)) {
        progress("TicksToChange", ticksToChange);
    }
    progress.require(sinceBeatMs < beatMs && ticksToChange <= maxTicksToBake && Scenery::isPending(pending));
    if (progress.isReading() && progress.isValid()) {
        sinceBeatMs_ = sinceBeatMs;
        loadedPending_ = std::move(pending);
        loadedTicksToChange_ = ticksToChange;
    }
}

void Travellers::catchUp() {
    if (ticksToChange_ > 0) {
        applyChanges();
    }
    gatherChanges();
    if (ticksToChange_ > 0) {
        applyChanges();
    }
}

void Travellers::noteNewLinks() {
    for (const auto& ways : ways_) {
        if (ways->mesh) {
            ways->mesh->noteNewLinks();
        }
    }
    forEachMember([](Traveller& member) { member.noteChange(Box::everywhere(), allLayers); });
}

void Travellers::tick(std::uint32_t timeMs, bool onBeat) {
    forEachMember([&](Traveller& member) { member.stepToTick(timeMs); });
    scenery_.countTick();
    if (ticksToChange_ > 0 && --ticksToChange_ == 0) {
        applyChanges();
    }
    if (ticksToChange_ == 0) {
        gatherChanges();
    }
    proposers_.clear();
    agents_.clear();
    forEachMember([&](Traveller& member) {
        if (member.propose(agents_.emplace_back(), timeMs, onBeat)) {
            proposers_.push_back(&member);
        } else {
            agents_.pop_back();
        }
    });
    crowd_.decide(agents_);
    for (std::size_t i = 0; i < agents_.size(); ++i) {
        proposers_[i]->accept(agents_[i]);
    }
}

void Travellers::advance(std::uint32_t timeMs, std::uint32_t milliseconds) {
    const std::uint32_t before = std::exchange(sinceBeatMs_, (sinceBeatMs_ + milliseconds % beatMs) % beatMs);
    if (std::exchange(leftCount_, 0) > 0) {
        members_.erase(std::remove(members_.begin(), members_.end(), nullptr), members_.end());
        for (std::size_t i = 0; i < members_.size(); ++i) {
            members_[i]->index_ = i;
        }
    }
    lookUpFactory();
    if (active_ && !hasRun_) {
        catchUp();
    }
    hasRun_ = true;
    timeMs_ = timeMs;
    if (!active_ || milliseconds == 0) {
        if (milliseconds > 0) {
            loadedPending_.clear();
        }
        return;
    }
    if (!loadedPending_.empty()) {
        restoreChanges();
    }
    scenery_.countFrame(milliseconds);
    // A slow frame bakes as many as the frames of 60 a second would in its time.
    for (std::uint32_t left = std::clamp(milliseconds / 16, 1U, 16U); ticksToChange_ > 0 && left > 0; --left) {
        (void)std::any_of(ways_.begin(), ways_.end(),
                          [](const auto& ways) { return ways->mesh && ways->mesh->bakeAhead(); });
    }
    std::uint32_t offset = (crowdTickMs - before % crowdTickMs) % crowdTickMs;
    for (int ticks = 0; offset < milliseconds && ticks < maxTicks; ++ticks, offset += crowdTickMs) {
        tick(timeMs - milliseconds + offset, (before + offset) % beatMs == 0);
    }
}

} // namespace irranim::detail
