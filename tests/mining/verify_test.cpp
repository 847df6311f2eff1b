#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <catmotif/mining/agreement.hpp>
#include <catmotif/mining/mine.hpp>

#include "mining/naive.hpp"
#include "support/catch.hpp"

namespace catmotif::test {
namespace {

/// A result without its counts.
template <MiningResult Result>
Flat unweighed(Flat result) {
    result.resize(result.size() - (std::same_as<Result, Rule> ? 3 : 1));
    return result;
}

/// Verifying leaves exactly those of the summary's results that are also the rows', with the rows' counts. Returns
/// whether some are kept and some are not.
template <MiningResult Result>
bool check_verified(const SparseMatrix<>& summary, const SparseMatrix<>& rows, MiningOptions options) {
    std::map<Flat, Flat> truth;
    for (const Flat& result : in_order(Miner(rows, options).find<Result>())) {
        truth.emplace(unweighed<Result>(result), result);
    }
    const std::vector<Flat> claimed = in_order(Miner(summary, options).find<Result>());
    std::vector<Flat> expected;
    for (const Flat& result : claimed) {
        if (const auto found = truth.find(unweighed<Result>(result)); found != truth.end()) {
            expected.push_back(found->second);
        }
    }
    for (const MiningAlgorithm algorithm : {MiningAlgorithm::eclat, MiningAlgorithm::apriori}) {
        options.algorithm = algorithm;
        const Miner miner = Miner(summary, options).verify_on(rows);
        REQUIRE((in_order(miner.find<Result>()) == expected));
        REQUIRE(miner.survey<Result>().count == expected.size());
        REQUIRE(miner.survey<Result>(3).count == expected.size());
    }
    return !expected.empty() && expected.size() < claimed.size();
}

/// The number of kinds of result, of six, for which `check_verified` returns true.
int check_each_kind(const SparseMatrix<>& summary, const SparseMatrix<>& rows, MiningOptions options) {
    int telling = 0;
    for (const ItemsetKind kind : {ItemsetKind::all, ItemsetKind::closed, ItemsetKind::maximal}) {
        CAPTURE(rows.rows(), rows.columns(), static_cast<int>(kind), options.max_length);
        options.kind = kind;
        telling += static_cast<int>(check_verified<Itemset>(summary, rows, options));
        telling += static_cast<int>(check_verified<Rule>(summary, rows, options));
    }
    return telling;
}

}  // namespace

TEST_CASE("Verifying a summary keeps its true results and no others") {
    Random random(3);
    int telling = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Shape shape{1 + random.below(30),
                    2 + static_cast<std::uint32_t>(random.below(7)),
                    0.3 + 0.65 * random.uniform(),
                    3,
                    1,
                    1 + static_cast<std::uint32_t>(seed % 2)};
        const SparseMatrix<> rows = shape.draw(seed);
        shape.rows = 1 + random.below(30);
        shape.columns -= static_cast<std::uint32_t>(seed % 3 == 0);
        telling += check_each_kind(
            shape.draw(seed + seed % 5), rows,
            {.support = 0.05 + 0.3 * random.uniform(), .confidence = 0.6, .max_length = 2 + random.below(12)});
    }
    CHECK(telling > 100);
}

TEST_CASE("A summary is verified whatever forms its rows and the real ones take") {
    const Shape shape = GENERATE(Shape{200, 15, 0.62, 1, 24},     // masks and cubes
                                 Shape{60, 13, 0.9, 3, 36},       // common items
                                 Shape{100, 14, 0.6, 3000, 10},   // counts of 32 bits, and of 16 in the summary
                                 Shape{300, 70, 0.22, 1, 9},      // bitmaps
                                 Shape{3000, 13, 0.6, 1, 390},    // long bitmaps, and masks in the summary
                                 Shape{500, 6, 0.6, 5, 1, 120},   // lists with implied items
                                 Shape{700, 90, 0.03, 1, 3, 2});  // items that are frequent in only one
    Shape fewer = shape;
    fewer.rows /= 3;
    const double support = static_cast<double>(shape.least_rows) / static_cast<double>(shape.rows);
    CHECK(check_each_kind(fewer.draw(1), shape.draw(1), {.support = support, .confidence = 0.6}) >= 2);
}

TEST_CASE("Precision and recall match results by their items") {
    const Itemsets found = find_itemsets(SparseMatrix<>{{0, 1}, {2}}, {.min_count = 1});
    const Itemsets truth = find_itemsets(SparseMatrix<>{{0, 3}, {1}, {1}, {4}}, {.min_count = 1});
    CHECK(compare_results(found, truth).precision() == 0.5);
    CHECK(compare_results(found, truth).recall() == 0.4);
    CHECK(compare_results(Itemsets(), truth).precision() == 1);
    CHECK(compare_results(Itemsets(), truth).recall() == 0);

    const Items body{0};
    Rules some;
    Rules others;
    some.add({body, 1});
    others.add({body, 2});
    others.add({body, 1});
    CHECK(compare_results(some, others).shared == 1);
}

}  // namespace catmotif::test
