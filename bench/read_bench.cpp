// Each reader on generated files of two sizes, beside `wc -w` on the same file; and each writer.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/generate/quest.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/io/record_writer.hpp>
#include <catmotif/io/table_reader.hpp>

#include "support/temp_folder.hpp"

namespace {

using namespace catmotif;
using Cell = std::function<std::string(Random&, std::size_t column)>;

struct TextShape {
    std::string name;
    std::int64_t megabytes;  ///< And ten times as many.
    std::function<std::string(Random&)> line;
    std::function<std::string(std::size_t lines)> header = [](std::size_t /*lines*/) { return ""; };
    ReadOptions options{};
    bool streamed = false;
};

/// Lines of `least` to `most` cells.
std::function<std::string(Random&)> cells(std::size_t least, std::size_t most, char separator, const Cell& cell) {
    return [=](Random& random) {
        std::string line;
        for (std::size_t column = 0, count = least + random.below(most - least + 1); column < count; ++column) {
            (line += cell(random, column)) += separator;
        }
        line.back() = '\n';
        return line;
    };
}

Cell drawn(const std::string& prefix, std::uint64_t values, const std::string& suffix = "") {
    return
        [=](Random& random, std::size_t /*column*/) { return prefix + std::to_string(random.below(values)) + suffix; };
}

std::vector<TextShape> text_shapes() {
    const auto quest = [baskets = generate_quest({.baskets = 20'000})](Random& random) {
        std::string line;
        for (const std::uint32_t item : baskets.row(random.below(baskets.rows()))) {
            line += std::to_string(item) + ' ';
        }
        return line + '\n';
    };
    const Cell zipf = [](Random& random, std::size_t) {
        return std::to_string(random.below(1U << (1 + random.below(20))));
    };
    const Cell truth = [](Random& random, std::size_t) { return random.chance(0.1) ? "1" : "0"; };
    const auto mixed = [](const Cell& first, const Cell& rest) -> Cell {
        return [=](Random& random, std::size_t column) { return (column == 0 ? first : rest)(random, column); };
    };
    const Cell index = [](Random& random, std::size_t) { return std::to_string(1 + random.below(100'000)); };
    const auto market = [](std::size_t lines) {
        return "%%MatrixMarket matrix coordinate pattern general\n100000 100000 " + std::to_string(lines) + '\n';
    };
    const auto arff = [](std::size_t /*lines*/) {
        std::string header = "@relation r\n";
        for (int column = 0; column < 20; ++column) {
            header += "@attribute a" + std::to_string(column) + " string\n";
        }
        return header + "@data\n";
    };
    return {
        {"quest_baskets", 50, quest},
        {"zipf_baskets", 50, cells(1, 20, ' ', zipf)},
        {"named_baskets", 50, cells(1, 10, ',', drawn("product ", 5000))},
        {"long_baskets", 50, cells(1000, 9000, ' ', drawn("", 100'000))},
        {"letter_table", 50, cells(22, 22, ',', drawn("", 10))},
        {"word_table", 50, cells(15, 15, ',', drawn("value-", 40))},
        {"quoted_table", 50, cells(8, 8, ',', drawn("\"one,\nline ", 40, "\""))},
        {.name = "streamed_table", .megabytes = 50, .line = cells(22, 22, ',', drawn("", 10)), .streamed = true},
        {"onehot", 50, cells(200, 200, ',', truth)},
        {"arff", 50, cells(20, 20, ',', drawn("v", 10)), arff},
        {"market", 50, cells(2, 2, ' ', index), market},
        {.name = "shuffled_pairs",
         .megabytes = 5,
         .line = cells(2, 2, ',', mixed(drawn("", 500'000), drawn("item", 5000))),
         .options = {.id = {"1"}, .item = "2"}},
        {"table_with_ids", 5, cells(10, 10, ',', mixed(drawn("user", 1U << 30U), drawn("v", 10)))},
        {"distinct_items", 5, cells(1, 9, ' ', drawn("", 4'000'000'000))},
        {"wide_table", 5, cells(1'000'000, 1'000'000, ',', drawn("", 3))},
    };
}

double seconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Reports the best of three runs, and how many times longer `wc -w` takes in the faster of two locales.
void read_shape(benchmark::State& state, const TextShape& shape) {
    // The large files of few names repeat a first part, which is quicker than making them.
    const auto size = static_cast<std::size_t>(state.range(0)) * 1'000'000;
    const std::size_t copies = shape.megabytes == 50 ? size / 25'000'000 : 1;
    Random random(default_seed);
    std::string text;
    std::size_t lines = 0;
    for (; text.size() < size / copies; ++lines) {
        text += shape.line(random);
    }
    const test::TempFolder folder;
    const std::string path = folder.write("data", shape.header(lines * copies));
    for (std::size_t copy = 0; copy < copies; ++copy) {
        std::ofstream(path, std::ios::app) << text;
    }
    const auto best_of = [](int runs, const std::function<void()>& work) {
        double best = seconds_of(work);
        while (--runs != 0) {
            best = std::min(best, seconds_of(work));
        }
        return best;
    };
    const auto count_words = [&](const std::string& locale) {
        return seconds_of([&] {
            benchmark::DoNotOptimize(std::system(("LC_ALL=" + locale + " wc -w '" + path + "' >/dev/null").c_str()));
        });
    };
    for ([[maybe_unused]] auto iteration : state) {
        const double seconds = best_of(3, [&] {
            if (shape.streamed) {
                TableReader(path).read([](const RowBatch& rows) { benchmark::DoNotOptimize(rows.size()); });
            } else {
                benchmark::DoNotOptimize(read_matrix(path, shape.options));
            }
        });
        state.SetIterationTime(seconds);
        state.counters["wc_ratio"] = std::min(count_words("C"), count_words("C.UTF-8")) / seconds;
    }
}

/// Records of a row's name, a number and a list of ten items.
void write_records(benchmark::State& state, const std::string& file_name) {
    const test::TempFolder folder;
    const std::vector<std::string> names{"tea", "whole milk", "=1+1", "a,b", "7", "jam", "egg", "rice", "salt", "oil"};
    const ListNames list(record_format(file_name), names);
    const std::vector<std::uint32_t> items = detail::identity_order(names.size());
    for ([[maybe_unused]] auto iteration : state) {
        OutputFile file(folder / file_name);
        RecordWriter writer(file, {"row", "score", "items"});
        for (std::int64_t row = 0; row < state.range(0); ++row) {
            writer.text("customer 1234").number(1.0 / static_cast<double>(row + 1)).list(list, items);
        }
        writer.flush();
    }
    state.SetItemsProcessed(state.iterations() * state.range(0));
}

}  // namespace

int main(int argc, char** argv) {
    for (const TextShape& shape : text_shapes()) {
        benchmark::RegisterBenchmark(("read/" + shape.name).c_str(), read_shape, shape)
            ->Arg(shape.megabytes)
            ->Arg(10 * shape.megabytes)
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
    }
    for (const std::string& name : std::vector<std::string>{"result.csv", "result.jsonl"}) {
        benchmark::RegisterBenchmark(("write/" + name).c_str(), write_records, name)
            ->Arg(100'000)
            ->Arg(1'000'000)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
