#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/decompose/nearest.hpp>
#include <catmotif/model/run_options.hpp>

// The index of patterns rules out few of them for a dense row that is far from all. Comparing that row with every
// pattern, as bits, is then many times faster, and gives the same answer.

namespace catmotif::detail {

/// Patterns as bits, in blocks that hold the same word of each side by side.
class PackedPatterns {
public:
    /// Borrows the patterns.
    explicit PackedPatterns(const SparseMatrix<>& patterns)
        : patterns_(&patterns),
          stride_(divide_up(patterns.columns(), 64)),
          words_(divide_up(patterns.rows(), block) * block * stride_) {
        for (std::size_t pattern = 0; pattern < patterns.rows(); ++pattern) {
            for (const Id column : patterns.row(pattern)) {
                words_[(pattern / block * stride_ + column / 64) * block + pattern % block] |= std::uint64_t{1}
                                                                                               << (column % 64);
            }
        }
    }

    /// The nearest pattern, the lowest numbered on a tie.
    template <Distance Measure>
    [[nodiscard]] PatternMatch nearest(std::span<const Id> row, const Measure& distance, InstructionSet set) const {
        std::vector<std::uint64_t> bits(stride_);
        for (std::size_t at = 0; at < row.size() && row[at] / 64 < stride_; ++at) {
            bits[row[at] / 64] |= std::uint64_t{1} << (row[at] % 64);
        }
        return found(dispatch(set, [&](auto /*tag*/) CATMOTIF_KERNEL {
            PatternMatch best{.distance = std::numeric_limits<double>::infinity()};
            const std::uint64_t* words = words_.data();
            const std::span<const std::size_t> offsets = patterns_->offsets();
            for (std::size_t first = 0; first < patterns_->rows(); first += block) {
                std::array<std::size_t, block> overlaps{};
                for (const std::uint64_t word : bits) {
#pragma GCC unroll 8
                    for (std::size_t& overlap : overlaps) {
                        overlap += static_cast<std::size_t>(__builtin_popcountll(word & *words++));
                    }
                }
                for (std::size_t at = first; at < std::min(first + block, patterns_->rows()); ++at) {
                    const std::size_t size = offsets[at + 1] - offsets[at];
                    if (const auto far = static_cast<double>(distance(row.size(), size, overlaps[at - first]));
                        far < best.distance) {
                        best = {static_cast<Id>(at), static_cast<Id>(row.size() + size - 2 * overlaps[at - first]),
                                far};
                    }
                }
            }
            return best;
        }));
    }

private:
    static constexpr std::size_t block = 8;

    const SparseMatrix<>* patterns_;
    std::size_t stride_;
    std::vector<std::uint64_t> words_;
};

/// What `nearest_patterns` gives, or nothing where a sample of the rows shows that it would be the faster.
template <Distance Measure>
[[nodiscard]] std::optional<NearestPatterns> nearest_if_dense(const SparseMatrix<>& patterns,
                                                              const SparseMatrix<>& rows, const Measure& distance,
                                                              const RunOptions& run) {
    const std::size_t sample = std::min<std::size_t>(16, rows.rows());
    // Signatures of rows that differ in this many columns look much like those of unrelated rows.
    constexpr std::size_t far = 20;
    if (patterns.rows() == 0 || rows.rows() == 0 ||
        patterns.ones() / patterns.rows() <= 2 * divide_up(patterns.columns(), 64)) {
        return std::nullopt;
    }
    const PackedPatterns packed(patterns);
    const InstructionSet set = resolve(run.instruction_set);
    std::size_t mismatches = 0;
    for (std::size_t at = 0; at < sample; ++at) {
        mismatches += packed.nearest(rows.row(at * rows.rows() / sample), distance, set).mismatches;
    }
    if (mismatches < far * sample) {
        return std::nullopt;
    }
    const std::size_t workers = worker_count(run.threads);
    const RowCopies copies = find_copies(rows, workers);
    NearestPatterns all{std::vector<Label>(rows.rows()), std::vector<double>(rows.rows())};
    ProgressMeter meter(run.progress, "assigning", copies.first_of.size());
    parallel_blocks(copies.first_of.size(), 64, workers, [&](std::size_t begin, std::size_t end, std::size_t worker) {
        for (const Id row : std::span(copies.first_of).subspan(begin, end - begin)) {
            const PatternMatch match = packed.nearest(rows.row(row), distance, set);
            all.labels[row] = match.pattern;
            all.distances[row] = match.distance;
        }
        meter.advance(end - begin, worker);
    });
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        all.labels[row] = all.labels[copies.first_of[copies.distinct_of[row]]];
        all.distances[row] = all.distances[copies.first_of[copies.distinct_of[row]]];
    }
    return all;
}

}  // namespace catmotif::detail
