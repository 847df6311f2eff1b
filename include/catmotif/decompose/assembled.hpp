#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/decompose/hierarchy.hpp>
#include <catmotif/decompose/runtime.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/row_sort.hpp>
#include <catmotif/matrix/used_columns.hpp>

namespace catmotif::detail {

/// A finished decomposition, still over the distinct rows and their column numbers.
struct Assembled {
    RowList patterns{};
    std::vector<Weight> weights{};
    std::vector<Label> labels{};
    Hierarchy hierarchy{};
    Fit fit{};
};

/// Goes back to the matrix's own rows and columns.
template <IndexType Index>
[[nodiscard]] Decomposition<Index> to_decomposition(Assembled done, std::vector<Id> distinct_of,
                                                    const UsedColumns<Index>& originals, std::size_t columns,
                                                    const Runtime& runtime) {
    RowList& list = done.patterns;
    std::vector<Index> indices(std::same_as<Index, Id> ? 0 : list.ids.size());
    parallel_blocks(list.rows(), 1024, runtime.workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t pattern = begin; pattern < end; ++pattern) {
            const std::span<Id> ids = list.writable(pattern);
            const auto original = [&](Id id) { return originals[id]; };
            if constexpr (std::same_as<Index, Id>) {
                std::transform(ids.begin(), ids.end(), ids.begin(), original);
                sort_row(ids, runtime.set);
            } else {
                Index* const first = indices.data() + list.offsets[pattern];
                std::sort(first, std::transform(ids.begin(), ids.end(), first, original));
            }
        }
    });
    if constexpr (std::same_as<Index, Id>) {
        indices = std::move(list.ids);
    }
    Team(runtime.workers).for_each(distinct_of.size(), [&](std::size_t row) {
        distinct_of[row] = done.labels[distinct_of[row]];
    });
    return {
        SparseMatrix<Index>(Trusted{}, columns, std::move(list.offsets), std::move(indices), std::move(done.weights)),
        std::move(distinct_of), std::move(done.hierarchy), done.fit};
}

}  // namespace catmotif::detail
