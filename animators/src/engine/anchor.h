#pragma once

#include "engine/link.h"

#include <irranim/animator.h>

namespace irranim::detail {

/// The engine has no weak references, so a node that is referred to carries this marker. It reports the node's end,
/// gives it a key in scene files and tells clones of its referrers about its copy. It keeps itself last among the
/// node's animators, and so also tells when the engine's pass is through with them.
class Anchor final : public ISceneNodeAnimator {
public:
    static constexpr auto typeId = animatorType('A');
    /// Of the node that stands in for it between removeAnimators() and the next frame.
    static constexpr auto keeperTypeId = static_cast<irr::scene::ESCENE_NODE_TYPE>(MAKE_IRR_ID('i', 'r', 'a', 'k'));
    /// Of both, in scene files.
    static constexpr const char* typeName = "irranimAnchor";

    /// The node's, which is added if it has none.
    static Anchor& of(ISceneNode& node);
    static Link& linkOf(ISceneNode& node) { return *of(node).link_; }
    /// Null if it has none.
    static Anchor* find(const ISceneNode& node);
    /// For a keeper in a scene file, which gives its key to its parent's anchor. The parent owns it.
    static ISceneNode* addLoadedKeeper(ISceneNode& parent);
    ~Anchor() override;

    [[nodiscard]] std::uint32_t key() const { return link_->key; }
    /// The key that it had in the file that it came from.
    [[nodiscard]] std::uint32_t loadedKey() const { return loadedKey_; }

    void animateNode(ISceneNode* node, irr::u32 timeMs) override;
    ISceneNodeAnimator* createClone(ISceneNode* node, ISceneManager* newManager) override;
    [[nodiscard]] irr::scene::ESCENE_NODE_ANIMATOR_TYPE getType() const override { return typeId; }
    void serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* options) const override;
    void deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* options) override;

private:
    class Keeper;
    explicit Anchor(Link& link) : link_(&link) {}

    Link* link_;
    std::uint32_t loadedKey_ = 0;
};

} // namespace irranim::detail
