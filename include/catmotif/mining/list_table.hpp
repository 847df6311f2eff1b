#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/row_sort.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/mask_table.hpp>

namespace catmotif::detail {

/// Weighted rows as lists of rising items, with the places where each item occurs: the form for sparse data.
class ListTable {
public:
    /// Rows are copied in blocks of this many ids, so `rows.ids` runs on for as many past its last row.
    static constexpr std::size_t block = 16;

    struct Occurrence {
        // Left unset, so that the workers who fill a new index are the first to touch its pages.
        Occurrence() {}  // NOLINT(modernize-use-equals-default, cppcoreguidelines-pro-type-member-init)
        Id row;
        Id place;
    };

    RowList rows{};
    std::vector<Weight> weights{};
    std::vector<std::size_t> starts{};
    std::vector<Occurrence> occurrences{};

    [[nodiscard]] std::size_t ones() const noexcept { return rows.offsets.back(); }
    [[nodiscard]] std::span<const Occurrence> occurrences_of(Id item) const noexcept {
        return {occurrences.data() + starts[item], starts[item + 1] - starts[item]};
    }

    /// How many of `workers` are worth starting to read the rows and do `more` small steps.
    [[nodiscard]] std::size_t worth(std::size_t workers, std::size_t more = 0) const noexcept {
        return ones() + more < 8192 ? 1 : workers;
    }

    /// Finds the occurrences of the items below `limit`. Unless rows will be selected `whole`, it leaves out the first
    /// of each row, which has nothing before it.
    void index(std::size_t limit, bool whole, std::size_t workers = 1) {
        if (rows.ids.size() < ones() + block) {
            rows.ids.reserve(ones() + block);
            rows.ids.resize(ones() + block);
        }
        const std::size_t parts = std::clamp<std::size_t>(ones() / (4 * limit + 8192), 1, workers);
        const std::size_t stride = limit + 16;
        const auto first_row = [&](std::size_t part) { return static_cast<Id>(rows.rows() * part / parts); };
        places_.assign(parts * stride, 0);
        parallel_for(parts, workers, [&](std::size_t part, std::size_t /*worker*/) {
            std::size_t* const sizes = &places_[part * stride];
            const Id* const end = rows.ids.data() + rows.offsets[first_row(part + 1)];
            for (const Id* item = rows.ids.data() + rows.offsets[first_row(part)]; item != end; ++item) {
                ++sizes[std::min<std::size_t>(*item, limit)];
            }
            for (Id row = first_row(part), last = first_row(part + 1); row < last && !whole; ++row) {
                sizes[std::min<std::size_t>(rows.ids[rows.offsets[row]], limit)] -= rows.length(row) != 0 ? 1U : 0U;
            }
        });
        starts.assign(limit + 1, 0);
        for (std::size_t item = 0, next = 0; item < limit; starts[++item] = next) {
            for (std::size_t part = 0; part < parts; ++part) {
                next += std::exchange(places_[part * stride + item], next);
            }
        }
        Occurrence* const out = room(occurrences, starts[limit]);
        parallel_for(parts, workers, [&](std::size_t part, std::size_t /*worker*/) {
            std::size_t* const next = &places_[part * stride];
            for (Id row = first_row(part), end = first_row(part + 1); row < end; ++row) {
                const std::span<const Id> items = rows.row(row);
                for (Id place = whole ? 0 : 1; place < items.size() && items[place] < limit; ++place) {
                    Occurrence& occurrence = out[next[items[place]]++];
                    occurrence.row = row;
                    occurrence.place = place;
                }
            }
        });
    }

private:
    std::vector<std::size_t> places_;  // For each stretch of rows and each item, where its next occurrence goes.
};

/// The rows of a ListTable that hold one item, laid end to end. Rows are short and of every length, so each later
/// pass is one flat loop, with no end of a row for the processor to mispredict.
class ListSelection {
public:
    [[nodiscard]] std::size_t ones() const noexcept { return ones_; }

    /// Takes the rows that hold `item`: whole, or only up to it.
    template <class Set>
    CATMOTIF_KERNEL void select(const ListTable& table, Id item, bool whole, Set set) {
        // The rows lie far apart. Each is fetched this many turns ahead, and its offset twice as many.
        constexpr std::size_t ahead = 16;
        const std::span<const ListTable::Occurrence> found = table.occurrences_of(item);
        const std::size_t* const offsets = table.rows.offsets.data();
        const Id* const ids = table.rows.ids.data();
        const Weight* const source_weights = table.weights.data();
        Weight* const weights = room(weights_, found.size());
        std::size_t ones = 0;
        Id rows = 0;
        for (std::size_t at = 0; at < found.size(); ++at) {
            const Id far = found[std::min(at + 2 * ahead, found.size() - 1)].row;
            __builtin_prefetch(offsets + far);
            __builtin_prefetch(source_weights + far);
            const Id* const near = ids + offsets[found[std::min(at + ahead, found.size() - 1)].row];
            __builtin_prefetch(near);
            __builtin_prefetch(near + ListTable::block - 1);
            const auto [row, place] = found[at];
            const std::size_t length = whole ? offsets[row + 1] - offsets[row] : place;
            copy_row(ids + offsets[row], length, rows, ones, set);
            weights[rows] = source_weights[row];
            ones += length;
            rows += static_cast<Id>(length != 0);
        }
        ones_ = ones;
        rows_ = rows;
    }

    /// Counts the items, all of which are below `limit`.
    void tally(std::size_t limit, Id own, Weight min_count, Extensions& out, InstructionSet resolved) {
        Weight* const sums = room(marks_, limit);
        const Weight* const weights = weights_.data();
        each_one([&](Id item, Id row) { sums[item] += weights[row]; });
        if (limit <= 2 * ones_ + 16) {
            out.select(limit, own, min_count, [&](Id item) { return sums[item]; });
            std::fill_n(sums, limit, 0);
            return;
        }
        Id* const ids = room(out.ids, ones_);
        Weight* const counts = room(out.counts, ones_);
        std::size_t found = 0;
        each_one([&](Id item, Id /*row*/) {
            const Weight sum = std::exchange(sums[item], 0);
            ids[found] = item;
            counts[found] = sum;
            found += static_cast<std::size_t>(sum >= min_count) & static_cast<std::size_t>(item != own);
        });
        out.size = found;
        for (std::size_t at = 0; at < found; ++at) {
            sums[ids[at]] = counts[at];
        }
        sort_row({ids, found}, resolved);
        for (std::size_t at = 0; at < found; ++at) {
            counts[at] = std::exchange(sums[ids[at]], 0);
        }
    }

    /// Writes the rows with only `items`, which are rising and are numbered anew from 0.
    void narrow(std::span<const Id> items, std::size_t limit, MaskTable& out) {
        MaskTable::Row* const rows = out.reset(rows_);
        for (std::size_t row = 0; row < rows_; ++row) {
            rows[row] = {0, weights_[row]};
        }
        each_marked(items, limit, bit_at, [&](std::uint64_t bit, Id row) { rows[row].mask |= bit; });
    }

    void narrow(std::span<const Id> items, std::size_t limit, ListTable& out) {
        out.weights.assign(weights_.data(), weights_.data() + rows_);
        out.rows.offsets.resize(rows_ + 1);
        std::size_t* const ends = out.rows.offsets.data() + 1;
        Id* const ids = room(out.rows.ids, ones_ + ListTable::block);
        std::size_t size = 0;
        const auto from_one = [](std::size_t number) { return number + 1; };
        each_marked(items, limit, from_one, [&](std::uint64_t mark, Id row) {
            ids[size] = static_cast<Id>(mark - 1);
            size += static_cast<std::size_t>(mark != 0);
            ends[row] = size;
        });
    }

private:
    /// Copies whole blocks, and at least one, so that the usual row takes no branch.
    template <class Set>
    CATMOTIF_KERNEL void copy_row(const Id* source, std::size_t length, Id row, std::size_t start, Set /*set*/) {
        using Vector = Lanes<Id, Set>;
        Id* const items = room(items_, start + length + ListTable::block) + start;
        Id* const owners = room(owners_, start + length + ListTable::block) + start;
        const Vector owner = Vector{} + row;
        std::size_t at = 0;
        do {
#pragma GCC unroll 4
            for (std::size_t lane = 0; lane < ListTable::block; lane += sizeof owner / sizeof(Id)) {
                std::memcpy(items + at + lane, source + at + lane, sizeof owner);
                std::memcpy(owners + at + lane, &owner, sizeof owner);
            }
            at += ListTable::block;
        } while (at < length);
    }

    template <class Visit>
    CATMOTIF_KERNEL void each_one(Visit visit) const {
        const Id* const items = items_.data();
        const Id* const owners = owners_.data();
        const std::size_t ones = ones_;
#pragma GCC unroll 2
        for (std::size_t at = 0; at < ones; ++at) {
            visit(items[at], owners[at]);
        }
    }

    /// Visits each one with the mark of its item: `mark_of(i)` for `items[i]`, and 0 for the rest.
    template <class MarkOf, class Visit>
    CATMOTIF_KERNEL void each_marked(std::span<const Id> items, std::size_t limit, MarkOf mark_of, Visit visit) {
        std::uint64_t* const marks = room(marks_, limit);
        for (std::size_t at = 0; at < items.size(); ++at) {
            marks[items[at]] = mark_of(at);
        }
        each_one([&](Id item, Id row) { visit(marks[item], row); });
        for (const Id item : items) {
            marks[item] = 0;
        }
    }

    std::vector<Id> items_;
    std::vector<Id> owners_;  // The row of each of `items_`.
    std::vector<Weight> weights_;
    std::vector<std::uint64_t> marks_;  // One for each item, and all 0 between calls.
    std::size_t ones_ = 0;
    std::size_t rows_ = 0;
};

}  // namespace catmotif::detail
