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

/// Sorts up to `Most` ids without a branch that depends on them: an id's place is the number of smaller ids. With
/// `Repeats`, the places that equal ids leave empty get `no_id`.
template <std::size_t Most, bool Repeats = false, class Set>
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
    if constexpr (Repeats) {
        std::memset(row.data(), 0xff, row.size_bytes());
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

/// Sorts at least one id, and drops the repeats.
inline void sort_unique(std::vector<Id>& ids) {
    if (ids.size() > 80) {
        radix_sort(ids, [](Id id) { return id; });
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        return;
    }
    sort_by_counting<80, true>(ids, Portable{});
    std::size_t kept = 0;
    for (const Id id : ids) {
        ids[kept] = id;
        kept += id != no_id ? 1 : 0;
    }
    ids.resize(kept);
}

}  // namespace catmotif::detail
