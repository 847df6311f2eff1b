#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/matrix/row_sort.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {

TEST_CASE("sorting a row equals a set, at every length and spread") {
    Random random(5);
    for (const InstructionSet set : {InstructionSet::portable, resolve()}) {
        for (std::size_t length = 0; length < 200; ++length) {
            for (const std::uint64_t spread : {length + 1, 100 * length + 1, std::uint64_t{1} << 32U}) {
                Columns row(length);
                std::generate(row.begin(), row.end(), [&] { return static_cast<std::uint32_t>(random.below(spread)); });
                for (std::size_t at = 0; at < length % 4; ++at) {
                    row[random.below(length)] = length % 8 < 4 ? 0 : detail::no_id;
                }
                const std::set<std::uint32_t> expected(row.begin(), row.end());
                row.resize(detail::sort_row(row, set));
                CHECK(std::ranges::equal(row, expected));
            }
        }
    }
}

TEST_CASE("a team lists each label's positions in order") {
    Random random(7);
    Columns labels(4 * detail::Team::least_work);
    std::vector<Columns> expected(50);
    for (std::uint32_t at = 0; at < labels.size(); ++at) {
        labels[at] = static_cast<std::uint32_t>(2 * random.below(expected.size() / 2));
        expected[labels[at]].push_back(at);
    }
    const detail::RowList positions = detail::positions_by_label(labels, expected.size(), detail::Team(3));
    REQUIRE(positions.rows() == expected.size());
    for (std::size_t label = 0; label < expected.size(); ++label) {
        CHECK(std::ranges::equal(positions.row(label), expected[label]));
    }
}

TEST_CASE("the columns in use are numbered in order, however far apart they are") {
    const SparseMatrix<> matrix = noisy_matrix(3, 60);
    const std::set<std::uint32_t> used(matrix.indices().begin(), matrix.indices().end());
    const detail::DistinctRows<std::uint32_t> expected = detail::distinct_rows(matrix, 1);
    for (const std::int64_t step : {std::int64_t{1}, std::int64_t{3}, std::int64_t{1} << 40U}) {
        SparseMatrix<std::int64_t> spread;
        for (std::size_t row = 0; row < matrix.rows(); ++row) {
            std::vector<std::int64_t> columns(matrix.row(row).size());
            std::ranges::transform(matrix.row(row), columns.begin(), [&](std::int64_t id) { return id * step; });
            spread.add_row(columns);
        }
        const detail::DistinctRows<std::int64_t> distinct = detail::distinct_rows(spread, 1);
        CHECK(distinct.rows.list.ids == expected.rows.list.ids);
        CHECK(std::ranges::equal(distinct.originals.list(), used, {}, {}, [&](std::int64_t id) { return id * step; }));
        CHECK(distinct.originals.find(*used.rbegin() * step) == used.size() - 1);
        CHECK(distinct.originals.find(*used.rbegin() * step + 1) == detail::no_id);
    }
}

TEST_CASE("equal rows collapse as in a map, on any number of threads") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const SparseMatrix<> matrix = noisy_matrix(seed, 3500, seed % 2 == 0);
        std::map<Columns, std::uint32_t> numbers;
        Columns distinct_of;
        std::vector<Weight> weights;
        for (std::size_t row = 0; row < matrix.rows(); ++row) {
            distinct_of.push_back(numbers.try_emplace(columns_of(matrix.row(row)), numbers.size()).first->second);
            weights.resize(numbers.size());
            weights[distinct_of.back()] += row_weight(matrix, row);
        }
        const detail::DistinctRows<std::uint32_t> distinct = detail::distinct_rows(matrix, 1 + seed % 3);
        CHECK(distinct.distinct_of == distinct_of);
        CHECK(distinct.rows.weights == weights);
        CHECK(std::ranges::all_of(numbers, [&](const auto& entry) {
            return std::ranges::equal(distinct.rows.list.row(entry.second), entry.first, {},
                                      [&](std::uint32_t id) { return distinct.originals[id]; });
        }));
    }
}

}  // namespace catmotif::test
