#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/stream/outliers.hpp>
#include <catmotif/stream/threshold.hpp>

#include "stream/streams.hpp"
#include "support/catch.hpp"

namespace catmotif {
namespace {

/// The chance that an odd row scores above a usual one.
double area_under_curve(const std::vector<double>& scores, const std::vector<bool>& odd) {
    double wins = 0;
    double pairs = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        for (std::size_t j = 0; odd[i] && j < scores.size(); ++j) {
            if (!odd[j]) {
                wins += scores[i] == scores[j] ? 0.5 : static_cast<double>(scores[i] > scores[j]);
                ++pairs;
            }
        }
    }
    return wins / pairs;
}

StreamClusterer<> clusters_of_sizes(const std::vector<int>& sizes) {
    StreamClusterer<> clusterer({.threshold = 2});
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster) {
        for (int i = 0; i < sizes[cluster]; ++i) {
            clusterer.add({"shared", std::to_string(cluster)});
        }
    }
    return clusterer;
}

TEST_CASE("large clusters end at nine tenths of the rows, or at a fivefold drop") {
    const auto large = [](const std::vector<int>& sizes) {
        const StreamClusterer<> clusterer = clusters_of_sizes(sizes);
        return OutlierScorer(clusterer).large_clusters();
    };
    CHECK(large({3, 5, 1, 1}) == std::vector<Label>{1, 0, 2});
    CHECK(large({2, 10, 2, 2}) == std::vector<Label>{1});
    CHECK(large({}).empty());

    const StreamClusterer<> clusterer = clusters_of_sizes({9, 1});
    CHECK(OutlierScorer(clusterer).score({"shared", "0"}) == 0);
    CHECK(OutlierScorer(clusterer).score({"shared", "1"}, 1) == 0.5);
    CHECK(OutlierScorer(clusterer).score({"new", ""}) == 1);
    CHECK(OutlierScorer(clusterer, {.weigh_by_size = true}).score({"shared", "1"}) == test::Approx(0.95));
}

TEST_CASE("the semantic score follows its definition") {
    SemanticScorer scorer(StreamClusterer<>({.threshold = 1}));
    scorer.add({"a", "x"}, 0, "yes");
    scorer.add({"a", "y"}, 0, "no");
    scorer.add({"b", "y"}, 1, "no");
    scorer.add({"b", "y"}, 1, "");
    CHECK(scorer.score({"a", "y"}, 0, "no") == test::Approx(1 / (1 + (0.5 / (2.0 / 3)) * (1.5 / 2))));
    CHECK(scorer.score({"a", "y"}, 0, "other") == 1);
    CHECK(std::isnan(scorer.score({"b", "y"}, 1, "")));
}

TEST_CASE("the outlier score finds the few poisonous mushrooms") {
    CATMOTIF_NEED_DATA();
    const test::TextTable all = test::mushroom();
    test::TextTable table;
    std::vector<bool> odd;
    for (std::size_t i = 0, poisonous = 0; i < all.classes.size(); ++i) {
        if (all.classes[i] == "e" || poisonous++ % 100 == 0) {
            table.add(all, i);
            odd.push_back(all.classes[i] == "p");
        }
    }
    StreamClusterer<> clusterer({.threshold = 16});
    const std::vector<Label> labels = clusterer.add(table.rows());
    CHECK(area_under_curve(OutlierScorer(clusterer).score(table.rows(), labels), odd) >= 0.98);
}

TEST_CASE("the semantic score finds the flipped classes of Mushroom") {
    CATMOTIF_NEED_DATA();
    const test::TextTable table = test::mushroom();
    StreamClusterer<> clusterer({.threshold = 16});
    const std::vector<Label> labels = clusterer.add(table.rows());
    SemanticScorer scorer(clusterer);
    std::vector<std::string_view> classes;
    std::vector<bool> odd;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        odd.push_back(i % 100 == 0);
        classes.emplace_back((table.classes[i] == "e") != odd.back() ? "e" : "p");
        scorer.add(table.rows()[i], labels[i], classes.back());
    }
    CHECK(area_under_curve(scorer.score(table.rows(), labels, classes), odd) >= 0.99);
}

TEST_CASE("the suggested threshold brings planted clusters back") {
    const CategoricalOptions shape =
        GENERATE(CategoricalOptions{.clusters = 2}, CategoricalOptions{.clusters = 10, .missing = 0.05},
                 CategoricalOptions{.attributes = 30, .values = 4, .clusters = 25});
    const CategoricalRows planted = generate_categorical(8000, shape);
    const Rows rows(planted.codes, shape.attributes);
    const ThresholdChoice choice = suggest_threshold(rows);
    StreamClusterer<> clusterer({.threshold = choice.threshold});
    const std::vector<Label> labels = clusterer.add(rows);
    ClassCounts pure;
    ClassCounts whole;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        pure.add(labels[i], std::to_string(planted.labels[i]));
        whole.add(planted.labels[i], std::to_string(labels[i]));
    }
    CAPTURE(shape.clusters, choice.threshold);
    CHECK(pure.error() + whole.error() < 0.005);
    CHECK_THAT(choice.reason(), test::contains("fewer bits"));
}

TEST_CASE("no clusters are claimed in uniform rows") {
    const CategoricalRows uniform = generate_categorical(1000, {.attributes = 10});
    CHECK_THAT(suggest_threshold(Rows(uniform.codes, 10)).reason(), test::contains("no threshold finds"));
}

TEST_CASE("half of Mushroom classifies the other half") {
    CATMOTIF_NEED_DATA();
    const test::TextTable all = test::mushroom();
    std::vector<std::size_t> order(all.classes.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    Random(GENERATE(1U, 2U)).shuffle(std::span(order));
    test::TextTable known;
    test::TextTable asked;
    for (std::size_t i = 0; i < order.size(); ++i) {
        (i % 2 == 0 ? known : asked).add(all, order[i]);
    }
    StreamClusterer<> clusterer({.threshold = 16});
    ClassCounts classes;
    for (std::size_t i = 0; i < known.classes.size(); ++i) {
        classes.add(clusterer.add(known.rows()[i]), known.classes[i]);
    }
    const std::vector<Match> matches = clusterer.predict(asked.rows());
    std::size_t right = 0;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        right += classes.majority(matches[i].cluster) == asked.classes[i] ? 1U : 0U;
    }
    CHECK(100 * right >= 99 * matches.size());
}

}  // namespace
}  // namespace catmotif
