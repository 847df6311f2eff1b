#pragma once

#include <cstdint>

namespace catmotif {

/// How many copies a row stands for: a positive integer.
using Weight = std::uint64_t;

/// The number of a pattern or cluster, from 0.
using Label = std::uint32_t;

}  // namespace catmotif
