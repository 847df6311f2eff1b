#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/team.hpp>

namespace catmotif::detail {

/// Sorts `items` by a rising unsigned key, stably, in one counting pass for each byte in which the keys differ.
template <class Item, std::invocable<const Item&> Key>
void radix_sort(std::vector<Item>& items, Key key) {
    if (items.size() <= 32) {
        for (std::size_t next = 1; next < items.size(); ++next) {
            for (std::size_t at = next; at > 0 && key(items[at]) < key(items[at - 1]); --at) {
                std::swap(items[at], items[at - 1]);
            }
        }
        return;
    }
    std::uint64_t differing = 0;
    for (const Item& item : items) {
        differing |= key(item) ^ key(items.front());
    }
    std::vector<Item> sorted(items.size());
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (((differing >> shift) & 255U) == 0) {
            continue;
        }
        std::array<std::size_t, 257> starts{};
        for (const Item& item : items) {
            ++starts[((std::uint64_t{key(item)} >> shift) & 255U) + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const Item& item : items) {
            sorted[starts[(std::uint64_t{key(item)} >> shift) & 255U]++] = item;
        }
        items.swap(sorted);
    }
}

/// The first value in [low, high) that passes a test which, once passed, stays passed; `high` if there is none.
template <std::predicate<std::size_t> Test>
[[nodiscard]] std::size_t first_that(std::size_t low, std::size_t high, Test test) {
    while (low < high) {
        const std::size_t middle = low + (high - low) / 2;
        if (test(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/// 0, 1, ... count - 1.
[[nodiscard]] inline std::vector<std::uint32_t> identity_order(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    return order;
}

enum class Direction : std::uint8_t { rising, falling };

/// The positions of `keys`, sorted by key; ties stay in position order.
[[nodiscard]] inline std::vector<std::uint32_t> order_by(std::span<const std::uint64_t> keys, Direction direction) {
    std::vector<std::uint32_t> order = identity_order(keys.size());
    const std::uint64_t flip = direction == Direction::rising ? 0 : ~std::uint64_t{0};
    radix_sort(order, [&](std::uint32_t at) { return keys[at] ^ flip; });
    return order;
}

/// The position of each value in a permutation.
[[nodiscard]] inline std::vector<std::uint32_t> inverse_order(std::span<const std::uint32_t> order,
                                                              const Team& team = Team()) {
    std::vector<std::uint32_t> positions = large_vector<std::uint32_t>(order.size(), team);
    team.for_each(order.size(), [&](std::size_t at) { positions[order[at]] = static_cast<std::uint32_t>(at); });
    return positions;
}

}  // namespace catmotif::detail
