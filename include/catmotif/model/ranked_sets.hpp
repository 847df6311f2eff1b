#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/row_sort.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/model/run_options.hpp>

namespace catmotif::detail {

/// Replaces each id of `sets` by its entry in `numbers`, and sorts each set.
inline void renumber_sets(RowList& sets, std::span<const Id> numbers, const RunOptions& options) {
    const InstructionSet instructions = resolve(options.instruction_set);
    parallel_blocks(sets.rows(), 4096, worker_count(options.threads),
                    [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (std::size_t set = begin; set < end; ++set) {
                            for (Id& id : sets.writable(set)) {
                                id = numbers[id];
                            }
                            sort_row(sets.writable(set), instructions);
                        }
                    });
}

/// The patterns and the distinct rows, with each column replaced by its place in `ranking`.
struct RankedSets {
    std::vector<Id> ranking{};
    RowList patterns{};
    RowList rows{};
};

[[nodiscard]] inline RankedSets rank_sets(const SparseMatrix<>& patterns, const SparseMatrix<>& rows,
                                          std::span<const Id> firsts, const RunOptions& options) {
    ColumnCodes<Id> codes(patterns.columns(), patterns.ones() + rows.ones());
    std::vector<std::uint64_t> counts;
    const auto add = [&](RowList& sets, std::span<const Id> row) {
        for (const Id column : row) {
            const Id code = sets.ids.emplace_back(codes.add(column));
            ++(code == counts.size() ? counts.emplace_back() : counts[code]);
        }
        sets.close();
    };
    RankedSets ranked;
    for (std::size_t pattern = 0; pattern < patterns.rows(); ++pattern) {
        add(ranked.patterns, patterns.row(pattern));
    }
    for (const Id first : firsts) {
        add(ranked.rows, rows.row(first));
    }
    ranked.ranking = order_by(counts, Direction::falling);
    const std::vector<Id> ranks = inverse_order(ranked.ranking);
    renumber_sets(ranked.patterns, ranks, options);
    renumber_sets(ranked.rows, ranks, options);
    const std::vector<Id> originals = std::move(codes).originals();
    for (Id& column : ranked.ranking) {
        column = originals[column];
    }
    return ranked;
}

}  // namespace catmotif::detail
