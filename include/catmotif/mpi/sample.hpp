#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <catmotif/core/random.hpp>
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
        const auto start_of = [&](Weight draw) {
            return static_cast<Weight>(detail::Uint128{starts.back()} * draw / draws);
        };
        Random random(seed);
        std::vector<std::size_t> drawn;
        std::vector<Weight> weights;
        std::vector<std::size_t> offsets;
        std::vector<Index> indices;
        std::size_t row = 0;
        Weight before = starts[ranks.rank()];
        for (Weight draw = 0; draw < draws; ++draw) {
            const Weight stretch = start_of(draw + 1) - start_of(draw);
            const Weight copy = start_of(draw) + random.below(stretch);
            if (copy < starts[ranks.rank()] || copy >= starts[ranks.rank() + 1]) {
                continue;
            }
            for (; before + row_weight(share, row) <= copy; ++row) {
                before += row_weight(share, row);
            }
            if (drawn.empty() || drawn.back() != row) {
                const std::size_t start = indices.size();
                std::ranges::copy(share.row(row), std::back_inserter(indices));
                offsets.push_back(indices.size() - start);
                drawn.push_back(row);
                weights.push_back(0);
            }
            weights.back() += stretch;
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
