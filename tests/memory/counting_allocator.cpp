#include "counting_allocator.h"

#include <cstdlib>
#include <new>

namespace {

irranim::test::HeapUse use;

/// Stands before each block.
struct alignas(std::max_align_t) Header {
    std::size_t size;
};

} // namespace

irranim::test::HeapUse irranim::test::heapUse() {
    return use;
}

void* operator new(std::size_t size) {
    ++use.allocations;
    use.liveBytes += size;
    return new (std::malloc(sizeof(Header) + size)) Header{size} + 1;
}

void operator delete(void* block) noexcept {
    if (block) {
        Header* header = static_cast<Header*>(block) - 1;
        use.liveBytes -= header->size;
        std::free(header);
    }
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(size);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}
