#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace irranim::detail {

/// A list of any length whose first `inlineCount` items need no allocation, and no initialisation while unused.
template <class T, std::size_t inlineCount> class SmallVector {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    SmallVector() {} // NOLINT(modernize-use-equals-default): that would let `{}` clear the storage
    SmallVector(const SmallVector&) = delete;
    SmallVector& operator=(const SmallVector&) = delete;
    ~SmallVector() { release(); }

    void push_back(const T& item) {
        if (size_ == capacity_) {
            grow();
        }
        new (items_ + size_++) T(item);
    }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }
    template <class Predicate> void removeIf(const Predicate& unwanted) {
        size_ = static_cast<std::size_t>(std::remove_if(begin(), end(), unwanted) - begin());
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t index) { return items_[index]; }
    const T& operator[](std::size_t index) const { return items_[index]; }
    T& back() { return items_[size_ - 1]; }
    T* begin() { return items_; }
    T* end() { return items_ + size_; }
    [[nodiscard]] const T* begin() const { return items_; }
    [[nodiscard]] const T* end() const { return items_ + size_; }

private:
    void grow() {
        T* larger = std::allocator<T>().allocate(2 * capacity_);
        std::uninitialized_copy(begin(), end(), larger);
        release();
        items_ = larger;
        capacity_ *= 2;
    }
    void release() {
        if (capacity_ > inlineCount) {
            std::allocator<T>().deallocate(items_, capacity_);
        }
    }

    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
    alignas(T) std::array<std::byte, sizeof(T) * inlineCount> storage_;
    T* items_ = reinterpret_cast<T*>(storage_.data());
    std::size_t size_ = 0;
    std::size_t capacity_ = inlineCount;
};

} // namespace irranim::detail
