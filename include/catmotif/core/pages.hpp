#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <sys/mman.h>

#include <catmotif/core/team.hpp>

namespace catmotif::detail {

/// Has the system map fresh memory now, on all of a team's threads. Left to the first write, that takes longer than
/// most passes over the memory do, on one thread. It is only advice: nothing is lost where it is not taken.
inline void map_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes,
                      [[maybe_unused]] const Team& team) {
#ifdef MADV_POPULATE_WRITE
    constexpr std::size_t chunk = 1U << 16U;  // A whole number of pages.
    if (bytes < 8 * chunk) {
        return;
    }
    const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(memory)) % chunk;
    char* const first = static_cast<char*>(memory) + skipped;
    team.in_parts((bytes - skipped) / chunk, team.parts(bytes / 16),
                  [&](std::size_t begin, std::size_t end, std::size_t /*part*/) {
                      madvise(first + begin * chunk, (end - begin) * chunk, MADV_POPULATE_WRITE);
                  });
#endif
}

/// As `items.reserve(size)`, for a vector that may be large and is about to be filled.
template <class Item>
void reserve_large(std::vector<Item>& items, std::size_t size, const Team& team) {
    if (size > items.capacity()) {
        items.reserve(size);
        map_pages(items.data() + items.size(), (size - items.size()) * sizeof(Item), team);
    }
}

/// As `items.resize(size)`, but it takes no more memory than that size needs.
template <class Item>
void resize_large(std::vector<Item>& items, std::size_t size, const Team& team) {
    reserve_large(items, size, team);
    items.resize(size);
}

template <class Item>
[[nodiscard]] std::vector<Item> large_vector(std::size_t size, const Team& team) {
    std::vector<Item> items;
    resize_large(items, size, team);
    return items;
}

}  // namespace catmotif::detail
