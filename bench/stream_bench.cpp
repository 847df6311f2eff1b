// The clusterer on rows in memory, beside its naive twin. `--benchmark_filter=twin` gives the speed-ups.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/stream/outliers.hpp>
#include <catmotif/stream/threshold.hpp>

#include "stream/naive_clusterer.hpp"
#include "stream/streams.hpp"

namespace {

using namespace catmotif;
using Codes = std::vector<std::uint32_t>;
constexpr std::size_t attributes = 22;

Codes planted(std::size_t rows, std::uint32_t clusters) {
    return generate_categorical(rows, {.attributes = attributes, .clusters = clusters}).codes;
}

/// Mushroom, `times` over, with each attribute's values numbered from 0.
Codes mushroom(std::size_t times) {
    const test::TextTable table = test::mushroom();
    std::vector<Dictionary> names(attributes);
    Codes codes;
    for (std::size_t cell = 0; cell < times * table.cells.size(); ++cell) {
        codes.push_back(names[cell % attributes].add(table.cells[cell % table.cells.size()]));
    }
    return codes;
}

double seconds_of(const std::function<void()>& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Each figure is the best of its runs.
void race(benchmark::State& state, const Codes& codes, double threshold) {
    const Rows rows(codes, attributes);
    std::vector<Label> expected(rows.size());
    std::vector<Label> labels;
    double theirs = 1e9;
    double ours = 1e9;
    for ([[maybe_unused]] auto turn : state) {
        test::NaiveClusterer<std::uint32_t> twin({threshold});
        theirs = std::min(theirs, seconds_of([&] {
                              for (std::size_t i = 0; i < rows.size(); ++i) {
                                  expected[i] = twin.add(rows[i]);
                              }
                          }));
        ours = std::min(ours, seconds_of([&] { labels = StreamClusterer<>({threshold}).add(rows); }));
        state.counters["clusters"] = static_cast<double>(twin.clusters().size());
    }
    if (labels != expected) {
        state.SkipWithError("the labels differ");
    }
    state.counters["ns_a_row"] = 1e9 * ours / static_cast<double>(rows.size());
    state.counters["speed_up"] = theirs / ours;
}

void add_race(const std::string& name, const std::function<Codes()>& make, double threshold) {
    const auto run = [=](benchmark::State& state) { race(state, make(), threshold); };
    benchmark::RegisterBenchmark(("twin/" + name).c_str(), run)->Iterations(3)->Unit(benchmark::kMillisecond);
}

/// The built-in similarities as a user would write them, by weights and by terms, and one that only terms can give.
struct OwnSupport {
    static constexpr bool uses_share = false;
    [[nodiscard]] static double weight(std::size_t /*attribute*/, double /*share*/) { return 1; }
};
struct OwnRareValue {
    [[nodiscard]] static double weight(std::size_t /*attribute*/, double share) { return 1 - share * share; }
};
struct OwnTerms {
    static constexpr bool uses_share = false;
    [[nodiscard]] static double term(double count, double size, double /*share*/) { return count / size; }
};
struct OwnRareTerms {
    [[nodiscard]] static double term(double count, double size, double share) {
        return count / size * (1 - share * share);
    }
};
struct OwnBoundedRareTerms : OwnRareTerms {
    static constexpr TermBound bound{.most = 1, .excess = 0};
};
struct OwnMajority {
    static constexpr bool uses_share = false;
    [[nodiscard]] static double term(double count, double size, double /*share*/) { return 2 * count > size ? 1 : 0; }
};

using Job = std::function<void(const Rows<std::uint32_t>&, const AnyStreamClusterer& trained)>;

void add_job(const std::string& name, const Job& job) {
    const auto run = [=](benchmark::State& state) {
        const Codes codes = planted(200'000, static_cast<std::uint32_t>(state.range(0)));
        StreamClusterer<> trained({.threshold = 10, .threads = 1});
        trained.add(Rows(codes, attributes));
        for ([[maybe_unused]] auto turn : state) {
            job(Rows(codes, attributes), trained);
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), run)
        ->Arg(6)
        ->Arg(20)
        ->Arg(100)
        ->Arg(600)
        ->MinTime(0.1)
        ->Unit(benchmark::kMillisecond);
}

void add_variant(const std::string& name, const StreamOptions& options, const AnySimilarity& similarity = {}) {
    add_job("cluster/" + name,
            [=](const auto& rows, const auto&) { AnyStreamClusterer(options, similarity).add(rows); });
}

const bool added = [] {
    for (const int threshold : {9, 16, 18, 19}) {
        if (test::has_data()) {
            add_race(
                "mushroom/" + std::to_string(threshold), [] { return mushroom(5); }, threshold);
        }
    }
    for (const std::uint32_t clusters : {6U, 25U, 100U, 600U}) {
        add_race(
            "planted/" + std::to_string(clusters), [=] { return planted(clusters < 600 ? 200'000 : 50'000, clusters); },
            10);
    }
    add_variant("default", {10});
    add_variant("own_support", {10}, OwnSupport{});
    add_variant("own_terms", {10}, OwnTerms{});
    add_variant("rare_value", {10}, RareValueSimilarity{});
    add_variant("own_rare_value", {10}, OwnRareValue{});
    add_variant("own_rare_terms", {10}, OwnRareTerms{});
    add_variant("own_bounded_rare_terms", {10}, OwnBoundedRareTerms{});
    add_variant("own_majority", {10}, OwnMajority{});
    add_variant("epsilon_0", {10, 0});
    add_variant("epsilon_0.1", {10, 0.1});
    add_variant("min_support", {10, 0.001, 0.4});
    add_variant("max_clusters", {10, 0.001, 0, 5});
    add_variant("portable", {.threshold = 10, .instruction_set = InstructionSet::portable});
    add_job("cluster/row_by_row", [](const auto& rows, const auto&) {
        StreamClusterer<> clusterer({10});
        for (std::size_t i = 0; i < rows.size(); ++i) {
            clusterer.add(rows[i]);
        }
    });
    add_job("predict", [](const auto& rows, const auto& trained) { benchmark::DoNotOptimize(trained.predict(rows)); });
    add_job("predict/row_by_row", [](const auto& rows, const auto& trained) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            benchmark::DoNotOptimize(trained.predict(rows[i]));
        }
    });
    add_job("outliers", [](const auto& rows, const auto& trained) {
        benchmark::DoNotOptimize(OutlierScorer(trained).score(rows));
    });
    add_job("threshold", [](const auto& rows, const auto&) { benchmark::DoNotOptimize(suggest_threshold(rows)); });
    add_job("save_and_load", [](const auto&, const auto& trained) {
        benchmark::DoNotOptimize(AnyStreamClusterer::from_bytes(trained.to_bytes()));
    });
    add_job("merge", [](const auto&, const auto& trained) { AnyStreamClusterer(trained).merge(trained); });
    return true;
}();

}  // namespace

BENCHMARK_MAIN();
