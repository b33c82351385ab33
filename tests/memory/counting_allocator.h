#pragma once

#include <cstddef>

/// Replacing operator new affects a whole program, so these tests have one of their own.
namespace irranim::test {

struct HeapUse {
    std::size_t allocations = 0;
    std::size_t liveBytes = 0;
};

HeapUse heapUse();

} // namespace irranim::test
