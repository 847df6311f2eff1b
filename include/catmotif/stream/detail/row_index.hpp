#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/stream/detail/block_keys.hpp>

namespace catmotif::detail {

/// Rows, and a hash table of their BlockKeys that finds those near a row without a look at the others. A bucket is a
/// cache line, with enough of each key to turn down most rows unread.
class RowIndex {
public:
    using Index = std::uint32_t;

    /// One lookup. Each thread needs its own.
    class Lookup {
    public:
        /// Every row that is near enough, perhaps more than once, and some that are not.
        [[nodiscard]] std::span<const Index> candidates() const noexcept { return candidates_; }
        /// A measure of the time that it took, in which a key counts 1.
        [[nodiscard]] std::size_t steps() const noexcept {
            return keys_.all().size() + earlier_lines_ / 2 + 3 * candidates_.size();
        }
        [[nodiscard]] bool is_finished() const noexcept { return finished_; }
        void forget() noexcept { finished_ = false; }

    private:
        friend RowIndex;

        BlockKeys::Keys keys_;
        std::vector<Index> candidates_;
        std::size_t earlier_lines_ = 0;
        bool finished_ = false;
    };

    /// Rows are near if they have the same value in `agreeing` attributes, which must be at least 1.
    RowIndex(std::size_t attributes, std::size_t agreeing)
        : attributes_(attributes),
          differing_(attributes - std::min(agreeing, attributes)),
          groups_(agreeing <= attributes ? differing_ + 1 : 0) {}

    [[nodiscard]] Index size() const noexcept { return size_; }
    [[nodiscard]] bool has_room() const noexcept { return size_ < most_rows && (size_ + 1) * groups_ < most_keys; }
    [[nodiscard]] std::span<const ValueId> row(Index index) const noexcept {
        return {&values_[index * attributes_], attributes_};
    }

    /// The attributes in which a row has the value of `handles`.
    [[nodiscard]] std::uint32_t agreement(Index index, std::span<const Handle> handles) const noexcept {
        const ValueId* theirs = row(index).data();
        std::uint32_t count = 0;
        for (const Handle handle : handles) {
            count +=
                static_cast<std::uint32_t>(handle.value == *theirs++) & static_cast<std::uint32_t>(handle.value != 0);
        }
        return count;
    }

    /// Starts a lookup. Its buckets are fetched while the caller does other work.
    void begin(std::span<const Handle> handles, Lookup& lookup) const {
        aim([&](std::size_t a) { return handles[a].value; }, lookup);
    }

    /// Finds the candidates. All lines are asked for before any is read, so that their cache misses overlap.
    void finish(Lookup& lookup) const {
        lookup.candidates_.clear();
        lookup.earlier_lines_ = 0;
        for (const BlockKeys::Key& key : lookup.keys_.all()) {
            for (const Line& line : earlier(buckets_[bucket(key)])) {
                __builtin_prefetch(&line);
                ++lookup.earlier_lines_;
            }
        }
        for (const BlockKeys::Key& key : lookup.keys_.all()) {
            scan(buckets_[bucket(key)], key, lookup.candidates_);
        }
        for (const BlockKeys::Key& key : lookup.keys_.all()) {
            for (const Line& line : earlier(buckets_[bucket(key)])) {
                scan(line, key, lookup.candidates_);
            }
        }
        lookup.finished_ = true;
    }

    /// Adds the row of a finished lookup.
    Index add(std::span<const Handle> handles, const Lookup& lookup) {
        values_.resize(values_.size() + attributes_);
        std::ranges::transform(handles, &values_[size_ * attributes_], &Handle::value);
        ++size_;
        if (regroups(lookup.steps()) || size_ * groups_ > most_load * buckets_.size()) {
            rebuild();
        } else {
            link(size_ - 1, lookup);
        }
        return size_ - 1;
    }

    /// Makes a row agree with nothing.
    void erase(Index index) noexcept { std::fill_n(&values_[index * attributes_], attributes_, 0); }

private:
    static constexpr unsigned index_bits = 27;
    static constexpr Index most_rows = Index{1} << index_bits;
    static constexpr std::size_t most_keys = std::size_t{1} << 31U;
    static constexpr std::size_t most_groups = 21;
    static constexpr std::size_t most_load = 6;
    static constexpr std::size_t slots = 7;

    /// A bucket's newest keys. The lines that filled up before lie together in `overflow_`.
    struct alignas(64) Line {
        std::array<std::uint32_t, slots> digits{};
        std::uint32_t keys = 0;                   ///< In the whole bucket.
        std::array<std::uint32_t, slots> rows{};  ///< Above each index stands its key's `tag`.
        std::uint32_t first_earlier = 0;
    };

    /// Five more bits of the hash, which are not all 0.
    static std::uint32_t tag(const BlockKeys::Key& key) noexcept {
        return std::max(static_cast<std::uint32_t>(key.hash) >> index_bits, 1U);
    }
    [[nodiscard]] std::size_t bucket(const BlockKeys::Key& key) const noexcept {
        return (key.hash >> 32U) * buckets_.size() >> 32U;
    }
    [[nodiscard]] std::span<const Line> earlier(const Line& line) const noexcept {
        return std::span(overflow_).subspan(line.first_earlier, (std::max(line.keys, 1U) - 1) / slots);
    }

    template <class ValueOf>
    void aim(ValueOf value_of, Lookup& lookup) const {
        keys_.find(value_of, lookup.keys_);
        for (const BlockKeys::Key& key : lookup.keys_.all()) {
            __builtin_prefetch(&buckets_[bucket(key)]);
        }
    }

    void scan(const Line& line, const BlockKeys::Key& key, std::vector<Index>& candidates) const {
        using Words = Lanes<std::uint32_t, Portable>;
        using Flags = Lanes<std::int32_t, Portable>;
        const auto words = std::bit_cast<std::array<Words, 4>>(line);
        const auto near = [&](std::size_t half) {
            Words differing = words[half] ^ key.digits;
            BlockKeys::count_differing(differing);
            return (reinterpret_cast<Flags>(differing) <= static_cast<std::int32_t>(differing_)) &
                   (words[2 + half] >> index_bits == tag(key));
        };
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>((near(0) & Flags{1, 2, 4, 8}) |
                                                                        (near(1) & Flags{16, 32, 64, 0}));
        const std::uint64_t both = halves[0] | halves[1];
        for (auto found = static_cast<std::uint32_t>(both | both >> 32U); found != 0; found &= found - 1) {
            candidates.push_back(line.rows[static_cast<std::size_t>(std::countr_zero(found))] % most_rows);
            __builtin_prefetch(row(candidates.back()).data());
        }
    }

    void link(Index index, const Lookup& lookup) {
        for (const BlockKeys::Key& key : lookup.keys_.all()) {
            Line& line = buckets_[bucket(key)];
            const std::size_t slot = line.keys % slots;
            if (slot == 0 && line.keys != 0) {
                spill(line);
            }
            line.digits[slot] = key.digits;
            line.rows[slot] = tag(key) << index_bits | index;
            ++line.keys;
        }
    }

    /// Empties a full line. A bucket's earlier lines have room for a power of two, and move when that is used up.
    void spill(Line& line) {
        const std::size_t count = earlier(line).size();
        if (count == 0 || std::has_single_bit(count)) {
            const std::size_t moved = overflow_.size();
            overflow_.resize(moved + std::bit_ceil(count + 1));
            std::ranges::copy(earlier(line), &overflow_[moved]);
            line.first_earlier = static_cast<std::uint32_t>(moved);
        }
        overflow_[line.first_earlier + count] = line;
        line.rows = {};
    }

    /// Puts one more block in each group, once crowding has cost more than that would.
    bool regroups(std::size_t steps) {
        const std::size_t groups = groups_ * (differing_ + chosen_ + 1) / (chosen_ + 1);
        wasted_ += steps - std::min(steps, 2 * groups);
        if (wasted_ <= groups * size_ || groups > most_groups || groups == groups_ ||
            differing_ + chosen_ == attributes_ || groups * size_ >= most_keys) {
            return false;
        }
        ++chosen_;
        groups_ = groups;
        wasted_ = 0;
        return true;
    }

    void rebuild() {
        keys_ = BlockKeys(values_, attributes_, differing_, chosen_);
        overflow_.clear();
        buckets_ = std::vector<Line>();
        buckets_.resize(2 * groups_ * size_ / most_load + 1);
        // A row is linked some rows after its buckets were asked for.
        std::array<Lookup, 4> ahead;
        for (std::size_t index = 0; index < size_ + ahead.size(); ++index) {
            Lookup& turn = ahead[index % ahead.size()];
            if (index >= ahead.size()) {
                link(static_cast<Index>(index - ahead.size()), turn);
            }
            if (index < size_) {
                aim([&](std::size_t a) { return values_[index * attributes_ + a]; }, turn);
            }
        }
    }

    std::size_t attributes_;
    std::size_t differing_;
    std::size_t chosen_ = 1;
    std::size_t groups_;
    std::size_t wasted_ = 0;
    Index size_ = 0;
    BlockKeys keys_;
    std::vector<ValueId> values_;
    std::vector<Line> buckets_;
    std::vector<Line> overflow_;
};

}  // namespace catmotif::detail
