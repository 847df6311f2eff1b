#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include <catmotif/matrix/bit_matrix.hpp>
#include <catmotif/mining/mine.hpp>

#include "mining/naive.hpp"
#include "support/catch.hpp"

namespace catmotif::test {
namespace {

SparseMatrix<> one_basket(std::size_t size) {
    std::vector<std::uint32_t> items(size);
    std::iota(items.begin(), items.end(), 0U);
    SparseMatrix<> matrix;
    matrix.add_row(items);
    return matrix;
}

}  // namespace

TEST_CASE("Thresholds hold as typed") {
    SparseMatrix<> matrix;
    matrix.add_row({0, 1}, 7);
    matrix.add_row({0}, 43);
    const MiningAlgorithm algorithm = GENERATE(MiningAlgorithm::eclat, MiningAlgorithm::apriori);
    CHECK(Miner(matrix, {.support = 0.14}).min_count() == 7);
    CHECK(count_itemsets(matrix, {.support = 0.14, .algorithm = algorithm}) == 3);
    CHECK(count_itemsets(matrix, {.support = 0.1401, .algorithm = algorithm}) == 1);
    CHECK(count_rules(matrix, {.support = 0.14, .confidence = 0.14, .algorithm = algorithm}) == 2);
    CHECK(count_rules(matrix, {.support = 0.14, .confidence = 0.1401, .algorithm = algorithm}) == 1);
}

TEST_CASE("A rule's measures follow their definitions") {
    const SparseMatrix<> matrix{{0, 1}, {0, 1}, {0, 1}, {0}, {1}, {2}, {2}, {}};
    const Rules rules = find_rules(matrix, {.min_count = 3, .confidence = 0.75});
    REQUIRE(in_order(rules) == std::vector<Flat>{{0, 1, 3, 4, 4}, {1, 0, 3, 4, 4}});
    CHECK(rules[0].support() == 0.375);
    CHECK(rules[0].confidence() == 0.75);
    CHECK(rules[0].lift() == 1.5);
}

TEST_CASE("Degenerate baskets give what the definitions give") {
    const MiningAlgorithm algorithm = GENERATE(MiningAlgorithm::eclat, MiningAlgorithm::apriori);
    const auto mine = [&](const SparseMatrix<>& matrix, double support, ItemsetKind kind = ItemsetKind::all) {
        return as_set(find_itemsets(matrix, {.support = support, .kind = kind, .algorithm = algorithm}));
    };
    const SparseMatrix<> identical{{1, 4}, {1, 4}, {1, 4}};
    CHECK(mine(identical, 1) == std::vector<Flat>{{1, 3}, {1, 4, 3}, {4, 3}});
    CHECK(mine(identical, 1, ItemsetKind::closed) == std::vector<Flat>{{1, 4, 3}});

    const SparseMatrix<> singles{{0}, {1}, {0}};
    CHECK(mine(singles, 0.1, ItemsetKind::maximal) == std::vector<Flat>{{0, 2}, {1, 1}});
    CHECK(count_rules(singles, {.min_count = 1, .confidence = 0, .algorithm = algorithm}) == 0);
    CHECK(mine(singles, 0.9).empty());

    const SparseMatrix<> everywhere{{0, 2}, {1, 2}, {2}};
    CHECK(mine(everywhere, 1) == std::vector<Flat>{{2, 3}});
    CHECK(mine(everywhere, 0.1, ItemsetKind::closed) == std::vector<Flat>{{0, 2, 1}, {1, 2, 1}, {2, 3}});

    CHECK(mine({}, 0.5).empty());
    CHECK(mine(SparseMatrix<>{{}, {}}, 0.5, ItemsetKind::closed).empty());
}

TEST_CASE("Any matrix type is mined, with columns of any size") {
    const SparseMatrix<> matrix = Shape{50, 9, 0.5, 4}.draw(1);
    CHECK(in_order(find_itemsets(BitMatrix<>(matrix), {.min_count = 9})) ==
          in_order(find_itemsets(matrix, {.min_count = 9})));
    constexpr std::int64_t far = std::int64_t{1} << 50U;
    const SparseMatrix<std::int64_t> wide{{3, far}, {3, far}, {far + 1}};
    CHECK(as_set(find_itemsets(wide, {.min_count = 2})) == std::vector<Flat>{{3, 2}, {3, far, 2}, {far, 2}});
}

TEST_CASE("Huge results are counted, and never listed") {
    const SparseMatrix<> basket = one_basket(45);
    CHECK(count_itemsets(basket, {.min_count = 1}) == (std::uint64_t{1} << 45U) - 1);
    CHECK(count_rules(basket, {.min_count = 1}) == 45 * ((std::uint64_t{1} << 44U) - 1));
    CHECK(count_itemsets(basket, {.min_count = 1, .max_length = 3}) == 45 + 990 + 14190);
    CHECK(find_itemsets(basket, {.min_count = 1, .kind = ItemsetKind::closed})[0].items.size() == 45);
    CHECK(find_rules(basket, {.min_count = 1, .kind = ItemsetKind::maximal}).size() == 45);
    CHECK_THROWS_AS(
        for_each_itemset(basket, {.min_count = 1}, [](const Itemset&) { throw std::logic_error("listed"); }),
        TooManyResults);
    CHECK_THROWS_AS(find_rules(basket, {.min_count = 1}), TooManyResults);
    std::size_t rules = 0;
    for_each_rule(basket, {.min_count = 1, .max_length = 2}, [&](const Rule&) { ++rules; });
    CHECK(rules == 1980);
    MiningOptions apriori{.min_count = 1, .algorithm = MiningAlgorithm::apriori};
    CHECK_THROWS_AS(count_itemsets(basket, apriori), TooManyResults);
    apriori.max_results = MiningOptions::unlimited;
    CHECK(count_itemsets(basket, apriori) == (std::uint64_t{1} << 45U) - 1);
    CHECK(Miner(basket, {.min_count = 1}).verify_on(one_basket(40)).survey<Itemset>().count ==
          (std::uint64_t{1} << 40U) - 1);
}

TEST_CASE("Rules are not drawn from an itemset whose bodies would fill the memory") {
    CHECK_THROWS_WITH(count_rules(one_basket(5001), {.min_count = 1, .kind = ItemsetKind::closed}),
                      contains("up to 5000"));
}

TEST_CASE("The limit on results is exact") {
    CHECK(find_itemsets(one_basket(4), {.min_count = 1, .max_results = 15}).size() == 15);
    CHECK_THROWS_WITH(find_itemsets(one_basket(4), {.min_count = 1, .max_results = 14}), contains("limit of 14"));
}

TEST_CASE("A count past 64 bits is an error") {
    CHECK(count_itemsets(one_basket(64), {.min_count = 1}) == UINT64_MAX);
    CHECK_THROWS_WITH(count_itemsets(one_basket(65), {.min_count = 1}), contains("64 bits"));
    CHECK_THROWS_WITH(count_itemsets(one_basket(300), {.min_count = 1, .max_length = 40}), contains("64 bits"));
    CHECK_THROWS_WITH(count_rules(one_basket(64), {.min_count = 1}), contains("64 bits"));

    SparseMatrix<> heavy;
    heavy.add_row({0, 1, 2, 3}, UINT64_MAX - 1);
    heavy.add_row({0, 3}, 1);
    CHECK(as_set(find_itemsets(heavy, {.support = 1, .kind = ItemsetKind::closed})) ==
          std::vector<Flat>{{0, 3, UINT64_MAX}});
    heavy.add_row({1});
    CHECK_THROWS_AS(count_itemsets(heavy, {.min_count = 1}), LimitError);
}

TEST_CASE("Maximal itemsets are found among closed ones too many to visit") {
    SparseMatrix<> matrix;
    for (std::uint32_t lacked = 0; lacked < 90; ++lacked) {
        Items items(90);
        std::iota(items.begin(), items.end(), Item{0});
        matrix.add_row(without(items, lacked));
    }
    CHECK(count_itemsets(matrix, {.min_count = 1, .kind = ItemsetKind::maximal}) == 90);
}

TEST_CASE("Mining options out of range are refused") {
    const SparseMatrix<> matrix{{0}};
    CHECK_THROWS_AS(Miner(matrix, {}), ArgumentError);
    CHECK_THROWS_AS(Miner(matrix, {.support = 0.5, .min_count = 1}), ArgumentError);
    CHECK_THROWS_WITH(Miner(matrix, {.support = GENERATE(0.0, -1.0, 2.0, std::nan(""))}), contains("2%"));
    CHECK_THROWS_AS(Miner(matrix, {.min_count = 0}), ArgumentError);
    CHECK_THROWS_AS(Miner(matrix, {.min_count = 1, .confidence = 80}), ArgumentError);
    CHECK_THROWS_AS(Miner(matrix, {.min_count = 1, .max_length = 0}), ArgumentError);
}

TEST_CASE("Callbacks run on the calling thread, and can stop the work") {
    const SparseMatrix<> basket = one_basket(28);
    const std::thread::id caller = std::this_thread::get_id();
    std::size_t calls = 0;
    bool elsewhere = false;
    const auto stop_soon = [&](const Itemset&) {
        elsewhere |= std::this_thread::get_id() != caller;
        if (++calls == 100'000) {
            throw std::range_error("enough");
        }
    };
    CHECK_THROWS_AS(for_each_itemset(basket, {.min_count = 1, .threads = 4}, stop_soon), std::range_error);
    CHECK_FALSE(elsewhere);

    const MiningOptions cancelled{
        .min_count = 1, .threads = 4, .progress = [](const Progress& progress) { return progress.done < 100; }};
    CHECK_THROWS_AS(for_each_itemset(basket, cancelled, [](const Itemset&) {}), Cancelled);
}

TEST_CASE("Apriori stops when its tree outgrows its memory") {
    const MiningOptions options{.min_count = 1};
    const detail::RankedRows rows = detail::rank_rows(Shape{40, 20, 0.6}.draw(1), options);
    CHECK_THROWS_WITH(detail::Apriori(rows, options, {}, 1'000'000).run(), contains("more than 1 MB"));
}

}  // namespace catmotif::test
