#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <catmotif/core/parallel.hpp>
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
};

/// Distinct rows with their weights, over columns [0, columns).
struct WeightedRows {
    RowList list{};
    std::vector<Weight> weights{};
    std::size_t columns = 0;
};

/// For each label below `count`, the positions that carry it, rising.
[[nodiscard]] inline RowList positions_by_label(std::span<const Id> labels, std::size_t count) {
    RowList members{std::vector<std::size_t>(count + 2), std::vector<Id>(labels.size())};
    for (const Id label : labels) {
        ++members.offsets[std::size_t{label} + 2];
    }
    std::partial_sum(members.offsets.begin(), members.offsets.end(), members.offsets.begin());
    for (Id at = 0; at < labels.size(); ++at) {
        members.ids[members.offsets[std::size_t{labels[at]} + 1]++] = at;
    }
    members.offsets.pop_back();
    return members;
}

/// Builds `count` rows in parallel: `fill(i, ids, worker)` appends row i to `ids`.
[[nodiscard]] inline RowList build_rows(std::size_t count, std::size_t workers,
                                        FunctionRef<void(std::size_t, std::vector<Id>&, std::size_t)> fill) {
    const std::size_t block = count / (workers * 16) + 16;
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
    list.ids.reserve(list.offsets.back());
    for (std::vector<Id>& part : parts) {
        list.ids.insert(list.ids.end(), part.begin(), part.end());
        part = std::vector<Id>();
    }
    return list;
}

}  // namespace catmotif::detail
