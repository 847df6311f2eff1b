#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/hash.hpp>
#include <catmotif/decompose/prepared_rows.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/mpi/detail/row_transfer.hpp>

// Rows move once, before they are split: equal rows to one rank, and similar ones mostly so. The ranks then find
// different patterns, where shares of the input would each find the same ones, a little differently.

namespace catmotif::detail {

/// This rank's distinct rows, with the columns that any rank uses numbered as one machine would.
template <BinaryMatrix Matrix>
[[nodiscard]] DistinctRows<typename Matrix::Index> distinct_share(mpi::Communicator& ranks, const Matrix& share,
                                                                  std::size_t workers) {
    using Index = typename Matrix::Index;
    ranks.require_same(share.columns(), "the number of columns");
    DistinctRows<Index> distinct = distinct_rows(share, workers);
    std::vector<Index> all = distinct.originals.list();
    fold_ranks<Index>(
        ranks, [&] { return std::span<const Index>(all); },
        [&](std::size_t /*from*/, std::span<const Index> more) {
            std::vector<Index> both;
            std::set_union(all.begin(), all.end(), more.begin(), more.end(), std::back_inserter(both));
            all = std::move(both);
        });
    UsedColumns<Index> shared(ranks.broadcast<Index>(0, all));
    std::vector<Id> numbers(distinct.originals.size());
    for (Id own = 0; own < numbers.size(); ++own) {
        numbers[own] = shared.find(distinct.originals[own]);
    }
    renumber(distinct.rows.list, numbers, Team(workers));
    distinct.rows.columns = checked_cast<Id>(shared.size() + 2, "the number of columns in use") - 2;
    distinct.originals = std::move(shared);
    return distinct;
}

/// The column space of all ranks' rows. Throws LimitError as `check_countable` does.
[[nodiscard]] inline ColumnSpace common_space(mpi::Communicator& ranks, const WeightedRows& own) {
    const Weight total = ranks.starts(std::accumulate(own.weights.begin(), own.weights.end(), Weight{0})).back();
    check_countable({{}, {total}, own.columns});
    std::vector<Id> counts = count_columns(own.list, own.columns);
    std::vector<std::uint64_t> sums(counts.begin(), counts.end());
    ranks.sum(sums);
    const std::uint64_t rows = ranks.total(own.list.rows());
    const std::uint64_t scale = rows / no_id + 1;
    std::transform(sums.begin(), sums.end(), counts.begin(),
                   [&](std::uint64_t sum) { return static_cast<Id>(divide_up(sum, scale)); });
    return {std::move(counts), divide_up(rows, scale)};
}

/// Orders rows as a dictionary orders words: by their commonest column, then by the next. A hash parts the rest.
[[nodiscard]] inline std::uint64_t route_key(std::span<const Id> row, std::size_t columns) noexcept {
    const auto bits = static_cast<unsigned>(std::bit_width(columns | 1U));
    std::uint64_t hash = golden_ratio;
    for (const Id id : row) {
        hash = fold(hash, id);
    }
    std::uint64_t key = 0;
    unsigned left = 64;
    for (std::size_t at = 0; left >= 16 + bits; ++at) {
        left -= bits;
        key |= (at < row.size() ? std::uint64_t{row[row.size() - 1 - at]} + 1 : 0) << left;
    }
    return key | scramble(hash) >> (64 - left);
}

/// The rank of each row: keys are cut, by a sample, into ranges that hold equally many ones.
[[nodiscard]] inline std::vector<Id> destinations(mpi::Communicator& ranks, const RowList& rows, std::size_t columns,
                                                  std::size_t workers) {
    constexpr std::uint64_t samples_of_rank = 1024;
    std::vector<std::uint64_t> keys(rows.rows());
    parallel_blocks(keys.size(), 4096, workers, [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
        for (std::size_t row = begin; row < end; ++row) {
            keys[row] = route_key(rows.row(row), columns);
        }
    });
    const std::uint64_t stride = ranks.total(rows.ids.size() + rows.rows()) / (samples_of_rank * ranks.size()) + 1;
    std::vector<std::uint64_t> sample;
    for (std::size_t row = 0; row < keys.size(); ++row) {
        sample.resize(divide_up(rows.offsets[row + 1] + row + 1, stride), keys[row]);
    }
    sample = ranks.send<std::uint64_t>(0, sample).values;
    std::sort(sample.begin(), sample.end());
    std::vector<std::uint64_t> cuts;
    for (std::size_t rank = 1; rank < ranks.size() && !sample.empty(); ++rank) {
        cuts.push_back(sample[sample.size() * rank / ranks.size()]);
    }
    cuts = ranks.broadcast<std::uint64_t>(0, cuts);
    std::vector<Id> found(keys.size());
    std::transform(keys.begin(), keys.end(), found.begin(), [&](std::uint64_t key) {
        return static_cast<Id>(std::upper_bound(cuts.begin(), cuts.end(), key) - cuts.begin());
    });
    return found;
}

/// Distinct rows that are already in the column space, as the engine takes them.
[[nodiscard]] inline PreparedRows already_prepared(ColumnSpace space, RowList list, std::vector<Weight> weights) {
    PreparedRows rows{.space = std::move(space), .list = std::move(list), .weights = std::move(weights)};
    for (Id row = 0; row < rows.rows(); ++row) {
        rows.sizes.push_back(rows.space.true_size(rows.list.row(row)));
        rows.empty_row = rows.sizes.back() == 0 ? row : rows.empty_row;
    }
    list_unshared(rows, Team());
    return rows;
}

/// The rows that a rank works on, and the way back to those that it was given.
class RoutedRows {
public:
    /// `own` are this rank's distinct rows, over the columns that all agreed on.
    RoutedRows(mpi::Communicator& ranks, WeightedRows own, const Runtime& runtime) : ranks_(&ranks) {
        const Team team(runtime.workers);
        const auto pick = [&](const RowList& list, std::span<const Weight> weights, std::span<const Id> picks) {
            return WeightedRows{select_rows(list, picks, team), select(weights, picks, team)};
        };
        ColumnSpace space = common_space(ranks, own);
        own.list = space.encode(std::move(own.list), runtime.workers, runtime.set);
        sent_ = positions_by_label(destinations(ranks, own.list, space.size(), runtime.workers), ranks.size());
        own = pick(own.list, own.weights, sent_.ids);
        ReceivedRows got = deal_rows(ranks, own.list, sent_.offsets);
        const auto start = [&](std::size_t rank) { return sent_.offsets[rank]; };
        const std::vector<Weight> weights = ranks.exchange(stretches(own.weights, ranks.size(), start)).values;
        own = {};

        RowCopies copies = find_copies(got.list, runtime.workers);
        own = pick(got.list, weights, copies.first_of);
        for (Id row = 0; row < weights.size(); ++row) {
            const Id distinct = copies.distinct_of[row];
            own.weights[distinct] += copies.first_of[distinct] == row ? 0 : weights[row];
        }
        rows_ = already_prepared(std::move(space), std::move(own.list), std::move(own.weights));
        distinct_of_ = std::move(copies.distinct_of);
        starts_ = std::move(got.starts);
    }

    [[nodiscard]] const PreparedRows& rows() const noexcept { return rows_; }

    /// From the label of each of `rows()`, those of the rows that this rank was given.
    [[nodiscard]] std::vector<Label> own_labels(std::span<const Id> labels) const {
        return send_back<Label>([&](Id row) { return labels[row]; });
    }

    /// For each row that this rank was given, its weight on all ranks; or 0, if an earlier rank has it too.
    [[nodiscard]] std::vector<Weight> own_weights_at_first_sight() const {
        std::vector<Weight> left = rows_.weights;
        return send_back<Weight>([&](Id row) { return std::exchange(left[row], 0); });
    }

private:
    /// Answers the rows that came, in the order of their ranks, and returns the answers to this rank's.
    template <mpi::Plain T, std::invocable<Id> Answer>
    [[nodiscard]] std::vector<T> send_back(Answer answer) const {
        std::vector<T> answers;
        answers.reserve(distinct_of_.size());
        for (const Id row : distinct_of_) {
            answers.push_back(answer(row));
        }
        const auto start = [&](std::size_t rank) { return starts_[rank]; };
        answers = ranks_->exchange(stretches(answers, ranks_->size(), start)).values;
        std::vector<T> own(answers.size());
        for (std::size_t at = 0; at < answers.size(); ++at) {
            own[sent_.ids[at]] = answers[at];
        }
        return own;
    }

    mpi::Communicator* ranks_;
    PreparedRows rows_;
    RowList sent_;                     ///< The given rows that went to each rank.
    std::vector<Id> distinct_of_;      ///< For each row that came, its number in `rows_`.
    std::vector<std::size_t> starts_;  ///< Where those of each rank start.
};

}  // namespace catmotif::detail
