// Each way to mine, on rows of each shape. The arguments are the scale of the input, 1 or 10, and the threads.
// With CATMOTIF_DATA_DIR, it also mines public baskets that hold millions of itemsets, at their own scale.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/generate/quest.hpp>
#include <catmotif/io/itemset_writer.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/mining/mine.hpp>

#include "shapes.hpp"
#include "support/data.hpp"

namespace {

using namespace catmotif;
using namespace catmotif::bench;

struct Shape {
    std::string name;
    std::optional<double> support;
    std::function<SparseMatrix<>(std::size_t)> make;
    std::optional<Weight> min_count{};
    std::map<std::size_t, SparseMatrix<>> made{};
};

Shape public_baskets(const std::string& name, Weight min_count) {
    const auto read = [name](std::size_t /*scale*/) {
        return read_matrix(test::data_file("baskets/" + name + ".dat")).matrix;
    };
    return {name, std::nullopt, read, min_count};
}

std::vector<Shape> shapes{
    {"quest", 0.0005,
     [](std::size_t scale) {
         return generate_quest({.baskets = 50'000 * scale, .patterns = 2000, .pattern_length = 5});
     }},
    {"sparse", 0.001, [](std::size_t scale) { return drawn_rows(50'000 * scale, 20, 500); }},
    {"dense", 0.14, [](std::size_t scale) { return drawn_rows(10'000 * scale, 30, 26); }},
    {"half_full", 0.09, [](std::size_t scale) { return drawn_rows(5'000 * scale, 42, 60); }},
    {"million_columns", 0.0002, [](std::size_t scale) { return drawn_rows(50'000 * scale, 12, 1'000'000, true); }},
    {"long_rows", 0.04, [](std::size_t scale) { return drawn_rows(1'000 * scale, 500, 5'000); }},
    {"duplicates", 0.1, [](std::size_t scale) { return copied_rows(100'000 * scale); }},
    public_baskets("retail", 5),
    public_baskets("mushroom", 80),
    public_baskets("chess", 1000),
    public_baskets("connect", 30'000),
    public_baskets("BMS-WebView-1", 34),
};

using Job = std::function<std::uint64_t(const Miner&, std::size_t columns)>;

template <MiningResult Result>
std::uint64_t count(const Miner& miner, std::size_t /*columns*/) {
    return miner.survey<Result>().count;
}

std::uint64_t list(const Miner& miner, std::size_t /*columns*/) {
    std::uint64_t listed = 0;
    miner.for_each<Itemset>([&](const Itemset& /*itemset*/) { ++listed; });
    return listed;
}

std::uint64_t write_csv(const Miner& miner, std::size_t columns) {
    std::vector<std::string> names(columns);
    for (std::size_t column = 0; column < names.size(); ++column) {
        names[column] = std::to_string(column);
    }
    OutputFile file("/dev/null");
    RecordWriter records(file, result_fields<Itemset>());
    return write_results<Itemset>(records, ListNames(records.format(), names), miner);
}

/// Rows that are `verified` are their own summary, so that every result is checked and kept.
void add(const std::string& name, const Job& job, const MiningOptions& given = {}, bool verified = false) {
    for (Shape& shape : shapes) {
        if (shape.min_count && !test::has_data()) {
            continue;
        }
        const auto run = [&shape, job, given, verified](benchmark::State& state) {
            const auto scale = static_cast<std::size_t>(state.range(0));
            if (!shape.made.contains(scale)) {
                shape.made.emplace(scale, shape.make(scale));
            }
            MiningOptions options = given;
            options.support = shape.support;
            options.min_count = shape.min_count;
            options.threads = static_cast<int>(state.range(1));
            const SparseMatrix<>& matrix = shape.made.at(scale);
            for ([[maybe_unused]] auto turn : state) {
                Miner miner(matrix, options);
                state.counters["results"] =
                    static_cast<double>(job(verified ? miner.verify_on(matrix) : miner, matrix.columns()));
            }
        };
        auto* const cases = benchmark::RegisterBenchmark((name + '/' + shape.name).c_str(), run);
        cases->Args({1, 2})->UseRealTime()->Unit(benchmark::kMillisecond);
        if (shape.support) {
            cases->Args({10, 2})->Args({10, 1});
        }
    }
}

const bool added = [] {
    add("count", count<Itemset>);
    add("closed", count<Itemset>, {.kind = ItemsetKind::closed});
    add("maximal", count<Itemset>, {.kind = ItemsetKind::maximal});
    add("rules", count<Rule>);
    add("closed_rules", count<Rule>, {.kind = ItemsetKind::closed});
    add("apriori", count<Itemset>, {.algorithm = MiningAlgorithm::apriori});
    add("portable", count<Itemset>, {.instruction_set = InstructionSet::portable});
    add("verify", count<Itemset>, {}, true);
    add("list", list);
    add("list_apriori", list, {.algorithm = MiningAlgorithm::apriori});
    add("list_verify", list, {}, true);
    add("write", write_csv);
    return true;
}();

}  // namespace

BENCHMARK_MAIN();
