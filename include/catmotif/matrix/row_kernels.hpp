#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// Sorts up to `Most` distinct ids without a branch that depends on them: an id's place is the number of smaller ids.
template <std::size_t Most, class Set>
CATMOTIF_KERNEL inline void sort_by_counting(std::span<Id> row, Set /*set*/) {
    using Vector = Lanes<Id, Set>;
    constexpr std::size_t width = sizeof(Vector) / sizeof(Id);
    std::array<Id, Most> ids{};
    std::array<Id, Most> places;
    std::memcpy(ids.data(), row.data(), row.size_bytes());
    for (std::size_t at = 0; at < row.size(); at += 2 * width) {
        Vector low;
        Vector high;
        std::memcpy(&low, &ids[at], sizeof low);
        std::memcpy(&high, &ids[at + width], sizeof high);
        Vector below_low{};
        Vector below_high{};
        for (const Id other : row) {
            below_low -= __builtin_convertvector(low > other, Vector);
            below_high -= __builtin_convertvector(high > other, Vector);
        }
        std::memcpy(&places[at], &below_low, sizeof low);
        std::memcpy(&places[at + width], &below_high, sizeof high);
    }
    for (std::size_t at = 0; at < row.size(); ++at) {
        row[places[at]] = ids[at];
    }
}

/// Sorts a row of distinct ids. `set` must be resolved.
inline void sort_row(std::span<Id> row, InstructionSet set) {
    if (row.size() > 128) {
        std::vector<Id> ids(row.begin(), row.end());
        radix_sort(ids, [](Id id) { return id; });
        std::copy(ids.begin(), ids.end(), row.begin());
    } else if (row.size() > 1) {
        dispatch(set, [row](auto tag) CATMOTIF_KERNEL {
            if (row.size() <= 16) {
                sort_by_counting<16>(row, tag);
            } else {
                sort_by_counting<128>(row, tag);
            }
        });
    }
}

}  // namespace catmotif::detail
