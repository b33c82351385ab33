#pragma once

#include "geometry/function_ref.h"
#include "geometry/vector.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace irranim::detail {

/// The ground on which a body's middle may be, for a pathfinder that knows more than paths. Those who walk on it need
/// not feel for walls.
class WalkMesh {
public:
    /// Where on the mesh someone was last, which saves looking for that.
    struct Foothold {
        void* polygon = nullptr;
        std::uint32_t version = 0;
    };
    struct Trace {
        double share = 1; ///< Of the way, up to the first wall.
        Vec3 wallNormal;
        double endHeight = 0; ///< Of the floor, roughly.
    };

    /// Goes straight on the map. Nothing if `from` is not on the mesh.
    virtual std::optional<Trace> trace(Foothold& foothold, const Vec3& from, const Vec3& to) = 0;

    /// Whether the ground is level, to within about 1% of the body's height, on the whole of a short move.
    virtual bool isLevel(Foothold& foothold, const Vec3& from, const Vec3& to) = 0;

    /// The scenery is about to change in this box.
    virtual void expectChange(const Box& box) = 0;
    /// Bakes one tile for that change, if there is any left to bake.
    virtual bool bakeAhead() = 0;
    /// The scenery has changed as expected.
    virtual void takeChanges() = 0;
    virtual void noteNewLinks() = 0;

    enum class Line : std::uint8_t { Wall, Inner, Drop };
    /// Of what is baked.
    virtual void forEachLine(FunctionRef<void(const Vec3&, const Vec3&, Line)> visit) const = 0;

protected:
    ~WalkMesh() = default;
};

} // namespace irranim::detail
