#include "animators/route_adapter.h"
#include "navigation/mesh_pathfinder.h"
#include "navigation/tile_baker.h"
#include "settings/field_text.h"

#include <irranim/navigation.h>

#include <atomic>
#include <future>

namespace irranim::detail::nav {
namespace {

/// In one call. A level that has more is far larger than its bodies, and is better baked as it is needed.
constexpr double maxPreparedTiles = 1e6;

/// By a walker's own checks, which say what is wrong.
bool isValid(const BodyProfile& body) {
    WaypointSettings walker;
    walker.radius = body.radius;
    walker.height = body.height;
    walker.stepHeight = body.stepHeight;
    walker.maxSlope = body.maxSlope;
    return Grabbed<WaypointAnimator>(WaypointAnimator::create(walker)) &&
           check("CharacterAnimator", "MaxDrop", body.maxDrop, Unit::Length, fromZero);
}

/// Null, with a message, for bad settings or a world without navigation.
template <class Settings>
std::shared_ptr<Ways> waysFor(const char* call, const Settings& settings, const GaitSettings& gait, float maxDrop) {
    Reference reference;
    reference.set(static_cast<CollisionQuery*>(settings.world));
    World* world = World::of(reference);
    const BodyProfile body = profileOf(gait, world, settings.layers, maxDrop);
    if (!(world && world->stages().travellers.hasWaysFor(body)) && !isValid(body)) {
        return nullptr;
    }
    auto ways = world ? world->stages().travellers.waysFor(body) : nullptr;
    if (!ways || !ways->pathfinder()) {
        report(std::string(call) + (world ? ": the world's scene needs irranim::installNavigation(device)"
                                          : ": the settings need a CollisionWorld"));
        return nullptr;
    }
    world->stages().travellers.catchUp();
    return ways;
}

std::shared_ptr<Ways> waysFor(const char* call, const CharacterSettings& body) {
    return waysFor(call, body, gaitOf(body), maxDropOf(body));
}
std::shared_ptr<Ways> waysFor(const char* call, const WaypointSettings& body) {
    return waysFor(call, body, body, 0);
}

template <class Settings> Path findPathFor(const Settings& body, const Vec3f& from, const Vec3f& to) {
    const float reach = std::min(limits::maxPathRadii * body.radius, limits::maxMagnitude);
    const auto isInReach = [&](const char* name, Vec3f place) {
        return anyValue.contains(place) && std::max(std::abs(place.X), std::abs(place.Z)) <= reach
                   ? true
                   : check("findPath", {{name, &place, Unit::Length, {-reach, reach}}});
    };
    const auto ways = waysFor("findPath", body);
    if (!ways || !isInReach("the start", from) || !isInReach("the goal", to)) {
        return {};
    }
    Path path = ways->pathfinder()->findPath(from, to);
    if (path.points.empty()) {
        report("findPath: there is no floor for this body at the start, " + textOf(from));
    }
    return path;
}

/// On all cores. Progress is told between batches, when no thread is at work.
void bakeAll(NavMesh& mesh, const TileRange& range, const Ways& ways, const std::function<void(float)>& progress) {
    std::vector<TileKey> keys;
    range.forEach([&](const TileKey& key) { mesh.has(key) ? void() : keys.push_back(key); });
    const std::size_t threads = std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t batch = progress ? 16 * threads : keys.size();
    for (std::size_t first = 0; first < keys.size() && !ways.isRetired(); first += batch) {
        std::vector<std::unique_ptr<Tile>> tiles(std::min(batch, keys.size() - first));
        std::atomic<std::size_t> next{0};
        const auto work = [&] {
            for (std::size_t i = next++; i < tiles.size(); i = next++) {
                tiles[i] = bakeTile(mesh.scenery().current(), mesh.body(), keys[first + i]);
            }
        };
        std::vector<std::future<void>> helpers;
        while (helpers.size() + 1 < std::min(threads, tiles.size())) {
            helpers.push_back(std::async(work));
        }
        work();
        std::for_each(helpers.begin(), helpers.end(), [](auto& helper) { helper.wait(); });
        std::for_each(tiles.begin(), tiles.end(), [&](auto& tile) { mesh.add(std::move(tile)); });
        if (progress && first + batch < keys.size()) {
            progress(static_cast<float>(first + batch) / static_cast<float>(keys.size()));
        }
    }
}

template <class Settings> bool prepareFor(const Settings& body, const std::function<void(float)>& progress) {
    const auto ways = waysFor("prepareNavigation", body);
    if (ways && ways->mesh) {
        NavMesh& mesh = static_cast<MeshPathfinder*>(ways->mesh)->mesh();
        const Box& bounds = mesh.scenery().current().bounds;
        if (!bounds.isEmpty() && mesh.tilesUnder(bounds).count() > maxPreparedTiles) {
            report("prepareNavigation: the colliders span more than a million tiles of " +
                   textOf(static_cast<float>(tileCells * mesh.cellSize())) +
                   " units; is the radius in the scene's units?");
            return false;
        }
        if (!bounds.isEmpty()) {
            bakeAll(mesh, mesh.tilesUnder(bounds), *ways, progress);
        }
    }
    if (ways && progress) {
        progress(1);
    }
    return ways != nullptr;
}

} // namespace
} // namespace irranim::detail::nav

namespace irranim {

void installNavigation(irr::IrrlichtDevice* device, irr::scene::ISceneManager* scene) {
    const auto make = [](const BodyProfile& body) -> std::unique_ptr<Pathfinder> {
        const detail::Scenery& scenery = static_cast<detail::World*>(body.world)->stages().travellers.scenery();
        return std::make_unique<detail::nav::MeshPathfinder>(scenery, body);
    };
    installPathfinder(device, make, scene);
}

Path findPath(const CharacterSettings& body, const irr::core::vector3df& from, const irr::core::vector3df& to) {
    return detail::nav::findPathFor(body, from, to);
}
Path findPath(const WaypointSettings& body, const irr::core::vector3df& from, const irr::core::vector3df& to) {
    return detail::nav::findPathFor(body, from, to);
}

bool prepareNavigation(const CharacterSettings& body, const std::function<void(float)>& progress) {
    return detail::nav::prepareFor(body, progress);
}
bool prepareNavigation(const WaypointSettings& body, const std::function<void(float)>& progress) {
    return detail::nav::prepareFor(body, progress);
}

} // namespace irranim
