#include "shadows.h"

#include <map>

namespace demo {
namespace {

/// In the node's own units; 0 for no shadow.
float shadowRadius(const ISceneNode& node) {
    static const std::map<std::string, float, std::less<>> byName{
        {"ball", 1.5F},     {"thrown ball", 1.5F}, {"pellet", 1.5F},
        {"pawn", 0.4F},     {"post", 0.95F},       {"tree", 1.1F},
        {"drone", 0.8F},    {"our spline", 0.8F},  {"built-in spline", 0.8F},
        {"cue ball", 1.5F}, {"object ball", 1.5F}, {"pit ball", 1.5F},
        {"coin", 0.35F}};
    const auto found = byName.find(node.getName());
    return node.getType() == irr::scene::ESNT_ANIMATED_MESH ? 0.6F : (found == byName.end() ? 0 : found->second);
}

} // namespace

void drawContactShadows(const Kit& kit) {
    irranim::CollisionWorld* world = kit.world();
    const ISceneNode* ground = kit.node("ground");
    const vector3df eye = kit.scene.getActiveCamera()->getAbsolutePosition();
    std::vector<irr::video::S3DVertex> vertices;
    std::vector<irr::u16> indices;
    for (ISceneNode* node : kit.scene.getRootSceneNode()->getChildren()) {
        const float radius = shadowRadius(*node) * node->getScale().X;
        if (radius <= 0 || !node->isVisible() || vertices.size() > 60000) {
            continue;
        }
        const vector3df place = node->getPosition();
        auto hit = world ? world->castRay(place + vector3df(0, 0.5F * radius, 0), place - vector3df(0, 100 * radius, 0),
                                          {1, node})
                         : std::nullopt;
        if (!hit && ground) {
            hit = irranim::Hit{0, {place.X, ground->getPosition().Y, place.Z}, {0, 1, 0}};
        }
        if (!hit || hit->normal.Y < 0.3F) {
            continue;
        }
        const vector3df across = hit->normal.crossProduct({0, 0, 1}).setLength(radius);
        const vector3df along = across.crossProduct(hit->normal);
        const auto first = static_cast<irr::u16>(vertices.size());
        for (const auto& [u, v] : {std::pair(0.0F, 0.0F), {0, 1}, {1, 1}, {1, 0}}) {
            const vector3df corner =
                hit->point + hit->normal * (0.05F * radius) + across * (2 * u - 1) + along * (2 * v - 1);
            vertices.emplace_back(corner + (eye - corner) * 0.005F, hit->normal, 0xFFFFFFFF,
                                  irr::core::vector2df(u, v));
        }
        for (const int corner : {0, 1, 2, 0, 2, 3}) {
            indices.push_back(static_cast<irr::u16>(first + corner));
        }
    }

    irr::video::SMaterial material;
    material.MaterialType = irr::video::EMT_ONETEXTURE_BLEND;
    material.MaterialTypeParam = irr::video::pack_textureBlendFunc(irr::video::EBF_DST_COLOR, irr::video::EBF_ZERO);
    material.UseMipMaps = false;
    material.Lighting = material.ZWriteEnable = material.BackfaceCulling = false;
    material.setTexture(0, kit.texture("shadow.png"));
    irr::video::IVideoDriver& driver = *kit.device.getVideoDriver();
    driver.setMaterial(material);
    driver.setTransform(irr::video::ETS_WORLD, irr::core::IdentityMatrix);
    driver.drawIndexedTriangleList(vertices.data(), static_cast<irr::u32>(vertices.size()), indices.data(),
                                   static_cast<irr::u32>(indices.size() / 3));
}

} // namespace demo
