#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/row_sort.hpp>

namespace catmotif::detail {

/// The engine's own numbering of columns. In a dense matrix, those that most rows have are flipped, to stand for their
/// absence: that keeps all mismatch counts and makes the rows sparse. Columns are then ranked, rarest first, so that a
/// sorted row starts with what tells most about it.
class ColumnSpace {
public:
    ColumnSpace() = default;

    /// From the number of the `rows` that have each column. Columns that none has are left out. `ids` may be those of
    /// all the rows, which makes for a better order.
    ColumnSpace(std::vector<Id> counts, std::size_t rows, std::span<const Id> ids = {})
        : column_of_(counts.size() > cached_columns && !ids.empty() ? by_first_sight(ids, counts.size())
                                                                    : in_use(counts)) {
        std::size_t ones = 0;
        std::size_t saved = 0;
        for (const std::size_t count : counts) {
            ones += count;
            saved += std::max(2 * count, rows) - rows;
        }
        const auto flips = [&, pays = 16 * saved > ones](Id column) {
            return pays && 2 * std::size_t{counts[column]} > rows;
        };
        radix_sort(column_of_, [&](Id column) { return flips(column) ? rows - counts[column] : counts[column]; });
        slot_of_.resize(size());
        for (Id rank = 0; rank < size(); ++rank) {
            if (flips(column_of_[rank])) {
                flipped_.push_back(rank);
                slot_of_[rank] = static_cast<Id>(flipped_.size());
            }
            counts[column_of_[rank]] = rank;
        }
        rank_of_ = std::move(counts);
    }

    [[nodiscard]] std::size_t size() const noexcept { return column_of_.size(); }
    /// The flipped ranks, rising: the empty row, as this space writes it.
    [[nodiscard]] std::span<const Id> flipped() const noexcept { return flipped_; }
    [[nodiscard]] bool is_flipped(Id rank) const noexcept { return slot_of_[rank] != 0; }

    /// The number of ones in the row that `ranks` stand for.
    [[nodiscard]] Id true_size(std::span<const Id> ranks) const noexcept {
        std::size_t size = ranks.size() + flipped_.size();
        for (std::size_t at = 0; at < ranks.size() && !flipped_.empty(); ++at) {
            size -= is_flipped(ranks[at]) ? 2U : 0U;
        }
        return static_cast<Id>(size);
    }

    /// Appends the sorted ranks of a row to `out`.
    void encode(std::span<const Id> columns, std::vector<Id>& out, InstructionSet set) const {
        const std::size_t start = out.size();
        append_flipped(columns, out, [&](Id column) { return rank_of_[column]; });
        sort_row(std::span(out).subspan(start), set);
    }

    /// Writes `rows` as sorted ranks. Where no column is flipped, they keep their memory.
    [[nodiscard]] RowList encode(RowList rows, std::size_t workers, InstructionSet set) const {
        workers = workers_for(8 * rows.ids.size(), workers);
        if (!flipped_.empty()) {
            return build_rows(rows.rows(), workers, [&](std::size_t at, std::vector<Id>& ids, std::size_t) {
                encode(rows.row(at), ids, set);
            });
        }
        parallel_blocks(rows.rows(), rows.rows() / (16 * workers) + 1, workers,
                        [&](std::size_t begin, std::size_t end, std::size_t) {
                            for (Id& id : std::span(rows.ids).subspan(rows.offsets[begin],
                                                                      rows.offsets[end] - rows.offsets[begin])) {
                                id = rank_of_[id];
                            }
                            for (std::size_t row = begin; row < end; ++row) {
                                sort_row(rows.writable(row), set);
                            }
                        });
        return rows;
    }

    /// Appends the columns that `ranks` stand for to `out`, in no order.
    void decode(std::span<const Id> ranks, std::vector<Id>& out) const {
        const std::size_t start = out.size();
        append_flipped(ranks, out, [](Id rank) { return rank; });
        for (Id& rank : std::span(out).subspan(start)) {
            rank = column_of_[rank];
        }
    }

private:
    [[nodiscard]] static std::vector<Id> in_use(std::span<const Id> counts) {
        std::vector<Id> columns = identity_order(counts.size());
        std::erase_if(columns, [&](Id column) { return counts[column] == 0; });
        return columns;
    }

    /// Equally rare columns keep this order, so those of one row lie together in the engine's tables.
    [[nodiscard]] static std::vector<Id> by_first_sight(std::span<const Id> ids, std::size_t count) {
        std::vector<std::uint8_t> seen(count);
        std::vector<Id> columns = large_vector<Id>(std::min(count, ids.size()) + 1, Team());
        Id* next = columns.data();
        for (const Id column : ids) {
            *next = column;
            next += 1 - std::exchange(seen[column], 1);
        }
        columns.resize(static_cast<std::size_t>(next - columns.data()));
        return columns;
    }

    /// Appends `ids`, as ranks, XOR the flipped ranks. The room past the result notes which of those were met.
    template <std::invocable<Id> Rank>
    void append_flipped(std::span<const Id> ids, std::vector<Id>& out, Rank rank_of) const {
        const std::size_t start = out.size();
        out.resize(start + ids.size() + flipped_.size() + 1);
        Id* next = out.data() + start;
        Id* const met = next + ids.size();
        for (const Id id : ids) {
            const Id rank = rank_of(id);
            const Id slot = slot_of_[rank];
            met[slot] = 1;
            *next = rank;
            next += slot == 0 ? 1 : 0;
        }
        for (std::size_t slot = 1; slot <= flipped_.size(); ++slot) {
            const Id absent = 1 - met[slot];
            *next = flipped_[slot - 1];
            next += absent;
        }
        out.resize(static_cast<std::size_t>(next - out.data()));
    }

    std::vector<Id> column_of_;
    std::vector<Id> rank_of_;
    std::vector<Id> slot_of_;  ///< For each rank, its place in `flipped_` from 1, or 0.
    std::vector<Id> flipped_;
};

/// How many of the rows have each column.
[[nodiscard]] inline std::vector<Id> count_columns(const RowList& rows, std::size_t columns,
                                                   const Team& team = Team()) {
    std::vector<std::vector<Id>> counts(team.parts(rows.ids.size(), 2 * columns));
    team.in_parts(rows.ids.size(), counts.size(), [&](std::size_t begin, std::size_t end, std::size_t part) {
        std::vector<Id> own = large_vector<Id>(columns, Team());
        for (const Id column : std::span(rows.ids).subspan(begin, end - begin)) {
            ++own[column];
        }
        counts[part] = std::move(own);
    });
    for (std::size_t part = 1; part < counts.size(); ++part) {
        team.for_each(columns, [&](std::size_t column) { counts.front()[column] += counts[part][column]; });
    }
    return std::move(counts.front());
}

}  // namespace catmotif::detail
