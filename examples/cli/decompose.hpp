#pragma once

#include <cstddef>
#include <cstdint>

#include <catmotif/io/dataset.hpp>
#include <catmotif/model/decomposition_model.hpp>

#include "command.hpp"

// The stages of `decompose`, for every command that decomposes.

namespace catmotif::cli {

/// Binds --distance, --init, --objective, --no-refine, --pattern-cost, --fewest-patterns and --depth.
void declare_policies(Options& options, DecompositionParameters& parameters);
/// Binds --radius and --max-patterns.
void declare_target(Options& options, DecompositionParameters& parameters);

/// Adds the run's seed and the default policies' names. Throws ArgumentError for bad parameters, so call it before
/// reading.
void settle(const Run& run, DecompositionParameters& parameters);

/// The run's threads and progress.
RunOptions run_options(Run& run);

/// `choose_parameters`, with a note that says what was chosen and why. `train` comes next.
void choose_aloud(Run& run, const SparseMatrix<>& matrix, DecompositionParameters& parameters);

/// The result files of `decompose`.
struct DecomposeOutputs {
    Output labels{};
    Output patterns{};
    Output save{};
    Output report{};
    bool lossless = false;

    void declare(Options& options);
    /// `data.matrix` is read only for --lossless and --report.
    void write(Run& run, const Input& input, Dataset data, DecompositionModel& model);
};

/// What the summary says beside the model.
struct DecomposeFigures {
    std::uint64_t rows = 0;
    std::uint64_t ones = 0;
    double read_seconds = 0;
    double compute_seconds = 0;
};
Summary summarize(const DecompositionModel& model, const DecomposeFigures& figures);

/// Starts a record with its `row` field: the row's id, or its number from 1.
RecordBuffer& start_row(RecordBuffer& records, const Dataset& data, std::size_t row);

}  // namespace catmotif::cli
