#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <catmotif/io/names.hpp>
#include <catmotif/model/decomposition_model.hpp>

#include "command.hpp"

// The stages of `decompose`, for every command that decomposes.

namespace catmotif::cli {

/// Binds --distance, --init, --objective, --no-refine, --pattern-cost, --fewest-patterns and --depth.
void declare_policies(Options& options, DecompositionParameters& parameters);

/// Adds the run's seed and the default policies' names. Throws ArgumentError for bad parameters, so call it before
/// reading.
void settle(const Run& run, DecompositionParameters& parameters);

/// The run's threads and progress.
RunOptions run_options(Run& run);

/// Runs `choose`, a call of `choose_parameters`, and notes what was chosen and why. `train` comes next.
void choose_aloud(Run& run, DecompositionParameters& parameters,
                  const std::function<std::optional<std::string>()>& choose);

/// The result files of `decompose`.
class DecomposeOutputs {
public:
    Output labels{};
    Output patterns{};
    Output save{};
    Output report{};
    bool lossless = false;

    void declare(Options& options);

    /// Adds to --labels, if it was asked for, the rows that follow the first `before`. `ids` are theirs, or none.
    void write_labels(const Names& ids, std::span<const Label> found, std::uint64_t before = 0);
    /// Writes --report, from the model's labels and their rows.
    void draw(const Run& run, const std::string& subject, const DecompositionModel& model,
              const SparseMatrix<>& rows) const;
    /// Writes --patterns and --save. Only --save reads the model's labels, and only --lossless the rows.
    void describe(Run& run, DecompositionModel& model, SparseMatrix<> rows);
};

/// All that the command line of `decompose` says.
struct DecomposeRequest {
    Input input{};
    DecompositionParameters parameters{};
    DecomposeOutputs outputs{};

    void declare(Options& options);
};

/// What the summary says beside the model.
struct DecomposeFigures {
    std::uint64_t rows = 0;
    std::uint64_t ones = 0;
    double read_seconds = 0;
    double compute_seconds = 0;
};
Summary summarize(const DecompositionModel& model, const DecomposeFigures& figures);

}  // namespace catmotif::cli
