#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <catmotif/stream/clusterer.hpp>

#include "stream/streams.hpp"
#include "support/catch.hpp"

namespace catmotif {
namespace {

/// Every pair is compared, and the most similar join first.
std::vector<Label> naive_pairing(const AnyStreamClusterer& ours, const AnyStreamClusterer& theirs) {
    std::vector<std::tuple<double, Label, Label>> pairs;
    for (Label a = 0; a < ours.clusters(); ++a) {
        const std::vector<ValueCount> held = ours.histogram(a);
        for (Label b = 0; b < theirs.clusters(); ++b) {
            Weight sum = 0;
            for (const ValueCount& y : theirs.histogram(b)) {
                for (const ValueCount& x : held) {
                    sum += x.attribute == y.attribute && x.value == y.value ? x.count * y.count : 0;
                }
            }
            pairs.emplace_back(-static_cast<double>(sum) / static_cast<double>(ours.size(a) * theirs.size(b)), a, b);
        }
    }
    std::sort(pairs.begin(), pairs.end());
    std::vector<Label> labels(theirs.clusters(), missing_code);
    for (const auto& [negated, a, b] : pairs) {
        if (-negated >= ours.options().threshold && labels[b] == missing_code &&
            std::count(labels.begin(), labels.end(), a) == 0) {
            labels[b] = a;
        }
    }
    auto next = static_cast<Label>(ours.clusters());
    for (Label& label : labels) {
        label = label == missing_code ? next++ : label;
    }
    return labels;
}

TEST_CASE("merging pairs the most similar clusters, and keeps the error bound") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const std::vector<std::uint32_t> codes =
            test::coded_rows(1200, {.attributes = 6, .clusters = 5, .noise = 0.25, .seed = seed}, seed % 2);
        const Rows rows(codes, 6);
        const StreamOptions options{0.4 * static_cast<double>(seed % 6), 0.05, 0, seed < 8 ? 0U : 6U};
        StreamClusterer<RareValueSimilarity> merged(options);
        std::vector<Label> labels;
        for (std::size_t first = 0; first < rows.size(); first += 200) {
            StreamClusterer<RareValueSimilarity> part(options);
            const std::vector<Label> local = part.add(rows.slice(first, 150));
            const std::vector<Label> expected = naive_pairing(merged, part);
            const std::vector<Label> renamed = merged.merge(part);
            CHECK((options.max_clusters == 0 ? renamed == expected : merged.clusters() <= options.max_clusters));
            for (const Label label : local) {
                labels.push_back(renamed.at(label));
            }
            for (std::size_t i = first + 150; i < first + 200; ++i) {
                labels.push_back(merged.add(rows[i]));
            }
        }
        std::map<std::tuple<Label, std::size_t, std::string>, Weight> truth;
        for (std::size_t cell = 0; cell < codes.size(); ++cell) {
            ++truth[{labels[cell / 6], cell % 6, std::to_string(codes[cell])}];
        }
        bool holds = AnyStreamClusterer::from_bytes(merged.to_bytes()).rows() == rows.size();
        for (Label cluster = 0; cluster < merged.clusters(); ++cluster) {
            holds =
                holds && merged.size(cluster) == static_cast<Weight>(std::count(labels.begin(), labels.end(), cluster));
            for (const ValueCount& entry : merged.histogram(cluster)) {
                Weight& count = truth[{cluster, entry.attribute, entry.value}];
                holds = holds && entry.count <= count && count <= entry.max_count;
                count -= entry.count;
            }
        }
        for (const auto& [key, uncounted] : truth) {
            holds = holds && 20 * uncounted <= merged.size(std::get<0>(key));
        }
        CHECK(holds);
    }
}

TEST_CASE("counts pass 32 bits without harm") {
    const int doublings = GENERATE(29, 33);
    StreamClusterer<> clusterer({.threshold = 1});
    clusterer.add({"a", "b"});
    clusterer.add({"a", "c"});
    clusterer.add({"x", "y"});
    for (int i = 0; i < doublings; ++i) {
        REQUIRE(clusterer.merge(clusterer) == std::vector<Label>{0, 1});
    }
    const Weight many = Weight{1} << doublings;
    CHECK(clusterer.predict({"a", "b"}).similarity == 1.5);
    CHECK(clusterer.add({"x", "y"}) == 1);
    CHECK(clusterer.add({"x", "z"}) == 1);
    CHECK(clusterer.add({"a", "y"}) == 0);  // 1, against a hair less.
    CHECK(clusterer.add({"x", "q"}) == 1);
    CHECK(clusterer.add({"q", "y"}) == 2);
    const auto loaded = StreamClusterer<>::from_bytes(clusterer.to_bytes());
    CHECK(loaded.rows() == 3 * many + 5);
    CHECK(loaded.modes(0)[0] == ValueCount{0, "a", 2 * many + 1, 2 * many + 1});
}

TEST_CASE("a cluster outgrows 32-bit sums in the midst of a batch") {
    StreamClusterer<> clusterer({.threshold = 2});
    const std::vector<int> cells(40, 1);
    const Rows rows(cells, 4);
    clusterer.add(rows[0]);
    for (int i = 0; i < 26; ++i) {
        clusterer.merge(clusterer);
        clusterer.add(rows[0]);
    }
    clusterer.merge(clusterer);
    clusterer.merge(clusterer);
    REQUIRE(clusterer.rows() == (Weight{1} << 29U) - 4);
    CHECK(clusterer.add(rows) == std::vector<Label>(10, 0));
    CHECK(clusterer.predict(rows[0]).similarity == 4);
}

TEST_CASE("merging refuses clusterers that differ, and too many rows") {
    StreamClusterer<> ours({.threshold = 1});
    ours.add({"a"});
    CHECK_THROWS_WITH(ours.merge(StreamClusterer<>({.threshold = 1, .epsilon = 0.1})), test::contains("epsilon"));
    CHECK_THROWS_WITH(ours.merge(StreamClusterer<RareValueSimilarity>({.threshold = 1})), test::contains("similarity"));
    StreamClusterer<> wider({.threshold = 1});
    CHECK(ours.merge(wider).empty());
    wider.add({"a", "b"});
    CHECK_THROWS_WITH(ours.merge(wider), test::contains("attributes"));
    while (ours.rows() < max_stream_rows) {
        ours.merge(ours);
    }
    CHECK_THROWS_AS(ours.merge(ours), LimitError);
    CHECK_THROWS_AS(ours.add({"a"}), LimitError);
}

}  // namespace
}  // namespace catmotif
