#pragma once

#include <optional>
#include <string>
#include <vector>

#include <catmotif/core/sweep_range.hpp>

#include "command.hpp"

namespace catmotif::cli {

/// What the `sweep` commands share: the range, and the files and the table of the runs.
class Sweep {
public:
    /// A number in each run's summary, by its JSON key, and its name for people.
    struct Field {
        std::string key{};
        std::string title{};
    };

    /// Binds --from, --to, --step, --out and --report. `parameter` is "radius" or "threshold".
    void declare(Options& options, const std::string& parameter);

    /// The user's range, where given.
    std::optional<double> from{};
    std::optional<double> to{};
    std::optional<double> step{};

    /// Writes the files, and returns the summary. The first of `fields` is the parameter; one that the runs lack is
    /// left out.
    Summary finish(const Input& input, const std::vector<Summary>& runs, const std::vector<Field>& fields);

private:
    Output out_;
    Output report_;
};

}  // namespace catmotif::cli
