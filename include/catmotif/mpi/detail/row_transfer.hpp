#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/matrix/row_list.hpp>
#include <catmotif/mpi/communicator.hpp>

namespace catmotif::detail {

/// Cuts `values` into one stretch for each rank: stretch r starts at `start(r)`.
template <mpi::Plain T, std::invocable<std::size_t> Start>
[[nodiscard]] std::vector<std::span<const T>> stretches(const std::vector<T>& values, std::size_t ranks, Start start) {
    std::vector<std::span<const T>> cut;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        cut.push_back(std::span(values).subspan(start(rank), start(rank + 1) - start(rank)));
    }
    return cut;
}

[[nodiscard]] inline std::vector<Id> row_lengths(const RowList& rows) {
    std::vector<Id> lengths(rows.rows());
    for (std::size_t row = 0; row < lengths.size(); ++row) {
        lengths[row] = static_cast<Id>(rows.length(row));
    }
    return lengths;
}

/// The rows that the ranks sent to this one, and where those of each start.
struct ReceivedRows {
    ReceivedRows(mpi::Received<Id> lengths, std::vector<Id> ids)
        : list{std::vector<std::size_t>(lengths.values.size() + 1), std::move(ids)},
          starts(std::move(lengths.offsets)) {
        static_cast<void>(checked_cast<Id>(list.rows() + 2, "the number of rows or patterns on one rank"));
        std::inclusive_scan(lengths.values.begin(), lengths.values.end(), list.offsets.begin() + 1, std::plus<>(),
                            std::size_t{0});
    }

    RowList list;
    std::vector<std::size_t> starts;
};

/// Gives every rank the rows of all.
[[nodiscard]] inline ReceivedRows gather_rows(mpi::Communicator& ranks, const RowList& own) {
    mpi::Received<Id> lengths = ranks.gather<Id>(row_lengths(own));
    return {std::move(lengths), ranks.gather<Id>(own.ids).values};
}

/// Sends rank r the rows from `starts[r]` up to `starts[r + 1]`.
[[nodiscard]] inline ReceivedRows deal_rows(mpi::Communicator& ranks, const RowList& own,
                                            std::span<const std::size_t> starts) {
    mpi::Received<Id> lengths =
        ranks.exchange(stretches(row_lengths(own), ranks.size(), [&](std::size_t rank) { return starts[rank]; }));
    const auto first_id = [&](std::size_t rank) { return own.offsets[starts[rank]]; };
    return {std::move(lengths), ranks.exchange(stretches(own.ids, ranks.size(), first_id)).values};
}

/// Folds the ranks' values into rank 0 along a binary tree, so that a rank holds two at most. `own()` gives this
/// rank's value so far, and `take(from, values)` folds in that of the ranks that follow.
template <mpi::Plain T, std::invocable Own, std::invocable<std::size_t, std::span<const T>> Take>
void fold_ranks(mpi::Communicator& ranks, Own own, Take take) {
    const std::size_t rank = ranks.rank();
    for (std::size_t step = 1; step < ranks.size(); step *= 2) {
        const mpi::Received<T> got =
            rank % (2 * step) == step ? ranks.send<T>(rank - step, own()) : ranks.send<T>(0, {});
        if (rank % (2 * step) == 0 && rank + step < ranks.size()) {
            take(rank + step, got.values);
        }
    }
}

}  // namespace catmotif::detail
