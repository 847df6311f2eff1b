#pragma once

#include <cstddef>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/progress.hpp>

namespace catmotif::detail {

/// What a job runs on.
struct Runtime {
    std::size_t workers = 1;
    InstructionSet set = InstructionSet::portable;  ///< Resolved.
    ProgressCallback progress{};
};

}  // namespace catmotif::detail
