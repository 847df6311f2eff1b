#pragma once

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/progress.hpp>

namespace catmotif {

/// How the work on a model is run. No result depends on it.
struct RunOptions {
    int threads = 0;
    InstructionSet instruction_set{};
    ProgressCallback progress{};
};

}  // namespace catmotif
