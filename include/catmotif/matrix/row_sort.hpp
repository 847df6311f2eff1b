#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

// Each sort here moves the distinct ids to the front, rising, and returns their number.

/// For up to `Most` ids, without a branch that depends on them: an id's place is the number of smaller ids.
template <std::size_t Most, class Set>
CATMOTIF_KERNEL inline std::size_t sort_by_counting(std::span<Id> row, Set /*set*/) {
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
    std::memset(row.data(), 0, row.size_bytes());
    std::size_t pairs = 0;
    for (std::size_t at = 0; at < row.size(); ++at) {
        row[places[at]] = ids[at];
        pairs += places[at];
    }
    if (2 * pairs == row.size() * (row.size() - 1)) {
        return row.size();
    }
    // Equal ids took one place, and left 0 in the next.
    std::size_t kept = 1;
    for (const Id id : row.subspan(1)) {
        row[kept] = id;
        kept += id != 0 ? 1 : 0;
    }
    return kept;
}

/// For ids below 64 × `words`.
CATMOTIF_KERNEL inline std::size_t sort_by_bits(std::span<Id> row, std::size_t words) {
    std::vector<std::uint64_t> bits(words);
    for (const Id id : row) {
        bits[id / 64] |= std::uint64_t{1} << (id % 64);
    }
    std::size_t kept = 0;
    for (std::size_t word = 0; word < words; ++word) {
        for (std::uint64_t rest = bits[word]; rest != 0; rest &= rest - 1) {
            row[kept++] = static_cast<Id>(word * 64) + static_cast<Id>(std::countr_zero(rest));
        }
    }
    return kept;
}

[[gnu::noinline]] inline std::size_t sort_by_digits(std::span<Id> row) {
    std::vector<Id> ids(row.begin(), row.end());
    radix_sort(ids, [](Id id) { return id; });
    return static_cast<std::size_t>(std::unique_copy(ids.begin(), ids.end(), row.begin()) - row.begin());
}

/// Picks the quickest of those that needs at most 8 bytes for each id. `set` must be resolved.
inline std::size_t sort_row(std::span<Id> row, InstructionSet set) {
    if (row.size() <= 1) {
        return row.size();
    }
    return dispatch(set, [row](auto tag) CATMOTIF_KERNEL {
        if (row.size() <= 16) {
            return sort_by_counting<16>(row, tag);
        }
        if (row.size() > 32) {
            const std::size_t words = *std::max_element(row.begin(), row.end()) / 64 + 1;
            if (128 * words <= row.size() * std::min<std::size_t>(row.size(), 128)) {
                return sort_by_bits(row, words);
            }
        }
        return row.size() <= 128 ? sort_by_counting<128>(row, tag) : sort_by_digits(row);
    });
}

/// Sorts ids, and drops the repeats.
inline void sort_distinct(std::vector<Id>& ids) { ids.resize(sort_row(ids, InstructionSet::portable)); }

}  // namespace catmotif::detail
