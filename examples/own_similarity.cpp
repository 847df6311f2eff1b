// Clusters by two similarities of its own: one that weighs the attributes, and one with a term of its own.
#include <cstddef>
#include <iostream>
#include <string_view>
#include <vector>

#include <catmotif/stream/clusterer.hpp>

namespace {

/// Some attributes matter more than others. A weight runs in the same vector kernels as the built-in similarities.
struct Importance {
    static constexpr std::string_view name = "importance";
    static constexpr bool uses_share = false;
    std::vector<double> weights;

    [[nodiscard]] double weight(std::size_t attribute, double /*share*/) const { return weights[attribute]; }
};

/// A value counts in full if most of the cluster has it, and otherwise not at all.
struct Majority {
    static constexpr std::string_view name = "majority";
    static constexpr bool uses_share = false;

    [[nodiscard]] static double term(double count, double size, double /*share*/) { return 2 * count > size ? 1 : 0; }
};

void show(catmotif::AnyStreamClusterer&& clusterer) {
    const std::vector<std::string_view> cells{
        "apple", "red", "small", "apple", "green", "large", "plum", "red", "small", "plum", "green", "large",
    };
    std::cout << clusterer.similarity().name() << ':';
    for (const catmotif::Label cluster : clusterer.add(catmotif::Rows(cells, 3))) {
        std::cout << ' ' << cluster;
    }
    std::cout << '\n';
}

}  // namespace

int main() {
    show(catmotif::StreamClusterer<Importance>({.threshold = 2}, {{2, 0.5, 0.5}}));  // By fruit: 0 0 1 1.
    show(catmotif::StreamClusterer<Majority>({.threshold = 2}));                     // By looks: 0 1 0 1.
}
