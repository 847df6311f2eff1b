#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/team.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// A table with an entry for more columns than this is too large for the cache.
inline constexpr std::size_t cached_columns = 50'000;

/// Makes scratch space at least `size` long. It never shrinks, so reuse costs nothing.
template <class T>
void grow(std::vector<T>& scratch, std::size_t size, const Team& team = Team()) {
    if (scratch.size() < size) {
        resize_large(scratch, size, team);
    }
}

/// Weighted column counts of a few rows. Clearing costs only the columns that were touched.
class alignas(64) ColumnTally {
public:
    void make_room(std::size_t columns) {
        grow(counts_, columns);
        grow(touched_, columns + 1);
    }

    void add(std::span<const Id> row, Weight weight) noexcept {
        Weight* const counts = counts_.data();
        Id* next = touched_.data() + size_;
        for (const Id column : row) {
            *next = column;
            next += counts[column] == 0 ? 1 : 0;
            counts[column] += weight;
        }
        size_ = static_cast<std::size_t>(next - touched_.data());
        weight_ += weight;
        ones_ += row.size();
    }

    /// Adds the rows of another tally, as if they came next.
    void merge(const ColumnTally& other) noexcept {
        for (const Id column : other.columns()) {
            touched_[size_] = column;
            size_ += counts_[column] == 0 ? 1U : 0U;
            counts_[column] += other[column];
        }
        weight_ += other.weight_;
        ones_ += other.ones_;
    }

    [[gnu::always_inline]] void prefetch(std::span<const Id> row) const noexcept {
        for (const Id column : row) {
            __builtin_prefetch(&counts_[column]);
        }
    }

    void clear() noexcept {
        for (const Id column : columns()) {
            counts_[column] = 0;
        }
        size_ = ones_ = 0;
        weight_ = 0;
    }

    /// The columns with a count, in order of first sight.
    [[nodiscard]] std::span<const Id> columns() const noexcept { return {touched_.data(), size_}; }
    [[nodiscard]] Weight operator[](Id column) const noexcept { return counts_[column]; }
    /// The weight of the rows added.
    [[nodiscard]] Weight weight() const noexcept { return weight_; }

    /// The ones of the rows added, whatever their weight.
    [[nodiscard]] std::size_t ones() const noexcept { return ones_; }

    /// Replaces `chosen` by the columns whose count is at least `least`.
    void select(Weight least, std::vector<Id>& chosen) const {
        chosen.clear();
        for (const Id column : columns()) {
            if (counts_[column] >= least) {
                chosen.push_back(column);
            }
        }
    }

private:
    std::vector<Weight> counts_;
    std::vector<Id> touched_;
    std::size_t size_ = 0;
    std::size_t ones_ = 0;
    Weight weight_ = 0;
};

/// A tally that a team takes in parts.
class SharedTally {
public:
    /// `add(begin, end, tally)` adds some of `rows` rows, which have about `ones` in all. Good until the next call.
    template <std::invocable<std::size_t, std::size_t, ColumnTally&> Add>
    const ColumnTally& take(std::size_t rows, std::size_t ones, std::size_t columns, const Team& team, const Add& add) {
        const std::size_t parts = team.parts(ones, columns);
        parts_.resize(std::max(parts_.size(), parts));
        team.in_parts(rows, parts, [&](std::size_t begin, std::size_t end, std::size_t part) {
            parts_[part].make_room(columns);
            parts_[part].clear();
            add(begin, end, parts_[part]);
        });
        for (std::size_t part = 1; part < parts; ++part) {
            parts_.front().merge(parts_[part]);
        }
        return parts_.front();
    }

private:
    std::vector<ColumnTally> parts_;
};

/// One set of columns, spread out so that its overlap with a row costs only the row's length.
class ColumnMarks {
public:
    void make_room(std::size_t columns) { grow(marks_, columns); }

    void set(std::span<const Id> columns, bool marked) noexcept {
        std::uint8_t* const marks = marks_.data();
        for (const Id column : columns) {
            marks[column] = marked ? 1 : 0;
        }
    }

    [[nodiscard]] bool has(Id column) const noexcept { return marks_[column] != 0; }

    [[nodiscard]] Id overlap(std::span<const Id> row) const noexcept {
        Id shared = 0;
        for (const Id column : row) {
            shared += marks_[column];
        }
        return shared;
    }

    /// The mismatches of `row` with the marked set, which has `marked` columns.
    [[nodiscard]] Id mismatches(std::span<const Id> row, std::size_t marked) const noexcept {
        return static_cast<Id>(row.size() + marked - 2 * std::size_t{overlap(row)});
    }

private:
    std::vector<std::uint8_t> marks_;
};

}  // namespace catmotif::detail
