#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <catmotif/io/detail/compressed_rows.hpp>
#include <catmotif/io/detail/name_store.hpp>
#include <catmotif/io/detail/row_coder.hpp>

namespace catmotif::detail {

/// The small numbers that occur as items, and the rank of each. Memory follows the ones, not the numbers' size.
class NumberRanks {
public:
    NumberRanks(std::span<const std::uint32_t> codes, std::uint32_t largest) {
        constexpr std::size_t cheap = 1U << 16U;
        if (largest < cheap || largest < codes.size() / 2) {
            rank_directly(codes, largest);
        } else if (largest / 64 < codes.size()) {
            rank_by_bits(codes, largest);
        } else {
            std::copy_if(codes.begin(), codes.end(), std::back_inserter(numbers_),
                         [](std::uint32_t code) { return code < named_code; });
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
            seen[std::min(code, largest + 1)] = 1;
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

/// The codes of a store by group, and within it in `natural_less` order. It sorts by a few bytes at a time, so that
/// no comparison has to follow a pointer.
[[nodiscard]] inline std::vector<std::uint32_t> natural_order(const NameStore& names) {
    struct Keyed {
        std::uint32_t high;
        std::uint32_t low;
        std::uint32_t code;
        [[nodiscard]] std::uint64_t key() const noexcept { return std::uint64_t{high} << 32U | low; }
    };
    // Step 0 orders by group and kind, and each later step by eight more bytes. No name holds a zero byte.
    const auto key_at = [&](std::uint32_t code, std::size_t step) -> std::uint64_t {
        if (names.is_value(code)) {
            return step == 0 ? 0 : names.value(code);
        }
        const std::string_view text = names.text(code);
        if (step == 0) {
            return std::uint64_t{names.group(code)} << 32U | (is_numeral(text) ? text.size() : ~std::uint32_t{0});
        }
        std::uint64_t word = 0;
        text.substr(std::min(text.size(), 8 * (step - 1))).copy(reinterpret_cast<char*>(&word), sizeof word);
        return __builtin_bswap64(word);
    };
    std::vector<Keyed> keyed(names.size());
    for (std::uint32_t code = 0; code < keyed.size(); ++code) {
        keyed[code].code = code;
    }
    std::vector<std::pair<std::span<Keyed>, std::size_t>> ties{{keyed, 0}};
    while (!ties.empty()) {
        const auto [run, step] = ties.back();
        ties.pop_back();
        for (Keyed& entry : run) {
            const std::uint64_t key = key_at(entry.code, step);
            entry = {static_cast<std::uint32_t>(key >> 32U), static_cast<std::uint32_t>(key), entry.code};
        }
        const auto less = [](const Keyed& a, const Keyed& b) { return a.key() < b.key(); };
        if (!std::is_sorted(run.begin(), run.end(), less)) {
            std::sort(run.begin(), run.end(), less);
        }
        for (std::size_t begin = 0, end = 0; begin < run.size(); begin = end) {
            while (end < run.size() && run[end].key() == run[begin].key()) {
                ++end;
            }
            if (end - begin > 1 && (step == 0 || run[begin].key() != 0)) {
                ties.emplace_back(run.subspan(begin, end - begin), step + 1);
            }
        }
    }
    std::vector<std::uint32_t> order(keyed.size());
    std::transform(keyed.begin(), keyed.end(), order.begin(), [](const Keyed& entry) { return entry.code; });
    return order;
}

}  // namespace catmotif::detail
