#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/core/buckets.hpp>
#include <catmotif/core/pages.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/team.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif::detail {

/// The engines number rows and columns in 32 bits, whatever the caller's index type.
using Id = std::uint32_t;
inline constexpr Id no_id = std::numeric_limits<Id>::max();

/// Starts to fetch the rows that come a little after `rows[at]`. GCC drops a call that only prefetches, unless inlined.
[[gnu::always_inline]] inline void prefetch_rows(const std::size_t* offsets, const Id* ids, std::span<const Id> rows,
                                                 std::size_t at) noexcept {
    if (at + 12 < rows.size()) {
        __builtin_prefetch(offsets + rows[at + 12]);
    }
    if (at + 6 < rows.size()) {
        __builtin_prefetch(ids + offsets[rows[at + 6]]);
        __builtin_prefetch(ids + offsets[rows[at + 6] + 1]);
    }
}

/// Lists of ids, end to end, unchecked: the engines' working form of rows, patterns and cluster members.
struct RowList {
    std::vector<std::size_t> offsets{0};
    std::vector<Id> ids{};

    [[nodiscard]] std::size_t rows() const noexcept { return offsets.size() - 1; }
    [[nodiscard]] std::size_t length(std::size_t i) const noexcept { return offsets[i + 1] - offsets[i]; }
    [[nodiscard]] std::span<const Id> row(std::size_t i) const noexcept { return {ids.data() + offsets[i], length(i)}; }
    [[nodiscard]] std::span<Id> writable(std::size_t i) noexcept { return {ids.data() + offsets[i], length(i)}; }

    [[gnu::always_inline]] void prefetch(std::span<const Id> rows, std::size_t at) const noexcept {
        prefetch_rows(offsets.data(), ids.data(), rows, at);
    }

    /// Ends the row whose ids were just appended.
    void close() { offsets.push_back(ids.size()); }
    void add(std::span<const Id> row) {
        ids.insert(ids.end(), row.begin(), row.end());
        close();
    }

    /// Adds all rows of another list.
    void append(const RowList& other, const Team& team) {
        const std::size_t first_row = offsets.size();
        const std::size_t first_id = ids.size();
        resize_large(offsets, first_row + other.rows(), team);
        resize_large(ids, first_id + other.ids.size(), team);
        team.for_each(other.rows(), [&](std::size_t i) { offsets[first_row + i] = first_id + other.offsets[i + 1]; });
        std::copy(other.ids.begin(), other.ids.end(), ids.data() + first_id);
    }
};

/// Distinct rows with their weights, over columns [0, columns).
struct WeightedRows {
    RowList list{};
    std::vector<Weight> weights{};
    std::size_t columns = 0;
};

/// For each label below `count`, the positions that carry it, rising.
[[nodiscard]] inline RowList positions_by_label(std::span<const Id> labels, std::size_t count,
                                                const Team& team = Team()) {
    RowList members;
    fill_buckets(
        {labels.size(), labels.size(), count}, members.offsets, team,
        [&](std::size_t begin, std::size_t end, std::size_t* counts) {
            for (const Id label : labels.subspan(begin, end - begin)) {
                ++counts[label];
            }
        },
        [&](std::size_t entries) { resize_large(members.ids, entries, team); },
        [&](std::size_t begin, std::size_t end, std::size_t* ends) {
            for (std::size_t at = end; at-- > begin;) {
                members.ids[--ends[labels[at]]] = static_cast<Id>(at);
            }
        });
    return members;
}

/// `count` rows of the lengths that `length_of(i)` gives, for the caller to fill.
template <std::invocable<std::size_t> Length>
[[nodiscard]] RowList sized_rows(std::size_t count, const Team& team, const Length& length_of) {
    RowList list{large_vector<std::size_t>(count + 1, team), {}};
    team.for_each(count, [&](std::size_t i) { list.offsets[i + 1] = length_of(i); });
    std::partial_sum(list.offsets.begin(), list.offsets.end(), list.offsets.begin());
    resize_large(list.ids, list.offsets.back(), team);
    return list;
}

/// A copy of the `chosen` values, in that order.
template <class Value>
[[nodiscard]] std::vector<Value> select(std::span<const Value> from, std::span<const Id> chosen, const Team& team) {
    std::vector<Value> values = large_vector<Value>(chosen.size(), team);
    team.for_each(chosen.size(), [&](std::size_t at) { values[at] = from[chosen[at]]; });
    return values;
}

/// A copy of the `chosen` of the rows that `offsets` cut `ids` into, in that order.
[[nodiscard]] inline RowList select_rows(std::span<const std::size_t> offsets, std::span<const Id> ids,
                                         std::span<const Id> chosen, const Team& team) {
    RowList list = sized_rows(chosen.size(), team, [&](std::size_t at) {
        return offsets[std::size_t{chosen[at]} + 1] - offsets[chosen[at]];
    });
    team.in_parts(chosen.size(), team.parts(list.ids.size()),
                  [&](std::size_t at, std::size_t end, std::size_t /*part*/) {
                      for (; at < end; ++at) {
                          prefetch_rows(offsets.data(), ids.data(), chosen, at);
                          std::copy_n(ids.data() + offsets[chosen[at]], list.length(at), list.writable(at).begin());
                      }
                  });
    return list;
}

[[nodiscard]] inline RowList select_rows(const RowList& from, std::span<const Id> chosen, const Team& team) {
    return select_rows(from.offsets, from.ids, chosen, team);
}

/// Builds `count` rows in parallel: `fill(i, ids, worker)` appends row i to `ids`.
[[nodiscard]] inline RowList build_rows(std::size_t count, std::size_t workers,
                                        FunctionRef<void(std::size_t, std::vector<Id>&, std::size_t)> fill) {
    const std::size_t block = count / (workers * 16) + 1;
    std::vector<std::vector<Id>> parts(divide_up(count, block));
    RowList list{std::vector<std::size_t>(count + 1), {}};
    parallel_blocks(count, block, workers, [&](std::size_t begin, std::size_t end, std::size_t worker) {
        std::vector<Id> part;
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t start = part.size();
            fill(i, part, worker);
            list.offsets[i + 1] = part.size() - start;
        }
        parts[begin / block] = std::move(part);
    });
    std::partial_sum(list.offsets.begin(), list.offsets.end(), list.offsets.begin());
    const Team team(workers);
    resize_large(list.ids, list.offsets.back(), team);
    team.in_parts(parts.size(), team.parts(list.ids.size()),
                  [&](std::size_t at, std::size_t end, std::size_t /*part*/) {
                      for (; at < end; ++at) {
                          std::copy(parts[at].begin(), parts[at].end(), list.ids.data() + list.offsets[at * block]);
                      }
                  });
    return list;
}

}  // namespace catmotif::detail
