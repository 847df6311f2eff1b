// The published experiment of PROXIMUS: decompose the Quest sets, and mine the patterns in place of the baskets.
// Prints Markdown tables. Usage: CATMOTIF_DATA_DIR=... published_mining_bench [RADIUS...]
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/generate/quest.hpp>
#include <catmotif/io/gzip.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/mining/agreement.hpp>
#include <catmotif/mining/mine.hpp>

#include "support/data.hpp"

namespace {

using namespace catmotif;

/// The best of three runs.
template <class Work>
double milliseconds(Work work) {
    double best = 1e300;
    for (int run = 0; run < 3; ++run) {
        const auto start = std::chrono::steady_clock::now();
        benchmark::DoNotOptimize(work());
        best =
            std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

SparseMatrix<> quest_set(const std::string& name) {
    if (name == "M10K") {
        return generate_quest({.baskets = 7513});
    }
    const auto file = test::data_file("quest/" + name + (name == "M1M" ? ".dat.gz" : ".dat"));
    return read_matrix(file, {.gzip = gunzip}).matrix;
}

void print_decompositions(const std::vector<double>& radii) {
    std::printf("| set | baskets | published patterns |");
    for (const double radius : radii) {
        std::printf(" patterns at radius %g | ms |", radius);
    }
    std::printf("\n| --- |");
    for (std::size_t column = 0; column < 2 * radii.size() + 2; ++column) {
        std::printf(" ---: |");
    }
    const std::array<std::pair<const char*, int>, 5> sets{
        {{"M10K", 512}, {"L100K", 178}, {"M100K", 744}, {"H100K", 1445}, {"M1M", 1125}}};
    for (const auto& [name, published] : sets) {
        const SparseMatrix<> baskets = quest_set(name);
        std::printf("\n| %s | %zu | %d |", name, baskets.rows(), published);
        for (const double radius : radii) {
            std::size_t patterns = 0;
            const double time = milliseconds([&] { return patterns = decompose(baskets, {.radius = radius}).size(); });
            std::printf(" %zu | %.0f |", patterns, time);
        }
    }
    std::printf("\n");
}

template <MiningResult Result>
void print_agreement(const SparseMatrix<>& summary, const SparseMatrix<>& baskets, const MiningOptions& options) {
    const Agreement agreement =
        compare_results(Miner(summary, options).find<Result>(), Miner(baskets, options).find<Result>());
    std::printf(" %zu | %.3f | %.3f |", agreement.expected, agreement.precision(), agreement.recall());
}

void print_mining(const std::string& name, const std::vector<double>& radii) {
    std::puts(
        "\n| set | radius | support | itemsets | precision | recall | rules | precision | recall | Apriori, baskets | "
        "Apriori, patterns | speed-up | exact miner, baskets |");
    std::puts("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    const SparseMatrix<> baskets = quest_set(name);
    for (const double radius : radii) {
        const SparseMatrix<> summary = decompose(baskets, {.radius = radius}).patterns();
        for (int percent = 2; percent <= 6; ++percent) {
            MiningOptions options{
                .support = percent / 100.0, .confidence = 0.9, .max_results = MiningOptions::unlimited};
            std::printf("| %s | %g | %d%% |", name.c_str(), radius, percent);
            print_agreement<Itemset>(summary, baskets, options);
            print_agreement<Rule>(summary, baskets, options);
            const double exact = milliseconds([&] { return count_itemsets(baskets, options); });
            options.algorithm = MiningAlgorithm::apriori;
            const double whole = milliseconds([&] { return count_itemsets(baskets, options); });
            const double shortcut = milliseconds([&] { return count_itemsets(summary, options); });
            std::printf(" %.1f ms | %.2f ms | %.1f× | %.1f ms |\n", whole, shortcut, whole / shortcut, exact);
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (!test::has_data()) {
        std::puts("skipped: CATMOTIF_DATA_DIR is not set");
        return 0;
    }
    std::vector<double> radii;
    for (int at = 1; at < argc; ++at) {
        radii.push_back(std::stod(argv[at]));
    }
    if (radii.empty()) {
        radii = {1, 10};
    }
    print_decompositions(radii);
    print_mining("M100K", radii);
    print_mining("M1M", {radii.back()});
}
