#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/sliced_numbers.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// For each column, a bit for each pattern. Adding up a row's columns then gives its overlap with hundreds of patterns
/// at a time. That is quicker than an index where the patterns are few, or the row is far from all of them.
class PackedPatterns {
public:
    PackedPatterns() = default;

    /// Whether the patterns are dense enough for bits not to be the larger form by far.
    [[nodiscard]] static bool suit(const RowList& patterns, std::size_t columns) noexcept {
        return columns * stride_for(patterns.rows()) <= 2 * (patterns.ids.size() + patterns.rows()) + 4096;
    }

    /// Takes the `chosen` of `patterns`, which have these true `sizes`. That list is cut into as few stretches of about
    /// equal length as leave at most `most` in each, which is a multiple of 256.
    PackedPatterns(const RowList& patterns, std::span<const Id> sizes, std::vector<Id> chosen, std::size_t columns,
                   std::size_t most)
        : stride_(stride_for(chosen.size())),
          columns_(columns),
          stretches_(divide_up(chosen.size(), most)),
          owners_(std::move(chosen)),
          stretch_of_(patterns.rows()) {
        for (std::size_t stretch = 0; stretch < stretches_; ++stretch) {
            for (std::size_t at = start_of(stretch), end = start_of(stretch + 1); at < end; ++at) {
                stretch_of_[owners_[at]] = static_cast<Id>(stretch);
            }
        }
        radix_sort(owners_, [&](Id pattern) { return std::uint64_t{stretch_of_[pattern]} << 32U | sizes[pattern]; });
        for (std::size_t at = 0; at < owners_.size(); ++at) {
            longest_ = std::max(longest_, patterns.length(owners_[at]));
            if (at % block == 0 || sizes[owners_[at]] != sizes_.ids.back()) {
                sizes_.ids.push_back(sizes[owners_[at]]);
            }
            if ((at + 1) % block == 0 || at + 1 == owners_.size()) {
                sizes_.close();
            }
        }
        // After the columns come the digits of how much shorter than the longest each pattern is, and a line of zeros.
        zeros_ = columns + static_cast<std::size_t>(std::bit_width(longest_));
        words_.resize((zeros_ + 1) * stride_);
        for (std::size_t at = 0; at < owners_.size(); ++at) {
            const std::uint64_t bit = std::uint64_t{1} << (at % 64);
            for (const Id column : patterns.row(owners_[at])) {
                words_[column * stride_ + at / 64] |= bit;
            }
            for (std::size_t line = columns, rest = longest_ - patterns.length(owners_[at]); rest != 0;
                 ++line, rest /= 2) {
                words_[line * stride_ + at / 64] |= rest % 2 * bit;
            }
        }
    }

    /// About the vector additions in a scan of so many patterns, for a row of this length.
    [[nodiscard]] static std::size_t cost(std::size_t patterns, std::size_t length) noexcept {
        return divide_up(patterns, block) * (length + 12);
    }

    /// Calls `visit(pattern, mismatches)` for each pattern whose mismatches with `row`, counted from `start`, are at
    /// most `reach(sizes)`, where `sizes` has the pattern's. The visitor returns whether it has lowered the reach.
    /// Only the stretch of the pattern `beside` is scanned, unless that is `no_id`. `lines` is scratch space.
    template <class Set, std::invocable<std::span<const Id>> Reach, std::predicate<Id, std::size_t> Visit>
    CATMOTIF_KERNEL void scan(std::span<const Id> row, std::size_t start, Id beside,
                              std::vector<const std::uint64_t*>& lines, Set /*set*/, Reach reach, Visit visit) const {
        lines.resize(divide_up(row.size(), 8) * 8);
        for (std::size_t at = 0; at < lines.size(); ++at) {
            lines[at] = line(at < row.size() ? row[at] : zeros_);
        }
        // A pattern's mismatches are `most` less its sum: twice its overlap, plus how much shorter it is.
        const std::size_t most = start + row.size() + longest_;
        using Sums = SlicedNumbers<Set>;
        Sums sums;
        sums.digits = static_cast<std::size_t>(std::bit_width((longest_ + row.size()) | 8U));
        const std::size_t begin = beside == no_id ? 0 : start_of(stretch_of_[beside]);
        const std::size_t end = beside == no_id ? owners_.size() : start_of(stretch_of_[beside] + 1);
        for (std::size_t first = begin / 64; first * 64 < end; first += Sums::words) {
            for (std::size_t k = 0; k < sums.digits; ++k) {
                Sums::load(sums.digit[k], line(std::min(columns_ + k, zeros_)) + first);
            }
            sums.add_twice(lines, first);
            const auto least = [&] { return most - std::min(most, reach(sizes_.row(first * 64 / block))); };
            typename Sums::Bits chosen = ~typename Sums::Bits{};
            if (!sums.keep_at_least(least(), chosen)) {
                continue;
            }
            for (std::size_t word = 0; word < Sums::words; ++word) {
                while (chosen[word] != 0) {
                    const auto bit = static_cast<std::size_t>(std::countr_zero(std::uint64_t{chosen[word]}));
                    const std::size_t at = (first + word) * 64 + bit;
                    chosen[word] &= chosen[word] - 1;
                    if (at >= owners_.size()) {
                        return;
                    }
                    if (visit(owners_[at], most - sums.number(word, bit))) {
                        sums.keep_at_least(least(), chosen);
                    }
                }
            }
        }
    }

private:
    /// The patterns in the widest vector.
    static constexpr std::size_t block = 256;

    [[nodiscard]] static std::size_t stride_for(std::size_t patterns) noexcept {
        return divide_up(patterns, block) * (block / 64);
    }

    [[nodiscard]] std::size_t start_of(std::size_t stretch) const noexcept {
        return std::min(owners_.size(), divide_up(owners_.size(), block) * stretch / stretches_ * block);
    }

    [[nodiscard]] const std::uint64_t* line(std::size_t number) const noexcept {
        return words_.data() + number * stride_;
    }

    std::size_t stride_ = 0;
    std::size_t columns_ = 0;
    std::size_t stretches_ = 0;
    std::size_t zeros_ = 0;
    std::size_t longest_ = 0;
    /// By rising size within each stretch, so that a block has few sizes, and a distance a tight reach for it.
    std::vector<Id> owners_;
    std::vector<Id> stretch_of_;  ///< For each pattern.
    RowList sizes_;               ///< Those in each block.
    std::vector<std::uint64_t> words_;
};

}  // namespace catmotif::detail
