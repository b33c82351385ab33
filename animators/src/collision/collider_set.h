#pragma once

#include "collision/collider_part.h"

namespace irranim::detail {

/// The parts of a world: where they are, how they have moved, and which of them are near something.
class ColliderSet final : public Obstacles {
public:
    using Parts = std::vector<std::unique_ptr<ColliderPart>>;

    /// In order of id. Removed ones stay until the next look.
    [[nodiscard]] const Parts& parts() const { return parts_; }
    void add(std::unique_ptr<ColliderPart> part);
    /// Changes each part of a collider; false if there is none.
    bool change(ColliderId id, FunctionRef<void(ColliderPart&)> edit);
    [[nodiscard]] const ColliderPart* firstOf(ColliderId id) const;

    [[nodiscard]] bool hasLookedAt(std::uint32_t timeMs) const { return looked_ && timeMs_ == timeMs; }
    /// Sees where the nodes are. A change at a repeated time shows in casts at once, and is motion in the next frame.
    void look(const Pulse& pulse);

    [[nodiscard]] std::optional<Hit> cast(const Vec3& from, const Vec3& to, double radius, const Filter& filter) const;

    void search(const Search& search, const Filter& filter, Visitor visit) const override;
    [[nodiscard]] bool hasChanged(std::uint32_t revision, const Box& box) const override;
    [[nodiscard]] bool hasMovement(const Box& box, const Filter& filter) const override;

private:
    /// Parts behind a tree that is built when first needed.
    class PartTree {
    public:
        std::vector<ColliderPart*>& edit() {
            built_ = false;
            return parts_;
        }
        [[nodiscard]] bool empty() const { return parts_.empty(); }
        /// Without a rebuild.
        void forgetRemoved();
        template <class Visit>
        void search(const Vec3& from, const Vec3& to, double radius, const float& limit, const Visit& visit) const;

    private:
        void build() const;

        mutable std::vector<ColliderPart*> parts_;
        mutable std::vector<BoxTree::Item> items_;
        mutable BoxTree tree_;
        mutable double extent_ = 0;
        mutable bool built_ = false;
    };

    template <class Visit>
    void forEachPart(const Vec3& from, const Vec3& to, double radius, const Filter& filter, const float& limit,
                     const Visit& visit) const;
    void searchMoving(const ColliderPart& part, const Search& search, const float& limit,
                      FunctionRef<void(const Obstacle&)> visit) const;
    void poll(ColliderPart& part, bool timePassed);
    void purge();
    void noteChange(const Box& box) { changes_[++revision_ % changes_.size()] = box; }

    Parts parts_;
    std::vector<ColliderPart*> planes_, followers_, late_;
    PartTree fixed_, loose_;
    std::array<Box, 64> changes_; ///< The places of the latest revisions.
    std::uint32_t timeMs_ = 0;
    bool looked_ = false;
    bool looking_ = false;
    bool hasRemoved_ = false;
};

} // namespace irranim::detail
