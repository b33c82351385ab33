#include "engine/node_triangles.h"

#include "engine/skeleton.h"

namespace irranim::detail {
namespace {

using namespace irr::scene;

float frameOf(const IAnimatedMeshSceneNode& node, MeshPose pose) {
    const bool hasEnded = !node.getLoopMode() && node.getFrameNr() == static_cast<float>(node.getEndFrame());
    const bool holdsStill = node.getAnimationSpeed() == 0 || hasEnded;
    return pose == MeshPose::Now || holdsStill ? node.getFrameNr() : static_cast<float>(node.getStartFrame());
}

IMesh* meshOf(ISceneNode& node, MeshPose pose) {
    if (node.getType() == ESNT_ANIMATED_MESH) {
        IAnimatedMeshSceneNode* animated = asAnimated(node);
        return animated ? meshAtFrame(*animated, frameOf(*animated, pose)) : nullptr;
    }
    if (node.getType() == ESNT_TERRAIN) {
        return static_cast<ITerrainSceneNode&>(node).getMesh();
    }
    return isSolidType(node) ? static_cast<IMeshSceneNode&>(node).getMesh() : nullptr;
}

/// An animated mesh node draws each rigid part of a skinned mesh where its joint is; other nodes do not.
Transform placeOf(const IMeshBuffer& buffer, ISceneNode& node) {
    IAnimatedMeshSceneNode* animated = asAnimated(node);
    return animated && animated->getMesh()->getMeshType() == EAMT_SKINNED
               ? Transform::from(static_cast<const SSkinMeshBuffer&>(buffer).Transformation)
               : Transform();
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

void transformFrom(std::size_t first, std::vector<Triangle>& triangles, const Transform& transform) {
    if (transform == Transform()) {
        return;
    }
    for (std::size_t i = first; i < triangles.size(); ++i) {
        for (Vec3f* corner : {&triangles[i].pointA, &triangles[i].pointB, &triangles[i].pointC}) {
            *corner = narrow(transform.point(widen(*corner)));
        }
    }
}

} // namespace

std::vector<Triangle> transformed(std::vector<Triangle> triangles, const Transform& transform) {
    transformFrom(0, triangles, transform);
    return triangles;
}

bool isSolidType(const ISceneNode& node) {
    const auto type = node.getType();
    return type == ESNT_MESH || type == ESNT_OCTREE || type == ESNT_CUBE || type == ESNT_SPHERE ||
           type == ESNT_TERRAIN || type == ESNT_ANIMATED_MESH || type == ESNT_Q3SHADER_SCENE_NODE ||
           type == ESNT_WATER_SURFACE;
}

void forEachSolid(ISceneNode& top, FunctionRef<void(ISceneNode&)> visit) {
    forEachNode(top, [&](ISceneNode& each) {
        if (isSolidType(each) && (&each == &top || (!each.isDebugObject() && each.getType() != ESNT_WATER_SURFACE))) {
            visit(each);
        }
    });
}

bool isLoadable(const ISceneNode& node) {
    return node.getType() != ESNT_Q3SHADER_SCENE_NODE;
}

bool loadsSameTriangles(ISceneNode& node) {
    const IAnimatedMeshSceneNode* animated = asAnimated(node);
    return isLoadable(node) && (!animated || frameOf(*animated, MeshPose::Lasting) <= 0);
}

std::size_t countTriangles(ISceneNode& node) {
    std::size_t count = 0;
    const IMesh* mesh = meshOf(node, MeshPose::Lasting);
    for (irr::u32 i = 0; mesh && i < mesh->getMeshBufferCount(); ++i) {
        const IMeshBuffer& buffer = *mesh->getMeshBuffer(i);
        count += node.getType() == ESNT_TERRAIN ? std::size_t{2} * buffer.getVertexCount() : buffer.getIndexCount() / 3;
    }
    return count;
}

std::vector<Triangle> trianglesOf(ISceneNode& node, MeshPose pose) {
    std::vector<Triangle> triangles;
    triangles.reserve(countTriangles(node));
    const IMesh* mesh = meshOf(node, pose);
    for (irr::u32 i = 0; mesh && i < mesh->getMeshBufferCount(); ++i) {
        const IMeshBuffer& buffer = *mesh->getMeshBuffer(i);
        const std::size_t first = triangles.size();
        if (node.getType() == ESNT_TERRAIN) {
            appendTerrain(static_cast<ITerrainSceneNode&>(node), buffer, triangles);
        } else if (buffer.getIndexType() == irr::video::EIT_32BIT) {
            appendIndexed(buffer, reinterpret_cast<const irr::u32*>(buffer.getIndices()), buffer.getIndexCount(),
                          triangles);
        } else {
            appendIndexed(buffer, buffer.getIndices(), buffer.getIndexCount(), triangles);
        }
        transformFrom(first, triangles, placeOf(buffer, node));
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
