#pragma once

#include <irranim/surface.h>

#include <vector3d.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace irr {
class IrrlichtDevice;
namespace scene {
class ISceneManager;
} // namespace scene
} // namespace irr

namespace irranim {

class CollisionWorld;
namespace detail {
class WalkMesh;
class Travellers;
} // namespace detail

enum class LinkId : std::uint32_t {};

/// A way between two places that is not walked, such as a ladder, a jump or a teleporter.
struct PathLink {
    irr::core::vector3df from, to; ///< On the ground, in world space.
    bool bothWays = true;
    std::optional<float> seconds{};   ///< To cross it; 0 for a teleporter. Unset, it is crossed at walking speed.
    std::uint32_t layers = allLayers; ///< It is for those who collide with one of these.
};

struct Path {
    /// A stretch that is not walked, from points[start] to the next point.
    struct Leap {
        std::size_t start = 0;
        std::optional<LinkId> link; ///< Without one it is a drop from a ledge.
    };

    std::vector<irr::core::vector3df> points; ///< Of the feet. There are none if the start has no floor.
    bool complete = false;                    ///< If not, it ends as near to the goal as one can get.
    std::vector<Leap> leaps{};
};

/// All that decides where a walker or a character can go.
struct BodyProfile {
    CollisionWorld* world = nullptr;
    std::uint32_t layers = allLayers;
    float radius = 0;
    float height = 0;
    float stepHeight = 0;
    float maxSlope = 0; ///< Degrees.
    float maxDrop = 0;
};

/// Finds paths for bodies of one profile. installNavigation() supplies them; or implement your own.
class Pathfinder {
public:
    Pathfinder() = default;
    Pathfinder(const Pathfinder&) = delete;
    Pathfinder& operator=(const Pathfinder&) = delete;
    virtual ~Pathfinder() = default;

    /// It must keep the body's radius from walls, and must not change the scene.
    virtual Path findPath(const irr::core::vector3df& from, const irr::core::vector3df& to) = 0;

private:
    friend class detail::Travellers;
    /// The mesh behind it, if it is ours.
    virtual detail::WalkMesh* asMesh() { return nullptr; }
};

/// Called once for each profile. The world owns the result; null leaves those bodies to walk straight.
using PathfinderFactory = std::function<std::unique_ptr<Pathfinder>(const BodyProfile&)>;

/// install(), and walkers and characters with a world find their way by these. An empty factory turns that off.
void installPathfinder(irr::IrrlichtDevice* device, PathfinderFactory factory,
                       irr::scene::ISceneManager* scene = nullptr);

} // namespace irranim
