#include "counting_allocator.h"

#include <cstdlib>
#include <new>

namespace {

irranim::test::HeapUse use;

/// Stands before each block, which so has the widest alignment that the library asks for.
struct alignas(64) Header {
    std::size_t size;
};

} // namespace

irranim::test::HeapUse irranim::test::heapUse() {
    return use;
}

void* operator new(std::size_t size) {
    ++use.allocations;
    use.liveBytes += size;
    const std::size_t headers = size / sizeof(Header) + 2;
    return new (std::aligned_alloc(alignof(Header), headers * sizeof(Header))) Header{size} + 1;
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
void* operator new(std::size_t size, std::align_val_t /*alignment*/) {
    return operator new(size);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    operator delete(block);
}
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(block);
}
