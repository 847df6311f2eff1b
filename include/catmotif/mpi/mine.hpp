#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include <catmotif/mining/miner.hpp>
#include <catmotif/mining/shares.hpp>
#include <catmotif/mpi/communicator.hpp>

namespace catmotif::mpi {

/// Mines the rows of all ranks, of which each gives its own `share`, over the same columns and with the same options.
/// Every rank gets a miner with exactly one machine's results, in the same order; using it needs no other rank. Only
/// counts travel, and with several ranks each holds the tree of itemsets. Collective; all throw what `mine_shares`
/// would, and ArgumentError if their columns or options differ.
template <BinaryMatrix Matrix>
[[nodiscard]] Miner mine(Communicator& ranks, const Matrix& share, const MiningOptions& options) {
    if (ranks.size() == 1) {
        return {share, options};
    }
    return ranks.together([&] {
        ranks.require_same(share.columns(), "the number of columns");
        ranks.require_same(std::array<std::uint64_t, 3>{std::bit_cast<std::uint64_t>(options.support.value_or(-1)),
                                                        options.min_count.value_or(0), options.deciding_length()},
                           "the options");
        return mine_shares(share, options, [&](std::span<Weight> counts) { ranks.sum(counts); });
    });
}

}  // namespace catmotif::mpi
