#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/decompose/runtime.hpp>

namespace catmotif {

/// A `pattern_cost` at which refinement drops every pattern that it can.
inline constexpr std::uint64_t fewest_patterns = std::numeric_limits<std::uint64_t>::max();

/// Give `radius` or `max_patterns`. With neither, `choose_radius` sets the radius and the pattern cost.
struct DecomposeOptions {
    /// No row ends farther than this from its pattern. A larger radius gives fewer patterns and more errors.
    std::optional<double> radius{};
    /// If not 0, the radius is searched for: the least that gives at most this many patterns.
    std::size_t max_patterns = 0;
    /// Moves rows to nearer patterns and drops needless ones. It takes about as long again as the splitting.
    bool refine = true;
    /// Refinement keeps a pattern that the radius does not need only if it saves more errors than its ones and this
    /// many besides. Raise it, up to `fewest_patterns`, when the number of clusters matters more than the stored size.
    std::uint64_t pattern_cost = 0;
    /// For the initializers that draw rows.
    std::uint64_t seed = default_seed;
    /// 0 is all cores. No result depends on it. Each thread takes a few bytes for each column and pattern.
    int threads = 0;
    InstructionSet instruction_set = InstructionSet::best;
    ProgressCallback progress{};
};

/// The radius for a decomposition that was given none.
struct RadiusChoice {
    double radius = 0;
    /// Why, as a clause for people.
    std::string reason{};
    /// The `pattern_cost` that goes with the radius: the one given, or else the rate at which the choice traded
    /// patterns for errors.
    std::uint64_t pattern_cost = 0;
};

namespace detail {

[[nodiscard]] inline Runtime runtime_of(const DecomposeOptions& options) {
    return {worker_count(options.threads), resolve(options.instruction_set), options.progress};
}

}  // namespace detail
}  // namespace catmotif
