#pragma once

#include <functional>
#include <string>

#include <catmotif/io/names.hpp>
#include <catmotif/mining/miner.hpp>

#include "command.hpp"

// The stages of `itemsets` and `rules`, for every program that mines.

namespace catmotif::cli {

/// What was asked of `itemsets` or `rules`.
struct MiningJob {
    bool rules = false;
    Input input{};
    MiningOptions options{};
    std::string summary{};
    bool verify = false;
    Output out{};

    void declare(Options& all);
    /// Adds the run's threads and progress. Throws ArgumentError for bad options, so call it before reading.
    void settle(Run& run);
};

/// What a job mines, once it is read.
struct MiningSource {
    std::function<Miner()> make_miner{};
    Names items{};
    double read_seconds = 0;
};

/// Reads INPUT, the model of --summary, or both.
MiningSource read_source(Run& run, MiningJob& job);

/// Mines, and writes the results or finds the top twenty.
Summary report_mining(MiningJob& job, const MiningSource& source);

}  // namespace catmotif::cli
