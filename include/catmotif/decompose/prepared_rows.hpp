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

    /// Rows that share no column with any other, which are patterns of their own, over the columns as given.
    WeightedRows loners{};
    /// Where loners were set aside: the number of each row as given, counting these rows first and then the loners.
    std::vector<Id> places{};

    [[nodiscard]] std::size_t rows() const noexcept { return list.rows(); }
    [[nodiscard]] Id place(Id given) const noexcept { return places.empty() ? given : places[given]; }
};

/// Whether rows that share no column may skip the engine, whose memory for each column would dwarf them.
enum class Loners : std::uint8_t { keep, set_aside };

/// The rows that take part. Takes the columns of the others out of `counts`.
[[nodiscard]] inline std::vector<Id> rows_in_company(const RowList& rows, std::vector<Id>& counts, Loners loners) {
    constexpr std::size_t worth_it = 1U << 16U;
    if (loners == Loners::keep || static_cast<std::size_t>(std::count(counts.begin(), counts.end(), 1U)) < worth_it) {
        return identity_order(rows.rows());
    }
    std::vector<Id> kept;
    for (Id row = 0; row < rows.rows(); ++row) {
        const std::span<const Id> ids = rows.row(row);
        if (ids.empty() || std::any_of(ids.begin(), ids.end(), [&](Id id) { return counts[id] > 1; })) {
            kept.push_back(row);
        } else {
            std::for_each(ids.begin(), ids.end(), [&](Id id) { counts[id] = 0; });
        }
    }
    return kept;
}

/// Takes the `kept` rows out of `rows`, in place, and returns PreparedRows::places.
[[nodiscard]] inline std::vector<Id> leave_only_loners(WeightedRows& rows, std::span<const Id> kept) {
    std::vector<Id> places(rows.list.rows(), no_id);
    for (Id at = 0; at < kept.size(); ++at) {
        places[kept[at]] = at;
    }
    std::size_t count = 0;
    std::size_t begin = 0;
    for (std::size_t row = 0; row < places.size(); ++row) {
        const std::size_t end = rows.list.offsets[row + 1];
        if (places[row] == no_id) {
            std::size_t next = rows.list.offsets[count];
            for (std::size_t at = begin; at < end; ++at) {
                rows.list.ids[next++] = rows.list.ids[at];
            }
            rows.weights[count] = rows.weights[row];
            places[row] = static_cast<Id>(kept.size() + count);
            rows.list.offsets[++count] = next;
        }
        begin = end;
    }
    rows.list.offsets.resize(count + 1);
    rows.list.ids.resize(rows.list.offsets.back());
    rows.weights.resize(count);
    return places;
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
    const std::vector<Id> kept = rows_in_company(given.list, counts, loners);
    PreparedRows rows{.space = kept.empty() ? ColumnSpace() : ColumnSpace(std::move(counts), kept.size())};
    if (kept.size() < given.list.rows()) {
        rows.loners = std::exchange(given, {});
        given.list = select_rows(rows.loners.list, kept, team);
        given.weights = select<Weight>(rows.loners.weights, kept, team);
        rows.places = leave_only_loners(rows.loners, kept);
    }
    rows.weights = std::move(given.weights);
    resize_large(rows.sizes, kept.size(), team);
    for (Id at = 0; at < kept.size(); ++at) {
        rows.sizes[at] = static_cast<Id>(given.list.length(at));
        rows.empty_row = rows.sizes[at] == 0 ? at : rows.empty_row;
    }
    rows.list = rows.space.encode(std::move(given.list), runtime.workers, runtime.set);
    return rows;
}

}  // namespace catmotif::detail
