#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <catmotif/core/cpu.hpp>

namespace catmotif::detail {

/// Starts arrays on cache lines, so that no vector load spans two.
template <class T>
struct LineAllocator {
    using value_type = T;
    static constexpr std::align_val_t line{64};

    LineAllocator() = default;
    template <class Other>
    LineAllocator(const LineAllocator<Other>& /*other*/) noexcept {}

    T* allocate(std::size_t size) { return static_cast<T*>(::operator new(size * sizeof(T), line)); }
    void deallocate(T* data, std::size_t /*size*/) noexcept { ::operator delete(data, line); }
    bool operator==(const LineAllocator&) const = default;
};

template <class T>
using LineVector = std::vector<T, LineAllocator<T>>;

/// Keeps the compiler from working out a loop's base address anew in each round.
template <class T>
CATMOTIF_KERNEL inline T* pinned(T* address) noexcept {
    __asm__("" : "+r"(address));
    return address;
}

}  // namespace catmotif::detail
