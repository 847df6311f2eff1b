#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/io/detail/compressed_rows.hpp>
#include <catmotif/io/detail/name_coder.hpp>

namespace catmotif::detail {

/// The small numbers that occur as items, and the rank of each. Memory follows the ones, not the numbers' size.
class NumberRanks {
public:
    NumberRanks(std::span<const std::uint32_t> codes, std::uint32_t largest) {
        constexpr std::size_t cheap = 1U << 16U;
        const auto is_small = [](std::uint32_t code) { return code < named_code; };
        if (largest < cheap || largest < codes.size() / 2) {
            rank_directly(codes, largest);
        } else if (largest / 256 < std::ranges::count_if(codes, is_small)) {
            rank_by_bits(codes, largest);
        } else {
            std::ranges::copy_if(codes, std::back_inserter(numbers_), is_small);
            sort_distinct(numbers_);
        }
    }

    [[nodiscard]] std::uint32_t operator()(std::uint32_t number) const noexcept {
        if (!bits_.empty()) {
            return ranks_[number / 64] +
                   static_cast<std::uint32_t>(std::popcount(bits_[number / 64] & first_bits(number % 64)));
        }
        return !ranks_.empty()
                   ? ranks_[number]
                   : static_cast<std::uint32_t>(std::ranges::lower_bound(numbers_, number) - numbers_.begin());
    }

    /// In rising order.
    [[nodiscard]] std::vector<std::uint32_t>& numbers() noexcept { return numbers_; }

private:
    void rank_directly(std::span<const std::uint32_t> codes, std::uint32_t largest) {
        ranks_.resize(largest + 2);
        std::uint32_t* const seen = ranks_.data();
        for (const std::uint32_t code : codes) {
            // Storing only once lets the loads run ahead.
            if (std::uint32_t& mark = seen[std::min(code, largest + 1)]; mark == 0) {
                mark = 1;
            }
        }
        for (std::uint32_t number = 0; number <= largest; ++number) {
            if (std::exchange(ranks_[number], static_cast<std::uint32_t>(numbers_.size())) != 0) {
                numbers_.push_back(number);
            }
        }
    }

    void rank_by_bits(std::span<const std::uint32_t> codes, std::uint32_t largest) {
        bits_.resize(largest / 64 + 1);
        for (const std::uint32_t code : codes) {
            if (code < named_code) {
                bits_[code / 64] |= std::uint64_t{1} << (code % 64);
            }
        }
        std::uint32_t count = 0;
        for (const std::uint64_t word : bits_) {
            ranks_.push_back(std::exchange(count, count + static_cast<std::uint32_t>(std::popcount(word))));
        }
        numbers_.reserve(count);
        for (std::uint32_t at = 0; at < bits_.size(); ++at) {
            for (std::uint64_t word = bits_[at]; word != 0; word &= word - 1) {
                numbers_.push_back(64 * at + static_cast<std::uint32_t>(std::countr_zero(word)));
            }
        }
    }

    std::vector<std::uint64_t> bits_;
    std::vector<std::uint32_t> ranks_;
    std::vector<std::uint32_t> numbers_;
};

}  // namespace catmotif::detail
