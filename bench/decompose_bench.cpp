// Decomposition through the library: each shape at three sizes, and each policy and option on each shape.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/nearest.hpp>
#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/generate/quest.hpp>
#include <catmotif/matrix/eigen.hpp>

#include "shapes.hpp"

namespace {

using namespace catmotif;
using Matrix = SparseMatrix<>;

struct Shape {
    std::string name;
    double radius;  ///< By Hamming distance.
    std::function<Matrix(std::size_t)> make;
};

std::vector<Shape> shapes() {
    using namespace bench;
    return {
        {"quest", 5, [](std::size_t rows) { return generate_quest({.baskets = rows}); }},
        {"zipf", 8, [](std::size_t rows) { return drawn_rows(rows, 12, 1U << 20U, true); }},
        {"sparse", 10, [](std::size_t rows) { return drawn_rows(rows, 12, 1000); }},
        {"wide", 10, [](std::size_t rows) { return drawn_rows(rows, 12, 1'000'000); }},
        {"dense", 30, [](std::size_t rows) { return drawn_rows(rows / 5, 70, 100); }},
        {"long", 200, [](std::size_t rows) { return clustered_rows(rows / 50, drawn_rows(50, 500, 20'000), 0.1); }},
        {"fingerprints", 20, [](std::size_t rows) { return fingerprints(rows); }},
        {"copies", 5, [](std::size_t rows) { return copied_rows(rows); }},
        {"disjoint", 1, [](std::size_t rows) { return disjoint_rows(rows, 3); }},
    };
}

/// HammingDistance again, as a user would write it.
struct OwnDistance {
    static constexpr bool xor_invariant = true;
    std::size_t operator()(std::size_t a, std::size_t b, std::size_t overlap) const { return a + b - 2 * overlap; }
};

/// Each takes a matrix and a radius, and gives the number of patterns.
using Job = std::function<std::size_t(const Matrix&, double)>;

Job with_options(const DecomposeOptions& options, bool has_radius = true) {
    return [=](const Matrix& matrix, double radius) {
        DecomposeOptions all = options;
        if (has_radius) {
            all.radius = radius;
        }
        return decompose(matrix, all).size();
    };
}

Job with_policies(AnyInitializer initializer, AnyObjective objective) {
    return [=](const Matrix& matrix, double radius) {
        return Partitioner<AnyInitializer, AnyObjective>{initializer, objective}(matrix, {.radius = radius}).size();
    };
}

std::vector<std::pair<std::string, Job>> variants() {
    std::vector<std::pair<std::string, Job>> all{
        {"one-thread", with_options({.threads = 1})},
        {"portable", with_options({.instruction_set = InstructionSet::portable})},
        {"no-refine", with_options({.refine = false})},
        {"fewest-patterns", with_options({.pattern_cost = fewest_patterns})},
        {"budget-100", with_options({.max_patterns = 100}, false)},
        {"no-radius", with_options({}, false)},
        {"continuous", with_policies({}, AnyObjective("continuous"))},
        {"jaccard",
         [](const Matrix& matrix, double) { return decompose(matrix, {.radius = 0.5}, JaccardDistance{}).size(); }},
        {"own-distance", [](const Matrix& matrix,
                            double radius) { return decompose(matrix, {.radius = radius}, OwnDistance{}).size(); }},
        {"weighted",
         [](Matrix matrix, double radius) {
             std::vector<Weight> weights(matrix.rows());
             for (std::size_t row = 0; row < weights.size(); ++row) {
                 weights[row] = 1 + row * row % 1000;
             }
             matrix.set_weights(std::move(weights));
             return decompose(matrix, {.radius = radius}).size();
         }},
        {"through-eigen",
         [](const Matrix& matrix, double radius) {
             const Decomposition<> result = decompose(from_eigen(to_eigen<float>(matrix)), {.radius = radius});
             benchmark::DoNotOptimize(result.pattern_matrix<float>());
             return static_cast<std::size_t>(result.presence<float>().cols());
         }},
        {"cut", [](const Matrix& matrix,
                   double radius) { return cut(decompose(matrix, {.radius = radius}), matrix, 1).size(); }},
    };
    for (const std::string_view name : std::span(AnyInitializer::names).subspan(1)) {
        all.emplace_back(name, with_policies(AnyInitializer(name), {}));
    }
    return all;
}

void add(const std::string& name, const std::function<void(benchmark::State&)>& run) {
    benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMillisecond)->UseRealTime();
}

void add(const Shape& shape, std::size_t rows, const std::string& variant, const Job& job) {
    add("decompose/" + shape.name + "/" + std::to_string(rows) + "/" + variant, [=](benchmark::State& state) {
        const Matrix matrix = shape.make(rows);
        std::size_t patterns = 0;
        for ([[maybe_unused]] const auto iteration : state) {
            patterns = job(matrix, shape.radius);
        }
        state.counters["patterns"] = static_cast<double>(patterns);
    });
}

/// Marks each row's columns, and counts its overlap with every pattern, on all threads.
std::vector<Label> nearest_by_brute_force(const Matrix& patterns, const Matrix& rows) {
    std::vector<Label> labels(rows.rows());
    detail::parallel_blocks(rows.rows(), 64, worker_count(0), [&](std::size_t begin, std::size_t end, std::size_t) {
        detail::ColumnMarks marks;
        marks.make_room(std::max(patterns.columns(), rows.columns()));
        for (std::size_t row = begin; row < end; ++row) {
            marks.set(rows.row(row), true);
            std::pair<std::uint32_t, Label> best{std::numeric_limits<std::uint32_t>::max(), 0};
            for (Label pattern = 0; pattern < patterns.rows(); ++pattern) {
                best = std::min(best, {marks.mismatches(patterns.row(pattern), rows.row(row).size()), pattern});
            }
            labels[row] = best.second;
            marks.set(rows.row(row), false);
        }
    });
    return labels;
}

/// Gives new rows to the 10,000 heaviest patterns of the rows before them.
void add_assign(const std::string& name, double radius, const std::function<Matrix()>& make) {
    for (const bool brute_force : {false, true}) {
        add("assign/" + name + (brute_force ? "/brute-force" : "/index"), [=](benchmark::State& state) {
            const Matrix all = make();
            Matrix known;
            Matrix fresh;
            for (std::size_t row = 0; row < all.rows(); ++row) {
                (row + 10'000 < all.rows() ? known : fresh).add_row(all.row(row));
            }
            const Decomposition<> result = decompose(known, {.radius = radius});
            Matrix patterns;
            for (std::size_t at = 0; at < std::min<std::size_t>(result.size(), 10'000); ++at) {
                patterns.add_row(result.patterns().row(at));
            }
            for ([[maybe_unused]] const auto iteration : state) {
                benchmark::DoNotOptimize(brute_force ? nearest_by_brute_force(patterns, fresh)
                                                     : nearest_patterns(patterns, fresh).labels);
            }
            state.counters["patterns"] = static_cast<double>(patterns.rows());
        });
    }
}

}  // namespace

int main(int count, char** arguments) {
    for (const Shape& shape : shapes()) {
        for (const std::size_t rows : {100U, 100'000U, 1'000'000U}) {
            add(shape, rows, "default", with_options({}));
        }
        for (const auto& [name, job] : variants()) {
            add(shape, 100'000, name, job);
        }
        add(shape, 1'000'000, "one-thread", with_options({.threads = 1}));
    }
    add_assign("quest", 5, [] { return generate_quest({.patterns = 500}); });
    add_assign("zipf", 8, [] { return bench::drawn_rows(100'000, 12, 1U << 20U, true); });
    add_assign("sparse", 8, [] { return bench::drawn_rows(100'000, 12, 1000); });
    add_assign("dense", 28, [] { return bench::drawn_rows(30'000, 70, 100); });
    add_assign("fingerprints", 12, [] { return bench::fingerprints(100'000); });
    benchmark::Initialize(&count, arguments);
    benchmark::RunSpecifiedBenchmarks();
}
