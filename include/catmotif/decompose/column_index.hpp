#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/core/buckets.hpp>
#include <catmotif/core/team.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/decompose/group_rows.hpp>

namespace catmotif::detail {

/// For each column of a group, the rows that have it, rising. It keeps its memory from one group to the next.
class ColumnIndex {
public:
    void build(const GroupRows& rows, const Team& team) {
        const auto count = [&](std::size_t begin, std::size_t end, std::size_t* counts) {
            for (const Id column : rows.ids(begin, end)) {
                ++counts[column];
            }
        };
        const auto make_room = [&](std::size_t entries) { grow(postings_, entries, team); };
        const auto place = [&](std::size_t begin, std::size_t end, std::size_t* ends) {
            Id* const postings = postings_.data();
            const bool wide = rows.is_wide();
            for (auto row = static_cast<Id>(end); row-- > begin;) {
                if (wide && row >= begin + 4) {
                    prefetch_buckets(rows.row(row - 4), rows.row(row - 2), ends, postings);
                }
                for (const Id column : rows.row(row)) {
                    postings[--ends[column]] = row;
                }
            }
        };
        fill_buckets({rows.rows(), rows.ids().size(), rows.columns()}, starts_, team, count, make_room, place);
        grow(lengths_, rows.columns(), team);
        team.for_each(rows.columns(), [&](std::size_t column) {
            lengths_[column] = static_cast<Id>(starts_[column + 1] - starts_[column]);
        });
    }

    [[nodiscard]] Id length(Id column) const noexcept { return lengths_[column]; }
    [[nodiscard]] std::span<const Id> rows(Id column) const noexcept {
        return {postings_.data() + starts_[column], lengths_[column]};
    }

    /// The sum of some columns' lengths.
    [[nodiscard]] std::size_t length(std::span<const Id> columns) const noexcept {
        std::size_t sum = 0;
        for (const Id column : columns) {
            sum += lengths_[column];
        }
        return sum;
    }

    /// Calls `visit` with each row of a column's list, and drops those for which it returns false. Threads may sweep
    /// different columns at once.
    template <std::predicate<Id> Visit>
    void sweep(Id column, Visit visit) noexcept {
        Id* const begin = postings_.data() + starts_[column];
        Id* kept = begin;
        for (const Id row : std::span(begin, lengths_[column])) {
            *kept = row;
            kept += visit(row) ? 1 : 0;
        }
        lengths_[column] = static_cast<Id>(kept - begin);
    }

private:
    std::vector<std::size_t> starts_;
    std::vector<Id> lengths_;
    std::vector<Id> postings_;
};

}  // namespace catmotif::detail
