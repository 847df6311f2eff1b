// Stores baskets as patterns and mismatches, and gets every one back.
#include <iostream>
#include <string>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/generate/patterns.hpp>
#include <catmotif/model/decomposition_model.hpp>

int main() {
    const catmotif::UniformShape shape{.width = 20, .overlap = 0, .keep = 0.97, .noise = 0.0002};
    const catmotif::SparseMatrix<> baskets =
        catmotif::generate_patterns({.rows = 20'000, .patterns = 50, .shape = shape}).matrix;

    catmotif::DecompositionModel model{.decomposition = catmotif::decompose(baskets, {.radius = 8})};
    const std::string lossy = catmotif::model_bytes(model);  // save_model(path, model) writes these to a file.
    model.rows = baskets;
    const std::string lossless = catmotif::model_bytes(model);

    const bool exact = catmotif::reconstruct(catmotif::parse_decomposition_model(lossless)) == baskets;
    std::cout << baskets.rows() << " baskets hold " << baskets.ones() << " items\n"
              << model.decomposition.size() << " patterns and the labels: " << lossy.size() << " bytes\n"
              << "with the " << model.decomposition.errors() << " mismatches too: " << lossless.size() << " bytes\n"
              << "the round trip is " << (exact ? "exact" : "wrong") << '\n';
    return exact ? 0 : 1;
}
