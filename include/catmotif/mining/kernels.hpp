#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// At least `size` elements of a buffer that only grows. It keeps what it held.
template <class T>
[[nodiscard]] T* room(std::vector<T>& buffer, std::size_t size) {
    if (buffer.size() < size) [[unlikely]] {
        buffer.resize(size + size / 8 + 16);
    }
    return buffer.data();
}

[[nodiscard]] constexpr std::uint64_t bit_at(std::size_t position) noexcept { return std::uint64_t{1} << position; }

/// Calls `kernel` with a zero of the narrowest type that holds counts up to `most`: narrower lanes are more lanes.
template <class Kernel>
CATMOTIF_KERNEL inline auto with_count_type(Weight most, Kernel kernel) {
    if (most <= UINT16_MAX) {
        return kernel(std::uint16_t{});
    }
    return most <= UINT32_MAX ? kernel(std::uint32_t{}) : kernel(std::uint64_t{});
}

/// The items that are frequent together with an itemset, rising, and their counts with it.
struct Extensions {
    std::vector<Id> ids{};
    std::vector<Weight> counts{};
    std::size_t size = 0;

    [[nodiscard]] std::span<const Id> listed() const noexcept { return {ids.data(), size}; }

    /// Lists those of the items below `limit`, other than `own`, whose `count_of` reaches `min_count`.
    template <class CountOf>
    CATMOTIF_KERNEL void select(std::size_t limit, Id own, Weight min_count, CountOf count_of) {
        Id* const id = room(ids, limit);
        Weight* const count = room(counts, limit);
        std::size_t found = 0;
        for (Id item = 0; item < limit; ++item) {
            const Weight sum = count_of(item);
            id[found] = item;
            count[found] = sum;
            found += static_cast<std::size_t>(sum >= min_count) & static_cast<std::size_t>(item != own);
        }
        size = found;
    }
};

}  // namespace catmotif::detail
