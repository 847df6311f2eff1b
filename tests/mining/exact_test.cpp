#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include <catmotif/mining/mine.hpp>

#include "mining/naive.hpp"
#include "support/catch.hpp"

namespace catmotif::test {
namespace {

std::vector<Flat> best_by_sorting(const Itemsets& itemsets, std::size_t top) {
    std::vector<std::tuple<Weight, std::size_t, Flat>> keyed;
    for (const Itemset& itemset : itemsets) {
        keyed.emplace_back(~itemset.count, itemset.items.size(), flat(itemset));
    }
    std::sort(keyed.begin(), keyed.end());
    std::vector<Flat> best;
    for (std::size_t at = 0; at < std::min(top, keyed.size()); ++at) {
        best.push_back(std::get<Flat>(keyed[at]));
    }
    return best;
}

std::vector<Flat> best_by_sorting(const Rules& rules, std::size_t top) {
    std::vector<std::tuple<double, Weight, std::size_t, Flat>> keyed;
    for (const Rule& rule : rules) {
        keyed.emplace_back(-rule.confidence(), ~rule.count, rule.body.size(), flat(rule));
    }
    std::sort(keyed.begin(), keyed.end());
    std::vector<Flat> best;
    for (std::size_t at = 0; at < std::min(top, keyed.size()); ++at) {
        best.push_back(std::get<Flat>(keyed[at]));
    }
    return best;
}

/// Every way to mine gives `expected`, and all give it in one order.
template <MiningResult Result>
void check_all_miners(const SparseMatrix<>& matrix, MiningOptions options, const Results<Result>& expected) {
    options.threads = 1;
    std::vector<Miner> miners{{matrix, options}};
    options.threads = 3;
    options.instruction_set = InstructionSet::portable;
    miners.emplace_back(matrix, options);
    options.threads = 2;
    options.algorithm = MiningAlgorithm::apriori;
    miners.emplace_back(matrix, options);

    const Results<Result> first = miners.front().find<Result>();
    REQUIRE(first.size() == expected.size());
    REQUIRE((as_set(first) == as_set(expected)));
    const std::vector<Flat> order = in_order(first);
    const std::vector<Flat> best = best_by_sorting(expected, 12);
    for (const Miner& miner : miners) {
        CAPTURE(&miner - miners.data());
        REQUIRE((in_order(miner.find<Result>()) == order));
        const Survey<Result> survey = miner.survey<Result>(12);
        REQUIRE(survey.count == expected.size());
        REQUIRE(in_order(survey.top) == best);
        REQUIRE(miner.survey<Result>().count == expected.size());
    }
}

void check_shape(const Shape& shape, std::uint64_t seed, std::size_t max_length) {
    const SparseMatrix<> matrix = shape.draw(seed);
    const Counts frequent = naive_frequent(matrix, shape.min_count());
    for (const ItemsetKind kind : {ItemsetKind::all, ItemsetKind::closed, ItemsetKind::maximal}) {
        CAPTURE(shape.rows, shape.columns, shape.heaviest, seed, static_cast<int>(kind), max_length);
        const MiningOptions options{
            .min_count = shape.min_count(), .confidence = 0.6, .kind = kind, .max_length = max_length};
        const Itemsets itemsets = naive_itemsets(frequent, options);
        check_all_miners(matrix, options, itemsets);
        check_all_miners(matrix, options, naive_rules(frequent, itemsets, 60));
    }
}

}  // namespace

TEST_CASE("Small random inputs are mined as brute force mines them") {
    Random random(1);
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const Shape shape{random.below(40),
                          1 + static_cast<std::uint32_t>(random.below(9)),
                          0.1 + 0.85 * random.uniform(),
                          seed % 2 == 0 ? 1 : 1 + random.below(9),
                          1 + random.below(4),
                          1 + static_cast<std::uint32_t>(random.below(2))};
        check_shape(shape, seed, seed % 3 == 0 ? 1 + random.below(6) : MiningOptions::unlimited);
    }
}

TEST_CASE("Each form of the rows and width of the counts is mined as brute force mines it") {
    constexpr Weight huge = Weight{1} << 40U;
    const Shape shape = GENERATE(Shape{200, 17, 0.62, 1, 24},       // masks, too wide for one cube
                                 Shape{60, 14, 0.96, 3, 38},        // twelve common items, and rarer ones
                                 Shape{400, 13, 0.8, 9, 80},        // too many classes of common items
                                 Shape{100, 16, 0.6, 100'000, 10},  // counts of 32 bits
                                 Shape{100, 16, 0.6, huge, 10},     // counts of 64 bits
                                 Shape{300, 70, 0.22, 1, 9},        // bitmaps
                                 Shape{300, 70, 0.2, huge, 8},      // bitmaps with planes
                                 Shape{3000, 13, 0.6, 1, 390},      // long bitmaps that become masks
                                 Shape{5000, 22, 0.3, 2, 150},      // long bitmaps that are squeezed or blanked
                                 Shape{40, 40, 0.35, 1, 5},         // masks of over 32 items
                                 Shape{700, 600, 0.008, 3, 2},      // lists
                                 Shape{500, 6, 0.6, 5, 1, 120},     // lists with implied and twin items
                                 Shape{300, 80, 0.035, 1, 2, 2},    // lists or bitmaps below the root
                                 Shape{900, 900, 0.002, 1, 1, 2});  // lists below the root
    check_shape(shape, 7, MiningOptions::unlimited);
    if (shape.heaviest == 1) {
        check_shape(shape, 8, shape.density > 0.5 ? 4 : 2);
    }
}

TEST_CASE("Results of many batches come in one order on any number of threads") {
    const SparseMatrix<> matrix = Shape{300, 22, 0.7}.draw(3);
    const auto digest = [&](int threads, ItemsetKind kind) {
        std::uint64_t hash = 0;
        std::size_t size = 0;
        for_each_itemset(matrix, {.min_count = 24, .kind = kind, .threads = threads}, [&](const Itemset& itemset) {
            for (const Item item : itemset.items) {
                hash = detail::scramble(hash + item + itemset.count);
            }
            ++size;
        });
        REQUIRE(size > 3 * detail::Visitor::batch);
        return hash;
    };
    const ItemsetKind kind = GENERATE(ItemsetKind::all, ItemsetKind::closed, ItemsetKind::maximal);
    const std::uint64_t serial = digest(1, kind);
    CHECK(digest(2, kind) == serial);
    CHECK(digest(7, kind) == serial);
}

}  // namespace catmotif::test
