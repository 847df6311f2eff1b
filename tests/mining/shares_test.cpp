#include <algorithm>
#include <barrier>
#include <cstddef>
#include <future>
#include <span>
#include <vector>

#include <catmotif/mining/mine.hpp>
#include <catmotif/mining/shares.hpp>

#include "mining/naive.hpp"
#include "support/catch.hpp"

namespace catmotif::test {
namespace {

/// Mines with a thread for each share; share i starts at row `cuts[i]`. Returns the miner of the last.
Miner mine_in_threads(const SparseMatrix<>& matrix, const std::vector<std::size_t>& cuts,
                      const MiningOptions& options) {
    std::barrier<> meeting(static_cast<std::ptrdiff_t>(cuts.size()));
    std::vector<std::vector<Weight>> posted(cuts.size());
    const auto mine = [&](std::size_t party) {
        SparseMatrix<> share(matrix.columns());
        for (std::size_t row = cuts[party]; row < (party + 1 < cuts.size() ? cuts[party + 1] : matrix.rows()); ++row) {
            share.add_row(matrix.row(row), row_weight(matrix, row));
        }
        return mine_shares(share, options, [&](std::span<Weight> numbers) {
            posted[party].assign(numbers.begin(), numbers.end());
            meeting.arrive_and_wait();
            std::fill(numbers.begin(), numbers.end(), 0);
            for (const std::vector<Weight>& part : posted) {
                std::transform(part.begin(), part.end(), numbers.begin(), numbers.begin(), std::plus<>());
            }
            meeting.arrive_and_wait();
        });
    };
    std::vector<std::future<Miner>> miners;
    for (std::size_t party = 0; party < cuts.size(); ++party) {
        miners.push_back(std::async(std::launch::async, mine, party));
    }
    return miners.back().get();
}

}  // namespace

TEST_CASE("Shares of the rows, empty ones too, give what all the rows give") {
    const SparseMatrix<> matrix = Shape{120, 8, 0.6, 5, 1, 3}.draw(4);
    const MiningOptions options{.support = 0.03,
                                .kind = GENERATE(ItemsetKind::all, ItemsetKind::closed, ItemsetKind::maximal),
                                .max_length = GENERATE(std::size_t{4}, std::size_t{99}),
                                .threads = 1};
    const Miner miner = mine_in_threads(matrix, {0, 1, 1, 90}, options);
    REQUIRE(!miner.find<Rule>().empty());
    CHECK(in_order(miner.find<Itemset>()) == in_order(find_itemsets(matrix, options)));
    CHECK(in_order(miner.find<Rule>()) == in_order(find_rules(matrix, options)));
}

TEST_CASE("Shares sum more pairs than one batch holds") {
    const SparseMatrix<> matrix = Shape{900, 1700, 0.006}.draw(2);
    const MiningOptions options{.min_count = 2, .threads = 1};
    CHECK((in_order(mine_in_threads(matrix, {0, 400}, options).find<Itemset>()) ==
           in_order(find_itemsets(matrix, options))));
}

TEST_CASE("Shares agree on the common items, and sum their classes") {
    const SparseMatrix<> matrix = Shape{150, 12, 0.85, 4}.draw(6);
    const MiningOptions options{.support = 0.3, .threads = 1};
    CHECK((in_order(mine_in_threads(matrix, {0, 2, 2, 100}, options).find<Itemset>()) ==
           in_order(find_itemsets(matrix, options))));
}

TEST_CASE("A runaway in one share stops them all") {
    const SparseMatrix<> matrix = Shape{1, 45, 1}.draw(0);
    CHECK_THROWS_AS(mine_in_threads(matrix, {0, 1}, {.min_count = 1, .threads = 1}), TooManyResults);
}

}  // namespace catmotif::test
