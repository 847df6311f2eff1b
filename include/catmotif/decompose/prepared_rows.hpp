#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/order.hpp>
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
    std::vector<Id> unshared{};  ///< Those of them that `list_unshared` found.

    /// Rows that share no column with any other are patterns of their own. Where some were set aside, these are all
    /// rows as given, and the numbers there of the rows above and of those loners.
    WeightedRows given{};
    std::vector<Id> kept{};
    std::vector<Id> loners{};

    [[nodiscard]] std::size_t rows() const noexcept { return list.rows(); }
};

/// Whether rows that share no column may skip the engine, whose memory for each column would dwarf them.
enum class Loners : std::uint8_t { keep, set_aside };

inline constexpr std::size_t many_single_columns = 1U << 16U;

/// Flags the rows that share no column, and takes their columns out of `counts`; or nothing, if few columns occur once.
[[nodiscard]] inline std::vector<std::uint8_t> find_loners(const RowList& rows, std::vector<Id>& counts,
                                                           const Team& team) {
    std::size_t single = 0;
    for (std::size_t column = 0; column < counts.size() && single < many_single_columns; ++column) {
        single += counts[column] == 1 ? 1U : 0U;
    }
    std::vector<std::uint8_t> alone(single < many_single_columns ? 0 : rows.rows());
    team.for_each(alone.size(), [&](std::size_t row) {
        const std::span<const Id> ids = rows.row(row);
        if (!ids.empty() && std::all_of(ids.begin(), ids.end(), [&](Id id) { return counts[id] == 1; })) {
            alone[row] = 1;
            std::for_each(ids.begin(), ids.end(), [&](Id id) { counts[id] = 0; });
        }
    });
    return alone;
}

/// Where loners must stay among the rows, lets splitting pass them over.
inline void list_unshared(PreparedRows& rows, const Team& team) {
    if (rows.space.size() >= many_single_columns && rows.space.flipped().empty()) {
        std::vector<Id> counts = count_columns(rows.list, rows.space.size(), team);
        const std::vector<std::uint8_t> alone = find_loners(rows.list, counts, team);
        rows.unshared = identity_order(alone.size());
        std::erase_if(rows.unshared, [&](Id row) { return alone[row] == 0; });
    }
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
    const std::vector<std::uint8_t> alone =
        loners == Loners::keep ? std::vector<std::uint8_t>() : find_loners(given.list, counts, team);
    if (const auto count = static_cast<std::size_t>(std::count(alone.begin(), alone.end(), 1)); count != 0) {
        resize_large(rows.loners, count, team);
        resize_large(rows.kept, alone.size() - count, team);
        Id* kept = rows.kept.data();
        Id* loner = rows.loners.data();
        for (Id row = 0; row < alone.size(); ++row) {
            *(alone[row] != 0 ? loner++ : kept++) = row;
        }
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
