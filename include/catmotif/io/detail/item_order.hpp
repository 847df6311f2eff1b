#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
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

/// Sorts the codes of a store in place, by a few bytes of their names at a time, so that no comparison has to follow a
/// pointer. Step 0 orders by group and kind, and each later step by eight more bytes.
class NameSorter {
public:
    struct Keyed {
        std::uint32_t high = 0;
        std::uint32_t low = 0;
        std::uint32_t code = 0;
        [[nodiscard]] std::uint64_t key() const noexcept { return std::uint64_t{high} << 32U | low; }
        explicit operator std::uint32_t() const noexcept { return code; }
    };
    /// Entries whose names agree in the steps before `step`.
    struct Run {
        std::span<Keyed> entries;
        std::size_t step = 0;
        bool keyed = false;
    };

    explicit NameSorter(const NameStore& names) : names_(&names) {}

    /// Sorts `whole` but for runs of up to `small` entries, which it returns.
    [[nodiscard]] std::vector<Run> sort(const Run& whole, std::size_t small) const {
        std::vector<Run> left;
        for (std::vector<Run> runs{whole}; !runs.empty();) {
            const Run run = runs.back();
            runs.pop_back();
            run.entries.size() <= small ? left.push_back(run) : refine(run, runs);
        }
        return left;
    }

private:
    /// No name holds a zero byte, so a key of 0 past step 0 is the end of the names.
    [[nodiscard]] std::uint64_t key_at(std::uint32_t code, std::size_t step) const noexcept {
        if (names_->is_value(code)) {
            return step == 0 ? 0 : names_->value(code);
        }
        const std::string_view text = names_->text(code);
        if (step == 0) {
            return std::uint64_t{names_->group(code)} << 32U | (is_numeral(text) ? text.size() : ~std::uint32_t{0});
        }
        std::uint64_t word = 0;
        for (std::size_t at = 8 * (step - 1); at < 8 * step; ++at) {
            word = word << 8U | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0U);
        }
        return word;
    }

    void refine(const Run& run, std::vector<Run>& runs) const {
        Keyed* const first = run.entries.data();
        Keyed* const last = first + run.entries.size();
        std::uint64_t differing = 0;
        for (Keyed* entry = first; entry != last; ++entry) {
            if (!run.keyed) {
                names_->prefetch(entry, last);
                const std::uint64_t key = key_at(entry->code, run.step);
                *entry = {static_cast<std::uint32_t>(key >> 32U), static_cast<std::uint32_t>(key), entry->code};
            }
            differing |= entry->key() ^ first->key();
        }
        const auto less = [](const Keyed& a, const Keyed& b) { return a.key() < b.key(); };
        if (constexpr std::size_t few = 48; run.entries.size() <= few) {
            std::sort(first, last, less);
        } else if (!std::is_sorted(first, last, less)) {
            deal(run, std::max<std::uint64_t>(std::bit_width(differing), 8) - 8, runs);
            return;
        }
        for (Keyed* begin = first; begin != last;) {
            Keyed* const end =
                std::find_if(begin, last, [begin](const Keyed& entry) { return entry.key() != begin->key(); });
            if (end - begin > 1 && (run.step == 0 || begin->key() != 0)) {
                runs.push_back({{begin, end}, run.step + 1});
            }
            begin = end;
        }
    }

    /// Orders a run by the eight bits of its keys from `shift` on. Each sweep swaps every entry that it passes into
    /// its pile, so that no swap waits for the one before.
    static void deal(const Run& run, std::uint64_t shift, std::vector<Run>& runs) {
        constexpr std::size_t piles = 256;
        const auto pile_of = [shift](const Keyed& entry) { return entry.key() >> shift & (piles - 1); };
        std::array<std::size_t, piles + 1> starts{};
        for (const Keyed& entry : run.entries) {
            ++starts[pile_of(entry) + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::array<std::size_t, piles + 1> next = starts;
        for (std::size_t placed = 0; placed < run.entries.size();) {
            for (std::size_t pile = 0; pile < piles; ++pile) {
                for (std::size_t at = next[pile]; at < starts[pile + 1]; ++at, ++placed) {
                    std::swap(run.entries[at], run.entries[next[pile_of(run.entries[at])]++]);
                }
            }
        }
        for (std::size_t pile = 0; pile < piles; ++pile) {
            if (starts[pile + 1] - starts[pile] > 1) {
                runs.push_back({run.entries.subspan(starts[pile], starts[pile + 1] - starts[pile]), run.step, true});
            }
        }
    }

    const NameStore* names_;
};

/// The codes of a store by group, and within it in `natural_less` order.
[[nodiscard]] inline std::vector<std::uint32_t> natural_order(const NameStore& names, std::size_t workers) {
    std::vector<NameSorter::Keyed> keyed(names.size());
    for (std::uint32_t code = 0; code < keyed.size(); ++code) {
        keyed[code].code = code;
    }
    const NameSorter sorter(names);
    const std::vector<NameSorter::Run> runs = sorter.sort({keyed}, std::max<std::size_t>(keyed.size() / 8, 1U << 14U));
    parallel_blocks(runs.size(), runs.size() / 256 + 1, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (; begin < end; ++begin) {
            static_cast<void>(sorter.sort(runs[begin], 1));
        }
    });
    std::vector<std::uint32_t> order(keyed.size());
    std::transform(keyed.begin(), keyed.end(), order.begin(),
                   [](const NameSorter::Keyed& entry) { return entry.code; });
    return order;
}

}  // namespace catmotif::detail
