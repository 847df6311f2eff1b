#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/radius_choice.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/mpi/communicator.hpp>

namespace catmotif::mpi {

/// Some of the rows of all ranks, in their order, which stand for all: their weights add up to the total.
template <IndexType Index>
struct Sample {
    SparseMatrix<Index> rows{};
    /// Which rows of this rank's share were drawn.
    std::vector<std::size_t> drawn{};
};

/// Draws a row from each of `count` equal stretches of the weight, and gives the sample to every rank. It does not
/// depend on how the rows are shared. Collective. Throws ArgumentError unless all shares have equally many columns.
template <BinaryMatrix Matrix>
[[nodiscard]] Sample<typename Matrix::Index> sample(Communicator& ranks, const Matrix& share, std::uint64_t count,
                                                    std::uint64_t seed = default_seed) {
    using Index = typename Matrix::Index;
    return ranks.together([&] {
        ranks.require_same(share.columns(), "the number of columns");
        const std::vector<Weight> starts = ranks.starts(total_weight(share));
        const Weight draws = std::min(count, starts.back());
        std::vector<std::size_t> drawn;
        std::vector<Weight> weights;
        std::vector<std::size_t> offsets;
        std::vector<Index> indices;
        const auto take = [&](std::size_t row) {
            if (drawn.empty() || drawn.back() != row) {
                const std::size_t start = indices.size();
                std::ranges::copy(share.row(row), std::back_inserter(indices));
                offsets.push_back(indices.size() - start);
                drawn.push_back(row);
                weights.push_back(0);
            }
            ++weights.back();
        };
        const auto weight_of = [&](std::size_t row) { return row_weight(share, row); };
        detail::draw_rows(share.rows(), weight_of, starts[ranks.rank()], starts.back(), draws, Random(seed), take);
        // Running sums are scaled, so that the roundings cancel.
        Weight before = ranks.starts(std::accumulate(weights.begin(), weights.end(), Weight{0}))[ranks.rank()];
        const auto scaled = [&](Weight sum) {
            return static_cast<Weight>(detail::Uint128{starts.back()} * sum / draws);
        };
        for (Weight& weight : weights) {
            before += weight;
            weight = scaled(before) - scaled(before - weight);
        }
        offsets = ranks.gather<std::size_t>(offsets).values;
        offsets.insert(offsets.begin(), 0);
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        return Sample<Index>{{share.columns(), std::move(offsets), ranks.gather<Index>(indices).values,
                              ranks.gather<Weight>(weights).values},
                             std::move(drawn)};
    });
}

}  // namespace catmotif::mpi
