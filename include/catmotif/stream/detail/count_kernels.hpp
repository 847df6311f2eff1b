#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

#include <catmotif/core/cpu.hpp>
#include <catmotif/stream/detail/count_table.hpp>

// Raising and summing one lane's counts of a row's values, in a narrow table.

namespace catmotif::detail {

/// Adds 1 to a lane's count of each value, and returns whether any was 0. A value without a dense row leaves its mark
/// on the row of zeros. Whole vectors are stored, since the next row's loads would stall on anything narrower.
template <class Set>
CATMOTIF_KERNEL inline bool count_row(std::span<const Handle> row, std::int32_t* cells, Lane lane,
                                      Set /*set*/) noexcept {
    using Ints = Lanes<std::int32_t, Set>;
    constexpr std::size_t width = sizeof(Ints) / 4;
    static constexpr std::array<std::int32_t, 16> ones{0, 0, 0, 0, 0, 0, 0, 0, 1};
    const std::size_t within = lane % width;
    Ints one;
    std::memcpy(&one, &ones[8 - within], sizeof one);
    std::int32_t* first = pinned(cells + (lane - within));
    Ints least = one;
#pragma GCC unroll 4
    for (const Handle& handle : row) {
        std::int32_t* place = first + handle.offset;
        Ints counts;
        std::memcpy(&counts, place, sizeof counts);
        least = counts < least ? counts : least;
        counts += one;
        std::memcpy(place, &counts, sizeof counts);
    }
    return least[within] == 0;
}

/// Stands for an instruction set where the next row will load single counts, and no vectors of them.
struct Singly {};

CATMOTIF_KERNEL inline bool count_row(std::span<const Handle> row, std::int32_t* cells, Lane lane,
                                      Singly /*set*/) noexcept {
    std::int32_t* first = pinned(cells + lane);
    const Handle* handle = row.data();
#pragma GCC unroll 4
    for (; handle != std::to_address(row.end()); ++handle) {
        std::int32_t& count = first[handle->offset];
        if (__builtin_expect(count == 0, 0)) {
            for (; handle != std::to_address(row.end()); ++handle) {
                ++first[handle->offset];
            }
            return true;
        }
        ++count;
    }
    return false;
}

/// The sum of a lane's counts of a row's dense values.
CATMOTIF_KERNEL inline std::int32_t sum_row(std::span<const Handle> row, const std::int32_t* cells,
                                            Lane lane) noexcept {
    const std::int32_t* first = pinned(cells + lane);
    std::int32_t sum = 0;
#pragma GCC unroll 4
    for (const Handle& handle : row) {
        sum += first[handle.offset];
    }
    return sum;
}

}  // namespace catmotif::detail
