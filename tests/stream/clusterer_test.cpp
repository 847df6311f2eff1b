#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/stream/clusterer.hpp>

#include "stream/naive_clusterer.hpp"
#include "stream/streams.hpp"
#include "support/catch.hpp"

namespace catmotif {
namespace {

/// Compares labels, histograms and predictions with the twin's, across a save at row `pause`. Returns the clusters.
template <bool Rare>
std::size_t check_against_twin(const Rows<std::uint32_t>& rows, const StreamOptions& options, std::size_t pause) {
    using Clusterer = StreamClusterer<std::conditional_t<Rare, RareValueSimilarity, SupportSimilarity>>;
    test::NaiveClusterer<std::uint32_t, Rare> twin(options);
    std::vector<Label> expected;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        expected.push_back(twin.add(rows[i]));
    }
    Clusterer whole(options);
    REQUIRE((whole.add(rows) == expected));

    Clusterer first(options);
    std::vector<Label> labels = first.add(rows.slice(0, pause));
    Clusterer resumed = Clusterer::from_bytes(first.to_bytes(), {}, {.instruction_set = InstructionSet::portable});
    for (std::size_t i = pause; i < rows.size(); ++i) {
        labels.push_back(resumed.add(rows[i]));
    }
    REQUIRE((labels == expected));
    const std::string bytes = whole.to_bytes();
    REQUIRE((resumed.to_bytes() == bytes));

    bool same = true;
    for (Label cluster = 0; cluster < whole.clusters(); ++cluster) {
        const auto& [size, histograms] = twin.clusters()[cluster];
        std::size_t left = 0;
        for (const auto& histogram : histograms) {
            left += histogram.size();
        }
        for (const ValueCount& entry : whole.histogram(cluster)) {
            const auto theirs = histograms[entry.attribute].at(static_cast<std::uint32_t>(std::stoul(entry.value)));
            same = same && entry.count == theirs.count && entry.max_count == theirs.count + theirs.slack;
            --left;
        }
        same = same && left == 0 && size == whole.size(cluster);
    }
    const std::size_t count = std::min<std::size_t>(rows.size(), 40);
    const std::vector<std::uint32_t> others = test::coded_rows(count, {.attributes = rows.attributes(), .seed = 99});
    for (const Rows<std::uint32_t>& asked : {rows.slice(rows.size() - count, count), Rows(others, rows.attributes())}) {
        const std::vector<Match> matches = whole.predict(asked);
        for (std::size_t i = 0; i < count; ++i) {
            const Match theirs = twin.predict(asked[i]);
            same = same && matches[i].cluster == theirs.cluster && matches[i].similarity == theirs.similarity;
        }
    }
    REQUIRE(same);
    REQUIRE((whole.to_bytes() == bytes));
    return whole.clusters();
}

TEST_CASE("labels equal the twin's, with ties, pruning, missing values and a most for the clusters") {
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const auto pick = test::picker(random);
        const CategoricalOptions shape{
            1 + random.below(9), pick(2U, 3U, 10U, 200U), pick(0U, 3U, 40U), 0.2, pick(0.0, 0.0, 0.15), seed};
        const std::vector<std::uint32_t> codes = test::coded_rows(400, shape, pick(0U, 0U, 1U));
        const StreamOptions options{0.5 * static_cast<double>(random.below(shape.attributes + 3)),
                                    pick(0.0, 0.001, 0.03, 0.07, 0.3, 1.0), pick(0.0, 0.0, 0.14, 0.4),
                                    pick(0U, 0U, 5U, 37U)};
        const auto check = seed % 3 == 0 ? check_against_twin<true> : check_against_twin<false>;
        check(Rows(codes, shape.attributes), options, random.below(400));
    }
}

TEST_CASE("labels equal the twin's while bounds on the shares screen the clusters") {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const auto pick = test::picker(random);
        const std::size_t attributes = seed < 4 ? 399 + seed : pick(3U, 7U, 13U, 22U);
        const CategoricalOptions shape{attributes,          pick(4U, 10U, 40U),   pick(20U, 70U),
                                       pick(0.0, 0.1, 0.3), pick(0.0, 0.0, 0.02), seed};
        const std::vector<std::uint32_t> codes = test::coded_rows(seed < 4 ? 100 : 1500, shape, pick(0U, 0U, 0U, 1U));
        const StreamOptions options{pick(0.45, 0.6) * static_cast<double>(attributes), pick(0.001, 0.05),
                                    pick(0.0, 0.0, 0.3), pick(33U, 70U)};
        const auto check = seed % 3 == 0 ? check_against_twin<true> : check_against_twin<false>;
        check(Rows(codes, attributes), options, 80);
    }
}

TEST_CASE("labels equal the twin's among thousands of clusters") {
    const auto clusters = [](const CategoricalOptions& shape, std::size_t ids, const StreamOptions& options) {
        const std::vector<std::uint32_t> codes = test::coded_rows(2200, shape, ids);
        const auto check = shape.seed == 0 ? check_against_twin<true> : check_against_twin<false>;
        return check(Rows(codes, shape.attributes), options, 1900);
    };
    CHECK(clusters({.attributes = 5, .values = 12, .missing = 0.01}, 0, {.threshold = 4}) > 1500);
    CHECK(clusters({.attributes = 3, .values = 14}, 0, {.threshold = 3, .epsilon = 0.5}) > 1400);
    CHECK(clusters({.attributes = 4, .values = 14}, 1, {.threshold = 3, .max_clusters = 1400}) == 1400);
    // Clusters of a few unequal rows, up to and past their first pruning.
    CHECK(clusters({.attributes = 6, .values = 60, .clusters = 1300, .noise = 0.05, .missing = 0.02}, 0,
                   {.threshold = 4.5, .epsilon = 0.25, .min_support = 0.7}) > 1100);
    CHECK(clusters({.attributes = 3, .values = 70, .seed = 0}, 0, {.threshold = 1.9}) > 1300);
    CHECK(clusters({.attributes = 4, .values = 3000, .clusters = 1500}, 0, {.threshold = 1.5, .min_support = 0.4}) >
          1100);
}

TEST_CASE("Mushroom gives the known clusters and errors") {
    CATMOTIF_NEED_DATA();
    using Outcomes = std::vector<std::pair<std::size_t, Weight>>;
    const test::TextTable table = test::mushroom();
    const auto outcomes = [&](double epsilon, double min_support) {
        Outcomes all;
        for (int threshold = 7; threshold <= 16; ++threshold) {
            StreamClusterer<> clusterer({static_cast<double>(threshold), epsilon, min_support});
            ClassCounts classes;
            for (std::size_t i = 0; i < table.classes.size(); ++i) {
                classes.add(clusterer.add(table.rows()[i]), table.classes[i]);
            }
            all.emplace_back(clusterer.clusters(), classes.misplaced());
        }
        return all;
    };
    const Outcomes plain{{2, 3766}, {4, 1053}, {6, 1120}, {8, 927},  {11, 849},
                         {15, 383}, {16, 304}, {19, 262}, {20, 166}, {24, 1}};
    const Outcomes filtered{{5, 1651}, {7, 1060}, {9, 926},  {9, 912}, {14, 255},
                            {16, 327}, {19, 267}, {22, 194}, {27, 35}, {42, 1}};
    CHECK(outcomes(0, 0) == plain);
    CHECK(outcomes(0.001, 0) == plain);
    CHECK(outcomes(0.001, 0.4) == filtered);
}

TEST_CASE("a code is the same value as its decimal text, and a negative one is missing") {
    StreamClusterer<> clusterer({.threshold = 2});
    CHECK(clusterer.add({"7", "5000000000", ""}) == 0);
    CHECK(clusterer.add(std::array<std::int64_t, 3>{7, 5'000'000'000, -1}) == 0);
    CHECK(clusterer.add({"07", "5000000000", ""}) == 1);
    CHECK(clusterer.modes(0) == std::vector<ValueCount>{{0, "7", 2, 2}, {1, "5000000000", 2, 2}});
    CHECK(clusterer.similarity({"7", "never seen", ""}, 0) == 1);
}

TEST_CASE("a clusterer refuses bad options and rows, and loses nothing") {
    CHECK_THROWS_WITH(StreamClusterer<>(StreamOptions{}), test::contains("needs a threshold"));
    CHECK_THROWS_AS(StreamClusterer<>({.threshold = -1}), ArgumentError);
    CHECK_THROWS_WITH(StreamClusterer<>({.threshold = 1, .epsilon = 2}), test::contains("epsilon"));
    StreamClusterer<> clusterer({.threshold = 1});
    CHECK_THROWS_AS(clusterer.predict({"a", "b"}), ArgumentError);
    CHECK_THROWS_AS(clusterer.add(std::vector<std::string>()), ArgumentError);
    clusterer.add({"a", "b"});
    const std::string before = clusterer.to_bytes();
    CHECK_THROWS_WITH(clusterer.add({"a", "b", "c"}), test::contains("3 values"));
    CHECK_THROWS_AS(clusterer.size(1), ArgumentError);
    CHECK(clusterer.to_bytes() == before);
}

TEST_CASE("an id column leaves the entries and the model bounded") {
    const std::vector<std::uint32_t> codes = test::coded_rows(30'000, {.attributes = 6, .clusters = 3}, 1);
    StreamClusterer<RareValueSimilarity> clusterer({.threshold = 2, .epsilon = 0.01, .max_clusters = 3});
    clusterer.add(Rows(codes, 6));
    const std::vector<GrowthPoint> growth = clusterer.growth();
    CHECK(growth.back() == GrowthPoint{30'000, 3, clusterer.entries()});
    CHECK((growth.size() > 90 && growth.size() < 210));
    CHECK(std::all_of(growth.begin(), growth.end(), [](const GrowthPoint& point) { return point.entries <= 600; }));
}

struct FirstAttributeCounts {
    static constexpr std::string_view name = "first";
    double first = 1;
    [[nodiscard]] double weight(std::size_t attribute, double /*share*/) const { return attribute == 0 ? first : 1; }
};

static_assert(!Similarity<int> && !StreamCells<std::string> && !StreamCells<std::vector<double>>);

TEST_CASE("a user's weights may hold state and exceed 1, and a model remembers whose they were") {
    StreamClusterer clusterer({.threshold = 2.5}, FirstAttributeCounts{3});
    for (int i = 0; i < 1500; ++i) {
        clusterer.add(std::array{i, i, i});
    }
    CHECK(clusterer.add(std::array{1400, 0, 0}) == 1400);
    CHECK(clusterer.add(std::array{1500, 9, 9}) == 1500);
    CHECK_THROWS_WITH(StreamClusterer<>::from_bytes(clusterer.to_bytes()), test::contains("\"first\""));
    CHECK(StreamClusterer<FirstAttributeCounts>::from_bytes(clusterer.to_bytes(), {3}).clusters() == 1501);

    StreamClusterer negative({.threshold = 1}, FirstAttributeCounts{-1});
    CHECK_THROWS_WITH(negative.add({"a"}), test::contains("weight"));
    CHECK(negative.rows() == 0);
}

}  // namespace
}  // namespace catmotif
