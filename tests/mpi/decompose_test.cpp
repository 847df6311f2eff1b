#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <vector>

#include <catmotif/mpi/decompose.hpp>
#include <catmotif/mpi/sample.hpp>

#include "ranks.hpp"
#include "support/matrices.hpp"

using namespace catmotif;
using namespace catmotif::test;

namespace {

SparseMatrix<> sorted_rows(const SparseMatrix<>& matrix) {
    std::vector<std::uint32_t> order = detail::identity_order(matrix.rows());
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
        return columns_of(matrix.row(a)) < columns_of(matrix.row(b));
    });
    SparseMatrix<> sorted(matrix.columns());
    for (const std::uint32_t row : order) {
        sorted.add_row(matrix.row(row), row_weight(matrix, row));
    }
    return sorted;
}

/// Decomposes `all` in shares, and checks every promise on the labels of all ranks, end to end.
template <Distance Measure = HammingDistance>
Decomposition<> checked_on_ranks(mpi::Communicator& ranks, const SparseMatrix<>& all, const DecomposeOptions& options,
                                 std::optional<std::size_t> depth = {}) {
    const Partitioner<DefaultInit, DiscreteObjective, Measure> partitioner;
    const Decomposition<> own = mpi::decompose(ranks, own_rows(all, ranks), options, partitioner, depth);
    Decomposition<> whole(own.patterns(), ranks.gather(own.labels()).values, own.hierarchy(),
                          {own.radius(), own.errors()});
    check_decomposition(all, whole, Measure{});
    CHECK(std::ranges::equal(ranks.broadcast(0, own.hierarchy().parents()), own.hierarchy().parents()));
    std::map<Columns, Label> label_of;
    std::size_t parted = 0;
    for (std::size_t row = 0; row < all.rows(); ++row) {
        const Label label = whole.labels()[row];
        parted += label_of.emplace(columns_of(all.row(row)), label).first->second == label ? 0U : 1U;
    }
    CHECK(parted == 0);
    if (options.radius && !depth) {
        CHECK(whole.radius() == *options.radius);
        CHECK((!label_of.contains({}) || whole.patterns().row(label_of[{}]).empty()));
    }
    return whole;
}

}  // namespace

TEST_CASE("the radius holds on the true rows of all ranks", "[library]") {
    on_ranks({1, 2, 3, 5}, [](mpi::Communicator& ranks) {
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
            INFO("seed " << seed);
            const SparseMatrix<> given = noisy_matrix(seed, seed < 5 ? seed : 30 * seed, seed % 5 == 0);
            const SparseMatrix<> all = seed % 2 == 0 ? sorted_rows(given) : given;
            DecomposeOptions options{.radius = static_cast<double>(seed % 7),
                                     .refine = seed % 8 != 7,
                                     .pattern_cost = seed % 8 == 2 ? fewest_patterns : 0,
                                     .threads = 1};
            const Decomposition<> result = checked_on_ranks(ranks, all, options);
            if (ranks.size() == 1) {
                CHECK(result == decompose(all, options));
            }
            options.radius = static_cast<double>(seed % 5) / 5;
            checked_on_ranks<JaccardDistance>(ranks, all, options);
        }
    });
}

TEST_CASE("neither threads nor vector code change the ranks' result", "[library]") {
    on_ranks({2}, [](mpi::Communicator& ranks) {
        const SparseMatrix<> all = noisy_matrix(9, 4000);
        CHECK(checked_on_ranks(ranks, all, {.radius = 4, .threads = 1, .instruction_set = InstructionSet::portable}) ==
              checked_on_ranks(ranks, all, {.radius = 4, .threads = 3}));
    });
}

TEST_CASE("ranks keep a budget, and choose a radius as one machine does", "[library]") {
    on_ranks({2, 3, 5}, [](mpi::Communicator& ranks) {
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            INFO("seed " << seed);
            const SparseMatrix<> all = noisy_matrix(seed + ranks.size(), seed == 0 ? 2 : 200);
            const std::size_t most = 1 + seed * seed;
            CHECK(checked_on_ranks(ranks, all, {.max_patterns = most, .refine = seed != 2, .threads = 1}).size() <=
                  most);
            CHECK(checked_on_ranks(ranks, all, {.threads = 1}).radius() == decompose(all, {.threads = 1}).radius());
        }
    });
}

TEST_CASE("ranks choose from one machine's sample", "[library]") {
    on_ranks({3}, [](mpi::Communicator& ranks) {
        const SparseMatrix<> all = noisy_matrix(7, 5000, true);
        const RadiusChoice expected = choose_radius(all, {.threads = 1});
        const RadiusChoice got = mpi::choose_radius(ranks, own_rows(all, ranks), {.threads = 1});
        CHECK(got.radius == expected.radius);
        CHECK(got.pattern_cost == expected.pattern_cost);
        CHECK(got.reason == expected.reason);
    });
}

TEST_CASE("a cut across ranks gives each group the centre of all its rows", "[library]") {
    on_ranks({2, 5}, [](mpi::Communicator& ranks) {
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            INFO("seed " << seed);
            const SparseMatrix<> all = noisy_matrix(seed, 300, seed % 2 == 0);
            const DecomposeOptions options{.radius = 1, .threads = 1};
            const Decomposition<> got = checked_on_ranks(ranks, all, options, seed % 3);
            const Decomposition<> expected = cut(checked_on_ranks(ranks, all, options), all, seed % 3);
            std::size_t differing = 0;
            for (std::size_t row = 0; row < all.rows(); ++row) {
                const auto pattern = got.patterns().row(got.labels()[row]);
                differing += std::ranges::equal(pattern, expected.patterns().row(expected.labels()[row])) ? 0U : 1U;
            }
            CHECK(differing == 0);
            CHECK(got.radius() == expected.radius());
        }
    });
}

TEST_CASE("rows are dealt out evenly, however alike they are", "[library]") {
    on_ranks({5}, [](mpi::Communicator& ranks) {
        detail::WeightedRows own{.columns = 2040};
        for (std::uint32_t row = 0; row < 2000 && ranks.rank() == 3; ++row) {
            Columns ones = detail::identity_order(row % 3 == 0 ? 40 : 0);
            ones.push_back(40 + row);
            own.list.add(ones);
            own.weights.push_back(1);
        }
        const detail::RoutedRows routed(ranks, own, {});
        const std::size_t load = routed.rows().list.ids.size() + routed.rows().rows();
        CHECK(4 * load < ranks.total(load));
    });
}

TEST_CASE("a sample does not depend on the shares", "[library]") {
    const SparseMatrix<> all = noisy_matrix(3, 500, true);
    SparseMatrix<> alone;
    on_ranks({1, 3}, [&](mpi::Communicator& ranks) {
        const SparseMatrix<> rows = mpi::sample(ranks, own_rows(all, ranks), 40).rows;
        CHECK(total_weight(rows) == total_weight(all));
        CHECK(rows.rows() > 35);
        alone = ranks.size() == 1 ? rows : alone;
        CHECK((ranks.rank() != 0 || rows == alone));
    });
}

TEST_CASE("ranks that disagree, or cancel, all throw", "[library]") {
    on_ranks({3}, [](mpi::Communicator& ranks) {
        const SparseMatrix<> share = own_rows(noisy_matrix(6, 300), ranks);
        CHECK_THROWS_WITH(mpi::decompose(ranks, SparseMatrix<>(ranks.rank()), {.radius = 1}), contains("columns"));
        CHECK_THROWS_WITH(mpi::decompose(ranks, share, {.radius = ranks.rank()}), contains("options"));
        CHECK_THROWS_AS(mpi::decompose(ranks, share, {.radius = -1}), ArgumentError);
        const auto progress = [&](const Progress& now) { return ranks.rank() != 2 || now.stage != "refining"; };
        CHECK_THROWS_AS(mpi::decompose(ranks, share, {.radius = 2, .threads = 1, .progress = progress}), Cancelled);
    });
}

TEST_CASE("very many rows that share nothing take no step each", "[library]") {
    on_ranks({2}, [](mpi::Communicator& ranks) {
        SparseMatrix<> all;
        for (std::array<std::size_t, 100> row{}; all.rows() < 2000; all.add_row(row)) {
            std::iota(row.begin(), row.end(), all.ones());
        }
        std::size_t steps = 0;
        const Partitioner counting{[&](RowGroup& group, Random& random, GroupPattern& pattern) {
            ++steps;
            RowInit{}(group, random, pattern);
        }};
        CHECK(mpi::decompose(ranks, own_rows(all, ranks), {.radius = 1, .threads = 1}, counting).size() == 2000);
        CHECK(steps == 0);
    });
}
