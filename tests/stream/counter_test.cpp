#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/stream/lossy_counter.hpp>

#include "support/catch.hpp"

namespace catmotif {
namespace {

struct CountedStream {
    LossyCounter<std::int64_t> counter;
    std::map<std::int64_t, Weight> truth{};
};

CountedStream count_skewed(Random& random, Weight per_thousand) {
    CountedStream stream{LossyCounter<std::int64_t>(static_cast<double>(per_thousand) / 1000)};
    const std::uint64_t shift = random.below(5);
    for (std::uint64_t left = random.below(3000); left != 0; --left) {
        const auto key = static_cast<std::int64_t>(random.below(std::uint64_t{1} << random.below(14)) + shift) - 3;
        const Weight copies = random.chance(0.01) ? random.below(200) : 1;
        stream.counter.add(key, copies);
        stream.truth[key] += copies;
    }
    return stream;
}

bool keeps_guarantees(const CountedStream& stream, Weight per_thousand) {
    const Weight total = stream.counter.total();
    const Weight support = per_thousand + 30;
    std::set<std::int64_t> reported;
    for (const auto& item : stream.counter.frequent(static_cast<double>(support) / 1000)) {
        reported.insert(item.key);
    }
    bool holds = true;
    Weight sum = 0;
    for (const auto& [key, count] : stream.truth) {
        const Weight lower = stream.counter.lower_bound(key);
        sum += count;
        holds = holds && lower <= count && count <= stream.counter.upper_bound(key) &&
                (count - lower) * 1000 <= per_thousand * total &&
                (reported.contains(key) ? count * 1000 >= 30 * total : count * 1000 <= support * total);
    }
    const double width = std::ceil(1000 / static_cast<double>(per_thousand));
    const double buckets = std::max(1.0, std::ceil(static_cast<double>(total) / width));
    return holds && sum == total && static_cast<double>(stream.counter.size()) <= width * (1 + std::log(buckets));
}

TEST_CASE("a counter keeps its guarantees and its size bound, through merges and saves") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Weight per_thousand = 1 + random.below(120);
        std::vector<CountedStream> parts;
        while (parts.size() < 6) {
            parts.push_back(count_skewed(random, per_thousand));
            REQUIRE(keeps_guarantees(parts.back(), per_thousand));
        }
        for (; parts.size() > 1; parts.pop_back()) {
            CountedStream& into = parts[random.below(parts.size() - 1)];
            into.counter.merge(LossyCounter<std::int64_t>::from_bytes(parts.back().counter.to_bytes()));
            for (const auto& [key, count] : parts.back().truth) {
                into.truth[key] += count;
            }
            REQUIRE(keeps_guarantees(into, per_thousand));
        }
    }
}

TEST_CASE("a counter pruned to nothing keeps its total") {
    LossyCounter<std::string> counter(0.1);
    for (int i = 0; i < 30; ++i) {
        counter.add(std::to_string(i));
    }
    REQUIRE(counter.size() == 0);
    LossyCounter<std::string> merged(0.1);
    merged.add("a", 9);
    merged.merge(LossyCounter<std::string>::from_bytes(counter.to_bytes()));
    CHECK(merged.total() == 39);
    CHECK(merged.lower_bound("a") == 9);
    CHECK(merged.upper_bound("a") == 12);
    CHECK(merged.upper_bound("7") == 3);
}

TEST_CASE("a counter takes any hashable key, and counts past 32 bits") {
    using Pair = std::pair<int, int>;
    const auto hash = [](const Pair& pair) { return static_cast<std::size_t>(pair.first); };
    LossyCounter<Pair, decltype(hash)> counter(0);
    counter.add({1, 2}, Weight{3} << 31U);
    counter.add({1, 3});
    counter.merge(counter);
    CHECK(counter.lower_bound({1, 2}) == Weight{3} << 32U);
    CHECK(counter.upper_bound({1, 3}) == 2);
    CHECK_THROWS_AS(counter.add({1, 2}, ~Weight{0}), LimitError);
}

TEST_CASE("a counter refuses what does not fit it") {
    CHECK_THROWS_AS(LossyCounter<int>(1.5), ArgumentError);
    CHECK_THROWS_AS(LossyCounter<int>(0.1).merge(LossyCounter<int>(0.2)), ArgumentError);
    LossyCounter<int> counter;
    counter.add(300);
    CHECK_THROWS_AS(LossyCounter<std::string>::from_bytes(counter.to_bytes()), ModelError);
    CHECK_THROWS_AS(LossyCounter<std::uint8_t>::from_bytes(counter.to_bytes()), ModelError);
}

}  // namespace
}  // namespace catmotif
