#pragma once

#include <cstddef>
#include <cstdint>

namespace irranim::detail {

/// Where the engine will be a few nodes from now. In a crowd, waiting for its linked lists to come from memory
/// is most of a frame, so each animator asks for a later one's in advance. Nothing is ever read through these
/// addresses, so it does no harm when they go stale.
class Lookahead {
public:
    /// In siblings.
    static constexpr std::size_t distance = 8;
    struct Places {
        const void* animator = nullptr;
        const void* listEntry = nullptr;
        const void* node = nullptr;
    };

    Lookahead() = default;
    /// Kept as distances from one's own animator and node, which is small enough to share their cache line.
    Lookahead(const void* animator, const void* node, const Places& later)
        : animator_(stepsBetween(animator, later.animator)), listEntry_(stepsBetween(animator, later.listEntry)),
          node_(stepsBetween(node, later.node)) {}

    // GCC drops a call that does nothing but prefetch, unless it has inlined it first.
#ifdef __GNUC__
    [[gnu::always_inline]] void prefetch(const void* animator, const void* node) const {
        prefetch(animator, animator_, 4); // What a quiet frame reads comes first in every animator.
        prefetch(animator, listEntry_, 1);
        prefetch(node, node_, 6); // The node, and its entry in its parent's list just after it.
    }
#else
    void prefetch(const void* /*animator*/, const void* /*node*/) const {}
#endif

private:
    static constexpr std::intptr_t step = 16;
    static constexpr std::intptr_t lineSize = 64;

    static std::int16_t stepsBetween(const void* from, const void* to) {
        const std::intptr_t steps =
            reinterpret_cast<std::intptr_t>(to) / step - reinterpret_cast<std::intptr_t>(from) / step;
        return static_cast<std::int16_t>(steps == static_cast<std::int16_t>(steps) ? steps : 0);
    }

#ifdef __GNUC__
    [[gnu::always_inline]] static void prefetch(const void* base, std::int16_t steps, int lines) {
        const std::intptr_t first = reinterpret_cast<std::intptr_t>(base) + steps * step;
        for (int line = 0; line < lines; ++line) {
            __builtin_prefetch(
                reinterpret_cast<const void*>(first + line * lineSize)); // NOLINT(performance-no-int-to-ptr)
        }
    }
#endif

    std::int16_t animator_ = 0;
    std::int16_t listEntry_ = 0;
    std::int16_t node_ = 0;
};

} // namespace irranim::detail
