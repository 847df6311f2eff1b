#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/decompose/prepared_rows.hpp>

namespace catmotif {

/// Give `radius` or `max_patterns`. With neither, the radius is that of `choose_radius`.
struct DecomposeOptions {
    /// No row ends farther than this from its pattern. A larger radius gives fewer patterns and more errors.
    std::optional<double> radius{};
    /// If not 0, the radius is searched for: the least that gives at most this many patterns.
    std::size_t max_patterns = 0;
    /// Moves rows to nearer patterns and drops needless ones. It takes about as long again as the splitting.
    bool refine = true;
    /// Lets refinement drop every pattern whose rows fit under others, whatever errors that adds. For when the
    /// number of clusters matters and the stored size does not.
    bool fewest_patterns = false;
    /// For the initializers that draw rows.
    std::uint64_t seed = default_seed;
    /// 0 is all cores. No result depends on it.
    int threads = 0;
    InstructionSet instruction_set = InstructionSet::best;
    ProgressCallback progress{};
};

namespace detail {

[[nodiscard]] inline Runtime runtime_of(const DecomposeOptions& options) {
    return {worker_count(options.threads), resolve(options.instruction_set), options.progress};
}

}  // namespace detail
}  // namespace catmotif
