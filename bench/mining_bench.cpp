// Each way to mine, on rows of each shape. The arguments are the scale of the input, 1 or 10, and the threads.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/generate/quest.hpp>
#include <catmotif/io/itemset_writer.hpp>
#include <catmotif/mining/mine.hpp>

#include "shapes.hpp"

namespace {

using namespace catmotif;
using namespace catmotif::bench;

struct Shape {
    std::string name;
    double support;
    std::function<SparseMatrix<>(std::size_t)> make;
    std::map<std::size_t, SparseMatrix<>> made{};
};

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
};

using Job = std::function<std::uint64_t(const SparseMatrix<>&, const MiningOptions&)>;

template <MiningResult Result>
std::uint64_t count(const SparseMatrix<>& matrix, const MiningOptions& options) {
    return Miner(matrix, options).survey<Result>().count;
}

std::uint64_t write_csv(const SparseMatrix<>& matrix, const MiningOptions& options) {
    std::vector<std::string> names(matrix.columns());
    for (std::size_t column = 0; column < names.size(); ++column) {
        names[column] = std::to_string(column);
    }
    OutputFile file("/dev/null");
    RecordWriter records(file, result_fields<Itemset>());
    return write_results<Itemset>(records, ListNames(records.format(), names), Miner(matrix, options));
}

std::uint64_t verify(const SparseMatrix<>& matrix, const MiningOptions& options) {
    return Miner(matrix, options).verify_on(matrix).survey<Itemset>().count;
}

void add(const std::string& name, const Job& job, const MiningOptions& given = {}) {
    for (Shape& shape : shapes) {
        const auto run = [&shape, job, given](benchmark::State& state) {
            const auto scale = static_cast<std::size_t>(state.range(0));
            if (!shape.made.contains(scale)) {
                shape.made.emplace(scale, shape.make(scale));
            }
            MiningOptions options = given;
            options.support = shape.support;
            options.threads = static_cast<int>(state.range(1));
            for ([[maybe_unused]] auto turn : state) {
                state.counters["results"] = static_cast<double>(job(shape.made.at(scale), options));
            }
        };
        benchmark::RegisterBenchmark((name + '/' + shape.name).c_str(), run)
            ->Args({1, 2})
            ->Args({10, 2})
            ->Args({10, 1})
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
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
    add("write", write_csv);
    add("verify", verify);
    return true;
}();

}  // namespace

BENCHMARK_MAIN();
