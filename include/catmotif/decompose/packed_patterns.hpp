#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/cpu.hpp>
#include <catmotif/decompose/signature.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// So many patterns have their words side by side.
inline constexpr std::size_t packed_block = 8;
using PackedCounts = std::array<std::uint64_t, packed_block>;

/// Counts the bits in which `row` differs from each pattern of a block. Returns whether any count is at most `most`.
CATMOTIF_KERNEL inline bool compare_block(const std::uint64_t* words, std::span<const std::uint64_t> row,
                                          std::size_t most, PackedCounts& counts, Portable /*set*/) noexcept {
    counts = {};
    for (const std::uint64_t word : row) {
        for (std::uint64_t& count : counts) {
            count += static_cast<std::uint64_t>(__builtin_popcountll(word ^ *words++));
        }
    }
    return *std::min_element(counts.begin(), counts.end()) <= most;
}

#ifdef __x86_64__
CATMOTIF_AVX2 inline bool compare_block(const std::uint64_t* words, std::span<const std::uint64_t> row,
                                        std::size_t most, PackedCounts& counts, Avx2 /*set*/) noexcept {
    FourWords low{};
    FourWords high{};
    for (const std::uint64_t word : row) {
        FourWords theirs;
        std::memcpy(&theirs, words, sizeof theirs);
        low += count_bits(theirs ^ word);
        std::memcpy(&theirs, words + 4, sizeof theirs);
        high += count_bits(theirs ^ word);
        words += packed_block;
    }
    std::memcpy(counts.data(), &low, sizeof low);
    std::memcpy(&counts[4], &high, sizeof high);
    return (at_most(low, most) | at_most(high, most)) != 0;
}
#endif

/// Patterns as bits. An index rules out few patterns for a dense row that is far from all of them; comparing that row
/// with every one, a word at a time, is then many times faster.
class PackedPatterns {
public:
    PackedPatterns() = default;

    /// Takes the `chosen` of `patterns`; or none, if they are so sparse that bits would be the larger form by far.
    PackedPatterns(const RowList& patterns, std::vector<Id> chosen, std::size_t columns) {
        const std::size_t stride = divide_up(columns, 64);
        const std::size_t mean_length = patterns.ids.size() / std::max<std::size_t>(patterns.rows(), 1);
        if (stride > 2 * mean_length + 2) {
            return;
        }
        stride_ = stride;
        owners_ = std::move(chosen);
        words_.resize(divide_up(owners_.size(), block) * block * stride);
        for (std::size_t at = 0; at < owners_.size(); ++at) {
            for (const Id column : patterns.row(owners_[at])) {
                words_[(at / block * stride + column / 64) * block + at % block] |= bit_of(column);
            }
        }
        patience_ = 4 + owners_.size() * (stride + 1) / (4 * mean_length + 128);
    }

    /// The comparisons through an index that cost about half as much as a scan, or `no_id` if there can be no scan.
    [[nodiscard]] std::size_t patience() const noexcept { return patience_; }

    /// Calls `visit(pattern, mismatches)` for each pattern whose mismatches with `row`, counted from `start`, are at
    /// most `reach`. The visitor may lower that. `bits` is scratch space.
    template <class Set, std::invocable<Id, std::size_t> Visit>
    CATMOTIF_KERNEL void scan(std::span<const Id> row, std::size_t start, const std::size_t& reach,
                              std::vector<std::uint64_t>& bits, Set set, Visit visit) const {
        bits.assign(stride_, 0);
        for (const Id column : row) {
            bits[column / 64] |= bit_of(column);
        }
        const std::span<const std::uint64_t> packed = bits;
        const std::size_t count = owners_.size();
        const std::uint64_t* const words = words_.data();
        PackedCounts counts;
        for (std::size_t first = 0; first < count && start <= reach; first += block) {
            if (compare_block(words + first * packed.size(), packed, reach - start, counts, set)) [[unlikely]] {
                for (std::size_t at = first; at < std::min(first + block, count); ++at) {
                    if (start + counts[at - first] <= reach) {
                        visit(owners_[at], start + counts[at - first]);
                    }
                }
            }
        }
    }

private:
    static constexpr std::size_t block = packed_block;

    [[nodiscard]] static constexpr std::uint64_t bit_of(Id column) noexcept {
        return std::uint64_t{1} << (column % 64);
    }

    std::size_t stride_ = 0;
    std::size_t patience_ = no_id;
    std::vector<Id> owners_;
    std::vector<std::uint64_t> words_;
};

}  // namespace catmotif::detail
