// Classifies new rows by the class counts of their nearest patterns.
#include <iostream>
#include <string>

#include <catmotif/generate/patterns.hpp>
#include <catmotif/model/assign.hpp>
#include <catmotif/model/training.hpp>

namespace {

/// Cases of six syndromes, each a noisy set of findings. `read_matrix(path, {.class_column = ...})` gives the same
/// form.
catmotif::Dataset make_cases(std::uint64_t seed) {
    const catmotif::UniformShape shape{.width = 20, .overlap = 3, .keep = 0.7, .noise = 0.05};
    const auto planted = catmotif::generate_patterns({.rows = 2000, .patterns = 6, .shape = shape, .seed = seed});
    catmotif::Dataset cases{.matrix = planted.matrix};
    for (const catmotif::Label syndrome : planted.labels) {
        cases.classes.push_back(syndrome < 2 ? "urgent" : "routine");
    }
    return cases;
}

}  // namespace

int main() {
    const catmotif::DecompositionModel model = catmotif::train(make_cases(1), {.max_patterns = 12});

    const catmotif::Dataset unseen = make_cases(2);
    const catmotif::Assignment found = catmotif::assign(model, unseen);
    for (std::size_t row = 0; row < 5; ++row) {
        std::cout << "case " << row << " is " << found.distances[row] << " from pattern " << found.labels[row]
                  << ": predicted " << model.classes.majority(found.labels[row]) << ", truly " << unseen.classes[row]
                  << '\n';
    }
    std::cout << found.score.correct << " of " << found.score.classed << " right\n";
    return found.score.accuracy() > 0.9 ? 0 : 1;
}
