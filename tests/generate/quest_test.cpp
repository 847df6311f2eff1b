#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>

#include <catmotif/generate/quest.hpp>

#include "support/catch.hpp"

namespace catmotif::test {

TEST_CASE("Quest baskets have the shape of the published sets") {
    const SparseMatrix<> baskets = generate_quest({.baskets = 7500});
    REQUIRE(baskets.rows() == 7500);
    CHECK(baskets.columns() == 10'000);
    const std::set<std::uint32_t> items(baskets.indices().begin(), baskets.indices().end());
    CHECK(items.size() > 700);
    CHECK(items.size() < 1000);
    CHECK(static_cast<double>(baskets.ones()) / 7500 == Approx(12.5).margin(2));
}

TEST_CASE("Quest baskets are rising and never empty, at the edges of the settings too") {
    const QuestOptions options =
        GENERATE(QuestOptions{.baskets = 200, .items = 1, .patterns = 1},
                 QuestOptions{.baskets = 200, .items = 12, .pattern_length = 50, .correlation = 1},
                 QuestOptions{.baskets = 200, .basket_length = 1, .pattern_length = 1, .confidence = 0},
                 QuestOptions{.baskets = 200, .items = UINT32_MAX, .basket_length = 300, .confidence_deviation = 0});
    QuestGenerator generator(options);
    for (std::size_t made = 0; made < options.baskets; ++made) {
        const auto basket = generator.next();
        REQUIRE(!basket.empty());
        REQUIRE(basket.back() < options.items);
        REQUIRE(std::adjacent_find(basket.begin(), basket.end(), std::greater_equal<>()) == basket.end());
    }
    CHECK(generator.next().empty());
}

TEST_CASE("The seed decides the Quest baskets") {
    CHECK(generate_quest({.baskets = 50, .seed = 1}) == generate_quest({.baskets = 50, .seed = 1}));
    CHECK(generate_quest({.baskets = 50, .seed = 1}) != generate_quest({.baskets = 50, .seed = 2}));
}

TEST_CASE("Quest settings out of range are refused") {
    CHECK_THROWS_AS(generate_quest({.items = 0}), ArgumentError);
    CHECK_THROWS_AS(generate_quest({.patterns = UINT32_MAX}), ArgumentError);
    CHECK_THROWS_WITH(generate_quest({.basket_length = 0}), contains("basket length"));
    CHECK_THROWS_WITH(generate_quest({.confidence = 1.5}), contains("confidence"));
}

}  // namespace catmotif::test
