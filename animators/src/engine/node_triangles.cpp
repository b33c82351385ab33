#include "engine/node_triangles.h"

namespace irranim::detail {
namespace {

using namespace irr::scene;

IMesh* meshOf(ISceneNode& node) {
    if (node.getType() == ESNT_ANIMATED_MESH) {
        IAnimatedMesh* mesh = static_cast<IAnimatedMeshSceneNode&>(node).getMesh();
        return mesh ? mesh->getMesh(0) : nullptr;
    }
    if (node.getType() == ESNT_TERRAIN) {
        return static_cast<ITerrainSceneNode&>(node).getMesh();
    }
    return isSolidType(node) ? static_cast<IMeshSceneNode&>(node).getMesh() : nullptr;
}

template <class Index>
void appendIndexed(const IMeshBuffer& buffer, const Index* indices, std::size_t count, std::vector<Triangle>& out) {
    const auto* vertices = static_cast<const std::byte*>(buffer.getVertices());
    const std::size_t pitch = irr::video::getVertexPitchFromType(buffer.getVertexType());
    const auto corner = [&](std::size_t i) {
        return reinterpret_cast<const irr::video::S3DVertex*>(vertices + indices[i] * pitch)->Pos;
    };
    const irr::u32 vertexCount = buffer.getVertexCount();
    for (std::size_t i = 0; i + 2 < count; i += 3) {
        if (std::max({indices[i], indices[i + 1], indices[i + 2]}) < vertexCount) {
            out.emplace_back(corner(i), corner(i + 1), corner(i + 2));
        }
    }
}

/// At full detail, whatever is being drawn.
void appendTerrain(ITerrainSceneNode& terrain, const IMeshBuffer& heights, std::vector<Triangle>& out) {
    irr::core::array<irr::s32> drawnDetail;
    const auto patchesAcross =
        static_cast<irr::s32>(std::lround(std::sqrt(terrain.getCurrentLODOfPatches(drawnDetail))));
    const auto setDetail = [&](const auto& detailOf) {
        for (irr::s32 patch = 0; patch < patchesAcross * patchesAcross; ++patch) {
            terrain.setLODOfPatch(patch / patchesAcross, patch % patchesAcross, detailOf(patch));
        }
    };
    // Asking for a level by number would set and restore every patch's for each patch.
    setDetail([](irr::s32 /*patch*/) { return 0; });
    irr::core::array<irr::u32> indices;
    for (irr::s32 patch = 0; patch < patchesAcross * patchesAcross; ++patch) {
        const irr::s32 count = terrain.getIndicesForPatch(indices, patch / patchesAcross, patch % patchesAcross, -1);
        appendIndexed(heights, indices.const_pointer(), static_cast<std::size_t>(std::max(count, 0)), out);
    }
    setDetail([&](irr::s32 patch) { return drawnDetail[static_cast<irr::u32>(patch)]; });
}

} // namespace

bool isSolidType(const ISceneNode& node) {
    const auto type = node.getType();
    return type == ESNT_MESH || type == ESNT_OCTREE || type == ESNT_CUBE || type == ESNT_SPHERE ||
           type == ESNT_TERRAIN || type == ESNT_ANIMATED_MESH;
}

std::size_t countTriangles(ISceneNode& node) {
    std::size_t count = 0;
    const IMesh* mesh = meshOf(node);
    for (irr::u32 i = 0; mesh && i < mesh->getMeshBufferCount(); ++i) {
        const IMeshBuffer& buffer = *mesh->getMeshBuffer(i);
        count += node.getType() == ESNT_TERRAIN ? std::size_t{2} * buffer.getVertexCount() : buffer.getIndexCount() / 3;
    }
    return count;
}

std::vector<Triangle> trianglesOf(ISceneNode& node) {
    std::vector<Triangle> triangles;
    triangles.reserve(countTriangles(node));
    const IMesh* mesh = meshOf(node);
    for (irr::u32 i = 0; mesh && i < mesh->getMeshBufferCount(); ++i) {
        const IMeshBuffer& buffer = *mesh->getMeshBuffer(i);
        if (node.getType() == ESNT_TERRAIN) {
            appendTerrain(static_cast<ITerrainSceneNode&>(node), buffer, triangles);
        } else if (buffer.getIndexType() == irr::video::EIT_32BIT) {
            appendIndexed(buffer, reinterpret_cast<const irr::u32*>(buffer.getIndices()), buffer.getIndexCount(),
                          triangles);
        } else {
            appendIndexed(buffer, buffer.getIndices(), buffer.getIndexCount(), triangles);
        }
    }
    return triangles;
}

Transform surfaceTransform(ISceneNode& node) {
    if (node.getType() != ESNT_TERRAIN) {
        return worldTransform(node);
    }
    // The pivot cannot be read, but where the first vertex has gone shows it.
    auto& terrain = static_cast<ITerrainSceneNode&>(node);
    const Vec3 scale = widen(terrain.getScale());
    Transform transform = transposed(rotationOf(terrain.getRotation())) *
                          Transform{{scale.X, 0, 0}, {0, scale.Y, 0}, {0, 0, scale.Z}, {}};
    if (terrain.getMesh()->getMeshBufferCount() > 0) {
        transform.origin = widen(terrain.getRenderBuffer()->getPosition(0)) -
                           transform.direction(widen(terrain.getMesh()->getMeshBuffer(0)->getPosition(0)));
    }
    return transform;
}

Transform selectorTransform(ISceneNode& node) {
    return node.getType() == ESNT_TERRAIN ? surfaceTransform(node) : Transform::from(node.getAbsoluteTransformation());
}

} // namespace irranim::detail
