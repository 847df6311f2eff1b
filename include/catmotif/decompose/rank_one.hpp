#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/alternation.hpp>
#include <catmotif/decompose/initializers.hpp>
#include <catmotif/decompose/objective.hpp>
#include <catmotif/decompose/prepared_rows.hpp>
#include <catmotif/matrix/distinct_rows.hpp>

namespace catmotif {

/// A ≈ xyᵀ. Both are empty only if A has no ones.
template <IndexType Index = std::uint32_t>
struct RankOne {
    std::vector<std::size_t> presence{};  ///< The rows in x, rising.
    std::vector<Index> pattern{};         ///< The columns in y, rising.

    bool operator==(const RankOne&) const = default;
};

namespace detail {

/// `start` may ask `group` which column of `distinct` each of its own stands for.
template <IndexType Index>
[[nodiscard]] RankOne<Index> rank_one(const DistinctRows<Index>& distinct, GroupMatrix& group, Start start,
                                      const ObjectiveRef& goal, std::uint64_t seed) {
    const WeightedRows& rows = distinct.rows;
    check_countable(rows);
    std::vector<Id> members = identity_order(rows.list.rows());
    std::erase_if(members, [&](Id row) { return rows.list.length(row) == 0; });
    RankOne<Index> result;
    if (members.empty()) {
        return result;
    }
    const Team alone;
    group.load(rows.list, rows.weights, rows.columns, members, {}, alone);
    RowGroup view(group);
    Alternation step(group);
    Random random(seed);
    step.run(view, start, random, goal);

    std::vector<bool> present(rows.list.rows());
    for (const Id row : step.presence()) {
        present[group.member(row)] = true;
    }
    for (std::size_t row = 0; row < distinct.distinct_of.size(); ++row) {
        if (present[distinct.distinct_of[row]]) {
            result.presence.push_back(row);
        }
    }
    for (const Id column : step.pattern()) {
        result.pattern.push_back(distinct.originals[group.global(column)]);
    }
    std::sort(result.pattern.begin(), result.pattern.end());
    return result;
}

}  // namespace detail

/// One rank-one approximation: solves for x and y in turn, from an initializer's pattern, until the objective stops
/// rising. If x comes out empty, it starts again from the first row that has a one. Each round costs O(ones).
template <BinaryMatrix Matrix, Initializer Init = DefaultInit, Objective Goal = DiscreteObjective>
[[nodiscard]] RankOne<typename Matrix::Index> rank_one(const Matrix& matrix, const Init& initializer = {},
                                                       const Goal& objective = {}, std::uint64_t seed = default_seed) {
    detail::GroupMatrix group;
    return detail::rank_one(detail::distinct_rows(matrix, 1), group, initializer, detail::ObjectiveRef(objective),
                            seed);
}

/// The same, from the given columns, less those that no row has. Throws RangeError for one outside the matrix.
template <BinaryMatrix Matrix, Objective Goal = DiscreteObjective>
[[nodiscard]] RankOne<typename Matrix::Index> rank_one_from(const Matrix& matrix,
                                                            std::vector<typename Matrix::Index> start,
                                                            const Goal& objective = {}) {
    for (const auto column : start) {
        detail::check_column(column, 0, matrix.columns());
    }
    std::sort(start.begin(), start.end());
    const auto distinct = detail::distinct_rows(matrix, 1);
    detail::GroupMatrix group;
    const auto given = [&](RowGroup& rows, Random& /*random*/, GroupPattern& pattern) {
        for (detail::Id column = 0; column < rows.columns(); ++column) {
            if (std::binary_search(start.begin(), start.end(), distinct.originals[group.global(column)])) {
                pattern.push_back(column);
            }
        }
    };
    return detail::rank_one(distinct, group, given, detail::ObjectiveRef(objective), default_seed);
}

}  // namespace catmotif
