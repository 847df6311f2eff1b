#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/io/dataset.hpp>
#include <catmotif/model/decomposition_model.hpp>
#include <catmotif/model/named_distance.hpp>

namespace catmotif {

/// The options of the engine that `parameters` ask for.
[[nodiscard]] inline DecomposeOptions decompose_options(const DecompositionParameters& parameters,
                                                        const RunOptions& run = {}) {
    return {.radius = parameters.radius,
            .max_patterns = parameters.max_patterns,
            .refine = parameters.refine,
            .pattern_cost = parameters.pattern_cost.value_or(0),
            .seed = parameters.seed,
            .threads = run.threads,
            .instruction_set = run.instruction_set,
            .progress = run.progress};
}

/// Calls `use` with the partitioner whose policies `parameters` name. Throws ArgumentError for an unknown name.
template <class Use>
auto with_partitioner(const DecompositionParameters& parameters, Use use) {
    const AnyInitializer initializer =
        parameters.initializer.empty() ? AnyInitializer() : AnyInitializer(parameters.initializer);
    const AnyObjective objective = parameters.objective.empty() ? AnyObjective() : AnyObjective(parameters.objective);
    return with_distance(parameters.distance, [&]<Distance Measure>(Measure distance) {
        return use(Partitioner<AnyInitializer, AnyObjective, Measure>{initializer, objective, distance});
    });
}

namespace detail {

/// `choose(partitioner, options)` gives the RadiusChoice.
template <class Choose>
std::optional<std::string> choose_parameters_by(DecompositionParameters& parameters, const RunOptions& run,
                                                Choose choose) {
    if (parameters.radius || parameters.max_patterns != 0) {
        return std::nullopt;
    }
    RadiusChoice choice = with_partitioner(
        parameters, [&](const auto& partitioner) { return choose(partitioner, decompose_options(parameters, run)); });
    parameters.radius = choice.radius;
    parameters.pattern_cost = parameters.pattern_cost.value_or(choice.pattern_cost);
    return std::move(choice.reason);
}

}  // namespace detail

/// If `parameters` have neither a radius nor a budget, gives them the radius that suits `matrix`, and its pattern cost
/// unless they have one. Returns why, or nothing if there was nothing to choose.
template <BinaryMatrix Matrix>
std::optional<std::string> choose_parameters(const Matrix& matrix, DecompositionParameters& parameters,
                                             const RunOptions& run = {}) {
    return detail::choose_parameters_by(parameters, run, [&](const auto& partitioner, const DecomposeOptions& options) {
        return partitioner.choose_radius(matrix, options);
    });
}

/// Decomposes with the policies that `parameters` name, and cuts the tree at their depth, if they have one.
template <BinaryMatrix Matrix>
[[nodiscard]] Decomposition<typename Matrix::Index> decompose_with(const Matrix& matrix,
                                                                   DecompositionParameters parameters,
                                                                   const RunOptions& run = {}) {
    choose_parameters(matrix, parameters, run);
    return with_partitioner(parameters, [&](const auto& partitioner) {
        const DecomposeOptions options = decompose_options(parameters, run);
        auto result = partitioner(matrix, options);
        return parameters.depth ? cut(result, matrix, *parameters.depth, partitioner.distance, options)
                                : std::move(result);
    });
}

/// The classes of `data`, counted under each row's label. Throws ArgumentError unless each row has a label.
[[nodiscard]] inline ClassCounts count_classes(const Dataset& data, std::span<const Label> labels) {
    if (labels.size() != data.matrix.rows() || (!data.classes.empty() && data.classes.size() != labels.size())) {
        throw ArgumentError("counting classes needs a label and a class for each row");
    }
    ClassCounts counts;
    for (std::size_t row = 0; row < data.classes.size(); ++row) {
        counts.add(labels[row], data.classes[row], row_weight(data.matrix, row));
    }
    return counts;
}

/// A decomposition of `data` with its names, reading options and class counts. Set `rows` to make it lossless.
[[nodiscard]] inline DecompositionModel make_model(const Dataset& data, Decomposition<> result,
                                                   DecompositionParameters parameters = {}) {
    ClassCounts classes = count_classes(data, result.labels());
    return {std::move(result), data.items, std::move(parameters), with_settings({}, read_settings(data.options)),
            std::move(classes)};
}

/// Decomposes `data` as `parameters` say, into a model, which keeps them with any that were chosen.
[[nodiscard]] inline DecompositionModel train(const Dataset& data, DecompositionParameters parameters = {},
                                              const RunOptions& run = {}) {
    choose_parameters(data.matrix, parameters, run);
    return make_model(data, decompose_with(data.matrix, parameters, run), parameters);
}

}  // namespace catmotif
