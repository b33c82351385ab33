// Irrlicht's collision response animator as a character.

#include "workloads.h"

namespace irranim::bench {
namespace {

class BuiltInCharacters final : public Contestant::Characters {
public:
    BuiltInCharacters(const Level& level, const std::vector<vector3df>& centres) : nodes_(engine_.addNodes(centres)) {
        irr::scene::SMesh mesh;
        irr::scene::SMeshBuffer* buffer = nullptr;
        for (const Triangle& triangle : level.triangles) {
            if (!buffer || buffer->Vertices.size() > 60000) {
                mesh.addMeshBuffer(buffer = new irr::scene::SMeshBuffer);
                buffer->drop();
            }
            for (const vector3df& corner : {triangle.pointA, triangle.pointB, triangle.pointC}) {
                buffer->Indices.push_back(static_cast<irr::u16>(buffer->Vertices.size()));
                buffer->Vertices.push_back({corner, {}, {}, {}});
            }
        }
        irr::scene::ITriangleSelector* selector = engine_.scene->createOctreeTriangleSelector(&mesh, nullptr, 32);
        engine = &engine_;
        engine_.keepBareCopy();
        for (irr::scene::ISceneNode* node : nodes_) {
            // Its gravity is per frame.
            auto* response = engine_.scene->createCollisionResponseAnimator(
                selector, node, {bodyRadius, bodyHeight / 2, bodyRadius}, {0, -gravity / 60, 0});
            response->setTargetNode(node);
            node->addAnimator(response);
            response->drop();
        }
        selector->drop();
    }
    void step(const std::vector<vector3df>& headings, bool /*turned*/) override {
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            nodes_[i]->setPosition(nodes_[i]->getPosition() + headings[i] * (walkSpeed / 60));
        }
        engine_.animate();
    }
    [[nodiscard]] vector3df centre(std::size_t character) const override { return nodes_[character]->getPosition(); }

private:
    Engine engine_;
    std::vector<irr::scene::ISceneNode*> nodes_;
};

const bool enteredBuiltIn = [] {
    enter({"Irrlicht",
           {},
           [](const Level& level, const auto& centres) { return std::make_unique<BuiltInCharacters>(level, centres); },
           {}});
    return true;
}();

} // namespace
} // namespace irranim::bench
