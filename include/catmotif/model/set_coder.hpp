#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/matrix/row_list.hpp>
#include <catmotif/model/context_coder.hpp>

namespace catmotif::detail {

/// Codes sets of ranks, each against a pattern and the set before it.
template <RangeCoder Coder>
class SetCoder {
public:
    /// Every rank is below `ranks`.
    SetCoder(ContextCoder<Coder>& coder, std::size_t ranks) noexcept : coder_(&coder), ranks_(ranks) {}

    /// Codes a set of rising ranks against `pattern`. The result lasts until the next call.
    std::span<const Id> code(std::span<const Id> set, std::span<const Id> pattern) {
        kept_.clear();
        extra_.clear();
        code_extra(code_expected(set, pattern));
        previous_.clear();
        std::set_union(kept_.begin(), kept_.end(), extra_.begin(), extra_.end(), std::back_inserter(previous_));
        return previous_;
    }

private:
    static constexpr bool encoding = Coder::encoding;

    /// How a set has departed from its pattern so far.
    struct Drops {
        std::uint64_t hash = 0;
        /// Ranks dropped less ranks gained: in a table, each value dropped is replaced by another.
        std::int64_t balance = 0;
    };

    /// One bit for each rank of the pattern or of the previous set. Leaves the encoder's other ranks in `extra_`.
    Drops code_expected(std::span<const Id> set, std::span<const Id> pattern) {
        Drops drops;
        std::uint64_t history = 0;
        std::uint64_t last_change = 0;
        auto next = set.begin();
        for (std::size_t i = 0, j = 0; i < pattern.size() || j < previous_.size();) {
            const Id rank =
                std::min(i < pattern.size() ? pattern[i] : no_id, j < previous_.size() ? previous_[j] : no_id);
            const bool in_pattern = i < pattern.size() && pattern[i] == rank;
            const bool in_previous = j < previous_.size() && previous_[j] == rank;
            i += static_cast<std::size_t>(in_pattern);
            j += static_cast<std::size_t>(in_previous);
            for (; next != set.end() && *next < rank; ++next) {
                extra_.push_back(*next);
            }
            const bool given = next != set.end() && *next == rank;
            next += static_cast<std::ptrdiff_t>(given);

            const std::uint64_t source = 2 * std::uint64_t{in_pattern} + std::uint64_t{in_previous};
            const bool kept =
                coder_->bit(given, Topic::kept,
                            {context_of(rank, source, last_change), context_of(rank, source, history & 7U),
                             context_of(source, history & 511U, std::clamp<std::int64_t>(drops.balance, -2, 4))});
            if (kept) {
                kept_.push_back(rank);
            }
            if (source != 3 || !kept) {
                history = history << 3U | source << 1U | std::uint64_t{kept};
            }
            if (kept != in_pattern) {
                last_change = std::uint64_t{rank} + 1;
                drops.balance += kept ? -1 : 1;
                drops.hash = in_previous && !kept ? context_of(drops.hash, rank) : drops.hash;
            }
        }
        extra_.insert(extra_.end(), next, set.end());
        return drops;
    }

    /// The other ranks, as gaps.
    void code_extra(const Drops& drops) {
        std::uint64_t least = 0;
        std::uint64_t before = drops.hash;
        for (std::size_t count = 0;; ++count) {
            const auto owed = std::clamp<std::int64_t>(drops.balance - static_cast<std::int64_t>(count), -12, 4);
            const typename ContextCoder<Coder>::Contexts contexts{context_of(least, before), least,
                                                                  context_of(std::bit_width(least * least), owed)};
            if (!coder_->bit(count < extra_.size(), Topic::more, contexts)) {
                return;
            }
            const std::uint64_t gap = coder_->number(encoding ? extra_[count] - least : 0, Topic::gap, contexts);
            if (gap >= ranks_ - least) {
                refuse_packed_data();
            }
            if constexpr (!encoding) {
                extra_.push_back(static_cast<Id>(least + gap));
            }
            before = std::exchange(least, least + gap + 1);
        }
    }

    ContextCoder<Coder>* coder_;
    std::size_t ranks_;
    std::vector<Id> previous_;
    std::vector<Id> kept_;
    std::vector<Id> extra_;
};

}  // namespace catmotif::detail
