#include <algorithm>
#include <cstddef>
#include <vector>

#include <catmotif/mining/agreement.hpp>
#include <catmotif/mining/itemset_counter.hpp>
#include <catmotif/mining/mine.hpp>

#include "mining/naive.hpp"
#include "support/catch.hpp"

namespace catmotif::test {
namespace {

/// Verifying leaves exactly those of the summary's results that are also the rows', with the rows' counts.
template <MiningResult Result>
void check_verified(const SparseMatrix<>& summary, const SparseMatrix<>& rows, MiningOptions options) {
    const Results<Result> truth = Miner(rows, options).find<Result>();
    const Agreement before = compare_results(Miner(summary, options).find<Result>(), truth);
    REQUIRE(before.shared > 0);
    REQUIRE(before.shared < before.found);

    const std::vector<Flat> all = as_set(truth);
    for (const MiningAlgorithm algorithm : {MiningAlgorithm::eclat, MiningAlgorithm::apriori}) {
        options.algorithm = algorithm;
        const Miner miner = Miner(summary, options).verify_on(rows);
        const Results<Result> found = miner.find<Result>();
        const std::vector<Flat> verified = as_set(found);
        CHECK(verified.size() == before.shared);
        CHECK(std::includes(all.begin(), all.end(), verified.begin(), verified.end()));
        CHECK((in_order(found) ==
               in_order(ItemsetCounter(rows, options).verify(Miner(summary, options).find<Result>()))));
        CHECK(miner.survey<Result>().count == before.shared);
        CHECK(miner.survey<Result>(3).count == before.shared);
    }
}

}  // namespace

TEST_CASE("Given itemsets are counted as a scan of the rows counts them") {
    const Shape shape = GENERATE(Shape{900, 12, 0.6}, Shape{900, 90, 0.3, 1000}, Shape{300, 200, 0.05, 2});
    const InstructionSet set = GENERATE(InstructionSet::best, InstructionSet::portable);
    const SparseMatrix<> matrix = shape.draw(5);
    Random random(2);
    Itemsets itemsets;
    std::vector<Weight> expected;
    for (std::size_t made = 0; made < 300; ++made) {
        Items items;
        for (Item item = 0; item < shape.columns + 1; ++item) {
            if (random.below(shape.columns) < 2) {
                items.push_back(item);
            }
        }
        itemsets.add({items});
        expected.push_back(0);
        for (std::size_t row = 0; row < matrix.rows(); ++row) {
            const bool held = std::includes(matrix.row(row).begin(), matrix.row(row).end(), items.begin(), items.end());
            expected.back() += held ? row_weight(matrix, row) : 0;
        }
    }
    CHECK(ItemsetCounter(matrix, {.min_count = 1, .instruction_set = set}).count(itemsets) == expected);
}

TEST_CASE("Verifying a summary keeps its true results and no others") {
    const Shape shape{200, 9, 0.6, 3, 8, 2};
    const SparseMatrix<> rows = shape.draw(1);
    const MiningOptions options{.min_count = shape.min_count(),
                                .confidence = 0.6,
                                .kind = GENERATE(ItemsetKind::all, ItemsetKind::closed, ItemsetKind::maximal)};
    check_verified<Itemset>(shape.draw(2), rows, options);
    check_verified<Rule>(shape.draw(2), rows, options);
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
    const MiningOptions options{
        .support = support, .confidence = 0.6, .max_length = GENERATE(std::size_t{4}, MiningOptions::unlimited)};
    CAPTURE(shape.rows, shape.columns, options.max_length);
    check_verified<Itemset>(fewer.draw(2), shape.draw(1), options);
    check_verified<Rule>(fewer.draw(2), shape.draw(1), options);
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
