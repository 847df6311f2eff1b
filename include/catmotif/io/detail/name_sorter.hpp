#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/io/detail/byte_masks.hpp>
#include <catmotif/io/detail/name_list.hpp>

namespace catmotif::detail {

/// Sorts places in a list by a few bytes of their names at a time, so that no comparison has to follow a pointer.
/// Step 0 orders by value, or by group, kind and two bytes; each later step by eight more bytes.
class NameSorter {
public:
    /// Marks a place whose name is that of the one before it.
    static constexpr std::uint32_t repeat = std::uint32_t{1} << 31U;

    struct Keyed {
        std::uint32_t low = 0;
        std::uint32_t high = 0;
        std::uint32_t place = 0;
        [[nodiscard]] std::uint64_t key() const noexcept { return std::uint64_t{high} << 32U | low; }
        void set_key(std::uint64_t bits) noexcept {
            low = static_cast<std::uint32_t>(bits);
            high = static_cast<std::uint32_t>(bits >> 32U);
        }
    };
    /// Entries whose names agree in the steps before `step`.
    struct Run {
        std::span<Keyed> entries;
        std::size_t step = 0;
        bool keyed = false;
    };
    /// A run of this many fits in a cache.
    static constexpr std::size_t cached = 1U << 15U;

    NameSorter(const NameList& names, std::size_t workers) : names_(&names), workers_(workers) {}

    /// Sorts `whole` but for runs of up to `small` entries, which it returns.
    std::vector<Run> sort(const Run& whole, std::size_t small) {
        std::vector<Run> left;
        for (runs_ = {whole}; !runs_.empty();) {
            const Run run = runs_.back();
            runs_.pop_back();
            prefetch_runs();
            run.entries.size() <= small ? left.push_back(run) : refine(run);
        }
        return left;
    }

private:
    static constexpr std::size_t few = 16;
    static constexpr std::size_t first_bytes = 2;

    [[nodiscard]] std::uint64_t key_at(std::uint32_t place, std::size_t step) const noexcept {
        if (names_->is_value(place)) {
            return names_->value(place);
        }
        constexpr unsigned length_bits = 26;
        static_assert(max_line_bytes < (1U << length_bits) - 1);
        const std::string_view text = names_->text(place);
        if (step != 0) {
            return word_at(text, first_bytes + 8 * (step - 1));
        }
        const std::uint64_t kind = is_numeral(text) ? text.size() : (1U << length_bits) - 1;
        return std::uint64_t{1} << 63U |
               (std::uint64_t{names_->group(place)} << length_bits | kind) << (8 * first_bytes) |
               word_at(text, 0) >> (64 - 8 * first_bytes);
    }

    /// Eight bytes from `at` on, the first highest, with zeros past the end.
    [[nodiscard]] static std::uint64_t word_at(std::string_view text, std::size_t at) noexcept {
        if (text.size() >= 8 && at < text.size()) {
            const std::size_t start = std::min(at, text.size() - 8);
            return __builtin_bswap64(load_word(text.data() + start)) << (8 * (at - start));
        }
        std::uint64_t word = 0;
        for (unsigned shift = 56; at < text.size(); ++at, shift -= 8) {
            word |= std::uint64_t{static_cast<unsigned char>(text[at])} << shift;
        }
        return word;
    }

    /// Most ties are of two names, too few to ask memory for them ahead within the run.
    CATMOTIF_KERNEL void prefetch_runs() const noexcept {
        constexpr std::size_t ahead = 6;
        for (std::size_t i = 0; i < 2 && runs_.size() >= 2 * ahead; ++i) {
            names_->prefetch_entry(runs_[runs_.size() - 2 * ahead].entries[i].place);
            names_->prefetch_text(runs_[runs_.size() - ahead].entries[i].place);
        }
    }

    template <class Visit>
    void for_each_piece(std::span<Keyed> entries, const Visit& visit) const {
        if (entries.size() <= cached) {
            visit(entries, 0);
            return;
        }
        parallel_blocks(entries.size(), cached, workers_, [&](std::size_t begin, std::size_t end, std::size_t worker) {
            visit(entries.subspan(begin, end - begin), worker);
        });
    }

    void refine(const Run& run) {
        if (!run.keyed && run.step != 0 && ended(run)) {
            for (Keyed& entry : run.entries.subspan(1)) {
                entry.place |= repeat;
            }
            return;
        }
        if (!run.keyed) {
            for_each_piece(run.entries, [&](std::span<Keyed> piece, std::size_t /*worker*/) {
                for (std::size_t i = 0; i < piece.size(); ++i) {
                    if (i + NameList::lookahead < piece.size()) {
                        names_->prefetch_entry(piece[i + NameList::lookahead].place);
                        names_->prefetch_text(piece[i + NameList::lookahead / 2].place);
                    }
                    piece[i].set_key(key_at(piece[i].place, run.step));
                }
            });
        }
        if (run.entries.size() <= few) {
            finish(run.entries, run.step);
            return;
        }
        if (!run.keyed && run.step != 0 && run.entries.size() > cached / 8) {
            pack_keys(run.entries);
        }
        const auto [least, most] = key_range(run.entries);
        least == most ? runs_.push_back({run.entries, run.step + 1}) : deal(run, least, most);
    }

    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> key_range(std::span<Keyed> entries) const {
        std::pair range{entries[0].key(), entries[0].key()};
        std::mutex mutex;
        for_each_piece(entries, [&](std::span<Keyed> piece, std::size_t /*worker*/) {
            std::uint64_t least = piece[0].key();
            std::uint64_t most = least;
            for (const Keyed& entry : piece) {
                least = std::min(least, entry.key());
                most = std::max(most, entry.key());
            }
            const std::lock_guard lock(mutex);
            range = {std::min(range.first, least), std::max(range.second, most)};
        });
        return range;
    }

    /// Text uses few of the values of a byte. Counting in those alone spreads the keys evenly, in the same order.
    void pack_keys(std::span<Keyed> entries) const {
        using Digits = std::array<std::array<std::uint64_t, 256>, 8>;
        std::vector<Digits> used(workers_);
        for_each_piece(entries, [&](std::span<Keyed> piece, std::size_t worker) {
            Digits& own = used[worker];
            for (const Keyed& entry : piece) {
#pragma GCC unroll 8
                for (std::size_t byte = 0; byte < 8; ++byte) {
                    own[byte][entry.key() >> (8 * byte) & 255U] = 1;
                }
            }
        });
        Digits worth{};
        std::uint64_t unit = 1;
        for (std::size_t byte = 0; byte < 8; ++byte) {
            std::uint64_t next = 0;
            for (std::size_t value = 0; value < 256; ++value) {
                worth[byte][value] = next;
                next += std::ranges::any_of(used, [&](const Digits& own) { return own[byte][value] != 0; }) ? unit : 0;
            }
            unit = next;
        }
        for_each_piece(entries, [&](std::span<Keyed> piece, std::size_t /*worker*/) {
            for (Keyed& entry : piece) {
                std::uint64_t key = 0;
#pragma GCC unroll 8
                for (std::size_t byte = 0; byte < 8; ++byte) {
                    key += worth[byte][entry.key() >> (8 * byte) & 255U];
                }
                entry.set_key(key);
            }
        });
    }

    /// Orders a run by the leading bits of its keys: in a cache by so many that few entries share a pile.
    void deal(const Run& run, std::uint64_t least, std::uint64_t most) {
        const std::span<Keyed> entries = run.entries;
        const std::uint64_t bits = entries.size() <= cached ? std::bit_width(entries.size()) - 1 : 8;
        const std::uint64_t shift = std::max<std::uint64_t>(std::bit_width(most - least), bits) - bits;
        const auto pile_of = [=](const Keyed& entry) { return (entry.key() - least) >> shift; };
        const std::size_t piles = ((most - least) >> shift) + 1;
        starts_.assign(piles + 1, 0);
        for (const Keyed& entry : entries) {
            ++starts_[pile_of(entry) + 1];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        next_ = starts_;
        if (entries.size() <= cached) {
            spare_.assign(entries.begin(), entries.end());
            for (const Keyed& entry : spare_) {
                entries[next_[pile_of(entry)]++] = entry;
            }
        }
        // In place, each sweep swaps every entry that it passes into its pile, so no swap waits for the one before.
        for (std::size_t placed = 0; entries.size() > cached && placed < entries.size();) {
            for (std::size_t pile = 0; pile < piles; ++pile) {
                for (std::size_t at = next_[pile], end = starts_[pile + 1]; at < end; ++at, ++placed) {
                    const std::size_t to = next_[pile_of(entries[at])]++;
                    __builtin_prefetch(&entries[std::min(to + few / 2, entries.size() - 1)]);
                    std::swap(entries[at], entries[to]);
                }
            }
        }
        std::size_t done = 0;
        for (std::size_t pile = 0; pile < piles; ++pile) {
            if (const std::size_t size = starts_[pile + 1] - starts_[pile]; size > few) {
                finish(entries.subspan(done, starts_[pile] - done), run.step);
                runs_.push_back({entries.subspan(starts_[pile], size), run.step, true});
                done = starts_[pile + 1];
            }
        }
        finish(entries.subspan(done), run.step);
    }

    /// Sorts entries that are each within a few places of their own.
    void finish(std::span<Keyed> entries, std::size_t step) {
        for (std::size_t next = 1; next < entries.size(); ++next) {
            const Keyed entry = entries[next];
            std::size_t at = next;
            for (; at != 0 && entry.key() < entries[at - 1].key(); --at) {
                entries[at] = entries[at - 1];
            }
            entries[at] = entry;
        }
        for (std::size_t begin = 0, end = 1; begin < entries.size(); begin = end++) {
            while (end < entries.size() && entries[end].key() == entries[begin].key()) {
                ++end;
            }
            if (end - begin > 1) {
                runs_.push_back({entries.subspan(begin, end - begin), step + 1});
            }
        }
    }

    /// No name holds a zero byte, so if one has ended within the earlier steps then all have.
    [[nodiscard]] bool ended(const Run& run) const noexcept {
        const std::uint32_t first = run.entries[0].place;
        return names_->is_value(first) || names_->text(first).size() < first_bytes + 8 * (run.step - 1);
    }

    const NameList* names_;
    std::size_t workers_;
    std::vector<Run> runs_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> next_;
    std::vector<Keyed> spare_;
};

}  // namespace catmotif::detail
