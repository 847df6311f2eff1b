#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/decompose/column_space.hpp>
#include <catmotif/decompose/runtime.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// Distinct rows, sorted, in the engine's column space.
struct PreparedRows {
    ColumnSpace space{};
    RowList list{};
    std::vector<Weight> weights{};
    std::vector<Id> sizes{};  ///< The ones of each true row.
    Id empty_row = no_id;
    std::vector<Id> unshared{};  ///< The loners that were kept.

    /// Loners, which share no column with any other row, are patterns of their own. Where some were set aside, these
    /// are all rows as given, and the numbers there of the rows above and of those loners.
    WeightedRows given{};
    std::vector<Id> kept{};
    std::vector<Id> loners{};

    [[nodiscard]] std::size_t rows() const noexcept { return list.rows(); }
};

/// Whether loners may skip the engine, whose memory for each column would dwarf them.
enum class Loners : std::uint8_t { keep, set_aside };

/// Flags the loners; or nothing, if few columns occur once. Those to be set aside leave `counts`.
[[nodiscard]] inline std::vector<std::uint8_t> find_loners(const RowList& rows, std::vector<Id>& counts, Loners loners,
                                                           const Team& team) {
    constexpr std::size_t worth_it = 1U << 16U;
    std::size_t single = 0;
    for (std::size_t column = 0; column < counts.size() && single < worth_it; ++column) {
        single += counts[column] == 1 ? 1U : 0U;
    }
    std::vector<std::uint8_t> alone(single < worth_it ? 0 : rows.rows());
    team.for_each(alone.size(), [&](std::size_t row) {
        const std::span<const Id> ids = rows.row(row);
        if (!ids.empty() && std::all_of(ids.begin(), ids.end(), [&](Id id) { return counts[id] == 1; })) {
            alone[row] = 1;
            if (loners == Loners::set_aside) {
                std::for_each(ids.begin(), ids.end(), [&](Id id) { counts[id] = 0; });
            }
        }
    });
    return alone;
}

/// Throws LimitError if the weights are so large that a count of cells could overflow.
inline void check_countable(const WeightedRows& rows) {
    const Weight total = std::accumulate(rows.weights.begin(), rows.weights.end(), Weight{0});
    static_cast<void>(checked_multiply(total, 2 * rows.columns, "the sum of the weights times the number of columns"));
}

/// Costs O(ones).
[[nodiscard]] inline PreparedRows prepare(WeightedRows given, Loners loners, const Runtime& runtime) {
    check_countable(given);
    const Team team(runtime.workers);
    std::vector<Id> counts = count_columns(given.list, given.columns, team);
    PreparedRows rows;
    const std::vector<std::uint8_t> alone = find_loners(given.list, counts, loners, team);
    const auto count = static_cast<std::size_t>(std::count(alone.begin(), alone.end(), 1));
    std::vector<Id> lone = large_vector<Id>(count, team);
    std::vector<Id> others = large_vector<Id>(alone.size() - count, team);
    Id* next_lone = lone.data();
    Id* next_other = others.data();
    for (Id row = 0; row < alone.size(); ++row) {
        *(alone[row] != 0 ? next_lone++ : next_other++) = row;
    }
    if (loners == Loners::keep) {
        rows.unshared = std::move(lone);
    } else if (count != 0) {
        rows.loners = std::move(lone);
        rows.kept = std::move(others);
        rows.given = std::exchange(given, {});
        given.list = select_rows(rows.given.list, rows.kept, team);
        given.weights = select<Weight>(rows.given.weights, rows.kept, team);
    }
    if (given.list.rows() != 0) {
        rows.space = ColumnSpace(std::move(counts), given.list.rows(), given.list.ids);
    }
    rows.weights = std::move(given.weights);
    resize_large(rows.sizes, given.list.rows(), team);
    for (Id at = 0; at < given.list.rows(); ++at) {
        rows.sizes[at] = static_cast<Id>(given.list.length(at));
        rows.empty_row = rows.sizes[at] == 0 ? at : rows.empty_row;
    }
    rows.list = rows.space.encode(std::move(given.list), runtime.workers, runtime.set);
    return rows;
}

}  // namespace catmotif::detail
