// Saving, loading, assigning and reporting, beside the decomposition itself. Each runs on inputs of several shapes, at
// about half a million ones and at ten times as many.
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/generate/patterns.hpp>
#include <catmotif/generate/quest.hpp>
#include <catmotif/io/basket_writer.hpp>
#include <catmotif/model/assign.hpp>
#include <catmotif/model/training.hpp>
#include <catmotif/report/decomposition_page.hpp>

#include "shapes.hpp"

namespace catmotif {
namespace {

struct Shape {
    std::string name;
    std::size_t rows;
    double radius;
    std::function<SparseMatrix<>(std::size_t rows)> make;
};

SparseMatrix<> planted_rows(std::size_t rows, std::size_t patterns, const UniformShape& shape) {
    return generate_patterns({.rows = rows, .patterns = patterns, .shape = shape, .shuffle_columns = true}).matrix;
}

std::vector<Shape> shapes() {
    return {
        {"quest", 40'000, 5, [](std::size_t rows) { return generate_quest({.baskets = rows, .patterns = 200}); }},
        {"dense", 5'000, 50,
         [](std::size_t rows) {
             return planted_rows(rows, 5, {40, 0, 0.9, 0.4});
         }},
        {"long", 250, 600,
         [](std::size_t rows) {
             return planted_rows(rows, 20, {2000, 10, 0.9, 0.005});
         }},
        {"equal", 50'000, 5,
         [](std::size_t rows) {
             return planted_rows(rows, 3, {10, 0, 1, 0});
         }},
        {"skewed", 50'000, 8, [](std::size_t rows) { return bench::drawn_rows(rows, 10, 1U << 20U, true); }},
        {"wide", 50'000, 5, [](std::size_t rows) { return bench::drawn_rows(rows, 10, 1'000'000); }},
    };
}

/// As many rows as the smaller input has, of the same kind, but drawn after those of both inputs.
SparseMatrix<> later_rows(const Shape& shape) {
    const SparseMatrix<> all = shape.make(11 * shape.rows);
    SparseMatrix<> later(all.columns());
    for (std::size_t row = 10 * shape.rows; row < all.rows(); ++row) {
        later.add_row(all.row(row));
    }
    return later;
}

struct Saved {
    std::pair<std::string, std::size_t> key{};
    Dataset data{};
    /// One model of other rows for both inputs, so that `assign` shows how its time grows with the rows alone.
    DecompositionModel small{};
    DecompositionModel lossy{};
    DecompositionModel lossless{};
    std::string lossy_bytes{};
    std::string lossless_bytes{};
};

/// Keeps the last input, since all jobs on one input run in a row.
const Saved& saved_for(const Shape& shape, std::size_t rows) {
    static Saved saved;
    if (saved.key != std::pair(shape.name, rows)) {
        saved.key = {shape.name, rows};
        saved.data.matrix = shape.make(rows);
        saved.lossless = saved.lossy = train(saved.data, {.radius = shape.radius});
        saved.small = train({.matrix = later_rows(shape)}, {.radius = shape.radius});
        saved.lossless.rows = saved.data.matrix;
        saved.lossy_bytes = model_bytes(saved.lossy);
        saved.lossless_bytes = model_bytes(saved.lossless);
    }
    return saved;
}

void add_jobs(const Shape& shape, std::size_t rows) {
    const auto add = [&](const std::string& job, auto work) {
        const auto run = [=](benchmark::State& state) {
            const Saved& saved = saved_for(shape, rows);
            for ([[maybe_unused]] auto turn : state) {
                benchmark::DoNotOptimize(work(saved));
            }
            state.counters["patterns"] = static_cast<double>(saved.lossy.decomposition.size());
        };
        const std::string name = shape.name + '/' + std::to_string(rows) + '/' + job;
        benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMillisecond);
    };
    add("decompose", [](const Saved& saved) { return decompose_with(saved.data.matrix, saved.lossy.parameters); });
    add("save", [](const Saved& saved) { return model_bytes(saved.lossy); });
    add("load", [](const Saved& saved) { return parse_decomposition_model(saved.lossy_bytes); });
    add("save_lossless", [](const Saved& saved) { return model_bytes(saved.lossless); });
    add("load_lossless", [](const Saved& saved) { return parse_decomposition_model(saved.lossless_bytes); });
    add("write_baskets", [](const Saved& saved) {
        OutputFile file("/dev/null");
        write_baskets(file, saved.data.matrix);
        file.commit();
        return saved.data.matrix.rows();
    });
    add("assign", [](const Saved& saved) { return assign(saved.small, saved.data); });
    add("assign_own", [](const Saved& saved) { return assign(saved.lossy, saved.data); });
    add("report", [](const Saved& saved) { return decomposition_report(saved.lossy, saved.data.matrix); });
}

}  // namespace
}  // namespace catmotif

int main(int argc, char** argv) {
    for (const catmotif::Shape& shape : catmotif::shapes()) {
        catmotif::add_jobs(shape, shape.rows);
        catmotif::add_jobs(shape, 10 * shape.rows);
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
