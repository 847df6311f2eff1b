#include <algorithm>
#include <cstddef>
#include <iterator>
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
void check_verified(const SparseMatrix<>& summary, const SparseMatrix<>& rows, const MiningOptions& options) {
    const Results<Result> truth = Miner(rows, options).find<Result>();
    const Agreement before = compare_results(Miner(summary, options).find<Result>(), truth);
    REQUIRE(before.shared > 0);
    REQUIRE(before.shared < before.found);

    const Miner miner = Miner(summary, options).verify_on(rows);
    const std::vector<Flat> verified = as_set(miner.find<Result>());
    const std::vector<Flat> all = as_set(truth);
    CHECK(verified.size() == before.shared);
    CHECK(miner.survey<Result>().count == before.shared);
    CHECK(std::includes(all.begin(), all.end(), verified.begin(), verified.end()));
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
